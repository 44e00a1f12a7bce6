#include "fl-launch-arguments.h"

#include "fl-launch.h"

static gboolean
is_released (const FlMemoryObject *object)
{
  FL_LOCK_RECORDER;

  return object->n_references == 0;
}

static FlObjectUse
make_use (FlMemoryObject *object)
{
  FlObjectUse use = { .object = object->owner,
                      .begin = object->offset,
                      .end = object->offset + object->size_bytes };

  if (!(object->flags & CL_MEM_WRITE_ONLY))
    use.flags |= FL_USE_READS;
  if (!(object->flags & CL_MEM_READ_ONLY))
    use.flags |= FL_USE_WRITES;
  if (object->pixel_bytes > 0)
    use.object = object;
  if (object->pixel_bytes > 0 && object->owner != object)
    use.flags |= FL_USE_HAS_GAPS;
  return use;
}

static gboolean
touch (const FlObjectUse *one, const FlObjectUse *other)
{
  return one->object == other->object && one->begin <= other->end && other->begin <= one->end;
}

/* Parts of one buffer that touch become one use, so that a kernel sees them alias as it did. */
static void
merge_use (GArray *uses, FlObjectUse use)
{
  guint place = uses->len;

  for (guint i = uses->len; i-- > 0;) {
    const FlObjectUse *other = &g_array_index (uses, FlObjectUse, i);

    if (!touch (other, &use))
      continue;
    use.flags |= other->flags;
    use.begin = MIN (use.begin, other->begin);
    use.end = MAX (use.end, other->end);
    g_array_remove_index (uses, i);
    place = i;
  }
  g_array_insert_val (uses, place, use);
}

static guint
find_use (GArray *uses, const FlObjectUse *part)
{
  guint index = 0;

  while (!touch (&g_array_index (uses, FlObjectUse, index), part))
    index++;
  return index;
}

/* A case cannot have an image share its storage with another argument. */
static gboolean
shares_image (GArray *uses, guint index)
{
  const FlObjectUse *use = &g_array_index (uses, FlObjectUse, index);

  for (guint i = 0; i < uses->len; i++) {
    const FlObjectUse *other = &g_array_index (uses, FlObjectUse, i);

    if (i != index && other->object->owner == use->object->owner && use->begin < other->end &&
        other->begin < use->end)
      return TRUE;
  }
  return FALSE;
}

static FlOmission
find_omission (const FlGiven *given)
{
  if (given->kind == FL_GIVEN_NOTHING || (given->object != NULL && is_released (given->object)))
    return FL_OMISSION_UNSET;
  if (given->kind == FL_GIVEN_POINTER)
    return FL_OMISSION_POINTER;
  if (given->object != NULL && !given->object->is_recordable)
    return FL_OMISSION_UNKNOWN_MEMORY;
  return FL_OMISSION_NONE;
}

static void
omit (FlLaunchArguments *self, FlOmission omission, guint argument)
{
  if (self->omission != FL_OMISSION_NONE)
    return;
  self->omission = omission;
  self->omitted_argument = argument;
}

static GVariant *
describe (FlLaunchArguments *self, GArray *uses, FlGiven given, guint index)
{
  g_autoptr (GBytes) value =
      given.kind == FL_GIVEN_VALUE ? g_bytes_ref (given.value) : g_bytes_new (NULL, 0);

  if (given.object != NULL) {
    FlObjectUse part = make_use (given.object);
    guint use = find_use (uses, &part);

    given.numbers[0] = use;
    given.numbers[1] = part.begin - g_array_index (uses, FlObjectUse, use).begin;
    given.numbers[2] = part.end - part.begin;
    if (shares_image (uses, use))
      omit (self, FL_OMISSION_UNKNOWN_MEMORY, index);
  }
  return g_variant_new ("(uttt@ay)", given.kind, given.numbers[0], given.numbers[1],
                        given.numbers[2],
                        g_variant_new_from_bytes (G_VARIANT_TYPE_BYTESTRING, value, TRUE));
}

FlLaunchArguments
fl_launch_arguments_take (FlQueuedCommand *launch, const FlProgramKernel *kernel)
{
  g_autoptr (GArray) uses = g_array_new (FALSE, FALSE, sizeof (FlObjectUse));
  guint count = MIN (kernel->arguments->len, FL_MAX_ARGUMENTS - 1);
  FlLaunchArguments self = { 0 };
  GVariantBuilder listed;

  for (guint i = 0; i < count; i++) {
    const FlGiven *given = &g_array_index (kernel->arguments, FlGiven, i);

    omit (&self, find_omission (given), i);
    if (given->object != NULL)
      merge_use (uses, make_use (given->object));
  }
  if (count < kernel->arguments->len)
    omit (&self, FL_OMISSION_TOO_LARGE, 0);
  if (kernel->has_hidden_pointers)
    omit (&self, FL_OMISSION_POINTER, 0);
  if (kernel->is_specialised)
    omit (&self, FL_OMISSION_SPECIALISED, 0);

  g_variant_builder_init (&listed, G_VARIANT_TYPE ("a" FL_GIVEN_TYPE));
  for (guint i = 0; i < count; i++)
    g_variant_builder_add_value (
        &listed, describe (&self, uses, g_array_index (kernel->arguments, FlGiven, i), i));
  self.given = g_variant_builder_end (&listed);
  for (guint i = 0; i < uses->len; i++)
    fl_queued_command_add_use (launch, g_array_index (uses, FlObjectUse, i));
  return self;
}
