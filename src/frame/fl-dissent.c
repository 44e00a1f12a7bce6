#include "fl-dissent.h"

#include "fl-outputs.h"

/* One output, as each dissenting reference gave it. */
typedef struct {
  FlDiff diffs[FL_MAX_CPU_REFERENCES];
  guint count;
  double *scales;
} Opinions;

static guint8
mark_disputed (gsize cell, gpointer data)
{
  const Opinions *opinions = data;

  for (guint i = 0; i < opinions->count; i++) {
    const FlDiff *diff = &opinions->diffs[i];

    if (fl_diff_grade_cell (diff, cell) == FL_GRADE_WRONG &&
        !fl_diff_is_slight (diff, opinions->scales, cell))
      return FL_CELL_IN_SET;
  }
  return 0;
}

static void
add_output (FlDissent *self, const FlExpectation *expectation, guint index, FlPool *pool)
{
  const FlBuffer *buffer = fl_case_buffer (expectation->test->work, index);
  Opinions opinions = { 0 };

  for (guint i = 0; i < FL_MAX_CPU_REFERENCES; i++) {
    const FlReadback *dissenter = expectation->dissenters[i];

    if (dissenter != NULL)
      opinions.diffs[opinions.count++] = fl_output_diff (buffer, dissenter->values[index],
                                                         &expectation->test->results[index], pool);
  }
  if (opinions.count == 0)
    return;
  opinions.scales = fl_diff_measure_scales (&opinions.diffs[0]);
  fl_cell_set_add_buffer (&self->cells, index, fl_buffer_cells (buffer), mark_disputed, &opinions);
  g_free (opinions.scales);
  for (guint i = 0; i < opinions.count; i++)
    fl_diff_clear (&opinions.diffs[i]);
}

FlDissent *
fl_dissent_find (const FlExpectation *expectation)
{
  const FlCase *work = expectation->test->work;
  g_autoptr (FlPool) pool = NULL;
  FlDissent *self;

  /* A second kernel's buffers are not indexed like the case's. */
  if (expectation->origin.doubt != FL_ORIGIN_DIVIDED || expectation->origin.twin != NULL)
    return NULL;
  pool = fl_pool_new ();
  self = g_atomic_rc_box_new0 (FlDissent);
  for (guint i = 0; i < work->buffers->len; i++)
    if (fl_case_buffer (work, i)->use == FL_USE_OUTPUT)
      add_output (self, expectation, i, pool);
  if (self->cells.count == 0)
    g_clear_pointer (&self, fl_dissent_unref);
  return self;
}

FlDissent *
fl_dissent_ref (FlDissent *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  FlDissent *self = data;

  fl_cell_set_clear (&self->cells);
}

void
fl_dissent_unref (FlDissent *self)
{
  g_atomic_rc_box_release_full (self, clear);
}
