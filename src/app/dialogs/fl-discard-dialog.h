/* Shows the workspace's question about discarding a test's result, and asks it before the window
 * closes. Main thread only. */
#pragma once

#include "fl-action-scope.h"

typedef struct _FlDiscardDialog FlDiscardDialog;

FlDiscardDialog *fl_discard_dialog_new (FlActionScope *scope);
void fl_discard_dialog_free (FlDiscardDialog *self);
