/* faultline-cli explain: runs a file, a scenario or a launch of a trace, and tells one cell's
 * story. */
#include "fl-cell-option.h"
#include "fl-explain.h"
#include "fl-json-story.h"
#include "fl-run-check.h"
#include "fl-story-printer.h"
#include "fl-story-words.h"
#include "fl-trace-command.h"
#include "fl-trial.h"
#include "fl-worker-cache.h"

#include <glib/gi18n.h>

/* A wrong value may have been passed on by many work-items, and each takes a run. */
#define MOST_FOLLOWED_UNASKED 8

typedef struct {
  FlRunRequest run;
  FlCellOption cell;
  GStrv followed;
  gboolean opens_all;
} Request;

static void
request_clear (Request *self)
{
  fl_run_request_clear (&self->run);
  fl_cell_option_clear (&self->cell);
  g_strfreev (self->followed);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Request, request_clear)

static gboolean
parse_step (const char *text, guint64 *number, GError **error)
{
  return fl_option_parse_count ("--follow", text, 1, G_MAXUINT, number, error);
}

static gboolean
parse (Request *self, FlCommand *command, GError **error)
{
  const GOptionEntry entries[] = {
    { "cell", 0, 0, G_OPTION_ARG_FILENAME, &self->cell.position,
      N_ ("The cell’s column and row in its buffer (the first wrong one)"), "X,Y" },
    { "buffer", 0, 0, G_OPTION_ARG_FILENAME, &self->cell.buffer,
      N_ ("The output that the cell is in"), N_ ("NAME") },
    { "follow", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->followed,
      N_ ("Go on with the writer of what step N loads; may be repeated"), "N" },
    { "all", 0, 0, G_OPTION_ARG_NONE, &self->opens_all, N_ ("List every step, and fold no loop") },
  };
  guint64 number;

  fl_command_add_entries (command, entries, G_N_ELEMENTS (entries));
  if (!fl_run_request_parse (&self->run, command, error))
    return FALSE;
  for (guint i = 0; self->followed != NULL && self->followed[i] != NULL; i++)
    if (!parse_step (self->followed[i], &number, error))
      return FALSE;
  return fl_cell_option_check (&self->cell, error);
}

/* The kernel's check may have ended after the frame was made. */
static FlFrame *
take_frame (FlRunResult *trial, GError **error)
{
  FlFrame *frame;

  if (trial->error == NULL && trial->latest == NULL)
    fl_fail (&trial->error, FL_ERROR_UNSUPPORTED, _ ("The run ended before its first frame."));
  if (trial->error != NULL) {
    g_propagate_error (error, g_steal_pointer (&trial->error));
    return NULL;
  }
  frame = fl_frame_ref (fl_run_result_get_frame (trial));
  if (trial->kernel_check != NULL)
    fl_frame_update_kernel_check (&frame, trial->kernel_check);
  return frame;
}

static FlFrame *
run_to_frame (FlRunRequest *request, FlCommand *command, GError **error)
{
  FlDeviceInfo *device = fl_command_choose_device (command, error);
  g_autoptr (GPtrArray) drafts = NULL;
  g_auto (FlRunResult) trial = { 0 };

  if (device == NULL)
    return NULL;
  if (request->path != NULL) {
    drafts = fl_run_request_open (request, command, device, error);
    if (drafts == NULL ||
        !fl_run_request_use (request, g_ptr_array_index (drafts, 0), device, error))
      return NULL;
  }
  request->run.reference.devices = fl_command_get_devices (command);
  request->run.check_timing = FL_CHECK_AT_ONCE;
  request->run.check_kernel = fl_check_run;
  request->run.check_cancellable = fl_interrupt_get_cancellable ();
  fl_trial_run (&trial, device, request, TRUE);
  request->run.draft = NULL;
  return take_frame (&trial, error);
}

/* The load whose writer comes next, or NULL. */
static const FlStoryStep *
choose_load (const Request *request, const FlStory *story, guint n_followed, GError **error)
{
  const FlStoryStep *step = story->cause;
  guint64 number = 0;

  if (request->followed == NULL) {
    gboolean leads_on = step != NULL && step->defect == NULL && fl_story_step_has_writer (step) &&
                        step->place.writer_number != story->target.writer_number;

    return leads_on && n_followed < MOST_FOLLOWED_UNASKED ? step : NULL;
  }
  if (request->followed[n_followed] == NULL ||
      !parse_step (request->followed[n_followed], &number, error))
    return NULL;
  step = fl_story_find_step (story, number);
  if (step != NULL && fl_story_step_has_writer (step))
    return step;
  fl_fail (error, FL_ERROR_INPUT, _ ("Step %u loads nothing that a work-item has written."),
           (guint) number);
  return NULL;
}

static void
tell (FlCommand *command, JsonObject *object, const Request *request, const FlStory *story)
{
  g_autoptr (FlFolds) folds = fl_folds_new (request->opens_all);

  fl_progress_clear ();
  if (command->json)
    fl_json_set_story (object, story, folds);
  else
    fl_command_print_story (command, story, folds);
}

static gboolean
follow_loads (FlCommand *command, const Request *request, FlStory *first,
              const FlExplainOptions *options, GError **error)
{
  g_autoptr (FlStory) story = fl_story_ref (first);
  JsonArray *followed = json_array_new ();

  json_object_set_array_member (command->result, "followed", followed);
  while (TRUE) {
    const FlStoryStep *load = choose_load (request, story, json_array_get_length (followed), error);
    FlStory *next = load != NULL ? fl_explain_load (story, load, options, error) : NULL;
    JsonObject *object;

    if (next == NULL)
      return *error == NULL;
    fl_story_unref (story);
    story = next;
    object = json_object_new ();
    json_array_add_object_element (followed, object);
    fl_command_print (command, "\n");
    tell (command, object, request, story);
  }
}

static void
introduce (FlCommand *command, const FlFrame *frame, const FlCell *cell)
{
  g_autofree char *name = fl_cell_get_name (cell, frame);
  g_autofree char *actual = fl_element_format (fl_cell_get_type (cell), fl_cell_get_actual (cell));
  g_autofree char *expected =
      fl_element_format (fl_cell_get_type (cell), fl_cell_get_expected (cell));

  json_object_set_object_member (command->result, "device", fl_json_from_device (frame->device));
  fl_command_print (command, _ ("%1$s is %2$s on the device and %3$s on the CPU.\n"), name, actual,
                    expected);
}

static gboolean
explain (FlCommand *command, const Request *request, FlFrame *frame, GError **error)
{
  FlExplainOptions options = { .devices = fl_command_get_devices (command),
                               .wait = { .timeout_seconds = command->timeout_seconds,
                                         .cancellable = fl_interrupt_get_cancellable (),
                                         .cache = request->run.run.worker_cache } };
  g_autoptr (FlStorySubject) subject = NULL;
  g_autoptr (FlStory) story = NULL;
  g_autofree char *writer = NULL;
  FlCell cell;

  if (!fl_cell_option_find (&request->cell, frame, &cell, error) ||
      !fl_cell_can_be_explained (&cell, frame, error))
    return FALSE;
  fl_progress_show (-1, _ ("Watching the work-item…"));
  subject = fl_explain_frame (frame, &options, error);
  story = subject != NULL ? fl_explain_cell (subject, &cell, &options, error) : NULL;
  if (story == NULL)
    return FALSE;
  fl_progress_clear ();
  introduce (command, frame, &cell);
  tell (command, command->result, request, story);
  writer = fl_story_describe_writer (story);
  fl_json_set_outcome (command->result, fl_totals_get_status (&frame->totals, NULL), writer);
  return follow_loads (command, request, story, &options, error);
}

int
fl_explain_command (FlCommand *command)
{
  g_autoptr (FlWorkerCache) workers = fl_worker_cache_new ();
  g_auto (Request) request = { 0 };
  g_autoptr (FlFrame) frame = NULL;
  g_autoptr (GError) error = NULL;

  fl_interrupt_catch ();
  if (!parse (&request, command, &error))
    return fl_command_fail (command, error);
  request.run.run.worker_cache = workers;
  if (request.run.is_trace)
    frame = fl_trace_command_make_frame (command, &request.run, &error);
  else
    frame = run_to_frame (&request.run, command, &error);
  if (frame == NULL || !explain (command, &request, frame, &error))
    return fl_command_fail (command, error);
  return fl_exit_status (fl_totals_get_status (&frame->totals, NULL), NULL);
}
