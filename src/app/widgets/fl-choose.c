#include "fl-choose.h"

#include "fl-widgets.h"

#include <glib/gi18n.h>
#include <string.h>

typedef struct {
  GtkWidget *anchor;
  char *ending;
  FlChosenFunc chosen;
  gpointer data;
} Question;

static GFile *last_folder;

/* The chooser has asked about overwriting the name as typed, and about no other. */
static char *
dup_with_ending (const char *path, const char *ending)
{
  g_autofree char *name = g_path_get_basename (path);
  g_autofree char *longer = g_strconcat (path, ending, NULL);

  if (strchr (name, '.') != NULL || g_file_test (longer, G_FILE_TEST_EXISTS))
    return g_strdup (path);
  return g_steal_pointer (&longer);
}

static void
on_response (GtkNativeDialog *dialog, int response, gpointer data)
{
  g_autoptr (GtkFileChooserNative) chooser = GTK_FILE_CHOOSER_NATIVE (dialog);
  g_autofree Question *self = data;
  g_autoptr (GtkWidget) anchor = self->anchor;
  g_autofree char *ending = self->ending, *path = NULL;
  g_autoptr (GFile) file = response == GTK_RESPONSE_ACCEPT && gtk_widget_get_root (anchor) != NULL
                               ? gtk_file_chooser_get_file (GTK_FILE_CHOOSER (chooser))
                               : NULL;

  if (file != NULL && g_file_peek_path (file) == NULL) {
    fl_toast (anchor, _ ("Only local files can be used"));
  } else if (file != NULL) {
    path = dup_with_ending (g_file_peek_path (file), ending);
    g_clear_object (&last_folder);
    last_folder = gtk_file_chooser_get_action (GTK_FILE_CHOOSER (chooser)) ==
                          GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER
                      ? g_object_ref (file)
                      : g_file_get_parent (file);
  }
  self->chosen (path, self->data);
}

static void
ask (GtkWidget *anchor, const char *title, GtkFileChooserAction action, const char *accept_label,
     const char *name, FlChosenFunc chosen, gpointer data)
{
  GtkFileChooserNative *chooser = gtk_file_chooser_native_new (
      title, GTK_WINDOW (gtk_widget_get_root (anchor)), action, accept_label, NULL);
  Question *self = g_new (Question, 1);

  *self = (Question){
    .anchor = g_object_ref (anchor),
    .ending = g_strdup (name != NULL ? strrchr (name, '.') : NULL),
    .chosen = chosen,
    .data = data,
  };
  if (last_folder != NULL)
    gtk_file_chooser_set_current_folder (GTK_FILE_CHOOSER (chooser), last_folder, NULL);
  if (name != NULL)
    gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (chooser), name);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (chooser), TRUE);
  g_signal_connect (chooser, "response", G_CALLBACK (on_response), self);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

void
fl_choose (GtkWidget *anchor, const char *title, GtkFileChooserAction action, const char *name,
           FlChosenFunc chosen, gpointer data)
{
  const char *accept_label = action == GTK_FILE_CHOOSER_ACTION_OPEN ? _ ("_Open") : _ ("_Save");

  ask (anchor, title, action, accept_label, name, chosen, data);
}

void
fl_choose_existing (GtkWidget *anchor, const char *title, GtkFileChooserAction action,
                    FlChosenFunc chosen, gpointer data)
{
  ask (anchor, title, action, _ ("_Select"), NULL, chosen, data);
}
