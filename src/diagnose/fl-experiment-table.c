#include "fl-experiment-table.h"

#include "fl-compiler-checks.h"
#include "fl-cure.h"
#include "fl-device-health.h"
#include "fl-expectation-gap.h"
#include "fl-expected-values.h"
#include "fl-first-run.h"
#include "fl-image-checks.h"
#include "fl-needs.h"
#include "fl-recorded-harm.h"
#include "fl-repeat.h"
#include "fl-rounding.h"
#include "fl-strict.h"
#include "fl-termination.h"

#include "fl-extent.h"
#include "fl-freedoms.h"
#include "fl-launch-checks.h"
#include "fl-open-choices.h"
#include "fl-optimisers.h"
#include "fl-simulator-check.h"
#include "fl-undefined-values.h"
#include <glib/gi18n.h>

/* Programs rely on the ids, so none is ever given to another experiment. */
const FlExperiment fl_experiments[] = {
  /* What is known before anything runs. */
  { .id = "first-run", .run = fl_read_first_run, .is_of_kernel = TRUE },

  /* Is the kernel itself clean? */
  { .id = "checker",
    .title = N_ ("Run every work-item with checks"),
    .needs = { fl_can_be_rewritten },
    .run = fl_check_launches,
    .describe = fl_describe_launch_checks,
    .list_unchecked = fl_list_unchecked_launches,
    .is_of_kernel = TRUE },
  { .id = "initial-values",
    .title = N_ ("Vary what OpenCL leaves undefined"),
    .needs = { fl_has_orderly_check, fl_has_undefined_values },
    .run = fl_vary_undefined_values,
    .describe = fl_describe_undefined_values,
    .is_of_kernel = TRUE },
  { .id = "wrapping",
    .title = N_ ("See whether compilers let its overflow wrap"),
    .needs = { fl_has_orderly_check, fl_overflows },
    .run = fl_weigh_overflow,
    .describe = fl_describe_overflow,
    .is_of_kernel = TRUE },
  { .id = "start-health-tests",
    .needs = { fl_has_clean_case, fl_hardware_is_in_question, fl_can_test_health_meanwhile },
    .run = fl_start_health_tests },
  { .id = "oclgrind",
    .title = N_ ("Check the kernel in Oclgrind"),
    .needs = { fl_wants_simulator },
    .run = fl_check_in_simulator,
    .describe = fl_describe_simulator_check,
    .list_unchecked = fl_list_unchecked_in_simulator,
    .is_of_kernel = TRUE },
  { .id = "harm",
    .title = N_ ("See whether the fault does any harm"),
    .needs = { fl_has_recorded_fault },
    .run = fl_weigh_harm,
    .describe = fl_describe_harm,
    .is_of_kernel = TRUE },
  { .id = "extent",
    .title = N_ ("See whether the fault explains the wrong cells"),
    .needs = { fl_has_fault_and_wrong_cells },
    .run = fl_weigh_extent,
    .describe = fl_describe_extent },
  { .id = "provocation",
    .title = N_ ("See whether the fault shows on the device"),
    .needs = { fl_blames_recorded_cells },
    .run = fl_provoke_fault,
    .describe = fl_describe_provocation },

  /* What should it give, and what does the device give? */
  { .id = "twin",
    .title = N_ ("Run the reference kernel"),
    .needs = { fl_has_clean_case, fl_expects_twin },
    .run = fl_run_chosen_reference,
    .describe = fl_describe_chosen_reference },
  { .id = "reference-device",
    .title = N_ ("Run it on the reference device"),
    .needs = { fl_has_clean_case, fl_expects_reference_device },
    .run = fl_run_chosen_reference,
    .describe = fl_describe_chosen_reference },
  { .id = "witnesses",
    .title = N_ ("Run it on the CPU, unoptimised and with strict maths"),
    .needs = { fl_has_clean_case, fl_wants_cpu_references },
    .run = fl_run_cpu_references,
    .describe = fl_describe_cpu_references,
    .list_unchecked = fl_list_missing_references },
  { .id = "image-precision",
    .title = N_ ("Allow for the precision of images"),
    .needs = { fl_has_clean_case, fl_has_expected_values, fl_has_inexact_images },
    .run = fl_weigh_image_precision,
    .describe = fl_describe_image_precision },
  { .id = "recording",
    .needs = { fl_has_clean_case, fl_is_foreign_kernel, fl_has_expected_values, fl_was_run_live },
    .run = fl_compare_recording },
  { .id = "repeat",
    .title = N_ ("Repeat it on the device, in fresh memory"),
    .needs = { fl_has_clean_case, fl_has_device },
    .run = fl_repeat_on_device,
    .describe = fl_describe_repeats },
  { .id = "guards",
    .title = N_ ("Guard the buffers and vary the poison"),
    .needs = { fl_is_foreign_kernel, fl_ran_on_device, fl_has_no_plant, fl_has_no_defect,
               fl_guards_may_tell },
    .run = fl_check_guards,
    .describe = fl_describe_guards },
  { .id = "long-loops", .needs = { fl_timed_out_somewhere }, .run = fl_find_where_it_hangs },
  { .id = "ending",
    .title = N_ ("Run single work-groups until one does not end"),
    .needs = { fl_ends_nowhere },
    .run = fl_check_termination,
    .describe = fl_describe_termination },

  /* Is the device sound? Even a right result, or a stray write, may come from a bad card. */
  { .id = "memory-test",
    .title = N_ ("Test the device’s memory"),
    .needs = { fl_hardware_is_in_question },
    .run = fl_test_memory,
    .describe = fl_describe_memory_test,
    .list_unchecked = fl_list_unchecked_memory },
  { .id = "scenarios",
    .title = N_ ("Run kernels that are known to be right"),
    .needs = { fl_hardware_is_in_question },
    .run = fl_test_scenarios,
    .describe = fl_describe_scenario_tests },

  /* Is it a freedom that OpenCL gives to floating point? */
  { .id = "strict",
    .title = N_ ("Use strict maths on the device"),
    .needs = { fl_differs, fl_repeats_on_device, fl_uses_floats },
    .run = fl_try_strict_maths,
    .describe = fl_describe_cure },
  { .id = "fast-math",
    .title = N_ ("Allow only fast maths"),
    .needs = { fl_strict_maths_cures, fl_relaxing_changes_case },
    .run = fl_try_relaxing,
    .describe = fl_describe_cure,
    .variant = FL_STRICT_FAST_MATH },
  { .id = "denormals",
    .title = N_ ("Allow only flushed denormals"),
    .needs = { fl_strict_maths_cures, fl_relaxing_changes_case },
    .run = fl_try_relaxing,
    .describe = fl_describe_cure,
    .variant = FL_STRICT_DENORMALS },
  { .id = "contraction",
    .title = N_ ("Allow only fused multiply-adds"),
    .needs = { fl_strict_maths_cures, fl_relaxing_changes_case },
    .run = fl_try_relaxing,
    .describe = fl_describe_cure,
    .variant = FL_STRICT_CONTRACTION },
  { .id = "division",
    .title = N_ ("Allow only inexact division"),
    .needs = { fl_strict_maths_cures, fl_relaxing_changes_case },
    .run = fl_try_relaxing,
    .describe = fl_describe_cure,
    .variant = FL_STRICT_DIVISION },
  { .id = "native",
    .title = N_ ("Allow only native_ functions"),
    .needs = { fl_strict_maths_cures, fl_relaxing_changes_case },
    .run = fl_try_relaxing,
    .describe = fl_describe_cure,
    .variant = FL_STRICT_LIBRARY },
  { .id = "freedom",
    .title = N_ ("Make OpenCL’s open choices differently on the CPU"),
    .needs = { fl_differs, fl_has_tried_freedom },
    .run = fl_weigh_freedom,
    .describe = fl_describe_freedom },
  { .id = "expectation",
    .title = N_ ("Weigh the expected values against rounding"),
    .needs = { fl_is_unexplained, fl_is_foreign_kernel, fl_has_readback, fl_cpu_sides_with_device },
    .run = fl_weigh_expectation,
    .describe = fl_describe_expectation },

  /* Is it the compiler? */
  { .id = "unoptimised",
    .title = N_ ("Build with -cl-opt-disable"),
    .needs = { fl_is_unexplained },
    .run = fl_try_unoptimised,
    .describe = fl_describe_cure },
  { .id = "group-size",
    .title = N_ ("Use another work-group size"),
    .needs = { fl_is_unexplained, fl_ran_on_device, fl_ignores_groups },
    .run = fl_try_other_group_size,
    .describe = fl_describe_cure },
  { .id = "one-group",
    .title = N_ ("Run a single work-group"),
    .needs = { fl_is_unexplained, fl_ran_on_device, fl_has_cpu_reference, fl_has_separable_groups },
    .run = fl_run_one_group,
    .describe = fl_describe_one_group },

  /* Not if the kernel leaves something else to the device. */
  { .id = "open-choices",
    .needs = { fl_is_unexplained, fl_may_be_undefined },
    .run = fl_find_open_choice },
  { .id = "open-group-size",
    .title = N_ ("Vary the work-group size on the CPU"),
    .needs = { fl_is_unexplained, fl_may_be_undefined, fl_leaves_group_size_open },
    .run = fl_vary_group_size,
    .describe = fl_describe_varied_group_size },
  { .id = "other-optimisers",
    .title = N_ ("Optimise it with other compilers"),
    .needs = { fl_is_unexplained, fl_may_be_undefined, fl_optimiser_is_suspected },
    .run = fl_try_other_optimisers,
    .describe = fl_describe_other_optimisers },

  { .id = NULL },
};
