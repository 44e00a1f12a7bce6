/* A correct program that does all that is hard to record. It prints a sum for each launch. Given
 * the path of a binary, it instead saves one there, or if that exists runs nothing else. */
#include "host.h"

#include <CL/cl_icd.h>
#include <stdatomic.h>
#include <unistd.h>

static const char *source =
    "kernel void twice (global const float *in, global float *out)\n"
    "{ int i = get_global_id (0); out[i] = 2 * in[i]; }\n"
    "kernel void sample (read_only image2d_t in, global float *out, sampler_t how)\n"
    "{ int i = get_global_id (0); out[i] = read_imagef (in, how, (int2) (i % 20, i / 64)).y; }\n";

static cl_program program;
static cl_command_queue queue;
static float ramp[COUNT];

static cl_mem
make_output (void)
{
  return clCreateBuffer (context, 0, BYTES, NULL, NULL);
}

static void
print_twice (cl_program from, cl_mem input)
{
  cl_mem output = make_output ();

  launch (queue, make_kernel (from, "twice", input, output), COUNT, NULL);
  print_sum (queue, output);
}

static cl_mem
make_input (void)
{
  return clCreateBuffer (context, CL_MEM_COPY_HOST_PTR, BYTES, ramp, NULL);
}

/* As a vendor's extension does, it goes straight into the driver. */
static void
make_memory_out_of_sight (void)
{
  const struct _cl_icd_dispatch *driver = *(struct _cl_icd_dispatch **) context;

  print_twice (program, driver->clCreateBuffer (context, CL_MEM_COPY_HOST_PTR, BYTES, ramp, NULL));
}

static void
write_through_image (void)
{
  cl_image_format format = { CL_RGBA, CL_FLOAT };
  cl_image_desc shape = { .image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = COUNT / 4 };
  const size_t origin[3] = { 0 }, region[3] = { COUNT / 4, 1, 1 };
  cl_mem input = make_output ();

  shape.buffer = input;
  clEnqueueWriteImage (queue, clCreateImage (context, 0, &format, &shape, NULL, NULL), CL_TRUE,
                       origin, region, 0, 0, ramp, 0, NULL, NULL);
  print_twice (program, input);
}

static void
fill_natively (void *arguments)
{
  count_up (*(float **) arguments, COUNT);
}

static void
write_with_native_kernel (void)
{
  cl_mem input = make_output ();
  cl_mem argument = input;
  const void *place = &argument;

  clEnqueueNativeKernel (queue, fill_natively, &argument, sizeof (cl_mem), 1, &input, &place, 0,
                         NULL, NULL);
  print_twice (program, input);
}

static void
sample_hidden_image (void)
{
  cl_image_format format = { CL_RGBA, CL_FLOAT };
  cl_image_desc shape = { .image_type = CL_MEM_OBJECT_IMAGE2D,
                          .image_width = 16,
                          .image_height = 16 };
  cl_mem image = clCreateImage (context, CL_MEM_COPY_HOST_PTR | CL_MEM_HOST_NO_ACCESS, &format,
                                &shape, ramp, NULL);
  cl_sampler sampler =
      clCreateSampler (context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, NULL);
  cl_mem output = make_output ();
  cl_kernel kernel = make_kernel (program, "sample", image, output);

  clSetKernelArg (kernel, 2, sizeof (cl_sampler), &sampler);
  launch (queue, kernel, COUNT, NULL);
  print_sum (queue, output);
}

/* The kernel has the name of another. */
static void
link_with_header (void)
{
  static const char *texts[] = {
    ("#include \"gain.h\"\nkernel void twice (global const float *in, global float *out)\n"
     "{ int i = get_global_id (0); out[i] = amplify (in[i]); }\n"),
    "#include \"gain.h\"\nfloat amplify (float x) { return GAIN * x; }\n",
    "float amplify (float x);\n",
  };
  const char *header_name = "gain.h";
  cl_program parts[3];

  for (int i = 0; i < 3; i++)
    parts[i] = clCreateProgramWithSource (context, 1, &texts[i], NULL, NULL);
  for (int i = 0; i < 2; i++)
    clCompileProgram (parts[i], 1, &device, i == 1 ? "-DGAIN=5" : "", 1, &parts[2], &header_name,
                      NULL, NULL);
  print_twice (clLinkProgram (context, 1, &device, "", 2, parts, NULL, NULL, NULL), make_input ());
}

static atomic_bool has_launched;

static void CL_CALLBACK
launch_from_callback (cl_event event, cl_int status, void *kernel)
{
  launch (queue, kernel, COUNT, NULL);
  clFlush (queue);
  has_launched = true;
}

/* Each of the two launches would deadlock a recorder that waited for its inputs. */
static void
launch_behind_user_event (void)
{
  cl_event gate = clCreateUserEvent (context, NULL);
  cl_mem middle = make_output ();
  cl_mem output = make_output ();
  cl_event first =
      launch (queue, make_kernel (program, "twice", make_input (), middle), COUNT, gate);

  clSetEventCallback (first, CL_COMPLETE, launch_from_callback,
                      make_kernel (program, "twice", middle, output));
  clFlush (queue);
  clSetUserEventStatus (gate, CL_COMPLETE);
  while (!has_launched)
    usleep (1000);
  print_sum (queue, output);
}

/* The event that the program gets must be the launch's in every respect. */
static void
ask_about_event (void)
{
  cl_command_queue_properties properties;
  cl_event done =
      launch (queue, make_kernel (program, "twice", make_input (), make_output ()), COUNT, NULL);
  cl_command_type type = 0;
  cl_ulong time;

  clWaitForEvents (1, &done);
  clGetEventInfo (done, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL);
  clGetCommandQueueInfo (queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
  printf ("%x %x %d\n", type, (unsigned) properties,
          clGetEventProfilingInfo (done, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL));
}

static int
save_binary (const char *path)
{
  FILE *file = fopen (path, "wbe");
  unsigned char *binary;
  size_t size_bytes = 0;

  clGetProgramInfo (program, CL_PROGRAM_BINARY_SIZES, sizeof size_bytes, &size_bytes, NULL);
  binary = malloc (size_bytes + 1);
  clGetProgramInfo (program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL);
  fwrite (binary, 1, size_bytes, file);
  free (binary);
  return fclose (file);
}

static int
run_binary (FILE *file)
{
  static unsigned char binary[1 << 22];
  const unsigned char *start = binary;
  size_t size_bytes = fread (binary, 1, sizeof binary, file);

  fclose (file);
  program = clCreateProgramWithBinary (context, 1, &device, &size_bytes, &start, NULL, NULL);
  if (program == NULL || clBuildProgram (program, 1, &device, "", NULL, NULL) != CL_SUCCESS)
    return 1;
  print_twice (program, make_input ());
  return 0;
}

int
main (int argc, char **argv)
{
  FILE *binary = argc > 1 ? fopen (argv[1], "rbe") : NULL;

  open_device ();
  queue = clCreateCommandQueue (context, device, 0, NULL);
  count_up (ramp, COUNT);
  if (binary != NULL)
    return run_binary (binary);
  program = build (source, "");
  if (argc > 1)
    return save_binary (argv[1]);

  launch_behind_user_event ();
  make_memory_out_of_sight ();
  sample_hidden_image ();
  ask_about_event ();
  /* Rusticl has none of these. */
  if (getenv ("DEVICE") == NULL) {
    write_through_image ();
    write_with_native_kernel ();
    link_with_header ();
  }
  return 0;
}
