/* The window's actions that find and replace text in the source that is on show. Main thread only.
 */
#pragma once

#include "fl-action-scope.h"
#include "fl-page-stack.h"

/* @pages is the window's. */
void fl_find_actions_add (FlActionScope *scope, FlPageStack *pages);
