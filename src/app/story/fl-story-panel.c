#include "fl-story-panel.h"

#include "fl-buffer-frame.h"
#include "fl-later.h"
#include "fl-line-values.h"
#include "fl-properties.h"
#include "fl-remark.h"
#include "fl-step-list.h"
#include "fl-story-words.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

/* What tells one story from another. It holds a reference to the simulation, or NULL for none. */
typedef struct {
  FlSimulation *simulation;
  guint64 frame_number;
  guint buffer;
  gsize cell;
  guint component;
  guint64 value; /* On the device. */
} Question;

struct _FlStoryPanel {
  AdwBin parent_instance;

  FlStoryHost host;
  FlStoryState *state;
  Question asked;
  gboolean shows_origin; /* The viewer has gone to the input that a step loaded. */
  FlTextPane *pane;      /* A weak pointer to the one that has the values. */

  GtkWidget *content;
  GtkWidget *back_button;
  GtkSpinner *spinner;
  GtkLabel *notice;
  GtkWidget *pause_button;
  GtkWidget *story_box;
  GtkLabel *writer;
  GtkBox *conclusions;
  FlStepList *steps;
};

G_DEFINE_FINAL_TYPE (FlStoryPanel, fl_story_panel, ADW_TYPE_BIN)

static void
hide_values (FlStoryPanel *self)
{
  g_autoptr (GArray) none = fl_remarks_new ();

  if (self->pane == NULL)
    return;
  fl_text_pane_show_values (self->pane, none);
  g_clear_weak_pointer (&self->pane);
}

/* The story's lines are those of the text that ran. */
static gboolean
is_source_edited (FlStoryPanel *self)
{
  FlFindingList *findings = fl_workspace_get_findings (self->host.workspace);

  return self->host.shows_run && fl_finding_list_get_edits (findings) != NULL;
}

static void
show_step_in_source (FlStoryPanel *self)
{
  const FlStory *story = fl_story_state_get_story (self->state);
  const FlStoryStep *step = fl_step_list_get_step (self->steps);
  g_autoptr (GArray) values = NULL;
  g_autofree char *text = NULL;
  guint line;

  hide_values (self);
  if (story != NULL && !is_source_edited (self))
    g_set_weak_pointer (&self->pane, self->host.get_pane (self->host.data));
  if (self->pane == NULL)
    return;
  g_object_get (fl_text_pane_get_buffer (self->pane), "text", &text, NULL);
  values = fl_story_list_line_values (story, step, text);
  fl_text_pane_show_values (self->pane, values);

  line = step != NULL ? fl_watch_site_find_shown_line (step->site, text) : 0;
  if (line > 0)
    fl_text_pane_scroll_to_line (self->pane, line);
}

static void
show_conclusions (FlStoryPanel *self, const FlStory *story)
{
  g_autoptr (GPtrArray) sentences = fl_story_list_conclusions (story);

  fl_label_take (self->writer, fl_story_describe_writer (story));
  fl_box_empty (self->conclusions);
  for (guint i = 0; i < sentences->len; i++)
    gtk_box_append (self->conclusions, fl_sentence_new (g_ptr_array_index (sentences, i)));
}

/* @text may be NULL. */
static void
show_notice (FlStoryPanel *self, const char *text, gboolean is_waiting)
{
  fl_label_show (self->notice, text);
  gtk_spinner_set_spinning (self->spinner, is_waiting);
  gtk_widget_set_visible (self->back_button,
                          self->shows_origin || fl_story_state_can_go_back (self->state));
}

static void
on_changed (FlStoryPanel *self)
{
  const FlStory *story = fl_story_state_get_story (self->state);
  const GError *error = fl_story_state_get_error (self->state);
  gboolean is_busy = fl_story_state_is_busy (self->state);
  const char *notice = error != NULL ? error->message : NULL;

  if (is_busy && story == NULL)
    notice = _ ("Watching the work-item…");
  show_notice (self, notice, is_busy);
  gtk_widget_set_visible (self->story_box, story != NULL);
  fl_widget_set_css_class (self->story_box, "outdated", is_busy);
  gtk_widget_set_can_target (self->story_box, !is_busy);
  if (is_busy)
    return;
  if (story != NULL)
    show_conclusions (self, story);
  show_step_in_source (self);
}

/* Takes the story away, and says why there is none. */
static void
clear_story (FlStoryPanel *self, const char *reason, gboolean is_waiting)
{
  fl_clear_later (&self->asked.simulation, fl_simulation_unref);
  self->shows_origin = FALSE;
  fl_story_state_clear (self->state);
  show_notice (self, reason, is_waiting);
}

static gboolean
find_cell (const FlSelectedCell *selected, FlCell *cell)
{
  for (guint i = 0; i < selected->frame->checks->len; i++) {
    const FlCheck *check = fl_frame_check (selected->frame, i);

    if (check->buffer == selected->buffer && check->step == selected->step &&
        check->guard == FL_GUARD_NONE) {
      *cell = (FlCell){ .check = check, .index = selected->cell, .channel = selected->component };
      return TRUE;
    }
  }
  return FALSE;
}

static gboolean
is_playing (FlStoryPanel *self)
{
  gboolean playing = FALSE;

  if (self->host.shows_run)
    g_object_get (fl_workspace_get_run (self->host.workspace), "playing", &playing, NULL);
  return playing;
}

/* The frames of a case that repeats have one story, unless the user stops at one with another
 * value. */
static gboolean
was_asked (FlStoryPanel *self, const FlSelectedCell *selected, const FlCell *cell)
{
  const Question *asked = &self->asked;
  const FlFrame *frame = selected->frame;

  if (asked->simulation != frame->simulation || asked->buffer != selected->buffer ||
      asked->cell != selected->cell)
    return FALSE;
  if (frame->basis.repeats && is_playing (self))
    return TRUE;
  if (asked->component != selected->component)
    return FALSE;
  return frame->basis.repeats ? asked->value == fl_cell_get_actual (cell)
                              : asked->frame_number == frame->number;
}

static void
ask (FlStoryPanel *self, const FlSelectedCell *selected, const FlCell *cell)
{
  FlFrame *frame = selected->frame;

  if (self->asked.simulation != frame->simulation)
    clear_story (self, NULL, FALSE);
  fl_clear_later (&self->asked.simulation, fl_simulation_unref);
  self->asked = (Question){ .simulation = fl_simulation_ref (frame->simulation),
                            .frame_number = frame->number,
                            .buffer = selected->buffer,
                            .cell = selected->cell,
                            .component = selected->component,
                            .value = fl_cell_get_actual (cell) };
  fl_story_state_explain (self->state, frame, cell);
}

static gboolean
is_unrun_report (FlStoryPanel *self)
{
  return self->host.shows_run && fl_workspace_get_opened_report (self->host.workspace) != NULL;
}

static void
consider (FlStoryPanel *self, const FlSelectedCell *selected)
{
  FlFrame *frame = selected->frame;
  g_autoptr (GError) error = NULL;
  FlCell cell;

  if (selected->is_before || !find_cell (selected, &cell))
    clear_story (self, _ ("This value was there before the launch."), FALSE);
  else if (!fl_frame_is_compared (frame) || is_unrun_report (self))
    clear_story (self, _ ("To explain a cell, its kernel must run. Check or run it first."), FALSE);
  else if (!fl_cell_can_be_explained (&cell, frame, &error))
    clear_story (self, error->message, FALSE);
  else if (frame->totals.kernel.state == FL_KERNEL_PENDING)
    clear_story (self, _ ("Waiting for the check of the kernel…"), TRUE);
  else if (is_playing (self) && !frame->basis.repeats)
    clear_story (self, NULL, FALSE);
  else if (!was_asked (self, selected, &cell) && gtk_widget_get_mapped (GTK_WIDGET (self)))
    ask (self, selected, &cell);
}

static void
update (FlStoryPanel *self)
{
  FlSelectedCell selected;
  gboolean has_cell = fl_viewer_get_selected (self->host.viewer, &selected);
  gboolean is_moving = has_cell && is_playing (self) && !selected.frame->basis.repeats;

  gtk_widget_set_visible (self->content, has_cell);
  gtk_widget_set_visible (self->pause_button, is_moving && !selected.is_before);
  if (!has_cell)
    clear_story (self, NULL, FALSE);
  else if (!self->shows_origin || is_moving || selected.frame->simulation != self->asked.simulation)
    consider (self, &selected);
}

/* On the way to another buffer, a painting may have no selection although the viewer has one. */
static void
on_painted (FlStoryPanel *self)
{
  FlSelectedCell selected;

  if (fl_viewer_get_selected (self->host.viewer, &selected))
    update (self);
}

static void
on_selection_changed (FlStoryPanel *self)
{
  FlSelectedCell selected;

  if (self->shows_origin && fl_viewer_get_selected (self->host.viewer, &selected) &&
      !selected.is_before) {
    self->shows_origin = FALSE;
    show_notice (self, NULL, FALSE);
  }
  update (self);
}

static gboolean
show_cell (FlStoryPanel *self, guint buffer, gboolean is_before, gsize cell, int component)
{
  const FlStory *story = fl_story_state_get_story (self->state);
  const char *name = fl_case_buffer (story->subject->work, buffer)->name;
  g_autoptr (GError) error = NULL;

  if (fl_viewer_show_cell (self->host.viewer, name, is_before, cell, component, &error))
    return TRUE;
  fl_toast (GTK_WIDGET (self), error->message);
  return FALSE;
}

static void
on_load_followed (FlStoryPanel *self)
{
  const FlStoryStep *load = fl_step_list_get_step (self->steps);

  if (fl_story_state_is_busy (self->state))
    return;
  if (fl_story_step_has_writer (load)) {
    fl_story_state_follow (self->state, load);
    return;
  }
  self->shows_origin |= show_cell (self, load->place.buffer, TRUE, load->place.cell, -1);
  show_notice (self, NULL, FALSE);
}

static void
on_back_clicked (FlStoryPanel *self)
{
  if (self->shows_origin)
    show_cell (self, self->asked.buffer, FALSE, self->asked.cell, (int) self->asked.component);
  else
    fl_story_state_go_back (self->state);
}

GtkWidget *
fl_story_panel_new (const FlStoryHost *host)
{
  FlStoryPanel *self = g_object_new (FL_TYPE_STORY_PANEL, NULL);

  self->host = *host;
  self->state = fl_story_state_new (fl_workspace_get_devices (host->workspace),
                                    fl_workspace_get_timeout_seconds (host->workspace));
  fl_step_list_set_state (self->steps, self->state);
  fl_connect (self->state, "changed", on_changed, self);
  fl_connect (host->viewer, "selection-changed", on_selection_changed, self);
  fl_connect (fl_viewer_get_canvas (host->viewer), "painted", on_painted, self);
  if (host->shows_run)
    fl_connect (fl_workspace_get_run (host->workspace), "notify::playing", update, self);
  g_signal_connect_after (self, "map", G_CALLBACK (update), NULL);
  return GTK_WIDGET (self);
}

static void
fl_story_panel_dispose (GObject *object)
{
  FlStoryPanel *self = FL_STORY_PANEL (object);

  /* A job that is running holds on to the state, so dropping it would not end the work. */
  if (self->state != NULL)
    g_object_run_dispose (G_OBJECT (self->state));
  g_clear_object (&self->state);
  g_clear_weak_pointer (&self->pane);
  fl_clear_later (&self->asked.simulation, fl_simulation_unref);
  adw_bin_set_child (ADW_BIN (object), NULL);
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_STORY_PANEL);

  G_OBJECT_CLASS (fl_story_panel_parent_class)->dispose (object);
}

static void
fl_story_panel_class_init (FlStoryPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_story_panel_dispose;

  g_type_ensure (FL_TYPE_STEP_LIST);
  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-story-panel"));
  gtk_widget_class_bind_template_child (widget_class, FlStoryPanel, content);
  gtk_widget_class_bind_template_child (widget_class, FlStoryPanel, back_button);
  gtk_widget_class_bind_template_child (widget_class, FlStoryPanel, spinner);
  gtk_widget_class_bind_template_child (widget_class, FlStoryPanel, notice);
  gtk_widget_class_bind_template_child (widget_class, FlStoryPanel, pause_button);
  gtk_widget_class_bind_template_child (widget_class, FlStoryPanel, story_box);
  gtk_widget_class_bind_template_child (widget_class, FlStoryPanel, writer);
  gtk_widget_class_bind_template_child (widget_class, FlStoryPanel, conclusions);
  gtk_widget_class_bind_template_child (widget_class, FlStoryPanel, steps);
  gtk_widget_class_bind_template_callback (widget_class, on_back_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_load_followed);
  gtk_widget_class_bind_template_callback (widget_class, show_step_in_source);
}

static void
fl_story_panel_init (FlStoryPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
