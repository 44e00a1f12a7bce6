#include "fl-capture-request.h"

#include "fl-launch-ranges.h"

#include <glib/gi18n.h>
#include <signal.h>
#include <stdatomic.h>

/* A terminal signals the program too; anyone else's signal is passed on. */
static atomic_int signal_to_pass_on;
static atomic_bool was_signalled;

void
fl_capture_request_add_options (FlCaptureRequest *self, FlCommand *command, gboolean all)
{
  const GOptionEntry entries[] = {
    { "launch", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->launches,
      N_ ("Only these launches, such as 7, 5-9 or 100-; may be repeated"), "N" },
    { "output", 0, 0, G_OPTION_ARG_FILENAME, &self->output,
      N_ ("Where to save the program’s trace"), N_ ("FILE.trace") },
    { "kernel", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->kernels,
      N_ ("Save only this kernel; may be repeated"), N_ ("NAME") },
    { "max-size", 0, 0, G_OPTION_ARG_FILENAME, &self->max_size,
      N_ ("Save no more than this in all (8G; 1G for a folder)"), N_ ("SIZE") },
    { "keep-binaries", 0, 0, G_OPTION_ARG_NONE, &self->keeps_binaries,
      N_ ("Do not make the program rebuild the kernels that it has cached") },
  };

  fl_command_add_entries (command, entries, all ? G_N_ELEMENTS (entries) : 1);
}

gboolean
fl_capture_request_check (FlCaptureRequest *self, FlCommand *command, GError **error)
{
  static const FlParameter limit = { "--max-size", .kind = FL_PARAMETER_AMOUNT };
  gint64 max_bytes = 0;

  if (self->command != NULL && command->remote != NULL)
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("A program is captured where it runs: use capture on that machine."));
  self->joined_launches = self->launches != NULL ? g_strjoinv (",", self->launches) : g_strdup ("");
  self->ranges = fl_launch_ranges_parse (self->joined_launches, error);
  if (self->ranges == NULL ||
      (self->max_size != NULL && !fl_parameter_parse (&limit, self->max_size, &max_bytes, error)))
    return FALSE;
  self->max_bytes = max_bytes;
  return max_bytes >= 0 ||
         fl_fail (error, FL_ERROR_INPUT, _ ("--max-size takes a size such as 512M."));
}

void
fl_capture_request_clear (FlCaptureRequest *self)
{
  g_strfreev (self->command);
  g_free (self->output);
  g_strfreev (self->kernels);
  g_strfreev (self->launches);
  g_free (self->max_size);
  g_free (self->joined_launches);
  g_clear_pointer (&self->ranges, g_array_unref);
}

static void
on_signal (int number, siginfo_t *origin, void *context)
{
  if (origin->si_code <= 0)
    signal_to_pass_on = number;
  was_signalled = TRUE;
}

static void
catch_signals (void)
{
  static const int numbers[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT };
  struct sigaction action = { .sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART };
  struct sigaction before;

  for (guint i = 0; i < G_N_ELEMENTS (numbers); i++)
    if (sigaction (numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
      sigaction (numbers[i], &action, NULL);
}

/* Standard output is the program's. */
void
fl_capture_print_notes (FlCapture *capture, guint first)
{
  GPtrArray *notes = fl_capture_get_notes (capture);

  for (guint i = first; i < notes->len; i++)
    fprintf (stderr, "faultline-cli: %s\n", ((FlCaptureNote *) g_ptr_array_index (notes, i))->text);
}

typedef struct {
  FlCaseFolder *folder; /* May be NULL. */
  guint n_notes_printed;
} Follower;

static void
catch_up (Follower *self, FlCapture *capture, gboolean has_ended)
{
  if (self->folder != NULL)
    fl_case_folder_update (self->folder, capture, has_ended);
  fl_capture_print_notes (capture, self->n_notes_printed);
  self->n_notes_printed = fl_capture_get_notes (capture)->len;
}

/* The signal's handler can do no more than leave a note for this. */
static void
on_progress (FlCapture *capture, gpointer follower)
{
  if (was_signalled)
    fl_capture_signal (capture, atomic_exchange (&signal_to_pass_on, 0));
  catch_up (follower, capture, FALSE);
}

static void
follow (FlCapture *capture, FlCaseFolder *folder)
{
  Follower follower = { .folder = folder };

  fl_capture_wait (capture, &(FlCaptureListener){ .on_progress = on_progress, .data = &follower },
                   NULL);
  catch_up (&follower, capture, TRUE);
}

FlCapture *
fl_capture_request_run (const FlCaptureRequest *self, FlCommand *command, FlCaseFolder *folder,
                        GError **error)
{
  FlCaptureOptions options = { .command = self->command,
                               .path = self->output,
                               .kernels = self->kernels,
                               .launches = self->joined_launches,
                               .keeps_binaries = self->keeps_binaries,
                               .max_bytes = self->max_bytes,
                               .output =
                                   command->json ? FL_OUTPUT_TO_STDERR : FL_OUTPUT_INHERITED };
  FlCapture *capture;

  if (folder != NULL) {
    options.path = NULL;
    options.launches = self->launches != NULL ? self->joined_launches : "1";
    options.counts_by_kernel = TRUE;
    options.max_bytes = MAX (self->max_bytes, 2 * FL_DEFAULT_FOLDER_BYTES);
  }
  catch_signals ();
  capture = fl_capture_start (&options, error);
  if (capture != NULL)
    follow (capture, folder);
  fl_interrupt_catch ();
  return capture;
}
