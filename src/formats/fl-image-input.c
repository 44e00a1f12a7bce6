#include "fl-image-input.h"

#include "fl-recipe.h"
#include "fl-resize.h"

#include <glib/gi18n.h>

gboolean
fl_path_is_picture (const char *path)
{
  return g_regex_match_simple ("\\.(png|jpe?g|bmp)$", path, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

static gboolean
is_unwritten (const FlDraft *draft, const FlBuffer *buffer)
{
  const FlRecipe *recipe = fl_draft_get_recipe (draft, buffer, FL_PLANE_CONTENTS);
  const char *details;

  if (recipe->text == NULL)
    return recipe->values == NULL;
  return fl_recipe_split (recipe->text, &details) == FL_RECIPE_UNWRITTEN;
}

static gboolean
has_expected_values (const FlDraft *draft)
{
  for (guint i = 0; i < draft->work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (draft->work, i);
    const FlRecipe *expected = fl_draft_get_recipe (draft, buffer, FL_PLANE_EXPECTED);

    if (expected->text != NULL || expected->values != NULL)
      return TRUE;
  }
  return FALSE;
}

/* In a guessed launch, any large buffer may. The data of a case give way only if they are plainly a
 * picture, and no expected values depend on them. */
static gboolean
may_take_picture (const FlDraft *draft, const FlBuffer *buffer)
{
  gboolean has_colours = buffer->channels == 3 || buffer->channels == 4;

  if (fl_buffer_is_image (buffer) || is_unwritten (draft, buffer))
    return FALSE;
  if (!draft->follows_kernel)
    return has_colours && buffer->height > 1 && !has_expected_values (draft);
  return (has_colours || buffer->channels == 1) &&
         fl_buffer_cells (buffer) >= fl_extent_count (&draft->extent);
}

static const FlBuffer *
find_buffer_input (const FlDraft *draft)
{
  const FlBuffer *found = NULL;

  for (guint i = 0; draft->work->launches->len == 1 && i < draft->work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (draft->work, i);

    if (!may_take_picture (draft, buffer))
      continue;
    if (buffer->use == FL_USE_INPUT)
      return buffer;
    if (found == NULL)
      found = buffer;
  }
  return found;
}

const FlBuffer *
fl_draft_find_image_input (const FlDraft *draft)
{
  const FlBuffer *found = NULL;

  for (guint i = 0; i < draft->work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (draft->work, i);

    if (buffer->image.type != FL_IMAGE_2D)
      continue;
    if (buffer->use == FL_USE_INPUT)
      return buffer;
    if (found == NULL && !is_unwritten (draft, buffer))
      found = buffer;
  }
  return found != NULL ? found : find_buffer_input (draft);
}

static guint
count_two_dimensional_inputs (const FlCase *work)
{
  guint count = 0;

  for (guint i = 0; i < work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (work, i);

    count += buffer->use == FL_USE_INPUT && buffer->height > 1;
  }
  return count;
}

gboolean
fl_draft_awaits_picture (const FlDraft *draft)
{
  const FlBuffer *input = fl_draft_find_image_input (draft);

  if (input == NULL || !fl_draft_is_guessed (draft, input->name, "contents"))
    return FALSE;
  if (fl_buffer_is_image (input))
    return TRUE;
  if (input->height == 1)
    return FALSE;
  /* Two inputs of single numbers are more likely matrices. */
  return input->channels > 1 || count_two_dimensional_inputs (draft->work) == 1;
}

/* The picture's own depth, in a format that the kernel's functions can read. */
static FlImageFormat
choose_format (FlImageFormat guessed, FlImageFormat of_picture)
{
  gboolean is_deep = of_picture.type->element == FL_ELEMENT_USHORT;
  const char *type = of_picture.type->name;
  FlImageFormat format = guessed;

  if (guessed.type->class == FL_CHANNEL_UNSIGNED)
    type = is_deep ? "UNSIGNED_INT16" : "UNSIGNED_INT8";
  else if (guessed.type->class == FL_CHANNEL_SIGNED)
    type = is_deep ? "SIGNED_INT32" : "SIGNED_INT16";
  if (g_str_equal (guessed.order->name, "RGBA"))
    fl_image_format_parse ("RGBA", type, &format, NULL);
  return format;
}

/* A kernel that is given a photograph most likely writes one. */
static void
take_format (FlDraft *draft, FlBuffer *image, FlImageFormat format)
{
  FlImageFormat before = image->image.format;

  g_debug ("%s takes the format %s %s from its picture", image->name, format.order->name,
           format.type->name);
  for (guint i = 0; i < draft->work->buffers->len; i++) {
    FlBuffer *other = fl_case_buffer (draft->work, i);
    gboolean was_alike = other->image.format.order == before.order &&
                         other->image.format.type == before.type && other->width == image->width &&
                         other->height == image->height;

    if (was_alike && format.type->class == FL_CHANNEL_UNORM && is_unwritten (draft, other) &&
        fl_draft_is_guessed (draft, other->name, "format"))
      fl_buffer_set_image (other, other->image.type, format);
  }
  fl_buffer_set_image (image, image->image.type, format);
}

static void
drop_results (FlDraft *draft)
{
  for (guint i = 0; i < draft->work->buffers->len; i++) {
    FlBuffer *buffer = fl_case_buffer (draft->work, i);

    for (FlPlane plane = FL_PLANE_EXPECTED; plane < FL_N_PLANES; plane++)
      fl_recipe_set_text (fl_draft_get_recipe (draft, buffer, plane), NULL);
    if (buffer->allowance != FL_ALLOWANCE_TOLERANCE)
      buffer->allowance = FL_ALLOWANCE_NONE;
  }
}

static gboolean
take_shape (FlDraft *draft, GPtrArray *signatures, FlBuffer *image, const FlBuffer *read,
            GError **error)
{
  if (image->image.type == FL_IMAGE_2D && image->width > 0)
    return fl_draft_resize_image (draft, signatures, image,
                                  read->width - read->image.unused_columns, read->height, error);
  /* A picture that has as many rows as all the slices together fills them. */
  if (image->width != read->width || image->height != read->height || read->image.slices > 1) {
    image->width = read->width;
    image->height = read->height;
    image->image.slices = read->image.slices;
  }
  return TRUE;
}

/* An image that is shaped by its picture alone has no size yet for the outputs to be like. */
static void
settle_old_form (const FlDraft *draft, FlBuffer *image)
{
  const char *recipe = fl_draft_get_recipe (draft, image, FL_PLANE_CONTENTS)->text;
  g_autoptr (FlBuffer) old = fl_buffer_copy (image);
  g_autoptr (GError) error = NULL;

  if (image->width > 0 || recipe == NULL)
    return;
  if (!fl_recipe_read_form (draft, recipe, old, &error)) {
    g_debug ("The old size of %s is not known: %s", image->name, error->message);
    return;
  }
  image->width = old->width;
  image->height = old->height;
  image->image.slices = old->image.slices;
}

gboolean
fl_draft_set_image_file (FlDraft *draft, GPtrArray *signatures, FlBuffer *image, const char *path,
                         GError **error)
{
  g_autofree char *recipe = g_strconcat ("file ", path, NULL);
  g_autoptr (FlBuffer) read = fl_buffer_copy (image);
  g_autoptr (FlBuffer) unchanged = fl_buffer_copy (image);
  g_autoptr (GError) cause = NULL;
  gboolean takes_format =
      fl_path_is_picture (path) && fl_draft_is_guessed (draft, image->name, "format");

  read->width = 0;
  read->image.slices = 1;
  if (takes_format) {
    read->image.format = (FlImageFormat){ 0 };
    read->channels = 0;
  }
  if (!fl_recipe_read_form (draft, recipe, read, &cause)) {
    /* Raw bytes and flat arrays have no shape, but may fit the one that the image has. */
    if (fl_path_is_picture (path) || !fl_recipe_read_form (draft, recipe, unchanged, NULL)) {
      g_propagate_prefixed_error (error, g_steal_pointer (&cause), _ ("Image “%s”: "), image->name);
      return FALSE;
    }
  } else {
    settle_old_form (draft, image);
    if (takes_format)
      take_format (draft, image, choose_format (image->image.format, read->image.format));
    if (!take_shape (draft, signatures, image, read, error))
      return FALSE;
  }
  drop_results (draft);
  fl_recipe_set_text (fl_draft_get_recipe (draft, image, FL_PLANE_CONTENTS), recipe);
  fl_draft_set_guessed (draft, image->name, "contents", FALSE);
  fl_draft_set_guessed (draft, image->name, "shape", FALSE);
  return TRUE;
}
