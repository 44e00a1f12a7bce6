#include "fl-array.h"
#include "fl-beside.h"
#include "fl-case-file.h"
#include "fl-case-keys.h"
#include "fl-case-programs.h"
#include "fl-case-structs.h"
#include "fl-file.h"
#include "fl-lines.h"
#include "fl-realise.h"
#include "fl-recipe.h"
#include "fl-text-file.h"
#include "fl-values.h"

#include <glib/gi18n.h>

#define MAX_LISTED_VALUES 256
#define WRAP_COLUMN 90
#define VERSION_WITH_REFERENCES 2
#define VERSION_WITH_IMAGES 3 /* And with samplers, structs and further programs. */
#define VERSION_WITH_GUESSES 4

typedef struct {
  const FlDraft *draft;
  GString *text;
  char *section;
  gboolean stays; /* In the draft's own folder, so that the names of its files still hold. */
  const char *stem;
  GHashTable *files;
  const char *folder; /* That the text is saved in; NULL leaves the reference out. */
} Writer;

GHashTable *
fl_files_new (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_bytes_unref);
}

/* Takes @file. */
static const char *
add_file (GHashTable *files, const char *stem, const char *title, const char *ending, GBytes *file)
{
  g_autofree char *digest = g_compute_checksum_for_bytes (G_CHECKSUM_SHA1, file);
  char *name = g_strdup_printf ("%s%s-%.10s.%s", stem, title, digest, ending);
  gpointer kept;

  if (!g_hash_table_lookup_extended (files, name, &kept, NULL)) {
    g_hash_table_insert (files, name, file);
    return name;
  }
  g_free (name);
  g_bytes_unref (file);
  return kept;
}

const char *
fl_files_add_array (GHashTable *files, const char *stem, const FlBuffer *buffer, GBytes *values)
{
  return add_file (files, stem, buffer->name, "npy", fl_npy_write (buffer, values));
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
  const char *rest = quoted;

  g_free (value);
  write_comments (self, key);
  if (quoted == NULL)
    return;
  g_string_append_printf (self->text, "%s: ", key);
  while (g_str_has_prefix (quoted, "values ") && strnlen (rest, WRAP_COLUMN + 1) > WRAP_COLUMN) {
    const char *space = strchr (rest + WRAP_COLUMN, ' ');

    if (space == NULL)
      break;
    g_string_append_printf (self->text, "%.*s \\\n  ", (int) (space - rest), rest);
    rest = space + 1;
  }
  g_string_append_printf (self->text, "%s\n", rest);
}

/* A list leaves the padding out, which a kernel may yet read. */
static gboolean
can_be_listed (const FlBuffer *buffer, GBytes *values)
{
  FlType type = fl_buffer_get_type (buffer);
  g_autoptr (GArray) lanes = fl_type_list_lanes (type);

  return fl_buffer_cells (buffer) * lanes->len <= MAX_LISTED_VALUES && !buffer->padded &&
         fl_values_have_zero_padding (type, g_bytes_get_data (values, NULL),
                                      fl_buffer_cells (buffer));
}

static char *
describe_plane (Writer *self, const FlBuffer *buffer, FlPlane plane)
{
  const char *recipe = fl_draft_get_recipe (self->draft, buffer, plane)->text, *details;
  GBytes *values = fl_draft_get_recipe (self->draft, buffer, plane)->values;
  g_autofree char *list = NULL;

  if (recipe != NULL && fl_recipe_split (recipe, &details) != FL_RECIPE_FILE)
    return g_strdup (recipe);
  /* A file beside the case is named without its folder, so that both can be moved. */
  if (recipe != NULL && self->stays) {
    const char *folder = self->draft->folder;

    return g_strconcat ("file ", folder != NULL ? fl_beside_name (folder, details) : details, NULL);
  }
  if (values == NULL)
    return plane == FL_PLANE_CONTENTS ? g_strdup ("unwritten") : NULL;
  /* Values whose size no longer fits the buffer are kept as they are, for the user to mend. */
  if (g_bytes_get_size (values) != fl_buffer_size (buffer))
    return g_strconcat (
        "file ", add_file (self->files, self->stem, buffer->name, "raw", g_bytes_ref (values)),
        NULL);
  if (!can_be_listed (buffer, values))
    return g_strconcat ("file ", fl_files_add_array (self->files, self->stem, buffer, values),
                        NULL);
  list = fl_values_format (fl_buffer_get_type (buffer), g_bytes_get_data (values, NULL),
                           fl_buffer_cells (buffer));
  return g_strconcat ("values ", list, NULL);
}

static void
write_buffer (Writer *self, const FlBuffer *buffer)
{
  gboolean is_image = fl_buffer_is_image (buffer);
  const char *const *keys = is_image ? fl_image_keys : fl_buffer_keys;

  begin_section (self, g_strconcat (is_image ? "image " : "buffer ", buffer->name, NULL), NULL);
  for (guint i = 0; keys[i] != NULL; i++)
    write_key (self, keys[i], fl_buffer_get_key (buffer, keys[i]));
  for (FlPlane plane = 0; plane < FL_N_PLANES; plane++)
    write_key (self, fl_plane_keys[plane], describe_plane (self, buffer, plane));
}

static void
write_struct (Writer *self, const FlStruct *layout)
{
  begin_section (self, g_strconcat ("struct ", layout->name, NULL), NULL);
  write_key (self, "size", g_strdup_printf ("%u", layout->size_bytes));
  for (guint i = 0; i < layout->n_fields; i++) {
    g_autofree char *place = g_strconcat ("field ", layout->fields[i].name, NULL);

    write_comments (self, place);
    write_key (self, "field", fl_field_format (&layout->fields[i]));
  }
}

/* The first program has no name, nor have Faultline's own. */
static void
write_program_name (Writer *self, guint program)
{
  const FlCase *work = self->draft->work;
  gboolean has_name = program > 0 && program < work->programs->len;

  write_key (self, "program", has_name ? g_strdup (fl_case_program (work, program)->name) : NULL);
}

static void
write_launch (Writer *self, guint index)
{
  const FlLaunch *launch = fl_case_launch (self->draft->work, index);

  begin_section (self, g_strdup_printf ("launch %u", index + 1), "launch");
  write_program_name (self, launch->program);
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

/* NULL if the source has to go with the case. The draft owns the name. */
static const char *
find_source_file (const Writer *self, FlSourceId id)
{
  const char *path = fl_draft_get_source_path (self->draft, id);

  return self->stays && path != NULL ? fl_beside_name (self->draft->folder, path) : NULL;
}

static gboolean
has_source_section (const Writer *self)
{
  return fl_case_program (self->draft->work, 0)->spirv == NULL &&
         find_source_file (self, FL_MAIN_SOURCE) == NULL;
}

static void
write_block (Writer *self, const char *key, const char *text)
{
  g_autofree char *end = g_strdup ("END");
  gboolean ends_line = *text == '\0' || g_str_has_suffix (text, "\n");

  while (strstr (text, end) != NULL)
    fl_text_take (&end, g_strdup_printf ("END_%08x", g_str_hash (end)));
  g_string_append_printf (self->text, "%s: <<%s\n%s%s%s\n", key, end, text, ends_line ? "" : "\n",
                          end);
}

static void
write_source_keys (Writer *self, FlSourceId id)
{
  const FlProgram *program = fl_case_program (self->draft->work, id.program);
  const FlSource *source = fl_draft_get_source (self->draft, id);
  const char *file = find_source_file (self, id);
  gboolean is_main = id.program == 0 && id.index == 0;
  gboolean needs_name = file == NULL && !(is_main && g_str_has_suffix (source->name, "[source]"));

  if (program->spirv != NULL && file == NULL)
    file = add_file (self->files, self->stem, "program", "spv", g_bytes_ref (program->spirv));
  write_key (self, program->spirv != NULL ? "spirv" : "source", g_strdup (file));
  write_key (self, "source-name", needs_name ? g_strdup (source->name) : NULL);
  write_key (self, "source-options", g_strdup (source->options));
  if (id.index == 0) {
    write_key (self, "options", g_strdup (program->options->str));
    write_key (self, "link-options", g_strdup (program->link_options));
    if (g_strcmp0 (program->link_options, "") == 0)
      g_string_append (self->text, "link-options: \"\"\n");
  }
  write_comments (self, "text");
  if (file == NULL && !is_main)
    write_block (self, "text", source->text);
}

/* All but the main source, which [case] describes. */
static void
write_programs (Writer *self)
{
  const FlCase *work = self->draft->work;

  for (guint i = 0; i < work->programs->len; i++) {
    const FlProgram *program = fl_case_program (work, i);

    if (i > 0) {
      begin_section (self, g_strconcat ("program ", program->name, NULL), NULL);
      write_source_keys (self, (FlSourceId){ .program = i });
    }
    for (guint j = 1; j < program->sources->len; j++) {
      begin_section (self, g_strdup_printf ("link %u.%u", i, j), "link");
      write_program_name (self, i);
      write_source_keys (self, (FlSourceId){ .program = i, .index = j });
    }
  }
}

static gboolean
has_images_or_samplers (const FlCase *work)
{
  for (guint i = 0; i < work->buffers->len; i++)
    if (fl_buffer_is_image (fl_case_buffer (work, i)))
      return TRUE;
  for (guint i = 0; i < work->launches->len; i++) {
    const FlLaunch *launch = fl_case_launch (work, i);

    for (guint j = 0; j < launch->arguments->len; j++)
      if (fl_launch_argument (launch, j)->kind == FL_ARGUMENT_SAMPLER)
        return TRUE;
  }
  return FALSE;
}

static int
find_oldest_version (const Writer *self, gboolean has_structs)
{
  const FlDraft *draft = self->draft;
  const FlProgram *first = fl_case_program (draft->work, 0);
  gboolean is_one_source = draft->work->programs->len == 1 && !fl_program_is_linked (first) &&
                           first->spirv == NULL && fl_program_source (first, 0)->options == NULL;

  if (draft->guessed->len > 0)
    return VERSION_WITH_GUESSES;
  if (!is_one_source || has_structs || has_images_or_samplers (draft->work))
    return VERSION_WITH_IMAGES;
  if (self->folder != NULL && (draft->reference_path != NULL || draft->reference_device != NULL))
    return VERSION_WITH_REFERENCES;
  return 1;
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
  g_autoptr (GPtrArray) structs = fl_draft_list_structs (draft);
  g_auto (GStrv) guesses = fl_draft_list_guesses (draft);

  write_comments (self, "");
  g_string_append_printf (self->text, "%s %d\n", FL_CASE_MAGIC,
                          find_oldest_version (self, structs->len > 0));
  begin_section (self, g_strdup ("case"), NULL);
  write_key (self, "name", g_strdup (draft->work->title));
  write_source_keys (self, FL_MAIN_SOURCE);
  write_key (self, "extensions", g_strdup (draft->work->needs.extensions));
  write_key (self, "planted", g_strdup (draft->work->planted));
  write_key (self, "guessed", g_strjoinv (" ", guesses));
  if (self->folder != NULL)
    write_reference (self);
  for (guint i = 0; i < structs->len; i++)
    write_struct (self, g_ptr_array_index (structs, i));
  for (guint i = 0; i < draft->work->buffers->len; i++)
    write_buffer (self, fl_case_buffer (draft->work, i));
  for (guint i = 0; i < draft->work->launches->len; i++)
    write_launch (self, i);
  write_programs (self);
  fl_text_take (&self->section, g_strdup ("end"));
  write_comments (self, "");
  if (has_source_section (self)) {
    begin_section (self, g_strdup ("source"), NULL);
    g_string_append (self->text, fl_case_main_source (draft->work)->text);
  }
}

static char *
format (Writer self, GError **error)
{
  g_autoptr (FlDraft) copy =
      self.stays ? fl_draft_copy (self.draft) : fl_draft_resolve (self.draft, error);

  if (copy == NULL)
    return NULL;
  fl_draft_make_struct_names_unique (copy);
  fl_draft_make_program_names_unique (copy);
  self.draft = copy;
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

/* Fails if @path holds something that saving @draft there would destroy: a file that is not a case,
 * or the case's own reference. */
static gboolean
check_destination (const FlDraft *draft, const char *path, GError **error)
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

  if (!check_destination (draft, path, error))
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
