#include "fl-defect-words.h"

#include "fl-text.h"

#include <glib/gi18n.h>

static char *
name_place (const FlAccess *access)
{
  if (access->line == 0)
    return g_strdup (_ ("the kernel"));
  if (access->in_main_source)
    return g_strdup_printf (_ ("line %u"), access->line);
  return g_strdup_printf (_ ("line %u of %s"), access->line, access->file);
}

static char *
name_id (const guint64 id[3], const FlDefect *defect)
{
  g_autofree char *numbers = NULL;
  guint dimensions = MAX (defect->dimensions, 1);

  for (guint axis = dimensions; axis < 3; axis++)
    if (id[axis] > 0)
      dimensions = axis + 1;
  numbers = fl_format_sizes (id, dimensions, ",");
  return g_strdup_printf (dimensions > 1 ? "(%s)" : "%s", numbers);
}

static char *
name_element (const FlTarget *target)
{
  g_autofree char *element =
      g_strdup_printf ("%s[%lld]", target->name, (long long) target->index[0]);
  gsize count = target->size[0];

  if (count == 0)
    return g_steal_pointer (&element);
  return g_strdup_printf (
      ngettext ("%s, which has %zu element", "%s, which has %zu elements", fl_plural (count)),
      element, count);
}

static char *
name_pixel (const FlTarget *target)
{
  g_autoptr (GString) pixel = g_string_new (NULL);
  g_autofree char *size = fl_format_sizes (target->size, target->dimensions, "×");

  for (guint axis = 0; axis < target->dimensions; axis++)
    g_string_append_printf (pixel, "%s%lld", axis > 0 ? "," : "", (long long) target->index[axis]);
  if (target->size[0] == 0)
    return g_strdup_printf (_ ("pixel (%s) of image %s"), pixel->str, target->name);
  return g_strdup_printf (_ ("pixel (%s) of image %s, whose size is %s"), pixel->str, target->name,
                          size);
}

static char *
name_target (const FlDefect *self)
{
  const FlTarget *target = &self->target;

  switch (target->kind) {
  case FL_TARGET_ARRAY:
    return g_strdup (target->name);
  case FL_TARGET_ELEMENT:
    return name_element (target);
  case FL_TARGET_FLAT_ELEMENT:
    return g_strdup_printf (_ ("element %lld of %s"), (long long) target->index[0], target->name);
  case FL_TARGET_IMAGE:
    return g_strdup_printf (_ ("image %s"), target->name);
  case FL_TARGET_PIXEL:
    return name_pixel (target);
  default:
    break;
  }
  if (self->space == FL_SPACE_LOCAL)
    return g_strdup (_ ("local memory"));
  return g_strdup (self->space == FL_SPACE_GLOBAL ? _ ("global memory") : _ ("an array"));
}

static gboolean
is_in_image (const FlDefect *self)
{
  return self->target.kind == FL_TARGET_IMAGE || self->target.kind == FL_TARGET_PIXEL;
}

static gboolean
is_unawaited_copy (const FlDefect *self)
{
  return self->accesses[1].instruction == NULL;
}

static gboolean
is_misaligned (const FlDefect *self)
{
  return strstr (self->heading, "aligned") != NULL;
}

static char *
describe_race (const FlDefect *self, const char *place, const char *target)
{
  g_autofree char *other_place = name_place (&self->accesses[1]);
  g_autofree char *other_item = name_id (self->accesses[1].item, self);

  if (is_unawaited_copy (self))
    return g_strdup (_ ("a work-item ends without waiting for its asynchronous copy."));
  return g_strdup_printf (self->accesses[0].writes
                              ? _ ("%s writes %s while work-item %s writes it at %s.")
                              : _ ("%s reads %s while work-item %s writes it at %s."),
                          place, target, other_item, other_place);
}

static char *
describe_access (const FlDefect *self, const char *place, const char *target)
{
  g_autofree char *item = name_id (self->accesses[0].item, self);

  if (self->wrong_function != NULL)
    return g_strdup_printf (_ ("%s calls %s() on %s, whose channels are of another type."), place,
                            self->wrong_function, target);
  if (is_misaligned (self))
    return g_strdup_printf (
        _ ("%s uses a pointer that is not aligned to its type, in work-item %s."), place, item);
  if (self->target.kind == FL_TARGET_IMAGE && self->accesses[0].writes)
    return g_strdup_printf (_ ("at %s, work-item %s writes outside %s."), place, item, target);
  return g_strdup_printf (self->accesses[0].writes ? _ ("at %s, work-item %s writes %s.")
                                                   : _ ("at %s, work-item %s reads %s."),
                          place, item, target);
}

static char *
describe_divergence (const FlDefect *self, const char *place)
{
  g_autofree char *group = name_id (self->accesses[0].group, self);

  if (self->awaited == 0)
    return g_strdup_printf (_ ("the work-items of group %s do not all meet at %s."), group, place);
  return g_strdup_printf (_ ("only %u of the %u work-items of group %s reach the barrier at %s."),
                          self->arrived, self->awaited, group, place);
}

char *
fl_defect_describe (const FlDefect *self)
{
  g_autofree char *place = name_place (&self->accesses[0]);
  g_autofree char *target = name_target (self);

  if (self->cause == FL_CAUSE_RACE)
    return describe_race (self, place, target);
  if (self->cause == FL_CAUSE_OUT_OF_BOUNDS || self->cause == FL_CAUSE_IMAGE_ACCESS)
    return describe_access (self, place, target);
  if (self->cause == FL_CAUSE_BARRIER_DIVERGENCE)
    return describe_divergence (self, place);
  if (g_str_has_prefix (self->heading, "Uninitialized value"))
    return g_strdup_printf (_ ("what %s writes to %s comes from memory that was never set."), place,
                            target);
  return g_strdup_printf (_ ("a branch or an index at %s depends on memory that was never set."),
                          place);
}

static char *
advise_on_race (const FlDefect *self)
{
  const FlAccess *first = &self->accesses[0];
  const FlAccess *second = &self->accesses[1];

  if (is_unawaited_copy (self))
    return g_strdup (_ ("Call wait_group_events() before using the data."));
  if (is_in_image (self))
    return g_strdup (_ ("Let only one work-item write each pixel, and read from another image."));
  if (first->line == second->line && (first->writes || first->column == second->column))
    return g_strdup (_ ("Give each work-item a place of its own, or use an atomic function."));
  if (memcmp (first->group, second->group, sizeof first->group) != 0)
    return g_strdup (_ ("They are in different work-groups, which no barrier can order: "
                        "use two launches, or write to another buffer."));
  if (self->space == FL_SPACE_LOCAL)
    return g_strdup_printf (_ ("Put %s between them."), "barrier(CLK_LOCAL_MEM_FENCE)");
  return g_strdup_printf (_ ("Put %s between them, or write to another buffer."),
                          "barrier(CLK_GLOBAL_MEM_FENCE)");
}

static const char *
advise_on_access (const FlDefect *self)
{
  if (self->wrong_function != NULL)
    return _ ("Use the image functions that end in i for signed whole numbers, in ui for unsigned "
              "ones, and in f for all other formats; or change the image’s format.");
  if (is_misaligned (self))
    return _ ("Use vload and vstore instead of casting the pointer.");
  if (is_in_image (self) && self->accesses[0].writes)
    return _ ("Test the coordinates against the image’s size before writing.");
  if (is_in_image (self))
    return _ ("Test the coordinates against the image’s size, or read through a sampler with "
              "CLK_ADDRESS_CLAMP_TO_EDGE.");
  return _ ("Test the index against the size, and mind work-items that only round the launch up.");
}

char *
fl_defect_advise (const FlDefect *self)
{
  if (self->cause == FL_CAUSE_RACE)
    return advise_on_race (self);
  if (self->cause == FL_CAUSE_OUT_OF_BOUNDS || self->cause == FL_CAUSE_IMAGE_ACCESS)
    return g_strdup (advise_on_access (self));
  if (self->cause == FL_CAUSE_BARRIER_DIVERGENCE)
    return g_strdup (_ ("Let every work-item reach every barrier, and test conditions after it."));
  return g_strdup (_ ("Set variables, local memory and buffers before reading them; "
                      "even 0 times garbage can be NaN."));
}
