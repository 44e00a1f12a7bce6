/* Setting a kernel's arguments and enqueueing it. */
#pragma once

#include "fl-cl-pending.h"

/* Serves FL_REQUEST_LAUNCH. */
void fl_cl_launch (GVariant *body, FlPending *pending);
