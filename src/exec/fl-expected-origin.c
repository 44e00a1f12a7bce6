#include "fl-expected-origin.h"

#include <glib/gi18n.h>

void
fl_expected_origin_add_failure (FlExpectedOrigin *self, const char *driver, const GError *error)
{
  if (self->n_failures < G_N_ELEMENTS (self->failures))
    self->failures[self->n_failures++] =
        (FlOriginFailure){ .driver = g_intern_string (driver),
                           .message = g_intern_string (error->message) };
}

/* "Oclgrind, PoCL and Rusticl" */
static char *
list_names (const char *const *names)
{
  GString *text = g_string_new (names[0]);

  for (guint i = 1; names[0] != NULL && names[i] != NULL; i++) {
    g_string_append (text, names[i + 1] != NULL ? ", " : _ (" and "));
    g_string_append (text, names[i]);
  }
  return g_string_free (text, FALSE);
}

char *
fl_expected_origin_describe (const FlExpectedOrigin *self)
{
  g_autofree char *names = list_names (self->names);

  if (self->kind == FL_ORIGIN_FILE)
    return g_strdup (_ ("the file’s values"));
  if (self->twin != NULL)
    return g_strdup_printf (_ ("%s on %s"), self->twin, names);
  return g_steal_pointer (&names);
}

char *
fl_expected_origin_explain_doubt (const FlExpectedOrigin *self, gboolean with_failures)
{
  static const char *const sentences[] = {
    [FL_ORIGIN_SAME_DEVICE] = N_ ("The reference is the device under test."),
    [FL_ORIGIN_SAME_DRIVER] = N_ ("The only CPU reference is the driver under test."),
    [FL_ORIGIN_DIVIDED] = N_ ("The CPU references disagree with each other."),
    [FL_ORIGIN_NO_RESULT] = N_ ("No CPU reference gave a result."),
    [FL_ORIGIN_NO_IMAGE_ALLOWANCE] =
        N_ ("OpenCL lets devices filter and convert images differently, and it could not be "
            "measured how far that may change these outputs."),
  };
  GString *text;

  if (self->doubt == FL_ORIGIN_TRUSTED)
    return NULL;
  text = g_string_new (_ (sentences[self->doubt]));
  for (guint i = 0; with_failures && i < self->n_failures; i++) {
    const FlOriginFailure *failure = &self->failures[i];

    if (failure->driver != NULL)
      g_string_append_printf (text, " %s:", failure->driver);
    g_string_append_printf (text, " %s", failure->message);
  }
  if (self->lacks_simulator)
    g_string_append_printf (text, " %s",
                            _ ("Install oclgrind and pocl-opencl-icd, or give expected values."));
  return g_string_free (text, FALSE);
}
