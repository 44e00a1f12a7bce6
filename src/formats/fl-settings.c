#include "fl-settings.h"

#include "fl-case-keys.h"
#include "fl-guess.h"
#include "fl-parameter.h"
#include "fl-recipe.h"
#include "fl-text.h"

#include <glib/gi18n.h>

gboolean
fl_case_set_argument (FlCase *work, FlLaunch *launch, guint index, const char *text, GError **error)
{
  g_autofree char *before = fl_launch_format_argument (launch, work, index);
  g_autofree char *after = g_strdup_printf ("%.*s %s", (int) strcspn (before, " "), before, text);

  if (!fl_launch_parse_argument (launch, work, after, error))
    return FALSE;
  fl_launch_move_last_argument (launch, index);
  return TRUE;
}

static gboolean
set_tolerances (FlCase *work, const char *value, GError **error)
{
  for (guint i = 0; i < work->buffers->len; i++)
    if (fl_case_buffer (work, i)->use == FL_USE_OUTPUT &&
        !fl_buffer_set_key (fl_case_buffer (work, i), "tolerance", value, error))
      return FALSE;
  return TRUE;
}

static gboolean
set_seed (FlCase *work, const char *value, GError **error)
{
  guint64 seed = 0;

  if (!fl_option_parse_count ("seed", value, 0, G_MAXUINT32, &seed, error))
    return FALSE;
  for (guint i = 0; i < work->buffers->len; i++) {
    const char *recipe = fl_case_buffer (work, i)->recipes[FL_PLANE_CONTENTS].text, *details;
    g_autofree char *reseeded = NULL;

    if (recipe == NULL || fl_recipe_split (recipe, &details) != FL_RECIPE_RANDOM)
      continue;
    reseeded = g_strdup_printf ("random %u%s", (guint) (seed * FL_MAX_BUFFERS + i),
                                details + strcspn (details, " \t"));
    fl_buffer_set_key (fl_case_buffer (work, i), "contents", reseeded, NULL);
  }
  return TRUE;
}

/* A file is named as the user's shell would find it, and a launch grows or shrinks to fit it. */
static gboolean
set_buffer_key (FlCase *work, const FlSignature *signature, FlBuffer *buffer, const char *key,
                const char *value, GError **error)
{
  g_autofree char *path = NULL, *recipe = NULL, *size = NULL;
  g_autoptr (FlBuffer) shapeless = NULL;
  const char *name;

  if (fl_recipe_split (value, &name) != FL_RECIPE_FILE)
    return fl_buffer_set_key (buffer, key, value, error);
  recipe = g_strconcat ("file ", path = g_canonicalize_filename (name, NULL), NULL);
  if (!fl_buffer_set_key (buffer, key, recipe, error))
    return FALSE;
  shapeless = fl_buffer_copy (buffer);
  shapeless->width = 0;
  if (!g_str_equal (key, "contents") || work->launches->len > 1 ||
      !fl_recipe_follow (work, shapeless, FL_PLANE_CONTENTS, NULL) ||
      fl_buffer_cells (shapeless) == fl_buffer_cells (buffer) ||
      fl_buffer_cells (buffer) != fl_buffer_cells (fl_case_buffer (work, 0)))
    return TRUE;
  return fl_guess_resize (work, signature,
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
fl_case_apply_setting (FlCase *work, const FlSignature *signature, const char *setting,
                       GError **error)
{
  g_autofree char *text = g_utf8_make_valid (setting, -1);
  FlLaunch *launch = fl_case_launch (work, 0);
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
    return fl_guess_resize (work, signature, value, error);
  if (*key == '\0' && g_strcmp0 (part, "seed") == 0)
    return set_seed (work, value, error);
  if ((buffer = fl_case_find_buffer (work, key)) >= 0)
    return set_buffer_key (work, signature, fl_case_buffer (work, buffer),
                           part != NULL ? part : "contents", value, error);
  for (guint i = 0; part == NULL && i < MIN (signature->slots->len, launch->arguments->len); i++)
    if (g_str_equal (fl_signature_slot (signature, i)->name, key))
      return fl_case_set_argument (work, launch, i, value, error);

  if (part == NULL && g_str_equal (key, "tolerance"))
    return set_tolerances (work, value, error);
  if (part == NULL && g_strv_contains ((const char *[]){ "global", "local", "offset", NULL }, key))
    return fl_launch_set_key (launch, key, value, error);
  return fl_fail (
      error, FL_ERROR_INPUT,
      _ ("“%s” is no argument or buffer, nor one of: kernel, global, local, offset, tolerance."),
      key);
}
