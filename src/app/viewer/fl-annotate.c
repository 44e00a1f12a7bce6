#include "fl-annotate.h"

#include "fl-buffer-frame.h"
#include "fl-component.h"
#include "fl-guides.h"
#include "fl-hatching.h"
#include "fl-legend.h"
#include "fl-tile-numbers.h"

#include <glib/gi18n.h>

typedef struct {
  const FlPaintOrder *order;
  const FlCheck *check;
  FlView view;
} Numbers;

static void
format_briefly (char text[FL_NUMBER_SIZE], const char *prefix, const FlCell *cell, guint64 bits)
{
  FlElement element = fl_cell_get_type (cell);
  guint64 poison =
      fl_buffer_get_value_poison (cell->check->diff.buffer, fl_cell_get_element (cell));
  double value = fl_element_to_double (element, bits);
  /* A narrow value equals the poison too often by chance. */
  gboolean is_narrow = fl_element_size (element) == 1 ||
                       fl_buffer_get_component (cell->check->diff.buffer, cell->channel).bits > 0;

  if (bits == poison && !is_narrow)
    g_snprintf (text, FL_NUMBER_SIZE, "%s–", prefix);
  else if (fl_element_is_float (element) || ABS (value) < 1e6)
    g_snprintf (text, FL_NUMBER_SIZE, "%s%.6g", prefix, value);
  else
    g_snprintf (text, FL_NUMBER_SIZE, "%s%0*" G_GINT64_MODIFIER "x", prefix,
                2 * (int) fl_element_size (element), bits);
}

static void
get_numbers (guint x, guint y, char value[FL_NUMBER_SIZE], char other[FL_NUMBER_SIZE],
             gpointer data)
{
  const Numbers *self = data;
  const FlBuffer *buffer = self->check->diff.buffer;
  gsize row_length = self->order->frame->simulation->picture_width;
  FlCell cell = { .check = self->check, .index = y * row_length + x };
  guint64 shown;

  value[0] = '\0';
  if (cell.index >= fl_buffer_cells (buffer))
    return;
  cell.channel = fl_diff_worst_channel (&self->check->diff, cell.index);

  shown = self->view == FL_VIEW_CPU ? fl_cell_get_expected (&cell) : fl_cell_get_actual (&cell);
  format_briefly (value, "", &cell, shown);
  if (fl_cell_get_grade (&cell) == FL_GRADE_WRONG && fl_view_shows_marks (self->view))
    format_briefly (other, "≠ ", &cell, fl_cell_get_expected (&cell));
}

/* The chosen buffer if its cells are the picture's pixels, or else the one that is painted. */
static const FlCheck *
find_check_in_view (const FlPaintOrder *order)
{
  const FlFrame *frame = order->frame;
  const FlCheck *main_check = fl_frame_get_main_check (frame);

  if (fl_workload_moves_cells (frame->simulation->config.workload) || !fl_frame_has_values (frame))
    return NULL;
  for (guint i = 0; order->heatmap.role != NULL && i < frame->checks->len; i++) {
    const FlCheck *check = fl_frame_check (frame, i);

    if (fl_heatmap_options_include (&order->heatmap, check) && !check->is_input &&
        check->diff.buffer->width == main_check->diff.buffer->width &&
        check->diff.buffer->height == main_check->diff.buffer->height)
      return check;
  }
  return main_check;
}

static void
draw_title (const FlGuides *guides, const char *text)
{
  int scale = guides->scale_factor;

  cairo_save (guides->cr);
  cairo_translate (guides->cr, MAX (guides->viewport.left, 4 * scale),
                   MAX (guides->viewport.top - (FL_LEGEND_HEIGHT + 4) * scale, 2 * scale));
  cairo_scale (guides->cr, scale, scale);
  fl_tag_draw (guides->cr, text, 0xf2f3f7, 0x3a3d4a);
  cairo_restore (guides->cr);
}

static void
annotate_pane (const FlPainting *painting, FlView view, int left)
{
  const FlPaintOrder *order = &painting->order;
  const FlSimulation *simulation = order->frame->simulation;
  g_autoptr (cairo_t) cr = cairo_create (painting->surface);
  FlGuides guides = { cr, painting->picture, order->viewport, order->scale_factor };
  Numbers numbers = { .order = order, .check = find_check_in_view (order), .view = view };

  cairo_translate (cr, left, 0);
  cairo_rectangle (cr, 0, 0, order->viewport.width, order->viewport.height);
  cairo_clip (cr);

  if (simulation->config.workload->tiled)
    fl_guides_draw_gaps (&guides);
  fl_guides_draw_tile_numbers (&guides, order->frame);
  if (numbers.check != NULL && order->guides.numbers)
    fl_guides_draw_numbers (&guides, get_numbers, &numbers);
  if (numbers.check != NULL && order->guides.groups)
    fl_guides_draw_groups (&guides, &numbers.check->owners);
  for (guint i = 0; i < simulation->n_labels; i++)
    fl_guides_draw_label (&guides, simulation->labels[i].pixel.x, simulation->labels[i].pixel.y,
                          _ (simulation->labels[i].text));
  if (painting->selected_cell.check != NULL)
    fl_guides_draw_selection (&guides, painting->selected_pixel.x, painting->selected_pixel.y);

  if (order->view == FL_VIEW_SPLIT)
    draw_title (&guides, _ (fl_view_choices[view].label));
  else if (view == FL_VIEW_DIFF && painting->picture->marks == NULL)
    draw_title (&guides, _ ("No difference"));
  else if (order->guides.profiles && fl_view_shows_marks (view))
    fl_guides_draw_profiles (&guides);
}

void
fl_annotate (const FlPainting *painting)
{
  const FlPaintOrder *order = &painting->order;

  if (fl_view_shows_marks (order->view) && !fl_frame_is_before_launch (order->frame))
    fl_hatching_draw (painting);
  annotate_pane (painting, order->view == FL_VIEW_SPLIT ? FL_VIEW_DEVICE : order->view, 0);
  if (order->view == FL_VIEW_SPLIT)
    annotate_pane (painting, FL_VIEW_CPU, order->width - order->viewport.width);
}
