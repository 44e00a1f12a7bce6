#include "fl-history.h"
#include "fl-memtest-report.h"

#define TIMELINE_BINS 240

static FlSensorReading
at_celsius (int celsius)
{
  FlSensorReading reading = { 0 };

  fl_sensor_reading_set (&reading, FL_SENSOR_TEMPERATURE, celsius);
  return reading;
}

static int
celsius_of_error (const FlMemtestReport *report, guint32 frame)
{
  FlSensorReading reading =
      fl_memtest_report_get_reading (report, &(FlMemoryError){ .frame = frame });

  return fl_sensor_reading_is_empty (&reading) ? -1 : reading.values[FL_SENSOR_TEMPERATURE];
}

static void
test_memory_errors (void)
{
  FlMemtestReport report = { 0 };
  FlMemtestReport *earlier;

  fl_memtest_report_keep_reading (&report, 2, (FlSensorReading){ 0 });
  fl_memtest_report_keep_reading (&report, 5, at_celsius (60));
  fl_memtest_report_keep_reading (&report, 6, at_celsius (60));
  earlier = fl_memtest_report_copy (&report);
  fl_memtest_report_keep_reading (&report, 9, at_celsius (85));
  fl_memtest_report_keep_reading (&report, 12, (FlSensorReading){ 0 });

  g_assert_cmpint (celsius_of_error (&report, 2), ==, -1);
  g_assert_cmpint (celsius_of_error (&report, 5), ==, 60);
  g_assert_cmpint (celsius_of_error (&report, 6), ==, 60);
  g_assert_cmpint (celsius_of_error (&report, 9), ==, 85);
  g_assert_cmpint (celsius_of_error (&report, 12), ==, -1);
  g_assert_cmpint (celsius_of_error (earlier, 6), ==, 60);
  fl_memtest_report_free (earlier);
  fl_memtest_report_clear (&report);
}

static void
test_merge (void)
{
  FlSensorSummary first = { .new_ecc_corrected = 2 }, second = { .new_ecc_corrected = 3 };
  FlSensorReading hot = at_celsius (90), cool = at_celsius (50);

  fl_sensor_reading_set (&hot, FL_SENSOR_THROTTLING, FL_THROTTLING_HEAT);
  fl_sensor_reading_set (&cool, FL_SENSOR_THROTTLING, FL_THROTTLING_POWER_LIMIT);
  fl_sensor_summary_add (&first, &hot);
  fl_sensor_summary_add (&second, &cool);
  second.first_error = cool;
  fl_sensor_summary_merge (&first, &second);
  fl_sensor_summary_merge (&first, &(FlSensorSummary){ 0 });

  g_assert_cmpint (first.peak.values[FL_SENSOR_TEMPERATURE], ==, 90);
  g_assert_cmpint (first.peak.values[FL_SENSOR_THROTTLING], ==,
                   FL_THROTTLING_HEAT | FL_THROTTLING_POWER_LIMIT);
  g_assert_cmpint (first.last.values[FL_SENSOR_TEMPERATURE], ==, 50);
  g_assert_cmpint (first.first_error.values[FL_SENSOR_TEMPERATURE], ==, 50);
  g_assert_cmpuint (first.new_ecc_corrected, ==, 5);
  g_assert_false (fl_sensor_reading_has (&first.peak, FL_SENSOR_POWER));
}

static void
add_frame (FlHistory *history, guint64 number, FlSensorReading reading)
{
  fl_history_add (history, &(FlFrame){ .number = number, .sensors = reading });
}

static void
test_timeline (void)
{
  g_autofree FlHistory *history = g_new0 (FlHistory, 1);
  FlTimeline *timeline = &history->timeline;
  guint64 frames = (guint64) 2 * TIMELINE_BINS;

  /* One hot frame outlasts the merging of bins, and a gap stays a gap. */
  for (guint64 number = 1; number <= frames; number++)
    add_frame (history, number,
               number <= 2 ? (FlSensorReading){ 0 } : at_celsius (number == 21 ? 80 : 50));
  g_assert_cmpuint (fl_timeline_count_bins (timeline), ==, TIMELINE_BINS);
  g_assert_true (fl_sensor_reading_is_empty (&timeline->sensors[0]));
  for (guint bin = 1; bin < TIMELINE_BINS; bin++)
    g_assert_cmpint (timeline->sensors[bin].values[FL_SENSOR_TEMPERATURE], ==, bin == 10 ? 80 : 50);

  /* A hang of an hour, in which the card is hottest in the middle. */
  for (int seconds = 1; seconds <= 3600; seconds++) {
    FlSensorReading reading = at_celsius (seconds == 1800 ? 99 : 60);

    fl_timeline_add_waiting (timeline, seconds, &reading);
  }
  g_assert_cmpuint (timeline->n_waiting, ==, 3600 / 64 + 1);
  g_assert_cmpuint (fl_timeline_count_slots (timeline), ==, TIMELINE_BINS + timeline->n_waiting);
  for (guint bin = 0; bin < timeline->n_waiting; bin++)
    g_assert_cmpint (timeline->waiting[bin].values[FL_SENSOR_TEMPERATURE], ==,
                     bin == 1800 / 64 ? 99 : 60);

  add_frame (history, frames + 1, at_celsius (55));
  g_assert_cmpuint (timeline->n_waiting, ==, 0);
  g_assert_cmpint (timeline->sensors[TIMELINE_BINS / 2].values[FL_SENSOR_TEMPERATURE], ==, 99);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/sensors/memory-errors", test_memory_errors);
  g_test_add_func ("/sensors/merge", test_merge);
  g_test_add_func ("/sensors/timeline", test_timeline);
  return g_test_run ();
}
