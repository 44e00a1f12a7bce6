/* Draws labels, numbers, borders, profiles and the selection over a painting. Any thread. */
#pragma once

#include "fl-painting.h"

void fl_annotate (const FlPainting *painting);
