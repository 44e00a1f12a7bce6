/* Oclgrind's .sim files. Any thread may read or write one; the caller frees the text. */
#pragma once

#include "fl-draft.h"
#include "fl-error.h"
#include "fl-signature.h"

/* Fills in @draft, whose path and folder are set. The file does not say which argument is of which
 * kind, so @inspect is asked. */
gboolean fl_sim_parse (FlDraft *draft, const char *text, FlInspectFunc inspect, gpointer data,
                       GError **error);

/* For a whole case with one launch; NULL if the format cannot hold it. */
char *fl_sim_format (const FlCase *work, const char *source_file);
