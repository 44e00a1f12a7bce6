#include "fl-simulator.h"

#include "fl-defect-location.h"
#include "fl-error.h"
#include "fl-executor.h"
#include "fl-file.h"
#include "fl-kernels.h"
#include "fl-run-loop.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#define MAX_LOG_BYTES (256 << 20)
#define MOST_MESSAGES 1000
#define FRAMES 2
#define NOT_OPENED "OCLGRIND FATAL ERROR\nIt did not open its log.\n"

/* The log is a memory file, so that nothing is left behind however this process ends. */
typedef struct {
  int fd;
  char *path;
  FlDeviceInfo *device;
  GError *error;
} Session;

static void
begin (Session *self, const FlSimulatorCheck *check)
{
  g_autofree char *setting = NULL;

  self->fd = memfd_create ("oclgrind-log", MFD_CLOEXEC);
  self->path = g_strdup_printf ("/proc/%d/fd/%d", getpid (), self->fd);
  setting = g_strdup_printf ("OCLGRIND_DATA_RACES=%d\nOCLGRIND_UNINITIALIZED=%d\nOCLGRIND_QUICK=0\n"
                             "OCLGRIND_UNIFORM_WRITES=0\nOCLGRIND_MAX_ERRORS=%d\nOCLGRIND_LOG=%s",
                             check->for_races, check->for_uninitialised, MOST_MESSAGES, self->path);
  self->device = fl_device_info_with_setting (check->simulator, setting);

  /* Oclgrind empties the file when it opens it; otherwise silence would prove nothing. */
  if (self->fd < 0 || write (self->fd, NOT_OPENED, strlen (NOT_OPENED)) < 0)
    g_set_error_literal (&self->error, G_FILE_ERROR, g_file_error_from_errno (errno),
                         g_strerror (errno));
}

static FlDefectLog *
end (Session *self)
{
  g_autoptr (GBytes) bytes =
      fl_file_read (self->path, MAX_LOG_BYTES, self->error == NULL ? &self->error : NULL);
  g_autofree char *text = NULL;
  FlDefectLog *log;

  if (bytes != NULL)
    text = g_strndup (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
  log = fl_defect_log_parse (text != NULL ? text : "");
  log->error = g_steal_pointer (&self->error);
  g_debug ("Oclgrind found %u kinds of defect. %s", log->defects->len,
           log->error != NULL ? log->error->message : "");
  fl_device_info_unref (self->device);
  g_free (self->path);
  if (self->fd >= 0)
    close (self->fd);
  return log;
}

/* A program's own constants take buffer numbers too, so the numbers have to be asked for. A kernel
 * cannot take the address of an image, unless that is made from a buffer. */
static gboolean
find_addresses (FlWorker *worker, FlCheckedRun *run, GError **error)
{
  guint count = run->work->buffers->len;
  gsize size_bytes = count * sizeof (guint64);
  g_autoptr (FlLaunch) launch = fl_launch_new ();
  g_autoptr (GBytes) answers = NULL;

  if (!fl_worker_build (
          worker, FL_PROGRAM_PROBES,
          "kernel void where (global ulong *out, uint i, global char *p) { out[i] = (size_t) p; }",
          "", error))
    return FALSE;
  fl_worker_allocate (worker, FL_MAX_BUFFERS, "addresses", size_bytes);
  fl_worker_fill_with (worker, FL_MAX_BUFFERS, size_bytes, FL_ELEMENT_ULONG, 0);
  for (guint i = 0; i < count; i++) {
    const FlBuffer *buffer = fl_case_buffer (run->work, i);

    if (fl_buffer_is_image (buffer) && !fl_image_has_buffer (&buffer->image))
      continue;
    fl_launch_reset (launch, "where", 1, 1);
    launch->program = FL_PROGRAM_PROBES;
    fl_launch_add_output (launch, FL_MAX_BUFFERS);
    fl_launch_add_uint (launch, i);
    fl_launch_add_input (launch, i);
    fl_worker_launch (worker, launch);
  }
  answers = fl_worker_read (worker, FL_MAX_BUFFERS, 0, size_bytes, error);
  if (answers == NULL || !fl_worker_finish (worker, error))
    return FALSE;
  memcpy (run->addresses, fl_block_data (answers), size_bytes);
  return TRUE;
}

FlDefectLog *
fl_simulator_check_case (const FlSimulatorCheck *self, const FlCase *work)
{
  g_autoptr (FlExecutor) executor = NULL;
  g_autoptr (FlReadback) readback = NULL;
  g_autoptr (GError) error = NULL;
  FlCheckedRun run = { .work = work };
  Session session = { 0 };
  FlDefectLog *log;

  begin (&session, self);
  if (session.error == NULL)
    executor =
        fl_executor_new (session.device, work, FL_EXECUTOR_BARE, &self->wait, &session.error);
  if (executor != NULL) {
    run.signatures = fl_executor_get_signatures (executor);
    if (!find_addresses (fl_executor_get_worker (executor), &run, &error))
      g_debug ("Oclgrind's findings will not name the buffers: %s", error->message);
    readback = fl_executor_run (executor, work, &session.error);
  }
  log = end (&session);
  fl_defects_locate (log->defects, &run);
  return log;
}

FlDefectLog *
fl_simulator_check_run (const FlSimulatorCheck *self, const FlRunOptions *options, FlTotals *totals)
{
  g_autofree char *source = fl_kernel_source (options->config.workload->id);
  g_autoptr (FlCase) work = fl_case_new (source);
  FlRunLoop loop = { .frames = FRAMES, .pace = FL_PACE_LAST };
  g_auto (FlRunResult) result = { 0 };
  Session session = { 0 };
  FlDefectLog *log;

  begin (&session, self);
  if (session.error == NULL) {
    fl_run_to_end (session.device, options, &loop, self->wait.cancellable, &result);
    *totals = result.totals;
    session.error = g_steal_pointer (&result.error);
  }
  log = end (&session);
  fl_defects_locate (log->defects, &(FlCheckedRun){ .work = work });
  return log;
}
