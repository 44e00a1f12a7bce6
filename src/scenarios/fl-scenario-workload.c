#include "fl-scenario-workload.h"

#include "fl-buffer-frame.h"
#include "fl-freeze.h"
#include "fl-scenario-source.h"

/* Not multiples of any work-group size, so that partial groups are tried too. */
#define SMALL_WIDTH 37
#define SMALL_HEIGHT 35

static FlTest *
freeze (const FlFrame *frame)
{
  FlTest *test = fl_frame_copy_shown_step (frame);

  for (guint i = 0; i < test->work->buffers->len; i++) {
    FlBuffer *buffer = fl_case_buffer (test->work, i);

    if (fl_buffer_is_made_on_demand (buffer))
      fl_scenario_of (frame->simulation)
          ->supply (frame->simulation, NULL, i, fl_buffer_define (buffer));
    buffer->supplied = FALSE;
  }
  fl_frame_name_test (frame, test);
  fl_test_drop_unused_buffers (test);
  return test;
}

static FlTest *
make_test (const FlRunOptions *options, const FlFrame *frame, GError **error)
{
  return frame != NULL ? fl_frame_freeze (frame) : NULL;
}

static void
make_small (FlConfig *config)
{
  fl_config_limit_size (config, SMALL_WIDTH, SMALL_HEIGHT);
}

static void
add_run_members (const FlConfig *config, const FlTotals *totals, GVariantBuilder *members)
{
  fl_config_add_members (config, members);
}

/* The recording must show the buffers that the scenario's own steps show. */
static gboolean
reopen (FlFrame *frame, GVariant *members, FlTest *test)
{
  FlSimulation *simulation = frame->simulation;
  g_autoptr (GPtrArray) shown = g_ptr_array_new ();
  g_autoptr (FlStep) step = fl_step_new ();

  fl_step_reset (step, 1, 0);
  fl_scenario_of (simulation)->plan (simulation, step);
  for (guint i = 0; i < step->outputs->len; i++) {
    const FlOutput *output = &g_array_index (step->outputs, FlOutput, i);

    if (output->shown)
      g_ptr_array_add (shown, fl_case_buffer (simulation->work, output->buffer));
  }
  return fl_frame_shows_buffers (frame, shown);
}

const FlWorkloadFuncs fl_scenario_funcs = {
  .start = fl_scenario_source_new,
  .freeze = freeze,
  .make_test = make_test,
  .make_small = make_small,
  .add_run_members = add_run_members,
  .reopen = reopen,
};
