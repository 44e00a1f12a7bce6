/* Keeps a table on the frame, view and selection of a canvas, and gives the canvas what is selected
 * in the table. The canvas goes on painting behind it, so all that follows the canvas follows the
 * table too. Main thread only. */
#pragma once

#include "fl-canvas.h"
#include "fl-value-table.h"

/* The link lasts as long as the table, which holds a frame only while it is mapped. */
void fl_table_link (FlValueTable *table, FlCanvas *canvas);
