/* Where expected values came from, and whether they can be trusted. It is a plain value whose
 * strings are interned, so any thread may copy it. Words are made from it on display. */
#pragma once

#include <glib.h>

#define FL_MAX_CPU_REFERENCES 3

typedef enum {
  FL_ORIGIN_NONE,
  FL_ORIGIN_FILE,
  FL_ORIGIN_CPU_REFERENCES,
  FL_ORIGIN_DEVICE, /* One that the user chose. */
} FlOriginKind;

/* Why agreement with them proves nothing. */
typedef enum {
  FL_ORIGIN_TRUSTED,
  FL_ORIGIN_SAME_DEVICE,
  FL_ORIGIN_SAME_DRIVER,
  FL_ORIGIN_DIVIDED,
  FL_ORIGIN_NO_RESULT,
  FL_ORIGIN_NO_IMAGE_ALLOWANCE,
} FlOriginDoubt;

typedef struct {
  const char *driver;  /* NULL if it is no one driver's. */
  const char *message; /* In the language of the run. */
} FlOriginFailure;

typedef struct {
  FlOriginKind kind;
  const char *names[FL_MAX_CPU_REFERENCES + 1]; /* The drivers or the device; ends with NULL. */
  const char *twin;                             /* The second case that they ran, or NULL. */

  FlOriginDoubt doubt;
  guint n_failures;
  FlOriginFailure failures[FL_MAX_CPU_REFERENCES + 1];
  gboolean lacks_simulator;
} FlExpectedOrigin;

/* @driver may be NULL. */
void fl_expected_origin_add_failure (FlExpectedOrigin *self, const char *driver,
                                     const GError *error);

/* "Compared with Oclgrind and PoCL."; NULL if nothing gave values. */
char *fl_expected_origin_tell (const FlExpectedOrigin *self);

/* "Oclgrind and PoCL", as the value of a field; empty if nothing gave values. */
char *fl_expected_origin_describe (const FlExpectedOrigin *self);

/* Sentences, or NULL if there is no doubt. The failures' own messages cannot be translated again,
 * so leave @with_failures off for a language other than that of the run. */
char *fl_expected_origin_explain_doubt (const FlExpectedOrigin *self, gboolean with_failures);
