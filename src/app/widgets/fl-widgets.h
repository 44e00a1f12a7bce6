/* Small things that several widgets need. Main thread only. */
#pragma once

#include "fl-frame.h"
#include "fl-parameter.h"
#include "fl-verdict-look.h"

#include <adwaita.h>

#define FL_UI_RESOURCE(name) "/org/faultline/Faultline/ui/" name ".ui"

/* Leaves the label alone if it says this already, which spares a new layout. A label that
 * wraps gets new attributes, which keep coordinates such as (0, 0) on one line. */
void fl_label_update (GtkLabel *label, const char *text);

/* Likewise, and frees @text. */
void fl_label_take (GtkLabel *label, char *text);

/* Likewise, and hides the label for NULL. */
void fl_label_show (GtkLabel *label, const char *text);

void fl_widget_set_accessible_label (gpointer widget, const char *label);

/* Adds the style class, or removes it. */
void fl_widget_set_css_class (gpointer widget, const char *name, gboolean has_class);

/* Keeps @widget visible while the string @property of @object is not empty. */
void fl_widget_show_while_text (gpointer widget, gpointer object, const char *property);

/* The translated labels. The caller owns the result. */
GListModel *fl_choices_to_model (const FlChoice *choices);

/* Each gives an image an icon and a colour. */
void fl_image_show_look (GtkImage *image, FlLook look);
void fl_image_show_status (GtkImage *image, FlStatus status);

/* Gives a widget with the style class "strip" the colour of a status. */
void fl_strip_show_status (GtkWidget *strip, FlStatus status);

/* A label of plain text that wraps, and can be selected. */
GtkWidget *fl_sentence_new (const char *text);

/* Gives it the look of a fault that was made on purpose. */
void fl_image_show_purpose (GtkImage *image, const char *label);

/* @text is plain. */
void fl_toast (GtkWidget *widget_in_window, const char *text);

void fl_list_box_empty (GtkListBox *list);
void fl_box_empty (GtkBox *box);

/* Asked how wide it must be at some height, a column of wrapping labels wants room to fit it. This
 * makes a bin with one child take the width that it is given. */
void fl_bin_keep_narrow (gpointer bin);

/* A dialog with one button. @text is plain. */
void fl_alert (GtkWidget *widget_in_window, const char *heading, const char *text);
/* For a name in a menu. */
char *fl_escape_mnemonics (const char *text);

/* Like gtk_widget_set_sensitive(), but an entry in it gives up the focus first, or GTK would warn.
 */
void fl_widget_set_usable (GtkWidget *widget, gboolean usable);

/* The wheel then scrolls the pane that a slider or a spin button is in, and leaves its value. */
void fl_widget_ignore_scrolling (GtkWidget *widget);

/* A task that may run in a thread on behalf of @widget. @callback gets a reference to the widget
 * as its data, and must drop it. A task lets go of its source object on whichever thread is done
 * with it last, so a widget must never be that. */
GTask *fl_widget_task_new (gpointer widget, GCancellable *cancellable,
                           GAsyncReadyCallback callback);
