#include "fl-memtest-audit.h"

#include "fl-parallel.h"

#include <stdatomic.h>

#define TASK_WORDS 65536

typedef struct {
  FlMemtest *memtest;
  const FlMemtestFlight *flight;
  guint32 counts[FL_MAP_TILES]; /* Wrong words in this frame. */
  gboolean canary_seen;
  guint64 *tile_words; /* The report's, once they have been made this frame's own. */
  FlMemoryError *records;
} Audit;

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
open_records (Audit *self)
{
  FlMemtestReport *report = &self->memtest->report;
  FlPool *pool = self->memtest->source.pool;

  if (self->records != NULL)
    return;
  self->tile_words = renew (pool, &report->tile_words, FL_MAP_TILES * sizeof (guint64));
  self->records =
      renew (pool, &report->records, FL_MAP_TILES * FL_TILE_SLOTS * sizeof (FlMemoryError));
}

static void
keep_error (Audit *self, guint piece, guint32 word, FlMemoryError error)
{
  FlMemoryError *slots;

  open_records (self);
  error.address = (fl_memtest_piece (self->memtest, piece)->first_word + word) * sizeof (guint32);
  error.frame = MIN (self->flight->number, G_MAXUINT32);
  fl_bit_stats_add (&self->memtest->report.bits, &error);

  slots = self->records + fl_memtest_tile_of (self->memtest, piece, word) * FL_TILE_SLOTS;
  for (guint slot = 0; slot < FL_TILE_SLOTS; slot++)
    if (slots[slot].frame == 0) {
      slots[slot] = error;
      fl_memtest_report_keep_reading (
          &self->memtest->report, error.frame,
          fl_sensor_monitor_get_reading (self->memtest->source.sensors));
      break;
    }
}

static const FlSpan *
find_span (const FlMemtestFlight *flight, gboolean of_hammer, guint piece, guint32 word)
{
  const FlSpan *spans = of_hammer ? flight->hammered : flight->visits;

  for (guint i = 0; i < flight->n_visits; i++)
    if (spans[i].piece == piece && word - spans[i].first < spans[i].words)
      return &spans[i];
  return NULL;
}

/* Returns whether it is an error of the memory. */
static gboolean
verify_record (Audit *self, gsize tile, const guint32 *record)
{
  const FlMemtestFlight *flight = self->flight;
  guint piece = record[0] & ~FL_RECORD_OF_HAMMER;
  const FlSpan *span = find_span (flight, piece != record[0], piece, record[1]);
  FlMemoryError error = { .expected = record[2], .actual = record[3], .second_read = record[4] };

  if (span == NULL || fl_memtest_tile_of (self->memtest, piece, record[1]) != tile ||
      error.expected != fl_word_pattern_at (span->pattern, record[1]) ||
      error.actual == error.expected) {
    self->memtest->report.false_records++;
    return FALSE;
  }
  if (flight->canary_bit != 0 && span == &flight->visits[0] && record[1] == flight->canary_word) {
    self->canary_seen = TRUE;
    error.actual ^= flight->canary_bit;
    error.second_read ^= flight->canary_bit;
  }
  if (error.actual != error.expected)
    keep_error (self, piece, record[1], error);
  return error.actual != error.expected;
}

static gboolean
verify_records (Audit *self, GError **error)
{
  FlWorker *worker = self->memtest->source.worker;
  g_autoptr (GBytes) block =
      fl_worker_read (worker, FL_MEMTEST_RECORDS + self->flight->index, 0, FL_RECORDS_BYTES, error);

  if (block == NULL || !fl_worker_finish (worker, error))
    return FALSE;
  for (gsize tile = 0; tile < FL_MAP_TILES; tile++) {
    const guint32 *records =
        (guint32 *) fl_block_data (block) + tile * FL_TILE_SLOTS * FL_RECORD_WORDS;
    gsize count = MIN (self->counts[tile], FL_TILE_SLOTS);

    for (gsize slot = 0; slot < count; slot++)
      self->counts[tile] -= !verify_record (self, tile, records + slot * FL_RECORD_WORDS);
  }
  return TRUE;
}

static void
verify_canary (Audit *self, const guint32 *reported)
{
  const FlMemtestFlight *flight = self->flight;
  gsize tile = fl_memtest_tile_of (self->memtest, flight->visits[0].piece, flight->canary_word);

  /* In a tile with more errors than records, the canary's may have found no room. */
  if (!self->canary_seen && reported[tile] > FL_TILE_SLOTS) {
    self->counts[tile]--;
    self->canary_seen = TRUE;
  }
  self->memtest->report.canaries_caught += self->canary_seen;
  self->memtest->report.canaries_missed += !self->canary_seen;
}

typedef struct {
  const FlSample *sample;
  atomic_bool differs;
} Scan;

static void
scan_words (gsize begin, gsize end, gpointer data)
{
  Scan *scan = data;
  const FlSpan *span = &scan->sample->span;

  if (fl_word_pattern_check (span->pattern, span->first + begin, end - begin,
                             (guint32 *) fl_block_data (scan->sample->block) + begin) < end - begin)
    scan->differs = TRUE;
}

/* With @checker_saw_it, a tile's count rises only by what the checker missed. The CPU has no
 * second read, so its records repeat the first. */
static void
verify_sample (Audit *self, const FlSample *sample, gboolean checker_saw_it)
{
  const FlSpan *span = &sample->span;
  const guint32 *words = fl_block_data (sample->block);
  Scan scan = { sample };
  gsize tile = FL_MAP_TILES;
  guint32 in_tile = 0;

  self->memtest->report.audited_bytes += (guint64) span->words * sizeof (guint32);
  fl_parallel_for (span->words, TASK_WORDS, scan_words, &scan);
  for (guint32 i = 0; scan.differs && i < span->words; i++) {
    guint32 word = span->first + i;
    guint32 expected = fl_word_pattern_at (span->pattern, word);

    if (words[i] == expected)
      continue;
    if (tile != fl_memtest_tile_of (self->memtest, span->piece, word))
      in_tile = 0;
    tile = fl_memtest_tile_of (self->memtest, span->piece, word);
    in_tile++;
    if (checker_saw_it && in_tile <= self->counts[tile])
      continue;
    self->memtest->report.words_missed++;
    self->counts[tile]++;
    if (self->counts[tile] <= FL_TILE_SLOTS)
      keep_error (
          self, span->piece, word,
          (FlMemoryError){ .expected = expected, .actual = words[i], .second_read = words[i] });
  }
}

/* Whether every group of the launch ran. @proof is its word in the first line. */
static gboolean
verify_proof (Audit *self, const FlSpan *span, const guint32 *proof)
{
  const FlVram *vram = self->memtest->vram;
  guint32 groups = span->words / (vram->item_bytes / 4 * vram->group_size);
  guint32 sum = 0;

  for (gsize line = 0; line < FL_PROOF_LINES; line++)
    sum += proof[line * FL_PROOF_LINE_WORDS];
  if (sum == groups * self->flight->stamp)
    return TRUE;
  self->memtest->report.launches_lost++;
  return FALSE;
}

/* Returns the words whose checking was proved. */
static guint64
verify_proofs (Audit *self, const guint32 *proofs)
{
  guint64 words = 0;

  for (guint i = 0; i < self->flight->n_visits; i++) {
    const FlSpan *visit = &self->flight->visits[i];
    const FlSpan *hammered = &self->flight->hammered[i];

    if (verify_proof (self, visit, proofs + i))
      words += visit->words;
    if (hammered->words > 0 && verify_proof (self, hammered, proofs + FL_MAX_VISITS + i))
      words += fl_span_count_hammered (hammered);
  }
  return words;
}

static guint64
add_counts (Audit *self)
{
  FlMemtest *memtest = self->memtest;
  guint32 *map = NULL;
  guint64 total = 0;

  for (gsize tile = 0; tile < FL_MAP_TILES; tile++) {
    if (self->counts[tile] == 0)
      continue;
    open_records (self);
    if (map == NULL)
      map = renew (memtest->source.pool, &memtest->map, FL_MAP_TILES * sizeof *map);
    total += self->counts[tile];
    self->tile_words[tile] += self->counts[tile];
    map[tile] = MIN (self->tile_words[tile], G_MAXUINT32);
  }
  for (guint i = 0; total > 0 && i < self->flight->n_visits; i++)
    fl_memtest_piece (memtest, self->flight->visits[i].piece)->damaged = TRUE;
  return total;
}

gboolean
fl_memtest_audit (FlMemtest *self, const FlMemtestFlight *flight, FlFrame *frame, GError **error)
{
  const guint32 *reported = fl_block_data (flight->counters);
  guint64 lapses_before = fl_memtest_report_count_lapses (&self->report);
  Audit audit = { self, flight };
  guint64 wrong_words;

  memcpy (audit.counts, reported, sizeof audit.counts);
  if (memcmp (reported, fl_block_data (self->zeros), sizeof audit.counts) != 0 &&
      !verify_records (&audit, error))
    return FALSE;
  if (flight->canary_bit != 0)
    verify_canary (&audit, reported);
  verify_sample (&audit, &flight->audit, TRUE);
  if (flight->transfer.block != NULL)
    verify_sample (&audit, &flight->transfer, FALSE);
  frame->cells_checked = verify_proofs (&audit, reported + FL_MAP_TILES);

  wrong_words = add_counts (&audit);
  self->report.wrong_words += wrong_words;
  frame->cells_wrong = wrong_words + fl_memtest_report_count_lapses (&self->report) - lapses_before;
  return TRUE;
}
