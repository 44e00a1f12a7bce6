/* The size of the data that a made-up launch is for, from which its other sizes follow. */
#pragma once

#include <glib.h>

/* Guessed sizes: large enough to show a pattern, and small enough for Oclgrind to check in full. */
#define FL_GUESSED_CELLS 4096
#define FL_GUESSED_SIDE 64
#define FL_GUESSED_CUBE_SIDE 16

/* A plain value. All zeros means that there is none. */
typedef struct {
  guint64 sides[3];  /* Those that are not used are 1. */
  gboolean is_given; /* By a picture or a shape; otherwise it is a guess too. */
} FlExtent;

static inline guint64
fl_extent_count (const FlExtent *self)
{
  return self->sides[0] * self->sides[1] * self->sides[2];
}

/* A buffer has been given another width and height. If it holds the data, the extent follows. */
void fl_extent_follow (FlExtent *self, const guint64 before[2], const guint64 after[2]);
