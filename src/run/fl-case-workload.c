#include "fl-case-workload.h"

#include "fl-case-source.h"
#include "fl-freeze.h"
#include "fl-prepare.h"

#include <glib/gi18n.h>

static FlTest *
make_test (const FlRunOptions *options, const FlFrame *frame, GError **error)
{
  FlWaitOptions wait = { .timeout_seconds = options->timeout_seconds,
                         .cache = options->worker_cache };

  if (frame != NULL && frame->details_type == &fl_launched_test_type)
    return fl_test_copy (frame->details);
  return fl_draft_prepare (options->draft, options->tuned_for, &wait, error);
}

static char *
get_name (const FlRunOptions *options)
{
  if (options->draft == NULL)
    return g_strdup (_ (options->config.workload->title));
  return fl_draft_get_name (options->draft);
}

static void
add_run_members (const FlConfig *config, const FlTotals *totals, GVariantBuilder *members)
{
  const FlBasis *basis = &totals->basis;
  g_autofree char *source = fl_basis_describe_source (basis);
  g_autofree char *doubt = fl_basis_explain_doubt (basis);

  fl_members_add_text (members, "reference", source);
  fl_members_add_text (members, "doubt", doubt);
  fl_members_add_count (members, "cells_unwritten", basis->cells_unwritten);
  if (basis->recording != FL_RECORDING_NONE)
    g_variant_builder_add (members, "{sv}", "matches_recording",
                           g_variant_new_boolean (basis->recording == FL_RECORDING_MATCHED));
}

static gboolean
reopen (FlFrame *frame, GVariant *members, FlTest *test)
{
  g_autoptr (GPtrArray) any_buffer = g_ptr_array_new ();

  if (!fl_frame_shows_buffers (frame, any_buffer))
    return FALSE;
  frame->basis = fl_basis_read (members);
  frame->cells_slight = fl_frame_count_slight (frame);
  fl_frame_set_details (frame, &fl_launched_test_type, fl_test_ref (test));

  /* Agreement is no pass if nothing was written. */
  if (frame->cells_wrong == 0 && !fl_test_expects_change (test)) {
    frame->basis.cells_unwritten = frame->cells_checked;
    frame->cells_checked = 0;
  }
  return TRUE;
}

static const FlWorkloadFuncs funcs = {
  .start = fl_case_source_new,
  .freeze = fl_frame_copy_shown_step,
  .make_test = make_test,
  .get_name = get_name,
  .add_run_members = add_run_members,
  .reopen = reopen,
};

const FlWorkload fl_case_workload = {
  .id = "case",
  .title = N_ ("Your kernel"),
  .summary = N_ ("Any OpenCL C kernel, checked against the CPU with no host code"),
  .funcs = &funcs,
  .short_run_frames = 10,
  .takes_draft = TRUE,
  .freezes_whole = TRUE,
  .instance_size = sizeof (FlSimulation),
};

FlFrame *
fl_case_frame_new (const FlTest *test, const FlReadback *readback, FlDeviceInfo *device,
                   FlPool *pool)
{
  g_autoptr (FlSimulation) simulation =
      fl_case_simulation_new (&fl_case_workload, test->work, NULL);
  FlFrame *frame;

  g_return_val_if_fail (simulation != NULL, NULL);

  frame = fl_frame_new (simulation, device);
  fl_frame_compare (frame, test, readback, pool);
  return frame;
}
