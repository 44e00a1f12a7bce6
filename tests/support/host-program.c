/* Somebody's OpenCL program, to be captured. Its argument says what it does: see main(). */
#include "host.h"

#include <pthread.h>
#include <time.h>

#define TIMED_LAUNCHES 10000

static const char *source =
    "kernel void add (global const float *a, global const float *b, global float *sum, float gain, "
    "local float *tile, global int *nothing)\n"
    "{ size_t i = get_global_id (0); *tile = 0; sum[i] = GAIN * (a[i] + b[i]) + gain; }\n"
    "kernel void spin (global volatile float *flag) { while (*flag >= 0); }\n"
    "kernel void fill (global float *out) { out[get_global_id (0)] = 1; }\n"
    "kernel void stray (global float *out) { out[get_global_id (0) << 32] = 1; }\n"
    "kernel void relax (global const float *in, global float *out, float time)\n"
    "{ size_t i = get_global_id (0); out[i] = 0.3f * in[i] + 0.7f * in[i ^ 1] + time; }\n";
static cl_program program;
static float ramp[2 * COUNT];

static cl_mem
make_buffer (cl_mem_flags flags, size_t size_bytes)
{
  return clCreateBuffer (context, flags, size_bytes,
                         flags & (CL_MEM_COPY_HOST_PTR | CL_MEM_USE_HOST_PTR) ? ramp : NULL, NULL);
}

static void
add (cl_command_queue queue, cl_mem a, cl_mem b, cl_mem sum, cl_event after)
{
  cl_kernel kernel = clCreateKernel (program, "add", NULL);

  clSetKernelArg (kernel, 0, sizeof (cl_mem), &a);
  clSetKernelArg (kernel, 1, sizeof (cl_mem), &b);
  clSetKernelArg (kernel, 2, sizeof (cl_mem), &sum);
  clSetKernelArg (kernel, 3, sizeof (float), &(float){ 0.5f });
  clSetKernelArg (kernel, 4, 64, NULL);
  clSetKernelArg (kernel, 5, sizeof (cl_mem), NULL);
  clEnqueueNDRangeKernel (queue, kernel, 1, NULL, &(size_t){ COUNT }, NULL, after != NULL,
                          after != NULL ? &after : NULL, NULL);
}

static void
print_last (cl_command_queue queue, cl_mem buffer)
{
  float value = 0;

  clEnqueueReadBuffer (queue, buffer, CL_TRUE, BYTES - sizeof value, sizeof value, &value, 0, NULL,
                       NULL);
  printf ("%g\n", value);
}

static cl_kernel
prepare (const char *name, cl_mem buffer)
{
  cl_kernel kernel = clCreateKernel (program, name, NULL);

  clSetKernelArg (kernel, 0, sizeof (cl_mem), &buffer);
  return kernel;
}

static void
use_every_kind_of_buffer (cl_command_queue queue)
{
  cl_mem whole = make_buffer (CL_MEM_COPY_HOST_PTR, 2 * BYTES), sum = make_buffer (0, BYTES),
         mapped = make_buffer (CL_MEM_ALLOC_HOST_PTR, BYTES), halves[2];
  float *values =
      clEnqueueMapBuffer (queue, mapped, CL_TRUE, CL_MAP_WRITE, 0, BYTES, 0, NULL, NULL, NULL);

  for (size_t i = 0; i < 2; i++)
    halves[i] = clCreateSubBuffer (whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                   &(cl_buffer_region){ i * BYTES, BYTES }, NULL);
  memcpy (values, ramp, BYTES);
  clEnqueueUnmapMemObject (queue, mapped, values, 0, NULL, NULL);

  add (queue, mapped, mapped, sum, NULL);
  add (queue, halves[1], sum, halves[0], NULL);
  add (queue, make_buffer (CL_MEM_USE_HOST_PTR, BYTES),
       make_buffer (CL_MEM_COPY_HOST_PTR | CL_MEM_HOST_NO_ACCESS, BYTES), sum, NULL);
  print_last (queue, whole);
  print_last (queue, sum);
}

static void *
add_on_own_queue (void *unused)
{
  cl_command_queue queue = clCreateCommandQueue (context, device, 0, NULL);
  cl_mem input = make_buffer (CL_MEM_COPY_HOST_PTR, BYTES), sum = make_buffer (0, BYTES);

  add (queue, input, input, sum, NULL);
  print_last (queue, sum);
  return NULL;
}

static void
make_mistakes (cl_command_queue queue)
{
  cl_mem sum = make_buffer (0, BYTES), input = make_buffer (CL_MEM_COPY_HOST_PTR, BYTES);
  cl_event gate = clCreateUserEvent (context, NULL);

  add (queue, input, input, sum, gate);
  clSetUserEventStatus (gate, CL_COMPLETE);
  add (queue, input, make_buffer (0, BYTES), sum, NULL);
  clEnqueueTask (queue, prepare ("fill", sum), 0, NULL, NULL);
  clCreateKernel (program, "misspelt", NULL);
  clFinish (queue);
}

/* Each launch has another value, and gives other contents. */
static void
time_launches (cl_command_queue queue, long count)
{
  cl_mem buffers[] = { make_buffer (CL_MEM_COPY_HOST_PTR, BYTES), make_buffer (0, BYTES) };
  cl_kernel kernel = clCreateKernel (program, "relax", NULL);
  struct timespec start = { 0 }, end;

  for (long i = 0; i < count; i++) {
    clSetKernelArg (kernel, 0, sizeof (cl_mem), &buffers[i % 2]);
    clSetKernelArg (kernel, 1, sizeof (cl_mem), &buffers[1 - i % 2]);
    clSetKernelArg (kernel, 2, sizeof (float), &(float){ (float) i });
    clEnqueueNDRangeKernel (queue, kernel, 1, NULL, &(size_t){ COUNT }, NULL, 0, NULL, NULL);
    /* The first one is compiled. */
    if (i == 0 && clFinish (queue) == CL_SUCCESS)
      clock_gettime (CLOCK_MONOTONIC, &start);
  }
  print_sum (queue, buffers[count % 2]);
  clock_gettime (CLOCK_MONOTONIC, &end);
  fprintf (
      stderr, "%.1f microseconds a launch\n",
      ((double) (end.tv_sec - start.tv_sec) * 1e6 + (double) (end.tv_nsec - start.tv_nsec) / 1e3) /
          (double) count);
}

int
main (int argc, char **argv)
{
  const char *what = argc > 1 ? argv[1] : "";
  /* What happens to follow a size array that is one element long. */
  const size_t sizes[] = { COUNT, (size_t) 1 << 27 };
  cl_command_queue queue;
  pthread_t threads[4];

  open_device ();
  count_up (ramp, 2 * COUNT);
  queue = clCreateCommandQueue (context, device, 0, NULL);
  program = build (source, "-DGAIN=2");

  if (strcmp (what, "buffers") == 0)
    use_every_kind_of_buffer (queue);
  for (int i = 0; strcmp (what, "threads") == 0 && i < 8; i++)
    (void) (i < 4 ? pthread_create (&threads[i], NULL, add_on_own_queue, NULL)
                  : pthread_join (threads[i - 4], NULL));
  if (strcmp (what, "mistakes") == 0)
    make_mistakes (queue);
  if (strcmp (what, "time") == 0)
    time_launches (queue, argc > 2 ? strtol (argv[2], NULL, 10) : TIMED_LAUNCHES);
  if (strcmp (what, "crash") == 0) {
    launch (queue, prepare ("stray", make_buffer (0, BYTES)), COUNT, NULL);
    clFinish (queue);
  }
  if (strcmp (what, "work_dim") == 0 || strcmp (what, "hang") == 0) {
    cl_mem buffer = make_buffer (CL_MEM_COPY_HOST_PTR, BYTES);

    clEnqueueNDRangeKernel (queue, prepare (*what == 'h' ? "spin" : "fill", buffer),
                            *what == 'h' ? 1 : 2, NULL, sizes, NULL, 0, NULL, NULL);
    print_last (queue, buffer);
  }
  return 7;
}
