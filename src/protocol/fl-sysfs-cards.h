/* The graphics cards that the kernel knows of, whether or not OpenCL does. */
#pragma once

#include <glib.h>

/* For each card: its PCI address, its kernel driver, and its PCI vendor and device ids. The driver
 * is empty if there is none. A GPU that is not on PCI has only a driver. */
#define FL_CARDS_TYPE G_VARIANT_TYPE ("a(ssuu)")

/* Reads /sys, or the folder that FAULTLINE_SYSFS names, without waking any card. Any thread may
 * call it. Returns a floating FL_CARDS_TYPE. */
GVariant *fl_sysfs_list_cards (void);
