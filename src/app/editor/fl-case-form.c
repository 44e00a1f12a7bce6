#include "fl-case-form.h"

#include "fl-case-choosers.h"
#include "fl-case-keys.h"
#include "fl-case-rows.h"
#include "fl-field-guess.h"
#include "fl-file-drop.h"
#include "fl-image-input.h"
#include "fl-launch-rows.h"
#include "fl-properties.h"
#include "fl-settings.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

struct _FlCaseForm {
  AdwBin parent_instance;

  FlDocument *document;
  guint launch; /* The one on show. */
  guint update_source;
  guint serial;  /* Of the file that the rows were made for. */
  char *outline; /* What else they were made for; see describe_outline(). */
  gboolean was_locked;
  GtkWidget *lost_focus; /* Weak. It had the focus when the form was locked. */

  GtkWidget *program_button;
  GtkWidget *text_hint;
  GtkWidget *rows;
  GtkWidget *picture_button;
  GtkWidget *guess_bar;
  GtkLabel *guess_label;
  GtkListBox *chooser_list;
  GtkListBox *launch_list;
  GtkListBox *argument_list;
  GtkLabel *buffer_title;
  GtkListBox *buffer_list;
  GtkListBox *reference_list;
  GtkMenuButton *add_button;
  GtkWidget *remove_button;
};

G_DEFINE_FINAL_TYPE (FlCaseForm, fl_case_form, ADW_TYPE_BIN)

static void update_soon (FlCaseForm *self);

static FlCaseField
make_field (const FlCaseForm *self, FlFieldKind kind, guint index)
{
  return (FlCaseField){ .document = self->document,
                        .serial = self->serial,
                        .kind = kind,
                        .launch = self->launch,
                        .index = index };
}

static gboolean
has_rows (GtkListBox *list)
{
  return gtk_list_box_get_row_at_index (list, 0) != NULL;
}

/* Together with its title. */
static void
hide_if_empty (GtkListBox *list)
{
  gtk_widget_set_visible (gtk_widget_get_parent (GTK_WIDGET (list)), has_rows (list));
}

static void
on_launch_chosen (FlCaseForm *self, GParamSpec *pspec, AdwComboRow *row)
{
  fl_case_form_commit (self);
  self->launch = adw_combo_row_get_selected (row);
  update_soon (self);
}

static GtkWidget *
launch_chooser_new (FlCaseForm *self, const FlCase *work)
{
  GtkStringList *labels = gtk_string_list_new (NULL);
  GtkWidget *row;

  for (guint i = 0; i < work->launches->len; i++)
    gtk_string_list_take (labels,
                          g_strdup_printf ("%u. %s", i + 1, fl_case_launch (work, i)->kernel));
  row = fl_chooser_row_new (_ ("Launch"), labels, self->launch);
  fl_connect (row, "notify::selected", on_launch_chosen, self);
  return row;
}

static void
offer_kernels (FlCaseForm *self, const FlDocumentState *state)
{
  GPtrArray *signatures = state->signatures;
  g_autoptr (GMenu) menu = g_menu_new ();

  for (guint i = 0; signatures != NULL && i < signatures->len; i++) {
    g_autofree char *name = fl_draft_name_kernel (state->draft, g_ptr_array_index (signatures, i));
    g_autofree char *label = fl_escape_mnemonics (name);
    g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);

    g_menu_item_set_action_and_target (item, "form.add-launch", "s", name);
    g_menu_append_item (menu, item);
  }
  gtk_menu_button_set_menu_model (self->add_button, G_MENU_MODEL (menu));
}

static void
fill_choosers (FlCaseForm *self, const FlDocumentState *state)
{
  const FlCase *work = state->draft->work;
  GtkListBox *list = self->chooser_list;

  fl_list_box_empty (list);
  if (state->drafts->len > 1)
    gtk_list_box_append (list, fl_test_chooser_new (self->document));
  if (work->launches->len > 1)
    gtk_list_box_append (list, launch_chooser_new (self, work));
  else if (work->launches->len == 1 && state->signatures != NULL && state->signatures->len > 1)
    gtk_list_box_append (list, fl_kernel_chooser_new (self->document));
  if (work->launches->len > 0 && work->programs->len > 1)
    gtk_list_box_append (list, fl_program_chooser_new (self->document, self->launch));
  gtk_widget_set_visible (GTK_WIDGET (list), has_rows (list));

  fl_list_box_empty (self->reference_list);
  if (state->report == NULL)
    gtk_list_box_append (self->reference_list, fl_reference_chooser_new (self->document));
  hide_if_empty (self->reference_list);
  gtk_widget_set_visible (self->remove_button, work->launches->len > 1);
  offer_kernels (self, state);
}

static void
add_options (FlCaseForm *self)
{
  FlCaseField field = make_field (self, FL_FIELD_OPTIONS, 0);
  g_autofree char *options = fl_case_field_read (&field);
  FlRowCaption caption = { .title = _ ("Build options"),
                           .tooltip = _ ("Such as -DTILE=16"),
                           .is_wide = *options != '\0' };

  gtk_list_box_append (self->launch_list, GTK_WIDGET (fl_field_row_new_entry (field, caption)));
}

static void
add_buffers (FlCaseForm *self, const FlCase *work)
{
  guint n_images = 0;

  for (guint i = 0; i < work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (work, i);
    FlRowCaption caption = { .title = buffer->name };

    gtk_list_box_append (self->buffer_list,
                         fl_case_group_new (make_field (self, FL_FIELD_BUFFER, i), caption));
    n_images += fl_buffer_is_image (buffer);
  }
  if (n_images == 0)
    gtk_label_set_label (self->buffer_title, _ ("Buffers"));
  else if (n_images == work->buffers->len)
    gtk_label_set_label (self->buffer_title, _ ("Images"));
  else
    gtk_label_set_label (self->buffer_title, _ ("Buffers and Images"));
}

static void
note_open_rows (GtkListBox *list, GHashTable *titles)
{
  for (GtkWidget *row = gtk_widget_get_first_child (GTK_WIDGET (list)); row != NULL;
       row = gtk_widget_get_next_sibling (row))
    if (ADW_IS_EXPANDER_ROW (row) && adw_expander_row_get_expanded (ADW_EXPANDER_ROW (row)))
      g_hash_table_add (titles,
                        g_strdup (adw_preferences_row_get_title (ADW_PREFERENCES_ROW (row))));
}

static void
reopen_rows (GtkListBox *list, GHashTable *titles)
{
  for (GtkWidget *row = gtk_widget_get_first_child (GTK_WIDGET (list)); row != NULL;
       row = gtk_widget_get_next_sibling (row))
    if (ADW_IS_EXPANDER_ROW (row) &&
        g_hash_table_contains (titles, adw_preferences_row_get_title (ADW_PREFERENCES_ROW (row))))
      adw_expander_row_set_expanded (ADW_EXPANDER_ROW (row), TRUE);
}

static void
fill_fields (FlCaseForm *self, const FlDocumentState *state)
{
  g_autoptr (GHashTable) open_rows = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  if (self->serial == state->serial) {
    note_open_rows (self->argument_list, open_rows);
    note_open_rows (self->buffer_list, open_rows);
  }
  self->serial = state->serial;
  fl_list_box_empty (self->launch_list);
  fl_list_box_empty (self->argument_list);
  fl_list_box_empty (self->buffer_list);

  if (state->draft->work->launches->len > 0) {
    fl_launch_rows_add_sizes (self->launch_list, make_field (self, FL_FIELD_LAUNCH, 0));
    fl_launch_rows_add_arguments (self->argument_list, make_field (self, FL_FIELD_LAUNCH, 0));
  }
  add_options (self);
  add_buffers (self, state->draft->work);
  hide_if_empty (self->argument_list);
  hide_if_empty (self->buffer_list);
  reopen_rows (self->argument_list, open_rows);
  reopen_rows (self->buffer_list, open_rows);
}

/* While this text stays the same the rows stay, with the focus and whatever is being typed. */
static char *
describe_outline (FlCaseForm *self, const FlDocumentState *state)
{
  const FlCase *work = state->draft->work;
  GString *outline = g_string_new (NULL);

  g_string_printf (outline, "%u %u %u %u\n", state->serial, state->current, self->launch,
                   work->launches->len);
  if (work->launches->len > 0)
    fl_launch_rows_describe (outline, make_field (self, FL_FIELD_LAUNCH, 0));
  for (guint i = 0; i < work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (work, i);
    g_autofree char *allowance = fl_buffer_get_key (buffer, "allowance");

    g_string_append_printf (outline, "%s %d %d %d\n", buffer->name, fl_buffer_is_image (buffer),
                            buffer->image.format.order != NULL, allowance != NULL);
  }
  return g_string_free (outline, FALSE);
}

static void
show_guesses (FlCaseForm *self, guint count)
{
  gtk_widget_set_visible (self->guess_bar, count > 0);
  fl_label_take (self->guess_label,
                 g_strdup_printf (ngettext ("%u guess", "%u guesses", count), count));
}

static void
set_locked (FlCaseForm *self, gboolean is_locked)
{
  GtkRoot *root = gtk_widget_get_root (self->rows);
  GtkWidget *focus = gtk_root_get_focus (root);

  if (is_locked && focus != NULL && gtk_widget_is_ancestor (focus, self->rows))
    g_set_weak_pointer (&self->lost_focus, focus);
  self->was_locked |= is_locked;
  fl_widget_set_usable (self->rows, !is_locked);
  if (is_locked)
    return;
  if (focus == NULL && self->lost_focus != NULL && gtk_widget_get_mapped (self->lost_focus))
    gtk_widget_grab_focus (self->lost_focus);
  g_clear_weak_pointer (&self->lost_focus);
}

/* A report can be read, and its rows opened. The rows of values disable their own controls. */
static void
set_read_only (FlCaseForm *self, gboolean is_read_only)
{
  GtkWidget *controls[] = { self->guess_bar, GTK_WIDGET (self->chooser_list),
                            GTK_WIDGET (self->add_button), self->remove_button };

  for (guint i = 0; i < G_N_ELEMENTS (controls); i++)
    fl_widget_set_usable (controls[i], !is_read_only);
  fl_widget_set_css_class (self, "read-only", is_read_only);
}

static void
update_rows (FlCaseForm *self, const FlDocumentState *state)
{
  g_autofree char *outline = NULL;
  gboolean is_outdated;

  if (self->launch >= state->draft->work->launches->len)
    self->launch = 0;
  outline = describe_outline (self, state);
  is_outdated = g_strcmp0 (outline, self->outline) != 0;
  if (is_outdated)
    fill_fields (self, state);
  if (is_outdated || self->was_locked)
    fill_choosers (self, state);
  fl_text_take (&self->outline, g_steal_pointer (&outline));
  self->was_locked = FALSE;
  show_guesses (self, state->draft->guessed->len);
  gtk_widget_set_visible (self->picture_button,
                          state->report == NULL && fl_draft_awaits_picture (state->draft));
}

static gboolean
update (gpointer data)
{
  FlCaseForm *self = data;
  const FlDocumentState *state = fl_document_get_state (self->document);
  gboolean has_form = state->drafts != NULL && state->file_text == NULL;

  self->update_source = 0;
  gtk_widget_set_visible (self->program_button, state->is_launch);
  gtk_widget_set_visible (self->text_hint, state->file_text != NULL);
  gtk_widget_set_visible (self->rows, has_form);
  if (has_form && (!state->locks_form || self->serial != state->serial))
    update_rows (self, state);
  set_locked (self, state->locks_form);
  set_read_only (self, state->report != NULL);
  return G_SOURCE_REMOVE;
}

/* Not at once: the row that asks for it is still in use. Until then the rows are out of date. */
static void
update_soon (FlCaseForm *self)
{
  if (self->update_source == 0)
    self->update_source = g_idle_add_full (G_PRIORITY_HIGH, update, self, NULL);
}

gboolean
fl_case_form_commit (FlCaseForm *self)
{
  return fl_field_rows_commit (self->rows);
}

void
fl_case_form_set_document (FlCaseForm *self, FlDocument *document)
{
  static const char *const signals[] = { "opened", "working", "built", "edited" };

  self->document = document;
  fl_connect (document, "flush", fl_case_form_commit, self);
  for (guint i = 0; i < G_N_ELEMENTS (signals); i++)
    fl_connect (document, signals[i], update_soon, self);
}

static void
on_confirm_all (FlCaseForm *self)
{
  if (fl_document_get_state (self->document)->drafts != NULL && fl_case_form_commit (self))
    fl_document_confirm_all (self->document);
}

static void
on_add_launch (GtkWidget *widget, const char *name, GVariant *kernel)
{
  FlCaseForm *self = FL_CASE_FORM (widget);
  const FlDocumentState *state = fl_document_get_state (self->document);

  if (state->drafts == NULL || !fl_case_form_commit (self))
    return;
  if (state->draft->work->launches->len == FL_MAX_LAUNCHES) {
    g_autofree char *text =
        g_strdup_printf (_ ("A case may have up to %d launches."), FL_MAX_LAUNCHES);

    fl_toast (widget, text);
    return;
  }
  self->launch = state->draft->work->launches->len;
  fl_document_add_launch (self->document, g_variant_get_string (kernel, NULL));
}

static void
on_remove_launch (FlCaseForm *self)
{
  const FlDocumentState *state = fl_document_get_state (self->document);
  FlDraft *draft;

  if (state->drafts == NULL || self->launch >= state->draft->work->launches->len)
    return;
  fl_case_form_commit (self);
  draft = fl_draft_copy (state->draft);
  g_ptr_array_remove_index (draft->work->launches, self->launch);
  fl_draft_drop_unused_buffers (draft);
  fl_document_edit (self->document, draft);
}

static void
fl_case_form_dispose (GObject *object)
{
  FlCaseForm *self = FL_CASE_FORM (object);

  g_clear_handle_id (&self->update_source, g_source_remove);
  g_clear_weak_pointer (&self->lost_focus);
  g_clear_pointer (&self->outline, g_free);
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_CASE_FORM);

  G_OBJECT_CLASS (fl_case_form_parent_class)->dispose (object);
}

static void
fl_case_form_class_init (FlCaseFormClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_case_form_dispose;

  gtk_widget_class_install_action (widget_class, "form.add-launch", "s", on_add_launch);
  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-case-form"));
  gtk_widget_class_bind_template_child (widget_class, FlCaseForm, rows);
  gtk_widget_class_bind_template_child (widget_class, FlCaseForm, program_button);
  gtk_widget_class_bind_template_child (widget_class, FlCaseForm, text_hint);
  gtk_widget_class_bind_template_child (widget_class, FlCaseForm, picture_button);
  gtk_widget_class_bind_template_child (widget_class, FlCaseForm, guess_bar);
  gtk_widget_class_bind_template_child (widget_class, FlCaseForm, guess_label);
  gtk_widget_class_bind_template_child (widget_class, FlCaseForm, chooser_list);
  gtk_widget_class_bind_template_child (widget_class, FlCaseForm, launch_list);
  gtk_widget_class_bind_template_child (widget_class, FlCaseForm, argument_list);
  gtk_widget_class_bind_template_child (widget_class, FlCaseForm, buffer_title);
  gtk_widget_class_bind_template_child (widget_class, FlCaseForm, buffer_list);
  gtk_widget_class_bind_template_child (widget_class, FlCaseForm, reference_list);
  gtk_widget_class_bind_template_child (widget_class, FlCaseForm, add_button);
  gtk_widget_class_bind_template_child (widget_class, FlCaseForm, remove_button);
  gtk_widget_class_bind_template_callback (widget_class, on_remove_launch);
  gtk_widget_class_bind_template_callback (widget_class, on_confirm_all);
}

static void
fl_case_form_init (FlCaseForm *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  fl_widget_accept_files (GTK_WIDGET (self->launch_list), NULL);
  fl_widget_accept_files (GTK_WIDGET (self->argument_list), NULL);
}
