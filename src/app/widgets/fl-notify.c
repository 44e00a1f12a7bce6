#include "fl-notify.h"

void
fl_notify (GtkApplication *application, const char *id, const char *title, const char *body)
{
  g_autoptr (GNotification) notification = g_notification_new (title);
  /* Some desktops read the body as markup. */
  g_autofree char *harmless = g_strdelimit (g_strdup (body), "<>&", ' ');

  g_notification_set_body (notification, harmless);
  g_debug ("Sending a notification: %s", title);
  g_application_send_notification (G_APPLICATION (application), id, notification);
}
