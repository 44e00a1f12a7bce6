#include "fl-missing-cards.h"

#include "fl-pci-names.h"
#include "fl-text.h"

#include <glib/gi18n.h>

/* A worker may name any number. */
#define MAX_CARDS 64

/* One of FL_CARDS_TYPE, whose texts it borrows. */
typedef struct {
  const char *pci_address;
  const char *driver;
  guint vendor_id;
  guint device_id;
} Card;

typedef struct {
  guint id;
  const char *name;
  const char *advice;
} Vendor;

/* The display chips of servers and of virtual machines come from others, and cannot compute. */
static const Vendor vendors[] = {
  { FL_VENDOR_AMD, "AMD",
    N_ ("Install Mesa’s OpenCL driver (mesa-opencl-icd on Debian and Ubuntu), or AMD’s ROCm for a "
        "recent card. Cards before the Radeon HD 5000 have no OpenCL driver.") },
  { FL_VENDOR_NVIDIA, "NVIDIA",
    N_ ("Install NVIDIA’s own driver with its OpenCL part (nvidia-driver and nvidia-opencl-icd on "
        "Debian, nvidia-driver-VERSION on Ubuntu), and restart the computer.") },
  { FL_VENDOR_INTEL, "Intel",
    N_ ("Install Intel’s compute runtime (intel-opencl-icd on Debian and Ubuntu), or Mesa’s OpenCL "
        "driver (mesa-opencl-icd). Neither supports graphics from before 2014.") },
};

/* ATI's Rage XL, Radeon 7000 and ES1000, which drive the consoles of servers. */
static const guint server_chips[] = { 0x4752, 0x5159, 0x515e, 0x5969 };

/* The GPUs in systems on a chip that Rusticl can drive, by their kernel drivers. */
static const struct {
  const char *driver;
  const char *name;
} built_in_gpus[] = {
  { "panfrost", "Arm Mali" },   { "panthor", "Arm Mali" },        { "adreno", "Qualcomm Adreno" },
  { "msm", "Qualcomm Adreno" }, { "msm_dpu", "Qualcomm Adreno" }, { "v3d", "Broadcom VideoCore" },
  { "asahi", "Apple GPU" },
};

static const Vendor *
find_vendor (guint id)
{
  for (guint i = 0; i < G_N_ELEMENTS (vendors); i++)
    if (vendors[i].id == id)
      return &vendors[i];
  return NULL;
}

static const char *
find_built_in_name (const Card *card)
{
  for (guint i = 0; i < G_N_ELEMENTS (built_in_gpus); i++)
    if (g_str_equal (built_in_gpus[i].driver, card->driver))
      return built_in_gpus[i].name;
  return NULL;
}

static gboolean
can_compute (const Card *card)
{
  if (*card->pci_address == '\0')
    return find_built_in_name (card) != NULL;
  for (guint i = 0; i < G_N_ELEMENTS (server_chips); i++)
    if (card->vendor_id == FL_VENDOR_AMD && card->device_id == server_chips[i])
      return FALSE;
  return find_vendor (card->vendor_id) != NULL;
}

static gboolean
is_at_any (const FlDeviceInfo *device, const Card *cards, guint n_cards)
{
  for (guint i = 0; i < n_cards; i++)
    if (g_strcmp0 (device->pci_address, cards[i].pci_address) == 0)
      return TRUE;
  return FALSE;
}

/* Some drivers give no address, and AMD's older query gives one without its domain. Such a device
 * may be any card of its maker's, or any at all if its maker is not known either. */
static gboolean
may_be_offered (const Card *card, const Card *cards, guint n_cards, GPtrArray *gpus)
{
  for (guint i = 0; i < gpus->len; i++) {
    const FlDeviceInfo *gpu = g_ptr_array_index (gpus, i);
    gboolean vendor_fits =
        gpu->vendor_id == card->vendor_id || find_vendor (gpu->vendor_id) == NULL;

    if (is_at_any (gpu, card, 1) || (vendor_fits && !is_at_any (gpu, cards, n_cards)))
      return TRUE;
  }
  return FALSE;
}

static gboolean
has_working_sibling (const Card *card, GPtrArray *gpus)
{
  for (guint i = 0; i < gpus->len; i++)
    if (((const FlDeviceInfo *) g_ptr_array_index (gpus, i))->vendor_id == card->vendor_id)
      return TRUE;
  return FALSE;
}

static char *
make_name (const Card *card)
{
  const Vendor *vendor = find_vendor (card->vendor_id);
  g_autofree char *product = NULL;

  if (*card->pci_address == '\0')
    return g_strdup (find_built_in_name (card));
  product = fl_pci_find_product (card->vendor_id, card->device_id);
  if (product != NULL)
    return g_strconcat (vendor->name, " ", product, NULL);
  /* Translators: a maker such as AMD, and the ids of a card whose name is not known. */
  return g_strdup_printf (_ ("%s graphics card %04x:%04x"), vendor->name, card->vendor_id,
                          card->device_id);
}

static char *
make_advice (const Card *card, GPtrArray *gpus)
{
  const char *obstacle = _ ("If the driver is installed already, make sure that your user may "
                            "open the card, which usually takes the group “render”.");

  if (*card->pci_address == '\0')
    return g_strdup (_ ("Install a recent version of Mesa’s OpenCL driver (mesa-opencl-icd on "
                        "Debian and Ubuntu)."));
  if (g_str_equal (card->driver, "vfio-pci") || g_str_equal (card->driver, "pci-stub"))
    return g_strdup (_ ("It is reserved for a virtual machine. Run Faultline in there."));
  if (has_working_sibling (card, gpus))
    return g_strdup (_ ("A driver offers another card of the same maker, but not this one. This "
                        "one may need another version of the driver, or be hidden by a container "
                        "or by a setting such as CUDA_VISIBLE_DEVICES."));
  if (card->vendor_id == FL_VENDOR_NVIDIA)
    return g_strdup (_ (find_vendor (card->vendor_id)->advice));
  if (*card->driver == '\0')
    obstacle = _ ("The kernel has no driver loaded for it either, so it may also need firmware or "
                  "a newer kernel.");
  return g_strjoin (" ", _ (find_vendor (card->vendor_id)->advice), obstacle, NULL);
}

static FlMissingCard *
missing_card_new (const Card *card, GPtrArray *gpus, const char *remote)
{
  FlMissingCard *self = g_new (FlMissingCard, 1);

  *self = (FlMissingCard){
    .name = make_name (card),
    .advice = make_advice (card, gpus),
    .pci_address = *card->pci_address != '\0' ? fl_text_to_line (card->pci_address) : NULL,
    .remote = g_strdup (remote),
  };
  return self;
}

void
fl_missing_card_free (FlMissingCard *self)
{
  g_free (self->name);
  g_free (self->advice);
  g_free (self->pci_address);
  g_free (self->remote);
  g_free (self);
}

void
fl_missing_cards_find (GVariant *cards, GPtrArray *devices, const char *remote, GPtrArray *missing)
{
  guint n_cards = MIN (g_variant_n_children (cards), MAX_CARDS);
  g_autoptr (GPtrArray) gpus = g_ptr_array_new ();
  Card all[MAX_CARDS];

  /* Once serialised, the variant no longer moves the strings borrowed below. */
  g_variant_get_data (cards);
  for (guint i = 0; i < n_cards; i++)
    g_variant_get_child (cards, i, "(&s&suu)", &all[i].pci_address, &all[i].driver,
                         &all[i].vendor_id, &all[i].device_id);
  for (guint i = 0; i < devices->len; i++) {
    FlDeviceInfo *device = g_ptr_array_index (devices, i);

    if (device->type == FL_DEVICE_GPU && g_strcmp0 (device->remote, remote) == 0)
      g_ptr_array_add (gpus, device);
  }

  for (const Card *card = all; card < all + n_cards; card++) {
    gboolean is_missing = can_compute (card) && !may_be_offered (card, all, n_cards, gpus);

    g_debug ("The display device %04x:%04x is %s", card->vendor_id, card->device_id,
             is_missing ? "without an OpenCL device" : "accounted for");
    if (is_missing)
      g_ptr_array_add (missing, missing_card_new (card, gpus, remote));
  }
}

char *
fl_missing_card_describe (const FlMissingCard *self)
{
  if (self->remote != NULL)
    /* Translators: a graphics card, the machine that it is in, and sentences of advice. */
    return g_strdup_printf (_ ("No OpenCL driver offers “%s” in %s, so it cannot be tested. %s"),
                            self->name, self->remote, self->advice);
  /* Translators: a graphics card, and sentences of advice. */
  return g_strdup_printf (_ ("No OpenCL driver offers “%s”, so it cannot be tested. %s"),
                          self->name, self->advice);
}
