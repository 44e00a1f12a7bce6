#include "fl-guess.h"

#include "fl-code.h"
#include "fl-guess-roles.h"
#include "fl-guess-sizes.h"
#include "fl-values.h"

#include <glib/gi18n.h>

typedef struct {
  FlDraft *draft;
  FlLaunch *launch;
  const FlSignature *signature;
  FlExtent extent;
} Guess;

/* Whole numbers get their values once the launch has all its arguments. */
static void
guess_floats (const char *name, FlType type, guint8 *place)
{
  double value = fl_code_matches (name, "(?i)^dt$|delta|eps|step") ? 0.125 : 0.5;

  for (guint i = 0; fl_element_is_float (type.element) && i < type.channels - type.padded; i++)
    fl_element_store (type.element, place, i, fl_element_from_double (type.element, value));
}

static void
guess_whole_numbers (const Guess *self)
{
  g_autoptr (GArray) scalars = fl_signature_list_scalars (self->signature);

  for (guint i = 0; i < scalars->len; i++) {
    const FlScalar *scalar = &g_array_index (scalars, FlScalar, i);

    if (fl_scalar_suits (scalar, self->launch) &&
        fl_scalar_is_guessed (scalar, self->signature, self->draft))
      fl_scalar_follow_role (scalar, self->launch, &self->extent);
  }
}

static void
add_struct (Guess *self, const FlSlot *slot)
{
  const FlStruct *layout = slot->type.fields;
  g_autofree guint8 *value = g_malloc0 (layout->size_bytes);

  for (guint i = 0; i < layout->n_fields; i++) {
    const FlField *field = &layout->fields[i];
    const char *dot = strrchr (field->name, '.');

    guess_floats (dot != NULL ? dot + 1 : field->name, field->type, value + field->offset_bytes);
    fl_draft_set_guessed (self->draft, slot->name, field->name, TRUE);
  }
  fl_launch_add_typed (self->launch, slot->type, value);
}

static gboolean
add_value (Guess *self, const FlSlot *slot, GError **error)
{
  g_autofree guint8 *value = NULL;

  if (slot->type.channels == 0 || fl_type_size (slot->type) > FL_MAX_VALUE_BYTES)
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("No value can be guessed for the argument “%s”, of type %s. Give its bytes "
                       "in a case file."),
                    slot->name, slot->type_name);
  if (slot->type.fields != NULL) {
    add_struct (self, slot);
    return TRUE;
  }
  value = g_malloc0 (fl_type_size (slot->type));
  if (slot->is_struct) {
    g_debug ("The fields of %s are not known, so its bytes are zeros", slot->name);
    fl_launch_add_value (self->launch, value, fl_type_size (slot->type));
  } else {
    guess_floats (slot->name, slot->type, value);
    fl_launch_add_typed (self->launch, slot->type, value);
  }
  fl_draft_set_guessed (self->draft, slot->name, NULL, TRUE);
  return TRUE;
}

static void
add_local_memory (Guess *self, const FlSlot *slot)
{
  guint64 items = MIN (fl_launch_count_group (self->launch), G_MAXINT);
  guint64 size_bytes = items * MAX (fl_type_size (slot->type), 1);

  fl_launch_add_local (self->launch, MIN (size_bytes, G_MAXINT));
  fl_draft_set_guessed (self->draft, slot->name, NULL, TRUE);
}

/* The default is the only kind of sampler that is defined for every image and coordinate. */
static void
add_sampler (Guess *self, const FlSlot *slot)
{
  FlSampler sampler = { .addressing = FL_ADDRESS_CLAMP_TO_EDGE, .filter = FL_FILTER_NEAREST };

  if (fl_code_matches (slot->name, "(?i)linear"))
    sampler.filter = FL_FILTER_LINEAR;
  sampler.normalized = fl_code_matches (slot->name, "(?i)(?<!un|non)norm");
  fl_launch_add_sampler (self->launch, sampler);
  fl_draft_set_guessed (self->draft, slot->name, NULL, TRUE);
}

static gboolean
holds_floats (FlType type)
{
  g_autoptr (GArray) lanes = fl_type_list_lanes (type);

  for (guint i = 0; i < lanes->len; i++)
    if (fl_element_is_float (g_array_index (lanes, FlLane, i).element))
      return TRUE;
  return FALSE;
}

/* Floats run to 1, as does a normalised channel. Other whole numbers are small, since they may be
 * used as indexes. */
guint64
fl_guess_greatest_value (const FlBuffer *buffer)
{
  const FlChannelType *channel = buffer->image.format.type;
  guint bits = 8 * fl_element_size (buffer->element);

  if (holds_floats (fl_buffer_get_type (buffer)))
    return 1;
  if (channel != NULL && channel->class == FL_CHANNEL_UNORM)
    return ((guint64) 1 << bits) - 1;
  if (channel != NULL && channel->class == FL_CHANNEL_SNORM)
    return ((guint64) 1 << (bits - 1)) - 1;
  if (buffer->element == FL_ELEMENT_UCHAR && buffer->fields == NULL)
    return 255;
  return FL_GUESSED_SIDE - 1;
}

static void
set_random (FlDraft *draft, const FlBuffer *buffer, guint64 greatest)
{
  g_autofree char *recipe = NULL;
  guint index = 0;

  g_ptr_array_find (draft->work->buffers, buffer, &index);
  recipe = g_strdup_printf ("random %u 0 %" G_GUINT64_FORMAT, index + 1, greatest);
  fl_recipe_set_text (fl_draft_get_recipe (draft, buffer, FL_PLANE_CONTENTS), recipe);
  fl_draft_set_guessed (draft, buffer->name, "contents", TRUE);
}

void
fl_guess_contents (FlDraft *draft, const FlBuffer *buffer)
{
  set_random (draft, buffer, fl_guess_greatest_value (buffer));
}

/* Only a buffer that is plainly never read is left unwritten: poison in one that is read would
 * accuse the kernel of what was our guess. */
static void
guess_use (const Guess *self, const FlSlot *slot, FlBuffer *buffer)
{
  gboolean never_reads = slot->kind == FL_SLOT_IMAGE ? slot->write_only : slot->hints.never_reads;
  gboolean is_read = fl_slot_is_input (slot) || !never_reads;

  buffer->use = fl_slot_is_input (slot) ? FL_USE_INPUT : FL_USE_OUTPUT;
  if (slot->hints.is_counter) {
    fl_recipe_set_text (fl_draft_get_recipe (self->draft, buffer, FL_PLANE_CONTENTS), "constant 0");
    fl_draft_set_guessed (self->draft, buffer->name, "contents", TRUE);
  } else if (is_read && slot->is_struct && buffer->fields == NULL) {
    /* Small bytes make finite floats, wherever the fields are. */
    set_random (self->draft, buffer, FL_GUESSED_SIDE - 1);
  } else if (is_read) {
    fl_guess_contents (self->draft, buffer);
  }
}

static FlBuffer *
guess_buffer (Guess *self, const FlSlot *slot)
{
  guint vector_width = slot->hints.vector_width;
  const guint64 *sides = self->extent.sides;
  FlType type = slot->type;

  if (type.channels == 0) {
    type = (FlType){ .element = FL_ELEMENT_UINT, .channels = 1 };
    fl_draft_set_guessed (self->draft, slot->name, "type", TRUE);
  }
  if (vector_width > 0 && type.channels == 1 && type.fields == NULL)
    type.channels = vector_width;
  return fl_draft_add_buffer (self->draft, slot->name, type, sides[0], sides[1] * sides[2]);
}

/* Every device that has images has these formats. They hold what a kernel writes unconverted. */
static FlImageFormat
guess_format (const FlSlot *slot)
{
  const char *order = strstr (slot->type_name, "_depth_") != NULL ? "DEPTH" : "RGBA";
  const char *type = "FLOAT";
  FlImageFormat format = { 0 };

  if (slot->channel_class == FL_CHANNEL_SIGNED)
    type = "SIGNED_INT32";
  else if (slot->channel_class == FL_CHANNEL_UNSIGNED)
    type = "UNSIGNED_INT32";
  fl_image_format_parse (order, type, &format, NULL);
  return format;
}

static FlBuffer *
guess_image (Guess *self, const FlSlot *slot)
{
  const FlLaunch *launch = self->launch;
  guint dimensions = fl_image_types[slot->image_type].dimensions;
  guint side = launch->dimensions == 3 ? FL_GUESSED_CUBE_SIDE : FL_GUESSED_SIDE;
  guint slices = dimensions == 3 ? FL_GUESSED_CUBE_SIDE : 1;
  FlBuffer *image = fl_draft_add_buffer (self->draft, slot->name, (FlType){ 0 }, side,
                                         dimensions > 1 ? side * slices : 1);

  if (dimensions == 1 && launch->dimensions == 1)
    image->width = launch->global_size[0];
  image->image.slices = slices;
  fl_buffer_set_image (image, slot->image_type, guess_format (slot));
  fl_draft_set_guessed (self->draft, slot->name, "format", TRUE);
  return image;
}

/* Two launches that name the same buffer share it. Returns -1 if there is none to share, and then
 * leaves a free name in @name. */
static int
find_shared (const FlCase *work, const FlSlot *slot, char **name)
{
  *name = g_strdup (slot->name);
  for (guint number = 2;; number++) {
    int index = fl_case_find_buffer (work, *name);

    if (index < 0 || fl_case_buffer (work, index)->image.type == slot->image_type)
      return index;
    fl_text_take (name, g_strdup_printf ("%s_%u", slot->name, number));
  }
}

static gboolean
add_memory_object (Guess *self, const FlSlot *slot, GError **error)
{
  FlCase *work = self->draft->work;
  gboolean is_image = slot->kind == FL_SLOT_IMAGE;
  g_autofree char *name = NULL;
  int index = find_shared (work, slot, &name);

  if (index < 0) {
    FlSlot renamed = *slot;
    FlBuffer *buffer;

    if (work->buffers->len >= FL_MAX_BUFFERS)
      return fl_fail (error, FL_ERROR_INPUT, _ ("A case may have up to %d buffers."),
                      FL_MAX_BUFFERS);
    index = (int) work->buffers->len;
    renamed.name = name;
    buffer = is_image ? guess_image (self, &renamed) : guess_buffer (self, &renamed);
    fl_draft_set_guessed (self->draft, name, "shape", TRUE);
    guess_use (self, slot, buffer);
  } else if (is_image && !slot->read_only && fl_case_buffer (work, index)->use == FL_USE_INPUT) {
    fl_case_buffer (work, index)->use = FL_USE_OUTPUT;
  }
  if (is_image)
    fl_launch_add_image (self->launch, index);
  else
    fl_launch_add_output (self->launch, index);
  return TRUE;
}

static gboolean
add_guessed_argument (Guess *self, const FlSlot *slot, GError **error)
{
  switch (slot->kind) {
  case FL_SLOT_VALUE:
    return add_value (self, slot, error);
  case FL_SLOT_LOCAL:
    add_local_memory (self, slot);
    return TRUE;
  case FL_SLOT_SAMPLER:
    add_sampler (self, slot);
    return TRUE;
  default:
    return add_memory_object (self, slot, error);
  }
}

gboolean
fl_guess_is_same_parameter (const FlSlot *one, const FlSlot *other)
{
  return fl_slot_equal (one, other) &&
         (one->kind != FL_SLOT_IMAGE ||
          (one->read_only == other->read_only && one->write_only == other->write_only));
}

/* Returns FALSE if the old launch has no such argument. */
static gboolean
keep_argument (FlLaunch *launch, const FlLaunch *old, const FlSignature *before, const FlSlot *slot)
{
  for (guint i = 0; i < MIN (before->slots->len, old->arguments->len); i++) {
    FlArgument argument = *fl_launch_argument (old, i);

    if (!fl_guess_is_same_parameter (fl_signature_slot (before, i), slot))
      continue;
    if (argument.kind == FL_ARGUMENT_VALUE) {
      const guint8 *value = old->values->data + argument.value_offset;

      argument.value_offset = launch->values->len;
      g_byte_array_append (launch->values, value, argument.size_bytes);
    }
    g_array_append_val (launch->arguments, argument);
    return TRUE;
  }
  return FALSE;
}

/* The old launch keeps only what the new one will take over, so that the rest can be dropped. */
static void
forget_changed_arguments (FlDraft *draft, FlLaunch *old, const FlSignature *signature,
                          const FlSignature *before)
{
  for (guint i = 0; i < old->arguments->len; i++) {
    const FlSlot *slot =
        before != NULL && i < before->slots->len ? fl_signature_slot (before, i) : NULL;
    gboolean kept = FALSE;

    for (guint j = 0; slot != NULL && j < signature->slots->len; j++)
      kept |= fl_guess_is_same_parameter (slot, fl_signature_slot (signature, j));
    if (kept)
      continue;
    if (slot != NULL && !fl_argument_is_buffer (fl_launch_argument (old, i)))
      fl_draft_forget_guesses (draft, slot->name);
    *fl_launch_argument (old, i) = (FlArgument){ .kind = FL_ARGUMENT_NULL };
  }
  fl_draft_drop_unused_buffers (draft);
}

static gboolean
fill_launch (Guess *self, const FlLaunch *old, const FlSignature *before, GError **error)
{
  const FlSignature *signature = self->signature;
  FlLaunch *launch = self->launch;
  gboolean has_old = old != NULL && before != NULL;

  launch->program = signature->program;
  fl_guess_sizes (signature, launch);
  if (has_old && old->dimensions == launch->dimensions) {
    memcpy (launch->global_size, old->global_size, sizeof old->global_size);
    memcpy (launch->local_size, old->local_size, sizeof old->local_size);
  } else {
    fl_draft_set_guessed (self->draft, "global", NULL, TRUE);
    fl_draft_set_guessed (self->draft, "local", NULL, signature->required_group[0] == 0);
  }
  self->extent = fl_guess_extent (signature, launch);
  for (guint i = 0; i < signature->slots->len; i++) {
    const FlSlot *slot = fl_signature_slot (signature, i);

    if (has_old && keep_argument (launch, old, before, slot))
      continue;
    if (!add_guessed_argument (self, slot, error))
      return FALSE;
  }
  guess_whole_numbers (self);
  return TRUE;
}

gboolean
fl_guess_launch (FlDraft *draft, guint index, const FlSignature *signature,
                 const FlSignature *before, GError **error)
{
  FlLaunch *old = index < draft->work->launches->len ? fl_case_launch (draft->work, index) : NULL;
  Guess self = { .draft = draft, .signature = signature };
  gboolean filled;

  if (!fl_signature_check_usable (signature, error))
    return FALSE;
  if (signature->slots->len > FL_MAX_ARGUMENTS)
    return fl_fail (error, FL_ERROR_INPUT, _ ("A launch may have up to %d arguments."),
                    FL_MAX_ARGUMENTS);
  g_debug ("Guessing a launch of %s", signature->name);
  if (old != NULL)
    forget_changed_arguments (draft, old, signature, before);
  if (draft->work->buffers->len == 0) {
    draft->extent = (FlExtent){ 0 };
    g_clear_pointer (&draft->fitted_to, g_free);
  }
  self.launch = fl_case_add_launch (draft->work, signature->name);
  filled = fill_launch (&self, old, before, error);
  if (filled && old != NULL)
    g_ptr_array_remove_index_fast (draft->work->launches, index);
  return filled;
}
