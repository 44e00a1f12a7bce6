/* Text that is built into the program. Any thread may call this. */
#pragma once

#include <glib.h>

/* @name is below /org/faultline/Faultline, and must exist. The caller owns the text.
 *
 * A library that brings resources names their NAME_get_resource() to the linker with --undefined,
 * so that they are linked in. It must not call that function, which returns NULL while another
 * thread is registering the resources. */
char *fl_resource_dup_text (const char *name);
