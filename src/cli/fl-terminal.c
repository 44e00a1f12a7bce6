#include "fl-terminal.h"

#include <errno.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#define BAR_CELLS 24

static volatile sig_atomic_t interrupted;
static sem_t interrupts;
static GCancellable *cancellable;
static gint64 last_drawn_us;
static gboolean bar_is_shown;

/* timeout(1) sends its signal twice in a row, which must not count as insisting. */
static void
on_interrupt (int number)
{
  static struct timespec first;
  struct timespec now;

  clock_gettime (CLOCK_MONOTONIC, &now);
  if (!interrupted)
    first = now;
  interrupted = TRUE;
  sem_post (&interrupts);
  if (now.tv_sec - first.tv_sec > 1) {
    signal (number, SIG_DFL);
    raise (number);
  }
}

/* A signal handler may not take the locks that cancelling does. */
static gpointer
cancel_on_interrupt (gpointer unused)
{
  TEMP_FAILURE_RETRY (sem_wait (&interrupts));
  g_cancellable_cancel (cancellable);
  return NULL;
}

void
fl_interrupt_catch (void)
{
  struct sigaction action = { .sa_handler = on_interrupt, .sa_flags = SA_RESTART };

  fl_interrupt_get_cancellable ();
  sigaction (SIGINT, &action, NULL);
  sigaction (SIGTERM, &action, NULL);
}

gboolean
fl_interrupt_is_requested (void)
{
  return interrupted;
}

GCancellable *
fl_interrupt_get_cancellable (void)
{
  if (cancellable == NULL) {
    cancellable = g_cancellable_new ();
    sem_init (&interrupts, 0, 0);
    g_thread_unref (g_thread_new ("interrupt", cancel_on_interrupt, NULL));
  }
  return cancellable;
}

gboolean
fl_progress_is_due (void)
{
  return g_get_monotonic_time () - last_drawn_us >= FL_PROGRESS_INTERVAL_US;
}

void
fl_progress_show (double fraction, const char *text)
{
  g_autoptr (GString) line = g_string_new (NULL);
  struct winsize terminal = { 0 };

  last_drawn_us = g_get_monotonic_time ();
  if (!isatty (STDERR_FILENO))
    return;
  for (int i = 0; fraction >= 0 && i < BAR_CELLS; i++)
    g_string_append (line, i < (int) (fraction * BAR_CELLS) ? "█" : "░");
  if (fraction >= 0)
    g_string_append_printf (line, " %3d%%", (int) (100 * MIN (fraction, 1)));
  g_string_append_printf (line, "  %s", text);

  /* A line that wrapped could not be drawn over. */
  ioctl (STDERR_FILENO, TIOCGWINSZ, &terminal);
  if (terminal.ws_col > 0 && g_utf8_strlen (line->str, -1) >= terminal.ws_col)
    g_string_truncate (line, g_utf8_offset_to_pointer (line->str, terminal.ws_col - 1) - line->str);
  fprintf (stderr, "\r%s\033[K", line->str);
  bar_is_shown = TRUE;
}

void
fl_progress_clear (void)
{
  if (bar_is_shown)
    fputs ("\r\033[K", stderr);
  bar_is_shown = FALSE;
}
