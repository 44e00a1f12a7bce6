#include "fl-memtest-plan.h"

#include "fl-hash.h"
#include "fl-memtest-plant.h"
#include "fl-parallel.h"

#define AUDIT_WORDS (4 * GRANULE_WORDS)
#define TRANSFER_WORDS (256 * GRANULE_WORDS)
#define GRANULE_WORDS (FL_VRAM_GRANULE_BYTES / 4)
#define FRAMES_BETWEEN_CANARIES 64

/* In rotation, a test writes a pattern in one pass and its inverse in the next. */
#define PASSES_PER_TEST 2

/* In rotation, one piece sits out this many passes, to show whether it keeps its data. */
#define PASSES_KEPT 256

static FlMemoryTest
chosen_test (const FlMemtest *self)
{
  return self->source.simulation->config.values[FL_VRAM_PATTERN];
}

guint
fl_memtest_passes_per_rotation (const FlMemtest *self)
{
  return PASSES_PER_TEST * (chosen_test (self) == FL_TEST_ALL ? FL_N_TESTS - 1 : 1);
}

/* Pass n checks the pattern of pass n, and writes that of pass n + 1. */
static FlMemoryTest
test_of_pass (const FlMemtest *self, guint64 pass)
{
  if (chosen_test (self) != FL_TEST_ALL)
    return chosen_test (self);
  return FL_TEST_ADDRESS + pass / PASSES_PER_TEST % (FL_N_TESTS - 1);
}

static FlWordPattern
pattern_of_pass (const FlMemtest *self, guint64 pass, const FlPiece *piece)
{
  guint64 turn =
      pass / fl_memtest_passes_per_rotation (self) * PASSES_PER_TEST + pass % PASSES_PER_TEST;

  return fl_word_pattern_new (test_of_pass (self, pass), turn, piece->first_word,
                              self->source.simulation->config.seed);
}

static FlLaunch *
begin_launch (FlMemtest *self, const char *kernel, const FlSpan *span, gboolean writes,
              gboolean backwards)
{
  const FlVram *vram = self->vram;

  fl_launch_reset (self->launch, kernel, (guint64) span->words * 4 / vram->item_bytes,
                   vram->group_size);
  if (writes)
    fl_launch_add_output (self->launch, FL_MEMTEST_PIECES + span->piece);
  else
    fl_launch_add_input (self->launch, FL_MEMTEST_PIECES + span->piece);
  fl_launch_add_uint (self->launch, span->first / (vram->vector_bytes / 4));
  fl_launch_add_uint (self->launch, backwards);
  fl_launch_add_value (self->launch, &span->pattern, sizeof span->pattern);
  return self->launch;
}

/* Checks run the other way, so that a fault that depends on the order cannot hide itself. */
static void
launch_writing (FlMemtest *self, FlSpan span, FlWordPattern pattern)
{
  span.pattern = pattern;
  fl_worker_launch (self->source.worker, begin_launch (self, "write_pattern", &span, TRUE, TRUE));
}

gboolean
fl_memtest_write_first_pattern (FlMemtest *self, GError **error)
{
  for (guint i = 0; i < self->pieces->len; i++) {
    FlPiece *piece = fl_memtest_piece (self, i);

    piece->pattern = pattern_of_pass (self, 0, piece);
    launch_writing (self, (FlSpan){ i, 0, piece->words }, piece->pattern);
  }
  return fl_worker_finish (self->source.worker, error);
}

static void
add_check_arguments (FlMemtest *self, const FlMemtestFlight *flight, guint visit,
                     gboolean is_hammer)
{
  guint piece = flight->visits[visit].piece;
  guint64 first_word = fl_memtest_piece (self, piece)->first_word;
  guint32 place[4] = { piece | (is_hammer ? FL_RECORD_OF_HAMMER : 0), first_word / self->tile_words,
                       first_word % self->tile_words, self->tile_words };

  fl_launch_add_value (self->launch, place, sizeof place);
  fl_launch_add_output (self->launch, FL_MEMTEST_COUNTERS + flight->index);
  fl_launch_add_output (self->launch, FL_MEMTEST_RECORDS + flight->index);
  fl_launch_add_uint (self->launch, FL_MAP_TILES + visit + (is_hammer ? FL_MAX_VISITS : 0));
  fl_launch_add_uint (self->launch, flight->stamp);
}

static void
launch_check (FlMemtest *self, const FlMemtestFlight *flight, guint visit,
              const FlWordPattern *next)
{
  FlLaunch *launch = begin_launch (self, next != NULL ? "check_and_rewrite" : "check_pattern",
                                   &flight->visits[visit], next != NULL, flight->backwards);

  add_check_arguments (self, flight, visit, FALSE);
  if (next != NULL)
    fl_launch_add_value (launch, next, sizeof *next);
  fl_worker_launch (self->source.worker, launch);
}

/* It begins where the writing did, which is longest ago and no longer in any cache. */
static void
launch_hammer (FlMemtest *self, FlMemtestFlight *flight, guint visit, FlWordPattern pattern,
               gboolean backwards)
{
  FlSpan *span = &flight->hammered[visit];

  *span = flight->visits[visit];
  span->pattern = pattern;
  begin_launch (self, "hammer", span, TRUE, backwards);
  add_check_arguments (self, flight, visit, TRUE);
  fl_worker_launch (self->source.worker, self->launch);
  flight->moved_bytes += (guint64) fl_span_count_hammered (span) * 4 * 2;
}

static void
flip_canary (FlMemtest *self, const FlMemtestFlight *flight)
{
  fl_launch_reset (self->launch, "flip_bits", 1, 1);
  fl_launch_add_output (self->launch, FL_MEMTEST_PIECES + flight->visits[0].piece);
  fl_launch_add_uint (self->launch, flight->canary_word);
  fl_launch_add_uint (self->launch, flight->canary_bit);
  fl_worker_launch (self->source.worker, self->launch);
}

static gboolean
is_kept (const FlMemtest *self, const FlMemtestFlight *flight, guint piece)
{
  gboolean rotating = chosen_test (self) == FL_TEST_ALL;

  /* An error that stayed in memory would be counted again in every pass. */
  if (flight->plant != FL_PLANT_NONE || fl_memtest_piece (self, piece)->damaged)
    return FALSE;
  if (flight->test == FL_TEST_RETENTION)
    return !rotating || self->pass % PASSES_PER_TEST == 0;
  return rotating && self->pieces->len > 2 && self->pass >= fl_memtest_passes_per_rotation (self) &&
         piece == self->pass / PASSES_KEPT % self->pieces->len;
}

static void
visit_span (FlMemtest *self, FlMemtestFlight *flight, guint visit)
{
  const FlSpan *span = &flight->visits[visit];
  FlPiece *piece = fl_memtest_piece (self, span->piece);
  FlWordPattern next = pattern_of_pass (self, self->pass + 1, piece);
  gboolean rewrites;

  flight->moved_bytes += (guint64) span->words * 4;
  if (is_kept (self, flight, span->piece)) {
    launch_check (self, flight, visit, NULL);
    if (visit == 0 && flight->canary_bit != 0)
      flip_canary (self, flight);
    return;
  }

  /* Moving inversions rewrite each word just after reading it. So does a processor, which would
   * otherwise fetch every line again to write it; a GPU's bus is faster in one direction at a time.
   */
  rewrites = flight->test == FL_TEST_INVERSIONS || self->source.device->type == FL_DEVICE_CPU;
  if (rewrites) {
    launch_check (self, flight, visit, &next);
  } else {
    launch_check (self, flight, visit, NULL);
    launch_writing (self, *span, next);
  }
  flight->moved_bytes += (guint64) span->words * 4;
  if (next.kind == FL_WORDS_MODULO)
    launch_hammer (self, flight, visit, next, rewrites ? flight->backwards : TRUE);
  if (span->first + span->words == piece->words) {
    piece->pattern = next;
    piece->damaged = FALSE;
  }
}

static void
choose_visits (FlMemtest *self, FlMemtestFlight *flight)
{
  /* On its own, the transfer test goes no faster than it can send every word. */
  gboolean sends_all = chosen_test (self) == FL_TEST_TRANSFER;

  while (flight->n_visits < (sends_all ? 1 : self->visits_per_frame) && !flight->ends_pass) {
    guint index = flight->backwards ? self->pieces->len - 1 - self->pieces_done : self->pieces_done;
    const FlPiece *piece = fl_memtest_piece (self, index);
    guint32 words =
        MIN (piece->words - self->words_done, sends_all ? TRANSFER_WORDS : piece->words);

    flight->visits[flight->n_visits++] = (FlSpan){ index, self->words_done, words, piece->pattern };
    self->words_done = (self->words_done + words) % piece->words;
    self->pieces_done += self->words_done == 0;
    flight->ends_pass = self->pieces_done == self->pieces->len;
  }
}

static FlSpan
part_of (FlSpan span, guint32 words, guint32 draw)
{
  words = MIN (words, span.words);
  span.first += draw % ((span.words - words) / GRANULE_WORDS + 1) * GRANULE_WORDS;
  span.words = words;
  return span;
}

static gboolean
read_sample (FlMemtest *self, FlSample *sample, GError **error)
{
  sample->block =
      fl_worker_read (self->source.worker, FL_MEMTEST_PIECES + sample->span.piece,
                      (guint64) sample->span.first * 4, (gsize) sample->span.words * 4, error);
  return sample->block != NULL;
}

static void
fill_sample (gsize begin, gsize end, gpointer data)
{
  const FlSample *sample = data;

  fl_word_pattern_fill (sample->span.pattern, sample->span.first + begin, end - begin,
                        (guint32 *) fl_block_data (sample->block) + begin);
}

/* Sends words of the host's own, and fetches them again. */
static gboolean
begin_transfer (FlMemtest *self, FlMemtestFlight *flight, GError **error)
{
  FlSample sent = { part_of (flight->visits[0], TRANSFER_WORDS, fl_hash (~flight->stamp)) };
  g_autoptr (GBytes) block =
      fl_pool_take (fl_worker_get_pool (self->source.worker), (gsize) sent.span.words * 4, error);

  if (block == NULL)
    return FALSE;
  sent.block = block;
  sent.span.pattern = (FlWordPattern){ FL_WORDS_RANDOM, 0, fl_hash (flight->stamp) };
  fl_parallel_for (sent.span.words, (gsize) 4 * GRANULE_WORDS, fill_sample, &sent);
  flight->transfer.span = sent.span;
  return fl_worker_write (self->source.worker, FL_MEMTEST_PIECES + sent.span.piece,
                          (guint64) sent.span.first * 4, block, error) &&
         read_sample (self, &flight->transfer, error);
}

/* Puts the next pattern back. */
static void
end_transfer (FlMemtest *self, FlMemtestFlight *flight)
{
  const FlSpan *span = &flight->transfer.span;
  const FlPiece *piece = fl_memtest_piece (self, span->piece);
  gboolean whole = flight->visits[0].words == piece->words;

  launch_writing (self, *span,
                  whole ? piece->pattern : pattern_of_pass (self, self->pass + 1, piece));
  flight->moved_bytes += (guint64) span->words * 4 * 3;
}

/* A transfer's words come back while the other pieces are checked. */
static gboolean
visit_spans (FlMemtest *self, FlMemtestFlight *flight, GError **error)
{
  gboolean transfers = flight->test == FL_TEST_TRANSFER;

  visit_span (self, flight, 0);
  if (transfers && !begin_transfer (self, flight, error))
    return FALSE;
  for (guint i = 1; i < flight->n_visits; i++)
    visit_span (self, flight, i);
  if (transfers)
    end_transfer (self, flight);
  return TRUE;
}

gboolean
fl_memtest_submit (FlMemtest *self, FlMemtestFlight *flight, GError **error)
{
  static const guint32 zeros[16];
  guint32 draw;

  flight->number = ++self->frames_planned;
  flight->stamp = fl_hash (flight->number) | 1;
  flight->plant = self->source.plant;
  flight->test = test_of_pass (self, self->pass);
  flight->backwards = flight->test == FL_TEST_INVERSIONS && self->pass % 2 == 1;
  draw = fl_hash (flight->stamp + self->source.simulation->config.seed);
  choose_visits (self, flight);

  fl_worker_fill (self->source.worker, FL_MEMTEST_COUNTERS + flight->index, zeros, sizeof zeros);
  for (guint i = 0; i < flight->n_visits && flight->plant != FL_PLANT_NONE; i++)
    fl_memtest_plant (self, flight->plant, &flight->visits[i], draw);

  /* From the last visit's piece, so that the read is over long before that is rewritten. */
  flight->audit.span = part_of (flight->visits[flight->n_visits - 1], AUDIT_WORDS, draw);
  if (!read_sample (self, &flight->audit, error))
    return FALSE;
  if (flight->number % FRAMES_BETWEEN_CANARIES == 1) {
    flight->canary_word = flight->visits[0].first + draw % flight->visits[0].words;
    flight->canary_bit = 1u << flight->number / FRAMES_BETWEEN_CANARIES % 32;
    flip_canary (self, flight);
  }

  if (!visit_spans (self, flight, error))
    return FALSE;
  if (flight->ends_pass) {
    self->pass++;
    self->pieces_done = 0;
  }

  flight->counters = fl_worker_read (self->source.worker, FL_MEMTEST_COUNTERS + flight->index, 0,
                                     FL_COUNTERS_BYTES, error);
  flight->ticket = fl_worker_submit (self->source.worker);
  return flight->counters != NULL;
}
