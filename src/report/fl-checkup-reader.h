/* Reads a check-up's record from anywhere. Any thread may call these, and the caller owns the
 * results. */
#pragma once

#include "fl-checkup-record.h"

/* @json may hold anything. @path is for messages. */
FlCheckupRecord *fl_checkup_parse (GBytes *json, const char *path, GError **error);

/* Returns a new reference to the contents of that file, which may be anything; or NULL. */
typedef GBytes *(*FlCheckupFileFunc) (const char *name, gpointer data);

/* Gives the tests their pictures, but only such as are small PNG files. */
void fl_checkup_load_pictures (FlCheckupRecord *record, FlCheckupFileFunc read, gpointer data);
