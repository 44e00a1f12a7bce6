#include "fl-defect-words.h"

#include "fl-text.h"

#include "fl-element.h"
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
name_item (const FlAccess *access, const FlDefect *defect)
{
  g_autofree char *id = name_id (access->item, defect);

  if (access->lacks_item)
    return g_strdup (_ ("another work-item"));
  return g_strdup_printf (_ ("work-item %s"), id);
}

static char *
name_element (const FlDefect *self)
{
  const FlTarget *target = &self->target;
  g_autoptr (GString) subscripted = g_string_new (target->name);
  gsize count = target->size[0];
  g_autofree char *element = NULL;

  for (guint axis = 0; axis < target->dimensions; axis++)
    g_string_append_printf (subscripted, "[%lld]", (long long) target->index[axis]);
  if (self->size_bytes > 0 && self->size_bytes != target->element_bytes)
    element = g_strdup_printf (ngettext ("%u byte at %s", "%u bytes at %s", self->size_bytes),
                               self->size_bytes, subscripted->str);
  else
    element = g_strdup (subscripted->str);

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
  case FL_TARGET_VARIABLE:
    return g_strdup (target->name);
  case FL_TARGET_ELEMENT:
    return name_element (self);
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

static char *
describe_race (const FlDefect *self, const char *place, const char *target)
{
  g_autofree char *other_place = name_place (&self->accesses[1]);
  g_autofree char *item = name_item (&self->accesses[0], self);
  g_autofree char *other_item = name_item (&self->accesses[1], self);
  g_autofree char *clause = NULL;

  if (self->is_unawaited_copy && self->accesses[1].line == 0)
    return g_strdup (_ ("a work-item ends without waiting for its asynchronous copy."));
  if (self->is_unawaited_copy)
    return g_strdup_printf (_ ("%s reads %s without waiting for the asynchronous copy at %s."),
                            place, target, other_place);
  clause = g_strdup_printf (self->accesses[0].writes ? _ ("%s writes %s while %s writes it at %s.")
                                                     : _ ("%s reads %s while %s writes it at %s."),
                            place, target, other_item, other_place);
  if (self->accesses[0].lacks_item)
    return g_steal_pointer (&clause);
  return g_strdup_printf (_ ("in %s, %s"), item, clause);
}

static char *
describe_misalignment (const FlDefect *self, const char *place, const char *item)
{
  if (self->size_bytes == 0)
    return g_strdup_printf (
        _ ("%s uses a pointer that is not aligned to its type, in work-item %s."), place, item);
  return g_strdup_printf (_ ("at %s, work-item %s accesses %u bytes from byte %lld of %s, which is "
                             "not aligned for that."),
                          place, item, self->size_bytes, (long long) self->target.offset_bytes,
                          self->target.name);
}

static char *
describe_access (const FlDefect *self, const char *place, const char *item, const char *target)
{
  if (self->target.kind == FL_TARGET_INNER_ELEMENT)
    return g_strdup_printf (
        _ ("at %s, work-item %s gives %s the subscript %lld, where the last is %llu."), place, item,
        self->target.name, (long long) self->target.index[0],
        (unsigned long long) self->target.size[0] - 1);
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

/* Oclgrind sees where such a value ends up, and the checker where it comes from. */
static char *
describe_unwritten (const FlDefect *self, const char *place, const char *item, const char *target)
{
  if (self->lacks_result)
    return g_strdup_printf (
        _ ("%s defines %s(), which work-item %s leaves without a return value."), place,
        self->operation, item);
  if (self->heading == NULL)
    return g_strdup_printf (_ ("at %s, work-item %s reads %s, which nothing has written."), place,
                            item, target);
  if (g_str_has_prefix (self->heading, "Uninitialized value"))
    return g_strdup_printf (_ ("what %s writes to %s comes from memory that was never set."), place,
                            target);
  return g_strdup_printf (_ ("a branch or an index at %s depends on memory that was never set."),
                          place);
}

static char *
describe_overflow (const FlDefect *self, const char *place, const char *item)
{
  if (!self->has_operands)
    return g_strdup_printf (_ ("at %s, the result of “%s” in work-item %s does not fit its type."),
                            place, self->operation, item);
  return g_strdup_printf (
      _ ("at %s, work-item %s computes %lld %s %lld, which does not fit its type."), place, item,
      (long long) self->operands[0], self->operation, (long long) self->operands[1]);
}

static char *
describe_conversion (const FlDefect *self, const char *place, const char *item)
{
  g_autofree char *number = fl_element_format (
      FL_ELEMENT_FLOAT, fl_element_from_double (FL_ELEMENT_FLOAT, self->converted));

  return g_strdup_printf (_ ("at %s, work-item %s converts %s to %s."), place, item, number,
                          self->operation);
}

static gboolean
is_clamp (const FlDefect *self)
{
  return g_strcmp0 (self->operation, "clamp") == 0;
}

char *
fl_defect_describe (const FlDefect *self)
{
  g_autofree char *place = name_place (&self->accesses[0]);
  g_autofree char *item = name_id (self->accesses[0].item, self);
  g_autofree char *target = name_target (self);

  switch (self->fault) {
  case FL_FAULT_OUTSIDE:
    return describe_access (self, place, item, target);
  case FL_FAULT_MISALIGNED:
    return describe_misalignment (self, place, item);
  case FL_FAULT_RACE:
  case FL_FAULT_RACE_OF_GROUPS:
    return describe_race (self, place, target);
  case FL_FAULT_UNWRITTEN:
    return describe_unwritten (self, place, item, target);
  case FL_FAULT_UNSET:
    return g_strdup_printf (self->is_declaration
                                ? _ ("%s declares %s, which is then used before all of it is set.")
                                : _ ("%s uses %s before it is set."),
                            place, target);
  case FL_FAULT_OVERFLOW:
    return describe_overflow (self, place, item);
  case FL_FAULT_DIVISION_BY_ZERO:
    return g_strdup_printf (_ ("at %s, the divisor of “%s” is 0 in work-item %s."), place,
                            self->operation, item);
  case FL_FAULT_CONVERSION:
    return describe_conversion (self, place, item);
  case FL_FAULT_UNSPECIFIED:
    return g_strdup_printf (
        is_clamp (self) ? _ ("at %s, work-item %s gives %s() its bounds in the wrong order.")
                        : _ ("at %s, work-item %s gives %s() a NaN."),
        place, item, self->operation);
  case FL_FAULT_BEYOND_24_BITS:
    return g_strdup_printf (_ ("at %s, work-item %s gives %s() more than 24 bits."), place, item,
                            self->operation);
  case FL_FAULT_IMAGE_FORMAT:
    return g_strdup_printf (_ ("%s calls %s() on %s, whose channels are of another type."), place,
                            self->operation, target);
  case FL_FAULT_SAMPLER:
    return g_strdup_printf (_ ("%s calls %s() on %s with a sampler that does not suit the call."),
                            place, self->operation, target);
  default:
    return describe_divergence (self, place);
  }
}

static char *
advise_on_race (const FlDefect *self)
{
  if (self->is_unawaited_copy)
    return g_strdup (_ ("Call wait_group_events() before using the data."));
  if (is_in_image (self))
    return g_strdup (_ ("Let only one work-item write each pixel, and read from another image."));
  if (self->has_two_writers && self->accesses[0].line == self->accesses[1].line)
    return g_strdup (_ ("Give each work-item a place of its own, or use an atomic function."));
  if (self->fault == FL_FAULT_RACE_OF_GROUPS)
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
  if (is_in_image (self) && self->accesses[0].writes)
    return _ ("Test the coordinates against the image’s size before writing.");
  if (is_in_image (self))
    return _ ("Test the coordinates against the image’s size, or read through a sampler with "
              "CLK_ADDRESS_CLAMP_TO_EDGE.");
  if (self->space == FL_SPACE_LOCAL || self->space == FL_SPACE_PRIVATE ||
      self->target.kind == FL_TARGET_INNER_ELEMENT)
    return _ ("Make the array larger, or test the index against its size.");
  return _ ("Test the index against the size, and mind work-items that only round the launch up.");
}

char *
fl_defect_advise (const FlDefect *self)
{
  static const char *const advice[FL_N_FAULTS] = {
    [FL_FAULT_MISALIGNED] = N_ ("Use vload and vstore instead of casting the pointer."),
    [FL_FAULT_UNWRITTEN] = N_ ("Set variables, local memory and buffers before reading them; "
                               "even 0 times garbage can be NaN."),
    [FL_FAULT_UNSET] = N_ ("Give the variable a value where it is declared."),
    [FL_FAULT_OVERFLOW] = N_ ("Compute in an unsigned type, which wraps, or in a wider one."),
    [FL_FAULT_DIVISION_BY_ZERO] = N_ ("Test the divisor first, in every lane of a vector."),
    [FL_FAULT_CONVERSION] = N_ ("Use a conversion that ends in _sat, or clamp the number first."),
    [FL_FAULT_UNSPECIFIED] = N_ ("Use fmin() and fmax(), which pass over a NaN."),
    [FL_FAULT_BEYOND_24_BITS] = N_ ("Use * instead."),
    [FL_FAULT_IMAGE_FORMAT] =
        N_ ("Use the image functions that end in i for signed whole numbers, in ui for unsigned "
            "ones, and in f for all other formats; or change the image’s format."),
    [FL_FAULT_SAMPLER] = N_ ("Filter linearly only with read_imagef() and float coordinates, and "
                             "repeat only with normalized ones."),
    [FL_FAULT_DIVERGENCE] =
        N_ ("Let every work-item reach every barrier, and test conditions after it."),
  };

  if (self->cause == FL_CAUSE_RACE)
    return advise_on_race (self);
  if (self->fault == FL_FAULT_OUTSIDE)
    return g_strdup (advise_on_access (self));
  if (self->lacks_result)
    return g_strdup (_ ("Return a value on every path through the function."));
  if (is_clamp (self))
    return g_strdup (_ ("Give the lower bound first."));
  return g_strdup (_ (advice[self->fault]));
}
