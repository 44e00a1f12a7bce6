/* For tests that run the real window in their own process. */
#pragma once

#include "fl-window-private.h"

#define DEADLINE_US (120 * G_TIME_SPAN_SECOND)

#define WAIT_UNTIL(condition)                                                                      \
  for (gint64 end_us = g_get_monotonic_time () + DEADLINE_US; !(condition); iterate ())            \
  g_assert_cmpint (g_get_monotonic_time (), <, end_us)

static inline void
iterate (void)
{
  if (!g_main_context_iteration (NULL, FALSE))
    g_usleep (1000);
}

/* Runs the memory stress scenario. */
static inline FlWindow *
open_window (AdwApplication *application)
{
  FlLaunchOptions options = { .run.timeout_seconds = 120, .names_scenario = TRUE };
  FlWindow *window;

  g_assert_true (g_application_register (G_APPLICATION (application), NULL, NULL));
  fl_config_init (&options.run.config, fl_scenario_find ("memory", NULL));
  window = fl_window_new (GTK_APPLICATION (application), &options);
  gtk_window_present (GTK_WINDOW (window));
  return window;
}
