#include "fl-memtest-report.h"

#include "fl-pool.h"
#include "fl-sensor-words.h"
#include "fl-text.h"

#include <glib/gi18n.h>

#define PRINTED_ERRORS 5
#define LISTED_ERRORS 16

/* It holds for the errors from that frame on, up to the next such entry. */
typedef struct {
  guint32 frame;
  FlSensorReading reading;
} KeptReading;

FlMemtestReport *
fl_memtest_report_copy (const FlMemtestReport *self)
{
  if (self->records != NULL) {
    g_bytes_ref (self->tile_words);
    g_bytes_ref (self->records);
  }
  if (self->readings != NULL)
    g_bytes_ref (self->readings);
  return g_memdup2 (self, sizeof *self);
}

void
fl_memtest_report_clear (FlMemtestReport *self)
{
  g_clear_pointer (&self->tile_words, g_bytes_unref);
  g_clear_pointer (&self->records, g_bytes_unref);
  g_clear_pointer (&self->readings, g_bytes_unref);
}

void
fl_memtest_report_free (FlMemtestReport *self)
{
  fl_memtest_report_clear (self);
  g_free (self);
}

static guint64
count_in_tile (const FlMemtestReport *self, gsize tile)
{
  return self->tile_words != NULL ? ((const guint64 *) fl_block_data (self->tile_words))[tile] : 0;
}

guint
fl_memtest_report_get_errors (const FlMemtestReport *self, gsize tile, FlMemoryError *errors,
                              guint room)
{
  const FlMemoryError *records = self->records != NULL ? fl_block_data (self->records) : NULL;
  gsize first = tile < FL_MAP_TILES ? tile : 0, end = MIN (tile + 1, FL_MAP_TILES);
  guint count = 0;

  for (gsize i = first * FL_TILE_SLOTS; records != NULL && i < end * FL_TILE_SLOTS && count < room;
       i++)
    if (records[i].frame != 0)
      errors[count++] = records[i];
  return count;
}

static FlSensorReading
find_reading (const FlMemtestReport *self, guint32 frame)
{
  gsize size_bytes = 0;
  const KeptReading *kept =
      self->readings != NULL ? g_bytes_get_data (self->readings, &size_bytes) : NULL;

  for (gsize i = size_bytes / sizeof *kept; i > 0; i--)
    if (kept[i - 1].frame <= frame)
      return kept[i - 1].reading;
  return (FlSensorReading){ 0 };
}

void
fl_memtest_report_keep_reading (FlMemtestReport *self, guint32 frame, FlSensorReading reading)
{
  FlSensorReading latest = find_reading (self, frame);
  KeptReading entry = { .frame = frame, .reading = reading };
  GByteArray *entries;

  if (memcmp (&latest, &reading, sizeof reading) == 0)
    return;
  /* This copies the entries if a frame on show still has them. */
  entries = self->readings != NULL ? g_bytes_unref_to_array (self->readings) : g_byte_array_new ();
  g_byte_array_append (entries, (const guint8 *) &entry, sizeof entry);
  self->readings = g_byte_array_free_to_bytes (entries);
}

FlSensorReading
fl_memtest_report_get_reading (const FlMemtestReport *self, const FlMemoryError *error)
{
  return find_reading (self, error->frame);
}

guint64
fl_memtest_report_count_lapses (const FlMemtestReport *self)
{
  return self->launches_lost + self->canaries_missed + self->false_records;
}

/* Says nothing of a count of 0. */
static void
add_count (GString *text, guint64 count, const char *format)
{
  g_autofree char *number = fl_format_count (count);

  if (count > 0)
    fl_text_add_sentence (text, format, number);
}

char *
fl_memtest_report_read (const FlMemtestReport *self, gboolean planted)
{
  /* With launches going missing, wrong words say nothing about the memory. */
  gboolean checker_is_sound = fl_memtest_report_count_lapses (self) == 0;
  g_autofree char *bits = fl_bit_stats_read (&self->bits, !planted && checker_is_sound);
  GString *text = g_string_new (NULL);

  if (self->wrong_words == 0 && checker_is_sound)
    g_string_append (text, _ ("No word has been wrong."));
  else if (planted)
    g_string_append (text, _ ("This fault was planted."));
  add_count (text, self->launches_lost, _ ("Checking launches that did not do their work: %s."));
  add_count (text, self->canaries_missed,
             _ ("Bits flipped to test the checker, which it missed: %s."));
  add_count (text, self->false_records, _ ("Errors that the checker reported wrongly: %s."));
  add_count (text, self->words_missed, _ ("Wrong words that only the CPU saw: %s."));
  if (*bits != '\0')
    fl_text_add_sentence (text, "%s", bits);
  return g_string_free (text, FALSE);
}

char *
fl_memtest_report_describe_coverage (const FlMemtestReport *self)
{
  g_autofree char *tested = fl_format_bytes (self->tested_bytes);
  g_autofree char *total = fl_format_bytes (self->total_bytes);
  g_autofree char *wanted = fl_format_bytes (self->wanted_bytes);

  if (self->total_bytes < self->wanted_bytes)
    return g_strdup_printf (_ ("%s of %s covered (%s was asked for)"), tested, total, wanted);
  return g_strdup_printf (_ ("%s of %s covered"), tested, total);
}

char *
fl_memtest_report_describe_tile (const FlMemtestReport *self, gsize tile)
{
  guint64 start = tile * self->tile_bytes, count = count_in_tile (self, tile);
  g_autofree char *number = fl_format_count (count);

  if (start >= self->total_bytes)
    return g_strdup (_ ("Beyond the tested memory"));
  return g_strdup_printf (
      ngettext ("0x%llx to 0x%llx: %s wrong word", "0x%llx to 0x%llx: %s wrong words",
                fl_plural (count)),
      (unsigned long long) start,
      (unsigned long long) MIN (start + self->tile_bytes, self->total_bytes) - 1, number);
}

const FlMemtestReport *
fl_memtest_report_of_frame (const FlFrame *frame)
{
  return frame->details_type == &fl_memtest_report_type ? frame->details : NULL;
}

static gsize
get_size (const FlFrame *frame)
{
  const FlMemtestReport *self = frame->details;

  return self->records != NULL ? g_bytes_get_size (self->records) : 0;
}

static char *
describe_cell (const FlFrame *frame, gsize cell)
{
  return fl_memtest_report_describe_tile (frame->details, cell);
}

static char *
describe_progress (const FlFrame *frame)
{
  const FlMemtestReport *self = frame->details;
  g_autofree char *coverage = fl_memtest_report_describe_coverage (self);

  return g_strdup_printf (_ ("%s · %.1f GB/s"), coverage,
                          (double) self->moved_bytes / 1e9 / frame->totals.seconds);
}

static char *
describe_details (const FlFrame *frame)
{
  const FlMemtestReport *self = frame->details;
  g_autofree char *progress = describe_progress (frame);
  g_autofree char *reading = fl_memtest_report_read (self, frame->totals.plant != FL_PLANT_NONE);
  FlMemoryError errors[PRINTED_ERRORS];
  guint count = fl_memtest_report_get_errors (self, FL_MAP_TILES, errors, PRINTED_ERRORS);
  GString *text = g_string_new (NULL);

  g_string_append_printf (text, "%s\n", progress);
  if (frame->totals.cells_wrong > 0)
    g_string_append_printf (text, "%s\n", reading);
  for (guint i = 0; i < count; i++) {
    FlSensorReading sensors = fl_memtest_report_get_reading (self, &errors[i]);
    g_autofree char *readings = fl_sensor_reading_describe (&sensors);

    g_string_append_printf (text,
                            _ ("  0x%010llx: expected %08x, read %08x, then %08x (frame %u)\n"),
                            (unsigned long long) errors[i].address, errors[i].expected,
                            errors[i].actual, errors[i].second_read, errors[i].frame);
    if (readings != NULL)
      g_string_append_printf (text, "    %s\n", readings);
  }
  return g_string_free (text, FALSE);
}

static GVariant *
list_errors (const FlMemtestReport *self)
{
  FlMemoryError errors[LISTED_ERRORS];
  guint count = fl_memtest_report_get_errors (self, FL_MAP_TILES, errors, LISTED_ERRORS);
  GVariantBuilder list;

  g_variant_builder_init (&list, G_VARIANT_TYPE ("aa{sv}"));
  for (guint i = 0; i < count; i++) {
    FlSensorReading sensors = fl_memtest_report_get_reading (self, &errors[i]);

    g_variant_builder_open (&list, G_VARIANT_TYPE_VARDICT);
    fl_members_add_count (&list, "address", errors[i].address);
    fl_members_add_count (&list, "expected", errors[i].expected);
    fl_members_add_count (&list, "actual", errors[i].actual);
    fl_members_add_count (&list, "second_read", errors[i].second_read);
    fl_members_add_count (&list, "frame", errors[i].frame);
    g_variant_builder_add (&list, "{sv}", "sensors", fl_sensor_reading_to_member (&sensors));
    g_variant_builder_close (&list);
  }
  return g_variant_builder_end (&list);
}

static void
add_counts (GVariantBuilder *members, const char *key, const guint64 *counts, gsize length)
{
  g_variant_builder_add (
      members, "{sv}", key,
      g_variant_new_fixed_array (G_VARIANT_TYPE_UINT64, counts, length, sizeof *counts));
}

static void
add_members (const FlFrame *frame, GVariantBuilder *members)
{
  const FlMemtestReport *self = frame->details;
  const FlBitStats *bits = &self->bits;
  g_autofree char *reading = fl_memtest_report_read (self, frame->totals.plant != FL_PLANT_NONE);
  GVariantBuilder memory;

  g_variant_builder_init (&memory, G_VARIANT_TYPE_VARDICT);
  fl_members_add_count (&memory, "bytes_wanted", self->wanted_bytes);
  fl_members_add_count (&memory, "bytes_allocated", self->total_bytes);
  fl_members_add_count (&memory, "bytes_audited", self->audited_bytes);
  fl_members_add_count (&memory, "passes", self->passes);
  fl_members_add_count (&memory, "words_wrong", self->wrong_words);
  fl_members_add_count (&memory, "words_examined", self->bits.examined);
  fl_members_add_count (&memory, "words_missed", self->words_missed);
  fl_members_add_count (&memory, "canaries_caught", self->canaries_caught);
  fl_members_add_count (&memory, "canaries_missed", self->canaries_missed);
  fl_members_add_count (&memory, "launches_lost", self->launches_lost);
  fl_members_add_count (&memory, "false_reports", self->false_records);
  add_counts (&memory, "flips_by_bit", bits->by_position, G_N_ELEMENTS (bits->by_position));
  add_counts (&memory, "words_by_flips", bits->by_count, G_N_ELEMENTS (bits->by_count));
  fl_members_add_text (&memory, "reading", reading);
  g_variant_builder_add (&memory, "{sv}", "errors", list_errors (self));
  g_variant_builder_add (members, "{sv}", "memory", g_variant_builder_end (&memory));
}

/* The map's values are counts, so the bits come from the records. */
static char *
read_pattern (const FlFrame *frame, const FlDiff *map, FlPatternKind *kind)
{
  const FlMemtestReport *self = frame->details;
  FlPattern pattern = { .shape = fl_shape_find (map), .bit = -1 };
  g_autofree char *shape = NULL;

  if (self->bits.many_addresses)
    pattern.bit = fl_bit_stats_find_lone_bit (&self->bits);
  pattern.kind = pattern.bit >= 0 ? FL_PATTERN_BIT : pattern.shape.kind;
  shape = fl_pattern_describe (&pattern, map->buffer, &(FlOwners){ 0 }, NULL);
  *kind = pattern.kind;
  return g_strdup_printf (_ ("On the map: %s"), shape);
}

const FlDetailsType fl_memtest_report_type = {
  .copy = (GBoxedCopyFunc) fl_memtest_report_copy,
  .free = (GDestroyNotify) fl_memtest_report_free,
  .get_size = get_size,
  .count_title = N_ ("Wrong words"),
  .describe_cell = describe_cell,
  .describe_progress = describe_progress,
  .describe_details = describe_details,
  .add_members = add_members,
  .read_pattern = read_pattern,
};
