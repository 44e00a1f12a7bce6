#include "fl-frame.h"

#include "fl-later.h"

static const FlDetailsType no_details = { 0 };

static void
check_clear (gpointer data)
{
  fl_diff_clear (&((FlCheck *) data)->diff);
}

static GArray *
checks_new (void)
{
  GArray *checks = g_array_new (FALSE, FALSE, sizeof (FlCheck));

  g_array_set_clear_func (checks, check_clear);
  return checks;
}

FlFrame *
fl_frame_new (FlSimulation *simulation, FlDeviceInfo *device)
{
  FlFrame *self = g_atomic_rc_box_new0 (FlFrame);

  self->simulation = fl_simulation_ref (simulation);
  self->device = fl_device_info_ref (device);
  self->details_type = &no_details;
  self->checks = checks_new ();
  return self;
}

FlFrame *
fl_frame_ref (FlFrame *self)
{
  return g_atomic_rc_box_acquire (self);
}

FlFrame *
fl_frame_copy (const FlFrame *self)
{
  FlFrame *copy = g_atomic_rc_box_new (FlFrame);

  *copy = *self;
  fl_simulation_ref (copy->simulation);
  fl_device_info_ref (copy->device);
  copy->checks = checks_new ();
  for (guint i = 0; i < self->checks->len; i++) {
    FlCheck check = *fl_frame_check (self, i);

    check.diff = fl_diff_copy (&check.diff);
    g_array_append_val (copy->checks, check);
  }
  copy->kernel_check = self->kernel_check != NULL ? fl_kernel_check_ref (self->kernel_check) : NULL;
  copy->dissent = self->dissent != NULL ? fl_dissent_ref (self->dissent) : NULL;
  copy->work = self->work != NULL ? fl_case_ref (self->work) : NULL;
  copy->report = self->report != NULL ? fl_check_report_ref (self->report) : NULL;
  copy->printed = g_strdup (self->printed);
  copy->ever_wrong = fl_bytes_ref (self->ever_wrong);
  copy->details = self->details != NULL ? self->details_type->copy (self->details) : NULL;
  return copy;
}

static void
frame_clear (gpointer data)
{
  FlFrame *self = data;

  g_array_unref (self->checks);
  g_clear_pointer (&self->work, fl_case_unref);
  g_clear_pointer (&self->report, fl_check_report_unref);
  g_clear_pointer (&self->kernel_check, fl_kernel_check_unref);
  g_clear_pointer (&self->dissent, fl_dissent_unref);
  g_free (self->printed);
  g_clear_pointer (&self->ever_wrong, g_bytes_unref);
  if (self->details != NULL)
    self->details_type->free (self->details);
  fl_simulation_unref (self->simulation);
  fl_device_info_unref (self->device);
}

void
fl_frame_unref (FlFrame *self)
{
  g_atomic_rc_box_release_full (self, frame_clear);
}

void
fl_frame_unref_later (FlFrame *self)
{
  fl_release_later (self, (GDestroyNotify) fl_frame_unref);
}

void
fl_frame_set_details (FlFrame *self, const FlDetailsType *type, gpointer details)
{
  g_return_if_fail (self->details == NULL);

  self->details_type = type;
  self->details = details;
}

void
fl_frame_set_report (FlFrame *self, FlCheckReport *report)
{
  if (report == NULL || report == self->report)
    return;
  g_clear_pointer (&self->report, fl_check_report_unref);
  self->report = fl_check_report_ref (report);
  for (guint i = 0; i < self->checks->len; i++) {
    FlCheck *check = &g_array_index (self->checks, FlCheck, i);

    if (!check->is_input && report->owners[check->buffer].kind != FL_OWNER_UNKNOWN)
      check->owners = report->owners[check->buffer];
  }
}

void
fl_frame_set_kernel_check (FlFrame *self, FlKernelCheck *check)
{
  g_clear_pointer (&self->kernel_check, fl_kernel_check_unref);
  self->kernel_check = fl_kernel_check_ref (check);
  self->totals.kernel = check->summary;
  if (check->frame_number == 0 || check->frame_number == self->number)
    fl_frame_set_report (self, check->report);
}

void
fl_frame_update_kernel_check (FlFrame **frame, FlKernelCheck *check)
{
  g_autoptr (FlFrame) before = NULL;

  if (*frame == NULL || (*frame)->kernel_check == check)
    return;
  before = *frame;
  *frame = fl_frame_copy (before);
  fl_frame_set_kernel_check (*frame, check);
}

void
fl_frame_add_check (FlFrame *self, FlCheck *check)
{
  self->cells_checked += fl_buffer_cells (check->diff.buffer);
  self->cells_wrong += check->diff.cells_wrong;
  self->cells_rounding += check->diff.cells_rounding;
  if (check->is_input && check->diff.grades == NULL)
    fl_diff_clear (&check->diff);
  else
    g_array_append_val (self->checks, *check);
  check->diff = (FlDiff){ 0 };
}

FlShown
fl_frame_get_shown (const FlFrame *self, gboolean from_device)
{
  FlShown shown = { .notes = self->notes };
  guint count = 0;

  for (guint i = 0; i < self->checks->len && count < FL_MAX_SHOWN; i++) {
    const FlCheck *check = fl_frame_check (self, i);

    if (check->shown && check->step == self->shown_step)
      shown.values[count++] =
          fl_block_data (from_device ? check->diff.actual : check->diff.expected);
  }
  return shown;
}

const FlCheck *
fl_frame_get_main_check (const FlFrame *self)
{
  const FlCheck *check = fl_frame_check (self, 0);

  while (!check->shown || check->step != self->shown_step)
    check++;
  return check;
}

static gboolean
has_same_layout (const FlBuffer *a, const FlBuffer *b)
{
  return a->element == b->element && a->width == b->width &&
         fl_buffer_size (a) == fl_buffer_size (b);
}

gboolean
fl_frame_shows_buffers (const FlFrame *self, const GPtrArray *buffers)
{
  guint count = 0;

  for (guint i = 0; i < self->checks->len; i++) {
    const FlCheck *check = fl_frame_check (self, i);

    if (!check->shown || check->step != self->shown_step)
      continue;
    if (count < buffers->len &&
        !has_same_layout (g_ptr_array_index (buffers, count), check->diff.buffer))
      return FALSE;
    count++;
  }
  return count >= MAX (buffers->len, 1);
}

gboolean
fl_frame_shows_cell_for_pixel (const FlFrame *self, const FlCheck *check)
{
  const FlSimulation *simulation = self->simulation;
  const FlBuffer *buffer = check->diff.buffer;
  gboolean cells_move = fl_workload_moves_cells (simulation->config.workload);

  return !cells_move && check->guard == FL_GUARD_NONE &&
         buffer->width == simulation->picture_width && buffer->height == simulation->picture_height;
}

FlPixel
fl_frame_locate (const FlFrame *self, const FlShown *expected, const FlCheck *check, gsize cell)
{
  const FlSimulation *simulation = self->simulation;
  const FlWorkload *workload = simulation->config.workload;
  FlSize grid = fl_simulation_get_grid (simulation, check->diff.buffer);
  guint width = simulation->picture_width;
  FlPixel pixel;

  /* A stray write shows at the edge that it fell over, in the column that it would have had. */
  if (check->guard == FL_GUARD_AFTER) {
    gsize index = fl_buffer_cells (fl_case_buffer (self->work, check->buffer)) + cell;

    return (FlPixel){ .x = index % width, .y = simulation->picture_height - 1 };
  }
  if (check->guard == FL_GUARD_BEFORE) {
    gsize distance = fl_buffer_cells (check->diff.buffer) - 1 - cell;

    return (FlPixel){ .x = width - 1 - distance % width, .y = 0 };
  }
  if (workload->locate != NULL &&
      workload->locate (simulation, expected, check->buffer, cell, &pixel))
    return pixel;

  pixel = (FlPixel){ (guint) cell % grid.width, (guint) cell / grid.width };
  if (grid.width != width)
    pixel.x = (guint64) pixel.x * width / grid.width;
  if (grid.height != simulation->picture_height)
    pixel.y = (guint64) pixel.y * simulation->picture_height / grid.height;
  return pixel;
}

gboolean
fl_frame_has_values (const FlFrame *self)
{
  return self->details_type->count_title == NULL;
}

char *
fl_frame_describe_cell (const FlFrame *self, gsize cell)
{
  const FlDetailsType *type = self->details_type;

  return type->describe_cell != NULL ? type->describe_cell (self, cell) : NULL;
}

char *
fl_frame_explain_cell (const FlFrame *self, const FlCheck *check, gsize cell)
{
  const FlWorkload *workload = self->simulation->config.workload;
  FlShown shown = fl_frame_get_shown (self, TRUE);

  if (workload->explain_cell == NULL || check != fl_frame_get_main_check (self))
    return NULL;
  return workload->explain_cell (self->simulation, &shown, cell);
}

char *
fl_frame_describe_progress (const FlFrame *self)
{
  const FlDetailsType *type = self->details_type;

  return type->describe_progress != NULL ? type->describe_progress (self) : NULL;
}

char *
fl_frame_describe_details (const FlFrame *self)
{
  const FlDetailsType *type = self->details_type;

  return type->describe_details != NULL ? type->describe_details (self) : NULL;
}

void
fl_frame_add_members (const FlFrame *self, GVariantBuilder *members)
{
  if (self->details_type->add_members != NULL)
    self->details_type->add_members (self, members);
}

static gsize
size_of (GBytes *bytes)
{
  return bytes != NULL ? g_bytes_get_size (bytes) : 0;
}

gsize
fl_frame_get_size (const FlFrame *self)
{
  gsize size_bytes = size_of (self->ever_wrong);

  if (self->details_type->get_size != NULL)
    size_bytes += self->details_type->get_size (self);
  for (guint i = 0; i < self->checks->len; i++) {
    const FlDiff *diff = &fl_frame_check (self, i)->diff;

    size_bytes +=
        size_of (diff->actual) + size_of (diff->grades) + 2 * size_of (diff->permitted[0]);
    if (diff->expected != diff->actual)
      size_bytes += size_of (diff->expected);
  }
  for (guint i = 0; self->work != NULL && i < self->work->buffers->len; i++)
    if (fl_case_buffer (self->work, i)->contents !=
        fl_case_buffer (self->simulation->work, i)->contents)
      size_bytes += size_of (fl_case_buffer (self->work, i)->contents);
  return size_bytes;
}

void
fl_frame_total_alone (FlFrame *self)
{
  gboolean is_wrong = self->cells_wrong > 0;

  self->number = 1;
  self->totals = (FlTotals){ .frames_checked = 1,
                             .frames_wrong = is_wrong,
                             .first_bad_frame = is_wrong,
                             .cells_checked = self->cells_checked,
                             .cells_wrong = self->cells_wrong,
                             .most_cells_wrong = self->cells_wrong,
                             .cells_rounding = self->cells_rounding,
                             .cells_slight = self->cells_slight,
                             .basis = self->basis };
}
