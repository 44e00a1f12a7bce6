/* Opening, pasting and dropping a user's case, and the menu of recent files. Main thread only. */
#pragma once

#include "fl-saver.h"

/* The window owns what this adds. @saver must live as long as the window. */
void fl_file_actions_add (FlActionScope *scope, FlSaver *saver, GMenu *recent_menu);
