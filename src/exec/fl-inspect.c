#include "fl-inspect.h"

#include "fl-build.h"
#include "fl-driver-signatures.h"
#include "fl-layout-check.h"
#include "fl-realise.h"
#include "fl-resolve-types.h"
#include "fl-worker-cache.h"

FlClcOptions
fl_builder_get_clc_options (const FlBuilder *self)
{
  return (FlClcOptions){ .device = self->device,
                         .timeout_seconds = self->wait.timeout_seconds,
                         .cancellable = self->wait.cancellable };
}

static GPtrArray *
describe_kernels (FlWorker *worker, const FlCase *work, gboolean all_types, GError **error)
{
  FlBuilder builder = { .device = fl_worker_get_device (worker),
                        .wait = *fl_worker_get_wait (worker) };
  FlClcOptions options = fl_builder_get_clc_options (&builder);
  g_autoptr (GPtrArray) signatures = fl_signatures_new ();

  for (guint i = 0; i < work->programs->len; i++) {
    g_autoptr (GVariant) kernels = fl_worker_describe (worker, i, error);

    if (kernels == NULL)
      return NULL;
    fl_signatures_add_from_driver (signatures, i, kernels);
  }
  fl_signatures_resolve (signatures, worker, work, all_types, &options);
  if (g_cancellable_set_error_if_cancelled (options.cancellable, error))
    return NULL;
  return g_steal_pointer (&signatures);
}

GPtrArray *
fl_inspect_kernels (FlWorker *worker, const FlCase *work, gboolean all_types, GError **error)
{
  g_autoptr (GPtrArray) signatures = describe_kernels (worker, work, all_types, error);

  if (signatures == NULL || !fl_case_check_layouts (work, signatures, error))
    return NULL;
  return g_steal_pointer (&signatures);
}

GPtrArray *
fl_inspect_case (const FlCase *work, const FlBuilder *builder, GError **error)
{
  const FlWaitOptions *wait = &builder->wait;
  g_autoptr (FlWorker) worker = fl_worker_cache_take (wait->cache, builder->device, wait, error);
  GPtrArray *signatures = NULL;

  if (worker == NULL)
    return NULL;
  if (fl_build_case (worker, builder->device, work, error))
    signatures = describe_kernels (worker, work, TRUE, error);
  fl_worker_cache_give_back (wait->cache, g_steal_pointer (&worker));
  return signatures;
}

GPtrArray *
fl_inspect (const FlDraft *draft, gpointer builder, GError **error)
{
  g_autoptr (FlCase) work = fl_draft_get_outline (draft, error);

  return work != NULL ? fl_inspect_case (work, builder, error) : NULL;
}
