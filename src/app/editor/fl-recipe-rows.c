#include "fl-recipe-rows.h"

#include "fl-case-keys.h"
#include "fl-choose.h"
#include "fl-properties.h"
#include "fl-recipe.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

#define N_KINDS (FL_RECIPE_FILE + 1)

static const struct {
  FlRecipeKind kind;
  FlPart part;
  const char *title;
  const char *tooltip;
  gboolean is_wide;
} parts[] = {
  { FL_RECIPE_RANDOM, FL_PART_LEAST, N_ ("Least") },
  { FL_RECIPE_RANDOM, FL_PART_GREATEST, N_ ("Greatest") },
  { FL_RECIPE_RANDOM, FL_PART_SEED, N_ ("Seed"),
    N_ ("One seed gives the same numbers on every machine") },
  { FL_RECIPE_RAMP, FL_PART_START, N_ ("First value") },
  { FL_RECIPE_RAMP, FL_PART_STEP, N_ ("Increment") },
  { FL_RECIPE_CONSTANT, FL_PART_CONSTANT, N_ ("Value"), N_ ("One number, or several that repeat") },
  { FL_RECIPE_VALUES, FL_PART_VALUES, N_ ("Values"), N_ ("Every number, with spaces between"),
    TRUE },
  { FL_RECIPE_FILE, FL_PART_FILE, N_ ("File"), NULL, TRUE },
};

/* The last recipe of each kind, so that trying another kind loses nothing. */
typedef struct {
  FlRecipe recipes[N_KINDS];
} Earlier;

static void
earlier_free (gpointer data, GClosure *closure)
{
  Earlier *self = data;

  for (guint i = 0; i < N_KINDS; i++)
    fl_recipe_set_text (&self->recipes[i], NULL);
  g_free (self);
}

static void
copy_recipe (FlRecipe *to, const FlRecipe *from)
{
  fl_recipe_set_text (to, from->text);
  if (from->text == NULL && from->values != NULL)
    to->values = g_bytes_ref (from->values);
}

static FlRecipe *
find_recipe (const FlDraft *draft, const FlCaseField *field)
{
  return fl_draft_find_recipe (draft, fl_case_buffer (draft->work, field->index), field->key);
}

static void
restore_recipe (const FlCaseField *field, const FlRecipe *earlier)
{
  FlDraft *draft = fl_draft_copy (fl_document_get_state (field->document)->draft);

  copy_recipe (find_recipe (draft, field), earlier);
  fl_draft_set_guessed (draft, fl_case_buffer (draft->work, field->index)->name, field->key, FALSE);
  fl_document_edit (field->document, draft);
}

static void
on_file_chosen (const char *path, gpointer data)
{
  g_autoptr (FlFieldRow) row = data;
  const FlCaseField *field = fl_field_row_get_field (row);

  /* The form may have been filled again, or its window closed. */
  if (gtk_widget_get_root (data) == NULL)
    return;
  if (path != NULL && fl_case_field_is_current (field))
    fl_case_field_take_file (field, path);
  fl_field_row_settle (row);
}

static void
choose_file (FlFieldRow *row)
{
  fl_choose (GTK_WIDGET (row), _ ("Choose Raw Bytes, a NumPy Array or a Picture"),
             GTK_FILE_CHOOSER_ACTION_OPEN, NULL, on_file_chosen, g_object_ref (row));
}

static gboolean
on_choosing (FlFieldRow *row, const char *id, Earlier *earlier)
{
  const FlCaseField *field = fl_field_row_get_field (row);
  g_autofree char *old_id = fl_case_field_read (field);
  FlRecipeKind kind = fl_choices_find (fl_recipe_kinds, id);
  const FlRecipe *known = &earlier->recipes[kind];

  if (g_str_equal (id, old_id))
    return FALSE;
  copy_recipe (&earlier->recipes[fl_choices_find (fl_recipe_kinds, old_id)],
               find_recipe (fl_document_get_state (field->document)->draft, field));
  if (known->text != NULL || known->values != NULL) {
    restore_recipe (field, known);
    return FALSE;
  }
  if (kind == FL_RECIPE_FILE)
    choose_file (row);
  else if (kind == FL_RECIPE_VALUES)
    fl_field_row_ask_for_details (row);
  return kind == FL_RECIPE_FILE || kind == FL_RECIPE_VALUES;
}

static FlFieldRow *
kind_row_new (FlCaseField field, FlRowCaption caption)
{
  FlChoice kinds[N_KINDS + 1];
  FlFieldRow *row;

  memcpy (kinds, fl_recipe_kinds, sizeof kinds);
  if (!g_str_equal (field.key, "contents"))
    kinds[FL_RECIPE_UNWRITTEN].label = N_ ("Computed");
  field.part = FL_PART_KIND;
  row = fl_field_row_new_choice (field, caption, kinds);
  g_signal_connect_data (row, "choosing", G_CALLBACK (on_choosing), g_new0 (Earlier, 1),
                         earlier_free, G_CONNECT_DEFAULT);
  return row;
}

static void
add_file_button (FlFieldRow *row)
{
  GtkWidget *button = gtk_button_new_from_icon_name ("document-open-symbolic");

  gtk_widget_set_tooltip_text (button, _ ("Choose Another File…"));
  fl_widget_set_accessible_label (button, _ ("Choose Another File…"));
  fl_connect (button, "clicked", choose_file, row);
  fl_field_row_add_button (row, button);
}

void
fl_recipe_rows_add (AdwExpanderRow *group, FlCaseField field, FlRowCaption caption)
{
  g_autofree char *owner = g_strdup_printf ("%s: %s", caption.owner, caption.title);
  FlFieldRow *kind_row = kind_row_new (field, caption);

  adw_expander_row_add_row (group, GTK_WIDGET (kind_row));
  for (guint i = 0; i < G_N_ELEMENTS (parts); i++) {
    FlRowCaption part_caption = { .title = _ (parts[i].title),
                                  .owner = owner,
                                  .tooltip = parts[i].tooltip != NULL ? _ (parts[i].tooltip) : NULL,
                                  .is_wide = parts[i].is_wide };
    FlFieldRow *row;

    field.part = parts[i].part;
    row = fl_field_row_new_entry (field, part_caption);
    fl_field_row_depend_on (row, kind_row, fl_recipe_kinds[parts[i].kind].id);
    if (parts[i].kind == FL_RECIPE_FILE)
      add_file_button (row);
    adw_expander_row_add_row (group, GTK_WIDGET (row));
  }
}
