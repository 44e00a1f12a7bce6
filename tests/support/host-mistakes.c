/* Makes the mistakes that its arguments name, or all. After "--fixed" it does the same work
 * rightly. */
#include "host.h"

#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

static const char *source =
    "kernel void twice (global const float *in, global float *out)\n"
    "{ int i = get_global_id (0); out[i] = 2 * in[i]; }\n"
    "kernel void fill (global float *out, float level) { out[get_global_id (0)] = level; }\n"
    "kernel void gather (global const float *in, global float *sum)\n"
    "{ int i = get_global_id (0); sum[i] += in[i]; }\n"
    "kernel void grid (global float *out)\n"
    "{ out[get_global_id (1) * 32 + get_global_id (0)] = 1; }\n"
    "kernel void total (global const float *in, global float *out)\n"
    "{ float sum = 0; if (get_global_id (0) == 0) { sum = in[1] + in[2]; out[0] = sum; } }\n";

static cl_program program;
static cl_command_queue queue;
static bool is_fixed;
static float ramp[COUNT];

static cl_mem
make_buffer (cl_mem_flags flags, float *values)
{
  return clCreateBuffer (context, flags, BYTES, values, NULL);
}

static cl_mem
make_input (void)
{
  return make_buffer (CL_MEM_COPY_HOST_PTR, ramp);
}

/* Returns the output. */
static cl_mem
run (const char *name, cl_mem input, cl_mem output)
{
  launch (queue, make_kernel (program, name, input, output), COUNT, NULL);
  return output;
}

static cl_kernel
make_fill (cl_mem output)
{
  cl_kernel kernel = make_kernel (program, "fill", output, NULL);

  clSetKernelArg (kernel, 1, sizeof (float), &(float){ 3 });
  return kernel;
}

/* Rightly done, the wrong size is only tried. */
static void
argument_size (void)
{
  cl_mem output = make_input ();
  cl_kernel kernel = make_kernel (program, "fill", output, NULL);

  if (clSetKernelArg (kernel, 1, sizeof (double), &(double){ 1.7 }) != CL_SUCCESS && is_fixed)
    clSetKernelArg (kernel, 1, sizeof (float), &(float){ 1.7f });
  launch (queue, kernel, COUNT, NULL);
  print_sum (queue, output);
}

static void
call_failed (void)
{
  clEnqueueWriteBuffer (queue, make_input (), CL_TRUE, is_fixed ? 0 : 4, BYTES, ramp, 0, NULL,
                        NULL);
}

static void
early_reuse (void)
{
  static float batch[COUNT];
  cl_mem input = make_buffer (0, NULL);
  cl_mem output = make_buffer (0, NULL);

  clEnqueueWriteBuffer (queue, input, CL_FALSE, 0, BYTES, count_up (batch, COUNT), 0, NULL, NULL);
  run ("twice", input, output);
  if (!is_fixed)
    batch[COUNT / 2] = -1;
  /* A later read into the same array is no mistake. */
  clEnqueueReadBuffer (queue, output, CL_TRUE, 0, BYTES, batch, 0, NULL, NULL);
}

static bool
has_watchpoints (void)
{
  struct perf_event_attr counter = { .type = PERF_TYPE_BREAKPOINT,
                                     .size = sizeof counter,
                                     .bp_type = HW_BREAKPOINT_RW,
                                     .bp_addr = (size_t) &is_fixed,
                                     .bp_len = 1,
                                     .exclude_kernel = 1,
                                     .exclude_hv = 1 };
  int fd = (int) syscall (SYS_perf_event_open, &counter, 0, -1, -1, 0);

  return fd >= 0 && close (fd) == 0;
}

/* Where the system forbids watchpoints, the result is used in a way that shows without one. */
static void
early_use (void)
{
  static float result[COUNT];
  bool passes_on = !has_watchpoints ();
  cl_event arrived;
  double sum = 0;

  clEnqueueReadBuffer (queue, run ("twice", make_input (), make_buffer (0, NULL)), CL_FALSE, 0,
                       BYTES, result, 0, NULL, &arrived);
  if (is_fixed)
    clWaitForEvents (1, &arrived);
  if (passes_on)
    clEnqueueWriteBuffer (clCreateCommandQueue (context, device, 0, NULL), make_input (), CL_TRUE,
                          0, BYTES, result, 0, NULL, NULL);
  for (int i = 0; i < COUNT; i++)
    sum += result[i];
  clFinish (queue);
  printf ("%.9g\n", sum);
}

static void
missing_event (void)
{
  cl_command_queue unordered =
      clCreateCommandQueue (context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
  cl_mem middle = make_input ();
  cl_mem output = make_buffer (0, NULL);
  cl_event filled = launch (unordered, make_fill (middle), COUNT, NULL);

  launch (unordered, make_kernel (program, "twice", middle, output), COUNT,
          is_fixed ? filled : NULL);
  print_sum (unordered, output);
}

/* Two queues may share a buffer, if each keeps to its half. */
static void
two_queues (void)
{
  cl_command_queue other = clCreateCommandQueue (context, device, 0, NULL);
  cl_mem shared = make_input ();

  launch (queue, make_fill (shared), COUNT / 2, NULL);
  clEnqueueWriteBuffer (other, shared, CL_TRUE, is_fixed ? BYTES / 2 : BYTES / 4, BYTES / 2, ramp,
                        0, NULL, NULL);
  print_sum (queue, shared);
}

static void
mapped_in_use (void)
{
  cl_mem input = make_input ();
  float *values =
      clEnqueueMapBuffer (queue, input, CL_TRUE, CL_MAP_WRITE, 0, BYTES, 0, NULL, NULL, NULL);

  values[3] = 7;
  if (is_fixed)
    clEnqueueUnmapMemObject (queue, input, values, 0, NULL, NULL);
  print_sum (queue, run ("twice", input, make_buffer (0, NULL)));
}

static void
host_pointer_changed (void)
{
  static float values[COUNT];
  cl_mem input = make_buffer (CL_MEM_USE_HOST_PTR, count_up (values, COUNT));

  print_sum (queue, run ("twice", input, make_buffer (0, NULL)));
  values[5] = -1;
  if (is_fixed)
    clEnqueueWriteBuffer (queue, input, CL_TRUE, 0, BYTES, values, 0, NULL, NULL);
  print_sum (queue, run ("twice", input, make_buffer (0, NULL)));
}

static void
host_pointer_shared (void)
{
  static float values[2][COUNT];
  cl_mem input = make_buffer (CL_MEM_USE_HOST_PTR, count_up (values[0], COUNT));

  print_sum (queue, run ("twice", input, make_buffer (CL_MEM_USE_HOST_PTR, values[is_fixed])));
}

static void
host_pointer_unmapped (void)
{
  static float values[COUNT];
  cl_mem output = run ("twice", make_input (), make_buffer (CL_MEM_USE_HOST_PTR, values));

  if (is_fixed)
    clEnqueueMapBuffer (queue, output, CL_TRUE, CL_MAP_READ, 0, BYTES, 0, NULL, NULL, NULL);
  clFinish (queue);
  printf ("%g\n", values[COUNT - 1]);
}

static void
read_only_written (void)
{
  print_sum (queue,
             run ("twice", make_input (), make_buffer (is_fixed ? 0 : CL_MEM_READ_ONLY, NULL)));
}

static void
write_only_read (void)
{
  cl_mem_flags access = is_fixed ? CL_MEM_READ_WRITE : CL_MEM_WRITE_ONLY;

  print_sum (queue,
             run ("gather", make_input (), make_buffer (access | CL_MEM_COPY_HOST_PTR, ramp)));
}

static void
unused_dimension (void)
{
  cl_mem output = make_buffer (0, NULL);
  const size_t sizes[] = { is_fixed ? COUNT : 32, is_fixed ? 1 : 32 };

  clEnqueueNDRangeKernel (queue, make_fill (output), 2, NULL, sizes, NULL, 0, NULL, NULL);
  print_sum (queue, output);
}

static void
missing_dimension (void)
{
  cl_mem output = make_buffer (0, NULL);
  const size_t sizes[] = { 32, 32 };

  clEnqueueNDRangeKernel (queue, make_kernel (program, "grid", output, NULL), is_fixed ? 2 : 1,
                          NULL, sizes, NULL, 0, NULL, NULL);
  print_sum (queue, output);
}

/* Rightly done, it is a kernel that is meant for one. */
static void
one_work_item (void)
{
  cl_mem output = make_buffer (0, NULL);
  float values[COUNT];

  launch (queue, make_kernel (program, is_fixed ? "total" : "twice", make_input (), output), 1,
          NULL);
  clEnqueueReadBuffer (queue, output, CL_TRUE, 0, BYTES, values, 0, NULL, NULL);
}

static void
unwritten_input (void)
{
  cl_mem sum = make_buffer (0, NULL);

  if (is_fixed)
    clEnqueueFillBuffer (queue, sum, &(float){ 0 }, sizeof (float), 0, BYTES, 0, NULL, NULL);
  print_sum (queue, run ("gather", make_input (), sum));
}

static void
short_read (void)
{
  float values[COUNT];

  clEnqueueReadBuffer (queue, run ("twice", make_input (), make_buffer (0, NULL)), CL_TRUE, 0,
                       is_fixed ? BYTES : COUNT, values, 0, NULL, NULL);
}

int
main (int argc, char **argv)
{
  static const struct {
    const char *name;
    void (*make) (void);
  } mistakes[] = {
    { "argument-size", argument_size },
    { "call-failed", call_failed },
    { "early-reuse", early_reuse },
    { "early-use", early_use },
    { "missing-event", missing_event },
    { "two-queues", two_queues },
    { "mapped-in-use", mapped_in_use },
    { "host-pointer-changed", host_pointer_changed },
    { "host-pointer-shared", host_pointer_shared },
    { "host-pointer-unmapped", host_pointer_unmapped },
    { "read-only-written", read_only_written },
    { "write-only-read", write_only_read },
    { "unused-dimension", unused_dimension },
    { "missing-dimension", missing_dimension },
    { "one-work-item", one_work_item },
    { "unwritten-input", unwritten_input },
    { "short-read", short_read },
  };
  cl_uint n_gpus;

  is_fixed = argc > 1 && strcmp (argv[1], "--fixed") == 0;
  open_device ();
  /* Probing for devices is no mistake. */
  clGetDeviceIDs (NULL, CL_DEVICE_TYPE_CUSTOM, 0, NULL, &n_gpus);
  queue = clCreateCommandQueue (context, device, 0, NULL);
  program = build (source, "");
  count_up (ramp, COUNT);

  for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
    bool is_chosen = argc == 1 + is_fixed;

    for (int j = 1; j < argc; j++)
      is_chosen |= strcmp (argv[j], mistakes[i].name) == 0;
    if (is_chosen)
      mistakes[i].make ();
  }
  return 0;
}
