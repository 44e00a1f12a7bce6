#include "fl-device-info.h"

#include "fl-mesa.h"
#include "fl-text.h"

#include <glib/gi18n.h>

/* Bits of cl_device_type and cl_device_fp_config. */
enum {
  TYPE_CPU = 1 << 1,
  TYPE_GPU = 1 << 2,
  TYPE_ACCELERATOR = 1 << 3,
  FP_DENORM = 1 << 0,
  FP_ROUND_TO_NEAREST = 1 << 2,
  FP_FMA = 1 << 5,
  FP_CORRECTLY_ROUNDED_DIVIDE_SQRT = 1 << 7,
};

const char *
fl_device_info_get_text (const FlDeviceInfo *self, const char *key)
{
  const char *text = "";

  g_variant_lookup (self->properties, key, "&s", &text);
  return text;
}

static guint64
number_of (const FlDeviceInfo *self, const char *key)
{
  guint64 number = 0;

  g_variant_lookup (self->properties, key, "t", &number);
  return number;
}

static FlDeviceType
type_from_bits (guint64 bits)
{
  switch (bits & (TYPE_CPU | TYPE_GPU | TYPE_ACCELERATOR)) {
  case TYPE_CPU:
    return FL_DEVICE_CPU;
  case TYPE_GPU:
    return FL_DEVICE_GPU;
  case TYPE_ACCELERATOR:
    return FL_DEVICE_ACCELERATOR;
  case 0:
    return FL_DEVICE_OTHER;
  default:
    return FL_DEVICE_SIMULATOR;
  }
}

gboolean
fl_device_info_has_extension (const FlDeviceInfo *self, const char *name)
{
  g_auto (GStrv) offered = g_strsplit (fl_device_info_get_text (self, "extensions"), " ", -1);

  return g_strv_contains ((const char *const *) offered, name);
}

static FlImageLimits
read_image_limits (const FlDeviceInfo *self)
{
  return (FlImageLimits){
    .supported = number_of (self, "images") != 0,
    .writes_3d = fl_device_info_has_extension (self, "cl_khr_3d_image_writes"),
    .max_2d = { number_of (self, "image2d-width"), number_of (self, "image2d-height") },
    .max_3d = { number_of (self, "image3d-width"), number_of (self, "image3d-height"),
                number_of (self, "image3d-depth") },
    .max_layers = number_of (self, "image-layers"),
    .max_1d_buffer = number_of (self, "image-buffer-width"),
    .pitch_alignment = number_of (self, "image-pitch-alignment"),
  };
}

/* It becomes part of a path, and may come from another machine or from a file. */
static const char *
read_pci_address (const FlDeviceInfo *self)
{
  const char *address = fl_device_info_get_text (self, "pci-address");
  gboolean is_valid = g_regex_match_simple ("^[0-9a-f]{4,8}:[0-9a-f]{2}:[0-9a-f]{2}\\.[0-7]$",
                                            address, G_REGEX_DOLLAR_ENDONLY, G_REGEX_MATCH_DEFAULT);

  return is_valid ? address : NULL;
}

static gboolean
predates_1_2 (const FlDeviceInfo *self)
{
  const char *version = fl_device_info_get_text (self, "version");

  return g_str_has_prefix (version, "OpenCL 1.0") || g_str_has_prefix (version, "OpenCL 1.1");
}

/* Mesa denies it of AMD's APUs, and gives the part of the host's memory that they may take as their
 * own. Believing that would let the memory test push the desktop out. */
static gboolean
shares_host_memory (const FlDeviceInfo *self)
{
  return number_of (self, "unified-memory") || self->type == FL_DEVICE_CPU ||
         self->type == FL_DEVICE_SIMULATOR || fl_mesa_is_apu (self->platform, self->name);
}

FlDeviceInfo *
fl_device_info_new (GVariant *properties)
{
  FlDeviceInfo *self = g_atomic_rc_box_new0 (FlDeviceInfo);
  guint64 float_config;

  self->properties = g_variant_ref_sink (properties);
  /* Once serialised, the variant no longer moves the strings borrowed below. */
  g_variant_get_data (self->properties);
  float_config = number_of (self, "float-config");

  self->name = fl_device_info_get_text (self, "name");
  self->platform = fl_device_info_get_text (self, "platform");
  self->platform_version = fl_device_info_get_text (self, "platform-version");
  self->driver = fl_device_info_get_text (self, "driver");
  self->pci_address = read_pci_address (self);
  self->vendor_id = number_of (self, "vendor-id");
  self->predates_1_2 = predates_1_2 (self);
  self->type = type_from_bits (number_of (self, "type"));
  self->compute_units = number_of (self, "compute-units");
  self->memory_bytes = number_of (self, "memory");
  self->max_buffer_bytes = number_of (self, "max-buffer");
  self->local_memory_bytes = number_of (self, "local-memory");
  self->max_group_size = CLAMP (number_of (self, "max-group"), 1, G_MAXINT);
  self->shares_host_memory = shares_host_memory (self);
  self->rounds_to_nearest = (float_config & FP_ROUND_TO_NEAREST) != 0;
  self->divides_exactly = (float_config & FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
  self->has_denormals = (float_config & FP_DENORM) != 0;
  self->has_double = strstr (fl_device_info_get_text (self, "extensions"), "cl_khr_fp64") != NULL &&
                     !fl_mesa_is_r600 (self->platform, number_of (self, "address-bits"));
  self->has_long = !g_str_equal (fl_device_info_get_text (self, "profile"), "EMBEDDED_PROFILE") ||
                   strstr (fl_device_info_get_text (self, "extensions"), "cles_khr_int64") != NULL;
  self->little_endian = number_of (self, "little-endian") != 0;
  self->takes_spirv = strstr (fl_device_info_get_text (self, "il-version"), "SPIR-V") != NULL;
  self->images = read_image_limits (self);
  return self;
}

FlDeviceInfo *
fl_device_info_ref (FlDeviceInfo *self)
{
  return g_atomic_rc_box_acquire (self);
}

static FlDeviceInfo *
copy_device (const FlDeviceInfo *self)
{
  FlDeviceInfo *copy = fl_device_info_new (self->properties);

  copy->id = g_strdup (self->id);
  copy->max_group_size = self->max_group_size;
  copy->is_absent = self->is_absent;
  copy->remote = g_strdup (self->remote);
  copy->icd_library = g_strdup (self->icd_library);
  copy->setting = g_strdup (self->setting);
  copy->platform_index = self->platform_index;
  copy->device_index = self->device_index;
  return copy;
}

FlDeviceInfo *
fl_device_info_with_setting (const FlDeviceInfo *self, const char *setting)
{
  FlDeviceInfo *copy = copy_device (self);

  fl_text_take (&copy->setting,
                g_strconcat (setting, self->setting != NULL ? "\n" : NULL, self->setting, NULL));
  return copy;
}

FlDeviceInfo *
fl_device_info_with_group_limit (const FlDeviceInfo *self, guint group_size)
{
  FlDeviceInfo *copy = copy_device (self);

  copy->max_group_size = CLAMP (group_size, 1, self->max_group_size);
  return copy;
}

static void
clear (gpointer data)
{
  FlDeviceInfo *self = data;

  g_free (self->id);
  g_free (self->remote);
  g_free (self->icd_library);
  g_free (self->setting);
  g_variant_unref (self->properties);
}

void
fl_device_info_unref (FlDeviceInfo *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

gboolean
fl_device_info_is_like (const FlDeviceInfo *self, const FlDeviceInfo *other)
{
  return g_strcmp0 (self->remote, other->remote) == 0 && g_str_equal (self->name, other->name) &&
         g_str_equal (self->driver, other->driver) &&
         g_str_equal (self->platform, other->platform) &&
         g_str_equal (self->platform_version, other->platform_version);
}

static const struct {
  const char *id;
  const char *label;
} types[] = {
  [FL_DEVICE_GPU] = { "gpu", N_ ("GPU") },
  [FL_DEVICE_ACCELERATOR] = { "accelerator", N_ ("Accelerator") },
  [FL_DEVICE_CPU] = { "cpu", N_ ("CPU") },
  [FL_DEVICE_SIMULATOR] = { "simulator", N_ ("Simulator") },
  [FL_DEVICE_OTHER] = { "other", N_ ("Other") },
};

const char *
fl_device_type_id (FlDeviceType type)
{
  return types[type].id;
}

const char *
fl_device_type_label (FlDeviceType type)
{
  return _ (types[type].label);
}

char *
fl_device_info_summarise (const FlDeviceInfo *self)
{
  g_autofree char *memory = fl_format_bytes (self->memory_bytes);

  return g_strdup_printf ("%s%s%s · %s %s · %s", self->remote != NULL ? self->remote : "",
                          self->remote != NULL ? " · " : "", fl_device_type_label (self->type),
                          self->platform, self->driver, memory);
}

typedef enum {
  TEXT,
  COUNT,
  BYTES,
  FLAG,
} Format;

static const struct {
  const char *label;
  const char *key;
  Format format;
  guint64 mask;
} details[] = {
  { N_ ("Vendor"), "vendor", TEXT },
  { N_ ("PCI address"), "pci-address", TEXT },
  { N_ ("Driver"), "driver", TEXT },
  { N_ ("Platform"), "platform", TEXT },
  { N_ ("Platform version"), "platform-version", TEXT },
  { N_ ("Device version"), "version", TEXT },
  { N_ ("Language"), "language", TEXT },
  { N_ ("Profile"), "profile", TEXT },
  { N_ ("Compute units"), "compute-units", COUNT },
  { N_ ("Clock, MHz"), "clock", COUNT },
  { N_ ("Largest work-group"), "max-group", COUNT },
  { N_ ("Address bits"), "address-bits", COUNT },
  { N_ ("Memory"), "memory", BYTES },
  { N_ ("Largest buffer"), "max-buffer", BYTES },
  { N_ ("Cache"), "cache", BYTES },
  { N_ ("Local memory"), "local-memory", BYTES },
  { N_ ("Constant memory"), "constant-memory", BYTES },
  { N_ ("Shares the host’s memory"), "unified-memory", FLAG, 1 },
  { N_ ("Error-correcting memory"), "ecc", FLAG, 1 },
  { N_ ("Float denormals"), "float-config", FLAG, FP_DENORM },
  { N_ ("Fused multiply-add"), "float-config", FLAG, FP_FMA },
  { N_ ("Exact float division"), "float-config", FLAG, FP_CORRECTLY_ROUNDED_DIVIDE_SQRT },
  { N_ ("Double precision"), "double-config", FLAG, G_MAXUINT64 },
  { N_ ("Images"), "images", FLAG, 1 },
  { N_ ("Widest 2-D image"), "image2d-width", COUNT },
  { N_ ("Tallest 2-D image"), "image2d-height", COUNT },
  { N_ ("Deepest 3-D image"), "image3d-depth", COUNT },
  { N_ ("Layers of an image array"), "image-layers", COUNT },
  { N_ ("Intermediate languages"), "il-version", TEXT },
  { N_ ("Extensions"), "extensions", TEXT },
};

static char *
format_detail (const FlDeviceInfo *self, guint index)
{
  const char *key = details[index].key;
  guint64 number = number_of (self, key);

  /* Mesa is wrong about these two on some cards. */
  if (g_str_equal (key, "unified-memory"))
    number = self->shares_host_memory;
  if (g_str_equal (key, "double-config") && !self->has_double)
    number = 0;
  switch (details[index].format) {
  case TEXT:
    return g_strdup (fl_device_info_get_text (self, key));
  case FLAG:
    return g_strdup (number & details[index].mask ? _ ("Yes") : _ ("No"));
  case BYTES:
    return fl_format_bytes (number);
  default:
    return fl_format_count (number);
  }
}

GStrv
fl_device_info_list_details (const FlDeviceInfo *self)
{
  g_autoptr (GStrvBuilder) list = g_strv_builder_new ();

  g_strv_builder_add_many (list, _ ("Name"), self->name, NULL);
  g_strv_builder_add_many (list, _ ("Type"), fl_device_type_label (self->type), NULL);
  g_strv_builder_add_many (list, _ ("Id"), self->id != NULL ? self->id : "", NULL);
  for (guint i = 0; i < G_N_ELEMENTS (details); i++) {
    g_autofree char *value = NULL;

    /* Older reports do not say, and neither do devices that lack the feature. */
    if (!g_variant_lookup (self->properties, details[i].key, "*", NULL))
      continue;
    value = format_detail (self, i);
    g_strv_builder_add_many (list, _ (details[i].label), value, NULL);
  }
  return g_strv_builder_end (list);
}

char *
fl_device_info_to_text (const FlDeviceInfo *self)
{
  g_auto (GStrv) list = fl_device_info_list_details (self);
  GString *text = g_string_new (NULL);

  for (guint i = 0; list[i] != NULL; i += 2)
    g_string_append_printf (text, "%s: %s\n", list[i], list[i + 1]);
  return g_string_free (text, FALSE);
}

guint
fl_device_info_fit_group (const FlDeviceInfo *self, guint wanted)
{
  return 1u << g_bit_nth_msf (CLAMP (wanted, 1, self->max_group_size), -1);
}

const char *
fl_device_info_get_driver_name (const FlDeviceInfo *self)
{
  if (g_str_equal (self->platform, "Portable Computing Language"))
    return "PoCL";
  return g_str_equal (self->platform, FL_RUSTICL_PLATFORM) ? "Rusticl" : self->platform;
}

/* Oclgrind's checks stumble over optimised code. */
const char *
fl_device_info_get_options (const FlDeviceInfo *self)
{
  return self->type == FL_DEVICE_SIMULATOR ? "-cl-opt-disable" : "";
}
