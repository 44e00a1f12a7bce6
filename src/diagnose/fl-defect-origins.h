/* What a defect depends on, as far as dry runs of its launch can tell. */
#pragma once

#include "fl-defect.h"
#include "fl-dry-run.h"
#include "fl-guess-roles.h"

/* One launch. It owns nothing. */
typedef struct {
  FlDryRequest request;
  const FlDryRun *run; /* Of that request. */
  const FlSignature *signature;
  GArray *scalars;   /* FlScalar */
  FlOrigins guessed; /* Only these are asked about. */
} FlOriginSearch;

/* Whether the launch's kernel holds the defect's line. */
gboolean fl_defect_lies_in (const FlDefect *defect, const FlKernelCode *code);

/* Those of the guessed origins without which @defect might not happen. */
FlOrigins fl_defect_find_origins (const FlDefect *defect, const FlOriginSearch *search);

/* Whether it is an access before the start of its object. */
gboolean fl_defect_is_underrun (const FlDefect *defect);
