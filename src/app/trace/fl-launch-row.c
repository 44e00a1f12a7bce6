#include "fl-launch-row.h"

#include "fl-abridge.h"
#include "fl-properties.h"
#include "fl-widgets.h"

struct _FlLaunchRow {
  AdwBin parent_instance;

  FlThumbnails *thumbnails;
  FlLaunchItem *item;

  GtkImage *thumbnail;
  GtkLabel *number;
  GtkLabel *title;
  GtkLabel *state;
  GtkImage *icon;
};

G_DEFINE_FINAL_TYPE (FlLaunchRow, fl_launch_row, ADW_TYPE_BIN)

GtkWidget *
fl_launch_row_new (FlThumbnails *thumbnails)
{
  FlLaunchRow *self = g_object_new (FL_TYPE_LAUNCH_ROW, NULL);

  self->thumbnails = g_object_ref (thumbnails);
  return GTK_WIDGET (self);
}

static void
show_state (FlLaunchRow *self)
{
  FlStatus status = fl_launch_item_get_status (self->item);
  g_autofree char *time = fl_launch_item_describe_time (self->item);

  if (fl_launch_item_has_hidden_fault (self->item))
    status = FL_STATUS_MISMATCH;
  fl_label_take (self->state,
                 g_strjoin (" · ", fl_launch_item_get_state_label (self->item), time, NULL));
  fl_widget_set_css_class (self->state, "wrong", status == FL_STATUS_MISMATCH);
  fl_image_show_status (self->icon, status);
  gtk_widget_set_opacity (GTK_WIDGET (self->icon), fl_launch_item_get_result (self->item) != NULL);
}

static void
show_thumbnail (FlLaunchRow *self)
{
  gtk_image_set_from_paintable (self->thumbnail,
                                GDK_PAINTABLE (fl_launch_item_get_thumbnail (self->item)));
}

/* A list binds many more rows than are in sight, and maps only those. */
static void
ask_for_thumbnail (FlLaunchRow *self, gboolean is_in_sight)
{
  if (self->item != NULL && is_in_sight)
    fl_thumbnails_request (self->thumbnails, self->item);
  else if (self->item != NULL)
    fl_thumbnails_withdraw (self->thumbnails, self->item);
}

void
fl_launch_row_set_item (FlLaunchRow *self, FlLaunchItem *item)
{
  const FlTraceLaunch *launch;

  ask_for_thumbnail (self, FALSE);
  if (self->item != NULL)
    g_signal_handlers_disconnect_by_data (self->item, self);
  g_set_object (&self->item, item);
  if (item == NULL)
    return;

  launch = fl_launch_item_get_launch (item);
  fl_label_take (self->number, g_strdup_printf ("%u", launch->index));
  fl_label_take (self->title, fl_abridge (launch->kernel->title, FL_MOST_NAME_CHARACTERS));
  fl_connect (item, "changed", show_state, self);
  fl_connect (item, "notify::thumbnail", show_thumbnail, self);
  show_state (self);
  show_thumbnail (self);
  ask_for_thumbnail (self, gtk_widget_get_mapped (GTK_WIDGET (self)));
}

/* Only a title that is cut short needs one. */
static gboolean
on_query_tooltip (FlLaunchRow *self, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  gtk_tooltip_set_text (tooltip, gtk_label_get_label (self->title));
  return pango_layout_is_ellipsized (gtk_label_get_layout (self->title));
}

static void
fl_launch_row_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (fl_launch_row_parent_class)->map (widget);
  ask_for_thumbnail (FL_LAUNCH_ROW (widget), TRUE);
}

static void
fl_launch_row_unmap (GtkWidget *widget)
{
  ask_for_thumbnail (FL_LAUNCH_ROW (widget), FALSE);
  GTK_WIDGET_CLASS (fl_launch_row_parent_class)->unmap (widget);
}

static void
fl_launch_row_dispose (GObject *object)
{
  FlLaunchRow *self = FL_LAUNCH_ROW (object);

  fl_launch_row_set_item (self, NULL);
  g_clear_object (&self->thumbnails);
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_LAUNCH_ROW);

  G_OBJECT_CLASS (fl_launch_row_parent_class)->dispose (object);
}

static void
fl_launch_row_class_init (FlLaunchRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_launch_row_dispose;
  widget_class->map = fl_launch_row_map;
  widget_class->unmap = fl_launch_row_unmap;

  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-launch-row"));
  gtk_widget_class_bind_template_child (widget_class, FlLaunchRow, thumbnail);
  gtk_widget_class_bind_template_child (widget_class, FlLaunchRow, number);
  gtk_widget_class_bind_template_child (widget_class, FlLaunchRow, title);
  gtk_widget_class_bind_template_child (widget_class, FlLaunchRow, state);
  gtk_widget_class_bind_template_child (widget_class, FlLaunchRow, icon);
  gtk_widget_class_bind_template_callback (widget_class, on_query_tooltip);
}

static void
fl_launch_row_init (FlLaunchRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
