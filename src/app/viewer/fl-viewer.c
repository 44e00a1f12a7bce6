#include "fl-viewer.h"

#include "fl-buffer-frame.h"
#include "fl-data-bar.h"
#include "fl-go-to-cell.h"
#include "fl-later.h"
#include "fl-legend.h"
#include "fl-properties.h"
#include "fl-table-link.h"
#include "fl-timeline-bar.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>
#include <math.h>

#define WIDTH_FOR_READOUT_AND_LEGEND 960
#define FOOTER_SPACING 14 /* As in the template. */

struct _FlViewer {
  AdwBin parent_instance;

  FlRunState *run;
  FlShownBuffer *shown;
  FlPicture *legend; /* Has no pixels. */
  int legend_room;   /* The width that it was fitted to. */
  gboolean is_legend_brief;

  /* What "selection-changed" was last emitted for. The simulation is NULL for no cell. */
  guint selection_serial;
  FlSimulation *selection_simulation;

  /* While a cell of another buffer is on its way, paintings of that selection are passed over. */
  gboolean awaits_selection;
  guint outdated_serial;

  /* To be selected once its buffer has been made. Its role is NULL if there is none. */
  FlCellAddress pending_cell;

  FlDataBar *data_bar;
  FlCanvas *canvas;
  GtkWidget *table_pane;
  FlValueTable *table;
  FlTimelineBar *timeline_bar;
  GtkLabel *readout;
  GtkWidget *legend_scroller;
  GtkDrawingArea *legend_area;
  GtkWidget *go_to_cell;
  GtkWidget *copy_button;
  GtkWidget *zoom_box;
  GtkLabel *zoom_label;
};

G_DEFINE_FINAL_TYPE (FlViewer, fl_viewer, ADW_TYPE_BIN)

static guint selection_changed_signal;

static char *
describe_values (const FlCell *cell, const FlFrame *frame)
{
  FlElement element = fl_cell_get_type (cell);
  g_autofree char *name = fl_cell_get_name (cell, frame);
  g_autofree char *actual = fl_element_format (element, fl_cell_get_actual (cell));
  g_autofree char *expected = fl_element_format (element, fl_cell_get_expected (cell));

  if (!fl_frame_is_compared (frame))
    return g_strjoin ("   ", name, actual, NULL);
  if (fl_cell_get_grade (cell) == FL_GRADE_IDENTICAL)
    return g_strdup_printf (_ ("%s   %s on both"), name, actual);
  return g_strdup_printf (_ ("%s   device %s   CPU %s"), name, actual, expected);
}

/* What the buttons leave of the footer, for the readout and the legend. */
static int
measure_room (FlViewer *self)
{
  GtkWidget *buttons = gtk_widget_get_parent (self->zoom_box);
  int buttons_width;

  gtk_widget_measure (buttons, GTK_ORIENTATION_HORIZONTAL, -1, NULL, &buttons_width, NULL, NULL);
  return gtk_widget_get_width (gtk_widget_get_parent (buttons)) - buttons_width - FOOTER_SPACING;
}

/* Worked out from the footer's width, since the legend may not have been given its place yet. */
static gboolean
fits_readout (FlViewer *self, const char *text)
{
  g_autoptr (PangoLayout) layout =
      gtk_widget_create_pango_layout (GTK_WIDGET (self->readout), text);
  int width;

  pango_layout_get_pixel_size (layout, &width, NULL);
  if (gtk_widget_get_visible (self->legend_scroller))
    width += gtk_drawing_area_get_content_width (self->legend_area) + FOOTER_SPACING;
  return width <= measure_room (self);
}

/* A hint that is cut short tells nothing, so those that do not fit are left out. */
static void
show_hints (FlViewer *self, const FlWorkload *workload)
{
  const char *first = workload->hint != NULL ? _ (workload->hint) : _ ("Drag to pan");
  g_autofree char *both = g_strjoin (" · ", first, _ ("Scroll to zoom"), NULL);

  if (fits_readout (self, both))
    fl_label_update (self->readout, both);
  else
    fl_label_update (self->readout, fits_readout (self, first) ? first : "");
}

static void
describe_pointer (FlViewer *self, const FlPainting *painting)
{
  const FlFrame *frame = painting->order.frame;
  char *text;

  if (!painting->order.hovering) {
    show_hints (self, frame->simulation->config.workload);
    return;
  }
  text = fl_frame_describe_cell (frame, painting->hovered_cell.index);
  if (text == NULL)
    text = describe_values (&painting->hovered_cell, frame);
  fl_label_take (self->readout, text);
}

/* A screen reader is told the same, since the table's values are no widgets. */
static void
describe_table (FlViewer *self, const FlPainting *painting)
{
  const FlCell *cell = &painting->selected_cell;
  const FlFrame *frame = painting->order.frame;
  g_autofree char *text = NULL;

  if (cell->check != NULL)
    text = describe_values (cell, frame);
  else
    text = g_strdup (_ ("Click or drag to select · Ctrl+C copies"));
  if (cell->check != NULL && fl_cell_is_reached (cell, frame))
    fl_text_take (&text, g_strjoin (" · ", text, _ ("Reached by a finding"), NULL));
  else if (cell->check != NULL && fl_cell_is_disputed (cell, frame))
    fl_text_take (&text, g_strjoin (" · ", text, _ ("CPU references disagree"), NULL));
  if (g_str_equal (text, gtk_label_get_label (self->readout)))
    return;
  gtk_label_set_label (self->readout, text);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->table), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  text, -1);
}

static void
draw_legend (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  FlViewer *self = data;

  cairo_translate (cr, 0, (int) ((height - FL_LEGEND_HEIGHT) / 2));
  if (self->legend != NULL)
    fl_legend_draw (cr, self->legend, self->is_legend_brief);
}

static void
update_legend (FlViewer *self, const FlPainting *painting)
{
  const FlPicture *picture = painting->picture;
  gboolean has_rounding = fl_view_marks_rounding (painting->order.view, picture);
  g_autoptr (cairo_surface_t) nowhere = NULL;
  g_autoptr (cairo_t) cr = NULL;
  int room = measure_room (self) - FOOTER_SPACING;
  double width;

  if (self->legend != NULL && self->legend_room == room &&
      self->legend->has_earlier == picture->has_earlier &&
      self->legend->has_rounding == has_rounding &&
      self->legend->ramp_title == picture->ramp_title &&
      g_strcmp0 (self->legend->ramp_low, picture->ramp_low) == 0 &&
      g_strcmp0 (self->legend->ramp_high, picture->ramp_high) == 0)
    return;

  g_clear_pointer (&self->legend, fl_picture_unref);
  self->legend = fl_picture_new (0, 0);
  self->legend->has_earlier = picture->has_earlier;
  self->legend->has_rounding = has_rounding;
  self->legend->ramp_title = picture->ramp_title;
  self->legend->signed_ramp = picture->signed_ramp;
  self->legend->ramp_low = g_strdup (picture->ramp_low);
  self->legend->ramp_high = g_strdup (picture->ramp_high);

  nowhere = cairo_image_surface_create (CAIRO_FORMAT_RGB24, 1, 1);
  cr = cairo_create (nowhere);
  self->legend_room = room;
  self->is_legend_brief = fl_legend_draw (cr, self->legend, FALSE) > room;
  width = fl_legend_draw (cr, self->legend, self->is_legend_brief);
  gtk_drawing_area_set_content_width (self->legend_area, (int) ceil (width) + 2);
  gtk_widget_queue_draw (GTK_WIDGET (self->legend_area));
}

static void
follow_selection (FlViewer *self, const FlPainting *painting)
{
  gboolean has_cell = painting != NULL && painting->selected_cell.check != NULL;
  FlSimulation *simulation = has_cell ? painting->order.frame->simulation : NULL;
  guint serial = has_cell ? painting->order.selection.serial : 0;

  if (painting != NULL && self->awaits_selection &&
      painting->order.selection.serial == self->outdated_serial)
    return;
  self->awaits_selection = FALSE;
  if (simulation == self->selection_simulation && serial == self->selection_serial)
    return;
  fl_clear_later (&self->selection_simulation, fl_simulation_unref);
  self->selection_simulation = has_cell ? fl_simulation_ref (simulation) : NULL;
  self->selection_serial = serial;
  g_signal_emit (self, selection_changed_signal, 0);
}

static gboolean
shows_legend (FlViewer *self, const FlPainting *painting)
{
  gboolean is_wide = gtk_widget_get_width (GTK_WIDGET (self)) >= WIDTH_FOR_READOUT_AND_LEGEND;

  return fl_view_shows_marks (painting->order.view) && (is_wide || !painting->order.hovering);
}

static void
on_painted (FlViewer *self)
{
  const FlPainting *painting = fl_canvas_get_painting (self->canvas);
  g_autofree char *zoom = NULL;

  follow_selection (self, painting);
  if (painting == NULL)
    return;
  if (fl_shown_buffer_shows_table (self->shown)) {
    describe_table (self, painting);
    gtk_widget_set_visible (self->legend_scroller, FALSE);
    return;
  }
  zoom = g_strdup_printf ("%.0f%%",
                          100 * painting->order.viewport.zoom / painting->order.scale_factor);
  fl_label_update (self->zoom_label, zoom);
  update_legend (self, painting);
  gtk_widget_set_visible (self->legend_scroller, shows_legend (self, painting));
  describe_pointer (self, painting);
}

static void
focus_values (FlViewer *self)
{
  if (fl_shown_buffer_shows_table (self->shown))
    gtk_widget_grab_focus (GTK_WIDGET (self->table));
  else
    gtk_widget_grab_focus (GTK_WIDGET (self->canvas));
}

/* The table covers the canvas, which must go on painting. */
static void
on_table_toggled (FlViewer *self)
{
  gboolean shows_table = fl_shown_buffer_shows_table (self->shown);
  gboolean had_focus = gtk_widget_is_focus (GTK_WIDGET (self->canvas)) ||
                       gtk_widget_is_focus (GTK_WIDGET (self->table));

  gtk_widget_set_visible (self->table_pane, shows_table);
  gtk_widget_set_visible (self->copy_button, shows_table);
  gtk_widget_set_visible (self->zoom_box, !shows_table);
  gtk_widget_set_can_focus (GTK_WIDGET (self->canvas), !shows_table);
  if (had_focus)
    focus_values (self);
  on_painted (self);
}

static void
on_frame_changed (FlViewer *self)
{
  fl_shown_buffer_set_whole (self->shown, fl_run_state_get_frame (self->run));
}

static void
select_cell (FlViewer *self, const FlCell *cell, int component)
{
  const FlPainting *painting = fl_canvas_get_painting (self->canvas);
  FlCellAddress address = fl_cell_get_address (cell);

  self->awaits_selection = painting != NULL;
  self->outdated_serial = painting != NULL ? painting->order.selection.serial : 0;
  address.channel = (guint) MAX (component, -1) + 1;
  fl_canvas_select (self->canvas, &address);
}

static void
on_shown_changed (FlViewer *self)
{
  fl_canvas_set_frame (self->canvas, fl_shown_buffer_get_frame (self->shown));
}

/* Returns FALSE if none is waiting for the buffer on show. */
static gboolean
select_pending_cell (FlViewer *self)
{
  const FlFrame *frame = fl_shown_buffer_get_frame (self->shown);
  FlCellAddress address = self->pending_cell;
  FlCell cell;

  self->pending_cell.role = NULL;
  if (address.role == NULL || frame == NULL)
    return FALSE;
  cell = fl_cell_find (frame, &(FlHeatmapOptions){ 0 }, &address);
  if (cell.check == NULL)
    return FALSE;
  on_shown_changed (self);
  select_cell (self, &cell, -1);
  return TRUE;
}

/* Turning from an output to an input of the same shape keeps the place. */
static void
on_chosen (FlViewer *self)
{
  const FlPainting *painting = fl_canvas_get_painting (self->canvas);
  const FlFrame *frame = fl_shown_buffer_get_frame (self->shown);
  const FlBuffer *from;
  const FlBuffer *to;
  FlCell cell;

  if (fl_shown_buffer_is_pending (self->shown) || select_pending_cell (self))
    return;
  if (painting == NULL || painting->selected_cell.check == NULL || frame == NULL ||
      !fl_frame_has_values (frame))
    return;
  cell = (FlCell){ fl_frame_get_main_check (frame), painting->selected_cell.index };
  from = painting->selected_cell.check->diff.buffer;
  to = cell.check->diff.buffer;
  if (from->width != to->width || from->height != to->height || g_str_equal (from->role, to->role))
    return;
  on_shown_changed (self);
  select_cell (self, &cell, -1);
}

static void
on_summary_changed (FlViewer *self)
{
  const FlSessionReport *report = fl_run_state_get_report (self->run);
  const FlFrame *shown = fl_run_state_get_frame (self->run);
  FlTimeline timeline;

  if (shown == NULL)
    return;
  timeline = report->frame != NULL ? report->timeline : fl_timeline_of_frame (shown);
  fl_timeline_bar_update (self->timeline_bar, &timeline, shown);
}

static void
on_pointed (FlViewer *self, guint action, guint x, guint y)
{
  FlSession *session = fl_run_state_get_session (self->run);
  FlFrame *frame = fl_shown_buffer_get_frame (self->shown);
  gboolean is_scene = frame == fl_run_state_get_frame (self->run);

  /* A drag is also ended by the closing of the window, when the session is gone. */
  if (session != NULL && (is_scene || action == FL_POINTER_RELEASE))
    fl_session_point (session, action, (FlPixel){ .x = x, .y = y });
}

void
fl_viewer_set_options (FlViewer *self, FlDisplayOptions *options)
{
  fl_connect (options, "changed", fl_canvas_set_options, self->canvas);
  fl_canvas_set_options (self->canvas, options);
}

void
fl_viewer_set_shows_timeline (FlViewer *self, gboolean shows_timeline)
{
  gtk_widget_set_visible (GTK_WIDGET (self->timeline_bar), shows_timeline);
}

void
fl_viewer_set_run (FlViewer *self, FlRunState *run)
{
  self->run = g_object_ref (run);
  fl_shown_buffer_offer_whole (self->shown);
  fl_data_bar_set_shown (self->data_bar, self->shown);
  g_object_bind_property (self->shown, "has-values", self->data_bar, "visible",
                          G_BINDING_SYNC_CREATE);
  fl_viewer_set_shows_timeline (self, TRUE);
  fl_connect (self->run, "notify::frame", on_frame_changed, self);
  fl_connect (self->run, "summary-changed", on_summary_changed, self);
  fl_connect (self->canvas, "pointed", on_pointed, self);
  fl_connect (self->timeline_bar, "chosen", fl_run_state_go_to_frame, self->run);
}

static void
fl_viewer_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_VIEWER);
  g_clear_pointer (&FL_VIEWER (object)->legend, fl_picture_unref);

  G_OBJECT_CLASS (fl_viewer_parent_class)->dispose (object);
  /* After the canvas, which may still report the end of a drag. */
  g_clear_object (&FL_VIEWER (object)->run);
  g_clear_object (&FL_VIEWER (object)->shown);
  g_clear_pointer (&FL_VIEWER (object)->selection_simulation, fl_simulation_unref);
}

static void
fl_viewer_class_init (FlViewerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_viewer_dispose;

  selection_changed_signal = fl_signal_new ("selection-changed", FL_TYPE_VIEWER);

  g_type_ensure (FL_TYPE_CANVAS);
  g_type_ensure (FL_TYPE_DATA_BAR);
  g_type_ensure (FL_TYPE_GO_TO_CELL);
  g_type_ensure (FL_TYPE_TIMELINE_BAR);
  g_type_ensure (FL_TYPE_VALUE_TABLE);
  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-viewer"));
  gtk_widget_class_bind_template_child (widget_class, FlViewer, data_bar);
  gtk_widget_class_bind_template_child (widget_class, FlViewer, canvas);
  gtk_widget_class_bind_template_child (widget_class, FlViewer, table_pane);
  gtk_widget_class_bind_template_child (widget_class, FlViewer, table);
  gtk_widget_class_bind_template_child (widget_class, FlViewer, timeline_bar);
  gtk_widget_class_bind_template_child (widget_class, FlViewer, readout);
  gtk_widget_class_bind_template_child (widget_class, FlViewer, legend_scroller);
  gtk_widget_class_bind_template_child (widget_class, FlViewer, legend_area);
  gtk_widget_class_bind_template_child (widget_class, FlViewer, go_to_cell);
  gtk_widget_class_bind_template_child (widget_class, FlViewer, copy_button);
  gtk_widget_class_bind_template_child (widget_class, FlViewer, zoom_box);
  gtk_widget_class_bind_template_child (widget_class, FlViewer, zoom_label);
  gtk_widget_class_bind_template_callback (widget_class, on_painted);
  gtk_widget_class_bind_template_callback (widget_class, focus_values);
  gtk_widget_class_bind_template_callback (widget_class, fl_value_table_copy);
}

static void
fl_viewer_init (FlViewer *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_drawing_area_set_draw_func (self->legend_area, draw_legend, self, NULL);
  self->shown = g_object_new (FL_TYPE_SHOWN_BUFFER, NULL);
  fl_connect (self->shown, "notify::frame", on_shown_changed, self);
  fl_connect (self->shown, "notify::chosen", on_chosen, self);
  fl_connect (self->shown, "notify::shows-table", on_table_toggled, self);
  g_object_bind_property (self->shown, "has-values", self->go_to_cell, "visible",
                          G_BINDING_SYNC_CREATE);
  fl_go_to_cell_set_canvas (FL_GO_TO_CELL (self->go_to_cell), self->canvas);
  fl_table_link (self->table, self->canvas);
}

FlCanvas *
fl_viewer_get_canvas (FlViewer *self)
{
  return self->canvas;
}

FlViewer *
fl_viewer_from_canvas (FlCanvas *canvas)
{
  return FL_VIEWER (gtk_widget_get_ancestor (GTK_WIDGET (canvas), FL_TYPE_VIEWER));
}

FlShownBuffer *
fl_viewer_get_shown (FlViewer *self)
{
  return self->shown;
}

gboolean
fl_viewer_get_selected (FlViewer *self, FlSelectedCell *selected)
{
  const FlPainting *painting = fl_canvas_get_painting (self->canvas);
  const FlCell *cell = painting != NULL ? &painting->selected_cell : NULL;
  int buffer;

  if (cell == NULL || cell->check == NULL || cell->check->guard != FL_GUARD_NONE ||
      !fl_frame_has_values (painting->order.frame))
    return FALSE;
  /* The case of a scenario's recording has only the buffers of one step. */
  buffer = fl_case_find_buffer (painting->order.frame->work, cell->check->diff.buffer->name);
  if (buffer < 0)
    return FALSE;
  *selected = (FlSelectedCell){
    .frame = fl_frame_get_whole (painting->order.frame),
    .buffer = buffer,
    .step = cell->check->step,
    .cell = cell->index,
    .component = cell->channel,
    .is_before = fl_frame_is_before_launch (painting->order.frame),
  };
  return TRUE;
}

gboolean
fl_viewer_show_cell (FlViewer *self, const char *buffer, gboolean is_before, gsize cell,
                     int component, GError **error)
{
  FlCell found;

  if (!fl_shown_buffer_choose (self->shown, buffer, is_before, error))
    return FALSE;
  if (fl_shown_buffer_is_pending (self->shown)) {
    self->pending_cell = (FlCellAddress){ .role = g_intern_string (buffer), .index = cell };
    return TRUE;
  }
  found = (FlCell){ fl_frame_get_main_check (fl_shown_buffer_get_frame (self->shown)), cell };
  if (cell >= fl_buffer_cells (found.check->diff.buffer))
    return fl_fail (error, FL_ERROR_INPUT, _ ("“%1$s” has no cell %2$zu."),
                    found.check->diff.buffer->role, cell);
  select_cell (self, &found, component);
  return TRUE;
}

void
fl_viewer_ask_for_cell (FlViewer *self)
{
  fl_go_to_cell_ask (FL_GO_TO_CELL (self->go_to_cell));
}
