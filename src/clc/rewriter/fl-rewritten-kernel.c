#include "fl-rewritten-kernel.h"

FlRewrittenKernel *
fl_rewritten_kernel_new (void)
{
  FlRewrittenKernel *self = g_new0 (FlRewrittenKernel, 1);

  self->sources = g_ptr_array_new_with_free_func (g_free);
  self->sites = g_array_new (FALSE, TRUE, sizeof (FlSite));
  self->objects = g_array_new (FALSE, TRUE, sizeof (FlKernelObject));
  return self;
}

void
fl_rewritten_kernel_free (FlRewrittenKernel *self)
{
  g_ptr_array_unref (self->sources);
  g_array_unref (self->sites);
  g_array_unref (self->objects);
  g_free (self);
}
