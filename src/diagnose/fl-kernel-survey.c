#include "fl-kernel-survey.h"

#define SHAPES_FOR_EACH_KERNEL 3

typedef struct {
  const FlTraceCheck *check;
  GArray *kernels;
  FlSurveyFunc func;
  gpointer data;

  GMutex lock; /* Of the next, and of calls of the function. */
  guint n_taken;
} Survey;

static void
kernel_clear (gpointer data)
{
  g_clear_pointer (&((FlSurveyedKernel *) data)->diagnosis, fl_diagnosis_unref);
}

static FlSurveyedKernel *
take_next (Survey *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  FlSurveyedKernel *kernel;

  if (self->n_taken == self->kernels->len ||
      g_cancellable_is_cancelled (fl_trace_cases_get_wait (self->check->cases)->cancellable))
    return NULL;
  kernel = &g_array_index (self->kernels, FlSurveyedKernel, self->n_taken);
  self->func (kernel->launch, (double) self->n_taken / self->kernels->len, self->data);
  self->n_taken++;
  return kernel;
}

static gpointer
run_thread (gpointer data)
{
  Survey *self = data;

  for (FlSurveyedKernel *kernel = take_next (self); kernel != NULL; kernel = take_next (self)) {
    g_autoptr (GError) error = NULL;
    g_autoptr (FlLaunchDiagnosis) found =
        fl_launch_check_kernel (self->check->cases, kernel->launch, &error);

    if (found != NULL)
      kernel->diagnosis = fl_diagnosis_ref (found->diagnosis);
    else
      g_debug ("Launch %u is not checked for faults: %s", kernel->launch->index, error->message);
  }
  return NULL;
}

/* Where the CPU references disagree, the kernel is likely to be why. */
static GPtrArray *
choose_launches (const FlTraceCheck *check)
{
  g_autoptr (GPtrArray) doubtful_first = g_ptr_array_new ();

  for (guint i = 0; i < check->launches->len; i++)
    if (check->results[i].status == FL_STATUS_UNVERIFIED)
      g_ptr_array_add (doubtful_first, g_ptr_array_index (check->launches, i));
  for (guint i = 0; i < check->launches->len; i++)
    if (check->results[i].status != FL_STATUS_UNVERIFIED)
      g_ptr_array_add (doubtful_first, g_ptr_array_index (check->launches, i));
  return fl_trace_sample_launches (doubtful_first, SHAPES_FOR_EACH_KERNEL);
}

static int
compare_kernels (gconstpointer one, gconstpointer other)
{
  return (int) ((const FlSurveyedKernel *) one)->launch->index -
         (int) ((const FlSurveyedKernel *) other)->launch->index;
}

GArray *
fl_kernel_survey (const FlTraceCheck *check, FlSurveyFunc func, gpointer data)
{
  g_autoptr (GPtrArray) launches = choose_launches (check);
  Survey self = { .check = check,
                  .kernels = g_array_new (FALSE, FALSE, sizeof (FlSurveyedKernel)),
                  .func = func,
                  .data = data };

  g_array_set_clear_func (self.kernels, kernel_clear);
  for (guint i = 0; i < launches->len; i++)
    g_array_append_vals (self.kernels,
                         &(FlSurveyedKernel){ .launch = g_ptr_array_index (launches, i) }, 1);
  g_array_sort (self.kernels, compare_kernels);
  g_mutex_init (&self.lock);
  fl_trace_check_run_threads (check, run_thread, &self);
  g_mutex_clear (&self.lock);
  return self.kernels;
}
