#include "fl-device-name.h"

enum {
  CPU = 1 << 1,
  GPU = 1 << 2,
};

#define POCL "Portable Computing Language"

static void
test_short_names (void)
{
  static const struct {
    guint64 type;
    const char *platform, *name, *board, *expected;
  } devices[] = {
    { CPU, POCL, "pthread-skylake-avx512-Intel(R) Xeon(R) Processor", "", "Intel Xeon (PoCL)" },
    { CPU, POCL, "cpu-znver3-AMD Ryzen 7 5800X 8-Core Processor", "", "AMD Ryzen 7 5800X (PoCL)" },
    { CPU, POCL, "pthread-tigerlake-11th Gen Intel(R) Core(TM) i7-1165G7 @ 2.80GHz", "",
      "Intel Core i7-1165G7 (PoCL)" },
    { CPU, POCL, "pthread-Intel(R) Core(TM) i5-8250U CPU @ 1.60GHz", "",
      "Intel Core i5-8250U (PoCL)" },
    { CPU, POCL, "cpu-znver2-AMD Ryzen 7 PRO 4750U with Radeon Graphics", "",
      "AMD Ryzen 7 PRO 4750U (PoCL)" },
    { CPU, "rusticl", "llvmpipe (LLVM 15.0.6, 256 bits)", "", "llvmpipe (Rusticl)" },
    { GPU, "rusticl", "AMD Radeon RX 6800 XT (navi21, LLVM 15.0.6, DRM 3.49, 6.1.0-13-amd64)", "",
      "Radeon RX 6800 XT" },
    { GPU, "rusticl", "Mesa Intel(R) UHD Graphics 620 (KBL GT2)", "", "Intel UHD Graphics 620" },
    { GPU, "AMD", "gfx1030", "AMD Radeon RX 6800 XT", "Radeon RX 6800 XT" },
    { GPU, "AMD", "gfx90c:xnack-", "AMD Radeon Graphics", "AMD Radeon Graphics" },
    { GPU, "AMD", "gfx90a:sramecc+:xnack-", "", "gfx90a" },
    { GPU, "NVIDIA CUDA", "NVIDIA GeForce RTX 4090", "", "GeForce RTX 4090" },
    { GPU, "NVIDIA CUDA", "NVIDIA H100 80GB HBM3", "", "NVIDIA H100 80GB HBM3" },
    { GPU, "Other", "(R)", "", "(R)" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (devices); i++) {
    g_autoptr (FlDeviceInfo) device = fl_device_info_new (g_variant_new_parsed (
        "{'type': <%t>, 'platform': <%s>, 'name': <%s>, 'board-name': <%s>}", devices[i].type,
        devices[i].platform, devices[i].name, devices[i].board));
    g_autofree char *name = fl_device_get_short_name (device);

    g_assert_cmpstr (name, ==, devices[i].expected);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/device-name/short-names", test_short_names);
  return g_test_run ();
}
