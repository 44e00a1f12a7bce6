/* Dialogs that ask before something is lost. Main thread only. */
#pragma once

#include <adwaita.h>

/* Its first response, "close", changes nothing. The texts are plain. */
AdwMessageDialog *fl_question_new (GtkWindow *parent, const char *heading, const char *body,
                                   const char *close_label);

/* These add the responses "discard" and "save". */
void fl_question_offer_to_discard (AdwMessageDialog *dialog, const char *label);
void fl_question_offer_to_save (AdwMessageDialog *dialog, const char *label);
