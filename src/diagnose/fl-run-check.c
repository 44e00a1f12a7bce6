#include "fl-run-check.h"

#include "fl-diagnosis-words.h"
#include "fl-dialect.h"
#include "fl-extent.h"
#include "fl-text.h"
#include "fl-worker-cache.h"

#include <glib/gi18n.h>

/* The window searches on its main loop. */
#define MOST_CELLS_SEARCHED 262144

static const FlDefect *
get_defect (const FlDiagnosis *diagnosis, guint index)
{
  return g_ptr_array_index (diagnosis->defects, index);
}

static gboolean
leaves_something_open (const FlDiagnosis *diagnosis)
{
  const FlEvidence *evidence = &diagnosis->evidence;

  for (guint i = 0; i < diagnosis->defects->len; i++)
    if (get_defect (diagnosis, i)->weight == FL_DEFECT_UNWEIGHED)
      return TRUE;
  return fl_evidence_get_coverage (evidence) < FL_COVERED_ALL || evidence->could_not_run;
}

FlKernelSummary
fl_diagnosis_summarise_kernel (const FlDiagnosis *diagnosis)
{
  /* The verdict on the defects alone, whatever else may be wrong. */
  FlVerdict verdict = fl_verdict_draw (&(FlEvidence){ .defects = diagnosis->evidence.defects,
                                                      .guessed = diagnosis->evidence.guessed });

  if (verdict.kind == FL_VERDICT_KERNEL)
    return (FlKernelSummary){ .state = FL_KERNEL_FAULTY,
                              .fault = fl_cause_get_headline (fl_causes_first (verdict.causes)) };
  if (verdict.doubt == FL_DOUBT_GUESS)
    return (FlKernelSummary){ .state = FL_KERNEL_GUESSED };
  if (diagnosis->evidence.coverage == FL_COVERED_NOTHING)
    return (FlKernelSummary){ .state = FL_KERNEL_UNCHECKED };
  return (FlKernelSummary){ .state = leaves_something_open (diagnosis) ? FL_KERNEL_PARTIAL
                                                                       : FL_KERNEL_CLEAN };
}

/* One output, and the work-items whose cells are wanted. */
typedef struct {
  FlTaint taint;
  guint buffer;
} Reach;

static guint8
mark_reached (gsize cell, gpointer data)
{
  const Reach *reach = data;
  FlWriterKind writer = fl_taint_find_worst_writer (&reach->taint, reach->buffer, cell);

  if (writer == FL_WRITER_MARKED)
    return FL_CELL_IN_SET | FL_CELL_STRONG;
  return writer == FL_WRITER_IN_MARKED_GROUP ? FL_CELL_IN_SET : 0;
}

static void
find_reach (FlKernelCheck *self)
{
  const FlDiagnosis *diagnosis = self->diagnosis;
  const FlCheckedCase *checked = self->report->checked;
  Reach reach = { .taint.report = self->report };

  for (guint i = 0; i < diagnosis->defects->len; i++) {
    const FlDefect *defect = get_defect (diagnosis, i);

    if (defect->weight != FL_DEFECT_COUNTS)
      continue;
    reach.taint.marks |= fl_fault_get_mark (defect->fault);
    self->may_reach_any_cell |= fl_defect_may_reach_any_cell (defect);
  }
  if (reach.taint.marks == 0)
    return;
  self->may_reach_any_cell |= !fl_taint_can_be_followed (self->report);
  for (; reach.buffer < checked->log; reach.buffer++) {
    const FlBuffer *buffer = fl_case_buffer (checked->work, reach.buffer);

    if (buffer->use == FL_USE_OUTPUT)
      fl_cell_set_add_buffer (&self->reached, reach.buffer, fl_buffer_cells (buffer), mark_reached,
                              &reach);
  }
}

static FlKernelCheck *
weigh (const FlCheckedRunInput *input, gboolean spares_device)
{
  FlRunRecord record = { .device = input->device,
                         .options = *input->options,
                         .frame = input->frame,
                         .error = input->error,
                         .checks_only_kernel = TRUE,
                         .report = input->report,
                         .is_routine = TRUE,
                         .spares_device = spares_device };
  g_autoptr (GError) error = NULL;
  FlDiagnosis *diagnosis = fl_diagnose (&record, input->cancellable, NULL, NULL, &error);
  FlKernelCheck *self;

  if (diagnosis == NULL)
    return fl_kernel_check_new_unchecked (error);
  self = fl_kernel_check_new ();
  self->summary = fl_diagnosis_summarise_kernel (diagnosis);
  self->report = fl_check_report_ref (input->report);
  self->diagnosis = diagnosis;
  self->free_diagnosis = (GDestroyNotify) fl_diagnosis_unref;
  find_reach (self);
  return self;
}

FlKernelCheck *
fl_check_run (const FlCheckedRunInput *input)
{
  return weigh (input, FALSE);
}

static FlCheckReport *
run_checker (FlDeviceInfo *device, const FlRunOptions *options, GCancellable *cancellable,
             GError **error)
{
  FlWaitOptions wait = { .timeout_seconds = options->timeout_seconds,
                         .cancellable = cancellable,
                         .cache = options->worker_cache };
  FlCheckerOptions checking = fl_checker_options_for (options->reference.devices, &wait);
  g_autoptr (FlTest) test = fl_run_options_make_test (options, NULL, error);
  g_autoptr (FlDialect) dialect = NULL;
  g_autoptr (FlCase) work = NULL;

  if (test == NULL)
    return NULL;
  dialect = fl_dialect_new (test->work, device, &wait);
  work = fl_dialect_apply (dialect, test->work);
  return fl_check_report_make (work, &checking, error);
}

FlKernelCheck *
fl_check_draft (FlDeviceInfo *device, const FlRunOptions *options, GCancellable *cancellable)
{
  g_autoptr (FlWorkerCache) workers = fl_worker_cache_new_child (fl_worker_cache_get_lasting ());
  FlRunOptions own = *options;
  g_autoptr (GError) error = NULL;
  g_autoptr (FlCheckReport) report = NULL;
  FlKernelCheck *self;

  own.worker_cache = workers;
  report = run_checker (device, &own, cancellable, &error);
  if (report == NULL)
    return fl_kernel_check_new_unchecked (error);
  self = weigh (
      &(FlCheckedRunInput){
          .device = device, .options = &own, .report = report, .cancellable = cancellable },
      device->type != FL_DEVICE_CPU);
  if (!fl_check_report_may_write_outside (report))
    fl_worker_cache_hand_over (workers);
  return self;
}

const FlDiagnosis *
fl_kernel_check_get_diagnosis (const FlKernelCheck *self)
{
  return self->diagnosis;
}

static gboolean
is_written_by (const FlCheckReport *report, guint buffer, gsize cell, const FlAccess *access)
{
  gsize offset_bytes = cell * fl_buffer_cell_size (fl_case_buffer (report->checked->work, buffer));
  guint32 writer = fl_check_report_find_writer (report, buffer, offset_bytes, NULL);
  FlWorkItem item = fl_checked_case_find_item (report->checked, writer);

  return item.launch != NULL && memcmp (item.id, access->item, sizeof item.id) == 0;
}

gboolean
fl_kernel_check_find_cell (const FlKernelCheck *self, const FlDefect *defect, guint *buffer,
                           gsize *cell)
{
  const FlCellSet *reached = &self->reached;
  gsize n_cells;

  if (defect->weight != FL_DEFECT_COUNTS || reached->count == 0)
    return FALSE;
  *buffer = reached->first_buffer;
  *cell = reached->first_cell;

  /* The work-item that the defect names is the first to meet it, so its cell comes early. */
  n_cells = MIN (g_bytes_get_size (reached->masks[*buffer]), *cell + MOST_CELLS_SEARCHED);
  for (gsize other = *cell; other < n_cells && !defect->accesses[0].lacks_item; other++)
    if (fl_cell_set_has (reached, *buffer, other) &&
        is_written_by (self->report, *buffer, other, &defect->accesses[0])) {
      *cell = other;
      break;
    }
  return TRUE;
}

char *
fl_kernel_check_describe (const FlKernelCheck *self)
{
  const FlDiagnosis *diagnosis = self->diagnosis;
  g_autofree char *reason = self->error != NULL ? fl_text_to_line (self->error->message) : NULL;

  if (reason != NULL)
    return g_strdup_printf (_ ("The kernel was not checked for faults. %s"), reason);
  if (self->summary.state >= FL_KERNEL_GUESSED)
    return fl_diagnosis_write_headline (diagnosis);
  if (self->summary.state != FL_KERNEL_CLEAN)
    return g_strdup (_ ("No fault was found in the kernel, but not all could be checked."));
  if (diagnosis->defects->len > 0)
    return g_strdup (_ ("The kernel does something undefined, which does no harm here."));
  return g_strdup (_ ("The kernel is clean. Every work-item was checked on the CPU."));
}
