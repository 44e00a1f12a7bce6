#include "fl-history.h"
#include "fl-memtest-report.h"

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

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/sensors/memory-errors", test_memory_errors);
  g_test_add_func ("/sensors/merge", test_merge);
  return g_test_run ();
}
