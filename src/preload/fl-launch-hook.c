#include "fl-launch-hook.h"

#include "fl-events.h"
#include "fl-launch-saver.h"
#include "fl-text.h"

/* Real launches stay below this in one dimension, and far below it in two. */
#define ABSURD_ITEMS ((guint64) 1 << 36)
#define ABSURD_ITEMS_IN_A_GRID ((guint64) 1 << 32)

static struct {
  GStrv kernels; /* Empty for all. */
  GArray *launches;
} chosen;

static gpointer
read_choices (gpointer unused)
{
  g_auto (GStrv) numbers = g_strsplit (
      g_getenv (FL_CAPTURE_LAUNCHES) != NULL ? g_getenv (FL_CAPTURE_LAUNCHES) : "1", ",", -1);

  chosen.kernels = g_strsplit (
      g_getenv (FL_CAPTURE_KERNELS) != NULL ? g_getenv (FL_CAPTURE_KERNELS) : "", ",", -1);
  chosen.launches = g_array_new (FALSE, FALSE, sizeof (guint64));
  for (guint i = 0; numbers[i] != NULL; i++)
    g_array_append_vals (chosen.launches, &(guint64){ g_ascii_strtoull (numbers[i], NULL, 10) }, 1);
  return NULL;
}

static gboolean
is_chosen (const FlKernelHistory *history, guint64 number)
{
  static GOnce once = G_ONCE_INIT;
  gboolean found = history->save_next;

  g_once (&once, read_choices, NULL);
  for (guint i = 0; i < chosen.launches->len; i++)
    found |= g_array_index (chosen.launches, guint64, i) == number;
  return found && (chosen.kernels[0] == NULL ||
                   g_strv_contains ((const char *const *) chosen.kernels, history->name));
}

static gboolean
has_absurd_size (const FlLaunch *shape)
{
  guint64 items = fl_launch_count_items (shape);

  if (shape->dimensions > 1)
    return items == 0 || items >= ABSURD_ITEMS_IN_A_GRID;
  return items >= ABSURD_ITEMS;
}

static void
inspect_size (FlKernelHistory *history, guint64 number, const FlLaunch *shape)
{
  guint64 items = fl_launch_count_items (shape);

  if (number == 1)
    fl_event_send (FL_EVENT_KERNEL, history->name, 1, NULL);
  if (number == 1 && items == 1)
    fl_event_send (FL_EVENT_ONE_ITEM, history->name, 1, NULL);
  if (has_absurd_size (shape) && !history->size_was_reported) {
    g_autofree char *sizes = fl_format_sizes (shape->global_size, shape->dimensions, "×");

    history->size_was_reported = TRUE;
    fl_event_send (FL_EVENT_ABSURD_SIZE, history->name, (gint64) number, sizes);
  }
  fl_watchdog_note_launch (history->name, items);
}

static FlLaunchSaver *
save_if_chosen (const FlQueuedLaunch *launch, FlKernelHistory *history)
{
  gboolean was_deferred = history->save_next;

  if (!is_chosen (history, launch->number))
    return NULL;
  /* Reading the buffers could deadlock, if they wait for a user event that this thread is to set.
   */
  history->save_next = fl_objects_have_user_events ();
  if (history->save_next && !was_deferred)
    fl_event_send (FL_EVENT_USER_EVENT, history->name, (gint64) launch->number, NULL);
  return history->save_next ? NULL : fl_launch_saver_begin (launch);
}

static cl_int
enqueue (const char *call, cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
         const size_t *offset, const size_t *global, const size_t *local, cl_uint n_waits,
         const cl_event *waits, cl_event *event)
{
  FlQueuedLaunch launch = { queue, kernel, { .dimensions = dimensions }, n_waits, waits };
  FlKernelHistory *history = queue != NULL && global != NULL && dimensions - 1 < 3
                                 ? fl_objects_launch (kernel, &launch.number)
                                 : NULL;
  cl_event own_event = NULL;
  FlLaunchSaver *saver = NULL;
  cl_int status;

  if (history != NULL) {
    launch.shape.kernel = history->name;
    for (guint i = 0; i < dimensions; i++) {
      launch.shape.global_size[i] = global[i];
      launch.shape.local_size[i] = local != NULL ? local[i] : 0;
      launch.shape.global_offset[i] = offset != NULL ? offset[i] : 0;
    }
    inspect_size (history, launch.number, &launch.shape);
    saver = save_if_chosen (&launch, history);
  }
  if (saver != NULL && event == NULL)
    event = &own_event;

  fl_watchdog_enter (call);
  status = fl_event_check (call, FL_REAL (clEnqueueNDRangeKernel, queue, kernel, dimensions, offset,
                                          global, local, n_waits, waits, event));
  fl_watchdog_leave ();
  if (saver != NULL)
    fl_launch_saver_end (saver, status == CL_SUCCESS ? *event : NULL);
  if (own_event != NULL)
    FL_REAL (clReleaseEvent, own_event);
  return status;
}

cl_int
fl_hook_launch (cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                const size_t *global, const size_t *local, cl_uint n_waits, const cl_event *waits,
                cl_event *event)
{
  return enqueue ("clEnqueueNDRangeKernel", queue, kernel, dimensions, offset, global, local,
                  n_waits, waits, event);
}

cl_int
fl_hook_task (cl_command_queue queue, cl_kernel kernel, cl_uint n_waits, const cl_event *waits,
              cl_event *event)
{
  static const size_t one = 1;

  return enqueue ("clEnqueueTask", queue, kernel, 1, NULL, &one, &one, n_waits, waits, event);
}
