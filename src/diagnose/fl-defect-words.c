#include "fl-defect-words.h"

#include "fl-code.h"
#include "fl-text.h"

#include <glib/gi18n.h>

/* An address is a buffer's number and an offset, which borrows from the number when negative. */
#define OFFSET_BITS 48
#define PRIVATE_OFFSET_BITS 32

gboolean
fl_access_is_in_source (const FlAccess *self, const FlCase *work)
{
  g_autofree char *name = fl_code_name_file (fl_case_main_source (work)->name);

  return self->line > 0 &&
         (g_strcmp0 (self->file, name) == 0 || g_strcmp0 (self->file, "input.cl") == 0);
}

static char *
name_place (const FlAccess *access, const FlCase *work)
{
  if (access->line == 0)
    return g_strdup (_ ("the kernel"));
  return fl_access_is_in_source (access, work)
             ? g_strdup_printf (_ ("line %u"), access->line)
             : g_strdup_printf (_ ("line %u of %s"), access->line, access->file);
}

static char *
name_id (const guint64 id[3], const FlDefect *defect, const FlCase *work)
{
  g_autofree char *numbers = NULL;
  guint dimensions = id[2] > 0 ? 3 : id[1] > 0 ? 2 : 1;

  for (guint i = 0; i < work->launches->len; i++)
    if (g_strcmp0 (fl_case_launch (work, i)->kernel, defect->kernel) == 0)
      dimensions = MAX (dimensions, fl_case_launch (work, i)->dimensions);
  numbers = fl_format_sizes (id, dimensions, ",");
  return g_strdup_printf (dimensions > 1 ? "(%s)" : "%s", numbers);
}

/* A load's column is at the array's name, and a store's at the operator after its subscripts. */
static char *
find_array (const FlAccess *access, const FlCase *work, gboolean *is_flat)
{
  g_autofree char *line = fl_code_find_line (
      fl_case_main_source (work)->text, fl_access_is_in_source (access, work) ? NULL : access->file,
      fl_case_main_source (work)->name, access->line);
  g_autofree char *before = NULL, *element = NULL;

  if (line == NULL || access->column == 0 || access->column > strlen (line) ||
      !g_utf8_validate (line, access->column - 1, NULL))
    return NULL;
  before = g_strndup (line, access->column - 1);
  element = fl_code_find (line + access->column - 1, "^(\\w+\\s*(\\[(?:[^\\[\\]]|(?2))*\\])+)");
  if (element == NULL &&
      (element = fl_code_find (before, "(\\w+\\s*(\\[(?:[^\\[\\]]|(?2))*\\])+)(\\.\\w+)?\\s*$")) ==
          NULL)
    return NULL;
  *is_flat = fl_code_matches (element, "^\\w+\\s*(\\[(?:[^\\[\\]]|(?1))*\\])$");
  return fl_code_find (element, "^(\\w+)");
}

/* From an instruction such as "store <4 x float> …"; 0 if it is of another kind. */
static guint
measure_access (const FlAccess *access)
{
  g_autofree char *type = access->instruction != NULL
                              ? fl_code_find (access->instruction,
                                              "\\b(?:load|store) (?:volatile )?(<\\d+ x \\w+|\\w+)")
                              : NULL;
  guint lanes =
      type != NULL && *type == '<' ? CLAMP (g_ascii_strtoull (type + 1, NULL, 10), 1, 16) : 1;
  const char *scalar = type != NULL && strrchr (type, ' ') != NULL ? strrchr (type, ' ') + 1 : type;

  if (type == NULL)
    return 0;
  return (lanes == 3 ? 4 : lanes) * (*scalar == 'i'
                                         ? MIN (g_ascii_strtoull (scalar + 1, NULL, 10), 64) / 8
                                     : *scalar == 'f' ? 4
                                     : *scalar == 'd' ? 8
                                     : *scalar == 'h' ? 2
                                                      : 0);
}

static const FlSlot *
find_slot (const FlDefectScene *scene, const char *kernel, guint buffer)
{
  const FlSignature *signature = scene->signatures != NULL && kernel != NULL
                                     ? fl_signatures_find (scene->signatures, kernel, NULL)
                                     : NULL;

  for (guint i = 0; signature != NULL && signature->described && i < scene->work->launches->len;
       i++) {
    const FlLaunch *launch = fl_case_launch (scene->work, i);

    for (guint j = 0; g_str_equal (launch->kernel, kernel) &&
                      j < MIN (launch->arguments->len, signature->slots->len);
         j++)
      if (fl_argument_is_buffer (fl_launch_argument (launch, j)) &&
          fl_launch_argument (launch, j)->buffer == buffer &&
          fl_launch_argument (launch, j)->part_offset == 0)
        return fl_signature_slot (signature, j);
  }
  return NULL;
}

static gint64
divide_down (gint64 offset, guint size)
{
  return (offset - (offset < 0 ? (gint64) size - 1 : 0)) / size;
}

static char *
name_argument (const FlDefect *defect, const FlDefectScene *scene, guint index, gint64 offset)
{
  const FlBuffer *buffer = fl_case_buffer (scene->work, index);
  const FlSlot *slot = find_slot (scene, defect->kernel, index);
  guint size = slot != NULL && slot->type.channels > 0 ? fl_type_size (slot->type)
                                                       : fl_buffer_cell_size (buffer);
  g_autofree char *element = g_strdup_printf ("%s[%lld]", slot != NULL ? slot->name : buffer->name,
                                              (long long) divide_down (offset, size));
  gsize count = fl_buffer_size (buffer) / size;

  if (!g_str_has_prefix (defect->heading, "Invalid"))
    return g_steal_pointer (&element);
  return g_strdup_printf (
      ngettext ("%s, which has %zu element", "%s, which has %zu elements", fl_plural (count)),
      element, count);
}

static char *
name_memory (const FlDefect *defect, const FlDefectScene *scene)
{
  guint bits = defect->space == FL_SPACE_PRIVATE ? PRIVATE_OFFSET_BITS : OFFSET_BITS;
  guint64 base = (defect->address + ((guint64) 1 << (bits - 1))) >> bits << bits;
  gint64 offset = (gint64) (defect->address - base);
  guint size = measure_access (&defect->accesses[0]);
  gboolean is_flat = FALSE;
  g_autofree char *array = find_array (&defect->accesses[0], scene->work, &is_flat);

  for (guint i = 0; defect->space == FL_SPACE_GLOBAL && base != 0 && i < scene->work->buffers->len;
       i++)
    if (scene->addresses[i] == base)
      return name_argument (defect, scene, i, offset);
  if (array == NULL)
    return g_strdup (defect->space == FL_SPACE_LOCAL    ? _ ("local memory")
                     : defect->space == FL_SPACE_GLOBAL ? _ ("global memory")
                                                        : _ ("an array"));
  if (size == 0 || defect->space == FL_SPACE_UNKNOWN)
    return g_steal_pointer (&array);
  return is_flat ? g_strdup_printf ("%s[%lld]", array, (long long) divide_down (offset, size))
                 : g_strdup_printf (_ ("element %lld of %s"),
                                    (long long) divide_down (offset, size), array);
}

static void
describe_race (FlDefect *self, const FlCase *work, const char *place, const char *memory)
{
  const FlAccess *first = &self->accesses[0], *second = &self->accesses[1];
  g_autofree char *other_place = name_place (second, work),
                  *item = name_id (second->item, self, work);

  if (second->instruction == NULL) {
    self->text = g_strdup (_ ("a work-item ends without waiting for its asynchronous copy."));
    self->advice = g_strdup (_ ("Call wait_group_events() before using the data."));
    return;
  }
  self->text =
      g_strdup_printf (first->writes ? _ ("%s writes %s while work-item %s writes it at %s.")
                                     : _ ("%s reads %s while work-item %s writes it at %s."),
                       place, memory, item, other_place);
  if (first->line == second->line && (first->writes || first->column == second->column))
    self->advice =
        g_strdup (_ ("Give each work-item a place of its own, or use an atomic function."));
  else if (memcmp (first->group, second->group, sizeof first->group) != 0)
    self->advice = g_strdup (_ ("They are in different work-groups, which no barrier can order: "
                                "use two launches, or write to another buffer."));
  else
    self->advice = g_strdup_printf (
        self->space == FL_SPACE_LOCAL ? _ ("Put %s between them.")
                                      : _ ("Put %s between them, or write to another buffer."),
        self->space == FL_SPACE_LOCAL ? "barrier(CLK_LOCAL_MEM_FENCE)"
                                      : "barrier(CLK_GLOBAL_MEM_FENCE)");
}

static void
describe_stray (FlDefect *self, const char *place, const char *item, const char *memory)
{
  if (strstr (self->heading, "aligned") != NULL) {
    self->text = g_strdup_printf (
        _ ("%s uses a pointer that is not aligned to its type, in work-item %s."), place, item);
    self->advice = g_strdup (_ ("Use vload and vstore instead of casting the pointer."));
    return;
  }
  self->text = g_strdup_printf (self->accesses[0].writes ? _ ("at %s, work-item %s writes %s.")
                                                         : _ ("at %s, work-item %s reads %s."),
                                place, item, memory);
  self->advice = g_strdup (
      _ ("Test the index against the size, and mind work-items that only round the launch up."));
}

static void
describe_divergence (FlDefect *self, const FlCase *work, const char *place)
{
  g_autofree char *group = name_id (self->accesses[0].group, self, work);

  self->text =
      self->awaited > 0
          ? g_strdup_printf (
                _ ("only %u of the %u work-items of group %s reach the barrier at %s."),
                self->arrived, self->awaited, group, place)
          : g_strdup_printf (_ ("the work-items of group %s do not all meet at %s."), group, place);
  self->advice =
      g_strdup (_ ("Let every work-item reach every barrier, and test conditions after it."));
}

void
fl_defects_describe (GPtrArray *defects, const FlDefectScene *scene)
{
  for (guint i = 0; i < defects->len; i++) {
    FlDefect *self = g_ptr_array_index (defects, i);
    g_autofree char *place = name_place (&self->accesses[0], scene->work),
                    *item = name_id (self->accesses[0].item, self, scene->work),
                    *memory = name_memory (self, scene);

    if (self->cause == FL_CAUSE_RACE) {
      describe_race (self, scene->work, place, memory);
    } else if (self->cause == FL_CAUSE_OUT_OF_BOUNDS) {
      describe_stray (self, place, item, memory);
    } else if (self->cause == FL_CAUSE_BARRIER_DIVERGENCE) {
      describe_divergence (self, scene->work, place);
    } else {
      self->text =
          g_str_has_prefix (self->heading, "Uninitialized value")
              ? g_strdup_printf (_ ("what %s writes to %s comes from memory that was never set."),
                                 place, memory)
              : g_strdup_printf (
                    _ ("a branch or an index at %s depends on memory that was never set."), place);
      self->advice = g_strdup (_ ("Set variables, local memory and buffers before reading them; "
                                  "even 0 times garbage can be NaN."));
    }
  }
}
