#pragma once

#include <glib.h>

/* Calls @release with @data on another thread, since it may unmap gigabytes or wait for workers to
 * end. Does nothing for NULL. */
void fl_release_later (gpointer data, GDestroyNotify release);

/* Like g_clear_pointer(). */
#define fl_clear_later(place, release)                                                             \
  fl_release_later (g_steal_pointer (place), (GDestroyNotify) (release))
