/* The actions that open the check-up's window: "checkup", and "open-checkup" for an exported file.
 * The main window's own run waits during a check-up, so that the two do not compete for the device.
 * Main thread only. */
#pragma once

#include "fl-action-scope.h"

typedef struct _FlCheckupAction FlCheckupAction;

/* It also looks for a check-up that was cut short, and shows it. */
FlCheckupAction *fl_checkup_action_new (FlActionScope *scope);
/* Stops the check-up and closes it. Remove the actions from the window first. */
void fl_checkup_action_free (FlCheckupAction *self);
