#include "fl-question.h"

AdwMessageDialog *
fl_question_new (GtkWindow *parent, const char *heading, const char *body, const char *close_label)
{
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (adw_message_dialog_new (parent, heading, body));

  adw_message_dialog_add_response (dialog, "close", close_label);
  gtk_window_set_destroy_with_parent (GTK_WINDOW (dialog), TRUE);
  return dialog;
}

void
fl_question_offer_to_discard (AdwMessageDialog *dialog, const char *label)
{
  adw_message_dialog_add_response (dialog, "discard", label);
  adw_message_dialog_set_response_appearance (dialog, "discard", ADW_RESPONSE_DESTRUCTIVE);
}

void
fl_question_offer_to_save (AdwMessageDialog *dialog, const char *label)
{
  adw_message_dialog_add_response (dialog, "save", label);
  adw_message_dialog_set_response_appearance (dialog, "save", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (dialog, "save");
}
