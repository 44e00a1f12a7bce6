#include "fl-step-list.h"

#include "fl-later.h"
#include "fl-properties.h"
#include "fl-step-row.h"
#include "fl-widgets.h"

/* More rows than this would hold up the main loop while they are made. */
#define PAGE_ROWS 80

struct _FlStepList {
  AdwBin parent_instance;

  FlStoryState *state;
  FlStory *story; /* The rows point into it. */
  const FlStoryStep *step;
  guint first_row;
  FlStepRow *detailed;
  gboolean is_filling;

  GtkListBox *list;
  GtkWidget *earlier_button;
  GtkWidget *later_button;
};

G_DEFINE_FINAL_TYPE (FlStepList, fl_step_list, ADW_TYPE_BIN)

static guint step_chosen_signal;
static guint load_followed_signal;

static void
on_row_selected (FlStepList *self, GtkListBoxRow *row)
{
  if (self->detailed != NULL)
    fl_step_row_show_details (self->detailed, FALSE);
  self->detailed = row != NULL ? FL_STEP_ROW (row) : NULL;
  if (row == NULL)
    return;
  fl_step_row_show_details (self->detailed, TRUE);
  self->step = fl_step_row_get_row (self->detailed)->step;
  if (!self->is_filling)
    g_signal_emit (self, step_chosen_signal, 0);
}

static void
on_row_pressed (FlStepList *self, FlStepRow *widget)
{
  FlStoryRow row = *fl_step_row_get_row (widget);
  int index = gtk_list_box_row_get_index (GTK_LIST_BOX_ROW (widget));

  if (row.kind == FL_STORY_ROW_STEP) {
    g_signal_emit (self, load_followed_signal, 0);
    return;
  }
  fl_story_state_toggle (self->state, &row);
  if (gtk_list_box_get_row_at_index (self->list, index) != NULL)
    gtk_widget_child_focus (GTK_WIDGET (gtk_list_box_get_row_at_index (self->list, index)),
                            GTK_DIR_TAB_FORWARD);
}

static void
fill (FlStepList *self)
{
  g_autoptr (GArray) rows = self->story != NULL ? fl_story_state_list_rows (self->state) : NULL;
  guint n_rows = rows != NULL ? rows->len : 0;

  self->is_filling = TRUE;
  self->detailed = NULL;
  self->first_row = MIN (self->first_row, n_rows - MIN (n_rows, PAGE_ROWS));
  fl_list_box_empty (self->list);
  for (guint i = self->first_row; i < MIN (self->first_row + PAGE_ROWS, n_rows); i++) {
    const FlStoryRow *row = &g_array_index (rows, FlStoryRow, i);
    GtkWidget *widget = fl_step_row_new (self->story, row);

    fl_connect (widget, "pressed", on_row_pressed, self);
    gtk_list_box_append (self->list, widget);
    if (row->kind == FL_STORY_ROW_STEP && row->step == self->step)
      gtk_list_box_select_row (self->list, GTK_LIST_BOX_ROW (widget));
  }
  gtk_widget_set_visible (self->earlier_button, self->first_row > 0);
  gtk_widget_set_visible (self->later_button, self->first_row + PAGE_ROWS < n_rows);
  gtk_widget_set_visible (GTK_WIDGET (self), n_rows > 0);
  self->is_filling = FALSE;
}

static void
on_earlier_clicked (FlStepList *self)
{
  self->first_row -= MIN (self->first_row, PAGE_ROWS / 2);
  fill (self);
}

static void
on_later_clicked (FlStepList *self)
{
  self->first_row += PAGE_ROWS / 2;
  fill (self);
}

/* Puts the selected step in the middle of the rows that are made. */
static guint
choose_first_row (FlStepList *self)
{
  g_autoptr (GArray) rows = fl_story_state_list_rows (self->state);

  for (guint i = 0; i < rows->len; i++)
    if (g_array_index (rows, FlStoryRow, i).step == self->step)
      return i - MIN (i, PAGE_ROWS / 2);
  return 0;
}

static void
on_changed (FlStepList *self)
{
  FlStory *story = (FlStory *) fl_story_state_get_story (self->state);
  FlStory *old = self->story;

  if (story == old)
    return;
  self->story = story != NULL ? fl_story_ref (story) : NULL;
  self->step = NULL;
  if (story != NULL) {
    self->step = story->cause != NULL ? story->cause : story->store;
    self->first_row = choose_first_row (self);
  }
  fill (self);
  fl_release_later (old, (GDestroyNotify) fl_story_unref);
}

void
fl_step_list_set_state (FlStepList *self, FlStoryState *state)
{
  self->state = g_object_ref (state);
  fl_connect (state, "changed", on_changed, self);
  fl_connect (state, "folded", fill, self);
  fill (self);
}

const FlStoryStep *
fl_step_list_get_step (FlStepList *self)
{
  return self->step;
}

static void
fl_step_list_dispose (GObject *object)
{
  FlStepList *self = FL_STEP_LIST (object);

  self->detailed = NULL;
  adw_bin_set_child (ADW_BIN (object), NULL);
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_STEP_LIST);
  fl_clear_later (&self->story, fl_story_unref);
  g_clear_object (&self->state);

  G_OBJECT_CLASS (fl_step_list_parent_class)->dispose (object);
}

static void
fl_step_list_class_init (FlStepListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_step_list_dispose;
  step_chosen_signal = fl_signal_new ("step-chosen", FL_TYPE_STEP_LIST);
  load_followed_signal = fl_signal_new ("load-followed", FL_TYPE_STEP_LIST);

  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-step-list"));
  gtk_widget_class_bind_template_child (widget_class, FlStepList, list);
  gtk_widget_class_bind_template_child (widget_class, FlStepList, earlier_button);
  gtk_widget_class_bind_template_child (widget_class, FlStepList, later_button);
  gtk_widget_class_bind_template_callback (widget_class, on_row_selected);
  gtk_widget_class_bind_template_callback (widget_class, on_earlier_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_later_clicked);
}

static void
fl_step_list_init (FlStepList *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
