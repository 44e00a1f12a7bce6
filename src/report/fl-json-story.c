#include "fl-json-story.h"

#include "fl-defect-words.h"
#include "fl-json.h"
#include "fl-step-words.h"
#include "fl-story-words.h"

static const char *const kind_ids[] = {
  [FL_WATCH_VARIABLE] = "variable",   [FL_WATCH_LOAD] = "load",
  [FL_WATCH_STORE] = "store",         [FL_WATCH_CALL] = "call",
  [FL_WATCH_CONDITION] = "condition", [FL_WATCH_PRINTED] = "printed",
  [FL_WATCH_OPERATION] = "operation", [FL_WATCH_OPERAND] = "operation",
  [FL_WATCH_LOOP] = "iteration",      [FL_WATCH_FUNCTION] = "function",
};

static void
set_id (JsonObject *object, const char *key, const guint64 id[3], guint dimensions)
{
  JsonArray *numbers = json_array_new ();

  for (guint axis = 0; axis < dimensions; axis++)
    json_array_add_int_element (numbers, (gint64) id[axis]);
  json_object_set_array_member (object, key, numbers);
}

static JsonObject *
describe_writer (const FlStepPlace *place)
{
  const FlLaunch *launch = place->writer.launch != NULL ? place->writer.launch->launch : NULL;
  JsonObject *object;

  if (launch == NULL)
    return NULL;
  object = json_object_new ();
  set_id (object, "work_item", place->writer.id, launch->dimensions);
  json_object_set_int_member (object, "line", place->writer_site->line);
  json_object_set_string_member (object, "file", place->writer_site->file);
  json_object_set_string_member (object, "kernel", launch->kernel);
  return object;
}

static JsonObject *
describe_cell (const FlStepPlace *place, const FlStory *story)
{
  const FlBuffer *buffer;
  JsonObject *object;

  if (place->buffer < 0)
    return NULL;
  buffer = fl_case_buffer (story->subject->work, place->buffer);
  object = json_object_new ();
  json_object_set_string_member (object, "buffer", buffer->name);
  json_object_set_int_member (object, "x", (gint64) (place->cell % buffer->width));
  json_object_set_int_member (object, "y", (gint64) (place->cell / buffer->width));
  return object;
}

static JsonObject *
describe_defect (const FlDefect *defect)
{
  g_autofree char *description = defect != NULL ? fl_defect_describe (defect) : NULL;

  return defect != NULL ? fl_json_from_defect (defect, FALSE, description) : NULL;
}

/* Returns NULL for no step. */
static JsonObject *
describe_step (const FlStoryStep *step, const FlStory *story)
{
  static const char *const difference_ids[] = { NULL, "slight", "real" };
  gboolean is_load = step != NULL && step->site->kind == FL_WATCH_LOAD;
  JsonObject *object;

  if (step == NULL)
    return NULL;
  object = json_object_new ();
  json_object_set_int_member (object, "number", step->number);
  json_object_set_string_member (object, "kind", kind_ids[step->site->kind]);
  json_object_set_string_member (object, "file", step->site->file);
  json_object_set_int_member (object, "line", step->site->line);
  fl_json_take_string (object, "name", fl_story_step_get_name (step, story));
  fl_json_take_string (object, "device",
                       fl_story_step_format (step, FL_SIDE_DEVICE, FL_ALL_LANES, TRUE));
  fl_json_take_string (
      object, "cpu",
      step->is_undefined ? NULL : fl_story_step_format (step, FL_SIDE_CPU, FL_ALL_LANES, TRUE));
  json_object_set_string_member (object, "difference",
                                 difference_ids[fl_story_step_compare (step, NULL)]);
  json_object_set_string_member (object, "fused", step->fused_product);
  json_object_set_object_member (object, "finding", describe_defect (step->defect));
  json_object_set_object_member (object, "cell", describe_cell (&step->place, story));
  json_object_set_object_member (object, "writer", is_load ? describe_writer (&step->place) : NULL);
  return object;
}

static JsonArray *
list_steps (const FlStory *story, const FlFolds *folds)
{
  g_autoptr (GArray) rows = fl_story_list_rows (story, folds);
  JsonArray *steps = json_array_new ();

  for (guint i = 0; i < rows->len; i++) {
    const FlStoryRow *row = &g_array_index (rows, FlStoryRow, i);
    JsonObject *step;

    if (row->kind == FL_STORY_ROW_GAP)
      continue;
    step = describe_step (row->step, story);
    json_object_set_int_member (step, "depth", row->depth);
    json_object_set_int_member (step, "folded", row->kind == FL_STORY_ROW_FOLD ? row->count : 0);
    json_array_add_object_element (steps, step);
  }
  return steps;
}

void
fl_json_set_story (JsonObject *object, const FlStory *story, const FlFolds *folds)
{
  static const char *const effect_ids[] = { "none", "changes", "unsteady", "undefined" };
  g_autoptr (GPtrArray) conclusions = fl_story_list_conclusions (story);
  JsonObject *cell = describe_cell (&story->target, story);
  gboolean is_effect_known = story->is_of_cell && story->logs[FL_SIDE_DEVICE] != NULL;

  if (story->is_of_cell) {
    fl_json_take_string (cell, "device",
                         fl_element_format (story->element, story->cell_values[FL_SIDE_DEVICE]));
    fl_json_take_string (cell, "cpu",
                         fl_element_format (story->element, story->cell_values[FL_SIDE_CPU]));
  }
  json_object_set_object_member (object, "cell", cell);
  json_object_set_object_member (object, "writer", describe_writer (&story->target));
  fl_json_set_sentences (object, "conclusions", conclusions);
  json_object_set_object_member (object, "cause", describe_step (story->cause, story));
  json_object_set_object_member (object, "first_difference",
                                 describe_step (story->difference, story));
  json_object_set_object_member (object, "first_nan", describe_step (story->nan, story));
  json_object_set_object_member (object, "first_fused", describe_step (story->fused, story));
  json_object_set_string_member (object, "watch_effect",
                                 is_effect_known ? effect_ids[story->watch_effect] : NULL);
  json_object_set_boolean_member (object, "is_cut", story->is_cut);
  json_object_set_array_member (object, "steps", list_steps (story, folds));
}
