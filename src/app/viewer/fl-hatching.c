#include "fl-hatching.h"

#include "fl-legend.h"
#include "fl-palette.h"
#include "fl-parallel.h"

#include <glib/gi18n.h>
#include <math.h>

/* In pixels of the screen, at a scale factor of 1. */
#define PERIOD 6
#define SPARSE_PERIOD 16
#define SWATCH 12

/* Of 256. */
#define SHADOW_WEIGHT 110
#define FAINT_WEIGHT 56
#define OUTLINE_WEIGHT 170

/* Lines and not a colour, since the picture and the wrong cells may have any colour. */
typedef struct {
  const char *label;
  guint32 colour;
  gboolean rises;
  guint8 bold; /* A cell without this bit is hatched faintly. */
} Hatch;

static const Hatch reached_hatch = { N_ ("Reached by a finding"), 0xffffff, TRUE, FL_CELL_STRONG };
static const Hatch disputed_hatch = { N_ ("CPU references disagree"), 0x62b0ff, FALSE,
                                      FL_CELL_IN_SET };

typedef struct {
  const FlPainting *painting;
  const Hatch *hatch;
  gboolean is_outlined;
  int period;
  const guint8 *cells; /* A byte for each pixel of the picture, as far as @n_cells. */
  gsize n_cells;
  guint8 *covered; /* A byte for each pixel of the viewport. */
} Job;

/* The picture's pixels from @first to before @end show at that offset; none if it lies outside. */
static void
find_span (int offset, double zoom, guint length, gsize *first, gsize *end)
{
  double start = (offset + (zoom >= 1 ? 0.5 : 0)) / zoom;

  *first = offset < 0 ? length : (gsize) MIN (start, length);
  *end = zoom >= 1 ? *first + 1 : MAX ((gsize) MAX ((offset + 1) / zoom, 0), *first + 1);
  *end = MIN (*end, length);
}

/* Zoomed out, one cell of the set is enough to cover a pixel. */
FL_VECTORISED static void
cover_rows (gsize begin, gsize end, gpointer data)
{
  const Job *job = data;
  const FlViewport *viewport = &job->painting->order.viewport;
  const FlPicture *picture = job->painting->picture;
  guint8 *restrict pooled = fl_thread_scratch (picture->width);

  for (gsize y = begin; y < end; y++) {
    guint8 *covered = job->covered + y * viewport->width;
    gsize first, stop;

    find_span ((int) y - viewport->top, viewport->zoom, picture->height, &first, &stop);
    memset (pooled, 0, picture->width);
    for (gsize row = first; row < stop && row * picture->width < job->n_cells; row++) {
      const guint8 *cells = job->cells + row * picture->width;
      gsize count = MIN (picture->width, job->n_cells - row * picture->width);

      for (gsize x = 0; x < count; x++)
        pooled[x] |= cells[x];
    }
    for (int x = 0; x < viewport->width; x++) {
      find_span (x - viewport->left, viewport->zoom, picture->width, &first, &stop);
      for (gsize column = first; column < stop; column++)
        covered[x] |= pooled[column];
    }
  }
}

static guint32
hatch_pixel (const Job *job, int x, int y, guint8 cover, guint32 ground)
{
  const Hatch *hatch = job->hatch;
  int scale = job->painting->order.scale_factor;
  int diagonal = hatch->rises ? x + y : x + (job->period * scale - 1) * y;
  int phase = diagonal / scale % job->period;

  if ((cover & hatch->bold) == 0)
    return phase == 0 ? fl_colour_mix (ground, hatch->colour, FAINT_WEIGHT) : ground;
  if (phase == 0)
    return FL_OPAQUE | hatch->colour;
  /* A dark edge keeps the line in sight on a light ground. */
  return phase == 1 ? fl_colour_mix (ground, 0, SHADOW_WEIGHT) : ground;
}

static guint8
get_cover (const Job *job, int x, int y)
{
  const FlViewport *viewport = &job->painting->order.viewport;

  if (x < 0 || y < 0 || x >= viewport->width || y >= viewport->height)
    return 0;
  return job->covered[(gsize) y * viewport->width + x];
}

static gboolean
is_on_outline (const Job *job, int x, int y)
{
  guint8 around = get_cover (job, x - 1, y) | get_cover (job, x + 1, y) |
                  get_cover (job, x, y - 1) | get_cover (job, x, y + 1);

  return (around & ~get_cover (job, x, y) & job->hatch->bold) != 0;
}

/* The outline lies outside the cells, so that a lone one shows, and keeps its own colour. */
static void
hatch_rows (gsize begin, gsize end, gpointer data)
{
  const Job *job = data;
  const FlPaintOrder *order = &job->painting->order;
  cairo_surface_t *surface = job->painting->surface;

  for (int y = (int) begin; y < (int) end; y++) {
    guint32 *pixels = (guint32 *) (cairo_image_surface_get_data (surface) +
                                   (gsize) y * cairo_image_surface_get_stride (surface));

    for (int x = 0; x < order->viewport.width; x++) {
      guint8 cover = get_cover (job, x, y);

      if (job->is_outlined && is_on_outline (job, x, y))
        pixels[x] = fl_colour_mix (pixels[x], job->hatch->colour, OUTLINE_WEIGHT);
      else if (cover != 0)
        pixels[x] = hatch_pixel (job, x, y, cover, pixels[x]);
    }
  }
}

/* For a buffer of another shape than the picture's. The caller frees the result. */
static guint8 *
place_cells (const FlFrame *frame, const FlCheck *check, const guint8 *mask, gsize n_cells)
{
  const FlSimulation *simulation = frame->simulation;
  FlShown expected = fl_frame_get_shown (frame, FALSE);
  guint8 *placed = g_malloc0_n (simulation->picture_width, simulation->picture_height);

  for (gsize cell = 0; cell < n_cells; cell++) {
    FlPixel pixel;

    if (mask[cell] == 0)
      continue;
    pixel = fl_frame_locate (frame, &expected, check, cell);
    placed[(gsize) pixel.y * simulation->picture_width + pixel.x] |= mask[cell];
  }
  return placed;
}

static void
cover_check (Job *job, const FlCheck *check, GBytes *mask)
{
  const FlPaintOrder *order = &job->painting->order;
  const FlPicture *picture = job->painting->picture;
  FlSize grid = fl_simulation_get_grid (order->frame->simulation, check->diff.buffer);
  g_autofree guint8 *placed = NULL;

  job->cells = g_bytes_get_data (mask, &job->n_cells);
  if (grid.width != picture->width || grid.height != picture->height) {
    placed = place_cells (order->frame, check, job->cells, job->n_cells);
    job->cells = placed;
    job->n_cells = (gsize) picture->width * picture->height;
  }
  fl_parallel_for (order->viewport.height, 64, cover_rows, job);
}

/* Returns whether the buffers on show have any cell of @set. */
static gboolean
hatch_set (const FlPainting *painting, const FlCellSet *set, const Hatch *hatch)
{
  const FlPaintOrder *order = &painting->order;
  g_autofree guint8 *covered = NULL;
  gsize n_pixels = (gsize) painting->picture->width * painting->picture->height;
  /* Outlines of many scattered cells would hide the picture. */
  gboolean is_crowded = set->count > n_pixels / 8 && order->viewport.zoom < PERIOD / 2.0;
  /* So would close lines over nearly all of it, unless single cells are large enough to see. */
  gboolean is_sparse = is_crowded && set->count > n_pixels / 2;
  Job job = { .painting = painting,
              .hatch = hatch,
              .is_outlined = !is_crowded,
              .period = is_sparse ? SPARSE_PERIOD : PERIOD };

  for (guint i = 0; set->count > 0 && i < order->frame->checks->len; i++) {
    const FlCheck *check = fl_frame_check (order->frame, i);
    GBytes *mask = set->masks[check->buffer];

    if (mask == NULL || check->guard != FL_GUARD_NONE ||
        !fl_heatmap_options_include (&order->heatmap, check))
      continue;
    if (covered == NULL)
      covered = g_malloc0_n (order->viewport.width, order->viewport.height);
    job.covered = covered;
    cover_check (&job, check, mask);
  }
  if (covered == NULL)
    return FALSE;
  cairo_surface_flush (painting->surface);
  fl_parallel_for (order->viewport.height, 64, hatch_rows, &job);
  cairo_surface_mark_dirty (painting->surface);
  return TRUE;
}

static void
draw_swatch (cairo_t *cr, const Hatch *hatch)
{
  cairo_save (cr);
  cairo_translate (cr, 5, (FL_LEGEND_HEIGHT - SWATCH) / 2.0);
  cairo_rectangle (cr, 0.5, 0.5, SWATCH - 1, SWATCH - 1);
  fl_colour_set_source (cr, hatch->colour, 1);
  cairo_set_line_width (cr, 1);
  cairo_stroke_preserve (cr);
  cairo_clip (cr);
  for (int x = -SWATCH; x < SWATCH; x += SWATCH / 2) {
    cairo_move_to (cr, x, hatch->rises ? SWATCH : 0);
    cairo_line_to (cr, x + SWATCH, hatch->rises ? 0 : SWATCH);
  }
  cairo_set_line_width (cr, 1.4);
  cairo_stroke (cr);
  cairo_restore (cr);
}

static void
draw_key (const FlPainting *painting, const Hatch *const *hatches, guint count)
{
  const FlViewport *viewport = &painting->order.viewport;
  int scale = painting->order.scale_factor;
  g_autoptr (cairo_t) cr = cairo_create (painting->surface);
  double below = viewport->top + painting->picture->height * viewport->zoom + 4 * scale;
  double lowest = viewport->height - (FL_LEGEND_HEIGHT + 2) * scale;

  cairo_translate (cr, 11 * scale, floor (CLAMP (below, 0, lowest)));
  cairo_scale (cr, scale, scale);
  for (guint i = 0; i < count; i++) {
    g_autoptr (PangoLayout) layout = fl_label_new (cr, _ (hatches[i]->label), 12, FALSE);
    int width, height;

    pango_layout_get_pixel_size (layout, &width, &height);
    width += SWATCH + 18;
    fl_rounded_rectangle (cr, 0, 0, width, FL_LEGEND_HEIGHT, 5);
    fl_colour_set_source (cr, FL_BACKDROP_COLOUR, 0.9);
    cairo_fill (cr);
    draw_swatch (cr, hatches[i]);
    fl_colour_set_source (cr, FL_TEXT_COLOUR, 1);
    cairo_move_to (cr, SWATCH + 11, (FL_LEGEND_HEIGHT - height) / 2.0);
    pango_cairo_show_layout (cr, layout);
    cairo_translate (cr, width + 2, 0);
  }
}

void
fl_hatching_draw (const FlPainting *painting)
{
  const FlFrame *frame = painting->order.frame;
  const Hatch *drawn[2];
  guint count = 0;

  if (frame->kernel_check != NULL &&
      hatch_set (painting, &frame->kernel_check->reached, &reached_hatch))
    drawn[count++] = &reached_hatch;
  if (frame->dissent != NULL && hatch_set (painting, &frame->dissent->cells, &disputed_hatch))
    drawn[count++] = &disputed_hatch;
  if (count > 0)
    draw_key (painting, drawn, count);
}
