#include "fl-part.h"

#include "fl-kernel-facts.h"
#include "fl-strict.h"
#include "fl-variants.h"

static guint64
group_side (const FlLaunch *launch, guint axis)
{
  return axis < launch->dimensions ? MAX (launch->local_size[axis], 1) : 1;
}

static guint64
groups_along (const FlLaunch *launch, guint axis)
{
  return axis < launch->dimensions ? MAX (launch->global_size[axis] / group_side (launch, axis), 1)
                                   : 1;
}

gboolean
fl_part_is_possible (const FlCase *work)
{
  const FlLaunch *launch = fl_case_launch (work, 0);

  /* Its calls for ids and sizes could not be rewritten. */
  if (fl_case_has_spirv (work))
    return FALSE;
  for (guint axis = 0; axis < launch->dimensions; axis++)
    if (launch->global_size[axis] % group_side (launch, axis) != 0)
      return FALSE;
  if (fl_case_may_name (work, "get_global_linear_id"))
    return FALSE;
  return launch->local_size[0] > 0 || !fl_case_find_facts (work, NULL).uses_groups;
}

gboolean
fl_case_has_one_launch (const FlCase *work)
{
  for (guint i = 1; i < work->launches->len; i++)
    if (!fl_case_launch (work, i)->planted)
      return FALSE;
  return TRUE;
}

guint64
fl_part_count_groups (const FlCase *work)
{
  const FlLaunch *launch = fl_case_launch (work, 0);

  return groups_along (launch, 0) * groups_along (launch, 1) * groups_along (launch, 2);
}

FlPart
fl_part_around (const FlCase *work, guint64 group, guint64 items)
{
  const FlLaunch *launch = fl_case_launch (work, 0);
  guint64 room = items / fl_launch_count_group (launch);
  FlPart part = { .count = { 1, 1, 1 } };

  /* Growing every way keeps neighbours together, and with them their races. */
  for (guint turn = 0; turn < 3 * 40 && room >= 2; turn++) {
    guint64 *count = &part.count[turn % 3];

    if (*count < groups_along (launch, turn % 3))
      room /= 2;
    *count = MIN (2 * *count, groups_along (launch, turn % 3));
  }
  for (guint axis = 0; axis < 3; axis++) {
    guint64 along = groups_along (launch, axis), centre = group % along;

    part.first[axis] = MIN (centre - MIN (centre, part.count[axis] / 2), along - part.count[axis]);
    group /= along;
  }
  return part;
}

guint64
fl_part_find_group (const FlCase *work, const FlWorkItem *item)
{
  const FlLaunch *launch = fl_case_launch (work, 0);
  guint64 group = 0;

  for (guint axis = launch->dimensions; axis-- > 0;)
    group = group * groups_along (launch, axis) +
            (item->id[axis] - launch->global_offset[axis]) / group_side (launch, axis);
  return MIN (group, fl_part_count_groups (work) - 1);
}

/* It has no launch if it is not known. */
static FlWorkItem
find_writer (const FlFrame *frame, const FlCheck *check)
{
  gsize offset_bytes = check->diff.first_wrong_cell * fl_buffer_cell_size (check->diff.buffer);

  if (frame->report == NULL || check->is_input)
    return (FlWorkItem){ 0 };
  return fl_checked_case_find_item (
      frame->report->checked,
      fl_check_report_find_writer (frame->report, check->buffer, offset_bytes, NULL));
}

guint64
fl_part_guess_group (const FlCase *work, const FlFrame *frame)
{
  const FlLaunch *launch = fl_case_launch (work, 0);

  for (guint i = 0; frame != NULL && i < frame->checks->len; i++) {
    const FlCheck *check = fl_frame_check (frame, i);
    const FlBuffer *buffer = check->diff.buffer;
    gsize cell = check->diff.first_wrong_cell, row = cell / buffer->width;
    FlWorkItem writer = find_writer (frame, check);
    guint64 id[2] = { 0 };

    if (check->diff.cells_wrong == 0)
      continue;
    if (writer.launch != NULL)
      return fl_part_find_group (work, &writer);
    if (check->guard != FL_GUARD_NONE)
      return check->guard == FL_GUARD_AFTER ? fl_part_count_groups (work) - 1 : 0;
    if (fl_owners_find (&check->owners, buffer, cell, id) > 0)
      return MIN (id[1] / group_side (launch, 1) * groups_along (launch, 0) +
                      id[0] / group_side (launch, 0),
                  fl_part_count_groups (work) - 1);
    if (launch->dimensions == 2 && buffer->height > 1)
      return row * groups_along (launch, 1) / buffer->height * groups_along (launch, 0) +
             cell % buffer->width * groups_along (launch, 0) / buffer->width;
    return (guint64) ((double) cell / (double) fl_buffer_cells (buffer) *
                      (double) fl_part_count_groups (work));
  }
  return 0;
}

static void
define_sizes (GString *prelude, const char *name, const guint64 sizes[3])
{
  g_string_append_printf (
      prelude,
      "#define faultline_%s(d) ((size_t) ((d) == 0 ? %lluul : (d) == 1 ? %lluul : %lluul))\n", name,
      (unsigned long long) sizes[0], (unsigned long long) sizes[1], (unsigned long long) sizes[2]);
}

/* A global offset moves only the global ids; everything else is put right here. */
static void
pretend_to_be_whole (FlCase *work, const FlLaunch *whole)
{
  g_autoptr (GString) prelude =
      g_string_new ("#define faultline_group_id(d) ((get_global_id (d) - faultline_global_offset "
                    "(d)) / get_local_size (d))\n");
  static const char *const names[] = { "group_id", "global_offset", "global_size", "num_groups" };
  guint64 groups[3], sizes[3];
  gboolean is_used = FALSE;

  for (guint axis = 0; axis < 3; axis++) {
    groups[axis] = groups_along (whole, axis);
    sizes[axis] = groups[axis] * group_side (whole, axis);
  }
  define_sizes (prelude, "global_offset", whole->global_offset);
  define_sizes (prelude, "global_size", sizes);
  define_sizes (prelude, "num_groups", groups);
  for (guint i = 0; i < G_N_ELEMENTS (names); i++) {
    g_autofree char *real = g_strconcat ("get_", names[i], NULL);
    g_autofree char *pretended = g_strconcat ("faultline_", names[i], NULL);

    is_used |= fl_case_redefine (work, real, pretended);
  }
  if (is_used)
    fl_case_prepend (work, prelude->str);
}

FlCase *
fl_case_take_parts (const FlCase *work, const FlPart *parts, guint count)
{
  const FlLaunch *whole = fl_case_launch (work, 0);
  FlCase *copy = fl_case_copy (work);

  g_ptr_array_set_size (copy->launches, 0);
  for (guint i = 0; i < count; i++) {
    FlLaunch *launch = fl_launch_copy (whole);

    for (guint axis = 0; axis < launch->dimensions; axis++) {
      launch->global_offset[axis] += parts[i].first[axis] * group_side (whole, axis);
      launch->global_size[axis] = parts[i].count[axis] * group_side (whole, axis);
    }
    g_ptr_array_add (copy->launches, launch);
  }
  pretend_to_be_whole (copy, whole);
  return copy;
}
