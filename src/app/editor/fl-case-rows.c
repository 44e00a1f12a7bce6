#include "fl-case-rows.h"

#include "fl-case-keys.h"
#include "fl-component.h"
#include "fl-image-input.h"
#include "fl-values.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

/* More rows than this would hold up the main loop. */
#define MAX_MEMBER_ROWS 64

static const FlChoice image_types[] = {
  { "1d", N_ ("1-D") },
  { "1d-buffer", N_ ("1-D, from a buffer") },
  { "1d-array", N_ ("Array of 1-D images") },
  { "2d", N_ ("2-D") },
  { "2d-array", N_ ("Array of 2-D images") },
  { "3d", N_ ("3-D") },
  { NULL },
};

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

static char *
summarise_buffer (const FlBuffer *buffer)
{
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
    text = summarise_buffer (fl_case_buffer (get_case (field), field->index));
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
add_combo (AdwExpanderRow *row, const char *key, const char *title, const FlChoice *choices)
{
  adw_expander_row_add_row (row, fl_case_combo_new (get_inner_field (row, key), title, choices));
}

static void
add_entry (AdwExpanderRow *row, const char *key, const char *title, const char *hint)
{
  FlCaseField field = get_inner_field (row, key);
  gboolean is_recipe = field.kind == FL_FIELD_BUFFER &&
                       (g_str_equal (key, "contents") || g_str_equal (key, "expected"));
  GtkWidget *entry =
      is_recipe ? fl_case_recipe_entry_new (field, title) : fl_case_entry_new (field, title);

  gtk_widget_set_tooltip_text (entry, hint);
  adw_expander_row_add_row (row, entry);
}

static void
add_format (AdwExpanderRow *row, const FlBuffer *image)
{
  static const FlChoice unstated = { .id = "", .label = N_ ("From the picture") };
  g_autoptr (GArray) orders = g_array_new (TRUE, TRUE, sizeof (FlChoice));
  g_autoptr (GArray) types = g_array_new (TRUE, TRUE, sizeof (FlChoice));

  if (image->image.format.order == NULL) {
    g_array_append_val (orders, unstated);
    g_array_append_val (types, unstated);
  }
  for (const FlChannelOrder *order = fl_channel_orders; order->name != NULL; order++)
    g_array_append_val (orders, ((FlChoice){ .id = order->name }));
  for (const FlChannelType *type = fl_channel_types; type->name != NULL; type++)
    g_array_append_val (types, ((FlChoice){ .id = type->name }));
  add_combo (row, "order", _ ("Channel order"), (FlChoice *) orders->data);
  add_combo (row, "channel-type", _ ("Channel type"), (FlChoice *) types->data);
}

static void
add_buffer_rows (AdwExpanderRow *row, const FlBuffer *buffer)
{
  add_combo (row, "role", _ ("Role"), fl_use_choices);
  if (fl_buffer_is_image (buffer)) {
    add_combo (row, "type", _ ("Type"), image_types);
    add_format (row, buffer);
    add_entry (row, "shape", _ ("Shape"), _ ("Width × height × depth, with any layers last"));
    add_entry (row, "contents", _ ("Contents"),
               _ ("Drop a picture here, or give the values as they are stored"));
  } else {
    add_entry (row, "type", _ ("Type"), _ ("Such as float, uchar4 or struct NAME"));
    add_entry (row, "shape", _ ("Shape"), _ ("Width × height"));
    add_entry (row, "contents", _ ("Contents"),
               _ ("Such as “ramp START STEP” or “random SEED LEAST GREATEST”"));
  }
  add_entry (row, "expected", _ ("Expected values"), _ ("Leave empty to compute them on the CPU"));
  add_entry (row, "tolerance", _ ("Tolerance"),
             _ ("Such as “2 ulp”, “1e-6 absolute” or “0.001 relative”"));
  add_entry (row, "feeds", _ ("Feeds"),
             _ ("The buffer that begins the next frame with these values"));
}

static void
add_member_rows (AdwExpanderRow *row, const FlStruct *layout)
{
  if (layout->n_fields > MAX_MEMBER_ROWS) {
    FlCaseField whole = get_inner_field (row, NULL);

    whole.kind = FL_FIELD_ARGUMENT;
    adw_expander_row_add_row (row, fl_case_entry_new (whole, _ ("Fields")));
    return;
  }
  for (guint i = 0; i < layout->n_fields; i++) {
    g_autofree char *type = fl_type_format (layout->fields[i].type);
    g_autofree char *title = g_strdup_printf ("%s (%s)", layout->fields[i].name, type);

    add_entry (row, layout->fields[i].name, title, NULL);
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
    add_buffer_rows (row, fl_case_buffer (get_case (field), field->index));
  } else if (field->kind == FL_FIELD_MEMBER) {
    add_member_rows (row, get_argument (field)->type.fields);
  } else {
    add_combo (row, "filter", _ ("Filter"), fl_filter_choices);
    add_combo (row, "addressing", _ ("Beyond the edge"), fl_addressing_choices);
    add_combo (row, "coordinates", _ ("Coordinates"), fl_coordinate_choices);
  }
}

static gboolean
on_drop (GtkDropTarget *target, const GValue *value, double x, double y, AdwExpanderRow *row)
{
  g_autofree char *path = g_file_get_path (g_value_get_object (value));
  FlCaseField field = get_inner_field (row, "contents");

  if (path == NULL || !fl_case_field_is_current (&field))
    return FALSE;
  if (!fl_path_is_picture (path) && !g_str_has_suffix (path, ".npy")) {
    fl_toast (GTK_WIDGET (row), _ ("An image takes a PNG, JPEG or BMP picture, or a NumPy array."));
    return FALSE;
  }
  g_signal_emit_by_name (field.document, "flush");
  fl_case_field_take_file (&field, path);
  return TRUE;
}

static void
accept_pictures (GtkWidget *row)
{
  GtkDropTarget *target = gtk_drop_target_new (G_TYPE_FILE, GDK_ACTION_COPY);

  /* An inner entry would otherwise take the file's name as text. */
  gtk_event_controller_set_propagation_phase (GTK_EVENT_CONTROLLER (target), GTK_PHASE_CAPTURE);
  g_signal_connect (target, "drop", G_CALLBACK (on_drop), row);
  gtk_widget_add_controller (row, GTK_EVENT_CONTROLLER (target));
}

GtkWidget *
fl_case_group_new (FlCaseField field, const char *title)
{
  g_autofree char *markup = g_markup_escape_text (title, -1);
  GtkWidget *row = g_object_new (ADW_TYPE_EXPANDER_ROW, "title", markup, NULL);

  g_object_set_data_full (G_OBJECT (row), "field", g_memdup2 (&field, sizeof field), g_free);
  show_summary (ADW_EXPANDER_ROW (row));
  g_signal_connect (row, "notify::expanded", G_CALLBACK (on_expanded), NULL);
  g_signal_connect_object (field.document, "edited", G_CALLBACK (show_summary), row,
                           G_CONNECT_SWAPPED);
  if (field.kind == FL_FIELD_BUFFER &&
      fl_buffer_is_image (fl_case_buffer (get_case (&field), field.index)))
    accept_pictures (row);
  return row;
}
