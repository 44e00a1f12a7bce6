#pragma once

#include "fl-painting.h"

/* Hatches the cells that a finding reaches, and those on which the CPU references disagree, and
 * draws a key to both below the picture. It is for a view that shows marks, and any thread. */
void fl_hatching_draw (const FlPainting *painting);
