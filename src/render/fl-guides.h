/* What is drawn over a view to help read it. Coordinates are those of the viewport. Any thread may
 * call these. */
#pragma once

#include "fl-case.h"
#include "fl-view.h"

/* The room that profiles need beside the picture, at a scale factor of 1. */
#define FL_PROFILE_MARGIN 24

typedef struct {
  cairo_t *cr;
  const FlPicture *picture;
  FlViewport viewport;
  int scale_factor;
} FlGuides;

/* Writes a cell's value, and in @other the value that it should have if it is wrong. */
#define FL_NUMBER_SIZE 32
typedef void (*FlNumberFunc) (guint x, guint y, char value[FL_NUMBER_SIZE],
                              char other[FL_NUMBER_SIZE], gpointer data);

/* These two draw nothing unless cells are large enough. */
void fl_guides_draw_gaps (const FlGuides *self);
void fl_guides_draw_numbers (const FlGuides *self, FlNumberFunc number, gpointer data);

void fl_guides_draw_groups (const FlGuides *self, const FlOwners *owners);

/* How many cells are wrong in each column and row, above and to the left of the picture. */
void fl_guides_draw_profiles (const FlGuides *self);

void fl_guides_draw_selection (const FlGuides *self, guint x, guint y);

/* Below and to the right of a cell's corner, but within the picture. */
void fl_guides_draw_label (const FlGuides *self, guint x, guint y, const char *text);
