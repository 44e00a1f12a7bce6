#include "fl-table-link.h"

#include "fl-run-state.h"

typedef struct {
  FlValueTable *table;
  FlCanvas *canvas;
  guint rest_source; /* Numbers that changed with every frame could not be read. */
  gboolean is_outdated;

  /* Of the last selection that the table knows. The paintings lag behind the table's own. */
  guint serial;
  const char *role; /* Interned: of the buffer on show, or NULL. */
} Link;

static Link *
get_link (FlValueTable *table)
{
  return g_object_get_data (G_OBJECT (table), "link");
}

static void
link_free (gpointer data)
{
  Link *self = data;

  g_clear_handle_id (&self->rest_source, g_source_remove);
  g_free (self);
}

static void
update (Link *self, const FlPainting *painting)
{
  const FlCheck *check = fl_table_choose_check (painting->order.frame, &painting->selected_cell);
  const char *role = g_intern_string (check->diff.buffer->role);
  guint serial = painting->order.selection.serial;

  fl_value_table_set_check (self->table, painting->order.frame, check, painting->order.view);
  if (serial > self->serial || role != self->role)
    fl_value_table_set_cursor (self->table, &painting->selected_cell);
  self->serial = MAX (self->serial, serial);
  self->role = role;
  self->is_outdated = FALSE;
}

static void follow_canvas (FlValueTable *table);

static gboolean
on_rested (gpointer data)
{
  Link *self = data;

  self->rest_source = 0;
  if (self->is_outdated)
    follow_canvas (self->table);
  return G_SOURCE_REMOVE;
}

static void
follow_canvas (FlValueTable *table)
{
  Link *self = get_link (table);
  const FlPainting *painting = NULL;

  if (gtk_widget_get_mapped (GTK_WIDGET (table)))
    painting = fl_canvas_get_painting (self->canvas);
  if (painting == NULL) {
    fl_value_table_set_check (table, NULL, NULL, FL_VIEW_DEVICE);
    self->role = NULL;
    return;
  }
  self->is_outdated = TRUE;
  if (self->rest_source == 0 || painting->order.selection.serial > self->serial)
    update (self, painting);
  if (self->rest_source == 0)
    self->rest_source = g_timeout_add (FL_SUMMARY_PERIOD_MS, on_rested, self);
}

static void
on_cursor_moved (FlValueTable *table)
{
  Link *self = get_link (table);
  FlCell cell = fl_value_table_get_cursor (table);
  FlCellAddress address = fl_cell_get_address (&cell);

  address.channel = cell.channel + 1;
  fl_canvas_select (self->canvas, &address);
  /* Each selection takes the next serial. */
  self->serial++;
}

void
fl_table_link (FlValueTable *table, FlCanvas *canvas)
{
  Link *self = g_new (Link, 1);

  *self = (Link){ .table = table, .canvas = canvas };
  g_object_set_data_full (G_OBJECT (table), "link", self, link_free);
  g_signal_connect_object (canvas, "painted", G_CALLBACK (follow_canvas), table, G_CONNECT_SWAPPED);
  g_signal_connect (table, "map", G_CALLBACK (follow_canvas), NULL);
  g_signal_connect (table, "unmap", G_CALLBACK (follow_canvas), NULL);
  g_signal_connect (table, "cursor-moved", G_CALLBACK (on_cursor_moved), NULL);
}
