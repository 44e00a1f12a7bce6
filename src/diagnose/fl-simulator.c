#include "fl-simulator.h"

#include "fl-defect-words.h"
#include "fl-error.h"
#include "fl-executor.h"
#include "fl-file.h"
#include "fl-text.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#define MAX_LOG_BYTES (256 << 20)
#define USUAL_MESSAGES 1000
#define SCENARIO_FRAMES 2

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
  setting = g_strdup_printf (
      "OCLGRIND_DATA_RACES=1\nOCLGRIND_UNINITIALIZED=%d\nOCLGRIND_QUICK="
      "0\nOCLGRIND_UNIFORM_WRITES=0\nOCLGRIND_MAX_ERRORS=%u\nOCLGRIND_LOG=%s",
      check->for_uninitialised, MAX (check->most_messages, USUAL_MESSAGES), self->path);
  self->device = fl_device_info_with_setting (check->simulator, setting);

  /* Oclgrind empties the file when it opens it; otherwise silence would prove nothing. */
  if (self->fd < 0 || write (self->fd, "OCLGRIND FATAL ERROR\nIt did not open its log.\n", 46) < 0)
    g_set_error_literal (&self->error, G_FILE_ERROR, g_file_error_from_errno (errno),
                         g_strerror (errno));
}

static FlDefectLog *
end (Session *self)
{
  g_autoptr (GBytes) bytes =
      fl_file_read (self->path, MAX_LOG_BYTES, self->error == NULL ? &self->error : NULL);
  g_autofree char *text =
      bytes != NULL ? g_strndup (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes)) : NULL;
  FlDefectLog *log = fl_defect_log_parse (text != NULL ? text : "");

  if (self->error != NULL)
    fl_text_take (&log->failure, g_strdup (self->error->message));
  log->timed_out = g_error_matches (self->error, FL_ERROR, FL_ERROR_TIMEOUT);
  g_clear_error (&self->error);
  fl_device_info_unref (self->device);
  g_free (self->path);
  if (self->fd >= 0)
    close (self->fd);
  return log;
}

/* A program's own constants take buffer numbers too, so the numbers have to be asked for. */
static void
find_addresses (FlWorker *worker, FlDefectScene *scene)
{
  guint count = scene->work->buffers->len;
  g_autoptr (FlLaunch) launch = fl_launch_new ();
  g_autoptr (GBytes) answers = NULL;

  if (!fl_worker_build (
          worker, FL_PROGRAM_PLANTED,
          "kernel void where (global ulong *out, uint i, global char *p) { out[i] = (size_t) p; }",
          "", NULL))
    return;
  fl_worker_allocate (worker, FL_MAX_BUFFERS, "addresses", count * sizeof (guint64));
  for (guint i = 0; i < count; i++) {
    fl_launch_reset (launch, "where", 1, 1);
    launch->program = FL_PROGRAM_PLANTED;
    fl_launch_add_output (launch, FL_MAX_BUFFERS);
    fl_launch_add_uint (launch, i);
    fl_launch_add_input (launch, i);
    fl_worker_launch (worker, launch);
  }
  answers = fl_worker_read (worker, FL_MAX_BUFFERS, 0, count * sizeof (guint64), NULL);
  if (fl_worker_finish (worker, NULL) && answers != NULL)
    memcpy (scene->addresses, fl_block_data (answers), count * sizeof (guint64));
}

FlDefectLog *
fl_simulator_check_case (const FlSimulatorCheck *self, const FlCase *work)
{
  g_autoptr (FlExecutor) executor = NULL;
  g_autoptr (FlReadback) readback = NULL;
  FlDefectScene scene = { work };
  Session session = { 0 };
  FlDefectLog *log;

  begin (&session, self);
  if (session.error == NULL && (executor = fl_executor_new (session.device, work, FL_EXECUTOR_BARE,
                                                            &self->wait, &session.error)) != NULL) {
    scene.signatures = fl_executor_get_signatures (executor);
    find_addresses (fl_executor_get_worker (executor), &scene);
    readback = fl_executor_run (executor, work, &session.error);
  }
  log = end (&session);
  fl_defects_describe (log->defects, &scene);
  return log;
}

FlDefectLog *
fl_simulator_check_scenario (const FlSimulatorCheck *self, const FlRunOptions *options,
                             FlTotals *totals)
{
  g_autofree char *source = fl_kernel_source (options->config.scenario->id);
  g_autoptr (FlCase) work = fl_case_new (source);
  g_autoptr (FlRun) run = NULL;
  Session session = { 0 };
  FlDefectLog *log;

  begin (&session, self);
  if (session.error == NULL)
    run = fl_run_new (session.device, options, self->wait.cancellable, &session.error);
  for (guint i = 0; i < SCENARIO_FRAMES && session.error == NULL; i++) {
    G_GNUC_UNUSED g_autoptr (FlFrame) frame = fl_run_advance (run, FL_PACE_LAST, &session.error);

    *totals = *fl_run_get_totals (run);
  }
  log = end (&session);
  fl_defects_describe (log->defects, &(FlDefectScene){ work });
  return log;
}
