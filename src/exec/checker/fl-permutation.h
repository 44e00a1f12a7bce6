/* Whether two outputs hold the same cells in any order. */
#pragma once

#include "fl-buffer.h"

gboolean fl_is_permutation (const FlBuffer *buffer, GBytes *one, GBytes *other);
