/* Lays a buffer's values out in rows and columns, and words them. Any thread may call these, and
 * the caller owns the results. */
#pragma once

#include "fl-cell.h"

/* Room for any double. */
#define FL_ENTRY_SIZE 32

/* Either a column is a cell, and its components are stacked in rows; or a row is a cell, and a
 * column is a component. It is a plain value, valid as long as the check's frame is. */
typedef struct {
  const FlCheck *check;
  guint components; /* Without the padding of a vector of three. */
  gboolean is_stacked;
  guint cells_across;
  guint grid_width; /* Of a buffer in two dimensions; otherwise 0. */
  gint64 rows;
  gint64 columns;
} FlTable;

typedef struct {
  gint64 row;
  gint64 column;
} FlTablePlace;

typedef enum {
  FL_SIDE_DEVICE,
  FL_SIDE_CPU,
  FL_SIDE_DIFFERENCE,
} FlSide;

/* What each column shows, from left to right. */
typedef struct {
  guint count;
  FlSide sides[2];
} FlSides;

/* Of a frame's buffers, the one that the user is after. @selected may have no check. */
const FlCheck *fl_table_choose_check (const FlFrame *frame, const FlCell *selected);

/* A long row of single numbers is wrapped after @most_across of them at most. */
FlTable fl_table_lay_out (const FlCheck *check, guint most_across);

/* The result has no check if the last row ends before @place. */
FlCell fl_table_get_cell (const FlTable *self, FlTablePlace place);
FlTablePlace fl_table_locate (const FlTable *self, const FlCell *cell);

/* A place beyond the table, or beyond the end of its last row, stands for the nearest value. */
FlCell fl_table_find_nearest (const FlTable *self, FlTablePlace place);

/* Either may be empty. */
char *fl_table_name_row (const FlTable *self, gint64 row);
char *fl_table_name_column (const FlTable *self, gint64 column);

/* Digits that read back to the same bits; or for a difference, the device's less the CPU's. */
void fl_table_format (const FlCell *cell, FlSide side, char text[FL_ENTRY_SIZE]);

/* The values from @first to @last, with tabs between columns and a line for each row. */
char *fl_table_to_text (const FlTable *self, FlSides sides, FlTablePlace first, FlTablePlace last);

/* Reads "1234" as an index, and "12, 34" or "12, 34, 5" as a position in the buffer's picture or
 * in an image with slices. */
gboolean fl_cell_parse_position (const FlFrame *frame, const FlBuffer *buffer, const char *text,
                                 gsize *index, GError **error);
