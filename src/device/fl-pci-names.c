/* libpci reads the same list, but ends the whole program if it is damaged. */
#include "fl-pci-names.h"

#include "fl-text.h"

static char *
read_list (void)
{
  static const char *const paths[] = { "/usr/share/hwdata/pci.ids", "/usr/share/misc/pci.ids" };
  char *text = NULL;

  for (guint i = 0; i < G_N_ELEMENTS (paths) && text == NULL; i++)
    g_file_get_contents (paths[i], &text, NULL, NULL);
  return text;
}

/* An entry is the chip, and then any products in brackets: "Richland [Radeon HD 8470D]". */
static char *
dup_product (const char *entry)
{
  g_autofree char *line = g_strndup (entry, strcspn (entry, "\n"));
  char *opening = strchr (line, '['), *closing = strrchr (line, ']');

  if (opening == NULL || closing == NULL || closing <= opening + 1)
    return fl_text_to_line (line);
  *closing = '\0';
  return fl_text_to_line (opening + 1);
}

/* A vendor's line is followed by comments, and by its devices on indented lines. */
char *
fl_pci_find_product (guint vendor_id, guint device_id)
{
  g_autofree char *list = read_list ();
  g_autofree char *vendor = g_strdup_printf ("\n%04x  ", vendor_id);
  g_autofree char *device = g_strdup_printf ("\n\t%04x  ", device_id);
  const char *line = list != NULL ? strstr (list, vendor) : NULL;

  while (line != NULL) {
    line = strchr (line + 1, '\n');
    if (line == NULL || g_ascii_isalnum (line[1]))
      break;
    if (strncmp (line, device, strlen (device)) == 0)
      return dup_product (line + strlen (device));
  }
  g_debug ("No name is known for the PCI device %04x:%04x", vendor_id, device_id);
  return NULL;
}
