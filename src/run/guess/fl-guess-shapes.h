/* Sizes the memory whose size is a guess by what the kernel touches. */
#pragma once

#include "fl-guess-plan.h"

/* Gives the draft's 2-D images the size of the data, which their kernel may ask for. */
void fl_fitting_shape_images (const FlFitting *self);

/* Changes the draft's buffers, and the local arguments of @plan, which has been tried. The first
 * time, when nobody can have chosen a type yet, the numbers of a pixel become one cell. */
void fl_fitting_shape_memory (const FlFitting *self, FlPlan *plan);
