#include "fl-status-strip.h"

#include "fl-fold.h"
#include "fl-text.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

#define LONG_WAIT_SECONDS 2
#define MAX_DETAIL_LINES 5

struct _FlStatusStrip {
  AdwBin parent_instance;

  GtkImage *icon;
  GtkLabel *headline;
  GtkLabel *details;
  GtkLabel *purpose;
  GtkWidget *live_button;
  GtkWidget *run_here_button;
  GtkWidget *diagnose_button;
  GtkWidget *stop_button;
  GtkWidget *clear_button;
  GtkWidget *restart_button;
  GtkWidget *recording_button;
};

G_DEFINE_FINAL_TYPE (FlStatusStrip, fl_status_strip, ADW_TYPE_BIN)

const char *
fl_failure_title (const GError *error)
{
  switch (error->domain == FL_ERROR ? error->code : FL_ERROR_PROTOCOL) {
  case FL_ERROR_TIMEOUT:
    return _ ("The Driver Stopped Answering");
  case FL_ERROR_CRASH:
    return _ ("The Driver Crashed");
  case FL_ERROR_MEMORY:
    return _ ("Out of Memory");
  case FL_ERROR_INPUT:
  case FL_ERROR_UNSUPPORTED:
    return _ ("These Settings Cannot Run");
  default:
    return _ ("The Run Failed");
  }
}

static char *
describe_progress (const FlSessionReport *report)
{
  const FlFrame *frame = report->frame;
  g_autofree char *number = fl_format_count (frame->number);
  g_autofree char *cells = fl_format_large_count (frame->tally.cells_checked);
  GString *text = g_string_new (NULL);

  g_string_printf (
      text, report->state == FL_SESSION_PAUSED ? _ ("Paused at frame %s") : _ ("Frame %s"), number);
  if (report->slow_request != NULL)
    g_string_printf (text, _ ("Still %s"), report->slow_request);
  if (report->seconds_waiting >= LONG_WAIT_SECONDS) {
    g_string_append (text, " · ");
    g_string_append_printf (text, _ ("waiting for the device, %.0f s"), report->seconds_waiting);
  } else if (report->state == FL_SESSION_RUNNING && report->frames_per_second > 0) {
    g_string_append (text, " · ");
    g_string_append_printf (text, _ ("%.*f frames/s"), report->frames_per_second < 10 ? 1 : 0,
                            report->frames_per_second);
  }
  g_string_append (text, " · ");
  g_string_append_printf (text, _ ("%s cells checked"), cells);
  if (report->frames_to_record > 0) {
    g_string_append (text, " · ");
    g_string_append_printf (text, _ ("recording, %u to go"), report->frames_to_record);
  }
  return g_string_free (text, FALSE);
}

/* Apart from the headline, which may be cut short in a narrow window. */
static void
show_purpose (FlStatusStrip *self, const FlTally *tally)
{
  gtk_widget_set_visible (GTK_WIDGET (self->purpose),
                          tally->plant != FL_PLANT_NONE || tally->mistake != NULL);
  if (tally->plant != FL_PLANT_NONE)
    fl_label_take (self->purpose,
                   g_strdup_printf (_ ("Planted: %s"), fl_plant_choices[tally->plant].id));
  else
    fl_label_update (self->purpose, _ ("Deliberate mistake"));
}

static char *
describe_past (const FlFrame *frame)
{
  g_autofree char *number = fl_format_count (frame->number);
  g_autofree char *wrong = fl_format_count (frame->cells_wrong);

  return g_strdup_printf (_ ("Looking back at frame %s · wrong in it: %s"), number, wrong);
}

static const FlTally *
choose_tally (const FlSessionReport *report, const FlFrame *past_frame)
{
  const FlFrame *frame = report->frame != NULL ? report->frame : past_frame;

  g_assert (frame != NULL);
  return &frame->tally;
}

void
fl_status_strip_update (FlStatusStrip *self, const FlSessionReport *report,
                        const FlFrame *past_frame, const FlOpenedReport *recorded)
{
  const FlTally *tally = choose_tally (report, past_frame);
  FlStatus status = fl_tally_get_status (tally, report->error);
  gboolean failed = report->error != NULL;
  g_autofree char *headline =
      failed ? g_strdup (fl_failure_title (report->error)) : fl_tally_describe_result (tally);
  g_autofree char *details =
      recorded != NULL     ? g_strdup_printf (_ ("Recorded on %s; nothing has been run here. %s"),
                                              recorded->device_name, recorded->headline)
      : past_frame != NULL ? describe_past (past_frame)
      : failed             ? fl_tally_describe (tally, report->error)
                           : describe_progress (report);
  const char *style = status == FL_STATUS_MISMATCH ? "wrong"
                      : failed || status == FL_STATUS_DIFFERS || status == FL_STATUS_UNVERIFIED
                          ? "trouble"
                          : "calm";

  fl_image_show_status (self->icon, status == FL_STATUS_UNVERIFIED ? FL_STATUS_ERROR : status);
  fl_label_update (self->headline, headline);
  fl_label_update (self->details, details);
  show_purpose (self, tally);
  gtk_label_set_wrap (self->details, failed || recorded != NULL);
  /* A label with a number of lines wraps, whatever it is told. */
  gtk_label_set_lines (self->details, gtk_label_get_wrap (self->details) ? MAX_DETAIL_LINES : -1);
  gtk_label_set_selectable (self->details, failed);
  if (!gtk_widget_has_css_class (GTK_WIDGET (self), style))
    gtk_widget_set_css_classes (GTK_WIDGET (self), (const char *[]){ "strip", style, NULL });

  gtk_widget_set_visible (self->live_button, !failed && past_frame != NULL && recorded == NULL);
  gtk_widget_set_visible (self->run_here_button, recorded != NULL);
  gtk_widget_set_visible (self->diagnose_button, recorded == NULL);
  (!failed && tally->cells_wrong > 0 ? gtk_widget_add_css_class : gtk_widget_remove_css_class) (
      self->diagnose_button, "suggested-action");
  gtk_widget_set_visible (self->clear_button,
                          !failed && past_frame == NULL && tally->cells_wrong > 0);
  gtk_widget_set_visible (self->stop_button, report->slow_request != NULL);
  gtk_widget_set_visible (self->restart_button, failed);
  gtk_widget_set_visible (self->recording_button, report->frames_to_record > 0);
}

static void
fl_status_strip_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_STATUS_STRIP);

  G_OBJECT_CLASS (fl_status_strip_parent_class)->dispose (object);
}

static void
fl_status_strip_class_init (FlStatusStripClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_status_strip_dispose;

  g_type_ensure (FL_TYPE_FOLD);
  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-status-strip"));
  gtk_widget_class_bind_template_child (widget_class, FlStatusStrip, icon);
  gtk_widget_class_bind_template_child (widget_class, FlStatusStrip, headline);
  gtk_widget_class_bind_template_child (widget_class, FlStatusStrip, details);
  gtk_widget_class_bind_template_child (widget_class, FlStatusStrip, purpose);
  gtk_widget_class_bind_template_child (widget_class, FlStatusStrip, clear_button);
  gtk_widget_class_bind_template_child (widget_class, FlStatusStrip, live_button);
  gtk_widget_class_bind_template_child (widget_class, FlStatusStrip, run_here_button);
  gtk_widget_class_bind_template_child (widget_class, FlStatusStrip, diagnose_button);
  gtk_widget_class_bind_template_child (widget_class, FlStatusStrip, stop_button);
  gtk_widget_class_bind_template_child (widget_class, FlStatusStrip, restart_button);
  gtk_widget_class_bind_template_child (widget_class, FlStatusStrip, recording_button);
}

static void
fl_status_strip_init (FlStatusStrip *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
