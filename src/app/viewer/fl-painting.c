#include "fl-painting.h"

void
fl_painting_free (FlPainting *self)
{
  fl_frame_unref_later (self->order.frame);
  cairo_surface_destroy (self->surface);
  fl_picture_unref (self->picture);
  g_free (self);
}
