#include "fl-card-advice.h"

#include "fl-missing-cards.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

#define TEXT_WIDTH 400

static GtkWidget *
make_section (const FlMissingCard *card)
{
  GtkWidget *section = gtk_box_new (GTK_ORIENTATION_VERTICAL, 4);
  GtkWidget *name = fl_sentence_new (card->name);

  gtk_widget_add_css_class (name, "heading");
  gtk_box_append (GTK_BOX (section), name);
  gtk_box_append (GTK_BOX (section), fl_sentence_new (card->advice));
  return section;
}

static void
on_look_again (GtkWidget *window)
{
  gtk_widget_activate_action (window, "win.find-devices", NULL);
}

void
fl_card_advice_present (GtkWidget *widget_in_window, GPtrArray *cards)
{
  GtkWindow *window = GTK_WINDOW (gtk_widget_get_root (widget_in_window));
  AdwMessageDialog *dialog =
      ADW_MESSAGE_DIALOG (adw_message_dialog_new (window, _ ("No OpenCL Driver"), NULL));
  GtkWidget *sections = gtk_box_new (GTK_ORIENTATION_VERTICAL, 18);

  for (guint i = 0; i < cards->len; i++)
    gtk_box_append (GTK_BOX (sections), make_section (g_ptr_array_index (cards, i)));
  gtk_widget_set_size_request (sections, TEXT_WIDTH, -1);
  adw_message_dialog_set_extra_child (dialog, sections);
  adw_message_dialog_add_responses (dialog, "close", _ ("_Close"), "look", _ ("Look Again"), NULL);
  adw_message_dialog_set_default_response (dialog, "close");
  g_signal_connect_object (dialog, "response::look", G_CALLBACK (on_look_again), window,
                           G_CONNECT_SWAPPED);
  gtk_window_present (GTK_WINDOW (dialog));
}
