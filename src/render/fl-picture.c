#include "fl-picture.h"

#include "fl-palette.h"

gboolean
fl_sampling_equal (const FlSampling *a, const FlSampling *b)
{
  return a->left == b->left && a->top == b->top && a->step == b->step && a->columns == b->columns &&
         a->rows == b->rows;
}

FlPicture *
fl_picture_new (guint width, guint height)
{
  FlPicture *self = g_atomic_rc_box_new0 (FlPicture);

  self->width = width;
  self->height = height;
  self->sampling = fl_sampling_of_all (width, height);
  return self;
}

FlPicture *
fl_picture_copy_marks (const FlPicture *self)
{
  FlPicture *copy = g_atomic_rc_box_new (FlPicture);

  *copy = *self;
  copy->device = NULL;
  copy->cpu = NULL;
  if (copy->marks != NULL)
    g_bytes_ref (copy->marks);
  copy->ramp_low = g_strdup (self->ramp_low);
  copy->ramp_high = g_strdup (self->ramp_high);
  return copy;
}

FlPicture *
fl_picture_ref (FlPicture *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  FlPicture *self = data;

  g_clear_pointer (&self->device, g_bytes_unref);
  g_clear_pointer (&self->cpu, g_bytes_unref);
  g_clear_pointer (&self->marks, g_bytes_unref);
  g_free (self->ramp_low);
  g_free (self->ramp_high);
}

void
fl_picture_unref (FlPicture *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

static gpointer
make_mark_colours (gpointer unused)
{
  /* Even the mildest end is bright: one flipped low bit is as much a fault as any. */
  static const FlColourStop hot[] = { { 0, 0xff1fe0 }, { 0.7f, 0xff4f8b }, { 1, 0xffe94a } };
  static const FlColourStop cold[] = { { 0, 0x4f8bff }, { 1, 0x5cffc8 } };
  static guint32 colours[2][256];
  guint32 too_large[FL_MARK_LEVELS], too_small[FL_MARK_LEVELS];

  fl_palette_fill (too_large, FL_MARK_LEVELS, hot, G_N_ELEMENTS (hot));
  fl_palette_fill (too_small, FL_MARK_LEVELS, cold, G_N_ELEMENTS (cold));
  for (guint is_signed = 0; is_signed < 2; is_signed++) {
    colours[is_signed][FL_MARK_NONE] = FL_OPAQUE;
    colours[is_signed][FL_MARK_ROUNDING] = FL_OPAQUE | 0x1f9e96;
    colours[is_signed][FL_MARK_EARLIER] = FL_OPAQUE | 0x9a5cff;
    for (guint mark = FL_MARK_WRONG; mark < 256; mark++)
      colours[is_signed][mark] =
          (is_signed && mark % 2 ? too_small : too_large)[(mark - FL_MARK_WRONG) / 2];
  }
  return colours;
}

const guint32 *
fl_picture_get_mark_colours (const FlPicture *self)
{
  static GOnce once = G_ONCE_INIT;

  return (guint32 *) g_once (&once, make_mark_colours, NULL) + (self->signed_ramp ? 256 : 0);
}
