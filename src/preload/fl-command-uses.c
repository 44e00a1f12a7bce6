#include "fl-command-uses.h"

static const FlTransferSpan no_span;

static void
use_bytes (FlQueuedCommand *command, FlWord handle, FlUseFlags flags, guint64 offset,
           guint64 size_bytes)
{
  g_autoptr (FlMemoryObject) object = fl_memory_object_adopt ((cl_mem) handle);

  if (object == NULL || offset > object->size_bytes)
    return;
  size_bytes = MIN (size_bytes, object->size_bytes - offset);
  fl_queued_command_add_use (command, (FlObjectUse){ .object = object,
                                                     .flags = flags,
                                                     .begin = object->offset + offset,
                                                     .end = object->offset + offset + size_bytes });
}

/* A box of bytes among rows and slices. */
typedef struct {
  const size_t *origin; /* Its first coordinate counts units, like that of the region. */
  const size_t *region;
  size_t unit_bytes;
  size_t row_pitch; /* 0 for no gaps, like the next. */
  size_t slice_pitch;
} Box;

/* The span's address is the offset of the box. */
static FlTransferSpan
measure_box (Box box)
{
  static const size_t corner[3];
  const size_t *origin = box.origin != NULL ? box.origin : corner;
  size_t row_bytes, row_pitch, slice_pitch;
  FlTransferSpan span;

  if (box.region == NULL || box.region[0] == 0 || box.region[1] == 0 || box.region[2] == 0)
    return no_span;
  row_bytes = box.region[0] * box.unit_bytes;
  row_pitch = box.row_pitch != 0 ? box.row_pitch : row_bytes;
  slice_pitch = box.slice_pitch != 0 ? box.slice_pitch : row_pitch * box.region[1];
  span.whole.address = origin[0] * box.unit_bytes + origin[1] * row_pitch + origin[2] * slice_pitch;
  span.whole.size_bytes =
      row_bytes + (box.region[1] - 1) * row_pitch + (box.region[2] - 1) * slice_pitch;
  span.solid_bytes = row_bytes * box.region[1] * box.region[2];
  if (span.solid_bytes != span.whole.size_bytes)
    span.solid_bytes = row_bytes;
  return span;
}

static void
use_box (FlQueuedCommand *command, FlWord handle, FlUseFlags flags, Box box)
{
  FlTransferSpan span = measure_box (box);

  if (span.solid_bytes != span.whole.size_bytes)
    flags |= FL_USE_HAS_GAPS;
  use_bytes (command, handle, flags, span.whole.address, span.whole.size_bytes);
}

static Box
make_rectangle (FlWord origin, FlWord region, FlWord row_pitch, FlWord slice_pitch)
{
  return (Box){ .origin = (const size_t *) origin,
                .region = (const size_t *) region,
                .unit_bytes = 1,
                .row_pitch = row_pitch,
                .slice_pitch = slice_pitch };
}

/* Returns those pixels as they would lie without gaps. */
static Box
use_pixels (FlQueuedCommand *command, FlWord handle, FlUseFlags flags, FlWord origin, FlWord region)
{
  g_autoptr (FlMemoryObject) image = fl_memory_object_adopt ((cl_mem) handle);
  Box box = make_rectangle (origin, region, 0, 0);

  if (image == NULL)
    return (Box){ 0 };
  box.unit_bytes = image->pixel_bytes;
  box.row_pitch = image->pixel_bytes * image->region[0];
  box.slice_pitch = box.row_pitch * image->region[1];
  /* In a buffer, its rows may lie further apart. */
  use_box (command, handle, image->owner != image ? flags | FL_USE_HAS_GAPS : flags, box);
  return (Box){ .region = box.region, .unit_bytes = box.unit_bytes };
}

static FlUseFlags
get_direction (const FlQueuedCommand *transfer)
{
  return transfer->kind == FL_COMMAND_READ ? FL_USE_READS : FL_USE_WRITES;
}

static FlTransferSpan
make_solid_span (FlWord address, gsize size_bytes)
{
  return (FlTransferSpan){ .whole = { .address = address, .size_bytes = size_bytes },
                           .solid_bytes = size_bytes };
}

FlTransferSpan
fl_describe_buffer_transfer (FlQueuedCommand *command, const FlWord *a)
{
  use_bytes (command, a[1], get_direction (command), a[3], a[4]);
  return make_solid_span (a[5], a[4]);
}

FlTransferSpan
fl_describe_rectangle_transfer (FlQueuedCommand *command, const FlWord *a)
{
  FlTransferSpan span = measure_box (make_rectangle (a[4], a[5], a[8], a[9]));

  use_box (command, a[1], get_direction (command), make_rectangle (a[3], a[5], a[6], a[7]));
  span.whole.address += a[10];
  return span;
}

FlTransferSpan
fl_describe_image_transfer (FlQueuedCommand *command, const FlWord *a)
{
  Box box = use_pixels (command, a[1], get_direction (command), a[3], a[4]);
  FlTransferSpan span;

  /* The layers of a 1-D array lie a slice apart. */
  box.row_pitch = box.region != NULL && box.region[2] == 1 && a[6] != 0 ? a[6] : a[5];
  box.slice_pitch = a[6];
  span = measure_box (box);
  span.whole.address = a[7];
  return span;
}

FlTransferSpan
fl_describe_buffer_copy (FlQueuedCommand *command, const FlWord *a)
{
  use_bytes (command, a[1], FL_USE_READS, a[3], a[5]);
  use_bytes (command, a[2], FL_USE_WRITES, a[4], a[5]);
  return no_span;
}

FlTransferSpan
fl_describe_rectangle_copy (FlQueuedCommand *command, const FlWord *a)
{
  use_box (command, a[1], FL_USE_READS, make_rectangle (a[3], a[5], a[6], a[7]));
  use_box (command, a[2], FL_USE_WRITES, make_rectangle (a[4], a[5], a[8], a[9]));
  return no_span;
}

FlTransferSpan
fl_describe_image_copy (FlQueuedCommand *command, const FlWord *a)
{
  use_pixels (command, a[1], FL_USE_READS, a[3], a[5]);
  use_pixels (command, a[2], FL_USE_WRITES, a[4], a[5]);
  return no_span;
}

FlTransferSpan
fl_describe_copy_to_image (FlQueuedCommand *command, const FlWord *a)
{
  g_autoptr (FlMemoryObject) image = fl_memory_object_adopt ((cl_mem) a[2]);
  Box box = { .region = (const size_t *) a[5],
              .unit_bytes = image != NULL ? image->pixel_bytes : 0 };

  use_bytes (command, a[1], FL_USE_READS, a[3], measure_box (box).solid_bytes);
  use_pixels (command, a[2], FL_USE_WRITES, a[4], a[5]);
  return no_span;
}

FlTransferSpan
fl_describe_copy_from_image (FlQueuedCommand *command, const FlWord *a)
{
  Box box = use_pixels (command, a[1], FL_USE_READS, a[3], a[4]);

  use_bytes (command, a[2], FL_USE_WRITES, a[5], measure_box (box).solid_bytes);
  return no_span;
}

FlTransferSpan
fl_describe_buffer_fill (FlQueuedCommand *command, const FlWord *a)
{
  use_bytes (command, a[1], FL_USE_WRITES, a[4], a[5]);
  return no_span;
}

FlTransferSpan
fl_describe_image_fill (FlQueuedCommand *command, const FlWord *a)
{
  use_pixels (command, a[1], FL_USE_WRITES, a[3], a[4]);
  return no_span;
}

static FlUseFlags
read_map_flags (cl_map_flags flags)
{
  if (flags == CL_MAP_WRITE || (flags & CL_MAP_WRITE_INVALIDATE_REGION))
    return FL_USE_WRITES;
  return flags == CL_MAP_READ ? FL_USE_READS : FL_USE_READS | FL_USE_WRITES;
}

FlTransferSpan
fl_describe_buffer_map (FlQueuedCommand *command, const FlWord *a)
{
  use_bytes (command, a[1], read_map_flags (a[3]), a[4], a[5]);
  return make_solid_span (0, a[5]);
}

/* Its pitch is the driver's choice, so only the first row is sure to be solid. */
FlTransferSpan
fl_describe_image_map (FlQueuedCommand *command, const FlWord *a)
{
  Box box = use_pixels (command, a[1], read_map_flags (a[3]), a[4], a[5]);
  FlTransferSpan span = measure_box (box);

  if (span.solid_bytes > 0)
    span.solid_bytes = box.region[0] * box.unit_bytes;
  return span;
}

void
fl_command_add_mapping (FlQueuedCommand *map, FlHostSpan span)
{
  const FlObjectUse *use;

  if (map->uses->len == 0)
    return;
  use = &g_array_index (map->uses, FlObjectUse, 0);
  if (use->object->mappings == NULL)
    use->object->mappings = g_array_new (FALSE, FALSE, sizeof (FlMapping));
  g_array_append_vals (
      use->object->mappings,
      &(FlMapping){ .span = span, .flags = use->flags, .begin = use->begin, .end = use->end }, 1);
  use->object->owner->n_mappings++;
}

FlTransferSpan
fl_describe_unmap (FlQueuedCommand *command, const FlWord *a)
{
  g_autoptr (FlMemoryObject) object = fl_memory_object_find ((cl_mem) a[1]);
  FL_LOCK_RECORDER;

  for (guint i = 0; object != NULL && object->mappings != NULL && i < object->mappings->len; i++) {
    FlMapping mapping = g_array_index (object->mappings, FlMapping, i);

    if (mapping.span.address != a[2])
      continue;
    g_array_remove_index (object->mappings, i);
    object->owner->n_mappings--;
    fl_queued_command_add_use (command, (FlObjectUse){ .object = object,
                                                       .flags = mapping.flags,
                                                       .begin = mapping.begin,
                                                       .end = mapping.end });
    return (FlTransferSpan){ .whole = mapping.span };
  }
  return no_span;
}

static FlTransferSpan
use_all (FlQueuedCommand *command, cl_uint count, const cl_mem *handles)
{
  for (guint i = 0; handles != NULL && i < count; i++)
    use_bytes (command, (FlWord) handles[i], FL_USE_READS | FL_USE_WRITES | FL_USE_HAS_GAPS, 0,
               G_MAXUINT64);
  return no_span;
}

FlTransferSpan
fl_describe_native_kernel (FlQueuedCommand *command, const FlWord *a)
{
  return use_all (command, (cl_uint) a[4], (const cl_mem *) a[5]);
}

FlTransferSpan
fl_describe_object_list (FlQueuedCommand *command, const FlWord *a)
{
  return use_all (command, (cl_uint) a[1], (const cl_mem *) a[2]);
}
