#include "fl-display-panel.h"

#include "fl-component.h"
#include "fl-text.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

/* A struct with a long array in it would make the list of components useless, and slow to build. */
#define MAX_COMPONENTS 256

/* The buffers of one role. */
typedef struct {
  const char *role;          /* Interned. */
  GtkStringList *components; /* "Worst", and then their names unless a cell is one number. */
} Output;

struct _FlDisplayPanel {
  AdwBin parent_instance;

  FlDisplayOptions *options;
  const FlWorkload *workload;
  gboolean shows_scene; /* A scenario's own picture; otherwise that of one buffer. */
  gboolean has_values;
  char *layout;    /* The role and type of the buffer on show; NULL for a scene. */
  GArray *outputs; /* Output */
  gboolean filling;

  AdwComboRow *buffer_row;
  AdwComboRow *channel_row;
  AdwComboRow *scale_row;
  GtkEditable *low_entry;
  GtkEditable *high_entry;
  GtkSwitch *numbers_switch;
  GtkSwitch *groups_switch;
  GtkSwitch *profiles_switch;
  GtkWidget *numbers_row;
  GtkWidget *groups_row;
};

G_DEFINE_FINAL_TYPE (FlDisplayPanel, fl_display_panel, ADW_TYPE_BIN)

/* NULL for all of them. */
static const Output *
get_chosen_output (FlDisplayPanel *self)
{
  guint index = self->shows_scene ? adw_combo_row_get_selected (self->buffer_row) - 1 : 0;

  if (self->filling)
    return NULL;
  return index < self->outputs->len ? &g_array_index (self->outputs, Output, index) : NULL;
}

/* 0, which is automatic, unless it is a positive number. */
static double
read_end (GtkEditable *entry)
{
  g_autofree char *text =
      g_strstrip (g_strdelimit (g_strdup (gtk_editable_get_text (entry)), ",", '.'));
  char *end;
  double value = g_ascii_strtod (text, &end);
  gboolean valid = *end == '\0' && value > 0 && value < 1e300;

  fl_widget_set_css_class (entry, "error", !valid && *text != '\0');
  return valid ? value : 0;
}

static FlHeatmapOptions
read_heatmap_options (FlDisplayPanel *self)
{
  const Output *output = get_chosen_output (self);
  guint channel = adw_combo_row_get_selected (self->channel_row);
  FlHeatmapOptions heatmap = {
    .scale = adw_combo_row_get_selected (self->scale_row),
    .low = read_end (self->low_entry),
    .high = read_end (self->high_entry),
  };

  /* A picture without values has only counts, and this panel is hidden beside it. */
  if (!self->has_values)
    return (FlHeatmapOptions){ 0 };
  if (output != NULL) {
    heatmap.role = self->shows_scene ? output->role : NULL;
    heatmap.channel = channel != GTK_INVALID_LIST_POSITION ? channel : 0;
  }
  return heatmap;
}

static void
on_changed (FlDisplayPanel *self)
{
  FlHeatmapOptions heatmap;
  FlGuideOptions guides;

  if (self->filling || self->options == NULL)
    return;
  heatmap = read_heatmap_options (self);
  guides = (FlGuideOptions){
    .numbers = gtk_switch_get_active (self->numbers_switch),
    .groups = gtk_switch_get_active (self->groups_switch),
    .profiles = gtk_switch_get_active (self->profiles_switch),
  };
  fl_display_options_set_marks (self->options, &heatmap, &guides);
}

static void
on_buffer_changed (FlDisplayPanel *self)
{
  const Output *output = get_chosen_output (self);
  GListModel *components = output != NULL ? G_LIST_MODEL (output->components) : NULL;
  gboolean has_choice = components != NULL && g_list_model_get_n_items (components) > 1;

  if (self->filling)
    return;
  adw_combo_row_set_model (self->channel_row, components);
  gtk_widget_set_visible (GTK_WIDGET (self->channel_row), has_choice);
  on_changed (self);
}

static gboolean
has_role (FlDisplayPanel *self, const char *role)
{
  for (guint i = 0; i < self->outputs->len; i++)
    if (g_array_index (self->outputs, Output, i).role == role)
      return TRUE;
  return FALSE;
}

static void
output_clear (gpointer output)
{
  g_object_unref (((Output *) output)->components);
}

static GtkStringList *
list_components (const FlBuffer *buffer)
{
  GtkStringList *names = gtk_string_list_new ((const char *[]){ _ ("Worst"), NULL });
  guint count = MIN (fl_buffer_count_components (buffer), MAX_COMPONENTS);

  for (guint i = 0; count > 1 && i < count; i++)
    gtk_string_list_take (names, fl_buffer_name_component (buffer, i));
  return names;
}

static char *
describe_layout (const FlBuffer *buffer)
{
  g_autofree char *type = fl_buffer_describe_type (buffer);

  return g_strdup_printf ("%s %s %u", buffer->role, type, fl_buffer_count_components (buffer));
}

static void
add_output (FlDisplayPanel *self, const FlBuffer *buffer, GtkStringList *names)
{
  Output output = { .role = g_intern_string (buffer->role) };

  if (has_role (self, output.role))
    return;
  output.components = list_components (buffer);
  g_array_append_val (self->outputs, output);
  gtk_string_list_append (names, output.role);
}

void
fl_display_panel_set_frame (FlDisplayPanel *self, const FlFrame *frame)
{
  const FlCase *work = frame->simulation->work;
  const FlWorkload *workload = frame->simulation->config.workload;
  /* A scenario's buffers are the same in each of its runs. */
  g_autofree char *layout =
      workload->takes_draft ? describe_layout (fl_frame_get_main_check (frame)->diff.buffer) : NULL;
  g_autoptr (GtkStringList) names = NULL;

  /* The user's choice outlasts a restart. */
  if (workload == self->workload && g_strcmp0 (layout, self->layout) == 0)
    return;
  fl_text_take (&self->layout, g_steal_pointer (&layout));
  self->workload = workload;
  self->has_values = fl_frame_has_values (frame);
  self->shows_scene = workload->paint != NULL;

  names = gtk_string_list_new ((const char *[]){ _ ("All"), NULL });
  g_array_set_size (self->outputs, 0);
  if (!self->shows_scene)
    add_output (self, fl_frame_get_main_check (frame)->diff.buffer, names);
  for (guint i = 0; self->shows_scene && self->has_values && i < work->buffers->len; i++)
    add_output (self, fl_case_buffer (work, i), names);

  self->filling = TRUE;
  adw_combo_row_set_model (self->buffer_row, G_LIST_MODEL (names));
  self->filling = FALSE;
  gtk_widget_set_visible (GTK_WIDGET (self->buffer_row), self->shows_scene);
  /* A particle has no square of its own to write in. */
  gtk_widget_set_visible (self->numbers_row, !fl_workload_moves_cells (workload));
  gtk_widget_set_visible (self->groups_row, !fl_workload_moves_cells (workload));
  on_buffer_changed (self);
}

void
fl_display_panel_set_options (FlDisplayPanel *self, FlDisplayOptions *options)
{
  self->options = g_object_ref (options);
}

static void
fl_display_panel_dispose (GObject *object)
{
  FlDisplayPanel *self = FL_DISPLAY_PANEL (object);

  self->filling = TRUE;
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_DISPLAY_PANEL);
  g_clear_object (&self->options);

  G_OBJECT_CLASS (fl_display_panel_parent_class)->dispose (object);
}

static void
fl_display_panel_finalize (GObject *object)
{
  g_free (FL_DISPLAY_PANEL (object)->layout);
  g_array_unref (FL_DISPLAY_PANEL (object)->outputs);

  G_OBJECT_CLASS (fl_display_panel_parent_class)->finalize (object);
}

static void
fl_display_panel_class_init (FlDisplayPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_display_panel_dispose;
  G_OBJECT_CLASS (klass)->finalize = fl_display_panel_finalize;

  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-display-panel"));
  gtk_widget_class_bind_template_child (widget_class, FlDisplayPanel, buffer_row);
  gtk_widget_class_bind_template_child (widget_class, FlDisplayPanel, channel_row);
  gtk_widget_class_bind_template_child (widget_class, FlDisplayPanel, scale_row);
  gtk_widget_class_bind_template_child (widget_class, FlDisplayPanel, low_entry);
  gtk_widget_class_bind_template_child (widget_class, FlDisplayPanel, high_entry);
  gtk_widget_class_bind_template_child (widget_class, FlDisplayPanel, numbers_switch);
  gtk_widget_class_bind_template_child (widget_class, FlDisplayPanel, groups_switch);
  gtk_widget_class_bind_template_child (widget_class, FlDisplayPanel, profiles_switch);
  gtk_widget_class_bind_template_child (widget_class, FlDisplayPanel, numbers_row);
  gtk_widget_class_bind_template_child (widget_class, FlDisplayPanel, groups_row);
  gtk_widget_class_bind_template_callback (widget_class, on_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_buffer_changed);
}

static void
fl_display_panel_init (FlDisplayPanel *self)
{
  g_autoptr (GListModel) scales = fl_choices_to_model (fl_scale_choices);

  self->outputs = g_array_new (FALSE, FALSE, sizeof (Output));
  g_array_set_clear_func (self->outputs, output_clear);
  gtk_widget_init_template (GTK_WIDGET (self));
  adw_combo_row_set_model (self->scale_row, scales);
}
