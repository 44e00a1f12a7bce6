/* A recorded launch is plain bytes, until its kernel's signature is known. Any thread may call
 * this. */
#pragma once

#include "fl-signature.h"
#include "fl-test.h"

/* Gives the buffers and values of @test, which has one launch and no contents yet, their names,
 * types and rows, and makes outputs of the buffers that the kernel may write. @signatures holds the
 * kernel's, or is empty. Fails if the launch was given memory that the trace does not know. */
gboolean fl_launch_types_apply (FlTest *test, GPtrArray *signatures, GError **error);
