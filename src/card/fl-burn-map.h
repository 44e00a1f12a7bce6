/* The burn's picture: a tile for each compute unit, which is bright while it works. Its first
 * buffer counts errors, and its second has each tile's number and brightness. */
#pragma once

#include "fl-burn-report.h"

/* Gives the simulation its picture and those buffers, once, before its first frame. */
void fl_burn_map_lay_out (FlSimulation *simulation, guint n_tiles);

/* Makes it the picture of @frame. A tile is brightest at @full_activity. */
void fl_burn_map_add (FlFrame *frame, const FlBurnReport *report, float full_activity,
                      FlPool *pool);

/* For the workload; any thread may call them. */
void fl_burn_map_paint (const FlSimulation *simulation, const FlShown *shown, guint32 *pixels);
gboolean fl_burn_map_number_tile (const FlSimulation *simulation, const FlShown *shown,
                                  FlPixel tile, guint *number);
