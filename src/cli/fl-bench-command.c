#include "fl-bench.h"
#include "fl-command.h"
#include "fl-text.h"

#include <glib/gi18n.h>

#define DEFAULT_SAMPLE_SECONDS 0.3

static const struct {
  const char *key;
  const char *label;
} stages[FL_N_STAGES] = {
  [FL_STAGE_DEVICE] = { "device", N_ ("device") },
  [FL_STAGE_READ_BACK] = { "read_back", N_ ("read-back") },
  [FL_STAGE_REFERENCE] = { "reference", N_ ("reference") },
  [FL_STAGE_COMPARE] = { "compare", N_ ("compare") },
};

typedef struct {
  FlCommand *command;
  FlDeviceInfo *device;
  FlBenchOptions options;
  FlDeviceRates limits;
  FlPlant plant;
  JsonArray *results;
  FlTotals total;
} Bench;

/* For three significant digits. */
static int
count_decimals (double value)
{
  if (value >= 100)
    return 0;
  return value >= 10 ? 1 : 2;
}

/* Sets a member of @object, and prints a line with the values times @scale. */
static void
print_spread (const Bench *bench, JsonObject *object, const char *key, const char *label,
              FlSpread spread, double scale, const char *unit)
{
  JsonObject *member = json_object_new ();
  int digits = count_decimals (spread.median * scale);

  json_object_set_double_member (member, "median", spread.median);
  json_object_set_double_member (member, "min", spread.least);
  json_object_set_double_member (member, "max", spread.greatest);
  json_object_set_object_member (object, key, member);
  fl_command_print (bench->command, "  %-12s %9.*f %-9s (%.*f – %.*f)\n", label, digits,
                    spread.median * scale, unit, digits, spread.least * scale, digits,
                    spread.greatest * scale);
}

static void
print_rates (const Bench *bench, const FlConfig *config, const FlWorkloadRates *rates,
             JsonObject *object)
{
  g_autofree char *memory = fl_format_bytes (rates->pool_bytes);
  double share = rates->bytes_per_second.median / bench->limits.copy.median;
  JsonObject *times;

  if (rates->bytes_per_second.median > 0) {
    print_spread (bench, object, "bytes_per_second", _ ("checked"), rates->bytes_per_second, 1e-9,
                  _ ("GB/s"));
    json_object_set_double_member (object, "share_of_copy", share);
    fl_command_print (bench->command, _ ("  %.1f%% of the copy rate\n"), 100 * share);
  }
  if (!config->workload->times_stages)
    return;

  print_spread (bench, object, "frames_per_second", _ ("checked"), rates->frames_per_second, 1,
                _ ("frames/s"));
  print_spread (bench, object, "cells_per_second", "", rates->cells_per_second, 1e-6,
                _ ("M cells/s"));
  times = json_object_new ();
  json_object_set_object_member (object, "stage_seconds", times);
  for (guint i = 0; i < FL_N_STAGES; i++)
    print_spread (bench, times, stages[i].key, _ (stages[i].label), rates->stage_seconds[i], 1e3,
                  _ ("ms"));
  print_spread (bench, times, "paint", _ ("paint"), rates->paint_seconds, 1e3, _ ("ms"));
  json_object_set_double_member (object, "frame_over_slowest_stage",
                                 fl_workload_rates_get_overhead (rates));
  json_object_set_int_member (object, "pool_bytes", (gint64) rates->pool_bytes);
  fl_command_print (bench->command,
                    _ ("  A frame takes %.2f times as long as its slowest stage. Memory: %s\n"),
                    fl_workload_rates_get_overhead (rates), memory);
}

static gboolean
measure (Bench *bench, const FlConfig *config, GError **error)
{
  FlRunOptions run = { .config = *config,
                       .plant = bench->plant,
                       .timeout_seconds = bench->command->timeout_seconds };
  g_autofree char *settings = fl_config_describe (config);
  g_autofree char *message = NULL;
  g_autoptr (GError) cause = NULL;
  JsonObject *object = json_object_new ();
  FlWorkloadRates rates;

  fl_command_print (bench->command, "\n%s (%s)\n", config->workload->id, settings);
  fl_bench_workload (bench->device, &run, &bench->options, &rates, &cause);
  message = fl_totals_describe (&rates.totals, cause);
  fl_json_set_outcome (object, fl_totals_get_status (&rates.totals, cause), message);
  fl_json_set_run (object, bench->device, config, &rates.totals);
  json_array_add_object_element (bench->results, object);
  fl_totals_add (&bench->total, &rates.totals);

  if (rates.measured)
    print_rates (bench, config, &rates, object);
  else
    fl_command_print (bench->command, _ ("  No rate: %s\n"), message);
  if (cause != NULL && *error == NULL)
    *error = g_steal_pointer (&cause);
  return !fl_interrupt_is_requested ();
}

static GArray *
list_standard_configs (const FlDeviceInfo *device)
{
  GArray *configs = g_array_new (FALSE, FALSE, sizeof (FlConfig));
  FlConfig config;

  /* A default is worth measuring only if the time of its stages can explain its rate. */
  for (guint i = 0; fl_workloads[i] != NULL; i++) {
    fl_config_init (&config, fl_workloads[i]);
    if (fl_workloads[i]->times_stages)
      g_array_append_val (configs, config);
  }
  for (guint i = 0; fl_workloads[i] != NULL; i++)
    if (fl_workloads[i]->add_bench_configs != NULL)
      fl_workloads[i]->add_bench_configs (fl_workloads[i], device, configs);
  return configs;
}

static void
run_bench (Bench *bench, const FlConfig *only, GError **error)
{
  FlCommand *command = bench->command;
  g_autoptr (GArray) configs = list_standard_configs (bench->device);

  fl_command_print (command, _ ("%s: median and range of %d samples, after a warm-up\n"),
                    bench->device->name, FL_BENCH_SAMPLES);
  if (!fl_bench_device (bench->device, command->timeout_seconds, &bench->options, &bench->limits,
                        error))
    return;
  print_spread (bench, command->result, "copy_bytes_per_second", _ ("copy"), bench->limits.copy,
                1e-9, _ ("GB/s"));
  print_spread (bench, command->result, "read_back_bytes_per_second", _ ("read-back"),
                bench->limits.read_back, 1e-9, _ ("GB/s"));

  bench->results = json_array_new ();
  json_object_set_array_member (command->result, "results", bench->results);
  if (only != NULL)
    g_array_append_vals (g_array_set_size (configs, 0), only, 1);
  for (guint i = 0; i < configs->len; i++)
    if (!measure (bench, &g_array_index (configs, FlConfig, i), error))
      break;
  fl_command_print (command, "\n");
}

static gboolean
parse (Bench *bench, FlConfig *only, GError **error)
{
  FlCommand *command = bench->command;
  g_autofree char *size = NULL, *seconds = NULL, *plant = NULL;
  g_auto (GStrv) settings = NULL;
  const GOptionEntry entries[] = {
    { "size", 0, 0, G_OPTION_ARG_FILENAME, &size, N_ ("The scenario’s size"), "WxH" },
    { "set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &settings, N_ ("Set a parameter"),
      N_ ("KEY=VALUE") },
    { "seconds", 0, 0, G_OPTION_ARG_FILENAME, &seconds, N_ ("The length of one sample (0.3)"),
      "S" },
    { "plant", 0, 0, G_OPTION_ARG_FILENAME, &plant, N_ ("Plant a fault"), N_ ("FAULT") },
    { NULL },
  };

  if (!fl_command_parse (command, "[ID]", 1, entries, error) ||
      !fl_option_parse_seconds ("--seconds", seconds, &bench->options.sample_seconds, error) ||
      (command->arguments[1] != NULL &&
       !fl_config_parse (only, command->arguments[1], size, settings, error)) ||
      (plant != NULL && !fl_workload_parse_plant (only->workload, plant, &bench->plant, error)))
    return FALSE;
  return only->workload != NULL || (size == NULL && settings == NULL) ||
         fl_fail (error, FL_ERROR_INPUT,
                  _ ("--size and --set need a scenario, as in: bench heat --size 1024."));
}

int
fl_bench_command (FlCommand *command)
{
  Bench bench = { .command = command,
                  .options = { .sample_seconds = DEFAULT_SAMPLE_SECONDS,
                               .should_stop = fl_interrupt_is_requested } };
  g_autoptr (GError) error = NULL;
  FlConfig only = { 0 };

  fl_interrupt_catch ();
  if (parse (&bench, &only, &error))
    bench.device = fl_command_choose_device (command, &error);
  if (bench.device != NULL)
    run_bench (&bench, only.workload != NULL ? &only : NULL, &error);
  fl_json_set_run (command->result, bench.device, NULL, &bench.total);
  return fl_command_conclude (command, &bench.total, error);
}
