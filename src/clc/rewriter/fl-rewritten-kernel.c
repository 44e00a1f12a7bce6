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
  g_clear_pointer (&self->watch_sites, g_array_unref);
  g_free (self);
}

static gint64
divide_down (gint64 dividend, guint64 divisor)
{
  gint64 quotient = dividend / (gint64) divisor;

  return quotient - (dividend % (gint64) divisor < 0);
}

guint
fl_kernel_object_find_element (const FlKernelObject *self, gint64 offset_bytes,
                               gint64 subscripts[3])
{
  guint count = MAX (self->n_subscripts, 1);
  gint64 rest = divide_down (offset_bytes, self->element_bytes);

  for (guint axis = count - 1; axis > 0; axis--) {
    guint64 length = MAX (self->lengths[axis], 1);
    gint64 outer = divide_down (rest, length);

    subscripts[axis] = rest - outer * (gint64) length;
    rest = outer;
  }
  subscripts[0] = rest;
  return self->n_subscripts > 0 || rest != 0 ? count : 0;
}
