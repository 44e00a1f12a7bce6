/* The actions that change how the picture is shown, move about in it, and export it. Main thread
 * only. */
#pragma once

#include "fl-action-scope.h"
#include "fl-canvas.h"

/* @canvas must live as long as the actions. */
void fl_picture_actions_add (FlActionScope *scope, FlCanvas *canvas);
