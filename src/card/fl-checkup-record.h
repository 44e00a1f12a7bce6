/* All that a check-up has found, as values from which its answer is worded on display. It is what
 * is saved, so it needs no device. A record owns all that it points to, and belongs to one thread;
 * any thread may call these. */
#pragma once

#include "fl-checkup-plan.h"
#include "fl-sensor-summary.h"
#include "fl-totals.h"

#define FL_CHECKUP_TEMPERATURES 120

/* What the look of a test's errors points to. */
typedef enum {
  FL_SUSPECT_UNKNOWN,
  FL_SUSPECT_UNIT,       /* They keep to one compute unit. */
  FL_SUSPECT_MEMORY,     /* Stored values changed. */
  FL_SUSPECT_UNSTABLE,   /* The same work gives different answers, in many places. */
  FL_SUSPECT_DRIVER,     /* They are the same everywhere, or launches went missing. */
  FL_SUSPECT_REPEATABLE, /* Most frames of a scenario are wrong, as after a compiler's mistake. */
} FlSuspect;

/* One workload on one device, over all its runs. A test that has failed is not run again, so all
 * that is said about its errors is of one run. */
typedef struct {
  char *id;
  char *title; /* Untranslated. */
  FlCheckupKind kind;
  FlStatus status;        /* Unverified until a run has ended or a cell is wrong. */
  gboolean driver_failed; /* It hung, crashed or returned an error. */
  guint runs;             /* That came to their end. */
  gboolean is_final;      /* It has run and will not run again. This is not saved. */
  double seconds;
  guint64 cells_checked;
  guint64 cells_wrong;
  guint64 bytes_tested;
  char *message; /* Empty until it has run. */
  char *pattern; /* What its errors look like, or empty. */
  FlSuspect suspect;
  GVariant *units; /* As the burn gives them, or NULL. */

  /* When its first cell was wrong: the time since the device's start, and the sensors. */
  double fault_seconds;
  FlSensorReading fault_sensors;

  GBytes *picture; /* PNG, or NULL. */
} FlCheckupTest;

typedef struct {
  char *id;
  char *name; /* What a person calls it. */
  char *driver;
  gboolean is_card;
  guint64 memory_bytes;

  guint n_tests;
  FlCheckupTest *tests; /* In the order of the table of workloads. */
  gboolean is_complete; /* Every step of its plan came to an end, good or bad. */
  gboolean too_hot;
  double seconds;

  FlSensorSummary sensors;
  /* The highest of each period in °C, oldest first, and 0 where there was no reading. Periods merge
   * as the check-up grows, so they span all of it. */
  int temperatures[FL_CHECKUP_TEMPERATURES];
  guint n_temperatures;
  double seconds_per_temperature;
} FlCheckupDevice;

/* A graphics card of the computer for which there is no OpenCL driver. */
typedef struct {
  char *name;
  char *advice;
} FlCheckupMissingCard;

typedef enum {
  FL_CHECKUP_RUNNING,
  FL_CHECKUP_FINISHED,
  FL_CHECKUP_STOPPED,   /* By the user. */
  FL_CHECKUP_CUT_SHORT, /* Its process ended without a last word. */
} FlCheckupState;

/* Whether the computer was restarted between a record's last update and its being found. */
typedef enum {
  FL_RESTART_UNKNOWN,
  FL_RESTART_NO,
  FL_RESTART_YES,
} FlRestart;

typedef struct {
  char *faultline_version;
  gint64 started_us;      /* Since 1970. */
  double seconds_planned; /* 0 for a brief one. */
  double seconds;
  double seconds_left;
  int limit_celsius;
  FlPlant plant;

  FlCheckupState state;
  char *boot_id; /* Only on disk while it is running; or NULL. */
  FlRestart restart;

  /* The step that is running, or that ran last. */
  guint current_device;
  guint current_test;
  double step_seconds;

  guint n_devices; /* At least 1, and each has at least one test. */
  FlCheckupDevice *devices;
  guint n_missing_cards;
  FlCheckupMissingCard *missing_cards;
} FlCheckupRecord;

FlCheckupRecord *fl_checkup_record_copy (const FlCheckupRecord *self);
void fl_checkup_record_free (FlCheckupRecord *self);

/* In local time. The caller owns it. */
GDateTime *fl_checkup_record_get_start (const FlCheckupRecord *self);
const FlCheckupTest *fl_checkup_record_get_current_test (const FlCheckupRecord *self);

/* From 0 to 1. */
double fl_checkup_record_get_progress (const FlCheckupRecord *self);

/* A pass only if it finished, and every test passed on every device. */
FlStatus fl_checkup_record_get_status (const FlCheckupRecord *self);

/* "7 of 8 runs passed, 1 gave wrong results; 2.1 G cells checked." The caller owns it. */
char *fl_checkup_record_count_tests (const FlCheckupRecord *self);

/* Adds a reading that was taken at the device's current time. */
void fl_checkup_device_add_temperature (FlCheckupDevice *self, int celsius);

gboolean fl_checkup_test_passed (const FlCheckupTest *self);

/* "Passed", "Not run"… */
const char *fl_checkup_test_get_word (const FlCheckupTest *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlCheckupRecord, fl_checkup_record_free)
