#include "fl-vram.h"

#include "fl-hash.h"
#include "fl-host.h"
#include "fl-palette.h"
#include "fl-parallel.h"

#include <glib/gi18n.h>
#include <math.h>

/* The rest is left to the desktop. */
#define DISCRETE_SHARE 0.85

/* Asked for more than it has, a driver may move buffers to the host instead of refusing. */
#define GREATEST_SHARE 0.98

/* Where the device's memory is the computer's. */
#define SHARED_SHARE 0.25
#define GREATEST_SHARED_SHARE 0.75
#define MAX_AUTOMATIC_SHARED_BYTES 0x1p31

#define CHECK_BATCH 1024

const FlChoice fl_memory_tests[] = {
  [FL_TEST_ALL] = { "all", N_ ("All in turn") },
  [FL_TEST_ADDRESS] = { "address", N_ ("Address") },
  [FL_TEST_INVERSIONS] = { "inversions", N_ ("Inversions") },
  [FL_TEST_RANDOM] = { "random", N_ ("Random") },
  [FL_TEST_WALKING] = { "walking", N_ ("Walking bits") },
  [FL_TEST_MODULO] = { "modulo", N_ ("Modulo 20") },
  [FL_TEST_RETENTION] = { "retention", N_ ("Retention") },
  [FL_TEST_TRANSFER] = { "transfer", N_ ("Transfer") },
  { NULL },
};

static const FlChoice loads[] = {
  [FL_LOAD_STEADY] = { "steady", N_ ("Steady") },
  [FL_LOAD_PAUSES] = { "pauses", N_ ("Pauses") },
  [FL_LOAD_RAMPS] = { "ramps", N_ ("Ramps") },
  { NULL },
};

static const FlParameter parameters[] = {
  [FL_VRAM_AMOUNT] = { "amount", N_ ("Amount"),
                       N_ ("How much to test: a size such as 4G, a share of the device, or auto"),
                       FL_PARAMETER_AMOUNT },
  [FL_VRAM_PATTERN] = { "pattern", N_ ("Pattern"), N_ ("What is written and checked"),
                        FL_PARAMETER_CHOICE, FL_TEST_ALL, .choices = fl_memory_tests },
  [FL_VRAM_LOAD] = { "load", N_ ("Load"), N_ ("Some faults come only while the load changes"),
                     FL_PARAMETER_CHOICE, FL_LOAD_STEADY, .choices = loads },
};

/* Odd turns write the inverse of the turn before, so that every cell holds both values. */
FlWordPattern
fl_word_pattern_new (FlMemoryTest test, guint64 turn, guint64 first_word, guint32 seed)
{
  static const guint32 classics[] = {
    0, 0x55555555, 0x33333333, 0x0f0f0f0f, 0x00ff00ff, 0x0000ffff
  };
  guint32 inverse = turn % 2 ? G_MAXUINT32 : 0;
  guint32 pair = turn / 2;
  guint32 dice = fl_hash (pair ^ fl_hash (seed + test));
  /* A word's index has more than 32 bits past 16 GiB. */
  guint32 region = fl_hash (first_word >> 32);

  switch (test) {
  case FL_TEST_ADDRESS:
    return (FlWordPattern){ FL_WORDS_ADDRESS, first_word,
                            region ^ (pair > 0 ? dice : 0) ^ inverse };
  case FL_TEST_INVERSIONS:
    return (FlWordPattern){ FL_WORDS_CONSTANT, 0,
                            (pair % 8 < G_N_ELEMENTS (classics) ? classics[pair % 8] : dice) ^
                                inverse };
  case FL_TEST_WALKING:
    return (FlWordPattern){ FL_WORDS_WALKING, pair % 32, inverse };
  case FL_TEST_MODULO:
    return (FlWordPattern){ FL_WORDS_MODULO, (first_word + pair) % 20, dice ^ inverse };
  default:
    return (FlWordPattern){ FL_WORDS_RANDOM, first_word, fl_hash (dice ^ region ^ inverse) };
  }
}

FL_INLINE guint32
word_of_kind (FlWordsKind kind, guint32 key, guint32 position)
{
  guint32 mixed = position * 0x9e3779b1u + key;

  mixed = (mixed ^ mixed >> 15) * 0x85ebca6bu;
  return kind == FL_WORDS_ADDRESS                        ? position ^ key
         : kind == FL_WORDS_RANDOM                       ? mixed ^ mixed >> 13
         : kind == FL_WORDS_WALKING                      ? key ^ 1u << position % 32
         : kind == FL_WORDS_MODULO && position % 20 != 0 ? ~key
                                                         : key;
}

guint32
fl_word_pattern_at (FlWordPattern self, guint32 index)
{
  return word_of_kind (self.kind, self.key, index + self.offset);
}

FL_VECTORISED void
fl_word_pattern_fill (FlWordPattern self, guint32 first_index, gsize count, guint32 *words)
{
  guint32 position = first_index + self.offset;

#pragma GCC unroll 5
  for (FlWordsKind kind = FL_WORDS_CONSTANT; kind <= FL_WORDS_MODULO; kind++)
    for (gsize i = 0; kind == self.kind && i < count; i++)
      words[i] = word_of_kind (kind, self.key, position + (guint32) i);
}

gsize
fl_word_pattern_check (FlWordPattern self, guint32 first_index, gsize count, const guint32 *words)
{
  guint32 expected[CHECK_BATCH];

  for (gsize done = 0; done < count; done += CHECK_BATCH) {
    gsize length = MIN (CHECK_BATCH, count - done);

    fl_word_pattern_fill (self, first_index + done, length, expected);
    if (memcmp (words + done, expected, length * sizeof *words) == 0)
      continue;
    for (gsize i = 0; i < length; i++)
      if (words[done + i] != expected[i])
        return done + i;
  }
  return count;
}

static guint64
choose_amount (gint64 setting, const FlDeviceInfo *device)
{
  double memory = (double) device->memory_bytes, host = (double) fl_host_available_bytes ();
  double amount = setting > 0 ? (double) setting : memory * (double) -setting / 100;

  if (setting == 0 && device->shares_host_memory)
    amount = MIN (SHARED_SHARE * MIN (memory, host), MAX_AUTOMATIC_SHARED_BYTES);
  else if (setting == 0)
    amount = DISCRETE_SHARE * memory;
  /* The kernel grants more than it has, and ends some process when that is touched. */
  if (device->shares_host_memory)
    amount = MIN (amount, GREATEST_SHARED_SHARE * host);
  amount = MIN (amount, GREATEST_SHARE * memory);
  return (guint64) (amount / FL_VRAM_GRANULE_BYTES) * FL_VRAM_GRANULE_BYTES;
}

static gboolean
prepare (FlSimulation *simulation, const FlDeviceInfo *device, GError **error)
{
  FlVram *self = (FlVram *) simulation;
  gboolean processor = device->type == FL_DEVICE_CPU;
  guint lanes = processor ? 16 : 4, run = processor ? 64 : 4;

  simulation->picture_width = FL_MAP_COLUMNS;
  simulation->picture_height = FL_MAP_ROWS;
  self->wanted_bytes = choose_amount (simulation->config.values[FL_VRAM_AMOUNT], device);
  self->vector_bytes = lanes * sizeof (guint32);
  self->item_bytes = run * self->vector_bytes;
  self->group_size =
      fl_device_info_fit_group (device, MIN (FL_VRAM_GRANULE_BYTES / self->item_bytes, 256));
  fl_case_add_option (simulation->work, "-DLANES=%u -DRUN=%u -DGROUP=%u -DSLOTS=%u%s", lanes, run,
                      self->group_size, FL_TILE_SLOTS, processor ? " -DCONTIGUOUS" : "");
  fl_case_add_buffer (simulation->work, "wrong_words", FL_ELEMENT_UINT, 1, FL_MAP_COLUMNS,
                      FL_MAP_ROWS);
  fl_case_add_buffer (simulation->work, "covered", FL_ELEMENT_UCHAR, 1, FL_MAP_COLUMNS,
                      FL_MAP_ROWS);
  return TRUE;
}

static guint32
colour_of_tile (const FlMapNotes *notes, guint tile, gboolean covered)
{
  guint grain = fl_hash (tile) % 26;
  float behind = (notes->glow_tile - (float) tile) * (notes->backwards ? -1.0f : 1.0f) /
                 (float) notes->tiles_used;
  float glow = 1 - (behind - floorf (behind));

  if (tile >= notes->tiles_used)
    return FL_OPAQUE | 0x1a1b22;
  if (!covered)
    return fl_colour_mix (0x2a2d39, 0x5a6078, grain);
  return fl_colour_mix (fl_colour_mix (0x11584f, 0x2ea68a, 3 * grain), 0x7df0c8,
                        fl_palette_index (190 * powf (glow, 7), 256));
}

static void
paint (const FlSimulation *simulation, const FlShown *shown, guint32 *pixels)
{
  const guint32 *wrong_words = shown->values[0];
  const guint8 *covered = shown->values[1];
  FlMapNotes notes;

  memcpy (&notes, shown->notes, sizeof notes);
  for (guint tile = 0; tile < FL_MAP_TILES; tile++)
    pixels[tile] =
        wrong_words[tile] > 0 ? FL_OPAQUE | 0xf2f3f7 : colour_of_tile (&notes, tile, covered[tile]);
}

const FlScenario fl_vram_scenario = {
  .id = "vram",
  .title = N_ ("Card memory"),
  .summary = N_ ("Tests the whole of the device’s memory at the full speed of its bus"),
  .hint = N_ ("Click a tile to see its errors"),
  .n_parameters = G_N_ELEMENTS (parameters),
  .parameters = parameters,
  .tiled = TRUE,
  .instance_size = sizeof (FlVram),
  .prepare = prepare,
  .paint = paint,
};
