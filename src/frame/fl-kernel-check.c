#include "fl-kernel-check.h"

#include "fl-later.h"

FlKernelCheck *
fl_kernel_check_new (void)
{
  return g_atomic_rc_box_new0 (FlKernelCheck);
}

FlKernelCheck *
fl_kernel_check_new_unchecked (const GError *error)
{
  FlKernelCheck *self = fl_kernel_check_new ();

  self->summary.state = FL_KERNEL_UNCHECKED;
  self->error = g_error_copy (error);
  return self;
}

FlKernelCheck *
fl_kernel_check_ref (FlKernelCheck *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  FlKernelCheck *self = data;

  g_clear_error (&self->error);
  g_clear_pointer (&self->report, fl_check_report_unref);
  fl_cell_set_clear (&self->reached);
  if (self->diagnosis != NULL)
    self->free_diagnosis (self->diagnosis);
}

void
fl_kernel_check_unref (FlKernelCheck *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

void
fl_kernel_check_unref_later (FlKernelCheck *self)
{
  fl_release_later (self, (GDestroyNotify) fl_kernel_check_unref);
}
