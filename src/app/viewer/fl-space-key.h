/* Space pauses, as it does in a video player. It still types, and still presses a control for
 * someone who has reached that control with the keyboard. Main thread only. */
#pragma once

#include "fl-action-scope.h"

/* The window owns what this adds. */
void fl_space_key_add (FlActionScope *scope);
