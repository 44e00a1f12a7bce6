#include "fl-launch-view.h"

#include "fl-abridge.h"
#include "fl-properties.h"
#include "fl-viewer.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

#define CHOICE_WIDTH_CHARACTERS 24

struct _FlLaunchView {
  AdwBin parent_instance;

  FlShownLaunch *shown;
  gboolean is_updating; /* A change of the choice is not the user's. */

  GtkLabel *title;
  GtkLabel *state;
  GtkSpinner *spinner;
  GtkDropDown *pictures;
  GtkListItemFactory *factory;
  FlViewer *viewer;
  GtkLabel *absence;
};

G_DEFINE_FINAL_TYPE (FlLaunchView, fl_launch_view, ADW_TYPE_BIN)

/* GTK's own labels would widen the window for a long name. */
static void
set_up_choice (GtkListItemFactory *factory, GtkListItem *row)
{
  gtk_list_item_set_child (row, g_object_new (GTK_TYPE_LABEL, "xalign", 0.0f, "ellipsize",
                                              PANGO_ELLIPSIZE_MIDDLE, "max-width-chars",
                                              CHOICE_WIDTH_CHARACTERS, NULL));
}

static void
bind_choice (GtkListItemFactory *factory, GtkListItem *row)
{
  gtk_label_set_label (GTK_LABEL (gtk_list_item_get_child (row)),
                       gtk_string_object_get_string (gtk_list_item_get_item (row)));
}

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
show_choices (FlLaunchView *self)
{
  const FlLaunchDetails *details = fl_shown_launch_get_details (self->shown);
  g_autoptr (GtkStringList) labels = gtk_string_list_new (NULL);
  guint count = details != NULL ? details->pictures->len : 0;

  fl_label_show (self->absence, details != NULL ? details->absence : NULL);
  for (guint i = 0; i < count; i++)
    gtk_string_list_append (labels, g_array_index (details->pictures, FlLaunchPicture, i).label);
  self->is_updating = TRUE;
  gtk_drop_down_set_model (self->pictures, G_LIST_MODEL (labels));
  self->is_updating = FALSE;
  gtk_widget_set_visible (GTK_WIDGET (self->pictures), count > 0);
}

static void
show_frame (FlLaunchView *self)
{
  fl_canvas_set_frame (fl_launch_view_get_canvas (self), fl_shown_launch_get_frame (self->shown));
  self->is_updating = TRUE;
  gtk_drop_down_set_selected (self->pictures, fl_shown_launch_get_picture (self->shown));
  self->is_updating = FALSE;
}

static void
on_picture_chosen (FlLaunchView *self)
{
  guint picture = gtk_drop_down_get_selected (self->pictures);

  if (!self->is_updating && picture != GTK_INVALID_LIST_POSITION)
    fl_shown_launch_choose_picture (self->shown, picture);
}

void
fl_launch_view_set_model (FlLaunchView *self, FlShownLaunch *shown, FlDisplayOptions *options)
{
  self->shown = shown;
  fl_viewer_set_options (self->viewer, options);
  g_object_bind_property (shown, "busy", self->spinner, "spinning", G_BINDING_SYNC_CREATE);
  fl_connect (shown, "result-changed", show_title, self);
  fl_connect (shown, "notify::details", show_choices, self);
  fl_connect (shown, "notify::frame", show_frame, self);
  show_title (self);
  show_choices (self);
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

  g_type_ensure (FL_TYPE_VIEWER);
  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-launch-view"));
  gtk_widget_class_bind_template_child (widget_class, FlLaunchView, title);
  gtk_widget_class_bind_template_child (widget_class, FlLaunchView, state);
  gtk_widget_class_bind_template_child (widget_class, FlLaunchView, spinner);
  gtk_widget_class_bind_template_child (widget_class, FlLaunchView, pictures);
  gtk_widget_class_bind_template_child (widget_class, FlLaunchView, factory);
  gtk_widget_class_bind_template_child (widget_class, FlLaunchView, viewer);
  gtk_widget_class_bind_template_child (widget_class, FlLaunchView, absence);
  gtk_widget_class_bind_template_callback (widget_class, on_picture_chosen);
}

static void
fl_launch_view_init (FlLaunchView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect (self->factory, "setup", G_CALLBACK (set_up_choice), NULL);
  g_signal_connect (self->factory, "bind", G_CALLBACK (bind_choice), NULL);
}
