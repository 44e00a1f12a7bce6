#include "fl-findings.h"

#include <glib/gi18n.h>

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

/* The map's values are counts, so the bits come from the records. */
static void
read_memory_map (FlFindings *self, const FlFrame *frame, const FlDiff *map)
{
  FlPattern pattern = { .shape = fl_shape_find (map), .bit = -1 };
  g_autofree char *shape = NULL;

  pattern.kind = pattern.shape.kind;
  if (frame->soak->bits.many_addresses &&
      (pattern.bit = fl_bit_stats_find_lone_bit (&frame->soak->bits)) >= 0)
    pattern.kind = FL_PATTERN_BIT;
  shape = fl_pattern_describe (&pattern, map->buffer, &(FlOwners){ 0 });
  self->kind = pattern.kind;
  self->description = g_strdup_printf (_ ("On the map: %s"), shape);
}

static char *
describe_stray_writes (const FlFrame *frame, const FlCheck *check)
{
  const FlBuffer *buffer = fl_case_buffer (frame->work, check->buffer);
  gint64 first = (gint64) check->diff.first_wrong_cell +
                 (check->guard == FL_GUARD_AFTER ? (gint64) fl_buffer_elements (buffer)
                                                 : -(gint64) fl_buffer_cells (check->diff.buffer));

  return g_strdup_printf (_ ("The kernel wrote outside “%s”, which has %zu elements: %llu writes, "
                             "the first at index %lld."),
                          buffer->name, fl_buffer_elements (buffer),
                          (unsigned long long) check->diff.cells_wrong, (long long) first);
}

static void
read_check (FlFindings *self, const FlFrame *frame, const FlCheck *check)
{
  FlPattern pattern = fl_pattern_read (&check->diff);
  g_autofree char *text = fl_pattern_describe (&pattern, check->diff.buffer, &check->owners);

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

FlFindings *
fl_findings_new (const FlFrame *frame)
{
  const FlScenario *scenario = frame->simulation->config.scenario;
  const FlCheck *check = find_worst_check (frame);
  FlShown shown = fl_frame_get_shown (frame, TRUE);
  FlFindings *self = g_new0 (FlFindings, 1);

  if (check->diff.cells_wrong > 0 && frame->soak != NULL)
    read_memory_map (self, frame, &check->diff);
  else if (check->diff.cells_wrong > 0)
    read_check (self, frame, check);
  /* Advice about rounding would mislead where cells are plainly wrong. */
  else if (scenario->explain != NULL)
    self->explanation = scenario->explain (frame->simulation, &shown);
  return self;
}

void
fl_findings_free (FlFindings *self)
{
  g_free (self->description);
  g_free (self->explanation);
  g_free (self);
}
