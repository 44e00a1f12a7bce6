/* Saves a user's case from the window. Edits are never lost without a question. Main thread only.
 */
#pragma once

#include "fl-action-scope.h"

typedef struct _FlSaver FlSaver;

/* Adds the actions, and the questions about closing and about files that change on disk. A save
 * that is under way keeps the window alive, so free the result when the window is finalised. */
FlSaver *fl_saver_new (FlActionScope *scope);
void fl_saver_free (FlSaver *self);

/* Opens a file or a text, as fl_document_open() does, once the edits are saved or given up. */
void fl_saver_open (FlSaver *self, const char *path, const char *text);
/* Likewise, as fl_document_open_launch() does. */
void fl_saver_open_launch (FlSaver *self, const char *name, FlDraft *draft, gboolean may_run);
