/* A frame as pixels: what the device computed, what the CPU did, and marks where they differ. Once
 * painted it never changes, so threads may share it. */
#pragma once

#include <glib.h>

/* A mark is a byte, and the worse of two is the greater. From FL_MARK_WRONG up, the lowest bit
 * says that the device's value is too small, and the others by how much it is off. */
enum {
  FL_MARK_NONE,
  FL_MARK_ROUNDING,
  FL_MARK_EARLIER, /* Right now, but wrong in an earlier frame. */
  FL_MARK_WRONG = 4,
  FL_MARK_LEVELS = (256 - FL_MARK_WRONG) / 2,
};

/* A grid of a picture's pixels, @step apart, that begins at (@left, @top). */
typedef struct {
  guint left;
  guint top;
  guint step;
  guint columns;
  guint rows;
} FlSampling;

typedef struct {
  guint width;
  guint height;
  FlSampling sampling; /* The pixels that have colours. Marks are never left out. */
  GBytes *device;      /* A guint32 for each of those. */
  GBytes *cpu;
  GBytes *marks; /* A byte a pixel, or NULL if there is none. */
  gboolean has_wrong;
  gboolean has_earlier;
  gboolean has_rounding;
  gboolean paints_rounding; /* So the overlay need not. */
  gboolean planted;
  gboolean may_be_photograph;

  /* What the ramp means. Without ends, all wrong cells have one colour. */
  gboolean signed_ramp;
  const char *ramp_title;
  char *ramp_low;
  char *ramp_high;
} FlPicture;

static inline FlSampling
fl_sampling_of_all (guint width, guint height)
{
  return (FlSampling){ .step = 1, .columns = width, .rows = height };
}

gboolean fl_sampling_equal (const FlSampling *a, const FlSampling *b);

FlPicture *fl_picture_new (guint width, guint height);
/* Shares the marks, and has no colours yet. */
FlPicture *fl_picture_copy_marks (const FlPicture *self);
FlPicture *fl_picture_ref (FlPicture *self);
void fl_picture_unref (FlPicture *self);

/* The colour of each of the 256 marks. No scenario paints with the colours of wrong cells. */
const guint32 *fl_picture_get_mark_colours (const FlPicture *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlPicture, fl_picture_unref)
