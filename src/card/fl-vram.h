/* The memory test's settings, its map, and its patterns as the CPU computes them. Any thread may
 * call these. */
#pragma once

#include "fl-simulation.h"

#define FL_MAP_COLUMNS 96
#define FL_MAP_ROWS 64
#define FL_MAP_TILES ((gsize) FL_MAP_COLUMNS * FL_MAP_ROWS)

/* Error records that the device keeps for a tile in one frame. */
#define FL_TILE_SLOTS 8

/* Every range that a launch covers is a multiple of this. */
#define FL_VRAM_GRANULE_BYTES 65536

/* The parameters. */
enum {
  FL_VRAM_AMOUNT,
  FL_VRAM_PATTERN,
  FL_VRAM_LOAD,
};

typedef enum {
  FL_TEST_ALL,
  FL_TEST_ADDRESS,
  FL_TEST_INVERSIONS,
  FL_TEST_RANDOM,
  FL_TEST_WALKING,
  FL_TEST_MODULO,
  FL_TEST_RETENTION,
  FL_TEST_TRANSFER,
  FL_N_TESTS,
} FlMemoryTest;

/* Indexed by FlMemoryTest. */
extern const FlChoice fl_memory_tests[];

typedef enum {
  FL_LOAD_STEADY,
  FL_LOAD_PAUSES,
  FL_LOAD_RAMPS,
} FlLoad;

typedef struct {
  FlSimulation simulation;
  guint64 wanted_bytes;
  guint vector_bytes;
  guint item_bytes;
  guint group_size;
} FlVram;

typedef enum {
  FL_WORDS_CONSTANT,
  FL_WORDS_ADDRESS,
  FL_WORDS_RANDOM,
  FL_WORDS_WALKING,
  FL_WORDS_MODULO,
} FlWordsKind;

/* What one piece of memory holds. It is passed to the kernels as a uint4. */
typedef struct {
  guint32 kind;
  guint32 offset;
  guint32 key;
  guint32 unused;
} FlWordPattern;

/* For the piece whose first word is @first_word. Each @turn of a test differs from the last. */
FlWordPattern fl_word_pattern_new (FlMemoryTest test, guint64 turn, guint64 first_word,
                                   guint32 seed);

/* Indices count from the start of the piece. */
guint32 fl_word_pattern_at (FlWordPattern self, guint32 index);
void fl_word_pattern_fill (FlWordPattern self, guint32 first_index, gsize count, guint32 *words);

/* The index in @words of the first that is not as it should be, or @count. */
gsize fl_word_pattern_check (FlWordPattern self, guint32 first_index, gsize count,
                             const guint32 *words);

/* A frame's notes. Its shown outputs are each tile's wrong words so far, and whether it is covered.
 */
typedef struct {
  guint32 tiles_used;
  float glow_tile;
  gboolean backwards;
} FlMapNotes;
