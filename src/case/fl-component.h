/* The numbers that a cell is made of: the lanes of a vector, the channels of a pixel, or the lanes
 * of each field of a struct. A buffer's element and channels say how it is stored; its components
 * say what it means. The two differ for structs and packed pixels. Any thread may call these. */
#pragma once

#include "fl-buffer.h"

typedef struct {
  FlElement element;
  guint offset_bytes; /* In its cell. */

  /* A channel of a packed pixel is so many bits of that element, from @shift up; others have 0. */
  guint bits;
  guint shift;
} FlComponent;

/* A struct's padding has no component. The unused last lane of a vector of three, or of a pixel
 * such as RGBx, does have one. */
guint fl_buffer_count_components (const FlBuffer *self);
FlComponent fl_buffer_get_component (const FlBuffer *self, guint index);

/* "velocity.x", "g" or "s2"; NULL if the cell is a single number. */
char *fl_buffer_name_component (const FlBuffer *self, guint index);

/* @cell points to the cell's first byte. */
guint64 fl_component_load (const FlComponent *self, const void *cell);
void fl_component_store (const FlComponent *self, void *cell, guint64 bits);

/* A value is one component of one cell. They are numbered cell by cell. */
gsize fl_buffer_count_values (const FlBuffer *self);
void fl_buffer_store_value (const FlBuffer *self, void *cells, gsize index, guint64 bits);

/* Whether each value is one whole element: it holds neither structs nor packed pixels. */
static inline gboolean
fl_buffer_is_plain (const FlBuffer *self)
{
  if (fl_buffer_is_image (self))
    return self->image.format.type->packed_bits[0] == 0;
  return self->fields == NULL;
}

/* Comparing calls the two inline functions for each value, so a plain buffer takes no call. */
FlElement fl_buffer_get_component_element (const FlBuffer *self, gsize index);
guint64 fl_buffer_load_component (const FlBuffer *self, const void *cells, gsize index);

static inline FlElement
fl_buffer_get_value_element (const FlBuffer *self, gsize index)
{
  return self->fields == NULL ? self->element : fl_buffer_get_component_element (self, index);
}

static inline guint64
fl_buffer_load_value (const FlBuffer *self, const void *cells, gsize index)
{
  if (fl_buffer_is_plain (self))
    return fl_element_load (self->element, cells, index);
  return fl_buffer_load_component (self, cells, index);
}

/* What that value is while the buffer holds poison. */
guint64 fl_buffer_get_value_poison (const FlBuffer *self, gsize index);

/* One cell's worth of bytes in which the bits that mean something are set; or NULL if all do. */
guint8 *fl_buffer_dup_cell_mask (const FlBuffer *self);

/* Whether it is an image whose whole numbers stand for fractions. */
gboolean fl_buffer_is_normalized (const FlBuffer *self);

/* The whole number that stands for 1 in that component of such an image. */
guint64 fl_buffer_get_normalized_one (const FlBuffer *self, const FlComponent *component);

/* "float4", "struct Body" or "RGBA UNORM_INT8" */
char *fl_buffer_describe_type (const FlBuffer *self);
