#include "fl-realise.h"

#include "fl-beside.h"
#include "fl-includes.h"
#include "fl-recipe.h"

#include <glib/gi18n.h>

static gboolean
follow_recipes (FlDraft *draft, FlBuffer *buffer, GError **error)
{
  /* Twice, since a later plane's file may give the shape that an earlier recipe needs. */
  for (guint i = 0; i < 2 * FL_N_PLANES; i++) {
    FlRecipe *recipe = fl_draft_get_recipe (draft, buffer, i % FL_N_PLANES);

    if (recipe->text != NULL && recipe->values == NULL &&
        !fl_recipe_follow (draft, buffer, recipe, error)) {
      g_prefix_error (error, fl_buffer_is_image (buffer) ? _ ("Image “%s”: ") : _ ("Buffer “%s”: "),
                      buffer->name);
      return fl_error_add_place (error, draft->path, recipe->line);
    }
  }
  return TRUE;
}

static gboolean
check_image (const FlBuffer *buffer, GError **error)
{
  const FlImage *image = &buffer->image;
  const FlImageTypeInfo *info = &fl_image_types[image->type];

  if (image->format.order == NULL || buffer->width == 0)
    return fl_fail (error, FL_ERROR_INPUT, _ ("The image “%s” needs a format and a shape."),
                    buffer->name);
  if (info->dimensions == 1 && buffer->height > 1)
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("The image “%s” is of type %s, so its shape is one number."), buffer->name,
                    info->id);
  if (info->dimensions == 2 && image->slices > 1)
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("The image “%s” is of type %s, so its shape is two numbers."), buffer->name,
                    info->id);
  if (image->from_buffer && image->type != FL_IMAGE_2D && image->type != FL_IMAGE_1D_BUFFER)
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("The image “%s” is of type %s, which cannot be made from a buffer."),
                    buffer->name, info->id);
  if (image->unused_columns > 0 && (!image->from_buffer || image->type != FL_IMAGE_2D))
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("The image “%s” has row padding, so it needs “type: 2d” and “from-buffer: "
                       "on”."),
                    buffer->name);
  return TRUE;
}

static gboolean
check_buffer (const FlDraft *draft, const FlBuffer *buffer, GError **error)
{
  const FlRecipe *recipes = fl_draft_get_buffer (draft, buffer)->recipes;
  const FlCase *work = draft->work;
  gboolean needs_planes =
      buffer->allowance == FL_ALLOWANCE_BOUNDS || buffer->allowance == FL_ALLOWANCE_ALTERNATIVES;
  int fed = buffer->feeds != NULL ? fl_case_find_buffer (work, buffer->feeds) : -1;

  if (fl_buffer_is_image (buffer) && !check_image (buffer, error))
    return FALSE;
  if (buffer->channels == 0 || buffer->width == 0)
    return fl_fail (error, FL_ERROR_INPUT, _ ("The buffer “%s” needs a type and a shape."),
                    buffer->name);
  for (FlPlane plane = 0; plane < FL_N_PLANES; plane++)
    if (recipes[plane].values != NULL &&
        g_bytes_get_size (recipes[plane].values) != fl_buffer_size (buffer))
      return fl_fail (error, FL_ERROR_INPUT,
                      ngettext ("The buffer “%s” has %zu byte, but its values have %zu.",
                                "The buffer “%s” has %zu bytes, but its values have %zu.",
                                fl_plural (fl_buffer_size (buffer))),
                      buffer->name, fl_buffer_size (buffer),
                      g_bytes_get_size (recipes[plane].values));
  if (needs_planes &&
      (recipes[FL_PLANE_EXPECTED].values == NULL || recipes[FL_PLANE_PERMITTED].values == NULL ||
       recipes[FL_PLANE_PERMITTED + 1].values == NULL))
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("The allowance of “%s” needs expected, permitted-1 and permitted-2."),
                    buffer->name);
  if (buffer->feeds != NULL &&
      (fed < 0 || buffer->use != FL_USE_OUTPUT ||
       fl_buffer_size (fl_case_buffer (work, fed)) != fl_buffer_size (buffer)))
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("“%s” cannot feed “%s”: an output feeds a buffer of the same size."),
                    buffer->name, buffer->feeds);
  if (recipes[FL_PLANE_EXPECTED].values != NULL && buffer->use != FL_USE_OUTPUT)
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("“%s” has expected values, so its role must be output."), buffer->name);
  return TRUE;
}

static gboolean
check_total (const FlDraft *draft, GError **error)
{
  g_autofree char *limit = fl_format_bytes (FL_MAX_CASE_BYTES);

  return fl_case_get_size (draft->work) <= FL_MAX_CASE_BYTES ||
         fl_fail_at (error, draft->path, 0,
                     _ ("The buffers together are larger than the limit of %s."), limit);
}

/* An owner's group is that of the last launch to be given the buffer. */
static void
find_groups (FlCase *work)
{
  for (guint i = 0; i < work->launches->len; i++) {
    const FlLaunch *launch = fl_case_launch (work, i);

    for (guint j = 0; j < launch->arguments->len && !launch->planted; j++) {
      const FlArgument *argument = fl_launch_argument (launch, j);
      FlBuffer *buffer;

      if (!fl_argument_is_buffer (argument))
        continue;
      buffer = fl_case_buffer (work, argument->buffer);
      for (guint axis = 0; axis < 2; axis++)
        buffer->owners.group_size[axis] = MIN (launch->local_size[axis], G_MAXINT);
    }
  }
}

/* A planted fault changes an image's bytes, so its launch may take any image as a buffer. */
static gboolean
check_image_arguments (const FlDraft *draft, const FlLaunch *launch, GError **error)
{
  for (guint i = 0; i < launch->arguments->len && !launch->planted; i++) {
    const FlArgument *argument = fl_launch_argument (launch, i);
    const FlBuffer *buffer;

    if (!fl_argument_is_buffer (argument) || argument->as_image)
      continue;
    buffer = fl_case_buffer (draft->work, argument->buffer);
    if (fl_buffer_is_image (buffer) && !fl_image_has_buffer (&buffer->image))
      return fl_fail_at (error, draft->path, launch->line,
                         _ ("“%1$s” is an image that is not made from a buffer. Pass it as “image "
                            "%1$s”."),
                         buffer->name);
  }
  return TRUE;
}

FlCase *
fl_draft_get_outline (const FlDraft *self, GError **error)
{
  FlCase *work = fl_includes_expand_all (self, NULL, error);

  if (work == NULL)
    return NULL;
  work->origin = g_strdup (self->path);
  /* An image whose file has yet to give it a format would be no valid part of a case. */
  for (guint i = 0; i < work->buffers->len; i++)
    if (fl_case_buffer (work, i)->image.format.order == NULL)
      fl_case_buffer (work, i)->image = (FlImage){ .type = FL_IMAGE_NONE };
  return work;
}

FlDraft *
fl_draft_resolve (const FlDraft *self, GError **error)
{
  g_autoptr (FlDraft) whole = fl_draft_copy (self);
  FlCase *work;

  if (!check_total (whole, error))
    return NULL;
  work = fl_includes_expand_all (self, NULL, error);
  if (work == NULL)
    return NULL;
  fl_case_unref (whole->work);
  whole->work = work;

  for (guint i = 0; i < work->launches->len; i++)
    if (!check_image_arguments (whole, fl_case_launch (work, i), error))
      return NULL;
  for (guint i = 0; i < work->buffers->len; i++)
    if (!follow_recipes (whole, fl_case_buffer (work, i), error) || !check_total (whole, error))
      return NULL;
  for (guint i = 0; i < work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (work, i);

    if (!check_buffer (whole, buffer, error)) {
      fl_error_add_place (error, whole->path, fl_draft_get_buffer (whole, buffer)->line);
      return NULL;
    }
  }
  return g_steal_pointer (&whole);
}

FlTest *
fl_draft_realise (const FlDraft *self, GError **error)
{
  g_autoptr (FlDraft) whole = fl_draft_resolve (self, error);
  FlTest *test;

  if (whole == NULL)
    return NULL;
  test = fl_test_new (whole->work);
  test->work->origin = g_strdup (self->path);
  test->expected_is_computed = self->bundled != NULL;
  for (guint i = 0; i < whole->buffers->len; i++) {
    const FlRecipe *recipes = g_array_index (whole->buffers, FlBufferDraft, i).recipes;
    FlResults results = {
      .expected = recipes[FL_PLANE_EXPECTED].values,
      .recorded = recipes[FL_PLANE_RECORDED].values,
      .permitted = { recipes[FL_PLANE_PERMITTED].values, recipes[FL_PLANE_PERMITTED + 1].values },
    };

    fl_buffer_set_contents (fl_case_buffer (test->work, i), recipes[FL_PLANE_CONTENTS].values);
    fl_results_set (&test->results[i], &results);
  }
  find_groups (test->work);
  return test;
}

static void
add_path (GPtrArray *paths, const char *path)
{
  if (path != NULL)
    g_ptr_array_add (paths, g_strdup (path));
}

void
fl_draft_list_files (const FlDraft *self, GPtrArray *paths)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (FlCase) expanded = fl_includes_expand_all (self, paths, &error);

  if (expanded == NULL)
    g_debug ("Not every included file is listed: %s", error->message);
  for (guint i = 0; i < self->work->programs->len; i++)
    for (guint j = 0; j < fl_case_program (self->work, i)->sources->len; j++)
      add_path (paths, fl_draft_get_source_path (self, (FlSourceId){ .program = i, .index = j }));
  add_path (paths, self->reference_path);

  for (guint i = 0; i < self->buffers->len; i++) {
    for (FlPlane plane = 0; plane < FL_N_PLANES; plane++) {
      const char *recipe = g_array_index (self->buffers, FlBufferDraft, i).recipes[plane].text;
      g_autofree char *path = NULL;
      const char *name;

      if (recipe != NULL && fl_recipe_split (recipe, &name) == FL_RECIPE_FILE)
        path = fl_beside_find (self, name);
      add_path (paths, path);
    }
  }
}
