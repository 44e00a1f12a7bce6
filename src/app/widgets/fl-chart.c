#include "fl-chart.h"

#include <math.h>

#define STUB_HEIGHT 2
#define MIN_BAR_HEIGHT 4
#define MIN_WIDTH_FOR_GAP 3

struct _FlChart {
  GtkWidget parent_instance;

  double values[FL_MAX_BARS];
  guint count;
  guint slots;
};

G_DEFINE_FINAL_TYPE (FlChart, fl_chart, GTK_TYPE_WIDGET)

static void
fl_chart_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  FlChart *self = FL_CHART (widget);
  double pitch = (double) gtk_widget_get_width (widget) / MAX (self->slots, 1);
  double height = gtk_widget_get_height (widget), greatest = 0;
  GdkRGBA colour, faint = { 0.5f, 0.5f, 0.55f, 0.35f };

  gtk_style_context_get_color (gtk_widget_get_style_context (widget), &colour);
  for (guint i = 0; i < self->count; i++)
    greatest = MAX (greatest, self->values[i]);
  for (guint i = 0; i < self->slots; i++) {
    gboolean filled = i < self->count && self->values[i] > 0;
    double length =
        filled ? MAX (round (height * self->values[i] / greatest), MIN_BAR_HEIGHT) : STUB_HEIGHT;
    double left = round (i * pitch);

    gtk_snapshot_append_color (
        snapshot, filled ? &colour : &faint,
        &GRAPHENE_RECT_INIT (left, height - length,
                             round ((i + 1) * pitch) - left - (pitch >= MIN_WIDTH_FOR_GAP),
                             length));
  }
}

static void
fl_chart_class_init (FlChartClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->snapshot = fl_chart_snapshot;
  gtk_widget_class_set_css_name (widget_class, "chart");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
fl_chart_init (FlChart *self)
{
}

void
fl_chart_set_values (FlChart *self, const double *values, guint count, guint slots)
{
  g_return_if_fail (count <= FL_MAX_BARS);

  if (count == self->count && slots == self->slots &&
      memcmp ((const void *) self->values, values, count * sizeof *values) == 0)
    return;
  memcpy (self->values, values, count * sizeof *values);
  self->count = count;
  self->slots = slots;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}
