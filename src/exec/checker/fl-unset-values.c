#include "fl-unset-values.h"

#include "fl-substitution.h"

/* The stand-in that is least likely to keep a loop from ending. */
#define GENTLE_TURN 2

static gboolean
replace_where_runs_differ (const FlBuffer *buffer, GBytes *plain, GBytes *varied, GBytes *expected,
                           GBytes **actual)
{
  gsize size_bytes = fl_buffer_size (buffer), step = fl_element_size (buffer->element);
  const guint8 *one = fl_block_data (plain), *other = fl_block_data (varied);
  const guint8 *wanted = fl_block_data (expected);
  guint8 *bytes = g_memdup2 (fl_block_data (*actual), size_bytes);
  gboolean has_changed = FALSE;

  for (gsize at = 0; at + step <= size_bytes; at += step) {
    if (memcmp (one + at, other + at, step) == 0)
      continue;
    has_changed |= memcmp (bytes + at, wanted + at, step) != 0;
    memcpy (bytes + at, wanted + at, step);
  }
  g_bytes_unref (*actual);
  *actual = g_bytes_new_take (bytes, size_bytes);
  return has_changed;
}

static gboolean
repeats (FlSubstitution *substitution, const FlCase *work, const FlTurn *turn,
         const FlReadback *first)
{
  g_autoptr (FlReadback) second = fl_substitution_run (substitution, turn, NULL);

  for (guint i = 0; second != NULL && i < work->buffers->len; i++)
    if (fl_case_buffer (work, i)->use == FL_USE_OUTPUT &&
        !g_bytes_equal (first->values[i], second->values[i]))
      return FALSE;
  return second != NULL;
}

gboolean
fl_unset_values_set_aside (const FlCheckReport *report, const FlCase *work, GBytes *const *expected,
                           const FlWaitOptions *wait, FlReadback *actual)
{
  const FlTurn turn = { .varied = FL_VARIATIONS (FL_FAULT_UNSET), .turn = GENTLE_TURN };
  g_autoptr (FlSubstitution) substitution = NULL;
  g_autoptr (FlReadback) varied = NULL;
  const FlReadback *plain;
  gboolean has_changed = FALSE;

  /* With a race, two runs may differ for another reason. */
  if (report == NULL || fl_check_report_has_fault_of_access (report))
    return FALSE;
  substitution = fl_substitution_new (report, work, wait);
  varied = fl_substitution_run (substitution, &turn, NULL);
  if (varied == NULL)
    return FALSE;

  /* Results that change by themselves show no dependence. */
  plain = fl_substitution_get_plain (substitution);
  if (!repeats (substitution, work, &(FlTurn){ 0 }, plain) ||
      !repeats (substitution, work, &turn, varied))
    return FALSE;
  for (guint i = 0; i < work->buffers->len; i++) {
    if (expected[i] == NULL || fl_case_buffer (work, i)->use != FL_USE_OUTPUT)
      continue;
    has_changed |= replace_where_runs_differ (fl_case_buffer (work, i), plain->values[i],
                                              varied->values[i], expected[i], &actual->values[i]);
  }
  return has_changed;
}
