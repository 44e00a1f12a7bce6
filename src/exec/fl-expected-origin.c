#include "fl-expected-origin.h"

#include "fl-text.h"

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
  G_STATIC_ASSERT (FL_MAX_CPU_REFERENCES == 3);

  if (names[0] == NULL)
    return g_strdup ("");
  if (names[1] == NULL)
    return g_strdup (names[0]);
  if (names[2] == NULL)
    /* Translators: a list of drivers' names. */
    return g_strdup_printf (_ ("%s and %s"), names[0], names[1]);
  /* Translators: a list of drivers' names. */
  return g_strdup_printf (_ ("%s, %s and %s"), names[0], names[1], names[2]);
}

char *
fl_expected_origin_tell (const FlExpectedOrigin *self)
{
  g_autofree char *names = list_names (self->names);

  if (self->kind == FL_ORIGIN_FILE)
    return g_strdup (_ ("Compared with the file’s values."));
  if (self->names[0] == NULL)
    return NULL;
  if (self->twin != NULL)
    /* Translators: the file of a reference kernel, and the drivers that ran it. */
    return g_strdup_printf (_ ("Compared with %s on %s."), self->twin, names);
  /* Translators: %s is the name of a device, or a list of drivers. */
  return g_strdup_printf (_ ("Compared with %s."), names);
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
      fl_text_add_sentence (text, "%s: %s", failure->driver, failure->message);
    else
      fl_text_add_sentence (text, "%s", failure->message);
  }
  if (self->lacks_simulator)
    fl_text_add_sentence (text,
                          _ ("Install oclgrind and pocl-opencl-icd, or give expected values."));
  return g_string_free (text, FALSE);
}
