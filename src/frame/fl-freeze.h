/* Turns a frame into a case that needs nothing else. */
#pragma once

#include "fl-frame.h"

/* The shown step, with its inputs, its expected outputs and, as recorded, the device's. Of the
 * memory test, a small case that writes the pattern of that frame. */
FlTest *fl_frame_freeze (const FlFrame *self);

/* Planted launches come from a program of their own; this writes it into the source. */
void fl_case_embed_plant (FlCase *work, FlPlant plant);
