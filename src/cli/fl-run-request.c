#include "fl-run-request.h"

#include "fl-file.h"

#include <glib/gi18n.h>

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

/* A soak of hours should not end in finding that its picture has nowhere to go. */
static gboolean
check_outputs (const FlRunRequest *self, GError **error)
{
  return (self->snapshot_folder == NULL || fl_file_make_folder (self->snapshot_folder, error)) &&
         (self->sequence_folder == NULL || fl_file_make_folder (self->sequence_folder, error)) &&
         (self->snapshot_path == NULL || fl_file_check_writable (self->snapshot_path, error));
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
    { NULL },
  };

  if (!fl_command_parse (command, "ID", 1, entries, error) ||
      !fl_config_parse (&self->run.config, command->arguments[1], size, settings, error) ||
      !parse_seed (seed, &self->run.config, error) ||
      !fl_option_parse_count ("--frames", frames, 1, G_MAXINT64, &self->frames, error) ||
      !fl_option_parse_seconds ("--seconds", seconds, &self->seconds, error) ||
      (plant != NULL &&
       !fl_plant_parse (plant, self->run.config.scenario, &self->run.plant, error)) ||
      !parse_view (view, &self->snapshot.view, error))
    return FALSE;

  self->run.build_options = self->build_options;
  self->run.timeout_seconds = command->timeout_seconds;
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
}
