#include "fl-display-panel.h"

#include "fl-text.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

struct _FlDisplayPanel {
  AdwBin parent_instance;

  FlDisplayOptions *options;
  const FlWorkload *workload;
  gboolean has_values;
  char *roles;     /* Tells one case from another. */
  GArray *outputs; /* FlBuffer: one of each role, with no name or contents. */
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
static const FlBuffer *
get_chosen_buffer (FlDisplayPanel *self)
{
  guint index = self->filling ? G_MAXUINT : adw_combo_row_get_selected (self->buffer_row) - 1;

  return index < self->outputs->len ? &g_array_index (self->outputs, FlBuffer, index) : NULL;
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
  const FlBuffer *buffer = get_chosen_buffer (self);
  guint channel = adw_combo_row_get_selected (self->channel_row);
  FlHeatmapOptions heatmap = {
    .scale = adw_combo_row_get_selected (self->scale_row),
    .low = read_end (self->low_entry),
    .high = read_end (self->high_entry),
  };

  /* A picture without values has only counts, and this panel is hidden beside it. */
  if (!self->has_values)
    return (FlHeatmapOptions){ 0 };
  if (buffer != NULL) {
    heatmap.role = buffer->role;
    heatmap.channel = channel <= buffer->channels ? channel : 0;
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
  const FlBuffer *buffer = get_chosen_buffer (self);
  g_autoptr (GtkStringList) names = gtk_string_list_new ((const char *[]){ _ ("Worst"), NULL });
  gboolean has_channels = buffer != NULL && buffer->channel_names != NULL;

  if (self->filling)
    return;
  for (guint i = 0; has_channels && i < buffer->channels; i++)
    gtk_string_list_append (names, buffer->channel_names[i]);
  adw_combo_row_set_model (self->channel_row, G_LIST_MODEL (names));
  gtk_widget_set_visible (GTK_WIDGET (self->channel_row), has_channels);
  on_changed (self);
}

static gboolean
has_role (FlDisplayPanel *self, const char *role)
{
  for (guint i = 0; i < self->outputs->len; i++)
    if (g_array_index (self->outputs, FlBuffer, i).role == role)
      return TRUE;
  return FALSE;
}

void
fl_display_panel_set_frame (FlDisplayPanel *self, const FlFrame *frame)
{
  const FlSimulation *simulation = frame->simulation;
  const FlWorkload *workload = simulation->config.workload;
  g_autoptr (GtkStringList) names = NULL;
  g_autoptr (GString) roles = g_string_new (NULL);

  for (guint i = 0; workload->paint_buffer != NULL && i < simulation->work->buffers->len; i++)
    g_string_append_printf (roles, "%s ", fl_case_buffer (simulation->work, i)->role);
  if (workload == self->workload && g_strcmp0 (roles->str, self->roles) == 0)
    return;
  fl_text_take (&self->roles, g_strdup (roles->str));
  self->workload = workload;
  self->has_values = fl_frame_has_values (frame);
  names = gtk_string_list_new ((const char *[]){ _ ("All"), NULL });
  g_array_set_size (self->outputs, 0);
  for (guint i = 0; self->has_values && i < simulation->work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (simulation->work, i);
    FlBuffer copy = { .role = g_intern_string (buffer->role),
                      .channels = buffer->channels,
                      .channel_names = buffer->channel_names };

    if (has_role (self, copy.role))
      continue;
    g_array_append_val (self->outputs, copy);
    gtk_string_list_append (names, copy.role);
  }

  self->filling = TRUE;
  adw_combo_row_set_model (self->buffer_row, G_LIST_MODEL (names));
  self->filling = FALSE;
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
  g_free (FL_DISPLAY_PANEL (object)->roles);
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

  self->outputs = g_array_new (FALSE, FALSE, sizeof (FlBuffer));
  gtk_widget_init_template (GTK_WIDGET (self));
  adw_combo_row_set_model (self->scale_row, scales);
}
