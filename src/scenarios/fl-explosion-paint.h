/* The picture of the explosion scenario. Any thread may call this. */
#pragma once

#include "fl-explosion-reference.h"

#define FL_AIR_MAX_SIDE 2048

/* Paints the particles of a lattice of 2 × @width by 2 × @air_height sites, over their ground. */
void fl_air_paint (const FlMotion *motion, const guint32 *status, guint width, guint air_height,
                   guint height, guint32 *pixels);
