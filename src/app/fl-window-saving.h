/* Saves a user's case from the window. Edits are never lost without a question. */
#pragma once

#include "fl-window.h"

/* Adds the actions, and the questions about closing and about files that change on disk. */
void fl_window_set_up_saving (FlWindow *self);

/* Opens a file or a text, as fl_window_load() does, once the edits are saved or given up. */
void fl_window_load_safely (FlWindow *self, const char *path, const char *text);

/* Applies what has been typed into the sidebar and not yet entered. Returns whether the caller can
 * go on now. It cannot if a value was refused, which the user is told; or if the case has to be
 * built first, after which the window's action @retry is activated. With no @retry, a build is no
 * obstacle. */
gboolean fl_window_commit_fields (FlWindow *self, const char *retry);
