#include "fl-trace-cases.h"

#include "fl-clc-signature.h"
#include "fl-inspect.h"
#include "fl-launch-types.h"
#include "fl-trace-case.h"
#include "fl-trace-words.h"
#include "fl-worker-cache.h"

#include <glib/gi18n.h>

struct _FlTraceCases {
  FlTrace *trace;
  FlDeviceList *devices;
  FlWaitOptions wait;

  GMutex lock;            /* Of the next. */
  GHashTable *signatures; /* FlTraceKernel → an array with its FlSignature, or an empty one. */
};

FlTraceCases *
fl_trace_cases_new (FlTrace *trace, FlDeviceList *devices, double timeout_seconds,
                    GCancellable *cancellable)
{
  FlTraceCases *self = g_atomic_rc_box_new0 (FlTraceCases);

  self->trace = fl_trace_ref (trace);
  self->devices = devices != NULL ? fl_device_list_ref (devices) : NULL;
  self->wait.timeout_seconds = timeout_seconds;
  self->wait.cancellable = cancellable != NULL ? g_object_ref (cancellable) : NULL;
  self->wait.cache = fl_worker_cache_new ();
  self->signatures = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_ptr_array_unref);
  g_mutex_init (&self->lock);
  return self;
}

FlTraceCases *
fl_trace_cases_ref (FlTraceCases *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
cases_clear (gpointer data)
{
  FlTraceCases *self = data;

  g_mutex_clear (&self->lock);
  g_hash_table_unref (self->signatures);
  fl_worker_cache_unref (self->wait.cache);
  g_clear_object (&self->wait.cancellable);
  g_clear_pointer (&self->devices, fl_device_list_unref);
  fl_trace_unref (self->trace);
}

void
fl_trace_cases_unref (FlTraceCases *self)
{
  g_atomic_rc_box_release_full (self, cases_clear);
}

FlTrace *
fl_trace_cases_get_trace (FlTraceCases *self)
{
  return self->trace;
}

FlDeviceList *
fl_trace_cases_get_devices (FlTraceCases *self)
{
  return self->devices;
}

const FlWaitOptions *
fl_trace_cases_get_wait (FlTraceCases *self)
{
  return &self->wait;
}

FlDeviceInfo *
fl_trace_cases_get_device (FlTraceCases *self, const FlTraceLaunch *launch)
{
  if (self->devices == NULL)
    return launch->device;
  for (guint i = 0; i < self->devices->devices->len; i++)
    if (fl_device_info_is_like (g_ptr_array_index (self->devices->devices, i), launch->device))
      return g_ptr_array_index (self->devices->devices, i);
  return launch->device;
}

/* Moves the kernel's signature from @all, which may be NULL, to a new array. */
static GPtrArray *
pick_signature (GPtrArray *all, const char *kernel)
{
  const FlSignature *found = all != NULL ? fl_signatures_find (all, kernel, NULL) : NULL;
  GPtrArray *picked = fl_signatures_new ();
  guint index;

  if (found != NULL && found->described && g_ptr_array_find (all, found, &index))
    g_ptr_array_add (picked, g_ptr_array_steal_index (all, index));
  return picked;
}

static GPtrArray *
ask_drivers (FlTraceCases *self, const FlProgram *program, const char *kernel)
{
  g_autoptr (FlCase) work = fl_case_new_for_program (program);

  for (guint i = 0; self->devices != NULL && i < self->devices->devices->len; i++) {
    FlBuilder builder = { .device = g_ptr_array_index (self->devices->devices, i),
                          .wait = self->wait };
    g_autoptr (GPtrArray) all = NULL;
    g_autoptr (GPtrArray) picked = NULL;

    if (!builder.device->takes_spirv || builder.device->type != FL_DEVICE_CPU)
      continue;
    all = fl_inspect_case (work, &builder, NULL);
    picked = pick_signature (all, kernel);
    if (picked->len > 0)
      return g_steal_pointer (&picked);
    g_debug ("%s does not describe the kernel %s", builder.device->name, kernel);
  }
  return fl_signatures_new ();
}

static GPtrArray *
read_signature (FlTraceCases *self, const FlTraceKernel *kernel, const FlDeviceInfo *device)
{
  g_autoptr (FlProgram) program = fl_trace_read_program (self->trace, kernel->program, NULL);
  FlClcOptions options =
      fl_builder_get_clc_options (&(FlBuilder){ .device = device, .wait = self->wait });

  if (program == NULL)
    return fl_signatures_new ();
  if (program->spirv != NULL)
    return ask_drivers (self, program, kernel->name);
  return fl_clc_read_signature (program, kernel->name, &options);
}

/* The lock is not held while the parser works, so two threads may both ask it. */
static GPtrArray *
get_signatures (FlTraceCases *self, const FlTraceKernel *kernel, const FlDeviceInfo *device)
{
  g_autoptr (GPtrArray) fresh = NULL;
  GPtrArray *known;

  g_mutex_lock (&self->lock);
  known = g_hash_table_lookup (self->signatures, kernel);
  g_mutex_unlock (&self->lock);
  if (known != NULL)
    return known;

  fresh = read_signature (self, kernel, device);
  g_mutex_lock (&self->lock);
  if (!g_hash_table_contains (self->signatures, kernel))
    g_hash_table_insert (self->signatures, (gpointer) kernel, g_steal_pointer (&fresh));
  known = g_hash_table_lookup (self->signatures, kernel);
  g_mutex_unlock (&self->lock);
  return known;
}

const FlSignature *
fl_trace_cases_get_signature (FlTraceCases *self, const FlTraceKernel *kernel,
                              const FlDeviceInfo *device)
{
  GPtrArray *signatures = get_signatures (self, kernel, device);

  return signatures->len > 0 ? g_ptr_array_index (signatures, 0) : NULL;
}

static FlCase *
read_outline (FlTraceCases *self, const FlTraceLaunch *launch, GError **error)
{
  g_autoptr (FlProgram) program = NULL;
  FlCase *work;

  if (launch->kernel->program->has_source) {
    program = fl_trace_read_program (self->trace, launch->kernel->program, error);
    if (program == NULL)
      return NULL;
  }
  work = fl_trace_read_outline (self->trace, launch, program, error);
  if (work != NULL && !launch->kernel->program->has_source)
    work->refusal = g_strdup (_ ("The kernel came as a binary, and has no source."));
  return work;
}

/* The first output is the one in the picture. Sets @order to each buffer's earlier index. */
static void
put_changed_first (FlCase *work, const FlTraceCommand *command, guint order[FL_MAX_BUFFERS])
{
  FlLaunch *launch = fl_case_launch (work, 0);
  guint count = work->buffers->len;
  g_autofree gpointer *buffers = g_memdup2 (work->buffers->pdata, count * sizeof (gpointer));
  guint places[FL_MAX_BUFFERS];
  guint n_placed = 0;

  for (int wants_changed = TRUE; wants_changed >= FALSE; wants_changed--) {
    for (guint i = 0; i < count; i++) {
      if (fl_trace_use_is_changed (&command->uses[i]) != wants_changed)
        continue;
      places[i] = n_placed;
      order[n_placed] = i;
      work->buffers->pdata[n_placed++] = buffers[i];
    }
  }
  for (guint i = 0; i < launch->arguments->len; i++)
    if (fl_argument_is_buffer (fl_launch_argument (launch, i)))
      fl_launch_argument (launch, i)->buffer = places[fl_launch_argument (launch, i)->buffer];
}

gboolean
fl_trace_cases_read (FlTraceCases *self, const FlTraceLaunch *launch, FlLaunchCase *launch_case,
                     GError **error)
{
  g_autofree char *omission = fl_trace_launch_explain_omission (launch);
  g_autoptr (FlCase) work = NULL;
  guint order[FL_MAX_BUFFERS];
  GPtrArray *signatures;

  if (omission != NULL)
    return fl_fail (error, FL_ERROR_UNSUPPORTED, "%s", omission);
  work = read_outline (self, launch, error);
  if (work == NULL)
    return FALSE;
  signatures = get_signatures (self, launch->kernel, launch->device);
  if (g_cancellable_set_error_if_cancelled (self->wait.cancellable, error))
    return FALSE;

  put_changed_first (work, &launch->command, order);
  for (guint i = 0; i < work->buffers->len; i++)
    launch_case->uses[i] = &launch->command.uses[order[i]];
  launch_case->test = fl_test_new (work);
  return fl_launch_types_apply (launch_case->test, signatures, error) &&
         fl_trace_read_contents (self->trace, launch, order, launch_case->test, error);
}

void
fl_launch_case_clear (FlLaunchCase *self)
{
  g_clear_pointer (&self->test, fl_test_unref);
}

guint
fl_launch_case_find_buffer (const FlLaunchCase *self, const FlTraceUse *use)
{
  guint index = 0;

  while (self->uses[index] != use)
    index++;
  return index;
}
