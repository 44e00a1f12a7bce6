#include "fl-step-words.h"

#include "fl-defect-words.h"
#include "fl-step-place.h"

#include <glib/gi18n.h>

char *
fl_story_step_get_name (const FlStoryStep *self, const FlStory *story)
{
  g_autofree char *element = fl_step_place_name (&self->place, story);

  if (element == NULL)
    return g_strdup (self->site->name);
  return g_strconcat (element, self->site->part, NULL);
}

char *
fl_story_step_name_lane (const FlStoryStep *self, guint lane)
{
  if (self->site->lanes <= 1)
    return g_strdup ("");
  if (self->site->lanes <= 4)
    return g_strdup_printf (".%c", "xyzw"[lane]);
  return g_strdup_printf (".s%x", lane);
}

static char *
format_lane (const FlStoryStep *self, FlSide side, guint lane, gboolean is_exact)
{
  FlElement element = self->site->element;
  guint64 bits = fl_story_step_get_lane (self, side, lane);
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  if (self->site->is_truth)
    return g_strdup (bits != 0 ? "true" : "false");
  if (is_exact || !fl_element_is_float (element))
    return fl_element_format (element, bits);
  return g_strdup (
      g_ascii_formatd (text, sizeof text, "%.5g", fl_element_to_double (element, bits)));
}

char *
fl_story_step_format (const FlStoryStep *self, FlSide side, int lane, gboolean is_exact)
{
  GString *text;

  if (self->values[side] == NULL)
    return NULL;
  if (lane != FL_ALL_LANES || self->site->lanes == 1)
    return format_lane (self, side, MAX (lane, 0), is_exact);
  text = g_string_new ("(");
  for (guint i = 0; i < self->site->lanes; i++) {
    g_autofree char *number = format_lane (self, side, i, is_exact);

    g_string_append_printf (text, "%s%s", i > 0 ? ", " : "", number);
  }
  return g_string_free (g_string_append_c (text, ')'), FALSE);
}

char *
fl_story_step_describe_finding (const FlStoryStep *self)
{
  g_autofree char *sentence = NULL;

  if (self->defect == NULL && self->fused_product != NULL)
    return g_strdup_printf (_ ("The device does not round the product “%s”."), self->fused_product);
  if (self->defect == NULL)
    return NULL;
  sentence = fl_defect_describe (self->defect);
  if (self->defect->fault == FL_FAULT_UNSPECIFIED || self->defect->fault == FL_FAULT_BEYOND_24_BITS)
    /* Translators: %s is a sentence that says what the kernel does. */
    return g_strdup_printf (_ ("Left to the driver: %s"), sentence);
  /* Translators: %s is a sentence that says what the kernel does wrong. */
  return g_strdup_printf (_ ("Undefined behaviour: %s"), sentence);
}

char *
fl_work_item_format (const FlWorkItem *item)
{
  guint dimensions = item->launch->launch->dimensions;
  g_autofree char *numbers = fl_format_sizes (item->id, dimensions, ", ");

  return dimensions == 1 ? g_steal_pointer (&numbers) : g_strdup_printf ("(%s)", numbers);
}

char *
fl_format_line (const char *file, guint line, gboolean in_main_source)
{
  g_autofree char *name = g_path_get_basename (file);

  return in_main_source ? g_strdup_printf ("%u", line) : g_strdup_printf ("%s:%u", name, line);
}

static char *
describe_writer (const FlStepPlace *place, const FlStory *story)
{
  const FlSite *site = place->writer_site;
  g_autofree char *item = fl_work_item_format (&place->writer);
  g_autofree char *line = fl_format_line (site->file, site->line, site->in_main_source);

  if (place->writer_number == story->target.writer_number)
    return g_strdup_printf (_ ("Written by this work-item at line %s"), line);
  if (place->writer.launch == story->target.writer.launch)
    return g_strdup_printf (_ ("Written by work-item %1$s at line %2$s"), item, line);
  return g_strdup_printf (_ ("Written by work-item %1$s of “%2$s” at line %3$s"), item,
                          place->writer.launch->launch->kernel, line);
}

char *
fl_story_step_describe_origin (const FlStoryStep *self, const FlStory *story)
{
  const FlStepPlace *place = &self->place;
  const FlBuffer *buffer;

  if (fl_story_step_has_writer (self))
    return describe_writer (place, story);
  if (self->site->kind != FL_WATCH_LOAD || place->buffer < 0)
    return NULL;
  buffer = fl_case_buffer (story->subject->work, place->buffer);
  return g_strdup_printf (_ ("From cell (%1$zu, %2$zu) of “%3$s”"), place->cell % buffer->width,
                          place->cell / buffer->width, buffer->name);
}

static char *
name_iteration (const FlStoryStep *iteration)
{
  FlSide side = iteration->is_reached[FL_SIDE_CPU] ? FL_SIDE_CPU : FL_SIDE_DEVICE;
  g_autofree char *counter = fl_story_step_format (iteration, side, FL_ALL_LANES, TRUE);

  if (counter == NULL)
    return g_strdup_printf (_ ("Iteration %u"), iteration->index + 1);
  return g_strdup_printf (_ ("Iteration %1$u: %2$s = %3$s"), iteration->index + 1,
                          iteration->site->name, counter);
}

char *
fl_story_row_get_title (const FlStoryRow *row, const FlStory *story)
{
  const FlStoryStep *step = row->step;

  if (row->kind == FL_STORY_ROW_STEP)
    return fl_story_step_get_name (step, story);
  if (row->kind == FL_STORY_ROW_GAP)
    return g_strdup (_ ("Too many steps; only the last value of each follows"));
  if (!step->is_iteration)
    return g_strdup_printf (_ ("In %s()"), step->site->name);
  if (row->count == 1)
    return name_iteration (step);
  return g_strdup_printf (_ ("Iterations %1$u to %2$u"), step->index + 1, step->index + row->count);
}
