/* Space pauses, as it does in a video player. It still types, and still presses a control for
 * someone who has reached that control with the keyboard. */
#include "fl-window-private.h"

static gboolean
focus_needs_space (FlWindow *self)
{
  GtkWidget *focus = gtk_window_get_focus (GTK_WINDOW (self));

  if (focus == NULL || focus == GTK_WIDGET (self->canvas))
    return FALSE;
  if (GTK_IS_EDITABLE (focus) || GTK_IS_TEXT_VIEW (focus))
    return TRUE;
  return self->navigates_by_keys || gtk_widget_get_ancestor (focus, GTK_TYPE_POPOVER) != NULL;
}

static gboolean
on_key_pressed (FlWindow *self, guint key, guint code, GdkModifierType modifiers)
{
  gboolean is_plain = (modifiers & gtk_accelerator_get_default_mod_mask ()) == 0;
  /* A key that is so easily hit must not start a memory test, or a stranger's kernel. */
  gboolean has_run =
      self->report.state == FL_SESSION_RUNNING || self->report.state == FL_SESSION_PAUSED;

  if (key == GDK_KEY_Tab || key == GDK_KEY_ISO_Left_Tab)
    self->navigates_by_keys = TRUE;
  if (key != GDK_KEY_space || !is_plain || !has_run || focus_needs_space (self))
    return GDK_EVENT_PROPAGATE;
  g_action_group_activate_action (G_ACTION_GROUP (self), "play", NULL);
  return GDK_EVENT_STOP;
}

static gboolean
on_event (FlWindow *self, GdkEvent *event)
{
  if (gdk_event_get_event_type (event) == GDK_BUTTON_PRESS)
    self->navigates_by_keys = FALSE;
  return GDK_EVENT_PROPAGATE;
}

void
fl_window_set_up_keys (FlWindow *self)
{
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkEventController *events = gtk_event_controller_legacy_new ();

  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key_pressed), self);
  gtk_widget_add_controller (GTK_WIDGET (self), keys);

  gtk_event_controller_set_propagation_phase (events, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (events, "event", G_CALLBACK (on_event), self);
  gtk_widget_add_controller (GTK_WIDGET (self), events);
}
