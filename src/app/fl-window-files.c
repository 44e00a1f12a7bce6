/* Opening, pasting and dropping a user's case. */
#include "fl-choose.h"
#include "fl-own-kernel.h"
#include "fl-preferences.h"
#include "fl-text-file.h"
#include "fl-widgets.h"
#include "fl-window-private.h"
#include "fl-window-saving.h"

#include <glib/gi18n.h>

void
fl_window_show_own_kernel (FlWindow *self)
{
  FlConfig config;

  fl_config_init (&config, &fl_own_scenario);
  fl_sidebar_select (self->sidebar, &config, FL_PLANT_NONE);
  fl_session_set_paused (self->session, FALSE);
}

void
fl_window_load (FlWindow *self, const char *path, const char *text, GStrv settings)
{
  fl_window_show_own_kernel (self);
  fl_document_open (self->document, path, text, settings);
  if (text == NULL && self->settings != NULL)
    fl_recent_files_add (self->settings, path);
}

static void
on_path_chosen (const char *path, gpointer window)
{
  if (path != NULL)
    fl_window_load_safely (window, path, NULL);
}

static void
on_open (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  fl_choose (GTK_WIDGET (FL_WINDOW (window)->pages), _ ("Open a Kernel, a Case or a Report"),
             GTK_FILE_CHOOSER_ACTION_OPEN, NULL, on_path_chosen, window);
}

static void
on_open_path (GSimpleAction *action, GVariant *path, gpointer window)
{
  on_path_chosen (g_variant_get_bytestring (path), window);
}

static void
on_example (GSimpleAction *action, GVariant *id, gpointer window)
{
  g_autofree char *name = g_strconcat (g_variant_get_string (id, NULL), ".case", NULL);
  g_autofree char *path = g_strconcat ("/org/faultline/Faultline/examples/", name, NULL);
  g_autoptr (GBytes) text = g_resources_lookup_data (path, 0, NULL);

  if (text != NULL)
    fl_window_load_safely (window, name, g_bytes_get_data (text, NULL));
}

static gboolean
take_value (FlWindow *self, const GValue *value)
{
  g_autoptr (GBytes) bytes = NULL;
  g_autofree char *text = NULL;

  if (G_VALUE_HOLDS (value, G_TYPE_FILE)) {
    GFile *file = g_value_get_object (value);
    const char *path = file != NULL ? g_file_peek_path (file) : NULL;

    on_path_chosen (path, self);
    return path != NULL;
  }
  if (g_value_get_string (value) == NULL)
    return FALSE;
  bytes = g_bytes_new (g_value_get_string (value), strlen (g_value_get_string (value)));
  if ((text = fl_text_decode (bytes, "", NULL, NULL)) != NULL)
    fl_window_load_safely (self, NULL, text);
  return text != NULL;
}

static void
on_pasted (GObject *clipboard, GAsyncResult *result, gpointer data)
{
  g_autoptr (FlWindow) self = data;
  const GValue *value = gdk_clipboard_read_value_finish (GDK_CLIPBOARD (clipboard), result, NULL);

  if (self->document != NULL && (value == NULL || !take_value (self, value)))
    fl_toast (GTK_WIDGET (self->pages), _ ("The clipboard holds no kernel"));
}

static void
on_paste (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  GdkClipboard *clipboard = gtk_widget_get_clipboard (window);
  gboolean has_file = gdk_content_formats_contain_mime_type (gdk_clipboard_get_formats (clipboard),
                                                             "text/uri-list");

  gdk_clipboard_read_value_async (clipboard, has_file ? G_TYPE_FILE : G_TYPE_STRING,
                                  G_PRIORITY_DEFAULT, NULL, on_pasted, g_object_ref (window));
}

static void
on_build (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FlWindow *self = data;

  if (!fl_window_commit_fields (self, NULL))
    return;
  fl_session_set_paused (self->session, FALSE);
  if (fl_document_get_state (self->document)->path != NULL)
    fl_document_build (self->document, NULL);
}

static void
on_document_changed (FlWindow *self)
{
  if (fl_sidebar_get_config (self->sidebar)->scenario == &fl_own_scenario &&
      (!self->must_ask_to_start || fl_window_get_report (self) != NULL))
    fl_window_restart (self);
}

void
fl_window_set_up_files (FlWindow *self)
{
  static const GActionEntry entries[] = {
    { "open", on_open },
    { "open-path", on_open_path, "ay" },
    { "example", on_example, "s" },
    { "paste", on_paste },
    { "build", on_build },
  };
  GtkDropTarget *target = gtk_drop_target_new (G_TYPE_INVALID, GDK_ACTION_COPY);

  self->document = g_object_new (FL_TYPE_DOCUMENT, NULL);
  fl_editor_set_document (self->editor, self->document);
  fl_case_form_set_document (fl_sidebar_get_form (self->sidebar), self->document);
  g_signal_connect_object (self->document, "working", G_CALLBACK (on_document_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->document, "built", G_CALLBACK (on_document_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->document, "edited", G_CALLBACK (on_document_changed), self,
                           G_CONNECT_SWAPPED);
  fl_window_set_up_saving (self);
  g_action_map_add_action_entries (G_ACTION_MAP (self), entries, G_N_ELEMENTS (entries), self);

  gtk_drop_target_set_gtypes (target, (GType[]){ G_TYPE_FILE, G_TYPE_STRING }, 2);
  g_signal_connect_swapped (target, "drop", G_CALLBACK (take_value), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (target));
}
