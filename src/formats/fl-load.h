/* From a file to drafts. */
#pragma once

#include "fl-draft.h"
#include "fl-error.h"
#include "fl-signature.h"

/* Reads a .case, a .cl, a .sim or a piglit test, and returns a draft of each case in it. Plain
 * OpenCL C gives one with no launch. @options are added to the cases' own, and may be NULL. */
GPtrArray *fl_load (const char *path, const char *options, FlInspectFunc inspect, gpointer data,
                    GError **error);

/* As fl_load(), for text that has been read; @blank says where it came from. */
GPtrArray *fl_load_text (const FlDraft *blank, const char *text, const char *options,
                         FlInspectFunc inspect, gpointer data, GError **error);
