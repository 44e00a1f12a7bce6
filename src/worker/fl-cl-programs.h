/* The worker's programs, and their kernels. */
#pragma once

#include "fl-cl-pending.h"

/* Each serves the request of its name. */
void fl_cl_program_build (GVariant *body, FlPending *pending);
void fl_cl_program_build_il (GVariant *body, FlPending *pending);
void fl_cl_program_compile (GVariant *body, FlPending *pending);
void fl_cl_program_link (GVariant *body, FlPending *pending);
void fl_cl_program_describe (GVariant *body, FlPending *pending);
void fl_cl_program_release (GVariant *body, FlPending *pending);

/* The program owns the result, which is NULL after a failure. */
cl_kernel fl_cl_program_find_kernel (guint number, const char *name, FlOutcome *outcome);
