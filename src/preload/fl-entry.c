/* The capture library's entry points. A loader that has layers loads it as one. Any other loads it
 * as a driver, which offers no platform but hooks the dispatch tables of the real drivers. Both
 * work whether the program links its loader or opens it with dlopen(). */
#include "fl-hooks.h"
#include "fl-icd.h"
#include "fl-launch-contents.h"
#include "fl-recorder.h"

#include <dlfcn.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#define EXPORTED __attribute__ ((visibility ("default")))

/* From cl_layer.h, which older headers lack. */
#define LAYER_API_VERSION 0x4240
#define LAYER_API_VERSION_100 100

EXPORTED cl_int clGetLayerInfo (cl_uint name, size_t room, void *value, size_t *size);
EXPORTED cl_int clInitLayer (cl_uint count, const FlDispatch *target, cl_uint *count_out,
                             const FlDispatch **table_out);
EXPORTED cl_int clInitLayerWithProperties (cl_uint count, const FlDispatch *target,
                                           cl_uint *count_out, const FlDispatch **table_out,
                                           const void *properties);
EXPORTED cl_int clDeinitLayer (void);

cl_int
clGetLayerInfo (cl_uint name, size_t room, void *value, size_t *size)
{
  if (name != LAYER_API_VERSION || (value != NULL && room < sizeof (cl_uint)))
    return CL_INVALID_VALUE;
  if (value != NULL)
    *(cl_uint *) value = LAYER_API_VERSION_100;
  if (size != NULL)
    *size = sizeof (cl_uint);
  return CL_SUCCESS;
}

cl_int
clInitLayer (cl_uint count, const FlDispatch *target, cl_uint *count_out,
             const FlDispatch **table_out)
{
  static FlDispatch table;
  gsize size_bytes = MIN (count * sizeof (gpointer), sizeof table);

  if (fl_dispatch_is_layer () || !fl_recorder_open ())
    return CL_INVALID_OPERATION;
  /* Khronos's loader comes for drivers first. It never looks at the table of an ICD 2.0 driver, so
   * only a layer sees every call. */
  fl_dispatch_restore_drivers ();
  fl_dispatch_set_layer (target, size_bytes);
  memcpy (&table, target, size_bytes);
  fl_hooks_install (&table, size_bytes);
  *count_out = size_bytes / sizeof (gpointer);
  *table_out = &table;
  return CL_SUCCESS;
}

/* Khronos's newer loaders know a layer only by this. */
cl_int
clInitLayerWithProperties (cl_uint count, const FlDispatch *target, cl_uint *count_out,
                           const FlDispatch **table_out, const void *properties)
{
  return clInitLayer (count, target, count_out, table_out);
}

/* They then unload the drivers. */
cl_int
clDeinitLayer (void)
{
  fl_launch_contents_finish ();
  return CL_SUCCESS;
}

/* A driver's table ends with the functions of its own version. */
static gsize
measure_table (cl_platform_id platform, const FlDispatch *table)
{
  char version[256] = "";

  table->clGetPlatformInfo (platform, CL_PLATFORM_VERSION, sizeof version - 1, version, NULL);
  if (strcmp (version, "OpenCL 3") >= 0)
    return offsetof (FlDispatch, clCreateImageWithProperties) + sizeof (gpointer);
  if (strcmp (version, "OpenCL 2.1") >= 0)
    return offsetof (FlDispatch, clEnqueueSVMMigrateMem);
  if (strcmp (version, "OpenCL 2") >= 0)
    return offsetof (FlDispatch, clGetKernelSubGroupInfoKHR);
  return offsetof (FlDispatch, clEnqueueBarrierWithWaitList) + sizeof (gpointer);
}

static void
hook_platform (cl_platform_id platform)
{
  FlDispatch *table = *(FlDispatch **) platform;
  gsize into_page = (uintptr_t) table % (gsize) getpagesize ();
  gsize size_bytes;

  /* An ICD 2.0 driver need not fill its table. */
  if (table->clGetPlatformInfo == NULL)
    return;
  size_bytes = measure_table (platform, table);
  if (mprotect ((char *) table - into_page, into_page + size_bytes, PROT_READ | PROT_WRITE) < 0)
    return;
  if (fl_dispatch_add_driver (table, size_bytes))
    fl_hooks_install (table, size_bytes);
}

static cl_int
list_no_platform (cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
  if (count != NULL)
    *count = 0;
  return CL_PLATFORM_NOT_FOUND_KHR;
}

/* NULL if the library is no driver. */
static clIcdGetPlatformIDsKHR_fn
open_driver (const char *path)
{
  void *library = dlopen (path, RTLD_NOW);
  void *(*find) (const char *);

  if (library == NULL)
    return NULL;
  find = dlsym (library, "clGetExtensionFunctionAddress");
  return find != NULL ? find ("clIcdGetPlatformIDsKHR") : NULL;
}

static void
hook_drivers (void)
{
  g_auto (GStrv) libraries = fl_icd_list_libraries_with (g_getenv (FL_CAPTURE_DRIVERS));

  for (guint i = 0; libraries[i] != NULL; i++) {
    clIcdGetPlatformIDsKHR_fn list = open_driver (libraries[i]);
    cl_platform_id platforms[FL_MAX_DRIVERS];
    cl_uint count = 0;

    if (list == NULL || list (FL_MAX_DRIVERS, platforms, &count) != CL_SUCCESS)
      continue;
    for (guint j = 0; j < MIN (count, FL_MAX_DRIVERS); j++)
      hook_platform (platforms[j]);
  }
}

EXPORTED void *
clGetExtensionFunctionAddress (const char *name)
{
  static gboolean begun;

  if (strcmp (name, "clIcdGetPlatformIDsKHR") != 0)
    return NULL;
  if (!begun && !fl_dispatch_is_layer ()) {
    begun = TRUE;
    if (fl_recorder_open ())
      hook_drivers ();
  }
  return list_no_platform;
}
