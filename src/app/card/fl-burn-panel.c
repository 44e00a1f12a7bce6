#include "fl-burn-panel.h"

#include "fl-burn-words.h"
#include "fl-text.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

typedef struct {
  GtkImage *icon;
  GtkLabel *name;
  GtkLabel *count;
} WorkRow;

struct _FlBurnPanel {
  AdwBin parent_instance;

  GtkWidget *errors_box;
  GtkLabel *reading;
  GtkLabel *tile_title;
  GtkLabel *tile;
  GtkLabel *tile_errors;
  GtkLabel *load;
  GtkLabel *coverage;
  GtkGrid *works;
  GtkLabel *limit;

  WorkRow rows[FL_BURN_N_WORKS]; /* Owned by the grid. */
};

G_DEFINE_FINAL_TYPE (FlBurnPanel, fl_burn_panel, ADW_TYPE_BIN)

static void
show_work (const WorkRow *row, const FlBurnReport *report, FlBurnWork work)
{
  gboolean takes_turns = (report->works & 1u << work) != 0;
  guint64 errors = report->errors_by_work[work];
  FlStatus status = errors > 0 ? FL_STATUS_MISMATCH : FL_STATUS_MATCH;
  g_autofree char *wrong = fl_format_large_count (errors);

  gtk_widget_set_visible (GTK_WIDGET (row->icon), takes_turns);
  gtk_widget_set_visible (GTK_WIDGET (row->name), takes_turns);
  gtk_widget_set_visible (GTK_WIDGET (row->count), takes_turns);
  fl_image_show_status (row->icon,
                        report->results_by_work[work] > 0 ? status : FL_STATUS_UNVERIFIED);
  if (errors > 0)
    fl_label_take (row->count,
                   g_strdup_printf (ngettext ("%s wrong", "%s wrong", fl_plural (errors)), wrong));
  else
    fl_label_take (row->count, fl_format_large_count (report->results_by_work[work]));
}

static void
show_tile (FlBurnPanel *self, const FlBurnReport *report, const FlCell *cell)
{
  gboolean is_selected = cell->check != NULL;
  GString *text = g_string_new (NULL);

  fl_label_update (self->tile_title, report->has_units ? _ ("Compute unit") : _ ("Work-group"));
  fl_label_take (self->tile, is_selected ? fl_burn_report_describe_tile (report, cell->index)
                                         : g_strdup (_ ("Click a tile to see its errors.")));
  for (guint i = 0; is_selected && i < report->n_records; i++) {
    const FlBurnError *record = &report->records[i];
    g_autofree char *line = NULL;

    if (record->tile != (int) cell->index)
      continue;
    line = fl_burn_report_describe_record (report, record);
    g_string_append_printf (text, "%s%s", text->len > 0 ? "\n\n" : "", line);
  }
  gtk_widget_set_visible (GTK_WIDGET (self->tile_errors), text->len > 0);
  fl_label_take (self->tile_errors, g_string_free (text, FALSE));
}

void
fl_burn_panel_update (FlBurnPanel *self, const FlFrame *frame, const FlCell *cell)
{
  const FlBurnReport *report = fl_burn_report_of_frame (frame);
  g_autofree char *reading = NULL;

  gtk_widget_set_visible (GTK_WIDGET (self), report != NULL);
  if (report == NULL)
    return;
  reading = fl_burn_report_read (report, frame->totals.plant != FL_PLANT_NONE);
  gtk_widget_set_visible (self->errors_box, reading != NULL);
  fl_label_show (self->reading, reading);

  fl_label_update (self->load, _ (fl_burn_loads[report->load].label));
  fl_label_take (self->coverage, fl_burn_report_describe_coverage (report));
  for (FlBurnWork work = 0; work < FL_BURN_N_WORKS; work++)
    show_work (&self->rows[work], report, work);
  fl_label_take (self->limit, fl_burn_report_describe_limit (report));
  show_tile (self, report, cell);
}

static void
fl_burn_panel_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_BURN_PANEL);

  G_OBJECT_CLASS (fl_burn_panel_parent_class)->dispose (object);
}

static void
fl_burn_panel_class_init (FlBurnPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_burn_panel_dispose;

  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-burn-panel"));
  gtk_widget_class_bind_template_child (widget_class, FlBurnPanel, errors_box);
  gtk_widget_class_bind_template_child (widget_class, FlBurnPanel, reading);
  gtk_widget_class_bind_template_child (widget_class, FlBurnPanel, tile_title);
  gtk_widget_class_bind_template_child (widget_class, FlBurnPanel, tile);
  gtk_widget_class_bind_template_child (widget_class, FlBurnPanel, tile_errors);
  gtk_widget_class_bind_template_child (widget_class, FlBurnPanel, load);
  gtk_widget_class_bind_template_child (widget_class, FlBurnPanel, coverage);
  gtk_widget_class_bind_template_child (widget_class, FlBurnPanel, works);
  gtk_widget_class_bind_template_child (widget_class, FlBurnPanel, limit);
}

static WorkRow
add_row (GtkGrid *grid, FlBurnWork work)
{
  WorkRow row = {
    .icon = g_object_new (GTK_TYPE_IMAGE, "valign", GTK_ALIGN_CENTER, "accessible-role",
                          GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL),
    .name = g_object_new (GTK_TYPE_LABEL, "label", _ (fl_burn_works[work].label), "xalign", 0.0f,
                          "hexpand", TRUE, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                          "max-width-chars", 1, NULL),
    .count = g_object_new (GTK_TYPE_LABEL, "xalign", 1.0f, NULL),
  };

  gtk_widget_add_css_class (GTK_WIDGET (row.count), "numeric");
  gtk_widget_add_css_class (GTK_WIDGET (row.count), "dim-label");
  gtk_grid_attach (grid, GTK_WIDGET (row.icon), 0, (int) work, 1, 1);
  gtk_grid_attach (grid, GTK_WIDGET (row.name), 1, (int) work, 1, 1);
  gtk_grid_attach (grid, GTK_WIDGET (row.count), 2, (int) work, 1, 1);
  return row;
}

static void
fl_burn_panel_init (FlBurnPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  for (FlBurnWork work = 0; work < FL_BURN_N_WORKS; work++)
    self->rows[work] = add_row (self->works, work);
}
