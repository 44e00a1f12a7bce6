/* The names of PCI devices, from the system's pci.ids. Any thread may call this. */
#pragma once

#include <glib.h>

/* The name that a product is sold under, such as "Radeon HD 8470D"; NULL if it is not listed, or
 * there is no list. The caller owns it. */
char *fl_pci_find_product (guint vendor_id, guint device_id);
