#include "fl-cl-query.h"

#include "fl-text.h"

#include <CL/cl_ext.h>

#define MAX_PLATFORMS 64
#define MAX_DEVICES 256
#define MAX_TEXT_BYTES 65536
#define MAX_NAME_BYTES 1024

/* OpenCL 1.2 has these as extensions, with the same values. */
#define DEVICE_IMAGE_PITCH_ALIGNMENT 0x104a
#define DEVICE_IL_VERSION 0x105b

typedef struct {
  const char *key;
  cl_device_info name;
  gsize size_bytes; /* 0 for text. */
} Property;

static const Property properties[] = {
  { "name", CL_DEVICE_NAME },
  { "vendor", CL_DEVICE_VENDOR },
  { "driver", CL_DRIVER_VERSION },
  { "version", CL_DEVICE_VERSION },
  { "language", CL_DEVICE_OPENCL_C_VERSION },
  { "profile", CL_DEVICE_PROFILE },
  { "extensions", CL_DEVICE_EXTENSIONS },
  { "type", CL_DEVICE_TYPE, sizeof (cl_device_type) },
  { "compute-units", CL_DEVICE_MAX_COMPUTE_UNITS, sizeof (cl_uint) },
  { "clock", CL_DEVICE_MAX_CLOCK_FREQUENCY, sizeof (cl_uint) },
  { "max-group", CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof (size_t) },
  { "address-bits", CL_DEVICE_ADDRESS_BITS, sizeof (cl_uint) },
  { "memory", CL_DEVICE_GLOBAL_MEM_SIZE, sizeof (cl_ulong) },
  { "max-buffer", CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof (cl_ulong) },
  { "cache", CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, sizeof (cl_ulong) },
  { "local-memory", CL_DEVICE_LOCAL_MEM_SIZE, sizeof (cl_ulong) },
  { "constant-memory", CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, sizeof (cl_ulong) },
  { "unified-memory", CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof (cl_bool) },
  { "ecc", CL_DEVICE_ERROR_CORRECTION_SUPPORT, sizeof (cl_bool) },
  { "little-endian", CL_DEVICE_ENDIAN_LITTLE, sizeof (cl_bool) },
  { "float-config", CL_DEVICE_SINGLE_FP_CONFIG, sizeof (cl_device_fp_config) },
  { "double-config", CL_DEVICE_DOUBLE_FP_CONFIG, sizeof (cl_device_fp_config) },
  { "images", CL_DEVICE_IMAGE_SUPPORT, sizeof (cl_bool) },
};

static const Property image_limits[] = {
  { "image2d-width", CL_DEVICE_IMAGE2D_MAX_WIDTH, sizeof (size_t) },
  { "image2d-height", CL_DEVICE_IMAGE2D_MAX_HEIGHT, sizeof (size_t) },
  { "image3d-width", CL_DEVICE_IMAGE3D_MAX_WIDTH, sizeof (size_t) },
  { "image3d-height", CL_DEVICE_IMAGE3D_MAX_HEIGHT, sizeof (size_t) },
  { "image3d-depth", CL_DEVICE_IMAGE3D_MAX_DEPTH, sizeof (size_t) },
  { "image-layers", CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, sizeof (size_t) },
  { "image-buffer-width", CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, sizeof (size_t) },
  { "image-pitch-alignment", DEVICE_IMAGE_PITCH_ALIGNMENT, sizeof (cl_uint) },
};

/* Drivers pad their names with spaces, and promise no encoding. */
static char *
dup_device_text (cl_device_id device, cl_device_info name)
{
  g_autofree char *text = g_malloc0 (MAX_TEXT_BYTES + 1);

  fl_cl_enter ("clGetDeviceInfo");
  clGetDeviceInfo (device, name, MAX_TEXT_BYTES, text, NULL);
  return fl_text_to_line (text);
}

static GVariant *
platform_text (cl_platform_id platform, cl_platform_info name)
{
  g_autofree char *text = g_malloc0 (MAX_TEXT_BYTES + 1);

  fl_cl_enter ("clGetPlatformInfo");
  clGetPlatformInfo (platform, name, MAX_TEXT_BYTES, text, NULL);
  return g_variant_new_take_string (fl_text_to_line (text));
}

static guint64
device_number (cl_device_id device, cl_device_info name, gsize size_bytes)
{
  union {
    guint64 wide;
    guint32 narrow;
  } number = { 0 };

  fl_cl_enter ("clGetDeviceInfo");
  clGetDeviceInfo (device, name, size_bytes, &number, NULL);
  return size_bytes == sizeof number.wide ? number.wide : number.narrow;
}

static void
add_properties (GVariantDict *dict, cl_device_id device, const Property *list, guint count)
{
  for (const Property *property = list; property < list + count; property++) {
    GVariant *value;

    if (property->size_bytes == 0)
      value = g_variant_new_take_string (dup_device_text (device, property->name));
    else
      value = g_variant_new_uint64 (device_number (device, property->name, property->size_bytes));
    g_variant_dict_insert_value (dict, property->key, value);
  }
}

GVariant *
fl_cl_describe_device (cl_device_id device)
{
  g_autofree char *extensions = dup_device_text (device, CL_DEVICE_EXTENSIONS);
  g_autofree char *il_version = dup_device_text (device, DEVICE_IL_VERSION);
  cl_platform_id platform = NULL;
  GVariantDict dict;

  g_variant_dict_init (&dict, NULL);
  add_properties (&dict, device, properties, G_N_ELEMENTS (properties));
  if (device_number (device, CL_DEVICE_IMAGE_SUPPORT, sizeof (cl_bool)))
    add_properties (&dict, device, image_limits, G_N_ELEMENTS (image_limits));
  if (*il_version != '\0')
    g_variant_dict_insert (&dict, "il-version", "s", il_version);
  if (strstr (extensions, "cl_amd_device_attribute_query") != NULL)
    g_variant_dict_insert_value (
        &dict, "board-name",
        g_variant_new_take_string (dup_device_text (device, CL_DEVICE_BOARD_NAME_AMD)));

  clGetDeviceInfo (device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
  g_variant_dict_insert_value (&dict, "platform", platform_text (platform, CL_PLATFORM_NAME));
  g_variant_dict_insert_value (&dict, "platform-version",
                               platform_text (platform, CL_PLATFORM_VERSION));
  return g_variant_dict_end (&dict);
}

static guint
get_platforms (cl_platform_id platforms[MAX_PLATFORMS], FlOutcome *outcome)
{
  cl_uint count = 0;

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
    g_variant_builder_add (&list, "(@saa{sv})", platform_text (platforms[i], CL_PLATFORM_NAME),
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
    g_autofree char *found = dup_device_text (devices[device_index], CL_DEVICE_NAME);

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
describe_kernel (cl_kernel kernel, const char *name, cl_device_id device)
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
  for (cl_uint i = 0; i < count; i++)
    g_variant_builder_add_value (&arguments, describe_argument (kernel, i));
  return g_variant_new ("(@s(ttt)tta(ssuut))", g_variant_new_take_string (fl_text_to_line (name)),
                        (guint64) required[0], (guint64) required[1], (guint64) required[2],
                        (guint64) largest, (guint64) local_bytes, &arguments);
}

void
fl_cl_describe_kernels (cl_program program, cl_device_id device, FlOutcome *outcome)
{
  g_autofree char *text = NULL;
  g_auto (GStrv) names = NULL;
  size_t size_bytes = 0;
  GVariantBuilder list;

  if (!FL_CL (outcome, clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &size_bytes))
    return;
  text = g_malloc0 (size_bytes + 1);
  clGetProgramInfo (program, CL_PROGRAM_KERNEL_NAMES, size_bytes, text, NULL);
  names = g_strsplit (text, ";", -1);

  g_variant_builder_init (&list, FL_KERNELS_TYPE);
  for (guint i = 0; names[i] != NULL; i++) {
    FlOutcome own = { 0 };
    cl_kernel kernel = FL_CL_CREATE (&own, clCreateKernel, program, names[i]);

    if (own.status != CL_SUCCESS)
      continue;
    g_variant_builder_add_value (&list, describe_kernel (kernel, names[i], device));
    clReleaseKernel (kernel);
  }
  outcome->answer = g_variant_builder_end (&list);
}
