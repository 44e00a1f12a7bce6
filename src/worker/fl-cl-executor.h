/* Hands each request to the code that serves it. The worker knows nothing of cases, nor of right
 * and wrong results. */
#pragma once

#include "fl-cl.h"

/* Starts one request and leaves it pending. @body has the request's type. */
void fl_execute (FlRequest request, guint32 serial, GVariant *body);
