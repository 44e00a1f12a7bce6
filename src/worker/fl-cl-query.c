#include "fl-cl-query.h"

#include "fl-cl-describe.h"
#include "fl-mesa.h"
#include "fl-text.h"

#define MAX_PLATFORMS 64
#define MAX_DEVICES 256
#define MAX_NAME_BYTES 1024

static const FlClQueries loader = { .device = clGetDeviceInfo, .platform = clGetPlatformInfo };

GVariant *
fl_cl_describe_device (cl_device_id device)
{
  fl_cl_enter ("clGetDeviceInfo");
  return fl_cl_describe (device, &loader);
}

static guint
get_platforms (cl_platform_id platforms[MAX_PLATFORMS], FlOutcome *outcome)
{
  cl_uint count = 0;

  /* This is the first call of any driver. A value that the user or the front end has set stays. */
  g_setenv ("RUSTICL_ENABLE", FL_RUSTICL_GPU_DRIVERS, FALSE);
  if (!FL_CL (outcome, clGetPlatformIDs, MAX_PLATFORMS, platforms, &count))
    return 0;
  return MIN (count, MAX_PLATFORMS);
}

/* A platform with no device answers with an error, which is no failure of ours. */
static guint
get_devices (cl_platform_id platform, cl_device_id devices[MAX_DEVICES])
{
  FlOutcome ignored = { 0 };
  cl_uint count = 0;

  if (!FL_CL (&ignored, clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, devices, &count))
    return 0;
  return MIN (count, MAX_DEVICES);
}

void
fl_cl_list_devices (FlOutcome *outcome)
{
  cl_platform_id platforms[MAX_PLATFORMS];
  guint n_platforms = get_platforms (platforms, outcome);
  GVariantBuilder list;

  g_variant_builder_init (&list, FL_LIST_TYPE);
  for (guint i = 0; i < n_platforms; i++) {
    cl_device_id devices[MAX_DEVICES];
    guint n_devices = get_devices (platforms[i], devices);
    GVariantBuilder described;

    g_variant_builder_init (&described, G_VARIANT_TYPE ("aa{sv}"));
    for (guint j = 0; j < n_devices; j++)
      g_variant_builder_add_value (&described, fl_cl_describe_device (devices[j]));
    g_variant_builder_add (&list, "(@saa{sv})",
                           fl_cl_get_platform_text (&loader, platforms[i], CL_PLATFORM_NAME),
                           &described);
  }
  outcome->answer = g_variant_builder_end (&list);
}

cl_device_id
fl_cl_find_device (guint platform_index, guint device_index, const char *name, FlOutcome *outcome)
{
  cl_platform_id platforms[MAX_PLATFORMS];
  cl_device_id devices[MAX_DEVICES];

  if (platform_index < get_platforms (platforms, outcome) &&
      device_index < get_devices (platforms[platform_index], devices)) {
    g_autofree char *found = fl_cl_dup_device_text (&loader, devices[device_index], CL_DEVICE_NAME);

    /* Testing another device than the one named would accuse or clear the wrong one. */
    if (g_str_equal (found, name))
      return devices[device_index];
  }
  fl_cl_check (outcome, CL_DEVICE_NOT_FOUND);
  return NULL;
}

static GVariant *
describe_argument (cl_kernel kernel, cl_uint index)
{
  char name[MAX_NAME_BYTES + 1] = "", type[MAX_NAME_BYTES + 1] = "";
  cl_kernel_arg_address_qualifier address = 0;
  cl_kernel_arg_access_qualifier access = 0;
  cl_kernel_arg_type_qualifier qualifiers = 0;

  fl_cl_enter ("clGetKernelArgInfo");
  clGetKernelArgInfo (kernel, index, CL_KERNEL_ARG_NAME, MAX_NAME_BYTES, name, NULL);
  clGetKernelArgInfo (kernel, index, CL_KERNEL_ARG_TYPE_NAME, MAX_NAME_BYTES, type, NULL);
  clGetKernelArgInfo (kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof address, &address,
                      NULL);
  clGetKernelArgInfo (kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access, NULL);
  clGetKernelArgInfo (kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers, &qualifiers,
                      NULL);
  return g_variant_new ("(@s@suut)", g_variant_new_take_string (fl_text_to_line (name)),
                        g_variant_new_take_string (fl_text_to_line (type)), address, access,
                        (guint64) qualifiers);
}

static GVariant *
describe_kernel (cl_kernel kernel, const char *name, cl_device_id device, gboolean predates_1_2)
{
  size_t required[3] = { 0 }, largest = 0;
  GVariantBuilder arguments;
  cl_ulong local_bytes = 0;
  cl_uint count = 0;

  fl_cl_enter ("clGetKernelWorkGroupInfo");
  clGetKernelInfo (kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
  clGetKernelWorkGroupInfo (kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required,
                            required, NULL);
  clGetKernelWorkGroupInfo (kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof largest, &largest,
                            NULL);
  clGetKernelWorkGroupInfo (kernel, device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes,
                            &local_bytes, NULL);
  g_variant_builder_init (&arguments, G_VARIANT_TYPE ("a(ssuut)"));
  for (cl_uint i = 0; i < count; i++) {
    if (predates_1_2)
      g_variant_builder_add (&arguments, "(ssuut)", "", "", 0, 0, (guint64) 0);
    else
      g_variant_builder_add_value (&arguments, describe_argument (kernel, i));
  }
  return g_variant_new ("(@s(ttt)tta(ssuut))", g_variant_new_take_string (fl_text_to_line (name)),
                        (guint64) required[0], (guint64) required[1], (guint64) required[2],
                        (guint64) largest, (guint64) local_bytes, &arguments);
}

static GStrv
query_kernel_names (cl_program program, FlOutcome *outcome)
{
  g_autofree char *text = NULL;
  size_t size_bytes = 0;

  if (!FL_CL (outcome, clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &size_bytes))
    return NULL;
  text = g_malloc0 (size_bytes + 1);
  clGetProgramInfo (program, CL_PROGRAM_KERNEL_NAMES, size_bytes, text, NULL);
  return g_strsplit (text, ";", -1);
}

/* OpenCL 1.1 tells the names only through the kernels. */
static GStrv
collect_kernel_names (cl_program program, FlOutcome *outcome)
{
  g_autofree cl_kernel *kernels = NULL;
  cl_uint count = 0;
  GStrv names;

  if (!FL_CL (outcome, clCreateKernelsInProgram, program, 0, NULL, &count))
    return NULL;
  kernels = g_new0 (cl_kernel, count);
  if (!FL_CL (outcome, clCreateKernelsInProgram, program, count, kernels, NULL))
    return NULL;

  names = g_new0 (char *, count + 1);
  for (cl_uint i = 0; i < count; i++) {
    size_t size_bytes = 0;

    clGetKernelInfo (kernels[i], CL_KERNEL_FUNCTION_NAME, 0, NULL, &size_bytes);
    names[i] = g_malloc0 (size_bytes + 1);
    clGetKernelInfo (kernels[i], CL_KERNEL_FUNCTION_NAME, size_bytes, names[i], NULL);
    clReleaseKernel (kernels[i]);
  }
  return names;
}

void
fl_cl_describe_kernels (cl_program program, cl_device_id device, gboolean predates_1_2,
                        FlOutcome *outcome)
{
  g_auto (GStrv) names = predates_1_2 ? collect_kernel_names (program, outcome)
                                      : query_kernel_names (program, outcome);
  GVariantBuilder list;

  if (names == NULL)
    return;
  g_variant_builder_init (&list, FL_KERNELS_TYPE);
  for (guint i = 0; names[i] != NULL; i++) {
    FlOutcome own = { 0 };
    cl_kernel kernel = FL_CL_CREATE (&own, clCreateKernel, program, names[i]);

    if (own.status != CL_SUCCESS)
      continue;
    g_variant_builder_add_value (&list, describe_kernel (kernel, names[i], device, predates_1_2));
    clReleaseKernel (kernel);
  }
  outcome->answer = g_variant_builder_end (&list);
}
