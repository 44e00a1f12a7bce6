#include "fl-checkup-chart.h"

#include "fl-widgets.h"

#include <glib/gi18n.h>

#define HEIGHT 56
#define MARGIN_CELSIUS 5
#define LEAST_PERIODS 30

struct _FlCheckupChart {
  GtkWidget parent_instance;

  int temperatures[FL_CHECKUP_TEMPERATURES];
  guint count;
  int limit_celsius;
};

G_DEFINE_FINAL_TYPE (FlCheckupChart, fl_checkup_chart, GTK_TYPE_WIDGET)

typedef struct {
  double width;
  double height;
  int lowest_celsius;
  int highest_celsius;
} Scale;

static Scale
choose_scale (FlCheckupChart *self)
{
  Scale scale = { .width = gtk_widget_get_width (GTK_WIDGET (self)),
                  .height = gtk_widget_get_height (GTK_WIDGET (self)),
                  .lowest_celsius = self->limit_celsius,
                  .highest_celsius = self->limit_celsius };

  for (guint i = 0; i < self->count; i++) {
    if (self->temperatures[i] != 0)
      scale.lowest_celsius = MIN (scale.lowest_celsius, self->temperatures[i]);
    scale.highest_celsius = MAX (scale.highest_celsius, self->temperatures[i]);
  }
  scale.lowest_celsius -= 2 * MARGIN_CELSIUS;
  scale.highest_celsius += MARGIN_CELSIUS;
  return scale;
}

static double
get_y (const Scale *scale, int celsius)
{
  double span = scale->highest_celsius - scale->lowest_celsius;

  return scale->height * (scale->highest_celsius - celsius) / span;
}

/* The periods from @first up to @end all have a reading. */
static void
draw_stretch (FlCheckupChart *self, cairo_t *cr, const Scale *scale, guint first, guint end)
{
  double pitch = scale->width / MAX (self->count, LEAST_PERIODS);
  GdkRGBA colour;

  gtk_style_context_get_color (gtk_widget_get_style_context (GTK_WIDGET (self)), &colour);
  cairo_move_to (cr, first * pitch, get_y (scale, self->temperatures[first]));
  for (guint i = first; i < end; i++)
    cairo_line_to (cr, (i + 0.5) * pitch, get_y (scale, self->temperatures[i]));
  cairo_line_to (cr, end * pitch, get_y (scale, self->temperatures[end - 1]));
  gdk_cairo_set_source_rgba (cr, &colour);
  cairo_stroke_preserve (cr);

  cairo_line_to (cr, end * pitch, scale->height);
  cairo_line_to (cr, first * pitch, scale->height);
  colour.alpha = 0.16f;
  gdk_cairo_set_source_rgba (cr, &colour);
  cairo_fill (cr);
}

static void
draw_limit (FlCheckupChart *self, cairo_t *cr, const Scale *scale)
{
  static const double dashes[] = { 3, 3 };
  double y = (int) get_y (scale, self->limit_celsius) + 0.5;

  cairo_set_source_rgba (cr, 0.5, 0.5, 0.55, 0.8);
  cairo_set_line_width (cr, 1);
  cairo_set_dash (cr, dashes, G_N_ELEMENTS (dashes), 0);
  cairo_move_to (cr, 0, y);
  cairo_line_to (cr, scale->width, y);
  cairo_stroke (cr);
}

static void
fl_checkup_chart_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  FlCheckupChart *self = FL_CHECKUP_CHART (widget);
  Scale scale = choose_scale (self);
  cairo_t *cr =
      gtk_snapshot_append_cairo (snapshot, &GRAPHENE_RECT_INIT (0, 0, scale.width, scale.height));
  guint first = 0;

  cairo_set_line_join (cr, CAIRO_LINE_JOIN_ROUND);
  for (guint i = 0; i <= self->count; i++) {
    if (i < self->count && self->temperatures[i] != 0)
      continue;
    if (i > first)
      draw_stretch (self, cr, &scale, first, i);
    first = i + 1;
  }
  draw_limit (self, cr, &scale);
  cairo_destroy (cr);
}

void
fl_checkup_chart_show (FlCheckupChart *self, const FlCheckupDevice *device, int limit_celsius)
{
  gboolean is_same =
      self->count == device->n_temperatures && self->limit_celsius == limit_celsius &&
      memcmp (self->temperatures, device->temperatures, sizeof self->temperatures) == 0;

  gtk_widget_set_visible (GTK_WIDGET (self), device->n_temperatures > 0);
  if (is_same)
    return;
  memcpy (self->temperatures, device->temperatures, sizeof self->temperatures);
  self->count = device->n_temperatures;
  self->limit_celsius = limit_celsius;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
fl_checkup_chart_class_init (FlCheckupChartClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->snapshot = fl_checkup_chart_snapshot;
  gtk_widget_class_set_css_name (widget_class, "temperatures");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
fl_checkup_chart_init (FlCheckupChart *self)
{
  gtk_widget_set_size_request (GTK_WIDGET (self), -1, HEIGHT);
  fl_widget_set_accessible_label (self, _ ("The temperature over time, and its limit"));
}
