#include "fl-run-request.h"

#include "fl-beside.h"
#include "fl-case-file.h"
#include "fl-case-workload.h"
#include "fl-error.h"
#include "fl-file.h"
#include "fl-open-file.h"
#include "fl-open.h"
#include "fl-settings.h"
#include "fl-workloads.h"

#include <glib/gi18n.h>
#include <stdio.h>

static gboolean
parse_seed (const char *text, FlConfig *config, GError **error)
{
  guint64 seed = config->seed;

  if (!fl_option_parse_count ("--seed", text, 0, G_MAXUINT32, &seed, error))
    return FALSE;
  config->seed = seed;
  return TRUE;
}

static gboolean
parse_view (const char *text, FlView *view, GError **error)
{
  FlParameter parameter = { "--view", .kind = FL_PARAMETER_CHOICE, .choices = fl_view_choices };
  gint64 value = FL_VIEW_OVERLAY;

  if (text != NULL && !fl_parameter_parse (&parameter, text, &value, error))
    return FALSE;
  *view = value;
  return TRUE;
}

static gboolean
check_spares_inputs (const FlRunRequest *self, const char *output, GError **error)
{
  g_autofree char *name = NULL;

  if (!fl_paths_are_same_file (output, self->path) &&
      !fl_paths_are_same_file (output, self->reference_path))
    return TRUE;
  name = g_filename_display_name (output);
  return fl_fail (
      error, FL_ERROR_INPUT,
      _ ("“%s” is an input of this run, and would be overwritten. Choose another name."), name);
}

/* A run of hours should not end in finding that its picture has nowhere to go. */
static gboolean
check_outputs (const FlRunRequest *self, GError **error)
{
  return check_spares_inputs (self, self->snapshot_path, error) &&
         check_spares_inputs (self, self->report_path, error) &&
         (self->snapshot_folder == NULL || fl_file_make_folder (self->snapshot_folder, error)) &&
         (self->sequence_folder == NULL || fl_file_make_folder (self->sequence_folder, error)) &&
         (self->snapshot_path == NULL || fl_file_check_writable (self->snapshot_path, error)) &&
         (self->report_path == NULL || fl_file_check_writable (self->report_path, error)) &&
         (self->save_path == NULL || fl_file_check_writable (self->save_path, error));
}

/* A misspelt scenario should get the list of scenarios, not "no such file". */
static gboolean
names_file (const char *operand)
{
  return fl_workload_find (operand, NULL) == NULL &&
         (strpbrk (operand, "./") != NULL || g_file_test (operand, G_FILE_TEST_EXISTS));
}

static gboolean
parse_subject (FlRunRequest *self, const char *operand, const char *size, const char *seed,
               GStrv settings, GError **error)
{
  if (names_file (operand)) {
    self->path = operand;
    self->settings = fl_settings_join (size, seed, settings);
    fl_config_init (&self->run.config, &fl_case_workload);
    return TRUE;
  }
  if (self->reference_path != NULL || self->reference_device != NULL || self->save_path != NULL)
    return fl_fail (
        error, FL_ERROR_INPUT,
        _ ("--reference, --reference-device and --save are for a file, not for a scenario."));
  return fl_config_parse (&self->run.config, operand, size, settings, error) &&
         parse_seed (seed, &self->run.config, error);
}

/* Whether a lone word after "--" is something to run, and no scenario or file of Faultline's. */
static gboolean
names_program (const char *word)
{
  static const char *const endings[] = {
    ".cl", ".case", ".sim", ".zip", ".trace", ".program_test"
  };
  g_autofree char *path = g_find_program_in_path (word);

  for (guint i = 0; i < G_N_ELEMENTS (endings); i++)
    if (g_str_has_suffix (word, endings[i]))
      return FALSE;
  return fl_workload_find (word, NULL) == NULL &&
         (path != NULL || !g_file_test (word, G_FILE_TEST_EXISTS));
}

/* Removes "-- PROGRAM…" from @arguments, and returns the program; or NULL. */
static GStrv
take_program (GStrv arguments)
{
  GStrv program;

  while (*arguments != NULL && !g_str_equal (*arguments, "--"))
    arguments++;
  if (arguments[0] == NULL || arguments[1] == NULL ||
      (arguments[2] == NULL && !names_program (arguments[1])))
    return NULL;
  program = g_strdupv (arguments + 1);
  for (; *arguments != NULL; arguments++)
    g_clear_pointer (arguments, g_free);
  return program;
}

static gboolean
parse_trace_options (FlRunRequest *self, FlCommand *command, gboolean is_of_case, GError **error)
{
  const FlCaptureRequest *capture = &self->capture;

  self->is_trace = capture->command != NULL || fl_path_is_trace (command->arguments[1]);
  if (capture->command == NULL && (capture->output != NULL || capture->kernels != NULL ||
                                   capture->max_size != NULL || capture->keeps_binaries))
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("--output, --kernel, --max-size and --keep-binaries are for a program, "
                       "which follows “--”."));
  if (!self->is_trace)
    return capture->launches == NULL ||
           fl_fail (error, FL_ERROR_INPUT, _ ("--launch is for a trace or a program."));
  if (is_of_case || self->build_options != NULL || self->reference_path != NULL ||
      self->reference_device != NULL || self->sequence_folder != NULL)
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("A trace is checked as it was recorded. To change a launch, first save it "
                       "with --launch N --save FILE.case."));
  self->path = capture->command != NULL ? capture->output : command->arguments[1];
  return fl_capture_request_check (&self->capture, command, error) &&
         check_spares_inputs (self, self->save_path, error);
}

static void
on_slow (const char *doing, gpointer unused)
{
  fl_progress_clear ();
  if (doing != NULL)
    fprintf (stderr, "%s…\n", doing);
}

gboolean
fl_run_request_parse (FlRunRequest *self, FlCommand *command, GError **error)
{
  g_autofree char *frames = NULL, *seconds = NULL, *size = NULL, *plant = NULL, *seed = NULL;
  g_autofree char *view = NULL;
  g_auto (GStrv) settings = NULL;
  const GOptionEntry entries[] = {
    { "frames", 0, 0, G_OPTION_ARG_FILENAME, &frames, N_ ("Stop after N frames"), "N" },
    { "seconds", 0, 0, G_OPTION_ARG_FILENAME, &seconds, N_ ("Stop after S seconds"), "S" },
    { "size", 0, 0, G_OPTION_ARG_FILENAME, &size, N_ ("The scenario’s size"), "WxH" },
    { "set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &settings,
      N_ ("Set a parameter; “scenarios” lists them"), N_ ("KEY=VALUE") },
    { "plant", 0, 0, G_OPTION_ARG_FILENAME, &plant,
      N_ ("Plant a fault: stripe, noise, bitflip, stuck-bit or race"), N_ ("FAULT") },
    { "seed", 0, 0, G_OPTION_ARG_FILENAME, &seed, N_ ("Vary the inputs (1)"), "N" },
    { "build-options", 0, 0, G_OPTION_ARG_FILENAME, &self->build_options,
      N_ ("More options for the kernel compiler"), N_ ("OPTIONS") },
    { "reference", 0, 0, G_OPTION_ARG_FILENAME, &self->reference_path,
      N_ ("A second case that should give the same outputs"), N_ ("FILE") },
    { "reference-device", 0, 0, G_OPTION_ARG_FILENAME, &self->reference_device,
      N_ ("Take the expected values from this device"), "D" },
    { NULL },
  };
  const GOptionEntry saving_entries[] = {
    { "save", 0, 0, G_OPTION_ARG_FILENAME, &self->save_path, N_ ("Save the case as a .case file"),
      N_ ("FILE") },
    { "report", 0, 0, G_OPTION_ARG_FILENAME, &self->report_path,
      N_ ("Diagnose, and save a bug report"), N_ ("FILE.zip") },
    { "snapshot", 0, 0, G_OPTION_ARG_FILENAME, &self->snapshot_path,
      N_ ("Save the last bad frame, or else the last, as BMP or PNG"), N_ ("FILE") },
    { "snapshot-dir", 0, 0, G_OPTION_ARG_FILENAME, &self->snapshot_folder,
      N_ ("Save every view of that frame"), N_ ("DIR") },
    { "sequence", 0, 0, G_OPTION_ARG_FILENAME, &self->sequence_folder,
      N_ ("Save every frame, numbered"), N_ ("DIR") },
    { "view", 0, 0, G_OPTION_ARG_FILENAME, &view,
      N_ ("What to save: overlay, device, cpu, diff or split"), N_ ("VIEW") },
    { "caption", 0, 0, G_OPTION_ARG_NONE, &self->snapshot.caption,
      N_ ("Add a caption strip to pictures") },
    { "enlarge", 0, 0, G_OPTION_ARG_NONE, &self->snapshot.enlarged,
      N_ ("Enlarge small pictures by a whole factor") },
  };

  gboolean is_diagnosing = g_str_equal (command->name, "diagnose");
  gboolean is_of_case;

  if (!g_str_equal (command->name, "explain"))
    fl_command_add_entries (command, saving_entries, G_N_ELEMENTS (saving_entries));
  if (is_diagnosing)
    self->capture.command = take_program (command->arguments);
  fl_capture_request_add_options (&self->capture, command, is_diagnosing);
  if (!fl_command_parse (command, is_diagnosing ? "ID|FILE|-- PROGRAM…" : "ID|FILE",
                         self->capture.command == NULL, entries, error))
    return FALSE;
  is_of_case = size != NULL || seed != NULL || settings != NULL || plant != NULL;
  if (!parse_trace_options (self, command, is_of_case, error) ||
      (!self->is_trace &&
       !parse_subject (self, command->arguments[1], size, seed, settings, error)) ||
      !fl_option_parse_count ("--frames", frames, 1, G_MAXINT64, &self->frames, error) ||
      !fl_option_parse_seconds ("--seconds", seconds, &self->seconds, error) ||
      (plant != NULL &&
       !fl_workload_parse_plant (self->run.config.workload, plant, &self->run.plant, error)) ||
      !parse_view (view, &self->snapshot.view, error))
    return FALSE;

  self->run.build_options = self->build_options;
  self->run.timeout_seconds = command->timeout_seconds;
  self->run.on_slow = on_slow;
  self->snapshot.strength = FL_DEFAULT_STRENGTH;
  return check_outputs (self, error);
}

void
fl_run_request_clear (FlRunRequest *self)
{
  g_free (self->snapshot_path);
  g_free (self->snapshot_folder);
  g_free (self->sequence_folder);
  g_free (self->build_options);
  g_strfreev (self->settings);
  g_free (self->reference_path);
  g_free (self->reference_device);
  g_free (self->save_path);
  g_free (self->report_path);
  fl_capture_request_clear (&self->capture);
  g_clear_pointer (&self->run.reference.twin, fl_draft_unref);
}

/* Either flag replaces the whole of a saved reference, and an empty --reference only removes it. */
static gboolean
override_references (const FlRunRequest *self, GPtrArray *drafts, GError **error)
{
  g_autofree char *path = NULL;
  const FlDeviceInfo *device = NULL;

  if (self->reference_path == NULL && self->reference_device == NULL)
    return TRUE;
  if (self->reference_path != NULL && *self->reference_path != '\0')
    path = g_canonicalize_filename (self->reference_path, NULL);
  if (self->reference_device != NULL) {
    device = fl_device_list_choose (self->run.reference.devices, self->reference_device, error);
    if (device == NULL)
      return FALSE;
  }
  for (guint i = 0; i < drafts->len; i++) {
    FlDraft *draft = g_ptr_array_index (drafts, i);

    fl_text_take (&draft->reference_path, g_strdup (path));
    fl_text_take (&draft->reference_device, device != NULL ? g_strdup (device->id) : NULL);
  }
  return TRUE;
}

GPtrArray *
fl_run_request_open (FlRunRequest *self, FlCommand *command, FlDeviceInfo *device, GError **error)
{
  FlBuilder builder = { .device = device,
                        .wait = { .timeout_seconds = command->timeout_seconds,
                                  .cache = self->run.worker_cache } };
  FlOpenRequest request = {
    .path = self->path,
    .options = self->build_options,
    .settings = self->settings,
    .inspect = fl_inspect,
    .inspect_data = &builder,
  };
  g_auto (FlOpenedFile) file = { 0 };
  g_autoptr (GPtrArray) drafts = NULL;

  self->run.reference.devices = fl_command_get_devices (command);
  if (!fl_open_file (&request, &file, error))
    return NULL;
  drafts = g_steal_pointer (&file.drafts);
  if (!fl_drafts_set_up (drafts, self->settings, &builder, error) ||
      !override_references (self, drafts, error))
    return NULL;
  if (drafts->len > 1 && (self->save_path != NULL || self->report_path != NULL)) {
    fl_fail_at (error, self->path, 0,
                _ ("--save and --report take one case, and this file has %u. Choose one with --set "
                   "test=NUMBER."),
                drafts->len);
    return NULL;
  }
  return g_steal_pointer (&drafts);
}

gboolean
fl_run_request_use (FlRunRequest *self, FlDraft *draft, FlDeviceInfo *device, GError **error)
{
  FlBuilder builder = { device, { self->run.timeout_seconds } };

  self->run.draft = draft;
  g_clear_pointer (&self->run.reference.twin, fl_draft_unref);
  self->run.reference.device = NULL;
  if (!fl_open_reference (draft, &builder, &self->run.reference, error))
    return FALSE;
  return self->save_path == NULL || fl_draft_save (draft, self->save_path, error);
}
