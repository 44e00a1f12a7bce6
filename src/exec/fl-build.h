/* Builds a case's programs in a worker, so that logs name their sources and kernels can be
 * described. Call it on the worker's thread.
 *
 * A program that does not compile or link is bad input, with the driver's log in the message. One
 * that needs what the device lacks, such as SPIR-V or half, is FL_ERROR_UNSUPPORTED. */
#pragma once

#include "fl-worker.h"

/* Each program gets its index as its number. */
gboolean fl_build_case (FlWorker *worker, const FlDeviceInfo *device, const FlCase *work,
                        GError **error);

gboolean fl_build_program (FlWorker *worker, const FlDeviceInfo *device, const FlProgram *program,
                           guint number, GError **error);

/* What can be told without a worker. */
gboolean fl_build_check_needs (const FlDeviceInfo *device, const FlProgram *program,
                               GError **error);
