/* What the OpenCL layers of the tests share. The loader takes them from OPENCL_LAYERS. */
#pragma once

#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

/* Several layers may be loaded at once, and each has its own of these. */
#pragma GCC visibility push(hidden)

/* The layer or the driver beneath. */
extern const struct _cl_icd_dispatch *next;

/* Each layer defines this, to fill in the calls that it intercepts. */
void layer_install (struct _cl_icd_dispatch *own);

/* The value of an environment variable, in decimal or with 0x. */
long layer_get_number (const char *name, long fallback);

/* Where the answer to a clGet*Info() call goes. */
typedef struct {
  size_t room_bytes;
  void *value;
  size_t *size_bytes;
} Query;

cl_int layer_answer (Query query, const void *value, size_t size_bytes);
cl_int layer_answer_text (Query query, const char *text);

#define LAYER_ANSWER(query, type, value) layer_answer (query, &(type){ value }, sizeof (type))

#pragma GCC visibility pop
