#include "fl-run-record.h"

FlRunRecord *
fl_run_record_copy (const FlRunRecord *self)
{
  FlRunRecord *copy = g_memdup2 (self, sizeof *self);

  fl_device_info_ref (copy->device);
  fl_run_options_hold (&copy->options);
  copy->frame = self->frame != NULL ? fl_frame_ref (self->frame) : NULL;
  copy->report = self->report != NULL ? fl_check_report_ref (self->report) : NULL;
  copy->error = self->error != NULL ? g_error_copy (self->error) : NULL;
  return copy;
}

void
fl_run_record_free (FlRunRecord *self)
{
  fl_device_info_unref (self->device);
  fl_run_options_release (&self->options);
  fl_frame_unref_later (self->frame);
  g_clear_pointer (&self->report, fl_check_report_unref);
  g_clear_error (&self->error);
  g_free (self);
}
