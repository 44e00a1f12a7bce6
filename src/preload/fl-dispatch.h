/* The real functions behind the hooks. They are recorded while the loader starts, on its thread;
 * after that any thread may look them up. */
#pragma once

/* A program may make any call, so this library knows more of OpenCL than the rest of Faultline. */
#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_icd.h>
#include <glib.h>

#define FL_MAX_DRIVERS 32

typedef struct _cl_icd_dispatch FlDispatch;

/* Copies the table beneath the library, when that is loaded as a layer. */
void fl_dispatch_set_layer (const FlDispatch *target, gsize size_bytes);
gboolean fl_dispatch_is_layer (void);

/* Copies a driver's table before it is hooked. FALSE if it is known, or there is no room. */
gboolean fl_dispatch_add_driver (FlDispatch *table, gsize size_bytes);
/* Gives the drivers their own tables back. */
void fl_dispatch_restore_drivers (void);

/* The functions for that object's driver. */
const FlDispatch *fl_dispatch_for (const void *object);
#define FL_REAL(function, object, ...) fl_dispatch_for (object)->function (object, ##__VA_ARGS__)

/* A list of them ends with a NULL function. */
typedef struct {
  gsize offset; /* In a dispatch table. */
  void *function;
} FlHook;

/* The compiler checks that @hook has the type of @name. */
#define FL_HOOK(name, hook)                                                                        \
  {                                                                                                \
    offsetof (FlDispatch, name), TRUE ? (hook) : (__typeof__ (((FlDispatch *) NULL)->name)) NULL   \
  }

static inline void
fl_set_status (cl_int *place_or_null, cl_int status)
{
  if (place_or_null != NULL)
    *place_or_null = status;
}

/* CL_COMPLETE, an error, or a positive status while its command is under way. */
cl_int fl_event_ask_status (cl_event event);
