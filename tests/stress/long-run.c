/* A scenario that has run all night is not discarded unasked. */
#include "window-test.h"

#define NIGHT_SECONDS (8 * 3600)

static void
activate (FlWindow *window, const char *action)
{
  g_action_group_activate_action (G_ACTION_GROUP (window), action, NULL);
}

static void
choose_scenario (FlWindow *window, const char *id)
{
  FlConfig config;

  fl_config_init (&config, fl_scenario_find (id, NULL));
  fl_sidebar_select (window->sidebar, &config, FL_PLANT_NONE);
  g_signal_emit_by_name (window->sidebar, "config-changed");
}

static void
answer (FlWindow *window, const char *response)
{
  GtkWindow *question = window->discard_question;

  g_assert_nonnull (question);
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
  g_autoptr (FlFrame) last = NULL;

  g_action_group_change_action_state (G_ACTION_GROUP (window), "full-speed",
                                      g_variant_new_boolean (TRUE));
  fl_session_set_paused (window->session, TRUE);
  WAIT_UNTIL (window->report.state == FL_SESSION_PAUSED);
  activate (window, "reset");
  g_assert_null (window->discard_question);
  WAIT_UNTIL (window->report.state == FL_SESSION_PAUSED);

  /* The test cannot wait for the morning. */
  last = fl_frame_ref (window->report.frame);
  last->totals.seconds = NIGHT_SECONDS;
  activate (window, "clear");
  answer (window, "close");
  activate (window, "reset");
  answer (window, "close");
  g_assert_true (window->report.frame == last);

  choose_scenario (window, "heat");
  WAIT_UNTIL (window->report.frame != NULL);
  g_assert_true (window->report.frame != last);
  choose_scenario (window, "memory");
  g_assert_true (window->report.frame == last);
  gtk_window_close (GTK_WINDOW (window));
  answer (window, "close");

  activate (window, "restart");
  answer (window, "discard");
  WAIT_UNTIL (window->report.frame != NULL);
  g_assert_true (window->report.frame != last);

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
