#include "fl-settings.h"

#include "fl-case-keys.h"
#include "fl-case-programs.h"
#include "fl-guess.h"
#include "fl-image-input.h"
#include "fl-parameter.h"
#include "fl-recipe.h"
#include "fl-resize.h"
#include "fl-text.h"
#include "fl-values.h"

#include <glib/gi18n.h>

static gboolean
set_fields (FlDraft *draft, FlLaunch *launch, const FlArgument *argument, const char *name,
            const char *text, GError **error)
{
  const FlStruct *layout = argument->type.fields;
  guint8 *value = launch->values->data + argument->value_offset;
  g_autofree guint8 *changed = g_memdup2 (value, layout->size_bytes);
  g_autofree guint8 *inverse = g_malloc (layout->size_bytes);

  if (!fl_fields_parse (layout, text, changed, error))
    return FALSE;
  /* A field that the text names ends up the same, whatever it began as. */
  for (guint i = 0; i < layout->size_bytes; i++)
    inverse[i] = ~value[i];
  fl_fields_parse (layout, text, inverse, NULL);
  for (guint i = 0; i < layout->n_fields && name != NULL; i++) {
    const FlField *field = &layout->fields[i];

    if (changed[field->offset_bytes] == inverse[field->offset_bytes])
      fl_draft_set_guessed (draft, name, field->name, FALSE);
  }
  memcpy (value, changed, layout->size_bytes);
  return TRUE;
}

static gboolean
replace_argument (FlDraft *draft, FlLaunch *launch, guint index, const char *text, GError **error)
{
  g_autofree char *before = fl_launch_format_argument (launch, draft->work, index);
  g_autofree char *after = g_strdup_printf ("%.*s %s", (int) strcspn (before, " "), before, text);

  if (!fl_launch_parse_argument (launch, draft, after, error))
    return FALSE;
  fl_launch_move_last_argument (launch, index);
  return TRUE;
}

gboolean
fl_draft_set_argument (FlDraft *draft, FlLaunch *launch, guint index, const char *name,
                       const char *text, GError **error)
{
  FlArgument *argument = fl_launch_argument (launch, index);
  gboolean changed;

  if (argument->kind == FL_ARGUMENT_VALUE && argument->type.fields != NULL)
    return set_fields (draft, launch, argument, name, text, error);
  if (argument->kind == FL_ARGUMENT_SAMPLER)
    changed = fl_sampler_parse (text, &argument->sampler, error);
  else
    changed = replace_argument (draft, launch, index, text, error);
  if (changed && name != NULL)
    fl_draft_set_guessed (draft, name, NULL, FALSE);
  return changed;
}

gboolean
fl_draft_change_launch (FlDraft *draft, FlLaunch *launch, const char *key, const char *value,
                        GError **error)
{
  if (!fl_launch_set_key (launch, key, value, error))
    return FALSE;
  fl_draft_set_guessed (draft, key, NULL, FALSE);
  return TRUE;
}

gboolean
fl_draft_change_buffer (FlDraft *draft, FlBuffer *buffer, const char *key, const char *value,
                        GError **error)
{
  guint64 before[2] = { buffer->width, buffer->height };

  if (!fl_draft_set_buffer_key (draft, buffer, key, value, error))
    return FALSE;
  if (g_str_equal (key, "shape"))
    fl_extent_follow (&draft->extent, before, (guint64[]){ buffer->width, buffer->height });
  fl_draft_set_guessed (draft, buffer->name, key, FALSE);
  if (g_str_equal (key, "format") && fl_draft_is_guessed (draft, buffer->name, "contents"))
    fl_guess_contents (draft, buffer);
  return TRUE;
}

char *
fl_draft_name_kernel (const FlDraft *draft, const FlSignature *signature)
{
  const char *program = NULL;

  if (signature->program > 0 && signature->program < draft->work->programs->len)
    program = fl_case_program (draft->work, signature->program)->name;
  if (program == NULL)
    return g_strdup (signature->name);
  return g_strconcat (program, ":", signature->name, NULL);
}

const FlSignature *
fl_draft_find_kernel (const FlDraft *draft, GPtrArray *signatures, const char *name, GError **error)
{
  const char *colon = name != NULL ? strrchr (name, ':') : NULL;
  g_autofree char *program_name = NULL;
  guint program = 0;

  if (colon == NULL)
    return fl_signatures_find (signatures, name, error);
  program_name = g_strndup (name, colon - name);
  if (!fl_draft_find_program (draft, program_name, &program, error))
    return NULL;
  return fl_signatures_find_in_program (signatures, program, colon + 1, error);
}

static gboolean
set_tolerances (FlDraft *draft, const char *value, GError **error)
{
  for (guint i = 0; i < draft->work->buffers->len; i++)
    if (fl_case_buffer (draft->work, i)->use == FL_USE_OUTPUT &&
        !fl_buffer_set_key (fl_case_buffer (draft->work, i), "tolerance", value, error))
      return FALSE;
  return TRUE;
}

static gboolean
set_seed (FlDraft *draft, const char *value, GError **error)
{
  guint64 seed = 0;

  if (!fl_option_parse_count ("seed", value, 0, G_MAXUINT32, &seed, error))
    return FALSE;
  for (guint i = 0; i < draft->work->buffers->len; i++) {
    FlRecipe *contents =
        fl_draft_get_recipe (draft, fl_case_buffer (draft->work, i), FL_PLANE_CONTENTS);
    const char *recipe = contents->text, *details;
    g_autofree char *reseeded = NULL;

    if (recipe == NULL || fl_recipe_split (recipe, &details) != FL_RECIPE_RANDOM)
      continue;
    reseeded = g_strdup_printf ("random %u%s", (guint) (seed * FL_MAX_BUFFERS + i),
                                details + strcspn (details, " \t"));
    fl_recipe_set_text (contents, reseeded);
  }
  return TRUE;
}

static gboolean
set_size (FlDraft *draft, GPtrArray *signatures, const char *size, GError **error)
{
  guint width, height;

  if (!fl_size_parse (size, &width, &height, error) ||
      !fl_draft_resize (draft, signatures, NULL, width, height, error))
    return FALSE;
  for (guint i = 0; i < draft->work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (draft->work, i);

    if (fl_buffer_cells (buffer) != (gsize) width * height)
      continue;
    fl_draft_set_guessed (draft, buffer->name, "shape", FALSE);
    break;
  }
  return TRUE;
}

static gboolean
holds_the_data (const FlDraft *draft, const FlBuffer *buffer)
{
  if (fl_extent_count (&draft->extent) > 0)
    return fl_buffer_cells (buffer) == fl_extent_count (&draft->extent);
  return fl_buffer_cells (buffer) == fl_buffer_cells (fl_case_buffer (draft->work, 0));
}

/* @file has the shape of the file that is now the buffer's contents. */
static gboolean
follow_file (FlDraft *draft, GPtrArray *signatures, FlBuffer *buffer, const FlBuffer *file,
             GError **error)
{
  gboolean was_guessed = fl_draft_is_guessed (draft, buffer->name, "shape");
  gboolean keeps_cells = fl_buffer_cells (file) == fl_buffer_cells (buffer);
  guint64 before[2] = { buffer->width, buffer->height };

  fl_draft_set_guessed (draft, buffer->name, "shape", FALSE);
  if (!keeps_cells && holds_the_data (draft, buffer) &&
      fl_case_launch (draft->work, 0)->dimensions < 3)
    return fl_draft_resize (draft, signatures, buffer, file->width, file->height, error);
  if (!was_guessed && (keeps_cells || !draft->follows_kernel))
    return TRUE;
  if (!keeps_cells || file->height > 1) {
    buffer->width = file->width;
    buffer->height = file->height;
  }
  fl_extent_follow (&draft->extent, before, (guint64[]){ buffer->width, buffer->height });
  return TRUE;
}

/* A file is named as the user's shell would find it, and a launch grows or shrinks to fit it. */
static gboolean
set_buffer_key (FlDraft *draft, GPtrArray *signatures, FlBuffer *buffer, const char *key,
                const char *value, GError **error)
{
  g_autofree char *path = NULL, *recipe = NULL;
  g_autoptr (FlBuffer) shapeless = NULL;
  g_autoptr (GError) cause = NULL;
  gboolean is_contents = g_str_equal (key, "contents");
  const char *name;

  if (fl_recipe_split (value, &name) != FL_RECIPE_FILE)
    return fl_draft_change_buffer (draft, buffer, key, value, error);
  path = g_canonicalize_filename (name, NULL);
  if (is_contents && fl_buffer_is_image (buffer))
    return fl_draft_set_image_file (draft, signatures, buffer, path, error);

  recipe = g_strconcat ("file ", path, NULL);
  if (!fl_draft_change_buffer (draft, buffer, key, recipe, error))
    return FALSE;
  shapeless = fl_buffer_copy (buffer);
  shapeless->width = 0;
  if (!is_contents || draft->work->launches->len > 1)
    return TRUE;
  /* A bad file is reported when the case is run. */
  if (!fl_recipe_read_form (draft, recipe, shapeless, &cause)) {
    g_debug ("The file gives %s no shape: %s", buffer->name, cause->message);
    return TRUE;
  }
  return follow_file (draft, signatures, buffer, shapeless, error);
}

GStrv
fl_settings_join (const char *size, const char *seed, GStrv settings)
{
  g_autoptr (GPtrArray) all = g_ptr_array_new_null_terminated (0, NULL, TRUE);

  if (size != NULL)
    g_ptr_array_add (all, g_strconcat (".size=", size, NULL));
  if (seed != NULL)
    g_ptr_array_add (all, g_strconcat (".seed=", seed, NULL));
  for (; settings != NULL && *settings != NULL; settings++)
    g_ptr_array_add (all, g_strdup (*settings));
  return all->len > 0 ? (GStrv) g_ptr_array_free (g_steal_pointer (&all), FALSE) : NULL;
}

/* Finds the buffer of "NAME" or "NAME.KEY", whose name may have dots of its own. */
static FlBuffer *
find_buffer (const FlCase *work, const char *target, const char **key)
{
  const char *dot = strrchr (target, '.');
  int index = fl_case_find_buffer (work, target);

  *key = "contents";
  if (index < 0 && dot != NULL) {
    g_autofree char *name = g_strndup (target, dot - target);

    index = fl_case_find_buffer (work, name);
    *key = dot + 1;
  }
  return index >= 0 ? fl_case_buffer (work, index) : NULL;
}

/* Finds the parameter of "NAME" or "NAME.FIELD". Returns -1 if there is none. */
static int
find_parameter (const FlLaunch *launch, const FlSignature *signature, const char *target)
{
  g_autofree char *name = g_strndup (target, strcspn (target, "."));
  gboolean names_field = strchr (target, '.') != NULL;

  for (guint i = 0; i < MIN (signature->slots->len, launch->arguments->len); i++)
    if (g_str_equal (fl_signature_slot (signature, i)->name, name) &&
        (!names_field || fl_launch_argument (launch, i)->type.fields != NULL))
      return (int) i;
  return -1;
}

static gboolean
set_on_launch (FlDraft *draft, GPtrArray *signatures, const char *target, const char *value,
               GError **error)
{
  static const char *const size_keys[] = { "global", "local", "offset", NULL };
  FlLaunch *launch = fl_case_launch (draft->work, 0);
  const FlSignature *signature =
      fl_signatures_find_in_program (signatures, launch->program, launch->kernel, error);
  int index;

  if (signature == NULL)
    return FALSE;
  index = find_parameter (launch, signature, target);
  if (index >= 0) {
    const char *dot = strchr (target, '.');
    g_autofree char *text =
        dot != NULL ? g_strconcat (dot + 1, "=", value, NULL) : g_strdup (value);

    return fl_draft_set_argument (draft, launch, index, fl_signature_slot (signature, index)->name,
                                  text, error);
  }
  if (g_str_equal (target, "tolerance"))
    return set_tolerances (draft, value, error);
  if (g_strv_contains (size_keys, target))
    return fl_draft_change_launch (draft, launch, target, value, error);
  return fl_fail (
      error, FL_ERROR_INPUT,
      _ ("“%s” is no argument or buffer, nor one of: kernel, global, local, offset, tolerance."),
      target);
}

gboolean
fl_draft_apply_setting (FlDraft *draft, GPtrArray *signatures, const char *setting, GError **error)
{
  g_autofree char *target = g_utf8_make_valid (setting, -1);
  char *value = strchr (target, '=');
  FlBuffer *buffer;
  const char *key;

  if (value == NULL)
    return fl_fail (error, FL_ERROR_INPUT, _ ("“%s” is not a setting of the form KEY=VALUE."),
                    target);
  *value++ = '\0';
  g_strstrip (value);
  g_strstrip (target);
  if (g_str_equal (target, ".size"))
    return set_size (draft, signatures, value, error);
  if (g_str_equal (target, ".seed"))
    return set_seed (draft, value, error);
  buffer = find_buffer (draft->work, target, &key);
  if (buffer != NULL)
    return set_buffer_key (draft, signatures, buffer, key, value, error);
  return set_on_launch (draft, signatures, target, value, error);
}
