#include "fl-file-actions.h"

#include "fl-checkup-archive.h"
#include "fl-choose.h"
#include "fl-image-input.h"
#include "fl-text-file.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

typedef struct {
  FlActionScope *scope;
  FlSaver *saver;
} FileActions;

static void
open_with_action (FileActions *self, const char *action, const char *path)
{
  g_action_group_activate_action (G_ACTION_GROUP (self->scope->window), action,
                                  g_variant_new_bytestring (path));
}

static void
look_for_checkup (GTask *task, gpointer source, gpointer path, GCancellable *cancellable)
{
  g_task_return_boolean (task, fl_file_is_checkup (path));
}

static void
on_looked_for_checkup (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (GObject) window = data;
  FileActions *self = g_object_get_data (window, "file-actions");
  const char *path = g_task_get_task_data (G_TASK (result));

  if (fl_workspace_is_closed (self->scope->workspace))
    return;
  if (g_task_propagate_boolean (G_TASK (result), NULL))
    open_with_action (self, "open-checkup", path);
  else
    fl_saver_open (self->saver, path, NULL);
}

/* Only its contents tell a bug report from an exported check-up. */
static void
open_report_or_checkup (FileActions *self, const char *path)
{
  g_autoptr (GTask) task =
      fl_widget_task_new (GTK_WIDGET (self->scope->window), NULL, on_looked_for_checkup);

  g_task_set_task_data (task, g_strdup (path), g_free);
  g_task_run_in_thread (task, look_for_checkup);
}

static void
give_picture (FileActions *self, const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);

  if (!fl_run_control_give_picture (self->scope->control, file))
    fl_toast (self->scope->anchor, _ ("A picture needs an open kernel that reads an image"));
}

/* Opened as a kernel, such a file would only take the place of the one that it was meant for. */
static gboolean
is_other_picture (const char *path)
{
  g_autofree char *type = g_content_type_guess (path, NULL, 0, NULL);

  return g_str_has_prefix (type, "image/");
}

static void
open_path (FileActions *self, const char *path)
{
  if (fl_path_is_picture (path))
    give_picture (self, path);
  else if (is_other_picture (path))
    fl_toast (self->scope->anchor, _ ("Only PNG, JPEG and BMP pictures can be read"));
  else if (fl_path_is_trace (path))
    open_with_action (self, "open-trace", path);
  else if (fl_path_may_be_checkup (path))
    open_report_or_checkup (self, path);
  else
    fl_saver_open (self->saver, path, NULL);
}

static void
on_path_chosen (const char *path, gpointer data)
{
  FileActions *self = data;

  if (path != NULL)
    open_path (self, path);
}

static void
on_open (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FileActions *self = data;

  fl_choose (self->scope->anchor, _ ("Open a Kernel, a Case, a Report or a Trace"),
             GTK_FILE_CHOOSER_ACTION_OPEN, NULL, on_path_chosen, self);
}

static void
on_open_picture (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FileActions *self = data;

  fl_choose (self->scope->anchor, _ ("Choose a PNG, JPEG or BMP Picture"),
             GTK_FILE_CHOOSER_ACTION_OPEN, NULL, on_path_chosen, self);
}

static void
on_open_path (GSimpleAction *action, GVariant *path, gpointer self)
{
  on_path_chosen (g_variant_get_bytestring (path), self);
}

static void
on_example (GSimpleAction *action, GVariant *id, gpointer data)
{
  FileActions *self = data;
  g_autofree char *name = g_strconcat (g_variant_get_string (id, NULL), ".case", NULL);
  g_autofree char *path = g_strconcat ("/org/faultline/Faultline/examples/", name, NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) text = g_resources_lookup_data (path, 0, &error);

  if (text != NULL)
    fl_saver_open (self->saver, name, g_bytes_get_data (text, NULL));
  else
    g_debug ("Ignoring a request for an example: %s", error->message);
}

static gboolean
take_file (FileActions *self, GFile *file)
{
  const char *path = file != NULL ? g_file_peek_path (file) : NULL;

  if (path == NULL)
    return FALSE;
  open_path (self, path);
  return TRUE;
}

static gboolean
take_text (FileActions *self, const char *given)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) bytes = NULL;
  g_autofree char *text = NULL;

  if (given == NULL)
    return FALSE;
  bytes = g_bytes_new (given, strlen (given));
  text = fl_text_decode (bytes, "", NULL, &error);
  if (text == NULL) {
    g_debug ("Ignoring text that was pasted or dropped: %s", error->message);
    return FALSE;
  }
  fl_saver_open (self->saver, NULL, text);
  return TRUE;
}

static gboolean
take_value (FileActions *self, const GValue *value)
{
  if (G_VALUE_HOLDS (value, G_TYPE_FILE))
    return take_file (self, g_value_get_object (value));
  return take_text (self, g_value_get_string (value));
}

static void
on_pasted (GObject *clipboard, GAsyncResult *result, gpointer data)
{
  FileActions *self = data;
  G_GNUC_UNUSED g_autoptr (GtkWindow) window = self->scope->window;
  g_autoptr (GError) error = NULL;
  const GValue *value = gdk_clipboard_read_value_finish (GDK_CLIPBOARD (clipboard), result, &error);

  if (value == NULL)
    g_debug ("The clipboard could not be read: %s", error->message);
  if (fl_workspace_is_closed (self->scope->workspace))
    return;
  if (value == NULL || !take_value (self, value))
    fl_toast (self->scope->anchor, _ ("The clipboard holds no kernel"));
}

static void
on_paste (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FileActions *self = data;
  GdkClipboard *clipboard = gtk_widget_get_clipboard (GTK_WIDGET (self->scope->window));
  gboolean has_file = gdk_content_formats_contain_mime_type (gdk_clipboard_get_formats (clipboard),
                                                             "text/uri-list");

  /* The window owns @self, which on_pasted() needs. */
  g_object_ref (self->scope->window);
  gdk_clipboard_read_value_async (clipboard, has_file ? G_TYPE_FILE : G_TYPE_STRING,
                                  G_PRIORITY_DEFAULT, NULL, on_pasted, self);
}

/* The name comes with its folder, since so many files are called kernel.cl. */
static void
append_recent_file (GMenu *menu, const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *folder_name = g_filename_display_basename (folder);
  g_autofree char *file_name = g_filename_display_basename (path);
  g_autofree char *name = g_build_filename (folder_name, file_name, NULL);
  g_autofree char *label = fl_escape_mnemonics (name);
  g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);

  g_menu_item_set_action_and_target_value (item, "win.open-path", g_variant_new_bytestring (path));
  g_menu_append_item (menu, item);
}

static void
list_recent_files (GSettings *settings, const char *key, GMenu *menu)
{
  g_auto (GStrv) uris = g_settings_get_strv (settings, key);

  g_menu_remove_all (menu);
  for (guint i = 0; uris[i] != NULL; i++) {
    g_autoptr (GError) error = NULL;
    g_autofree char *path = g_filename_from_uri (uris[i], NULL, &error);

    if (path != NULL)
      append_recent_file (menu, path);
    else
      g_debug ("Leaving out a recent file: %s", error->message);
  }
}

void
fl_file_actions_add (FlActionScope *scope, FlSaver *saver, GMenu *recent_menu)
{
  static const GActionEntry entries[] = {
    { "open", on_open },
    { "open-picture", on_open_picture },
    { "open-path", on_open_path, "ay" },
    { "example", on_example, "s" },
    { "paste", on_paste },
  };
  GtkDropTarget *target = gtk_drop_target_new (G_TYPE_INVALID, GDK_ACTION_COPY);
  FileActions *self = g_new (FileActions, 1);

  *self = (FileActions){ .scope = scope, .saver = saver };
  g_object_set_data_full (G_OBJECT (scope->window), "file-actions", self, g_free);
  fl_action_scope_add (scope, entries, G_N_ELEMENTS (entries), self);

  gtk_drop_target_set_gtypes (target, (GType[]){ G_TYPE_FILE, G_TYPE_STRING }, 2);
  g_signal_connect_swapped (target, "drop", G_CALLBACK (take_value), self);
  gtk_widget_add_controller (GTK_WIDGET (scope->window), GTK_EVENT_CONTROLLER (target));

  if (scope->settings == NULL)
    return;
  g_signal_connect_object (scope->settings, "changed::recent-files", G_CALLBACK (list_recent_files),
                           recent_menu, G_CONNECT_DEFAULT);
  list_recent_files (scope->settings, "recent-files", recent_menu);
}
