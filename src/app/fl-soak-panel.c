#include "fl-soak-panel.h"

#include "fl-chart.h"
#include "fl-text.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

struct _FlSoakPanel {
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

G_DEFINE_FINAL_TYPE (FlSoakPanel, fl_soak_panel, ADW_TYPE_BIN)

static void
show_progress (FlSoakPanel *self, const FlSoakReport *soak)
{
  g_autofree char *pass = fl_format_count (soak->passes + 1);
  g_autofree char *audited = fl_format_bytes (soak->audited_bytes);
  g_autofree char *caught = fl_format_count (soak->canaries_caught);
  g_autofree char *flipped = fl_format_count (soak->canaries_caught + soak->canaries_missed);
  double rates[FL_RATE_SAMPLES];

  fl_label_take (self->coverage, fl_soak_report_describe_coverage (soak));
  gtk_progress_bar_set_fraction (self->coverage_bar,
                                 (double) soak->tested_bytes / (double) soak->total_bytes);
  fl_label_take (self->pass,
                 g_strdup_printf (_ ("Pass %s · %s"), pass, _ (fl_memory_tests[soak->test].label)));
  fl_label_take (
      self->audit,
      g_strdup_printf (_ ("The checker caught %s of %s test flips. The CPU has checked %s itself."),
                       caught, flipped, audited));

  for (guint i = 0; i < soak->n_rates; i++)
    rates[i] = soak->rates[i];
  fl_chart_set_values (self->rate_chart, rates, soak->n_rates, FL_RATE_SAMPLES);
  fl_label_take (self->rate, soak->n_rates > 0
                                 ? g_strdup_printf (_ ("%.1f GB/s"), rates[soak->n_rates - 1] / 1e9)
                                 : g_strdup (""));
}

static void
show_bits (FlSoakPanel *self, const FlFrame *frame)
{
  const FlBitStats *bits = &frame->soak->bits;
  double positions[32], counts[32];

  gtk_widget_set_visible (self->errors_box, frame->tally.cells_wrong > 0);
  fl_label_take (self->reading,
                 fl_soak_report_read (frame->soak, frame->tally.plant != FL_PLANT_NONE));
  for (guint i = 0; i < 32; i++) {
    positions[i] = (double) bits->by_position[31 - i];
    counts[i] = (double) bits->by_count[i + 1];
  }
  fl_chart_set_values (self->position_chart, positions, 32, 32);
  fl_chart_set_values (self->count_chart, counts, 32, 32);
}

static void
show_tile (FlSoakPanel *self, const FlSoakReport *soak, const FlCell *cell)
{
  FlMemoryError errors[FL_TILE_SLOTS];
  guint count = cell->check != NULL
                    ? fl_soak_report_get_errors (soak, cell->index, errors, FL_TILE_SLOTS)
                    : 0;
  GString *text = g_string_new (NULL);

  fl_label_take (self->tile, cell->check != NULL
                                 ? fl_soak_report_describe_tile (soak, cell->index)
                                 : g_strdup (_ ("Click a tile to see its errors.")));
  for (guint i = 0; i < count; i++) {
    g_string_append (text, i > 0 ? "\n\n" : "");
    g_string_append_printf (text, _ ("0x%llx, frame %u\n%08x expected\n%08x read\n%08x read again"),
                            (unsigned long long) errors[i].address, errors[i].frame,
                            errors[i].expected, errors[i].actual, errors[i].second_read);
  }
  fl_label_take (self->tile_errors, g_string_free (text, FALSE));
  gtk_widget_set_visible (GTK_WIDGET (self->tile_errors), count > 0);
}

void
fl_soak_panel_update (FlSoakPanel *self, const FlFrame *frame, const FlCell *cell)
{
  show_progress (self, frame->soak);
  show_bits (self, frame);
  show_tile (self, frame->soak, cell);
}

static void
fl_soak_panel_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_SOAK_PANEL);

  G_OBJECT_CLASS (fl_soak_panel_parent_class)->dispose (object);
}

static void
fl_soak_panel_class_init (FlSoakPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_soak_panel_dispose;

  g_type_ensure (FL_TYPE_CHART);
  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-soak-panel"));
  gtk_widget_class_bind_template_child (widget_class, FlSoakPanel, coverage);
  gtk_widget_class_bind_template_child (widget_class, FlSoakPanel, coverage_bar);
  gtk_widget_class_bind_template_child (widget_class, FlSoakPanel, pass);
  gtk_widget_class_bind_template_child (widget_class, FlSoakPanel, rate);
  gtk_widget_class_bind_template_child (widget_class, FlSoakPanel, rate_chart);
  gtk_widget_class_bind_template_child (widget_class, FlSoakPanel, audit);
  gtk_widget_class_bind_template_child (widget_class, FlSoakPanel, errors_box);
  gtk_widget_class_bind_template_child (widget_class, FlSoakPanel, reading);
  gtk_widget_class_bind_template_child (widget_class, FlSoakPanel, position_chart);
  gtk_widget_class_bind_template_child (widget_class, FlSoakPanel, count_chart);
  gtk_widget_class_bind_template_child (widget_class, FlSoakPanel, tile);
  gtk_widget_class_bind_template_child (widget_class, FlSoakPanel, tile_errors);
}

static void
fl_soak_panel_init (FlSoakPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
