#include "fl-view.h"

#include "fl-palette.h"
#include "fl-parallel.h"
#include "fl-pool.h"

#include <glib/gi18n.h>
#include <math.h>

/* Below this, cells of uneven width would shimmer, so they are blended. Marks never are. */
#define CRISP_ZOOM 3.0

/* Samples beyond each edge of the screen: one is cut by the edge, and one is blended with that. */
#define SAMPLING_MARGIN 2

/* Wrong pixels are counted in squares of this side, to find those that stand alone. */
#define BIN 16
#define MAX_MARKERS 300

/* The share of wrong cells is estimated from so many, and so is as quick for any picture. */
#define SHARE_SAMPLES 4096
/* Of their usual opacity, marks keep this much where every cell is wrong. */
#define LEAST_OPACITY 0.35

const FlChoice fl_view_choices[] = {
  [FL_VIEW_OVERLAY] = { "overlay", N_ ("Overlay") },
  [FL_VIEW_DEVICE] = { "device", N_ ("Device") },
  [FL_VIEW_CPU] = { "cpu", N_ ("CPU") },
  [FL_VIEW_DIFF] = { "diff", N_ ("Diff") },
  [FL_VIEW_SPLIT] = { "split", N_ ("Split") },
  { NULL },
};

typedef struct {
  guint count;
  guint x_sum;
  guint y_sum;
  guint8 worst;
} Bin;

typedef struct {
  const FlPicture *picture;
  const FlViewport *viewport;
  cairo_rectangle_int_t area; /* The part of the viewport that the picture covers. */
  guint32 *pixels;
  gsize stride;
  guint greying; /* From 0 to 256, like the next. */
  guint opacities[FL_MARK_WRONG + 1];
  int *column_edges; /* Target column x shows cells from edge x to edge x + 1. */
  int bins_across;
  int bins_down;
  Bin *bins;
} Marking;

static cairo_rectangle_int_t
covered_area (const FlPicture *picture, const FlViewport *viewport)
{
  int left = MAX (viewport->left, 0), top = MAX (viewport->top, 0);
  double right = viewport->left + ceil (picture->width * viewport->zoom - 1e-6);
  double bottom = viewport->top + ceil (picture->height * viewport->zoom - 1e-6);

  return (cairo_rectangle_int_t){ left, top, MAX ((int) MIN (right, viewport->width) - left, 0),
                                  MAX ((int) MIN (bottom, viewport->height) - top, 0) };
}

/* Along one axis. The count does not depend on the offset, so panning needs no new memory. */
static void
sample_axis (guint cells, int offset, int pixels, double zoom, guint step, guint *first,
             guint *count)
{
  guint all = (cells + step - 1) / step;
  double first_visible = floor (-offset / (zoom * step));

  *count = (guint) MIN (ceil (pixels / (zoom * step)) + 2 * SAMPLING_MARGIN, all);
  *first = step * (guint) CLAMP (first_visible - SAMPLING_MARGIN + 1, 0, all - *count);
}

FlSampling
fl_viewport_choose_sampling (const FlViewport *self, guint width, guint height)
{
  guint cells_per_pixel = (guint) MAX (floor (1 / self->zoom), 1);
  /* Faults repeat with powers of two, and an even step could pass over every stripe. */
  FlSampling sampling = { .step = (cells_per_pixel - 1) | 1 };

  sample_axis (width, self->left, self->width, self->zoom, sampling.step, &sampling.left,
               &sampling.columns);
  sample_axis (height, self->top, self->height, self->zoom, sampling.step, &sampling.top,
               &sampling.rows);
  return sampling;
}

/* Zoomed out, the edges divide all cells among the pixels, so that none is left out. */
static int
first_cell (int offset, double zoom, guint cells)
{
  return (int) MIN ((offset + (zoom >= 1 ? 0.5 : 0)) / zoom, cells);
}

typedef struct {
  const FlPicture *picture;
  const FlViewport *viewport;
  GBytes *colours;
  cairo_rectangle_int_t area;
  guint8 *target;
  gsize stride_bytes;
} Scaling;

/* Each band has surfaces of its own, since cairo's may not be shared between threads. */
static void
scale_band (gsize begin, gsize end, gpointer data)
{
  const Scaling *job = data;
  const FlViewport *viewport = job->viewport;
  const FlSampling *sampling = &job->picture->sampling;
  int top = job->area.y + (int) begin;
  g_autoptr (cairo_surface_t) source = cairo_image_surface_create_for_data (
      fl_block_data (job->colours), CAIRO_FORMAT_RGB24, (int) sampling->columns,
      (int) sampling->rows, 4 * (int) sampling->columns);
  g_autoptr (cairo_surface_t) band = cairo_image_surface_create_for_data (
      job->target + top * job->stride_bytes + (gsize) 4 * job->area.x, CAIRO_FORMAT_RGB24,
      job->area.width, (int) (end - begin), (int) job->stride_bytes);
  g_autoptr (cairo_t) cr = cairo_create (band);

  cairo_translate (cr, viewport->left - job->area.x, viewport->top - top);
  cairo_scale (cr, viewport->zoom, viewport->zoom);
  /* Each sample stands for the square of pixels around it. */
  cairo_translate (cr, sampling->left + (1.0 - sampling->step) / 2,
                   sampling->top + (1.0 - sampling->step) / 2);
  cairo_scale (cr, sampling->step, sampling->step);
  cairo_set_source_surface (cr, source, 0, 0);
  cairo_pattern_set_extend (cairo_get_source (cr), CAIRO_EXTEND_PAD);
  cairo_pattern_set_filter (cairo_get_source (cr),
                            viewport->zoom >= CRISP_ZOOM || viewport->zoom == floor (viewport->zoom)
                                ? CAIRO_FILTER_NEAREST
                                : CAIRO_FILTER_BILINEAR);
  cairo_set_operator (cr, CAIRO_OPERATOR_SOURCE);
  cairo_paint (cr);
}

FL_INLINE void
turn_grey (guint32 *pixels, int count, guint weight)
{
  for (int x = 0; x < count; x++) {
    guint32 colour = pixels[x];
    /* Dimmed too, so that marks are the brightest thing in sight. */
    guint32 grey =
        ((colour >> 16 & 0xff) * 44 + (colour >> 8 & 0xff) * 80 + (colour & 0xff) * 24) >> 8;

    pixels[x] = fl_colour_mix (colour, grey * 0x010101, weight);
  }
}

/* Each column's worst mark over the rows that target row @y shows. */
FL_INLINE const guint8 *
pool_rows (const Marking *job, int y)
{
  const FlPicture *picture = job->picture;
  const guint8 *marks = fl_block_data (picture->marks);
  int offset = y - job->viewport->top;
  gsize first =
      MIN (first_cell (offset, job->viewport->zoom, picture->height), (int) picture->height - 1);
  gsize end = first_cell (offset + 1, job->viewport->zoom, picture->height);
  gsize width = picture->width;
  guint8 *restrict pooled;

  if (end <= first + 1)
    return marks + first * width;
  pooled = memcpy (fl_thread_scratch (width), marks + first * width, width);
  for (gsize row = first + 1; row < end; row++)
    for (gsize x = 0; x < width; x++)
      pooled[x] = MAX (pooled[x], marks[row * width + x]);
  return pooled;
}

FL_VECTORISED static void
mark_rows (gsize begin, gsize end, gpointer data)
{
  const Marking job = *(Marking *) data;
  const guint32 *colours = fl_picture_get_mark_colours (job.picture);

  for (gsize row = begin; row < end; row++) {
    guint32 *pixels = job.pixels + (job.area.y + row) * job.stride + job.area.x;
    const guint8 *marks = pool_rows (&job, job.area.y + (int) row);

    if (job.greying > 0)
      turn_grey (pixels, job.area.width, job.greying);
    for (int x = 0; x < job.area.width; x++) {
      guint8 mark = marks[MIN (job.column_edges[x], (int) job.picture->width - 1)];
      Bin *bin = &job.bins[row / BIN * job.bins_across + x / BIN];

      for (int cell = job.column_edges[x] + 1; cell < job.column_edges[x + 1]; cell++)
        mark = MAX (mark, marks[cell]);
      if (mark == FL_MARK_NONE)
        continue;
      pixels[x] =
          fl_colour_mix (pixels[x], colours[mark], job.opacities[MIN (mark, FL_MARK_WRONG)]);
      if (mark >= FL_MARK_EARLIER)
        *bin = (Bin){ bin->count + 1, bin->x_sum + x, bin->y_sum + row, MAX (bin->worst, mark) };
    }
  }
}

static guint
count_around (const Marking *job, int column, int row)
{
  guint count = 0;

  for (int y = MAX (row - 2, 0); y <= MIN (row + 2, job->bins_down - 1); y++)
    for (int x = MAX (column - 2, 0); x <= MIN (column + 2, job->bins_across - 1); x++)
      count += job->bins[y * job->bins_across + x].count;
  return count;
}

static void
draw_markers (cairo_surface_t *target, const Marking *job)
{
  g_autoptr (cairo_t) cr = cairo_create (target);
  double cell_side = ceil (job->viewport->zoom);
  double radius = MAX (10, MIN (job->area.width, job->area.height) / 64.0) + cell_side / 2;
  guint drawn = 0;

  for (int i = 0; i < job->bins_across * job->bins_down && drawn < MAX_MARKERS; i++) {
    const Bin *bin = &job->bins[i];

    if (bin->count == 0 ||
        count_around (job, i % job->bins_across, i / job->bins_across) > 4 * cell_side * cell_side)
      continue;
    cairo_arc (cr, job->area.x + 0.5 + (double) bin->x_sum / bin->count,
               job->area.y + 0.5 + (double) bin->y_sum / bin->count, radius, 0, 2 * G_PI);
    cairo_set_line_width (cr, radius * 0.42);
    fl_colour_set_source (cr, 0, 0.55);
    cairo_stroke_preserve (cr);
    cairo_set_line_width (cr, radius * 0.2);
    fl_colour_set_source (cr, fl_picture_get_mark_colours (job->picture)[bin->worst], 1);
    cairo_stroke (cr);
    drawn++;
  }
}

static void
draw_marks (cairo_surface_t *target, Marking *job, gboolean with_markers)
{
  g_autofree int *column_edges = g_new (int, job->area.width + 1);
  g_autofree Bin *bins = NULL;

  for (int x = 0; x <= job->area.width; x++)
    column_edges[x] = first_cell (job->area.x + x - job->viewport->left, job->viewport->zoom,
                                  job->picture->width);
  job->column_edges = column_edges;
  job->pixels = (guint32 *) cairo_image_surface_get_data (target);
  job->stride = cairo_image_surface_get_stride (target) / 4;
  job->bins_across = (job->area.width + BIN - 1) / BIN;
  job->bins_down = (job->area.height + BIN - 1) / BIN;
  job->bins = bins = g_new0 (Bin, (gsize) job->bins_across * job->bins_down);

  /* Tasks are whole rows of bins, so no two count in the same one. */
  fl_parallel_for (job->area.height, (gsize) 4 * BIN, mark_rows, job);
  cairo_surface_mark_dirty (target);
  if (with_markers && job->viewport->zoom < BIN / 2.0)
    draw_markers (target, job);
}

static void
clear_around (cairo_surface_t *target, const cairo_rectangle_int_t *area, gboolean blacken_area)
{
  g_autoptr (cairo_t) cr = cairo_create (target);

  cairo_set_fill_rule (cr, CAIRO_FILL_RULE_EVEN_ODD);
  cairo_rectangle (cr, 0, 0, cairo_image_surface_get_width (target),
                   cairo_image_surface_get_height (target));
  cairo_rectangle (cr, area->x, area->y, area->width, area->height);
  fl_colour_set_source (cr, FL_BACKDROP_COLOUR, 1);
  cairo_fill (cr);
  if (blacken_area) {
    cairo_rectangle (cr, area->x, area->y, area->width, area->height);
    fl_colour_set_source (cr, 0, 1);
    cairo_fill (cr);
  }
  cairo_surface_flush (target);
}

/* The samples are a golden ratio apart, so that no period of a pattern can hide from them. */
static double
estimate_wrong_share (const FlPicture *picture)
{
  const guint8 *marks = fl_block_data (picture->marks);
  double n_pixels = (double) picture->width * picture->height;
  guint count = 0;

  for (guint i = 0; i < SHARE_SAMPLES; i++)
    count += marks[(gsize) (fmod (i * 0.6180339887498949, 1) * n_pixels)] >= FL_MARK_WRONG;
  return (double) count / SHARE_SAMPLES;
}

/* Marks that cover nearly everything point to nothing, and would hide a photograph. So over one
 * they fade as the share of wrong cells goes from a half to all. */
static double
choose_fading (const FlPicture *picture)
{
  double excess;

  if (!picture->has_wrong || !picture->may_be_photograph)
    return 1;
  excess = MAX (2 * estimate_wrong_share (picture) - 1, 0);
  return 1 - (1 - LEAST_OPACITY) * excess;
}

static void
draw_pane (cairo_surface_t *target, const FlPicture *picture, FlView view, double strength,
           const FlViewport *viewport, gboolean with_markers)
{
  cairo_rectangle_int_t area = covered_area (picture, viewport);
  Scaling scaling = { picture,
                      viewport,
                      view == FL_VIEW_CPU ? picture->cpu : picture->device,
                      area,
                      cairo_image_surface_get_data (target),
                      cairo_image_surface_get_stride (target) };
  Marking marking = { picture, viewport, area,
                      .opacities = { [FL_MARK_ROUNDING] = 256,
                                     [FL_MARK_EARLIER] = picture->has_wrong ? 110 : 256,
                                     [FL_MARK_WRONG] = 256 } };

  clear_around (target, &area, view == FL_VIEW_DIFF);
  if (area.width == 0 || area.height == 0)
    return;
  if (view != FL_VIEW_DIFF)
    fl_parallel_for (area.height, 128, scale_band, &scaling);
  cairo_surface_mark_dirty (target);

  if (view == FL_VIEW_OVERLAY) {
    guint opacity = (guint) (256 * MIN (1.25 * strength, 1));
    double fading = choose_fading (picture);

    /* Over a picture, what is harmless or past stays in the background. */
    marking.opacities[FL_MARK_WRONG] = (guint) (opacity * fading);
    marking.opacities[FL_MARK_EARLIER] = opacity / (picture->has_wrong ? 4 : 1);
    marking.opacities[FL_MARK_ROUNDING] = picture->paints_rounding ? 0 : opacity / 5;
    if (picture->has_wrong || picture->has_earlier)
      marking.greying = (guint) (256 * strength * fading);
  }
  if (picture->marks != NULL && fl_view_shows_marks (view))
    draw_marks (target, &marking, with_markers);
}

void
fl_view_draw (cairo_surface_t *target, const FlPicture *picture, FlView view, double strength,
              const FlViewport *viewport, gboolean with_markers)
{
  int width = cairo_image_surface_get_width (target);

  if (view != FL_VIEW_SPLIT) {
    draw_pane (target, picture, view, strength, viewport, with_markers);
    return;
  }

  /* The left half includes the gap between the two, if there is one. */
  cairo_surface_flush (target);
  for (int half = 0; half < 2; half++) {
    int left = half ? width - viewport->width : 0;
    g_autoptr (cairo_surface_t) pane = cairo_image_surface_create_for_data (
        cairo_image_surface_get_data (target) + (gsize) 4 * left, CAIRO_FORMAT_RGB24,
        half ? viewport->width : width - viewport->width, viewport->height,
        cairo_image_surface_get_stride (target));

    draw_pane (pane, picture, half ? FL_VIEW_CPU : FL_VIEW_DEVICE, strength, viewport, FALSE);
  }
  cairo_surface_mark_dirty (target);
}
