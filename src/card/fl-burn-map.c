#include "fl-burn-map.h"

#include "fl-hash.h"
#include "fl-palette.h"

#include <math.h>

#define USUAL_ASPECT 1.5
#define WIDEST_ASPECT 2.5
#define BRIGHTEST 255

enum {
  ERRORS,
  TILES,
};

/* A cell of the second buffer. */
typedef struct {
  guint32 number_from_one; /* 0 where the last row is not full. */
  guint32 brightness;
} Tile;

/* A full rectangle, if there is one of a pleasing shape. */
static guint
choose_columns (guint n_tiles)
{
  for (guint columns = (guint) ceil (sqrt (n_tiles)); columns * columns <= WIDEST_ASPECT * n_tiles;
       columns++)
    if (n_tiles % columns == 0)
      return columns;
  return MIN ((guint) ceil (sqrt (USUAL_ASPECT * n_tiles)), n_tiles);
}

void
fl_burn_map_lay_out (FlSimulation *simulation, guint n_tiles)
{
  guint columns = choose_columns (n_tiles);
  guint rows = (n_tiles + columns - 1) / columns;

  simulation->picture_width = columns;
  simulation->picture_height = rows;
  fl_case_add_buffer (simulation->work, "wrong_results", FL_ELEMENT_UINT, 1, columns, rows);
  fl_case_add_buffer (simulation->work, "tiles", FL_ELEMENT_UINT, 2, columns, rows);
}

static GBytes *
make_zeros (const FlBuffer *buffer)
{
  return g_bytes_new_take (g_malloc0 (fl_buffer_size (buffer)), fl_buffer_size (buffer));
}

static FlCheck
make_check (const FlCase *work, guint index)
{
  const FlBuffer *buffer = fl_case_buffer (work, index);

  return (FlCheck){ .diff = { .buffer = buffer, .actual = make_zeros (buffer) },
                    .buffer = index,
                    .shown = TRUE };
}

void
fl_burn_map_add (FlFrame *frame, const FlBurnReport *report, float full_activity, FlPool *pool)
{
  FlCheck errors = make_check (frame->simulation->work, ERRORS);
  FlCheck tiles = make_check (frame->simulation->work, TILES);
  guint32 *counts = fl_block_data (errors.diff.actual);
  Tile *cells = fl_block_data (tiles.diff.actual);

  for (guint i = 0; i < report->tiles->len; i++) {
    const FlBurnTile *tile = fl_burn_report_tile (report, i);

    counts[i] = MIN (tile->errors, G_MAXUINT32);
    cells[i].number_from_one = tile->number + 1;
    cells[i].brightness = fl_palette_index (BRIGHTEST * tile->activity / full_activity, BRIGHTEST);
  }
  errors.diff.expected = make_zeros (errors.diff.buffer);
  fl_diff_compute (&errors.diff, pool);
  tiles.diff.expected = g_bytes_ref (tiles.diff.actual);

  /* They are the picture; the frame's counts are of results. */
  g_array_append_val (frame->checks, errors);
  g_array_append_val (frame->checks, tiles);
}

/* Blue, since the heatmap's marks are warm. The grain tells equally busy tiles apart. */
static guint32
colour_of_tile (Tile tile)
{
  guint grain = fl_hash (tile.number_from_one) % 96;
  guint32 idle = fl_colour_mix (0x232838, 0x303853, grain);
  guint32 busy = fl_colour_mix (0x1b5fc4, 0x46b4f5, grain);

  if (tile.number_from_one == 0)
    return FL_OPAQUE | 0x1a1b22;
  return fl_colour_mix (idle, busy, MIN (tile.brightness, BRIGHTEST));
}

void
fl_burn_map_paint (const FlSimulation *simulation, const FlShown *shown, guint32 *pixels)
{
  const guint32 *errors = shown->values[ERRORS];
  const Tile *tiles = shown->values[TILES];

  for (guint i = 0; i < simulation->picture_width * simulation->picture_height; i++)
    pixels[i] = errors[i] > 0 ? FL_OPAQUE | 0xf2f3f7 : colour_of_tile (tiles[i]);
}

gboolean
fl_burn_map_number_tile (const FlSimulation *simulation, const FlShown *shown, FlPixel tile,
                         guint *number)
{
  const Tile *tiles = shown->values[TILES];
  guint32 from_one = tiles[tile.y * simulation->picture_width + tile.x].number_from_one;

  *number = from_one - 1;
  return from_one != 0;
}
