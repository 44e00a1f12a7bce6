#include "fl-run-actions.h"

static FlRunState *
get_run (FlActionScope *scope)
{
  return fl_workspace_get_run (scope->workspace);
}

static void
on_restart (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FlActionScope *scope = data;

  if (fl_action_scope_commit_fields (scope, NULL))
    fl_run_control_start (scope->control);
}

static void
on_build (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FlActionScope *scope = data;

  if (fl_action_scope_commit_fields (scope, NULL))
    fl_run_control_build (scope->control);
}

static void
on_play (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FlActionScope *scope = data;
  FlRunState *run = get_run (scope);
  const FlSessionReport *report = fl_run_state_get_report (run);

  if (!fl_action_scope_commit_fields (scope, NULL))
    return;
  if (fl_workspace_get_opened_report (scope->workspace) != NULL) {
    fl_run_control_build (scope->control);
  } else if (report->state == FL_SESSION_IDLE) {
    fl_run_control_start (scope->control);
  } else {
    fl_session_set_paused (fl_run_state_get_session (run), !report->pause_wanted);
    fl_run_state_look_back (run, NULL);
  }
}

static void
on_step (GSimpleAction *action, GVariant *parameter, gpointer scope)
{
  if (!fl_action_scope_commit_fields (scope, action))
    return;
  fl_session_step (fl_run_state_get_session (get_run (scope)));
  fl_run_state_look_back (get_run (scope), NULL);
}

static void
on_reset (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FlActionScope *scope = data;

  if (fl_run_state_shows_result (get_run (scope)))
    on_restart (action, parameter, scope);
  else if (fl_action_scope_commit_fields (scope, NULL))
    fl_run_control_restart (scope->control);
}

static void
on_stop (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FlActionScope *scope = data;

  fl_run_control_interrupt (scope->control);
}

static void
on_clear (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FlActionScope *scope = data;

  fl_run_control_clear_findings (scope->control);
}

void
fl_run_actions_add (FlActionScope *scope)
{
  static const GActionEntry entries[] = {
    { "play", on_play },   { "step", on_step }, { "reset", on_reset }, { "restart", on_restart },
    { "build", on_build }, { "stop", on_stop }, { "clear", on_clear },
  };
  FlDevices *devices = fl_workspace_get_devices (scope->workspace);
  FlRunState *run = get_run (scope);

  fl_action_scope_add (scope, entries, G_N_ELEMENTS (entries), scope);
  fl_action_scope_add_property (scope, run, "pause-at-fault");
  fl_action_scope_add_property (scope, run, "full-speed");

  fl_action_scope_enable_if (scope, "play", scope->workspace, "can-play");
  fl_action_scope_enable_if (scope, "build", scope->workspace, "can-build");
  fl_action_scope_enable_if (scope, "reset", devices, "ready");
  fl_action_scope_enable_if (scope, "restart", devices, "ready");
  fl_action_scope_enable_if (scope, "step", run, "active");
  fl_action_scope_enable_if (scope, "stop", run, "active");
  fl_action_scope_enable_if (scope, "clear", run, "active");
}
