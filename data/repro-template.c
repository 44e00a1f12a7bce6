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
/* IF SPIRV */
#include <dlfcn.h>
#include <sys/stat.h>
/* END */
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Numbers of one type in a cell: the whole of a vector, a field of a struct, or a packed channel.
 */
struct field {
  const char *name;           /* NULL if it is the whole cell */
  char kind;                  /* 'f' floating, 'i' signed, 'u' unsigned */
  size_t size, offset, lanes; /* of one number; in the cell; how many */
  int shift, bits;            /* of a packed channel */
};

struct buffer {
  const char *name;
  size_t size, count; /* of an element, and of elements */
  size_t cell;        /* bytes; those that belong to no field are padding */
  const struct field *fields;
  size_t guard;    /* bytes of poison on each side, where a stray write would show */
  cl_ulong poison; /* also fills a buffer that has no input */
  const char *input, *expected, *low, *high; /* .npy files, or NULL */
  int alternatives;   /* low and high are the only other right values, not bounds */
  int exact_integers; /* the tolerance is for floats only */
  double ulp, absolute, relative;
  cl_mem memory;                 /* NULL for an image that is not made from a buffer */
                                 /* IF IMAGES */
  cl_mem_object_type image_type; /* 0 for a plain buffer */
  cl_image_format format;
  size_t region[3], row_pitch;
  int from_buffer, is_input;
  cl_mem image, copy;
  /* END */
};

struct source {
  const char *file, *options;
};

struct program {
  const struct source *sources;
  const char *link_options; /* if there are any, the sources are compiled apart and linked */
  int is_spirv;
  cl_program built;
};

/* THE CASE */

static cl_context context;
static cl_command_queue queue;
static cl_device_id device;
static cl_kernel kernel;
static cl_uint next_argument;
static cl_int status;
static const size_t n_buffers = sizeof buffers / sizeof *buffers;

static void
stop (const char *why, int code)
{
  printf ("%s\n", why);
  fflush (stdout);
  _exit (code);
}
static void
on_signal (int number)
{
  stop (number == SIGALRM ? "It hung." : "It crashed.", 1);
}

static void
check (cl_int result, const char *call)
{
  if (result != CL_SUCCESS) {
    printf ("%s failed with %d. ", call, result);
    stop ("", result == CL_OUT_OF_RESOURCES ? 1 : 2);
  }
}

/* The last bytes of a file, which for a .npy are its values; or all of it. */
static char *
load (const char *path, size_t size)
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

static cl_device_id
find_device (const char *wanted)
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
      if (strcasestr (name[0], wanted) || strcasestr (name[1], wanted) ||
          strcasestr (name[2], wanted)) {
        printf ("%s (%s)\n", name[0], name[1]);
        return devices[d];
      }
    }
  }
  return NULL;
}

static void
check_build (cl_int result, cl_program program)
{
  static char log[65536];

  if (result != CL_SUCCESS) {
    printf ("The build failed with %d. ", result);
    if (program)
      clGetProgramBuildInfo (program, device, CL_PROGRAM_BUILD_LOG, sizeof log - 1, log, NULL);
    stop (log, 2);
  }
}

static cl_program
create_program (const char *file)
{
  const char *source = load (file, 0);
  cl_program program = clCreateProgramWithSource (context, 1, &source, NULL, &status);

  check (status, "clCreateProgramWithSource");
  return program;
}

/* IF LINKING */
static cl_program
compile_and_link (const struct program *p)
{
  cl_program parts[1024], linked;
  cl_uint count = 0;

  for (const struct source *s = p->sources; s->file && count < 1024; s++) {
    parts[count] = create_program (s->file);
    check_build (clCompileProgram (parts[count], 1, &device, s->options, 0, NULL, NULL, NULL, NULL),
                 parts[count]);
    count++;
  }
  linked = clLinkProgram (context, 1, &device, p->link_options, count, parts, NULL, NULL, &status);
  check_build (status, linked);
  return linked;
}

/* END */
/* IF SPIRV */
/* An OpenCL 1.2 loader has no clCreateProgramWithIL, so it is looked up. */
static cl_program
create_from_spirv (const char *file)
{
  cl_program (*create) (cl_context, const void *, size_t, cl_int *), program;
  const char *module = load (file, 0);
  cl_platform_id platform;
  struct stat facts;

  clGetDeviceInfo (device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
  *(void **) &create =
      clGetExtensionFunctionAddressForPlatform (platform, "clCreateProgramWithILKHR");
  if (!create)
    *(void **) &create = dlsym (RTLD_DEFAULT, "clCreateProgramWithIL");
  if (!create || stat (file, &facts))
    stop ("This driver takes no SPIR-V.", 2);
  program = create (context, module, facts.st_size, &status);
  check (status, "clCreateProgramWithIL");
  return program;
}

/* END */
static cl_program
build (const struct program *p)
{
  cl_program program = NULL;

  /* IF LINKING */
  if (p->link_options)
    return compile_and_link (p);
  /* END */
  /* IF SPIRV */
  if (p->is_spirv)
    program = create_from_spirv (p->sources->file);
  /* END */
  if (!p->is_spirv)
    program = create_program (p->sources->file);
  check_build (clBuildProgram (program, 1, &device, p->sources->options, NULL, NULL), program);
  return program;
}

/* IF IMAGES */
static const size_t origin[3];

static void
create_image (struct buffer *b)
{
  cl_image_desc description = { .image_type = b->image_type,
                                .image_width = b->region[0],
                                .image_height = b->region[1],
                                .image_depth = b->region[2],
                                .image_row_pitch = b->row_pitch };

  description.image_array_size = b->region[b->image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 1 : 2];
  description.buffer = b->memory;
  b->image = clCreateImage (context, CL_MEM_READ_WRITE, &b->format, &description, NULL, &status);
  /* Some formats can only be read, or only written. */
  if (status == CL_IMAGE_FORMAT_NOT_SUPPORTED)
    b->image = clCreateImage (context, b->is_input ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY,
                              &b->format, &description, NULL, &status);
  check (status, "clCreateImage");
}

/* END */
static void
transfer (struct buffer *b, char *data, size_t size, int to_device)
{
  /* IF IMAGES */
  if (b->image_type && !b->from_buffer) {
    if (!b->image)
      create_image (b);
    if (to_device)
      check (clEnqueueWriteImage (queue, b->image, CL_TRUE, origin, b->region, 0, 0, data, 0, NULL,
                                  NULL),
             "clEnqueueWriteImage");
    else
      check (clEnqueueReadImage (queue, b->image, CL_TRUE, origin, b->region, 0, 0, data, 0, NULL,
                                 NULL),
             "clEnqueueReadImage");
    return;
  }
  /* END */
  if (!b->memory)
    b->memory = clCreateBuffer (context, CL_MEM_READ_WRITE, size, NULL, &status);
  check (status, "clCreateBuffer");
  if (to_device)
    check (clEnqueueWriteBuffer (queue, b->memory, CL_TRUE, 0, size, data, 0, NULL, NULL),
           "clEnqueueWriteBuffer");
  else
    check (clEnqueueReadBuffer (queue, b->memory, CL_TRUE, 0, size, data, 0, NULL, NULL),
           "clEnqueueReadBuffer");
}

static void
fill (struct buffer *b)
{
  size_t size = b->size * b->count, whole = size + 2 * b->guard;
  char *data = malloc (whole), *input = b->input ? load (b->input, size) : NULL;

  for (size_t at = 0; at < whole; at += b->size)
    memcpy (data + at, &b->poison, b->size);
  if (input)
    memcpy (data + b->guard, input, size);
  transfer (b, data, whole, 1);
  free (data);
  free (input);
}

static void
begin (int program, const char *name)
{
  kernel = clCreateKernel (programs[program].built, name, &status);
  check (status, "clCreateKernel");
  next_argument = 0;
}

static void
pass (size_t size, const void *value)
{
  check (clSetKernelArg (kernel, next_argument++, size, value), "clSetKernelArg");
}

/* IF BUFFERS */
static void
pass_buffer (struct buffer *b, size_t offset, size_t size)
{
  cl_buffer_region part = { b->guard + offset, size ? size : b->size * b->count - offset };
  cl_mem memory = b->memory;

  if (part.origin > 0 || size > 0)
    memory = clCreateSubBuffer (memory, 0, CL_BUFFER_CREATE_TYPE_REGION, &part, &status);
  check (status, "clCreateSubBuffer");
  pass (sizeof memory, &memory);
}

/* END */
/* IF IMAGE_ARGUMENTS */
static void
pass_image (struct buffer *b)
{
  if (!b->image)
    create_image (b);
  pass (sizeof b->image, &b->image);
}

/* END */
/* IF COPIES */
/* A planted fault damages a copy of an image's pixels, which goes back after its launch. */
static void
pass_copy (struct buffer *b)
{
  b->copy = clCreateBuffer (context, CL_MEM_READ_WRITE, b->size * b->count, NULL, &status);
  check (status, "clCreateBuffer");
  check (clEnqueueCopyImageToBuffer (queue, b->image, b->copy, origin, b->region, 0, 0, NULL, NULL),
         "clEnqueueCopyImageToBuffer");
  pass (sizeof b->copy, &b->copy);
}

static void
copy_back (struct buffer *b)
{
  check (clEnqueueCopyBufferToImage (queue, b->copy, b->image, 0, origin, b->region, 0, NULL, NULL),
         "clEnqueueCopyBufferToImage");
  clReleaseMemObject (b->copy);
}

/* END */
/* IF SAMPLERS */
static void
pass_sampler (cl_bool normalized, cl_addressing_mode addressing, cl_filter_mode filter)
{
  cl_sampler sampler = clCreateSampler (context, normalized, addressing, filter, &status);

  check (status, "clCreateSampler");
  pass (sizeof sampler, &sampler);
}

/* END */
static void
launch (cl_uint dimensions, const size_t *offset, const size_t *global, const size_t *local)
{
  check (clEnqueueNDRangeKernel (queue, kernel, dimensions, offset, global, local, 0, NULL, NULL),
         "clEnqueueNDRangeKernel");
  check (clFinish (queue), "clFinish");
}

static void
run (void)
{
  /* THE LAUNCHES */
}

static cl_ulong
bits_at (const struct field *f, const char *data, size_t at)
{
  cl_ulong bits = 0;

  memcpy (&bits, data + at, f->size);
  return f->bits ? bits >> f->shift & ((1u << f->bits) - 1) : bits;
}

static long double
half_size (unsigned bits)
{
  unsigned exponent = bits >> 10 & 31, fraction = bits & 1023;

  if (exponent == 31)
    return fraction ? __builtin_nanl ("") : __builtin_infl ();
  return (exponent ? (fraction + 1024.0L) * (1u << (exponent - 1)) : fraction) / (1 << 24);
}

/* A number's value; or its place among all values of its type, which counts ULP. */
static long double
number (const struct field *f, const char *data, size_t at, int as_place)
{
  union {
    cl_ulong bits;
    float f;
    double d;
  } v = { bits_at (f, data, at) };
  cl_ulong sign = (cl_ulong) 1 << (8 * f->size - 1);

  if (f->kind == 'f' && f->size == 2 && !as_place)
    return v.bits & sign ? -half_size (v.bits) : half_size (v.bits);
  if (f->kind == 'f' && !as_place)
    return f->size == 4 ? v.f : v.d;
  if (f->kind == 'u' || !(v.bits & sign))
    return v.bits;
  return f->kind == 'f' ? -(long double) (v.bits - sign) : (long double) (v.bits - sign) - sign;
}

static long double
size_of (long double x)
{
  return x < 0 ? -x : x;
}

static int
is_within_tolerance (const struct buffer *b, const struct field *f, const char *got,
                     const char *want, size_t at)
{
  long double a = number (f, got, at, 0), e = number (f, want, at, 0);

  if (b->ulp + b->absolute + b->relative == 0 || (b->exact_integers && f->kind != 'f'))
    return 0;
  if (!isfinite (a) || !isfinite (e))
    return 0;
  return size_of (number (f, got, at, 1) - number (f, want, at, 1)) <= b->ulp ||
         size_of (a - e) <= b->absolute || size_of (a - e) <= b->relative * size_of (e);
}

/* `want` has the expected values, and then the low and the high ones. */
static int
is_right (const struct buffer *b, const struct field *f, const char *got, char *const want[3],
          size_t at)
{
  cl_ulong actual = bits_at (f, got, at), expected = bits_at (f, want[0], at);
  long double a = number (f, got, at, 0);

  if (actual == expected)
    return 1;
  /* No range holds a NaN, so bounds that permit one are that NaN. */
  if (isnan (a) && b->low && !b->alternatives && actual == bits_at (f, want[1], at))
    return 1;
  /* One NaN is as good as another, but poison stands for a cell that is not written. */
  if (isnan (a))
    return isnan (number (f, want[0], at, 0)) && actual != b->poison && expected != b->poison;
  if (b->alternatives)
    return actual == bits_at (f, want[1], at) || actual == bits_at (f, want[2], at);
  if (b->low)
    return number (f, want[1], at, 0) <= a && a <= number (f, want[2], at, 0);
  return is_within_tolerance (b, f, got, want[0], at);
}

static void
print_wrong (const struct buffer *b, const struct field *f, const char *got, const char *want,
             size_t at)
{
  if (!f->name)
    printf ("%s[%zu]", b->name, at / b->size);
  else if (f->lanes == 1)
    printf ("%s[%zu].%s", b->name, at / b->cell, f->name);
  else
    printf ("%s[%zu].%s[%zu]", b->name, at / b->cell, f->name,
            (at % b->cell - f->offset) / f->size);
  printf (" is %.17Lg, and should be %.17Lg\n", number (f, got, at, 0), number (f, want, at, 0));
}

static size_t
compare (struct buffer *b)
{
  size_t size = b->size * b->count, whole = size + 2 * b->guard, wrong = 0;
  char *data = malloc (whole), *got = data + b->guard;
  char *want[3] = { b->expected ? load (b->expected, size) : NULL,
                    b->low ? load (b->low, size) : NULL, b->high ? load (b->high, size) : NULL };

  transfer (b, data, whole, 0);
  for (size_t cell = 0; want[0] && cell < size; cell += b->cell)
    for (const struct field *f = b->fields; f->kind; f++)
      for (size_t lane = 0, at = cell + f->offset; lane < f->lanes; lane++, at += f->size)
        if (!is_right (b, f, got, want, at) && wrong++ < 10)
          print_wrong (b, f, got, want[0], at);
  for (long at = -(long) b->guard; at < (long) (size + b->guard); at += b->size)
    if ((at < 0 || at >= (long) size) && memcmp (got + at, &b->poison, b->size) && wrong++ < 10)
      printf ("%s[%ld] was written, outside the buffer\n", b->name, at / (long) b->size);
  free (data), free (want[0]), free (want[1]), free (want[2]);
  return wrong;
}

int
main (int argc, char **argv)
{
  /* Rusticl hides its devices unless it is asked for them before it starts. */
  setenv ("RUSTICL_ENABLE", rusticl_drivers, 0);
  /* IF RUSTICL_FP64 */
  setenv ("RUSTICL_FEATURES", "fp64", 0);
  /* END */
  device = find_device (argc > 1 ? argv[1] : reported_device);
  if (!device && (argc > 1 || !(device = find_device (reported_platform))))
    stop ("There is no such device. Name one as the argument.", 2);
  signal (SIGALRM, on_signal), signal (SIGSEGV, on_signal), signal (SIGABRT, on_signal);

  context = clCreateContext (NULL, 1, &device, NULL, NULL, &status);
  check (status, "clCreateContext");
  queue = clCreateCommandQueue (context, device, 0, &status);
  check (status, "clCreateCommandQueue");
  for (size_t i = 0; i < sizeof programs / sizeof *programs; i++)
    programs[i].built = build (&programs[i]);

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
