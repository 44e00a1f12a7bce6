#include "fl-mesa.h"

#define CLOVER_PLATFORM "Clover"

/* Mesa puts the chip in a device's name: "AMD ARUBA (DRM 2.50.0, …)", or "AMD Radeon Graphics
 * (radeonsi, renoir, …)". The list need not grow, since recent versions of radeonsi say that an APU
 * shares the host's memory. */
#define APU_CHIPS                                                                                  \
  "\\b(palm|sumo2?|aruba|kaveri|kabini|mullins|carrizo|stoney|raven2?|renoir|vangogh|"             \
  "yellow_carp|rembrandt|raphael_mendocino|phoenix2?|strix(1|_halo)|krackan1|"                     \
  "gfx(1013|103[67]|1103(_r\\d)?|115\\d))\\b"

gboolean
fl_mesa_is_apu (const char *platform, const char *device_name)
{
  gboolean is_mesa =
      g_str_equal (platform, FL_RUSTICL_PLATFORM) || g_str_equal (platform, CLOVER_PLATFORM);

  return is_mesa &&
         g_regex_match_simple (APU_CHIPS, device_name, G_REGEX_CASELESS, G_REGEX_MATCH_DEFAULT);
}

gboolean
fl_mesa_is_r600 (const char *platform, guint address_bits)
{
  return g_str_equal (platform, CLOVER_PLATFORM) && address_bits == 32;
}
