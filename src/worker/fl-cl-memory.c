#include "fl-cl-memory.h"

#include "fl-cl-device.h"

#define MAX_IMAGE_FORMATS 1024
#define FILL_SEED_BYTES 65536

static GHashTable *samplers; /* GBytes of an FlSampler → cl_sampler */

static void
release_object (gpointer memory)
{
  fl_cl_enter ("clReleaseMemObject");
  clReleaseMemObject (memory);
}

static void
release_sampler (gpointer sampler)
{
  fl_cl_enter ("clReleaseSampler");
  clReleaseSampler (sampler);
}

static void
memory_free (gpointer data)
{
  FlClMemory *self = data;

  g_clear_pointer (&self->parts, g_hash_table_unref);
  g_clear_pointer (&self->image, release_object);
  g_clear_pointer (&self->buffer, release_object);
  g_free (self);
}

/* Number → FlClMemory */
static GHashTable *
get_objects (void)
{
  static GHashTable *objects;

  if (objects == NULL)
    objects = g_hash_table_new_full (NULL, NULL, NULL, memory_free);
  return objects;
}

static GHashTable *
new_table_by_bytes (GDestroyNotify release)
{
  return g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref,
                                release);
}

FlClMemory *
fl_cl_memory_find (guint number, FlOutcome *outcome)
{
  FlClMemory *self = g_hash_table_lookup (get_objects (), GUINT_TO_POINTER (number));

  if (self == NULL)
    fl_cl_refuse (outcome, "no such buffer");
  return self;
}

FlClMemory *
fl_cl_memory_find_to_write (guint number, FlOutcome *outcome)
{
  FlClMemory *self = fl_cl_memory_find (number, outcome);
  cl_event last_read;

  if (self == NULL)
    return NULL;
  last_read = fl_pending_find_newest (fl_cl_memory_get_storage (self));
  if (last_read != NULL &&
      !FL_CL (outcome, clEnqueueBarrierWithWaitList, fl_cl_device.queue, 1, &last_read, NULL))
    return NULL;
  return self;
}

void
fl_cl_memory_allocate (GVariant *body, FlPending *pending)
{
  FlClMemory memory = { 0 };
  guint number;

  g_variant_get (body, "(ut)", &number, &memory.size_bytes);
  memory.buffer = FL_CL_CREATE (&pending->outcome, clCreateBuffer, fl_cl_device.context,
                                CL_MEM_READ_WRITE, memory.size_bytes, NULL);
  if (pending->outcome.status != CL_SUCCESS)
    return;
  memory.parts = new_table_by_bytes (release_object);
  g_hash_table_insert (get_objects (), GUINT_TO_POINTER (number),
                       g_memdup2 (&memory, sizeof memory));
}

/* In a region, the layers of an array come after its other dimensions. */
static cl_image_desc
describe_image (cl_mem_object_type type, const guint64 region[3])
{
  cl_image_desc description = { .image_type = type, .image_width = region[0] };

  switch (type) {
  case CL_MEM_OBJECT_IMAGE1D_ARRAY:
    description.image_array_size = region[1];
    break;
  case CL_MEM_OBJECT_IMAGE2D:
    description.image_height = region[1];
    break;
  case CL_MEM_OBJECT_IMAGE2D_ARRAY:
    description.image_height = region[1];
    description.image_array_size = region[2];
    break;
  case CL_MEM_OBJECT_IMAGE3D:
    description.image_height = region[1];
    description.image_depth = region[2];
    break;
  default:
    break;
  }
  return description;
}

/* Transfers are sized by the front end's idea of a pixel, so a driver with another would overrun.
 */
static gboolean
check_pixel_size (cl_mem image, size_t pixel_bytes, FlOutcome *outcome)
{
  size_t found_bytes = 0;

  if (!FL_CL (outcome, clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE, sizeof found_bytes,
              &found_bytes, NULL))
    return FALSE;
  if (found_bytes == 0 || found_bytes != pixel_bytes)
    return fl_cl_check (outcome, FL_STATUS_OTHER_PIXEL_SIZE);
  return TRUE;
}

void
fl_cl_memory_create_image (GVariant *body, FlPending *pending)
{
  FlOutcome *outcome = &pending->outcome;
  guint64 flags, region[3], row_pitch;
  guint number, type, pixel_bytes;
  cl_image_desc description;
  cl_image_format format;
  FlClMemory *self;
  cl_mem image;

  g_variant_get (body, "(utuuuu(ttt)t)", &number, &flags, &type, &format.image_channel_order,
                 &format.image_channel_data_type, &pixel_bytes, &region[0], &region[1], &region[2],
                 &row_pitch);
  self = g_hash_table_lookup (get_objects (), GUINT_TO_POINTER (number));
  if (self != NULL && self->image != NULL) {
    fl_cl_refuse (outcome, "image created twice");
    return;
  }
  description = describe_image (type, region);
  description.image_row_pitch = row_pitch;
  description.buffer = self != NULL ? self->buffer : NULL;
  image = FL_CL_CREATE (outcome, clCreateImage, fl_cl_device.context, flags, &format, &description,
                        NULL);
  if (outcome->status != CL_SUCCESS)
    return;
  if (!check_pixel_size (image, pixel_bytes, outcome)) {
    release_object (image);
    return;
  }

  if (self == NULL) {
    self = g_new0 (FlClMemory, 1);
    self->size_bytes = region[0] * region[1] * region[2] * pixel_bytes;
    g_hash_table_insert (get_objects (), GUINT_TO_POINTER (number), self);
  }
  self->image = image;
  self->pixel_bytes = pixel_bytes;
  for (guint i = 0; i < 3; i++)
    self->region[i] = region[i];
}

void
fl_cl_memory_list_image_formats (GVariant *body, FlPending *pending)
{
  cl_image_format formats[MAX_IMAGE_FORMATS];
  cl_uint count = 0;
  guint64 flags;
  guint type;

  g_variant_get (body, "(tu)", &flags, &type);
  if (FL_CL (&pending->outcome, clGetSupportedImageFormats, fl_cl_device.context, flags, type,
             MAX_IMAGE_FORMATS, formats, &count))
    pending->outcome.answer = g_variant_new_fixed_array (
        G_VARIANT_TYPE ("(uu)"), formats, MIN (count, MAX_IMAGE_FORMATS), sizeof *formats);
}

void
fl_cl_memory_release (GVariant *body, FlPending *pending)
{
  guint number;

  g_variant_get (body, "(u)", &number);
  fl_pending_settle_all ();
  g_hash_table_remove (get_objects (), GUINT_TO_POINTER (number));
}

void
fl_cl_memory_release_all (GVariant *body, FlPending *pending)
{
  fl_pending_settle_all ();
  g_hash_table_remove_all (get_objects ());
  g_clear_pointer (&samplers, g_hash_table_unref);
}

void
fl_cl_memory_fill_by_copying (const FlClMemory *self, const guint8 *pattern, gsize pattern_size,
                              FlPending *pending)
{
  gsize filled = MIN (self->size_bytes, MAX (FILL_SEED_BYTES / pattern_size, 1) * pattern_size);
  g_autofree guint8 *seed = g_malloc (filled);
  FlOutcome *outcome = &pending->outcome;

  for (gsize i = 0; i < filled; i++)
    seed[i] = pattern[i % pattern_size];
  if (!FL_CL (outcome, clEnqueueWriteBuffer, fl_cl_device.queue, self->buffer, CL_TRUE, 0, filled,
              seed, 0, NULL, NULL))
    return;
  for (; filled < self->size_bytes; filled *= 2) {
    gsize left = self->size_bytes - filled;

    if (!FL_CL (outcome, clEnqueueCopyBuffer, fl_cl_device.queue, self->buffer, self->buffer, 0,
                filled, MIN (filled, left), 0, NULL, left <= filled ? &pending->event : NULL))
      return;
  }
}

cl_mem
fl_cl_memory_find_part (FlClMemory *self, cl_buffer_region region, FlOutcome *outcome)
{
  g_autoptr (GBytes) key = g_bytes_new (&region, sizeof region);
  cl_mem part = g_hash_table_lookup (self->parts, key);

  if (part != NULL)
    return part;
  part = FL_CL_CREATE (outcome, clCreateSubBuffer, self->buffer, CL_MEM_READ_WRITE,
                       CL_BUFFER_CREATE_TYPE_REGION, &region);
  if (outcome->status != CL_SUCCESS)
    return NULL;
  g_hash_table_insert (self->parts, g_steal_pointer (&key), part);
  return part;
}

cl_sampler
fl_cl_sampler_find (FlSampler sampler, FlOutcome *outcome)
{
  g_autoptr (GBytes) key = g_bytes_new (&sampler, sizeof sampler);
  cl_sampler found;

  if (samplers == NULL)
    samplers = new_table_by_bytes (release_sampler);
  found = g_hash_table_lookup (samplers, key);
  if (found != NULL)
    return found;
  found = FL_CL_CREATE (outcome, clCreateSampler, fl_cl_device.context, sampler.normalized,
                        CL_ADDRESS_NONE + sampler.addressing, CL_FILTER_NEAREST + sampler.filter);
  if (outcome->status != CL_SUCCESS)
    return NULL;
  g_hash_table_insert (samplers, g_steal_pointer (&key), found);
  return found;
}
