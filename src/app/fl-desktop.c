#include "fl-desktop.h"

#include "fl-device-name.h"
#include "fl-notices.h"
#include "fl-notify.h"

#include <glib/gi18n.h>

/* Someone who leaves any run going for this long is waiting for a fault. */
#define LONG_TEST_SECONDS 300
/* An earlier fault is seen by whoever has just started the run. */
#define UNWATCHED_SECONDS 3

struct _FlDesktop {
  GtkWindow *window;
  FlRunState *run;
  gboolean had_fault;
  gboolean keeps_awake;
  guint inhibit_cookie;
};

static gboolean
is_long_test (FlDesktop *self, const FlFrame *frame)
{
  return frame->simulation->config.workload->is_stress_test ||
         fl_run_state_is_full_speed (self->run) || frame->totals.seconds >= LONG_TEST_SECONDS;
}

static gboolean
deserves_notification (FlDesktop *self)
{
  const FlFrame *frame = fl_run_state_get_live_frame (self->run);

  if (frame == NULL || frame->totals.plant != FL_PLANT_NONE)
    return FALSE;
  if (frame->totals.seconds < UNWATCHED_SECONDS)
    return FALSE;
  return is_long_test (self, frame) || !gtk_window_is_active (self->window);
}

static void
notify_of_fault (GtkApplication *application, const FlSessionReport *report)
{
  g_autofree char *headline = fl_totals_headline (&report->frame->totals);
  const char *title = report->error != NULL ? fl_failure_title (report->error) : headline;
  g_autofree char *device = fl_device_get_short_name (report->frame->device);

  fl_notify (application, "fault", title, device);
}

static void
keep_awake (FlDesktop *self, GtkApplication *application, gboolean keeps_awake)
{
  if (keeps_awake == self->keeps_awake)
    return;
  self->keeps_awake = keeps_awake;
  g_debug (keeps_awake ? "Keeping the machine awake" : "Letting the machine sleep");
  if (keeps_awake)
    self->inhibit_cookie = gtk_application_inhibit (
        application, self->window, GTK_APPLICATION_INHIBIT_SUSPEND, _ ("A device is being tested"));
  else if (self->inhibit_cookie != 0)
    gtk_application_uninhibit (application, self->inhibit_cookie);
}

static void
on_summary_changed (FlDesktop *self)
{
  GtkApplication *application = gtk_window_get_application (self->window);
  const FlSessionReport *report = fl_run_state_get_report (self->run);
  const FlFrame *frame = report->frame;
  gboolean has_fault = frame != NULL && (frame->totals.cells_wrong > 0 || report->error != NULL);
  gboolean is_running = frame != NULL && report->state == FL_SESSION_RUNNING;

  if (application == NULL)
    return;
  if (has_fault && !self->had_fault && deserves_notification (self))
    notify_of_fault (application, report);
  self->had_fault = has_fault;
  keep_awake (self, application, is_running && is_long_test (self, frame));
}

FlDesktop *
fl_desktop_new (GtkWindow *window, FlRunState *run)
{
  FlDesktop *self = g_new (FlDesktop, 1);

  *self = (FlDesktop){ .window = window, .run = run };
  g_signal_connect_swapped (run, "summary-changed", G_CALLBACK (on_summary_changed), self);
  return self;
}

void
fl_desktop_free (FlDesktop *self)
{
  g_signal_handlers_disconnect_by_data (self->run, self);
  g_free (self);
}
