#include "fl-finding-list.h"

#include "fl-diagnosis-words.h"
#include "fl-later.h"
#include "fl-properties.h"
#include "fl-remark.h"
#include "fl-run-check.h"

struct _FlFindingList {
  GObject parent_instance;

  FlFindingSources sources;
  gboolean is_of_document;

  FlKernelCheck *check;
  FlKernelState kernel_state;
  gboolean has_frame;

  GPtrArray *notes;
  guint edit_serial;   /* Of the edits that the notes are of, or 0. */
  gboolean has_marked; /* Otherwise the editor's marks are its own, of a build. */
};

G_DEFINE_FINAL_TYPE (FlFindingList, fl_finding_list, G_TYPE_OBJECT)

static guint changed_signal, listed_signal;

static const char *
get_source (const FlCase *work)
{
  return fl_case_main_source (work)->text;
}

/* The editor may show a case file whose kernel is in another. */
static gboolean
editor_shows_kernel (FlFindingList *self)
{
  const FlDocumentState *state = fl_document_get_state (self->sources.document);

  if (!self->is_of_document || state->draft == NULL)
    return FALSE;
  return state->file_text == NULL || state->draft->source_path == NULL ||
         g_str_equal (state->draft->source_path, state->path);
}

/* Takes over @notes. */
static void
publish (FlFindingList *self, GPtrArray *notes, GArray *remarks)
{
  gboolean is_of_edits = self->edit_serial != 0;
  gboolean marks = remarks->len > 0 || self->has_marked || is_of_edits;

  g_ptr_array_unref (self->notes);
  self->notes = notes;
  self->has_marked = remarks->len > 0;
  g_signal_emit (self, listed_signal, 0, marks ? remarks : NULL);
}

/* Any of the three may be NULL. */
static void
list_defects (FlFindingList *self, const FlDiagnosis *diagnosis, const char *source,
              const FlFrame *frame)
{
  gboolean has_lines = diagnosis != NULL && (self->edit_serial != 0 || editor_shows_kernel (self));
  g_autoptr (GArray) remarks =
      has_lines ? fl_diagnosis_list_remarks (diagnosis, source) : fl_remarks_new ();

  if (diagnosis != NULL)
    publish (self, fl_finding_notes_from_diagnosis (diagnosis, source, frame), remarks);
  else
    publish (self, fl_finding_notes_new (), remarks);
}

static void
list_errors (FlFindingList *self, const GError *error, const FlCase *work)
{
  g_autoptr (GArray) remarks =
      fl_remarks_from_log (error->message, fl_case_main_source (work)->name);

  publish (self, fl_finding_notes_from_remarks (remarks, get_source (work)), remarks);
}

static void
list_nothing (FlFindingList *self)
{
  list_defects (self, NULL, NULL, NULL);
}

/* The sender's panel lists the findings, so here they only mark their lines. */
static void
list_report (FlFindingList *self, const FlOpenedReport *report)
{
  g_autoptr (GArray) remarks =
      fl_recorded_verdict_list_remarks (report->evidence, report->draft->work);

  publish (self, fl_finding_notes_new (), remarks);
}

static gboolean
has_report (const FlDocumentState *document)
{
  return document->report != NULL && document->report->evidence != NULL;
}

static void
list_edits (FlFindingList *self, const FlEditState *edits)
{
  self->edit_serial = edits->serial;
  if (edits->draft == NULL)
    list_nothing (self);
  else if (edits->error != NULL)
    list_errors (self, edits->error, edits->draft->work);
  else
    list_defects (self, fl_kernel_check_get_diagnosis (edits->check),
                  get_source (edits->draft->work), NULL);
}

static void
list_run (FlFindingList *self)
{
  const FlDiagnosis *diagnosis = fl_diagnosis_job_get_progress (self->sources.job)->diagnosis;
  const FlDocumentState *document = fl_document_get_state (self->sources.document);
  const FlFrame *frame = fl_run_state_get_frame (self->sources.run);
  gboolean has_work = frame != NULL && frame->work != NULL;

  self->edit_serial = 0;
  if (diagnosis == NULL && self->check != NULL)
    diagnosis = fl_kernel_check_get_diagnosis (self->check);
  if (!self->is_of_document)
    list_defects (self, diagnosis, has_work ? get_source (frame->work) : NULL, frame);
  else if (document->is_working || document->draft == NULL)
    list_nothing (self);
  else if (has_report (document))
    list_report (self, document->report);
  else if (document->error != NULL && document->file_text == NULL)
    list_errors (self, document->error, document->draft->work);
  else
    list_defects (self, diagnosis, get_source (document->draft->work), frame);
}

/* Until the edits have been checked, the notes and the marks stay: the lines may have moved. */
static void
update (FlFindingList *self)
{
  const FlEditState *edits = fl_finding_list_get_edits (self);

  if (edits == NULL)
    list_run (self);
  else if (!edits->is_pending && edits->serial != self->edit_serial)
    list_edits (self, edits);
  g_signal_emit (self, changed_signal, 0);
}

static void
on_summary_changed (FlFindingList *self)
{
  const FlSessionReport *report = fl_run_state_get_report (self->sources.run);
  const FlTotals *totals = fl_run_state_get_totals (self->sources.run);
  FlKernelCheck *check = report->kernel_check;
  FlKernelState state = totals != NULL ? totals->kernel.state : FL_KERNEL_NO_CHECK;
  gboolean has_frame = totals != NULL;

  if (check != NULL)
    state = check->summary.state;
  if (check == self->check && state == self->kernel_state && has_frame == self->has_frame)
    return;
  fl_clear_later (&self->check, fl_kernel_check_unref);
  self->check = check != NULL ? fl_kernel_check_ref (check) : NULL;
  self->kernel_state = state;
  self->has_frame = has_frame;
  update (self);
}

/* A report has its findings before the editor has its text, so they are marked once more. */
static void
on_settled (FlFindingList *self, FlDocument *document)
{
  if (has_report (fl_document_get_state (document)))
    update (self);
}

FlFindingList *
fl_finding_list_new (const FlFindingSources *sources)
{
  FlFindingList *self = g_object_new (FL_TYPE_FINDING_LIST, NULL);

  self->sources = *sources;
  fl_connect (sources->run, "summary-changed", on_summary_changed, self);
  fl_connect (sources->document, "working", update, self);
  fl_connect (sources->document, "built", update, self);
  fl_connect (sources->document, "settled", on_settled, self);
  fl_connect (sources->job, "changed", update, self);
  fl_connect (sources->edits, "changed", update, self);
  return self;
}

void
fl_finding_list_set_is_of_document (FlFindingList *self, gboolean is_of_document)
{
  self->is_of_document = is_of_document;
  update (self);
}

GPtrArray *
fl_finding_list_get_notes (FlFindingList *self)
{
  return self->notes;
}

const FlEditState *
fl_finding_list_get_edits (FlFindingList *self)
{
  const FlEditState *edits = fl_edit_check_get_state (self->sources.edits);

  return self->is_of_document && edits->is_edited ? edits : NULL;
}

const FlKernelCheck *
fl_finding_list_get_check (FlFindingList *self)
{
  return self->check;
}

FlKernelState
fl_finding_list_get_kernel_state (FlFindingList *self)
{
  return self->kernel_state;
}

static void
fl_finding_list_finalize (GObject *object)
{
  FlFindingList *self = FL_FINDING_LIST (object);

  g_clear_pointer (&self->check, fl_kernel_check_unref);
  g_ptr_array_unref (self->notes);

  G_OBJECT_CLASS (fl_finding_list_parent_class)->finalize (object);
}

static void
fl_finding_list_class_init (FlFindingListClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = fl_finding_list_finalize;

  changed_signal = fl_signal_new ("changed", FL_TYPE_FINDING_LIST);
  listed_signal = g_signal_new ("listed", FL_TYPE_FINDING_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 1, G_TYPE_ARRAY);
}

static void
fl_finding_list_init (FlFindingList *self)
{
  self->notes = fl_finding_notes_new ();
}
