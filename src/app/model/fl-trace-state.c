#include "fl-trace-state.h"

#include "fl-later.h"
#include "fl-program-run.h"
#include "fl-properties.h"
#include "fl-trace-file-tasks.h"
#include "fl-trace-job.h"
#include "fl-trace-summary.h"
#include "fl-verdict-look.h"

#include <glib/gi18n.h>

enum {
  PROP_BUSY = 1,
  PROP_OPENING,
  PROP_HAS_TRACE,
  PROP_CAN_CHECK,
  PROP_CAN_DIAGNOSE_LAUNCH,
  N_PROPS,
};

struct _FlTraceState {
  GObject parent_instance;

  FlDevices *devices;
  double timeout_seconds;
  FlTraceProgress progress;
  FlLaunchList *launches;
  FlShownLaunch *shown;
  FlThumbnails *thumbnails;
  gboolean user_has_selected; /* Since the check began. */

  /* Each is NULL unless it is under way. */
  GCancellable *opening;
  FlProgramRun *run;
  FlTraceJob *job;

  gboolean flags[N_PROPS]; /* The properties. */
};

G_DEFINE_FINAL_TYPE (FlTraceState, fl_trace_state, G_TYPE_OBJECT)

static GParamSpec *props[N_PROPS];
static guint changed_signal, replaced_signal, printed_signal, diagnosed_signal, reportable_signal,
    failed_signal;

static void
publish (FlTraceState *self)
{
  const FlTraceProgress *progress = &self->progress;
  gboolean is_busy = progress->stage != FL_STAGE_IDLE || self->opening != NULL;
  gboolean can_check =
      !is_busy && progress->trace != NULL && fl_devices_get_list (self->devices) != NULL;
  gboolean has_selection = fl_shown_launch_get_item (self->shown) != NULL;
  const gboolean values[N_PROPS] = {
    [PROP_BUSY] = is_busy,
    [PROP_OPENING] = self->opening != NULL,
    [PROP_HAS_TRACE] = progress->trace != NULL,
    [PROP_CAN_CHECK] = can_check,
    [PROP_CAN_DIAGNOSE_LAUNCH] = can_check && progress->may_run && has_selection,
  };

  for (guint id = PROP_BUSY; id < N_PROPS; id++)
    fl_property_update_boolean (self, props[id], &self->flags[id], values[id]);
  g_signal_emit (self, changed_signal, 0);
}

static void
stop_opening (FlTraceState *self)
{
  g_cancellable_cancel (self->opening);
  g_clear_object (&self->opening);
}

static void
set_cases (FlTraceState *self, FlTraceCases *cases)
{
  fl_shown_launch_set_cases (self->shown, cases);
  fl_thumbnails_set_cases (self->thumbnails, cases);
}

/* Without @devices, no driver sees any of the trace. */
static void
make_cases (FlTraceState *self, FlDeviceList *devices)
{
  g_autoptr (FlTraceCases) cases =
      fl_trace_cases_new (self->progress.trace, devices, self->timeout_seconds, NULL);

  set_cases (self, cases);
}

void
fl_trace_state_close (FlTraceState *self)
{
  FlTraceProgress *progress = &self->progress;

  stop_opening (self);
  g_clear_pointer (&self->run, fl_program_run_abandon);
  g_clear_pointer (&self->job, fl_trace_job_cancel);
  fl_shown_launch_set_item (self->shown, NULL);
  fl_launch_list_set_trace (self->launches, NULL);
  set_cases (self, NULL);
  fl_clear_later (&progress->diagnosis, fl_trace_diagnosis_unref);
  fl_clear_later (&progress->launch_diagnosis, fl_trace_diagnosis_unref);
  fl_clear_later (&progress->trace, fl_trace_unref);
  g_free (progress->name);
  g_free (progress->notes);
  g_free (progress->doing);
  *progress = (FlTraceProgress){ .fraction_done = -1 };
}

static void
show_launch (FlTraceState *self, guint index)
{
  fl_shown_launch_set_item (self->shown, fl_launch_list_get_item (self->launches, index));
}

static void
list_launches (FlTraceState *self, FlTrace *trace)
{
  self->progress.trace = fl_trace_ref (trace);
  make_cases (self, NULL);
  fl_launch_list_set_trace (self->launches, trace);
  if (trace->launches->len > 0)
    show_launch (self, 1);
}

static void
take_launches (FlTraceState *self, GArray *launches)
{
  FlLaunchItem *first_bad;

  for (guint i = 0; i < launches->len; i++) {
    const FlLaunchNews *checked = &g_array_index (launches, FlLaunchNews, i);
    FlLaunchItem *item = fl_launch_list_get_item (self->launches, checked->index);

    fl_launch_list_set_result (self->launches, checked->index, &checked->result);
    if (checked->thumbnail != NULL)
      fl_thumbnails_keep (self->thumbnails, item, checked->thumbnail);
  }
  fl_launch_list_update (self->launches);
  first_bad = fl_launch_list_get_tally (self->launches)->first_bad;
  if (first_bad != NULL && !self->user_has_selected)
    fl_shown_launch_set_item (self->shown, first_bad);

  for (guint i = 0; i < launches->len; i++) {
    const FlLaunchNews *checked = &g_array_index (launches, FlLaunchNews, i);
    FlLaunchItem *item = fl_launch_list_get_item (self->launches, checked->index);

    if (checked->frame != NULL && item == fl_shown_launch_get_item (self->shown))
      fl_shown_launch_set_compared (self->shown, checked->frame);
  }
}

static void
take_diagnosis (FlTraceState *self, FlTraceDiagnosis *diagnosis)
{
  FlTraceProgress *progress = &self->progress;
  FlTraceDiagnosis **place =
      progress->single_launch > 0 ? &progress->launch_diagnosis : &progress->diagnosis;
  const FlTraceLaunch *culprit = fl_trace_diagnosis_find_culprit (diagnosis);

  self->job = NULL;
  progress->stage = FL_STAGE_IDLE;
  fl_clear_later (place, fl_trace_diagnosis_unref);
  *place = fl_trace_diagnosis_ref (diagnosis);
  if (culprit != NULL && fl_verdict_get_look (diagnosis->verdict) == FL_STATUS_MISMATCH) {
    fl_launch_item_blame (fl_launch_list_get_item (self->launches, culprit->index));
    fl_launch_list_update (self->launches);
  }
  if (culprit != NULL && !self->user_has_selected)
    show_launch (self, culprit->index);
  g_signal_emit (self, diagnosed_signal, 0);
}

static void
on_job_news (const FlTraceJobNews *news, gpointer data)
{
  FlTraceState *self = data;
  FlTraceProgress *progress = &self->progress;

  progress->stage = news->doing != NULL ? FL_STAGE_DIAGNOSING : FL_STAGE_CHECKING;
  progress->fraction_done = news->fraction_done;
  fl_text_take (&progress->doing, g_strdup (news->doing));
  if (news->launches->len > 0)
    take_launches (self, news->launches);
  if (news->diagnosis != NULL)
    take_diagnosis (self, news->diagnosis);
  publish (self);
  if (news->reportable != NULL)
    g_signal_emit (self, reportable_signal, 0, news->reportable);
  else if (news->report_error != NULL)
    g_signal_emit (self, failed_signal, 0, _ ("Could Not Export"), news->report_error->message);
}

static void
start_job (FlTraceState *self, guint launch, gboolean wants_report)
{
  FlTraceJobOptions options = { .trace = self->progress.trace,
                                .devices = fl_devices_get_list (self->devices),
                                .timeout_seconds = self->timeout_seconds,
                                .launch = launch,
                                .wants_report = wants_report,
                                .func = on_job_news,
                                .data = self };

  self->job = fl_trace_job_start (&options);
  self->user_has_selected = launch > 0;
  self->progress.stage = FL_STAGE_CHECKING;
  self->progress.single_launch = launch;
  self->progress.fraction_done = 0;
  self->progress.was_stopped = FALSE;
  publish (self);
}

static void
allow_running (FlTraceState *self)
{
  self->progress.may_run = TRUE;
  make_cases (self, fl_devices_get_list (self->devices));
}

void
fl_trace_state_check (FlTraceState *self)
{
  fl_clear_later (&self->progress.diagnosis, fl_trace_diagnosis_unref);
  fl_launch_list_clear_results (self->launches);
  fl_launch_list_update (self->launches);
  if (!self->progress.may_run)
    allow_running (self);
  start_job (self, 0, FALSE);
}

static const FlTraceLaunch *
get_selected (FlTraceState *self)
{
  return fl_launch_item_get_launch (fl_shown_launch_get_item (self->shown));
}

void
fl_trace_state_diagnose_launch (FlTraceState *self)
{
  start_job (self, get_selected (self)->index, FALSE);
}

void
fl_trace_state_report_launch (FlTraceState *self)
{
  const FlLaunchDiagnosis *known =
      fl_trace_progress_find_subject (&self->progress, get_selected (self));

  if (known != NULL)
    g_signal_emit (self, reportable_signal, 0, known);
  else
    start_job (self, get_selected (self)->index, TRUE);
}

static void
on_recording_news (const FlProgramRunNews *news, gpointer data)
{
  FlTraceState *self = data;
  FlTraceProgress *progress = &self->progress;

  progress->n_recorded = news->n_launches;
  progress->recording_seconds = news->seconds;
  progress->exit_status = news->exit_status;
  fl_text_take (&progress->notes, g_strdup (news->notes));
  if (*news->printed != '\0')
    g_signal_emit (self, printed_signal, 0, news->printed);
  if (news->trace != NULL) {
    self->run = NULL;
    progress->stage = FL_STAGE_IDLE;
    list_launches (self, news->trace);
    allow_running (self);
    if (!progress->was_stopped)
      fl_trace_state_check (self);
  }
  publish (self);
}

gboolean
fl_trace_state_record (FlTraceState *self, GStrv command, const char *folder, GError **error)
{
  FlProgramRun *run = fl_program_run_start (command, folder, on_recording_news, self, error);

  if (run == NULL)
    return FALSE;
  fl_trace_state_close (self);
  self->run = run;
  self->progress.stage = FL_STAGE_RECORDING;
  self->progress.name = g_filename_display_basename (command[0]);
  self->progress.is_recorded = TRUE;
  g_signal_emit (self, replaced_signal, 0);
  publish (self);
  return TRUE;
}

static void
on_opened (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (FlTraceState) self = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (FlTrace) trace = fl_trace_open_finish (result, &error);

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  g_clear_object (&self->opening);
  if (trace != NULL) {
    fl_trace_state_close (self);
    self->progress.name = g_filename_display_basename (trace->file.path);
    g_signal_emit (self, replaced_signal, 0);
    list_launches (self, trace);
  } else {
    g_signal_emit (self, failed_signal, 0, _ ("Could Not Open the Trace"), error->message);
  }
  publish (self);
}

void
fl_trace_state_open (FlTraceState *self, const char *path)
{
  stop_opening (self);
  self->opening = g_cancellable_new ();
  fl_trace_open_async (path, self->opening, on_opened, g_object_ref (self));
  publish (self);
}

void
fl_trace_state_stop (FlTraceState *self)
{
  if (self->opening != NULL) {
    stop_opening (self);
  } else if (self->run != NULL) {
    fl_program_run_stop (self->run);
    self->progress.was_stopped = TRUE;
  } else if (self->job != NULL) {
    g_clear_pointer (&self->job, fl_trace_job_cancel);
    fl_shown_launch_stop (self->shown);
    self->progress.stage = FL_STAGE_IDLE;
    self->progress.was_stopped = TRUE;
  }
  publish (self);
}

void
fl_trace_state_select (FlTraceState *self, guint index)
{
  if (index == 0 || index > fl_launch_list_get_tally (self->launches)->n_launches)
    return;
  self->user_has_selected = TRUE;
  show_launch (self, index);
  publish (self);
}

void
fl_trace_state_note_saved (FlTraceState *self, const FlTrace *trace)
{
  if (trace == self->progress.trace)
    self->progress.is_saved = TRUE;
}

FlTraceState *
fl_trace_state_new (FlDevices *devices, double timeout_seconds)
{
  FlTraceState *self = g_object_new (FL_TYPE_TRACE_STATE, NULL);

  self->devices = g_object_ref (devices);
  self->timeout_seconds = timeout_seconds;
  fl_connect (devices, "found", publish, self);
  return self;
}

const FlTraceProgress *
fl_trace_state_get_progress (FlTraceState *self)
{
  return &self->progress;
}

FlLaunchList *
fl_trace_state_get_launches (FlTraceState *self)
{
  return self->launches;
}

FlShownLaunch *
fl_trace_state_get_shown (FlTraceState *self)
{
  return self->shown;
}

FlThumbnails *
fl_trace_state_get_thumbnails (FlTraceState *self)
{
  return self->thumbnails;
}

static void
fl_trace_state_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_set_boolean (value, FL_TRACE_STATE (object)->flags[id]);
}

static void
fl_trace_state_finalize (GObject *object)
{
  FlTraceState *self = FL_TRACE_STATE (object);

  fl_trace_state_close (self);
  fl_launch_list_free (self->launches);
  g_object_unref (self->shown);
  g_object_unref (self->thumbnails);
  g_object_unref (self->devices);

  G_OBJECT_CLASS (fl_trace_state_parent_class)->finalize (object);
}

static void
fl_trace_state_class_init (FlTraceStateClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GType type = FL_TYPE_TRACE_STATE;

  object_class->get_property = fl_trace_state_get_property;
  object_class->finalize = fl_trace_state_finalize;

  props[PROP_BUSY] = fl_param_spec_boolean ("busy");
  props[PROP_OPENING] = fl_param_spec_boolean ("opening");
  props[PROP_HAS_TRACE] = fl_param_spec_boolean ("has-trace");
  props[PROP_CAN_CHECK] = fl_param_spec_boolean ("can-check");
  props[PROP_CAN_DIAGNOSE_LAUNCH] = fl_param_spec_boolean ("can-diagnose-launch");
  g_object_class_install_properties (object_class, N_PROPS, props);

  changed_signal = fl_signal_new ("changed", type);
  replaced_signal = fl_signal_new ("replaced", type);
  diagnosed_signal = fl_signal_new ("diagnosed", type);
  printed_signal = g_signal_new ("printed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 1, G_TYPE_STRING);
  reportable_signal = g_signal_new ("reportable", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                    G_TYPE_NONE, 1, G_TYPE_POINTER);
  failed_signal = g_signal_new ("failed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                                2, G_TYPE_STRING, G_TYPE_STRING);
}

static void
fl_trace_state_init (FlTraceState *self)
{
  self->launches = fl_launch_list_new ();
  self->shown = g_object_new (FL_TYPE_SHOWN_LAUNCH, NULL);
  self->thumbnails = g_object_new (FL_TYPE_THUMBNAILS, NULL);
}
