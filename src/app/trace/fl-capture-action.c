#include "fl-capture-action.h"

#include "fl-capture-window.h"

static void
on_capture (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FlActionScope *scope = data;
  FlWorkspace *workspace = scope->workspace;
  FlDeviceList *devices = fl_devices_get_list (fl_workspace_get_devices (workspace));

  fl_session_set_paused (fl_run_state_get_session (fl_workspace_get_run (workspace)), TRUE);
  fl_capture_window_present (scope->window, devices, fl_workspace_get_timeout_seconds (workspace));
}

void
fl_capture_action_add (FlActionScope *scope)
{
  static const GActionEntry entry = { "capture", on_capture };

  fl_action_scope_add (scope, &entry, 1, scope);
  fl_action_scope_enable_if (scope, "capture", fl_workspace_get_devices (scope->workspace),
                             "listed");
}
