#include "fl-scenario.h"

/* Odd, and so neither zero nor, with its top bit clear, poison. */
guint32
fl_step_stamp (const FlStep *step)
{
  return ((guint32) step->frame << 3 | step->index << 1 | 1) & G_MAXINT32;
}

void
fl_expect_stamps (const FlSimulation *self, const FlStep *step, const FlReferenceBuffer *buffers,
                  guint buffer)
{
  guint32 *stamps = buffers[buffer].expected;

  for (gsize i = fl_buffer_cells (fl_case_buffer (self->work, buffer)); i-- > 0;)
    stamps[i] = fl_step_stamp (step);
}

gboolean
fl_confirm_stamps (const FlSimulation *self, const FlStep *step, const FlReferenceBuffer *buffers,
                   guint buffer)
{
  const guint32 *stamps = buffers[buffer].actual;
  gsize count = fl_buffer_cells (fl_case_buffer (self->work, buffer));
  guint32 stamp = fl_step_stamp (step);

  for (gsize i = 0; i < count; i++)
    if (stamps[i] != stamp)
      return FALSE;
  return TRUE;
}
