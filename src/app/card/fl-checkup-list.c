#include "fl-checkup-list.h"

#include "fl-checkup-looks.h"
#include "fl-checkup-store.h"
#include "fl-duration.h"
#include "fl-properties.h"
#include "fl-question.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

/* A script may have left thousands, and making all their rows at once would stall the window. */
#define ROWS_AT_A_TIME 50

#define ID_KEY "checkup-id"

struct _FlCheckupList {
  AdwBin parent_instance;

  GPtrArray *entries;
  guint n_rows;

  GtkListBox *rows;
  GtkWidget *more_button;
};

G_DEFINE_FINAL_TYPE (FlCheckupList, fl_checkup_list, ADW_TYPE_BIN)

static guint chosen_signal;
static guint delete_signal;

static const char *
get_headline (const FlCheckupEntry *entry)
{
  if (entry->record == NULL)
    return _ ("This result cannot be read");
  return fl_checkup_get_headline (entry->record, fl_checkup_find_leading_device (entry->record));
}

static char *
list_facts (const FlCheckupEntry *entry)
{
  const FlCheckupRecord *record = entry->record;
  g_autofree char *start = NULL;
  g_autofree char *duration = NULL;

  if (record == NULL)
    return g_strdup (entry->error->message);
  start = fl_checkup_describe_start (record);
  duration = fl_format_duration (record->seconds);
  return g_strjoin (" · ", start, duration,
                    record->devices[fl_checkup_find_leading_device (record)].name, NULL);
}

static const FlCheckupEntry *
get_entry (FlCheckupList *self, GtkListBoxRow *row)
{
  return g_ptr_array_index (self->entries, gtk_list_box_row_get_index (row));
}

static void
on_delete_confirmed (FlCheckupList *self, const char *response, GObject *question)
{
  g_signal_emit (self, delete_signal, 0, g_object_get_data (question, ID_KEY));
}

static void
on_delete_clicked (FlCheckupList *self, GtkWidget *button)
{
  GtkWidget *row = gtk_widget_get_ancestor (button, GTK_TYPE_LIST_BOX_ROW);
  const FlCheckupEntry *entry = get_entry (self, GTK_LIST_BOX_ROW (row));
  g_autofree char *facts = list_facts (entry);
  g_autofree char *body =
      g_strconcat (get_headline (entry), "\n", facts, "\n\n",
                   _ ("It cannot be brought back. Exported copies stay."), NULL);
  AdwMessageDialog *question = fl_question_new (GTK_WINDOW (gtk_widget_get_root (row)),
                                                _ ("Delete This Result?"), body, _ ("_Cancel"));

  fl_question_offer_to_discard (question, _ ("_Delete"));
  adw_message_dialog_set_default_response (question, "close");
  g_object_set_data_full (G_OBJECT (question), ID_KEY, g_strdup (entry->id), g_free);
  fl_connect (question, "response::discard", on_delete_confirmed, self);
  gtk_window_present (GTK_WINDOW (question));
}

static GtkWidget *
make_delete_button (FlCheckupList *self)
{
  GtkWidget *button = gtk_button_new_from_icon_name ("user-trash-symbolic");

  gtk_widget_set_valign (button, GTK_ALIGN_CENTER);
  gtk_widget_add_css_class (button, "flat");
  gtk_widget_set_tooltip_text (button, _ ("Delete Result…"));
  fl_widget_set_accessible_label (button, _ ("Delete Result…"));
  fl_connect (button, "clicked", on_delete_clicked, self);
  return button;
}

static GtkWidget *
make_row (FlCheckupList *self, const FlCheckupEntry *entry)
{
  const FlCheckupRecord *record = entry->record;
  g_autofree char *facts = list_facts (entry);
  g_autofree char *title = g_markup_escape_text (get_headline (entry), -1);
  g_autofree char *subtitle = g_markup_escape_text (facts, -1);
  AdwActionRow *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle,
                                    "activatable", record != NULL, NULL);
  GtkImage *icon = g_object_new (GTK_TYPE_IMAGE, "valign", GTK_ALIGN_CENTER, NULL);
  /* A row that cannot be opened keeps the arrow's place, so that the buttons line up. */
  GtkWidget *arrow =
      g_object_new (GTK_TYPE_IMAGE, "icon-name", record != NULL ? "go-next-symbolic" : NULL,
                    "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);

  if (record != NULL)
    fl_image_show_checkup_outcome (icon, record, fl_checkup_find_leading_device (record));
  else
    fl_image_show_look (icon, FL_LOOK_UNCHECKED);
  adw_action_row_add_prefix (row, GTK_WIDGET (icon));
  adw_action_row_add_suffix (row, make_delete_button (self));
  adw_action_row_add_suffix (row, arrow);
  return GTK_WIDGET (row);
}

static void
add_rows_up_to (FlCheckupList *self, guint count)
{
  GtkStack *stack = GTK_STACK (adw_bin_get_child (ADW_BIN (self)));
  guint end = MIN (count, self->entries->len);

  for (; self->n_rows < end; self->n_rows++)
    gtk_list_box_append (self->rows,
                         make_row (self, g_ptr_array_index (self->entries, self->n_rows)));
  gtk_widget_set_visible (self->more_button, end < self->entries->len);
  gtk_stack_set_visible_child_name (stack, self->entries->len > 0 ? "rows" : "empty");
}

static void
add_rows (FlCheckupList *self)
{
  add_rows_up_to (self, self->n_rows + ROWS_AT_A_TIME);
}

void
fl_checkup_list_show (FlCheckupList *self, GPtrArray *entries)
{
  g_clear_pointer (&self->entries, g_ptr_array_unref);
  self->entries = g_ptr_array_ref (entries);
  self->n_rows = 0;
  fl_list_box_empty (self->rows);
  add_rows (self);
}

void
fl_checkup_list_remove (FlCheckupList *self, const char *id)
{
  for (guint i = 0; i < self->n_rows; i++) {
    const FlCheckupEntry *entry = g_ptr_array_index (self->entries, i);

    if (!g_str_equal (entry->id, id))
      continue;
    gtk_list_box_remove (self->rows,
                         GTK_WIDGET (gtk_list_box_get_row_at_index (self->rows, (int) i)));
    g_ptr_array_remove_index (self->entries, i);
    self->n_rows--;
    add_rows_up_to (self, self->n_rows + 1);
    return;
  }
}

static void
on_row_activated (FlCheckupList *self, GtkListBoxRow *row)
{
  g_signal_emit (self, chosen_signal, 0, get_entry (self, row)->id);
}

static void
fl_checkup_list_dispose (GObject *object)
{
  FlCheckupList *self = FL_CHECKUP_LIST (object);

  g_clear_pointer (&self->entries, g_ptr_array_unref);
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_CHECKUP_LIST);

  G_OBJECT_CLASS (fl_checkup_list_parent_class)->dispose (object);
}

static void
fl_checkup_list_class_init (FlCheckupListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_checkup_list_dispose;

  chosen_signal = g_signal_new ("chosen", FL_TYPE_CHECKUP_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
  delete_signal = g_signal_new ("delete", FL_TYPE_CHECKUP_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 1, G_TYPE_STRING);

  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-checkup-list"));
  gtk_widget_class_bind_template_child (widget_class, FlCheckupList, rows);
  gtk_widget_class_bind_template_child (widget_class, FlCheckupList, more_button);
  gtk_widget_class_bind_template_callback (widget_class, add_rows);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
}

static void
fl_checkup_list_init (FlCheckupList *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
