#include "fl-capture.h"

#include "fl-capture-types.h"
#include "fl-capture-words.h"
#include "fl-error.h"
#include "fl-file.h"
#include "fl-host.h"
#include "fl-staging.h"
#include "fl-text.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <unistd.h>

#define LIBRARY "libfaultline-capture.so"
#define MAX_NOTES 200

struct _FlCapture {
  GSubprocess *process;
  char *folder;
  char *events_path;
  int events_fd;
  GString *unread;
  gboolean attached;
  GPtrArray *kernels; /* Names of those that were launched. */
  GPtrArray *cases;
  GPtrArray *notes;
};

static void
add_note (FlCapture *self, FlEventKind kind, const char *subject, gint64 number, const char *detail)
{
  g_autofree char *text = fl_capture_event_describe (kind, subject, number, detail);
  FlCaptureNote note = { .id = fl_capture_event_get_id (kind),
                         .is_mistake = kind >= FL_EVENT_CALL_FAILED };

  for (guint i = 0; i < self->notes->len; i++)
    if (i + 1 == MAX_NOTES ||
        g_str_equal (((FlCaptureNote *) g_ptr_array_index (self->notes, i))->text, text))
      return;
  note.text = g_steal_pointer (&text);
  g_ptr_array_add (self->notes, g_memdup2 (&note, sizeof note));
}

static FlCapturedCase *
find_case (FlCapture *self, const char *kernel, guint64 number)
{
  for (guint i = self->cases->len; i-- > 0;) {
    FlCapturedCase *found = g_ptr_array_index (self->cases, i);

    if (found->number == number && g_str_equal (found->kernel, kernel))
      return found;
  }
  return NULL;
}

static void
take_event (FlCapture *self, FlEventKind kind, const char *subject, gint64 number,
            const char *detail)
{
  FlCapturedCase *known = find_case (self, subject, number);

  if (kind == FL_EVENT_ATTACHED)
    self->attached = TRUE;
  else if (kind == FL_EVENT_KERNEL &&
           !g_ptr_array_find_with_equal_func (self->kernels, subject, g_str_equal, NULL))
    g_ptr_array_add (self->kernels, g_strdup (subject));
  else if (kind == FL_EVENT_SAVED)
    g_ptr_array_add (self->cases,
                     g_memdup2 (&(FlCapturedCase){ g_strdup (subject), number,
                                                   g_build_filename (self->folder, detail, NULL) },
                                sizeof (FlCapturedCase)));
  else if (kind == FL_EVENT_DEVICE && known != NULL)
    fl_text_take (&known->device_name, g_strdup (detail));
  else if (kind == FL_EVENT_RECORDED && known != NULL)
    known->has_outputs = TRUE;
  else if (fl_capture_event_get_id (kind) != NULL)
    add_note (self, kind, subject, number, detail);
}

static void
take_line (FlCapture *self, const char *line)
{
  g_auto (GStrv) fields = g_strsplit (line, "\t", 4);
  guint64 kind;

  if (g_strv_length (fields) != 4 ||
      !g_ascii_string_to_unsigned (fields[0], 10, 0, FL_N_EVENTS - 1, &kind, NULL)) {
    g_debug ("Ignoring a damaged line from the capture library");
    return;
  }
  for (guint i = 1; i < 4; i += 2) {
    g_autofree char *plain = g_strcompress (fields[i]);

    fl_text_take (&fields[i], fl_text_to_line (plain));
  }
  take_event (self, kind, fields[1], g_ascii_strtoll (fields[2], NULL, 10), fields[3]);
}

static void
remove_partial_cases (FlCapture *self)
{
  g_auto (GStrv) lost = fl_staging_remove_abandoned (self->folder);

  for (guint i = 0; lost[i] != NULL; i++) {
    g_autofree char *name = fl_text_to_line (lost[i]);

    add_note (self, FL_EVENT_INTERRUPTED, name, 0, "");
  }
}

static void
read_events (FlCapture *self)
{
  for (;;) {
    char chunk[4096];
    gssize count = read (self->events_fd, chunk, sizeof chunk);

    if (count <= 0)
      return;
    g_string_append_len (self->unread, chunk, count);
  }
}

gboolean
fl_capture_poll (FlCapture *self)
{
  gboolean running = g_subprocess_get_identifier (self->process) != NULL;

  read_events (self);
  for (;;) {
    char *end = memchr (self->unread->str, '\n', self->unread->len);

    if (end == NULL)
      break;
    *end = '\0';
    take_line (self, self->unread->str);
    g_string_erase (self->unread, 0, end + 1 - self->unread->str);
  }
  if (!running)
    remove_partial_cases (self);
  return running;
}

static char *
find_library (GError **error)
{
  static const char *const places[] = { LIBRARY, FL_CAPTURE_LIBRARY_FOLDER "/" LIBRARY };

  for (guint i = 0; i < G_N_ELEMENTS (places); i++) {
    g_autofree char *path = fl_host_find_beside_program (places[i]);

    if (g_file_test (path, G_FILE_TEST_EXISTS) && strchr (path, ':') == NULL)
      return g_steal_pointer (&path);
  }
  fl_fail (error, FL_ERROR_UNSUPPORTED,
           _ ("Capturing needs a 64-bit system, and %s in a folder with no colon in its name."),
           LIBRARY);
  return NULL;
}

static void
set_list (GSubprocessLauncher *launcher, const char *name, GStrv words)
{
  g_autofree char *list = words != NULL ? g_strjoinv (",", words) : NULL;

  if (list != NULL)
    g_subprocess_launcher_setenv (launcher, name, list, TRUE);
  else
    g_subprocess_launcher_unsetenv (launcher, name);
}

static void
add_to_path (GSubprocessLauncher *launcher, const char *name, const char *library)
{
  const char *before = g_getenv (name);
  g_autofree char *path = before != NULL && *before != '\0'
                              ? g_strconcat (before, ":", library, NULL)
                              : g_strdup (library);

  g_subprocess_launcher_setenv (launcher, name, path, TRUE);
}

/* Faultline ignores the signal, and the program would inherit that. */
static void
restore_sigpipe (gpointer unused)
{
  signal (SIGPIPE, SIG_DFL);
}

static gboolean
spawn (FlCapture *self, const FlCaptureOptions *options, const char *library, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDIN_INHERIT | G_SUBPROCESS_FLAGS_INHERIT_FDS);
  g_autofree char *cap = g_strdup_printf ("%" G_GUINT64_FORMAT, options->max_bytes),
                  *folder = g_canonicalize_filename (self->folder, NULL);
  g_autoptr (GError) cause = NULL;

  g_subprocess_launcher_set_child_setup (launcher, restore_sigpipe, NULL, NULL);
  add_to_path (launcher, "OPENCL_LAYERS", library);
  add_to_path (launcher, "OCL_ICD_FILENAMES", library);
  g_subprocess_launcher_setenv (launcher, FL_CAPTURE_DRIVERS,
                                g_subprocess_launcher_getenv (launcher, "OCL_ICD_FILENAMES"), TRUE);
  set_list (launcher, FL_CAPTURE_KERNELS, options->kernels);
  set_list (launcher, FL_CAPTURE_LAUNCHES, options->launches);
  g_subprocess_launcher_setenv (launcher, FL_CAPTURE_EVENTS, self->events_path, TRUE);
  g_subprocess_launcher_setenv (launcher, FL_CAPTURE_FOLDER, folder, TRUE);
  g_subprocess_launcher_setenv (launcher, FL_CAPTURE_MAX_BYTES, cap, TRUE);
  /* From its cache, PyOpenCL would make programs that have no source. */
  g_subprocess_launcher_setenv (launcher, "PYOPENCL_NO_CACHE", "1", FALSE);
  if (options->working_folder != NULL)
    g_subprocess_launcher_set_cwd (launcher, options->working_folder);
  if (options->output_to_stderr)
    g_subprocess_launcher_take_stdout_fd (launcher, fcntl (STDERR_FILENO, F_DUPFD_CLOEXEC, 3));

  self->process =
      g_subprocess_launcher_spawnv (launcher, (const char *const *) options->command, &cause);
  return self->process != NULL || fl_fail (error, FL_ERROR_INPUT, "%s.", cause->message);
}

static void
case_free (gpointer data)
{
  FlCapturedCase *self = data;

  g_free (self->kernel);
  g_free (self->path);
  g_free (self->device_name);
  g_free (self);
}

static void
note_free (gpointer data)
{
  g_free (((FlCaptureNote *) data)->text);
  g_free (data);
}

FlCapture *
fl_capture_start (const FlCaptureOptions *options, GError **error)
{
  g_autofree char *library = find_library (error),
                  *any_file = g_build_filename (options->folder, "any.case", NULL);
  g_autoptr (FlCapture) self = g_new (FlCapture, 1);

  *self = (FlCapture){ .folder = g_strdup (options->folder),
                       .events_fd = -1,
                       .unread = g_string_new (NULL),
                       .kernels = g_ptr_array_new_with_free_func (g_free),
                       .cases = g_ptr_array_new_with_free_func (case_free),
                       .notes = g_ptr_array_new_with_free_func (note_free) };
  if (library == NULL || !fl_file_make_folder (options->folder, error) ||
      !fl_file_check_writable (any_file, error))
    return NULL;
  self->events_fd = g_file_open_tmp ("faultline-capture-XXXXXX", &self->events_path, error);
  if (self->events_fd < 0)
    return NULL;
  fcntl (self->events_fd, F_SETFD, FD_CLOEXEC);
  /* An earlier capture may have been killed along with its program. */
  g_strfreev (fl_staging_remove_abandoned (self->folder));
  return spawn (self, options, library, error) ? g_steal_pointer (&self) : NULL;
}

void
fl_capture_free (FlCapture *self)
{
  if (self->events_fd >= 0) {
    close (self->events_fd);
    g_unlink (self->events_path);
  }
  g_clear_object (&self->process);
  g_free (self->events_path);
  g_free (self->folder);
  g_string_free (self->unread, TRUE);
  g_ptr_array_unref (self->kernels);
  g_ptr_array_unref (self->cases);
  g_ptr_array_unref (self->notes);
  g_free (self);
}

void
fl_capture_signal (FlCapture *self, int signal_number)
{
  g_subprocess_send_signal (self->process, signal_number);
}

int
fl_capture_get_exit_status (FlCapture *self)
{
  return g_subprocess_get_if_signaled (self->process)
             ? 128 + g_subprocess_get_term_sig (self->process)
             : g_subprocess_get_exit_status (self->process);
}

void
fl_capture_finish (FlCapture *self, FlDeviceList *devices, double timeout_seconds,
                   GCancellable *cancellable)
{
  for (guint i = 0; i < self->cases->len; i++) {
    const FlCapturedCase *saved = g_ptr_array_index (self->cases, i);
    FlBuilder builder = { fl_device_list_choose (devices, saved->device_name, NULL),
                          { timeout_seconds, cancellable } };
    g_autoptr (GError) error = NULL;
    g_auto (GStrv) unwritten = NULL;

    if (builder.device == NULL) {
      g_debug ("The captured program's device is not listed, so the default one reads its kernel");
      builder.device = fl_device_list_choose (devices, NULL, NULL);
    }
    if (builder.device != NULL)
      unwritten = fl_captured_case_add_types (saved->path, &builder, &error);
    if (error != NULL && !g_cancellable_is_cancelled (cancellable)) {
      g_autofree char *cause = fl_text_to_line (error->message);

      add_note (self, FL_EVENT_NOT_TYPED, saved->kernel, (gint64) saved->number, cause);
    }
    for (guint j = 0; unwritten != NULL && unwritten[j] != NULL; j++)
      add_note (self, FL_EVENT_UNWRITTEN_INPUT, saved->kernel, 0, unwritten[j]);
  }
}

GPtrArray *
fl_capture_get_cases (FlCapture *self)
{
  return self->cases;
}

GPtrArray *
fl_capture_get_notes (FlCapture *self)
{
  return self->notes;
}

char *
fl_capture_summarise (FlCapture *self)
{
  g_autoptr (GString) kernels = g_string_new (NULL);
  g_autoptr (GError) error = NULL;

  if (self->cases->len > 0)
    return g_strdup_printf (ngettext ("Saved %u launch.", "Saved %u launches.", self->cases->len),
                            self->cases->len);
  /* The library reports through a temporary file. */
  if (!fl_file_check_room (g_get_tmp_dir (), &error))
    return g_strdup_printf (_ ("The program could not report what was saved. %s"), error->message);
  if (!self->attached)
    return g_strdup (_ ("Nothing was saved: the program did not use OpenCL, or its loader reads "
                        "neither OPENCL_LAYERS nor OCL_ICD_FILENAMES."));
  if (self->kernels->len == 0)
    return g_strdup (_ ("Nothing was saved: the program launched no kernel."));
  for (guint i = 0; i < self->kernels->len; i++)
    g_string_append_printf (kernels, "%s%s", i > 0 ? ", " : "",
                            (char *) g_ptr_array_index (self->kernels, i));
  return g_strdup_printf (_ ("Nothing was saved. The program launched: %s."), kernels->str);
}
