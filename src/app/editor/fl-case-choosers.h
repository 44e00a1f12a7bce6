/* The form's rows that choose what runs, and what it is compared with. Main thread only. They are
 * floating, borrow the document, and show it as it was when they were made. */
#pragma once

#include "fl-document.h"

#include <adwaita.h>

/* Takes over @labels. The choice stands under the title, since names are long. */
GtkWidget *fl_chooser_row_new (const char *title, GtkStringList *labels, guint selected);

GtkWidget *fl_test_chooser_new (FlDocument *document);
/* For a case of one launch. */
GtkWidget *fl_kernel_chooser_new (FlDocument *document);
GtkWidget *fl_program_chooser_new (FlDocument *document, guint launch);
GtkWidget *fl_reference_chooser_new (FlDocument *document);
