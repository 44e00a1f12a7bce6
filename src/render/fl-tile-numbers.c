#include "fl-tile-numbers.h"

typedef struct {
  const FlSimulation *simulation;
  FlShown shown;
} Tiles;

static void
write_number (guint x, guint y, char value[FL_NUMBER_SIZE], char other[FL_NUMBER_SIZE],
              gpointer data)
{
  const Tiles *tiles = data;
  const FlWorkload *workload = tiles->simulation->config.workload;
  guint number;

  if (workload->number_tile (tiles->simulation, &tiles->shown, (FlPixel){ x, y }, &number))
    g_snprintf (value, FL_NUMBER_SIZE, "%u", number);
}

void
fl_guides_draw_tile_numbers (const FlGuides *self, const FlFrame *frame)
{
  Tiles tiles = { .simulation = frame->simulation, .shown = fl_frame_get_shown (frame, TRUE) };

  if (frame->simulation->config.workload->number_tile != NULL)
    fl_guides_draw_numbers (self, write_number, &tiles);
}
