#include "fl-beside.h"
#include "fl-case-file.h"
#include "fl-case-keys.h"
#include "fl-lines.h"

#include <glib/gi18n.h>

#define MAX_NAME_LENGTH 64

typedef struct {
  FlDraft *draft;
  FlLines lines;
  char *section; /* As comments are filed under it. */
  FlBuffer *buffer;
  FlLaunch *launch;
  GHashTable *keys_seen;
} Reader;

gboolean
fl_case_text_is (const char *text)
{
  g_auto (FlLines) lines = { text };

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
  return version <= FL_CASE_VERSION ||
         fl_fail (error, FL_ERROR_INPUT,
                  _ ("This case has format version %u, and this Faultline reads up to %d. Install "
                     "a newer one."),
                  (guint) version, FL_CASE_VERSION);
}

static gboolean
declare_buffer (Reader *self, const char *name, GError **error)
{
  FlBuffer *buffer;

  if (*name == '\0' || strlen (name) > MAX_NAME_LENGTH || strpbrk (name, " \t\v\f,/\\\"#") != NULL)
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("A buffer needs a name of one word, as in “[buffer pixels]”."));
  if (fl_case_find_buffer (self->draft->work, name) >= 0)
    return fl_fail (error, FL_ERROR_INPUT, _ ("There are two buffers named “%s”."), name);
  if (self->draft->work->buffers->len == FL_MAX_BUFFERS)
    return fl_fail (error, FL_ERROR_INPUT, _ ("A case may have up to %d buffers."), FL_MAX_BUFFERS);
  buffer = fl_draft_add_buffer (self->draft, name, (FlType){ FL_ELEMENT_UCHAR }, 0, 1);
  fl_draft_get_buffer (self->draft, buffer)->line = self->lines.line;
  buffer->use = FL_USE_OUTPUT;
  return TRUE;
}

/* A first pass, so that a launch may stand above the buffers that it uses. */
static gboolean
declare_buffers (Reader *self, GError **error)
{
  FlLineKind kind;

  while ((kind = fl_lines_next (&self->lines)) != FL_LINE_END) {
    if (kind == FL_LINE_SECTION && g_str_equal (self->lines.key, "source"))
      break;
    if (kind == FL_LINE_SECTION && g_str_equal (self->lines.key, "buffer") &&
        !declare_buffer (self, self->lines.value, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
read_source (Reader *self, GError **error)
{
  g_autofree char *base = g_filename_display_basename (self->draft->path);

  if (*fl_case_main_source (self->draft->work)->text != '\0')
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("The case has both a source file and a [source] section."));
  fl_text_take (&fl_case_main_source (self->draft->work)->text, g_strdup (self->lines.rest));
  if (!g_hash_table_contains (self->keys_seen, "case/source-name"))
    fl_text_take (&fl_case_main_source (self->draft->work)->name,
                  g_strconcat (base, "[source]", NULL));
  self->lines.rest = "";
  return TRUE;
}

static gboolean
begin_section (Reader *self, GError **error)
{
  const char *name = self->lines.key;

  self->buffer = NULL;
  self->launch = NULL;
  fl_text_take (&self->section, g_strdup (name));
  if (g_str_equal (name, "buffer")) {
    self->buffer = fl_case_buffer (self->draft->work,
                                   fl_case_find_buffer (self->draft->work, self->lines.value));
    fl_text_take (&self->section, g_strconcat ("buffer ", self->buffer->name, NULL));
  } else if (g_str_equal (name, "launch")) {
    if (self->draft->work->launches->len == FL_MAX_LAUNCHES)
      return fl_fail (error, FL_ERROR_INPUT, _ ("A case may have up to %d launches."),
                      FL_MAX_LAUNCHES);
    self->launch = fl_case_add_launch (self->draft->work, "");
    self->launch->line = self->lines.line;
    fl_text_take (&self->section, g_strdup_printf ("launch %u", self->draft->work->launches->len));
  } else if (!g_str_equal (name, "case") && !g_str_equal (name, "source")) {
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("There is no section “%s”. The sections are: case, buffer, launch, source."),
                    name);
  }
  keep_comments (self, self->section, "");
  return !g_str_equal (name, "source") || read_source (self, error);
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
  if (g_str_equal (key, "source"))
    return fl_beside_read_source (draft, value, error);
  if (g_str_equal (key, "reference"))
    return set_reference (draft, value, error);
  if (g_str_equal (key, "options"))
    g_string_assign (fl_case_program (draft->work, 0)->options, value);
  else if (g_str_equal (key, "name"))
    fl_text_take (&draft->work->title, fl_text_to_line (value));
  else if (g_str_equal (key, "source-name"))
    fl_text_take (&fl_case_main_source (draft->work)->name, fl_text_to_line (value));
  else if (g_str_equal (key, "planted"))
    fl_text_take (&draft->work->planted, fl_text_to_line (value));
  else if (g_str_equal (key, "extensions"))
    fl_text_take (&draft->work->needs.extensions, g_strdup (value));
  else if (g_str_equal (key, "reference-device"))
    fl_text_take (&draft->reference_device, *value != '\0' ? g_strdup (value) : NULL);
  else
    return fl_fail (error, FL_ERROR_INPUT, _ ("There is no key “%s” here. The keys are: %s, %s."),
                    key, "name, source, options, extensions", "reference, reference-device");
  return TRUE;
}

static gboolean
read_entry (Reader *self, GError **error)
{
  const char *key = self->lines.key, *value = self->lines.value;
  g_autofree char *numbered = NULL;
  FlRecipe *recipe;

  if (self->launch != NULL && g_str_equal (key, "argument")) {
    keep_comments (self, self->section,
                   numbered = g_strdup_printf ("%u", self->launch->arguments->len));
    return fl_launch_parse_argument (self->launch, self->draft->work, value, error);
  }
  if (!g_hash_table_add (self->keys_seen, g_strconcat (self->section, "/", key, NULL)))
    return fl_fail (error, FL_ERROR_INPUT, _ ("“%s” is given twice."), key);
  keep_comments (self, self->section, key);
  if (self->launch != NULL)
    return fl_launch_set_key (self->launch, key, value, error);
  if (self->buffer == NULL)
    return set_case_key (self->draft, key, value, error);

  recipe = fl_draft_find_recipe (self->draft, self->buffer, key);
  if (recipe != NULL)
    recipe->line = self->lines.line;
  return fl_draft_set_buffer_key (self->draft, self->buffer, key, value, error);
}

static gboolean
read_lines (Reader *self, GError **error)
{
  FlLineKind kind;

  while ((kind = fl_lines_next (&self->lines)) != FL_LINE_END) {
    if (kind == FL_LINE_OTHER)
      return fl_fail (error, FL_ERROR_INPUT,
                      _ ("This line is neither a [section] nor “key: value”."));
    if (!(kind == FL_LINE_SECTION ? begin_section : read_entry) (self, error))
      return FALSE;
  }
  keep_comments (self, "end", "");
  return TRUE;
}

gboolean
fl_case_parse (FlDraft *draft, const char *text, GError **error)
{
  static const char *const prose_keys[] = { "name", "source-name", NULL };
  g_autoptr (GHashTable) keys_seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Reader self = {
    draft, { text, .prose_keys = prose_keys }, g_strdup ("case"), .keys_seen = keys_seen
  };
  gboolean read = read_version (&self, error);
  const char *body = self.lines.rest;
  guint lines_read = self.lines.lines_read;

  if (read && (read = declare_buffers (&self, error))) {
    self.lines.rest = body;
    self.lines.lines_read = lines_read;
    read = read_lines (&self, error);
  }
  if (!read)
    fl_error_add_place (error, draft->path, MAX (self.lines.line, 1));

  fl_lines_clear (&self.lines);
  g_free (self.section);
  if (read && *fl_case_main_source (draft->work)->text == '\0')
    return fl_fail_at (error, draft->path, 0,
                       _ ("The case has no source: add “source: FILE” or a [source] section."));
  return read;
}
