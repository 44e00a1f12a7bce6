#include "fl-taint.h"

#include "fl-outputs.h"

gboolean
fl_taint_can_be_followed (const FlCheckReport *report)
{
  return report->checked->launches->len == 1 &&
         !fl_checked_case_launch (report->checked, 0)->kernel->facts.has_atomics;
}

FlWriterKind
fl_taint_find_worst_writer (const FlTaint *self, guint buffer, gsize cell)
{
  const FlCheckedCase *checked = self->report->checked;
  const FlBuffer *memory = fl_case_buffer (checked->work, buffer);
  gsize cell_size = fl_buffer_cell_size (memory);
  gsize step = CLAMP (checked->places[buffer].granule_bytes, 1, cell_size);
  FlWriterKind worst = FL_WRITER_NONE;

  for (gsize at = cell * cell_size; at < (cell + 1) * cell_size; at += step) {
    guint32 writer = fl_check_report_find_writer (self->report, buffer, at, NULL);

    if (writer == 0)
      continue;
    if (fl_check_report_get_own_marks (self->report, writer) & self->marks)
      return FL_WRITER_MARKED;
    if (fl_check_report_get_marks (self->report, writer) & self->marks)
      worst = FL_WRITER_IN_MARKED_GROUP;
    worst = MAX (worst, FL_WRITER_CLEAN);
  }
  return worst;
}

gboolean
fl_taint_has_cell (const FlTaint *self, guint buffer, gsize cell)
{
  return self->marks != 0 && fl_taint_find_worst_writer (self, buffer, cell) != FL_WRITER_CLEAN;
}

gboolean
fl_taint_is_widespread (const FlTaint *self)
{
  guint32 n_items = self->report->checked->n_items;
  guint32 n_marked = 0;

  for (guint32 item = 1; item <= n_items; item++)
    n_marked += (fl_check_report_get_marks (self->report, item) & self->marks) != 0;
  return n_marked > n_items / 2;
}

gboolean
fl_taint_covers (const FlTaint *self, const FlCase *work, GBytes *const *one, GBytes *const *other,
                 gboolean ignores_slight)
{
  g_autoptr (FlReadback) first = g_new0 (FlReadback, 1);
  g_autoptr (FlReadback) second = g_new0 (FlReadback, 1);

  for (guint i = 0; i < work->buffers->len; i++) {
    first->values[i] = fl_bytes_ref (one[i]);
    second->values[i] = fl_bytes_ref (other[i]);
  }
  fl_taint_set_aside_all (self, first);
  fl_taint_set_aside_all (self, second);
  return fl_outputs_compare (work, first->values, second->values) <=
         (ignores_slight ? FL_AGREE_ROUGHLY : FL_AGREE_WITHIN_ALLOWANCE);
}

void
fl_taint_set_aside (const FlTaint *self, guint buffer, GBytes **values)
{
  const FlBuffer *memory;
  const guint8 *checked;
  gsize cell_size;
  guint8 *copy;

  if (self->report == NULL || *values == NULL || buffer >= self->report->checked->log)
    return;
  memory = fl_case_buffer (self->report->checked->work, buffer);
  if (memory->use != FL_USE_OUTPUT || g_bytes_get_size (*values) != fl_buffer_size (memory))
    return;

  checked = fl_block_data (self->report->readback->values[buffer]);
  cell_size = fl_buffer_cell_size (memory);
  copy = g_memdup2 (fl_block_data (*values), fl_buffer_size (memory));
  for (gsize cell = 0; cell < fl_buffer_cells (memory); cell++)
    if (fl_taint_has_cell (self, buffer, cell))
      memcpy (copy + cell * cell_size, checked + cell * cell_size, cell_size);
  g_bytes_unref (*values);
  *values = g_bytes_new_take (copy, fl_buffer_size (memory));
}

void
fl_taint_set_aside_all (const FlTaint *self, FlReadback *readback)
{
  for (guint i = 0; self->report != NULL && readback != NULL && i < FL_MAX_BUFFERS; i++) {
    fl_taint_set_aside (self, i, &readback->values[i]);
    g_clear_pointer (&readback->guards[i][0], g_bytes_unref);
    g_clear_pointer (&readback->guards[i][1], g_bytes_unref);
  }
}
