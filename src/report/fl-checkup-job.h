/* Runs a check-up on a thread of its own, and keeps its record on disk meanwhile. The job belongs
 * to one thread, whose calls never wait. */
#pragma once

#include "fl-checkup.h"

typedef struct _FlCheckupJob FlCheckupJob;

FlCheckupJob *fl_checkup_job_start (const FlCheckupOptions *options);

/* Only when it is over. */
void fl_checkup_job_free (FlCheckupJob *self);

/* The job owns it. */
FlCheckup *fl_checkup_job_get_checkup (FlCheckupJob *self);

/* Whether the check-up has ended, and its last record has been saved or could not be. */
gboolean fl_checkup_job_is_over (FlCheckupJob *self);

/* Why the record could not be saved the last time, or NULL. The caller owns it. */
char *fl_checkup_job_dup_save_problem (FlCheckupJob *self);

/* Only when it is over; the job owns both. The record is as it was saved, without the names of
 * folders and machines. The id is its name in the store, or NULL if it never got there. */
const FlCheckupRecord *fl_checkup_job_get_record (FlCheckupJob *self);
const char *fl_checkup_job_get_id (FlCheckupJob *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlCheckupJob, fl_checkup_job_free)
