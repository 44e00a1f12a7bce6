/* What the layout of a sheet and its drawing share. */
#pragma once

#include "fl-table-sheet.h"
#include "fl-text-cache.h"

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

/* The caller owns the results of the last two, and the last takes over @name. */
const char *fl_table_sheet_name_side (const FlTableSheet *self, guint position);
char *fl_table_sheet_name_corner (const FlTableSheet *self);
char *fl_table_heading_shorten (char *name);
