#include "fl-buffer.h"

#include "fl-error.h"
#include "fl-text.h"

#include <glib/gi18n.h>

/* A sub-buffer must begin at a multiple of the device's alignment, which is far below this. */
#define GUARD_STEP_BYTES 16384
#define MAX_GUARD_BYTES ((gsize) 16 * GUARD_STEP_BYTES)

FlBuffer *
fl_buffer_new (const char *name, FlElement element, guint channels, guint width, guint height)
{
  FlBuffer *self = g_new (FlBuffer, 1);

  *self = (FlBuffer){ .name = g_strdup (name),
                      .element = element,
                      .channels = channels,
                      .width = width,
                      .height = height };
  self->role = self->name;
  return self;
}

FlBuffer *
fl_buffer_copy (const FlBuffer *self)
{
  FlBuffer *copy = g_memdup2 (self, sizeof *self);

  copy->name = g_strdup (self->name);
  copy->role = self->role == self->name ? copy->name : self->role;
  copy->feeds = g_strdup (self->feeds);
  copy->contents = fl_bytes_ref (self->contents);
  return copy;
}

void
fl_buffer_free (FlBuffer *self)
{
  g_clear_pointer (&self->contents, g_bytes_unref);
  g_free (self->feeds);
  g_free (self->name);
  g_free (self);
}

void
fl_buffer_set_contents (FlBuffer *self, GBytes *contents)
{
  fl_bytes_set (&self->contents, contents);
}

void
fl_buffer_set_image (FlBuffer *self, FlImageType type, FlImageFormat format)
{
  self->image.type = type;
  self->image.format = format;
  self->image.slices = MAX (self->image.slices, 1);
  fl_buffer_set_type (self, fl_image_format_get_pixel_type (format));
}

void
fl_buffer_get_image_region (const FlBuffer *self, guint64 region[3])
{
  region[0] = self->width - self->image.unused_columns;
  region[1] = self->height / self->image.slices;
  region[2] = self->image.slices;
}

void
fl_bytes_set (GBytes **place, GBytes *bytes_or_null)
{
  GBytes *before = *place;

  *place = fl_bytes_ref (bytes_or_null);
  g_clear_pointer (&before, g_bytes_unref);
}

FlType
fl_buffer_get_type (const FlBuffer *self)
{
  return (FlType){ .element = self->element,
                   .channels = self->channels,
                   .padded = self->padded,
                   .fields = self->fields };
}

void
fl_buffer_set_type (FlBuffer *self, FlType type)
{
  self->element = type.element;
  self->channels = type.channels;
  self->padded = type.padded;
  self->fields = type.fields;
}

gsize
fl_buffer_elements (const FlBuffer *self)
{
  return fl_buffer_cells (self) * self->channels;
}

void
fl_buffer_shape_like (FlBuffer *self, const FlLaunch *launch)
{
  guint64 rows = fl_launch_count_items (launch) / MAX (launch->global_size[0], 1);

  if (fl_buffer_is_image (self))
    return;
  if (self->height == 1 && self->width % MAX (rows, 1) == 0 && rows > 0 &&
      self->width / rows >= launch->global_size[0]) {
    self->width /= rows;
    self->height = rows;
  }
}

gboolean
fl_check_buffer_size (guint64 size_bytes, GError **error)
{
  g_autofree char *size = NULL;
  g_autofree char *limit = NULL;

  if (size_bytes <= FL_MAX_BUFFER_BYTES)
    return TRUE;
  size = fl_format_bytes (size_bytes);
  limit = fl_format_bytes (FL_MAX_BUFFER_BYTES);
  return fl_fail (error, FL_ERROR_INPUT, _ ("A buffer of %s is larger than the limit of %s."), size,
                  limit);
}

void *
fl_try_allocate (gsize size_bytes, GError **error)
{
  void *memory = g_try_malloc0 (MAX (size_bytes, 1));
  g_autofree char *size = NULL;

  if (memory != NULL)
    return memory;
  size = fl_format_bytes (size_bytes);
  fl_fail (error, FL_ERROR_MEMORY, _ ("This computer refused %s of memory."), size);
  return NULL;
}

gsize
fl_buffer_cells (const FlBuffer *self)
{
  return (gsize) self->width * self->height;
}

gsize
fl_buffer_cell_size (const FlBuffer *self)
{
  return (gsize) self->channels * fl_element_size (self->element);
}

gsize
fl_buffer_size (const FlBuffer *self)
{
  return fl_buffer_cells (self) * fl_buffer_cell_size (self);
}

gsize
fl_guard_size (const FlBuffer *buffer)
{
  gsize whole_steps = fl_buffer_size (buffer) / GUARD_STEP_BYTES;

  return MIN ((whole_steps + 1) * GUARD_STEP_BYTES, MAX_GUARD_BYTES);
}

void *
fl_buffer_define (FlBuffer *self)
{
  void *data = g_malloc0 (fl_buffer_size (self));

  g_clear_pointer (&self->contents, g_bytes_unref);
  self->contents = g_bytes_new_take (data, fl_buffer_size (self));
  return data;
}

guint
fl_owners_find (const FlOwners *self, const FlBuffer *buffer, gsize cell, guint64 id[2])
{
  switch (self->kind) {
  case FL_OWNER_CELL:
    id[0] = cell;
    return 1;
  case FL_OWNER_ROW:
    id[0] = cell / buffer->width;
    return 1;
  case FL_OWNER_COLUMN:
    id[0] = cell % buffer->width;
    return 1;
  case FL_OWNER_MODULO:
    id[0] = cell % self->items;
    return 1;
  case FL_OWNER_GRID:
    id[0] = cell % buffer->width;
    id[1] = cell / buffer->width;
    return 2;
  default:
    return 0;
  }
}
