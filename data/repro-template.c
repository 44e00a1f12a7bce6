/* Reproduces a wrong result of an OpenCL device. Written by Faultline; free of any copyright.
 *
 *   cc repro.c -o repro -lOpenCL
 *   ./repro [DEVICE]     in this folder; DEVICE is part of a device's or a platform's name
 *
 * Exit status: 1 if the fault shows, 0 if it does not, 2 if the kernel could not be run.
 */
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct buffer {
  const char *name;
  char kind;            /* 'f' floating, 'i' signed, 'u' unsigned */
  size_t size, count;   /* of an element, and of elements */
  size_t guard;         /* bytes of poison on each side, where a stray write would show */
  cl_ulong poison;      /* also fills a buffer that has no input */
  const char *input, *expected, *low, *high; /* .npy files, or NULL */
  int alternatives;     /* low and high are the only other right values, not bounds */
  int padded;           /* every fourth element means nothing */
  double ulp, absolute, relative;
  cl_mem memory;
};

/* THE CASE */

static cl_context context;
static cl_command_queue queue;
static cl_program program;
static cl_kernel kernel;
static cl_uint next_argument;
static cl_int status;

static void stop (const char *why, int code) { printf ("%s\n", why); fflush (stdout); _exit (code); }
static void on_signal (int number) { stop (number == SIGALRM ? "It hung." : "It crashed.", 1); }

static void check (cl_int result, const char *call)
{
  if (result != CL_SUCCESS) {
    printf ("%s failed with %d. ", call, result);
    stop ("", result == CL_OUT_OF_RESOURCES ? 1 : 2);
  }
}

/* The last bytes of a file, which for a .npy are its values; or all of it. */
static char *load (const char *path, size_t size)
{
  FILE *file = fopen (path, "rb");
  if (!file || fseek (file, 0, SEEK_END))
    stop ("Run this in the folder that the report was unpacked into.", 2);
  size = size ? size : (size_t) ftell (file);
  char *data = calloc (size + 1, 1);
  if (fseek (file, -(long) size, SEEK_END) || fread (data, 1, size, file) != size)
    stop ("A data file is too short.", 2);
  fclose (file);
  return data;
}

static cl_device_id find_device (const char *wanted)
{
  cl_platform_id platforms[16];
  cl_device_id devices[16];
  cl_uint n_platforms = 0, n_devices;
  char name[3][512];

  clGetPlatformIDs (16, platforms, &n_platforms);
  for (cl_uint p = 0; p < n_platforms && p < 16; p++) {
    if (clGetDeviceIDs (platforms[p], CL_DEVICE_TYPE_ALL, 16, devices, &n_devices) != CL_SUCCESS)
      continue;
    for (cl_uint d = 0; d < n_devices && d < 16; d++) {
      memset (name, 0, sizeof name);
      clGetDeviceInfo (devices[d], CL_DEVICE_NAME, sizeof name[0], name[0], NULL);
      clGetPlatformInfo (platforms[p], CL_PLATFORM_NAME, sizeof name[1], name[1], NULL);
      clGetPlatformInfo (platforms[p], CL_PLATFORM_VERSION, sizeof name[2], name[2], NULL);
      if (strcasestr (name[0], wanted) || strcasestr (name[1], wanted) || strcasestr (name[2], wanted)) {
        printf ("%s (%s)\n", name[0], name[1]);
        return devices[d];
      }
    }
  }
  return NULL;
}

static void fill (struct buffer *b)
{
  size_t size = b->size * b->count, whole = size + 2 * b->guard;
  char *data = malloc (whole), *input = b->input ? load (b->input, size) : NULL;

  for (size_t at = 0; at < whole; at += b->size)
    memcpy (data + at, &b->poison, b->size);
  if (input)
    memcpy (data + b->guard, input, size);
  if (!b->memory)
    b->memory = clCreateBuffer (context, CL_MEM_READ_WRITE, whole, NULL, &status);
  check (status, "clCreateBuffer");
  check (clEnqueueWriteBuffer (queue, b->memory, CL_TRUE, 0, whole, data, 0, NULL, NULL), "clEnqueueWriteBuffer");
  free (data);
  free (input);
}

static void begin (const char *name)
{
  kernel = clCreateKernel (program, name, &status);
  check (status, "clCreateKernel");
  next_argument = 0;
}

static void pass (size_t size, const void *value)
{
  check (clSetKernelArg (kernel, next_argument++, size, value), "clSetKernelArg");
}

static void pass_buffer (struct buffer *b, size_t offset, size_t size)
{
  cl_buffer_region part = { b->guard + offset, size ? size : b->size * b->count - offset };
  cl_mem memory = b->memory;

  if (part.origin > 0 || size > 0)
    memory = clCreateSubBuffer (memory, 0, CL_BUFFER_CREATE_TYPE_REGION, &part, &status);
  check (status, "clCreateSubBuffer");
  pass (sizeof memory, &memory);
}

static void launch (cl_uint dimensions, const size_t *offset, const size_t *global, const size_t *local)
{
  check (clEnqueueNDRangeKernel (queue, kernel, dimensions, offset, global, local, 0, NULL, NULL), "clEnqueueNDRangeKernel");
  check (clFinish (queue), "clFinish");
}

static void run (void)
{
/* THE LAUNCHES */
}

/* An element as a number; or as its place among all values of its type, which counts ULP. */
static long double number (const struct buffer *b, const char *data, size_t i, int as_place)
{
  union { cl_ulong bits; float f; double d; } v = { 0 };
  cl_ulong sign = (cl_ulong) 1 << (8 * b->size - 1);

  memcpy (&v, data + i * b->size, b->size);
  if (b->kind == 'f' && b->size > 2 && !as_place)
    return b->size == 4 ? v.f : v.d;
  if (b->kind == 'u' || !(v.bits & sign))
    return v.bits;
  return b->kind == 'f' ? -(long double) (v.bits - sign) : (long double) (v.bits - sign) - sign;
}

static long double size_of (long double x) { return x < 0 ? -x : x; }

static int is_right (const struct buffer *b, const char *got, char *const want[3], size_t i)
{
  long double a = number (b, got, i, 0), e = number (b, want[0], i, 0);

  if (!memcmp (got + i * b->size, want[0] + i * b->size, b->size) || (b->padded && i % 4 == 3))
    return 1;
  if (a != a)
    return e != e && memcmp (got + i * b->size, &b->poison, b->size) != 0;
  if (b->low) {
    long double low = number (b, want[1], i, 0), high = number (b, want[2], i, 0);
    return b->alternatives ? a == low || a == high : low <= a && a <= high;
  }
  return b->ulp + b->absolute + b->relative > 0 &&
         (size_of (number (b, got, i, 1) - number (b, want[0], i, 1)) <= b->ulp ||
          size_of (a - e) <= b->absolute || size_of (a - e) <= b->relative * size_of (e));
}

static size_t compare (const struct buffer *b)
{
  size_t size = b->size * b->count, whole = size + 2 * b->guard, wrong = 0;
  char *data = malloc (whole), *got = data + b->guard;
  char *want[3] = { b->expected ? load (b->expected, size) : NULL,
                    b->low ? load (b->low, size) : NULL, b->high ? load (b->high, size) : NULL };

  check (clEnqueueReadBuffer (queue, b->memory, CL_TRUE, 0, whole, data, 0, NULL, NULL), "clEnqueueReadBuffer");
  for (size_t i = 0; want[0] && i < b->count; i++)
    if (!is_right (b, got, want, i) && wrong++ < 10)
      printf ("%s[%zu] is %.17Lg, and should be %.17Lg\n", b->name, i, number (b, got, i, 0), number (b, want[0], i, 0));
  for (long at = -(long) b->guard; at < (long) (size + b->guard); at += b->size)
    if ((at < 0 || at >= (long) size) && memcmp (got + at, &b->poison, b->size) && wrong++ < 10)
      printf ("%s[%ld] was written, outside the buffer\n", b->name, at / (long) b->size);
  free (data), free (want[0]), free (want[1]), free (want[2]);
  return wrong;
}

int main (int argc, char **argv)
{
  const size_t n_buffers = sizeof buffers / sizeof *buffers;
  const char *source = load ("kernel.cl", 0);
  cl_device_id device = find_device (argc > 1 ? argv[1] : reported_device);
  static char log[65536];

  /* Rusticl hides its CPU device unless it is asked before it starts. */
  if (!device && !getenv ("RUSTICL_ENABLE") && !setenv ("RUSTICL_ENABLE", "llvmpipe", 1))
    execv ("/proc/self/exe", argv);
  if (!device && (argc > 1 || !(device = find_device (reported_platform))))
    stop ("There is no such device. Name one as the argument.", 2);
  signal (SIGALRM, on_signal), signal (SIGSEGV, on_signal), signal (SIGABRT, on_signal);

  context = clCreateContext (NULL, 1, &device, NULL, NULL, &status);
  check (status, "clCreateContext");
  queue = clCreateCommandQueue (context, device, 0, &status);
  check (status, "clCreateCommandQueue");
  program = clCreateProgramWithSource (context, 1, &source, NULL, &status);
  if (clBuildProgram (program, 1, &device, options, NULL, NULL) != CL_SUCCESS) {
    clGetProgramBuildInfo (program, device, CL_PROGRAM_BUILD_LOG, sizeof log - 1, log, NULL);
    stop (log, 2);
  }

  for (int attempt = 1; attempt <= attempts; attempt++) {
    size_t wrong = 0;

    alarm (timeout_seconds);
    for (size_t i = 0; i < n_buffers; i++)
      fill (&buffers[i]);
    run ();
    for (size_t i = 0; i < n_buffers; i++)
      wrong += compare (&buffers[i]);
    if (wrong > 0) {
      printf ("%zu elements are wrong in attempt %d.\n", wrong, attempt);
      return 1;
    }
  }
  puts ("The result is right.");
  return 0;
}
