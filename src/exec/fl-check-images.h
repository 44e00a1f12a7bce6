/* Says in words why a device cannot have a case's images, or a kernel its image or sampler. What
 * the device lacks is FL_ERROR_UNSUPPORTED, and what OpenCL forbids is FL_ERROR_INPUT. */
#pragma once

#include "fl-signature.h"
#include "fl-worker.h"

/* What can be told from the device's limits. */
gboolean fl_check_image_needs (const FlCase *work, const FlDeviceInfo *device, GError **error);

/* For a sampler, or a memory object that is or is given as an image. @slot may be NULL. */
gboolean fl_check_image_argument (const FlCase *work, const FlLaunch *launch, guint index,
                                  const FlSlot *slot, GError **error);

/* What the case's launches do with its memory object @index, which is an image. */
FlImageAccess fl_case_find_image_access (const FlCase *work, GPtrArray *signatures, guint index);

/* Asks the driver whether it has the image's format. Call it on the worker's thread. */
gboolean fl_check_image_format (FlWorker *worker, const FlDeviceInfo *device, const FlBuffer *image,
                                FlImageAccess access, GError **error);
