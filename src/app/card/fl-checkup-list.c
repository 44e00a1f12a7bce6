#include "fl-checkup-list.h"

#include "fl-checkup-looks.h"
#include "fl-checkup-store.h"
#include "fl-duration.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

/* A script may have left thousands, and making all their rows at once would stall the window. */
#define ROWS_AT_A_TIME 50

struct _FlCheckupList {
  AdwBin parent_instance;

  GPtrArray *entries;
  guint n_rows;

  GtkListBox *rows;
  GtkWidget *more_button;
};

G_DEFINE_FINAL_TYPE (FlCheckupList, fl_checkup_list, ADW_TYPE_BIN)

static guint chosen_signal;

static void
set_texts (AdwActionRow *row, const char *title, const char *subtitle)
{
  g_autofree char *title_markup = g_markup_escape_text (title, -1);
  g_autofree char *subtitle_markup = g_markup_escape_text (subtitle, -1);

  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (row), title_markup);
  adw_action_row_set_subtitle (row, subtitle_markup);
}

static void
describe_record (AdwActionRow *row, GtkImage *icon, const FlCheckupRecord *record)
{
  guint device = fl_checkup_find_leading_device (record);
  g_autofree char *start = fl_checkup_describe_start (record);
  g_autofree char *duration = fl_format_duration (record->seconds);
  g_autofree char *facts = g_strjoin (" · ", start, duration, record->devices[device].name, NULL);
  GtkWidget *arrow = g_object_new (GTK_TYPE_IMAGE, "icon-name", "go-next-symbolic",
                                   "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);

  set_texts (row, fl_checkup_get_headline (record, device), facts);
  fl_image_show_checkup_outcome (icon, record, device);
  adw_action_row_add_suffix (row, arrow);
  gtk_list_box_row_set_activatable (GTK_LIST_BOX_ROW (row), TRUE);
}

static GtkWidget *
make_row (const FlCheckupEntry *entry)
{
  AdwActionRow *row = ADW_ACTION_ROW (adw_action_row_new ());
  GtkImage *icon = g_object_new (GTK_TYPE_IMAGE, "valign", GTK_ALIGN_CENTER, NULL);

  adw_action_row_add_prefix (row, GTK_WIDGET (icon));
  if (entry->record != NULL) {
    describe_record (row, icon, entry->record);
  } else {
    set_texts (row, _ ("This result cannot be read"), entry->error->message);
    fl_image_show_look (icon, FL_LOOK_UNCHECKED);
  }
  return GTK_WIDGET (row);
}

static void
add_rows (FlCheckupList *self)
{
  guint end = MIN (self->n_rows + ROWS_AT_A_TIME, self->entries->len);

  for (; self->n_rows < end; self->n_rows++)
    gtk_list_box_append (self->rows, make_row (g_ptr_array_index (self->entries, self->n_rows)));
  gtk_widget_set_visible (self->more_button, end < self->entries->len);
}

void
fl_checkup_list_show (FlCheckupList *self, GPtrArray *entries)
{
  GtkStack *stack = GTK_STACK (adw_bin_get_child (ADW_BIN (self)));

  g_clear_pointer (&self->entries, g_ptr_array_unref);
  self->entries = g_ptr_array_ref (entries);
  self->n_rows = 0;
  fl_list_box_empty (self->rows);
  add_rows (self);
  gtk_stack_set_visible_child_name (stack, entries->len > 0 ? "rows" : "empty");
}

static void
on_row_activated (FlCheckupList *self, GtkListBoxRow *row)
{
  const FlCheckupEntry *entry = g_ptr_array_index (self->entries, gtk_list_box_row_get_index (row));

  g_signal_emit (self, chosen_signal, 0, entry->id);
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
