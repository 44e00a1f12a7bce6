/* What Mesa's two OpenCL drivers, Rusticl and Clover, do not tell by themselves. */
#pragma once

#include <glib.h>

#define FL_RUSTICL_PLATFORM "rusticl"

/* For RUSTICL_ENABLE, without which Rusticl shows few GPUs or none. Each version of Mesa ignores
 * the names that it does not know or was built without. Zink is left out, since it would show each
 * card a second time. */
#define FL_RUSTICL_GPU_DRIVERS "radeonsi,r600,iris,nouveau,panfrost,panthor,msm,asahi,v3d"

/* Whether these are the names of an AMD processor's built-in graphics under Mesa. */
gboolean fl_mesa_is_apu (const char *platform, const char *device_name);

/* Whether these describe a Radeon before GCN under Clover. Those list cl_khr_fp64, but their
 * compiler refuses the type. */
gboolean fl_mesa_is_r600 (const char *platform, guint address_bits);
