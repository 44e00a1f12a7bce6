#include "fl-duration.h"

#include <glib/gi18n.h>

char *
fl_format_duration (double seconds)
{
  guint minutes = (guint) (seconds / 60);

  if (minutes >= 60)
    return g_strdup_printf (_ ("%u h %u min"), minutes / 60, minutes % 60);
  if (minutes >= 2)
    return g_strdup_printf (_ ("%u min"), minutes);
  return g_strdup_printf (_ ("%u s"), (guint) seconds);
}
