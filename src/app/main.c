/* faultline: the window. */
#include "fl-case-workload.h"
#include "fl-checkup-archive.h"
#include "fl-exit-guard.h"
#include "fl-host.h"
#include "fl-quit.h"
#include "fl-settings.h"
#include "fl-window.h"
#include "fl-workloads.h"

#include <glib-unix.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <stdlib.h>

#define EXIT_USAGE 2
#define EXIT_COULD_NOT_RUN 3

static gboolean
close_windows (gpointer application)
{
  while (gtk_application_get_windows (application) != NULL)
    gtk_window_destroy (gtk_application_get_windows (application)->data);
  return G_SOURCE_CONTINUE;
}

static void
add_shortcuts (GtkApplication *application)
{
  static const struct {
    const char *action;
    const char *keys[4];
  } shortcuts[] = {
    { "window.close", { "<Control>w" } },
    { "win.help", { "F1" } },
    { "win.play", { "<Control>space", "F5" } },
    { "win.step", { "<Control>period", "F6" } },
    { "win.inspector", { "F9" } },
    { "win.diagnose", { "<Control>d" } },
    { "win.report", { "<Control>b" } },
    { "win.next-wrong-cell", { "<Control>g" } },
    { "win.previous-wrong-cell", { "<Control><Shift>g" } },
    { "win.shows-table", { "<Control>t" } },
    { "win.go-to-cell", { "<Control>l" } },
    { "win.reset", { "<Control>r" } },
    { "win.save-or-export", { "<Control>s" } },
    { "win.save-as", { "<Control><Shift>s" } },
    { "win.open", { "<Control>o" } },
    { "win.find", { "<Control>f" } },
    { "win.replace", { "<Control>h" } },
    { "win.find-again(true)", { "F3" } },
    { "win.find-again(false)", { "<Shift>F3" } },
    { "win.build", { "<Control>Return", "<Control>KP_Enter" } },
    { "win.copy-picture", { "<Control><Shift>c" } },
    { "win.zoom-in", { "<Control>plus", "<Control>equal", "<Control>KP_Add" } },
    { "win.zoom-out", { "<Control>minus", "<Control>KP_Subtract" } },
    { "win.zoom-fit", { "<Control>0" } },
    { "win.view::overlay", { "<Control>1" } },
    { "win.view::device", { "<Control>2" } },
    { "win.view::cpu", { "<Control>3" } },
    { "win.view::diff", { "<Control>4" } },
    { "win.view::split", { "<Control>5" } },
  };

  for (guint i = 0; i < G_N_ELEMENTS (shortcuts); i++)
    gtk_application_set_accels_for_action (application, shortcuts[i].action, shortcuts[i].keys);
}

static void
on_activate (GtkApplication *application, FlStartupOptions *options)
{
  static const int endings[] = { SIGINT, SIGTERM, SIGHUP };

  for (guint i = 0; i < G_N_ELEMENTS (endings); i++)
    g_unix_signal_add (endings[i], close_windows, application);
  add_shortcuts (application);
  fl_quit_set_up (application);
  gtk_window_set_default_icon_name (FL_APPLICATION_ID);
  options->after_unclean_exit = fl_exit_guard_arm ();
  gtk_window_present (GTK_WINDOW (fl_window_new (application, options)));
}

static gboolean
parse_options (int argc, char **argv, FlStartupOptions *options, gboolean *version, GError **error)
{
  g_autoptr (GOptionContext) context = g_option_context_new (_ ("[FILE]"));
  g_autofree char *scenario = NULL, *size = NULL, *plant = NULL, *timeout = NULL;
  g_auto (GStrv) settings = NULL;
  FlConfig *config = &options->run.config;
  const GOptionEntry entries[] = {
    { "device", 0, 0, G_OPTION_ARG_FILENAME, &options->device_query,
      N_ ("An index, an id, or part of a device’s or platform’s name"), "D" },
    { "scenario", 0, 0, G_OPTION_ARG_FILENAME, &scenario, N_ ("The scenario to start with"), "ID" },
    { "size", 0, 0, G_OPTION_ARG_FILENAME, &size, N_ ("The scenario’s size"), "WxH" },
    { "set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &settings, N_ ("Set a parameter"),
      N_ ("KEY=VALUE") },
    { "plant", 0, 0, G_OPTION_ARG_FILENAME, &plant, N_ ("Plant a fault"), N_ ("FAULT") },
    { "timeout", 0, 0, G_OPTION_ARG_FILENAME, &timeout,
      N_ ("The deadline of one request to the device (20)"), N_ ("SECONDS") },
    { "remote", 0, 0, G_OPTION_ARG_FILENAME, &options->remote,
      N_ ("Use the devices of another machine, through ssh"), N_ ("DESTINATION") },
    { "full-speed", 0, 0, G_OPTION_ARG_NONE, &options->full_speed,
      N_ ("Run faster than the screen can show") },
    { "stats", 0, 0, G_OPTION_ARG_NONE, &options->print_stats,
      N_ ("Print rates, stalls and memory as JSON each second") },
    { "version", 0, 0, G_OPTION_ARG_NONE, version, N_ ("Print the version") },
    { NULL },
  };

  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!g_option_context_parse (context, &argc, &argv, error))
    return FALSE;
  if (argc > (scenario != NULL ? 1 : 2))
    return fl_fail (error, FL_ERROR_INPUT, _ ("%s does not expect the argument “%s”."), "faultline",
                    argv[argc - 1]);
  if (argc == 2 && fl_path_is_trace (argv[1])) {
    options->trace_path = g_strdup (argv[1]);
    argc = 1;
  }
  if (argc == 2 && fl_file_is_checkup (argv[1])) {
    options->checkup_path = g_strdup (argv[1]);
    argc = 1;
  }
  options->names_scenario =
      argc == 2 || scenario != NULL || size != NULL || settings != NULL || plant != NULL;
  if (argc == 2) {
    options->path = g_strdup (argv[1]);
    options->settings = fl_settings_join (size, NULL, settings);
    fl_config_init (config, &fl_case_workload);
  } else if (!fl_config_parse (config, scenario != NULL ? scenario : fl_workloads[0]->id, size,
                               settings, error)) {
    return FALSE;
  }
  if (plant != NULL &&
      !fl_workload_parse_plant (config->workload, plant, &options->run.plant, error))
    return FALSE;
  return fl_option_parse_seconds ("--timeout", timeout, &options->run.timeout_seconds, error);
}

/* The picture of a suspect card must not be drawn by that card, nor its driver be loaded here. */
static void
avoid_graphics_driver (void)
{
  g_setenv ("GSK_RENDERER", "cairo", FALSE);
  if (!g_str_equal (g_getenv ("GSK_RENDERER"), "cairo"))
    return;
  if (gtk_get_minor_version () >= 16)
    g_setenv ("GDK_DISABLE", "gl,vulkan", FALSE);
  else
    g_setenv ("GDK_DEBUG", "gl-disable", FALSE);
}

int
main (int argc, char **argv)
{
  FlStartupOptions options = { .run.timeout_seconds = FL_DEFAULT_TIMEOUT_SECONDS };
  g_autoptr (AdwApplication) application = NULL;
  g_autoptr (GError) error = NULL;
  gboolean version = FALSE;
  int status;

  g_log_writer_default_set_use_stderr (TRUE);
  avoid_graphics_driver ();
  fl_host_init (TRUE);
  g_set_application_name ("Faultline");
  if (!parse_options (argc, argv, &options, &version, &error)) {
    fprintf (stderr, "faultline: %s\n", error->message);
    return EXIT_USAGE;
  }
  if (version)
    return puts ("faultline " FL_VERSION) == EOF;
  if (!gtk_init_check ()) {
    fputs (_ ("faultline: There is no display to open a window on. faultline-cli needs none.\n"),
           stderr);
    return EXIT_COULD_NOT_RUN;
  }

  /* Each instance is a process of its own, so that two cards can be tested side by side. */
  application = adw_application_new (FL_APPLICATION_ID, G_APPLICATION_NON_UNIQUE);
  g_signal_connect (application, "activate", G_CALLBACK (on_activate), &options);
  status = g_application_run (G_APPLICATION (application), 1, argv);
  fl_exit_guard_disarm ();
  g_settings_sync ();
  g_free (options.device_query);
  g_free (options.path);
  g_free (options.trace_path);
  g_free (options.checkup_path);
  g_free (options.remote);
  g_strfreev (options.settings);

  /* A cancelled diagnosis may still be ending on its own thread, and exit() would take
   * the kernels' sources and the libraries' state from under it. Whatever saves a file has held the
   * application until it was done. */
  fflush (NULL);
  _Exit (status);
}
