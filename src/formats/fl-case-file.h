/* Faultline's own .case files, which docs/case-format.md describes. */
#pragma once

#include "fl-case.h"
#include "fl-error.h"

#define FL_CASE_MAGIC "faultline-case"
#define FL_CASE_VERSION 1

gboolean fl_case_text_is (const char *text);

/* Fills in @work, whose path and folder are set. Recipes are not followed yet. */
gboolean fl_case_parse (FlCase *work, const char *text, GError **error);

/* Contents that no recipe gives and that are too long to list are added to @files, as GBytes under
 * names that begin with @stem. With @stays, the text is for the case's own folder, and may go on
 * naming the files there. NULL if a file that has to be copied cannot be read. */
char *fl_case_format (const FlCase *work, gboolean stays, const char *stem, GHashTable *files,
                      GError **error);

/* An empty table for @files. */
GHashTable *fl_files_new (void);

/* Adds an array under a name made from its contents, so that it never replaces another. The table
 * owns the name. */
const char *fl_files_add_array (GHashTable *files, const char *stem, const FlBuffer *buffer,
                                GBytes *values);

/* A failure leaves an earlier case at @path whole, with its data files. */
gboolean fl_case_save (const FlCase *work, const char *path, GError **error);
