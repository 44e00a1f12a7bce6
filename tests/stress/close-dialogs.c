/* Closes each dialog while its task runs, and checks on which thread it is then finalised.
 *
 * GLib's pool and the main loop race to drop a task last. The linker puts the function below in
 * place of g_task_run_in_thread(), so that the thread always does. */
#include "fl-page-stack.h"
#include "window-test.h"

typedef struct {
  GTask *task;
  GTaskThreadFunc function;
} Job;

static GThread *main_thread;
static int tasks_started, tasks_running, objects_alive;

/* NOLINTNEXTLINE(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */
void __wrap_g_task_run_in_thread (GTask *task, GTaskThreadFunc function);

static gpointer
run_job (gpointer data)
{
  g_autofree Job *job = data;
  GTask *task = job->task;

  job->function (task, g_task_get_source_object (task), g_task_get_task_data (task),
                 g_task_get_cancellable (task));
  while (g_atomic_int_get (&G_OBJECT (task)->ref_count) > 1)
    g_usleep (1000);
  g_object_unref (task);
  g_atomic_int_add (&tasks_running, -1);
  return NULL;
}

void
__wrap_g_task_run_in_thread (GTask *task, GTaskThreadFunc function)
{
  Job *job = g_new (Job, 1);

  *job = (Job){ g_object_ref (task), function };
  tasks_started++;
  g_atomic_int_inc (&tasks_running);
  g_thread_unref (g_thread_new ("task", run_job, job));
}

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

static GtkWindow *
open_dialog (FlWindow *window, const char *action)
{
  GtkWindow *dialog;

  WAIT_UNTIL (g_action_group_get_action_enabled (G_ACTION_GROUP (window), action) &&
              g_atomic_int_get (&tasks_running) == 0);
  activate (window, action);
  dialog = get_newest_toplevel ();
  g_assert_true (dialog != GTK_WINDOW (window));
  watch (dialog);
  return dialog;
}

static void
close_and_wait (GtkWindow *window)
{
  gtk_window_destroy (window);
  WAIT_UNTIL (objects_alive == 0 && g_atomic_int_get (&tasks_running) == 0);
}

/* The program is still running when the window closes. */
static void
start_recording (FlWindow *window)
{
  FlTraceState *state = fl_workspace_get_trace (fl_window_get_workspace (window));

  activate (window, "capture");
  g_assert_true (fl_trace_state_record (state, (char *[]){ "sleep", "600", NULL }, NULL, NULL));
  watch (state);
}

static void
test_close_mid_task (void)
{
  g_autoptr (AdwApplication) application =
      adw_application_new (FL_APPLICATION_ID, G_APPLICATION_NON_UNIQUE);
  FlWindow *window = open_window (application);
  GObject *pages;
  int tasks_before;

  close_and_wait (open_dialog (window, "report"));

  /* The inspector reads each new frame's pattern in a task. */
  tasks_before = tasks_started;
  activate (window, "step");
  WAIT_UNTIL (tasks_started > tasks_before);
  pages = gtk_widget_get_template_child (GTK_WIDGET (window), FL_TYPE_WINDOW, "pages");
  watch (fl_page_stack_get_inspector (FL_PAGE_STACK (pages)));
  watch (fl_window_get_workspace (window));
  watch (fl_workspace_get_run (fl_window_get_workspace (window)));
  watch (fl_workspace_get_diagnosis (fl_window_get_workspace (window)));
  activate (window, "diagnose");
  start_recording (window);
  close_and_wait (GTK_WINDOW (window));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  gtk_init ();
  main_thread = g_thread_self ();
  g_test_add_func ("/window/close-mid-task", test_close_mid_task);
  return g_test_run ();
}
