#include "fl-findings.h"

#include "fl-text.h"

#include <glib/gi18n.h>

char *
fl_frame_describe (const FlFrame *frame)
{
  const FlWorkloadFuncs *funcs = frame->simulation->config.workload->funcs;
  const FlTotals *totals = &frame->totals;
  gboolean differs = fl_totals_get_status (totals, NULL) == FL_STATUS_DIFFERS;
  gulong plural = fl_plural (frame->cells_wrong);
  g_autofree char *count = fl_format_count (frame->cells_wrong);

  if (totals->cells_wrong == 0 || frame->is_cumulative)
    return fl_totals_describe_result (totals);
  if (funcs->describe_wrong_cells != NULL)
    return funcs->describe_wrong_cells (frame->cells_wrong);

  if (frame->cells_wrong == 0 && totals->basis.repeats)
    return g_strdup (_ ("This run is right, but an earlier one was not"));
  if (frame->cells_wrong == 0)
    return g_strdup (_ ("This frame is right, but an earlier one was not"));
  if (differs && totals->basis.repeats)
    return g_strdup_printf (
        ngettext ("%s cell differs in this run", "%s cells differ in this run", plural), count);
  if (differs)
    return g_strdup_printf (
        ngettext ("%s cell differs in this frame", "%s cells differ in this frame", plural), count);
  if (totals->basis.repeats)
    return g_strdup_printf (
        ngettext ("%s cell wrong in this run", "%s cells wrong in this run", plural), count);
  return g_strdup_printf (
      ngettext ("%s cell wrong in this frame", "%s cells wrong in this frame", plural), count);
}

/* What is painted, if that is wrong at all; otherwise what is wrong the most. */
static const FlCheck *
find_worst_check (const FlFrame *frame)
{
  const FlCheck *worst = fl_frame_get_main_check (frame);

  if (worst->diff.cells_wrong > 0)
    return worst;
  for (guint i = 0; i < frame->checks->len; i++)
    if (fl_frame_check (frame, i)->diff.cells_wrong > worst->diff.cells_wrong)
      worst = fl_frame_check (frame, i);
  return worst;
}

static char *
describe_stray_writes (const FlFrame *frame, const FlCheck *check)
{
  const FlBuffer *buffer = fl_case_buffer (frame->work, check->buffer);
  gsize elements = fl_buffer_elements (buffer);
  long long first = (long long) check->diff.first_wrong_cell;
  g_autofree char *place = NULL;
  g_autofree char *writes = NULL;

  if (check->guard == FL_GUARD_AFTER)
    first += (long long) elements;
  else
    first -= (long long) fl_buffer_cells (check->diff.buffer);
  place = g_strdup_printf (ngettext ("The kernel wrote outside “%s”, which has %zu element.",
                                     "The kernel wrote outside “%s”, which has %zu elements.",
                                     fl_plural (elements)),
                           buffer->name, elements);
  writes = g_strdup_printf (ngettext ("There was %llu such write, at index %lld.",
                                      "There were %llu such writes, the first at index %lld.",
                                      fl_plural (check->diff.cells_wrong)),
                            (unsigned long long) check->diff.cells_wrong, first);
  return g_strjoin (" ", place, writes, NULL);
}

static FlPlacement
place_wrong_cells (const FlFrame *frame, const FlCheck *check)
{
  const FlSimulation *simulation = frame->simulation;
  FlSize grid = fl_simulation_get_grid (simulation, check->diff.buffer);
  FlShown expected = fl_frame_get_shown (frame, FALSE);
  FlPlacement placement = { .left = G_MAXUINT, .top = G_MAXUINT };

  FL_DIFF_FOREACH (cell, &check->diff, FL_GRADE_WRONG) {
    FlPixel pixel = fl_frame_locate (frame, &expected, check, cell);

    placement.left = MIN (placement.left, pixel.x);
    placement.right = MAX (placement.right, pixel.x);
    placement.top = MIN (placement.top, pixel.y);
    placement.bottom = MAX (placement.bottom, pixel.y);
  }
  if (!fl_workload_moves_cells (simulation->config.workload) &&
      grid.width == simulation->picture_width)
    placement.cells_per_row = grid.width;
  return placement;
}

static char *
describe_pattern (const FlFrame *frame, const FlCheck *check, const FlPattern *pattern)
{
  FlPlacement placement;

  if (fl_frame_shows_cell_for_pixel (frame, check))
    return fl_pattern_describe (pattern, check->diff.buffer, &check->owners, NULL);
  placement = place_wrong_cells (frame, check);
  return fl_pattern_describe (pattern, check->diff.buffer, &check->owners, &placement);
}

static void
read_check (FlFindings *self, const FlFrame *frame, const FlCheck *check)
{
  FlPattern pattern = fl_pattern_read (&check->diff);
  g_autofree char *text = describe_pattern (frame, check, &pattern);

  self->kind = check->guard != FL_GUARD_NONE ? FL_PATTERN_EDGE : pattern.kind;
  if (check->guard != FL_GUARD_NONE)
    self->description = describe_stray_writes (frame, check);
  else if (check->is_input)
    self->description = g_strdup_printf (_ ("The input “%s” changed on the device. %s"),
                                         check->diff.buffer->role, text);
  else if (check != fl_frame_get_main_check (frame))
    self->description = g_strdup_printf (_ ("In “%s”: %s"), check->diff.buffer->role, text);
  else
    self->description = g_steal_pointer (&text);
}

static void
clear_paragraph (gpointer data)
{
  FlParagraph *paragraph = data;

  g_free (paragraph->title);
  g_free (paragraph->text);
  g_free (paragraph->code);
}

static char *
join_paragraphs (GArray *paragraphs)
{
  GString *text;

  if (paragraphs->len == 0)
    return NULL;
  text = g_string_new (NULL);
  for (guint i = 0; i < paragraphs->len; i++) {
    const FlParagraph *paragraph = &g_array_index (paragraphs, FlParagraph, i);
    g_auto (GStrv) code = g_strsplit (paragraph->code != NULL ? paragraph->code : "", "\n", 0);

    if (paragraph->title != NULL)
      g_string_append_printf (text, "\n%s\n", paragraph->title);
    g_string_append_printf (text, "%s\n", paragraph->text);
    for (guint line = 0; code[line] != NULL; line++)
      g_string_append_printf (text, "    %s\n", code[line]);
  }
  return g_strchomp (g_string_free (text, FALSE));
}

FlFindings *
fl_findings_new (const FlFrame *frame)
{
  const FlWorkload *workload = frame->simulation->config.workload;
  const FlCheck *check = find_worst_check (frame);
  FlShown shown = fl_frame_get_shown (frame, TRUE);
  FlFindings *self = g_new0 (FlFindings, 1);

  self->paragraphs = g_array_new (FALSE, FALSE, sizeof (FlParagraph));
  g_array_set_clear_func (self->paragraphs, clear_paragraph);
  if (check->diff.cells_wrong > 0 && frame->details_type->read_pattern != NULL)
    self->description = frame->details_type->read_pattern (frame, &check->diff, &self->kind);
  else if (check->diff.cells_wrong > 0)
    read_check (self, frame, check);
  /* Advice about rounding would mislead where cells are plainly wrong. */
  else if (workload->explain != NULL)
    workload->explain (frame->simulation, &shown, self->paragraphs);
  self->explanation = join_paragraphs (self->paragraphs);
  return self;
}

void
fl_findings_free (FlFindings *self)
{
  g_free (self->description);
  g_array_unref (self->paragraphs);
  g_free (self->explanation);
  g_free (self);
}
