/* Decides which launches to save, and notices those that are a mistake. */
#pragma once

#include "fl-dispatch.h"

cl_int fl_hook_launch (cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                       const size_t *offset, const size_t *global, const size_t *local,
                       cl_uint n_waits, const cl_event *waits, cl_event *event);
cl_int fl_hook_task (cl_command_queue queue, cl_kernel kernel, cl_uint n_waits,
                     const cl_event *waits, cl_event *event);
