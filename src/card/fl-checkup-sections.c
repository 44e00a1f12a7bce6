#include "fl-checkup-sections.h"

#include "fl-checkup-advice.h"
#include "fl-duration.h"
#include "fl-sensor-words.h"
#include "fl-temperature-limit.h"
#include "fl-text.h"

#include <glib/gi18n.h>

const char *
fl_checkup_section_id (FlCheckupSection section)
{
  static const char *const ids[] = {
    [FL_SECTION_FAILED] = "failed",
    [FL_SECTION_NEXT_STEPS] = "next_steps",
    [FL_SECTION_COVERED] = "covered",
    [FL_SECTION_HEAT] = "heat",
  };

  return ids[section];
}

const char *
fl_checkup_section_title (FlCheckupSection section)
{
  static const char *const titles[] = {
    [FL_SECTION_FAILED] = N_ ("What failed"),
    [FL_SECTION_NEXT_STEPS] = N_ ("What to try next"),
    [FL_SECTION_COVERED] = N_ ("What was covered"),
    [FL_SECTION_HEAT] = N_ ("How hot it got"),
  };

  return _ (titles[section]);
}

static char *
describe_first_error (const FlCheckupTest *test)
{
  g_autofree char *time = fl_format_duration (test->fault_seconds);

  if (!fl_temperature_limit_has_sensor (&test->fault_sensors))
    return g_strdup_printf (_ ("The first error came %s into the check-up."), time);
  return g_strdup_printf (_ ("The first error came %s into the check-up, at %d °C."), time,
                          fl_temperature_limit_get_celsius (&test->fault_sensors));
}

/* NULL if it has not failed. */
static char *
describe_failure (const FlCheckupTest *test)
{
  g_autofree char *count = fl_format_count (test->cells_wrong);
  g_autofree char *first_error = describe_first_error (test);
  GString *text;

  if (test->cells_wrong == 0 && !test->driver_failed)
    return NULL;
  if (test->cells_wrong == 0)
    return g_strdup_printf (_ ("“%s” did not finish. %s"), _ (test->title), test->message);

  text = g_string_new (NULL);
  g_string_printf (text,
                   ngettext ("“%s” gave %s wrong value.", "“%s” gave %s wrong values.",
                             fl_plural (test->cells_wrong)),
                   _ (test->title), count);
  if (*test->pattern != '\0')
    fl_text_add_sentence (text, "%s", test->pattern);
  fl_text_add_sentence (text, "%s", first_error);
  if (test->driver_failed)
    fl_text_add_sentence (text, "%s", test->message);
  return g_string_free (text, FALSE);
}

/* Takes over @paragraph, which may be NULL. */
static void
add (GPtrArray *paragraphs, char *paragraph)
{
  if (paragraph != NULL)
    g_ptr_array_add (paragraphs, paragraph);
}

static void
write_failed (GPtrArray *paragraphs, const FlCheckupDevice *device)
{
  for (FlCheckupKind kind = FL_CHECKUP_SCENARIO; kind <= FL_CHECKUP_MEMORY; kind++)
    for (guint i = 0; i < device->n_tests; i++)
      if (device->tests[i].kind == kind)
        add (paragraphs, describe_failure (&device->tests[i]));
  add (paragraphs, fl_sensor_summary_describe_ecc (&device->sensors));
}

static char *
describe_scenarios (const FlCheckupDevice *device)
{
  guint all = 0, checked = 0;
  guint64 cells = 0;
  g_autofree char *values = NULL;
  GString *text;

  for (guint i = 0; i < device->n_tests; i++) {
    const FlCheckupTest *test = &device->tests[i];

    if (test->kind != FL_CHECKUP_SCENARIO)
      continue;
    all++;
    checked += test->cells_checked > 0;
    cells += test->cells_checked;
  }
  if (checked == 0)
    return g_strdup (_ ("No calculations were checked."));
  values = fl_format_large_count (cells);
  text = g_string_new (NULL);
  fl_text_add_sentence (
      text, ngettext ("Calculations: %u of %u scenario.", "Calculations: %u of %u scenarios.", all),
      checked, all);
  fl_text_add_sentence (text,
                        ngettext ("%s value was compared with the CPU’s.",
                                  "%s values were compared with the CPU’s.", fl_plural (cells)),
                        values);
  return g_string_free (text, FALSE);
}

static char *
describe_burn (const FlCheckupTest *test)
{
  g_autofree char *duration = fl_format_duration (test->seconds);

  if (test->cells_checked == 0)
    return g_strdup (_ ("The device was not tested at full power."));
  return g_strdup_printf (_ ("Burn: %s at full power, with every result checked."), duration);
}

static char *
describe_memory (const FlCheckupDevice *device, const FlCheckupTest *test)
{
  g_autofree char *duration = fl_format_duration (test->seconds);
  g_autofree char *tested = fl_format_bytes (test->bytes_tested);
  g_autofree char *all = fl_format_bytes (device->memory_bytes);

  if (test->bytes_tested == 0)
    return g_strdup (_ ("The memory was not tested."));
  return g_strdup_printf (_ ("Memory: %s of %s, written and read back for %s."), tested, all,
                          duration);
}

static void
write_covered (GPtrArray *paragraphs, const FlCheckupDevice *device)
{
  add (paragraphs, describe_scenarios (device));
  for (guint i = 0; i < device->n_tests; i++)
    if (device->tests[i].kind == FL_CHECKUP_BURN)
      add (paragraphs, describe_burn (&device->tests[i]));
  for (guint i = 0; i < device->n_tests; i++)
    if (device->tests[i].kind == FL_CHECKUP_MEMORY)
      add (paragraphs, describe_memory (device, &device->tests[i]));
  for (guint i = 0; i < device->n_tests; i++) {
    const FlCheckupTest *test = &device->tests[i];
    gboolean could_not_run = test->status == FL_STATUS_UNSUPPORTED ||
                             (test->status == FL_STATUS_ERROR && !test->driver_failed);

    if (could_not_run)
      add (paragraphs,
           g_strdup_printf (_ ("“%s” could not run. %s"), _ (test->title), test->message));
  }
}

static void
write_heat (GPtrArray *paragraphs, const FlCheckupRecord *record, const FlCheckupDevice *device)
{
  const FlSensorReading *peak = &device->sensors.peak;

  if (fl_temperature_limit_has_sensor (peak))
    add (paragraphs,
         g_strdup_printf (_ ("It reached %d °C. The limit was set to %d °C."),
                          fl_temperature_limit_get_celsius (peak), record->limit_celsius));
  else
    add (paragraphs, g_strdup (_ ("The temperature of this device could not be read.")));
  if (fl_sensor_reading_has (peak, FL_SENSOR_POWER) ||
      fl_sensor_reading_has (peak, FL_SENSOR_CORE_CLOCK))
    add (paragraphs, fl_sensor_summary_describe_peak (&device->sensors));
  add (paragraphs, fl_throttling_explain (peak->values[FL_SENSOR_THROTTLING]));
}

GPtrArray *
fl_checkup_section_write (FlCheckupSection section, const FlCheckupRecord *record, guint index)
{
  const FlCheckupDevice *device = &record->devices[index];
  GPtrArray *paragraphs = g_ptr_array_new_with_free_func (g_free);

  if (section == FL_SECTION_FAILED)
    write_failed (paragraphs, device);
  else if (section == FL_SECTION_NEXT_STEPS)
    fl_checkup_advise (paragraphs, record, index);
  else if (section == FL_SECTION_COVERED)
    write_covered (paragraphs, device);
  else
    write_heat (paragraphs, record, device);
  return paragraphs;
}
