/* How far each output may be from its expected value because of what OpenCL leaves open about
 * images. It is measured: a CPU reference runs the case again with those errors made on purpose.
 * This waits for a worker, on the calling thread. */
#pragma once

#include "fl-cpu-references.h"
#include "fl-image-variants.h"
#include "fl-test.h"

typedef struct {
  const FlCase *work;                /* The case in the suspect's dialect. */
  const FlCpuReferences *references; /* They have run that. */
  FlImageFreedoms freedoms;          /* Those to allow for. */
  FlWaitOptions wait;

  /* Optional. The measuring stops as soon as these outputs are within the bounds. */
  const FlReadback *suspect;
} FlImageAllowanceOptions;

/* Whether @suspect has wrong cells, in a case that has such freedoms. */
gboolean fl_image_allowance_is_needed (const FlTest *test, const FlReadback *suspect);

/* A test like @test, which has expected values, with bounds around them for each output that has
 * none yet. The caller owns it. */
FlTest *fl_image_allowance_add (const FlTest *test, const FlImageAllowanceOptions *options,
                                GError **error);
