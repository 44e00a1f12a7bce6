#include "fl-resize.h"

#include "fl-code.h"
#include "fl-guess-sizes.h"
#include "fl-recipe.h"

#include <glib/gi18n.h>

typedef struct {
  guint64 width;
  guint64 height;
} Size;

typedef struct {
  FlDraft *draft;
  GPtrArray *signatures;
  Size before;
  Size after;
} Resizing;

static guint64
count_cells (Size size)
{
  return size.width * size.height;
}

static Size
get_size (const FlBuffer *buffer)
{
  return (Size){ .width = buffer->width - buffer->image.unused_columns, .height = buffer->height };
}

static gboolean
has_old_size (const Resizing *self, const FlBuffer *buffer)
{
  Size size = get_size (buffer);

  if (!fl_buffer_is_image (buffer))
    return count_cells (size) == count_cells (self->before);
  return size.width == self->before.width && size.height == self->before.height &&
         buffer->image.slices == 1;
}

static gboolean
resize_buffer (const Resizing *self, FlBuffer *buffer, GError **error)
{
  Size size = self->after;

  if (fl_buffer_is_image (buffer) && fl_image_types[buffer->image.type].dimensions == 1)
    size = (Size){ .width = count_cells (size), .height = 1 };
  size.width += buffer->image.unused_columns;
  if (!fl_check_buffer_size (count_cells (size), error) ||
      !fl_check_buffer_size (count_cells (size) * fl_buffer_cell_size (buffer), error))
    return FALSE;
  buffer->width = size.width;
  buffer->height = size.height;
  return TRUE;
}

static guint64
resize_number (const Resizing *self, const char *name, guint64 value)
{
  gboolean names_height = fl_code_matches (name, "(?i)(^|[._])[hm]$|height|rows|(^|\\.)ny$");
  gboolean names_width =
      fl_code_matches (name, "(?i)(^|[._])w$|width|cols|pitch|stride|(^|\\.)nx$");

  /* In a flat buffer, the width and the count are one number. */
  if (value == self->before.width && names_width)
    return self->after.width;
  if (value == count_cells (self->before))
    return count_cells (self->after);
  if (value == self->before.height && names_height)
    return self->after.height;
  return value == self->before.width ? self->after.width : value;
}

/* Whole numbers that equal the old width, height or count are taken to mean them. */
static void
resize_value (const Resizing *self, const char *name, FlType type, guint8 *place)
{
  guint64 first;

  if (type.channels == 0 || type.channels > 2 || fl_element_is_float (type.element))
    return;
  first = fl_element_load (type.element, place, 0);
  if (type.channels == 1) {
    fl_element_store (type.element, place, 0, resize_number (self, name, first));
  } else if (first == self->before.width &&
             fl_element_load (type.element, place, 1) == self->before.height) {
    fl_element_store (type.element, place, 0, self->after.width);
    fl_element_store (type.element, place, 1, self->after.height);
  }
}

static void
resize_arguments (const Resizing *self, FlLaunch *launch, const FlSignature *signature)
{
  for (guint i = 0; i < MIN (signature->slots->len, launch->arguments->len); i++) {
    const FlArgument *argument = fl_launch_argument (launch, i);
    const FlStruct *layout = argument->type.fields;
    guint8 *value;

    if (argument->kind != FL_ARGUMENT_VALUE)
      continue;
    value = launch->values->data + argument->value_offset;
    if (layout == NULL) {
      resize_value (self, fl_signature_slot (signature, i)->name, argument->type, value);
      continue;
    }
    for (guint j = 0; j < layout->n_fields; j++) {
      const FlField *field = &layout->fields[j];

      resize_value (self, field->name, field->type, value + field->offset_bytes);
    }
  }
}

static guint64
round_up (guint64 size, guint64 step)
{
  return step > 1 ? (size + step - 1) / step * step : size;
}

/* Whether the launch has so many work-items along @axis, or that rounded up to whole groups. */
static gboolean
covers (const FlLaunch *launch, guint axis, guint64 size)
{
  return launch->global_size[axis] == size ||
         launch->global_size[axis] == round_up (size, launch->local_size[axis]);
}

/* A kernel that tests no bounds would be blamed for spare work-items. A local size that a person
 * chose is left alone, and the launch is refused if it does not divide. */
static void
fit_groups (const Resizing *self, FlLaunch *launch, const FlSignature *signature)
{
  gboolean is_guessed = fl_draft_is_guessed (self->draft, "local", NULL);
  gboolean is_required = signature->required_group[0] > 0;

  if (is_guessed) {
    g_autoptr (FlLaunch) fresh = fl_launch_new ();

    fl_guess_sizes (signature, fresh);
    if (fresh->dimensions == launch->dimensions)
      memcpy (launch->local_size, fresh->local_size, sizeof launch->local_size);
  }
  if (fl_launch_has_whole_groups (launch))
    return;
  if (is_required || signature->hints.tests_bounds) {
    g_debug ("Rounding the global size of %s up to whole groups", launch->kernel);
    fl_launch_round_up (launch);
  } else if (is_guessed) {
    g_debug ("Making the groups of %s divide its global size", launch->kernel);
    fl_guess_dividing_group (signature, launch);
  }
}

static void
resize_launch (const Resizing *self, FlLaunch *launch, gboolean only_if_covering)
{
  const FlSignature *signature =
      fl_signatures_find_in_program (self->signatures, launch->program, launch->kernel, NULL);
  gboolean covers_grid =
      covers (launch, 0, self->before.width) && covers (launch, 1, self->before.height);

  if (signature == NULL)
    return;
  resize_arguments (self, launch, signature);
  if (launch->dimensions == 2 && (covers_grid || !only_if_covering)) {
    launch->global_size[0] = self->after.width;
    launch->global_size[1] = self->after.height;
  } else if (launch->dimensions == 1 && covers (launch, 0, count_cells (self->before))) {
    launch->global_size[0] = count_cells (self->after);
  } else if (launch->dimensions == 1 && covers (launch, 0, self->before.height)) {
    launch->global_size[0] = self->after.height;
  } else if (launch->dimensions == 1 && !only_if_covering) {
    launch->global_size[0] =
        launch->global_size[0] * self->after.height / MAX (self->before.height, 1);
  } else {
    g_debug ("The launch of %s does not follow the size of the data", launch->kernel);
    return;
  }
  fit_groups (self, launch, signature);
}

static void
move_extent (const Resizing *self)
{
  fl_extent_follow (&self->draft->extent, (guint64[]){ self->before.width, self->before.height },
                    (guint64[]){ self->after.width, self->after.height });
}

gboolean
fl_draft_resize (FlDraft *draft, GPtrArray *signatures, const FlBuffer *like, guint width,
                 guint height, GError **error)
{
  FlLaunch *launch = fl_case_launch (draft->work, 0);
  const guint64 *sides = draft->extent.sides;
  Resizing self = { .draft = draft,
                    .signatures = signatures,
                    .before = { .width = sides[0], .height = sides[1] },
                    .after = { .width = width, .height = height } };

  if (draft->work->launches->len > 1 || draft->work->buffers->len == 0 || launch->dimensions > 2)
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("A size applies only to a single launch in one or two dimensions."));
  if (like != NULL || sides[0] == 0)
    self.before = get_size (like != NULL ? like : fl_case_buffer (draft->work, 0));
  for (guint i = 0; i < draft->work->buffers->len; i++) {
    FlBuffer *buffer = fl_case_buffer (draft->work, i);

    if (has_old_size (&self, buffer) && !resize_buffer (&self, buffer, error))
      return FALSE;
  }
  resize_launch (&self, launch, FALSE);
  move_extent (&self);
  return TRUE;
}

gboolean
fl_draft_has_fixed_contents (const FlDraft *draft, const FlBuffer *buffer)
{
  const FlRecipe *recipe = fl_draft_get_recipe (draft, buffer, FL_PLANE_CONTENTS);
  const char *details;
  FlRecipeKind kind;

  if (recipe->text == NULL)
    return recipe->values != NULL;
  kind = fl_recipe_split (recipe->text, &details);
  return kind == FL_RECIPE_FILE || kind == FL_RECIPE_VALUES;
}

/* With two pictures of one size, the outputs keep that size until both have been replaced. */
static gboolean
shares_size_with_data (const Resizing *self, const FlBuffer *image)
{
  for (guint i = 0; i < self->draft->work->buffers->len; i++) {
    const FlBuffer *other = fl_case_buffer (self->draft->work, i);

    if (other != image && other->use == FL_USE_INPUT && has_old_size (self, other) &&
        fl_draft_has_fixed_contents (self->draft, other))
      return TRUE;
  }
  return FALSE;
}

gboolean
fl_draft_resize_image (FlDraft *draft, GPtrArray *signatures, FlBuffer *image, guint width,
                       guint height, GError **error)
{
  Resizing self = {
    .draft = draft,
    .signatures = signatures,
    .before = get_size (image),
    .after = { .width = width, .height = height },
  };

  if (self.before.width == width && self.before.height == height) {
    move_extent (&self);
    return TRUE;
  }
  if (shares_size_with_data (&self, image)) {
    g_debug ("Only %s changes its size, since another input has data of the old one", image->name);
    return resize_buffer (&self, image, error);
  }
  for (guint i = 0; i < draft->work->buffers->len; i++) {
    FlBuffer *buffer = fl_case_buffer (draft->work, i);

    if (!has_old_size (&self, buffer))
      continue;
    if (!resize_buffer (&self, buffer, error))
      return FALSE;
    /* What an output held before a captured launch has the old size. */
    if (buffer != image && fl_draft_has_fixed_contents (draft, buffer))
      fl_recipe_set_text (fl_draft_get_recipe (draft, buffer, FL_PLANE_CONTENTS), "constant 0");
  }
  for (guint i = 0; i < draft->work->launches->len; i++)
    if (!fl_case_launch (draft->work, i)->planted)
      resize_launch (&self, fl_case_launch (draft->work, i), TRUE);
  move_extent (&self);
  return TRUE;
}
