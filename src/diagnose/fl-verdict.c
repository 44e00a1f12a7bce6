#include "fl-verdict.h"

#include <glib/gi18n.h>

const FlChoice fl_verdict_kinds[] = {
  [FL_VERDICT_NONE] = { "none", N_ ("No fault") },
  [FL_VERDICT_ROUNDING] = { "rounding", N_ ("Rounding") },
  [FL_VERDICT_KERNEL] = { "kernel", N_ ("The kernel") },
  [FL_VERDICT_COMPILER] = { "compiler", N_ ("The compiler") },
  [FL_VERDICT_HARDWARE] = { "hardware", N_ ("The hardware") },
  [FL_VERDICT_HOST] = { "host", N_ ("The host program") },
  [FL_VERDICT_INCONCLUSIVE] = { "inconclusive", N_ ("Inconclusive") },
  { NULL },
};

const char *const fl_cause_ids[FL_N_CAUSES] = {
  [FL_CAUSE_BARRIER_DIVERGENCE] = "barrier-divergence",
  [FL_CAUSE_OUT_OF_BOUNDS] = "out-of-bounds",
  [FL_CAUSE_IMAGE_ACCESS] = "image-access",
  [FL_CAUSE_RACE] = "race",
  [FL_CAUSE_UNINITIALISED] = "uninitialised",
  [FL_CAUSE_DIVISION_BY_ZERO] = "division-by-zero",
  [FL_CAUSE_CONVERSION] = "conversion",
  [FL_CAUSE_SIGNED_OVERFLOW] = "signed-overflow",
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
  [FL_CAUSE_FILTERING] = "filtering",
  [FL_CAUSE_IMAGE_CONVERSION] = "image-conversion",
  [FL_CAUSE_OPTIMISER] = "optimiser",
  [FL_CAUSE_DRIVER] = "driver",
};

void
fl_evidence_add (FlEvidence *self, const FlEvidence *more)
{
  self->coverage = MAX (self->coverage, more->coverage);
  self->check_is_void |= more->check_is_void;
  self->defects |= more->defects;
  self->has_rest |= more->has_rest;
  self->symptoms |= more->symptoms;
  self->guessed |= more->guessed;
  self->ends_nowhere |= more->ends_nowhere;
  self->group_hangs |= more->group_hangs;
  self->memory_health = MAX (self->memory_health, more->memory_health);
  self->compute_health = MAX (self->compute_health, more->compute_health);
  self->broken_hardware |= more->broken_hardware;
  self->has_ecc_error |= more->has_ecc_error;
  self->result = MAX (self->result, more->result);
  self->was_wrong |= more->was_wrong;
  self->is_excused |= more->is_excused;
  self->is_erratic |= more->is_erratic;
  self->repeatable |= more->repeatable;
  self->confirmations = MAX (self->confirmations, more->confirmations);
  self->gap = MAX (self->gap, more->gap);
  self->rounding |= more->rounding;
  self->allowed_by |= more->allowed_by;
  self->is_beyond_freedom |= more->is_beyond_freedom;
  self->unoptimised_cures |= more->unoptimised_cures;
  if (self->freedom == FL_DOUBT_NONE)
    self->freedom = more->freedom;
  if (self->unknown_call == NULL)
    self->unknown_call = more->unknown_call;
  self->lacks_simulator |= more->lacks_simulator;
  self->nothing_written |= more->nothing_written;
  self->could_not_run |= more->could_not_run;
  self->is_simulated |= more->is_simulated;
  self->lacks_device |= more->lacks_device;
  self->lacks_source |= more->lacks_source;
}

gboolean
fl_evidence_is_settled_by_defects (const FlEvidence *self)
{
  return self->defects != 0 && !self->has_rest;
}

FlCoverage
fl_evidence_get_coverage (const FlEvidence *self)
{
  gboolean is_doubted = self->check_is_void || self->freedom == FL_DOUBT_UNCHECKED;

  return is_doubted ? MIN (self->coverage, FL_COVERED_PART) : self->coverage;
}

FlHealth
fl_evidence_get_health (const FlEvidence *self)
{
  return self->memory_health == FL_HEALTH_GOOD ? self->compute_health : self->memory_health;
}

static FlVerdict
blame (FlVerdictKind kind, FlCause cause)
{
  return (FlVerdict){ .kind = kind, .causes = FL_CAUSES (cause) };
}

static FlVerdict
doubt (FlDoubt reason)
{
  return (FlVerdict){ .kind = FL_VERDICT_INCONCLUSIVE, .doubt = reason };
}

static FlVerdict
doubt_unchecked (const FlEvidence *evidence)
{
  return doubt (evidence->lacks_source ? FL_DOUBT_NO_SOURCE : FL_DOUBT_UNCHECKED);
}

/* Work-items that miss a barrier also race, and whatever is read too early is also uninitialised.
 * Garbage, wherever it comes from, makes arithmetic undefined. */
static FlCauses
drop_side_effects (FlCauses defects)
{
  if (defects & FL_CAUSES (FL_CAUSE_BARRIER_DIVERGENCE))
    defects &= ~FL_CAUSES (FL_CAUSE_RACE);
  if (defects & FL_CAUSES_OF_ACCESS)
    return defects & FL_CAUSES_OF_ACCESS;
  if (defects & FL_CAUSES (FL_CAUSE_UNINITIALISED))
    return FL_CAUSES (FL_CAUSE_UNINITIALISED);
  return defects;
}

/* A verdict that finds no fault needs every check to have been made, and to have passed. */
static FlVerdict
pass (const FlEvidence *evidence, FlVerdictKind kind, FlCauses causes)
{
  if (evidence->nothing_written)
    return doubt (FL_DOUBT_NOTHING_WRITTEN);
  if (evidence->coverage == FL_COVERED_NOTHING)
    return doubt_unchecked (evidence);
  if (fl_evidence_get_health (evidence) == FL_HEALTH_UNKNOWN && !evidence->is_simulated)
    return doubt (FL_DOUBT_UNHEALTHY);
  if (fl_evidence_get_health (evidence) == FL_HEALTH_ODD)
    return doubt (FL_DOUBT_OTHER_FAILURES);
  return (FlVerdict){ .kind = kind, .causes = causes };
}

static FlVerdict
decide_on_right_result (const FlEvidence *evidence)
{
  if (evidence->was_wrong && !evidence->is_excused)
    return doubt (FL_DOUBT_GONE);
  if (evidence->is_erratic)
    return doubt (FL_DOUBT_ERRATIC);
  if (evidence->result == FL_RESULT_ALLOWED)
    return pass (evidence, FL_VERDICT_ROUNDING,
                 evidence->rounding != 0 ? evidence->rounding : evidence->allowed_by);
  return pass (evidence, FL_VERDICT_NONE, 0);
}

/* A device rounds and filters the same way each time, which cannot make its runs differ. */
static gboolean
freedom_may_explain (const FlEvidence *evidence)
{
  gboolean is_of_precision = evidence->freedom == FL_DOUBT_ROUNDING ||
                             evidence->freedom == FL_DOUBT_FILTERING ||
                             evidence->freedom == FL_DOUBT_IMAGE_PRECISION;

  return evidence->freedom != FL_DOUBT_NONE && !(is_of_precision && evidence->is_erratic);
}

static FlVerdict
decide_on_compiler (const FlEvidence *evidence)
{
  if (fl_evidence_get_coverage (evidence) < FL_COVERED_ENOUGH)
    return doubt_unchecked (evidence);
  if (freedom_may_explain (evidence))
    return doubt (evidence->freedom);
  if (!evidence->repeatable)
    return doubt (FL_DOUBT_ERRATIC);
  if (fl_evidence_get_health (evidence) == FL_HEALTH_UNKNOWN)
    return doubt (FL_DOUBT_UNHEALTHY);
  if (evidence->unoptimised_cures && evidence->confirmations > 0)
    return blame (FL_VERDICT_COMPILER, FL_CAUSE_OPTIMISER);
  if (evidence->confirmations < 2)
    return doubt (FL_DOUBT_ONE_REFERENCE);
  return blame (FL_VERDICT_COMPILER, FL_CAUSE_DRIVER);
}

/* OpenCL sets no bound on fast maths or on native_ functions. A cure by any other strictness must
 * not excuse more than its freedom can make. */
static FlVerdict
decide_on_cure (const FlEvidence *evidence)
{
  FlCauses unbounded = FL_CAUSES (FL_CAUSE_FAST_MATH) | FL_CAUSES (FL_CAUSE_LIBRARY);

  if (evidence->is_beyond_freedom && !(evidence->rounding & unbounded))
    return doubt (FL_DOUBT_EXCESSIVE_ROUNDING);
  return pass (evidence, FL_VERDICT_ROUNDING, evidence->rounding);
}

static FlVerdict
decide_on_wrong_result (const FlEvidence *evidence)
{
  if (evidence->rounding != 0)
    return decide_on_cure (evidence);
  if (evidence->gap == FL_GAP_REAL)
    return blame (FL_VERDICT_KERNEL, FL_CAUSE_LOGIC);
  if (evidence->gap == FL_GAP_ROUNDING)
    return pass (evidence, FL_VERDICT_ROUNDING, FL_CAUSES (FL_CAUSE_ORDER));
  if (evidence->gap == FL_GAP_UNCLEAR)
    return doubt (FL_DOUBT_EXPECTATION);
  return decide_on_compiler (evidence);
}

/* For the cells that no defect reaches. */
static FlVerdict
decide_on_rest (const FlEvidence *evidence)
{
  /* Where every access was checked, a stray one is not the kernel's; and bad memory damages
   * guards too. */
  if (evidence->symptoms != 0 && evidence->coverage < FL_COVERED_ENOUGH &&
      evidence->broken_hardware == 0)
    return (FlVerdict){ .kind = FL_VERDICT_KERNEL,
                        .causes = drop_side_effects (evidence->symptoms) };
  /* What follows rules causes out, which an experiment that did not run cannot do. */
  if (evidence->could_not_run)
    return doubt (FL_DOUBT_COULD_NOT_RUN);
  if (evidence->lacks_device)
    return doubt (FL_DOUBT_NO_DEVICE);
  if (evidence->ends_nowhere)
    return evidence->group_hangs ? blame (FL_VERDICT_KERNEL, FL_CAUSE_HANG) : doubt (FL_DOUBT_SLOW);
  if (evidence->broken_hardware != 0 && evidence->coverage < FL_COVERED_ENOUGH)
    return doubt_unchecked (evidence);
  if (evidence->broken_hardware != 0)
    return (FlVerdict){ .kind = FL_VERDICT_HARDWARE, .causes = evidence->broken_hardware };
  /* The damaged word may have been any, so that neither a right nor a wrong result proves much. */
  if (evidence->has_ecc_error)
    return doubt (FL_DOUBT_ECC);
  if (evidence->result == FL_RESULT_UNKNOWN)
    return doubt (FL_DOUBT_NO_REFERENCE);
  return evidence->result == FL_RESULT_WRONG ? decide_on_wrong_result (evidence)
                                             : decide_on_right_result (evidence);
}

/* Whether the cells beyond a defect's reach are wrong for another reason, known or not. */
static gboolean
has_other_fault (FlVerdict rest)
{
  if (rest.kind != FL_VERDICT_INCONCLUSIVE)
    return rest.kind == FL_VERDICT_COMPILER || rest.kind == FL_VERDICT_HARDWARE;
  return rest.doubt == FL_DOUBT_GONE || rest.doubt == FL_DOUBT_ERRATIC ||
         rest.doubt == FL_DOUBT_ONE_REFERENCE || rest.doubt == FL_DOUBT_OTHER_FAILURES ||
         rest.doubt == FL_DOUBT_NO_DEVICE;
}

static FlVerdict
decide (const FlEvidence *evidence)
{
  FlVerdict rest = decide_on_rest (evidence);
  FlVerdict verdict = { .kind = FL_VERDICT_KERNEL,
                        .causes = drop_side_effects (evidence->defects) };

  if (evidence->defects == 0 || (evidence->has_rest && has_other_fault (rest)))
    return rest;
  if (evidence->has_rest && rest.kind == FL_VERDICT_KERNEL)
    verdict.causes |= rest.causes;
  return verdict;
}

FlVerdict
fl_verdict_draw (const FlEvidence *evidence)
{
  FlVerdict verdict = decide (evidence);

  if (verdict.kind != FL_VERDICT_KERNEL)
    return verdict;
  verdict.causes &= ~evidence->guessed;
  return verdict.causes != 0 ? verdict : doubt (FL_DOUBT_GUESS);
}
