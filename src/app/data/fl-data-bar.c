#include "fl-data-bar.h"

#include "fl-properties.h"
#include "fl-widgets.h"

#define CHOICE_WIDTH_CHARACTERS 24

struct _FlDataBar {
  AdwBin parent_instance;

  GtkDropDown *buffers;
  GtkListItemFactory *factory;
  GtkLabel *layout;
  GtkToggleButton *picture_button;
  GtkToggleButton *table_button;
  GtkWidget *save_button;
};

G_DEFINE_FINAL_TYPE (FlDataBar, fl_data_bar, ADW_TYPE_BIN)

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

/* "float4, 3840×2160" */
static char *
describe_layout (const FlBuffer *buffer)
{
  g_autofree char *type = fl_buffer_describe_type (buffer);
  guint slices = MAX (buffer->image.slices, 1);
  guint64 sizes[] = { buffer->width, buffer->height / slices, slices };
  g_autofree char *shape = fl_format_sizes (sizes, slices > 1 ? 3 : 2, "×");

  if (buffer->height == 1)
    return g_strdup_printf ("%s × %u", type, buffer->width);
  return g_strdup_printf ("%s, %s", type, shape);
}

static void
show_layout (FlDataBar *self, GParamSpec *pspec, FlShownBuffer *shown)
{
  const FlFrame *frame = fl_shown_buffer_get_frame (shown);

  if (frame != NULL && frame->simulation->config.workload->paint == NULL)
    fl_label_take (self->layout, describe_layout (fl_frame_get_main_check (frame)->diff.buffer));
  else
    fl_label_update (self->layout, "");
}

void
fl_data_bar_set_shown (FlDataBar *self, FlShownBuffer *shown)
{
  GBindingFlags both_ways = G_BINDING_SYNC_CREATE | G_BINDING_BIDIRECTIONAL;

  gtk_drop_down_set_model (self->buffers, fl_shown_buffer_get_labels (shown));
  g_object_bind_property (shown, "chosen", self->buffers, "selected", both_ways);
  g_object_bind_property (shown, "shows-table", self->table_button, "active", both_ways);
  g_object_bind_property (shown, "shows-table", self->picture_button, "active",
                          G_BINDING_INVERT_BOOLEAN);
  fl_connect (shown, "notify::frame", show_layout, self);
}

void
fl_data_bar_make_narrow (FlDataBar *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self->layout), FALSE);
  gtk_widget_set_visible (self->save_button, FALSE);
}

static void
fl_data_bar_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_DATA_BAR);

  G_OBJECT_CLASS (fl_data_bar_parent_class)->dispose (object);
}

static void
fl_data_bar_class_init (FlDataBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_data_bar_dispose;

  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-data-bar"));
  gtk_widget_class_bind_template_child (widget_class, FlDataBar, buffers);
  gtk_widget_class_bind_template_child (widget_class, FlDataBar, factory);
  gtk_widget_class_bind_template_child (widget_class, FlDataBar, layout);
  gtk_widget_class_bind_template_child (widget_class, FlDataBar, picture_button);
  gtk_widget_class_bind_template_child (widget_class, FlDataBar, table_button);
  gtk_widget_class_bind_template_child (widget_class, FlDataBar, save_button);
}

static void
fl_data_bar_init (FlDataBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect (self->factory, "setup", G_CALLBACK (set_up_choice), NULL);
  g_signal_connect (self->factory, "bind", G_CALLBACK (bind_choice), NULL);
}
