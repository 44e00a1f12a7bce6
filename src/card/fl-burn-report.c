#include "fl-burn-report.h"

#include <math.h>

/* Errors are said to be in one place only if chance would put them there less often than this. */
#define MAX_COINCIDENCE 0.001

FlBurnReport *
fl_burn_report_copy (const FlBurnReport *self)
{
  FlBurnReport *copy = g_memdup2 (self, sizeof *self);

  copy->tiles = g_array_copy (self->tiles);
  return copy;
}

void
fl_burn_report_free (FlBurnReport *self)
{
  g_array_unref (self->tiles);
  g_free (self);
}

void
fl_burn_report_forget (FlBurnReport *self)
{
  *self = (FlBurnReport){ .has_units = self->has_units,
                          .tiles = self->tiles,
                          .load = self->load,
                          .limit_celsius = self->limit_celsius,
                          .has_temperature = self->has_temperature,
                          .works = self->works,
                          .n_places = self->n_places };
  for (guint i = 0; i < self->tiles->len; i++) {
    fl_burn_report_tile (self, i)->results = 0;
    fl_burn_report_tile (self, i)->errors = 0;
  }
}

static int
compare_tiles (gconstpointer a, gconstpointer b)
{
  guint32 one = ((const FlBurnTile *) a)->number;
  guint32 other = ((const FlBurnTile *) b)->number;

  return (one > other) - (one < other);
}

int
fl_burn_report_find_tile (const FlBurnReport *self, guint32 number)
{
  FlBurnTile wanted = { .number = number };
  guint index;

  return g_array_binary_search (self->tiles, &wanted, compare_tiles, &index) ? (int) index : -1;
}

const FlBurnTile *
fl_burn_report_find_worst_tile (const FlBurnReport *self)
{
  const FlBurnTile *worst = fl_burn_report_tile (self, 0);

  for (guint i = 1; i < self->tiles->len; i++)
    if (fl_burn_report_tile (self, i)->errors > worst->errors)
      worst = fl_burn_report_tile (self, i);
  return worst;
}

guint
fl_burn_report_count_used_tiles (const FlBurnReport *self)
{
  guint count = 0;

  for (guint i = 0; i < self->tiles->len; i++)
    count += fl_burn_report_tile (self, i)->results > 0;
  return count;
}

guint
fl_burn_report_count_bad_tiles (const FlBurnReport *self)
{
  guint count = 0;

  for (guint i = 0; i < self->tiles->len; i++)
    count += fl_burn_report_tile (self, i)->errors > 0;
  return count;
}

/* For errors that are all in the same place, to which each has come with that @chance. */
static gboolean
is_beyond_chance (guint64 errors, double chance)
{
  return errors > 1 && pow (chance, (double) errors - 1) < MAX_COINCIDENCE;
}

FlBurnSpread
fl_burn_report_get_spread (const FlBurnReport *self)
{
  const FlBurnTile *worst = fl_burn_report_find_worst_tile (self);
  guint bad_tiles = fl_burn_report_count_bad_tiles (self);
  gboolean is_in_one_place = self->errors_in_first_bad_place == self->errors;
  gboolean is_on_one_tile = bad_tiles == 1;

  if (self->errors == 0)
    return FL_BURN_NO_ERROR;
  if (self->errors_missing == self->errors)
    return FL_BURN_MISSING;
  if (self->errors_missing + self->errors_alike == self->errors)
    return FL_BURN_ALIKE;
  if (is_in_one_place && is_beyond_chance (self->errors, 1.0 / self->n_places))
    return FL_BURN_ONE_PLACE;
  if (is_on_one_tile &&
      is_beyond_chance (worst->errors, (double) worst->results / (double) self->results))
    return self->has_units ? FL_BURN_ONE_UNIT : FL_BURN_ONE_GROUP;
  return is_in_one_place || is_on_one_tile ? FL_BURN_FEW : FL_BURN_SCATTERED;
}
