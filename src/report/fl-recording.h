/* A frame as JSON and arrays, from which it can be shown again with no device. Any thread may call
 * these, and the caller owns the results. */
#pragma once

#include "fl-draft.h"
#include "fl-frame.h"

#include <json-glib/json-glib.h>

#define FL_DATA_STEM "data/"

/* The arrays are added to @files. */
JsonObject *fl_recording_write (const FlFrame *frame, GHashTable *files);
/* @recording may hold anything. @draft is the frozen case, whole, with the files bundled. */
FlFrame *fl_recording_read (JsonObject *recording, const FlDraft *draft, GError **error);

/* A frame without wrong cells is no pass if its run failed later. @failure may be empty. */
void fl_recording_note_failure (FlFrame *frame, const char *failure);
