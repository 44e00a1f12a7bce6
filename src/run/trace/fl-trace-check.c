#include "fl-trace-check.h"

#include "fl-host.h"
#include "fl-launch-ranges.h"
#include "fl-trace-words.h"

#include <glib/gi18n.h>
#include <locale.h>

#define MOST_THREADS 4

/* A thread takes a kernel's launches from this far ahead together, to keep its references warm. */
#define LOOK_AHEAD 1024

/* A launch's contents are held several times over: by the trace, each reference and the diff. */
#define COPIES_OF_CONTENTS 16

typedef struct {
  FlTraceCheck *check;
  FlLaunchFunc func;
  gpointer data;
  locale_t locale; /* Of the thread that asks. */

  GMutex lock; /* Of the rest, and of calls of the function. */
  guint8 *is_taken;
  guint first_untaken;
  guint n_done;
  int shown_rank;
} Work;

static const FlTraceLaunch *
get_launch (const FlTraceCheck *self, guint place)
{
  return g_ptr_array_index (self->launches, place);
}

static gboolean
are_alike (const FlTraceLaunch *one, const FlTraceLaunch *other)
{
  return one->kernel == other->kernel &&
         memcmp (one->global_size, other->global_size, sizeof one->global_size) == 0;
}

/* Returns the places of the first launch that is left, and of those like it. */
static GArray *
take_batch (Work *work)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&work->lock);
  GArray *places = g_array_new (FALSE, FALSE, sizeof (guint));
  guint count = work->check->launches->len;
  guint first;

  while (work->first_untaken < count && work->is_taken[work->first_untaken])
    work->first_untaken++;
  first = work->first_untaken;
  for (guint i = first; i < MIN (count, first + LOOK_AHEAD); i++) {
    if (work->is_taken[i] ||
        !are_alike (get_launch (work->check, first), get_launch (work->check, i)))
      continue;
    work->is_taken[i] = TRUE;
    g_array_append_val (places, i);
  }
  return places;
}

static gboolean
is_cancelled (const FlTraceCheck *self)
{
  return g_cancellable_is_cancelled (fl_trace_cases_get_wait (self->cases)->cancellable);
}

/* How much a launch deserves to be looked at first. */
static int
rank (const FlLaunchResult *result)
{
  if (!fl_launch_result_is_bad (result))
    return 0;
  return result->status == FL_STATUS_DIFFERS ? 1 : 2;
}

static void
consider_showing (Work *work, const FlTraceLaunch *launch, const FlLaunchResult *result,
                  FlFrame *frame)
{
  FlTraceCheck *check = work->check;
  int own_rank = rank (result);

  if (own_rank < work->shown_rank || (own_rank == 0 && frame == NULL))
    return;
  if (own_rank == work->shown_rank && check->shown != NULL &&
      (own_rank > 0) != (launch->index < check->shown->index))
    return;
  work->shown_rank = own_rank;
  check->shown = launch;
  check->first_bad = own_rank > 0 ? launch : NULL;
  g_clear_pointer (&check->frame, fl_frame_unref);
  check->frame = frame != NULL ? fl_frame_ref (frame) : NULL;
}

static void
check_launch (Work *work, FlLaunchChecker *checker, guint place)
{
  const FlTraceLaunch *launch = get_launch (work->check, place);
  g_auto (FlLaunchResult) result = { 0 };
  g_autoptr (FlFrame) frame = fl_launch_checker_check (checker, launch, &result);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&work->lock);

  /* Rounding that was not measured to the end would look like a fault. */
  if (is_cancelled (work->check))
    return;
  work->n_done++;
  consider_showing (work, launch, &result, frame);
  if (work->func != NULL)
    work->func (launch, &result, frame, (double) work->n_done / work->check->launches->len,
                work->data);
  work->check->results[place] = result;
  result.message = NULL;
}

static gpointer
run_thread (gpointer data)
{
  Work *work = data;
  g_autoptr (FlLaunchChecker) checker = fl_launch_checker_new (work->check->cases);

  uselocale (work->locale);
  while (!is_cancelled (work->check)) {
    g_autoptr (GArray) places = take_batch (work);

    if (places->len == 0)
      break;
    for (guint i = 0; i < places->len && !is_cancelled (work->check); i++)
      check_launch (work, checker, g_array_index (places, guint, i));
  }
  return NULL;
}

static guint
count_threads (const FlTraceCheck *self)
{
  double largest_bytes = 1;

  for (guint i = 0; i < self->launches->len; i++) {
    const FlTraceCommand *command = &get_launch (self, i)->command;
    double size_bytes = 0;

    for (guint j = 0; j < command->n_uses; j++)
      size_bytes += (double) (command->uses[j].end - command->uses[j].begin);
    largest_bytes = MAX (largest_bytes, size_bytes);
  }
  return (guint) CLAMP ((double) fl_host_available_bytes () / largest_bytes / COPIES_OF_CONTENTS, 1,
                        MIN (g_get_num_processors (), MOST_THREADS));
}

void
fl_trace_check_run_threads (const FlTraceCheck *self, GThreadFunc func, gpointer data)
{
  GThread *threads[MOST_THREADS];
  guint count = count_threads (self);

  for (guint i = 1; i < count; i++)
    threads[i] = g_thread_new ("trace-check", func, data);
  func (data);
  for (guint i = 1; i < count; i++)
    g_thread_join (threads[i]);
}

static void
run_threads (FlTraceCheck *self, FlLaunchFunc func, gpointer data)
{
  g_autofree guint8 *is_taken = g_new0 (guint8, self->launches->len + 1);
  Work work = { .check = self,
                .func = func,
                .data = data,
                .locale = uselocale ((locale_t) 0),
                .is_taken = is_taken };

  g_mutex_init (&work.lock);
  fl_trace_check_run_threads (self, run_thread, &work);
  g_mutex_clear (&work.lock);
}

/* A launch that the driver refused did nothing; whether that is a mistake is for the diagnosis. */
static void
sum_up (FlTraceCheck *self)
{
  const FlTrace *trace = fl_trace_cases_get_trace (self->cases);
  gboolean proves_work = FALSE;

  for (guint i = 0; i < self->launches->len; i++) {
    FlLaunchResult *result = &self->results[i];

    if (result->status == FL_STATUS_UNVERIFIED && result->message == NULL)
      result->message = g_strdup (_ ("The check was stopped before this launch."));
    self->counts[result->status]++;
    proves_work |= result->has_changed;
    if (result->status != FL_STATUS_ERROR)
      self->status = fl_status_worst (self->status, result->status);
  }
  if (!proves_work || (self->is_whole && (trace->is_cut || trace->is_full)))
    self->status = fl_status_worst (self->status, FL_STATUS_UNVERIFIED);
}

FlTraceCheck *
fl_trace_check (FlTraceCases *cases, const GArray *ranges, FlLaunchFunc func, gpointer data)
{
  const FlTrace *trace = fl_trace_cases_get_trace (cases);
  FlTraceCheck *self = g_atomic_rc_box_new0 (FlTraceCheck);
  g_autoptr (GTimer) timer = g_timer_new ();

  self->cases = fl_trace_cases_ref (cases);
  self->launches = g_ptr_array_new ();
  self->is_whole = ranges == NULL || ranges->len == 0;
  for (guint i = 1; i <= trace->launches->len; i++) {
    const FlTraceLaunch *launch = fl_trace_launch (trace, i);

    if (self->is_whole ? launch->omission != FL_OMISSION_NOT_CHOSEN
                       : fl_launch_ranges_contain (ranges, i))
      g_ptr_array_add (self->launches, (gpointer) launch);
  }
  self->results = g_new (FlLaunchResult, self->launches->len);
  for (guint i = 0; i < self->launches->len; i++)
    self->results[i] = (FlLaunchResult){ .status = FL_STATUS_UNVERIFIED };
  run_threads (self, func, data);
  sum_up (self);
  self->seconds = g_timer_elapsed (timer, NULL);
  return self;
}

FlTraceCheck *
fl_trace_check_ref (FlTraceCheck *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
check_clear (gpointer data)
{
  FlTraceCheck *self = data;

  for (guint i = 0; i < self->launches->len; i++)
    fl_launch_result_clear (&self->results[i]);
  g_free (self->results);
  g_clear_pointer (&self->frame, fl_frame_unref);
  g_ptr_array_unref (self->launches);
  fl_trace_cases_unref (self->cases);
}

void
fl_trace_check_unref (FlTraceCheck *self)
{
  g_atomic_rc_box_release_full (self, check_clear);
}

const FlLaunchResult *
fl_trace_check_get_result (const FlTraceCheck *self, const FlTraceLaunch *launch)
{
  guint place;

  return g_ptr_array_find (self->launches, launch, &place) ? &self->results[place] : NULL;
}

static char *
describe_outcome (const FlTraceCheck *self)
{
  const FlTrace *trace = fl_trace_cases_get_trace (self->cases);
  guint n_right = self->counts[FL_STATUS_MATCH] + self->counts[FL_STATUS_ROUNDING];
  guint count = self->launches->len;

  if (trace->launches->len == 0)
    return fl_trace_explain_emptiness (trace);
  if (count == 0)
    return g_strdup (_ ("None of the program’s launches was chosen to be recorded."));
  if (self->first_bad != NULL)
    return g_strdup_printf (_ ("The first bad launch is number %1$u of %2$u, “%3$s”. %4$s"),
                            self->first_bad->index, trace->launches->len,
                            self->first_bad->kernel->title,
                            fl_trace_check_get_result (self, self->first_bad)->message);
  if (n_right < count)
    return g_strdup_printf (
        _ ("No launch is known to be wrong, but only %1$u of %2$u could be checked."), n_right,
        count);
  if (self->status == FL_STATUS_UNVERIFIED && !trace->is_cut && !trace->is_full)
    return g_strdup (_ ("No launch changed anything, so nothing was checked."));
  if (self->status == FL_STATUS_ROUNDING)
    return g_strdup_printf (ngettext ("%u launch matches the CPU, within permitted rounding.",
                                      "%u launches match the CPU, within permitted rounding.",
                                      count),
                            count);
  return g_strdup_printf (
      ngettext ("%u launch matches the CPU.", "%u launches match the CPU.", count), count);
}

char *
fl_trace_check_describe (const FlTraceCheck *self)
{
  const FlTrace *trace = fl_trace_cases_get_trace (self->cases);
  g_autofree char *outcome = describe_outcome (self);
  g_autofree char *gap = trace->launches->len > 0 ? fl_trace_explain_gap (trace) : NULL;

  return g_strjoin (" ", outcome, gap, NULL);
}
