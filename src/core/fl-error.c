#include "fl-error.h"

GQuark
fl_error_quark (void)
{
  return g_quark_from_static_string ("fl-error");
}

gboolean
fl_fail (GError **error, FlError code, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (FL_ERROR, code, format, arguments));
  va_end (arguments);
  return FALSE;
}
