/* Sets a new workspace going, from the command line and from what was last used. Main thread only.
 */
#pragma once

#include "fl-run-control.h"

/* The caller owns the strings. */
typedef struct {
  FlRunOptions run;   /* Its configuration, plant and timeout are used. */
  char *path;         /* Of a file to open, or NULL. */
  GStrv settings;     /* For that file, or NULL. */
  char *trace_path;   /* Of a trace to open instead, or NULL. */
  char *checkup_path; /* Of an exported check-up for the window to show, or NULL. */
  char *device_query; /* NULL for the last device, or else the best. */
  char *remote;
  gboolean names_scenario; /* Otherwise the last one is taken. */
  gboolean after_unclean_exit;
  gboolean full_speed;
  gboolean print_stats;
} FlStartupOptions;

/* Makes the selection and begins to look for devices. @settings may be NULL; otherwise they follow
 * the selection for as long as the workspace lives. */
void fl_startup_apply (const FlStartupOptions *options, GSettings *settings, FlWorkspace *workspace,
                       FlRunControl *control);
