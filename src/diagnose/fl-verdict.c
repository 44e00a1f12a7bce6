#include "fl-verdict.h"

#include <glib/gi18n.h>

const FlChoice fl_verdict_kinds[] = {
  [FL_VERDICT_NONE] = { "none", N_ ("No fault") },
  [FL_VERDICT_ROUNDING] = { "rounding", N_ ("Rounding") },
  [FL_VERDICT_KERNEL] = { "kernel", N_ ("The kernel") },
  [FL_VERDICT_COMPILER] = { "compiler", N_ ("The compiler") },
  [FL_VERDICT_HARDWARE] = { "hardware", N_ ("The hardware") },
  [FL_VERDICT_INCONCLUSIVE] = { "inconclusive", N_ ("Inconclusive") },
  { NULL },
};

const char *const fl_cause_ids[FL_N_CAUSES] = {
  [FL_CAUSE_BARRIER_DIVERGENCE] = "barrier-divergence",
  [FL_CAUSE_OUT_OF_BOUNDS] = "out-of-bounds",
  [FL_CAUSE_RACE] = "race",
  [FL_CAUSE_UNINITIALISED] = "uninitialised",
  [FL_CAUSE_HANG] = "hang",
  [FL_CAUSE_LOGIC] = "logic",
  [FL_CAUSE_IMPLEMENTATION_DEFINED] = "implementation-defined",
  [FL_CAUSE_MEMORY] = "memory",
  [FL_CAUSE_COMPUTE] = "compute",
  [FL_CAUSE_FAST_MATH] = "fast-math",
  [FL_CAUSE_DENORMALS] = "denormals",
  [FL_CAUSE_CONTRACTION] = "contraction",
  [FL_CAUSE_DIVISION] = "division",
  [FL_CAUSE_LIBRARY] = "library",
  [FL_CAUSE_ORDER] = "order",
  [FL_CAUSE_OPTIMISER] = "optimiser",
  [FL_CAUSE_DRIVER] = "driver",
};

static FlVerdict
blame (FlVerdictKind kind, FlCause cause)
{
  return (FlVerdict){ kind, FL_CAUSES (cause) };
}

static FlVerdict
doubt (FlDoubt reason)
{
  return (FlVerdict){ FL_VERDICT_INCONCLUSIVE, 0, reason };
}

/* Whatever is read too early or out of bounds is also uninitialised, and work-items that miss a
 * barrier also race. */
static FlCauses
drop_side_effects (FlCauses defects)
{
  if (defects & FL_CAUSES (FL_CAUSE_BARRIER_DIVERGENCE))
    defects &= ~FL_CAUSES (FL_CAUSE_RACE);
  return defects == FL_CAUSES (FL_CAUSE_UNINITIALISED)
             ? defects
             : defects & ~FL_CAUSES (FL_CAUSE_UNINITIALISED);
}

/* A verdict that finds no fault needs every check to have been made, and to have passed. */
static FlVerdict
pass (const FlEvidence *evidence, FlVerdictKind kind, FlCauses causes)
{
  if (evidence->nothing_written)
    return doubt (FL_DOUBT_NOTHING_WRITTEN);
  if (evidence->coverage == FL_COVERED_NOTHING)
    return doubt (FL_DOUBT_UNCHECKED);
  if (evidence->health == FL_HEALTH_UNKNOWN && !evidence->is_simulated)
    return doubt (FL_DOUBT_UNHEALTHY);
  if (evidence->health == FL_HEALTH_ODD)
    return doubt (FL_DOUBT_OTHER_FAILURES);
  return (FlVerdict){ kind, causes };
}

static FlVerdict
judge_right_result (const FlEvidence *evidence)
{
  if (evidence->was_wrong)
    return doubt (FL_DOUBT_GONE);
  if (evidence->result == FL_RESULT_ALLOWED)
    return pass (evidence, FL_VERDICT_ROUNDING, evidence->rounding);
  return pass (evidence, FL_VERDICT_NONE, 0);
}

static FlVerdict
judge_compiler (const FlEvidence *evidence)
{
  if (evidence->coverage < FL_COVERED_ENOUGH)
    return doubt (FL_DOUBT_UNCHECKED);
  if (evidence->freedom != FL_DOUBT_NONE)
    return doubt (evidence->freedom);
  if (!evidence->repeatable)
    return doubt (FL_DOUBT_ERRATIC);
  if (evidence->health == FL_HEALTH_UNKNOWN)
    return doubt (FL_DOUBT_UNHEALTHY);
  if (evidence->unoptimised_cures && evidence->voices > 0)
    return blame (FL_VERDICT_COMPILER, FL_CAUSE_OPTIMISER);
  return evidence->voices >= 2 ? blame (FL_VERDICT_COMPILER, FL_CAUSE_DRIVER)
                               : doubt (FL_DOUBT_ONE_WITNESS);
}

static FlVerdict
judge_wrong_result (const FlEvidence *evidence)
{
  if (evidence->gap == FL_GAP_REAL && evidence->rounding == 0)
    return blame (FL_VERDICT_KERNEL, FL_CAUSE_LOGIC);
  if (evidence->rounding != 0)
    return pass (evidence, FL_VERDICT_ROUNDING, evidence->rounding);
  if (evidence->gap == FL_GAP_ROUNDING)
    return pass (evidence, FL_VERDICT_ROUNDING, FL_CAUSES (FL_CAUSE_ORDER));
  if (evidence->full_forms_cure)
    return blame (FL_VERDICT_KERNEL, FL_CAUSE_IMPLEMENTATION_DEFINED);
  return evidence->gap == FL_GAP_UNCLEAR ? doubt (FL_DOUBT_EXPECTATION) : judge_compiler (evidence);
}

FlVerdict
fl_verdict_draw (const FlEvidence *evidence)
{
  if (evidence->defects != 0)
    return (FlVerdict){ FL_VERDICT_KERNEL, drop_side_effects (evidence->defects) };
  /* Where Oclgrind saw every access, a stray one is not the kernel's; and bad memory damages
   * guards too. */
  if (evidence->symptoms != 0 && evidence->coverage < FL_COVERED_ENOUGH &&
      evidence->broken_hardware == 0)
    return (FlVerdict){ FL_VERDICT_KERNEL, drop_side_effects (evidence->symptoms) };
  /* What follows rules causes out, which an experiment that did not run cannot do. */
  if (evidence->could_not_run)
    return doubt (FL_DOUBT_COULD_NOT_RUN);
  if (evidence->ends_nowhere)
    return evidence->group_hangs ? blame (FL_VERDICT_KERNEL, FL_CAUSE_HANG) : doubt (FL_DOUBT_SLOW);
  if (evidence->broken_hardware != 0)
    return evidence->coverage >= FL_COVERED_ENOUGH
               ? (FlVerdict){ FL_VERDICT_HARDWARE, evidence->broken_hardware }
               : doubt (FL_DOUBT_UNCHECKED);
  if (evidence->result == FL_RESULT_UNKNOWN)
    return doubt (FL_DOUBT_NO_REFERENCE);
  return evidence->result == FL_RESULT_WRONG ? judge_wrong_result (evidence)
                                             : judge_right_result (evidence);
}
