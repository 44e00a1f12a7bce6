#include "fl-kept-result.h"

struct _FlKeptResult {
  GObject parent_instance;

  FlFrame *frame;
  FlFrame *first_bad;
  FlTimeline timeline;
  FlSensorSummary sensors;
  GError *error;
  gboolean matters;
};

G_DEFINE_FINAL_TYPE (FlKeptResult, fl_kept_result, G_TYPE_OBJECT)

FlKeptResult *
fl_kept_result_new (const FlSessionReport *report, FlFrame *first_bad, gboolean matters)
{
  FlKeptResult *self = g_object_new (FL_TYPE_KEPT_RESULT, NULL);

  self->frame = fl_frame_ref (report->frame);
  self->first_bad = first_bad != NULL ? fl_frame_ref (first_bad) : NULL;
  self->error = report->error != NULL ? g_error_copy (report->error) : NULL;
  self->sensors = report->sensors;
  self->matters = matters;

  /* The other bad frames are freed with the run. */
  self->timeline = report->timeline;
  self->timeline.kept[0] = report->frame->totals.first_bad_frame;
  self->timeline.n_kept = first_bad != NULL ? 1 : 0;
  return self;
}

FlFrame *
fl_kept_result_get_frame (FlKeptResult *self)
{
  return self->frame;
}

FlFrame *
fl_kept_result_get_first_bad (FlKeptResult *self)
{
  return self->first_bad;
}

const GError *
fl_kept_result_get_error (FlKeptResult *self)
{
  return self->error;
}

gboolean
fl_kept_result_matters (FlKeptResult *self)
{
  return self->matters;
}

void
fl_kept_result_fill_report (FlKeptResult *self, FlSessionReport *report)
{
  g_return_if_fail (report->frame == NULL && report->error == NULL);

  report->frame = fl_frame_ref (self->frame);
  report->timeline = self->timeline;
  report->sensors = self->sensors;
  if (self->error != NULL)
    report->error = g_error_copy (self->error);
}

/* A device's id outlasts a new search for devices, but is the same on all remote machines. */
gboolean
fl_frame_comes_from (const FlFrame *frame, const FlWorkload *workload, const FlDeviceInfo *device)
{
  return device != NULL && frame->simulation->config.workload == workload &&
         g_str_equal (frame->device->id, device->id) &&
         g_strcmp0 (frame->device->remote, device->remote) == 0;
}

FlKeptResult *
fl_kept_results_find (GListStore *results, const FlWorkload *workload, const FlDeviceInfo *device)
{
  for (guint i = 0; i < g_list_model_get_n_items (G_LIST_MODEL (results)); i++) {
    g_autoptr (FlKeptResult) result = g_list_model_get_item (G_LIST_MODEL (results), i);

    if (fl_frame_comes_from (result->frame, workload, device))
      return result;
  }
  return NULL;
}

FlKeptResult *
fl_kept_results_find_one_that_matters (GListStore *results)
{
  for (guint i = 0; i < g_list_model_get_n_items (G_LIST_MODEL (results)); i++) {
    g_autoptr (FlKeptResult) result = g_list_model_get_item (G_LIST_MODEL (results), i);

    if (result->matters)
      return result;
  }
  return NULL;
}

void
fl_kept_results_add (GListStore *results, FlKeptResult *result)
{
  fl_kept_results_remove (results, result->frame->simulation->config.workload,
                          result->frame->device);
  g_list_store_append (results, result);
}

void
fl_kept_results_remove (GListStore *results, const FlWorkload *workload, const FlDeviceInfo *device)
{
  FlKeptResult *result = fl_kept_results_find (results, workload, device);
  guint position;

  if (result != NULL && g_list_store_find (results, result, &position))
    g_list_store_remove (results, position);
}

static void
fl_kept_result_finalize (GObject *object)
{
  FlKeptResult *self = FL_KEPT_RESULT (object);

  fl_frame_unref_later (self->frame);
  fl_frame_unref_later (self->first_bad);
  g_clear_error (&self->error);

  G_OBJECT_CLASS (fl_kept_result_parent_class)->finalize (object);
}

static void
fl_kept_result_class_init (FlKeptResultClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = fl_kept_result_finalize;
}

static void
fl_kept_result_init (FlKeptResult *self)
{
}
