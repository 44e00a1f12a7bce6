#include "fl-case-form.h"

#include "fl-case-rows.h"
#include "fl-choose.h"
#include "fl-settings.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

struct _FlCaseForm {
  AdwBin parent_instance;

  FlDocument *document;
  guint launch; /* The one on show. */
  guint fill_source;
  guint serial; /* Of the file that the rows were made for. */

  GtkWidget *program_button;
  GtkWidget *text_hint;
  GtkWidget *rows;
  GtkListBox *launch_list;
  GtkLabel *buffer_title;
  GtkListBox *buffer_list;
  GtkListBox *reference_list;
  GtkMenuButton *add_button;
  GtkWidget *remove_button;
};

G_DEFINE_FINAL_TYPE (FlCaseForm, fl_case_form, ADW_TYPE_BIN)

static void fill_soon (FlCaseForm *self);

static void
add_combo (FlCaseForm *self, GtkListBox *list, const char *title, GtkStringList *labels,
           guint selected, void (*chosen) (FlCaseForm *, GParamSpec *, AdwComboRow *))
{
  GtkWidget *row = fl_combo_row_new (title, G_LIST_MODEL (labels), selected);

  /* Names are too long to stand beside the title. */
  adw_combo_row_set_use_subtitle (ADW_COMBO_ROW (row), TRUE);
  gtk_widget_add_css_class (row, "property");
  g_signal_connect_object (row, "notify::selected", G_CALLBACK (chosen), self, G_CONNECT_SWAPPED);
  gtk_list_box_append (list, row);
  g_object_unref (labels);
}

static void
on_test_chosen (FlCaseForm *self, GParamSpec *pspec, AdwComboRow *row)
{
  fl_case_form_commit (self);
  fl_document_choose_test (self->document, adw_combo_row_get_selected (row));
}

static void
on_launch_chosen (FlCaseForm *self, GParamSpec *pspec, AdwComboRow *row)
{
  fl_case_form_commit (self);
  self->launch = adw_combo_row_get_selected (row);
  fill_soon (self);
}

static void
on_kernel_chosen (FlCaseForm *self, GParamSpec *pspec, AdwComboRow *row)
{
  g_autofree char *setting = g_strconcat (
      "kernel=", gtk_string_object_get_string (adw_combo_row_get_selected_item (row)), NULL);

  fl_document_build (self->document, setting);
}

static void
add_test_chooser (FlCaseForm *self, const FlDocumentState *state)
{
  GtkStringList *labels = gtk_string_list_new (NULL);

  for (guint i = 0; i < state->drafts->len; i++)
    gtk_string_list_take (labels, fl_draft_get_name (g_ptr_array_index (state->drafts, i)));
  add_combo (self, self->launch_list, _ ("Test"), labels, state->current, on_test_chosen);
}

static void
add_launch_chooser (FlCaseForm *self, const FlCase *work)
{
  GtkStringList *labels = gtk_string_list_new (NULL);

  for (guint i = 0; i < work->launches->len; i++)
    gtk_string_list_take (labels,
                          g_strdup_printf ("%u. %s", i + 1, fl_case_launch (work, i)->kernel));
  add_combo (self, self->launch_list, _ ("Launch"), labels, self->launch, on_launch_chosen);
}

static void
add_kernel_chooser (FlCaseForm *self, const FlDocumentState *state)
{
  const FlLaunch *launch = fl_case_launch (state->draft->work, 0);
  GtkStringList *labels = gtk_string_list_new (NULL);
  guint selected = 0;

  for (guint i = 0; i < state->signatures->len; i++) {
    const FlSignature *signature = g_ptr_array_index (state->signatures, i);

    gtk_string_list_take (labels, fl_draft_name_kernel (state->draft, signature));
    if (signature->program == launch->program && g_str_equal (signature->name, launch->kernel))
      selected = i;
  }
  add_combo (self, self->launch_list, _ ("Kernel"), labels, selected, on_kernel_chosen);
}

/* The indexes, as guint, of the programs that the launch on show has or could have. */
static GArray *
list_programs (const FlCaseForm *self, const FlDocumentState *state)
{
  const FlLaunch *launch = fl_case_launch (state->draft->work, self->launch);
  GArray *programs = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint i = 0; i < state->draft->work->programs->len; i++)
    if (i == launch->program || state->signatures == NULL ||
        fl_signatures_find_in_program (state->signatures, i, launch->kernel, NULL) != NULL)
      g_array_append_val (programs, i);
  return programs;
}

static void
on_program_chosen (FlCaseForm *self, GParamSpec *pspec, AdwComboRow *row)
{
  const FlDocumentState *state = fl_document_get_state (self->document);
  guint selected = adw_combo_row_get_selected (row);
  g_autoptr (GArray) programs = NULL;
  FlDraft *draft;

  if (state->drafts == NULL || self->launch >= state->draft->work->launches->len)
    return;
  fl_case_form_commit (self);
  programs = list_programs (self, state);
  if (selected >= programs->len)
    return;
  draft = fl_draft_copy (state->draft);
  fl_case_launch (draft->work, self->launch)->program = g_array_index (programs, guint, selected);
  fl_document_edit (self->document, draft);
  fill_soon (self);
}

static void
add_program_chooser (FlCaseForm *self, const FlDocumentState *state)
{
  const FlCase *work = state->draft->work;
  g_autoptr (GArray) programs = list_programs (self, state);
  GtkStringList *labels = gtk_string_list_new (NULL);
  guint selected = 0;

  for (guint i = 0; i < programs->len; i++) {
    guint index = g_array_index (programs, guint, i);
    const char *name = fl_case_program (work, index)->name;

    gtk_string_list_append (labels, name != NULL ? name : _ ("The main one"));
    if (index == fl_case_launch (work, self->launch)->program)
      selected = i;
  }
  add_combo (self, self->launch_list, _ ("Program"), labels, selected, on_program_chosen);
}

static void
add_choosers (FlCaseForm *self, const FlDocumentState *state)
{
  const FlCase *work = state->draft->work;

  if (state->drafts->len > 1)
    add_test_chooser (self, state);
  if (work->launches->len > 1)
    add_launch_chooser (self, work);
  else if (work->launches->len == 1 && state->signatures != NULL && state->signatures->len > 1)
    add_kernel_chooser (self, state);
  if (work->launches->len > 0 && work->programs->len > 1)
    add_program_chooser (self, state);
}

static FlCaseField
make_field (const FlCaseForm *self, FlFieldKind kind, guint index)
{
  return (FlCaseField){ .document = self->document,
                        .serial = self->serial,
                        .kind = kind,
                        .launch = self->launch,
                        .index = index };
}

static void
add_entry (FlCaseForm *self, FlFieldKind kind, const char *key, const char *title)
{
  FlCaseField field = make_field (self, kind, 0);

  field.key = key;
  gtk_list_box_append (self->launch_list, fl_case_entry_new (field, title));
}

/* @slot is NULL if the parameter is not known. */
static char *
name_argument (guint index, const FlArgument *argument, const FlSlot *slot)
{
  if (slot == NULL)
    return g_strdup_printf (_ ("Argument %u"), index);
  if (argument->kind == FL_ARGUMENT_LOCAL)
    return g_strdup_printf (_ ("%s (bytes of local memory)"), slot->name);
  return g_strdup_printf ("%s (%s%s)", slot->name, slot->type_name,
                          slot->kind == FL_SLOT_BUFFER ? " *" : "");
}

static void
add_argument (FlCaseForm *self, guint index, const FlArgument *argument, const FlSlot *slot)
{
  g_autofree char *title = name_argument (index, argument, slot);
  FlCaseField field = make_field (self, FL_FIELD_ARGUMENT, index);

  field.parameter = slot != NULL ? g_intern_string (slot->name) : NULL;
  if (argument->kind == FL_ARGUMENT_SAMPLER)
    field.kind = FL_FIELD_SAMPLER;
  else if (argument->kind == FL_ARGUMENT_VALUE && argument->type.fields != NULL)
    field.kind = FL_FIELD_MEMBER;
  gtk_list_box_append (self->launch_list, field.kind == FL_FIELD_ARGUMENT
                                              ? fl_case_entry_new (field, title)
                                              : fl_case_group_new (field, title));
}

static gboolean
has_one_size (const FlCase *work)
{
  const FlLaunch *launch = fl_case_launch (work, 0);

  return work->launches->len == 1 && launch->line == 0 && launch->dimensions <= 2 &&
         work->buffers->len > 0 && fl_case_buffer (work, 0)->image.slices <= 1;
}

static void
add_launch (FlCaseForm *self, const FlDocumentState *state)
{
  const FlCase *work = state->draft->work;
  const FlLaunch *launch = fl_case_launch (work, self->launch);
  const FlSignature *signature = NULL;

  if (state->signatures != NULL)
    signature =
        fl_signatures_find_in_program (state->signatures, launch->program, launch->kernel, NULL);
  if (has_one_size (work))
    add_entry (self, FL_FIELD_SIZE, NULL, _ ("Size of the data"));
  add_entry (self, FL_FIELD_LAUNCH, "global", _ ("Global size"));
  add_entry (self, FL_FIELD_LAUNCH, "local", _ ("Local size"));
  for (guint i = 0; i < launch->arguments->len; i++) {
    const FlArgument *argument = fl_launch_argument (launch, i);
    gboolean is_known = signature != NULL && signature->described && i < signature->slots->len;

    /* With one launch, the list of buffers already says which it takes. */
    if (argument->kind != FL_ARGUMENT_NULL &&
        (!fl_argument_is_buffer (argument) || work->launches->len > 1))
      add_argument (self, i, argument, is_known ? fl_signature_slot (signature, i) : NULL);
  }
}

static void
add_buffers (FlCaseForm *self, const FlCase *work)
{
  guint n_images = 0;

  for (guint i = 0; i < work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (work, i);

    gtk_list_box_append (self->buffer_list,
                         fl_case_group_new (make_field (self, FL_FIELD_BUFFER, i), buffer->name));
    n_images += fl_buffer_is_image (buffer);
  }
  if (n_images == 0)
    gtk_label_set_label (self->buffer_title, _ ("Buffers"));
  else if (n_images == work->buffers->len)
    gtk_label_set_label (self->buffer_title, _ ("Images"));
  else
    gtk_label_set_label (self->buffer_title, _ ("Buffers and Images"));
  gtk_widget_set_visible (gtk_widget_get_parent (GTK_WIDGET (self->buffer_list)),
                          work->buffers->len > 0);
}

static void
on_twin_chosen (const char *path, gpointer data)
{
  FlCaseForm *self = data;

  if (path != NULL)
    fl_document_set_reference (self->document, path, NULL);
  else if (self->rows != NULL)
    fill_soon (self);
}

/* The list is: automatic, each device, a file to choose, and the chosen file or a device that is
 * not here. */
static void
on_reference_chosen (FlCaseForm *self, GParamSpec *pspec, AdwComboRow *row)
{
  GPtrArray *devices = fl_document_get_state (self->document)->reference.devices->devices;
  guint index = adw_combo_row_get_selected (row);

  if (index <= devices->len)
    fl_document_set_reference (self->document, NULL,
                               index > 0 ? g_ptr_array_index (devices, index - 1) : NULL);
  else
    fl_choose (GTK_WIDGET (self), _ ("Choose a Kernel That Should Give the Same Outputs"),
               GTK_FILE_CHOOSER_ACTION_OPEN, NULL, on_twin_chosen, self);
}

static void
add_reference (FlCaseForm *self, const FlDocumentState *state)
{
  GtkStringList *labels =
      gtk_string_list_new ((const char *[]){ _ ("Expected values, or else the CPU"), NULL });
  GPtrArray *devices = state->reference.devices->devices;
  guint selected = 0;

  for (guint i = 0; i < devices->len; i++) {
    gtk_string_list_append (labels, ((FlDeviceInfo *) g_ptr_array_index (devices, i))->name);
    selected = g_ptr_array_index (devices, i) == state->reference.device ? i + 1 : selected;
  }
  gtk_string_list_append (labels, _ ("Another kernel…"));
  if (state->draft->reference_path != NULL) {
    gtk_string_list_take (labels, g_filename_display_basename (state->draft->reference_path));
    selected = devices->len + 2;
  } else if (state->draft->reference_device != NULL && selected == 0) {
    gtk_string_list_append (labels, state->draft->reference_device);
    selected = devices->len + 2;
  }
  add_combo (self, self->reference_list, _ ("Compare with"), labels, selected, on_reference_chosen);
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

static gboolean
fill (gpointer data)
{
  FlCaseForm *self = data;
  const FlDocumentState *state = fl_document_get_state (self->document);
  gboolean has_rows = state->drafts != NULL && state->file_text == NULL;
  g_autoptr (GHashTable) open_rows = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  self->fill_source = 0;
  if (self->serial == state->serial) {
    note_open_rows (self->launch_list, open_rows);
    note_open_rows (self->buffer_list, open_rows);
  }
  self->serial = state->serial;
  fl_list_box_empty (self->launch_list);
  fl_list_box_empty (self->buffer_list);
  fl_list_box_empty (self->reference_list);
  gtk_widget_set_visible (self->program_button, state->is_launch);
  gtk_widget_set_visible (self->text_hint, state->file_text != NULL);
  gtk_widget_set_visible (self->rows, has_rows);
  fl_widget_set_usable (self->rows, !state->is_working && state->report == NULL);
  if (!has_rows)
    return G_SOURCE_REMOVE;

  self->launch = self->launch < state->draft->work->launches->len ? self->launch : 0;
  add_choosers (self, state);
  if (state->draft->work->launches->len > 0)
    add_launch (self, state);
  add_entry (self, FL_FIELD_OPTIONS, NULL, _ ("Build options"));
  add_buffers (self, state->draft->work);
  reopen_rows (self->launch_list, open_rows);
  reopen_rows (self->buffer_list, open_rows);
  gtk_widget_set_visible (self->remove_button, state->draft->work->launches->len > 1);
  gtk_widget_set_visible (gtk_widget_get_parent (GTK_WIDGET (self->reference_list)),
                          state->report == NULL);
  if (state->report == NULL)
    add_reference (self, state);
  offer_kernels (self, state);
  return G_SOURCE_REMOVE;
}

/* Not at once: the row that asks for it is still in use. Until then the rows are out of date. */
static void
fill_soon (FlCaseForm *self)
{
  if (self->fill_source == 0)
    self->fill_source = g_idle_add_full (G_PRIORITY_HIGH, fill, self, NULL);
}

static void
on_working (FlCaseForm *self)
{
  fl_widget_set_usable (self->rows, FALSE);
}

/* One value may change others, as a format does an image's contents. */
static void
on_edited (FlCaseForm *self)
{
  fl_case_rows_refresh (self->rows);
}

gboolean
fl_case_form_commit (FlCaseForm *self)
{
  return fl_case_rows_commit (self->rows);
}

void
fl_case_form_set_document (FlCaseForm *self, FlDocument *document)
{
  self->document = document;
  g_signal_connect_object (document, "flush", G_CALLBACK (fl_case_form_commit), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "opened", G_CALLBACK (fill_soon), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "working", G_CALLBACK (on_working), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "edited", G_CALLBACK (on_edited), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "built", G_CALLBACK (fill_soon), self, G_CONNECT_SWAPPED);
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
  fill_soon (self);
}

static void
fl_case_form_dispose (GObject *object)
{
  g_clear_handle_id (&FL_CASE_FORM (object)->fill_source, g_source_remove);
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
  gtk_widget_class_bind_template_child (widget_class, FlCaseForm, launch_list);
  gtk_widget_class_bind_template_child (widget_class, FlCaseForm, buffer_title);
  gtk_widget_class_bind_template_child (widget_class, FlCaseForm, buffer_list);
  gtk_widget_class_bind_template_child (widget_class, FlCaseForm, reference_list);
  gtk_widget_class_bind_template_child (widget_class, FlCaseForm, add_button);
  gtk_widget_class_bind_template_child (widget_class, FlCaseForm, remove_button);
  gtk_widget_class_bind_template_callback (widget_class, on_remove_launch);
}

static void
fl_case_form_init (FlCaseForm *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
