#include "fl-data-actions.h"

#include "fl-buffer-frame.h"
#include "fl-export.h"
#include "fl-properties.h"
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

void
fl_data_actions_add (FlActionScope *scope, FlViewer *viewer)
{
  static const GActionEntry entries[] = {
    { "show-buffer", on_show_buffer, "s" },
    { "show-cell", on_show_cell, "(sbti)" },
  };

  fl_action_scope_add (scope, entries, G_N_ELEMENTS (entries), viewer);
  fl_action_scope_add_property (scope, fl_viewer_get_shown (viewer), "shows-table");
}
