/* What OpenCL promises of each built-in function, from kernels/built-ins.txt. Any thread may call
 * this. */
#pragma once

#include <glib.h>

typedef enum {
  FL_ROLE_EXACT,
  FL_ROLE_INEXACT,
  FL_ROLE_ROOT,      /* Inexact for floats, unless the build asks for better; exact for doubles. */
  FL_ROLE_UNBOUNDED, /* OpenCL sets no bound. */
  FL_ROLE_FUSED,     /* A product and a sum, fused or not. */
  FL_ROLE_SELECTING, /* Exact; but of two zeros it may give either, like the next two. */
  FL_ROLE_EXTREME,
  FL_ROLE_CLAMP,
  FL_ROLE_MUL24,
  FL_ROLE_CONVERT,
  FL_ROLE_GLOBAL_ID,
  FL_ROLE_GROUP_ID,
  FL_ROLE_GROUP_SIZE,
  FL_ROLE_BARRIER,
  FL_ROLE_FENCE,
  FL_ROLE_LOAD,
  FL_ROLE_STORE,
  FL_ROLE_COPY,
  FL_ROLE_WAIT,
  FL_ROLE_COMPARE_SWAP,
  FL_ROLE_SWAP,
  FL_ROLE_ATOMIC_LOAD,
  FL_ROLE_ATOMIC,
  FL_ROLE_IMAGE_READ,
  FL_ROLE_IMAGE_WRITE,
  FL_N_ROLES,
} FlRole;

typedef struct {
  const char *name; /* It may end in *. */
  FlRole role;
  guint ulp;
  const char *absolute_error; /* OpenCL C, as the table describes; or empty. */
} FlBuiltIn;

/* NULL if the table does not have it. The result lasts as long as the process. */
const FlBuiltIn *fl_built_in_find (const char *name);

static inline gboolean
fl_role_is_atomic (FlRole role)
{
  return role >= FL_ROLE_COMPARE_SWAP && role <= FL_ROLE_ATOMIC;
}
