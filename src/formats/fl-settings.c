#include "fl-settings.h"

#include "fl-case-keys.h"
#include "fl-guess.h"
#include "fl-parameter.h"
#include "fl-recipe.h"
#include "fl-text.h"

#include <glib/gi18n.h>

gboolean
fl_draft_set_argument (FlDraft *draft, FlLaunch *launch, guint index, const char *text,
                       GError **error)
{
  g_autofree char *before = fl_launch_format_argument (launch, draft->work, index);
  g_autofree char *after = g_strdup_printf ("%.*s %s", (int) strcspn (before, " "), before, text);

  if (!fl_launch_parse_argument (launch, draft, after, error))
    return FALSE;
  fl_launch_move_last_argument (launch, index);
  return TRUE;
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

/* Gives @buffer the type and shape of the file that the recipe names. */
static gboolean
read_form (const FlDraft *draft, char *recipe_text, FlBuffer *buffer)
{
  FlRecipe recipe = { .text = recipe_text };
  gboolean followed = fl_recipe_follow (draft, buffer, &recipe, NULL);

  g_clear_pointer (&recipe.values, g_bytes_unref);
  return followed;
}

/* A file is named as the user's shell would find it, and a launch grows or shrinks to fit it. */
static gboolean
set_buffer_key (FlDraft *draft, const FlSignature *signature, FlBuffer *buffer, const char *key,
                const char *value, GError **error)
{
  g_autofree char *path = NULL, *recipe = NULL, *size = NULL;
  g_autoptr (FlBuffer) shapeless = NULL;
  const char *name;

  if (fl_recipe_split (value, &name) != FL_RECIPE_FILE)
    return fl_draft_set_buffer_key (draft, buffer, key, value, error);
  recipe = g_strconcat ("file ", path = g_canonicalize_filename (name, NULL), NULL);
  if (!fl_draft_set_buffer_key (draft, buffer, key, recipe, error))
    return FALSE;
  shapeless = fl_buffer_copy (buffer);
  shapeless->width = 0;
  if (!g_str_equal (key, "contents") || draft->work->launches->len > 1 ||
      !read_form (draft, recipe, shapeless) ||
      fl_buffer_cells (shapeless) == fl_buffer_cells (buffer) ||
      fl_buffer_cells (buffer) != fl_buffer_cells (fl_case_buffer (draft->work, 0)))
    return TRUE;
  return fl_guess_resize (draft, signature,
                          size = g_strdup_printf ("%ux%u", shapeless->width, shapeless->height),
                          error);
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

gboolean
fl_draft_apply_setting (FlDraft *draft, const FlSignature *signature, const char *setting,
                        GError **error)
{
  g_autofree char *text = g_utf8_make_valid (setting, -1);
  FlLaunch *launch = fl_case_launch (draft->work, 0);
  char *key = text, *value = strchr (text, '='), *part;
  int buffer;

  if (value == NULL)
    return fl_fail (error, FL_ERROR_INPUT, _ ("“%s” is not a setting of the form KEY=VALUE."),
                    text);
  *value++ = '\0';
  g_strstrip (value);
  if ((part = strchr (g_strstrip (key), '.')) != NULL)
    *part++ = '\0';
  if (*key == '\0' && g_strcmp0 (part, "size") == 0)
    return fl_guess_resize (draft, signature, value, error);
  if (*key == '\0' && g_strcmp0 (part, "seed") == 0)
    return set_seed (draft, value, error);
  if ((buffer = fl_case_find_buffer (draft->work, key)) >= 0)
    return set_buffer_key (draft, signature, fl_case_buffer (draft->work, buffer),
                           part != NULL ? part : "contents", value, error);
  for (guint i = 0; part == NULL && i < MIN (signature->slots->len, launch->arguments->len); i++)
    if (g_str_equal (fl_signature_slot (signature, i)->name, key))
      return fl_draft_set_argument (draft, launch, i, value, error);

  if (part == NULL && g_str_equal (key, "tolerance"))
    return set_tolerances (draft, value, error);
  if (part == NULL && g_strv_contains ((const char *[]){ "global", "local", "offset", NULL }, key))
    return fl_launch_set_key (launch, key, value, error);
  return fl_fail (
      error, FL_ERROR_INPUT,
      _ ("“%s” is no argument or buffer, nor one of: kernel, global, local, offset, tolerance."),
      key);
}
