#include "fl-component.h"

static const guint8 *
get_packed_bits (const FlBuffer *self)
{
  if (!fl_buffer_is_image (self) || fl_buffer_is_plain (self))
    return NULL;
  return self->image.format.type->packed_bits;
}

static guint
count_lanes (const FlField *field)
{
  return field->type.channels - field->type.padded;
}

/* Turns the index of a component into that of a lane in the field that is returned. */
static const FlField *
find_field (const FlStruct *layout, guint *index)
{
  const FlField *field = layout->fields;

  while (*index >= count_lanes (field)) {
    *index -= count_lanes (field);
    field++;
  }
  return field;
}

guint
fl_buffer_count_components (const FlBuffer *self)
{
  const guint8 *packed_bits = get_packed_bits (self);
  guint count = 0;

  if (packed_bits != NULL)
    return packed_bits[3] > 0 ? 4 : 3;
  if (self->fields == NULL)
    return self->channels;
  for (guint i = 0; i < self->fields->n_fields; i++)
    count += count_lanes (&self->fields->fields[i]);
  return count;
}

FlComponent
fl_buffer_get_component (const FlBuffer *self, guint index)
{
  const guint8 *packed_bits = get_packed_bits (self);
  FlComponent component = { .element = self->element };

  if (packed_bits != NULL) {
    component.bits = packed_bits[index];
    for (guint lower = index + 1; lower < 4; lower++)
      component.shift += packed_bits[lower];
    return component;
  }
  if (self->fields != NULL) {
    const FlField *field = find_field (self->fields, &index);

    component.element = field->type.element;
    component.offset_bytes = field->offset_bytes;
  }
  component.offset_bytes += index * fl_element_size (component.element);
  return component;
}

static char *
name_lane (const FlField *field, guint lane)
{
  if (field->type.channels == 1)
    return g_strdup (field->name);
  if (field->type.channels == 2 || field->type.channels == 4)
    return g_strdup_printf ("%s.%c", field->name, "xyzw"[lane]);
  return g_strdup_printf ("%s[%u]", field->name, lane);
}

char *
fl_buffer_name_component (const FlBuffer *self, guint index)
{
  if (self->fields != NULL) {
    const FlField *field = find_field (self->fields, &index);

    return name_lane (field, index);
  }
  if (self->channel_names != NULL)
    return g_strdup (self->channel_names[index]);
  if (fl_buffer_count_components (self) == 1)
    return NULL;
  if (fl_buffer_is_image (self))
    return g_strndup (&self->image.format.order->channels[index], 1);
  return g_strdup_printf ("s%x", index);
}

static guint64
get_mask (const FlComponent *self)
{
  return ((guint64) 1 << self->bits) - 1;
}

guint64
fl_component_load (const FlComponent *self, const void *cell)
{
  guint64 bits = fl_element_load (self->element, (const guint8 *) cell + self->offset_bytes, 0);

  return self->bits > 0 ? bits >> self->shift & get_mask (self) : bits;
}

void
fl_component_store (const FlComponent *self, void *cell, guint64 bits)
{
  guint8 *place = (guint8 *) cell + self->offset_bytes;

  if (self->bits > 0) {
    guint64 others = fl_element_load (self->element, place, 0) & ~(get_mask (self) << self->shift);

    bits = others | (bits & get_mask (self)) << self->shift;
  }
  fl_element_store (self->element, place, 0, bits);
}

gsize
fl_buffer_count_values (const FlBuffer *self)
{
  return fl_buffer_cells (self) * fl_buffer_count_components (self);
}

/* Stores where the value's cell begins. */
static FlComponent
locate_value (const FlBuffer *self, gsize index, gsize *cell_offset_bytes)
{
  guint count = fl_buffer_count_components (self);

  *cell_offset_bytes = index / count * fl_buffer_cell_size (self);
  return fl_buffer_get_component (self, index % count);
}

FlElement
fl_buffer_get_component_element (const FlBuffer *self, gsize index)
{
  gsize offset_bytes;

  return locate_value (self, index, &offset_bytes).element;
}

guint64
fl_buffer_load_component (const FlBuffer *self, const void *cells, gsize index)
{
  gsize offset_bytes;
  FlComponent component = locate_value (self, index, &offset_bytes);

  return fl_component_load (&component, (const guint8 *) cells + offset_bytes);
}

void
fl_buffer_store_value (const FlBuffer *self, void *cells, gsize index, guint64 bits)
{
  gsize offset_bytes;
  FlComponent component = locate_value (self, index, &offset_bytes);

  fl_component_store (&component, (guint8 *) cells + offset_bytes, bits);
}

guint64
fl_buffer_get_value_poison (const FlBuffer *self, gsize index)
{
  guint64 poison = fl_element_poison (self->element);
  guint8 bytes[sizeof (guint64)];
  FlComponent component;
  gsize offset_bytes;

  if (fl_buffer_is_plain (self))
    return poison;
  for (guint i = 0; i < sizeof bytes / fl_element_size (self->element); i++)
    fl_element_store (self->element, bytes, i, poison);
  component = locate_value (self, index, &offset_bytes);
  component.offset_bytes = 0;
  return fl_component_load (&component, bytes);
}

static gboolean
is_unused_lane (const FlBuffer *self, guint index)
{
  if (fl_buffer_is_image (self))
    return self->image.format.order->channels[index] == 'x';
  return self->padded && index == 3;
}

guint8 *
fl_buffer_dup_cell_mask (const FlBuffer *self)
{
  gsize size_bytes = fl_buffer_cell_size (self);
  g_autofree guint8 *mask = g_malloc0 (size_bytes);
  guint count = fl_buffer_count_components (self);

  for (guint i = 0; i < count; i++) {
    FlComponent component = fl_buffer_get_component (self, i);

    if (!is_unused_lane (self, i))
      fl_component_store (&component, mask, G_MAXUINT64);
  }
  for (gsize i = 0; i < size_bytes; i++)
    if (mask[i] != 0xff)
      return g_steal_pointer (&mask);
  return NULL;
}

gboolean
fl_buffer_is_normalized (const FlBuffer *self)
{
  return fl_buffer_is_image (self) && (self->image.format.type->class == FL_CHANNEL_UNORM ||
                                       self->image.format.type->class == FL_CHANNEL_SNORM);
}

guint64
fl_buffer_get_normalized_one (const FlBuffer *self, const FlComponent *component)
{
  guint bits = component->bits > 0 ? component->bits : 8 * fl_element_size (component->element);

  if (self->image.format.type->class == FL_CHANNEL_SNORM)
    bits--;
  return ((guint64) 1 << bits) - 1;
}

char *
fl_buffer_describe_type (const FlBuffer *self)
{
  if (fl_buffer_is_image (self))
    return fl_image_format_to_text (self->image.format);
  if (self->fields != NULL)
    return g_strconcat ("struct ", self->fields->name, NULL);
  return fl_type_format (fl_buffer_get_type (self));
}
