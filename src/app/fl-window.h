#pragma once

#include "fl-run.h"

#include <adwaita.h>

#define FL_APPLICATION_ID "org.faultline.Faultline"

#define FL_TYPE_WINDOW (fl_window_get_type ())
G_DECLARE_FINAL_TYPE (FlWindow, fl_window, FL, WINDOW, AdwApplicationWindow)

typedef struct {
  FlRunOptions run;
  char *path;         /* Of a file to open, or NULL. */
  GStrv settings;     /* For that. */
  char *device_query; /* NULL for the last device, or else the best. */
  char *remote;
  gboolean names_scenario; /* Otherwise the last one is taken. */
  gboolean after_unclean_exit;
  gboolean full_speed;
  gboolean print_stats;
} FlLaunchOptions;

FlWindow *fl_window_new (GtkApplication *application, FlLaunchOptions *options);
