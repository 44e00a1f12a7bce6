#include "fl-case-rows.h"

#include "fl-case-keys.h"
#include "fl-choose.h"
#include "fl-recipe.h"
#include "fl-settings.h"
#include "fl-text.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

#define FIELD_BUFFER ((FlFieldKind) (FL_FIELD_ARGUMENT + 1))
#define MAX_SHOWN_RECIPE_BYTES 2000

/* Its row owns it. */
typedef struct {
  FlDocument *document;
  FlFieldKind kind;
  guint launch;
  guint index;
  const char *key;
  GtkWidget *row;
  guint serial;   /* Of the document's file, when the row was made. */
  gboolean typed; /* The row has text that the draft does not. */
} Field;

static const FlDraft *
draft_of (const Field *self)
{
  return fl_document_get_state (self->document)->draft;
}

static char *
read_buffer_key (const FlDraft *draft, const FlBuffer *buffer, const char *key)
{
  const FlRecipe *recipe = fl_draft_find_recipe (draft, buffer, key);
  char *text = recipe != NULL ? g_strdup (recipe->text) : fl_buffer_get_key (buffer, key);

  if (recipe != NULL &&
      (text != NULL ? strlen (text) > MAX_SHOWN_RECIPE_BYTES : recipe->values != NULL))
    fl_text_take (&text, g_strdup (_ ("as given")));
  if (text == NULL && g_str_equal (key, "contents"))
    return g_strdup (fl_recipe_kinds[FL_RECIPE_UNWRITTEN].id);
  return text == NULL && g_str_equal (key, "tolerance") ? g_strdup ("exact") : text;
}

static char *
read_field (const Field *self)
{
  const FlDraft *draft = draft_of (self);
  g_autofree char *text = NULL;

  switch (self->kind) {
  case FL_FIELD_OPTIONS:
    return g_strdup (fl_case_program (draft->work, 0)->options->str);
  case FL_FIELD_SIZE:
    return fl_buffer_get_key (fl_case_buffer (draft->work, 0), "shape");
  case FL_FIELD_LAUNCH:
    text = fl_launch_get_key (fl_case_launch (draft->work, self->launch), self->key);
    return g_strdup (text != NULL ? text : "auto");
  case FL_FIELD_ARGUMENT:
    text = fl_launch_format_argument (fl_case_launch (draft->work, self->launch), draft->work,
                                      self->index);
    return g_strdup (g_strchug (text + strcspn (text, " ")));
  default:
    return read_buffer_key (draft, fl_case_buffer (draft->work, self->index), self->key);
  }
}

static gboolean
write_field (const Field *self, FlDraft *draft, const char *text, GError **error)
{
  switch (self->kind) {
  case FL_FIELD_OPTIONS:
    g_string_assign (fl_case_program (draft->work, 0)->options, text);
    return TRUE;
  case FL_FIELD_LAUNCH:
    /* The form has no row for it, so it must not hold the sizes to what the file said. */
    fl_case_launch (draft->work, self->launch)->stated_dimensions = 0;
    return fl_launch_set_key (fl_case_launch (draft->work, self->launch), self->key, text, error);
  case FL_FIELD_ARGUMENT:
    return fl_draft_set_argument (draft, fl_case_launch (draft->work, self->launch), self->index,
                                  text, error);
  default:
    return fl_draft_set_buffer_key (draft, fl_case_buffer (draft->work, self->index), self->key,
                                    text, error);
  }
}

static void
summarise (AdwExpanderRow *row, const FlBuffer *buffer)
{
  g_autofree char *type = fl_buffer_get_key (buffer, "type"),
                  *shape = fl_format_sizes ((guint64[]){ buffer->width, buffer->height },
                                            buffer->height > 1 ? 2 : 1, "×");
  g_autofree char *markup =
      buffer->width > 0 && type != NULL
          ? g_markup_printf_escaped ("%s · %s · %s", _ (fl_use_choices[buffer->use].label), type,
                                     shape)
          : g_markup_escape_text (_ (fl_use_choices[buffer->use].label), -1);

  adw_expander_row_set_subtitle (row, markup);
}

/* A row outlives its draft for a moment, until the form is filled again. */
static gboolean
is_current (const Field *self)
{
  const FlDocumentState *state = fl_document_get_state (self->document);

  if (state->serial != self->serial || state->drafts == NULL || state->file_text != NULL)
    return FALSE;
  if (self->kind == FL_FIELD_OPTIONS)
    return TRUE;
  if (self->kind == FL_FIELD_SIZE || self->kind == FIELD_BUFFER)
    return self->index < state->draft->work->buffers->len;
  if (self->launch >= state->draft->work->launches->len)
    return FALSE;
  return self->kind == FL_FIELD_LAUNCH ||
         self->index < fl_case_launch (state->draft->work, self->launch)->arguments->len;
}

/* Text that is refused stays, so that it can be corrected. */
static void
apply (Field *self, const char *text)
{
  g_autofree char *stripped = g_strstrip (g_strdup (text));
  g_autofree char *before = NULL, *setting = NULL;
  g_autoptr (FlDraft) draft = NULL;
  GtkWidget *expander = gtk_widget_get_ancestor (self->row, ADW_TYPE_EXPANDER_ROW);
  g_autoptr (GError) error = NULL;

  self->typed = FALSE;
  gtk_widget_remove_css_class (self->row, "error");
  if (!is_current (self))
    return;
  before = read_field (self);
  if (g_str_equal (before != NULL ? before : "", stripped))
    return;

  draft = fl_draft_copy (draft_of (self));
  if (self->kind == FL_FIELD_SIZE) {
    setting = g_strconcat (".size=", stripped, NULL);
    fl_document_build (self->document, setting);
  } else if (write_field (self, draft, stripped, &error)) {
    if (expander != NULL)
      summarise (ADW_EXPANDER_ROW (expander), fl_case_buffer (draft->work, self->index));
    fl_document_edit (self->document, g_steal_pointer (&draft));
  } else {
    self->typed = TRUE;
    gtk_widget_add_css_class (self->row, "error");
    fl_toast (self->row, error->message);
  }
}

static void
on_apply (Field *self)
{
  /* This puts the button away, as Enter would. */
  adw_entry_row_set_show_apply_button (ADW_ENTRY_ROW (self->row), FALSE);
  adw_entry_row_set_show_apply_button (ADW_ENTRY_ROW (self->row), TRUE);
  apply (self, gtk_editable_get_text (GTK_EDITABLE (self->row)));
}

static void
on_changed (Field *self)
{
  self->typed = TRUE;
  gtk_widget_remove_css_class (self->row, "error");
}

static gboolean
apply_after_leaving (gpointer row)
{
  Field *self = g_object_get_data (row, "field");

  if (gtk_widget_get_root (row) != NULL && self->typed && !gtk_widget_has_css_class (row, "error"))
    on_apply (self);
  return G_SOURCE_REMOVE;
}

/* Not at once: a build disables the form, which must not happen while the focus is moving. */
static void
on_focus_left (Field *self)
{
  if (self->typed)
    g_idle_add_full (G_PRIORITY_HIGH, apply_after_leaving, g_object_ref (self->row),
                     g_object_unref);
}

gboolean
fl_case_rows_commit (GtkWidget *container)
{
  Field *self = g_object_get_data (G_OBJECT (container), "field");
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

static Field *
bind (GtkWidget *row, Field template)
{
  Field *self = g_memdup2 (&template, sizeof template);

  self->row = row;
  self->serial = fl_document_get_state (self->document)->serial;
  g_object_set_data_full (G_OBJECT (row), "field", self, g_free);
  return self;
}

static Field *
make_entry (Field template, const char *title)
{
  g_autofree char *text = read_field (&template), *markup = g_markup_escape_text (title, -1);
  GtkWidget *row = g_object_new (ADW_TYPE_ENTRY_ROW, "title", markup, "text",
                                 text != NULL ? text : "", "show-apply-button", TRUE, NULL);
  Field *self = bind (row, template);
  GtkEventController *focus = gtk_event_controller_focus_new ();

  fl_widget_set_accessible_label (gtk_editable_get_delegate (GTK_EDITABLE (row)), title);
  g_signal_connect_swapped (row, "apply", G_CALLBACK (on_apply), self);
  g_signal_connect_swapped (row, "changed", G_CALLBACK (on_changed), self);
  g_signal_connect_swapped (focus, "leave", G_CALLBACK (on_focus_left), self);
  gtk_widget_add_controller (row, focus);
  return self;
}

GtkWidget *
fl_case_row_new (FlDocument *document, FlFieldKind kind, guint launch, guint index, const char *key,
                 const char *title)
{
  return make_entry ((Field){ document, kind, launch, index, key }, title)->row;
}

GtkWidget *
fl_combo_row_new (const char *title, GListModel *labels, guint selected)
{
  return g_object_new (ADW_TYPE_COMBO_ROW, "title", title, "use-markup", FALSE, "model", labels,
                       "selected", selected, NULL);
}

static void
on_file_chosen (const char *path, gpointer row)
{
  const Field *self = g_object_get_data (row, "field");
  g_autofree char *setting = NULL;

  if (path == NULL || !is_current (self))
    return;
  setting = g_strdup_printf (
      "%s.%s=file %s", fl_case_buffer (draft_of (self)->work, self->index)->name, self->key, path);
  fl_document_build (self->document, setting);
}

static void
on_recipe_chosen (GSimpleAction *action, GVariant *kind, gpointer data)
{
  static const char *const examples[] = { [FL_RECIPE_UNWRITTEN] = "unwritten",
                                          [FL_RECIPE_CONSTANT] = "constant 0",
                                          [FL_RECIPE_RAMP] = "ramp 0 1",
                                          [FL_RECIPE_RANDOM] = "random 1" };
  Field *self = data;

  if (g_variant_get_uint32 (kind) >= G_N_ELEMENTS (examples)) {
    fl_choose (self->row, _ ("Choose Raw Bytes, a NumPy Array or a Picture"),
               GTK_FILE_CHOOSER_ACTION_OPEN, NULL, on_file_chosen, self->row);
    return;
  }
  gtk_editable_set_text (GTK_EDITABLE (self->row), examples[g_variant_get_uint32 (kind)]);
  on_apply (self);
}

static void
offer_recipes (Field *self, FlRecipeKind first)
{
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();
  g_autoptr (GMenu) menu = g_menu_new ();
  GtkWidget *button =
      g_object_new (GTK_TYPE_MENU_BUTTON, "menu-model", menu, "valign", GTK_ALIGN_CENTER,
                    "has-frame", FALSE, "tooltip-text", _ ("Kinds of Contents"), NULL);

  for (FlRecipeKind kind = first; kind <= FL_RECIPE_FILE; kind++) {
    g_autofree char *action = g_strdup_printf ("field.recipe(uint32 %u)", kind);

    if (kind != FL_RECIPE_VALUES)
      g_menu_append (menu, kind == FL_RECIPE_FILE ? _ ("File…") : _ (fl_recipe_kinds[kind].label),
                     action);
  }
  g_action_map_add_action_entries (G_ACTION_MAP (actions),
                                   &(GActionEntry){ "recipe", on_recipe_chosen, "u" }, 1, self);
  gtk_widget_insert_action_group (button, "field", G_ACTION_GROUP (actions));
  fl_widget_set_accessible_label (button, _ ("Kinds of Contents"));
  adw_entry_row_add_suffix (ADW_ENTRY_ROW (self->row), button);
}

static void
on_role_chosen (Field *self)
{
  apply (self, fl_use_choices[adw_combo_row_get_selected (ADW_COMBO_ROW (self->row))].id);
}

static void
on_expanded (AdwExpanderRow *row, GParamSpec *pspec, Field *self)
{
  static const struct {
    const char *key, *title, *hint;
  } keys[] = {
    { "type", N_ ("Type"), N_ ("Such as float, uchar4, or uchar[20] for a struct") },
    { "shape", N_ ("Shape"), N_ ("Width × height") },
    { "contents", N_ ("Contents"),
      N_ ("Such as “ramp START STEP” or “random SEED LEAST GREATEST”") },
    { "expected", N_ ("Expected values"), N_ ("Leave empty to compute them on the CPU") },
    { "tolerance", N_ ("Tolerance"), N_ ("Such as “2 ulp”, “1e-6 absolute” or “0.001 relative”") },
    { "feeds", N_ ("Feeds"), N_ ("The buffer that begins the next frame with these values") },
  };
  g_autoptr (GListModel) roles = fl_choices_to_model (fl_use_choices);
  Field field = *self;
  GtkWidget *role;

  if (!is_current (self))
    return;
  role = fl_combo_row_new (_ ("Role"), roles,
                           fl_case_buffer (draft_of (self)->work, self->index)->use);
  g_signal_handlers_disconnect_by_func (row, on_expanded, self);
  field.key = "role";
  g_signal_connect_swapped (role, "notify::selected", G_CALLBACK (on_role_chosen),
                            bind (role, field));
  adw_expander_row_add_row (row, role);
  for (guint i = 0; i < G_N_ELEMENTS (keys); i++) {
    Field *entry;

    field.key = keys[i].key;
    entry = make_entry (field, _ (keys[i].title));
    gtk_widget_set_tooltip_text (entry->row, _ (keys[i].hint));
    if (g_str_equal (field.key, "contents") || g_str_equal (field.key, "expected"))
      offer_recipes (entry, *field.key == 'c' ? FL_RECIPE_UNWRITTEN : FL_RECIPE_CONSTANT);
    adw_expander_row_add_row (row, entry->row);
  }
}

GtkWidget *
fl_buffer_row_new (FlDocument *document, guint buffer)
{
  const FlBuffer *shown = fl_case_buffer (fl_document_get_state (document)->draft->work, buffer);
  g_autofree char *markup = g_markup_escape_text (shown->name, -1);
  GtkWidget *row = g_object_new (ADW_TYPE_EXPANDER_ROW, "title", markup, NULL);

  summarise (ADW_EXPANDER_ROW (row), shown);
  g_signal_connect (row, "notify::expanded", G_CALLBACK (on_expanded),
                    bind (row, (Field){ document, FIELD_BUFFER, 0, buffer }));
  return row;
}
