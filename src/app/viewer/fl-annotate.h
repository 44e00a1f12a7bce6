#pragma once

#include "fl-presenter.h"

/* Draws labels, numbers, borders, profiles and the selection over a painting's surface. */
void fl_annotate (const FlPainting *painting);
