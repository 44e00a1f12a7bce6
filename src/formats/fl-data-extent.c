#include "fl-data-extent.h"

/* The ghost cells of a stencil, on both sides together. */
#define MOST_PADDING 16

static void
give (FlExtent *self, guint64 width, guint64 height)
{
  g_debug ("The data are now %" G_GUINT64_FORMAT "×%" G_GUINT64_FORMAT, width, height);
  *self = (FlExtent){ .sides = { width, height, 1 }, .is_given = TRUE };
}

void
fl_extent_follow (FlExtent *self, const guint64 before[2], const guint64 after[2])
{
  guint64 count = fl_extent_count (self);
  guint64 cells = before[0] * before[1];
  guint64 padding = before[0] - self->sides[0];

  if (count == 0 || cells < count || self->sides[2] > 1 || after[0] == 0)
    return;
  if (cells == count)
    give (self, after[0], after[1]);
  else if (padding <= MOST_PADDING && before[1] == self->sides[1] + padding &&
           MIN (after[0], after[1]) > padding)
    give (self, after[0] - padding, after[1] - padding);
  else if (before[0] == count && before[1] == count && after[0] == after[1])
    give (self, after[0], 1);
  else if (cells % count == 0 && after[0] % (cells / count) == 0)
    give (self, after[0] / (cells / count), after[1]);
}
