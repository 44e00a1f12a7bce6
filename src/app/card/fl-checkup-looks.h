/* The icons, colours and pictures of a check-up's pages. Main thread only. */
#pragma once

#include "fl-checkup-answer.h"

#include <gtk/gtk.h>

void fl_image_show_checkup_outcome (GtkImage *image, const FlCheckupRecord *record, guint device);
void fl_image_show_checkup_test (GtkImage *image, const FlCheckupRecord *record,
                                 const FlCheckupTest *test);

/* An image of @side pixels, which shows the test's picture as soon as that is decoded. */
GtkWidget *fl_checkup_picture_new (const FlCheckupTest *test, int side);
