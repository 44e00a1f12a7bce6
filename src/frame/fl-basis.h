/* What a frame of a user's case was compared with. It is a plain value whose strings are interned,
 * so any thread may copy it. Words are made on display, and the caller owns them. */
#pragma once

#include "fl-expected-origin.h"

typedef enum {
  FL_RECORDING_NONE,
  FL_RECORDING_MATCHED,
  FL_RECORDING_DIFFERED,
} FlRecording;

/* All zeros for a workload with its own reference. */
typedef struct {
  FlExpectedOrigin origin;

  /* From a report that has only words for its origin, or for a doubt. They are usually NULL. */
  const char *quoted_source;
  const char *quoted_doubt;

  gboolean repeats;        /* Every frame is the same run. */
  guint64 cells_unwritten; /* In one frame, by the reference. */
  FlRecording recording;
} FlBasis;

gboolean fl_basis_is_known (const FlBasis *self);

/* Whether agreement with the expected values proves nothing. */
gboolean fl_basis_is_doubted (const FlBasis *self);

/* Whether the expected values are what the CPU references made of the case itself. */
gboolean fl_basis_is_from_cpu (const FlBasis *self);

/* "Oclgrind and PoCL"; NULL if it is not known. */
char *fl_basis_describe_source (const FlBasis *self);

/* "Compared with Oclgrind and PoCL."; NULL if nothing is known to have given values. */
char *fl_basis_tell_source (const FlBasis *self);

/* NULL if there is no doubt. */
char *fl_basis_explain_doubt (const FlBasis *self);

/* Write the origin to an a{sv}, without its failures, and read it from one that may hold anything.
 */
void fl_basis_record (const FlBasis *self, GVariantBuilder *members);
FlBasis fl_basis_read (GVariant *members);
