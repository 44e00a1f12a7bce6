/* Joins the session to the widgets, and chooses which page is in the middle. */
#include "fl-export.h"
#include "fl-own-kernel.h"
#include "fl-remark.h"
#include "fl-wake.h"
#include "fl-widgets.h"
#include "fl-window-private.h"

#include <glib/gi18n.h>

/* Numbers that change faster than this cannot be read, and each change costs a layout. */
#define WORDS_PERIOD_US 125000

#define EDITOR_SHARE 0.36
#define MAX_NOTICE_CHARACTERS 2000

G_DEFINE_FINAL_TYPE (FlWindow, fl_window, ADW_TYPE_APPLICATION_WINDOW)

static void
show_page (FlWindow *self, const char *name)
{
  gtk_stack_set_visible_child_name (self->pages, name);
  gtk_spinner_set_spinning (self->spinner, g_str_equal (name, "busy"));
}

void
fl_window_show_busy (FlWindow *self, const char *text)
{
  fl_label_update (self->busy_label, text);
  gtk_widget_set_visible (self->stop_button, self->report.slow_request != NULL);
  show_page (self, "busy");
}

void
fl_window_show_notice (FlWindow *self, const char *icon, const char *title, const char *text,
                       const char *button_label, const char *action)
{
  g_autofree char *beginning =
      g_utf8_substring (text, 0, MIN (g_utf8_strlen (text, -1), MAX_NOTICE_CHARACTERS));
  g_autofree char *markup = g_markup_escape_text (beginning, -1);

  adw_status_page_set_icon_name (self->notice_page, icon);
  adw_status_page_set_title (self->notice_page, title);
  adw_status_page_set_description (self->notice_page, markup);
  gtk_button_set_label (self->notice_button, button_label);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (self->notice_button), action);
  gtk_widget_set_visible (self->notice_diagnose_button, FALSE);
  show_page (self, "notice");
}

const FlOpenedReport *
fl_window_get_report (FlWindow *self)
{
  const FlDocumentState *state = fl_document_get_state (self->document);

  return fl_sidebar_get_config (self->sidebar)->scenario == &fl_own_scenario && !state->is_working
             ? state->report
             : NULL;
}

static const char *
describe_memory_risk (void)
{
  return _ ("This takes most of a card’s memory and keeps its bus fully busy. Other programs "
            "may slow down or run out of memory, so save your work first.");
}

/* Long sentences go to the inspector. In the status strip they would move the picture. */
static void
show_note (FlWindow *self, const FlTotals *totals)
{
  const FlOpenedReport *recorded = fl_window_get_report (self);
  g_autofree char *failure = NULL;

  if (recorded != NULL) {
    fl_inspector_show_note (self->inspector, _ ("Recorded Verdict"), recorded->headline);
  } else if (self->report.error != NULL) {
    failure = fl_totals_describe (totals, self->report.error);
    fl_inspector_show_note (self->inspector, _ ("What Happened"), failure);
  } else if (self->shows_result && totals->bytes_moved > 0) {
    fl_inspector_show_note (self->inspector, _ ("Before You Start Again"), describe_memory_risk ());
  } else {
    fl_inspector_show_note (self->inspector, NULL, NULL);
  }
  /* The inspector may be hidden. */
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->status_strip),
                               recorded != NULL ? recorded->headline : failure);
}

static void
show_timeline (FlWindow *self, const FlFrame *shown)
{
  FlTimeline timeline =
      self->report.frame != NULL ? self->report.timeline : fl_timeline_of_frame (shown);

  fl_timeline_bar_update (fl_viewer_get_timeline_bar (self->viewer), &timeline, shown);
}

static void
show_run (FlWindow *self, const FlFrame *shown)
{
  const FlSessionReport *report = &self->report;
  const FlFrame *latest = report->frame != NULL ? report->frame : shown;
  const FlScenario *scenario = latest->simulation->config.scenario;

  fl_status_strip_update (self->status_strip, report, shown, self->past_frame != NULL,
                          fl_window_get_report (self));
  show_note (self, &latest->totals);
  show_timeline (self, shown);
  /* A report says nothing about this machine's device. */
  if (fl_window_get_report (self) == NULL)
    fl_sidebar_show_result (self->sidebar, scenario, &latest->totals, report->error);
  if (scenario == &fl_own_scenario && report->frame != NULL)
    fl_editor_show_output (self->editor, report->frame->printed);
  show_page (self, "run");
}

static void
update_words (FlWindow *self)
{
  const FlSessionReport *report = &self->report;
  const FlScenario *scenario = fl_sidebar_get_config (self->sidebar)->scenario;

  self->words_updated_us = g_get_monotonic_time ();
  fl_window_tend_memtest (self);
  fl_window_update_actions (self);
  if (self->past_frame != NULL) {
    show_run (self, self->past_frame);
  } else if (report->frame != NULL) {
    show_run (self, report->frame);
  } else if (report->error != NULL) {
    fl_window_show_notice (self, "dialog-warning-symbolic", fl_failure_title (report->error),
                           report->error->message, _ ("Restart"), "win.restart");
    gtk_widget_set_visible (self->notice_diagnose_button, fl_error_is_symptom (report->error));
  } else if (report->state == FL_SESSION_STARTING) {
    g_autofree char *text = report->slow_request != NULL
                                ? g_strdup_printf (_ ("Still %s"), report->slow_request)
                                : g_strdup_printf (_ ("Starting %s…"), _ (scenario->title));

    fl_window_show_busy (self, text);
  }
}

static void
report_recording (FlWindow *self)
{
  guint count = self->report.frames_recorded;
  g_autofree char *text = NULL;

  if (self->report.recording_error != NULL) {
    fl_export_report_failure (GTK_WIDGET (self->pages), self->report.recording_error);
  } else if (count > 0) {
    text = g_strdup_printf (ngettext ("Saved %u frame", "Saved %u frames", count), count);
    fl_toast (GTK_WIDGET (self->pages), text);
  }
}

static gboolean
on_session_changed (gpointer data)
{
  FlWindow *self = data;
  g_auto (FlSessionReport) before = self->report;
  gint64 due_us = self->words_updated_us + WORDS_PERIOD_US;

  fl_session_take_report (self->session, &self->report);
  if (self->shows_result)
    fl_window_report_result (self, &self->report);
  fl_canvas_set_frame (self->canvas,
                       self->past_frame != NULL ? self->past_frame : self->report.frame);
  report_recording (self);
  if (self->report.state != FL_SESSION_RUNNING || before.state != FL_SESSION_RUNNING ||
      self->report.pause_wanted != before.pause_wanted || g_get_monotonic_time () >= due_us ||
      (self->report.frame->totals.cells_wrong > 0) != (before.frame->totals.cells_wrong > 0))
    update_words (self);
  fl_frame_unref_later (g_steal_pointer (&before.frame));
  return G_SOURCE_CONTINUE;
}

void
fl_window_look_back (FlWindow *self, FlFrame *frame)
{
  fl_frame_unref_later (self->past_frame);
  self->past_frame = frame != NULL ? fl_frame_ref (frame) : NULL;
  on_session_changed (self);
  update_words (self);
}

static void
on_frame_chosen (FlWindow *self, guint64 number)
{
  g_autoptr (FlFrame) frame = fl_window_ref_kept_frame (self, number);

  fl_session_set_paused (self->session, TRUE);
  /* While faults keep coming, a late frame may have been dropped since the timeline was drawn. */
  if (frame == NULL) {
    on_session_changed (self);
    frame =
        fl_window_ref_kept_frame (self, fl_timeline_find_nearest (&self->report.timeline, number));
  }
  fl_window_look_back (self, frame);
}

/* Returns whether its result is kept. */
static gboolean
end_run (FlWindow *self)
{
  gboolean is_kept;

  fl_window_withdraw_question (self);
  /* The result that is kept must have the latest frame. */
  on_session_changed (self);
  is_kept = fl_window_keep_result (self);
  if (is_kept)
    self->vram_allowed = FALSE;
  self->shows_result = FALSE;

  fl_session_start (self->session, NULL, NULL);
  fl_inspector_reset (self->inspector);
  fl_window_look_back (self, NULL);
  fl_window_show_busy (self, "");
  gtk_spinner_stop (self->spinner);
  return is_kept;
}

static gboolean
show_result (FlWindow *self)
{
  self->shows_result = fl_window_has_result (self);
  if (self->shows_result)
    fl_window_look_back (self, NULL);
  return self->shows_result;
}

gboolean
fl_window_stop (FlWindow *self)
{
  end_run (self);
  return show_result (self);
}

static void
show_editor (FlWindow *self, gboolean shown)
{
  int height = gtk_widget_get_height (GTK_WIDGET (self->paned));

  if (shown && !gtk_widget_get_visible (GTK_WIDGET (self->editor))) {
    if (height == 0)
      g_object_get (self, "default-height", &height, NULL);
    gtk_paned_set_position (self->paned, (int) ((1 - EDITOR_SHARE) * height));
  }
  gtk_widget_set_visible (GTK_WIDGET (self->editor), shown);
  (shown ? gtk_widget_add_css_class : gtk_widget_remove_css_class) (GTK_WIDGET (self->notice_page),
                                                                    "compact");
}

static void
show_document_error (FlWindow *self, const FlDocumentState *state)
{
  g_autoptr (GArray) remarks = fl_remarks_from_log (
      state->error->message,
      state->draft != NULL ? fl_case_main_source (state->draft->work)->name : "");
  g_autofree char *first = NULL;

  for (guint i = 0; i < remarks->len && first == NULL; i++)
    if (g_array_index (remarks, FlRemark, i).is_error)
      first = g_strdup_printf (_ ("Line %u: %s"), g_array_index (remarks, FlRemark, i).line,
                               g_array_index (remarks, FlRemark, i).text);
  fl_window_show_notice (
      self, "dialog-warning-symbolic",
      first != NULL ? _ ("The Kernel Did Not Compile") : _ ("This Case Cannot Run"),
      first != NULL ? first : state->error->message, _ ("Try Again"), "win.build");
}

/* Otherwise it shows why not. */
static gboolean
take_document (FlWindow *self, FlRunOptions *options)
{
  const FlDocumentState *state = fl_document_get_state (self->document);

  if (state->is_working)
    fl_window_show_busy (self, _ ("Building…"));
  else if (state->error != NULL)
    show_document_error (self, state);
  else if (state->report != NULL && state->report->frame != NULL)
    fl_window_look_back (self, state->report->frame);
  else if (state->report != NULL)
    fl_window_show_notice (self, "fl-case-symbolic", _ ("A Report with No Picture"),
                           state->report->headline, _ ("Run Here"), "win.build");
  else if (state->draft == NULL)
    fl_window_show_notice (self, "fl-case-symbolic", _ ("Your Kernel"),
                           _ ("Open, drop or paste OpenCL C. It runs with no host code, and is "
                              "checked against the CPU."),
                           _ ("Open…"), "win.open");
  else
    options->draft = state->draft;
  options->reference = state->reference;
  return options->draft != NULL;
}

/* The memory test starts only when asked for. Coming back to another scenario starts it, unless a
 * result is waiting there. */
static gboolean
is_start_wanted (FlWindow *self)
{
  if (fl_sidebar_get_config (self->sidebar)->scenario == &fl_vram_scenario)
    return self->vram_allowed;
  return self->start_requested || !fl_window_has_result (self);
}

void
fl_window_restart (FlWindow *self)
{
  FlRunOptions options = { *fl_sidebar_get_config (self->sidebar),
                           fl_sidebar_get_plant (self->sidebar), NULL, self->timeout_seconds };
  gboolean is_vram = options.config.scenario == &fl_vram_scenario;
  gboolean is_own = options.config.scenario == &fl_own_scenario;
  gboolean starts = is_start_wanted (self);
  gboolean leaves_run = !fl_window_runs_choice (self);

  if (starts && !fl_window_may_discard_result (self, fl_window_restart))
    return;
  show_editor (self, is_own);
  if (self->device != NULL)
    fl_window_remember (self);

  if (self->device == NULL && fl_window_get_report (self) == NULL &&
      !(is_own && fl_document_get_state (self->document)->error != NULL))
    return;
  if (end_run (self) && leaves_run)
    fl_toast (GTK_WIDGET (self->pages), _ ("The test has stopped, and its result is kept"));
  self->must_ask_to_start = FALSE;
  self->start_requested = FALSE;
  self->vram_allowed = is_vram && starts;
  if (!starts) {
    if (!show_result (self))
      fl_window_show_notice (self, "fl-vram-symbolic", _ ("Test the Device’s Memory"),
                             describe_memory_risk (), _ ("Start"), "win.restart");
    return;
  }
  fl_window_forget_result (self);
  fl_sidebar_show_status (self->sidebar, options.config.scenario, FL_STATUS_UNVERIFIED);
  options.reference.devices = self->devices;
  if (is_own && !take_document (self, &options))
    return;
  fl_session_start (self->session, self->device, &options);
  on_session_changed (self);
}

static void
on_plant_changed (FlWindow *self)
{
  /* Another plant starts the counts afresh. Errors that were planted are no loss. */
  gboolean discards_result =
      fl_window_runs_choice (self) && self->report.frame->totals.plant == FL_PLANT_NONE;

  if (discards_result && !fl_window_may_discard_result (self, on_plant_changed))
    return;
  if (self->report.state == FL_SESSION_FAILED)
    fl_window_restart (self);
  else
    fl_session_set_plant (self->session, fl_sidebar_get_plant (self->sidebar));
  if (self->report.frame != NULL)
    fl_window_look_back (self, NULL);
}

static void
on_display_changed (FlWindow *self, FlDisplayPanel *panel)
{
  FlGuideOptions guides;

  fl_display_panel_get_options (panel, &self->look.heatmap, &guides);
  fl_canvas_set_look (self->canvas, &self->look);
  fl_canvas_set_guides (self->canvas, &guides);
}

static gboolean
update_inspector (gpointer data)
{
  FlWindow *self = data;
  const FlPainting *painting = fl_canvas_get_painting (self->canvas);

  self->inspector_source = 0;
  if (painting != NULL)
    fl_inspector_update (self->inspector, painting);
  return G_SOURCE_REMOVE;
}

static void
on_painted (FlWindow *self)
{
  if (self->inspector_source == 0)
    self->inspector_source =
        g_timeout_add (self->report.state == FL_SESSION_RUNNING ? WORDS_PERIOD_US / 1000 : 0,
                       update_inspector, self);
}

static void
on_strength_changed (FlWindow *self, GtkAdjustment *strength)
{
  self->look.strength = gtk_adjustment_get_value (strength);
  fl_canvas_set_look (self->canvas, &self->look);
}

static void
on_pointed (FlWindow *self, guint action, guint x, guint y)
{
  fl_session_point (self->session, action, (FlPixel){ x, y });
}

static void
fl_window_dispose (GObject *object)
{
  FlWindow *self = FL_WINDOW (object);

  g_cancellable_cancel (self->probing);
  g_clear_object (&self->probing);
  g_clear_pointer (&self->meter, fl_meter_free);
  g_clear_weak_pointer (&self->diagnosis);
  g_clear_weak_pointer (&self->discard_question);
  if (self->document != NULL)
    g_object_run_dispose (G_OBJECT (self->document));
  if (self->checkup != NULL)
    gtk_window_destroy (GTK_WINDOW (g_steal_pointer (&self->checkup)));
  g_clear_pointer (&self->past_frame, fl_frame_unref);
  g_clear_handle_id (&self->inspector_source, g_source_remove);
  g_clear_handle_id (&self->heartbeat_source, g_source_remove);
  /* The action holds the inspector, and GTK may keep a window's actions after the window. */
  if (self->inspector != NULL)
    g_action_map_remove_action (G_ACTION_MAP (self), "inspector");
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_WINDOW);
  g_clear_pointer (&self->session, fl_session_free);
  g_clear_object (&self->document);
  g_clear_pointer (&self->session_changed, fl_wake_free);
  fl_session_report_clear (&self->report);
  g_clear_pointer (&self->results, g_hash_table_unref);
  g_clear_pointer (&self->devices, fl_device_list_unref);
  g_clear_pointer (&self->device_query, g_free);
  g_clear_pointer (&self->remote, g_free);
  g_clear_pointer (&self->remembered_device, g_free);
  g_clear_object (&self->settings);

  G_OBJECT_CLASS (fl_window_parent_class)->dispose (object);
}

static void
fl_window_class_init (FlWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_window_dispose;

  g_type_ensure (FL_TYPE_DEVICE_CHOOSER);
  g_type_ensure (FL_TYPE_EDITOR);
  g_type_ensure (FL_TYPE_INSPECTOR);
  g_type_ensure (FL_TYPE_SIDEBAR);
  g_type_ensure (FL_TYPE_STATUS_STRIP);
  g_type_ensure (FL_TYPE_VIEWER);
  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-window"));
  gtk_widget_class_bind_template_child (widget_class, FlWindow, device_chooser);
  gtk_widget_class_bind_template_child (widget_class, FlWindow, play_button);
  gtk_widget_class_bind_template_child (widget_class, FlWindow, export_button);
  gtk_widget_class_bind_template_child (widget_class, FlWindow, recent_menu);
  gtk_widget_class_bind_template_child (widget_class, FlWindow, sidebar);
  gtk_widget_class_bind_template_child (widget_class, FlWindow, pages);
  gtk_widget_class_bind_template_child (widget_class, FlWindow, spinner);
  gtk_widget_class_bind_template_child (widget_class, FlWindow, busy_label);
  gtk_widget_class_bind_template_child (widget_class, FlWindow, stop_button);
  gtk_widget_class_bind_template_child (widget_class, FlWindow, paned);
  gtk_widget_class_bind_template_child (widget_class, FlWindow, editor);
  gtk_widget_class_bind_template_child (widget_class, FlWindow, notice_page);
  gtk_widget_class_bind_template_child (widget_class, FlWindow, notice_button);
  gtk_widget_class_bind_template_child (widget_class, FlWindow, notice_diagnose_button);
  gtk_widget_class_bind_template_child (widget_class, FlWindow, status_strip);
  gtk_widget_class_bind_template_child (widget_class, FlWindow, viewer);
  gtk_widget_class_bind_template_child (widget_class, FlWindow, inspector);
  gtk_widget_class_bind_template_callback (widget_class, fl_window_choose_device);
  gtk_widget_class_bind_template_callback (widget_class, on_plant_changed);
  gtk_widget_class_bind_template_callback (widget_class, fl_window_restart);
}

static void
fl_window_init (FlWindow *self)
{
  GtkAdjustment *strength;

  gtk_widget_init_template (GTK_WIDGET (self));
  fl_widget_set_accessible_label (gtk_widget_get_last_child (self->export_button),
                                  _ ("More Ways to Export"));

  self->look = (FlSnapshotOptions){ .caption = TRUE, .labelled = TRUE, .enlarged = TRUE };
  self->canvas = fl_viewer_get_canvas (self->viewer);
  self->session_changed = fl_wake_new (on_session_changed, self);
  self->session = fl_session_new (self->session_changed);
  self->heartbeat_source = g_timeout_add_seconds (1, on_session_changed, self);
  fl_window_add_actions (self);
  fl_window_set_up_keys (self);
  fl_window_set_up_results (self);
  fl_window_set_up_files (self);

  strength = fl_sidebar_get_strength (self->sidebar);
  g_signal_connect_swapped (strength, "value-changed", G_CALLBACK (on_strength_changed), self);
  gtk_adjustment_set_value (strength, FL_DEFAULT_STRENGTH);
  g_signal_connect_swapped (self->canvas, "pointed", G_CALLBACK (on_pointed), self);
  g_signal_connect_swapped (self->canvas, "painted", G_CALLBACK (on_painted), self);
  g_signal_connect_swapped (fl_viewer_get_timeline_bar (self->viewer), "chosen",
                            G_CALLBACK (on_frame_chosen), self);
  g_signal_connect_swapped (fl_inspector_get_display_panel (self->inspector), "changed",
                            G_CALLBACK (on_display_changed), self);
}

FlWindow *
fl_window_new (GtkApplication *application, FlLaunchOptions *options)
{
  FlWindow *self = g_object_new (FL_TYPE_WINDOW, "application", application, NULL);

  self->timeout_seconds = options->run.timeout_seconds;
  self->device_query = g_strdup (options->device_query);
  self->remote = g_strdup (options->remote);
  self->vram_allowed = options->run.config.scenario == &fl_vram_scenario;
  fl_window_recall (self, options);
  self->must_ask_to_start = options->after_unclean_exit;
  if (options->print_stats)
    self->meter = fl_meter_new (self->canvas);
  g_action_group_change_action_state (G_ACTION_GROUP (self), "full-speed",
                                      g_variant_new_boolean (options->full_speed));
  if (options->path != NULL)
    fl_window_load (self, options->path, NULL, options->settings);
  fl_sidebar_select (self->sidebar, &options->run.config, options->run.plant);
  fl_window_find_devices (self);
  return self;
}
