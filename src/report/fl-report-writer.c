#include "fl-anonymise.h"
#include "fl-archive.h"
#include "fl-case-file.h"
#include "fl-error.h"
#include "fl-freeze.h"
#include "fl-host.h"
#include "fl-image-file.h"
#include "fl-json-trace.h"
#include "fl-json.h"
#include "fl-markdown.h"
#include "fl-piglit.h"
#include "fl-recording.h"
#include "fl-report.h"
#include "fl-repro.h"
#include "fl-run-check.h"
#include "fl-shrink-source.h"
#include "fl-shrink.h"
#include "fl-sim.h"
#include "fl-snapshot.h"
#include "fl-text.h"

#include <glib/gi18n.h>
#include <sys/utsname.h>

#define ATTEMPTS_AT_A_RARE_FAULT 200
/* As text, more would be of no use to anyone. */
#define MAX_LISTED_BYTES (8 << 20)

typedef struct {
  const FlRunRecord *record;
  const FlDiagnosis *diagnosis;
  const FlTraceDiagnosis *host; /* If the host is to blame; or else NULL. */
  const FlFrame *frame;         /* Shrunk; may be NULL. */
  FlTest *test;
  FlReport *report;
} Writer;

void
fl_report_free (FlReport *self)
{
  g_hash_table_unref (self->files);
  g_clear_pointer (&self->archive, g_bytes_unref);
  g_free (self->markdown);
  g_free (self->shrunk);
  g_clear_pointer (&self->diagnosis, fl_diagnosis_unref);
  g_clear_pointer (&self->frame, fl_frame_unref);
  g_free (self);
}

static void
add_text (Writer *self, const char *name, char *text)
{
  if (text != NULL)
    g_hash_table_insert (self->report->files, g_strdup (name),
                         g_bytes_new_take (text, strlen (text)));
}

/* A case file keeps bounds only for a buffer whose allowance names them. */
static FlTest *
copy_with_bounds (const FlTest *expected)
{
  FlTest *test = fl_test_copy (expected);

  for (guint i = 0; i < test->work->buffers->len; i++) {
    FlBuffer *buffer = fl_case_buffer (test->work, i);

    if (test->results[i].permitted[0] != NULL && buffer->allowance != FL_ALLOWANCE_ALTERNATIVES)
      buffer->allowance = FL_ALLOWANCE_BOUNDS;
  }
  return test;
}

static FlTest *
make_test (const Writer *self, GError **error)
{
  g_autoptr (GError) cause = NULL;
  FlTest *test;

  if (self->frame != NULL)
    return fl_frame_freeze (self->frame);
  if (self->diagnosis->expected != NULL)
    return copy_with_bounds (self->diagnosis->expected);
  test = fl_run_options_make_test (&self->record->options, NULL, &cause);
  if (cause != NULL)
    g_propagate_error (error, g_steal_pointer (&cause));
  else if (test == NULL)
    fl_fail (error, FL_ERROR_UNSUPPORTED,
             _ ("The scenario ended before its first frame, so there is no case to report."));
  return test;
}

/* Replaces @test if the fault survives in a shorter source. */
static void
shrink_source (Writer *self, FlTest **test, GCancellable *cancellable)
{
  g_autofree char *how = NULL;
  FlTest *cut = fl_shrink_source (*test, self->record, self->diagnosis, cancellable, &how);
  char **shrunk = &self->report->shrunk;

  if (cut == NULL)
    return;
  fl_test_unref (*test);
  *test = cut;
  fl_text_take (shrunk, *shrunk != NULL ? g_strjoin (" ", *shrunk, how, NULL) : g_strdup (how));
}

static char *
describe_system (void)
{
  g_autofree char *name = g_get_os_info (G_OS_INFO_KEY_PRETTY_NAME);
  struct utsname system = { 0 };

  uname (&system);
  return g_strdup_printf ("%s, %s %s, %s", name != NULL ? name : "?", system.sysname,
                          system.release, system.machine);
}

static FlSensorSummary
get_run_sensors (const FlRunRecord *record)
{
  if (fl_sensor_summary_is_empty (&record->sensors) && record->frame != NULL)
    return record->frame->totals.sensors;
  return record->sensors;
}

/* A shrunk frame comes from a later run, on a card that may have cooled down since. */
static FlFrame *
copy_with_run_sensors (const FlFrame *frame, const FlRunRecord *record)
{
  FlFrame *copy = fl_frame_copy (frame);

  copy->totals.sensors = get_run_sensors (record);
  if (record->frame != NULL)
    copy->sensors = record->frame->sensors;
  return copy;
}

/* A run that gave no @frame has failed once. */
static void
count_frames_as_runs (JsonObject *json, const FlFrame *frame)
{
  guint64 runs = frame != NULL ? frame->totals.frames_checked : 1;
  guint64 failed_runs = frame != NULL ? frame->totals.frames_wrong : 1;

  json_object_set_int_member (json, "runs", (gint64) runs);
  json_object_set_int_member (json, "runs_failed", (gint64) failed_runs);
}

static JsonObject *
write_json (Writer *self)
{
  const FlRunRecord *record = self->record;
  g_autoptr (FlFrame) frame =
      self->frame != NULL ? copy_with_run_sensors (self->frame, record) : NULL;
  g_autoptr (FlFindings) findings = frame != NULL ? fl_findings_new (frame) : NULL;
  g_autofree char *system = describe_system ();
  g_autoptr (JsonObject) json = json_object_new ();
  FlTotals totals = frame != NULL ? frame->totals : (FlTotals){ .sensors = record->sensors };

  /* The totals are those of the frame that the report holds. */
  if (frame != NULL && !frame->is_cumulative) {
    totals.frames_checked = 1;
    totals.frames_wrong = frame->cells_wrong > 0;
    totals.cells_checked = frame->cells_checked;
    totals.cells_wrong = frame->cells_wrong;
    totals.cells_rounding = frame->cells_rounding;
    totals.cells_slight = frame->cells_slight;
  }
  totals.kernel = fl_diagnosis_summarise_kernel (self->diagnosis);
  json_object_set_int_member (json, "report_version", FL_REPORT_VERSION);
  json_object_set_string_member (json, "faultline_version", FL_VERSION);
  json_object_set_string_member (json, "name", self->test->work->title);
  fl_json_set_outcome (json, fl_totals_get_status (&totals, record->error), "");
  fl_json_set_diagnosis (json, self->diagnosis);
  if (self->host != NULL)
    fl_json_set_trace_verdict (json, self->host);
  if (self->diagnosis->runs == 0)
    count_frames_as_runs (json, record->frame);
  fl_json_set_run (json, record->device, frame != NULL ? &frame->simulation->config : NULL,
                   &totals);
  fl_json_set_findings (json, frame, findings);
  json_object_set_string_member (json, "platform_version", record->device->platform_version);
  json_object_set_string_member (
      json, "system", record->device->remote == NULL ? system : "another machine, over ssh");
  json_object_set_string_member (json, "shrunk", self->report->shrunk);
  json_object_set_string_member (json, "failure",
                                 record->error != NULL ? record->error->message : NULL);
  json_object_set_string_member (json, "build_log",
                                 frame != NULL ? frame->simulation->build_log : NULL);
  json_object_set_object_member (
      json, "recording", frame != NULL ? fl_recording_write (frame, self->report->files) : NULL);
  fl_anonymise_json (json, record, self->test->work);
  return g_steal_pointer (&json);
}

/* From the report itself, so that opening it shows exactly these. */
static gboolean
add_pictures (Writer *self, GError **error)
{
  g_autoptr (FlOpenedReport) opened = fl_report_read (self->report->files, "report", error);
  const char *planted = self->test->work->planted;
  g_autofree char *comment = NULL;
  FlReport *report = self->report;

  if (opened == NULL)
    return FALSE;
  report->frame = g_steal_pointer (&opened->frame);
  if (planted != NULL)
    comment = g_strconcat ("Faultline: planted fault: ", planted, NULL);
  for (FlView view = 0; report->frame != NULL && view < FL_VIEW_SPLIT; view++) {
    FlSnapshotOptions options = { .view = view, .strength = FL_DEFAULT_STRENGTH };
    g_autoptr (cairo_surface_t) image = fl_snapshot_render (report->frame, &options);

    g_hash_table_insert (report->files, g_strconcat (fl_view_choices[view].id, ".bmp", NULL),
                         fl_encode_bmp (image, comment));
  }
  return TRUE;
}

/* Guards change where buffers lie, so they are left out unless the fault needs them. */
static gboolean
needs_guards (const Writer *self)
{
  for (guint i = 0; self->frame != NULL && i < self->frame->checks->len; i++)
    if (fl_frame_check (self->frame, i)->guard != FL_GUARD_NONE)
      return TRUE;
  return (self->diagnosis->verdict.causes & FL_CAUSES (FL_CAUSE_OUT_OF_BOUNDS)) != 0;
}

static gboolean
write_files (Writer *self, GError **error)
{
  const FlEvidence *evidence = &self->diagnosis->evidence;
  gboolean always_fails = evidence->repeatable && evidence->result == FL_RESULT_WRONG;
  FlReproOptions repro = { .device = self->record->device,
                           .guarded = needs_guards (self),
                           .attempts = always_fails ? 1 : ATTEMPTS_AT_A_RARE_FAULT,
                           .timeout_seconds = self->record->options.timeout_seconds };
  g_autoptr (JsonObject) json = write_json (self);
  GHashTable *files = self->report->files;
  g_autoptr (FlDraft) draft = fl_draft_new_from_test (self->test);
  char *case_text;

  fl_draft_take_guesses (draft, self->record->options.draft);
  case_text = fl_case_format (draft, FALSE, FL_DATA_STEM, files, error);
  if (case_text == NULL)
    return FALSE;
  add_text (self, "case.case", case_text);
  add_text (self, "repro.c", fl_repro_format (self->test, &repro, files));
  if (fl_case_get_size (self->test->work) <= MAX_LISTED_BYTES) {
    add_text (self, "case.sim", fl_sim_format (self->test->work, "kernel.cl"));
    add_text (self, "piglit.cl", fl_piglit_format (self->test));
  }
  add_text (self, "report.json", fl_json_to_text (json));
  self->report->markdown = fl_markdown_format (json, self->test->work);
  add_text (self, "report.md", g_strdup (self->report->markdown));
  if (!add_pictures (self, error))
    return FALSE;
  self->report->archive = fl_archive_pack (files, error);
  return self->report->archive != NULL;
}

/* Call it in the plain locale. @record's error is in English already. */
static FlReport *
compose (const FlRunRecord *record, FlDiagnosis *diagnosis, const FlTraceDiagnosis *host,
         GCancellable *cancellable, GError **error)
{
  g_autoptr (FlReport) report = g_new0 (FlReport, 1);
  g_autoptr (FlFrame) shrunk = fl_shrink (record, diagnosis, cancellable, &report->shrunk);
  g_autoptr (FlTest) test = NULL;
  Writer self = { .record = record,
                  .diagnosis = diagnosis,
                  .host = host,
                  .frame = shrunk != NULL ? shrunk : record->frame,
                  .report = report };

  report->files = fl_files_new ();
  report->diagnosis = fl_diagnosis_ref (diagnosis);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;
  test = make_test (&self, error);
  if (test == NULL)
    return NULL;
  shrink_source (&self, &test, cancellable);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;
  fl_anonymise_case (test->work, record);
  self.test = test;
  return write_files (&self, error) ? g_steal_pointer (&report) : NULL;
}

/* Why a CPU reference failed in the run is kept only as a message in the user's language. The
 * diagnosis has run them again, and can say it in English. */
static FlFrame *
copy_without_messages (const FlFrame *frame)
{
  FlFrame *copy = fl_frame_copy (frame);

  copy->basis.origin.n_failures = 0;
  copy->totals.basis = copy->basis;
  return copy;
}

FlReport *
fl_report_compose (const FlRunRecord *record, FlDiagnosis *diagnosis,
                   const FlTraceDiagnosis *program, GCancellable *cancellable, GError **error)
{
  g_autoptr (FlErrorRecord) failure = fl_error_record_new_global (record->error);
  gboolean is_translated = fl_host_translates ();
  G_GNUC_UNUSED g_autoptr (FlPlainLocale) locale = fl_plain_locale_enter ();
  g_autoptr (GError) english_failure = fl_error_record_to_error (failure);
  g_autoptr (FlDiagnosis) own = NULL;
  g_autoptr (FlFrame) frame = NULL;
  const FlTraceDiagnosis *host = NULL;
  FlRunRecord english = *record;

  if (program != NULL && program->verdict == FL_VERDICT_HOST)
    host = program;
  english.error = english_failure;
  if (is_translated && record->frame != NULL) {
    frame = copy_without_messages (record->frame);
    english.frame = frame;
  }
  if (diagnosis != NULL)
    return compose (&english, diagnosis, host, cancellable, error);
  g_debug ("The report has no diagnosis to word, so it makes one");
  own = fl_diagnose (&english, cancellable, NULL, NULL, error);
  return own != NULL ? compose (&english, own, host, cancellable, error) : NULL;
}
