/* An OpenCL layer that holds a driver to what the oldest and smallest cards offer: groups of 64,
 * fewer for each kernel, 32-bit addresses, no double precision, inexact division, and OpenCL 1.1.
 * What it denies really fails. small-card.cl is read before every source.
 *
 *   SMALL_PRELUDE        the text of that file
 *   SMALL_KERNEL_GROUP   every kernel's own limit on work-groups (16)
 *   SMALL_DIVISION_ULP   by how much reciprocals are too large, or if negative too small (3)
 *   SMALL_R600           kernels are compiled as for a Radeon before GCN
 */
#include "layer.h"

#include <glib.h>

#define MAX_GROUP 64

/* Comments and most directives are matched so that they are passed over. A divisor is names,
 * numbers and brackets, up to the next operator. */
#define DIVISION                                                                                   \
  "/\\*.*?\\*/|//[^\\n]*|#\\s*(?:if|elif|line|include|pragma)[^\\n]*|"                             \
  "/[\\s\\\\]*(?<divisor>[-~]?(?:[ \\t]*+(?:[\\w.]++(?:(?<=\\d[ep])[-+]\\w+)?|->|"                 \
  "(?<brackets>[(\\[](?:[^][()]++|(?&brackets))*[])])))+)"

static size_t
get_kernel_limit (void)
{
  return layer_get_number ("SMALL_KERNEL_GROUP", 16);
}

static cl_int
answer_extensions (cl_device_id device, Query query)
{
  char own[8192] = "";
  g_autoptr (GString) extensions = NULL;

  next->clGetDeviceInfo (device, CL_DEVICE_EXTENSIONS, sizeof own, own, NULL);
  extensions = g_string_new (own);
  g_string_replace (extensions, "cl_khr_fp64", "", 0);
  g_string_replace (extensions, "cl_khr_int64_base_atomics", "", 0);
  g_string_replace (extensions, "cl_khr_int64_extended_atomics", "", 0);
  return layer_answer_text (query, extensions->str);
}

static cl_int
get_device_info (cl_device_id device, cl_device_info name, size_t room_bytes, void *value,
                 size_t *size_bytes)
{
  static const size_t item_sizes[] = { MAX_GROUP, MAX_GROUP, MAX_GROUP };
  Query query = { room_bytes, value, size_bytes };

  switch (name) {
  case CL_DEVICE_VERSION:
    return layer_answer_text (query, "OpenCL 1.1 small card");
  case CL_DEVICE_OPENCL_C_VERSION:
    return layer_answer_text (query, "OpenCL C 1.1");
  case CL_DEVICE_EXTENSIONS:
    return answer_extensions (device, query);
  case CL_DEVICE_MAX_WORK_GROUP_SIZE:
    return LAYER_ANSWER (query, size_t, MAX_GROUP);
  case CL_DEVICE_MAX_WORK_ITEM_SIZES:
    return layer_answer (query, item_sizes, sizeof item_sizes);
  case CL_DEVICE_ADDRESS_BITS:
    return LAYER_ANSWER (query, cl_uint, 32);
  case CL_DEVICE_LOCAL_MEM_SIZE:
    return LAYER_ANSWER (query, cl_ulong, 32 << 10);
  case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
    return LAYER_ANSWER (query, cl_ulong, 128 << 20);
  case CL_DEVICE_SINGLE_FP_CONFIG:
    return LAYER_ANSWER (query, cl_device_fp_config, CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN);
  case CL_DEVICE_DOUBLE_FP_CONFIG:
    return LAYER_ANSWER (query, cl_device_fp_config, 0);
  default:
    return next->clGetDeviceInfo (device, name, room_bytes, value, size_bytes);
  }
}

static cl_int
get_group_info (cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name,
                size_t room_bytes, void *value, size_t *size_bytes)
{
  Query query = { room_bytes, value, size_bytes };

  if (name == CL_KERNEL_WORK_GROUP_SIZE)
    return LAYER_ANSWER (query, size_t, get_kernel_limit ());
  return next->clGetKernelWorkGroupInfo (kernel, device, name, room_bytes, value, size_bytes);
}

static cl_int
get_program_info (cl_program program, cl_program_info name, size_t room_bytes, void *value,
                  size_t *size_bytes)
{
  if (name == CL_PROGRAM_NUM_KERNELS || name == CL_PROGRAM_KERNEL_NAMES)
    return CL_INVALID_VALUE;
  return next->clGetProgramInfo (program, name, room_bytes, value, size_bytes);
}

static cl_int
launch (cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
        const size_t *global, const size_t *local, cl_uint n_waits, const cl_event *waits,
        cl_event *event)
{
  size_t group = 1;

  for (cl_uint i = 0; local != NULL && i < dimensions; i++)
    group *= local[i];
  if (group > get_kernel_limit ())
    return CL_INVALID_WORK_GROUP_SIZE;
  return next->clEnqueueNDRangeKernel (queue, kernel, dimensions, offset, global, local, n_waits,
                                       waits, event);
}

static gboolean
replace_division (const GMatchInfo *match, GString *result, gpointer data)
{
  g_autofree char *whole = g_match_info_fetch (match, 0);
  g_autofree char *divisor = g_match_info_fetch_named (match, "divisor");

  if (divisor != NULL && *divisor != '\0')
    g_string_append_printf (result, "DIVIDED_BY ((%s))", divisor);
  else
    g_string_append (result, whole);
  return FALSE;
}

static cl_program
create_program (cl_context context, cl_uint count, const char **strings, const size_t *lengths,
                cl_int *status)
{
  g_autoptr (GRegex) division = g_regex_new (DIVISION, G_REGEX_DOTALL, 0, NULL);
  g_autofree char *source = NULL;
  const char *parts[] = { g_getenv ("SMALL_PRELUDE"), "\n#line 1\n", NULL };

  g_assert (count == 1 && lengths == NULL);
  source = g_regex_replace_eval (division, strings[0], -1, 0, 0, replace_division, NULL, NULL);
  parts[2] = source;
  return next->clCreateProgramWithSource (context, G_N_ELEMENTS (parts), parts, NULL, status);
}

static cl_int
build_program (cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
               void (*notify) (cl_program, void *), void *data)
{
  static const char newer[] = "-cl-(kernel-arg-info|fp32-correctly-rounded|std=CL(1\\.2|[23]))";
  g_autofree char *all = g_strdup_printf (
      "%s -cl-std=CL1.1 -cl-single-precision-constant -cl-denorms-are-zero -DDIVISION_ULP=%ld%s",
      options, layer_get_number ("SMALL_DIVISION_ULP", 3),
      g_getenv ("SMALL_R600") != NULL ? " -D__R600__" : "");

  if (g_regex_match_simple (newer, options, 0, 0))
    return CL_INVALID_BUILD_OPTIONS;
  return next->clBuildProgram (program, count, devices, all, notify, data);
}

static void
refuse_call (void)
{
  g_error ("OpenCL 1.1 has no such call");
}

void
layer_install (struct _cl_icd_dispatch *own)
{
  /* The calls of OpenCL 1.2 begin with this one, and those of later versions follow. */
  void (**newer) (void) = (void (**) (void)) & own->clCreateSubDevices;

  for (; (void *) newer < (void *) (own + 1); newer++)
    *newer = refuse_call;

  own->clGetDeviceInfo = get_device_info;
  own->clGetKernelWorkGroupInfo = get_group_info;
  own->clGetProgramInfo = get_program_info;
  own->clEnqueueNDRangeKernel = launch;
  own->clCreateProgramWithSource = create_program;
  own->clBuildProgram = build_program;
}
