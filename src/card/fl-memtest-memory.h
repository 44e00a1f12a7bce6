/* Allocates the memory that is to be tested. For the thread of the run. */
#pragma once

#include "fl-memtest-state.h"

/* Takes as much of the wanted memory as the driver gives. */
gboolean fl_memtest_allocate (FlMemtest *self, GError **error);
