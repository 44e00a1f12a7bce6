#include "fl-experiment-table.h"

#define C(name) FL_CAUSES (FL_CAUSE_##name)
#define HEALTHY .memory_health = FL_HEALTH_GOOD, .compute_health = FL_HEALTH_GOOD
#define CLEAN .coverage = FL_COVERED_ALL, HEALTHY
#define WRONG .result = FL_RESULT_WRONG, .was_wrong = TRUE, .repeatable = TRUE
#define DOUBT(name)                                                                                \
  {                                                                                                \
    FL_VERDICT_INCONCLUSIVE, 0, FL_DOUBT_##name                                                    \
  }

static const struct {
  FlEvidence evidence;
  FlVerdict verdict;
} table[] = {
  { { 0 }, DOUBT (NO_REFERENCE) },
  { { CLEAN, .result = FL_RESULT_IDENTICAL }, { FL_VERDICT_NONE } },
  { { .result = FL_RESULT_IDENTICAL }, DOUBT (UNCHECKED) },
  { { CLEAN, .result = FL_RESULT_IDENTICAL, .has_ecc_error = TRUE }, DOUBT (ECC) },
  { { CLEAN, WRONG, .confirmations = 2, .has_ecc_error = TRUE }, DOUBT (ECC) },
  { { CLEAN, WRONG, .broken_hardware = C (MEMORY), .has_ecc_error = TRUE },
    { FL_VERDICT_HARDWARE, C (MEMORY) } },
  { { CLEAN, .result = FL_RESULT_IDENTICAL, .was_wrong = TRUE }, DOUBT (GONE) },
  { { CLEAN, .result = FL_RESULT_IDENTICAL, .nothing_written = TRUE }, DOUBT (NOTHING_WRITTEN) },
  { { CLEAN, .result = FL_RESULT_IDENTICAL, .could_not_run = TRUE }, DOUBT (COULD_NOT_RUN) },
  { { CLEAN, WRONG, .confirmations = 2, .could_not_run = TRUE }, DOUBT (COULD_NOT_RUN) },
  { { .coverage = FL_COVERED_ALL, .result = FL_RESULT_IDENTICAL }, DOUBT (UNHEALTHY) },
  { { .coverage = FL_COVERED_ALL, WRONG, .rounding = C (LIBRARY) }, DOUBT (UNHEALTHY) },
  { { .coverage = FL_COVERED_ALL, .result = FL_RESULT_IDENTICAL, .is_simulated = TRUE },
    { FL_VERDICT_NONE } },
  { { .coverage = FL_COVERED_ALL,
      .memory_health = FL_HEALTH_GOOD,
      .compute_health = FL_HEALTH_ODD,
      .result = FL_RESULT_ALLOWED },
    DOUBT (OTHER_FAILURES) },
  { { CLEAN, .result = FL_RESULT_ALLOWED }, { FL_VERDICT_ROUNDING } },
  { { CLEAN, .result = FL_RESULT_IDENTICAL, .defects = C (RACE) | C (UNINITIALISED) },
    { FL_VERDICT_KERNEL, C (RACE) } },
  { { .symptoms = C (OUT_OF_BOUNDS) }, { FL_VERDICT_KERNEL, C (OUT_OF_BOUNDS) } },
  { { .symptoms = C (OUT_OF_BOUNDS), .broken_hardware = C (MEMORY) }, DOUBT (UNCHECKED) },
  { { CLEAN, WRONG, .symptoms = C (OUT_OF_BOUNDS), .confirmations = 2 },
    { FL_VERDICT_COMPILER, C (DRIVER) } },
  { { .ends_nowhere = TRUE }, DOUBT (SLOW) },
  { { .ends_nowhere = TRUE, .group_hangs = TRUE }, { FL_VERDICT_KERNEL, C (HANG) } },
  { { CLEAN, WRONG, .confirmations = 2, .broken_hardware = C (MEMORY) },
    { FL_VERDICT_HARDWARE, C (MEMORY) } },
  { { CLEAN, WRONG, .gap = FL_GAP_REAL }, { FL_VERDICT_KERNEL, C (LOGIC) } },
  { { CLEAN, WRONG, .gap = FL_GAP_ROUNDING }, { FL_VERDICT_ROUNDING, C (ORDER) } },
  { { CLEAN, WRONG, .gap = FL_GAP_UNCLEAR, .confirmations = 2 }, DOUBT (EXPECTATION) },
  { { CLEAN, WRONG, .rounding = C (LIBRARY), .unoptimised_cures = TRUE },
    { FL_VERDICT_ROUNDING, C (LIBRARY) } },
  { { CLEAN, WRONG, .rounding = C (CONTRACTION), .is_beyond_freedom = TRUE },
    DOUBT (EXCESSIVE_ROUNDING) },
  { { CLEAN, WRONG, .rounding = C (FAST_MATH), .is_beyond_freedom = TRUE },
    { FL_VERDICT_ROUNDING, C (FAST_MATH) } },
  { { CLEAN, .result = FL_RESULT_ALLOWED, .was_wrong = TRUE, .is_excused = TRUE },
    { FL_VERDICT_ROUNDING } },
  { { CLEAN, .result = FL_RESULT_ALLOWED, .is_erratic = TRUE }, DOUBT (ERRATIC) },
  { { CLEAN, WRONG, .confirmations = 2, .check_is_void = TRUE }, DOUBT (UNCHECKED) },
  { { CLEAN, WRONG, .confirmations = 2, .defects = C (OUT_OF_BOUNDS) },
    { FL_VERDICT_KERNEL, C (OUT_OF_BOUNDS) } },
  { { CLEAN, WRONG, .confirmations = 2, .defects = C (OUT_OF_BOUNDS), .has_rest = TRUE },
    { FL_VERDICT_COMPILER, C (DRIVER) } },
  { { CLEAN, WRONG, .rounding = C (LIBRARY), .defects = C (CONVERSION), .has_rest = TRUE },
    { FL_VERDICT_KERNEL, C (CONVERSION) } },
  { { CLEAN, WRONG, .unoptimised_cures = TRUE, .confirmations = 1 },
    { FL_VERDICT_COMPILER, C (OPTIMISER) } },
  { { CLEAN, WRONG, .confirmations = 1 }, DOUBT (ONE_REFERENCE) },
  { { CLEAN, WRONG, .confirmations = 2, .freedom = FL_DOUBT_ATOMICS }, DOUBT (ATOMICS) },
  { { CLEAN, .result = FL_RESULT_WRONG, .confirmations = 2 }, DOUBT (ERRATIC) },
  { { WRONG, .coverage = FL_COVERED_ALL, .confirmations = 2 }, DOUBT (UNHEALTHY) },
  { { WRONG, .coverage = FL_COVERED_PART, HEALTHY, .confirmations = 2 }, DOUBT (UNCHECKED) },
  { { CLEAN, .result = FL_RESULT_ALLOWED, .allowed_by = C (FILTERING) },
    { FL_VERDICT_ROUNDING, C (FILTERING) } },
  { { CLEAN, .result = FL_RESULT_WRONG, .allowed_by = C (FILTERING) }, DOUBT (ERRATIC) },
  { { CLEAN, WRONG, .confirmations = 2, .freedom = FL_DOUBT_FILTERING }, DOUBT (FILTERING) },
  { { CLEAN, .result = FL_RESULT_WRONG, .is_erratic = TRUE, .freedom = FL_DOUBT_ROUNDING },
    DOUBT (ERRATIC) },
  { { CLEAN, .result = FL_RESULT_WRONG, .is_erratic = TRUE, .freedom = FL_DOUBT_FILTERING },
    DOUBT (ERRATIC) },
  { { CLEAN, .result = FL_RESULT_WRONG, .is_erratic = TRUE, .freedom = FL_DOUBT_UNKNOWN_CALL },
    DOUBT (UNKNOWN_CALL) },
  { { HEALTHY, .result = FL_RESULT_IDENTICAL, .lacks_source = TRUE }, DOUBT (NO_SOURCE) },
  { { HEALTHY, WRONG, .confirmations = 2, .lacks_source = TRUE }, DOUBT (NO_SOURCE) },
};

static void
test_table (void)
{
  for (guint i = 0; i < G_N_ELEMENTS (table); i++) {
    FlVerdict verdict = fl_verdict_draw (&table[i].evidence);

    g_test_message ("row %u", i);
    g_assert_cmpint (verdict.kind, ==, table[i].verdict.kind);
    g_assert_cmpuint (verdict.causes, ==, table[i].verdict.causes);
    g_assert_cmpint (verdict.doubt, ==, table[i].verdict.doubt);
  }
}

static guint
draw (GRand *dice, guint count)
{
  return g_rand_int_range (dice, 0, (int) count);
}

static void
test_no_accusation_without_grounds (void)
{
  g_autoptr (GRand) dice = g_rand_new_with_seed (6);
  guint seen = 0;

  for (int i = 0; i < 100000; i++) {
    FlEvidence evidence = { .coverage = draw (dice, 4),
                            .defects = draw (dice, 8) ? 0 : C (RACE),
                            .symptoms = draw (dice, 8) ? 0 : C (OUT_OF_BOUNDS),
                            .ends_nowhere = !draw (dice, 8),
                            .group_hangs = draw (dice, 2),
                            .memory_health = draw (dice, 3),
                            .broken_hardware = draw (dice, 8) ? 0 : C (MEMORY),
                            .result = draw (dice, 4),
                            .was_wrong = draw (dice, 2),
                            .repeatable = draw (dice, 2),
                            .confirmations = draw (dice, 3),
                            .gap = draw (dice, 4),
                            .rounding = draw (dice, 4) ? 0 : C (DIVISION),
                            .has_rest = draw (dice, 2),
                            .unoptimised_cures = draw (dice, 2),
                            .freedom = draw (dice, 4) ? 0 : FL_DOUBT_ALIASING,
                            .compute_health = draw (dice, 3) };
    FlVerdictKind kind = fl_verdict_draw (&evidence).kind;

    seen |= 1u << kind;
    if (kind == FL_VERDICT_COMPILER || kind == FL_VERDICT_HARDWARE)
      g_assert_true (evidence.coverage >= FL_COVERED_ENOUGH &&
                     (evidence.defects == 0 || evidence.has_rest));
    if (kind == FL_VERDICT_COMPILER)
      g_assert_true (evidence.repeatable && evidence.confirmations > 0 &&
                     evidence.broken_hardware == 0 && evidence.freedom == FL_DOUBT_NONE);
    if (kind == FL_VERDICT_NONE || kind == FL_VERDICT_ROUNDING)
      g_assert_true (evidence.memory_health == FL_HEALTH_GOOD &&
                     evidence.compute_health == FL_HEALTH_GOOD && evidence.defects == 0);
    if (kind == FL_VERDICT_NONE)
      g_assert_true (evidence.result == FL_RESULT_IDENTICAL && !evidence.was_wrong &&
                     evidence.coverage > FL_COVERED_NOTHING);
  }
  /* Only a whole trace can show a mistake of the host. */
  g_assert_cmpuint (seen, ==, ((2u << FL_VERDICT_INCONCLUSIVE) - 1) & ~(1u << FL_VERDICT_HOST));
}

static void
test_rows_are_complete (void)
{
  g_autoptr (GHashTable) ids = g_hash_table_new (g_str_hash, g_str_equal);

  for (const FlExperiment *row = fl_experiments; row->id != NULL; row++) {
    g_assert_true (g_hash_table_add (ids, (gpointer) row->id));
    g_assert_nonnull (row->run);
    g_assert_true ((row->title != NULL) == (row->describe != NULL));
  }
  g_assert_true (g_hash_table_contains (ids, "witnesses"));
}

static FlCauses
gather_causes (guint64 contraction_ulp, guint64 division_ulp)
{
  FlExperimentResult contraction = { .tried_cause = C (CONTRACTION),
                                     .effect_ulp = contraction_ulp };
  FlExperimentResult division = { .tried_cause = C (DIVISION), .effect_ulp = division_ulp };
  g_autoptr (GPtrArray) results = g_ptr_array_new ();

  g_ptr_array_add (results, &contraction);
  g_ptr_array_add (results, &division);
  return fl_evidence_gather (results).rounding;
}

static void
test_causes_follow_from_effects (void)
{
  g_assert_cmpuint (gather_causes (5, 0), ==, C (CONTRACTION));
  g_assert_cmpuint (gather_causes (5, 9), ==, C (CONTRACTION) | C (DIVISION));
  g_assert_cmpuint (gather_causes (1, 1000), ==, C (DIVISION));
  g_assert_cmpuint (gather_causes (0, 0), ==, C (CONTRACTION) | C (DIVISION));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/verdict/table", test_table);
  g_test_add_func ("/verdict/no-accusation-without-grounds", test_no_accusation_without_grounds);
  g_test_add_func ("/verdict/rows-are-complete", test_rows_are_complete);
  g_test_add_func ("/verdict/causes-follow-from-effects", test_causes_follow_from_effects);
  return g_test_run ();
}
