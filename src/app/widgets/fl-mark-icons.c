#include "fl-mark-icons.h"

#include "fl-properties.h"

#define ICON_SIZE 16

struct _FlMarkIcons {
  GtkSourceGutterRenderer parent_instance;
};

G_DEFINE_FINAL_TYPE (FlMarkIcons, fl_mark_icons, GTK_SOURCE_TYPE_GUTTER_RENDERER)

static gboolean
has_mark (GtkSourceGutterRenderer *renderer, guint line, const char *category)
{
  GtkSourceBuffer *buffer = gtk_source_gutter_renderer_get_buffer (renderer);
  g_autoptr (GSList) marks =
      gtk_source_buffer_get_source_marks_at_line (buffer, (int) line, category);

  return marks != NULL;
}

static void
draw_icon (GtkWidget *widget, GtkSnapshot *snapshot, const char *name, const char *colour_name)
{
  GtkIconTheme *theme = gtk_icon_theme_get_for_display (gtk_widget_get_display (widget));
  g_autoptr (GtkIconPaintable) icon = gtk_icon_theme_lookup_icon (
      theme, name, NULL, ICON_SIZE, gtk_widget_get_scale_factor (widget), GTK_TEXT_DIR_NONE, 0);
  GdkRGBA colour;

  gtk_style_context_lookup_color (gtk_widget_get_style_context (widget), colour_name, &colour);
  gtk_symbolic_paintable_snapshot_symbolic (GTK_SYMBOLIC_PAINTABLE (icon), snapshot, ICON_SIZE,
                                            ICON_SIZE, &colour, 1);
}

static void
fl_mark_icons_snapshot_line (GtkSourceGutterRenderer *renderer, GtkSnapshot *snapshot,
                             GtkSourceGutterLines *lines, guint line)
{
  gboolean is_error = has_mark (renderer, line, FL_ERROR_CATEGORY);
  int top, height;

  if (!is_error && !has_mark (renderer, line, FL_WARNING_CATEGORY))
    return;
  gtk_source_gutter_lines_get_line_yrange (
      lines, line, GTK_SOURCE_GUTTER_RENDERER_ALIGNMENT_MODE_FIRST, &top, &height);
  top += (height - ICON_SIZE) / 2;
  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (snapshot, &GRAPHENE_POINT_INIT (0, top));
  if (is_error)
    draw_icon (GTK_WIDGET (renderer), snapshot, "fl-wrong-symbolic", "fault_color");
  else
    draw_icon (GTK_WIDGET (renderer), snapshot, "fl-trouble-symbolic", "warning_color");
  gtk_snapshot_restore (snapshot);
}

void
fl_mark_icons_add (GtkSourceView *view)
{
  GtkSourceGutterRenderer *self =
      g_object_new (FL_TYPE_MARK_ICONS, "width-request", ICON_SIZE, NULL);

  gtk_source_gutter_insert (gtk_source_view_get_gutter (view, GTK_TEXT_WINDOW_LEFT), self,
                            GTK_SOURCE_VIEW_GUTTER_POSITION_MARKS);
  fl_connect (gtk_text_view_get_buffer (GTK_TEXT_VIEW (view)), "source-mark-updated",
              gtk_widget_queue_draw, self);
}

static void
fl_mark_icons_class_init (FlMarkIconsClass *klass)
{
  GTK_SOURCE_GUTTER_RENDERER_CLASS (klass)->snapshot_line = fl_mark_icons_snapshot_line;
}

static void
fl_mark_icons_init (FlMarkIcons *self)
{
}
