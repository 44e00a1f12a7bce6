/* The checker runs on the suspect, so nothing that it says is taken on trust. */
#include "fl-parallel.h"
#include "fl-soak-private.h"

#include <stdatomic.h>

#define TASK_WORDS 65536

typedef struct {
  FlSoak *soak;
  const FlSoakFlight *flight;
  guint32 counts[FL_MAP_TILES]; /* Wrong words in this frame. */
  gboolean canary_seen;
  guint64 *tile_words; /* The report's, once they have been made this frame's own. */
  FlMemoryError *records;
} Hearing;

/* Frames on show keep the old copy. */
static void *
renew (FlPool *pool, GBytes **bytes, gsize size_bytes)
{
  g_autoptr (GBytes) old = g_steal_pointer (bytes);

  *bytes = fl_pool_take (pool, size_bytes, NULL);
  if (old == NULL)
    return memset (fl_block_data (*bytes), 0, size_bytes);
  return memcpy (fl_block_data (*bytes), fl_block_data (old), size_bytes);
}

static void
open_records (Hearing *self)
{
  FlSoakReport *report = &self->soak->report;
  FlPool *pool = self->soak->source.pool;

  if (self->records != NULL)
    return;
  self->tile_words = renew (pool, &report->tile_words, FL_MAP_TILES * sizeof (guint64));
  self->records =
      renew (pool, &report->records, FL_MAP_TILES * FL_TILE_SLOTS * sizeof (FlMemoryError));
}

static void
keep_error (Hearing *self, guint piece, guint32 word, FlMemoryError error)
{
  FlMemoryError *slots;

  open_records (self);
  error.address = (fl_soak_piece (self->soak, piece)->first_word + word) * sizeof (guint32);
  error.frame = MIN (self->flight->number, G_MAXUINT32);
  fl_bit_stats_add (&self->soak->report.bits, &error);

  slots = self->records + fl_soak_tile_of (self->soak, piece, word) * FL_TILE_SLOTS;
  for (guint slot = 0; slot < FL_TILE_SLOTS; slot++)
    if (slots[slot].frame == 0) {
      slots[slot] = error;
      break;
    }
}

static const FlSpan *
find_visit (const FlSoakFlight *flight, guint piece, guint32 word)
{
  for (guint i = 0; i < flight->n_visits; i++)
    if (flight->visits[i].piece == piece &&
        word - flight->visits[i].first < flight->visits[i].words)
      return &flight->visits[i];
  return NULL;
}

/* Returns whether it is an error of the memory. */
static gboolean
hear_record (Hearing *self, gsize tile, const guint32 *record)
{
  const FlSoakFlight *flight = self->flight;
  const FlSpan *span = find_visit (flight, record[0], record[1]);
  FlMemoryError error = { .expected = record[2], .actual = record[3], .second_read = record[4] };

  if (span == NULL || fl_soak_tile_of (self->soak, record[0], record[1]) != tile ||
      error.expected != fl_word_pattern_at (span->pattern, record[1]) ||
      error.actual == error.expected) {
    self->soak->report.false_records++;
    return FALSE;
  }
  if (flight->canary_bit != 0 && span == &flight->visits[0] && record[1] == flight->canary_word) {
    self->canary_seen = TRUE;
    error.actual ^= flight->canary_bit;
    error.second_read ^= flight->canary_bit;
  }
  if (error.actual != error.expected)
    keep_error (self, record[0], record[1], error);
  return error.actual != error.expected;
}

static gboolean
hear_records (Hearing *self, GError **error)
{
  FlWorker *worker = self->soak->source.worker;
  g_autoptr (GBytes) block =
      fl_worker_read (worker, FL_SOAK_RECORDS + self->flight->index, 0, FL_RECORDS_BYTES, error);

  if (block == NULL || !fl_worker_finish (worker, error))
    return FALSE;
  for (gsize tile = 0; tile < FL_MAP_TILES; tile++) {
    const guint32 *records =
        (guint32 *) fl_block_data (block) + tile * FL_TILE_SLOTS * FL_RECORD_WORDS;
    gsize count = MIN (self->counts[tile], FL_TILE_SLOTS);

    for (gsize slot = 0; slot < count; slot++)
      self->counts[tile] -= !hear_record (self, tile, records + slot * FL_RECORD_WORDS);
  }
  return TRUE;
}

static void
hear_canary (Hearing *self, const guint32 *reported)
{
  const FlSoakFlight *flight = self->flight;
  gsize tile = fl_soak_tile_of (self->soak, flight->visits[0].piece, flight->canary_word);

  /* In a tile with more errors than records, the canary's may have found no room. */
  if (!self->canary_seen && reported[tile] > FL_TILE_SLOTS) {
    self->counts[tile]--;
    self->canary_seen = TRUE;
  }
  self->soak->report.canaries_caught += self->canary_seen;
  self->soak->report.canaries_missed += !self->canary_seen;
}

typedef struct {
  const FlSample *sample;
  atomic_bool differs;
} Glance;

static void
glance_at (gsize begin, gsize end, gpointer data)
{
  Glance *glance = data;
  const FlSpan *span = &glance->sample->span;

  if (fl_word_pattern_check (span->pattern, span->first + begin, end - begin,
                             (guint32 *) fl_block_data (glance->sample->block) + begin) <
      end - begin)
    glance->differs = TRUE;
}

/* With @checker_saw_it, a tile's count rises only by what the checker missed. The CPU has no
 * second read, so its records repeat the first. */
static void
hear_sample (Hearing *self, const FlSample *sample, gboolean checker_saw_it)
{
  const FlSpan *span = &sample->span;
  const guint32 *words = fl_block_data (sample->block);
  Glance glance = { sample };
  gsize tile = FL_MAP_TILES;
  guint32 in_tile = 0;

  self->soak->report.audited_bytes += (guint64) span->words * sizeof (guint32);
  fl_parallel_for (span->words, TASK_WORDS, glance_at, &glance);
  for (guint32 i = 0; glance.differs && i < span->words; i++) {
    guint32 expected = fl_word_pattern_at (span->pattern, span->first + i);

    if (words[i] == expected)
      continue;
    if (tile != fl_soak_tile_of (self->soak, span->piece, span->first + i))
      in_tile = 0;
    tile = fl_soak_tile_of (self->soak, span->piece, span->first + i);
    if (++in_tile <= self->counts[tile] && checker_saw_it)
      continue;
    self->soak->report.words_missed++;
    if (self->counts[tile]++ < FL_TILE_SLOTS)
      keep_error (self, span->piece, span->first + i,
                  (FlMemoryError){ 0, expected, words[i], words[i] });
  }
}

/* Returns the words whose checking was proved. */
static guint64
hear_proofs (Hearing *self, const guint32 *proofs)
{
  const FlVram *vram = self->soak->vram;
  guint64 words = 0;

  for (guint i = 0; i < self->flight->n_visits; i++) {
    const FlSpan *span = &self->flight->visits[i];
    guint32 groups = span->words / (vram->item_bytes / 4 * vram->group_size);

    if (proofs[i] == groups * self->flight->stamp)
      words += span->words;
    else
      self->soak->report.launches_lost++;
  }
  return words;
}

static guint64
add_counts (Hearing *self)
{
  FlSoak *soak = self->soak;
  guint32 *map = NULL;
  guint64 total = 0;

  for (gsize tile = 0; tile < FL_MAP_TILES; tile++) {
    if (self->counts[tile] == 0)
      continue;
    open_records (self);
    if (map == NULL)
      map = renew (soak->source.pool, &soak->map, FL_MAP_TILES * sizeof *map);
    total += self->counts[tile];
    self->tile_words[tile] += self->counts[tile];
    map[tile] = MIN (self->tile_words[tile], G_MAXUINT32);
  }
  for (guint i = 0; total > 0 && i < self->flight->n_visits; i++)
    fl_soak_piece (soak, self->flight->visits[i].piece)->damaged = TRUE;
  return total;
}

gboolean
fl_soak_judge (FlSoak *self, const FlSoakFlight *flight, FlFrame *frame, GError **error)
{
  const guint32 *reported = fl_block_data (flight->counters);
  guint64 lapses_before = fl_soak_report_count_lapses (&self->report);
  Hearing hearing = { self, flight };
  guint64 wrong_words;

  memcpy (hearing.counts, reported, sizeof hearing.counts);
  if (memcmp (reported, fl_block_data (self->zeros), sizeof hearing.counts) != 0 &&
      !hear_records (&hearing, error))
    return FALSE;
  if (flight->canary_bit != 0)
    hear_canary (&hearing, reported);
  hear_sample (&hearing, &flight->audit, TRUE);
  if (flight->transfer.block != NULL)
    hear_sample (&hearing, &flight->transfer, FALSE);
  frame->cells_checked = hear_proofs (&hearing, reported + FL_MAP_TILES);

  wrong_words = add_counts (&hearing);
  self->report.wrong_words += wrong_words;
  frame->cells_wrong = wrong_words + fl_soak_report_count_lapses (&self->report) - lapses_before;
  return TRUE;
}
