#include "fl-verdict.h"

#define C(name) FL_CAUSES (FL_CAUSE_##name)
#define CLEAN .coverage = FL_COVERED_ALL, .health = FL_HEALTH_GOOD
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
  { { CLEAN, .result = FL_RESULT_IDENTICAL, .was_wrong = TRUE }, DOUBT (GONE) },
  { { CLEAN, .result = FL_RESULT_IDENTICAL, .nothing_written = TRUE }, DOUBT (NOTHING_WRITTEN) },
  { { CLEAN, .result = FL_RESULT_IDENTICAL, .could_not_run = TRUE }, DOUBT (COULD_NOT_RUN) },
  { { CLEAN, WRONG, .voices = 2, .could_not_run = TRUE }, DOUBT (COULD_NOT_RUN) },
  { { .coverage = FL_COVERED_ALL, .result = FL_RESULT_IDENTICAL }, DOUBT (UNHEALTHY) },
  { { .coverage = FL_COVERED_ALL, WRONG, .rounding = C (LIBRARY) }, DOUBT (UNHEALTHY) },
  { { .coverage = FL_COVERED_ALL, .result = FL_RESULT_IDENTICAL, .is_simulated = TRUE },
    { FL_VERDICT_NONE } },
  { { .coverage = FL_COVERED_ALL, .health = FL_HEALTH_ODD, .result = FL_RESULT_ALLOWED },
    DOUBT (OTHER_FAILURES) },
  { { CLEAN, .result = FL_RESULT_ALLOWED }, { FL_VERDICT_ROUNDING } },
  { { CLEAN, .result = FL_RESULT_IDENTICAL, .defects = C (RACE) | C (UNINITIALISED) },
    { FL_VERDICT_KERNEL, C (RACE) } },
  { { .symptoms = C (OUT_OF_BOUNDS) }, { FL_VERDICT_KERNEL, C (OUT_OF_BOUNDS) } },
  { { .symptoms = C (OUT_OF_BOUNDS), .broken_hardware = C (MEMORY) }, DOUBT (UNCHECKED) },
  { { CLEAN, WRONG, .symptoms = C (OUT_OF_BOUNDS), .voices = 2 },
    { FL_VERDICT_COMPILER, C (DRIVER) } },
  { { .ends_nowhere = TRUE }, DOUBT (SLOW) },
  { { .ends_nowhere = TRUE, .group_hangs = TRUE }, { FL_VERDICT_KERNEL, C (HANG) } },
  { { CLEAN, WRONG, .voices = 2, .broken_hardware = C (MEMORY) },
    { FL_VERDICT_HARDWARE, C (MEMORY) } },
  { { CLEAN, WRONG, .gap = FL_GAP_REAL }, { FL_VERDICT_KERNEL, C (LOGIC) } },
  { { CLEAN, WRONG, .gap = FL_GAP_ROUNDING }, { FL_VERDICT_ROUNDING, C (ORDER) } },
  { { CLEAN, WRONG, .gap = FL_GAP_UNCLEAR, .voices = 2 }, DOUBT (EXPECTATION) },
  { { CLEAN, WRONG, .rounding = C (LIBRARY), .unoptimised_cures = TRUE },
    { FL_VERDICT_ROUNDING, C (LIBRARY) } },
  { { CLEAN, WRONG, .full_forms_cure = TRUE, .voices = 2 },
    { FL_VERDICT_KERNEL, C (IMPLEMENTATION_DEFINED) } },
  { { CLEAN, WRONG, .unoptimised_cures = TRUE, .voices = 1 },
    { FL_VERDICT_COMPILER, C (OPTIMISER) } },
  { { CLEAN, WRONG, .voices = 1 }, DOUBT (ONE_WITNESS) },
  { { CLEAN, WRONG, .voices = 2, .freedom = FL_DOUBT_ATOMICS }, DOUBT (ATOMICS) },
  { { CLEAN, .result = FL_RESULT_WRONG, .voices = 2 }, DOUBT (ERRATIC) },
  { { WRONG, .coverage = FL_COVERED_ALL, .voices = 2 }, DOUBT (UNHEALTHY) },
  { { WRONG, .coverage = FL_COVERED_PART, .health = FL_HEALTH_GOOD, .voices = 2 },
    DOUBT (UNCHECKED) },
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
    FlEvidence evidence = { draw (dice, 4),
                            draw (dice, 8) ? 0 : C (RACE),
                            draw (dice, 8) ? 0 : C (OUT_OF_BOUNDS),
                            !draw (dice, 8),
                            draw (dice, 2),
                            draw (dice, 3),
                            draw (dice, 8) ? 0 : C (MEMORY),
                            draw (dice, 4),
                            draw (dice, 2),
                            draw (dice, 2),
                            draw (dice, 3),
                            draw (dice, 4),
                            draw (dice, 4) ? 0 : C (DIVISION),
                            !draw (dice, 4),
                            draw (dice, 2),
                            draw (dice, 4) ? 0 : FL_DOUBT_OVERFLOW };
    FlVerdictKind kind = fl_verdict_draw (&evidence).kind;

    seen |= 1u << kind;
    if (kind == FL_VERDICT_COMPILER || kind == FL_VERDICT_HARDWARE)
      g_assert_true (evidence.coverage >= FL_COVERED_ENOUGH && evidence.defects == 0);
    if (kind == FL_VERDICT_COMPILER)
      g_assert_true (evidence.repeatable && evidence.voices > 0 && evidence.broken_hardware == 0 &&
                     evidence.freedom == FL_DOUBT_NONE);
    if (kind == FL_VERDICT_NONE || kind == FL_VERDICT_ROUNDING)
      g_assert_cmpint (evidence.health, ==, FL_HEALTH_GOOD);
    if (kind == FL_VERDICT_NONE)
      g_assert_true (evidence.result == FL_RESULT_IDENTICAL && !evidence.was_wrong &&
                     evidence.coverage > FL_COVERED_NOTHING);
  }
  g_assert_cmpuint (seen, ==, (2u << FL_VERDICT_INCONCLUSIVE) - 1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/verdict/table", test_table);
  g_test_add_func ("/verdict/no-accusation-without-grounds", test_no_accusation_without_grounds);
  return g_test_run ();
}
