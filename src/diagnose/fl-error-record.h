/* An error kept as values, so that it can be worded later in another language. A GError's message
 * is translated when it is made, and a bug report must be in English. Any thread may read one. */
#pragma once

#include "fl-error.h"

typedef struct _FlErrorRecord FlErrorRecord;

/* For an error that was made in the calling thread's locale. NULL if @error is NULL. */
FlErrorRecord *fl_error_record_new (const GError *error);
/* The same for one that was made in the process's locale, whatever the thread's is now. */
FlErrorRecord *fl_error_record_new_global (const GError *error);
void fl_error_record_free (FlErrorRecord *self);

/* @self may be NULL. */
gboolean fl_error_record_matches (const FlErrorRecord *self, FlError code);

/* One line: the original message, unless that is translated and the current locale is not. Then it
 * is the kind of error in English, with the driver's own words. The caller frees it. */
char *fl_error_record_describe (const FlErrorRecord *self);

/* A new error of the same kind, worded likewise, but with its lines kept. NULL if @self is NULL. */
GError *fl_error_record_to_error (const FlErrorRecord *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlErrorRecord, fl_error_record_free)
