/* What a check-up's record means, for someone who does not program. Any thread may call these, and
 * the caller owns the results. The texts are plain, and in the user's language. An @index is that
 * of a device in the record. */
#pragma once

#include "fl-checkup-record.h"

/* The more pressing first. Only the last two are passes. */
typedef enum {
  FL_OUTCOME_WRONG,
  FL_OUTCOME_PLANTED, /* The wrong results were made on purpose. */
  FL_OUTCOME_CUT_SHORT,
  FL_OUTCOME_DRIVER_FAILED,
  FL_OUTCOME_TOO_HOT,
  FL_OUTCOME_MEMORY_ERRORS, /* No result was wrong, but the card itself counted errors. */
  FL_OUTCOME_RUNNING,
  FL_OUTCOME_STOPPED,
  FL_OUTCOME_PARTIAL, /* Some tests could not run. */
  FL_OUTCOME_SOUND,
  FL_OUTCOME_NOT_A_CARD,
} FlCheckupOutcome;

/* For programs: "wrong", "cut-short"… */
const char *fl_checkup_outcome_id (FlCheckupOutcome outcome);

FlCheckupOutcome fl_checkup_get_outcome (const FlCheckupRecord *record, guint index);

/* The device whose answer comes first. */
guint fl_checkup_find_leading_device (const FlCheckupRecord *record);

/* The record does not own it. */
const char *fl_checkup_get_headline (const FlCheckupRecord *record, guint index);

/* A few sentences that go with the headline. */
char *fl_checkup_summarise (const FlCheckupRecord *record, guint index);

/* Of a record that was cut short: what was running, for how long and how hot. */
char *fl_checkup_describe_last_moment (const FlCheckupRecord *record);

/* "31 Dec 2026, 22:40" */
char *fl_checkup_describe_start (const FlCheckupRecord *record);

/* "12:05 left", of a record that is running. */
char *fl_checkup_describe_time_left (const FlCheckupRecord *record);
