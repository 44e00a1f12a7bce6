#include "fl-memtest-panel.h"

#include "fl-chart.h"
#include "fl-memtest-report.h"
#include "fl-sensor-words.h"
#include "fl-text.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

struct _FlMemtestPanel {
  AdwBin parent_instance;

  GtkLabel *coverage;
  GtkProgressBar *coverage_bar;
  GtkLabel *pass;
  GtkLabel *rate;
  FlChart *rate_chart;
  GtkLabel *audit;
  GtkWidget *errors_box;
  GtkLabel *reading;
  FlChart *position_chart;
  FlChart *count_chart;
  GtkLabel *tile;
  GtkLabel *tile_errors;
};

G_DEFINE_FINAL_TYPE (FlMemtestPanel, fl_memtest_panel, ADW_TYPE_BIN)

static void
show_progress (FlMemtestPanel *self, const FlMemtestReport *memtest)
{
  g_autofree char *pass = fl_format_count (memtest->passes + 1);
  g_autofree char *audited = fl_format_bytes (memtest->audited_bytes);
  g_autofree char *caught = fl_format_count (memtest->canaries_caught);
  g_autofree char *flipped = fl_format_count (memtest->canaries_caught + memtest->canaries_missed);
  double rates[FL_RATE_SAMPLES];

  fl_label_take (self->coverage, fl_memtest_report_describe_coverage (memtest));
  gtk_progress_bar_set_fraction (self->coverage_bar,
                                 (double) memtest->tested_bytes / (double) memtest->total_bytes);
  fl_label_take (self->pass, g_strdup_printf (_ ("Pass %s · %s"), pass,
                                              _ (fl_memory_tests[memtest->test].label)));
  fl_label_take (
      self->audit,
      g_strdup_printf (
          _ ("Bits flipped as a self-test: %s; caught: %s. The CPU has checked %s itself."),
          flipped, caught, audited));

  for (guint i = 0; i < memtest->n_rates; i++)
    rates[i] = memtest->rates[i];
  fl_chart_set_values (self->rate_chart, rates, memtest->n_rates, FL_RATE_SAMPLES);
  fl_label_take (self->rate,
                 memtest->n_rates > 0
                     ? g_strdup_printf (_ ("%.1f GB/s"), rates[memtest->n_rates - 1] / 1e9)
                     : g_strdup (""));
}

static void
show_bits (FlMemtestPanel *self, const FlMemtestReport *memtest, const FlTotals *totals)
{
  const FlBitStats *bits = &memtest->bits;
  double positions[32], counts[32];

  gtk_widget_set_visible (self->errors_box, totals->cells_wrong > 0);
  fl_label_take (self->reading, fl_memtest_report_read (memtest, totals->plant != FL_PLANT_NONE));
  for (guint i = 0; i < 32; i++) {
    positions[i] = (double) bits->by_position[31 - i];
    counts[i] = (double) bits->by_count[i + 1];
  }
  fl_chart_set_values (self->position_chart, positions, 32, 32);
  fl_chart_set_values (self->count_chart, counts, 32, 32);
}

static void
show_tile (FlMemtestPanel *self, const FlMemtestReport *memtest, const FlCell *cell)
{
  FlMemoryError errors[FL_TILE_SLOTS];
  guint count = cell->check != NULL
                    ? fl_memtest_report_get_errors (memtest, cell->index, errors, FL_TILE_SLOTS)
                    : 0;
  GString *text = g_string_new (NULL);

  fl_label_take (self->tile, cell->check != NULL
                                 ? fl_memtest_report_describe_tile (memtest, cell->index)
                                 : g_strdup (_ ("Click a tile to see its errors.")));
  for (guint i = 0; i < count; i++) {
    FlSensorReading sensors = fl_memtest_report_get_reading (memtest, &errors[i]);
    g_autofree char *readings = fl_sensor_reading_describe_briefly (&sensors);

    g_string_append (text, i > 0 ? "\n\n" : "");
    g_string_append_printf (text, _ ("0x%llx, frame %u\n%08x expected\n%08x read\n%08x read again"),
                            (unsigned long long) errors[i].address, errors[i].frame,
                            errors[i].expected, errors[i].actual, errors[i].second_read);
    if (readings != NULL)
      g_string_append_printf (text, "\n%s", readings);
  }
  fl_label_take (self->tile_errors, g_string_free (text, FALSE));
  gtk_widget_set_visible (GTK_WIDGET (self->tile_errors), count > 0);
}

void
fl_memtest_panel_update (FlMemtestPanel *self, const FlFrame *frame, const FlCell *cell)
{
  const FlMemtestReport *memtest = fl_memtest_report_of_frame (frame);

  gtk_widget_set_visible (GTK_WIDGET (self), memtest != NULL);
  if (memtest == NULL)
    return;
  show_progress (self, memtest);
  show_bits (self, memtest, &frame->totals);
  show_tile (self, memtest, cell);
}

static void
fl_memtest_panel_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_MEMTEST_PANEL);

  G_OBJECT_CLASS (fl_memtest_panel_parent_class)->dispose (object);
}

static void
fl_memtest_panel_class_init (FlMemtestPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_memtest_panel_dispose;

  g_type_ensure (FL_TYPE_CHART);
  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-memtest-panel"));
  gtk_widget_class_bind_template_child (widget_class, FlMemtestPanel, coverage);
  gtk_widget_class_bind_template_child (widget_class, FlMemtestPanel, coverage_bar);
  gtk_widget_class_bind_template_child (widget_class, FlMemtestPanel, pass);
  gtk_widget_class_bind_template_child (widget_class, FlMemtestPanel, rate);
  gtk_widget_class_bind_template_child (widget_class, FlMemtestPanel, rate_chart);
  gtk_widget_class_bind_template_child (widget_class, FlMemtestPanel, audit);
  gtk_widget_class_bind_template_child (widget_class, FlMemtestPanel, errors_box);
  gtk_widget_class_bind_template_child (widget_class, FlMemtestPanel, reading);
  gtk_widget_class_bind_template_child (widget_class, FlMemtestPanel, position_chart);
  gtk_widget_class_bind_template_child (widget_class, FlMemtestPanel, count_chart);
  gtk_widget_class_bind_template_child (widget_class, FlMemtestPanel, tile);
  gtk_widget_class_bind_template_child (widget_class, FlMemtestPanel, tile_errors);
}

static void
fl_memtest_panel_init (FlMemtestPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
