/* Faultline's own .case files, which docs/case-format.md describes. Any thread may read or write
 * one, and the caller frees the text that is returned. */
#pragma once

#include "fl-draft.h"
#include "fl-error.h"

#define FL_CASE_MAGIC "faultline-case"
/* The newest that is read. A case is written in the oldest version that can hold it. */
#define FL_CASE_VERSION 4

gboolean fl_case_text_is (const char *text);
/* Whether a file is meant as a case, by its name or its @text, even if it does not parse. */
gboolean fl_case_file_is (const char *path, const char *text);

/* Fills in @draft, whose path and folder are set. Recipes are not followed yet. */
gboolean fl_case_parse (FlDraft *draft, const char *text, GError **error);

/* Contents that no recipe gives and that are too long to list, and SPIR-V modules, are added to
 * @files, as GBytes under names that begin with @stem. With @stays, the text is for the case's own
 * folder, and may go on naming the files there. NULL if a file that has to be copied cannot be
 * read. The case's reference is left out, since the text may be for another machine. */
char *fl_case_format (const FlDraft *draft, gboolean stays, const char *stem, GHashTable *files,
                      GError **error);

/* An empty table for @files. */
GHashTable *fl_files_new (void);

/* Adds an array under a name made from its contents, so that it never replaces another. The table
 * owns the name. */
const char *fl_files_add_array (GHashTable *files, const char *stem, const FlBuffer *buffer,
                                GBytes *values);

/* Checks the destination first. A failure leaves an earlier case at @path whole, with its data
 * files. A case that is saved over its own file keeps that file's encoding and line ends. */
gboolean fl_draft_save (const FlDraft *draft, const char *path, GError **error);
