/* How a check-up shares its time, and how it keeps its temperatures. */
#include "fl-checkup-record.h"
#include "fl-workloads.h"

#define NIGHT_SECONDS (8 * 3600)

static guint
find_test (FlCheckupKind kind)
{
  guint test = 0;

  while (fl_checkup_kind_of (fl_workloads[test]) != kind)
    test++;
  return test;
}

typedef struct {
  double seconds;
  double seconds_by_kind[FL_CHECKUP_MEMORY + 1];
  guint steps_by_kind[FL_CHECKUP_MEMORY + 1];
} Course;

/* Each step takes @delay_seconds longer than planned. Tests of the kinds in @failing, a bit for
 * each, fail when they first run. */
static Course
follow_plan (double seconds, double delay_seconds, guint failing)
{
  g_autoptr (FlCheckupPlan) plan = fl_checkup_plan_new (fl_workloads, seconds);
  FlCheckupKind previous = FL_CHECKUP_SCENARIO;
  Course course = { 0 };
  FlCheckupStep step;

  while (fl_checkup_plan_next (plan, seconds - course.seconds, &step)) {
    FlCheckupKind kind = fl_checkup_kind_of (fl_workloads[step.test]);

    if (kind == FL_CHECKUP_MEMORY && failing == 0)
      g_assert_cmpint (previous, ==, FL_CHECKUP_BURN);
    previous = kind;
    course.seconds += step.seconds + delay_seconds;
    course.seconds_by_kind[kind] += step.seconds;
    course.steps_by_kind[kind]++;
    if ((failing & (1u << kind)) != 0)
      fl_checkup_plan_drop (plan, step.test);
  }
  return course;
}

static void
test_lengths (void)
{
  static const struct {
    double seconds;
    guint rounds;
  } lengths[] = { { 60, 1 }, { 900, 3 }, { NIGHT_SECONDS, 24 } };

  for (guint i = 0; i < G_N_ELEMENTS (lengths); i++) {
    Course course = follow_plan (lengths[i].seconds, 1, 0);

    g_assert_cmpfloat_with_epsilon (course.seconds, lengths[i].seconds + 1, 0.01);
    g_assert_cmpuint (course.steps_by_kind[FL_CHECKUP_MEMORY], ==, lengths[i].rounds);
    g_assert_cmpfloat (course.seconds_by_kind[FL_CHECKUP_BURN], >, 0.35 * lengths[i].seconds);
    g_assert_cmpfloat (course.seconds_by_kind[FL_CHECKUP_MEMORY], >, 0.2 * lengths[i].seconds);
  }
}

static void
test_brief_and_late (void)
{
  Course brief = follow_plan (0, 0, 0);
  Course late = follow_plan (60, 100, 0);

  g_assert_cmpfloat_with_epsilon (brief.seconds, 8 * 2.5, 0.01);
  g_assert_cmpfloat (late.seconds_by_kind[FL_CHECKUP_BURN], >, 10);
}

static void
test_failures (void)
{
  guint burn = 1u << FL_CHECKUP_BURN;
  guint memory = 1u << FL_CHECKUP_MEMORY;
  Course without_burn = follow_plan (NIGHT_SECONDS, 0, burn);
  Course without_both = follow_plan (NIGHT_SECONDS, 0, burn | memory);
  g_autoptr (FlCheckupPlan) plan = fl_checkup_plan_new (fl_workloads, 900);

  g_assert_cmpuint (without_burn.steps_by_kind[FL_CHECKUP_BURN], ==, 1);
  g_assert_cmpfloat_with_epsilon (without_burn.seconds, NIGHT_SECONDS, 0.01);
  g_assert_cmpuint (without_both.steps_by_kind[FL_CHECKUP_MEMORY], ==, 1);
  g_assert_cmpfloat (without_both.seconds, <, 3600);

  fl_checkup_plan_drop (plan, find_test (FL_CHECKUP_SCENARIO));
  g_assert_false (fl_checkup_plan_repeats (plan, find_test (FL_CHECKUP_SCENARIO)));
  g_assert_true (fl_checkup_plan_repeats (plan, find_test (FL_CHECKUP_BURN)));
}

/* One second's peak outlasts a night, and an hour without a sensor stays empty. */
static void
test_temperatures (void)
{
  FlCheckupDevice device = { 0 };
  guint peak_period;

  for (int second = 0; second < NIGHT_SECONDS; second++) {
    device.seconds = second;
    if (second / 3600 != 5)
      fl_checkup_device_add_temperature (&device, second == 1000 ? 88 : 60);
  }
  peak_period = (guint) (1000 / device.seconds_per_temperature);
  g_assert_cmpfloat (device.seconds_per_temperature, ==, 256);
  g_assert_cmpuint (device.n_temperatures, ==, 113);
  g_assert_cmpint (device.temperatures[peak_period], ==, 88);
  g_assert_cmpint (device.temperatures[peak_period + 1], ==, 60);
  g_assert_cmpint (device.temperatures[(5 * 3600 + 1800) / 256], ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/checkup/lengths", test_lengths);
  g_test_add_func ("/checkup/brief-and-late", test_brief_and_late);
  g_test_add_func ("/checkup/failures", test_failures);
  g_test_add_func ("/checkup/temperatures", test_temperatures);
  return g_test_run ();
}
