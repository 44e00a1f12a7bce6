/* The window's own run waits during a check-up, so that the two do not compete for the device. */
#include "fl-window-private.h"

static void
on_opened (FlWindow *self, const FlCheckupResult *result)
{
  self->resume_after_checkup = FALSE;
  gtk_widget_set_visible (GTK_WIDGET (self->checkup), FALSE);
  fl_window_use_device (self, result->device);
  fl_sidebar_select (self->sidebar, &result->config, FL_PLANT_NONE);
  fl_session_set_paused (self->session, FALSE);
  self->shows_result = FALSE;
  if (result->frame != NULL)
    fl_window_look_back (self, result->frame);
  else
    fl_window_restart (self);
}

static gboolean
on_close_request (FlWindow *self)
{
  if (self->resume_after_checkup)
    fl_window_restart (self);
  return GDK_EVENT_PROPAGATE;
}

void
fl_window_open_checkup (FlWindow *self)
{
  /* A table is kept, so that one square after another can be opened from it. */
  if (self->checkup != NULL && !fl_checkup_window_includes (self->checkup, self->device))
    gtk_window_destroy (GTK_WINDOW (g_steal_pointer (&self->checkup)));

  fl_window_stop (self);
  self->resume_after_checkup = TRUE;
  if (self->checkup == NULL) {
    self->checkup = fl_checkup_window_new (GTK_WINDOW (self), self->devices, self->device,
                                           self->timeout_seconds);
    g_signal_connect_swapped (self->checkup, "opened", G_CALLBACK (on_opened), self);
    g_signal_connect_swapped (self->checkup, "close-request", G_CALLBACK (on_close_request), self);
  }
  gtk_window_present (GTK_WINDOW (self->checkup));
}
