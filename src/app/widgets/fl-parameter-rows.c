#include "fl-parameter-rows.h"

#include "fl-widgets.h"

#include <glib/gi18n.h>

/* What one row edits. Its row owns it. */
typedef struct {
  FlConfig *config;
  const FlParameter *parameter; /* NULL for the size. */
  FlConfigEditedFunc edited;
  gpointer data;
  GtkEntry *entry;
  gboolean typed; /* The entry has text that the configuration does not. */
  GtkSpinButton *spin;
  GtkPopover *presets;
} Binding;

static gint64 *
value_of (Binding *binding)
{
  return &binding->config->values[binding->parameter - binding->config->workload->parameters];
}

static void
set_value (Binding *binding, gint64 value)
{
  if (*value_of (binding) == value)
    return;
  *value_of (binding) = value;
  binding->edited (binding->data);
}

static char *
format_entry (Binding *binding)
{
  if (binding->parameter != NULL)
    return fl_parameter_format (binding->parameter, *value_of (binding));
  return g_strdup_printf ("%u×%u", binding->config->width, binding->config->height);
}

static void
show_entry (Binding *binding)
{
  g_autofree char *text = format_entry (binding);

  if (!g_str_equal (text, gtk_editable_get_text (GTK_EDITABLE (binding->entry))))
    gtk_editable_set_text (GTK_EDITABLE (binding->entry), text);
  gtk_widget_remove_css_class (GTK_WIDGET (binding->entry), "error");
  binding->typed = FALSE;
}

static void
on_entry_changed (Binding *binding)
{
  gtk_widget_remove_css_class (GTK_WIDGET (binding->entry), "error");
  binding->typed = TRUE;
}

/* Text that is refused stays, so that it can be corrected. */
static void
apply_text (Binding *binding, const char *text)
{
  g_autofree char *before = format_entry (binding);
  g_autofree char *after = NULL;
  g_autoptr (GError) error = NULL;
  gboolean is_valid;

  if (binding->parameter != NULL)
    is_valid = fl_parameter_parse (binding->parameter, text, value_of (binding), &error);
  else
    is_valid = fl_config_set_size (binding->config, text, &error);
  if (!is_valid) {
    gtk_widget_add_css_class (GTK_WIDGET (binding->entry), "error");
    fl_toast (GTK_WIDGET (binding->entry), error->message);
    return;
  }
  show_entry (binding);
  after = format_entry (binding);
  if (!g_str_equal (before, after))
    binding->edited (binding->data);
}

static void
on_entry_done (Binding *binding)
{
  apply_text (binding, gtk_editable_get_text (GTK_EDITABLE (binding->entry)));
}

static void
on_entry_left (Binding *binding)
{
  if (binding->typed && gtk_widget_get_mapped (GTK_WIDGET (binding->entry)) &&
      !gtk_widget_has_css_class (GTK_WIDGET (binding->entry), "error"))
    on_entry_done (binding);
}

static GtkWidget *
make_entry (Binding *binding, const char *label)
{
  GtkEventController *focus = gtk_event_controller_focus_new ();

  binding->entry =
      g_object_new (GTK_TYPE_ENTRY, "width-chars", 9, "max-width-chars", 9, "xalign", 0.5f, NULL);
  show_entry (binding);
  fl_widget_set_accessible_label (binding->entry, label);
  g_signal_connect_swapped (binding->entry, "activate", G_CALLBACK (on_entry_done), binding);
  g_signal_connect_swapped (binding->entry, "changed", G_CALLBACK (on_entry_changed), binding);
  g_signal_connect_swapped (focus, "leave", G_CALLBACK (on_entry_left), binding);
  gtk_widget_add_controller (GTK_WIDGET (binding->entry), focus);
  return GTK_WIDGET (binding->entry);
}

static void
on_preset_clicked (GtkButton *button, Binding *binding)
{
  gtk_popover_popdown (binding->presets);
  apply_text (binding, gtk_button_get_label (button));
}

static GtkWidget *
make_size_editor (Binding *binding)
{
  GtkWidget *editor = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);
  GtkWidget *sizes = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkWidget *menu;

  for (const FlSize *size = binding->config->workload->sizes; size->width > 0; size++) {
    g_autofree char *text = g_strdup_printf ("%u×%u", size->width, size->height);
    GtkWidget *button = gtk_button_new_with_label (text);

    gtk_widget_add_css_class (button, "flat");
    gtk_widget_add_css_class (button, "menu-item");
    g_signal_connect (button, "clicked", G_CALLBACK (on_preset_clicked), binding);
    gtk_box_append (GTK_BOX (sizes), button);
  }
  binding->presets = g_object_new (GTK_TYPE_POPOVER, "child", sizes, NULL);
  menu = g_object_new (GTK_TYPE_MENU_BUTTON, "popover", binding->presets, "tooltip-text",
                       _ ("Common Sizes"), NULL);
  fl_widget_set_accessible_label (menu, _ ("Common Sizes"));

  gtk_widget_add_css_class (editor, "linked");
  gtk_box_append (GTK_BOX (editor), make_entry (binding, _ ("Size")));
  gtk_box_append (GTK_BOX (editor), menu);
  return editor;
}

static void
on_number_changed (GtkSpinButton *spin, Binding *binding)
{
  set_value (binding, gtk_spin_button_get_value_as_int (spin));
}

static void
on_switched (GtkSwitch *toggle, GParamSpec *pspec, Binding *binding)
{
  set_value (binding, gtk_switch_get_active (toggle));
}

static void
on_chosen (AdwComboRow *row, GParamSpec *pspec, Binding *binding)
{
  if (adw_combo_row_get_selected (row) != GTK_INVALID_LIST_POSITION)
    set_value (binding, adw_combo_row_get_selected (row));
}

static GtkWidget *
make_editor (Binding *binding)
{
  const FlParameter *parameter = binding->parameter;
  GtkWidget *editor;

  if (parameter == NULL)
    return make_size_editor (binding);
  if (parameter->kind == FL_PARAMETER_AMOUNT)
    return make_entry (binding, _ (parameter->label));

  if (parameter->kind == FL_PARAMETER_SWITCH) {
    editor = g_object_new (GTK_TYPE_SWITCH, "active", *value_of (binding) != 0, NULL);
    g_signal_connect (editor, "notify::active", G_CALLBACK (on_switched), binding);
  } else {
    editor = gtk_spin_button_new_with_range ((double) parameter->minimum,
                                             (double) parameter->maximum, 1);
    fl_widget_ignore_scrolling (editor);
    gtk_editable_set_width_chars (GTK_EDITABLE (editor), 4);
    gtk_editable_set_max_width_chars (GTK_EDITABLE (editor), 4);
    gtk_spin_button_set_value (GTK_SPIN_BUTTON (editor), (double) *value_of (binding));
    binding->spin = GTK_SPIN_BUTTON (editor);
    g_signal_connect (editor, "value-changed", G_CALLBACK (on_number_changed), binding);
  }
  fl_widget_set_accessible_label (editor, _ (parameter->label));
  return editor;
}

static GtkWidget *
make_row (Binding template)
{
  Binding *binding = g_memdup2 (&template, sizeof template);
  const FlParameter *parameter = binding->parameter;
  GtkWidget *row;

  if (parameter != NULL && parameter->kind == FL_PARAMETER_CHOICE) {
    g_autoptr (GListModel) labels = fl_choices_to_model (parameter->choices);

    row = g_object_new (ADW_TYPE_COMBO_ROW, "model", labels, "selected",
                        (guint) *value_of (binding), NULL);
    g_signal_connect (row, "notify::selected", G_CALLBACK (on_chosen), binding);
  } else {
    GtkWidget *editor = make_editor (binding);

    row = adw_action_row_new ();
    gtk_widget_set_valign (editor, GTK_ALIGN_CENTER);
    adw_action_row_add_suffix (ADW_ACTION_ROW (row), editor);
    if (GTK_IS_SWITCH (editor))
      adw_action_row_set_activatable_widget (ADW_ACTION_ROW (row), editor);
  }
  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (row),
                                 parameter != NULL ? _ (parameter->label) : _ ("Size"));
  gtk_widget_set_tooltip_text (row, parameter != NULL ? _ (parameter->description)
                                                      : _ ("Width × height"));
  g_object_set_data_full (G_OBJECT (row), "binding", binding, g_free);
  return row;
}

gboolean
fl_parameter_rows_commit (GtkListBox *list)
{
  gboolean accepted = TRUE;

  for (GtkWidget *row = gtk_widget_get_first_child (GTK_WIDGET (list)); row != NULL;
       row = gtk_widget_get_next_sibling (row)) {
    Binding *binding = g_object_get_data (G_OBJECT (row), "binding");

    if (binding->spin != NULL)
      gtk_spin_button_update (binding->spin);
    if (binding->typed)
      on_entry_done (binding);
    accepted &= !binding->typed;
  }
  return accepted;
}

void
fl_parameter_rows_fill (GtkListBox *list, FlConfig *config, FlConfigEditedFunc edited,
                        gpointer data)
{
  const FlWorkload *workload = config->workload;
  Binding binding = { .config = config, .edited = edited, .data = data };

  /* The scenario that is being left keeps what was typed for it. */
  fl_parameter_rows_commit (list);
  fl_list_box_empty (list);
  if (workload->max_side > 0)
    gtk_list_box_append (list, make_row (binding));
  for (guint i = 0; i < workload->n_parameters; i++) {
    binding.parameter = &workload->parameters[i];
    gtk_list_box_append (list, make_row (binding));
  }
}
