#include "fl-heatmap.h"

#include "fl-buffer-paint.h"
#include "fl-palette.h"
#include "fl-parallel.h"
#include "fl-scene.h"

#include <glib/gi18n.h>
#include <math.h>
#include <stdatomic.h>

#define TASK_CELLS 65536
#define RUN_CELLS 256

/* Distances are looked up by their exponent and the first 8 bits of their mantissa, from 1 to 2⁶⁴.
 */
#define DROPPED_BITS 15
#define FIRST_KEY (0x3f800000 >> DROPPED_BITS)
#define N_KEYS (65 << 8)

const FlChoice fl_scale_choices[] = {
  [FL_SCALE_ULP] = { "ulp", N_ ("ULP") },
  [FL_SCALE_WRONG] = { "wrong", N_ ("Wrong or not") },
  [FL_SCALE_ABSOLUTE] = { "absolute", N_ ("Absolute") },
  [FL_SCALE_SIGNED] = { "signed", N_ ("Signed") },
  [FL_SCALE_BITS] = { "bits", N_ ("Bits flipped") },
  { NULL },
};

typedef struct {
  const FlFrame *frame;
  const FlHeatmapOptions *options;
  FlPicture *picture;
  guint8 *marks;
  double low;
  double high;
} Heatmap;

gboolean
fl_heatmap_options_equal (const FlHeatmapOptions *a, const FlHeatmapOptions *b)
{
  return a->scale == b->scale && a->role == b->role && a->channel == b->channel &&
         a->low == b->low && a->high == b->high;
}

gboolean
fl_heatmap_options_include (const FlHeatmapOptions *self, const FlCheck *check)
{
  return self->role == NULL || g_str_equal (self->role, check->diff.buffer->role);
}

static gsize
chosen_element (const Heatmap *self, const FlDiff *diff, gsize cell)
{
  guint channels = fl_buffer_count_components (diff->buffer), channel = self->options->channel;

  if (channels == 1)
    return cell;
  return cell * channels +
         (channel > 0 && channel <= channels ? channel - 1 : fl_diff_worst_channel (diff, cell));
}

/* How far off an element is. A NaN or an infinity is off the scale. */
static double
measure (FlScale scale, const FlDiff *diff, gsize index)
{
  FlElement element = fl_buffer_get_value_element (diff->buffer, index);
  guint64 actual_bits = fl_diff_load (diff, diff->actual, index);
  guint64 expected_bits = fl_diff_load (diff, diff->expected, index);
  double actual, expected;

  if (scale == FL_SCALE_BITS)
    return __builtin_popcountll (actual_bits ^ expected_bits);
  if (scale == FL_SCALE_ULP || scale == FL_SCALE_WRONG)
    return (double) fl_element_distance (element, actual_bits, expected_bits);

  actual = fl_element_to_double (element, actual_bits);
  expected = fl_element_to_double (element, expected_bits);
  if (!isfinite (actual) || !isfinite (expected))
    return INFINITY;
  if (fl_element_is_float (element))
    return actual - expected;
  return copysign ((double) fl_element_distance (element, actual_bits, expected_bits),
                   actual - expected);
}

/* Whole powers of ten, so that the legend holds still from frame to frame. */
static void
fit_range (Heatmap *self)
{
  double least = INFINITY, greatest = 0;

  for (guint i = 0; i < self->frame->checks->len; i++) {
    const FlCheck *check = fl_frame_check (self->frame, i);

    if (!fl_heatmap_options_include (self->options, check))
      continue;
    FL_DIFF_FOREACH (cell, &check->diff, FL_GRADE_WRONG) {
      double size = fabs (
          measure (FL_SCALE_ABSOLUTE, &check->diff, chosen_element (self, &check->diff, cell)));

      if (size > 0 && isfinite (size)) {
        least = MIN (least, size);
        greatest = MAX (greatest, size);
      }
    }
  }
  self->low = greatest > 0 ? MAX (pow (10, floor (log10 (least))), G_MINDOUBLE) : 1e-6;
  self->high = greatest > 0 ? MIN (pow (10, floor (log10 (greatest)) + 1), G_MAXDOUBLE) : 1;
}

/* The scale is that of the chosen component of the main output, or else of its first. */
static FlElement
get_scale_element (const Heatmap *self)
{
  const FlBuffer *buffer = fl_frame_get_main_check (self->frame)->diff.buffer;

  return fl_buffer_get_value_element (buffer, MAX (self->options->channel, 1) - 1);
}

static void
choose_range (Heatmap *self)
{
  const FlHeatmapOptions *options = self->options;
  FlElement element = get_scale_element (self);
  guint bits = 8 * fl_element_size (element);

  self->low = 1;
  if (options->scale == FL_SCALE_BITS)
    self->high = bits;
  else if (options->scale == FL_SCALE_ULP || options->scale == FL_SCALE_WRONG)
    self->high = pow (10, floor (bits * log10 (2)));
  else
    fit_range (self);

  if (options->low > 0)
    self->low = options->low;
  if (options->high > 0)
    self->high = options->high;
  if (self->high <= self->low)
    self->high = 2 * self->low;
}

/* "1e9", rather than "1e+09". */
static char *
format_number (const char *sign, double value)
{
  g_autofree char *number = g_strdup_printf ("%.3g", value);
  const char *exponent = strchr (number, 'e');

  if (exponent == NULL)
    return g_strconcat (sign, number, NULL);
  return g_strdup_printf ("%s%.*se%d", sign, (int) (exponent - number), number,
                          (int) g_ascii_strtoll (exponent + 1, NULL, 10));
}

static char *
label_high_end (const Heatmap *self)
{
  FlScale scale = self->options->scale;
  g_autofree char *number = format_number (scale == FL_SCALE_SIGNED ? "+" : "", self->high);

  if (scale == FL_SCALE_BITS)
    return g_strdup_printf (ngettext ("%s bit", "%s bits", (gulong) MIN (self->high, 1000)),
                            number);
  if (scale == FL_SCALE_ULP && fl_element_is_float (get_scale_element (self)))
    return g_strdup_printf (_ ("%s ULP"), number);
  return g_steal_pointer (&number);
}

static void
label_ramp (const Heatmap *self)
{
  FlPicture *picture = self->picture;

  if (self->options->scale == FL_SCALE_WRONG)
    return;
  picture->ramp_title = fl_frame_has_values (self->frame)
                            ? _ ("Wrong by")
                            : _ (self->frame->details_type->count_title);
  picture->signed_ramp = self->options->scale == FL_SCALE_SIGNED;
  picture->ramp_low =
      picture->signed_ramp ? format_number ("−", self->high) : format_number ("", self->low);
  picture->ramp_high = label_high_end (self);
}

/* One check, as its cells are marked. */
typedef struct {
  const Heatmap *heatmap;
  const FlCheck *check;
  FlShown expected;
  gboolean cells_are_pixels; /* Then no two ranges share a mark. */
  double start;              /* Of the scale, like the next. */
  double gain;
  guint8 *distance_marks; /* NULL unless the scale is of the worst value's distance. */
  atomic_bool has_wrong;
  atomic_bool has_rounding;
} Marking;

static guint8
choose_wrong_mark (const Marking *self, double error)
{
  gboolean linear = self->heatmap->options->scale == FL_SCALE_BITS;
  double position = linear ? error : log2 (fabs (error));
  int level =
      fl_palette_index ((float) ((position - self->start) * self->gain), FL_MARK_LEVELS - 1);

  return FL_MARK_WRONG + 2 * level + (error < 0);
}

static guint8 *
list_distance_marks (const Marking *self)
{
  guint8 *marks = g_malloc (N_KEYS);

  for (guint32 key = 0; key < N_KEYS; key++)
    marks[key] = choose_wrong_mark (
        self, fl_element_to_double (FL_ELEMENT_FLOAT, (FIRST_KEY + key) << DROPPED_BITS));
  return marks;
}

static guint8
look_up_mark (const guint8 *distance_marks, float distance)
{
  guint32 bits;

  memcpy (&bits, &distance, sizeof bits);
  /* Two zeros of other signs are no distance apart, and look like the least. */
  return distance_marks[MAX (bits >> DROPPED_BITS, FIRST_KEY) - FIRST_KEY];
}

/* For a cell that differs. */
static guint8
choose_mark (const Marking *self, gsize cell)
{
  const FlHeatmapOptions *options = self->heatmap->options;
  const FlDiff *diff = &self->check->diff;
  gsize index = chosen_element (self->heatmap, diff, cell);
  FlGrade grade =
      options->channel > 0 ? fl_diff_grade_element (diff, index) : fl_diff_grade_cell (diff, cell);

  if (grade == FL_GRADE_WRONG)
    return choose_wrong_mark (self, measure (options->scale, diff, index));
  return grade == FL_GRADE_ROUNDING ? FL_MARK_ROUNDING : FL_MARK_NONE;
}

static gsize
find_mark (const Marking *self, gsize cell)
{
  FlPixel pixel;

  if (self->cells_are_pixels)
    return cell;
  pixel = fl_frame_locate (self->heatmap->frame, &self->expected, self->check, cell);
  return (gsize) pixel.y * self->heatmap->picture->width + pixel.x;
}

/* The usual case, without a call or a branch for each cell. */
static void
mark_pixels_by_distance (Marking *self, gsize first, gsize length, const float *distances)
{
  const guint8 *grades = (const guint8 *) fl_block_data (self->check->diff.grades) + first;
  const guint8 *distance_marks = self->distance_marks;
  guint8 *restrict marks = self->heatmap->marks + first;

  for (gsize i = 0; i < length; i++) {
    guint8 if_wrong = look_up_mark (distance_marks, distances[i]);
    guint8 otherwise = grades[i] == FL_GRADE_ROUNDING ? FL_MARK_ROUNDING : FL_MARK_NONE;
    guint8 mark = grades[i] == FL_GRADE_WRONG ? if_wrong : otherwise;

    marks[i] = MAX (marks[i], mark);
  }
}

static void
mark_each_cell (Marking *self, gsize first, gsize length, const float *distances)
{
  const guint8 *grades = fl_block_data (self->check->diff.grades);
  gboolean has_channel = self->heatmap->options->channel > 0;

  for (gsize cell = first; cell < first + length; cell++) {
    guint8 *marked;
    guint8 mark;

    if (grades[cell] == FL_GRADE_IDENTICAL)
      continue;
    if (grades[cell] == FL_GRADE_ROUNDING && !has_channel)
      mark = FL_MARK_ROUNDING;
    else if (self->distance_marks != NULL)
      mark = look_up_mark (self->distance_marks, distances[cell - first]);
    else
      mark = choose_mark (self, cell);
    marked = &self->heatmap->marks[find_mark (self, cell)];
    *marked = MAX (*marked, mark);
    if (mark >= FL_MARK_WRONG && !self->has_wrong)
      self->has_wrong = TRUE;
    if (mark == FL_MARK_ROUNDING && !self->has_rounding)
      self->has_rounding = TRUE;
  }
}

static void
mark_cells (gsize begin, gsize end, gpointer data)
{
  Marking *self = data;
  const guint8 *grades = fl_block_data (self->check->diff.grades);
  float distances[RUN_CELLS] = { 0 };

  for (gsize run = begin; run < end; run += RUN_CELLS) {
    gsize length = MIN (RUN_CELLS, end - run);
    gboolean has_distances =
        self->distance_marks != NULL && memchr (grades + run, FL_GRADE_WRONG, length) != NULL;

    if (has_distances)
      fl_diff_measure_wrong (&self->check->diff, run, length, distances);
    if (has_distances && self->cells_are_pixels)
      mark_pixels_by_distance (self, run, length, distances);
    else
      mark_each_cell (self, run, length, distances);
  }
}

static void
mark_check (const Heatmap *self, const FlCheck *check)
{
  FlScale scale = self->options->scale;
  gboolean linear = scale == FL_SCALE_BITS;
  double start = linear ? self->low : log2 (self->low);
  double span = (linear ? self->high : log2 (self->high)) - start;
  gboolean is_distance = scale == FL_SCALE_ULP || scale == FL_SCALE_WRONG;
  gsize n_cells = fl_buffer_cells (check->diff.buffer);
  Marking marking = { .heatmap = self,
                      .check = check,
                      .expected = fl_frame_get_shown (self->frame, FALSE),
                      .cells_are_pixels = fl_frame_shows_cell_for_pixel (self->frame, check),
                      .start = start,
                      .gain = scale == FL_SCALE_WRONG ? 0 : FL_MARK_LEVELS / span };

  if (check->diff.grades == NULL)
    return;
  if (is_distance && self->options->channel == 0 && check->diff.cells_wrong > 0)
    marking.distance_marks = list_distance_marks (&marking);
  if (self->options->channel == 0) {
    marking.has_wrong = check->diff.cells_wrong > 0;
    marking.has_rounding = check->diff.cells_rounding > 0;
  }
  fl_parallel_for (n_cells, marking.cells_are_pixels ? TASK_CELLS : n_cells, mark_cells, &marking);
  g_free (marking.distance_marks);
  self->picture->has_wrong |= marking.has_wrong;
  self->picture->has_rounding |= marking.has_rounding;
}

FL_VECTORISED static void
mark_earlier (gsize begin, gsize end, gpointer data)
{
  const Heatmap *self = data;
  const guint8 *ever_wrong = fl_block_data (self->frame->ever_wrong);
  guint8 *restrict marks = self->marks;

  for (gsize i = begin; i < end; i++)
    marks[i] = ever_wrong[i] != 0 ? FL_MARK_EARLIER : FL_MARK_NONE;
}

static void
mark_frame (Heatmap *self, FlPool *pool)
{
  const FlFrame *frame = self->frame;
  gsize count = (gsize) self->picture->width * self->picture->height;
  gboolean unfiltered = self->options->role == NULL && self->options->channel == 0;
  /* Marks of earlier faults do not record their buffer, so they would undo a filter. */
  const guint8 *ever_wrong =
      frame->ever_wrong != NULL && unfiltered ? fl_block_data (frame->ever_wrong) : NULL;

  if (ever_wrong == NULL && frame->cells_wrong + frame->cells_rounding == 0)
    return;
  self->picture->marks = fl_pool_take (pool, count, NULL);
  self->marks = fl_block_data (self->picture->marks);
  if (ever_wrong != NULL)
    fl_parallel_for (count, TASK_CELLS, mark_earlier, self);
  else
    memset (self->marks, FL_MARK_NONE, count);
  for (guint i = 0; i < frame->checks->len; i++)
    if (fl_heatmap_options_include (self->options, fl_frame_check (frame, i)))
      mark_check (self, fl_frame_check (frame, i));
  self->picture->has_earlier = memchr (self->marks, FL_MARK_EARLIER, count) != NULL;
}

FlPicture *
fl_heatmap_mark (const FlFrame *frame, const FlHeatmapOptions *options, FlPool *pool)
{
  const FlSimulation *simulation = frame->simulation;
  FlPicture *picture = fl_picture_new (simulation->picture_width, simulation->picture_height);
  Heatmap heatmap = { .frame = frame, .options = options, .picture = picture };

  picture->planted = frame->totals.plant != FL_PLANT_NONE;
  picture->paints_rounding = simulation->config.workload->key != NULL;
  choose_range (&heatmap);
  label_ramp (&heatmap);
  mark_frame (&heatmap, pool);
  return picture;
}

/* For a workload without a picture of its own. */
static const FlDiff *
find_painted (const FlFrame *frame, const FlHeatmapOptions *options)
{
  for (guint i = 0; options->role != NULL && i < frame->checks->len; i++)
    if (fl_heatmap_options_include (options, fl_frame_check (frame, i)))
      return &fl_frame_check (frame, i)->diff;
  return &fl_frame_get_main_check (frame)->diff;
}

void
fl_heatmap_colour (FlPicture *picture, const FlFrame *frame, const FlHeatmapOptions *options,
                   gboolean with_cpu, FlPool *pool)
{
  FlShown actual = fl_frame_get_shown (frame, TRUE), expected = fl_frame_get_shown (frame, FALSE);
  FlScene scene = { .frame = frame,
                    .diff = find_painted (frame, options),
                    .channel = options->channel,
                    .sampling = picture->sampling };

  picture->may_be_photograph = frame->simulation->config.workload->paint == NULL &&
                               fl_buffer_looks_like_picture (scene.diff->buffer);
  picture->device = fl_scene_paint (&scene, TRUE, pool);
  if (actual.values[0] == expected.values[0] && actual.values[1] == expected.values[1] &&
      options->role == NULL)
    picture->cpu = g_bytes_ref (picture->device);
  else if (with_cpu)
    picture->cpu = fl_scene_paint (&scene, FALSE, pool);
}

FlPicture *
fl_heatmap_paint (const FlFrame *frame, const FlHeatmapOptions *options, gboolean with_cpu,
                  FlPool *pool)
{
  FlPicture *picture = fl_heatmap_mark (frame, options, pool);

  fl_heatmap_colour (picture, frame, options, with_cpu, pool);
  return picture;
}
