#include "fl-field-row.h"

#include "fl-choose.h"
#include "fl-recipe.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

/* Its widget owns it. */
typedef struct {
  FlCaseField field;
  GtkWidget *widget;
  GStrv ids;        /* Of a combo row's choices; NULL for an entry. */
  gboolean typed;   /* The row has text that the draft does not. */
  gboolean showing; /* The change that is being signalled is not the user's. */
} Row;

static Row *
get_row (gpointer widget)
{
  return g_object_get_data (widget, "field-row");
}

static void
row_free (gpointer data)
{
  Row *self = data;

  g_strfreev (self->ids);
  g_free (self);
}

static Row *
bind (GtkWidget *widget, FlCaseField field)
{
  Row *self = g_new (Row, 1);

  *self = (Row){ .field = field, .widget = widget };
  g_object_set_data_full (G_OBJECT (widget), "field-row", self, row_free);
  return self;
}

static void
show_value (Row *self)
{
  g_autofree char *text = NULL;

  if (self->typed || !fl_case_field_is_current (&self->field))
    return;
  text = fl_case_field_read (&self->field);
  self->showing = TRUE;
  if (self->ids == NULL && !g_str_equal (text, gtk_editable_get_text (GTK_EDITABLE (self->widget))))
    gtk_editable_set_text (GTK_EDITABLE (self->widget), text);
  for (guint i = 0; self->ids != NULL && self->ids[i] != NULL; i++)
    if (g_str_equal (self->ids[i], text))
      adw_combo_row_set_selected (ADW_COMBO_ROW (self->widget), i);
  self->showing = FALSE;
}

/* Text that is refused stays, so that it can be corrected. */
static void
apply (Row *self, const char *text)
{
  g_autofree char *stripped = g_strstrip (g_strdup (text));
  g_autofree char *before = NULL;
  g_autoptr (GError) error = NULL;

  self->typed = FALSE;
  gtk_widget_remove_css_class (self->widget, "error");
  if (!fl_case_field_is_current (&self->field))
    return;
  before = fl_case_field_read (&self->field);
  if (g_str_equal (before, stripped) || fl_case_field_write (&self->field, stripped, &error))
    return;
  fl_toast (self->widget, error->message);
  if (self->ids != NULL) {
    show_value (self);
    return;
  }
  self->typed = TRUE;
  gtk_widget_add_css_class (self->widget, "error");
}

static void
on_apply (Row *self)
{
  /* This puts the button away, as Enter would. */
  adw_entry_row_set_show_apply_button (ADW_ENTRY_ROW (self->widget), FALSE);
  adw_entry_row_set_show_apply_button (ADW_ENTRY_ROW (self->widget), TRUE);
  apply (self, gtk_editable_get_text (GTK_EDITABLE (self->widget)));
}

static void
on_changed (Row *self)
{
  if (self->showing)
    return;
  self->typed = TRUE;
  gtk_widget_remove_css_class (self->widget, "error");
}

static gboolean
apply_after_leaving (gpointer widget)
{
  Row *self = get_row (widget);

  if (gtk_widget_get_root (widget) != NULL && self->typed &&
      !gtk_widget_has_css_class (widget, "error"))
    on_apply (self);
  return G_SOURCE_REMOVE;
}

/* Not at once: a build disables the form, which must not happen while the focus is moving. */
static void
on_focus_left (Row *self)
{
  if (self->typed)
    g_idle_add_full (G_PRIORITY_HIGH, apply_after_leaving, g_object_ref (self->widget),
                     g_object_unref);
}

gboolean
fl_case_rows_commit (GtkWidget *container)
{
  Row *self = get_row (container);
  gboolean accepted = TRUE;

  if (self != NULL && self->typed) {
    on_apply (self);
    return !self->typed;
  }
  for (GtkWidget *child = gtk_widget_get_first_child (container); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    accepted &= fl_case_rows_commit (child);
  return accepted;
}

void
fl_case_rows_refresh (GtkWidget *container)
{
  Row *self = get_row (container);

  /* The entry that has the focus keeps its text as it was typed. */
  if (self != NULL) {
    if (self->ids != NULL ||
        !(gtk_widget_get_state_flags (container) & GTK_STATE_FLAG_FOCUS_WITHIN))
      show_value (self);
    return;
  }
  for (GtkWidget *child = gtk_widget_get_first_child (container); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    fl_case_rows_refresh (child);
}

GtkWidget *
fl_case_entry_new (FlCaseField field, const char *title)
{
  g_autofree char *text = fl_case_field_read (&field);
  g_autofree char *markup = g_markup_escape_text (title, -1);
  GtkWidget *widget = g_object_new (ADW_TYPE_ENTRY_ROW, "title", markup, "text", text,
                                    "show-apply-button", TRUE, NULL);
  GtkEventController *focus = gtk_event_controller_focus_new ();
  Row *self = bind (widget, field);

  fl_widget_set_accessible_label (gtk_editable_get_delegate (GTK_EDITABLE (widget)), title);
  g_signal_connect_swapped (widget, "apply", G_CALLBACK (on_apply), self);
  g_signal_connect_swapped (widget, "changed", G_CALLBACK (on_changed), self);
  g_signal_connect_swapped (focus, "leave", G_CALLBACK (on_focus_left), self);
  gtk_widget_add_controller (widget, focus);
  return widget;
}

static void
on_file_chosen (const char *path, gpointer widget)
{
  const Row *self = get_row (widget);

  if (path != NULL && fl_case_field_is_current (&self->field))
    fl_case_field_take_file (&self->field, path);
}

static void
on_recipe_chosen (GSimpleAction *action, GVariant *kind, gpointer data)
{
  static const char *const examples[] = { [FL_RECIPE_UNWRITTEN] = "unwritten",
                                          [FL_RECIPE_CONSTANT] = "constant 0",
                                          [FL_RECIPE_RAMP] = "ramp 0 1",
                                          [FL_RECIPE_RANDOM] = "random 1" };
  Row *self = data;

  if (g_variant_get_uint32 (kind) >= G_N_ELEMENTS (examples)) {
    fl_choose (self->widget, _ ("Choose Raw Bytes, a NumPy Array or a Picture"),
               GTK_FILE_CHOOSER_ACTION_OPEN, NULL, on_file_chosen, self->widget);
    return;
  }
  gtk_editable_set_text (GTK_EDITABLE (self->widget), examples[g_variant_get_uint32 (kind)]);
  on_apply (self);
}

GtkWidget *
fl_case_recipe_entry_new (FlCaseField field, const char *title)
{
  GtkWidget *widget = fl_case_entry_new (field, title);
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();
  g_autoptr (GMenu) menu = g_menu_new ();
  GActionEntry entry = { .name = "recipe", .activate = on_recipe_chosen, .parameter_type = "u" };
  GtkWidget *button =
      g_object_new (GTK_TYPE_MENU_BUTTON, "menu-model", menu, "valign", GTK_ALIGN_CENTER,
                    "has-frame", FALSE, "tooltip-text", _ ("Kinds of Contents"), NULL);
  FlRecipeKind first =
      g_str_equal (field.key, "contents") ? FL_RECIPE_UNWRITTEN : FL_RECIPE_CONSTANT;

  for (FlRecipeKind kind = first; kind <= FL_RECIPE_FILE; kind++) {
    g_autofree char *action = g_strdup_printf ("field.recipe(uint32 %u)", kind);

    if (kind != FL_RECIPE_VALUES)
      g_menu_append (menu, kind == FL_RECIPE_FILE ? _ ("File…") : _ (fl_recipe_kinds[kind].label),
                     action);
  }
  g_action_map_add_action_entries (G_ACTION_MAP (actions), &entry, 1, get_row (widget));
  gtk_widget_insert_action_group (button, "field", G_ACTION_GROUP (actions));
  fl_widget_set_accessible_label (button, _ ("Kinds of Contents"));
  adw_entry_row_add_suffix (ADW_ENTRY_ROW (widget), button);
  return widget;
}

GtkWidget *
fl_combo_row_new (const char *title, GListModel *labels, guint selected)
{
  return g_object_new (ADW_TYPE_COMBO_ROW, "title", title, "use-markup", FALSE, "model", labels,
                       "selected", selected, NULL);
}

static void
on_chosen (Row *self)
{
  guint index = adw_combo_row_get_selected (ADW_COMBO_ROW (self->widget));

  if (self->showing || index >= g_strv_length (self->ids))
    return;
  if (*self->ids[index] != '\0')
    apply (self, self->ids[index]);
  else
    show_value (self);
}

GtkWidget *
fl_case_combo_new (FlCaseField field, const char *title, const FlChoice *choices)
{
  g_autoptr (GtkStringList) labels = gtk_string_list_new (NULL);
  g_autoptr (GStrvBuilder) ids = g_strv_builder_new ();
  Row *self;

  for (const FlChoice *choice = choices; choice->id != NULL; choice++) {
    gtk_string_list_append (labels, choice->label != NULL ? _ (choice->label) : choice->id);
    g_strv_builder_add (ids, choice->id);
  }
  self = bind (fl_combo_row_new (title, G_LIST_MODEL (labels), 0), field);
  self->ids = g_strv_builder_end (ids);
  /* Like an entry row, it shows the value under the title, where long ones have room. */
  adw_combo_row_set_use_subtitle (ADW_COMBO_ROW (self->widget), TRUE);
  gtk_widget_add_css_class (self->widget, "property");
  show_value (self);
  g_signal_connect_swapped (self->widget, "notify::selected", G_CALLBACK (on_chosen), self);
  return self->widget;
}
