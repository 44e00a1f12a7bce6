/* A case is read in two passes. The first declares everything that has a name, so that a section
 * may stand above those that it uses. */
#include "fl-beside.h"
#include "fl-case-arguments.h"
#include "fl-case-file.h"
#include "fl-case-keys.h"
#include "fl-case-programs.h"
#include "fl-case-structs.h"
#include "fl-lines.h"

#include <glib/gi18n.h>

typedef enum {
  SECTION_CASE,
  SECTION_PROGRAM,
  SECTION_LINK,
  SECTION_STRUCT,
  SECTION_BUFFER,
  SECTION_IMAGE,
  SECTION_LAUNCH,
  SECTION_SOURCE,
} SectionKind;

static const FlChoice section_kinds[] = {
  [SECTION_CASE] = { "case" },     [SECTION_PROGRAM] = { "program" }, [SECTION_LINK] = { "link" },
  [SECTION_STRUCT] = { "struct" }, [SECTION_BUFFER] = { "buffer" },   [SECTION_IMAGE] = { "image" },
  [SECTION_LAUNCH] = { "launch" }, [SECTION_SOURCE] = { "source" },   { NULL },
};

typedef struct {
  FlDraft *draft;
  FlLines lines;
  GHashTable *keys_seen; /* "section/key" */

  SectionKind kind;
  char *section; /* As comments are filed under it. */
  guint section_line;
  FlSourceId source;
  FlBuffer *buffer;
  FlLaunch *launch;
} Reader;

gboolean
fl_case_text_is (const char *text)
{
  g_auto (FlLines) lines = { .rest = text };

  return fl_lines_next (&lines) == FL_LINE_OTHER &&
         g_ascii_strncasecmp (lines.value, FL_CASE_MAGIC, strlen (FL_CASE_MAGIC)) == 0;
}

gboolean
fl_case_file_is (const char *path, const char *text)
{
  g_autofree char *name = g_ascii_strdown (path, -1);

  return g_str_has_suffix (name, ".case") || fl_case_text_is (text);
}

static void
keep_comments (Reader *self, const char *section, const char *key)
{
  char *place;
  const char *earlier;

  if (self->lines.comments->len == 0)
    return;
  place = g_strconcat (section, "/", key, NULL);
  /* A file may open its [case] section twice. */
  earlier = g_hash_table_lookup (self->draft->comments, place);
  g_hash_table_insert (
      self->draft->comments, place,
      g_strconcat (earlier != NULL ? earlier : "", self->lines.comments->str, NULL));
}

static gboolean
has_seen (const Reader *self, const char *key)
{
  g_autofree char *place = g_strconcat (self->section, "/", key, NULL);

  return g_hash_table_contains (self->keys_seen, place);
}

static gboolean
has_seen_code (const Reader *self)
{
  return has_seen (self, "source") || has_seen (self, "text") || has_seen (self, "spirv");
}

static gboolean
read_version (Reader *self, GError **error)
{
  guint64 version = 0;

  if (!fl_case_text_is (self->lines.rest))
    return fl_fail (error, FL_ERROR_INPUT, _ ("A case file begins with the line “%s %d”."),
                    FL_CASE_MAGIC, 1);
  fl_lines_next (&self->lines);
  keep_comments (self, "", "");
  if (!fl_option_parse_count (FL_CASE_MAGIC,
                              g_strstrip (self->lines.value + strlen (FL_CASE_MAGIC)), 1, G_MAXINT,
                              &version, error))
    return FALSE;
  if (version > FL_CASE_VERSION)
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("This case has format version %u, and this Faultline reads up to %d. "
                       "Install a newer one."),
                    (guint) version, FL_CASE_VERSION);
  return TRUE;
}

static gboolean
declare_buffer (Reader *self, gboolean is_image, GError **error)
{
  const char *name = self->lines.value;
  FlBuffer *buffer;

  if (!fl_name_is_valid (name))
    return fl_fail (error, FL_ERROR_INPUT,
                    is_image ? _ ("An image needs a name of one word, as in “[image photo]”.")
                             : _ ("A buffer needs a name of one word, as in “[buffer pixels]”."));
  if (fl_case_find_buffer (self->draft->work, name) >= 0)
    return fl_fail (error, FL_ERROR_INPUT, _ ("There are two buffers named “%s”."), name);
  if (self->draft->work->buffers->len == FL_MAX_BUFFERS)
    return fl_fail (error, FL_ERROR_INPUT, _ ("A case may have up to %d buffers."), FL_MAX_BUFFERS);
  buffer = fl_draft_add_buffer (self->draft, name, (FlType){ .element = FL_ELEMENT_UCHAR }, 0, 1);
  fl_draft_get_buffer (self->draft, buffer)->line = self->lines.line;
  buffer->use = FL_USE_OUTPUT;
  if (is_image)
    buffer->image = (FlImage){ .type = FL_IMAGE_2D, .slices = 1 };
  return TRUE;
}

static gboolean
read_struct_entry (Reader *self, const char *section, guint64 *size_bytes, GArray *fields,
                   GError **error)
{
  const char *key = self->lines.key;
  g_autofree char *place = NULL;
  FlField field;

  if (g_str_equal (key, "size")) {
    if (*size_bytes > 0)
      return fl_fail (error, FL_ERROR_INPUT, _ ("“%s” is given twice."), key);
    keep_comments (self, section, key);
    return fl_option_parse_count (key, self->lines.value, 1, FL_MAX_CHANNELS, size_bytes, error);
  }
  if (!g_str_equal (key, "field"))
    return fl_fail_for_key (key, "size, field", error);
  if (fields->len == FL_MAX_CHANNELS)
    return fl_fail (error, FL_ERROR_INPUT, _ ("A struct may have up to %d bytes."),
                    FL_MAX_CHANNELS);
  if (!fl_field_parse (self->lines.value, &field, error))
    return FALSE;
  g_array_append_val (fields, field);
  place = g_strconcat ("field ", field.name, NULL);
  keep_comments (self, section, place);
  return TRUE;
}

/* Reads the whole section, and stops before the line after it. */
static gboolean
declare_struct (Reader *self, GError **error)
{
  g_autofree char *name = g_strdup (self->lines.value);
  g_autofree char *section = g_strconcat ("struct ", name, NULL);
  g_autoptr (GArray) fields = g_array_new (FALSE, FALSE, sizeof (FlField));
  guint heading_line = self->lines.line;
  guint64 size_bytes = 0;

  keep_comments (self, section, "");
  while (fl_lines_next_entry (&self->lines))
    if (!read_struct_entry (self, section, &size_bytes, fields, error))
      return FALSE;
  self->lines.line = heading_line;
  return fl_draft_declare_struct (self->draft, name, size_bytes, fields, error);
}

static gboolean
declare_names (Reader *self, GError **error)
{
  for (;;) {
    FlLineKind line_kind = fl_lines_next (&self->lines);
    gboolean declared = TRUE;
    int kind;

    if (line_kind == FL_LINE_END)
      return TRUE;
    if (line_kind != FL_LINE_SECTION)
      continue;
    kind = fl_choices_find (section_kinds, self->lines.key);
    if (kind == SECTION_SOURCE)
      return TRUE;
    if (kind == SECTION_BUFFER || kind == SECTION_IMAGE)
      declared = declare_buffer (self, kind == SECTION_IMAGE, error);
    else if (kind == SECTION_STRUCT)
      declared = declare_struct (self, error);
    else if (kind == SECTION_PROGRAM)
      declared = fl_draft_declare_program (self->draft, self->lines.value, error);
    if (!declared)
      return FALSE;
  }
}

static gboolean
read_main_source (Reader *self, GError **error)
{
  g_autofree char *base = g_filename_display_basename (self->draft->path);
  FlSource *source = fl_case_main_source (self->draft->work);

  if (*source->text != '\0' || fl_case_program (self->draft->work, 0)->spirv != NULL)
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("The case has both a source file and a [source] section."));
  fl_text_take (&source->text, g_strdup (self->lines.rest));
  if (!g_hash_table_contains (self->keys_seen, "case/source-name"))
    fl_text_take (&source->name, g_strconcat (base, "[source]", NULL));
  self->lines.rest = "";
  return TRUE;
}

/* Looks ahead for the section's program, which may be named after its source. */
static gboolean
begin_link (Reader *self, GError **error)
{
  g_auto (FlLines) ahead = fl_lines_fork (&self->lines);
  guint program = 0;

  while (fl_lines_next_entry (&ahead)) {
    if (g_str_equal (ahead.key, "program") &&
        !fl_draft_find_program (self->draft, ahead.value, &program, error)) {
      self->lines.line = ahead.line;
      return FALSE;
    }
  }
  if (!fl_draft_declare_link (self->draft, program, &self->source, error))
    return FALSE;
  fl_text_take (&self->section, g_strdup_printf ("link %u.%u", program, self->source.index));
  return TRUE;
}

static gboolean
begin_launch (Reader *self, GError **error)
{
  FlCase *work = self->draft->work;

  if (work->launches->len == FL_MAX_LAUNCHES)
    return fl_fail (error, FL_ERROR_INPUT, _ ("A case may have up to %d launches."),
                    FL_MAX_LAUNCHES);
  self->launch = fl_case_add_launch (work, "");
  self->launch->line = self->lines.line;
  fl_text_take (&self->section, g_strdup_printf ("launch %u", work->launches->len));
  return TRUE;
}

static gboolean
enter_section (Reader *self, GError **error)
{
  const char *name = self->lines.value;

  fl_text_take (&self->section, g_strconcat (self->lines.key, " ", name, NULL));
  self->source = FL_MAIN_SOURCE;
  switch (self->kind) {
  case SECTION_PROGRAM:
    return fl_draft_find_program (self->draft, name, &self->source.program, error);
  case SECTION_LINK:
    return begin_link (self, error);
  case SECTION_BUFFER:
  case SECTION_IMAGE:
    self->buffer =
        fl_case_buffer (self->draft->work, fl_case_find_buffer (self->draft->work, name));
    return TRUE;
  case SECTION_LAUNCH:
    return begin_launch (self, error);
  default:
    fl_text_take (&self->section, g_strdup (self->lines.key));
    return TRUE;
  }
}

static gboolean
end_section (Reader *self, GError **error)
{
  if ((self->kind != SECTION_PROGRAM && self->kind != SECTION_LINK) || has_seen_code (self))
    return TRUE;
  self->lines.line = self->section_line;
  return fl_fail (error, FL_ERROR_INPUT,
                  _ ("The section has no source: add “source: FILE” or “text: <<END”."));
}

static gboolean
begin_section (Reader *self, GError **error)
{
  int kind = fl_choices_find (section_kinds, self->lines.key);

  if (kind < 0) {
    g_autofree char *known = fl_choices_join (section_kinds);

    return fl_fail (error, FL_ERROR_INPUT, _ ("There is no section “%s”. The sections are: %s."),
                    self->lines.key, known);
  }
  self->kind = kind;
  self->section_line = self->lines.line;
  if (kind == SECTION_STRUCT)
    return TRUE;
  if (!enter_section (self, error))
    return FALSE;
  keep_comments (self, self->section, "");
  return kind != SECTION_SOURCE || read_main_source (self, error);
}

static gboolean
set_reference (FlDraft *draft, const char *name, GError **error)
{
  if (*name == '\0')
    return TRUE;
  fl_text_take (&draft->reference_path, fl_beside_find (draft, name));
  if (draft->reference_path == NULL)
    return fl_fail (error, FL_ERROR_INPUT, _ ("The file “%s” did not come with this case."), name);
  return TRUE;
}

static gboolean
set_case_key (FlDraft *draft, const char *key, const char *value, GError **error)
{
  if (g_str_equal (key, "reference"))
    return set_reference (draft, value, error);
  if (g_str_equal (key, "name"))
    fl_text_take (&draft->work->title, fl_text_to_line (value));
  else if (g_str_equal (key, "planted"))
    fl_text_take (&draft->work->planted, fl_text_to_line (value));
  else if (g_str_equal (key, "extensions"))
    fl_text_take (&draft->work->needs.extensions, g_strdup (value));
  else if (g_str_equal (key, "guessed"))
    fl_draft_read_guesses (draft, value);
  else if (g_str_equal (key, "reference-device"))
    fl_text_take (&draft->reference_device, *value != '\0' ? g_strdup (value) : NULL);
  else
    return fl_fail_for_key (key,
                            "name, source, options, extensions, reference, reference-device, "
                            "guessed, spirv, source-options, link-options",
                            error);
  return TRUE;
}

static gboolean
read_source_key (Reader *self, const char *key, GError **error)
{
  FlSource *source = fl_draft_get_source (self->draft, self->source);
  guint n_codes = has_seen (self, "source") + has_seen (self, "text") + has_seen (self, "spirv");
  g_autofree char *stated_name = NULL;

  if (n_codes > 1)
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("A section takes only one of source, text and spirv."));
  if (self->lines.block_is_open)
    return fl_fail (error, FL_ERROR_INPUT, _ ("The text does not end: add a line “%s” after it."),
                    self->lines.value);
  /* Reading a file also names the source after it. */
  if (has_seen (self, "source-name") && !g_str_equal (key, "source-name"))
    stated_name = g_strdup (source->name);
  if (!fl_draft_set_source_key (self->draft, self->source, key, self->lines.value, error))
    return FALSE;
  if (stated_name != NULL)
    fl_text_take (&source->name, g_steal_pointer (&stated_name));
  return TRUE;
}

static gboolean
read_program_entry (Reader *self, const char *key, GError **error)
{
  if (fl_is_source_key (self->source, key))
    return read_source_key (self, key, error);
  if (self->kind == SECTION_CASE)
    return set_case_key (self->draft, key, self->lines.value, error);
  if (self->kind == SECTION_PROGRAM)
    return fl_fail_for_key (
        key, "source, text, spirv, source-name, source-options, options, link-options", error);
  return g_str_equal (key, "program") ||
         fl_fail_for_key (key, "program, source, text, source-name, source-options", error);
}

static gboolean
read_entry (Reader *self, GError **error)
{
  const char *key = self->lines.key, *value = self->lines.value;
  FlRecipe *recipe;

  if (self->kind == SECTION_STRUCT)
    return TRUE;
  if (self->kind == SECTION_LAUNCH && g_str_equal (key, "argument")) {
    g_autofree char *number = g_strdup_printf ("%u", self->launch->arguments->len);

    keep_comments (self, self->section, number);
    return fl_launch_parse_argument (self->launch, self->draft, value, error);
  }
  if (!g_hash_table_add (self->keys_seen, g_strconcat (self->section, "/", key, NULL)))
    return fl_fail (error, FL_ERROR_INPUT, _ ("“%s” is given twice."), key);
  keep_comments (self, self->section, key);
  if (self->kind == SECTION_LAUNCH && g_str_equal (key, "program"))
    return fl_draft_find_program (self->draft, value, &self->launch->program, error);
  if (self->kind == SECTION_LAUNCH)
    return fl_launch_set_key (self->launch, key, value, error);
  if (self->kind != SECTION_BUFFER && self->kind != SECTION_IMAGE)
    return read_program_entry (self, key, error);

  recipe = fl_draft_find_recipe (self->draft, self->buffer, key);
  if (recipe != NULL)
    recipe->line = self->lines.line;
  return fl_draft_set_buffer_key (self->draft, self->buffer, key, value, error);
}

static gboolean
read_lines (Reader *self, GError **error)
{
  for (;;) {
    FlLineKind kind = fl_lines_next (&self->lines);

    if (kind == FL_LINE_END)
      break;
    if (kind == FL_LINE_OTHER)
      return fl_fail (error, FL_ERROR_INPUT,
                      _ ("This line is neither a [section] nor “key: value”."));
    if (kind == FL_LINE_ENTRY && !read_entry (self, error))
      return FALSE;
    if (kind == FL_LINE_SECTION && (!end_section (self, error) || !begin_section (self, error)))
      return FALSE;
  }
  keep_comments (self, "end", "");
  return end_section (self, error);
}

static gboolean
read_both_passes (Reader *self, GError **error)
{
  FlLines body = fl_lines_fork (&self->lines);

  if (!declare_names (self, error))
    return FALSE;
  fl_lines_clear (&self->lines);
  self->lines = body;
  return read_lines (self, error);
}

static gboolean
check_programs (const FlDraft *draft, GError **error)
{
  const FlCase *work = draft->work;

  if (*fl_case_main_source (work)->text == '\0' && fl_case_program (work, 0)->spirv == NULL)
    return fl_fail_at (error, draft->path, 0,
                       _ ("The case has no source: add “source: FILE” or a [source] section."));
  for (guint i = 0; i < work->programs->len; i++) {
    const FlProgram *program = fl_case_program (work, i);

    if (program->spirv != NULL && fl_program_is_linked (program))
      return fl_fail_at (error, draft->path, 0,
                         _ ("“%s” is SPIR-V, and only OpenCL C sources can be linked."),
                         fl_program_source (program, 0)->name);
  }
  return TRUE;
}

gboolean
fl_case_parse (FlDraft *draft, const char *text, GError **error)
{
  static const char *const prose_keys[] = { "name", "source-name", NULL };
  g_autoptr (GHashTable) keys_seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Reader self = {
    .draft = draft,
    .lines = { .rest = text, .prose_keys = prose_keys, .block_key = "text" },
    .keys_seen = keys_seen,
    .kind = SECTION_CASE,
    .section = g_strdup ("case"),
  };
  gboolean read = read_version (&self, error) && read_both_passes (&self, error);

  if (!read)
    fl_error_add_place (error, draft->path, MAX (self.lines.line, 1));
  fl_lines_clear (&self.lines);
  g_free (self.section);
  return read && check_programs (draft, error);
}
