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

gboolean
fl_error_add_place (GError **error, const char *path, guint line)
{
  g_autofree char *name = path != NULL ? g_filename_display_name (path) : NULL;

  if (name != NULL && line > 0)
    g_prefix_error (error, "%s:%u: ", name, line);
  else if (name != NULL)
    g_prefix_error (error, "%s: ", name);
  return FALSE;
}

static void
pass_on (GCancellable *from, gpointer to)
{
  g_cancellable_cancel (to);
}

gulong
fl_cancellable_forward (GCancellable *from, GCancellable *to)
{
  return from != NULL ? g_cancellable_connect (from, G_CALLBACK (pass_on), to, NULL) : 0;
}

gboolean
fl_error_is_symptom (const GError *error)
{
  return g_error_matches (error, FL_ERROR, FL_ERROR_TIMEOUT) ||
         g_error_matches (error, FL_ERROR, FL_ERROR_CRASH) ||
         g_error_matches (error, FL_ERROR, FL_ERROR_DRIVER);
}

gboolean
fl_error_leaves_evidence (const GError *error)
{
  return error == NULL || fl_error_is_symptom (error) ||
         g_error_matches (error, FL_ERROR, FL_ERROR_TOO_HOT);
}
