/* For tests that run the real window in their own process. */
#pragma once

#include "fl-window.h"
#include "fl-workloads.h"
#include "waiting.h"

/* It stays in place, and follows the run. */
static inline const FlSessionReport *
report_of (FlWindow *window)
{
  return fl_run_state_get_report (fl_workspace_get_run (fl_window_get_workspace (window)));
}

static inline void
activate (FlWindow *window, const char *action)
{
  g_action_group_activate_action (G_ACTION_GROUP (window), action, NULL);
}

/* GTK owns the result. */
static inline GtkWindow *
get_newest_toplevel (void)
{
  GListModel *toplevels = gtk_window_get_toplevels ();
  GtkWindow *newest = g_list_model_get_item (toplevels, g_list_model_get_n_items (toplevels) - 1);

  g_object_unref (newest);
  return newest;
}

/* Runs the memory stress scenario. */
static inline FlWindow *
open_window (AdwApplication *application)
{
  FlStartupOptions options = { .run.timeout_seconds = 120, .names_scenario = TRUE };
  FlWindow *window;

  g_assert_true (g_application_register (G_APPLICATION (application), NULL, NULL));
  fl_config_init (&options.run.config, fl_workload_find ("memory", NULL));
  window = fl_window_new (GTK_APPLICATION (application), &options);
  gtk_window_present (GTK_WINDOW (window));
  return window;
}
