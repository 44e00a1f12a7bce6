/* The window's model, with no window and no display. */
#include "fl-startup.h"
#include "fl-vram-workload.h"
#include "fl-workloads.h"
#include "waiting.h"

#define KERNEL "kernel void fill (global int *out) { out[get_global_id (0)] = 7; }"

typedef struct {
  FlWorkspace *workspace;
  FlRunControl *control;
  FlScenarioList *scenarios;
  FlRunState *run;
  const FlSessionReport *report;
} Model;

static GThread *main_thread;
static int objects_alive;

static void
on_finalised (gpointer unused, GObject *object)
{
  g_assert_true (g_thread_self () == main_thread);
  objects_alive--;
}

static void
watch (gpointer object)
{
  objects_alive++;
  g_object_weak_ref (object, on_finalised, NULL);
}

static void
count (int *counter)
{
  (*counter)++;
}

static gboolean
is_set (gpointer object, const char *property)
{
  gboolean value;

  g_object_get (object, property, &value, NULL);
  return value;
}

static gboolean
page_has (const Model *model, const char *property, const char *expected)
{
  g_autofree char *value = NULL;

  g_object_get (fl_workspace_get_page (model->workspace), property, &value, NULL);
  return g_str_equal (value, expected);
}

static Model
open_model (gboolean after_unclean_exit)
{
  FlStartupOptions options = { .device_query = "pocl", .after_unclean_exit = after_unclean_exit };
  FlWorkspace *workspace = fl_workspace_new (120);
  Model model = {
    .workspace = workspace,
    .control = fl_run_control_new (workspace),
    .scenarios = fl_workspace_get_scenarios (workspace),
    .run = fl_workspace_get_run (workspace),
    .report = fl_run_state_get_report (fl_workspace_get_run (workspace)),
  };

  watch (workspace);
  watch (model.control);
  watch (model.scenarios);
  watch (model.run);
  watch (fl_workspace_get_devices (workspace));
  watch (fl_workspace_get_document (workspace));
  watch (fl_workspace_get_display_options (workspace));
  watch (fl_workspace_get_page (workspace));
  watch (fl_workspace_get_discard_question (workspace));
  watch (fl_workspace_get_results (workspace));

  fl_config_init (&options.run.config, fl_workload_find ("memory", NULL));
  fl_startup_apply (&options, NULL, workspace, model.control);
  return model;
}

static void
close_model (Model *model)
{
  g_object_unref (model->control);
  g_object_unref (model->workspace);
  WAIT_UNTIL (objects_alive == 0);
}

static void
check_start_after_unclean_exit (Model *model)
{
  FlDevices *devices = fl_workspace_get_devices (model->workspace);

  g_assert_true (page_has (model, "name", "busy"));
  g_assert_false (is_set (model->workspace, "can-play"));
  WAIT_UNTIL (is_set (devices, "ready"));
  g_assert_true (is_set (fl_devices_get_selected (devices), "selected"));
  g_assert_true (page_has (model, "title", "Faultline Did Not Close Cleanly"));
  g_assert_false (is_set (model->run, "active"));

  fl_run_control_start (model->control);
  WAIT_UNTIL (model->report->state == FL_SESSION_RUNNING);
  g_assert_true (page_has (model, "name", "run"));
  g_assert_true (is_set (model->workspace, "can-diagnose"));
}

static void
check_frames_notify_nothing_else (Model *model)
{
  FlScenarioItem *item = fl_scenario_list_get_selected (model->scenarios);
  gpointer steady[] = { model->workspace, fl_workspace_get_page (model->workspace), item };
  int frames = 0, run_changes = 0, other_changes = 0, summaries = 0;

  g_signal_connect_swapped (model->run, "notify::frame", G_CALLBACK (count), &frames);
  g_signal_connect_swapped (model->run, "notify", G_CALLBACK (count), &run_changes);
  g_signal_connect_swapped (model->run, "summary-changed", G_CALLBACK (count), &summaries);
  for (guint i = 0; i < G_N_ELEMENTS (steady); i++)
    g_signal_connect_swapped (steady[i], "notify", G_CALLBACK (count), &other_changes);

  /* NOLINTNEXTLINE(clang-diagnostic-for-loop-analysis): the signal handlers count them. */
  WAIT_UNTIL (frames >= 5 && summaries >= 2);
  g_assert_cmpint (run_changes, ==, frames);
  g_assert_cmpint (other_changes, ==, 0);
  g_assert_cmpuint (fl_scenario_item_get_status (item), ==, FL_STATUS_MATCH);

  g_signal_handlers_disconnect_matched (model->run, G_SIGNAL_MATCH_FUNC, 0, 0, NULL, count, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (steady); i++)
    g_signal_handlers_disconnect_by_data (steady[i], &other_changes);
}

static void
check_stress_test_is_guarded (Model *model)
{
  FlDiscardQuestion *question = fl_workspace_get_discard_question (model->workspace);
  GListModel *results = G_LIST_MODEL (fl_workspace_get_results (model->workspace));
  const FlFrame *kept;
  FlConfig config;

  fl_vram_config_init (&config, 8 << 20);
  fl_scenario_list_select (model->scenarios, &config, FL_PLANT_BITFLIP);
  fl_scenario_list_apply_edits (model->scenarios);
  g_assert_true (page_has (model, "title", "Test the Device’s Memory"));
  g_assert_false (is_set (model->run, "active"));

  fl_run_control_start (model->control);
  WAIT_UNTIL (is_set (model->run, "has-wrong-cell"));
  g_assert_nonnull (
      fl_scenario_item_get_purpose (fl_scenario_list_get_selected (model->scenarios)));
  g_assert_true (fl_run_control_stop (model->control));
  g_assert_cmpuint (g_list_model_get_n_items (results), ==, 1);
  kept = fl_run_state_get_frame (model->run);

  fl_run_control_start (model->control);
  g_assert_nonnull (fl_discard_question_get_text (question));
  fl_discard_question_answer (question, FALSE);
  g_assert_true (fl_run_state_get_frame (model->run) == kept);

  fl_run_control_start (model->control);
  fl_discard_question_answer (question, TRUE);
  g_assert_null (fl_discard_question_get_text (question));
  g_assert_cmpuint (g_list_model_get_n_items (results), ==, 0);
  g_assert_true (is_set (model->run, "active"));
}

static void
test_runs (void)
{
  Model model = open_model (TRUE);

  check_start_after_unclean_exit (&model);
  check_frames_notify_nothing_else (&model);
  check_stress_test_is_guarded (&model);

  /* It is closed while the document is still being built. */
  fl_run_control_open (model.control, NULL, KERNEL, NULL);
  g_assert_true (is_set (model.workspace, "shows-editor"));
  g_assert_true (page_has (&model, "busy-text", "Building…"));
  g_assert_false (is_set (model.workspace, "can-diagnose"));
  close_model (&model);
}

static void
test_close_during_search (void)
{
  Model model = open_model (FALSE);

  g_assert_true (is_set (fl_workspace_get_devices (model.workspace), "searching"));
  close_model (&model);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  main_thread = g_thread_self ();
  /* This one is first, so that its search reports while the next runs the main loop. */
  g_test_add_func ("/model/close-during-search", test_close_during_search);
  g_test_add_func ("/model/runs", test_runs);
  return g_test_run ();
}
