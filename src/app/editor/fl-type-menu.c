#include "fl-type-menu.h"

#include "fl-widgets.h"

#include <glib/gi18n.h>

static void
append_types (GMenu *menu, FlElement element)
{
  static const char *const widths[] = { "", "2", "3", "4", "8", "16" };
  g_autoptr (GMenu) types = g_menu_new ();

  for (guint i = 0; i < G_N_ELEMENTS (widths); i++) {
    g_autofree char *name = g_strconcat (fl_element_name (element), widths[i], NULL);
    g_autoptr (GMenuItem) item = g_menu_item_new (name, NULL);

    g_menu_item_set_action_and_target (item, "field.enter", "s", name);
    g_menu_append_item (types, item);
  }
  g_menu_append_submenu (menu, fl_element_name (element), G_MENU_MODEL (types));
}

/* Its many items are made only when it is first opened. */
static void
make_menu (GtkMenuButton *button, gpointer unused)
{
  g_autoptr (GMenu) menu = NULL;

  if (gtk_menu_button_get_menu_model (button) != NULL)
    return;
  menu = g_menu_new ();
  for (FlElement element = 0; element < FL_N_ELEMENTS; element++)
    append_types (menu, element);
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

void
fl_type_menu_add (FlFieldRow *row)
{
  GtkWidget *button =
      g_object_new (GTK_TYPE_MENU_BUTTON, "tooltip-text", _ ("Choose a Type"), NULL);

  gtk_menu_button_set_create_popup_func (GTK_MENU_BUTTON (button), make_menu, NULL, NULL);
  fl_widget_set_accessible_label (button, _ ("Choose a Type"));
  fl_field_row_add_button (row, button);
}
