#include "fl-memtest-report.h"

#include "fl-pool.h"
#include "fl-text.h"

#include <glib/gi18n.h>

FlMemtestReport *
fl_memtest_report_copy (const FlMemtestReport *self)
{
  if (self->records != NULL) {
    g_bytes_ref (self->tile_words);
    g_bytes_ref (self->records);
  }
  return g_memdup2 (self, sizeof *self);
}

void
fl_memtest_report_clear (FlMemtestReport *self)
{
  g_clear_pointer (&self->tile_words, g_bytes_unref);
  g_clear_pointer (&self->records, g_bytes_unref);
}

void
fl_memtest_report_free (FlMemtestReport *self)
{
  fl_memtest_report_clear (self);
  g_free (self);
}

guint64
fl_memtest_report_count_in_tile (const FlMemtestReport *self, gsize tile)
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

guint64
fl_memtest_report_count_lapses (const FlMemtestReport *self)
{
  return self->launches_lost + self->canaries_missed + self->false_records;
}

static void
add_sentence (GString *text, guint64 count, const char *format)
{
  g_autofree char *number = fl_format_count (count);

  if (count == 0)
    return;
  g_string_append_printf (text, format, number);
  g_string_append_c (text, ' ');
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
    g_string_append_printf (text, "%s ", _ ("This fault was planted."));
  add_sentence (text, self->launches_lost, _ ("Checking launches that did not do their work: %s."));
  add_sentence (text, self->canaries_missed,
                _ ("Bits flipped to test the checker, which it missed: %s."));
  add_sentence (text, self->false_records, _ ("Errors that the checker reported wrongly: %s."));
  add_sentence (text, self->words_missed, _ ("Wrong words that only the CPU saw: %s."));
  g_string_append (text, bits);
  return g_strchomp (g_string_free (text, FALSE));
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
  guint64 start = tile * self->tile_bytes, count = fl_memtest_report_count_in_tile (self, tile);
  g_autofree char *number = fl_format_count (count);

  if (start >= self->total_bytes)
    return g_strdup (_ ("Beyond the tested memory"));
  return g_strdup_printf (
      ngettext ("0x%llx to 0x%llx: %s wrong word", "0x%llx to 0x%llx: %s wrong words",
                fl_plural (count)),
      (unsigned long long) start,
      (unsigned long long) MIN (start + self->tile_bytes, self->total_bytes) - 1, number);
}
