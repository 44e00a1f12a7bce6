#include "fl-data-actions.h"

#include "fl-save-values.h"
#include "fl-table.h"
#include "fl-widgets.h"

static void
on_show_buffer (GSimpleAction *action, GVariant *name, gpointer viewer)
{
  g_autoptr (GError) error = NULL;

  if (!fl_shown_buffer_choose (fl_viewer_get_shown (viewer), g_variant_get_string (name, NULL),
                               FALSE, &error))
    fl_toast (viewer, error->message);
}

static void
on_show_cell (GSimpleAction *action, GVariant *parameter, gpointer viewer)
{
  g_autoptr (GError) error = NULL;
  const char *buffer;
  gboolean is_before;
  guint64 cell;
  int component;

  g_variant_get (parameter, "(&sbti)", &buffer, &is_before, &cell, &component);
  if (!fl_viewer_show_cell (viewer, buffer, is_before, cell, component, &error))
    fl_toast (viewer, error->message);
}

static void
on_select_component (GSimpleAction *action, GVariant *component, gpointer viewer)
{
  const FlPainting *painting = fl_canvas_get_painting (fl_viewer_get_canvas (viewer));
  FlCellAddress address;

  if (painting == NULL || painting->selected_cell.check == NULL)
    return;
  address = fl_cell_get_address (&painting->selected_cell);
  address.channel = g_variant_get_uint32 (component) + 1;
  fl_canvas_select (fl_viewer_get_canvas (viewer), &address);
}

static void
on_show_table (GSimpleAction *action, GVariant *parameter, gpointer viewer)
{
  g_object_set (fl_viewer_get_shown (viewer), "shows-table", TRUE, NULL);
}

static void
on_go_to_cell (GSimpleAction *action, GVariant *parameter, gpointer viewer)
{
  fl_viewer_ask_for_cell (viewer);
}

/* The canvas may be a frame behind, and the user means the one that they see; but not if they have
 * just chosen another buffer. */
static void
save (FlViewer *viewer, gboolean from_device)
{
  const FlPainting *painting = fl_canvas_get_painting (fl_viewer_get_canvas (viewer));
  FlFrame *frame = fl_shown_buffer_get_frame (fl_viewer_get_shown (viewer));
  FlCell selected = { 0 };

  if (frame == NULL)
    return;
  if (painting != NULL && painting->order.frame->simulation == frame->simulation) {
    frame = painting->order.frame;
    selected = painting->selected_cell;
  }
  fl_save_values (GTK_WIDGET (viewer), frame, fl_table_choose_check (frame, &selected),
                  from_device);
}

static void
on_save_device_values (GSimpleAction *action, GVariant *parameter, gpointer viewer)
{
  save (viewer, TRUE);
}

static void
on_save_cpu_values (GSimpleAction *action, GVariant *parameter, gpointer viewer)
{
  save (viewer, FALSE);
}

void
fl_data_actions_add (FlActionScope *scope, FlViewer *viewer)
{
  static const GActionEntry entries[] = {
    { "show-buffer", on_show_buffer, "s" },
    { "show-cell", on_show_cell, "(sbti)" },
    { "select-component", on_select_component, "u" },
    { "show-table", on_show_table },
    { "go-to-cell", on_go_to_cell },
    { "save-values", on_save_device_values },
    { "save-device-values", on_save_device_values },
    { "save-cpu-values", on_save_cpu_values },
  };
  FlShownBuffer *shown = fl_viewer_get_shown (viewer);

  fl_action_scope_add (scope, entries, G_N_ELEMENTS (entries), viewer);
  fl_action_scope_add_property (scope, shown, "shows-table");
  fl_action_scope_enable_if (scope, "go-to-cell", shown, "has-values");
  fl_action_scope_enable_unless (scope, "save-values", shown, "is-compared");
  fl_action_scope_enable_if (scope, "save-device-values", shown, "has-both-sides");
  fl_action_scope_enable_if (scope, "save-cpu-values", shown, "has-both-sides");
}
