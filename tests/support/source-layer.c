/* An OpenCL layer that appends each program to the file that SOURCE_LOG names: its source, a NUL,
 * its options and a NUL. The driver builds a stand-in, so the first launch fails. */
#include "layer.h"

#include <stdio.h>
#include <stdlib.h>

static void
append (const char *text)
{
  FILE *log = fopen (getenv ("SOURCE_LOG"), "ae");

  if (log == NULL)
    abort ();
  fprintf (log, "%s%c", text, '\0');
  fclose (log);
}

static cl_program
create_program (cl_context context, cl_uint count, const char **strings, const size_t *lengths,
                cl_int *status)
{
  const char *stand_in = "kernel void stand_in (void) {}";

  append (strings[0]);
  return next->clCreateProgramWithSource (context, 1, &stand_in, NULL, status);
}

static cl_int
build_program (cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
               void (*notify) (cl_program, void *), void *data)
{
  append (options);
  return next->clBuildProgram (program, count, devices, "", notify, data);
}

void
layer_install (struct _cl_icd_dispatch *own)
{
  own->clCreateProgramWithSource = create_program;
  own->clBuildProgram = build_program;
}
