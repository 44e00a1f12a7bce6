/* Opening, pasting, dropping and saving a user's case. Edits are never lost without a question. */
#include "fl-choose.h"
#include "fl-own-kernel.h"
#include "fl-preferences.h"
#include "fl-text-file.h"
#include "fl-text.h"
#include "fl-widgets.h"
#include "fl-window-private.h"

#include <glib/gi18n.h>

/* What to do once the edits are safe. With no path and no text, the window closes. */
typedef struct {
  FlWindow *window;
  gboolean only_save;
  char *path;
  char *text;
} Intent;

static Intent *
intent_new (FlWindow *window, const char *path, const char *text)
{
  Intent *self = g_new (Intent, 1);

  *self = (Intent){ g_object_ref (window), FALSE, g_strdup (path), g_strdup (text) };
  return self;
}

static void
intent_free (Intent *self)
{
  g_object_unref (self->window);
  g_free (self->path);
  g_free (self->text);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Intent, intent_free)

static void
carry_out (const Intent *self)
{
  if (self->only_save || self->window->document == NULL)
    return;
  self->window->must_ask_to_start = FALSE;
  if (self->path == NULL && self->text == NULL)
    gtk_window_destroy (GTK_WINDOW (self->window));
  else
    fl_window_load (self->window, self->path, self->text, NULL);
}

static void
on_saved (GObject *document, GAsyncResult *result, gpointer data)
{
  g_autoptr (Intent) self = data;
  g_autoptr (GError) error = NULL;

  g_application_release (g_application_get_default ());
  if (self->window->document == NULL)
    return;
  if (fl_document_save_finish (FL_DOCUMENT (document), result, &error))
    carry_out (self);
  else
    fl_alert (GTK_WIDGET (self->window), _ ("Could Not Save"), error->message);
}

static void
save_to (Intent *self, const char *path)
{
  g_application_hold (g_application_get_default ());
  fl_document_save (self->window->document, path, on_saved, self);
}

static void
on_save_path_chosen (const char *path, gpointer intent)
{
  if (path != NULL)
    save_to (intent, path);
  else
    intent_free (intent);
}

static void
save (Intent *self, gboolean as_new_file)
{
  FlDocument *document = self->window->document;
  g_autofree char *base = g_filename_display_basename (fl_document_get_state (document)->path);
  g_autofree char *name = g_strdup_printf ("%.*s.case", (int) strcspn (base, "."), base);

  if (as_new_file || fl_document_needs_new_file (document))
    fl_choose (GTK_WIDGET (self->window->pages), _ ("Save Case"), GTK_FILE_CHOOSER_ACTION_SAVE,
               name, on_save_path_chosen, self);
  else
    save_to (self, NULL);
}

static void
on_answer (AdwMessageDialog *dialog, const char *response, gpointer data)
{
  g_autoptr (Intent) self = data;

  if (g_str_equal (response, "discard"))
    carry_out (self);
  else if (g_str_equal (response, "save"))
    save (g_steal_pointer (&self), FALSE);
}

static AdwMessageDialog *
ask (FlWindow *self, const char *heading, const char *format, const char *keep, const char *discard)
{
  g_autofree char *name =
      g_filename_display_basename (fl_document_get_state (self->document)->path);
  AdwMessageDialog *dialog =
      ADW_MESSAGE_DIALOG (adw_message_dialog_new (GTK_WINDOW (self), heading, NULL));

  adw_message_dialog_format_body (dialog, format, name);
  adw_message_dialog_add_responses (dialog, "close", keep, "discard", discard, NULL);
  adw_message_dialog_set_response_appearance (dialog, "discard", ADW_RESPONSE_DESTRUCTIVE);
  gtk_window_set_destroy_with_parent (GTK_WINDOW (dialog), TRUE);
  return dialog;
}

static gboolean
has_edits (FlWindow *self)
{
  const FlDocumentState *state = fl_document_get_state (self->document);

  return state->source_edited || state->form_edited;
}

static void
guard_edits (Intent *self)
{
  AdwMessageDialog *dialog;

  if (!has_edits (self->window)) {
    carry_out (self);
    intent_free (self);
    return;
  }
  dialog = ask (self->window, _ ("Save Changes?"), _ ("“%s” has changes that will be lost."),
                _ ("_Cancel"), _ ("_Discard"));
  adw_message_dialog_add_response (dialog, "save", _ ("_Save"));
  adw_message_dialog_set_response_appearance (dialog, "save", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (dialog, "save");
  g_signal_connect (dialog, "response", G_CALLBACK (on_answer), self);
  gtk_window_present (GTK_WINDOW (dialog));
}

static gboolean
on_close_request (FlWindow *self)
{
  if (!has_edits (self))
    return GDK_EVENT_PROPAGATE;
  guard_edits (intent_new (self, NULL, NULL));
  return GDK_EVENT_STOP;
}

static void
on_outdated (FlWindow *self)
{
  AdwMessageDialog *dialog =
      ask (self, _ ("The File Has Changed"),
           _ ("Another program has changed “%s”, and you have unsaved changes here."),
           _ ("_Keep Mine"), _ ("_Reload"));

  g_signal_connect_object (dialog, "response::discard", G_CALLBACK (fl_document_reload),
                           self->document, G_CONNECT_SWAPPED);
  gtk_window_present (GTK_WINDOW (dialog));
}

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
    guard_edits (intent_new (window, path, NULL));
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
    guard_edits (intent_new (window, name, g_bytes_get_data (text, NULL)));
}

static gboolean
take_value (FlWindow *self, const GValue *value)
{
  g_autoptr (GBytes) bytes = NULL;
  g_autofree char *text = NULL;

  if (G_VALUE_HOLDS (value, G_TYPE_FILE)) {
    on_path_chosen (g_file_peek_path (g_value_get_object (value)), self);
    return TRUE;
  }
  if (g_value_get_string (value) == NULL)
    return FALSE;
  bytes = g_bytes_new (g_value_get_string (value), strlen (g_value_get_string (value)));
  if ((text = fl_text_decode (bytes, "", NULL, NULL)) != NULL)
    guard_edits (intent_new (self, NULL, text));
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
on_save (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  Intent *intent = intent_new (window, NULL, NULL);

  intent->only_save = TRUE;
  if (fl_document_get_state (FL_WINDOW (window)->document)->path != NULL)
    save (intent, g_str_equal (g_action_get_name (G_ACTION (action)), "save-as"));
  else
    intent_free (intent);
}

static void
on_build (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FlWindow *self = data;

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
    { "save", on_save },
    { "save-as", on_save },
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
  g_signal_connect_object (self->document, "outdated", G_CALLBACK (on_outdated), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect (self, "close-request", G_CALLBACK (on_close_request), NULL);
  g_action_map_add_action_entries (G_ACTION_MAP (self), entries, G_N_ELEMENTS (entries), self);

  gtk_drop_target_set_gtypes (target, (GType[]){ G_TYPE_FILE, G_TYPE_STRING }, 2);
  g_signal_connect_swapped (target, "drop", G_CALLBACK (take_value), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (target));
}
