#include "fl-picture-actions.h"

#include "fl-buffer-frame.h"
#include "fl-data-actions.h"
#include "fl-export.h"
#include "fl-properties.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

#define ZOOM_STEP 1.5

/* One of the export actions. Its signal handler owns it. */
typedef struct {
  FlActionScope *scope;
  FlPictureSubject subject;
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
select_wrong (FlCanvas *canvas, int direction)
{
  fl_shown_buffer_choose_wrong (fl_viewer_get_shown (fl_viewer_from_canvas (canvas)));
  fl_canvas_select_wrong (canvas, direction);
}

static void
on_next_wrong_cell (GSimpleAction *action, GVariant *parameter, gpointer canvas)
{
  select_wrong (canvas, 1);
}

static void
on_previous_wrong_cell (GSimpleAction *action, GVariant *parameter, gpointer canvas)
{
  select_wrong (canvas, -1);
}

static void
on_export (const ExportAction *self)
{
  FlSession *session = fl_run_state_get_session (fl_workspace_get_run (self->scope->workspace));
  FlSnapshotOptions look = *fl_display_options_get_look (self->subject.options);
  const FlPainting *painting = fl_canvas_get_painting (self->subject.canvas);
  FlShownBuffer *shown = fl_viewer_get_shown (fl_viewer_from_canvas (self->subject.canvas));
  FlFrame *frame = fl_shown_buffer_get_frame (shown);

  /* The canvas may be a frame behind, and the user means the one that they see. */
  if (painting != NULL)
    frame = painting->order.frame;
  /* A recording is of whole frames. */
  if (self->kind == FL_EXPORT_SEQUENCE)
    frame = fl_frame_get_whole (frame);
  /* An input has only one view. */
  if (self->kind == FL_EXPORT_ALL_VIEWS && fl_frame_is_before_launch (frame))
    frame = fl_frame_get_whole (frame);
  if (!fl_frame_is_compared (frame))
    look.view = FL_VIEW_DEVICE;
  fl_export (self->scope->anchor, self->kind, frame, &look, session);
}

static void
free_export_action (gpointer self, GClosure *closure)
{
  g_free (self);
}

/* It is enabled while @object has @property. */
static void
add_export_action (FlActionScope *scope, const FlPictureSubject *subject, const char *name,
                   FlExportKind kind, gpointer object, const char *property)
{
  g_autoptr (GSimpleAction) action = g_simple_action_new (name, NULL);
  ExportAction *self = g_new (ExportAction, 1);

  *self = (ExportAction){ .scope = scope, .subject = *subject, .kind = kind };
  g_signal_connect_data (action, "activate", G_CALLBACK (on_export), self, free_export_action,
                         G_CONNECT_SWAPPED);
  g_action_map_add_action (scope->actions, G_ACTION (action));
  fl_action_scope_enable_if (scope, name, object, property);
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

static void
on_view_requested (FlDisplayOptions *options, GVariant *view)
{
  g_object_set (options, "view", g_variant_get_string (view, NULL), NULL);
}

static void
on_view_changed (GSimpleAction *action, GParamSpec *pspec, FlDisplayOptions *options)
{
  FlView view = fl_display_options_get_look (options)->view;

  g_simple_action_set_state (action, g_variant_new_string (fl_view_choices[view].id));
}

/* An input has only one view, and a GPropertyAction cannot be disabled. */
static void
add_view_action (FlActionScope *scope, FlDisplayOptions *options, FlShownBuffer *shown)
{
  g_autoptr (GSimpleAction) action =
      g_simple_action_new_stateful ("view", G_VARIANT_TYPE_STRING, g_variant_new_string (""));

  fl_connect (action, "change-state", on_view_requested, options);
  fl_connect (options, "notify::view", on_view_changed, action);
  on_view_changed (action, NULL, options);
  g_action_map_add_action (scope->actions, G_ACTION (action));
  fl_action_scope_enable_if (scope, "view", shown, "is-compared");
}

void
fl_picture_actions_add (FlActionScope *scope, const FlPictureSubject *subject)
{
  static const GActionEntry entries[] = {
    { "zoom-in", on_zoom_in },
    { "zoom-out", on_zoom_out },
    { "zoom-fit", on_zoom_fit },
    { "next-wrong-cell", on_next_wrong_cell },
    { "previous-wrong-cell", on_previous_wrong_cell },
  };
  FlViewer *viewer = fl_viewer_from_canvas (subject->canvas);

  fl_data_actions_add (scope, viewer);
  fl_action_scope_add (scope, entries, G_N_ELEMENTS (entries), subject->canvas);
  fl_action_scope_enable_if (scope, "next-wrong-cell", subject->state, "has-wrong-cell");
  fl_action_scope_enable_if (scope, "previous-wrong-cell", subject->state, "has-wrong-cell");

  add_view_action (scope, subject->options, fl_viewer_get_shown (viewer));
  fl_action_scope_add_property (scope, subject->options, "caption");
  fl_action_scope_add_property (scope, subject->options, "enlarge");

  add_export_action (scope, subject, "export", FL_EXPORT_BMP, subject->state, "has-frame");
  add_export_action (scope, subject, "export-png", FL_EXPORT_PNG, subject->state, "has-frame");
  add_export_action (scope, subject, "copy-picture", FL_EXPORT_CLIPBOARD, subject->state,
                     "has-frame");
  add_export_action (scope, subject, "export-views", FL_EXPORT_ALL_VIEWS, subject->state,
                     subject->has_all_views);
}

void
fl_picture_actions_add_recording (FlActionScope *scope, const FlPictureSubject *subject)
{
  static const GActionEntry stop_recording = { "stop-recording", on_stop_recording };

  add_export_action (scope, subject, "record", FL_EXPORT_SEQUENCE, subject->state, "can-record");
  fl_action_scope_add (scope, &stop_recording, 1, subject->state);
  g_signal_connect_object (subject->state, "recorded", G_CALLBACK (on_recorded), scope->anchor,
                           G_CONNECT_SWAPPED);
}
