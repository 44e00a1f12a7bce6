#include "fl-dialect.h"

#include "fl-clc-target.h"
#include "fl-probe.h"
#include "fl-rewrite.h"
#include "fl-worker-cache.h"

struct _FlDialect {
  GPtrArray *preludes; /* For each source of each program, in order. */
  gboolean has_double;
};

void
fl_dialect_free (FlDialect *self)
{
  g_ptr_array_unref (self->preludes);
  g_free (self);
}

static void
append_32_bit_sizes (GString *prelude)
{
  static const char *const functions[] = { "global_id",  "global_size", "global_offset", "local_id",
                                           "local_size", "group_id",    "num_groups" };

  g_string_append (prelude, "#define size_t uint\n#define uintptr_t uint\n"
                            "#define ptrdiff_t int\n#define intptr_t int\n");
  for (guint i = 0; i < G_N_ELEMENTS (functions); i++)
    g_string_append_printf (
        prelude, "#ifndef get_%1$s\n#define get_%1$s(axis) ((uint) get_%1$s (axis))\n#endif\n",
        functions[i]);
}

/* NULL if there are none, or the device does not answer: then its own run fails too. */
static char *
probe_macros (const FlProgram *program, guint source, const FlDeviceInfo *device,
              const FlWaitOptions *wait)
{
  g_auto (GStrv) unknown =
      fl_clc_target_list_unknown_macros (program, fl_program_source (program, source));
  g_autoptr (FlWorker) worker = NULL;
  char *macros;

  if (unknown[0] != NULL)
    worker = fl_worker_cache_take (wait->cache, device, wait, NULL);
  if (worker == NULL)
    return NULL;
  macros =
      fl_probe_macros (&(FlProbeTarget){ .worker = worker, .program = program, .source = source });
  fl_worker_cache_give_back (wait->cache, g_steal_pointer (&worker));
  return macros;
}

static char *
write_prelude (const FlProgram *program, guint source, const FlDeviceInfo *device,
               const FlWaitOptions *wait)
{
  g_autofree char *described =
      fl_clc_target_write_macros (device, fl_program_source (program, source));
  g_autofree char *probed = probe_macros (program, source, device, wait);
  GString *prelude = g_string_new (described);
  guint64 address_bits = 0;

  if (probed != NULL)
    g_string_append_printf (prelude, "%s\n", probed);
  if (g_variant_lookup (device->properties, "address-bits", "t", &address_bits) &&
      address_bits == 32)
    append_32_bit_sizes (prelude);
  return g_string_free (prelude, FALSE);
}

FlDialect *
fl_dialect_new (const FlCase *work, const FlDeviceInfo *device, const FlWaitOptions *wait)
{
  FlDialect *self = g_new (FlDialect, 1);

  self->preludes = g_ptr_array_new_with_free_func (g_free);
  self->has_double = device->has_double;
  for (guint i = 0; i < work->programs->len; i++) {
    const FlProgram *program = fl_case_program (work, i);

    for (guint j = 0; program->spirv == NULL && j < program->sources->len; j++)
      g_ptr_array_add (self->preludes, write_prelude (program, j, device, wait));
  }
  return self;
}

FlCase *
fl_dialect_apply (const FlDialect *self, const FlCase *work)
{
  FlCase *copy = fl_case_copy (work);
  g_autoptr (GPtrArray) sources = fl_case_list_sources (copy);

  for (guint i = 0; i < MIN (sources->len, self->preludes->len); i++) {
    const char *prelude = g_ptr_array_index (self->preludes, i);

    if (*prelude != '\0')
      fl_source_prepend (g_ptr_array_index (sources, i), prelude);
  }
  if (!self->has_double)
    fl_case_add_option (copy, "-cl-single-precision-constant");
  return copy;
}
