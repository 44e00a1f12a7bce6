#include "fl-memtest.h"

#include "fl-clock.h"
#include "fl-memtest-audit.h"
#include "fl-memtest-memory.h"
#include "fl-memtest-plan.h"
#include "fl-text.h"

#include <glib/gi18n.h>
#include <math.h>

#define FIRST_SECONDS_PER_RATE 0.25

/* A glow that followed a fast card round its memory would strobe. */
#define MIN_GLOW_LAP_SECONDS 2.5

#define LOAD_PERIOD_SECONDS 6.0
#define PAUSE_SECONDS 2.0
#define LEAST_DUTY 0.1

static FlMemtestFlight *
flight_at (FlMemtest *self, guint position)
{
  return &self->flights[(self->oldest + position) % FL_MEMTEST_FLIGHTS];
}

static void
flight_clear (FlMemtestFlight *flight)
{
  g_clear_pointer (&flight->counters, g_bytes_unref);
  g_clear_pointer (&flight->audit.block, g_bytes_unref);
  g_clear_pointer (&flight->transfer.block, g_bytes_unref);
  *flight = (FlMemtestFlight){ flight->index };
}

static void
drop_oldest (FlMemtest *self)
{
  flight_clear (flight_at (self, 0));
  self->oldest = (self->oldest + 1) % FL_MEMTEST_FLIGHTS;
  self->n_submitted--;
}

static void
forget_findings (FlFrameSource *source)
{
  FlMemtest *self = (FlMemtest *) source;
  FlMemtestReport *report = &self->report;

  fl_memtest_report_clear (report);
  *report = (FlMemtestReport){ .wanted_bytes = report->wanted_bytes,
                               .total_bytes = report->total_bytes,
                               .tile_bytes = report->tile_bytes,
                               .seconds_per_rate = FIRST_SECONDS_PER_RATE };
  g_clear_pointer (&self->map, g_bytes_unref);
  self->map = g_bytes_ref (self->zeros);
  self->start_us = g_get_monotonic_time ();
  self->rate_start_us = self->start_us;
  self->rate_start_bytes = 0;
  for (guint i = 0; i < self->pieces->len; i++)
    fl_memtest_piece (self, i)->words_covered = 0;
  memset (self->covered_tiles, 0, sizeof self->covered_tiles);
}

static void
sample_rate (FlMemtest *self)
{
  FlMemtestReport *report = &self->report;
  double seconds = fl_seconds_since (self->rate_start_us);
  float rate = (float) ((double) (report->moved_bytes - self->rate_start_bytes) / seconds);

  if (seconds < report->seconds_per_rate)
    return;
  self->rate_start_us = g_get_monotonic_time ();
  self->rate_start_bytes = report->moved_bytes;
  /* A pause is as many samples as it was long. */
  for (int due = (int) MIN (seconds / report->seconds_per_rate, FL_RATE_SAMPLES / 2.0); due > 0;
       due--) {
    if (report->n_rates == FL_RATE_SAMPLES) {
      for (gsize i = 0; i < FL_RATE_SAMPLES / 2; i++)
        report->rates[i] = (report->rates[2 * i] + report->rates[2 * i + 1]) / 2;
      report->n_rates /= 2;
      report->seconds_per_rate *= 2;
    }
    report->rates[report->n_rates++] = rate;
  }
}

static void
count_coverage (FlMemtest *self, const FlMemtestFlight *flight)
{
  for (guint i = 0; i < flight->n_visits; i++) {
    const FlSpan *span = &flight->visits[i];
    FlPiece *piece = fl_memtest_piece (self, span->piece);
    gsize first_tile = fl_memtest_tile_of (self, span->piece, span->first);
    gsize last_tile = fl_memtest_tile_of (self, span->piece, span->first + span->words - 1);
    guint32 fresh = MIN (span->words, piece->words - piece->words_covered);

    piece->words_covered += fresh;
    self->report.tested_bytes += (guint64) fresh * sizeof (guint32);
    memset (self->covered_tiles + first_tile, 1, last_tile - first_tile + 1);
    self->notes.glow_tile = (float) (flight->backwards ? first_tile : last_tile);
  }
}

static void
count_progress (FlMemtest *self, const FlMemtestFlight *flight)
{
  FlMemtestReport *report = &self->report;
  double seconds = fl_seconds_since (self->start_us);

  report->moved_bytes += flight->moved_bytes;
  report->passes += flight->ends_pass;
  report->test = flight->test;
  report->rotations = (double) report->passes / fl_memtest_passes_per_rotation (self);
  sample_rate (self);

  self->notes.backwards = flight->backwards;
  if (report->passes > 0 && seconds < MIN_GLOW_LAP_SECONDS * (double) report->passes) {
    self->notes.glow_tile =
        (float) (fmod (seconds / MIN_GLOW_LAP_SECONDS, 1) * self->notes.tiles_used);
    self->notes.backwards = FALSE;
  }
}

static void
add_map (FlMemtest *self, FlFrame *frame)
{
  const FlCase *work = self->source.simulation->work;
  FlCheck errors = { .diff = { .buffer = fl_case_buffer (work, 0),
                               .actual = g_bytes_ref (self->map),
                               .expected = g_bytes_ref (self->zeros) },
                     .buffer = 0,
                     .shown = TRUE };
  FlCheck coverage = { .diff = { .buffer = fl_case_buffer (work, 1),
                                 .actual = fl_pool_take (self->source.pool, FL_MAP_TILES, NULL) },
                       .buffer = 1,
                       .shown = TRUE };

  fl_diff_compute (&errors.diff, self->source.pool);
  memcpy (fl_block_data (coverage.diff.actual), self->covered_tiles, FL_MAP_TILES);
  coverage.diff.expected = g_bytes_ref (coverage.diff.actual);
  /* They are the picture; the frame's counts are of words. */
  g_array_append_val (frame->checks, errors);
  g_array_append_val (frame->checks, coverage);
  memcpy (frame->notes, &self->notes, sizeof self->notes);
}

static void
add_report (const FlMemtest *self, FlFrame *frame)
{
  const FlMemtestReport *report = &self->report;
  double share_tested = (double) report->tested_bytes / (double) (report->total_bytes + 1);

  fl_frame_set_details (frame, &fl_memtest_report_type, fl_memtest_report_copy (report));
  frame->is_cumulative = TRUE;
  frame->progress = (FlProgress){ .share_unchecked = report->passes > 0 ? 0 : 1 - share_tested,
                                  .has_rounds = TRUE,
                                  .rounds = report->rotations,
                                  .bytes_tested = report->tested_bytes,
                                  .bytes_moved = report->moved_bytes };
}

static void
rest (FlMemtest *self, FlLoad load, double busy_seconds)
{
  double phase = fmod (fl_seconds_since (self->start_us), LOAD_PERIOD_SECONDS);
  double duty = LEAST_DUTY + (1 - LEAST_DUTY) * (1 - fabs (2 * phase / LOAD_PERIOD_SECONDS - 1));
  double seconds = 0;

  if (load == FL_LOAD_RAMPS)
    seconds = busy_seconds * (1 / duty - 1);
  else if (phase >= LOAD_PERIOD_SECONDS - PAUSE_SECONDS)
    seconds = LOAD_PERIOD_SECONDS - phase;
  fl_frame_source_rest (&self->source, MIN (seconds, 1));
}

static gboolean
advance (FlFrameSource *source, FlFrame *frame, FlPace pace, GError **error)
{
  FlMemtest *self = (FlMemtest *) source;
  FlLoad load = source->simulation->config.values[FL_VRAM_LOAD];
  guint depth = pace != FL_PACE_LAST && load == FL_LOAD_STEADY ? FL_MEMTEST_FLIGHTS : 1;
  gint64 start_us = g_get_monotonic_time ();
  FlMemtestFlight *flight;

  /* Errors that were planted must not be counted as the card's. */
  if (self->n_submitted > 0 && flight_at (self, 0)->plant != source->plant) {
    if (!fl_worker_finish (source->worker, error))
      return FALSE;
    drop_oldest (self);
  }
  while (self->n_submitted < depth)
    if (!fl_memtest_submit (self, flight_at (self, self->n_submitted++), error))
      return FALSE;

  flight = flight_at (self, 0);
  frame->number = flight->number;
  if (!fl_worker_wait (source->worker, flight->ticket, error) ||
      !fl_memtest_audit (self, flight, frame, error))
    return FALSE;
  if (load != FL_LOAD_STEADY && pace != FL_PACE_LAST)
    rest (self, load, fl_seconds_since (start_us));
  if (self->report.launches_lost == 0)
    count_coverage (self, flight);
  count_progress (self, flight);
  add_map (self, frame);
  add_report (self, frame);
  drop_oldest (self);
  return TRUE;
}

static void
memtest_free (FlFrameSource *source)
{
  FlMemtest *self = (FlMemtest *) source;

  fl_frame_source_close (source);
  for (guint i = 0; i < FL_MEMTEST_FLIGHTS; i++)
    flight_clear (&self->flights[i]);
  fl_memtest_report_clear (&self->report);
  g_clear_pointer (&self->map, g_bytes_unref);
  g_bytes_unref (self->zeros);
  g_array_unref (self->pieces);
  fl_launch_free (self->launch);
  g_free (self);
}

static char *
describe_errors (guint64 count)
{
  g_autofree char *errors = fl_format_count (count);

  return g_strdup_printf (ngettext ("%s memory error", "%s memory errors", fl_plural (count)),
                          errors);
}

static gboolean
take_memory (FlMemtest *self, GError **error)
{
  FlMemtestReport *report = &self->report;
  gint64 amount = self->source.simulation->config.values[FL_VRAM_AMOUNT];

  self->vram = (const FlVram *) self->source.simulation;
  report->wanted_bytes = self->vram->wanted_bytes;
  if (amount > 0)
    report->wanted_bytes = (guint64) amount / FL_VRAM_GRANULE_BYTES * FL_VRAM_GRANULE_BYTES;
  if (!fl_memtest_allocate (self, error))
    return FALSE;
  self->notes.tiles_used = (report->total_bytes + report->tile_bytes - 1) / report->tile_bytes;
  return fl_memtest_write_first_pattern (self, error);
}

FlFrameSource *
fl_memtest_new (const FlRunOptions *options, const FlDeviceInfo *device, const FlWaitOptions *wait,
                GError **error)
{
  static const FlErrorWords words = { N_ ("No memory errors"), describe_errors };
  FlMemtest *self = g_new0 (FlMemtest, 1);

  self->source.advance = advance;
  self->source.forget = forget_findings;
  self->source.free = memtest_free;
  self->source.first_totals.words = &words;
  self->launch = fl_launch_new ();
  self->pieces = g_array_new (FALSE, FALSE, sizeof (FlPiece));
  self->zeros = g_bytes_new_take (g_new0 (guint32, FL_MAP_TILES), FL_MAP_TILES * sizeof (guint32));
  for (guint i = 0; i < FL_MEMTEST_FLIGHTS; i++)
    self->flights[i].index = i;

  if (!fl_frame_source_open (&self->source, options, device, wait, error) ||
      !take_memory (self, error)) {
    memtest_free (&self->source);
    return NULL;
  }
  forget_findings (&self->source);
  return &self->source;
}
