/* Moving bytes to, from and between memory objects. Each function serves one request. */
#pragma once

#include "fl-cl-pending.h"

/* Through the shared pool. */
void fl_cl_write (GVariant *body, FlPending *pending);
void fl_cl_read (GVariant *body, FlPending *pending);

/* In the messages, for FL_REQUEST_SEND and FL_REQUEST_FETCH. */
void fl_cl_write_piece (GVariant *body, FlPending *pending);
void fl_cl_read_piece (GVariant *body, FlPending *pending);

void fl_cl_fill (GVariant *body, FlPending *pending);

/* Between two buffers, or between a whole image and a buffer. */
void fl_cl_copy (GVariant *body, FlPending *pending);
