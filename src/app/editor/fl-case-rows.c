#include "fl-case-rows.h"

#include "fl-abridge.h"
#include "fl-buffer-form.h"
#include "fl-case-keys.h"
#include "fl-component.h"
#include "fl-field-guess.h"
#include "fl-file-drop.h"
#include "fl-image-input.h"
#include "fl-recipe.h"
#include "fl-values.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

/* More rows than this would hold up the main loop. */
#define MAX_MEMBER_ROWS 64

#define MAX_FILE_NAME_CHARACTERS 48

static FlCaseField *
get_field (gpointer row)
{
  return g_object_get_data (row, "field");
}

static const FlCase *
get_case (const FlCaseField *field)
{
  return fl_document_get_state (field->document)->draft->work;
}

static const FlArgument *
get_argument (const FlCaseField *field)
{
  return fl_launch_argument (fl_case_launch (get_case (field), field->launch), field->index);
}

/* NULL if its contents do not come from a file. */
static char *
name_contents_file (const FlDraft *draft, const FlBuffer *buffer)
{
  const char *recipe = fl_draft_get_recipe (draft, buffer, FL_PLANE_CONTENTS)->text;
  g_autofree char *name = NULL;
  const char *path;

  if (recipe == NULL || fl_recipe_split (recipe, &path) != FL_RECIPE_FILE)
    return NULL;
  name = g_filename_display_basename (path);
  return fl_abridge (name, MAX_FILE_NAME_CHARACTERS);
}

static char *
summarise_buffer (const FlDraft *draft, guint index)
{
  const FlBuffer *buffer = fl_case_buffer (draft->work, index);
  g_autofree char *file = name_contents_file (draft, buffer);
  GString *text = g_string_new (_ (fl_use_choices[buffer->use].label));
  g_autofree char *type = buffer->channels > 0 ? fl_buffer_describe_type (buffer) : NULL;
  g_autofree char *shape = fl_buffer_get_key (buffer, "shape");

  if (type != NULL && !fl_buffer_is_image (buffer))
    g_string_append_printf (text, " · %s", type);
  if (shape != NULL)
    g_string_append_printf (text, " · %s", shape);
  /* An image's format is too long to share a line. */
  if (type != NULL && fl_buffer_is_image (buffer))
    g_string_append_printf (text, "\n%s", type);
  g_string_replace (text, " x ", "×", 0);
  if (file != NULL)
    g_string_append_printf (text, "\n%s", file);
  return g_string_free (text, FALSE);
}

static char *
summarise_struct (const FlCaseField *field)
{
  const FlLaunch *launch = fl_case_launch (get_case (field), field->launch);
  const FlArgument *argument = get_argument (field);
  guint count = argument->type.fields->n_fields;
  g_autofree char *values =
      fl_fields_format (argument->type.fields, launch->values->data + argument->value_offset);

  /* This much fits on one line of the form. */
  if (g_utf8_strlen (values, -1) <= 32)
    return g_steal_pointer (&values);
  return g_strdup_printf (ngettext ("%u field", "%u fields", count), count);
}

static char *
summarise_sampler (FlSampler sampler)
{
  return g_strjoin (" · ", _ (fl_filter_choices[sampler.filter].label),
                    _ (fl_addressing_choices[sampler.addressing].label),
                    _ (fl_coordinate_choices[sampler.normalized != FALSE].label), NULL);
}

static void
show_summary (AdwExpanderRow *row)
{
  const FlCaseField *field = get_field (row);
  g_autofree char *text = NULL, *markup = NULL;

  if (!fl_case_field_is_current (field))
    return;
  if (field->kind == FL_FIELD_BUFFER)
    text = summarise_buffer (fl_document_get_state (field->document)->draft, field->index);
  else if (field->kind == FL_FIELD_SAMPLER)
    text = summarise_sampler (get_argument (field)->sampler);
  else
    text = summarise_struct (field);
  markup = g_markup_escape_text (text, -1);
  adw_expander_row_set_subtitle (row, markup);
}

static FlCaseField
get_inner_field (AdwExpanderRow *row, const char *key)
{
  FlCaseField field = *get_field (row);

  field.key = key;
  return field;
}

static void
add_sampler_row (AdwExpanderRow *row, const char *key, const char *title, const FlChoice *choices)
{
  FlCaseField field = get_inner_field (row, key);
  FlRowCaption caption = { .title = title, .owner = field.parameter };

  adw_expander_row_add_row (row, GTK_WIDGET (fl_field_row_new_choice (field, caption, choices)));
}

static void
add_member_rows (AdwExpanderRow *row, const FlStruct *layout)
{
  FlCaseField field = *get_field (row);
  FlRowCaption caption = { .title = _ ("Fields"), .owner = field.parameter, .is_wide = TRUE };

  if (layout->n_fields > MAX_MEMBER_ROWS) {
    field.kind = FL_FIELD_ARGUMENT;
    adw_expander_row_add_row (row, GTK_WIDGET (fl_field_row_new_entry (field, caption)));
    return;
  }
  for (guint i = 0; i < layout->n_fields; i++) {
    const FlField *member = &layout->fields[i];
    g_autofree char *type = fl_type_format (member->type);

    field.key = member->name;
    caption.title = member->name;
    caption.detail = type;
    caption.is_wide = member->type.channels > 2;
    adw_expander_row_add_row (row, GTK_WIDGET (fl_field_row_new_entry (field, caption)));
  }
}

static void
on_expanded (AdwExpanderRow *row)
{
  const FlCaseField *field = get_field (row);

  if (!fl_case_field_is_current (field))
    return;
  g_signal_handlers_disconnect_by_func (row, on_expanded, NULL);
  if (field->kind == FL_FIELD_BUFFER) {
    fl_buffer_form_add (row, *field);
  } else if (field->kind == FL_FIELD_MEMBER) {
    add_member_rows (row, get_argument (field)->type.fields);
  } else {
    add_sampler_row (row, "filter", _ ("Filter"), fl_filter_choices);
    add_sampler_row (row, "addressing", _ ("Beyond the edge"), fl_addressing_choices);
    add_sampler_row (row, "coordinates", _ ("Coordinates"), fl_coordinate_choices);
  }
}

static gboolean
take_contents (GtkWidget *row, const char *path)
{
  FlCaseField field = get_inner_field (ADW_EXPANDER_ROW (row), "contents");
  gboolean is_data = fl_path_is_picture (path) || g_str_has_suffix (path, ".npy") ||
                     g_str_has_suffix (path, ".npz") || g_str_has_suffix (path, ".raw");

  if (!is_data || !fl_case_field_is_current (&field))
    return FALSE;
  g_signal_emit_by_name (field.document, "flush");
  fl_case_field_take_file (&field, path);
  return TRUE;
}

static GtkWidget *
view_button_new (const char *name)
{
  g_autofree char *label = g_strdup_printf (_ ("Show the Values of %s"), name);
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "icon-name", "view-reveal-symbolic", "has-frame", FALSE,
                    "valign", GTK_ALIGN_CENTER, "tooltip-text", label, NULL);

  gtk_widget_add_css_class (button, "small");
  fl_widget_set_accessible_label (button, label);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "s", name);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "win.show-buffer");
  return button;
}

GtkWidget *
fl_case_group_new (FlCaseField field, FlRowCaption caption)
{
  g_autofree char *markup = fl_row_caption_to_markup (caption);
  GtkWidget *row = g_object_new (ADW_TYPE_EXPANDER_ROW, "title", markup, NULL);
  GtkBox *buttons = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 2));

  g_object_set_data_full (G_OBJECT (row), "field", g_memdup2 (&field, sizeof field), g_free);
  fl_widget_set_accessible_label (row, caption.title);
  gtk_box_append (buttons, fl_guess_button_new (field, caption.title, row));
  if (field.kind == FL_FIELD_BUFFER) {
    gtk_box_append (buttons, view_button_new (caption.title));
    fl_widget_accept_files (row, take_contents);
  }
  adw_expander_row_add_action (ADW_EXPANDER_ROW (row), GTK_WIDGET (buttons));
  show_summary (ADW_EXPANDER_ROW (row));
  g_signal_connect (row, "notify::expanded", G_CALLBACK (on_expanded), NULL);
  fl_case_field_follow (&field, G_CALLBACK (show_summary), row);
  return row;
}
