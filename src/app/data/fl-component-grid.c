#include "fl-component-grid.h"

#include "fl-widgets.h"

#include <glib/gi18n.h>

/* Of a longer struct, it shows so many around the selected one. */
#define MOST_ROWS 16
#define NAME_WIDTH_CHARACTERS 12

typedef struct {
  GtkWidget *button;
  GtkLabel *name;
  GtkLabel *actual;
  GtkLabel *expected;
} Row;

struct _FlComponentGrid {
  AdwBin parent_instance;

  Row rows[MOST_ROWS];
  guint n_rows; /* That have been made. */

  GtkGrid *grid;
  GtkWidget *device_title;
  GtkWidget *cpu_title;
  GtkButton *table_button;
};

G_DEFINE_FINAL_TYPE (FlComponentGrid, fl_component_grid, ADW_TYPE_BIN)

static GtkLabel *
add_value (FlComponentGrid *self, int column, int row)
{
  GtkWidget *label = fl_sentence_new ("");

  g_object_set (label, "hexpand", TRUE, "max-width-chars", 1, "yalign", 0.0f, NULL);
  gtk_widget_add_css_class (label, "numeric");
  gtk_widget_add_css_class (label, "value");
  gtk_grid_attach (self->grid, label, column, row, 1, 1);
  return GTK_LABEL (label);
}

static void
add_row (FlComponentGrid *self)
{
  Row *row = &self->rows[self->n_rows++];
  int position = (int) self->n_rows;

  row->name = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0f, "ellipsize", PANGO_ELLIPSIZE_START,
                            "max-width-chars", NAME_WIDTH_CHARACTERS, NULL);
  row->button = g_object_new (GTK_TYPE_BUTTON, "child", row->name, "has-frame", FALSE,
                              "focus-on-click", FALSE, "valign", GTK_ALIGN_START, NULL);
  gtk_actionable_set_detailed_action_name (GTK_ACTIONABLE (row->button),
                                           "win.select-component(uint32 0)");
  gtk_grid_attach (self->grid, row->button, 0, position, 1, 1);
  row->actual = add_value (self, 1, position);
  row->expected = add_value (self, 2, position);
}

static void
show_value (GtkLabel *label, const FlCell *cell, gboolean from_device)
{
  guint64 bits = from_device ? fl_cell_get_actual (cell) : fl_cell_get_expected (cell);

  if (fl_cell_shows_poison (cell, from_device))
    fl_label_update (label, _ ("unwritten"));
  else
    fl_label_take (label, fl_element_format (fl_cell_get_type (cell), bits));
}

/* Colour alone would not tell everyone which rows are wrong. */
static void
show_name (const Row *row, const char *name, FlGrade grade)
{
  g_autofree char *spoken = NULL;

  fl_label_update (row->name, name);
  gtk_widget_set_tooltip_text (row->button, name);
  if (grade == FL_GRADE_WRONG)
    spoken = g_strdup_printf (_ ("%s, wrong"), name);
  fl_widget_set_accessible_label (row->button, spoken != NULL ? spoken : name);
}

static void
show_row (const Row *row, const FlCell *cell, gboolean is_selected)
{
  g_autofree char *name = fl_buffer_name_component (cell->check->diff.buffer, cell->channel);
  FlGrade grade = fl_cell_get_grade (cell);
  gboolean was_wrong = gtk_widget_has_css_class (GTK_WIDGET (row->actual), "wrong");

  gtk_widget_set_visible (row->button, name != NULL);
  if (name != NULL && (was_wrong != (grade == FL_GRADE_WRONG) ||
                       !g_str_equal (name, gtk_label_get_label (row->name))))
    show_name (row, name, grade);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (row->button), "u", cell->channel);
  fl_widget_set_css_class (row->button, "current", is_selected);
  fl_widget_set_css_class (row->actual, "wrong", grade == FL_GRADE_WRONG);
  fl_widget_set_css_class (row->actual, "rounding", grade == FL_GRADE_ROUNDING);
  show_value (row->actual, cell, TRUE);
  show_value (row->expected, cell, FALSE);
}

void
fl_component_grid_update (FlComponentGrid *self, const FlCell *cell, gboolean is_compared)
{
  guint count = fl_buffer_count_used_components (cell->check->diff.buffer);
  guint first = cell->channel / MOST_ROWS * MOST_ROWS;
  g_autofree char *more = g_strdup_printf (_ ("Show All %u in the Table"), count);

  while (self->n_rows < MIN (count, MOST_ROWS))
    add_row (self);
  for (guint i = 0; i < self->n_rows; i++) {
    const Row *row = &self->rows[i];
    FlCell component = { .check = cell->check, .index = cell->index, .channel = first + i };
    gboolean is_used = component.channel < count;

    gtk_widget_set_visible (GTK_WIDGET (row->actual), is_used);
    gtk_widget_set_visible (GTK_WIDGET (row->expected), is_used && is_compared);
    if (is_used)
      show_row (row, &component, component.channel == cell->channel);
    else
      gtk_widget_set_visible (row->button, FALSE);
  }
  gtk_widget_set_visible (self->device_title, is_compared);
  gtk_widget_set_visible (self->cpu_title, is_compared);
  gtk_widget_set_visible (GTK_WIDGET (self->table_button), count > MOST_ROWS);
  if (count > MOST_ROWS)
    gtk_button_set_label (self->table_button, more);
}

static void
fl_component_grid_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_COMPONENT_GRID);

  G_OBJECT_CLASS (fl_component_grid_parent_class)->dispose (object);
}

static void
fl_component_grid_class_init (FlComponentGridClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_component_grid_dispose;

  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-component-grid"));
  gtk_widget_class_bind_template_child (widget_class, FlComponentGrid, grid);
  gtk_widget_class_bind_template_child (widget_class, FlComponentGrid, device_title);
  gtk_widget_class_bind_template_child (widget_class, FlComponentGrid, cpu_title);
  gtk_widget_class_bind_template_child (widget_class, FlComponentGrid, table_button);
}

static void
fl_component_grid_init (FlComponentGrid *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
