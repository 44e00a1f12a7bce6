#include "fl-picture-actions.h"

#include "fl-export.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

#define ZOOM_STEP 1.5

/* One of the export actions. Its signal handler owns it. */
typedef struct {
  FlActionScope *scope;
  FlCanvas *canvas;
  FlExportKind kind;
} ExportAction;

static void
on_zoom_in (GSimpleAction *action, GVariant *parameter, gpointer canvas)
{
  fl_canvas_zoom (canvas, ZOOM_STEP);
}

static void
on_zoom_out (GSimpleAction *action, GVariant *parameter, gpointer canvas)
{
  fl_canvas_zoom (canvas, 1 / ZOOM_STEP);
}

static void
on_zoom_fit (GSimpleAction *action, GVariant *parameter, gpointer canvas)
{
  fl_canvas_zoom (canvas, 0);
}

static void
on_next_wrong_cell (GSimpleAction *action, GVariant *parameter, gpointer canvas)
{
  fl_canvas_select_wrong (canvas, 1);
}

static void
on_previous_wrong_cell (GSimpleAction *action, GVariant *parameter, gpointer canvas)
{
  fl_canvas_select_wrong (canvas, -1);
}

static void
on_export (const ExportAction *self)
{
  FlWorkspace *workspace = self->scope->workspace;
  FlRunState *run = fl_workspace_get_run (workspace);
  const FlSnapshotOptions *look =
      fl_display_options_get_look (fl_workspace_get_display_options (workspace));
  /* The canvas may be a frame behind, and the user means the one that they see. */
  const FlPainting *painting = fl_canvas_get_painting (self->canvas);
  FlFrame *frame = painting != NULL ? painting->order.frame : fl_run_state_get_frame (run);

  fl_export (self->scope->anchor, self->kind, frame, look, fl_run_state_get_session (run));
}

static void
free_export_action (gpointer self, GClosure *closure)
{
  g_free (self);
}

static void
add_export_action (FlActionScope *scope, FlCanvas *canvas, const char *name, FlExportKind kind)
{
  g_autoptr (GSimpleAction) action = g_simple_action_new (name, NULL);
  ExportAction *self = g_new (ExportAction, 1);

  *self = (ExportAction){ .scope = scope, .canvas = canvas, .kind = kind };
  g_signal_connect_data (action, "activate", G_CALLBACK (on_export), self, free_export_action,
                         G_CONNECT_SWAPPED);
  g_action_map_add_action (G_ACTION_MAP (scope->window), G_ACTION (action));
  fl_action_scope_enable_if (scope, name, fl_workspace_get_run (scope->workspace),
                             kind == FL_EXPORT_SEQUENCE ? "can-record" : "has-frame");
}

static void
on_stop_recording (GSimpleAction *action, GVariant *parameter, gpointer run)
{
  fl_session_record (fl_run_state_get_session (run), 0, NULL, NULL);
}

static void
on_recorded (GtkWidget *anchor, guint count, const GError *error)
{
  g_autofree char *text = NULL;

  if (error != NULL) {
    fl_export_report_failure (anchor, error);
    return;
  }
  text = g_strdup_printf (ngettext ("Saved %u frame", "Saved %u frames", count), count);
  fl_toast (anchor, text);
}

void
fl_picture_actions_add (FlActionScope *scope, FlCanvas *canvas)
{
  static const GActionEntry canvas_entries[] = {
    { "zoom-in", on_zoom_in },
    { "zoom-out", on_zoom_out },
    { "zoom-fit", on_zoom_fit },
    { "next-wrong-cell", on_next_wrong_cell },
    { "previous-wrong-cell", on_previous_wrong_cell },
  };
  static const GActionEntry stop_recording = { "stop-recording", on_stop_recording };
  FlDisplayOptions *display_options = fl_workspace_get_display_options (scope->workspace);
  FlRunState *run = fl_workspace_get_run (scope->workspace);

  fl_action_scope_add (scope, canvas_entries, G_N_ELEMENTS (canvas_entries), canvas);
  fl_action_scope_enable_if (scope, "next-wrong-cell", run, "has-wrong-cell");
  fl_action_scope_enable_if (scope, "previous-wrong-cell", run, "has-wrong-cell");

  fl_action_scope_add_property (scope, display_options, "view");
  fl_action_scope_add_property (scope, display_options, "caption");
  fl_action_scope_add_property (scope, display_options, "enlarge");

  add_export_action (scope, canvas, "export", FL_EXPORT_BMP);
  add_export_action (scope, canvas, "export-png", FL_EXPORT_PNG);
  add_export_action (scope, canvas, "export-views", FL_EXPORT_ALL_VIEWS);
  add_export_action (scope, canvas, "copy-picture", FL_EXPORT_CLIPBOARD);
  add_export_action (scope, canvas, "record", FL_EXPORT_SEQUENCE);
  fl_action_scope_add (scope, &stop_recording, 1, run);
  g_signal_connect_object (run, "recorded", G_CALLBACK (on_recorded), scope->anchor,
                           G_CONNECT_SWAPPED);
}
