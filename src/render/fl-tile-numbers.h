/* Writes each tile's number on it, for a workload that has them. Any thread may call it. */
#pragma once

#include "fl-frame.h"
#include "fl-guides.h"

/* It draws nothing unless the tiles are large enough. */
void fl_guides_draw_tile_numbers (const FlGuides *self, const FlFrame *frame);
