#include "fl-load-meter.h"

/* Linux gives the two times in nanoseconds. */
static void
add_thread (FlLoadSample *sample, const char *folder, const char *thread_id)
{
  g_autofree char *path = g_build_filename (folder, thread_id, "schedstat", NULL);
  g_autofree char *text = NULL;
  char *rest;

  if (!g_file_get_contents (path, &text, NULL, NULL))
    return;
  sample->running_us += g_ascii_strtoll (text, &rest, 10) / 1000;
  sample->waiting_us += g_ascii_strtoll (rest, NULL, 10) / 1000;
}

FlLoadSample
fl_load_sample_take (const char *process_id)
{
  g_autofree char *folder = g_strdup_printf ("/proc/%s/task", process_id);
  g_autoptr (GDir) threads = g_dir_open (folder, 0, NULL);
  FlLoadSample sample = { .time_us = g_get_monotonic_time () };

  if (threads == NULL)
    return sample;
  for (const char *id = g_dir_read_name (threads); id != NULL; id = g_dir_read_name (threads))
    add_thread (&sample, folder, id);
  return sample;
}

gint64
fl_load_sample_get_lost_us (const FlLoadSample *before, const FlLoadSample *after)
{
  double elapsed = (double) (after->time_us - before->time_us);
  double running = (double) (after->running_us - before->running_us);
  double waiting = (double) (after->waiting_us - before->waiting_us);
  double lost;

  /* The totals fall when a thread ends. */
  if (running < 0 || waiting <= 0)
    return 0;
  lost = MIN (waiting, elapsed * waiting / (running + waiting));
  /* Threads that only wait for each other would do so on an idle machine too. */
  lost = MIN (lost, elapsed - running / g_get_num_processors ());
  return (gint64) MAX (lost, 0);
}
