/* What the commands of faultline-cli share: common options, and one way to end. For the main
 * thread. A command owns its arguments and devices. */
#pragma once

#include "fl-json.h"
#include "fl-terminal.h"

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
  FlDeviceInfo *device;  /* Of those, the one that was chosen; or NULL. */
  GArray *more_entries;  /* GOptionEntry that are parsed too, or NULL. */
} FlCommand;

/* Parses the common options and @entries, and expects @n_operands other arguments; they are
 * optional if @operands has them in brackets. */
gboolean fl_command_parse (FlCommand *self, const char *operands, guint n_operands,
                           const GOptionEntry *entries, GError **error);

/* Before parsing: more options, which are copied. */
static inline void
fl_command_add_entries (FlCommand *self, const GOptionEntry *entries, guint count)
{
  if (self->more_entries == NULL)
    self->more_entries = g_array_new (TRUE, TRUE, sizeof (GOptionEntry));
  g_array_append_vals (self->more_entries, entries, count);
}

FlDeviceList *fl_command_get_devices (FlCommand *self);
FlDeviceInfo *fl_command_choose_device (FlCommand *self, GError **error);

/* Prints for a person, unless JSON was asked for. */
void fl_command_print (FlCommand *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
/* Prints nothing, not even the title, if there are no @sentences. */
void fl_command_print_list (FlCommand *self, const char *title, GPtrArray *sentences);

/* Adds FlMissingCards to the result as `missing_cards`. */
void fl_command_set_missing_cards (FlCommand *self, GPtrArray *cards);

/* After a command that gave a result: says so if its device might be taken for a card that has no
 * driver. A command that says it in its own words sets @device to NULL. */
void fl_command_warn_of_untested_cards (FlCommand *self, int exit_status);

/* These record how the command ended, and return its exit status. */
int fl_command_conclude (FlCommand *self, const FlTotals *totals, const GError *error);
int fl_command_fail (FlCommand *self, const GError *error);
int fl_exit_status (FlStatus status, const GError *error);

int fl_devices_command (FlCommand *command);
int fl_scenarios_command (FlCommand *command);
int fl_run_command (FlCommand *command);
int fl_explain_command (FlCommand *command);
int fl_show_command (FlCommand *command);
int fl_capture_command (FlCommand *command);
int fl_bench_command (FlCommand *command);
int fl_checkup_command (FlCommand *command);
