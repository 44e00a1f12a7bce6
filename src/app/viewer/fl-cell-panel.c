#include "fl-cell-panel.h"

#include "fl-buffer-frame.h"
#include "fl-chart.h"
#include "fl-component-grid.h"
#include "fl-text.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

struct _FlCellPanel {
  AdwBin parent_instance;

  GtkStack *stack;
  GtkLabel *name;
  GtkImage *grade_icon;
  FlComponentGrid *components;
  GtkLabel *actual_hex;
  GtkLabel *expected_hex;
  FlChart *bits;
  GtkLabel *distance;
  GtkLabel *allowance;
  GtkLabel *buffer;
  GtkLabel *offset;
  GtkLabel *item;
  GtkLabel *group;
  GtkLabel *note;
};

G_DEFINE_FINAL_TYPE (FlCellPanel, fl_cell_panel, ADW_TYPE_BIN)

/* In a normalized image, the fraction that a kernel reads is given too. */
static char *
format_bits (const FlCell *cell, guint64 bits)
{
  g_autofree char *hex = fl_element_format_hex (fl_cell_get_type (cell), bits);
  g_autofree char *meaning = fl_cell_describe_meaning (cell, bits);

  return meaning != NULL ? g_strdup_printf ("%s · %s", hex, meaning) : g_steal_pointer (&hex);
}

static void
show_values (FlCellPanel *self, const FlCell *cell)
{
  FlElement element = fl_cell_get_type (cell);
  guint64 actual = fl_cell_get_actual (cell), expected = fl_cell_get_expected (cell);
  guint n_bits = 8 * fl_element_size (element);
  double flips[64];

  fl_label_take (self->actual_hex, format_bits (cell, actual));
  fl_label_take (self->expected_hex, format_bits (cell, expected));
  fl_label_take (self->distance, fl_cell_describe_distance (cell));
  fl_label_take (self->allowance, fl_cell_describe_allowance (cell));

  for (guint i = 0; i < n_bits; i++)
    flips[i] = (double) ((actual ^ expected) >> (n_bits - 1 - i) & 1);
  fl_chart_set_values (self->bits, flips, n_bits, n_bits);
}

static char *
format_id (guint dimensions, const guint64 id[3])
{
  g_autofree char *numbers = fl_format_sizes (id, dimensions, ", ");

  return dimensions == 1 ? g_steal_pointer (&numbers) : g_strdup_printf ("(%s)", numbers);
}

static void
show_group (FlCellPanel *self, guint dimensions, const guint64 group[3], const guint64 local_id[3])
{
  g_autofree char *group_text = format_id (dimensions, group);
  g_autofree char *local_text = format_id (dimensions, local_id);

  fl_label_take (self->group, g_strdup_printf (_ ("%s, local id %s"), group_text, local_text));
}

/* For a user's kernel, as a run with checks has recorded it. */
static void
show_writer (FlCellPanel *self, const FlCheckReport *report, const FlCell *cell)
{
  const FlSite *site = NULL;
  guint32 number = fl_check_report_find_writer (report, cell->check->buffer,
                                                fl_cell_get_offset_bytes (cell), &site);
  FlWorkItem item = fl_checked_case_find_item (report->checked, number);
  const FlLaunch *launch = item.launch != NULL ? item.launch->launch : NULL;
  g_autofree char *id = NULL;

  if (launch == NULL || site == NULL) {
    fl_label_update (self->item, _ ("None writes it"));
    fl_label_update (self->group, "–");
    return;
  }
  id = format_id (launch->dimensions, item.id);
  if (site->in_main_source)
    fl_label_take (self->item, g_strdup_printf (_ ("%s, at line %u"), id, site->line));
  else
    fl_label_take (self->item,
                   g_strdup_printf (_ ("%s, at line %u of %s"), id, site->line, site->file));
  if (launch->local_size[0] > 0)
    show_group (self, launch->dimensions, item.group, item.local_id);
  else
    fl_label_update (self->group, _ ("The driver’s choice"));
}

static void
show_owner (FlCellPanel *self, const FlCell *cell)
{
  const FlOwners *owners = &cell->check->owners;
  guint width = MAX (owners->group_size[0], 1), height = MAX (owners->group_size[1], 1);
  guint64 id[3] = { 0 };
  guint dimensions = fl_owners_find (owners, cell->check->diff.buffer, cell->index, id);

  if (dimensions == 0) {
    fl_label_update (self->item, _ ("Not known"));
    fl_label_update (self->group, "–");
    return;
  }
  fl_label_take (self->item, format_id (dimensions, id));
  show_group (self, dimensions, (guint64[3]){ id[0] / width, id[1] / height },
              (guint64[3]){ id[0] % width, id[1] % height });
}

static void
show_place (FlCellPanel *self, const FlCell *cell)
{
  const FlCheck *check = cell->check;
  const FlBuffer *buffer = check->diff.buffer;
  gsize offset = fl_cell_get_offset_bytes (cell);
  g_autofree char *type = fl_buffer_describe_type (buffer);
  g_autofree char *decimal = fl_format_count (offset);
  GString *text = g_string_new (NULL);

  /* Translators: a buffer's name and its type. */
  g_string_printf (text, check->is_input ? _ ("%s, %s, an input") : "%s, %s", buffer->name, type);
  if (check->step_label != NULL)
    g_string_append_printf (text, " (%s)", _ (check->step_label));
  fl_label_take (self->buffer, g_string_free (text, FALSE));
  fl_label_take (self->offset, g_strdup_printf ("%s (0x%zx)", decimal, offset));
}

/* A long name wraps, which must not split its "(x, y)". */
static void
show_name (FlCellPanel *self, const FlFrame *frame, const FlCell *cell)
{
  g_autofree char *name = fl_cell_get_name (cell, frame);
  g_autoptr (GString) unbroken = g_string_new (name);

  g_string_replace (unbroken, ", ", ",\u00a0", 0);
  if (g_str_equal (unbroken->str, gtk_label_get_label (self->name)))
    return;
  gtk_label_set_label (self->name, unbroken->str);
  fl_widget_set_accessible_label (self->name, name);
}

/* Shows or hides the row of the grid that @value is in, with its title. */
static void
show_row (gpointer value, gboolean is_shown)
{
  GtkGrid *grid = GTK_GRID (gtk_widget_get_parent (value));
  GtkWidget *title;
  int row;

  gtk_grid_query_child (grid, value, NULL, &row, NULL, NULL);
  title = gtk_grid_get_child_at (grid, 0, row);
  gtk_widget_set_visible (value, is_shown);
  if (title != NULL)
    gtk_widget_set_visible (title, is_shown);
}

static void
show_comparison (FlCellPanel *self, const FlCell *cell, gboolean is_compared)
{
  gpointer values[] = { self->expected_hex, self->allowance, self->item, self->group };
  gboolean differs = fl_cell_get_actual (cell) != fl_cell_get_expected (cell);

  gtk_widget_set_visible (GTK_WIDGET (self->grade_icon), is_compared);
  for (guint i = 0; i < G_N_ELEMENTS (values); i++)
    show_row (values[i], is_compared);
  show_row (self->distance, differs);
  show_row (self->bits, differs);
}

/* It is for the whole cell, whichever component is selected. Agreement proves nothing where the
 * result is undefined, or where nothing was written. */
static FlLook
choose_look (const FlFrame *frame, const FlCell *cell)
{
  FlGrade grade = fl_diff_grade_cell (&cell->check->diff, cell->index);

  if (grade == FL_GRADE_WRONG)
    return FL_LOOK_WRONG;
  if (fl_cell_is_reached (cell, frame) || fl_cell_is_disputed (cell, frame))
    return FL_LOOK_TROUBLE;
  if (fl_cell_shows_poison (cell, TRUE))
    return FL_LOOK_UNCHECKED;
  return grade == FL_GRADE_ROUNDING ? FL_LOOK_ROUNDING : FL_LOOK_CLEAN;
}

void
fl_cell_panel_update (FlCellPanel *self, const FlFrame *frame, const FlCell *cell)
{
  g_autofree char *note = NULL;

  gtk_stack_set_visible_child_name (self->stack, cell->check != NULL ? "cell" : "empty");
  if (cell->check == NULL)
    return;
  show_name (self, frame, cell);
  show_comparison (self, cell, fl_frame_is_compared (frame));
  fl_component_grid_update (self->components, cell, fl_frame_is_compared (frame));
  fl_image_show_look (self->grade_icon, choose_look (frame, cell));
  show_values (self, cell);
  show_place (self, cell);
  if (frame->report != NULL && cell->check->guard == FL_GUARD_NONE &&
      fl_check_report_knows_writers (frame->report, cell->check->buffer))
    show_writer (self, frame->report, cell);
  else
    show_owner (self, cell);
  note = fl_frame_explain_cell (frame, cell->check, cell->index);
  gtk_widget_set_visible (GTK_WIDGET (self->note), note != NULL);
  if (note != NULL)
    fl_label_update (self->note, note);
}

static void
fl_cell_panel_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_CELL_PANEL);

  G_OBJECT_CLASS (fl_cell_panel_parent_class)->dispose (object);
}

static void
fl_cell_panel_class_init (FlCellPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_cell_panel_dispose;

  g_type_ensure (FL_TYPE_CHART);
  g_type_ensure (FL_TYPE_COMPONENT_GRID);
  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-cell-panel"));
  gtk_widget_class_bind_template_child (widget_class, FlCellPanel, stack);
  gtk_widget_class_bind_template_child (widget_class, FlCellPanel, name);
  gtk_widget_class_bind_template_child (widget_class, FlCellPanel, grade_icon);
  gtk_widget_class_bind_template_child (widget_class, FlCellPanel, components);
  gtk_widget_class_bind_template_child (widget_class, FlCellPanel, actual_hex);
  gtk_widget_class_bind_template_child (widget_class, FlCellPanel, expected_hex);
  gtk_widget_class_bind_template_child (widget_class, FlCellPanel, bits);
  gtk_widget_class_bind_template_child (widget_class, FlCellPanel, distance);
  gtk_widget_class_bind_template_child (widget_class, FlCellPanel, allowance);
  gtk_widget_class_bind_template_child (widget_class, FlCellPanel, buffer);
  gtk_widget_class_bind_template_child (widget_class, FlCellPanel, offset);
  gtk_widget_class_bind_template_child (widget_class, FlCellPanel, item);
  gtk_widget_class_bind_template_child (widget_class, FlCellPanel, group);
  gtk_widget_class_bind_template_child (widget_class, FlCellPanel, note);
}

static void
fl_cell_panel_init (FlCellPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
