/* An OpenCL layer that builds nothing, and appends each program to the file that SOURCE_LOG names:
 * its options, a NUL, its source and a NUL. */
#include "layer.h"

#include <stdio.h>
#include <stdlib.h>

static cl_int
build_program (cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
               void (*notify) (cl_program, void *), void *data)
{
  static char source[1 << 20];
  FILE *log = fopen (getenv ("SOURCE_LOG"), "ae");

  if (log == NULL)
    abort ();
  next->clGetProgramInfo (program, CL_PROGRAM_SOURCE, sizeof source, source, NULL);
  fprintf (log, "%s%c%s%c", options, '\0', source, '\0');
  fclose (log);
  return CL_BUILD_PROGRAM_FAILURE;
}

void
layer_install (struct _cl_icd_dispatch *own)
{
  own->clBuildProgram = build_program;
}
