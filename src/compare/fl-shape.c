#include "fl-shape.h"

/* A shape is accepted if it accounts for this share of the wrong cells, or is this full. */
#define MOSTLY 0.9
#define FULL_LINE 0.6
#define EVERYWHERE 0.85

#define MAX_ISOLATED 8
#define ISOLATED_RARITY 20000
#define MIN_REPEATS 3
#define MIN_LINE_LENGTH 4
#define MAX_EDGE_SHARE 0.15
#define PERIOD_CANDIDATES 64

/* The mean length of a block's straight borders; that of noise is little more than 1. */
#define MIN_BORDER_LENGTH 2.5

typedef struct {
  const FlDiff *diff;
  const guint8 *grades;
  guint width;
  guint height;
  guint *in_column; /* Wrong cells. */
  guint *in_row;
  guint64 lonely;  /* With no wrong neighbour. */
  guint64 borders; /* Between a wrong cell and a right one, or the rim. */
  guint64 corners;
  FlShape shape;
} Survey;

static guint
gcd (guint a, guint b)
{
  while (b != 0) {
    guint rest = a % b;

    a = b;
    b = rest;
  }
  return a;
}

static gboolean
is_wrong (const Survey *self, gint64 x, gint64 y)
{
  return x >= 0 && y >= 0 && x < self->width && y < self->height &&
         self->grades[y * self->width + x] == FL_GRADE_WRONG;
}

static void
add_border (guint *grid, guint64 place, guint64 rim)
{
  if (*grid != 1 && place < rim)
    *grid = gcd (*grid, place);
}

static void
survey_cell (Survey *self, gsize cell)
{
  FlShape *shape = &self->shape;
  gsize cells = (gsize) self->width * self->height;
  gint64 x = (guint) cell % self->width, y = (guint) cell / self->width;
  guint open_left = !is_wrong (self, x - 1, y), open_right = !is_wrong (self, x + 1, y);
  guint open_above = !is_wrong (self, x, y - 1), open_below = !is_wrong (self, x, y + 1);
  guint open = open_left + open_right + open_above + open_below;

  self->in_column[x]++;
  self->in_row[y]++;
  self->lonely += open == 4;
  self->borders += open;
  self->corners += (guint64) (open_left + open_right) * (open_above + open_below);
  /* The inner corners, such as those of a hole. */
  for (int dy = -1; dy <= 1; dy += 2)
    for (int dx = -1; dx <= 1; dx += 2)
      self->corners += !(dx < 0 ? open_left : open_right) && !(dy < 0 ? open_above : open_below) &&
                       !is_wrong (self, x + dx, y + dy);
  shape->left = MIN (shape->left, x);
  shape->right = MAX (shape->right, x);
  shape->top = MIN (shape->top, y);
  shape->bottom = y;

  if (open_left)
    add_border (&shape->grid_x, x, self->width);
  if (open_right)
    add_border (&shape->grid_x, x + 1, self->width);
  if (open_above)
    add_border (&shape->grid_y, y, self->height);
  if (open_below)
    add_border (&shape->grid_y, y + 1, self->height);
  if (cell > 0 && self->grades[cell - 1] != FL_GRADE_WRONG)
    add_border (&shape->grid_linear, cell, cells);
  if (cell + 1 < cells && self->grades[cell + 1] != FL_GRADE_WRONG)
    add_border (&shape->grid_linear, cell + 1, cells);
}

/* Finds the shortest period with which @marks, where they equal @mark, repeat from end to end. */
static gboolean
find_period (const guint8 *marks, gsize length, guint8 mark, FlShape *shape)
{
  gsize starts[PERIOD_CANDIDATES], n_starts = 0, total = 0;

  for (gsize i = 0; i < length; i++) {
    total += marks[i] == mark;
    if (i > 0 && marks[i] == mark && marks[i - 1] != mark && n_starts < PERIOD_CANDIDATES)
      starts[n_starts++] = i;
  }
  for (gsize candidate = 1; candidate < n_starts; candidate++) {
    gsize period = starts[candidate] - starts[0], misfits = 0;
    gsize tolerated = (gsize) ((1 - MOSTLY) * (double) total);

    if (period * (MIN_REPEATS - 1) > length)
      break;
    for (gsize i = period; i < length && misfits <= tolerated; i++)
      misfits += (marks[i] == mark) !=
                 (marks[starts[0] + (i + period - starts[0] % period) % period] == mark);
    if (misfits > tolerated)
      continue;

    shape->period = period;
    shape->offset = starts[0] % period;
    shape->thickness = 0;
    for (gsize i = starts[0]; i < starts[candidate]; i++)
      shape->thickness += marks[i] == mark;
    /* Several stripes in one period have no one offset to name. */
    shape->lines = candidate;
    return TRUE;
  }
  return FALSE;
}

static gboolean
find_lines (Survey *self, FlStripeDirection direction)
{
  gboolean columns = direction == FL_STRIPES_COLUMNS;
  const guint *counts = columns ? self->in_column : self->in_row;
  guint n_lines = columns ? self->width : self->height,
        length = columns ? self->height : self->width;
  g_autofree guint8 *full = g_malloc (n_lines);
  FlShape shape = self->shape;
  guint64 explained = 0;
  guint n_full = 0;

  for (guint line = 0; line < n_lines; line++) {
    full[line] = counts[line] >= FULL_LINE * length;
    n_full += full[line];
    explained += full[line] ? counts[line] : 0;
    if (full[line] && n_full == 1)
      shape.offset = line;
  }
  if (n_full == n_lines || (double) explained < MOSTLY * (double) shape.count)
    return FALSE;

  shape.direction = direction;
  if (!find_period (full, n_lines, TRUE, &shape)) {
    shape.lines = n_full;
    shape.thickness = memchr (full + shape.offset, FALSE, n_full) == NULL ? n_full : 0;
  }
  if (shape.period == 0 && length < MIN_LINE_LENGTH)
    return FALSE;
  self->shape = shape;
  return TRUE;
}

/* How many lines from one end are full. */
static guint
measure_edge (const guint *counts, guint n_lines, guint length, gboolean from_end)
{
  guint depth = 0;

  while (depth < n_lines && counts[from_end ? n_lines - 1 - depth : depth] >= MOSTLY * length)
    depth++;
  if (length < MIN_LINE_LENGTH || depth == n_lines)
    return 0;
  return depth <= MAX (MAX_EDGE_SHARE * n_lines, 1) ? depth : 0;
}

static gboolean
find_edges (Survey *self)
{
  guint *edges = self->shape.edges;
  guint64 inside = 0;

  edges[FL_EDGE_LEFT] = measure_edge (self->in_column, self->width, self->height, FALSE);
  edges[FL_EDGE_RIGHT] = measure_edge (self->in_column, self->width, self->height, TRUE);
  edges[FL_EDGE_TOP] = measure_edge (self->in_row, self->height, self->width, FALSE);
  edges[FL_EDGE_BOTTOM] = measure_edge (self->in_row, self->height, self->width, TRUE);
  if (edges[0] + edges[1] + edges[2] + edges[3] == 0)
    return FALSE;

  for (guint y = edges[FL_EDGE_TOP]; y + edges[FL_EDGE_BOTTOM] < self->height; y++)
    for (guint x = edges[FL_EDGE_LEFT]; x + edges[FL_EDGE_RIGHT] < self->width; x++)
      inside += is_wrong (self, x, y);
  return (double) inside <= (1 - MOSTLY) * (double) self->shape.count;
}

static FlPatternKind
classify (Survey *self)
{
  FlShape *shape = &self->shape;
  gsize cells = (gsize) self->width * self->height;
  gboolean has_lines;

  if ((double) shape->count >= EVERYWHERE * (double) cells && cells > 1)
    return FL_PATTERN_EVERYWHERE;
  has_lines = find_lines (self, FL_STRIPES_COLUMNS) || find_lines (self, FL_STRIPES_ROWS);
  if (has_lines && shape->period > 0 && shape->count > MIN_REPEATS)
    return FL_PATTERN_STRIPES;
  if (find_edges (self))
    return FL_PATTERN_EDGE;
  if (has_lines && shape->count > MIN_REPEATS)
    return FL_PATTERN_STRIPES;
  if (shape->count <= 2 || (shape->count <= MAX (MAX_ISOLATED, cells / ISOLATED_RARITY) &&
                            2 * self->lonely >= shape->count))
    return FL_PATTERN_ISOLATED;

  shape->direction = FL_STRIPES_DIAGONAL;
  if (find_period (self->grades, cells, FL_GRADE_WRONG, shape) && shape->period < self->width)
    return FL_PATTERN_STRIPES;
  if ((double) self->borders >= MIN_BORDER_LENGTH * (double) self->corners)
    return FL_PATTERN_BLOCKS;
  return FL_PATTERN_NOISE;
}

FlShape
fl_shape_find (const FlDiff *diff)
{
  g_autofree guint *in_column = g_new0 (guint, diff->buffer->width);
  g_autofree guint *in_row = g_new0 (guint, diff->buffer->height);
  Survey survey = { .diff = diff,
                    .grades = fl_block_data (diff->grades),
                    .width = diff->buffer->width,
                    .height = diff->buffer->height,
                    .in_column = in_column,
                    .in_row = in_row,
                    .shape = { .count = diff->cells_wrong, .left = G_MAXUINT, .top = G_MAXUINT } };

  FL_DIFF_FOREACH (cell, diff, FL_GRADE_WRONG)
    survey_cell (&survey, cell);
  survey.shape.kind = classify (&survey);
  return survey.shape;
}
