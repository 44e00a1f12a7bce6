#include "fl-status-strip.h"

#include "fl-duration.h"
#include "fl-properties.h"
#include "fl-run-summary.h"
#include "fl-text.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

#define LONG_WAIT_SECONDS 2

struct _FlStatusStrip {
  AdwBin parent_instance;

  FlWorkspace *workspace;

  GtkImage *icon;
  GtkLabel *headline;
  GtkLabel *details;
  GtkLabel *purpose;
  GtkWidget *buttons;
  GtkWidget *live_button;
  GtkWidget *start_again_button;
  GtkWidget *run_here_button;
  GtkWidget *diagnose_button;
  GtkWidget *stop_button;
  GtkWidget *clear_button;
  GtkWidget *restart_button;
  GtkWidget *recording_button;
};

G_DEFINE_FINAL_TYPE (FlStatusStrip, fl_status_strip, ADW_TYPE_BIN)

static char *
describe_cells_checked (const FlFrame *frame)
{
  guint64 count = frame->totals.cells_checked;
  g_autofree char *number = fl_format_large_count (count);

  return g_strdup_printf (ngettext ("%s cell checked", "%s cells checked", fl_plural (count)),
                          number);
}

static char *
describe_progress (const FlSessionReport *report, const FlFrame *frame)
{
  g_autofree char *number = fl_format_count (frame->number);
  g_autofree char *cells = describe_cells_checked (frame);
  guint to_record = report->frames_to_record;
  GString *text = g_string_new (NULL);

  g_string_printf (
      text, report->state == FL_SESSION_PAUSED ? _ ("Paused at frame %s") : _ ("Frame %s"), number);
  if (report->slow_request != NULL)
    g_string_assign (text, report->slow_request);
  if (report->seconds_waiting >= LONG_WAIT_SECONDS) {
    g_string_append (text, " · ");
    g_string_append_printf (text, _ ("waiting for the device, %.0f s"), report->seconds_waiting);
  } else if (report->state == FL_SESSION_RUNNING && report->frames_per_second > 0) {
    g_string_append (text, " · ");
    g_string_append_printf (text, _ ("%.*f frames/s"), report->frames_per_second < 10 ? 1 : 0,
                            report->frames_per_second);
  }
  g_string_append_printf (text, " · %s", cells);
  if (to_record > 0) {
    g_string_append (text, " · ");
    g_string_append_printf (
        text, ngettext ("%u frame left to record", "%u frames left to record", to_record),
        to_record);
  }
  return g_string_free (text, FALSE);
}

/* Apart from the headline, which may be cut short in a narrow window. */
static void
show_purpose (FlStatusStrip *self, const FlTotals *totals)
{
  gtk_widget_set_visible (GTK_WIDGET (self->purpose),
                          totals->plant != FL_PLANT_NONE || totals->mistake != NULL);
  if (totals->plant != FL_PLANT_NONE)
    fl_label_take (self->purpose,
                   g_strdup_printf (_ ("Planted: %s"), fl_plant_get_name (totals->plant)));
  else
    fl_label_update (self->purpose, _ ("Deliberate mistake"));
}

static char *
describe_stopped (const FlFrame *frame)
{
  g_autofree char *duration = fl_format_duration (frame->totals.seconds);
  g_autofree char *cells = describe_cells_checked (frame);
  g_autofree char *number = fl_format_count (frame->number);
  g_autofree char *end = NULL;

  /* The time of a run that waits for the screen is not that of a clock, and would mislead. */
  if (frame->simulation->config.workload->is_unpaced)
    end = g_strdup_printf (_ ("Stopped after %s"), duration);
  else
    end = g_strdup_printf (_ ("Stopped at frame %s"), number);
  return g_strjoin (" · ", end, cells, NULL);
}

static char *
describe_moment (const FlSessionReport *report, const FlFrame *shown, gboolean looks_back)
{
  g_autofree char *number = fl_format_count (shown->number);

  if (looks_back)
    return g_strdup_printf (_ ("Looking back at frame %s"), number);
  if (report->state == FL_SESSION_IDLE || report->error != NULL)
    return describe_stopped (shown);
  return describe_progress (report, shown);
}

/* The headline has the count of the frame on show, and this goes on with the frames affected. */
static char *
describe_run (FlStatusStrip *self, FlRunState *run)
{
  const FlOpenedReport *recorded = fl_workspace_get_opened_report (self->workspace);
  const FlFrame *shown = fl_run_state_get_frame (run);
  g_autofree char *frames = NULL;
  g_autofree char *moment = NULL;

  if (shown == NULL)
    return NULL;
  if (fl_finding_list_get_edits (fl_workspace_get_findings (self->workspace)) != NULL)
    return g_strdup (_ ("The picture is from before your edits"));
  if (recorded != NULL)
    return g_strdup_printf (_ ("Recorded on %s; nothing has been run here."),
                            recorded->device_name);
  frames = fl_totals_describe_frames (fl_run_state_get_totals (run));
  moment =
      describe_moment (fl_run_state_get_report (run), shown, fl_run_state_is_looking_back (run));
  return frames != NULL ? g_strconcat (frames, " · ", moment, NULL) : g_steal_pointer (&moment);
}

/* The inspector explains them, but may be closed. */
static char *
describe_ecc_errors (FlRunState *run)
{
  const FlSensorSummary *sensors = fl_run_state_get_sensors (run);
  guint64 count = sensors->new_ecc_corrected + sensors->new_ecc_uncorrected;
  g_autofree char *number = fl_format_count (count);

  if (count == 0)
    return NULL;
  return g_strdup_printf (ngettext ("%s new ECC error", "%s new ECC errors", fl_plural (count)),
                          number);
}

static const char *
choose_style (FlLook look)
{
  switch (look) {
  case FL_LOOK_WRONG:
    return "wrong";
  case FL_LOOK_DIFFERS:
  case FL_LOOK_TROUBLE:
  case FL_LOOK_PARTIAL:
  case FL_LOOK_GUESSED:
    return "trouble";
  default:
    return "calm";
  }
}

/* Without a frame, the notice below has the buttons. */
static void
show_buttons (FlStatusStrip *self, FlRunState *run)
{
  const FlSessionReport *report = fl_run_state_get_report (run);
  const FlTotals *totals = fl_run_state_get_totals (run);
  FlDiagnosisJob *job = fl_workspace_get_diagnosis (self->workspace);
  gboolean has_diagnosis = fl_diagnosis_job_get_progress (job)->stage != FL_DIAGNOSIS_NONE;
  gboolean is_recorded = fl_workspace_get_opened_report (self->workspace) != NULL;
  gboolean looks_back = fl_run_state_is_looking_back (run);
  gboolean failed = report->error != NULL;
  gboolean is_stopped = report->state == FL_SESSION_IDLE && report->frame != NULL;
  gboolean has_wrong_cells = totals != NULL && totals->cells_wrong > 0;
  gboolean is_explained =
      has_diagnosis || (totals != NULL && totals->kernel.state == FL_KERNEL_FAULTY);

  gtk_widget_set_visible (self->buttons, totals != NULL);
  if (totals == NULL)
    return;
  show_purpose (self, totals);
  gtk_widget_set_visible (self->live_button, !failed && looks_back && !is_recorded && !is_stopped);
  gtk_widget_set_visible (self->start_again_button, !failed && is_stopped);
  gtk_widget_set_visible (self->run_here_button, is_recorded);
  gtk_widget_set_visible (self->diagnose_button, !is_recorded);
  fl_widget_set_css_class (self->diagnose_button, "suggested-action",
                           !failed && has_wrong_cells && !is_explained);
  gtk_widget_set_visible (self->clear_button,
                          !failed && !looks_back && !is_stopped && has_wrong_cells);
  gtk_widget_set_visible (self->stop_button, report->slow_request != NULL);
  gtk_widget_set_visible (self->restart_button, failed);
  gtk_widget_set_visible (self->recording_button, report->frames_to_record > 0);
}

static void
update (FlStatusStrip *self)
{
  FlRunState *run = fl_workspace_get_run (self->workspace);
  g_autofree char *progress = describe_run (self, run);
  g_autofree char *ecc_errors = describe_ecc_errors (run);
  g_auto (FlRunSummary) summary = { 0 };
  const char *style;

  fl_run_summary_init (&summary, self->workspace);
  style = choose_style (summary.look);
  fl_label_update (self->headline, summary.headline);
  if (ecc_errors != NULL)
    fl_text_take (&progress, g_strjoin (" · ", ecc_errors, progress, NULL));
  if (summary.remark != NULL)
    fl_label_take (self->details, g_strjoin (" · ", summary.remark, progress, NULL));
  else
    fl_label_update (self->details, progress != NULL ? progress : "");
  fl_image_show_look (self->icon, summary.look);
  if (!gtk_widget_has_css_class (GTK_WIDGET (self), style))
    gtk_widget_set_css_classes (GTK_WIDGET (self), (const char *[]){ "strip", style, NULL });
  show_buttons (self, run);
}

void
fl_status_strip_set_workspace (FlStatusStrip *self, FlWorkspace *workspace)
{
  self->workspace = g_object_ref (workspace);
  g_object_bind_property (workspace, "shows-result", self, "visible", G_BINDING_SYNC_CREATE);
  fl_connect (fl_workspace_get_run (workspace), "summary-changed", update, self);
  fl_connect (fl_workspace_get_findings (workspace), "changed", update, self);
  fl_connect (fl_workspace_get_page (workspace), "notify", update, self);
  update (self);
}

static void
fl_status_strip_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_STATUS_STRIP);
  g_clear_object (&FL_STATUS_STRIP (object)->workspace);

  G_OBJECT_CLASS (fl_status_strip_parent_class)->dispose (object);
}

static void
fl_status_strip_class_init (FlStatusStripClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_status_strip_dispose;

  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-status-strip"));
  gtk_widget_class_bind_template_child (widget_class, FlStatusStrip, icon);
  gtk_widget_class_bind_template_child (widget_class, FlStatusStrip, headline);
  gtk_widget_class_bind_template_child (widget_class, FlStatusStrip, details);
  gtk_widget_class_bind_template_child (widget_class, FlStatusStrip, purpose);
  gtk_widget_class_bind_template_child (widget_class, FlStatusStrip, clear_button);
  gtk_widget_class_bind_template_child (widget_class, FlStatusStrip, buttons);
  gtk_widget_class_bind_template_child (widget_class, FlStatusStrip, live_button);
  gtk_widget_class_bind_template_child (widget_class, FlStatusStrip, start_again_button);
  gtk_widget_class_bind_template_child (widget_class, FlStatusStrip, run_here_button);
  gtk_widget_class_bind_template_child (widget_class, FlStatusStrip, diagnose_button);
  gtk_widget_class_bind_template_child (widget_class, FlStatusStrip, stop_button);
  gtk_widget_class_bind_template_child (widget_class, FlStatusStrip, restart_button);
  gtk_widget_class_bind_template_child (widget_class, FlStatusStrip, recording_button);
}

/* A narrow window cuts the lines short, and the tooltip then has the whole of one. */
static gboolean
on_query_tooltip (GtkLabel *label, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  if (!pango_layout_is_ellipsized (gtk_label_get_layout (label)))
    return FALSE;
  gtk_tooltip_set_text (tooltip, gtk_label_get_text (label));
  return TRUE;
}

static void
offer_whole_text (GtkLabel *label)
{
  gtk_widget_set_has_tooltip (GTK_WIDGET (label), TRUE);
  g_signal_connect (label, "query-tooltip", G_CALLBACK (on_query_tooltip), NULL);
}

static void
fl_status_strip_init (FlStatusStrip *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  offer_whole_text (self->headline);
  offer_whole_text (self->details);

  /* Buttons come and go, and must never widen the window. */
  for (GtkWidget *child = gtk_widget_get_first_child (self->buttons); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (GTK_IS_BUTTON (child))
      gtk_label_set_ellipsize (GTK_LABEL (gtk_button_get_child (GTK_BUTTON (child))),
                               PANGO_ELLIPSIZE_END);
}
