#include "fl-space-key.h"

#include "fl-canvas.h"

typedef struct {
  FlActionScope *scope;
  gboolean navigates_by_keys; /* The focus was last moved by the keyboard. */
} SpaceKey;

static gboolean
focus_needs_space (SpaceKey *self)
{
  GtkWidget *focus = gtk_window_get_focus (self->scope->window);

  if (focus == NULL || FL_IS_CANVAS (focus))
    return FALSE;
  if (GTK_IS_EDITABLE (focus) || GTK_IS_TEXT_VIEW (focus))
    return TRUE;
  return self->navigates_by_keys || gtk_widget_get_ancestor (focus, GTK_TYPE_POPOVER) != NULL;
}

static gboolean
on_key_pressed (SpaceKey *self, guint key, guint code, GdkModifierType modifiers)
{
  FlRunState *run = fl_workspace_get_run (self->scope->workspace);
  FlSessionState state = fl_run_state_get_report (run)->state;
  gboolean is_plain = (modifiers & gtk_accelerator_get_default_mod_mask ()) == 0;
  /* A key that is so easily hit must not start a memory test, or a stranger's kernel. */
  gboolean has_run = state == FL_SESSION_RUNNING || state == FL_SESSION_PAUSED;

  if (key == GDK_KEY_Tab || key == GDK_KEY_ISO_Left_Tab)
    self->navigates_by_keys = TRUE;
  if (fl_workspace_shows_program (self->scope->workspace))
    return GDK_EVENT_PROPAGATE;
  if (key != GDK_KEY_space || !is_plain || !has_run || focus_needs_space (self))
    return GDK_EVENT_PROPAGATE;
  g_action_group_activate_action (G_ACTION_GROUP (self->scope->window), "play", NULL);
  return GDK_EVENT_STOP;
}

static gboolean
on_event (SpaceKey *self, GdkEvent *event)
{
  if (gdk_event_get_event_type (event) == GDK_BUTTON_PRESS)
    self->navigates_by_keys = FALSE;
  return GDK_EVENT_PROPAGATE;
}

void
fl_space_key_add (FlActionScope *scope)
{
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkEventController *events = gtk_event_controller_legacy_new ();
  SpaceKey *self = g_new (SpaceKey, 1);

  *self = (SpaceKey){ .scope = scope };
  g_object_set_data_full (G_OBJECT (scope->window), "space-key", self, g_free);

  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key_pressed), self);
  gtk_widget_add_controller (GTK_WIDGET (scope->window), keys);

  gtk_event_controller_set_propagation_phase (events, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (events, "event", G_CALLBACK (on_event), self);
  gtk_widget_add_controller (GTK_WIDGET (scope->window), events);
}
