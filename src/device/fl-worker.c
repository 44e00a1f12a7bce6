#include "fl-worker.h"

#include "fl-launch-request.h"
#include "fl-program-table.h"
#include "fl-sysfs-cards.h"
#include "fl-text.h"

#include <glib/gi18n.h>

/* Every size of pixel divides it. */
#define PIECE_BYTES ((gsize) FL_MAX_PIECE_BYTES / 48 * 48)

struct _FlWorker {
  FlRequestQueue *queue;
  FlProgramTable *programs;
  FlDeviceInfo *device;
  FlPool *pool;
  gboolean is_remote;
  GHashTable *buffer_names; /* Number → interned name. */
  char *build_log;
};

static GStrv
list_settings (const char *icd_library, const char *setting)
{
  g_autoptr (GStrvBuilder) settings = g_strv_builder_new ();
  g_auto (GStrv) lines = g_strsplit (setting != NULL ? setting : "", "\n", -1);

  if (icd_library != NULL) {
    /* ocl-icd reads the first of these; Khronos's loader, which CUDA ships, reads the second. */
    g_autofree char *vendors = g_strconcat ("OCL_ICD_VENDORS=", icd_library, NULL);
    g_autofree char *file_names = g_strconcat ("OCL_ICD_FILENAMES=", icd_library, NULL);

    g_strv_builder_add_many (settings, vendors, file_names, NULL);
  }
  g_strv_builder_addv (settings, (const char **) lines);
  return g_strv_builder_end (settings);
}

FlWorker *
fl_worker_start (const char *remote, const char *icd_library, const char *setting,
                 const FlWaitOptions *wait, GError **error)
{
  g_auto (GStrv) settings = list_settings (icd_library, setting);
  g_autoptr (FlWorker) self = g_new0 (FlWorker, 1);

  self->is_remote = remote != NULL;
  self->buffer_names = g_hash_table_new (NULL, NULL);
  self->pool = fl_pool_new_shared (sizeof (FlBreadcrumb), error);
  if (self->pool == NULL)
    return NULL;
  g_debug ("Starting a worker for %s", icd_library != NULL ? icd_library : "every driver");
  self->queue =
      fl_request_queue_new (remote, (const char *const *) settings, self->pool, wait, error);
  if (self->queue == NULL)
    return NULL;
  self->programs = fl_program_table_new (self->queue);
  return g_steal_pointer (&self);
}

FlWorker *
fl_worker_open (const FlDeviceInfo *device, const FlWaitOptions *wait, GError **error)
{
  g_autoptr (FlWorker) self = NULL;

  if (device->is_absent) {
    fl_fail (error, FL_ERROR_NO_DEVICE, _ ("“%s” is not in this machine."), device->name);
    return NULL;
  }
  self = fl_worker_start (device->remote, device->icd_library, device->setting, wait, error);
  if (self == NULL)
    return NULL;
  self->device = fl_device_info_ref ((FlDeviceInfo *) device);
  fl_request_queue_add (
      self->queue, (FlActivity){ .request = FL_REQUEST_OPEN }, NULL,
      g_variant_new ("(uus)", device->platform_index, device->device_index, device->name));
  return fl_worker_finish (self, error) ? g_steal_pointer (&self) : NULL;
}

void
fl_worker_free (FlWorker *self)
{
  g_clear_pointer (&self->programs, fl_program_table_free);
  g_clear_pointer (&self->queue, fl_request_queue_free);
  g_clear_pointer (&self->pool, fl_pool_close);
  g_clear_pointer (&self->device, fl_device_info_unref);
  g_hash_table_unref (self->buffer_names);
  g_free (self->build_log);
  g_free (self);
}

gboolean
fl_worker_reset (FlWorker *self, const FlWaitOptions *wait, GError **error)
{
  fl_request_queue_set_wait (self->queue, wait);
  g_hash_table_remove_all (self->buffer_names);
  fl_request_queue_add (self->queue, (FlActivity){ .request = FL_REQUEST_RELEASE_MEMORY }, NULL,
                        g_variant_new ("()"));
  fl_program_table_clear_numbers (self->programs);
  if (!fl_worker_finish (self, error))
    return FALSE;
  g_free (fl_worker_take_output (self));
  return TRUE;
}

void
fl_worker_set_idle (FlWorker *self)
{
  fl_request_queue_set_wait (self->queue, &(FlWaitOptions){ 0 });
}

gboolean
fl_worker_has_failed (FlWorker *self)
{
  return fl_request_queue_has_failed (self->queue);
}

const FlDeviceInfo *
fl_worker_get_device (FlWorker *self)
{
  return self->device;
}

const FlWaitOptions *
fl_worker_get_wait (FlWorker *self)
{
  return fl_request_queue_get_wait (self->queue);
}

FlPool *
fl_worker_get_pool (FlWorker *self)
{
  return self->pool;
}

guint64
fl_worker_submit (FlWorker *self)
{
  return fl_request_queue_submit (self->queue);
}

gboolean
fl_worker_wait (FlWorker *self, guint64 ticket, GError **error)
{
  return fl_request_queue_wait (self->queue, ticket, error);
}

gboolean
fl_worker_finish (FlWorker *self, GError **error)
{
  return fl_request_queue_finish (self->queue, error);
}

char *
fl_worker_take_output (FlWorker *self)
{
  return fl_request_queue_take_output (self->queue);
}

GVariant *
fl_worker_list (FlWorker *self, GError **error)
{
  return fl_request_queue_ask (self->queue, FL_REQUEST_LIST, g_variant_new ("()"), FL_LIST_TYPE,
                               error);
}

GStrv
fl_worker_list_drivers (FlWorker *self, GError **error)
{
  g_autoptr (GVariant) libraries =
      fl_request_queue_ask (self->queue, FL_REQUEST_DRIVERS, g_variant_new ("()"),
                            G_VARIANT_TYPE_BYTESTRING_ARRAY, error);

  return libraries != NULL ? g_variant_dup_bytestring_array (libraries, NULL) : NULL;
}

GVariant *
fl_worker_list_cards (FlWorker *self, GError **error)
{
  return fl_request_queue_ask (self->queue, FL_REQUEST_CARDS, g_variant_new ("()"), FL_CARDS_TYPE,
                               error);
}

GVariant *
fl_worker_describe (FlWorker *self, guint program, GError **error)
{
  guint handle = fl_program_table_get_handle (self->programs, program);

  return fl_request_queue_ask (self->queue, FL_REQUEST_DESCRIBE, g_variant_new ("(u)", handle),
                               FL_KERNELS_TYPE, error);
}

GArray *
fl_worker_list_image_formats (FlWorker *self, FlImageType type, FlImageAccess access,
                              GError **error)
{
  GVariant *body = g_variant_new ("(tu)", (guint64) access, fl_image_types[type].cl_value);
  g_autoptr (GVariant) listed = fl_request_queue_ask (self->queue, FL_REQUEST_IMAGE_FORMATS, body,
                                                      FL_IMAGE_FORMATS_TYPE, error);
  GArray *formats;

  if (listed == NULL)
    return NULL;
  formats = g_array_new (FALSE, FALSE, sizeof (FlImageFormat));
  for (gsize i = 0; i < g_variant_n_children (listed); i++) {
    guint32 order, channel_type;
    FlImageFormat format;

    g_variant_get_child (listed, i, "(uu)", &order, &channel_type);
    if (fl_image_format_from_cl (order, channel_type, &format))
      g_array_append_val (formats, format);
    else
      g_debug ("Leaving out the unknown image format %#x %#x", order, channel_type);
  }
  return formats;
}

gboolean
fl_worker_build_program (FlWorker *self, guint number, const FlProgram *program, GError **error)
{
  return fl_program_table_build (self->programs, number, program, error);
}

gboolean
fl_worker_build (FlWorker *self, guint program, const char *source, const char *options,
                 GError **error)
{
  g_autoptr (FlProgram) single = fl_program_new (NULL, source);

  g_string_assign (single->options, options);
  return fl_worker_build_program (self, program, single, error);
}

const char *
fl_worker_get_build_log (FlWorker *self)
{
  GString *logs;

  if (fl_program_table_get_log (self->programs, FL_PROGRAM_CASE) == NULL)
    return NULL;
  logs = g_string_new (NULL);
  for (guint i = 0; i < FL_MAX_PROGRAMS; i++) {
    const char *log = fl_program_table_get_log (self->programs, i);

    if (log != NULL && *log != '\0')
      g_string_append_printf (logs, "%s%s", logs->len > 0 ? "\n" : "", log);
  }
  fl_text_take (&self->build_log, g_string_free (logs, FALSE));
  return self->build_log;
}

static FlActivity
on_buffer (FlWorker *self, FlRequest request, guint buffer, guint64 size_bytes)
{
  const char *name = g_hash_table_lookup (self->buffer_names, GUINT_TO_POINTER (buffer));

  return (FlActivity){ .request = request,
                       .subject = name != NULL ? name : "?",
                       .size_bytes = size_bytes };
}

static void
name_buffer (FlWorker *self, guint buffer, const char *name)
{
  g_hash_table_insert (self->buffer_names, GUINT_TO_POINTER (buffer),
                       (gpointer) g_intern_string (name));
}

void
fl_worker_allocate (FlWorker *self, guint buffer, const char *name, guint64 size_bytes)
{
  name_buffer (self, buffer, name);
  fl_request_queue_add (self->queue, on_buffer (self, FL_REQUEST_ALLOCATE, buffer, size_bytes),
                        NULL, g_variant_new ("(ut)", buffer, size_bytes));
}

void
fl_worker_create_image (FlWorker *self, guint buffer, const FlBuffer *image, FlImageAccess access)
{
  FlImageFormat format = image->image.format;
  guint pixel_bytes = fl_buffer_cell_size (image);
  guint64 row_pitch = 0;
  guint64 region[3];
  GVariant *body;

  name_buffer (self, buffer, image->name);
  if (fl_image_has_buffer (&image->image))
    fl_worker_allocate (self, buffer, image->name, fl_buffer_size (image));
  if (image->image.from_buffer && image->image.type == FL_IMAGE_2D)
    row_pitch = (guint64) image->width * pixel_bytes;
  fl_buffer_get_image_region (image, region);
  body = g_variant_new ("(utuuuu(ttt)t)", buffer, (guint64) access,
                        fl_image_types[image->image.type].cl_value, format.order->cl_value,
                        format.type->cl_value, pixel_bytes, region[0], region[1], region[2],
                        row_pitch);
  fl_request_queue_add (self->queue,
                        on_buffer (self, FL_REQUEST_CREATE_IMAGE, buffer, fl_buffer_size (image)),
                        NULL, body);
}

void
fl_worker_release (FlWorker *self, guint buffer)
{
  fl_request_queue_add (self->queue, on_buffer (self, FL_REQUEST_RELEASE, buffer, 0), NULL,
                        g_variant_new ("(u)", buffer));
}

static GVariant *
byte_array (const void *bytes, gsize size_bytes)
{
  return g_variant_new_fixed_array (G_VARIANT_TYPE_BYTE, bytes, size_bytes, 1);
}

void
fl_worker_fill (FlWorker *self, guint buffer, const void *pattern, gsize pattern_size)
{
  fl_request_queue_add (self->queue, on_buffer (self, FL_REQUEST_FILL, buffer, 0), NULL,
                        g_variant_new ("(u@ay)", buffer, byte_array (pattern, pattern_size)));
}

void
fl_worker_fill_with (FlWorker *self, guint buffer, gsize size_bytes, FlElement element,
                     guint64 bits)
{
  /* CPU drivers fill one pattern at a time, so the longest that divides the buffer is fastest. */
  guint8 pattern[128];
  gsize pattern_size = MIN (size_bytes & -size_bytes, sizeof pattern);

  for (gsize i = 0; i < pattern_size / fl_element_size (element); i++)
    fl_element_store (element, pattern, i, bits);
  fl_worker_fill (self, buffer, pattern, pattern_size);
}

void
fl_worker_copy (FlWorker *self, guint from_buffer, guint to_buffer)
{
  fl_request_queue_add (self->queue, on_buffer (self, FL_REQUEST_COPY, to_buffer, 0), NULL,
                        g_variant_new ("(uu)", from_buffer, to_buffer));
}

void
fl_worker_launch (FlWorker *self, const FlLaunch *launch)
{
  FlActivity activity = { .request = FL_REQUEST_LAUNCH,
                          .subject = launch->kernel,
                          .dimensions = launch->dimensions };
  guint handle = fl_program_table_get_handle (self->programs, launch->program);

  memcpy (activity.global_size, launch->global_size, sizeof activity.global_size);
  memcpy (activity.local_size, launch->local_size, sizeof activity.local_size);
  fl_request_queue_add (self->queue, activity, NULL, fl_launch_to_request (launch, handle));
}

static void
transfer_in_pieces (FlWorker *self, FlRequest request, guint buffer, guint64 offset, GBytes *block)
{
  for (gsize at = 0; at < g_bytes_get_size (block); at += PIECE_BYTES) {
    guint64 size_bytes = MIN (g_bytes_get_size (block) - at, PIECE_BYTES);
    const guint8 *piece = (guint8 *) fl_block_data (block) + at;

    if (request == FL_REQUEST_WRITE)
      fl_request_queue_add (
          self->queue, on_buffer (self, FL_REQUEST_SEND, buffer, size_bytes), NULL,
          g_variant_new ("(ut@ay)", buffer, offset + at, byte_array (piece, size_bytes)));
    else
      fl_request_queue_add_fetch (self->queue,
                                  on_buffer (self, FL_REQUEST_FETCH, buffer, size_bytes), block, at,
                                  g_variant_new ("(utt)", buffer, offset + at, size_bytes));
  }
}

static void
transfer (FlWorker *self, FlRequest request, guint buffer, guint64 offset, GBytes *block)
{
  guint64 size_bytes = g_bytes_get_size (block);
  guint64 pool_offset = 0;

  if (self->is_remote) {
    transfer_in_pieces (self, request, buffer, offset, block);
    return;
  }
  fl_pool_find (self->pool, block, &pool_offset);
  fl_request_queue_add (self->queue, on_buffer (self, request, buffer, size_bytes), block,
                        g_variant_new ("(uttt)", buffer, offset, size_bytes, pool_offset));
}

gboolean
fl_worker_write (FlWorker *self, guint buffer, guint64 offset, GBytes *contents, GError **error)
{
  g_autoptr (GBytes) block = NULL;
  guint64 pool_offset;

  if (self->is_remote || fl_pool_find (self->pool, contents, &pool_offset)) {
    block = g_bytes_ref (contents);
  } else {
    block = fl_pool_take (self->pool, g_bytes_get_size (contents), error);
    if (block == NULL)
      return FALSE;
    memcpy (fl_block_data (block), fl_block_data (contents), g_bytes_get_size (contents));
  }
  transfer (self, FL_REQUEST_WRITE, buffer, offset, block);
  return TRUE;
}

GBytes *
fl_worker_read (FlWorker *self, guint buffer, guint64 offset, gsize size_bytes, GError **error)
{
  GBytes *block = fl_pool_take (self->pool, size_bytes, error);

  if (block != NULL)
    transfer (self, FL_REQUEST_READ, buffer, offset, block);
  return block;
}
