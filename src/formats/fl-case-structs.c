#include "fl-case-structs.h"

#include "fl-lines.h"

#include <glib/gi18n.h>

#define MAX_FIELD_NAME_LENGTH 256

gboolean
fl_field_parse (const char *text, FlField *field, GError **error)
{
  g_autofree char *line = fl_text_to_line (text);
  g_auto (GStrv) words = g_strsplit (line, " ", 6);
  guint count = g_strv_length (words);
  g_autofree char *type = NULL;
  guint64 offset_bytes = 0;
  const char *name;

  if (count < 4 || count > 5 || !fl_word_is (words[count - 2], "at"))
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("A field has a type, a name and an offset, as in “float mass at 16”."));
  name = words[count - 3];
  if (*name == '.' || strchr (name, '=') != NULL || strlen (name) > MAX_FIELD_NAME_LENGTH)
    return fl_fail (error, FL_ERROR_INPUT, _ ("“%s” cannot be the name of a field."), name);

  /* "unsigned int" is two words. */
  type = g_strjoin (" ", words[0], count == 5 ? words[1] : NULL, NULL);
  if (!fl_type_parse (type, &field->type, error) ||
      !fl_option_parse_count ("at", words[count - 1], 0, FL_MAX_CHANNELS - 1, &offset_bytes, error))
    return FALSE;
  field->name = g_intern_string (name);
  field->offset_bytes = offset_bytes;
  return TRUE;
}

char *
fl_field_format (const FlField *field)
{
  g_autofree char *type = fl_type_format (field->type);

  return g_strdup_printf ("%s %s at %u", type, field->name, field->offset_bytes);
}

static int
compare_offsets (gconstpointer one, gconstpointer other)
{
  return (int) ((const FlField *) one)->offset_bytes -
         (int) ((const FlField *) other)->offset_bytes;
}

static gboolean
check_field_names (GArray *fields, GError **error)
{
  g_autoptr (GHashTable) names = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < fields->len; i++) {
    const char *name = g_array_index (fields, FlField, i).name;

    if (!g_hash_table_add (names, (gpointer) name))
      return fl_fail (error, FL_ERROR_INPUT, _ ("There are two fields named “%s”."), name);
  }
  return TRUE;
}

gboolean
fl_draft_declare_struct (FlDraft *draft, const char *name, guint size_bytes, GArray *fields,
                         GError **error)
{
  const FlStruct *layout;

  if (!fl_name_is_valid (name))
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("A struct needs a name of one word, as in “[struct body]”."));
  if (fl_draft_find_struct (draft, name, NULL) != NULL)
    return fl_fail (error, FL_ERROR_INPUT, _ ("There are two structs named “%s”."), name);
  if (draft->structs->len == FL_MAX_STRUCTS)
    return fl_fail (error, FL_ERROR_INPUT, _ ("A case may have up to %d structs."), FL_MAX_STRUCTS);
  if (size_bytes == 0)
    return fl_fail (error, FL_ERROR_INPUT, _ ("The struct “%s” needs a size, in bytes."), name);
  if (!check_field_names (fields, error))
    return FALSE;

  g_array_sort (fields, compare_offsets);
  layout = fl_struct_intern (name, size_bytes, (FlField *) fields->data, fields->len, error);
  if (layout == NULL)
    return FALSE;
  g_ptr_array_add (draft->structs, (gpointer) layout);
  return TRUE;
}

static void
replace_struct (FlDraft *draft, const FlStruct *old, const FlStruct *replacement)
{
  const FlCase *work = draft->work;

  for (guint i = 0; i < work->buffers->len; i++)
    if (fl_case_buffer (work, i)->fields == old)
      fl_case_buffer (work, i)->fields = replacement;
  for (guint i = 0; i < work->launches->len; i++) {
    const FlLaunch *launch = fl_case_launch (work, i);

    for (guint j = 0; j < launch->arguments->len; j++)
      if (fl_launch_argument (launch, j)->type.fields == old)
        fl_launch_argument (launch, j)->type.fields = replacement;
  }
}

void
fl_draft_make_struct_names_unique (FlDraft *draft)
{
  g_autoptr (GPtrArray) layouts = fl_draft_list_structs (draft);

  /* Declared structs come first in the list, and so keep their names. */
  for (guint i = 0; i < layouts->len; i++) {
    const FlStruct *layout = g_ptr_array_index (layouts, i);
    g_autofree char *name = NULL;
    guint number = 2;

    if (fl_name_is_valid (layout->name) &&
        fl_draft_find_struct (draft, layout->name, NULL) == layout)
      continue;
    do {
      g_free (name);
      name = g_strdup_printf ("%.50s_%u", fl_name_is_valid (layout->name) ? layout->name : "struct",
                              number++);
    } while (fl_draft_find_struct (draft, name, NULL) != NULL);
    g_debug ("The struct %s is written as %s", layout->name, name);
    replace_struct (
        draft, layout,
        fl_struct_intern (name, layout->size_bytes, layout->fields, layout->n_fields, NULL));
  }
}
