#include "fl-sensor-plot.h"

#include "fl-sensor-words.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_POINTS (FL_TIMELINE_BINS + FL_WAITING_BINS)
#define ROOM_CELSIUS 20
#define HOT_CELSIUS 100
/* Above the lines, where throttling and ECC errors are marked. */
#define MARKS_HEIGHT 5

/* The viewer has the same dark ground in both themes. */
#define TEMPERATURE_COLOUR "#ffa348"
#define POWER_COLOUR "#62a0ea"
#define CLOCK_COLOUR "#9a9fb2"
#define THROTTLING_COLOUR "#f6d32d"
#define FAULT_COLOUR "#ff6be6"

enum {
  LINE_TEMPERATURE,
  LINE_POWER,
  LINE_CLOCK,
  N_LINES,
};

typedef struct {
  FlSensor sensor;
  const char *colour;
  double width;
  int bottom; /* The values at the plot's edges. */
  int top;
} Line;

struct _FlSensorPlot {
  GtkWidget parent_instance;

  FlSensorReading points[MAX_POINTS];
  guint n_points;
  guint first_waiting; /* From this point on, no frame has come. */
  guint slots;         /* How many points fill the width. */
  FlSensorReading peak;
  Line lines[N_LINES];
};

G_DEFINE_FINAL_TYPE (FlSensorPlot, fl_sensor_plot, GTK_TYPE_WIDGET)

/* Each scale ends at the card's limit, so that a line near the top means that it is near that. */
static void
choose_lines (FlSensorPlot *self)
{
  const int *peak = self->peak.values;
  gboolean has_core = fl_sensor_reading_has (&self->peak, FL_SENSOR_TEMPERATURE);
  FlSensor temperature = has_core ? FL_SENSOR_TEMPERATURE : FL_SENSOR_HOT_SPOT;
  FlSensor slowdown = has_core ? FL_SENSOR_SLOWDOWN : FL_SENSOR_HOT_SPOT_SLOWDOWN;
  int hot_celsius = fl_sensor_reading_has (&self->peak, slowdown) ? peak[slowdown] : HOT_CELSIUS;

  self->lines[LINE_TEMPERATURE] = (Line){ .sensor = temperature,
                                          .colour = TEMPERATURE_COLOUR,
                                          .width = 2,
                                          .bottom = ROOM_CELSIUS,
                                          .top = MAX (hot_celsius, peak[temperature]) };
  self->lines[LINE_POWER] =
      (Line){ .sensor = FL_SENSOR_POWER,
              .colour = POWER_COLOUR,
              .width = 1.5,
              .top = MAX (peak[FL_SENSOR_POWER_LIMIT], peak[FL_SENSOR_POWER]) };
  self->lines[LINE_CLOCK] = (Line){ .sensor = FL_SENSOR_CORE_CLOCK,
                                    .colour = CLOCK_COLOUR,
                                    .width = 1,
                                    .top = MAX (peak[FL_SENSOR_CORE_CLOCK], 1) };
}

gboolean
fl_sensor_plot_update (FlSensorPlot *self, const FlTimeline *timeline)
{
  gboolean has_line = FALSE;

  self->first_waiting = fl_timeline_count_bins (timeline);
  self->n_points = self->first_waiting + timeline->n_waiting;
  self->slots = fl_timeline_count_slots (timeline);
  self->peak = (FlSensorReading){ 0 };
  for (guint i = 0; i < self->n_points; i++) {
    self->points[i] =
        i < self->first_waiting ? timeline->sensors[i] : timeline->waiting[i - self->first_waiting];
    fl_sensor_reading_raise (&self->peak, &self->points[i]);
  }
  choose_lines (self);
  for (guint i = 0; i < N_LINES; i++)
    has_line |= fl_sensor_reading_has (&self->peak, self->lines[i].sensor);
  gtk_widget_queue_draw (GTK_WIDGET (self));
  return has_line;
}

char *
fl_sensor_plot_format_key (FlSensorPlot *self, const FlSensorReading *reading)
{
  GString *markup = g_string_new (NULL);

  for (guint i = 0; i < N_LINES; i++) {
    const Line *line = &self->lines[i];
    g_autofree char *value = NULL;
    g_autofree char *span = NULL;

    if (!fl_sensor_reading_has (reading, line->sensor))
      continue;
    value = fl_sensor_format (line->sensor, reading->values[line->sensor]);
    span = g_markup_printf_escaped ("<span foreground=\"%s\">%s</span>", line->colour, value);
    if (markup->len > 0)
      g_string_append (markup, i == LINE_CLOCK ? "\n" : "  ");
    g_string_append (markup, span);
  }
  return g_string_free (markup, FALSE);
}

static GdkRGBA
parse_colour (const char *text)
{
  GdkRGBA colour;

  gdk_rgba_parse (&colour, text);
  return colour;
}

/* A point without that sensor leaves a gap. */
static void
draw_line (FlSensorPlot *self, cairo_t *cr, const Line *line, double pitch, double height)
{
  GdkRGBA colour = parse_colour (line->colour);
  double lowest_y = height - 1;
  double highest_y = MARKS_HEIGHT + 1;

  for (guint i = 0; i < self->n_points; i++) {
    double share, y;

    if (!fl_sensor_reading_has (&self->points[i], line->sensor)) {
      cairo_new_sub_path (cr);
      continue;
    }
    share =
        (double) (self->points[i].values[line->sensor] - line->bottom) / (line->top - line->bottom);
    y = lowest_y + MAX (share, 0) * (highest_y - lowest_y);
    if (!cairo_has_current_point (cr))
      cairo_move_to (cr, i * pitch, y);
    cairo_line_to (cr, (i + 0.5) * pitch, y);
  }
  gdk_cairo_set_source_rgba (cr, &colour);
  cairo_set_line_width (cr, line->width);
  cairo_set_line_join (cr, CAIRO_LINE_JOIN_ROUND);
  cairo_stroke (cr);
}

static gboolean
has_risen (const FlSensorPlot *self, guint point, FlSensor counter)
{
  const FlSensorReading *now = &self->points[point];

  for (guint i = point; i > 0; i--)
    if (fl_sensor_reading_has (&self->points[i - 1], counter))
      return now->values[counter] > self->points[i - 1].values[counter];
  return FALSE;
}

static gboolean
has_new_ecc_error (const FlSensorPlot *self, guint point)
{
  return fl_sensor_reading_has (&self->points[point], FL_SENSOR_ECC_CORRECTED) &&
         (has_risen (self, point, FL_SENSOR_ECC_CORRECTED) ||
          has_risen (self, point, FL_SENSOR_ECC_UNCORRECTED));
}

/* Keeping to the power limit is what a healthy card does, so it has the colour of the power. */
static void
append_marks (FlSensorPlot *self, GtkSnapshot *snapshot, double pitch, float height)
{
  GdkRGBA power = parse_colour (POWER_COLOUR);
  GdkRGBA warning = parse_colour (THROTTLING_COLOUR);
  GdkRGBA fault = parse_colour (FAULT_COLOUR);

  for (guint i = 0; i < self->n_points; i++) {
    int reasons = self->points[i].values[FL_SENSOR_THROTTLING];
    float left = (float) round (i * pitch);
    float right = (float) round ((i + 1) * pitch);

    if (reasons != 0)
      gtk_snapshot_append_color (snapshot, reasons == FL_THROTTLING_POWER_LIMIT ? &power : &warning,
                                 &GRAPHENE_RECT_INIT (left, 0, right - left, 3));
    if (has_new_ecc_error (self, i))
      gtk_snapshot_append_color (snapshot, &fault, &GRAPHENE_RECT_INIT (left, 0, 1, height));
  }
}

static void
fl_sensor_plot_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  FlSensorPlot *self = FL_SENSOR_PLOT (widget);
  float width = (float) gtk_widget_get_width (widget);
  float height = (float) gtk_widget_get_height (widget);
  float pitch = width / (float) MAX (self->slots, 1);
  float waiting_width = pitch * (float) (self->n_points - self->first_waiting);
  cairo_t *cr;

  if (waiting_width > 0)
    gtk_snapshot_append_color (
        snapshot, &(GdkRGBA){ 1, 1, 1, 0.12f },
        &GRAPHENE_RECT_INIT (pitch * (float) self->first_waiting, 0, waiting_width, height));
  append_marks (self, snapshot, pitch, height);

  /* The temperature matters most, so it is drawn last. */
  cr = gtk_snapshot_append_cairo (snapshot, &GRAPHENE_RECT_INIT (0, 0, width, height));
  for (guint i = N_LINES; i > 0; i--)
    draw_line (self, cr, &self->lines[i - 1], pitch, height);
  cairo_destroy (cr);
}

static void
append_line (GString *text, const char *line)
{
  if (line != NULL)
    g_string_append_printf (text, "%s%s", text->len > 0 ? "\n" : "", line);
}

static gboolean
fl_sensor_plot_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard,
                              GtkTooltip *tooltip)
{
  FlSensorPlot *self = FL_SENSOR_PLOT (widget);
  guint point = MAX (x, 0) * self->slots / MAX (gtk_widget_get_width (widget), 1);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree char *readings = NULL;
  g_autofree char *throttling = NULL;

  if (point >= self->n_points)
    return FALSE;
  readings = fl_sensor_reading_describe (&self->points[point]);
  throttling = fl_throttling_explain (self->points[point].values[FL_SENSOR_THROTTLING]);
  append_line (text, readings);
  append_line (text, throttling);
  if (has_new_ecc_error (self, point))
    append_line (text, _ ("The card reported a memory error (ECC) here."));
  if (point >= self->first_waiting)
    append_line (text, _ ("No frame has arrived in this time."));
  gtk_tooltip_set_text (tooltip, text->str);
  return text->len > 0;
}

static void
fl_sensor_plot_class_init (FlSensorPlotClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->snapshot = fl_sensor_plot_snapshot;
  widget_class->query_tooltip = fl_sensor_plot_query_tooltip;
  gtk_widget_class_set_css_name (widget_class, "sensorplot");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
fl_sensor_plot_init (FlSensorPlot *self)
{
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
}
