#include "fl-case.h"

#define N_STRINGS 13

static void
list_strings (FlCase *self, char **strings[N_STRINGS])
{
  char **all[N_STRINGS] = { &self->source,
                            &self->title,
                            &self->planted,
                            &self->refusal,
                            &self->needs.extensions,
                            &self->needs.device_pattern,
                            &self->needs.platform_pattern,
                            &self->reference_path,
                            &self->reference_device,
                            &self->path,
                            &self->source_name,
                            &self->source_path,
                            &self->folder };

  memcpy (strings, all, sizeof all);
}

FlCase *
fl_case_new (const char *source)
{
  FlCase *self = g_atomic_rc_box_new0 (FlCase);

  self->source = g_strdup (source);
  self->source_name = g_strdup ("kernel.cl");
  self->options = g_string_new (NULL);
  self->buffers = g_ptr_array_new_with_free_func ((GDestroyNotify) fl_buffer_free);
  self->launches = g_ptr_array_new_with_free_func ((GDestroyNotify) fl_launch_free);
  self->comments = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  return self;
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
fl_case_copy (const FlCase *self)
{
  FlCase *copy = g_atomic_rc_box_dup (sizeof *self, (FlCase *) self);
  char **strings[N_STRINGS];

  list_strings (copy, strings);
  for (guint i = 0; i < N_STRINGS; i++)
    *strings[i] = g_strdup (*strings[i]);
  copy->options = g_string_new (self->options->str);
  copy->buffers = g_ptr_array_copy (self->buffers, copy_buffer, NULL);
  copy->launches = g_ptr_array_copy (self->launches, copy_launch, NULL);
  g_hash_table_ref (copy->comments);
  if (copy->bundled != NULL)
    g_hash_table_ref (copy->bundled);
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
  char **strings[N_STRINGS];

  list_strings (self, strings);
  for (guint i = 0; i < N_STRINGS; i++)
    g_free (*strings[i]);
  g_string_free (self->options, TRUE);
  g_ptr_array_unref (self->buffers);
  g_ptr_array_unref (self->launches);
  g_hash_table_unref (self->comments);
  g_clear_pointer (&self->bundled, g_hash_table_unref);
}

void
fl_case_unref (FlCase *self)
{
  g_atomic_rc_box_release_full (self, case_clear);
}

GPtrArray *
fl_cases_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) fl_case_unref);
}

void
fl_case_add_option (FlCase *self, const char *format, ...)
{
  va_list arguments;

  if (self->options->len > 0)
    g_string_append_c (self->options, ' ');
  va_start (arguments, format);
  g_string_append_vprintf (self->options, format, arguments);
  va_end (arguments);
}

FlBuffer *
fl_case_add_buffer (FlCase *self, const char *name, FlElement element, guint channels, guint width,
                    guint height)
{
  g_assert (self->buffers->len < FL_MAX_BUFFERS);

  g_ptr_array_add (self->buffers, fl_buffer_new (name, element, channels, width, height));
  return fl_case_buffer (self, self->buffers->len - 1);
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

      argument->buffer -= argument->buffer > index;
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
  g_autofree char *base =
      g_filename_display_basename (self->path != NULL ? self->path : self->source_name);

  return fl_text_to_line (self->title != NULL && *self->title != '\0' ? self->title : base);
}
