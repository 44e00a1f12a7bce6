#include "fl-case-programs.h"

#include "fl-beside.h"
#include "fl-lines.h"

#include <glib/gi18n.h>

#define MAX_SOURCES 1024
#define SPIRV_MAGIC 0x07230203u
#define SPIRV_HEADER_BYTES 20

static int
find_program (const FlCase *work, const char *name)
{
  for (guint i = 1; i < work->programs->len; i++)
    if (g_strcmp0 (fl_case_program (work, i)->name, name) == 0)
      return (int) i;
  return -1;
}

gboolean
fl_draft_declare_program (FlDraft *draft, const char *name, GError **error)
{
  FlProgram *program;

  if (!fl_name_is_valid (name))
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("A program needs a name of one word, as in “[program filters]”."));
  if (find_program (draft->work, name) >= 0)
    return fl_fail (error, FL_ERROR_INPUT, _ ("There are two programs named “%s”."), name);
  if (draft->work->programs->len == FL_MAX_PROGRAMS)
    return fl_fail (error, FL_ERROR_INPUT, _ ("A case may have up to %d programs."),
                    FL_MAX_PROGRAMS);
  program = fl_program_new (name, "");
  fl_text_take (&fl_program_source (program, 0)->name, g_strconcat (name, ".cl", NULL));
  g_ptr_array_add (draft->work->programs, program);
  return TRUE;
}

gboolean
fl_draft_find_program (const FlDraft *draft, const char *name, guint *index, GError **error)
{
  int found = *name != '\0' ? find_program (draft->work, name) : 0;

  if (found < 0)
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("There is no program “%s”. Leave the key out to mean the first program."),
                    name);
  *index = found;
  return TRUE;
}

gboolean
fl_draft_declare_link (FlDraft *draft, guint program, FlSourceId *id, GError **error)
{
  g_autoptr (GPtrArray) sources = fl_case_list_sources (draft->work);
  FlProgram *owner = fl_case_program (draft->work, program);
  g_autofree char *name = g_strdup_printf ("link%u.cl", owner->sources->len);

  if (sources->len >= MAX_SOURCES || owner->sources->len >= MAX_SOURCES)
    return fl_fail (error, FL_ERROR_INPUT, _ ("A case may have up to %d sources."), MAX_SOURCES);
  *id = (FlSourceId){ .program = program, .index = owner->sources->len };
  fl_program_add_source (owner, name, "");
  return TRUE;
}

gboolean
fl_case_check_source_size (const FlCase *work, GError **error)
{
  gsize size_bytes = 0;

  for (guint i = 0; i < work->programs->len; i++) {
    const FlProgram *program = fl_case_program (work, i);

    if (program->spirv != NULL)
      size_bytes += g_bytes_get_size (program->spirv);
    for (guint j = 0; j < program->sources->len; j++)
      size_bytes += strlen (fl_program_source (program, j)->text);
  }
  if (size_bytes > FL_MAX_SOURCE_BYTES)
    return fl_fail (error, FL_ERROR_INPUT, _ ("The source is longer than the limit of %d MiB."),
                    (int) (FL_MAX_SOURCE_BYTES >> 20));
  return TRUE;
}

static gboolean
is_spirv (GBytes *module)
{
  gsize size_bytes;
  const void *words = g_bytes_get_data (module, &size_bytes);
  guint32 magic;

  if (size_bytes < SPIRV_HEADER_BYTES || size_bytes % 4 != 0)
    return FALSE;
  magic = fl_element_load (FL_ELEMENT_UINT, words, 0);
  return magic == SPIRV_MAGIC || magic == GUINT32_SWAP_LE_BE (SPIRV_MAGIC);
}

static gboolean
read_spirv (FlDraft *draft, FlSourceId id, const char *name, GError **error)
{
  g_autoptr (GBytes) module = fl_beside_read (draft, name, FL_MAX_SOURCE_BYTES, error);
  g_autofree char *base = g_filename_display_basename (name);
  g_autofree char *path = fl_beside_find (draft, name);

  if (module == NULL)
    return FALSE;
  if (!is_spirv (module))
    return fl_fail (error, FL_ERROR_INPUT, _ ("“%s” is not a SPIR-V module, or is cut short."),
                    base);
  fl_bytes_set (&fl_case_program (draft->work, id.program)->spirv, module);
  fl_text_take (&fl_draft_get_source (draft, id)->name, g_steal_pointer (&base));
  fl_draft_set_source_path (draft, id, path);
  return TRUE;
}

gboolean
fl_is_source_key (FlSourceId id, const char *key)
{
  static const char *const of_source[] = { "source", "text", "source-name", "source-options",
                                           NULL };
  static const char *const of_program[] = { "spirv", "options", "link-options", NULL };

  return g_strv_contains (of_source, key) || (id.index == 0 && g_strv_contains (of_program, key));
}

static gboolean
set_code (FlDraft *draft, FlSourceId id, const char *key, const char *value, GError **error)
{
  if (g_str_equal (key, "source"))
    return fl_beside_read_source_at (draft, id, value, error);
  if (g_str_equal (key, "spirv"))
    return read_spirv (draft, id, value, error);
  fl_text_take (&fl_draft_get_source (draft, id)->text, g_strdup (value));
  return TRUE;
}

gboolean
fl_draft_set_source_key (FlDraft *draft, FlSourceId id, const char *key, const char *value,
                         GError **error)
{
  FlProgram *program = fl_case_program (draft->work, id.program);
  FlSource *source = fl_draft_get_source (draft, id);

  if (g_str_equal (key, "options"))
    g_string_assign (program->options, value);
  else if (g_str_equal (key, "link-options"))
    fl_text_take (&program->link_options, g_strdup (value));
  else if (g_str_equal (key, "source-name"))
    fl_text_take (&source->name, fl_text_to_line (value));
  else if (g_str_equal (key, "source-options"))
    fl_text_take (&source->options, *value != '\0' ? g_strdup (value) : NULL);
  else
    return set_code (draft, id, key, value, error) &&
           fl_case_check_source_size (draft->work, error);
  return TRUE;
}

static gboolean
reread_source (FlDraft *draft, FlSourceId id, GError **error)
{
  g_autofree char *path = g_strdup (fl_draft_get_source_path (draft, id));
  gboolean is_spirv_module = fl_case_program (draft->work, id.program)->spirv != NULL;
  gboolean is_main_text = id.program == 0 && id.index == 0 && !is_spirv_module;
  FlSource *source = fl_draft_get_source (draft, id);
  g_autofree char *name = g_strdup (source->name);

  if (path == NULL || is_main_text)
    return TRUE;
  if (!set_code (draft, id, is_spirv_module ? "spirv" : "source", path, error))
    return FALSE;
  fl_text_take (&source->name, g_steal_pointer (&name));
  return TRUE;
}

gboolean
fl_draft_reread_other_sources (FlDraft *draft, GError **error)
{
  for (guint i = 0; i < draft->work->programs->len; i++)
    for (guint j = 0; j < fl_case_program (draft->work, i)->sources->len; j++)
      if (!reread_source (draft, (FlSourceId){ .program = i, .index = j }, error))
        return FALSE;
  return TRUE;
}

void
fl_draft_make_program_names_unique (FlDraft *draft)
{
  for (guint i = 1; i < draft->work->programs->len; i++) {
    FlProgram *program = fl_case_program (draft->work, i);
    guint number = i + 1;

    while (program->name == NULL || !fl_name_is_valid (program->name) ||
           find_program (draft->work, program->name) != (int) i)
      fl_text_take (&program->name, g_strdup_printf ("program%u", number++));
  }
}
