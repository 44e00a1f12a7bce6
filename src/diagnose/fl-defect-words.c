#include "fl-defect-words.h"

#include "fl-element.h"
#include "fl-text.h"

#include <glib/gi18n.h>

/* What the sentences are filled with. These are numbers and names from the source, and never words,
 * so that they suit any language. It owns all. */
typedef struct {
  char *line;   /* "7", or "7 (helper.cl)". */
  char *item;   /* "5", or "(1, 0)". */
  char *target; /* "tile[1][0]", or only a name; NULL if it is not known. */
} Names;

static void
names_clear (Names *self)
{
  g_free (self->line);
  g_free (self->item);
  g_free (self->target);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Names, names_clear)

char *
fl_format_line_number (guint line, const char *file)
{
  g_autofree char *name = NULL;

  if (line == 0)
    return g_strdup ("?");
  if (file == NULL)
    return g_strdup_printf ("%u", line);
  /* A #line directive may give the whole path on the machine that built the program. */
  name = g_path_get_basename (file);
  return g_strdup_printf ("%u (%s)", line, name);
}

static char *
format_line (const FlAccess *access)
{
  return fl_format_line_number (access->line, access->in_main_source ? NULL : access->file);
}

static char *
format_id (const guint64 id[3], const FlDefect *defect)
{
  g_autofree char *numbers = NULL;
  guint dimensions = MAX (defect->dimensions, 1);

  for (guint axis = dimensions; axis < 3; axis++)
    if (id[axis] > 0)
      dimensions = axis + 1;
  numbers = fl_format_sizes (id, dimensions, ", ");
  return g_strdup_printf (dimensions > 1 ? "(%s)" : "%s", numbers);
}

static char *
format_target (const FlTarget *target)
{
  GString *text;

  if (target->kind != FL_TARGET_ELEMENT)
    return g_strdup (target->name);
  text = g_string_new (target->name);
  for (guint axis = 0; axis < target->dimensions; axis++)
    g_string_append_printf (text, "[%lld]", (long long) target->index[axis]);
  return g_string_free (text, FALSE);
}

static char *
format_pixel (const FlTarget *target)
{
  GString *text = g_string_new ("(");

  for (guint axis = 0; axis < target->dimensions; axis++)
    g_string_append_printf (text, "%s%lld", axis > 0 ? ", " : "", (long long) target->index[axis]);
  g_string_append_c (text, ')');
  return g_string_free (text, FALSE);
}

static gboolean
is_in_image (const FlDefect *self)
{
  return self->target.kind == FL_TARGET_IMAGE || self->target.kind == FL_TARGET_PIXEL;
}

static gboolean
is_clamp (const FlDefect *self)
{
  return g_strcmp0 (self->operation, "clamp") == 0;
}

/* What the target's name and subscripts leave unsaid. */
static void
add_target_details (GString *text, const FlDefect *self)
{
  const FlTarget *target = &self->target;
  gboolean has_other_size = self->size_bytes > 0 && self->size_bytes != target->element_bytes;

  if (target->kind == FL_TARGET_FLAT_ELEMENT) {
    fl_text_add_sentence (text, _ ("It is element %lld, counted from the start of the array."),
                          (long long) target->index[0]);
  } else if (target->kind == FL_TARGET_ELEMENT && has_other_size) {
    fl_text_add_sentence (
        text,
        ngettext ("The access covers %u byte.", "The access covers %u bytes.", self->size_bytes),
        self->size_bytes);
  } else if (target->kind == FL_TARGET_PIXEL && target->size[0] == 0) {
    g_autofree char *pixel = format_pixel (target);

    /* Translators: %s is a position, such as (3, 4). */
    fl_text_add_sentence (text, _ ("It is pixel %s."), pixel);
  }
}

static char *
describe_unawaited_copy (const FlDefect *self, const Names *names)
{
  g_autofree char *copy_line = format_line (&self->accesses[1]);

  if (self->accesses[1].line == 0 || names->target == NULL)
    return g_strdup (_ ("A work-item ends without waiting for its asynchronous copy."));
  return g_strdup_printf (
      /* Translators: a line's number; an element, such as tile[3]; and another line's number. */
      _ ("Line %s reads %s without waiting for the asynchronous copy at line %s."), names->line,
      names->target, copy_line);
}

/* The checker does not always know one of the two work-items. */
static char *
describe_race (const FlDefect *self, const Names *names)
{
  g_autofree char *other_line = format_line (&self->accesses[1]);
  g_autofree char *other_item = format_id (self->accesses[1].item, self);
  gboolean writes = self->accesses[0].writes;

  if (self->is_unawaited_copy)
    return describe_unawaited_copy (self, names);
  if (names->target == NULL)
    return g_strdup_printf (
        writes
            ? _ ("At line %s, work-item %s writes memory that work-item %s also writes at line %s.")
            : _ ("At line %s, work-item %s reads memory while work-item %s writes it at line %s."),
        names->line, names->item, other_item, other_line);
  if (self->accesses[0].lacks_item)
    return g_strdup_printf (
        writes ? _ ("At line %s, a work-item writes %s while work-item %s writes it at line %s.")
               : _ ("At line %s, a work-item reads %s while work-item %s writes it at line %s."),
        names->line, names->target, other_item, other_line);
  if (self->accesses[1].lacks_item)
    return g_strdup_printf (
        writes
            ? _ ("At line %s, work-item %s writes %s while another work-item writes it at line %s.")
            : _ ("At line %s, work-item %s reads %s while another work-item writes it at line %s."),
        names->line, names->item, names->target, other_line);
  return g_strdup_printf (
      /* Translators: here and in similar sentences, a line is a number, a work-item is an id such
       * as 5 or (1, 0), and what is read or written is a name from the source, such as tile[3]. */
      writes ? _ ("At line %s, work-item %s writes %s while work-item %s writes it at line %s.")
             : _ ("At line %s, work-item %s reads %s while work-item %s writes it at line %s."),
      names->line, names->item, names->target, other_item, other_line);
}

static char *
describe_misalignment (const FlDefect *self, const Names *names)
{
  if (self->size_bytes == 0)
    return g_strdup_printf (
        _ ("At line %s, work-item %s uses a pointer that is not aligned to its type."), names->line,
        names->item);
  return g_strdup_printf (ngettext ("At line %s, work-item %s accesses %u byte from byte %lld of "
                                    "%s, which is not aligned for that.",
                                    "At line %s, work-item %s accesses %u bytes from byte %lld of "
                                    "%s, which is not aligned for that.",
                                    self->size_bytes),
                          names->line, names->item, self->size_bytes,
                          (long long) self->target.offset_bytes, self->target.name);
}

static char *
describe_stray_pixel (const FlDefect *self, const Names *names)
{
  g_autofree char *pixel = format_pixel (&self->target);
  g_autofree char *size = fl_format_sizes (self->target.size, self->target.dimensions, "×");
  gboolean writes = self->accesses[0].writes;

  if (self->target.size[0] == 0)
    return g_strdup_printf (writes ? _ ("At line %s, work-item %s writes outside image %s.")
                                   : _ ("At line %s, work-item %s reads outside image %s."),
                            names->line, names->item, names->target);
  return g_strdup_printf (
      writes ? _ ("At line %s, work-item %s writes pixel %s of image %s, whose size is %s.")
             : _ ("At line %s, work-item %s reads pixel %s of image %s, whose size is %s."),
      names->line, names->item, pixel, names->target, size);
}

static char *
describe_stray_element (const FlDefect *self, const Names *names)
{
  gsize count = self->target.size[0];
  const char *format;

  if (self->accesses[0].writes)
    format = ngettext ("At line %s, work-item %s writes %s, but %s has %zu element.",
                       "At line %s, work-item %s writes %s, but %s has %zu elements.",
                       fl_plural (count));
  else
    format =
        ngettext ("At line %s, work-item %s reads %s, but %s has %zu element.",
                  "At line %s, work-item %s reads %s, but %s has %zu elements.", fl_plural (count));
  return g_strdup_printf (format, names->line, names->item, names->target, self->target.name,
                          count);
}

static char *
describe_stray_access (const FlDefect *self, const Names *names)
{
  const FlTarget *target = &self->target;
  gboolean writes = self->accesses[0].writes;

  if (names->target == NULL)
    return g_strdup_printf (writes ? _ ("At line %s, work-item %s writes out of bounds.")
                                   : _ ("At line %s, work-item %s reads out of bounds."),
                            names->line, names->item);
  if (is_in_image (self))
    return describe_stray_pixel (self, names);
  if (target->kind == FL_TARGET_INNER_ELEMENT)
    return g_strdup_printf (
        _ ("At line %s, work-item %s gives %s the subscript %lld, where the last is %llu."),
        names->line, names->item, target->name, (long long) target->index[0],
        (unsigned long long) target->size[0] - 1);
  if (target->kind == FL_TARGET_ELEMENT && target->size[0] > 0)
    return describe_stray_element (self, names);
  return g_strdup_printf (writes ? _ ("At line %s, work-item %s writes %s out of bounds.")
                                 : _ ("At line %s, work-item %s reads %s out of bounds."),
                          names->line, names->item, names->target);
}

static char *
describe_divergence (const FlDefect *self, const Names *names)
{
  g_autofree char *group = format_id (self->accesses[0].group, self);

  if (self->awaited == 0)
    return g_strdup_printf (_ ("The work-items of group %s do not all meet at line %s."), group,
                            names->line);
  return g_strdup_printf (
      ngettext ("Only %u of the %u work-items of group %s reaches the barrier at line %s.",
                "Only %u of the %u work-items of group %s reach the barrier at line %s.",
                self->arrived),
      self->arrived, self->awaited, group, names->line);
}

/* Oclgrind sees where such a value ends up, and the checker where it comes from. */
static char *
describe_unwritten (const FlDefect *self, const Names *names)
{
  if (self->lacks_result)
    return g_strdup_printf (_ ("At line %s, work-item %s leaves %s() without a return value."),
                            names->line, names->item, self->operation);
  if (self->heading == NULL)
    return g_strdup_printf (_ ("At line %s, work-item %s reads %s, which nothing has written."),
                            names->line, names->item, names->target);
  if (!g_str_has_prefix (self->heading, "Uninitialized value"))
    return g_strdup_printf (
        _ ("A branch or an index at line %s depends on memory that was never set."), names->line);
  if (names->target == NULL)
    return g_strdup_printf (
        _ ("The value that is written at line %s comes from memory that was never set."),
        names->line);
  return g_strdup_printf (
      _ ("The value that is written to %s at line %s comes from memory that was never set."),
      names->target, names->line);
}

static char *
describe_unset (const FlDefect *self, const Names *names)
{
  return g_strdup_printf (
      self->is_declaration
          ? _ ("At line %s, the kernel declares %s, which is then used before all of it is set.")
          : _ ("At line %s, the kernel uses %s before it is set."),
      names->line, names->target);
}

static char *
describe_overflow (const FlDefect *self, const Names *names)
{
  if (!self->has_operands)
    return g_strdup_printf (
        _ ("At line %s, the result of “%s” in work-item %s does not fit its type."), names->line,
        self->operation, names->item);
  return g_strdup_printf (
      /* Translators: “%lld %s %lld” is a sum or a product, such as 65536 * 65536. */
      _ ("At line %s, work-item %s computes %lld %s %lld, which does not fit its type."),
      names->line, names->item, (long long) self->operands[0], self->operation,
      (long long) self->operands[1]);
}

static char *
describe_conversion (const FlDefect *self, const Names *names)
{
  guint64 bits = fl_element_from_double (FL_ELEMENT_FLOAT, self->converted);
  g_autofree char *number = fl_element_format (FL_ELEMENT_FLOAT, bits);

  /* Translators: the last two are a number and a type, such as int. */
  return g_strdup_printf (_ ("At line %s, work-item %s converts %s to %s."), names->line,
                          names->item, number, self->operation);
}

static char *
describe_unspecified (const FlDefect *self, const Names *names)
{
  const char *format = _ ("At line %s, work-item %s gives %s() a NaN.");

  if (self->fault == FL_FAULT_BEYOND_24_BITS)
    format = _ ("At line %s, work-item %s gives %s() more than 24 bits.");
  else if (is_clamp (self))
    format = _ ("At line %s, work-item %s gives %s() its bounds in the wrong order.");
  return g_strdup_printf (format, names->line, names->item, self->operation);
}

static char *
describe_image_call (const FlDefect *self, const Names *names)
{
  return g_strdup_printf (
      self->fault == FL_FAULT_IMAGE_FORMAT
          ? _ ("At line %s, the kernel calls %s() on image %s, whose channels are of another type.")
          : _ ("At line %s, the kernel calls %s() on image %s with a sampler that does not suit "
               "the call."),
      names->line, self->operation, names->target);
}

static char *
describe_division (const FlDefect *self, const Names *names)
{
  return g_strdup_printf (_ ("At line %s, the divisor of “%s” is 0 in work-item %s."), names->line,
                          self->operation, names->item);
}

char *
fl_defect_describe (const FlDefect *self)
{
  static char *(*const describe[FL_N_FAULTS]) (const FlDefect *, const Names *) = {
    [FL_FAULT_OUTSIDE] = describe_stray_access,
    [FL_FAULT_MISALIGNED] = describe_misalignment,
    [FL_FAULT_RACE] = describe_race,
    [FL_FAULT_RACE_OF_GROUPS] = describe_race,
    [FL_FAULT_UNWRITTEN] = describe_unwritten,
    [FL_FAULT_UNSET] = describe_unset,
    [FL_FAULT_OVERFLOW] = describe_overflow,
    [FL_FAULT_DIVISION_BY_ZERO] = describe_division,
    [FL_FAULT_CONVERSION] = describe_conversion,
    [FL_FAULT_UNSPECIFIED] = describe_unspecified,
    [FL_FAULT_BEYOND_24_BITS] = describe_unspecified,
    [FL_FAULT_IMAGE_FORMAT] = describe_image_call,
    [FL_FAULT_SAMPLER] = describe_image_call,
    [FL_FAULT_DIVERGENCE] = describe_divergence,
  };
  g_auto (Names) names = { .line = format_line (&self->accesses[0]),
                           .item = format_id (self->accesses[0].item, self),
                           .target = format_target (&self->target) };
  g_autofree char *sentence = describe[self->fault](self, &names);
  GString *text = g_string_new (sentence);

  if (self->fault != FL_FAULT_MISALIGNED)
    add_target_details (text, self);
  return g_string_free (text, FALSE);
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
    return g_strdup (_ ("No barrier can order work-items of different work-groups. Use two "
                        "launches, or write to another buffer."));
  if (self->space == FL_SPACE_LOCAL)
    return g_strdup_printf (_ ("Put %s between the two accesses."), "barrier(CLK_LOCAL_MEM_FENCE)");
  return g_strdup_printf (_ ("Put %s between the two accesses, or write to another buffer."),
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
  return _ ("Test the index against the buffer’s size. A launch that is rounded up to whole "
            "work-groups has extra work-items.");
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
    [FL_FAULT_DIVISION_BY_ZERO] = N_ ("Test the divisor first, in every component of a vector."),
    [FL_FAULT_CONVERSION] = N_ ("Use a conversion that ends in _sat, or clamp the number first."),
    [FL_FAULT_UNSPECIFIED] = N_ ("Use fmin() and fmax(), which ignore a NaN."),
    [FL_FAULT_BEYOND_24_BITS] = N_ ("Use * instead."),
    [FL_FAULT_IMAGE_FORMAT] =
        N_ ("Use the image functions that end in i for signed integers, in ui for unsigned "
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
