/* Measures how far apart two runs left a buffer, by what its numbers mean: a struct field by field,
 * and a packed pixel channel by channel. Padding is ignored. Any thread may call these. */
#pragma once

#include "fl-case.h"
#include "fl-component.h"

/* Components of a cell that have one type and one scale: a struct's field, or else all of them. */
typedef struct {
  guint first;
  guint count;
  FlElement element;
} FlComponentRange;

/* One buffer's contents. It owns nothing. */
typedef struct {
  const FlBuffer *buffer;
  GBytes *values;
} FlContents;

/* Returns a new array of FlComponentRange. Lanes that mean nothing are in none. */
GArray *fl_buffer_list_ranges (const FlBuffer *buffer);

/* The greatest difference, as a share of the greatest value in @one. The buffers have the same
 * shape, but one may hold doubles where the other holds floats. */
double fl_measure_gap (FlContents one, FlContents other, const FlComponentRange *range);

/* The greatest such share in any output of @work. Both are indexed like its buffers. */
double fl_measure_output_gap (const FlCase *work, GBytes *const *one, GBytes *const *other);

/* The most representable values by which any differs: ULP for floats. The buffers are alike. */
guint64 fl_measure_distance (FlContents one, FlContents other, const FlComponentRange *range);
