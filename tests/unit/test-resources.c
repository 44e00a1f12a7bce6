/* The first reads of built-in text, from several threads at once. */
#include "fl-kernels.h"

#include <stdatomic.h>

#define THREADS 2
#define PROCESSES 40

static atomic_int waiting = THREADS;

static gpointer
read_with_the_others (gpointer unused)
{
  waiting--;
  while (waiting > 0)
    continue;
  return fl_kernel_source ("heat");
}

/* Resources are registered once in a process, so each attempt needs a new one. */
static void
test_first_reads (void)
{
  GThread *threads[THREADS];

  if (!g_test_subprocess ()) {
    for (guint i = 0; i < PROCESSES; i++) {
      g_test_trap_subprocess (NULL, 0, G_TEST_SUBPROCESS_DEFAULT);
      g_test_trap_assert_passed ();
    }
    return;
  }
  for (guint i = 0; i < THREADS; i++)
    threads[i] = g_thread_new ("reader", read_with_the_others, NULL);
  for (guint i = 0; i < THREADS; i++) {
    g_autofree char *source = g_thread_join (threads[i]);

    g_assert_nonnull (strstr (source, "kernel"));
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/resources/first-reads", test_first_reads);
  return g_test_run ();
}
