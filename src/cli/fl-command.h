/* What the commands of faultline-cli share: common options, and one way to end. For the main
 * thread. A command owns its arguments and devices. */
#pragma once

#include "fl-json.h"

#include <stdio.h>

enum {
  FL_EXIT_PASS,
  FL_EXIT_FAULT,
  FL_EXIT_USAGE,
  FL_EXIT_COULD_NOT_RUN,
};

typedef struct {
  const char *name;
  const char *summary;
  GStrv arguments; /* After parsing, the command's name and what was no option. */
  gboolean json;
  JsonObject *result; /* Printed at the end if @json is set. */
  char *device_query;
  char *remote;
  double timeout_seconds;
  FlDeviceList *devices; /* Probed on first use. */
} FlCommand;

/* Parses the common options and @entries, and expects @n_operands other arguments; they are
 * optional if @operands has them in brackets. */
gboolean fl_command_parse (FlCommand *self, const char *operands, guint n_operands,
                           const GOptionEntry *entries, GError **error);

FlDeviceList *fl_command_get_devices (FlCommand *self);
FlDeviceInfo *fl_command_choose_device (FlCommand *self, GError **error);

/* Prints for a person, unless JSON was asked for. */
void fl_command_print (FlCommand *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* These record how the command ended, and return its exit status. */
int fl_command_conclude (FlCommand *self, const FlTotals *totals, const GError *error);
int fl_command_fail (FlCommand *self, const GError *error);
int fl_exit_status (FlStatus status, const GError *error);

/* From now on, Ctrl+C asks for the result so far; a second one, later, ends the program. */
void fl_interrupt_catch (void);
gboolean fl_interrupt_is_requested (void);
GCancellable *fl_interrupt_get_cancellable (void);

/* A bar on standard error, if that is a terminal; only the text for a negative @fraction. */
void fl_progress_show (double fraction, const char *text);
gboolean fl_progress_is_due (void);
void fl_progress_clear (void);

int fl_devices_command (FlCommand *command);
int fl_scenarios_command (FlCommand *command);
int fl_run_command (FlCommand *command);
int fl_show_command (FlCommand *command);
int fl_capture_command (FlCommand *command);
int fl_bench_command (FlCommand *command);
int fl_checkup_command (FlCommand *command);
