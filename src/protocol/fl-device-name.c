#include "fl-device-name.h"

#include "fl-text.h"

/* What drivers add to a product's name. They are taken away in this order. */
static const char *const decorations[] = {
  /* PoCL begins with its own driver and LLVM's target: "pthread-skylake-avx512-". */
  "^(pthread|basic|cpu|tbb)-([a-z0-9_.]+-)*(?=[A-Z0-9])",
  "\\((R|TM|tm)\\)",
  /* Mesa ends with the chip and the versions of its parts. */
  " \\([^()]*\\)$",
  "^Mesa ",
  /* ROCm's target features: ":sramecc+:xnack-". */
  "(:[a-z]+[+-])+$",
  "^\\d+th Gen ",
  " @ [\\d.]+ ?GHz$",
  " (with|w/) Radeon .*$",
  " (\\d+-Cores?|CPU|Processor)\\b",
  "^(NVIDIA (?=GeForce|Quadro)|AMD (?=Radeon +[A-Z0-9]\\w*[A-Z0-9]))",
};

static char *
remove_matches (const char *text, const char *pattern)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_DEFAULT, G_REGEX_MATCH_DEFAULT, NULL);

  return g_regex_replace_literal (regex, text, -1, 0, "", G_REGEX_MATCH_DEFAULT, NULL);
}

char *
fl_device_get_short_name (const FlDeviceInfo *device)
{
  /* AMD's own drivers name a card by its instruction set, such as "gfx1030". */
  const char *board = fl_device_info_get_text (device, "board-name");
  g_autofree char *name = g_strdup (*board != '\0' ? board : device->name);

  for (guint i = 0; i < G_N_ELEMENTS (decorations); i++)
    fl_text_take (&name, remove_matches (name, decorations[i]));
  fl_text_take (&name, fl_text_to_line (name));

  if (*name == '\0')
    return g_strdup (device->name);
  if (device->type == FL_DEVICE_CPU)
    return g_strdup_printf ("%s (%s)", name, fl_device_info_get_driver_name (device));
  return g_steal_pointer (&name);
}
