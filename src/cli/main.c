/* faultline-cli: everything but the window. It needs no display. */
#include "fl-command.h"
#include "fl-host.h"
#include "fl-text.h"

#include <glib/gi18n.h>

static const struct {
  const char *name;
  int (*run) (FlCommand *command);
  const char *summary;
} commands[] = {
  { "devices", fl_devices_command, N_ ("List the OpenCL devices, or describe one") },
  { "scenarios", fl_scenarios_command, N_ ("List the scenarios and their parameters") },
  { "run", fl_run_command, N_ ("Check a scenario, a file or a trace against the CPU") },
  { "diagnose", fl_run_command,
    N_ ("Find out whether the host program, the kernel, the compiler, the hardware or rounding is "
        "to blame") },
  { "explain", fl_explain_command,
    N_ ("Follow the work-item that wrote a cell, on the device and on the CPU") },
  { "show", fl_show_command,
    N_ ("Show what a bug report or a check-up recorded, without running it") },
  { "capture", fl_capture_command,
    N_ ("Record all that an OpenCL program does as a trace, or its launches as cases") },
  { "checkup", fl_checkup_command,
    N_ ("Find out whether a card is sound, or show a past check-up") },
  { "bench", fl_bench_command, N_ ("Measure the device’s limits and the speed of checking") },
};

static void
print_help (FILE *stream)
{
  fputs (_ ("Usage: faultline-cli COMMAND [OPTION…]\n\n"), stream);
  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    fprintf (stream, "  %-10s %s\n", commands[i].name, _ (commands[i].summary));
  fputs (_ ("\nfaultline-cli COMMAND --help lists a command’s options.\n"
            "Exit status: 0 match or permitted rounding, 1 fault found, 2 bad usage or input,\n"
            "3 could not run.\n"),
         stream);
}

/* The common options may stand before the command. */
static int
find_command_word (int argc, char **argv)
{
  static const char *const with_value[] = { "--device", "--timeout", "--remote", NULL };
  int index = 1;

  while (index < argc && argv[index][0] == '-')
    index += g_strv_contains (with_value, argv[index]) ? 2 : 1;
  return index;
}

static int
dispatch (FlCommand *command, int argc, char **argv)
{
  int word = find_command_word (argc, argv);
  g_autofree char *name = fl_text_to_line (word < argc ? argv[word] : "");
  g_autoptr (GError) error = NULL;

  for (guint i = 0; i < G_N_ELEMENTS (commands); i++) {
    if (!g_str_equal (commands[i].name, name))
      continue;
    command->name = commands[i].name;
    command->summary = commands[i].summary;
    command->arguments = g_new0 (char *, argc);
    for (int from = 0, to = 0; from < argc; from++)
      if (from != word)
        command->arguments[to++] = g_strdup (argv[from]);
    return commands[i].run (command);
  }

  if (!command->json)
    print_help (stderr);
  if (word < argc)
    fl_fail (&error, FL_ERROR_INPUT, _ ("There is no command “%s”."), name);
  else
    fl_fail (&error, FL_ERROR_INPUT, _ ("A command is missing."));
  return fl_command_fail (command, error);
}

/* What follows "--" is another program's. */
static gboolean
wants_json (char **argv)
{
  while (*argv != NULL && !g_str_equal (*argv, "--") && !g_str_equal (*argv, "--json"))
    argv++;
  return g_strcmp0 (*argv, "--json") == 0;
}

int
main (int argc, char **argv)
{
  /* Known before parsing, so that a mistake in the options is reported as JSON too. */
  gboolean json = wants_json (argv);
  g_autoptr (JsonObject) result = json_object_new ();
  FlCommand command = { .json = json,
                        .result = result,
                        .timeout_seconds = FL_DEFAULT_TIMEOUT_SECONDS };
  g_autofree char *text = NULL;
  int exit_status;

  /* GLib would write debug messages to standard output, in the middle of the result. */
  g_log_writer_default_set_use_stderr (TRUE);
  fl_host_init (!json);
  if (argc == 2 && g_str_equal (argv[1], "--version")) {
    puts ("faultline-cli " FL_VERSION);
    return FL_EXIT_PASS;
  }
  if (argc == 2 && g_strv_contains ((const char *[]){ "--help", "-h", "help", NULL }, argv[1])) {
    print_help (stdout);
    return FL_EXIT_PASS;
  }

  exit_status = dispatch (&command, argc, argv);
  fl_command_warn_of_untested_cards (&command, exit_status);
  if (json) {
    text = fl_json_to_text (result);
    puts (text);
  }
  g_strfreev (command.arguments);
  g_free (command.device_query);
  g_free (command.remote);
  g_clear_pointer (&command.more_entries, g_array_unref);
  g_clear_pointer (&command.devices, fl_device_list_unref);

  if (fflush (stdout) != 0 || ferror (stdout)) {
    fputs (_ ("faultline-cli: Could not write to standard output.\n"), stderr);
    return exit_status == FL_EXIT_PASS ? FL_EXIT_COULD_NOT_RUN : exit_status;
  }
  return exit_status;
}
