#include "fl-case-choosers.h"

#include "fl-choose.h"
#include "fl-settings.h"

#include <glib/gi18n.h>

typedef void (*ChosenFunc) (AdwComboRow *row, GParamSpec *pspec, FlDocument *document);

GtkWidget *
fl_chooser_row_new (const char *title, GtkStringList *labels, guint selected)
{
  GtkWidget *row = g_object_new (ADW_TYPE_COMBO_ROW, "title", title, "use-markup", FALSE, "model",
                                 labels, "selected", selected, NULL);

  adw_combo_row_set_use_subtitle (ADW_COMBO_ROW (row), TRUE);
  gtk_widget_add_css_class (row, "property");
  g_object_unref (labels);
  return row;
}

static GtkWidget *
chooser_new (FlDocument *document, const char *title, GtkStringList *labels, guint selected,
             ChosenFunc chosen)
{
  GtkWidget *row = fl_chooser_row_new (title, labels, selected);

  g_signal_connect (row, "notify::selected", G_CALLBACK (chosen), document);
  return row;
}

static void
on_test_chosen (AdwComboRow *row, GParamSpec *pspec, FlDocument *document)
{
  g_signal_emit_by_name (document, "flush");
  fl_document_choose_test (document, adw_combo_row_get_selected (row));
}

GtkWidget *
fl_test_chooser_new (FlDocument *document)
{
  const FlDocumentState *state = fl_document_get_state (document);
  GtkStringList *labels = gtk_string_list_new (NULL);

  for (guint i = 0; i < state->drafts->len; i++)
    gtk_string_list_take (labels, fl_draft_get_name (g_ptr_array_index (state->drafts, i)));
  return chooser_new (document, _ ("Test"), labels, state->current, on_test_chosen);
}

static void
on_kernel_chosen (AdwComboRow *row, GParamSpec *pspec, FlDocument *document)
{
  const char *name = gtk_string_object_get_string (adw_combo_row_get_selected_item (row));
  g_autofree char *setting = g_strconcat ("kernel=", name, NULL);

  fl_document_build (document, setting);
}

GtkWidget *
fl_kernel_chooser_new (FlDocument *document)
{
  const FlDocumentState *state = fl_document_get_state (document);
  const FlLaunch *launch = fl_case_launch (state->draft->work, 0);
  GtkStringList *labels = gtk_string_list_new (NULL);
  guint selected = 0;

  for (guint i = 0; i < state->signatures->len; i++) {
    const FlSignature *signature = g_ptr_array_index (state->signatures, i);

    gtk_string_list_take (labels, fl_draft_name_kernel (state->draft, signature));
    if (signature->program == launch->program && g_str_equal (signature->name, launch->kernel))
      selected = i;
  }
  return chooser_new (document, _ ("Kernel"), labels, selected, on_kernel_chosen);
}

/* The indexes, as guint, of the programs that a launch has or could have. */
static GArray *
list_programs (const FlDocumentState *state, guint launch_index)
{
  const FlLaunch *launch = fl_case_launch (state->draft->work, launch_index);
  GArray *programs = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint i = 0; i < state->draft->work->programs->len; i++)
    if (i == launch->program || state->signatures == NULL ||
        fl_signatures_find_in_program (state->signatures, i, launch->kernel, NULL) != NULL)
      g_array_append_val (programs, i);
  return programs;
}

static void
on_program_chosen (AdwComboRow *row, GParamSpec *pspec, FlDocument *document)
{
  const FlDocumentState *state = fl_document_get_state (document);
  guint launch = GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (row), "launch"));
  guint selected = adw_combo_row_get_selected (row);
  g_autoptr (GArray) programs = NULL;
  FlDraft *draft;

  if (state->drafts == NULL || launch >= state->draft->work->launches->len)
    return;
  g_signal_emit_by_name (document, "flush");
  programs = list_programs (state, launch);
  if (selected >= programs->len)
    return;
  draft = fl_draft_copy (state->draft);
  fl_case_launch (draft->work, launch)->program = g_array_index (programs, guint, selected);
  fl_document_edit (document, draft);
}

GtkWidget *
fl_program_chooser_new (FlDocument *document, guint launch)
{
  const FlDocumentState *state = fl_document_get_state (document);
  const FlCase *work = state->draft->work;
  g_autoptr (GArray) programs = list_programs (state, launch);
  GtkStringList *labels = gtk_string_list_new (NULL);
  guint selected = 0;
  GtkWidget *row;

  for (guint i = 0; i < programs->len; i++) {
    guint index = g_array_index (programs, guint, i);
    const char *name = fl_case_program (work, index)->name;

    gtk_string_list_append (labels, name != NULL ? name : _ ("The main one"));
    if (index == fl_case_launch (work, launch)->program)
      selected = i;
  }
  row = chooser_new (document, _ ("Program"), labels, selected, on_program_chosen);
  g_object_set_data (G_OBJECT (row), "launch", GUINT_TO_POINTER (launch));
  return row;
}

/* The list of references is: automatic, each device, a file to choose, and the chosen file or a
 * device that is not here. */
static guint
find_reference (const FlDocumentState *state)
{
  GPtrArray *devices = state->reference.devices->devices;
  guint index;

  if (state->draft->reference_path != NULL)
    return devices->len + 2;
  if (g_ptr_array_find (devices, state->reference.device, &index))
    return index + 1;
  return state->draft->reference_device != NULL ? devices->len + 2 : 0;
}

static void
on_twin_chosen (const char *path, gpointer data)
{
  g_autoptr (AdwComboRow) row = data;
  FlDocument *document = g_object_get_data (data, "document");

  /* The form may have been filled again, or its window closed. */
  if (gtk_widget_get_root (data) == NULL)
    return;
  if (path != NULL)
    fl_document_set_reference (document, path, NULL);
  else
    adw_combo_row_set_selected (row, find_reference (fl_document_get_state (document)));
}

static void
on_reference_chosen (AdwComboRow *row, GParamSpec *pspec, FlDocument *document)
{
  const FlDocumentState *state = fl_document_get_state (document);
  GPtrArray *devices = state->reference.devices->devices;
  guint index = adw_combo_row_get_selected (row);

  if (state->drafts == NULL || index == find_reference (state))
    return;
  if (index <= devices->len)
    fl_document_set_reference (document, NULL,
                               index > 0 ? g_ptr_array_index (devices, index - 1) : NULL);
  else
    fl_choose (GTK_WIDGET (row), _ ("Choose a Kernel That Should Give the Same Outputs"),
               GTK_FILE_CHOOSER_ACTION_OPEN, NULL, on_twin_chosen, g_object_ref (row));
}

GtkWidget *
fl_reference_chooser_new (FlDocument *document)
{
  const FlDocumentState *state = fl_document_get_state (document);
  GtkStringList *labels =
      gtk_string_list_new ((const char *[]){ _ ("Expected values, or else the CPU"), NULL });
  GPtrArray *devices = state->reference.devices->devices;
  guint selected = find_reference (state);
  GtkWidget *row;

  for (guint i = 0; i < devices->len; i++)
    gtk_string_list_append (labels, ((FlDeviceInfo *) g_ptr_array_index (devices, i))->name);
  gtk_string_list_append (labels, _ ("Another kernel…"));
  if (state->draft->reference_path != NULL)
    gtk_string_list_take (labels, g_filename_display_basename (state->draft->reference_path));
  else if (selected > devices->len)
    gtk_string_list_append (labels, state->draft->reference_device);
  row = chooser_new (document, _ ("Compare with"), labels, selected, on_reference_chosen);
  g_object_set_data (G_OBJECT (row), "document", document);
  return row;
}
