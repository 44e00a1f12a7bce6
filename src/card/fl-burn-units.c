#include "fl-burn-units.h"

#include "fl-simulation-build.h"

/* A launch of short work-groups may leave some units out. */
#define SURVEYS 8

/* No vendor's numbers come near this, so a greater one is garbage. */
#define MAX_UNITS 4096

/* Every way to read a unit is a vendor's own, and a compiler may refuse it, or then need smaller
 * work-groups. The burn goes on with the kernels that it has. */
static gboolean
build_with_units (FlFrameSource *source, gboolean *is_built, GError **error)
{
  const FlCase *work = source->simulation->work;
  gboolean is_intel =
      fl_device_info_has_extension (source->device, "cl_intel_device_attribute_query");
  g_autofree char *options = g_strconcat (fl_case_program (work, 0)->options->str, " -DREAD_UNITS",
                                          is_intel ? " -DINTEL_GPU" : "", NULL);
  g_autoptr (GError) cause = NULL;

  *is_built = fl_worker_build (source->worker, FL_PROGRAM_BURN_WITH_UNITS,
                               fl_case_main_source (work)->text, options, &cause);
  if (*is_built) {
    guint limit = fl_query_group_limit (source->worker, FL_PROGRAM_BURN_WITH_UNITS, error);

    *is_built = limit >= ((const FlBurn *) source->simulation)->group_size;
    return limit > 0;
  }
  if (g_error_matches (cause, FL_ERROR, FL_ERROR_BUILD)) {
    g_debug ("The burn cannot read its units: %s", cause->message);
    return TRUE;
  }
  g_propagate_error (error, g_steal_pointer (&cause));
  return FALSE;
}

static gboolean
survey (FlFrameSource *source, gboolean is_seen[MAX_UNITS], GError **error)
{
  const FlBurn *burn = (const FlBurn *) source->simulation;
  gsize size_bytes = burn->n_groups * sizeof (FlBurnResult);
  g_autoptr (FlLaunch) launch = fl_launch_new ();
  g_autoptr (GBytes) block = NULL;
  const FlBurnResult *results;

  fl_launch_reset (launch, "survey_units", (guint64) burn->n_groups * burn->group_size,
                   burn->group_size);
  launch->program = FL_PROGRAM_BURN_WITH_UNITS;
  fl_launch_add_output (launch, FL_BURN_RESULTS);
  fl_worker_fill_with (source->worker, FL_BURN_RESULTS, size_bytes, FL_ELEMENT_UINT, 0);
  fl_worker_launch (source->worker, launch);
  block = fl_worker_read (source->worker, FL_BURN_RESULTS, 0, size_bytes, error);
  if (block == NULL || !fl_worker_finish (source->worker, error))
    return FALSE;

  results = fl_block_data (block);
  for (guint group = 0; group < burn->n_groups; group++) {
    guint32 unit = fl_burn_result_get_unit (&results[group]);

    if (unit < MAX_UNITS)
      is_seen[unit] = TRUE;
  }
  return TRUE;
}

static void
add_tile (FlBurnReport *report, guint32 number)
{
  FlBurnTile tile = { .number = number };

  g_array_append_val (report->tiles, tile);
}

gboolean
fl_burn_find_units (FlFrameSource *source, FlBurnReport *report, GError **error)
{
  const FlBurn *burn = (const FlBurn *) source->simulation;
  g_autofree gboolean *is_seen = g_new0 (gboolean, MAX_UNITS);
  gboolean is_built = FALSE;

  if (source->device->type == FL_DEVICE_GPU && !build_with_units (source, &is_built, error))
    return FALSE;
  for (guint i = 0; is_built && i < SURVEYS; i++)
    if (!survey (source, is_seen, error))
      return FALSE;
  for (guint32 unit = 0; unit < MAX_UNITS; unit++)
    if (is_seen[unit])
      add_tile (report, unit);
  g_debug ("The burn saw %u units, and the driver counts %u", report->tiles->len,
           source->device->compute_units);

  /* A driver that gives every work-group the same number tells nothing. */
  report->has_units = report->tiles->len > 1;
  if (report->has_units)
    return TRUE;
  g_array_set_size (report->tiles, 0);
  for (guint32 group = 0; group < burn->n_groups; group++)
    add_tile (report, group);
  return TRUE;
}
