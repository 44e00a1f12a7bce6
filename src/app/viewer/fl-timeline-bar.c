#include "fl-timeline-bar.h"

#include "fl-chart.h"
#include "fl-sensor-plot.h"
#include "fl-text.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>
#include <math.h>

struct _FlTimelineBar {
  AdwBin parent_instance;

  FlTimeline timeline;
  guint64 shown_frame;

  GtkLabel *sensor_key;
  FlSensorPlot *sensor_plot;
  GtkLabel *caption;
  FlChart *chart;
  GtkDrawingArea *track;
  GtkWidget *earlier_button;
  GtkWidget *later_button;
};

G_DEFINE_FINAL_TYPE (FlTimelineBar, fl_timeline_bar, ADW_TYPE_BIN)

static guint chosen_signal;

static double
frames_across (const FlTimeline *timeline)
{
  return (double) timeline->frames_per_bin * fl_timeline_count_slots (timeline);
}

static double
to_x (const FlTimeline *timeline, guint64 frame, int width)
{
  return ((double) (frame - timeline->first_frame) + 0.5) / frames_across (timeline) * width;
}

/* Under the bars: how far the run has come, a dot for each kept frame, and the one on show. */
static void
draw_track (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  FlTimelineBar *self = data;
  const FlTimeline *timeline = &self->timeline;

  if (timeline->first_frame == 0)
    return;
  /* Not green, which would say that the run is clean. */
  cairo_set_source_rgb (cr, 0.5, 0.53, 0.62);
  cairo_rectangle (cr, 0, height / 2.0 - 1, to_x (timeline, timeline->last_frame, width), 2);
  cairo_fill (cr);
  cairo_set_source_rgb (cr, 1, 0.42, 0.9);
  for (guint i = 0; i < timeline->n_kept; i++) {
    cairo_arc (cr, MAX (to_x (timeline, timeline->kept[i], width), 2.5), height / 2.0, 2.5, 0,
               2 * G_PI);
    cairo_fill (cr);
  }
  cairo_set_source_rgb (cr, 1, 1, 1);
  cairo_arc (cr, CLAMP (to_x (timeline, self->shown_frame, width), 4, width - 4), height / 2.0, 4,
             0, 2 * G_PI);
  cairo_fill (cr);
}

static void
choose (FlTimelineBar *self, guint64 frame)
{
  if (frame != 0)
    g_signal_emit (self, chosen_signal, 0, frame);
}

static void
on_clicked (FlTimelineBar *self, int n_presses, double x)
{
  double share = CLAMP (x / gtk_widget_get_width (GTK_WIDGET (self->chart)), 0, 1);

  choose (self, fl_timeline_find_nearest (&self->timeline,
                                          self->timeline.first_frame +
                                              (guint64) (share * frames_across (&self->timeline))));
}

static void
on_button_clicked (FlTimelineBar *self, GtkWidget *button)
{
  choose (self, fl_timeline_find_next (&self->timeline, self->shown_frame,
                                       button == self->later_button ? 1 : -1));
}

/* The key has the readings of the frame on show, or the newest while the next frame is late. */
static void
show_sensors (FlTimelineBar *self, const FlFrame *shown)
{
  const FlTimeline *timeline = &self->timeline;
  gboolean has_sensors = fl_sensor_plot_update (self->sensor_plot, timeline);
  gboolean waits = timeline->n_waiting > 0 && shown->number == timeline->last_frame;
  const FlSensorReading *reading =
      waits ? &timeline->waiting[timeline->n_waiting - 1] : &shown->sensors;

  gtk_widget_set_visible (GTK_WIDGET (self->sensor_plot), has_sensors);
  gtk_widget_set_visible (GTK_WIDGET (self->sensor_key), has_sensors);
  fl_label_take (self->sensor_key, fl_sensor_plot_format_key (self->sensor_plot, reading));
}

void
fl_timeline_bar_update (FlTimelineBar *self, const FlTimeline *timeline, const FlFrame *shown)
{
  double heights[FL_TIMELINE_BINS];
  g_autofree char *peak = NULL, *caption = NULL;
  /* The timeline may begin later than the run did. */
  guint64 most = shown->totals.most_cells_wrong;

  self->timeline = *timeline;
  self->shown_frame = shown->number;
  /* On a logarithmic scale, one wrong cell still shows beside a million. */
  for (guint i = 0; i < FL_TIMELINE_BINS; i++) {
    heights[i] = log2 (1 + (double) timeline->worst[i]);
    most = MAX (most, timeline->worst[i]);
  }
  fl_chart_set_values (self->chart, heights, FL_TIMELINE_BINS, fl_timeline_count_slots (timeline));
  show_sensors (self, shown);
  gtk_widget_queue_draw (GTK_WIDGET (self->track));

  peak = fl_format_large_count (most);
  caption = g_strdup_printf (_ ("at most %s"), peak);
  fl_label_update (self->caption, most > 0 ? caption : _ ("none so far"));
  gtk_widget_set_sensitive (self->earlier_button,
                            fl_timeline_find_next (timeline, shown->number, -1) != 0);
  gtk_widget_set_sensitive (self->later_button,
                            fl_timeline_find_next (timeline, shown->number, 1) != 0);
}

static void
fl_timeline_bar_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_TIMELINE_BAR);

  G_OBJECT_CLASS (fl_timeline_bar_parent_class)->dispose (object);
}

static void
fl_timeline_bar_class_init (FlTimelineBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_timeline_bar_dispose;

  chosen_signal = g_signal_new ("chosen", FL_TYPE_TIMELINE_BAR, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 1, G_TYPE_UINT64);

  g_type_ensure (FL_TYPE_CHART);
  g_type_ensure (FL_TYPE_SENSOR_PLOT);
  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-timeline-bar"));
  gtk_widget_class_bind_template_child (widget_class, FlTimelineBar, sensor_key);
  gtk_widget_class_bind_template_child (widget_class, FlTimelineBar, sensor_plot);
  gtk_widget_class_bind_template_child (widget_class, FlTimelineBar, caption);
  gtk_widget_class_bind_template_child (widget_class, FlTimelineBar, chart);
  gtk_widget_class_bind_template_child (widget_class, FlTimelineBar, track);
  gtk_widget_class_bind_template_child (widget_class, FlTimelineBar, earlier_button);
  gtk_widget_class_bind_template_child (widget_class, FlTimelineBar, later_button);
  gtk_widget_class_bind_template_callback (widget_class, on_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_button_clicked);
}

static void
fl_timeline_bar_init (FlTimelineBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_drawing_area_set_draw_func (self->track, draw_track, self, NULL);
}
