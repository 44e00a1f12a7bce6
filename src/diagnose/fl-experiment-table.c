#include "fl-experiment-table.h"

#include "fl-compiler-checks.h"
#include "fl-cure.h"
#include "fl-device-health.h"
#include "fl-expectation-gap.h"
#include "fl-expected-values.h"
#include "fl-first-run.h"
#include "fl-image-checks.h"
#include "fl-initial-values.h"
#include "fl-kernel-check.h"
#include "fl-needs.h"
#include "fl-repeat.h"
#include "fl-rounding.h"
#include "fl-strict.h"
#include "fl-termination.h"
#include "fl-undefined-behaviour.h"

#include <glib/gi18n.h>

/* Programs rely on the ids, so they never change. */
const FlExperiment fl_experiments[] = {
  /* What is known before anything runs. */
  { .id = "first-run", .run = fl_read_first_run },

  /* Is the kernel itself clean? */
  { .id = "oclgrind",
    .title = N_ ("Check the kernel in Oclgrind"),
    .run = fl_check_kernel,
    .describe = fl_describe_kernel_check,
    .list_unchecked = fl_list_unchecked_in_kernel },
  { .id = "image-access",
    .title = N_ ("Check how it uses its images"),
    .needs = { fl_has_checked_images },
    .run = fl_check_image_access,
    .describe = fl_describe_image_access,
    .list_unchecked = fl_list_unchecked_image_access },
  { .id = "initial-values",
    .title = N_ ("Vary what was never set"),
    .needs = { fl_has_clean_case, fl_has_untracked_values },
    .run = fl_vary_initial_values,
    .describe = fl_describe_initial_values,
    .list_unchecked = fl_list_unchecked_initial_values },

  /* What should it give, and what does the device give? */
  { .id = "twin",
    .title = N_ ("Run the reference kernel"),
    .needs = { fl_has_clean_case, fl_expects_twin },
    .run = fl_run_twin,
    .describe = fl_describe_twin },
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
    .needs = { fl_has_clean_case, fl_is_foreign_kernel, fl_has_expected_values },
    .run = fl_compare_recording },
  { .id = "repeat",
    .title = N_ ("Repeat it on the device, in fresh memory"),
    .needs = { fl_has_clean_case },
    .run = fl_repeat_on_device,
    .describe = fl_describe_repeats },
  { .id = "guards",
    .title = N_ ("Guard the buffers and vary the poison"),
    .needs = { fl_is_foreign_kernel, fl_ran_on_device, fl_has_no_plant },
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
  { .id = "library",
    .title = N_ ("Move library functions by their permitted error"),
    .needs = { fl_is_wrong_with_strict_maths, fl_has_cpu_reference, fl_calls_inexact_library },
    .run = fl_nudge_library,
    .describe = fl_describe_nudged_library },
  { .id = "flush",
    .title = N_ ("Flush denormals on the CPU too"),
    .needs = { fl_is_wrong_with_strict_maths, fl_has_cpu_reference, fl_may_flush_denormals },
    .run = fl_flush_on_cpu,
    .describe = fl_describe_flush,
    .shown_only_if_yes = TRUE },
  { .id = "expectation",
    .title = N_ ("Weigh the expected values against rounding"),
    .needs = { fl_is_unexplained, fl_is_foreign_kernel, fl_has_readback, fl_cpu_sides_with_device },
    .run = fl_weigh_expectation,
    .describe = fl_describe_expectation },

  /* Is it the compiler? */
  { .id = "full-forms",
    .title = N_ ("Replace mul24() and mad24() by full multiplications"),
    .needs = { fl_is_unexplained, fl_repeats, fl_calls_mul24 },
    .run = fl_try_full_forms,
    .describe = fl_describe_cure },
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

  /* Not if the kernel leaves something to the device that Oclgrind does not object to. */
  { .id = "freedoms", .needs = { fl_is_unexplained, fl_may_be_undefined }, .run = fl_find_freedom },
  { .id = "conversions",
    .title = N_ ("Trap casts out of range and division by zero"),
    .needs = { fl_is_unexplained, fl_may_be_undefined, fl_repeats_and_was_checked,
               fl_converts_or_divides },
    .run = fl_trap_conversions,
    .describe = fl_describe_conversions },
  { .id = "other-optimisers",
    .title = N_ ("Optimise it with other compilers"),
    .needs = { fl_is_unexplained, fl_may_be_undefined, fl_repeats_and_was_checked,
               fl_optimiser_is_suspected },
    .run = fl_try_other_optimisers,
    .describe = fl_describe_other_optimisers },

  { .id = NULL },
};
