/* What the programs that are captured have in common. They use the platform whose name has $DEVICE
 * in it, or else PoCL. */
#pragma once

#include <CL/cl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT 1024
#define BYTES (COUNT * sizeof (float))

static cl_device_id device;
static cl_context context;

static inline void
open_device (void)
{
  const char *wanted = getenv ("DEVICE");
  cl_platform_id platforms[8];
  cl_uint count = 0;

  clGetPlatformIDs (8, platforms, &count);
  for (cl_uint i = 0; i < count && i < 8; i++) {
    char name[256] = "";

    clGetPlatformInfo (platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL);
    if (strstr (name, wanted != NULL ? wanted : "Portable") != NULL)
      clGetDeviceIDs (platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  }
  context = clCreateContext (NULL, 1, &device, NULL, NULL, NULL);
}

static inline cl_program
build (const char *source, const char *options)
{
  cl_program built = clCreateProgramWithSource (context, 1, &source, NULL, NULL);

  if (clBuildProgram (built, 1, &device, options, NULL, NULL) != CL_SUCCESS)
    exit (1);
  return built;
}

/* Fills @values with 0, 1, 2… */
static inline float *
count_up (float *values, int count)
{
  for (int i = 0; i < count; i++)
    values[i] = (float) i;
  return values;
}

/* Either buffer may be NULL if the kernel takes fewer. */
static inline cl_kernel
make_kernel (cl_program from, const char *name, cl_mem first, cl_mem second)
{
  cl_kernel kernel = clCreateKernel (from, name, NULL);

  if (first != NULL)
    clSetKernelArg (kernel, 0, sizeof (cl_mem), &first);
  if (second != NULL)
    clSetKernelArg (kernel, 1, sizeof (cl_mem), &second);
  return kernel;
}

/* @after may be NULL. */
static inline cl_event
launch (cl_command_queue queue, cl_kernel kernel, size_t items, cl_event after)
{
  cl_event done = NULL;

  clEnqueueNDRangeKernel (queue, kernel, 1, NULL, &items, NULL, after != NULL,
                          after != NULL ? &after : NULL, &done);
  return done;
}

/* Reads all of the buffer, and prints the sum of its floats. */
static inline void
print_sum (cl_command_queue queue, cl_mem buffer)
{
  float values[COUNT] = { 0 };
  double sum = 0;

  clFinish (queue);
  clEnqueueReadBuffer (queue, buffer, CL_TRUE, 0, BYTES, values, 0, NULL, NULL);
  for (int i = 0; i < COUNT; i++)
    sum += values[i];
  printf ("%.9g\n", sum);
}
