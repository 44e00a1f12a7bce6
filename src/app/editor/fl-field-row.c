#include "fl-field-row.h"

#include "fl-field-guess.h"
#include "fl-properties.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

struct _FlFieldRow {
  GtkListBoxRow parent_instance;

  FlCaseField field;
  GtkWidget *control; /* A GtkEntry or a GtkDropDown. */
  GStrv ids;          /* Of the choices; NULL for an entry. */
  gboolean is_ahead;  /* The control has a value that the draft does not. */
  gboolean showing;   /* The change that is being signalled is not the user's. */

  FlFieldRow *choice; /* That it depends on, or NULL. */
  const char *needed_id;
  GPtrArray *dependents;

  GtkBox *column;
  GtkBox *line;
  GtkLabel *title_label;
  GtkBox *control_box;
};

G_DEFINE_FINAL_TYPE (FlFieldRow, fl_field_row, GTK_TYPE_LIST_BOX_ROW)

static guint choosing_signal;

static const char *
get_chosen_id (FlFieldRow *self)
{
  return self->ids[gtk_drop_down_get_selected (GTK_DROP_DOWN (self->control))];
}

static gboolean
has_focus (FlFieldRow *self)
{
  return (gtk_widget_get_state_flags (self->control) & GTK_STATE_FLAG_FOCUS_WITHIN) != 0;
}

static void
update_visibility (FlFieldRow *self)
{
  gboolean is_chosen =
      self->choice == NULL || g_str_equal (get_chosen_id (self->choice), self->needed_id);
  gboolean is_shown = is_chosen && fl_case_field_applies (&self->field);

  /* Text that was refused must not hold up a run from where nobody can see it. */
  if (!is_shown && self->ids == NULL)
    self->is_ahead = FALSE;
  gtk_widget_set_visible (GTK_WIDGET (self), is_shown);
  for (guint i = 0; i < self->dependents->len; i++)
    update_visibility (g_ptr_array_index (self->dependents, i));
}

static void
show_text (FlFieldRow *self, const char *text)
{
  GtkEditable *entry = GTK_EDITABLE (self->control);
  g_autofree char *placeholder = *text == '\0' ? fl_case_field_describe_blank (&self->field) : NULL;

  gtk_entry_set_placeholder_text (GTK_ENTRY (entry), placeholder);
  gtk_widget_remove_css_class (self->control, "error");
  if (g_str_equal (text, gtk_editable_get_text (entry)))
    return;
  gtk_editable_set_text (entry, text);
  /* The end of a path says the most. */
  if (self->field.part == FL_PART_FILE)
    gtk_editable_set_position (entry, -1);
  /* The user may be about to type over it. */
  if (has_focus (self))
    gtk_editable_select_region (entry, 0, -1);
}

static void
show_value (FlFieldRow *self)
{
  g_autofree char *text = fl_case_field_read (&self->field);
  gboolean is_guessed = *text != '\0' && fl_case_field_is_guessed (&self->field);

  self->showing = TRUE;
  if (self->ids == NULL)
    show_text (self, text);
  for (guint i = 0; self->ids != NULL && self->ids[i] != NULL; i++)
    if (g_str_equal (self->ids[i], text))
      gtk_drop_down_set_selected (GTK_DROP_DOWN (self->control), i);
  self->showing = FALSE;
  fl_widget_set_usable (GTK_WIDGET (self->control_box), fl_case_field_is_editable (&self->field));
  fl_widget_set_css_class (self->control, "guessed", is_guessed);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->control),
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  is_guessed ? _ ("Guessed") : "", -1);
}

/* While the form is locked, what the user has entered is still on its way into the draft. */
static void
refresh (FlFieldRow *self)
{
  /* A file chooser can keep a row alive after the form has dropped it and its neighbours. */
  if (gtk_widget_get_parent (GTK_WIDGET (self)) == NULL)
    return;
  if (!fl_case_field_is_current (&self->field) ||
      fl_document_get_state (self->field.document)->locks_form)
    return;
  if (!self->is_ahead)
    show_value (self);
  update_visibility (self);
}

void
fl_field_row_settle (FlFieldRow *self)
{
  self->is_ahead = FALSE;
  refresh (self);
}

/* Entering a guess unchanged confirms it. Text that is refused stays, to be corrected. */
static void
apply (FlFieldRow *self, const char *text)
{
  g_autofree char *stripped = g_strstrip (g_strdup (text));
  g_autofree char *before = NULL;
  g_autoptr (GError) error = NULL;

  self->is_ahead = FALSE;
  if (!fl_case_field_is_current (&self->field))
    return;
  before = fl_case_field_read (&self->field);
  if (!g_str_equal (before, stripped))
    fl_case_field_write (&self->field, stripped, &error);
  else if (*stripped != '\0')
    fl_case_field_confirm (&self->field);

  if (error != NULL)
    fl_toast (self->control, error->message);
  if (error != NULL && self->ids == NULL) {
    self->is_ahead = TRUE;
    gtk_widget_add_css_class (self->control, "error");
    return;
  }
  refresh (self);
  if (self->choice != NULL)
    fl_field_row_settle (self->choice);
}

static void
on_entered (FlFieldRow *self)
{
  apply (self, gtk_editable_get_text (GTK_EDITABLE (self->control)));
}

static void
on_typed (FlFieldRow *self)
{
  if (self->showing)
    return;
  self->is_ahead = TRUE;
  gtk_widget_remove_css_class (self->control, "error");
  gtk_widget_remove_css_class (self->control, "guessed");
}

static void
on_enter_action (GtkWidget *widget, const char *name, GVariant *text)
{
  FlFieldRow *self = FL_FIELD_ROW (widget);

  gtk_editable_set_text (GTK_EDITABLE (self->control), g_variant_get_string (text, NULL));
  on_entered (self);
}

static gboolean
on_escape (GtkWidget *widget, GVariant *arguments, gpointer unused)
{
  FlFieldRow *self = FL_FIELD_ROW (widget);
  gboolean was_ahead = self->is_ahead;

  fl_field_row_settle (self);
  return was_ahead;
}

static gboolean
apply_after_leaving (gpointer data)
{
  FlFieldRow *self = data;

  if (gtk_widget_get_root (data) == NULL || gtk_widget_has_css_class (self->control, "error"))
    return G_SOURCE_REMOVE;
  if (self->is_ahead)
    on_entered (self);
  else if (self->choice != NULL && !gtk_widget_is_focus (GTK_WIDGET (
                                       gtk_editable_get_delegate (GTK_EDITABLE (self->control)))))
    fl_field_row_settle (self->choice);
  return G_SOURCE_REMOVE;
}

/* Not at once: a build may disable the form, which must not happen while the focus is moving. */
static void
on_focus_left (FlFieldRow *self)
{
  g_idle_add_full (G_PRIORITY_HIGH, apply_after_leaving, g_object_ref (self), g_object_unref);
}

static void
on_chosen (FlFieldRow *self)
{
  g_autofree char *id = NULL;
  gboolean needs_more = FALSE;

  if (self->showing || !fl_case_field_is_current (&self->field))
    return;
  id = g_strdup (get_chosen_id (self));
  self->is_ahead = TRUE;
  update_visibility (self);
  g_signal_emit (self, choosing_signal, 0, id, &needs_more);
  if (!needs_more)
    apply (self, id);
}

gboolean
fl_field_rows_commit (GtkWidget *container)
{
  gboolean accepted = TRUE;

  if (FL_IS_FIELD_ROW (container)) {
    FlFieldRow *self = FL_FIELD_ROW (container);

    if (self->ids == NULL && self->is_ahead)
      on_entered (self);
    else if (self->choice != NULL && gtk_widget_get_visible (container))
      fl_field_row_settle (self->choice);
    return self->ids != NULL || !self->is_ahead;
  }
  for (GtkWidget *child = gtk_widget_get_first_child (container); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    accepted &= fl_field_rows_commit (child);
  return accepted;
}

static char *
name_for_screen_reader (FlRowCaption caption)
{
  GString *name = g_string_new (NULL);

  if (caption.owner != NULL)
    g_string_printf (name, "%s: ", caption.owner);
  g_string_append (name, caption.title);
  if (caption.detail != NULL)
    g_string_append_printf (name, " (%s)", caption.detail);
  return g_string_free (name, FALSE);
}

char *
fl_row_caption_to_markup (FlRowCaption caption)
{
  /* A hyphen would pass for a part of the name. */
  if (caption.detail == NULL)
    return g_markup_printf_escaped ("<span insert_hyphens=\"false\">%s</span>", caption.title);
  return g_markup_printf_escaped (
      "<span insert_hyphens=\"false\">%s <span size=\"small\" alpha=\"65%%\">%s</span></span>",
      caption.title, caption.detail);
}

/* Takes over @ids. */
static FlFieldRow *
row_new (FlCaseField field, FlRowCaption caption, GtkWidget *control, GStrv ids)
{
  FlFieldRow *self = g_object_new (FL_TYPE_FIELD_ROW, NULL);
  g_autofree char *name = name_for_screen_reader (caption);
  g_autofree char *markup = fl_row_caption_to_markup (caption);

  self->field = field;
  self->control = control;
  self->ids = ids;
  gtk_label_set_markup (self->title_label, markup);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self), caption.tooltip);
  fl_widget_set_accessible_label (control, name);
  /* The parts of a recipe are one guess. */
  if (field.part <= FL_PART_KIND)
    gtk_box_append (self->line, fl_guess_button_new (field, name, control));

  self->control_box =
      g_object_new (GTK_TYPE_BOX, "valign", GTK_ALIGN_CENTER, "hexpand", FALSE, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->control_box), "control");
  gtk_widget_set_hexpand (control, TRUE);
  gtk_box_append (self->control_box, control);
  gtk_box_append (caption.is_wide ? self->column : self->line, GTK_WIDGET (self->control_box));

  fl_case_field_follow (&field, G_CALLBACK (refresh), self);
  show_value (self);
  update_visibility (self);
  return self;
}

FlFieldRow *
fl_field_row_new_entry (FlCaseField field, FlRowCaption caption)
{
  GtkWidget *entry = g_object_new (GTK_TYPE_ENTRY, "width-chars", 1, "max-width-chars", 1, NULL);
  GtkEventController *focus = gtk_event_controller_focus_new ();
  FlFieldRow *self = row_new (field, caption, entry, NULL);

  fl_connect (entry, "activate", on_entered, self);
  fl_connect (entry, "changed", on_typed, self);
  fl_connect (focus, "leave", on_focus_left, self);
  gtk_widget_add_controller (entry, focus);
  return self;
}

/* The open list has the whole of each label. The button must keep to its width. */
static GtkWidget *
drop_down_new (GtkStringList *labels)
{
  GtkDropDown *drop_down = GTK_DROP_DOWN (gtk_drop_down_new (G_LIST_MODEL (labels), NULL));
  g_autoptr (GtkListItemFactory) factory =
      gtk_builder_list_item_factory_new_from_resource (NULL, FL_UI_RESOURCE ("fl-field-choice"));

  gtk_drop_down_set_list_factory (drop_down, gtk_drop_down_get_factory (drop_down));
  gtk_drop_down_set_factory (drop_down, factory);
  return GTK_WIDGET (drop_down);
}

FlFieldRow *
fl_field_row_new_choice (FlCaseField field, FlRowCaption caption, const FlChoice *choices)
{
  GtkStringList *labels = gtk_string_list_new (NULL);
  g_autoptr (GStrvBuilder) ids = g_strv_builder_new ();
  FlFieldRow *self;

  for (const FlChoice *choice = choices; choice->id != NULL; choice++) {
    gtk_string_list_append (labels, choice->label != NULL ? _ (choice->label) : choice->id);
    g_strv_builder_add (ids, choice->id);
  }
  self = row_new (field, caption, drop_down_new (labels), g_strv_builder_end (ids));
  fl_connect (self->control, "notify::selected", on_chosen, self);
  return self;
}

const FlCaseField *
fl_field_row_get_field (FlFieldRow *self)
{
  return &self->field;
}

void
fl_field_row_add_button (FlFieldRow *self, GtkWidget *button)
{
  gtk_widget_add_css_class (GTK_WIDGET (self->control_box), "linked");
  gtk_box_append (self->control_box, button);
}

void
fl_field_row_depend_on (FlFieldRow *self, FlFieldRow *choice, const char *id)
{
  self->choice = choice;
  self->needed_id = id;
  g_ptr_array_add (choice->dependents, self);
  gtk_widget_add_css_class (GTK_WIDGET (self), "dependent");
  update_visibility (self);
}

void
fl_field_row_ask_for_details (FlFieldRow *self)
{
  for (guint i = 0; i < self->dependents->len; i++) {
    FlFieldRow *dependent = g_ptr_array_index (self->dependents, i);

    if (g_str_equal (dependent->needed_id, get_chosen_id (self)))
      gtk_widget_grab_focus (dependent->control);
  }
}

static void
fl_field_row_dispose (GObject *object)
{
  /* The row must let go of its child itself, before the template does. */
  gtk_list_box_row_set_child (GTK_LIST_BOX_ROW (object), NULL);
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_FIELD_ROW);

  G_OBJECT_CLASS (fl_field_row_parent_class)->dispose (object);
}

static void
fl_field_row_finalize (GObject *object)
{
  g_strfreev (FL_FIELD_ROW (object)->ids);
  g_ptr_array_unref (FL_FIELD_ROW (object)->dependents);

  G_OBJECT_CLASS (fl_field_row_parent_class)->finalize (object);
}

static void
fl_field_row_class_init (FlFieldRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_field_row_dispose;
  G_OBJECT_CLASS (klass)->finalize = fl_field_row_finalize;
  choosing_signal = g_signal_new ("choosing", FL_TYPE_FIELD_ROW, G_SIGNAL_RUN_LAST, 0,
                                  g_signal_accumulator_true_handled, NULL, NULL, G_TYPE_BOOLEAN, 1,
                                  G_TYPE_STRING);

  gtk_widget_class_install_action (widget_class, "field.enter", "s", on_enter_action);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Escape, 0, on_escape, NULL);

  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-field-row"));
  gtk_widget_class_bind_template_child (widget_class, FlFieldRow, column);
  gtk_widget_class_bind_template_child (widget_class, FlFieldRow, line);
  gtk_widget_class_bind_template_child (widget_class, FlFieldRow, title_label);
}

static void
fl_field_row_init (FlFieldRow *self)
{
  self->dependents = g_ptr_array_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
}
