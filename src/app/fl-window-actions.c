#include "fl-capture-window.h"
#include "fl-device-window.h"
#include "fl-document-save.h"
#include "fl-export.h"
#include "fl-own-kernel.h"
#include "fl-widgets.h"
#include "fl-window-private.h"
#include "fl-window-saving.h"

#include <glib/gi18n.h>

#define ZOOM_STEP 1.5

static void
on_restart (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FlWindow *self = data;

  if (!fl_window_commit_fields (self, NULL))
    return;
  self->vram_allowed = TRUE;
  self->start_requested = TRUE;
  fl_session_set_paused (self->session, FALSE);
  fl_window_restart (self);
}

static void
on_play (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FlWindow *self = data;

  if (!fl_window_commit_fields (self, NULL))
    return;
  if (fl_window_get_report (self) != NULL) {
    g_action_group_activate_action (data, "build", NULL);
    return;
  }
  if (self->report.state == FL_SESSION_IDLE) {
    on_restart (action, parameter, self);
    return;
  }
  fl_session_set_paused (self->session, !self->report.pause_wanted);
  fl_window_look_back (self, NULL);
}

static void
on_step (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  if (!fl_window_commit_fields (data, "step"))
    return;
  fl_session_step (FL_WINDOW (data)->session);
  fl_window_look_back (data, NULL);
}

static void
on_reset (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  if (FL_WINDOW (data)->shows_result)
    on_restart (action, parameter, data);
  else if (fl_window_commit_fields (data, NULL))
    fl_window_restart (data);
}

static void
on_stop (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FlWindow *self = data;
  g_autofree char *text =
      self->report.slow_request != NULL
          ? g_strdup_printf (_ ("The device was still %s."), self->report.slow_request)
          : g_strdup ("");

  if (fl_window_stop (self))
    return;
  fl_window_show_notice (self, "media-playback-stop-symbolic", _ ("Stopped"), text, _ ("Restart"),
                         "win.restart");
  gtk_widget_set_visible (self->notice_diagnose_button, TRUE);
}

static void
on_checkup (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  fl_window_open_checkup (data);
}

static void
on_diagnose (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  if (fl_window_commit_fields (data, "diagnose"))
    fl_window_diagnose (data);
}

static void
on_report (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  if (fl_window_commit_fields (data, "report"))
    fl_window_report (data);
}

static void
on_wrong_cell (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  fl_canvas_select_wrong (FL_WINDOW (data)->canvas,
                          g_str_has_prefix (g_action_get_name (G_ACTION (action)), "next") ? 1
                                                                                           : -1);
}

static void
clear_findings (FlWindow *self)
{
  if (fl_window_may_discard_result (self, clear_findings))
    fl_session_clear_findings (self->session);
}

static void
on_clear (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  clear_findings (data);
}

static void
on_find_devices (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  fl_window_find_devices (data);
}

static void
on_about (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  fl_window_show_about (data);
}

static void
on_connect (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  fl_window_ask_for_remote (data);
}

static void
on_capture (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FlWindow *self = data;

  fl_session_set_paused (self->session, TRUE);
  fl_capture_window_present (data, self->devices, self->timeout_seconds);
}

static void
on_device_details (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  fl_device_window_present (data, FL_WINDOW (data)->device);
}

static void
on_zoom (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  const char *name = g_action_get_name (G_ACTION (action));

  fl_canvas_zoom (FL_WINDOW (data)->canvas, g_str_equal (name, "zoom-in")    ? ZOOM_STEP
                                            : g_str_equal (name, "zoom-out") ? 1 / ZOOM_STEP
                                                                             : 0);
}

static const char *const export_actions[] = {
  [FL_EXPORT_BMP] = "export",
  [FL_EXPORT_PNG] = "export-png",
  [FL_EXPORT_ALL_VIEWS] = "export-views",
  [FL_EXPORT_SEQUENCE] = "record",
  [FL_EXPORT_CLIPBOARD] = "copy-picture",
};

static void
on_export (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FlWindow *self = data;
  const FlPainting *painting = fl_canvas_get_painting (self->canvas);
  FlExportKind kind = 0;

  while (!g_str_equal (export_actions[kind], g_action_get_name (G_ACTION (action))))
    kind++;
  fl_export (GTK_WIDGET (self->pages), kind,
             painting != NULL           ? painting->order.frame
             : self->past_frame != NULL ? self->past_frame
                                        : self->report.frame,
             &self->look, self->session);
}

/* Ctrl+S saves what the user is working on. */
static void
on_save_or_export (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  GtkWidget *focus = gtk_window_get_focus (data);

  g_action_group_activate_action (
      data,
      focus != NULL && gtk_widget_is_ancestor (focus, GTK_WIDGET (FL_WINDOW (data)->editor))
          ? "save"
          : "export",
      NULL);
}

static void
on_stop_recording (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  fl_session_record (FL_WINDOW (data)->session, 0, NULL, NULL);
}

static void
change_view (GSimpleAction *action, GVariant *state, gpointer data)
{
  FlWindow *self = data;
  int view = fl_choices_find (fl_view_choices, g_variant_get_string (state, NULL));

  if (view < 0)
    return;
  g_simple_action_set_state (action, state);
  self->look.view = view;
  if (self->device != NULL)
    fl_window_remember (self);
  fl_canvas_set_look (self->canvas, &self->look);
}

static void
change_caption (GSimpleAction *action, GVariant *state, gpointer data)
{
  g_simple_action_set_state (action, state);
  FL_WINDOW (data)->look.caption = g_variant_get_boolean (state);
}

static void
change_enlarge (GSimpleAction *action, GVariant *state, gpointer data)
{
  g_simple_action_set_state (action, state);
  FL_WINDOW (data)->look.enlarged = g_variant_get_boolean (state);
}

static void
change_pause_at_fault (GSimpleAction *action, GVariant *state, gpointer data)
{
  g_simple_action_set_state (action, state);
  fl_session_set_pause_at_fault (FL_WINDOW (data)->session, g_variant_get_boolean (state));
}

static void
change_full_speed (GSimpleAction *action, GVariant *state, gpointer data)
{
  g_simple_action_set_state (action, state);
  fl_session_set_full_speed (FL_WINDOW (data)->session, g_variant_get_boolean (state));
}

void
fl_window_add_actions (FlWindow *self)
{
  static const GActionEntry entries[] = {
    { "play", on_play },
    { "step", on_step },
    { "reset", on_reset },
    { "stop", on_stop },
    { "save-or-export", on_save_or_export },
    { "restart", on_restart },
    { "clear", on_clear },
    { "checkup", on_checkup },
    { "about", on_about },
    { "connect", on_connect },
    { "capture", on_capture },
    { "diagnose", on_diagnose },
    { "report", on_report },
    { "next-wrong-cell", on_wrong_cell },
    { "previous-wrong-cell", on_wrong_cell },
    { "find-devices", on_find_devices },
    { "device-details", on_device_details },
    { "zoom-in", on_zoom },
    { "zoom-out", on_zoom },
    { "zoom-fit", on_zoom },
    { "stop-recording", on_stop_recording },
    { "view", NULL, "s", "'overlay'", change_view },
    { "caption", NULL, NULL, "true", change_caption },
    { "enlarge", NULL, NULL, "true", change_enlarge },
    { "pause-at-fault", NULL, NULL, "false", change_pause_at_fault },
    { "full-speed", NULL, NULL, "false", change_full_speed },
  };

  g_autoptr (GPropertyAction) inspector =
      g_property_action_new ("inspector", self->inspector, "visible");

  g_action_map_add_action (G_ACTION_MAP (self), G_ACTION (inspector));
  g_action_map_add_action_entries (G_ACTION_MAP (self), entries, G_N_ELEMENTS (entries), self);
  for (guint i = 0; i < G_N_ELEMENTS (export_actions); i++)
    g_action_map_add_action_entries (G_ACTION_MAP (self),
                                     &(GActionEntry){ export_actions[i], on_export }, 1, self);
}

static void
enable (FlWindow *self, const char *name, gboolean enabled)
{
  g_simple_action_set_enabled (
      G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self), name)), enabled);
}

static gboolean
can_diagnose (FlWindow *self)
{
  const FlDocumentState *state = fl_document_get_state (self->document);

  if (self->device == NULL ||
      (self->report.error != NULL && !fl_error_is_symptom (self->report.error)))
    return FALSE;
  if (fl_sidebar_get_config (self->sidebar)->scenario == &fl_own_scenario)
    return state->draft != NULL && state->error == NULL && state->report == NULL &&
           !state->is_working;
  return self->report.frame != NULL || self->past_frame != NULL || self->report.error != NULL;
}

void
fl_window_update_actions (FlWindow *self)
{
  const FlSessionReport *report = &self->report;
  gboolean alive = report->state != FL_SESSION_IDLE && report->state != FL_SESSION_FAILED;
  const FlFrame *shown = self->past_frame != NULL ? self->past_frame : report->frame;
  gboolean has_wrong_cell = shown != NULL && (shown->memtest != NULL ? shown->totals.cells_wrong
                                                                     : shown->cells_wrong) > 0;
  gboolean running = alive && !report->pause_wanted;
  const char *icon = running ? "media-playback-pause-symbolic" : "media-playback-start-symbolic";

  enable (self, "play", self->device != NULL && report->state != FL_SESSION_FAILED);
  enable (self, "diagnose", can_diagnose (self));
  enable (self, "report", can_diagnose (self));
  enable (self, "checkup", self->device != NULL);
  enable (self, "next-wrong-cell", has_wrong_cell);
  enable (self, "previous-wrong-cell", has_wrong_cell);
  enable (self, "step", alive);
  enable (self, "stop", alive);
  enable (self, "save-as", fl_document_has_contents (self->document));
  enable (self, "build",
          self->device != NULL &&
              fl_sidebar_get_config (self->sidebar)->scenario == &fl_own_scenario);
  enable (self, "clear", alive);
  enable (self, "reset", self->device != NULL);
  enable (self, "restart", self->device != NULL);
  enable (self, "device-details", self->device != NULL);
  enable (self, "connect", self->probing == NULL);
  enable (self, "capture", self->devices != NULL);
  enable (self, "find-devices", self->probing == NULL);
  for (guint i = 0; i < G_N_ELEMENTS (export_actions); i++)
    enable (self, export_actions[i], shown != NULL && (alive || i != FL_EXPORT_SEQUENCE));

  if (g_strcmp0 (gtk_button_get_icon_name (self->play_button), icon) != 0) {
    gtk_button_set_icon_name (self->play_button, icon);
    gtk_widget_set_tooltip_text (GTK_WIDGET (self->play_button), running ? _ ("Pause") : _ ("Run"));
    fl_widget_set_accessible_label (self->play_button, running ? _ ("Pause") : _ ("Run"));
  }
}
