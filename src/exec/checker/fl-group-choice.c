#include "fl-group-choice.h"

guint64
fl_group_choice_add (FlGroupChoice *self, const FlCheckReport *report, guint buffer)
{
  GArray *cells = self->cells[buffer];
  guint8 *chosen = fl_block_data (self->marks);
  gsize cell_size = fl_buffer_cell_size (fl_case_buffer (report->checked->work, buffer));
  guint64 n_items = 0;

  for (guint i = cells->len; i-- > 0;) {
    gsize offset = g_array_index (cells, gsize, i) * cell_size;
    guint32 writer = fl_check_report_find_writer (report, buffer, offset, NULL);
    FlWorkItem item = fl_checked_case_find_item (report->checked, writer);
    gboolean is_alone = TRUE;

    for (gsize at = offset; at < offset + cell_size; at++) {
      guint32 other = fl_check_report_find_writer (report, buffer, at, NULL);

      is_alone &= other == 0 ||
                  (item.launch != NULL && other - item.first_of_group < item.launch->group_items);
    }
    if (item.launch == NULL || !is_alone ||
        (fl_check_report_get_marks (report, writer) & FL_MARK_MEMORY)) {
      g_array_remove_index_fast (cells, i);
      continue;
    }
    if (!(chosen[item.first_of_group] & FL_MARK_CHOSEN)) {
      n_items += item.launch->group_items;
      if (self->varies_groups)
        memset (chosen + item.first_of_group, FL_MARK_VARIED, item.launch->group_items);
    }
    chosen[item.first_of_group] |= FL_MARK_CHOSEN;
    chosen[writer] |= FL_MARK_VARIED;
  }
  return n_items;
}

void
fl_group_choice_clear (FlGroupChoice *self)
{
  g_clear_pointer (&self->marks, g_bytes_unref);
  for (guint i = 0; i < FL_MAX_BUFFERS; i++)
    g_clear_pointer (&self->cells[i], g_array_unref);
}
