/* The part of a table that is in sight: where its entries are, and what they say.
 * Its cost depends on the size of the widget, and never on that of the buffer. Lengths are in
 * pixels of the widget. Main thread only. */
#pragma once

#include "fl-table.h"
#include "fl-text-cache.h"
#include "fl-view.h"

#include <gtk/gtk.h>

typedef struct _FlTableSheet FlTableSheet;

typedef struct {
  FlSides sides;
  gboolean is_compared;
  gboolean marks; /* Cells that differ are coloured. */
} FlTableLook;

typedef struct {
  double left; /* Of the first column and row, behind the headings. */
  double top;
  double column_width;
  double row_height;
} FlTableGeometry;

#define FL_TABLE_PADDING_CHARACTERS 1

typedef struct {
  char text[FL_ENTRY_SIZE];
  FlTablePlace place;
  guint position; /* Among the sides. */
  FlGrade mark;
  gboolean is_reached;
  gboolean is_disputed;
  gboolean is_faint;
} FlTableEntry;

/* Others only read it. */
struct _FlTableSheet {
  GtkWidget *widget;
  FlTextCache *texts;
  double font_scale;
  graphene_size_t digit;
  glong value_characters; /* Of the widest value so far; 0 before the first. */

  const FlFrame *frame;
  FlTable table;
  FlTableLook look;
  FlTableGeometry geometry;
  gboolean names_columns;
  gboolean names_sides;
  double corner_width;

  /* What is in sight. */
  int width;
  int height;
  double scroll_x;
  double scroll_y;
  FlTablePlace first;
  FlTablePlace last;
  GArray *entries; /* FlTableEntry */
};

FlTableLook fl_table_look_choose (const FlFrame *frame, const FlDiff *diff, FlView view);

/* It takes its font from @widget, which must outlive it. */
FlTableSheet *fl_table_sheet_new (GtkWidget *widget);
void fl_table_sheet_free (FlTableSheet *self);

/* Columns only ever grow, until the first of these. Both take effect with the next layout. */
void fl_table_sheet_forget_widths (FlTableSheet *self);
void fl_table_sheet_forget_font (FlTableSheet *self);

/* Lays out @check of @frame, which must live until the next call, for a widget of that size. */
void fl_table_sheet_lay_out (FlTableSheet *self, const FlFrame *frame, const FlCheck *check,
                             const FlTableLook *look, int width, int height);

/* Words the entries that are in sight at that scroll position. Returns FALSE if one is too wide for
 * its column; lay the table out again then. */
gboolean fl_table_sheet_fill (FlTableSheet *self, double scroll_x, double scroll_y);

/* @self owns the results. */
const FlTable *fl_table_sheet_get_table (FlTableSheet *self);
const FlTableGeometry *fl_table_sheet_get_geometry (FlTableSheet *self);

/* The nearest place to that point. */
FlTablePlace fl_table_sheet_pick (FlTableSheet *self, double x, double y);

/* The caller owns the results of the last two, and the last takes over @name. */
const char *fl_table_sheet_name_side (const FlTableSheet *self, guint position);
char *fl_table_sheet_name_corner (const FlTableSheet *self);
char *fl_table_heading_shorten (char *name);
