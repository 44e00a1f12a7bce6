/* A scenario that has run all night is not discarded unasked. */
#include "window-test.h"

#define NIGHT_SECONDS (8 * 3600)

static void
choose_scenario (FlWindow *window, const char *id)
{
  FlScenarioList *scenarios = fl_workspace_get_scenarios (fl_window_get_workspace (window));
  FlConfig config;

  fl_config_init (&config, fl_workload_find (id, NULL));
  fl_scenario_list_select (scenarios, &config, FL_PLANT_NONE);
  fl_scenario_list_apply_edits (scenarios);
}

static void
answer (const char *response)
{
  GtkWindow *question = get_newest_toplevel ();

  g_assert_true (ADW_IS_MESSAGE_DIALOG (question));
  g_object_ref (question);
  adw_message_dialog_response (ADW_MESSAGE_DIALOG (question), response);
  gtk_window_destroy (question);
  g_object_unref (question);
}

static void
test_long_run_is_kept (void)
{
  g_autoptr (AdwApplication) application =
      adw_application_new (FL_APPLICATION_ID, G_APPLICATION_NON_UNIQUE);
  FlWindow *window = open_window (application);
  FlRunState *run = fl_workspace_get_run (fl_window_get_workspace (window));
  const FlSessionReport *report = report_of (window);
  g_autoptr (FlFrame) last = NULL;

  g_action_group_change_action_state (G_ACTION_GROUP (window), "full-speed",
                                      g_variant_new_boolean (TRUE));
  fl_session_set_paused (fl_run_state_get_session (run), TRUE);
  WAIT_UNTIL (report->state == FL_SESSION_PAUSED);
  activate (window, "reset");
  g_assert_false (ADW_IS_MESSAGE_DIALOG (get_newest_toplevel ()));
  WAIT_UNTIL (report->state == FL_SESSION_PAUSED);

  /* The test cannot wait for the morning. */
  last = fl_frame_ref (report->frame);
  last->totals.seconds = NIGHT_SECONDS;
  activate (window, "clear");
  answer ("close");
  activate (window, "reset");
  answer ("close");
  g_assert_true (report->frame == last);

  choose_scenario (window, "heat");
  WAIT_UNTIL (report->frame != NULL);
  g_assert_true (report->frame != last);
  choose_scenario (window, "memory");
  g_assert_true (report->frame == last);
  gtk_window_close (GTK_WINDOW (window));
  answer ("close");

  activate (window, "restart");
  answer ("discard");
  WAIT_UNTIL (report->frame != NULL);
  g_assert_true (report->frame != last);

  gtk_window_close (GTK_WINDOW (window));
  g_assert_null (gtk_application_get_windows (GTK_APPLICATION (application)));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  gtk_init ();
  g_test_add_func ("/window/long-run-is-kept", test_long_run_is_kept);
  return g_test_run ();
}
