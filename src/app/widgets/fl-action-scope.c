#include "fl-action-scope.h"

void
fl_action_scope_add (FlActionScope *self, const GActionEntry *entries, guint count, gpointer data)
{
  g_action_map_add_action_entries (self->actions, entries, (int) count, data);
}

void
fl_action_scope_add_property (FlActionScope *self, gpointer object, const char *name)
{
  g_autoptr (GPropertyAction) action = g_property_action_new (name, object, name);

  g_action_map_add_action (self->actions, G_ACTION (action));
}

static void
bind_enabled (FlActionScope *self, const char *name, gpointer object, const char *property,
              GBindingFlags flags)
{
  GAction *action = g_action_map_lookup_action (self->actions, name);

  g_object_bind_property (object, property, action, "enabled", G_BINDING_SYNC_CREATE | flags);
}

void
fl_action_scope_enable_if (FlActionScope *self, const char *action, gpointer object,
                           const char *property)
{
  bind_enabled (self, action, object, property, G_BINDING_DEFAULT);
}

void
fl_action_scope_enable_unless (FlActionScope *self, const char *action, gpointer object,
                               const char *property)
{
  bind_enabled (self, action, object, property, G_BINDING_INVERT_BOOLEAN);
}

void
fl_action_scope_connect (FlActionScope *self, gpointer sender, const char *signal,
                         GCallback handler, gpointer data)
{
  GClosure *closure = g_cclosure_new_swap (handler, data, NULL);

  g_object_watch_closure (G_OBJECT (self->window), closure);
  g_signal_connect_closure (sender, signal, closure, FALSE);
}

/* An action that the build's outcome has disabled does nothing. */
static void
on_document_settled (FlDocument *document, GAction *action)
{
  if (fl_document_get_state (document)->is_working)
    return;
  g_signal_handlers_disconnect_by_func (document, on_document_settled, action);
  g_action_activate (action, NULL);
}

gboolean
fl_action_scope_commit_fields (FlActionScope *self, GSimpleAction *retry)
{
  FlDocument *document = fl_workspace_get_document (self->workspace);
  gboolean was_working = fl_document_get_state (document)->is_working;
  gboolean began_build;

  if (!fl_workspace_commit_fields (self->workspace))
    return FALSE;
  began_build = !was_working && fl_document_get_state (document)->is_working;
  if (retry == NULL || !began_build)
    return TRUE;
  g_signal_connect_object (document, "settled", G_CALLBACK (on_document_settled), retry,
                           G_CONNECT_DEFAULT);
  return FALSE;
}
