/* The burn's report as the details of a frame: its lines of text, and its JSON. */
#include "fl-burn-words.h"
#include "fl-text.h"

#include <glib/gi18n.h>

#define PRINTED_ERRORS 5

const FlBurnReport *
fl_burn_report_of_frame (const FlFrame *frame)
{
  return frame->details_type == &fl_burn_report_type ? frame->details : NULL;
}

static gsize
get_size (const FlFrame *frame)
{
  const FlBurnReport *self = frame->details;

  return sizeof *self + self->tiles->len * sizeof (FlBurnTile);
}

static char *
describe_cell (const FlFrame *frame, gsize cell)
{
  return fl_burn_report_describe_tile (frame->details, cell);
}

static char *
describe_progress (const FlFrame *frame)
{
  const FlBurnReport *self = frame->details;
  g_autofree char *count = fl_format_large_count (self->results);
  g_autofree char *results = g_strdup_printf (
      ngettext ("%s result checked", "%s results checked", fl_plural (self->results)), count);
  g_autofree char *limit = g_strdup_printf (_ ("Stops at %d °C"), self->limit_celsius);

  return g_strjoin (" · ", results, self->has_temperature ? limit : _ ("No temperature sensor"),
                    NULL);
}

static char *
read_report (const FlFrame *frame)
{
  return fl_burn_report_read (frame->details, frame->totals.plant != FL_PLANT_NONE);
}

static char *
describe_details (const FlFrame *frame)
{
  const FlBurnReport *self = frame->details;
  g_autofree char *coverage = fl_burn_report_describe_coverage (self);
  g_autofree char *limit = fl_burn_report_describe_limit (self);
  GString *text = g_string_new (NULL);

  /* Errors that are on the map are told as its pattern. */
  if (self->errors > 0 && fl_burn_report_count_bad_tiles (self) == 0) {
    g_autofree char *reading = read_report (frame);

    g_string_append_printf (text, "%s\n", reading);
  }
  for (guint i = 0; i < MIN (self->n_records, PRINTED_ERRORS); i++) {
    const FlBurnError *record = &self->records[i];
    g_autofree char *line = fl_burn_report_describe_record (self, record);
    g_autofree char *tile = NULL;

    if (record->tile < 0)
      continue;
    tile = fl_burn_report_name_tile (self, fl_burn_report_tile (self, record->tile));
    g_string_append_printf (text, "  %s · %s\n", tile, line);
  }
  g_string_append_printf (text, "%s\n%s\n", coverage, limit);
  return g_string_free (text, FALSE);
}

/* A count, or null. */
static void
add_optional_count (GVariantBuilder *members, const char *key, gboolean is_known, guint64 count)
{
  GVariant *value = is_known ? g_variant_new_uint64 (count) : NULL;

  g_variant_builder_add (members, "{sv}", key, g_variant_new_maybe (G_VARIANT_TYPE_UINT64, value));
}

/* Those with errors. */
static GVariant *
list_bad_tiles (const FlBurnReport *self, const char *key)
{
  GVariantBuilder list = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("aa{sv}"));

  for (guint i = 0; i < self->tiles->len; i++) {
    const FlBurnTile *tile = fl_burn_report_tile (self, i);

    if (tile->errors == 0)
      continue;
    g_variant_builder_open (&list, G_VARIANT_TYPE_VARDICT);
    fl_members_add_count (&list, key, tile->number);
    fl_members_add_count (&list, "errors", tile->errors);
    fl_members_add_count (&list, "results", tile->results);
    g_variant_builder_close (&list);
  }
  return g_variant_builder_end (&list);
}

/* An object if the tiles are of that kind, and otherwise null. */
static GVariant *
summarise_tiles (const FlBurnReport *self, gboolean are_units)
{
  GVariantBuilder members;

  if (self->has_units != are_units)
    return g_variant_new_maybe (G_VARIANT_TYPE_VARDICT, NULL);
  g_variant_builder_init (&members, G_VARIANT_TYPE_VARDICT);
  fl_members_add_count (&members, "tested", fl_burn_report_count_used_tiles (self));
  g_variant_builder_add (&members, "{sv}", "failing",
                         list_bad_tiles (self, are_units ? "unit" : "work_group"));
  fl_members_add_count (&members, "errors_not_traced", self->errors_without_tile);
  return g_variant_builder_end (&members);
}

static GVariant *
list_works (const FlBurnReport *self)
{
  GVariantBuilder list = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("aa{sv}"));

  for (FlBurnWork work = 0; work < FL_BURN_N_WORKS; work++) {
    if (self->results_by_work[work] == 0)
      continue;
    g_variant_builder_open (&list, G_VARIANT_TYPE_VARDICT);
    fl_members_add_text (&list, "work", fl_burn_works[work].id);
    fl_members_add_count (&list, "results", self->results_by_work[work]);
    fl_members_add_count (&list, "errors", self->errors_by_work[work]);
    g_variant_builder_close (&list);
  }
  return g_variant_builder_end (&list);
}

static GVariant *
summarise_repeat (const FlBurnError *record)
{
  GVariantBuilder members;

  if (!record->is_repeated)
    return g_variant_new_maybe (G_VARIANT_TYPE_VARDICT, NULL);
  g_variant_builder_init (&members, G_VARIANT_TYPE_VARDICT);
  fl_members_add_count (&members, "right_here", record->right_here);
  fl_members_add_count (&members, "wrong_here", record->wrong_here);
  fl_members_add_count (&members, "right_elsewhere", record->right_elsewhere);
  fl_members_add_count (&members, "wrong_elsewhere", record->wrong_elsewhere);
  return g_variant_builder_end (&members);
}

static GVariant *
list_records (const FlBurnReport *self)
{
  GVariantBuilder list = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("aa{sv}"));

  for (const FlBurnError *record = self->records; record < self->records + self->n_records;
       record++) {
    gboolean has_unit = self->has_units && record->tile >= 0;

    g_variant_builder_open (&list, G_VARIANT_TYPE_VARDICT);
    fl_members_add_count (&list, "frame", record->frame);
    fl_members_add_text (&list, "work", fl_burn_works[record->launch.work].id);
    fl_members_add_text (&list, "load", fl_burn_loads[record->load].id);
    fl_members_add_count (&list, "work_group", record->group);
    add_optional_count (&list, "unit", has_unit,
                        has_unit ? fl_burn_report_tile (self, record->tile)->number : 0);
    fl_members_add_count (&list, "expected", record->expected.digest + record->expected.tally);
    add_optional_count (&list, "actual", !record->is_missing,
                        record->actual.digest + record->actual.tally);
    g_variant_builder_add (&list, "{sv}", "repeat", summarise_repeat (record));
    g_variant_builder_add (&list, "{sv}", "sensors",
                           fl_sensor_reading_to_member (&record->sensors));
    g_variant_builder_close (&list);
  }
  return g_variant_builder_end (&list);
}

static void
add_members (const FlFrame *frame, GVariantBuilder *members)
{
  static const char *const spread_ids[] = {
    [FL_BURN_NO_ERROR] = NULL,         [FL_BURN_MISSING] = "missing",
    [FL_BURN_ALIKE] = "alike",         [FL_BURN_FEW] = "few",
    [FL_BURN_ONE_PLACE] = "one-place", [FL_BURN_ONE_UNIT] = "one-unit",
    [FL_BURN_ONE_GROUP] = "one-group", [FL_BURN_SCATTERED] = "scattered",
  };
  const FlBurnReport *self = frame->details;
  g_autofree char *reading = read_report (frame);
  GVariantBuilder burn = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_VARDICT);

  fl_members_add_text (&burn, "spread", spread_ids[fl_burn_report_get_spread (self)]);
  fl_members_add_text (&burn, "reading", reading);
  add_optional_count (&burn, "limit_celsius", self->has_temperature, self->limit_celsius);
  g_variant_builder_add (&burn, "{sv}", "works", list_works (self));
  g_variant_builder_add (&burn, "{sv}", "work_groups", summarise_tiles (self, FALSE));
  g_variant_builder_add (&burn, "{sv}", "errors", list_records (self));
  g_variant_builder_add (members, "{sv}", "units", summarise_tiles (self, TRUE));
  g_variant_builder_add (members, "{sv}", "burn", g_variant_builder_end (&burn));
}

/* Neighbours on the map are not neighbours on the chip, so its shapes mean nothing. */
static char *
read_pattern (const FlFrame *frame, const FlDiff *map, FlPatternKind *kind)
{
  const FlBurnReport *self = frame->details;

  if (map->cells_wrong == 1)
    *kind = FL_PATTERN_ISOLATED;
  else if (map->cells_wrong == self->tiles->len)
    *kind = FL_PATTERN_EVERYWHERE;
  else
    *kind = FL_PATTERN_NOISE;
  return read_report (frame);
}

const FlDetailsType fl_burn_report_type = {
  .copy = (GBoxedCopyFunc) fl_burn_report_copy,
  .free = (GDestroyNotify) fl_burn_report_free,
  .get_size = get_size,
  .count_title = N_ ("Wrong results"),
  .describe_cell = describe_cell,
  .describe_progress = describe_progress,
  .describe_details = describe_details,
  .add_members = add_members,
  .read_pattern = read_pattern,
};
