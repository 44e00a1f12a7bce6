#include "fl-case.h"

#define LARGE_BYTES ((guint64) 48 << 20)

static gpointer
copy_program (gconstpointer program, gpointer unused)
{
  return fl_program_copy (program);
}

static gpointer
copy_buffer (gconstpointer buffer, gpointer unused)
{
  return fl_buffer_copy (buffer);
}

static gpointer
copy_launch (gconstpointer launch, gpointer unused)
{
  return fl_launch_copy (launch);
}

FlCase *
fl_case_new (const char *source)
{
  FlCase *self = g_atomic_rc_box_new0 (FlCase);

  self->programs = g_ptr_array_new_with_free_func ((GDestroyNotify) fl_program_free);
  self->buffers = g_ptr_array_new_with_free_func ((GDestroyNotify) fl_buffer_free);
  self->launches = g_ptr_array_new_with_free_func ((GDestroyNotify) fl_launch_free);
  g_ptr_array_add (self->programs, fl_program_new (NULL, source));
  return self;
}

FlCase *
fl_case_new_for_program (const FlProgram *program)
{
  FlCase *self = fl_case_new ("");

  g_ptr_array_set_size (self->programs, 0);
  g_ptr_array_add (self->programs, fl_program_copy (program));
  return self;
}

FlCase *
fl_case_copy (const FlCase *self)
{
  FlCase *copy = g_atomic_rc_box_dup (sizeof *self, (FlCase *) self);

  copy->programs = g_ptr_array_copy (self->programs, copy_program, NULL);
  copy->buffers = g_ptr_array_copy (self->buffers, copy_buffer, NULL);
  copy->launches = g_ptr_array_copy (self->launches, copy_launch, NULL);
  copy->origin = g_strdup (self->origin);
  copy->title = g_strdup (self->title);
  copy->planted = g_strdup (self->planted);
  copy->refusal = g_strdup (self->refusal);
  copy->needs.extensions = g_strdup (self->needs.extensions);
  copy->needs.device_pattern = g_strdup (self->needs.device_pattern);
  copy->needs.platform_pattern = g_strdup (self->needs.platform_pattern);
  return copy;
}

FlCase *
fl_case_ref (FlCase *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
case_clear (gpointer data)
{
  FlCase *self = data;

  g_ptr_array_unref (self->programs);
  g_ptr_array_unref (self->buffers);
  g_ptr_array_unref (self->launches);
  g_free (self->origin);
  g_free (self->title);
  g_free (self->planted);
  g_free (self->refusal);
  g_free (self->needs.extensions);
  g_free (self->needs.device_pattern);
  g_free (self->needs.platform_pattern);
}

void
fl_case_unref (FlCase *self)
{
  g_atomic_rc_box_release_full (self, case_clear);
}

void
fl_case_add_option (FlCase *self, const char *format, ...)
{
  g_autofree char *option = NULL;
  va_list arguments;

  va_start (arguments, format);
  option = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  for (guint i = 0; i < self->programs->len; i++) {
    GString *options = fl_case_program (self, i)->options;

    if (options->len > 0)
      g_string_append_c (options, ' ');
    g_string_append (options, option);
  }
}

GPtrArray *
fl_case_list_sources (const FlCase *self)
{
  GPtrArray *sources = g_ptr_array_new ();

  for (guint i = 0; i < self->programs->len; i++)
    if (fl_case_program (self, i)->spirv == NULL)
      g_ptr_array_extend (sources, fl_case_program (self, i)->sources, NULL, NULL);
  return sources;
}

gboolean
fl_case_has_same_programs (const FlCase *self, const FlCase *other)
{
  if (self->programs->len != other->programs->len)
    return FALSE;
  for (guint i = 0; i < self->programs->len; i++)
    if (!fl_program_equal (fl_case_program (self, i), fl_case_program (other, i)))
      return FALSE;
  return TRUE;
}

FlBuffer *
fl_case_add_buffer (FlCase *self, const char *name, FlElement element, guint channels, guint width,
                    guint height)
{
  g_assert (self->buffers->len < FL_MAX_BUFFERS);

  g_ptr_array_add (self->buffers, fl_buffer_new (name, element, channels, width, height));
  return fl_case_buffer (self, self->buffers->len - 1);
}

gboolean
fl_case_uses_buffer (const FlCase *self, guint index)
{
  return fl_launches_use_buffer (self->launches, self->launches->len, index);
}

void
fl_case_remove_buffer (FlCase *self, guint index)
{
  for (guint i = 0; i < self->buffers->len; i++)
    if (g_strcmp0 (fl_case_buffer (self, i)->feeds, fl_case_buffer (self, index)->name) == 0)
      g_clear_pointer (&fl_case_buffer (self, i)->feeds, g_free);
  g_ptr_array_remove_index (self->buffers, index);
  for (guint i = 0; i < self->launches->len; i++)
    for (guint j = 0; j < fl_case_launch (self, i)->arguments->len; j++) {
      FlArgument *argument = fl_launch_argument (fl_case_launch (self, i), j);

      if (argument->buffer > index)
        argument->buffer--;
    }
}

int
fl_case_find_buffer (const FlCase *self, const char *name)
{
  for (guint i = 0; i < self->buffers->len; i++)
    if (g_str_equal (fl_case_buffer (self, i)->name, name))
      return (int) i;
  return -1;
}

FlLaunch *
fl_case_add_launch (FlCase *self, const char *kernel)
{
  FlLaunch *launch = fl_launch_new ();

  fl_launch_reset (launch, kernel, 1, 0);
  g_ptr_array_add (self->launches, launch);
  return launch;
}

guint64
fl_case_get_size (const FlCase *self)
{
  guint64 size_bytes = 0;

  for (guint i = 0; i < self->buffers->len; i++)
    size_bytes += fl_buffer_size (fl_case_buffer (self, i));
  return size_bytes;
}

gboolean
fl_case_is_large (const FlCase *self)
{
  return fl_case_get_size (self) > LARGE_BYTES;
}

gboolean
fl_case_has_spirv (const FlCase *work)
{
  for (guint i = 0; i < work->programs->len; i++)
    if (fl_case_program (work, i)->spirv != NULL)
      return TRUE;
  return FALSE;
}

gboolean
fl_case_has_images (const FlCase *work)
{
  for (guint i = 0; i < work->buffers->len; i++)
    if (fl_buffer_is_image (fl_case_buffer (work, i)))
      return TRUE;
  return FALSE;
}

gboolean
fl_case_feeds_back (const FlCase *self)
{
  for (guint i = 0; i < self->buffers->len; i++)
    if (fl_case_buffer (self, i)->feeds != NULL)
      return TRUE;
  return FALSE;
}

char *
fl_case_get_name (const FlCase *self)
{
  g_autofree char *base = g_filename_display_basename (
      self->origin != NULL ? self->origin : fl_case_main_source (self)->name);

  return fl_text_to_line (self->title != NULL && *self->title != '\0' ? self->title : base);
}

static gboolean
have_same_layout (const FlBuffer *one, const FlBuffer *other)
{
  return one->element == other->element && one->channels == other->channels &&
         one->fields == other->fields && one->width == other->width &&
         one->height == other->height && one->use == other->use &&
         one->image.type == other->image.type && one->image.slices == other->image.slices &&
         one->image.format.order == other->image.format.order &&
         one->image.format.type == other->image.format.type;
}

static gboolean
have_same_sizes (const FlLaunch *one, const FlLaunch *other)
{
  return one->dimensions == other->dimensions &&
         memcmp (one->global_size, other->global_size, sizeof one->global_size) == 0 &&
         memcmp (one->local_size, other->local_size, sizeof one->local_size) == 0 &&
         memcmp (one->global_offset, other->global_offset, sizeof one->global_offset) == 0;
}

gboolean
fl_case_has_same_shape (const FlCase *self, const FlCase *other)
{
  if (self->buffers->len != other->buffers->len || self->launches->len != other->launches->len)
    return FALSE;
  for (guint i = 0; i < self->buffers->len; i++)
    if (!have_same_layout (fl_case_buffer (self, i), fl_case_buffer (other, i)))
      return FALSE;
  for (guint i = 0; i < self->launches->len; i++)
    if (!fl_launch_differs_only_in_numbers (fl_case_launch (self, i), fl_case_launch (other, i)) ||
        !have_same_sizes (fl_case_launch (self, i), fl_case_launch (other, i)))
      return FALSE;
  return TRUE;
}

GStrv
fl_case_list_kernels (const FlCase *self, guint program)
{
  g_autoptr (GStrvBuilder) kernels = g_strv_builder_new ();

  for (guint i = 0; i < self->launches->len; i++)
    if (fl_case_launch (self, i)->program == program)
      g_strv_builder_add (kernels, fl_case_launch (self, i)->kernel);
  return g_strv_builder_end (kernels);
}
