#include "fl-array.h"
#include "fl-beside.h"
#include "fl-case-file.h"
#include "fl-case-keys.h"
#include "fl-file.h"
#include "fl-includes.h"
#include "fl-lines.h"
#include "fl-realise.h"
#include "fl-recipe.h"
#include "fl-text-file.h"

#include <glib/gi18n.h>

#define MAX_LISTED_VALUES 256
#define WRAP_COLUMN 90
#define VERSION_WITH_REFERENCES 2

typedef struct {
  const FlDraft *draft;
  GString *text;
  char *section;
  gboolean stays;
  const char *stem;
  GHashTable *files;
  const char *folder; /* That the text is saved in; NULL leaves the reference out. */
} Writer;

GHashTable *
fl_files_new (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_bytes_unref);
}

const char *
fl_files_add_array (GHashTable *files, const char *stem, const FlBuffer *buffer, GBytes *values)
{
  GBytes *file = fl_npy_write (buffer, values);
  g_autofree char *digest = g_compute_checksum_for_bytes (G_CHECKSUM_SHA1, file);
  char *name = g_strdup_printf ("%s%s-%.10s.npy", stem, buffer->name, digest);
  gpointer kept;

  if (!g_hash_table_lookup_extended (files, name, &kept, NULL)) {
    g_hash_table_insert (files, name, file);
    return name;
  }
  g_free (name);
  g_bytes_unref (file);
  return kept;
}

static void
write_comments (Writer *self, const char *key)
{
  g_autofree char *place = g_strconcat (self->section, "/", key, NULL);
  const char *comments = g_hash_table_lookup (self->draft->comments, place);

  if (comments != NULL)
    g_string_append (self->text, comments);
}

/* Takes @section. */
static void
begin_section (Writer *self, char *section, const char *heading)
{
  fl_text_take (&self->section, section);
  g_string_append_c (self->text, '\n');
  write_comments (self, "");
  g_string_append_printf (self->text, "[%s]\n", heading != NULL ? heading : section);
}

/* Takes @value, which may be NULL. */
static void
write_key (Writer *self, const char *key, char *value)
{
  g_autofree char *quoted = value != NULL && *value != '\0' ? fl_lines_quote (value) : NULL;
  const char *rest = quoted, *space;

  g_free (value);
  write_comments (self, key);
  if (quoted == NULL)
    return;
  g_string_append_printf (self->text, "%s: ", key);
  while (g_str_has_prefix (quoted, "values ") && strnlen (rest, WRAP_COLUMN + 1) > WRAP_COLUMN &&
         (space = strchr (rest + WRAP_COLUMN, ' ')) != NULL) {
    g_string_append_printf (self->text, "%.*s \\\n  ", (int) (space - rest), rest);
    rest = space + 1;
  }
  g_string_append_printf (self->text, "%s\n", rest);
}

static char *
describe_plane (Writer *self, const FlBuffer *buffer, FlPlane plane)
{
  const char *recipe = fl_draft_get_recipe (self->draft, buffer, plane)->text, *details;
  GBytes *values = fl_draft_get_recipe (self->draft, buffer, plane)->values;
  g_autofree char *list = NULL;

  if (recipe != NULL && (self->stays || fl_recipe_split (recipe, &details) != FL_RECIPE_FILE))
    return g_strdup (recipe);
  if (values == NULL)
    return plane == FL_PLANE_CONTENTS ? g_strdup ("unwritten") : NULL;
  /* A list leaves the padding out, which a kernel may yet read. */
  if (fl_buffer_elements (buffer) > MAX_LISTED_VALUES || buffer->padded)
    return g_strconcat ("file ", fl_files_add_array (self->files, self->stem, buffer, values),
                        NULL);
  list = fl_values_format (fl_buffer_get_type (buffer), g_bytes_get_data (values, NULL),
                           fl_buffer_cells (buffer));
  return g_strconcat ("values ", list, NULL);
}

static void
write_buffer (Writer *self, const FlBuffer *buffer)
{
  begin_section (self, g_strconcat ("buffer ", buffer->name, NULL), NULL);
  for (guint i = 0; fl_buffer_keys[i] != NULL; i++)
    write_key (self, fl_buffer_keys[i], fl_buffer_get_key (buffer, fl_buffer_keys[i]));
  for (FlPlane plane = 0; plane < FL_N_PLANES; plane++)
    write_key (self, fl_plane_keys[plane], describe_plane (self, buffer, plane));
}

static void
write_launch (Writer *self, guint index)
{
  const FlLaunch *launch = fl_case_launch (self->draft->work, index);

  begin_section (self, g_strdup_printf ("launch %u", index + 1), "launch");
  /* One that agrees with the sizes says nothing new. */
  if (launch->stated_dimensions != 0 && launch->stated_dimensions != launch->dimensions)
    write_key (self, "dimensions", g_strdup_printf ("%u", launch->stated_dimensions));
  else
    write_comments (self, "dimensions");
  for (guint i = 0; fl_launch_keys[i] != NULL; i++)
    write_key (self, fl_launch_keys[i], fl_launch_get_key (launch, fl_launch_keys[i]));
  for (guint i = 0; i < launch->arguments->len; i++) {
    g_autofree char *number = g_strdup_printf ("%u", i);

    write_comments (self, number);
    write_key (self, "argument", fl_launch_format_argument (launch, self->draft->work, i));
  }
}

/* NULL if the source has to be written into the case. */
static char *
dup_source_file (const Writer *self)
{
  if (!self->stays || self->draft->source_path == NULL)
    return NULL;
  return g_strdup (fl_beside_name (self->draft->folder, self->draft->source_path));
}

static void
write_reference (Writer *self)
{
  const char *path = self->draft->reference_path;

  write_key (self, "reference",
             path != NULL ? g_strdup (fl_beside_name (self->folder, path)) : NULL);
  write_key (self, "reference-device", g_strdup (self->draft->reference_device));
}

static void
write_case (Writer *self)
{
  const FlDraft *draft = self->draft;
  char *source_file = dup_source_file (self);
  gboolean embeds = source_file == NULL;
  gboolean has_reference =
      self->folder != NULL && (draft->reference_path != NULL || draft->reference_device != NULL);

  write_comments (self, "");
  g_string_append_printf (self->text, "%s %d\n", FL_CASE_MAGIC,
                          has_reference ? VERSION_WITH_REFERENCES : 1);
  begin_section (self, g_strdup ("case"), NULL);
  write_key (self, "name", g_strdup (draft->work->title));
  write_key (self, "source", source_file);
  write_key (self, "source-name",
             embeds && !g_str_has_suffix (fl_case_main_source (draft->work)->name, "[source]")
                 ? g_strdup (fl_case_main_source (draft->work)->name)
                 : NULL);
  write_key (self, "options", g_strdup (fl_case_program (draft->work, 0)->options->str));
  write_key (self, "extensions", g_strdup (draft->work->needs.extensions));
  write_key (self, "planted", g_strdup (draft->work->planted));
  if (self->folder != NULL)
    write_reference (self);
  for (guint i = 0; i < draft->work->buffers->len; i++)
    write_buffer (self, fl_case_buffer (draft->work, i));
  for (guint i = 0; i < draft->work->launches->len; i++)
    write_launch (self, i);
  fl_text_take (&self->section, g_strdup ("end"));
  write_comments (self, "");
  if (embeds) {
    begin_section (self, g_strdup ("source"), NULL);
    g_string_append (self->text, fl_case_main_source (draft->work)->text);
  }
}

static char *
format (Writer self, GError **error)
{
  g_autoptr (FlDraft) whole = NULL;

  if (!self.stays) {
    whole = fl_draft_resolve (self.draft, error);
    if (whole == NULL)
      return NULL;
    self.draft = whole;
  }
  self.text = g_string_new (NULL);
  self.section = g_strdup ("");
  write_case (&self);
  g_free (self.section);
  return g_string_free (self.text, FALSE);
}

char *
fl_case_format (const FlDraft *draft, gboolean stays, const char *stem, GHashTable *files,
                GError **error)
{
  return format ((Writer){ .draft = draft, .stays = stays, .stem = stem, .files = files }, error);
}

gboolean
fl_draft_check_destination (const FlDraft *draft, const char *path, GError **error)
{
  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *text = NULL;

  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR) || fl_case_file_is (path, ""))
    text = g_strdup ("");
  else
    text = fl_text_file_read (path, NULL, NULL);

  if (text == NULL || (*text != '\0' && !fl_case_text_is (text)))
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("“%s” is not a case, and saving one there would destroy it. Choose a name "
                       "that ends in “.case”."),
                    name);
  if (fl_paths_are_same_file (path, draft->reference_path) &&
      !fl_paths_are_same_file (path, draft->path))
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("“%s” is what this case is compared with. Choose another name."), name);
  return TRUE;
}

static gboolean
write_data_files (GHashTable *files, const char *folder, GError **error)
{
  gpointer name, contents;
  GHashTableIter iter;

  for (g_hash_table_iter_init (&iter, files); g_hash_table_iter_next (&iter, &name, &contents);) {
    g_autofree char *path = g_build_filename (folder, name, NULL);

    if (!fl_file_replace (path, contents, error))
      return FALSE;
  }
  return TRUE;
}

gboolean
fl_draft_save (const FlDraft *draft, const char *path, GError **error)
{
  g_autofree char *whole_path = g_canonicalize_filename (path, NULL);
  g_autofree char *folder = g_path_get_dirname (whole_path);
  g_autofree char *base = g_filename_display_basename (path);
  g_autofree char *stem = g_strdup_printf ("%.*s.", (int) strcspn (base, "."), base);
  g_autofree char *text = NULL;
  g_autoptr (GHashTable) files = fl_files_new ();
  g_autoptr (GBytes) bytes = NULL;
  Writer self = { .draft = draft, .stem = g_strchug (stem), .files = files, .folder = folder };
  FlTextForm form = { 0 };

  if (!fl_draft_check_destination (draft, path, error))
    return FALSE;
  self.stays = draft->bundled == NULL && g_strcmp0 (folder, draft->folder) == 0;
  text = format (self, error);
  if (text == NULL || !write_data_files (files, folder, error))
    return FALSE;
  if (g_file_test (path, G_FILE_TEST_IS_REGULAR) && fl_paths_are_same_file (path, draft->path))
    g_free (fl_text_file_read (path, &form, NULL));
  bytes = fl_text_encode (text, &form);
  return fl_file_replace (path, bytes, error);
}
