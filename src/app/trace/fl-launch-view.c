#include "fl-launch-view.h"

#include "fl-abridge.h"
#include "fl-data-bar.h"
#include "fl-properties.h"
#include "fl-viewer.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

struct _FlLaunchView {
  AdwBin parent_instance;

  FlShownLaunch *shown;

  GtkLabel *title;
  GtkLabel *state;
  GtkSpinner *spinner;
  FlDataBar *data_bar;
  FlViewer *viewer;
  GtkLabel *absence;
};

G_DEFINE_FINAL_TYPE (FlLaunchView, fl_launch_view, ADW_TYPE_BIN)

static void
show_title (FlLaunchView *self)
{
  FlLaunchItem *item = fl_shown_launch_get_item (self->shown);
  const FlTraceLaunch *launch;
  g_autofree char *title = NULL;
  g_autofree char *described = NULL;
  g_autofree char *state = NULL;

  if (item == NULL) {
    fl_label_update (self->title, _ ("No launches"));
    fl_label_update (self->state, "");
    return;
  }
  launch = fl_launch_item_get_launch (item);
  title = fl_abridge (launch->kernel->title, FL_MOST_NAME_CHARACTERS);
  described = fl_launch_item_describe_state (item);
  state = fl_abridge (described, FL_MOST_NAME_CHARACTERS);
  fl_label_take (self->title, g_strdup_printf (_ ("Launch %1$u: %2$s"), launch->index, title));
  fl_label_take (self->state, fl_text_to_line (state));
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->state), state);
}

static void
show_absence (FlLaunchView *self)
{
  const FlLaunchDetails *details = fl_shown_launch_get_details (self->shown);

  fl_label_show (self->absence, details != NULL ? details->absence : NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->data_bar), details == NULL || details->absence == NULL);
}

static void
show_frame (FlLaunchView *self)
{
  fl_shown_buffer_set_whole (fl_viewer_get_shown (self->viewer),
                             fl_shown_launch_get_frame (self->shown));
}

void
fl_launch_view_set_model (FlLaunchView *self, FlShownLaunch *shown, FlDisplayOptions *options)
{
  self->shown = shown;
  fl_viewer_set_options (self->viewer, options);
  g_object_bind_property (shown, "busy", self->spinner, "spinning", G_BINDING_SYNC_CREATE);
  fl_connect (shown, "result-changed", show_title, self);
  fl_connect (shown, "notify::details", show_absence, self);
  fl_connect (shown, "notify::frame", show_frame, self);
  show_title (self);
  show_absence (self);
}

FlCanvas *
fl_launch_view_get_canvas (FlLaunchView *self)
{
  return fl_viewer_get_canvas (self->viewer);
}

static void
fl_launch_view_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_LAUNCH_VIEW);

  G_OBJECT_CLASS (fl_launch_view_parent_class)->dispose (object);
}

static void
fl_launch_view_class_init (FlLaunchViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_launch_view_dispose;

  g_type_ensure (FL_TYPE_DATA_BAR);
  g_type_ensure (FL_TYPE_VIEWER);
  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-launch-view"));
  gtk_widget_class_bind_template_child (widget_class, FlLaunchView, title);
  gtk_widget_class_bind_template_child (widget_class, FlLaunchView, state);
  gtk_widget_class_bind_template_child (widget_class, FlLaunchView, spinner);
  gtk_widget_class_bind_template_child (widget_class, FlLaunchView, data_bar);
  gtk_widget_class_bind_template_child (widget_class, FlLaunchView, viewer);
  gtk_widget_class_bind_template_child (widget_class, FlLaunchView, absence);
}

static void
fl_launch_view_init (FlLaunchView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  fl_data_bar_set_shown (self->data_bar, fl_viewer_get_shown (self->viewer));
  fl_data_bar_make_narrow (self->data_bar);
}
