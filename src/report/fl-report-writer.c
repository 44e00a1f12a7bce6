#include "fl-anonymise.h"
#include "fl-archive.h"
#include "fl-case-file.h"
#include "fl-error.h"
#include "fl-freeze.h"
#include "fl-host.h"
#include "fl-image-file.h"
#include "fl-json.h"
#include "fl-markdown.h"
#include "fl-piglit.h"
#include "fl-realise.h"
#include "fl-recording.h"
#include "fl-report.h"
#include "fl-repro.h"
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
  const FlFrame *frame; /* Shrunk; may be NULL. */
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
  g_free (self);
}

static void
add_text (Writer *self, const char *name, char *text)
{
  if (text != NULL)
    g_hash_table_insert (self->report->files, g_strdup (name),
                         g_bytes_new_take (text, strlen (text)));
}

static gboolean
take_case (Writer *self, GError **error)
{
  if (self->frame != NULL)
    self->test = fl_frame_freeze (self->frame);
  else if (self->diagnosis->truth != NULL)
    self->test = fl_test_copy (self->diagnosis->truth);
  else if (self->record->options.draft != NULL)
    self->test = fl_draft_realise (self->record->options.draft, error);
  else
    fl_fail (error, FL_ERROR_UNSUPPORTED,
             _ ("The scenario ended before its first frame, so there is no case to report."));
  if (self->test == NULL)
    return FALSE;
  fl_anonymise_case (self->test->work, self->record);
  return TRUE;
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

static JsonObject *
write_json (Writer *self)
{
  const FlRunRecord *record = self->record;
  const FlFrame *frame = self->frame;
  g_autoptr (FlFindings) findings = frame != NULL ? fl_findings_new (frame) : NULL;
  g_autofree char *system = describe_system ();
  g_autoptr (JsonObject) json = json_object_new ();
  FlTotals totals = frame != NULL ? frame->totals : (FlTotals){ 0 };

  /* The totals are those of the frame that the report holds. */
  if (frame != NULL && frame->memtest == NULL) {
    totals.frames_checked = 1;
    totals.frames_wrong = frame->cells_wrong > 0;
    totals.cells_checked = frame->cells_checked;
    totals.cells_wrong = frame->cells_wrong;
    totals.cells_rounding = frame->cells_rounding;
    totals.cells_slight = frame->cells_slight;
  }
  json_object_set_int_member (json, "report_version", FL_REPORT_VERSION);
  json_object_set_string_member (json, "faultline_version", FL_VERSION);
  json_object_set_string_member (json, "name", self->test->work->title);
  fl_json_set_outcome (json, fl_totals_get_status (&totals, record->error), "");
  fl_json_set_diagnosis (json, self->diagnosis);
  if (self->diagnosis->runs == 0) {
    json_object_set_int_member (
        json, "runs", record->frame != NULL ? (gint64) record->frame->totals.frames_checked : 1);
    json_object_set_int_member (json, "runs_failed",
                                record->frame != NULL ? (gint64) record->frame->totals.frames_wrong
                                                      : 1);
  }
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
  fl_anonymise_json (json, record, fl_case_main_source (self->test->work)->text);
  return g_steal_pointer (&json);
}

/* From the report itself, so that opening it shows exactly these. */
static gboolean
add_pictures (Writer *self, GError **error)
{
  g_autoptr (FlOpenedReport) opened = fl_report_read (self->report->files, "report", error);
  g_autofree char *comment =
      self->test->work->planted != NULL
          ? g_strconcat ("Faultline: planted fault: ", self->test->work->planted, NULL)
          : NULL;

  for (FlView view = 0; opened != NULL && opened->frame != NULL && view < FL_VIEW_SPLIT; view++) {
    g_autoptr (cairo_surface_t) image =
        fl_snapshot_render (opened->frame, &(FlSnapshotOptions){ view, FL_DEFAULT_STRENGTH });

    g_hash_table_insert (self->report->files, g_strconcat (fl_view_choices[view].id, ".bmp", NULL),
                         fl_encode_bmp (image, comment));
  }
  return opened != NULL;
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
  FlReproOptions repro = { self->record->device, needs_guards (self),
                           evidence->repeatable && evidence->result == FL_RESULT_WRONG
                               ? 1
                               : ATTEMPTS_AT_A_RARE_FAULT,
                           self->record->options.timeout_seconds };
  g_autoptr (JsonObject) json = write_json (self);
  GHashTable *files = self->report->files;
  g_autoptr (FlDraft) draft = fl_draft_new_from_test (self->test);
  char *case_text = fl_case_format (draft, FALSE, FL_DATA_STEM, files, error);

  if (case_text == NULL)
    return FALSE;
  add_text (self, "case.case", case_text);
  add_text (self, "kernel.cl", g_strdup (fl_case_main_source (self->test->work)->text));
  add_text (self, "repro.c", fl_repro_format (self->test, &repro, files));
  if (fl_case_get_size (self->test->work) <= MAX_LISTED_BYTES) {
    add_text (self, "case.sim", fl_sim_format (self->test->work, "kernel.cl"));
    add_text (self, "piglit.cl", fl_piglit_format (self->test));
  }
  add_text (self, "report.json", fl_json_to_text (json));
  add_text (self, "report.md",
            g_strdup (self->report->markdown = fl_markdown_format (json, self->test->work)));
  return add_pictures (self, error) &&
         (self->report->archive = fl_archive_pack (files, error)) != NULL;
}

static FlReport *
compose (const FlRunRecord *record, FlDiagnosis *given, GCancellable *cancellable, GError **error)
{
  g_autoptr (FlDiagnosis) diagnosis = given != NULL
                                          ? fl_diagnosis_ref (given)
                                          : fl_diagnose (record, cancellable, NULL, NULL, error);
  g_autoptr (FlReport) report = g_new0 (FlReport, 1);
  g_autoptr (FlFrame) shrunk = NULL;
  Writer self = { record, diagnosis, record->frame, NULL, report };
  gboolean written;

  report->files = fl_files_new ();
  if (diagnosis == NULL)
    return NULL;
  shrunk = fl_shrink (record, diagnosis, cancellable, &report->shrunk);
  if (shrunk != NULL)
    self.frame = shrunk;
  if (g_cancellable_set_error_if_cancelled (cancellable, error) || !take_case (&self, error))
    return NULL;
  written = write_files (&self, error);
  fl_test_unref (self.test);
  return written ? g_steal_pointer (&report) : NULL;
}

/* In another language, the complaint's own words are of no use; the diagnosis says the same. */
static FlReport *
compose_in_english (const FlRunRecord *record, GCancellable *cancellable, GError **error)
{
  FlRunRecord plain = *record;
  g_autoptr (FlFrame) frame = record->frame != NULL ? fl_frame_copy (record->frame) : NULL;
  g_autoptr (GError) failure =
      record->error != NULL
          ? g_error_new_literal (
                record->error->domain, record->error->code,
                fl_status_id (fl_totals_get_status (&(FlTotals){ 0 }, record->error)))
          : NULL;

  if (frame != NULL && frame->basis.source != NULL) {
    frame->basis.source =
        frame->basis.from_cpu_references ? "the CPU’s witnesses" : "the given reference";
    frame->basis.doubt = frame->basis.doubt != NULL
                             ? "No independent witness vouches for the expected values."
                             : NULL;
    frame->totals.basis = frame->basis;
  }
  plain.frame = frame;
  plain.error = failure;
  return compose (&plain, NULL, cancellable, error);
}

FlReport *
fl_report_compose (const FlRunRecord *record, FlDiagnosis *diagnosis, GCancellable *cancellable,
                   GError **error)
{
  gboolean translated = fl_host_translates ();
  G_GNUC_UNUSED g_autoptr (FlPlainLocale) plain = fl_plain_locale_enter ();

  return translated ? compose_in_english (record, cancellable, error)
                    : compose (record, diagnosis, cancellable, error);
}
