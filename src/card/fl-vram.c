#include "fl-vram.h"

#include "fl-hash.h"
#include "fl-parallel.h"

#include <glib/gi18n.h>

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

/* Odd turns write the inverse of the turn before, so that every cell holds both values. */
FlWordPattern
fl_word_pattern_new (FlMemoryTest test, guint64 turn, guint64 first_word, guint32 seed)
{
  static const guint32 classics[] = {
    0, 0x55555555, 0x33333333, 0x0f0f0f0f, 0x00ff00ff, 0x0000ffff
  };
  guint32 inverse = turn % 2 ? G_MAXUINT32 : 0;
  guint32 pair = turn / 2;
  guint32 draw = fl_hash (pair ^ fl_hash (seed + test));
  /* A word's index has more than 32 bits past 16 GiB. */
  guint32 region = fl_hash (first_word >> 32);

  switch (test) {
  case FL_TEST_ADDRESS:
    return (FlWordPattern){ FL_WORDS_ADDRESS, first_word,
                            region ^ (pair > 0 ? draw : 0) ^ inverse };
  case FL_TEST_INVERSIONS:
    return (FlWordPattern){ FL_WORDS_CONSTANT, 0,
                            (pair % 8 < G_N_ELEMENTS (classics) ? classics[pair % 8] : draw) ^
                                inverse };
  case FL_TEST_WALKING:
    return (FlWordPattern){ FL_WORDS_WALKING, pair % 32, inverse };
  case FL_TEST_MODULO:
    return (FlWordPattern){ FL_WORDS_MODULO, (first_word + pair) % 20, draw ^ inverse };
  default:
    return (FlWordPattern){ FL_WORDS_RANDOM, first_word, fl_hash (draw ^ region ^ inverse) };
  }
}

FL_INLINE guint32
word_of_kind (FlWordsKind kind, guint32 key, guint32 position)
{
  guint32 mixed = position * 0x9e3779b1u + key;

  mixed = (mixed ^ mixed >> 15) * 0x85ebca6bu;
  switch (kind) {
  case FL_WORDS_ADDRESS:
    return position ^ key;
  case FL_WORDS_RANDOM:
    return mixed ^ mixed >> 13;
  case FL_WORDS_WALKING:
    return key ^ 1u << position % 32;
  case FL_WORDS_MODULO:
    return position % 20 != 0 ? ~key : key;
  default:
    return key;
  }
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
