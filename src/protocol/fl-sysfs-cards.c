#include "fl-sysfs-cards.h"

#include "fl-text.h"

#include <glob.h>

#define PCI_CLASS_DISPLAY 0x03

static guint
read_hex (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  g_autofree char *text = NULL;

  return g_file_get_contents (path, &text, NULL, NULL) ? g_ascii_strtoull (text, NULL, 16) : 0;
}

/* The last part of where a link leads; empty if there is no such link. */
static char *
read_link_name (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  g_autofree char *target = g_file_read_link (path, NULL);
  g_autofree char *last_part = target != NULL ? g_path_get_basename (target) : g_strdup ("");

  return fl_text_to_line (last_part);
}

/* Old cards show their second output as a further function, and new ones their shares for virtual
 * machines. Neither is a card. */
static void
add_pci_device (GVariantBuilder *cards, const char *folder)
{
  g_autofree char *name = g_path_get_basename (folder);
  g_autofree char *address = fl_text_to_line (name);
  g_autofree char *parent = NULL;
  g_autofree char *driver = NULL;

  if (!g_str_has_suffix (address, ".0") || read_hex (folder, "class") >> 16 != PCI_CLASS_DISPLAY)
    return;
  parent = read_link_name (folder, "physfn");
  driver = read_link_name (folder, "driver");
  if (*parent == '\0')
    g_variant_builder_add (cards, "(ssuu)", address, driver, read_hex (folder, "vendor"),
                           read_hex (folder, "device"));
}

static void
add_render_device (GVariantBuilder *cards, const char *folder)
{
  g_autofree char *bus = read_link_name (folder, "subsystem");
  g_autofree char *driver = read_link_name (folder, "driver");

  if (g_str_equal (bus, "platform"))
    g_variant_builder_add (cards, "(ssuu)", "", driver, 0, 0);
}

static void
add_each (GVariantBuilder *cards, const char *pattern,
          void (*add) (GVariantBuilder *cards, const char *folder))
{
  const char *root = g_getenv ("FAULTLINE_SYSFS");
  g_autofree char *path = g_build_filename (root != NULL ? root : "/sys", pattern, NULL);
  glob_t found;

  if (glob (path, 0, NULL, &found) == 0)
    for (gsize i = 0; i < found.gl_pathc; i++)
      add (cards, found.gl_pathv[i]);
  globfree (&found);
}

GVariant *
fl_sysfs_list_cards (void)
{
  GVariantBuilder cards;

  g_variant_builder_init (&cards, FL_CARDS_TYPE);
  add_each (&cards, "bus/pci/devices/*", add_pci_device);
  add_each (&cards, "class/drm/renderD*/device", add_render_device);
  return g_variant_builder_end (&cards);
}
