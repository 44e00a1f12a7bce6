#include "fl-health-run.h"

#include "fl-error.h"
#include "fl-thread.h"

struct _FlHealthRun {
  FlDeviceInfo *device;
  FlRunOptions options;
  FlRunLoop loop;
  GCancellable *cancellable;
  GThread *thread; /* NULL once it has been joined. */
  FlRunResult result;
  guint64 hash;
};

static gboolean
hash_wrong_cells (FlFrame *frame, double fraction_done, gpointer data, GError **error)
{
  guint64 *hash = data;

  for (guint i = 0; i < frame->checks->len; i++) {
    const FlDiff *diff = &fl_frame_check (frame, i)->diff;

    if (diff->cells_wrong > 0)
      *hash =
          (*hash * 31 + frame->number) * 31 + diff->cells_wrong * 65537 + diff->first_wrong_cell;
  }
  return TRUE;
}

static gpointer
run (gpointer data)
{
  FlHealthRun *self = data;

  fl_run_to_end (self->device, &self->options, &self->loop, self->cancellable, &self->result);
  return NULL;
}

FlHealthRun *
fl_health_run_start (FlDeviceInfo *device, const FlRunOptions *options, const FlRunLoop *loop)
{
  FlHealthRun *self = g_new0 (FlHealthRun, 1);

  self->device = device;
  self->options = *options;
  self->loop = *loop;
  self->loop.on_frame = hash_wrong_cells;
  self->loop.data = &self->hash;
  self->cancellable = g_cancellable_new ();
  self->thread = fl_thread_new ("health", run, self);
  return self;
}

void
fl_health_run_free (FlHealthRun *self)
{
  g_cancellable_cancel (self->cancellable);
  fl_health_run_wait (self, NULL);
  fl_run_result_clear (&self->result);
  g_object_unref (self->cancellable);
  g_free (self);
}

const FlRunResult *
fl_health_run_wait (FlHealthRun *self, GCancellable *cancellable)
{
  gulong handler = fl_cancellable_forward (cancellable, self->cancellable);

  if (self->thread != NULL)
    g_thread_join (g_steal_pointer (&self->thread));
  g_cancellable_disconnect (cancellable, handler);
  return &self->result;
}

guint64
fl_health_run_get_hash (const FlHealthRun *self)
{
  return self->hash;
}
