/* The state of a running memory test. It belongs to the thread of the run.
 *
 * The memory always holds a pattern. A frame visits a few pieces, checks each and writes the next
 * pattern into it, so data waits a whole pass between its writing and its checking. */
#pragma once

#include "fl-frame-source.h"
#include "fl-memtest-report.h"

#define FL_MEMTEST_FLIGHTS 2

/* Keeps a frame's 32-bit counts from overflowing, since a piece has at most 2²⁸ words. */
#define FL_MAX_VISITS 15

/* Words in a record, as the kernel writes it. */
#define FL_RECORD_WORDS 5

/* Set in the piece's number of a record that the hammer wrote. */
#define FL_RECORD_OF_HAMMER (1u << 31)

/* A launch's proof is the sum of one word in each of these lines, as in vram.cl. A line has a word
 * for each visit's check, and then one for each visit's hammer. */
#define FL_PROOF_LINES 16
#define FL_PROOF_LINE_WORDS 32
G_STATIC_ASSERT (2 * FL_MAX_VISITS <= FL_PROOF_LINE_WORDS);

/* The worker's numbers for buffers. Counters are each tile's errors, then the lines of proofs. */
enum {
  FL_MEMTEST_COUNTERS = 0,
  FL_MEMTEST_RECORDS = FL_MEMTEST_COUNTERS + FL_MEMTEST_FLIGHTS,
  FL_MEMTEST_HEADROOM = FL_MEMTEST_RECORDS + FL_MEMTEST_FLIGHTS,
  FL_MEMTEST_PIECES,
};

#define FL_COUNTERS_BYTES                                                                          \
  ((FL_MAP_TILES + (gsize) FL_PROOF_LINES * FL_PROOF_LINE_WORDS) * sizeof (guint32))
#define FL_RECORDS_BYTES (FL_MAP_TILES * FL_TILE_SLOTS * FL_RECORD_WORDS * sizeof (guint32))

typedef struct {
  guint64 first_word;
  guint32 words;
  FlWordPattern pattern; /* After all that has been submitted. */
  gboolean damaged;
  guint32 words_covered;
} FlPiece;

/* Words of one piece, and what they should hold. */
typedef struct {
  guint piece;
  guint32 first;
  guint32 words;
  FlWordPattern pattern;
} FlSpan;

/* A span that the CPU checks itself. */
typedef struct {
  FlSpan span;
  GBytes *block;
} FlSample;

/* A frame on its way through the device. */
typedef struct {
  guint index;
  guint64 number;
  guint64 ticket;
  guint32 stamp;
  FlPlant plant;
  FlMemoryTest test;
  gboolean backwards;
  gboolean ends_pass;
  guint64 moved_bytes;

  guint n_visits;
  FlSpan visits[FL_MAX_VISITS];
  FlSpan hammered[FL_MAX_VISITS]; /* With the pattern that was just written; or without words. */
  GBytes *counters;
  FlSample audit;
  FlSample transfer;

  guint32 canary_bit; /* 0 if there is none. It lies in the first visit's piece. */
  guint32 canary_word;
} FlMemtestFlight;

typedef struct {
  FlFrameSource source;
  const FlVram *vram;
  FlLaunch *launch;
  GArray *pieces; /* FlPiece */
  guint32 tile_words;
  guint visits_per_frame;

  /* Planning. */
  FlMemtestFlight flights[FL_MEMTEST_FLIGHTS];
  guint oldest;
  guint n_submitted;
  guint64 frames_planned;
  guint64 pass;
  guint pieces_done;  /* In this pass. */
  guint32 words_done; /* In the current piece. */

  /* Results. */
  FlMemtestReport report;
  FlMapNotes notes;
  guint8 covered_tiles[FL_MAP_TILES];
  GBytes *zeros;
  GBytes *map; /* Each tile's wrong words, as far as 32 bits go. */
  gint64 start_us;
  gint64 rate_start_us;
  guint64 rate_start_bytes;
} FlMemtest;

/* The words that the hammer checks and writes: all but every 20th. */
static inline guint32
fl_span_count_hammered (const FlSpan *self)
{
  guint32 before_first_spared = 19 - (self->first + self->pattern.offset + 19) % 20;

  return self->words - (self->words + 19 - before_first_spared) / 20;
}

static inline FlPiece *
fl_memtest_piece (const FlMemtest *self, guint index)
{
  return &g_array_index (self->pieces, FlPiece, index);
}

static inline gsize
fl_memtest_tile_of (const FlMemtest *self, guint piece, guint32 word)
{
  return (fl_memtest_piece (self, piece)->first_word + word) / self->tile_words;
}
