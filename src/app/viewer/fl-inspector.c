#include "fl-inspector.h"

#include "fl-buffer-frame.h"
#include "fl-burn-panel.h"
#include "fl-cell-panel.h"
#include "fl-display-panel.h"
#include "fl-explanation.h"
#include "fl-findings-panel.h"
#include "fl-findings.h"
#include "fl-memtest-panel.h"
#include "fl-properties.h"
#include "fl-sender-panel.h"
#include "fl-sensor-panel.h"
#include "fl-text.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

/* A sentence that changed with every frame could not be read. */
#define READING_PERIOD_MS 400

#define PATTERN_TEXT_HEIGHT 52 /* As in the template. */

struct _FlInspector {
  AdwBin parent_instance;

  FlWorkspace *workspace; /* May be NULL. */
  FlFrame *unread;        /* Waits for its findings to be worked out. */
  guint64 serial;         /* Of the run, so that findings that arrive late can be told. */
  guint64 serial_being_read;
  guint64 last_number;
  FlKernelState last_kernel_state;
  FlNamedCell disputed_cell;
  gboolean reading;
  guint rest_source;
  const FlKeyEntry *key;
  char *explanation;      /* That is on show, or NULL. */
  guint selection_serial; /* Of the cell that last turned the page. */

  GtkWidget *column;
  GtkWidget *bar;
  GtkStack *pages;
  GtkScrolledWindow *result_page;
  GtkWidget *cell_page;
  AdwBin *result_bin;
  AdwBin *cell_bin;
  AdwBin *display_bin;
  GtkBox *result_box;
  GtkWidget *note_box;
  GtkLabel *note_title;
  GtkLabel *note_text;
  GtkWidget *pattern_box;
  GtkLabel *pattern_heading;
  GtkLabel *pattern_title;
  GtkLabel *pattern_text;
  GtkLabel *formula;
  GtkBox *key_box;
  GtkBox *explanation_box;
  GtkWidget *dissent_box;
  GtkLabel *dissent_text;
  GtkWidget *dissent_button;
  GtkWidget *cell_box;
  FlCellPanel *cell_panel;
  AdwBin *story_bin;
  FlMemtestPanel *memtest_panel;
  FlBurnPanel *burn_panel;
  FlDisplayPanel *display_panel;
};

G_DEFINE_FINAL_TYPE (FlInspector, fl_inspector, ADW_TYPE_BIN)

static void read_next (FlInspector *self);

static void
show_dissent (FlInspector *self, const FlFrame *frame)
{
  const FlCellSet *cells = frame->dissent != NULL ? &frame->dissent->cells : NULL;
  gboolean has_cells = cells != NULL && cells->count > 0;
  g_autofree char *count = NULL;

  gtk_widget_set_visible (self->dissent_box, has_cells);
  if (!has_cells)
    return;
  count = fl_format_count (cells->count);
  self->disputed_cell = fl_frame_name_cell (frame, cells->first_buffer, cells->first_cell);
  fl_label_take (self->dissent_text,
                 g_strdup_printf (ngettext ("%s disputed cell is hatched in blue.",
                                            "%s disputed cells are hatched in blue.",
                                            fl_plural (cells->count)),
                                  count));
}

static void
on_show_dissent (FlInspector *self)
{
  fl_workspace_choose_cell (self->workspace, &self->disputed_cell);
}

/* NULL without findings, too. */
static const FlParagraph *
get_first_paragraph (const FlFindings *findings)
{
  if (findings == NULL || findings->paragraphs->len == 0)
    return NULL;
  return &g_array_index (findings->paragraphs, FlParagraph, 0);
}

/* The labels stay while their text does, so that it can be selected. @findings may be NULL. */
static void
show_explanation (FlInspector *self, const FlFindings *findings)
{
  const FlParagraph *first = get_first_paragraph (findings);
  const char *explanation = first != NULL ? findings->explanation : NULL;

  if (g_strcmp0 (explanation, self->explanation) == 0)
    return;
  fl_text_take (&self->explanation, g_strdup (explanation));
  fl_label_show (self->formula, first != NULL ? first->code : NULL);
  /* Otherwise the text keeps room for three lines, so that its card holds still. */
  gtk_widget_set_size_request (GTK_WIDGET (self->pattern_text), -1,
                               first != NULL ? -1 : PATTERN_TEXT_HEIGHT);
  fl_explanation_fill (self->explanation_box, first != NULL ? findings->paragraphs : NULL);
}

static void
show_findings (FlInspector *self, const FlFrame *frame, const FlFindings *findings)
{
  const FlParagraph *first = get_first_paragraph (findings);
  const char *title = _ ("No wrong cells");
  const char *text = first != NULL ? first->text : NULL;
  FlKernelState kernel = frame->totals.kernel.state;
  g_autofree char *basis = fl_totals_describe_basis (&frame->totals);

  if (findings->description != NULL) {
    title = _ (fl_pattern_kinds[findings->kind].label);
    text = findings->description;
  } else if (frame->totals.cells_wrong > 0) {
    title = _ ("None in this frame");
    text = _ ("Click the timeline to go back to a frame that had wrong cells.");
  } else if (frame->dissent != NULL) {
    title = _ ("CPU references disagree");
    text = "";
  } else if (kernel == FL_KERNEL_FAULTY || kernel == FL_KERNEL_GUESSED) {
    title = _ ("Agreement proves nothing");
    text = _ ("With such a finding, another device or another run may give other values.");
  } else if (*basis != '\0') {
    text = "";
  } else if (text == NULL) {
    text = frame->cells_rounding > 0
               ? _ ("Some cells differ, but by no more than OpenCL permits.")
               : _ ("Every bit matches the CPU. Plant a fault to see what one looks like.");
  } else if (frame->cells_rounding > 0) {
    title = _ ("Permitted rounding");
  }
  fl_label_update (self->pattern_title, title);
  fl_label_take (self->pattern_text, g_strstrip (g_strconcat (text, "\n\n", basis, NULL)));
  show_dissent (self, frame);
  show_explanation (self, frame->totals.cells_wrong == 0 ? findings : NULL);
}

static gboolean
on_rested (gpointer data)
{
  FlInspector *self = data;

  self->rest_source = 0;
  read_next (self);
  return G_SOURCE_REMOVE;
}

static void
on_read (GObject *source, GAsyncResult *result, gpointer inspector)
{
  g_autoptr (FlInspector) self = inspector;
  g_autoptr (FlFindings) findings = g_task_propagate_pointer (G_TASK (result), NULL);

  self->reading = FALSE;
  if (self->pattern_title == NULL)
    return; /* The window has been closed. */
  if (self->serial_being_read == self->serial) {
    const FlFrame *frame = g_task_get_task_data (G_TASK (result));

    show_findings (self, frame, findings);
    /* A rest keeps the next frame's memory, and is of no use while the text cannot change. */
    if (frame->totals.cells_wrong > 0 || frame->cells_rounding > 0 || findings->explanation != NULL)
      self->rest_source = g_timeout_add (READING_PERIOD_MS, on_rested, self);
  }
  read_next (self);
}

static void
read_in_thread (GTask *task, gpointer source, gpointer frame, GCancellable *cancellable)
{
  g_task_return_pointer (task, fl_findings_new (frame), (GDestroyNotify) fl_findings_free);
}

static void
read_next (FlInspector *self)
{
  g_autoptr (GTask) task = NULL;

  if (self->unread == NULL || self->reading || self->rest_source != 0)
    return;
  self->reading = TRUE;
  self->serial_being_read = self->serial;
  task = fl_widget_task_new (self, NULL, on_read);
  g_task_set_task_data (task, g_steal_pointer (&self->unread),
                        (GDestroyNotify) fl_frame_unref_later);
  g_task_run_in_thread (task, read_in_thread);
}

static void
show_key (FlInspector *self, const FlKeyEntry *key)
{
  if (key == self->key)
    return;
  self->key = key;
  gtk_widget_set_visible (GTK_WIDGET (self->key_box), key != NULL);
  fl_box_empty (self->key_box);
  for (; key != NULL && key->label != NULL; key++) {
    g_autofree char *markup = g_markup_printf_escaped (
        "<span background=\"#%06x\">\u2003</span>  %s", key->colour, _ (key->label));

    gtk_box_append (self->key_box, g_object_new (GTK_TYPE_LABEL, "label", markup, "use-markup",
                                                 TRUE, "xalign", 0.0f, NULL));
  }
}

static void
show_frame_panels (FlInspector *self, gboolean are_shown)
{
  gtk_widget_set_visible (self->pattern_box, are_shown);
  gtk_widget_set_visible (self->cell_box, are_shown);
  gtk_widget_set_visible (GTK_WIDGET (self->display_panel), are_shown);
}

static void
follow_selection (FlInspector *self, const FlPainting *painting)
{
  guint serial = painting->order.selection.serial;

  if (painting->selected_cell.check != NULL && serial != self->selection_serial)
    fl_inspector_scroll_to_cell (self);
  self->selection_serial = serial;
}

void
fl_inspector_update (FlInspector *self, const FlPainting *painting)
{
  FlFrame *frame = fl_frame_get_whole (painting->order.frame);
  gboolean has_values = fl_frame_has_values (frame);

  fl_display_panel_set_frame (self->display_panel, painting->order.frame);
  show_key (self, frame->simulation->config.workload->key);
  show_frame_panels (self, has_values);
  gtk_widget_set_visible (self->bar, has_values);
  fl_memtest_panel_update (self->memtest_panel, frame, &painting->selected_cell);
  fl_burn_panel_update (self->burn_panel, frame, &painting->selected_cell);
  if (!has_values) {
    gtk_stack_set_visible_child (self->pages, GTK_WIDGET (self->result_page));
    return;
  }

  follow_selection (self, painting);
  fl_cell_panel_update (self->cell_panel, painting->order.frame, &painting->selected_cell);
  /* A frame comes again when the check of its kernel has ended. */
  if (frame->number == self->last_number && frame->totals.kernel.state == self->last_kernel_state)
    return;
  self->last_kernel_state = frame->totals.kernel.state;
  self->last_number = frame->number;
  if (!fl_frame_is_compared (frame)) {
    fl_label_update (self->pattern_title, _ ("Not compared"));
    fl_label_update (self->pattern_text, _ ("These are the values that were recorded."));
    return;
  }
  fl_frame_unref_later (self->unread);
  self->unread = fl_frame_ref (frame);
  read_next (self);
}

void
fl_inspector_forget_frame (FlInspector *self)
{
  self->serial++;
  self->last_number = 0;
  fl_frame_unref_later (g_steal_pointer (&self->unread));
  g_clear_handle_id (&self->rest_source, g_source_remove);
  fl_label_update (self->pattern_title, "");
  fl_label_update (self->pattern_text, "");
  gtk_widget_set_visible (self->dissent_box, FALSE);
  show_explanation (self, NULL);
}

/* The selection ends with the run, so its page would be empty. */
static void
on_run_ended (FlInspector *self)
{
  fl_inspector_forget_frame (self);
  show_frame_panels (self, FALSE);
  gtk_widget_set_visible (GTK_WIDGET (self->memtest_panel), FALSE);
  gtk_widget_set_visible (GTK_WIDGET (self->burn_panel), FALSE);
  if (gtk_stack_get_visible_child (self->pages) == self->cell_page)
    fl_inspector_scroll_to_top (self);
}

static void
on_findings_changed (FlInspector *self, FlFindingList *findings)
{
  gboolean is_edited = fl_finding_list_get_edits (findings) != NULL;

  fl_label_update (self->pattern_heading,
                   is_edited ? _ ("Pattern Before Your Edits") : _ ("Pattern"));
}

static void
on_diagnosis_started (FlInspector *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self), TRUE);
  fl_inspector_scroll_to_top (self);
}

void
fl_inspector_set_workspace (FlInspector *self, FlWorkspace *workspace)
{
  FlPage *page = fl_workspace_get_page (workspace);

  self->workspace = g_object_ref (workspace);
  gtk_widget_set_visible (self->dissent_button, TRUE);
  g_object_bind_property (page, "note-title", self->note_title, "label", G_BINDING_SYNC_CREATE);
  g_object_bind_property (page, "note", self->note_text, "label", G_BINDING_SYNC_CREATE);
  fl_widget_show_while_text (self->note_box, page, "note");
  g_object_bind_property (workspace, "shows-result", self->column, "visible",
                          G_BINDING_SYNC_CREATE);
  gtk_box_insert_child_after (self->result_box, fl_sender_panel_new (workspace), self->note_box);
  gtk_box_insert_child_after (self->result_box, fl_findings_panel_new (workspace), self->note_box);
  gtk_box_append (self->result_box, fl_sensor_panel_new (fl_workspace_get_run (workspace)));
  fl_connect (fl_workspace_get_run (workspace), "ended", on_run_ended, self);
  fl_connect (fl_workspace_get_findings (workspace), "changed", on_findings_changed, self);
  fl_connect (fl_workspace_get_diagnosis (workspace), "started", on_diagnosis_started, self);
  show_frame_panels (self, FALSE);
  fl_display_panel_set_options (self->display_panel, fl_workspace_get_display_options (workspace));
}

void
fl_inspector_set_options (FlInspector *self, FlDisplayOptions *options)
{
  fl_display_panel_set_options (self->display_panel, options);
}

void
fl_inspector_prepend (FlInspector *self, GtkWidget *panel)
{
  gtk_box_prepend (self->result_box, panel);
}

void
fl_inspector_set_story (FlInspector *self, GtkWidget *panel)
{
  adw_bin_set_child (self->story_bin, panel);
}

void
fl_inspector_hide_frame (FlInspector *self)
{
  show_frame_panels (self, FALSE);
}

void
fl_inspector_scroll_to_top (FlInspector *self)
{
  gtk_stack_set_visible_child (self->pages, GTK_WIDGET (self->result_page));
  gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->result_page), 0);
}

void
fl_inspector_scroll_to_cell (FlInspector *self)
{
  gtk_stack_set_visible_child (self->pages, self->cell_page);
}

static void
fl_inspector_dispose (GObject *object)
{
  FlInspector *self = FL_INSPECTOR (object);

  g_clear_object (&self->workspace);
  g_clear_pointer (&self->unread, fl_frame_unref);
  g_clear_pointer (&self->explanation, g_free);
  g_clear_handle_id (&self->rest_source, g_source_remove);
  /* The bin must let go of its child itself, before the template does. */
  adw_bin_set_child (ADW_BIN (object), NULL);
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_INSPECTOR);

  G_OBJECT_CLASS (fl_inspector_parent_class)->dispose (object);
}

static void
fl_inspector_class_init (FlInspectorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_inspector_dispose;

  g_type_ensure (FL_TYPE_CELL_PANEL);
  g_type_ensure (FL_TYPE_DISPLAY_PANEL);
  g_type_ensure (FL_TYPE_MEMTEST_PANEL);
  g_type_ensure (FL_TYPE_BURN_PANEL);
  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-inspector"));
  gtk_widget_class_bind_template_child (widget_class, FlInspector, column);
  gtk_widget_class_bind_template_child (widget_class, FlInspector, bar);
  gtk_widget_class_bind_template_child (widget_class, FlInspector, pages);
  gtk_widget_class_bind_template_child (widget_class, FlInspector, result_page);
  gtk_widget_class_bind_template_child (widget_class, FlInspector, cell_page);
  gtk_widget_class_bind_template_child (widget_class, FlInspector, result_bin);
  gtk_widget_class_bind_template_child (widget_class, FlInspector, cell_bin);
  gtk_widget_class_bind_template_child (widget_class, FlInspector, display_bin);
  gtk_widget_class_bind_template_child (widget_class, FlInspector, result_box);
  gtk_widget_class_bind_template_child (widget_class, FlInspector, note_box);
  gtk_widget_class_bind_template_child (widget_class, FlInspector, note_title);
  gtk_widget_class_bind_template_child (widget_class, FlInspector, note_text);
  gtk_widget_class_bind_template_child (widget_class, FlInspector, pattern_box);
  gtk_widget_class_bind_template_child (widget_class, FlInspector, pattern_heading);
  gtk_widget_class_bind_template_child (widget_class, FlInspector, pattern_title);
  gtk_widget_class_bind_template_child (widget_class, FlInspector, pattern_text);
  gtk_widget_class_bind_template_child (widget_class, FlInspector, key_box);
  gtk_widget_class_bind_template_child (widget_class, FlInspector, formula);
  gtk_widget_class_bind_template_child (widget_class, FlInspector, explanation_box);
  gtk_widget_class_bind_template_child (widget_class, FlInspector, dissent_box);
  gtk_widget_class_bind_template_child (widget_class, FlInspector, dissent_text);
  gtk_widget_class_bind_template_child (widget_class, FlInspector, dissent_button);
  gtk_widget_class_bind_template_child (widget_class, FlInspector, cell_box);
  gtk_widget_class_bind_template_child (widget_class, FlInspector, cell_panel);
  gtk_widget_class_bind_template_child (widget_class, FlInspector, memtest_panel);
  gtk_widget_class_bind_template_child (widget_class, FlInspector, burn_panel);
  gtk_widget_class_bind_template_child (widget_class, FlInspector, story_bin);
  gtk_widget_class_bind_template_child (widget_class, FlInspector, display_panel);
  gtk_widget_class_bind_template_callback (widget_class, on_show_dissent);
}

static void
fl_inspector_init (FlInspector *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  fl_bin_keep_narrow (self->result_bin);
  fl_bin_keep_narrow (self->cell_bin);
  fl_bin_keep_narrow (self->display_bin);
}
