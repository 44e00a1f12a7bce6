/* The action that opens the check-up. The window's own run waits meanwhile, so that the two do not
 * compete for the device. Main thread only. */
#pragma once

#include "fl-action-scope.h"

typedef struct _FlCheckupAction FlCheckupAction;

FlCheckupAction *fl_checkup_action_new (FlActionScope *scope);
/* Closes the check-up. Remove the action from the window first. */
void fl_checkup_action_free (FlCheckupAction *self);
