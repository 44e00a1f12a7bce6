#include "fl-permitted-freedoms.h"

static gboolean
has_option (const FlCase *work, const char *option)
{
  g_autoptr (GPtrArray) sources = fl_case_list_sources (work);

  for (guint i = 0; i < sources->len; i++) {
    const FlSource *source = g_ptr_array_index (sources, i);

    if (source->options != NULL && strstr (source->options, option) != NULL)
      return TRUE;
  }
  for (guint i = 0; i < work->programs->len; i++)
    if (strstr (fl_case_program (work, i)->options->str, option) != NULL)
      return TRUE;
  return FALSE;
}

FlVariations
fl_list_permitted_freedoms (const FlCase *work, const FlDeviceInfo *device,
                            const FlKernelFacts *facts)
{
  gboolean is_relaxed = has_option (work, "-cl-fast-relaxed-math") ||
                        has_option (work, "-cl-unsafe-math-optimizations");
  FlVariations freedoms = FL_VARIATIONS (FL_FREEDOM_LIBRARY);

  if (facts->may_fuse || is_relaxed || has_option (work, "-cl-mad-enable"))
    freedoms |= FL_VARIATIONS (FL_FREEDOM_CONTRACTION);
  if (!device->divides_exactly || !has_option (work, "-cl-fp32-correctly-rounded-divide-sqrt"))
    freedoms |= FL_VARIATIONS (FL_FREEDOM_DIVISION);
  if (!device->has_denormals || is_relaxed || has_option (work, "-cl-denorms-are-zero"))
    freedoms |= FL_VARIATIONS (FL_FREEDOM_DENORMALS);
  if (is_relaxed)
    freedoms |= FL_VARIATIONS (FL_FREEDOM_FAST_MATH);
  if (facts->uses_atomic_results)
    freedoms |= FL_VARIATIONS (FL_FREEDOM_ORDER);
  return freedoms;
}
