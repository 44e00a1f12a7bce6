#include "fl-includes.h"

#include "fl-case-programs.h"
#include "fl-code.h"
#include "fl-text-file.h"

#include <glib/gi18n.h>
#include <stdlib.h>

#define MAX_DEPTH 32
#define MAX_INCLUDES 4096

typedef struct {
  GString *text;
  GPtrArray *folders; /* To look in, after that of the including file. */
  GPtrArray *open;    /* The files being expanded. */
  GPtrArray *paths;
  GHashTable *headers; /* Name → text, which come before any file; or NULL. */
  guint count;
} Expansion;

static gboolean expand (Expansion *self, const char *source, const char *name, const char *folder,
                        GError **error);

/* Adds the folders that the -I of @options name. @options may be NULL. */
static void
add_folders (Expansion *self, const char *base, const char *options)
{
  g_auto (GStrv) words = NULL;

  if (options == NULL || !g_shell_parse_argv (options, NULL, &words, NULL))
    return;
  for (guint i = 0; words[i] != NULL; i++) {
    const char *folder;

    if (!g_str_has_prefix (words[i], "-I"))
      continue;
    folder = words[i][2] != '\0' ? words[i] + 2 : words[i + 1];
    if (folder == NULL)
      continue;
    g_ptr_array_add (self->folders, g_canonicalize_filename (folder, base));
    g_ptr_array_add (self->folders, g_canonicalize_filename (folder, NULL));
  }
}

static char *
find_file (const Expansion *self, const char *folder, const char *name)
{
  if (self->headers != NULL && g_hash_table_contains (self->headers, name))
    return g_strdup (name);
  for (guint i = 0; i <= self->folders->len; i++) {
    g_autofree char *path =
        g_canonicalize_filename (name, i == 0 ? folder : g_ptr_array_index (self->folders, i - 1));

    if (g_file_test (path, G_FILE_TEST_IS_REGULAR))
      return g_steal_pointer (&path);
  }
  return NULL;
}

/* If the line at @code is that directive, returns the offset of what follows it; or else 0. */
static gsize
skip_directive (const char *code, const char *directive)
{
  gsize at = strspn (code, " \t");

  if (code[at] != '#')
    return 0;
  at += 1 + strspn (code + at + 1, " \t");
  if (!g_str_has_prefix (code + at, directive))
    return 0;
  at += strlen (directive);
  return at + strspn (code + at, " \t");
}

/* The name in an #include line, or NULL. @code is the same line with its comments blanked. */
static char *
dup_included_name (const char *line, const char *code)
{
  gsize at = skip_directive (code, "include"), length;

  if (at == 0)
    return NULL;
  if (line[at] != '"' && line[at] != '<')
    return NULL;
  at++;
  length = strcspn (line + at, "\">\n");
  return length > 0 ? g_strdelimit (g_strndup (line + at, length), "\\", '/') : NULL;
}

/* Overwrites each "#pragma once" with spaces, and returns whether there was one. */
static gboolean
erase_pragma_once (char *source)
{
  g_autofree char *code = fl_code_blank (source);
  gboolean found = FALSE;

  for (gsize line = 0; code[line] != '\0'; line += code[line] == '\n') {
    gsize word = line + skip_directive (code + line, "pragma");
    gsize length = strcspn (code + word, " \t\r\n");

    if (word > line && length == strlen ("once") && g_str_has_prefix (code + word, "once")) {
      for (gsize at = line; at < word + length; at++)
        if (code[at] != ' ')
          source[at] = ' ';
      found = TRUE;
    }
    line += strcspn (code + line, "\n");
  }
  return found;
}

static gboolean
include (Expansion *self, const char *path, GError **error)
{
  g_autofree char *source = NULL, *whole_path = g_canonicalize_filename (path, NULL);
  g_autofree char *folder = g_path_get_dirname (whole_path);
  g_autofree char *name = g_filename_display_basename (path);
  gboolean once, expanded;

  /* A file that includes itself has a guard, and would add nothing. */
  if (g_ptr_array_find_with_equal_func (self->open, path, g_str_equal, NULL))
    return TRUE;
  if (self->open->len == MAX_DEPTH || ++self->count > MAX_INCLUDES ||
      self->text->len > FL_MAX_SOURCE_BYTES)
    return fl_fail_at (
        error, path, 0,
        _ ("There is too much to include: the limits are %d files, %d deep, and %d MiB."),
        MAX_INCLUDES, MAX_DEPTH, (int) (FL_MAX_SOURCE_BYTES >> 20));
  if (self->headers != NULL)
    source = g_strdup (g_hash_table_lookup (self->headers, path));
  if (source == NULL)
    source = fl_text_file_read (path, NULL, error);
  if (source == NULL)
    return FALSE;
  if (self->paths != NULL)
    g_ptr_array_add (self->paths, g_strdup (path));

  once = erase_pragma_once (source);
  if (once)
    g_string_append_printf (self->text, "#ifndef ONCE_%1$08x\n#define ONCE_%1$08x\n",
                            g_str_hash (source));
  fl_code_append_place (self->text, name, 1);
  g_ptr_array_add (self->open, (gpointer) path);
  expanded = expand (self, source, name, folder, error);
  g_ptr_array_remove_index (self->open, self->open->len - 1);
  g_string_append (self->text, once ? "\n#endif\n" : "\n");
  return expanded;
}

/* Saved cases may have #line directives of ours that give the whole path of the source @name.
 * Returns the number in such a line, or 0. */
static gsize
read_place_with_path (const char *line, const char *name)
{
  g_autofree char *path = NULL, *own = NULL, *given = NULL;
  gsize number;

  if (!g_path_is_absolute (name) || !fl_code_read_place (line, &number, &path))
    return 0;
  if (path == NULL || !g_path_is_absolute (path))
    return 0;
  own = fl_code_name_file (name);
  given = fl_code_name_file (path);
  return g_str_equal (own, given) ? number : 0;
}

/* Whether the line of @length bytes is a whole #else, #elif or #endif. @code is as above. */
static gboolean
ends_branch (const char *line, const char *code, gsize length)
{
  gboolean is_whole = length >= 2 && line[length - 1] == '\n' && line[length - 2] != '\\';

  return is_whole && (skip_directive (code, "el") > 0 || skip_directive (code, "endif") > 0);
}

static gboolean
expand (Expansion *self, const char *source, const char *name, const char *folder, GError **error)
{
  g_autofree char *code = fl_code_blank (source);
  gboolean has_included = FALSE;

  for (gsize at = 0, line = 1, length; source[at] != '\0'; at += length, line++) {
    g_autofree char *wanted = dup_included_name (source + at, code + at);
    g_autofree char *path = wanted != NULL ? find_file (self, folder, wanted) : NULL;
    gboolean is_directive = code[at + strspn (code + at, " \t")] == '#';
    gsize place;

    length = strcspn (source + at, "\n");
    length += source[at + length] == '\n';
    place = is_directive ? read_place_with_path (source + at, name) : 0;
    if (place > 0)
      fl_code_append_place (self->text, name, place);
    else if (path == NULL)
      g_string_append_len (self->text, source + at, (gssize) length);
    else if (!include (self, path, error))
      return FALSE;
    has_included |= path != NULL;
    /* In a skipped branch the #line after an include is skipped too, so its end renews that. */
    if (path != NULL || (has_included && ends_branch (source + at, code + at, length)))
      fl_code_append_place (self->text, name, line + 1);
  }
  return TRUE;
}

static char *
expand_source (const FlDraft *draft, FlSourceId id, GPtrArray *paths, GError **error)
{
  const FlSource *source = fl_draft_get_source (draft, id);
  const char *path = fl_draft_get_source_path (draft, id);
  g_autoptr (GPtrArray) folders = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) open = g_ptr_array_new ();
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree char *folder = NULL;
  Expansion self = { .text = text, .folders = folders, .open = open, .paths = paths };

  if (draft->folder == NULL || draft->bundled != NULL)
    return g_strdup (source->text);
  g_ptr_array_add (folders, g_strdup (draft->folder));
  add_folders (&self, draft->folder, fl_case_program (draft->work, id.program)->options->str);
  add_folders (&self, draft->folder, source->options);
  folder = path != NULL ? g_path_get_dirname (path) : g_strdup (draft->folder);
  if (!expand (&self, source->text, source->name, folder, error))
    return NULL;
  return g_string_free (g_steal_pointer (&text), FALSE);
}

FlCase *
fl_includes_expand_all (const FlDraft *draft, GPtrArray *paths, GError **error)
{
  g_autoptr (FlCase) work = fl_case_copy (draft->work);

  for (guint i = 0; i < work->programs->len; i++) {
    const FlProgram *program = fl_case_program (work, i);

    for (guint j = 0; j < program->sources->len; j++) {
      char *text = expand_source (draft, (FlSourceId){ .program = i, .index = j }, paths, error);

      if (text == NULL)
        return NULL;
      fl_text_take (&fl_program_source (program, j)->text, text);
      if (!fl_case_check_source_size (work, error)) {
        fl_error_add_place (error, draft->path, 0);
        return NULL;
      }
    }
  }
  return g_steal_pointer (&work);
}

char *
fl_includes_expand_source (const FlSource *source, const char *options, const char *folder,
                           GHashTable *headers, GError **error)
{
  g_autoptr (GPtrArray) folders = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) open = g_ptr_array_new ();
  g_autoptr (GString) text = g_string_new (NULL);
  Expansion self = { .text = text, .folders = folders, .open = open, .headers = headers };

  g_ptr_array_add (folders, g_strdup (folder));
  add_folders (&self, folder, options);
  if (!expand (&self, source->text, source->name, folder, error))
    return NULL;
  return g_string_free (g_steal_pointer (&text), FALSE);
}
