/* Draws short texts that mostly repeat from one frame of the screen to the next, without laying
 * each out again. Main thread only. */
#pragma once

#include <gtk/gtk.h>

typedef struct _FlTextCache FlTextCache;

/* In @widget's font, times @scale. The widget must outlive the result. */
FlTextCache *fl_text_cache_new (GtkWidget *widget, double scale);
void fl_text_cache_free (FlTextCache *self);

/* The size of a digit. */
graphene_size_t fl_text_cache_measure (FlTextCache *self);

/* Its top right corner is at (@right, @top). */
void fl_text_cache_draw (FlTextCache *self, GtkSnapshot *snapshot, const char *text, double right,
                         double top, const GdkRGBA *colour);

/* Forgets the texts that have not been drawn since the last call. */
void fl_text_cache_end_frame (FlTextCache *self);
