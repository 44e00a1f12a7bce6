/* Changes everything about the real window at random, while its workers are killed under it. */
#include "fl-vram-workload.h"
#include "window-test.h"

#include <signal.h>
#include <stdlib.h>

#define CHANGES 500

/* ThreadSanitizer keeps one beside the program, to name the functions in its reports. */
static gboolean
is_symbolizer (const char *process_id)
{
  g_autofree char *path = g_strdup_printf ("/proc/%s/comm", process_id);
  g_autofree char *name = NULL;

  return g_file_get_contents (path, &name, NULL, NULL) && g_str_has_prefix (name, "llvm-symboliz");
}

static GArray *
list_children (void)
{
  g_autoptr (GDir) tasks = g_dir_open ("/proc/self/task", 0, NULL);
  GArray *children = g_array_new (FALSE, FALSE, sizeof (pid_t));
  const char *task;

  while ((task = g_dir_read_name (tasks)) != NULL) {
    g_autofree char *path = g_strdup_printf ("/proc/self/task/%s/children", task);
    g_autofree char *text = NULL;
    g_auto (GStrv) ids = NULL;

    /* The thread may have ended meanwhile. */
    if (!g_file_get_contents (path, &text, NULL, NULL))
      continue;
    ids = g_strsplit (g_strchomp (text), " ", -1);
    for (guint i = 0; ids[i] != NULL; i++) {
      pid_t child = (pid_t) strtol (ids[i], NULL, 10);

      if (child > 0 && !is_symbolizer (ids[i]))
        g_array_append_val (children, child);
    }
  }
  return children;
}

static guint
signal_children (int number)
{
  g_autoptr (GArray) children = list_children ();

  for (guint i = 0; i < children->len; i++)
    kill (g_array_index (children, pid_t, i), number);
  return children->len;
}

static guint
count_pool_files (void)
{
  g_autoptr (GDir) descriptors = g_dir_open ("/proc/self/fd", 0, NULL);
  const char *name;
  guint count = 0;

  while ((name = g_dir_read_name (descriptors)) != NULL) {
    g_autofree char *path = g_strconcat ("/proc/self/fd/", name, NULL),
                    *target = g_file_read_link (path, NULL);

    count += target != NULL && strstr (target, "memfd:faultline") != NULL;
  }
  return count;
}

static void
run_scenario (FlWindow *window, GRand *dice, const FlWorkload *workload, FlPlant plant)
{
  FlScenarioList *scenarios = fl_workspace_get_scenarios (fl_window_get_workspace (window));
  FlConfig config;

  fl_config_init (&config, workload);
  config.width = MIN (workload->max_side, (guint) g_rand_int_range (dice, 1, 130));
  config.height = MIN (workload->max_side, (guint) g_rand_int_range (dice, 1, 130));
  if (workload->tests_memory)
    fl_vram_config_init (&config, 8 << 20);
  fl_scenario_list_select (scenarios, &config, plant);
  activate (window, "restart");
}

static void
change (FlWindow *window, GRand *dice)
{
  static const char *const actions[] = { "play",    "step",     "reset",           "clear",
                                         "zoom-in", "zoom-fit", "next-wrong-cell", "inspector" };
  GActionGroup *group = G_ACTION_GROUP (window);
  FlDevices *devices = fl_workspace_get_devices (fl_window_get_workspace (window));
  int n_devices = (int) g_list_model_get_n_items (fl_devices_get_items (devices));
  int kind = g_rand_int_range (dice, 0, 20);

  if (kind < 6)
    run_scenario (window, dice,
                  fl_workloads[g_rand_int_range (dice, 0, (int) fl_workloads_count ())],
                  g_rand_int_range (dice, 0, FL_PLANT_RACE));
  else if (kind < 8)
    fl_devices_choose (devices, g_rand_int_range (dice, 0, n_devices));
  else if (kind < 9)
    g_action_group_activate_action (group, "example", g_variant_new_string ("past-the-end"));
  else if (kind < 13)
    g_action_group_activate_action (
        group, "view",
        g_variant_new_string (fl_view_choices[g_rand_int_range (dice, 0, FL_N_VIEWS)].id));
  else if (kind < 17)
    g_action_group_activate_action (
        group, actions[g_rand_int_range (dice, 0, G_N_ELEMENTS (actions))], NULL);
  else
    signal_children (SIGKILL);
}

static gboolean
is_settled (FlWindow *window)
{
  FlDocument *document = fl_workspace_get_document (fl_window_get_workspace (window));

  return report_of (window)->state != FL_SESSION_STARTING &&
         !fl_document_get_state (document)->is_working;
}

static void
test_random_changes (void)
{
  g_autoptr (AdwApplication) application =
      adw_application_new (FL_APPLICATION_ID, G_APPLICATION_NON_UNIQUE);
  g_autoptr (GRand) dice = g_rand_new_with_seed (9);
  FlWindow *window = open_window (application);
  const FlSessionReport *report = report_of (window);
  guint with_sound_frame = 0, with_failure = 0;

  g_object_add_weak_pointer (G_OBJECT (window), (gpointer *) &window);
  WAIT_UNTIL (report->frame != NULL);

  for (int i = 0; i < CHANGES; i++) {
    gint64 pause_end_us = g_get_monotonic_time () + g_rand_int_range (dice, 0, 30000);

    change (window, dice);
    WAIT_UNTIL (g_get_monotonic_time () >= pause_end_us && (i % 12 != 0 || is_settled (window)));
    with_failure += report->error != NULL;
    /* No change may make a sound device look wrong. */
    if (report->frame != NULL && report->frame->simulation->config.workload->has_own_reference &&
        report->frame->totals.plant == FL_PLANT_NONE) {
      g_assert_cmpuint (report->frame->totals.cells_wrong, ==, 0);
      with_sound_frame++;
    }
  }
  g_assert_cmpuint (with_sound_frame, >, 0);
  g_assert_cmpuint (with_failure, >, 0);

  run_scenario (window, dice, fl_workload_find ("heat", NULL), FL_PLANT_NONE);
  WAIT_UNTIL (report->frame != NULL && report->frame->number > 3);
  gtk_window_destroy (GTK_WINDOW (window));
  WAIT_UNTIL (window == NULL && signal_children (0) == 0 && count_pool_files () == 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  gtk_init ();
  g_test_add_func ("/window/random-changes", test_random_changes);
  return g_test_run ();
}
