/* A check-up's pictures as files beside its record. Any thread may call these. */
#pragma once

#include "fl-checkup-record.h"

/* Whether it has the form of a picture's name, such as "1-heat.png". */
gboolean fl_checkup_is_picture_name (const char *name);

/* File name → GBytes; empty for NULL. The caller owns it. */
GHashTable *fl_checkup_list_pictures (const FlCheckupRecord *record);

/* Returns a new reference to the contents of that file, which may be anything; or NULL. */
typedef GBytes *(*FlCheckupFileFunc) (const char *name, gpointer data);

/* Gives the tests their pictures, but only such as are small PNG files. */
void fl_checkup_load_pictures (FlCheckupRecord *record, FlCheckupFileFunc read, gpointer data);
