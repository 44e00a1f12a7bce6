#include "fl-memtest-plant.h"

#define STUCK_BIT (1u << 21)

/* Tiles of one row of the map, and the words to damage at the start of each. */
typedef struct {
  guint first_column;
  guint end_column;
  guint column_step;
  guint32 words;
  FlDamage damage;
} Shape;

/* Returns FALSE if the fault leaves that row alone. */
static gboolean
shape_in_row (FlPlant plant, guint row, guint32 seed, Shape *shape)
{
  if (plant == FL_PLANT_STRIPE) {
    *shape = (Shape){ .first_column = FL_STRIPE_OFFSET,
                      .end_column = FL_MAP_COLUMNS,
                      .column_step = FL_STRIPE_PERIOD,
                      .words = 16,
                      .damage.flipped = 0x0900 };
    return TRUE;
  }
  if (plant == FL_PLANT_NOISE) {
    *shape = (Shape){ .first_column = FL_MAP_COLUMNS / 3,
                      .end_column = 2 * FL_MAP_COLUMNS / 3,
                      .column_step = 1,
                      .words = 1,
                      .damage = { .flipped = 1u << seed % 32,
                                  .maybe_flipped = G_MAXUINT32,
                                  .seed = (seed + 2 * row) | 1 } };
    return row >= FL_MAP_ROWS / 3 && row < 2 * FL_MAP_ROWS / 3;
  }
  *shape = (Shape){
    .end_column = FL_MAP_COLUMNS, .column_step = 1, .words = 4096, .damage.stuck = STUCK_BIT
  };
  return row >= FL_MAP_ROWS / 2 && row < FL_MAP_ROWS / 2 + FL_MAP_ROWS / 8;
}

static void
damage_words (FlMemtest *self, const FlSpan *span, guint32 words_between_rows, FlDamage damage)
{
  FlBuffer words = { .element = FL_ELEMENT_UINT, .channels = 1, .width = words_between_rows };

  damage.column_step = 1;
  fl_damage_plan (&damage, &words, FL_MEMTEST_PIECES + span->piece, self->vram->group_size,
                  self->launch);
  fl_worker_launch (self->source.worker, self->launch);
}

/* To the planting kernel, each damaged tile is a row. A tile that straddles spans is spared. */
static void
damage_row (FlMemtest *self, const FlSpan *span, guint row, Shape shape)
{
  guint64 base = fl_memtest_piece (self, span->piece)->first_word;
  guint32 *region = shape.damage.region;

  region[2] = MIN (shape.words, self->tile_words);
  for (guint column = shape.first_column; column < shape.end_column; column += shape.column_step) {
    guint64 start = ((guint64) row * FL_MAP_COLUMNS + column) * self->tile_words;

    if (start < base + span->first || start + region[2] > base + span->first + span->words)
      continue;
    if (region[3] == 0)
      region[0] = start - base;
    region[3]++;
  }
  if (region[3] > 0)
    damage_words (self, span, shape.column_step * self->tile_words, shape.damage);
}

void
fl_memtest_plant (FlMemtest *self, FlPlant plant, const FlSpan *span, guint32 seed)
{
  guint32 last = span->first + span->words - 1;
  Shape shape;

  /* The very last word: if that is found, so would any be. */
  if (plant == FL_PLANT_BITFLIP) {
    if (span->piece == self->pieces->len - 1 &&
        last == fl_memtest_piece (self, span->piece)->words - 1)
      damage_words (self, span, 1, (FlDamage){ { last, 0, 1, 1 }, .flipped = 1 });
    return;
  }
  for (guint row = fl_memtest_tile_of (self, span->piece, span->first) / FL_MAP_COLUMNS;
       row <= fl_memtest_tile_of (self, span->piece, last) / FL_MAP_COLUMNS; row++)
    if (shape_in_row (plant, row, seed, &shape))
      damage_row (self, span, row, shape);
}
