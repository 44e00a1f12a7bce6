#include "fl-check-printer.h"
#include "fl-diagnosis-printer.h"
#include "fl-error.h"
#include "fl-json-guesses.h"
#include "fl-json.h"
#include "fl-run-check.h"
#include "fl-trace-command.h"
#include "fl-trial.h"
#include "fl-worker-cache.h"

#include <glib/gi18n.h>

/* Several tests of one file. */
typedef struct {
  FlTotals totals;
  FlStatus status;
  int exit_status;
  guint passed;
  JsonObject *worst; /* The result that gave the exit status. */
} Total;

static void
introduce (FlCommand *command, const FlRunRequest *request, const FlDeviceInfo *device)
{
  g_autofree char *name = fl_run_options_get_name (&request->run);

  /* A file may hold several tests. */
  if (request->path != NULL)
    json_object_set_string_member (command->result, "name", name);
  /* Translators: the name of a scenario or a file, and that of a device. */
  fl_command_print (command, _ ("%s on %s\n"), name, device->name);
}

static int
conclude (FlCommand *command, const FlRunRequest *request, const FlDeviceInfo *device,
          const FlRunResult *trial)
{
  int exit_status = fl_command_conclude (command, &trial->totals, trial->error);

  fl_json_set_run (command->result, device,
                   request->run.config.workload != NULL ? &request->run.config : NULL,
                   &trial->totals);
  json_object_set_boolean_member (command->result, "interrupted", fl_interrupt_is_requested ());
  fl_trial_print_findings (trial, command);
  return exit_status;
}

static gboolean
is_diagnosing (const FlCommand *command)
{
  return g_str_equal (command->name, "diagnose");
}

/* The record borrows everything. */
static FlRunRecord
make_record (const FlRunRequest *request, FlDeviceInfo *device, const FlRunResult *trial)
{
  return (FlRunRecord){ .device = device,
                        .options = request->run,
                        .frame = fl_run_result_get_frame (trial),
                        .error = trial->error,
                        .sensors = trial->totals.sensors };
}

/* Returns NULL if the run never began, or on Ctrl+C. */
static FlDiagnosis *
diagnose (FlCommand *command, const FlRunRequest *request, FlDeviceInfo *device,
          const FlRunResult *trial, int *exit_status)
{
  FlRunRecord record = make_record (request, device, trial);
  g_autoptr (GError) error = NULL;
  FlDiagnosis *diagnosis;

  if (!fl_error_leaves_evidence (trial->error))
    return NULL;
  diagnosis = fl_command_diagnose (command, &record, &error);
  if (diagnosis != NULL)
    *exit_status = fl_command_conclude_diagnosis (command, diagnosis);
  else
    *exit_status = fl_command_fail (command, error);
  return diagnosis;
}

/* The trial of a diagnosis leaves the kernel's check to it. */
static void
correct_status (FlCommand *command, FlRunResult *trial, const FlDiagnosis *diagnosis)
{
  FlStatus status;

  trial->totals.kernel = fl_diagnosis_summarise_kernel (diagnosis);
  status = fl_totals_get_status (&trial->totals, trial->error);
  json_object_set_string_member (command->result, "status", fl_status_id (status));
}

static void
save_report (FlCommand *command, const FlRunRequest *request, FlDeviceInfo *device,
             const FlRunResult *trial, FlDiagnosis *diagnosis, int *exit_status)
{
  FlRunRecord record = make_record (request, device, trial);
  g_autoptr (GError) error = NULL;

  if (!fl_command_save_report (command, &record, diagnosis, NULL, request->report_path, &error))
    *exit_status = fl_command_conclude (command, &trial->totals, error);
}

/* A fault outweighs bad input, that outweighs not having run, and that outweighs a pass. */
static gboolean
outweighs (int exit_status, int other)
{
  if (exit_status == FL_EXIT_PASS)
    return FALSE;
  return other == FL_EXIT_PASS || exit_status < other;
}

/* @draft is NULL unless a file was given. */
static void
try_one (FlCommand *command, FlRunRequest *request, FlDeviceInfo *device, FlDraft *draft,
         Total *total)
{
  g_auto (FlRunResult) trial = { .totals.plant = request->run.plant };
  g_autoptr (FlDiagnosis) diagnosis = NULL;
  g_autoptr (GError) picture_error = NULL;
  FlWorkerCache *workers = request->run.worker_cache;
  g_autoptr (FlWorkerCache) own_workers = NULL;
  gboolean has_evidence;
  int exit_status;
  FlStatus status;

  /* The diagnosis takes over the trial's workers, with what they have built, and its check. They
   * may have run a faulty kernel by then, so the next test does not get them. */
  if (is_diagnosing (command) && draft != NULL) {
    own_workers = fl_worker_cache_new_child (workers);
    request->run.worker_cache = own_workers;
  }
  request->run.check_timing = FL_CHECK_AT_ONCE;
  request->run.check_kernel = is_diagnosing (command) ? NULL : fl_check_run;
  request->run.check_cancellable = fl_interrupt_get_cancellable ();

  if (draft == NULL || fl_run_request_use (request, draft, device, &trial.error)) {
    introduce (command, request, device);
    fl_trial_run (&trial, device, request, is_diagnosing (command));
    fl_trial_save_pictures (&trial, request, &picture_error);
  }
  exit_status = conclude (command, request, device, &trial);
  if (draft != NULL)
    fl_json_set_guessed (command->result, draft);
  if (is_diagnosing (command))
    diagnosis = diagnose (command, request, device, &trial, &exit_status);
  else if (draft != NULL)
    fl_command_print_kernel_check (command, trial.kernel_check);
  if (diagnosis != NULL && draft != NULL)
    correct_status (command, &trial, diagnosis);
  has_evidence =
      is_diagnosing (command) ? diagnosis != NULL : fl_error_leaves_evidence (trial.error);
  if (request->report_path != NULL && has_evidence)
    save_report (command, request, device, &trial, diagnosis, &exit_status);

  request->run.worker_cache = workers;

  status = fl_totals_get_status (&trial.totals, trial.error);
  /* Told last, so that a picture which cannot be saved costs neither the verdict nor the report. */
  if (picture_error != NULL) {
    exit_status = fl_command_conclude (command, &trial.totals, picture_error);
    status = FL_STATUS_ERROR;
  }
  fl_totals_add (&total->totals, &trial.totals);
  total->passed += exit_status == FL_EXIT_PASS;
  total->status = fl_status_worst (total->status, status);
  if (total->worst == NULL || outweighs (exit_status, total->exit_status)) {
    total->exit_status = exit_status;
    total->worst = command->result;
  }
}

static void
try_all (FlCommand *command, FlRunRequest *request, FlDeviceInfo *device, GPtrArray *drafts,
         Total *total)
{
  static const char *const lifted[] = { "pattern",  "verdict",      "causes", "experiments",
                                        "findings", "kernel_check", "guessed" };
  JsonObject *result = command->result;
  JsonArray *tests = json_array_new ();
  g_autofree char *message = NULL;

  for (guint i = 0; i < drafts->len && !fl_interrupt_is_requested (); i++) {
    command->result = json_object_new ();
    json_array_add_object_element (tests, command->result);
    try_one (command, request, device, g_ptr_array_index (drafts, i), total);
    fl_command_print (command, "\n");
  }
  if (json_array_get_length (tests) < drafts->len && total->exit_status == FL_EXIT_PASS)
    *total = (Total){ .totals = total->totals,
                      .status = FL_STATUS_UNVERIFIED,
                      .exit_status = FL_EXIT_COULD_NOT_RUN,
                      .passed = total->passed };

  command->result = result;
  message =
      g_strdup_printf (ngettext ("%u of %u test passed.", "%u of %u tests passed.", drafts->len),
                       total->passed, drafts->len);
  fl_command_print (command, "%s\n", message);
  fl_json_set_outcome (result, total->status, message);
  fl_json_set_run (result, device, NULL, &total->totals);
  fl_json_set_findings (result, NULL, NULL);
  json_object_set_array_member (result, "tests", tests);
  for (guint i = 0; total->worst != NULL && i < G_N_ELEMENTS (lifted); i++)
    if (json_object_has_member (total->worst, lifted[i]))
      json_object_set_member (result, lifted[i], json_object_dup_member (total->worst, lifted[i]));
}

int
fl_run_command (FlCommand *command)
{
  g_auto (FlRunRequest) request = { 0 };
  g_auto (FlRunResult) failure = { 0 };
  g_autoptr (GPtrArray) drafts = NULL;
  g_autoptr (FlWorkerCache) workers = fl_worker_cache_new ();
  FlDeviceInfo *device = NULL;
  Total total = { 0 };

  fl_interrupt_catch ();
  if (fl_run_request_parse (&request, command, &failure.error) && request.is_trace)
    return fl_trace_command (command, &request);
  if (failure.error == NULL)
    device = fl_command_choose_device (command, &failure.error);
  if (device != NULL && request.path != NULL) {
    request.run.worker_cache = workers;
    drafts = fl_run_request_open (&request, command, device, &failure.error);
  }
  if (failure.error != NULL) {
    failure.totals.plant = request.run.plant;
    return conclude (command, &request, device, &failure);
  }

  request.run.reference.devices = fl_command_get_devices (command);
  if (drafts != NULL && drafts->len > 1)
    try_all (command, &request, device, drafts, &total);
  else
    try_one (command, &request, device, drafts != NULL ? g_ptr_array_index (drafts, 0) : NULL,
             &total);
  return total.exit_status;
}
