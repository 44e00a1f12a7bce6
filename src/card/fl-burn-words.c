#include "fl-burn-words.h"

#include "fl-sensor-words.h"
#include "fl-text.h"

#include <glib/gi18n.h>

char *
fl_burn_report_name_tile (const FlBurnReport *self, const FlBurnTile *tile)
{
  return g_strdup_printf (self->has_units ? _ ("Unit %u") : _ ("Work-group %u"), tile->number);
}

char *
fl_burn_report_describe_tile (const FlBurnReport *self, gsize index)
{
  const FlBurnTile *tile;
  g_autofree char *results = NULL;
  g_autofree char *errors = NULL;

  if (index >= self->tiles->len)
    return g_strdup (_ ("Nothing runs here"));
  tile = fl_burn_report_tile (self, index);
  results = fl_format_count (tile->results);
  errors = fl_format_count (tile->errors);
  /* Translators: its number, and two counts of its results. */
  return g_strdup_printf (self->has_units ? _ ("Unit %u: %s checked, %s wrong")
                                          : _ ("Work-group %u: %s checked, %s wrong"),
                          tile->number, results, errors);
}

char *
fl_burn_report_describe_coverage (const FlBurnReport *self)
{
  guint used = fl_burn_report_count_used_tiles (self);
  const char *format;

  if (self->has_units)
    format = ngettext ("%u compute unit was tested.", "%u compute units were tested.", used);
  else
    format = ngettext ("%u work-group was tested. The driver does not tell its compute unit.",
                       "%u work-groups were tested. The driver does not tell their compute units.",
                       used);
  return g_strdup_printf (format, used);
}

static char *
describe_one_tile (const FlBurnReport *self, const FlBurnTile *tile)
{
  g_autofree char *errors = fl_format_count (tile->errors);
  gulong plural = fl_plural (tile->errors);
  const char *format;

  if (self->errors == 1)
    return g_strdup_printf (self->has_units ? _ ("The one error is on unit %u.")
                                            : _ ("The one error is in work-group %u."),
                            tile->number);
  if (!self->has_units)
    format = ngettext ("All %s error is in work-group %u.", "All %s errors are in work-group %u.",
                       plural);
  else if (self->errors_without_tile == 0)
    format = ngettext ("All %s error is on unit %u.", "All %s errors are on unit %u.", plural);
  else
    format = ngettext ("%s error is on unit %u; the unit of the others is not known.",
                       "%s errors are on unit %u; the unit of the others is not known.", plural);
  return g_strdup_printf (format, errors, tile->number);
}

char *
fl_burn_report_describe_errors (const FlBurnReport *self)
{
  const FlBurnTile *worst = fl_burn_report_find_worst_tile (self);
  guint bad_tiles = fl_burn_report_count_bad_tiles (self);
  g_autofree char *errors = fl_format_count (self->errors);
  g_autofree char *most = fl_format_count (worst->errors);
  gulong plural = fl_plural (self->errors);
  const char *format;

  if (self->errors == 0)
    return NULL;
  if (self->errors_missing == self->errors)
    return g_strdup_printf (
        ngettext ("%s work-group left no result.", "%s work-groups left no result.", plural),
        errors);
  if (bad_tiles == 0)
    return g_strdup (_ ("The unit of the errors is not known."));
  if (bad_tiles == 1)
    return describe_one_tile (self, worst);

  if (self->has_units)
    format = ngettext ("The errors are on %u unit. Unit %u has the most: %s of %s.",
                       "The errors are on %u units. Unit %u has the most: %s of %s.", bad_tiles);
  else
    format = ngettext ("The errors are in %u work-group. Work-group %u has the most: %s of %s.",
                       "The errors are in %u work-groups. Work-group %u has the most: %s of %s.",
                       bad_tiles);
  return g_strdup_printf (format, bad_tiles, worst->number, most, errors);
}

/* NULL if no problem has been repeated yet. */
static char *
describe_repeats (const FlBurnReport *self)
{
  guint right = 0;
  guint wrong = 0;
  g_autofree char *right_text = NULL;
  g_autofree char *wrong_text = NULL;

  for (guint i = 0; i < self->n_records; i++) {
    right += self->records[i].right_elsewhere;
    wrong += self->records[i].wrong_elsewhere;
  }
  if (right + wrong == 0)
    return NULL;
  right_text = fl_format_count (right);
  wrong_text = fl_format_count (wrong);
  return g_strdup_printf (
      self->has_units
          ? _ ("The work that failed was repeated on other units: %s right, %s wrong.")
          : _ ("The work that failed was repeated in other work-groups: %s right, %s wrong."),
      right_text, wrong_text);
}

static const char *
explain_spread (const FlBurnReport *self)
{
  static const char *const explanations[] = {
    [FL_BURN_MISSING] = N_ ("The driver may have dropped launches, or reset the device."),
    [FL_BURN_ALIKE] = N_ ("Every work-group gives the same wrong answer. That points to the driver "
                          "or its compiler, and not to a broken part."),
    [FL_BURN_FEW] = N_ ("That is too few to tell the cause; a longer run may."),
    [FL_BURN_ONE_PLACE] = N_ ("All of them used the same part of the memory, so the memory is the "
                              "likely cause. The memory test can confirm that."),
    [FL_BURN_ONE_UNIT] = N_ ("That unit is likely to be faulty, or unstable at this clock."),
    [FL_BURN_ONE_GROUP] = N_ ("The driver may give that work-group to the same faulty unit each "
                              "time, or mishandle it."),
    [FL_BURN_SCATTERED] = N_ ("The same work gets different answers. The usual causes are too "
                              "high a clock, too low a voltage, heat, a weak power supply and bad "
                              "memory."),
  };

  return _ (explanations[fl_burn_report_get_spread (self)]);
}

char *
fl_burn_report_read (const FlBurnReport *self, gboolean planted)
{
  g_autofree char *errors = fl_burn_report_describe_errors (self);
  g_autofree char *repeats = describe_repeats (self);
  const char *cause;

  if (errors == NULL)
    return NULL;
  cause = planted ? _ ("This fault was planted.") : explain_spread (self);
  if (repeats == NULL)
    return g_strjoin (" ", errors, cause, NULL);
  return g_strjoin (" ", errors, repeats, cause, NULL);
}

char *
fl_burn_report_describe_record (const FlBurnReport *self, const FlBurnError *record)
{
  g_autofree char *frame = fl_format_count (record->frame);
  g_autofree char *sensors = fl_sensor_reading_describe (&record->sensors);
  GString *text = g_string_new (NULL);

  g_string_printf (text, _ ("Frame %s"), frame);
  g_string_append_printf (text, " · %s · %s", _ (fl_burn_works[record->launch.work].label),
                          _ (fl_burn_loads[record->load].label));
  if (sensors != NULL)
    g_string_append_printf (text, " · %s", sensors);
  return g_string_free (text, FALSE);
}

char *
fl_burn_report_describe_limit (const FlBurnReport *self)
{
  if (self->has_temperature)
    return g_strdup_printf (_ ("The burn stops at %d °C."), self->limit_celsius);
  return g_strdup_printf (
      _ ("This device’s temperature cannot be read, so the burn cannot stop at %d °C."),
      self->limit_celsius);
}
