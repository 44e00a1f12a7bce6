/* A shim that breaks an OpenCL driver from below. Load it with LD_PRELOAD.
 *
 *   SABOTAGE          what to do; see the calls to is_due()
 *   SABOTAGE_AFTER    how many chances to let pass first (0)
 *   SABOTAGE_TIMES    how many to take (all)
 *   SABOTAGE_KERNEL   only launches of this kernel are chances
 *   SABOTAGE_ARGUMENT, SABOTAGE_BYTE   where "flip" strikes; a negative byte counts from the end.
 *                     In an image it counts through the pixels, row after row
 *   SABOTAGE_MASK     the bits of that byte to flip (1)
 *   SABOTAGE_LIMIT    bytes that may be allocated, for "limit" and "lazy-limit"
 *   SABOTAGE_WHEN_EXISTS   there are no chances until this file exists
 *   SABOTAGE_PLATFORM only a platform with this in its name is sabotaged
 *   SABOTAGE_ONE_IN   of how many launches "flip-at-random" strikes after one (1)
 *   SABOTAGE_FOLDER   where writing fails for "full-disk", or never ends for "hang-write"
 *   PRETEND_GPU       the device claims to be a GPU with memory of its own
 *   PRETEND_CPU       it claims to be a processor
 *   PRETEND_MAX_BUFFER   the largest buffer that it admits to, in bytes
 *   PRETEND_IL        it claims to take SPIR-V, which is a header and one instruction of OpenCL C
 *   PRETEND_PTXAS     a build with argument info fails, as on NVIDIA if a kernel has no parameters
 *   PRETEND_PRELUDE   text that the compiler reads before every source
 *   PRETEND_ADDRESS_BITS   the width of addresses that the device reports
 *   SABOTAGE_OLD_TEXT, SABOTAGE_NEW_TEXT   the compiler reads the one as the other, once a source
 *   SABOTAGE_LOG      a file that gains a line for each context and build, and for each object that
 *                     is made ("+memory") or released ("-memory")
 */
#include <CL/cl.h>
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define REAL(function) ((__typeof__ (&(function))) dlsym (RTLD_NEXT, #function))
#define MAX_BUFFERS 4096
#define N_LOADS 8
#define DEVICE_IL_VERSION 0x105b
#define SPIRV_HEADER_BYTES 24

static cl_mem target;
static void *last_read;
static struct {
  cl_mem memory;
  size_t size_bytes;
  bool hollow; /* Granted, but fails at first use. */
} buffers[MAX_BUFFERS];
static size_t n_buffers;
static size_t allocated_bytes;

static long
setting (const char *name, long fallback)
{
  const char *text = getenv (name);

  return text != NULL ? strtol (text, NULL, 10) : fallback;
}

static bool is_spared;

static bool
is_mode (const char *mode)
{
  const char *chosen = getenv ("SABOTAGE");

  return !is_spared && chosen != NULL && strcmp (chosen, mode) == 0;
}

static bool
is_due (const char *mode)
{
  static long chances;
  const char *trigger = getenv ("SABOTAGE_WHEN_EXISTS");
  long taken;

  if (!is_mode (mode) || (trigger != NULL && access (trigger, F_OK) < 0))
    return false;
  taken = chances++ - setting ("SABOTAGE_AFTER", 0);
  return taken >= 0 && taken < setting ("SABOTAGE_TIMES", taken + 1);
}

static void
note (const char *event)
{
  const char *path = getenv ("SABOTAGE_LOG");
  FILE *log = path != NULL ? fopen (path, "ae") : NULL;

  if (log == NULL)
    return;
  fprintf (log, "%s\n", event);
  fclose (log);
}

/* Returns @object. */
static void *
note_made (const char *event, void *object)
{
  if (object != NULL)
    note (event);
  return object;
}

static void
hang (void)
{
  for (;;)
    pause ();
}

/* Half a second's work, on a processor that other processes keep busy meanwhile. */
static void
work_under_load (void)
{
  struct timespec start, now;
  pid_t loads[N_LOADS];
  cpu_set_t one;

  CPU_ZERO (&one);
  CPU_SET (sched_getcpu (), &one);
  sched_setaffinity (0, sizeof one, &one);
  for (int i = 0; i < N_LOADS; i++) {
    loads[i] = fork ();
    while (loads[i] == 0)
      prctl (PR_SET_PDEATHSIG, SIGKILL);
  }
  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &start);
  do
    clock_gettime (CLOCK_THREAD_CPUTIME_ID, &now);
  while ((now.tv_sec - start.tv_sec) * 1000 + (now.tv_nsec - start.tv_nsec) / 1000000 < 500);
  for (int i = 0; i < N_LOADS; i++)
    if (loads[i] > 0 && kill (loads[i], SIGKILL) == 0)
      waitpid (loads[i], NULL, 0);
}

static bool
is_in_chosen_folder (int fd)
{
  const char *folder = getenv ("SABOTAGE_FOLDER");
  char link[64], path[PATH_MAX] = "";

  if (folder == NULL)
    return false;
  snprintf (link, sizeof link, "/proc/self/fd/%d", fd);
  return readlink (link, path, sizeof path - 1) > 0 && strncmp (path, folder, strlen (folder)) == 0;
}

ssize_t
write (int fd, const void *buf, size_t n)
{
  bool chosen = is_in_chosen_folder (fd);

  if (chosen && is_due ("hang-write"))
    hang ();
  if (chosen && is_due ("full-disk")) {
    errno = ENOSPC;
    return -1;
  }
  return REAL (write) (fd, buf, n);
}

static cl_int
do_nothing (cl_command_queue queue, cl_event *event)
{
  return REAL (clEnqueueMarkerWithWaitList) (queue, 0, NULL, event);
}

static size_t
index_of (cl_mem memory)
{
  size_t index = n_buffers;

  while (index > 0 && buffers[--index].memory != memory)
    continue;
  return index;
}

static bool
is_chosen_kernel (cl_kernel kernel)
{
  const char *chosen = getenv ("SABOTAGE_KERNEL");
  char name[256] = "";

  REAL (clGetKernelInfo) (kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
  return chosen == NULL || strcmp (chosen, name) == 0;
}

static size_t
image_number (cl_mem image, cl_image_info name)
{
  size_t number = 0;

  REAL (clGetImageInfo) (image, name, sizeof number, &number, NULL);
  return number > 0 ? number : 1;
}

static void
flip_in_image (cl_command_queue queue, cl_mem image, cl_mem_object_type type)
{
  static const size_t one[3] = { 1, 1, 1 };
  size_t pixel_bytes = image_number (image, CL_IMAGE_ELEMENT_SIZE);
  size_t width = image_number (image, CL_IMAGE_WIDTH);
  size_t rows = image_number (image, type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? CL_IMAGE_ARRAY_SIZE
                                                                         : CL_IMAGE_HEIGHT);
  size_t slices = image_number (image, type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? CL_IMAGE_ARRAY_SIZE
                                                                           : CL_IMAGE_DEPTH);
  long byte = setting ("SABOTAGE_BYTE", 0);
  size_t offset = byte + (byte < 0 ? width * rows * slices * pixel_bytes : 0);
  size_t index = offset / pixel_bytes;
  size_t origin[3] = { index % width, index / width % rows, index / width / rows };
  unsigned char pixel[16] = { 0 };

  REAL (clEnqueueReadImage) (queue, image, CL_TRUE, origin, one, 0, 0, pixel, 0, NULL, NULL);
  pixel[offset % pixel_bytes] ^= setting ("SABOTAGE_MASK", 1);
  REAL (clEnqueueWriteImage) (queue, image, CL_TRUE, origin, one, 0, 0, pixel, 0, NULL, NULL);
}

static void
flip_bit (cl_command_queue queue, cl_mem memory)
{
  long byte = setting ("SABOTAGE_BYTE", 0);
  size_t offset = byte + (byte < 0 ? buffers[index_of (memory)].size_bytes : 0);
  cl_mem_object_type type = CL_MEM_OBJECT_BUFFER;
  unsigned char value = 0;

  REAL (clGetMemObjectInfo) (memory, CL_MEM_TYPE, sizeof type, &type, NULL);
  if (type != CL_MEM_OBJECT_BUFFER) {
    flip_in_image (queue, memory, type);
    return;
  }
  REAL (clEnqueueReadBuffer) (queue, memory, CL_TRUE, offset, 1, &value, 0, NULL, NULL);
  value ^= setting ("SABOTAGE_MASK", 1);
  REAL (clEnqueueWriteBuffer) (queue, memory, CL_TRUE, offset, 1, &value, 0, NULL, NULL);
}

/* As failing memory does: now and then, any bit of any buffer. */
static void
flip_at_random (cl_command_queue queue)
{
  static unsigned short dice[3];
  size_t index = 0, offset;
  unsigned char value = 0;

  dice[0] ^= (unsigned short) getpid ();

  for (size_t i = 0, seen = 0; i < n_buffers; i++)
    if (buffers[i].size_bytes > 0 &&
        nrand48 (dice) % (seen += buffers[i].size_bytes) < buffers[i].size_bytes)
      index = i;
  if (buffers[index].size_bytes == 0 || nrand48 (dice) % setting ("SABOTAGE_ONE_IN", 1) != 0)
    return;
  offset = nrand48 (dice) % buffers[index].size_bytes;
  REAL (clEnqueueReadBuffer)
  (queue, buffers[index].memory, CL_TRUE, offset, 1, &value, 0, NULL, NULL);
  value ^= 1 << nrand48 (dice) % 8;
  REAL (clEnqueueWriteBuffer)
  (queue, buffers[index].memory, CL_TRUE, offset, 1, &value, 0, NULL, NULL);
}

cl_int
clGetDeviceIDs (cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *devices,
                cl_uint *count)
{
  const char *chosen = getenv ("SABOTAGE_PLATFORM");
  char name[256] = "";

  REAL (clGetPlatformInfo) (platform, CL_PLATFORM_NAME, sizeof name, name, NULL);
  is_spared = chosen != NULL && strstr (name, chosen) == NULL;
  if (strcmp (name, "rusticl") == 0 && is_due ("hang-rusticl"))
    hang ();
  if (strcmp (name, "rusticl") == 0 && is_due ("abort-rusticl"))
    abort ();
  return REAL (clGetDeviceIDs) (platform, type, room, devices, count);
}

cl_int
clGetDeviceInfo (cl_device_id device, cl_device_info name, size_t room, void *value, size_t *size)
{
  cl_int status = REAL (clGetDeviceInfo) (device, name, room, value, size);

  if (value == NULL)
    return status;
  if (name == CL_DEVICE_TYPE && getenv ("PRETEND_GPU") != NULL)
    *(cl_device_type *) value = CL_DEVICE_TYPE_GPU;
  if (name == CL_DEVICE_HOST_UNIFIED_MEMORY && getenv ("PRETEND_GPU") != NULL)
    *(cl_bool *) value = CL_FALSE;
  if (name == CL_DEVICE_TYPE && getenv ("PRETEND_CPU") != NULL)
    *(cl_device_type *) value = CL_DEVICE_TYPE_CPU;
  if (name == CL_DEVICE_MAX_MEM_ALLOC_SIZE)
    *(cl_ulong *) value = setting ("PRETEND_MAX_BUFFER", *(long *) value);
  if (name == CL_DEVICE_ADDRESS_BITS && !is_spared)
    *(cl_uint *) value = setting ("PRETEND_ADDRESS_BITS", *(cl_uint *) value);
  if (name == DEVICE_IL_VERSION && getenv ("PRETEND_IL") != NULL && !is_spared)
    snprintf (value, room, "SPIR-V_1.0");
  if (name == CL_DEVICE_NAME && is_mode ("odd-name"))
    snprintf (value, room, "  <b>R&D</b> \"card\" \xff\n%%s ");
  if (name == CL_DEVICE_SINGLE_FP_CONFIG && is_mode ("rough-division"))
    *(cl_device_fp_config *) value &= ~CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
  return status;
}

/* Returns the strings as one, to be freed. */
static char *
join_strings (cl_uint count, const char **strings, const size_t *lengths)
{
  char *text = NULL;
  size_t size_bytes;
  FILE *stream = open_memstream (&text, &size_bytes);

  for (cl_uint i = 0; i < count; i++) {
    bool is_terminated = lengths == NULL || lengths[i] == 0;

    fwrite (strings[i], 1, is_terminated ? strlen (strings[i]) : lengths[i], stream);
  }
  fclose (stream);
  return text;
}

/* Returns what the pretended compiler reads when it is given @source, to be freed. */
static char *
alter_source (const char *source)
{
  const char *prelude = getenv ("PRETEND_PRELUDE");
  const char *old_text = getenv ("SABOTAGE_OLD_TEXT"), *new_text = getenv ("SABOTAGE_NEW_TEXT");
  const char *found = old_text != NULL && new_text != NULL ? strstr (source, old_text) : NULL;
  char *text = NULL;
  size_t size_bytes;
  FILE *stream = open_memstream (&text, &size_bytes);

  if (prelude != NULL)
    fprintf (stream, "%s\n#line 1\n", prelude);
  if (found != NULL)
    fprintf (stream, "%.*s%s%s", (int) (found - source), source, new_text,
             found + strlen (old_text));
  else
    fputs (source, stream);
  fclose (stream);
  return text;
}

cl_program
clCreateProgramWithSource (cl_context context, cl_uint count, const char **strings,
                           const size_t *lengths, cl_int *status)
{
  char *source = join_strings (count, strings, lengths);
  char *altered = alter_source (source);
  const char *chosen = is_spared ? source : altered;
  cl_program program;

  if (is_due ("hang-build"))
    hang ();
  program = REAL (clCreateProgramWithSource) (context, 1, &chosen, NULL, status);
  free (altered);
  free (source);
  return note_made ("+program", program);
}

/* OpenCL 1.2's headers do not declare it. */
cl_program clCreateProgramWithIL (cl_context context, const void *il, size_t size, cl_int *status);

cl_program
clCreateProgramWithIL (cl_context context, const void *il, size_t size, cl_int *status)
{
  const char *source = (const char *) il + SPIRV_HEADER_BYTES;
  size_t length = size - SPIRV_HEADER_BYTES;

  if (getenv ("PRETEND_IL") != NULL)
    return clCreateProgramWithSource (context, 1, &source, &length, status);
  return note_made ("+program", REAL (clCreateProgramWithIL) (context, il, size, status));
}

cl_context
clCreateContext (const cl_context_properties *properties, cl_uint count,
                 const cl_device_id *devices,
                 void (*notify) (const char *, const void *, size_t, void *), void *data,
                 cl_int *status)
{
  note ("context");
  return REAL (clCreateContext) (properties, count, devices, notify, data, status);
}

cl_int
clBuildProgram (cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                void (*notify) (cl_program, void *), void *data)
{
  note ("build");
  if (setting ("PRETEND_PTXAS", 0) && strstr (options, "-cl-kernel-arg-info") != NULL)
    return CL_BUILD_PROGRAM_FAILURE;
  return REAL (clBuildProgram) (program, count, devices, options, notify, data);
}

cl_int
clGetProgramBuildInfo (cl_program program, cl_device_id device, cl_program_build_info name,
                       size_t size, void *value, size_t *size_bytes)
{
  static const char log[] =
      "ptxas application ptx input, line 27; fatal   : Parsing error near '}': syntax error";

  if (!setting ("PRETEND_PTXAS", 0) || name != CL_PROGRAM_BUILD_LOG)
    return REAL (clGetProgramBuildInfo) (program, device, name, size, value, size_bytes);
  if (size_bytes != NULL)
    *size_bytes = sizeof log;
  if (value != NULL)
    snprintf (value, size, "%s", log);
  return CL_SUCCESS;
}

cl_int
clGetKernelArgInfo (cl_kernel kernel, cl_uint index, cl_kernel_arg_info name, size_t size,
                    void *value, size_t *size_bytes)
{
  if (setting ("PRETEND_PTXAS", 0))
    return CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
  return REAL (clGetKernelArgInfo) (kernel, index, name, size, value, size_bytes);
}

cl_program
clLinkProgram (cl_context context, cl_uint count, const cl_device_id *devices, const char *options,
               cl_uint n_objects, const cl_program *objects, void (*notify) (cl_program, void *),
               void *data, cl_int *status)
{
  note ("build");
  return note_made ("+program", REAL (clLinkProgram) (context, count, devices, options, n_objects,
                                                      objects, notify, data, status));
}

cl_int
clReleaseProgram (cl_program program)
{
  note ("-program");
  return REAL (clReleaseProgram) (program);
}

cl_kernel
clCreateKernel (cl_program program, const char *name, cl_int *status)
{
  return note_made ("+kernel", REAL (clCreateKernel) (program, name, status));
}

cl_int
clReleaseKernel (cl_kernel kernel)
{
  note ("-kernel");
  return REAL (clReleaseKernel) (kernel);
}

cl_sampler
clCreateSampler (cl_context context, cl_bool normalized, cl_addressing_mode addressing,
                 cl_filter_mode filter, cl_int *status)
{
  return note_made ("+sampler",
                    REAL (clCreateSampler) (context, normalized, addressing, filter, status));
}

cl_int
clReleaseSampler (cl_sampler sampler)
{
  note ("-sampler");
  return REAL (clReleaseSampler) (sampler);
}

cl_mem
clCreateImage (cl_context context, cl_mem_flags flags, const cl_image_format *format,
               const cl_image_desc *description, void *host, cl_int *status)
{
  return note_made ("+memory",
                    REAL (clCreateImage) (context, flags, format, description, host, status));
}

cl_mem
clCreateSubBuffer (cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type,
                   const void *region, cl_int *status)
{
  return note_made ("+memory", REAL (clCreateSubBuffer) (buffer, flags, type, region, status));
}

cl_mem
clCreateBuffer (cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *status)
{
  bool over = allocated_bytes + size > (size_t) setting ("SABOTAGE_LIMIT", 0);
  cl_mem memory;

  if (host != NULL || n_buffers == MAX_BUFFERS)
    return REAL (clCreateBuffer) (context, flags, size, host, status);
  if (is_due ("refuse-memory") || (over && is_mode ("limit"))) {
    *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return NULL;
  }
  memory = note_made ("+memory", REAL (clCreateBuffer) (context, flags, size, host, status));
  buffers[n_buffers].memory = memory;
  buffers[n_buffers].size_bytes = size;
  buffers[n_buffers].hollow = over && is_mode ("lazy-limit");
  allocated_bytes += buffers[n_buffers++].hollow ? 0 : size;
  return memory;
}

cl_int
clReleaseMemObject (cl_mem memory)
{
  size_t index = index_of (memory);

  if (buffers[index].memory == memory) {
    allocated_bytes -= buffers[index].hollow ? 0 : buffers[index].size_bytes;
    buffers[index].size_bytes = 0;
  }
  note ("-memory");
  return REAL (clReleaseMemObject) (memory);
}

cl_int
clSetKernelArg (cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
  if (index == setting ("SABOTAGE_ARGUMENT", 0) && size == sizeof (cl_mem) && value != NULL)
    memcpy (&target, value, sizeof (cl_mem));
  return REAL (clSetKernelArg) (kernel, index, size, value);
}

cl_int
clEnqueueNDRangeKernel (cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                        const size_t *offset, const size_t *global, const size_t *local,
                        cl_uint n_waits, const cl_event *waits, cl_event *event)
{
  bool chosen = is_chosen_kernel (kernel);
  size_t sizes[3] = { 0 };
  cl_int status;

  memcpy (sizes, global, dimensions * sizeof *global);
  if (chosen && is_due ("hang"))
    hang ();
  if (chosen && is_due ("slow-launch"))
    usleep (20000);
  if (chosen && is_due ("abort")) {
    fputs ("assertion failed in the driver\n", stderr);
    abort ();
  }
  if (chosen && is_due ("crowd"))
    work_under_load ();
  if (chosen && is_due ("exit"))
    _exit (0);
  if (chosen && is_due ("fail-launch"))
    return CL_OUT_OF_RESOURCES;
  if (chosen && (is_due ("skip-launch") || is_due ("skip-launch-and-fill")))
    return do_nothing (queue, event);
  if (chosen && local != NULL && sizes[0] > local[0] && is_due ("skip-last-group"))
    sizes[0] -= local[0];
  if (last_read != NULL && is_due ("scribble"))
    *(volatile char *) last_read ^= 1;
  if (is_due ("chatter"))
    for (int i = 0; i < 5000; i++)
      puts ("a kernel's printf, which must not reach the replies");

  status = REAL (clEnqueueNDRangeKernel) (queue, kernel, dimensions, offset, sizes, local, n_waits,
                                          waits, event);
  if (chosen && is_due ("flip"))
    flip_bit (queue, target);
  if (chosen && is_due ("flip-at-random"))
    flip_at_random (queue);
  return status;
}

cl_int
clEnqueueFillBuffer (cl_command_queue queue, cl_mem memory, const void *pattern,
                     size_t pattern_size, size_t offset, size_t size, cl_uint n_waits,
                     const cl_event *waits, cl_event *event)
{
  if (buffers[index_of (memory)].hollow)
    return CL_MEM_OBJECT_ALLOCATION_FAILURE;
  if (is_mode ("skip-launch-and-fill") && last_read != NULL)
    return do_nothing (queue, event);
  return REAL (clEnqueueFillBuffer) (queue, memory, pattern, pattern_size, offset, size, n_waits,
                                     waits, event);
}

cl_int
clEnqueueReadBuffer (cl_command_queue queue, cl_mem memory, cl_bool blocking, size_t offset,
                     size_t size, void *host, cl_uint n_waits, const cl_event *waits,
                     cl_event *event)
{
  last_read = host;
  if (is_due ("hang-read"))
    hang ();
  if (is_due ("skip-read"))
    return do_nothing (queue, event);
  return REAL (clEnqueueReadBuffer) (queue, memory, blocking, offset, size, host, n_waits, waits,
                                     event);
}
