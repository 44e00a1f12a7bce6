/* The actions that choose what data is looked at, and save it. Main thread only.
 *
 *   show-buffer (s)       the buffer of that name
 *   show-cell (sbti)      the arguments of fl_viewer_show_cell()
 *   select-component (u)  of the selected cell
 *   shows-table           turns between picture and table
 *   show-table
 *   go-to-cell
 *   save-device-values, save-cpu-values, and for what was not compared save-values */
#pragma once

#include "fl-action-scope.h"
#include "fl-viewer.h"

/* @viewer must live as long as the actions. */
void fl_data_actions_add (FlActionScope *scope, FlViewer *viewer);
