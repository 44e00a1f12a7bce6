/* What a whole-number argument is for, to judge by its name, and the value that follows from that.
 * Any thread may call these. */
#pragma once

#include "fl-draft.h"
#include "fl-signature.h"

typedef enum {
  FL_SCALAR_OTHER,
  FL_SCALAR_START,
  FL_SCALAR_REPEATS,
  FL_SCALAR_BINS,
  FL_SCALAR_RADIUS,
  FL_SCALAR_WINDOW, /* The side of a filter. */
  FL_SCALAR_FEW,    /* Channels of a pixel, or elements for each work-item. */
  FL_SCALAR_GROUP_SIDE,
  FL_SCALAR_GROUPS,
  FL_SCALAR_END,

  /* From here on, it states the size of the data. */
  FL_SCALAR_COUNT,
  FL_SCALAR_PITCH,
  FL_SCALAR_WIDTH,
  FL_SCALAR_HEIGHT,
  FL_SCALAR_DEPTH,
  FL_SCALAR_SIDES, /* A vector of the last three. */
} FlScalarRole;

static inline gboolean
fl_scalar_role_is_size (FlScalarRole self)
{
  return self >= FL_SCALAR_COUNT;
}

/* A whole number or a vector of them that a kernel takes by value, alone or in a struct. */
typedef struct {
  guint argument;
  const FlField *field; /* Or NULL. */
  FlType type;
  FlScalarRole role;
} FlScalar;

/* The caller owns the array of FlScalar. */
GArray *fl_signature_list_scalars (const FlSignature *signature);

/* Of any name in that kernel, such as a buffer's. */
FlScalarRole fl_signature_find_role (const FlSignature *signature, const char *name);

/* Whether it takes a width or a height. */
gboolean fl_signature_takes_side (const FlSignature *signature);

guint64 fl_scalar_role_get_value (FlScalarRole self, const FlExtent *extent, const FlLaunch *launch,
                                  guint lane);

double fl_scalar_get (const FlScalar *self, const FlLaunch *launch, guint lane);
void fl_scalar_set_all (const FlScalar *self, FlLaunch *launch, double value);
void fl_scalar_follow_role (const FlScalar *self, FlLaunch *launch, const FlExtent *extent);

/* Whether @launch has a value there with room for it, which the above need. */
gboolean fl_scalar_suits (const FlScalar *self, const FlLaunch *launch);

gboolean fl_scalar_is_guessed (const FlScalar *self, const FlSignature *signature,
                               const FlDraft *draft);
