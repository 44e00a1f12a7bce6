/* An OpenCL layer that makes one platform's device pose as a graphics card with memory of its own.
 *
 *   POSE_ON          part of that platform's name ("Portable", which is PoCL)
 *   POSE_PCI         its address, such as 0000:01:00.0; without this it has none
 *   POSE_PCI_QUERY   the extension that tells the address (cl_khr_pci_bus_info)
 *   POSE_NAME, POSE_VERSION, POSE_PLATFORM   its name and version, and its platform's name
 *   POSE_DRIVER      as with Rusticl, there is no device unless RUSTICL_ENABLE has this name
 *
 * Further settings are in the table of numbers. They change only what is reported.
 */
#include "layer.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DEVICE_PCI_BUS_ID_NV 0x4008
#define DEVICE_PCI_SLOT_ID_NV 0x4009
#define DEVICE_PCI_DOMAIN_ID_NV 0x400a

static const struct {
  const char *setting;
  cl_device_info name;
  size_t size_bytes;
} numbers[] = {
  { "POSE_VENDOR_ID", CL_DEVICE_VENDOR_ID, sizeof (cl_uint) },
  { "POSE_MEMORY", CL_DEVICE_GLOBAL_MEM_SIZE, sizeof (cl_ulong) },
  { "POSE_LOCAL_MEMORY", CL_DEVICE_LOCAL_MEM_SIZE, sizeof (cl_ulong) },
  { "POSE_MAX_GROUP", CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof (size_t) },
  { "POSE_ADDRESS_BITS", CL_DEVICE_ADDRESS_BITS, sizeof (cl_uint) },
  { "POSE_FLOAT_CONFIG", CL_DEVICE_SINGLE_FP_CONFIG, sizeof (cl_device_fp_config) },
};

static const char *
get_text (const char *name, const char *fallback)
{
  const char *text = getenv (name);

  return text != NULL ? text : fallback;
}

static bool
is_chosen (cl_platform_id platform)
{
  char name[256] = "";

  next->clGetPlatformInfo (platform, CL_PLATFORM_NAME, sizeof name, name, NULL);
  return strstr (name, get_text ("POSE_ON", "Portable")) != NULL;
}

static const char *
get_pci_extension (void)
{
  return getenv ("POSE_PCI") != NULL ? get_text ("POSE_PCI_QUERY", "cl_khr_pci_bus_info") : "";
}

static cl_device_pci_bus_info_khr
parse_address (void)
{
  cl_device_pci_bus_info_khr address;
  char *end;

  address.pci_domain = strtoul (get_text ("POSE_PCI", "0:0:0.0"), &end, 16);
  address.pci_bus = strtoul (end + 1, &end, 16);
  address.pci_device = strtoul (end + 1, &end, 16);
  address.pci_function = strtoul (end + 1, &end, 16);
  return address;
}

/* Returns CL_INVALID_VALUE for a query that is not of the chosen extension. */
static cl_int
answer_address (cl_device_info name, Query query)
{
  cl_device_pci_bus_info_khr address = parse_address ();
  bool is_khronos = strcmp (get_pci_extension (), "cl_khr_pci_bus_info") == 0;
  bool is_nvidia = strcmp (get_pci_extension (), "cl_nv_device_attribute_query") == 0;
  bool is_amd = strcmp (get_pci_extension (), "cl_amd_device_attribute_query") == 0;
  cl_device_topology_amd topology = { .pcie = { .type = CL_DEVICE_TOPOLOGY_TYPE_PCIE_AMD,
                                                .bus = (cl_char) address.pci_bus,
                                                .device = (cl_char) address.pci_device,
                                                .function = (cl_char) address.pci_function } };

  if (is_khronos && name == CL_DEVICE_PCI_BUS_INFO_KHR)
    return layer_answer (query, &address, sizeof address);
  if (is_amd && name == CL_DEVICE_TOPOLOGY_AMD)
    return layer_answer (query, &topology, sizeof topology);
  if (is_nvidia && name == DEVICE_PCI_DOMAIN_ID_NV)
    return LAYER_ANSWER (query, cl_uint, address.pci_domain);
  if (is_nvidia && name == DEVICE_PCI_BUS_ID_NV)
    return LAYER_ANSWER (query, cl_uint, address.pci_bus);
  if (is_nvidia && name == DEVICE_PCI_SLOT_ID_NV)
    return LAYER_ANSWER (query, cl_uint, address.pci_device << 3 | address.pci_function);
  return CL_INVALID_VALUE;
}

static cl_int
answer_extensions (cl_device_id device, Query query)
{
  char own[8192] = "", all[sizeof own + 64];

  next->clGetDeviceInfo (device, CL_DEVICE_EXTENSIONS, sizeof own, own, NULL);
  snprintf (all, sizeof all, "%s %s", own, get_pci_extension ());
  return layer_answer_text (query, all);
}

static cl_int
get_device_info (cl_device_id device, cl_device_info name, size_t room_bytes, void *value,
                 size_t *size_bytes)
{
  Query query = { room_bytes, value, size_bytes };
  cl_platform_id platform = NULL;

  next->clGetDeviceInfo (device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
  if (!is_chosen (platform))
    return next->clGetDeviceInfo (device, name, room_bytes, value, size_bytes);

  if (name == CL_DEVICE_TYPE)
    return LAYER_ANSWER (query, cl_device_type, CL_DEVICE_TYPE_GPU);
  if (name == CL_DEVICE_HOST_UNIFIED_MEMORY)
    return LAYER_ANSWER (query, cl_bool, CL_FALSE);
  if (name == CL_DEVICE_EXTENSIONS)
    return answer_extensions (device, query);
  for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
    if (name != numbers[i].name || getenv (numbers[i].setting) == NULL)
      continue;
    if (numbers[i].size_bytes == sizeof (cl_uint))
      return LAYER_ANSWER (query, cl_uint, layer_get_number (numbers[i].setting, 0));
    return LAYER_ANSWER (query, cl_ulong, layer_get_number (numbers[i].setting, 0));
  }
  if (name == CL_DEVICE_VERSION && getenv ("POSE_VERSION") != NULL)
    return layer_answer_text (query, getenv ("POSE_VERSION"));
  if (name == CL_DEVICE_NAME && getenv ("POSE_NAME") != NULL)
    return layer_answer_text (query, getenv ("POSE_NAME"));
  if (answer_address (name, query) == CL_SUCCESS)
    return CL_SUCCESS;
  return next->clGetDeviceInfo (device, name, room_bytes, value, size_bytes);
}

static cl_int
get_platform_info (cl_platform_id platform, cl_platform_info name, size_t room_bytes, void *value,
                   size_t *size_bytes)
{
  Query query = { room_bytes, value, size_bytes };

  if (name == CL_PLATFORM_NAME && getenv ("POSE_PLATFORM") != NULL && is_chosen (platform))
    return layer_answer_text (query, getenv ("POSE_PLATFORM"));
  return next->clGetPlatformInfo (platform, name, room_bytes, value, size_bytes);
}

static cl_int
get_devices (cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *devices,
             cl_uint *count)
{
  bool is_enabled = strstr (get_text ("RUSTICL_ENABLE", ""), get_text ("POSE_DRIVER", "")) != NULL;

  if (is_chosen (platform) && !is_enabled)
    return CL_DEVICE_NOT_FOUND;
  return next->clGetDeviceIDs (platform, type, room, devices, count);
}

void
layer_install (struct _cl_icd_dispatch *own)
{
  own->clGetDeviceIDs = get_devices;
  own->clGetDeviceInfo = get_device_info;
  own->clGetPlatformInfo = get_platform_info;
}
