#pragma once

#include "fl-cl.h"

/* Starts one request and leaves it pending. @body has the request's type. */
void fl_execute (FlRequest request, guint32 serial, GVariant *body);
