/* What the experiments found, and the verdict that follows from that alone. These are plain values
 * and pure functions, for any thread. */
#pragma once

#include "fl-parameter.h"

typedef enum {
  FL_VERDICT_NONE,
  FL_VERDICT_ROUNDING,
  FL_VERDICT_KERNEL,
  FL_VERDICT_COMPILER,
  FL_VERDICT_HARDWARE,
  FL_VERDICT_HOST, /* Only of a whole trace. */
  FL_VERDICT_INCONCLUSIVE,
} FlVerdictKind;

/* Within a verdict, a cause comes before those that may be its side effects. */
typedef enum {
  FL_CAUSE_BARRIER_DIVERGENCE,
  FL_CAUSE_OUT_OF_BOUNDS,
  FL_CAUSE_IMAGE_ACCESS,
  FL_CAUSE_RACE,
  FL_CAUSE_UNINITIALISED,
  FL_CAUSE_DIVISION_BY_ZERO,
  FL_CAUSE_CONVERSION,
  FL_CAUSE_SIGNED_OVERFLOW,
  FL_CAUSE_HANG,
  FL_CAUSE_LOGIC,
  FL_CAUSE_IMPLEMENTATION_DEFINED,
  FL_CAUSE_MEMORY,
  FL_CAUSE_COMPUTE,
  FL_CAUSE_FAST_MATH,
  FL_CAUSE_DENORMALS,
  FL_CAUSE_CONTRACTION,
  FL_CAUSE_DIVISION,
  FL_CAUSE_LIBRARY,
  FL_CAUSE_ORDER,
  FL_CAUSE_FILTERING,
  FL_CAUSE_IMAGE_CONVERSION,
  FL_CAUSE_OPTIMISER,
  FL_CAUSE_DRIVER,
  FL_N_CAUSES,
} FlCause;

/* A set of FlCause. */
typedef guint FlCauses;
#define FL_CAUSES(cause) (1u << (cause))

/* Those that are faults whatever the outputs are. */
#define FL_CAUSES_OF_ACCESS (FL_CAUSES (FL_CAUSE_UNINITIALISED) - 1)

/* Indexed by FlVerdictKind and FlCause. */
extern const FlChoice fl_verdict_kinds[];
extern const char *const fl_cause_ids[FL_N_CAUSES];

/* Why there is no verdict. */
typedef enum {
  FL_DOUBT_NONE,
  FL_DOUBT_UNCHECKED,
  FL_DOUBT_NO_SOURCE,
  FL_DOUBT_NO_REFERENCE,
  FL_DOUBT_SLOW,
  FL_DOUBT_GONE,
  FL_DOUBT_ERRATIC,
  FL_DOUBT_UNHEALTHY,
  FL_DOUBT_OTHER_FAILURES,
  FL_DOUBT_ECC,
  FL_DOUBT_NOTHING_WRITTEN,
  FL_DOUBT_COULD_NOT_RUN,
  FL_DOUBT_ONE_REFERENCE,
  FL_DOUBT_EXPECTATION,
  FL_DOUBT_REFERENCE_DEVICE,
  FL_DOUBT_NO_DEVICE,
  FL_DOUBT_GUESS,
  /* From here on, what a kernel without faults may leave to the device. */
  FL_DOUBT_UNKNOWN_CALL,
  FL_DOUBT_ALIASING,
  FL_DOUBT_ATOMICS,
  FL_DOUBT_GROUP_SIZE,
  FL_DOUBT_ROUNDING,
  FL_DOUBT_EXCESSIVE_ROUNDING,
  FL_DOUBT_FILTERING,
  FL_DOUBT_IMAGE_PRECISION,

  FL_DOUBT_UNDEFINED_UNTESTED,
  FL_N_DOUBTS,
} FlDoubt;

/* How much of the kernel's work was checked. */
typedef enum {
  FL_COVERED_NOTHING,
  FL_COVERED_PART,
  FL_COVERED_ENOUGH, /* A part that still fails on the device, or a scenario at a small size. */
  FL_COVERED_ALL,
} FlCoverage;

typedef enum {
  FL_RESULT_UNKNOWN, /* There is nothing trustworthy to compare it with. */
  FL_RESULT_IDENTICAL,
  FL_RESULT_ALLOWED,
  FL_RESULT_WRONG, /* In any run; a crash and a hang count. */
} FlResult;

/* Between the expected values and what the kernel gives everywhere. */
typedef enum {
  FL_GAP_NONE,
  FL_GAP_ROUNDING,
  FL_GAP_UNCLEAR,
  FL_GAP_REAL,
} FlGap;

typedef enum {
  FL_HEALTH_UNKNOWN,
  FL_HEALTH_GOOD,
  FL_HEALTH_ODD, /* Something failed, but not as hardware does. */
} FlHealth;

/* All zeros means that nothing is known. */
typedef struct {
  FlCoverage coverage;
  gboolean check_is_void; /* The rewritten kernel gave another result than the plain one. */
  FlCauses defects;       /* Found by a check, and shown to count. */
  gboolean has_rest;      /* Some wrong cells lie beyond their reach. */
  FlCauses symptoms;      /* From guards and poison on the device, at the same cells each time. */

  FlCauses guessed; /* Wherever these show, they rest on values that Faultline guessed. */

  gboolean ends_nowhere;
  gboolean group_hangs; /* A single work-group did not end. */

  FlHealth memory_health;
  FlHealth compute_health;
  FlCauses broken_hardware;
  gboolean has_ecc_error; /* One that the card could not correct, in the run or the diagnosis. */

  FlResult result;
  gboolean was_wrong;  /* In the run or the recording that is being diagnosed. */
  gboolean is_excused; /* The freedom of the cells explains that run. */
  gboolean is_erratic; /* Runs differ, though no order of work-items could show. */
  gboolean repeatable; /* Every run gave the same, in fresh allocations too. */
  guint confirmations; /* Sources of the expected values that are independent of the device. */
  FlGap gap;

  FlCauses rounding;          /* Which explain the difference. */
  FlCauses allowed_by;        /* Which widened the allowance, so that a result can be within it. */
  gboolean is_beyond_freedom; /* It was measured, and does not explain every cell. */
  gboolean unoptimised_cures;
  FlDoubt freedom; /* One of the kernel's that may explain the difference. */

  const char *unknown_call; /* Interned, for FL_DOUBT_UNKNOWN_CALL; or NULL. */

  gboolean lacks_simulator;
  gboolean nothing_written; /* Even a right run leaves every output as it was. */
  gboolean could_not_run;   /* An experiment failed for a cause such as a full disk. */
  gboolean is_simulated;    /* The device has no hardware whose health could be tested. */
  gboolean lacks_device;    /* It is known only from a trace. */
  gboolean lacks_source;    /* A program is SPIR-V, which can be neither checked nor rewritten. */
} FlEvidence;

/* Adds what a later experiment found. */
void fl_evidence_add (FlEvidence *self, const FlEvidence *more);

/* Whether the kernel has defects, and they can explain every wrong cell. */
gboolean fl_evidence_is_settled_by_defects (const FlEvidence *self);

/* As far as the check can be trusted. */
FlCoverage fl_evidence_get_coverage (const FlEvidence *self);

/* Of the whole device. */
FlHealth fl_evidence_get_health (const FlEvidence *self);

typedef struct {
  FlVerdictKind kind;
  FlCauses causes;
  FlDoubt doubt;
} FlVerdict;

FlVerdict fl_verdict_draw (const FlEvidence *evidence);

/* The set is not empty. */
static inline FlCause
fl_causes_first (FlCauses causes)
{
  return g_bit_nth_lsf (causes, -1);
}
