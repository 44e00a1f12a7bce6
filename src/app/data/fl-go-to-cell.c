#include "fl-go-to-cell.h"

#include "fl-properties.h"
#include "fl-table.h"
#include "fl-widgets.h"

struct _FlGoToCell {
  AdwBin parent_instance;

  FlCanvas *canvas;

  GtkMenuButton *button;
  GtkEditable *entry;
  GtkLabel *problem;
};

G_DEFINE_FINAL_TYPE (FlGoToCell, fl_go_to_cell, ADW_TYPE_BIN)

static guint arrived_signal;

static void
on_shown (FlGoToCell *self)
{
  fl_label_show (self->problem, NULL);
  gtk_editable_select_region (self->entry, 0, -1);
}

static void
on_entered (FlGoToCell *self)
{
  const FlPainting *painting = fl_canvas_get_painting (self->canvas);
  g_autoptr (GError) error = NULL;
  FlCellAddress address;
  FlCell cell = { 0 };

  if (painting == NULL)
    return;
  cell.check = fl_table_choose_check (painting->order.frame, &painting->selected_cell);
  if (!fl_cell_parse_position (painting->order.frame, cell.check->diff.buffer,
                               gtk_editable_get_text (self->entry), &cell.index, &error)) {
    fl_label_show (self->problem, error->message);
    return;
  }
  address = fl_cell_get_address (&cell);
  fl_canvas_select (self->canvas, &address);
  gtk_menu_button_popdown (self->button);
  g_signal_emit (self, arrived_signal, 0);
}

void
fl_go_to_cell_set_canvas (FlGoToCell *self, FlCanvas *canvas)
{
  self->canvas = canvas;
}

void
fl_go_to_cell_ask (FlGoToCell *self)
{
  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    gtk_menu_button_popup (self->button);
}

static void
fl_go_to_cell_dispose (GObject *object)
{
  /* The bin must let go of its child itself, before the template does. */
  adw_bin_set_child (ADW_BIN (object), NULL);
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_GO_TO_CELL);

  G_OBJECT_CLASS (fl_go_to_cell_parent_class)->dispose (object);
}

static void
fl_go_to_cell_class_init (FlGoToCellClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_go_to_cell_dispose;

  arrived_signal = fl_signal_new ("arrived", FL_TYPE_GO_TO_CELL);

  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-go-to-cell"));
  gtk_widget_class_bind_template_child (widget_class, FlGoToCell, button);
  gtk_widget_class_bind_template_child (widget_class, FlGoToCell, entry);
  gtk_widget_class_bind_template_child (widget_class, FlGoToCell, problem);
  gtk_widget_class_bind_template_callback (widget_class, on_shown);
  gtk_widget_class_bind_template_callback (widget_class, on_entered);
}

static void
fl_go_to_cell_init (FlGoToCell *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
