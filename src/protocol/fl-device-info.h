/* What a driver says about one device. Immutable once listed, and shared between threads. */
#pragma once

#include <glib.h>

/* In order of preference. */
typedef enum {
  FL_DEVICE_GPU,
  FL_DEVICE_ACCELERATOR,
  FL_DEVICE_CPU,
  FL_DEVICE_SIMULATOR, /* Claims to be several types at once, as Oclgrind does. */
  FL_DEVICE_OTHER,
} FlDeviceType;

/* The PCI ids of the makers of graphics cards, which their drivers give as CL_DEVICE_VENDOR_ID. */
enum {
  FL_VENDOR_AMD = 0x1002,
  FL_VENDOR_NVIDIA = 0x10de,
  FL_VENDOR_ARM = 0x13b5,
  FL_VENDOR_QUALCOMM = 0x5143,
  FL_VENDOR_INTEL = 0x8086,
};

/* Sizes are in pixels. The formats are not here, since asking for them takes an OpenCL context:
 * see fl_worker_list_image_formats(). */
typedef struct {
  gboolean supported;
  gboolean writes_3d;
  guint64 max_2d[2]; /* The width is also that of a 1-D image. */
  guint64 max_3d[3];
  guint64 max_layers;
  guint64 max_1d_buffer;
  guint64 pitch_alignment; /* Of a 2-D image made from a buffer; 0 if the device has none. */
} FlImageLimits;

typedef struct {
  char *id;
  const char *name;
  const char *platform;
  const char *platform_version;
  const char *driver;
  const char *pci_address; /* As sysfs names it, "0000:01:00.0"; NULL if the driver gives none. */
  guint vendor_id;         /* 0 if unknown. A processor may have its maker's id too. */
  FlDeviceType type;
  guint compute_units;
  guint64 memory_bytes;
  guint64 max_buffer_bytes;
  guint64 local_memory_bytes;
  guint max_group_size;
  gboolean shares_host_memory;
  gboolean predates_1_2; /* It has only the calls and build options of OpenCL 1.1. */
  gboolean rounds_to_nearest;
  gboolean divides_exactly; /* With -cl-fp32-correctly-rounded-divide-sqrt. */
  gboolean has_double;
  gboolean has_denormals;
  gboolean has_long;
  gboolean little_endian;
  gboolean takes_spirv;
  FlImageLimits images;

  gboolean is_absent; /* It is known from a trace, and no worker can open it. */

  /* How a worker finds it again. */
  char *remote;      /* A destination for ssh, or NULL. */
  char *icd_library; /* NULL leaves the choice to the loader. */
  char *setting;     /* Lines of NAME=VALUE for its driver's environment, or NULL. */
  guint platform_index;
  guint device_index;

  GVariant *properties; /* a{sv}, as the worker sent them. */
} FlDeviceInfo;

FlDeviceInfo *fl_device_info_new (GVariant *properties);
FlDeviceInfo *fl_device_info_ref (FlDeviceInfo *self);
void fl_device_info_unref (FlDeviceInfo *self);
/* A copy whose driver gets these lines of NAME=VALUE too. */
FlDeviceInfo *fl_device_info_with_setting (const FlDeviceInfo *self, const char *setting);
/* A copy for which fl_device_info_fit_group() gives at most @group_size. */
FlDeviceInfo *fl_device_info_with_group_limit (const FlDeviceInfo *self, guint group_size);

/* A text that the worker sent, such as "extensions"; empty if there is none. */
const char *fl_device_info_get_text (const FlDeviceInfo *self, const char *key);

gboolean fl_device_info_has_extension (const FlDeviceInfo *self, const char *name);

/* The name that its platform goes by, such as "PoCL". */
const char *fl_device_info_get_driver_name (const FlDeviceInfo *self);

/* Build options that any program needs on it. */
const char *fl_device_info_get_options (const FlDeviceInfo *self);

/* The same model under the same driver. */
gboolean fl_device_info_is_like (const FlDeviceInfo *self, const FlDeviceInfo *other);

/* "gpu", "cpu"…, for programs. */
const char *fl_device_type_id (FlDeviceType type);
const char *fl_device_type_label (FlDeviceType type);

/* "GPU · driver 580.1 · 16 GiB" */
char *fl_device_info_summarise (const FlDeviceInfo *self);

/* Labels and values in turn. */
GStrv fl_device_info_list_details (const FlDeviceInfo *self);
char *fl_device_info_to_text (const FlDeviceInfo *self);

/* The largest power of two, up to @wanted, that the device takes as a work-group size. */
guint fl_device_info_fit_group (const FlDeviceInfo *self, guint wanted);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlDeviceInfo, fl_device_info_unref)
