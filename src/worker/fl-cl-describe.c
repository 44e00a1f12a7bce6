#include "fl-cl-describe.h"

#include "fl-text.h"

#include <CL/cl_ext.h>

#define MAX_TEXT_BYTES 65536

/* OpenCL 1.2 has these as extensions, with the same values. */
#define DEVICE_IMAGE_PITCH_ALIGNMENT 0x104a
#define DEVICE_IL_VERSION 0x105b

/* These are part of cl_nv_device_attribute_query, but are in no header. */
#define DEVICE_PCI_BUS_ID_NV 0x4008
#define DEVICE_PCI_SLOT_ID_NV 0x4009
#define DEVICE_PCI_DOMAIN_ID_NV 0x400a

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
  { "vendor-id", CL_DEVICE_VENDOR_ID, sizeof (cl_uint) },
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
char *
fl_cl_dup_device_text (const FlClQueries *queries, cl_device_id device, cl_device_info name)
{
  g_autofree char *text = g_malloc0 (MAX_TEXT_BYTES + 1);

  queries->device (device, name, MAX_TEXT_BYTES, text, NULL);
  return fl_text_to_line (text);
}

GVariant *
fl_cl_get_platform_text (const FlClQueries *queries, cl_platform_id platform, cl_platform_info name)
{
  g_autofree char *text = g_malloc0 (MAX_TEXT_BYTES + 1);

  queries->platform (platform, name, MAX_TEXT_BYTES, text, NULL);
  return g_variant_new_take_string (fl_text_to_line (text));
}

static guint64
device_number (const FlClQueries *queries, cl_device_id device, cl_device_info name,
               gsize size_bytes)
{
  union {
    guint64 wide;
    guint32 narrow;
  } number = { 0 };

  queries->device (device, name, size_bytes, &number, NULL);
  return size_bytes == sizeof number.wide ? number.wide : number.narrow;
}

static void
add_properties (const FlClQueries *queries, GVariantDict *dict, cl_device_id device,
                const Property *list, guint count)
{
  for (const Property *property = list; property < list + count; property++) {
    GVariant *value;

    if (property->size_bytes == 0)
      value = g_variant_new_take_string (fl_cl_dup_device_text (queries, device, property->name));
    else
      value = g_variant_new_uint64 (
          device_number (queries, device, property->name, property->size_bytes));
    g_variant_dict_insert_value (dict, property->key, value);
  }
}

static gboolean
query_nvidia_address (const FlClQueries *queries, cl_device_id device,
                      cl_device_pci_bus_info_khr *address)
{
  cl_uint bus, slot;

  if (queries->device (device, DEVICE_PCI_BUS_ID_NV, sizeof bus, &bus, NULL) != CL_SUCCESS ||
      queries->device (device, DEVICE_PCI_SLOT_ID_NV, sizeof slot, &slot, NULL) != CL_SUCCESS)
    return FALSE;
  *address = (cl_device_pci_bus_info_khr){
    .pci_domain = device_number (queries, device, DEVICE_PCI_DOMAIN_ID_NV, sizeof (cl_uint)),
    .pci_bus = bus & 0xff,
    .pci_device = slot >> 3,
    .pci_function = slot & 7,
  };
  return TRUE;
}

/* This query has no domain. Only very large machines have more than the first. */
static gboolean
query_amd_address (const FlClQueries *queries, cl_device_id device,
                   cl_device_pci_bus_info_khr *address)
{
  cl_device_topology_amd topology = { 0 };

  queries->device (device, CL_DEVICE_TOPOLOGY_AMD, sizeof topology, &topology, NULL);
  *address = (cl_device_pci_bus_info_khr){
    .pci_bus = (guint8) topology.pcie.bus,
    .pci_device = (guint8) topology.pcie.device,
    .pci_function = (guint8) topology.pcie.function,
  };
  return topology.raw.type == CL_DEVICE_TOPOLOGY_TYPE_PCIE_AMD;
}

static void
add_pci_address (const FlClQueries *queries, GVariantDict *dict, cl_device_id device,
                 const char *extensions)
{
  cl_device_pci_bus_info_khr address = { 0 };
  gboolean is_known = FALSE;

  if (strstr (extensions, "cl_khr_pci_bus_info") != NULL)
    is_known = queries->device (device, CL_DEVICE_PCI_BUS_INFO_KHR, sizeof address, &address,
                                NULL) == CL_SUCCESS;
  if (!is_known && strstr (extensions, "cl_nv_device_attribute_query") != NULL)
    is_known = query_nvidia_address (queries, device, &address);
  if (!is_known && strstr (extensions, "cl_amd_device_attribute_query") != NULL)
    is_known = query_amd_address (queries, device, &address);
  if (is_known)
    g_variant_dict_insert_value (dict, "pci-address",
                                 g_variant_new_printf ("%04x:%02x:%02x.%x", address.pci_domain,
                                                       address.pci_bus, address.pci_device,
                                                       address.pci_function));
}

GVariant *
fl_cl_describe (cl_device_id device, const FlClQueries *queries)
{
  g_autofree char *extensions = fl_cl_dup_device_text (queries, device, CL_DEVICE_EXTENSIONS);
  g_autofree char *il_version = fl_cl_dup_device_text (queries, device, DEVICE_IL_VERSION);
  cl_platform_id platform = NULL;
  GVariantDict dict;

  g_variant_dict_init (&dict, NULL);
  add_properties (queries, &dict, device, properties, G_N_ELEMENTS (properties));
  if (device_number (queries, device, CL_DEVICE_IMAGE_SUPPORT, sizeof (cl_bool)))
    add_properties (queries, &dict, device, image_limits, G_N_ELEMENTS (image_limits));
  if (*il_version != '\0')
    g_variant_dict_insert (&dict, "il-version", "s", il_version);
  if (strstr (extensions, "cl_amd_device_attribute_query") != NULL)
    g_variant_dict_insert_value (&dict, "board-name",
                                 g_variant_new_take_string (fl_cl_dup_device_text (
                                     queries, device, CL_DEVICE_BOARD_NAME_AMD)));
  add_pci_address (queries, &dict, device, extensions);

  queries->device (device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
  g_variant_dict_insert_value (&dict, "platform",
                               fl_cl_get_platform_text (queries, platform, CL_PLATFORM_NAME));
  g_variant_dict_insert_value (&dict, "platform-version",
                               fl_cl_get_platform_text (queries, platform, CL_PLATFORM_VERSION));
  return g_variant_dict_end (&dict);
}
