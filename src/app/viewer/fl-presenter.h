/* Paints frames at the size of the screen on a thread of its own, so that the main loop only has
 * to copy finished pixels. It works on one order at a time. Call it from the main thread. */
#pragma once

#include "fl-painting.h"

typedef struct _FlPresenter FlPresenter;

/* @finished is made ready when fl_presenter_take() has a painting. */
FlPresenter *fl_presenter_new (GSource *finished);
void fl_presenter_free (FlPresenter *self);

/* Replaces an order that has not been begun. Without a frame, it lets go of the last one. */
void fl_presenter_order (FlPresenter *self, const FlPaintOrder *order);
/* The caller owns the result, which is NULL if there is no new painting. */
FlPainting *fl_presenter_take (FlPresenter *self);
