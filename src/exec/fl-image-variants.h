/* What OpenCL leaves open about images, and variants of a case that choose it differently. Any
 * thread may call these. */
#pragma once

#include "fl-case.h"

typedef enum {
  FL_IMAGE_FREEDOM_CONVERSION = 1 << 0, /* Between floats and normalized or half channels. */
  FL_IMAGE_FREEDOM_FILTERING = 1 << 1,  /* Linear filtering, and normalized coordinates. */
} FlImageFreedoms;

/* Those that may touch its results. */
FlImageFreedoms fl_case_find_image_freedoms (const FlCase *work);

/* Whether some linear sampler has no addressing mode. Oclgrind 21.10 gives wrong values for one. */
gboolean fl_case_filters_without_addressing (const FlCase *work);

/* Makes write_imagef() round to the nearest, on any driver. */
void fl_case_round_image_writes (FlCase *work);

/* These make the case err in its use of images as far as OpenCL permits, and return FALSE if it
 * cannot be rewritten. Each turn errs in other directions. In the first two, all conversions err
 * upwards and then downwards. */
gboolean fl_case_vary_conversions (FlCase *work, guint turn);
gboolean fl_case_vary_filtering (FlCase *work, guint turn);
