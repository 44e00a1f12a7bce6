#include "fl-host-check.h"

#include "fl-call-mistakes.h"
#include "fl-launch-mistakes.h"
#include "fl-memory-mistakes.h"
#include "fl-mistake-proof.h"

#define SHAPES_FOR_EACH_KERNEL 8

static GArray *
list_suspicions (const FlTrace *trace)
{
  GArray *mistakes = fl_mistakes_new ();

  fl_trace_find_call_mistakes (trace, mistakes);
  fl_trace_find_memory_mistakes (trace, mistakes);
  return mistakes;
}

GArray *
fl_trace_list_plain_mistakes (const FlTrace *trace)
{
  GArray *mistakes = list_suspicions (trace);

  for (guint i = mistakes->len; i-- > 0;)
    if (fl_mistakes_get (mistakes, i)->weight == FL_MISTAKE_IS_SUSPECTED)
      g_array_remove_index (mistakes, i);
  fl_mistakes_sort (mistakes);
  return mistakes;
}

static gboolean
is_cancelled (FlTraceCases *cases)
{
  return g_cancellable_is_cancelled (fl_trace_cases_get_wait (cases)->cancellable);
}

GArray *
fl_trace_cases_list_mistakes (FlTraceCases *cases)
{
  const FlTrace *trace = fl_trace_cases_get_trace (cases);
  g_autoptr (GArray) suspicions = list_suspicions (trace);
  g_autoptr (GPtrArray) samples =
      fl_trace_sample_launches (trace->launches, SHAPES_FOR_EACH_KERNEL);
  GArray *mistakes = fl_mistakes_new ();

  for (guint i = 0; i < suspicions->len && !is_cancelled (cases); i++)
    if (fl_mistake_prove (fl_mistakes_get (suspicions, i), cases))
      fl_mistakes_add (mistakes, *fl_mistakes_get (suspicions, i));
  for (guint i = 0; i < samples->len && !is_cancelled (cases); i++)
    fl_trace_cases_find_launch_mistakes (cases, g_ptr_array_index (samples, i), mistakes);
  fl_mistakes_sort (mistakes);
  return mistakes;
}
