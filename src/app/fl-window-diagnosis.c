/* Hands what is on show to a diagnosis or a bug report. */
#include "fl-diagnosis-window.h"
#include "fl-own-kernel.h"
#include "fl-report-window.h"
#include "fl-window-private.h"

/* The frame on show, unless that is right and an earlier one was not. */
static FlFrame *
ref_telling_frame (FlWindow *self)
{
  FlFrame *shown = self->past_frame != NULL ? self->past_frame : self->report.frame,
          *first_bad = NULL;

  if (shown != NULL && shown->cells_wrong == 0 && shown->memtest == NULL &&
      shown->totals.cells_wrong > 0)
    first_bad = fl_window_ref_kept_frame (self, shown->totals.first_bad_frame);
  return first_bad != NULL ? first_bad : shown != NULL ? fl_frame_ref (shown) : NULL;
}

static FlRunRecord *
take_run_record (FlWindow *self)
{
  g_autoptr (FlFrame) frame = ref_telling_frame (self);
  FlRunRecord plain = { self->device,
                        { .timeout_seconds = self->timeout_seconds },
                        frame,
                        self->report.error },
              *record;

  plain.options.config =
      frame != NULL ? frame->simulation->config : *fl_sidebar_get_config (self->sidebar);
  if (plain.options.config.scenario == &fl_own_scenario) {
    plain.options.draft = fl_document_get_state (self->document)->draft;
    plain.options.reference = fl_document_get_state (self->document)->reference;
  }
  plain.options.reference.devices = self->devices;
  record = fl_run_record_copy (&plain);

  /* The experiments need the device, and its memory, to themselves. */
  if (self->report.slow_request != NULL || self->report.state == FL_SESSION_STARTING) {
    g_action_group_activate_action (G_ACTION_GROUP (self), "stop", NULL);
    return record;
  }
  if (fl_window_is_testing_memory (self)) {
    fl_window_stop (self);
    return record;
  }
  if (frame == NULL || frame->memtest == NULL)
    fl_session_set_paused (self->session, TRUE);
  if (frame != NULL && frame != self->report.frame)
    fl_window_look_back (self, frame);
  return record;
}

static void
on_finished (FlWindow *self, const FlDiagnosis *diagnosis)
{
  const FlDraft *draft = fl_document_get_state (self->document)->draft;

  /* The lines may have moved since. */
  if (draft != NULL && draft == self->diagnosed_draft)
    fl_editor_mark (self->editor, diagnosis->remarks);
}

void
fl_window_diagnose (FlWindow *self)
{
  FlRunRecord *record = take_run_record (self);

  if (self->diagnosis != NULL)
    gtk_window_destroy (self->diagnosis);
  self->diagnosed_draft = record->options.draft;
  g_set_weak_pointer (&self->diagnosis,
                      GTK_WINDOW (fl_diagnosis_window_new (GTK_WINDOW (self), record)));
  g_signal_connect_object (self->diagnosis, "finished", G_CALLBACK (on_finished), self,
                           G_CONNECT_SWAPPED);
  gtk_window_present (self->diagnosis);
}

void
fl_window_report (FlWindow *self)
{
  fl_report_window_present (GTK_WINDOW (self), take_run_record (self), NULL);
}
