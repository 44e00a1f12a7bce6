#include "fl-draft.h"

#include <glib/gi18n.h>

/* That a file may list. Each is looked for among the others. */
#define MOST_GUESSES 8192

void
fl_recipe_set_text (FlRecipe *self, const char *text)
{
  fl_text_take (&self->text, g_strdup (text));
  g_clear_pointer (&self->values, g_bytes_unref);
}

static void
buffer_draft_clear (gpointer data)
{
  FlBufferDraft *self = data;

  for (FlPlane plane = 0; plane < FL_N_PLANES; plane++)
    fl_recipe_set_text (&self->recipes[plane], NULL);
}

/* Takes over @work. */
static FlDraft *
draft_new (FlCase *work)
{
  FlDraft *self = g_atomic_rc_box_new0 (FlDraft);

  self->work = work;
  self->buffers = g_array_new (FALSE, TRUE, sizeof (FlBufferDraft));
  g_array_set_clear_func (self->buffers, buffer_draft_clear);
  g_array_set_size (self->buffers, work->buffers->len);
  self->structs = g_ptr_array_new ();
  self->guessed = g_ptr_array_new_with_free_func (g_free);
  self->other_paths = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->comments = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  return self;
}

FlDraft *
fl_draft_new (const char *source)
{
  return draft_new (fl_case_new (source));
}

FlDraft *
fl_draft_new_for_file (const char *path)
{
  g_autofree char *whole_path = g_canonicalize_filename (path, NULL);
  FlDraft *self = fl_draft_new ("");

  self->path = g_strdup (path);
  self->folder = g_path_get_dirname (whole_path);
  fl_text_take (&fl_case_main_source (self->work)->name, g_filename_display_basename (path));
  return self;
}

FlDraft *
fl_draft_new_from_test (const FlTest *test)
{
  FlDraft *self = draft_new (fl_case_copy (test->work));

  self->path = g_steal_pointer (&self->work->origin);
  for (guint i = 0; i < self->buffers->len; i++) {
    FlRecipe *recipes = g_array_index (self->buffers, FlBufferDraft, i).recipes;
    const FlResults *results = &test->results[i];

    recipes[FL_PLANE_CONTENTS].values = g_steal_pointer (&fl_case_buffer (self->work, i)->contents);
    recipes[FL_PLANE_EXPECTED].values = fl_bytes_ref (results->expected);
    recipes[FL_PLANE_RECORDED].values = fl_bytes_ref (results->recorded);
    for (guint side = 0; side < 2; side++)
      recipes[FL_PLANE_PERMITTED + side].values = fl_bytes_ref (results->permitted[side]);
  }
  return self;
}

static FlBufferDraft
copy_buffer_draft (const FlBufferDraft *self)
{
  FlBufferDraft copy = *self;

  for (FlPlane plane = 0; plane < FL_N_PLANES; plane++) {
    copy.recipes[plane].text = g_strdup (self->recipes[plane].text);
    copy.recipes[plane].values = fl_bytes_ref (self->recipes[plane].values);
  }
  return copy;
}

FlDraft *
fl_draft_copy (const FlDraft *self)
{
  FlDraft *copy = draft_new (fl_case_copy (self->work));
  GHashTableIter iter;
  gpointer key, path;

  for (guint i = 0; i < self->buffers->len; i++)
    g_array_index (copy->buffers, FlBufferDraft, i) =
        copy_buffer_draft (&g_array_index (self->buffers, FlBufferDraft, i));
  g_ptr_array_extend (copy->structs, self->structs, NULL, NULL);
  fl_draft_take_guesses (copy, self);
  g_hash_table_iter_init (&iter, self->other_paths);
  while (g_hash_table_iter_next (&iter, &key, &path))
    g_hash_table_insert (copy->other_paths, key, g_strdup (path));
  copy->follows_kernel = self->follows_kernel;
  copy->extent = self->extent;
  copy->fitted_to = g_strdup (self->fitted_to);
  copy->reference_path = g_strdup (self->reference_path);
  copy->reference_device = g_strdup (self->reference_device);
  copy->is_twin = self->is_twin;
  copy->path = g_strdup (self->path);
  copy->source_path = g_strdup (self->source_path);
  copy->folder = g_strdup (self->folder);
  if (self->bundled != NULL)
    copy->bundled = g_hash_table_ref (self->bundled);
  /* Only the reader adds comments, so copies can share them. */
  g_hash_table_unref (copy->comments);
  copy->comments = g_hash_table_ref (self->comments);
  return copy;
}

FlDraft *
fl_draft_ref (FlDraft *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
draft_clear (gpointer data)
{
  FlDraft *self = data;

  fl_case_unref (self->work);
  g_array_unref (self->buffers);
  g_ptr_array_unref (self->structs);
  g_ptr_array_unref (self->guessed);
  g_hash_table_unref (self->other_paths);
  g_free (self->fitted_to);
  g_free (self->reference_path);
  g_free (self->reference_device);
  g_free (self->path);
  g_free (self->source_path);
  g_free (self->folder);
  g_clear_pointer (&self->bundled, g_hash_table_unref);
  g_hash_table_unref (self->comments);
}

void
fl_draft_unref (FlDraft *self)
{
  g_atomic_rc_box_release_full (self, draft_clear);
}

GPtrArray *
fl_drafts_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) fl_draft_unref);
}

FlBuffer *
fl_draft_add_buffer (FlDraft *self, const char *name, FlType type, guint width, guint height)
{
  FlBuffer *buffer =
      fl_case_add_buffer (self->work, name, type.element, type.channels, width, height);

  fl_buffer_set_type (buffer, type);
  g_array_set_size (self->buffers, self->work->buffers->len);
  return buffer;
}

void
fl_draft_drop_unused_buffers (FlDraft *self)
{
  for (guint i = self->buffers->len; i-- > 0;) {
    if (fl_case_uses_buffer (self->work, i))
      continue;
    fl_draft_forget_guesses (self, fl_case_buffer (self->work, i)->name);
    fl_case_remove_buffer (self->work, i);
    g_array_remove_index (self->buffers, i);
  }
}

FlBufferDraft *
fl_draft_get_buffer (const FlDraft *self, const FlBuffer *buffer)
{
  guint index = 0;

  if (!g_ptr_array_find (self->work->buffers, buffer, &index))
    g_error ("The buffer “%s” is not of this draft", buffer->name);
  return &g_array_index (self->buffers, FlBufferDraft, index);
}

static gboolean
is_main_text (const FlDraft *self, FlSourceId id)
{
  return id.program == 0 && id.index == 0 && fl_case_program (self->work, 0)->spirv == NULL;
}

static gpointer
get_path_key (FlSourceId id)
{
  return GUINT_TO_POINTER (id.index * FL_MAX_PROGRAMS + id.program);
}

const char *
fl_draft_get_source_path (const FlDraft *self, FlSourceId id)
{
  if (is_main_text (self, id))
    return self->source_path;
  return g_hash_table_lookup (self->other_paths, get_path_key (id));
}

void
fl_draft_set_source_path (FlDraft *self, FlSourceId id, const char *path)
{
  if (is_main_text (self, id))
    fl_text_take (&self->source_path, g_strdup (path));
  else
    g_hash_table_insert (self->other_paths, get_path_key (id), g_strdup (path));
}

static void
add_struct (GPtrArray *layouts, const FlStruct *layout)
{
  if (layout != NULL && !g_ptr_array_find (layouts, layout, NULL))
    g_ptr_array_add (layouts, (gpointer) layout);
}

GPtrArray *
fl_draft_list_structs (const FlDraft *self)
{
  GPtrArray *layouts = g_ptr_array_copy (self->structs, NULL, NULL);

  for (guint i = 0; i < self->work->buffers->len; i++)
    add_struct (layouts, fl_case_buffer (self->work, i)->fields);
  for (guint i = 0; i < self->work->launches->len; i++) {
    const FlLaunch *launch = fl_case_launch (self->work, i);

    for (guint j = 0; j < launch->arguments->len; j++)
      add_struct (layouts, fl_launch_argument (launch, j)->type.fields);
  }
  return layouts;
}

static const FlStruct *
find_by_name (GPtrArray *layouts, const char *name)
{
  for (guint i = 0; i < layouts->len; i++) {
    const FlStruct *layout = g_ptr_array_index (layouts, i);

    if (g_str_equal (layout->name, name))
      return layout;
  }
  return NULL;
}

const FlStruct *
fl_draft_find_struct (const FlDraft *self, const char *name, GError **error)
{
  /* Listing the used ones visits every argument, which is too slow for each line of a file. */
  const FlStruct *found = find_by_name (self->structs, name);

  if (found == NULL) {
    g_autoptr (GPtrArray) layouts = fl_draft_list_structs (self);

    found = find_by_name (layouts, name);
  }
  if (found == NULL)
    fl_fail (error, FL_ERROR_INPUT, _ ("There is no struct “%s”."), name);
  return found;
}

gboolean
fl_draft_is_guessed (const FlDraft *self, const char *name, const char *key)
{
  g_autofree char *whole = g_strjoin (".", name, key, NULL);

  return g_ptr_array_find_with_equal_func (self->guessed, whole, g_str_equal, NULL);
}

void
fl_draft_set_guessed (FlDraft *self, const char *name, const char *key, gboolean guessed)
{
  g_autofree char *whole = g_strjoin (".", name, key, NULL);
  guint index = 0;
  gboolean listed = g_ptr_array_find_with_equal_func (self->guessed, whole, g_str_equal, &index);

  if (guessed && !listed)
    g_ptr_array_add (self->guessed, g_steal_pointer (&whole));
  else if (!guessed && listed)
    g_ptr_array_remove_index (self->guessed, index);
}

GStrv
fl_draft_list_guesses (const FlDraft *self)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  for (guint i = 0; self != NULL && i < self->guessed->len; i++)
    g_strv_builder_add (names, g_ptr_array_index (self->guessed, i));
  return g_strv_builder_end (names);
}

void
fl_draft_read_guesses (FlDraft *self, const char *text)
{
  g_auto (GStrv) names = g_strsplit_set (text, " \t", MOST_GUESSES);

  for (guint i = 0; names[i] != NULL; i++)
    if (*names[i] != '\0')
      fl_draft_set_guessed (self, names[i], NULL, TRUE);
}

void
fl_draft_take_guesses (FlDraft *self, const FlDraft *other)
{
  for (guint i = 0; other != NULL && i < other->guessed->len; i++)
    g_ptr_array_add (self->guessed, g_strdup (g_ptr_array_index (other->guessed, i)));
}

void
fl_draft_forget_guesses (FlDraft *self, const char *name)
{
  gsize length = strlen (name);

  for (guint i = self->guessed->len; i-- > 0;) {
    const char *guess = g_ptr_array_index (self->guessed, i);

    if (g_str_has_prefix (guess, name) && (guess[length] == '\0' || guess[length] == '.'))
      g_ptr_array_remove_index (self->guessed, i);
  }
}

char *
fl_draft_get_name (const FlDraft *self)
{
  FlCase outline = *self->work;

  outline.origin = self->path;
  return fl_case_get_name (&outline);
}
