#include "fl-field-guess.h"

#include "fl-widgets.h"

#include <glib/gi18n.h>

/* As fl_draft_is_guessed() takes it. */
typedef struct {
  const char *name; /* NULL for what is never guessed. */
  const char *key;
  gboolean has_all_keys;
} GuessName;

static GuessName
name_guess (const FlCaseField *field, const FlDraft *draft)
{
  gboolean is_format =
      g_strcmp0 (field->key, "order") == 0 || g_strcmp0 (field->key, "channel-type") == 0;

  switch (field->kind) {
  case FL_FIELD_OPTIONS:
    return (GuessName){ 0 };
  case FL_FIELD_SIZE:
    return (GuessName){ .name = fl_case_buffer (draft->work, 0)->name, .key = "shape" };
  case FL_FIELD_LAUNCH:
    return (GuessName){ .name = field->key };
  case FL_FIELD_BUFFER:
    return (GuessName){ .name = fl_case_buffer (draft->work, field->index)->name,
                        .key = is_format ? "format" : field->key,
                        .has_all_keys = field->key == NULL };
  case FL_FIELD_MEMBER:
    return (GuessName){ .name = field->parameter,
                        .key = field->key,
                        .has_all_keys = field->key == NULL };
  default:
    return (GuessName){ .name = field->parameter };
  }
}

static gboolean
has_guessed_key (const FlDraft *draft, const char *name)
{
  g_autofree char *prefix = g_strconcat (name, ".", NULL);

  for (guint i = 0; i < draft->guessed->len; i++)
    if (g_str_has_prefix (g_ptr_array_index (draft->guessed, i), prefix))
      return TRUE;
  return FALSE;
}

gboolean
fl_case_field_is_guessed (const FlCaseField *self)
{
  const FlDraft *draft = fl_document_get_state (self->document)->draft;
  GuessName guess = name_guess (self, draft);

  if (guess.name == NULL)
    return FALSE;
  return guess.has_all_keys ? has_guessed_key (draft, guess.name)
                            : fl_draft_is_guessed (draft, guess.name, guess.key);
}

void
fl_case_field_confirm (const FlCaseField *self)
{
  FlDraft *draft;
  GuessName guess;

  if (!fl_case_field_is_guessed (self))
    return;
  draft = fl_draft_copy (fl_document_get_state (self->document)->draft);
  guess = name_guess (self, draft);
  if (guess.has_all_keys)
    fl_draft_forget_guesses (draft, guess.name);
  else
    fl_draft_set_guessed (draft, guess.name, guess.key, FALSE);
  fl_document_confirm (self->document, draft);
}

void
fl_document_confirm_all (FlDocument *document)
{
  FlDraft *draft = fl_draft_copy (fl_document_get_state (document)->draft);

  g_ptr_array_set_size (draft->guessed, 0);
  fl_document_confirm (document, draft);
}

static const FlCaseField *
get_field (GtkWidget *button)
{
  return g_object_get_data (G_OBJECT (button), "field");
}

static void
show_guess (GtkWidget *button)
{
  const FlCaseField *field = get_field (button);

  if (!fl_case_field_is_current (field))
    return;
  gtk_widget_set_visible (button, fl_case_field_is_guessed (field));
  gtk_widget_set_sensitive (button, fl_case_field_is_editable (field));
}

static void
on_clicked (GtkWidget *button, GtkWidget *neighbour)
{
  const FlCaseField *field = get_field (button);

  if (gtk_widget_has_focus (button))
    gtk_widget_child_focus (neighbour, GTK_DIR_TAB_FORWARD);
  g_signal_emit_by_name (field->document, "flush");
  if (fl_case_field_is_current (field))
    fl_case_field_confirm (field);
}

GtkWidget *
fl_guess_button_new (FlCaseField field, const char *name, GtkWidget *neighbour)
{
  g_autofree char *label = g_strdup_printf (_ ("Confirm the Guess for %s"), name);
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "icon-name", "fl-guess-symbolic", "valign",
                                    GTK_ALIGN_CENTER, "focus-on-click", FALSE, "tooltip-text",
                                    _ ("This is a guess. Click to confirm it as it is."), NULL);

  gtk_widget_add_css_class (button, "guess");
  fl_widget_set_accessible_label (button, label);
  g_object_set_data_full (G_OBJECT (button), "field", g_memdup2 (&field, sizeof field), g_free);
  g_signal_connect (button, "clicked", G_CALLBACK (on_clicked), neighbour);
  fl_case_field_follow (&field, G_CALLBACK (show_guess), button);
  show_guess (button);
  return button;
}
