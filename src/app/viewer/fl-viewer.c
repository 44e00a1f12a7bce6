#include "fl-viewer.h"

#include "fl-buffer-frame.h"
#include "fl-legend.h"
#include "fl-properties.h"
#include "fl-timeline-bar.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>
#include <math.h>

#define WIDTH_FOR_READOUT_AND_LEGEND 960

struct _FlViewer {
  AdwBin parent_instance;

  FlRunState *run;
  FlPicture *legend; /* Has no pixels. */

  FlCanvas *canvas;
  FlTimelineBar *timeline_bar;
  GtkLabel *readout;
  GtkWidget *legend_scroller;
  GtkDrawingArea *legend_area;
  GtkLabel *zoom_label;
};

G_DEFINE_FINAL_TYPE (FlViewer, fl_viewer, ADW_TYPE_BIN)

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

static char *
describe_pointer (const FlPainting *painting)
{
  const FlFrame *frame = painting->order.frame;
  const char *hint = frame->simulation->config.workload->hint;
  char *text;

  if (!painting->order.hovering && hint != NULL)
    return g_strdup_printf (_ ("%s · Scroll to zoom"), _ (hint));
  if (!painting->order.hovering)
    return g_strdup (_ ("Scroll to zoom · Drag to pan"));
  text = fl_frame_describe_cell (frame, painting->hovered_cell.index);
  return text != NULL ? text : describe_values (&painting->hovered_cell, frame);
}

static void
draw_legend (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  FlViewer *self = data;

  cairo_translate (cr, 0, (int) ((height - FL_LEGEND_HEIGHT) / 2));
  if (self->legend != NULL)
    fl_legend_draw (cr, self->legend);
}

static void
update_legend (FlViewer *self, const FlPicture *picture)
{
  g_autoptr (cairo_surface_t) nowhere = NULL;
  g_autoptr (cairo_t) cr = NULL;

  if (self->legend != NULL && self->legend->has_earlier == picture->has_earlier &&
      self->legend->has_rounding == picture->has_rounding &&
      self->legend->ramp_title == picture->ramp_title &&
      g_strcmp0 (self->legend->ramp_low, picture->ramp_low) == 0 &&
      g_strcmp0 (self->legend->ramp_high, picture->ramp_high) == 0)
    return;

  g_clear_pointer (&self->legend, fl_picture_unref);
  self->legend = fl_picture_new (0, 0);
  self->legend->has_earlier = picture->has_earlier;
  self->legend->has_rounding = picture->has_rounding;
  self->legend->ramp_title = picture->ramp_title;
  self->legend->signed_ramp = picture->signed_ramp;
  self->legend->ramp_low = g_strdup (picture->ramp_low);
  self->legend->ramp_high = g_strdup (picture->ramp_high);

  nowhere = cairo_image_surface_create (CAIRO_FORMAT_RGB24, 1, 1);
  cr = cairo_create (nowhere);
  gtk_drawing_area_set_content_width (self->legend_area,
                                      (int) ceil (fl_legend_draw (cr, picture)) + 2);
  gtk_widget_queue_draw (GTK_WIDGET (self->legend_area));
}

static void
on_painted (FlViewer *self)
{
  const FlPainting *painting = fl_canvas_get_painting (self->canvas);
  g_autofree char *zoom = NULL;

  if (painting == NULL)
    return;
  zoom = g_strdup_printf ("%.0f%%",
                          100 * painting->order.viewport.zoom / painting->order.scale_factor);
  fl_label_update (self->zoom_label, zoom);
  fl_label_take (self->readout, describe_pointer (painting));
  update_legend (self, painting->picture);
  gtk_widget_set_visible (self->legend_scroller, fl_view_shows_marks (painting->order.view) &&
                                                     (!painting->order.hovering ||
                                                      gtk_widget_get_width (GTK_WIDGET (self)) >=
                                                          WIDTH_FOR_READOUT_AND_LEGEND));
}

static void
on_frame_changed (FlViewer *self)
{
  fl_canvas_set_frame (self->canvas, fl_run_state_get_frame (self->run));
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

  /* A drag is also ended by the closing of the window, when the session is gone. */
  if (session != NULL)
    fl_session_point (session, action, (FlPixel){ .x = x, .y = y });
}

void
fl_viewer_set_options (FlViewer *self, FlDisplayOptions *options)
{
  fl_connect (options, "changed", fl_canvas_set_options, self->canvas);
  fl_canvas_set_options (self->canvas, options);
}

void
fl_viewer_set_run (FlViewer *self, FlRunState *run)
{
  self->run = g_object_ref (run);
  gtk_widget_set_visible (GTK_WIDGET (self->timeline_bar), TRUE);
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
}

static void
fl_viewer_class_init (FlViewerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_viewer_dispose;

  g_type_ensure (FL_TYPE_CANVAS);
  g_type_ensure (FL_TYPE_TIMELINE_BAR);
  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-viewer"));
  gtk_widget_class_bind_template_child (widget_class, FlViewer, canvas);
  gtk_widget_class_bind_template_child (widget_class, FlViewer, timeline_bar);
  gtk_widget_class_bind_template_child (widget_class, FlViewer, readout);
  gtk_widget_class_bind_template_child (widget_class, FlViewer, legend_scroller);
  gtk_widget_class_bind_template_child (widget_class, FlViewer, legend_area);
  gtk_widget_class_bind_template_child (widget_class, FlViewer, zoom_label);
  gtk_widget_class_bind_template_callback (widget_class, on_painted);
}

static void
fl_viewer_init (FlViewer *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_drawing_area_set_draw_func (self->legend_area, draw_legend, self, NULL);
}

FlCanvas *
fl_viewer_get_canvas (FlViewer *self)
{
  return self->canvas;
}
