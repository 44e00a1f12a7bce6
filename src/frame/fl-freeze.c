#include "fl-freeze.h"

#include "fl-text.h"

static void
keep_outputs (FlTest *test, const FlFrame *frame)
{
  for (guint i = 0; i < frame->checks->len; i++) {
    const FlCheck *check = fl_frame_check (frame, i);
    const FlDiff *diff = &check->diff;
    FlBuffer *buffer = fl_case_buffer (test->work, check->buffer);
    FlResults results = { .expected = diff->expected,
                          .recorded = diff->actual,
                          .permitted = { diff->permitted[0], diff->permitted[1] } };

    if (check->is_input || check->step != frame->shown_step)
      continue;
    fl_results_set (&test->results[check->buffer], &results);
    buffer->allowance = diff->allowance;
    buffer->owners = check->owners;
  }
}

FlTest *
fl_frame_copy_shown_step (const FlFrame *self)
{
  g_autoptr (FlCase) work = fl_case_copy (self->work);
  FlTest *test = fl_test_new (work);

  keep_outputs (test, self);
  return test;
}

void
fl_frame_name_test (const FlFrame *self, FlTest *test)
{
  const char *id = self->simulation->config.workload->id;

  fl_text_take (&test->work->title, g_strdup_printf ("%s (%s), frame %" G_GUINT64_FORMAT, id,
                                                     self->simulation->settings, self->number));
  fl_text_take (&fl_case_main_source (test->work)->name, g_strconcat (id, ".cl", NULL));
}

FlTest *
fl_frame_freeze (const FlFrame *self)
{
  FlTest *test = self->simulation->config.workload->funcs->freeze (self);

  /* The test stands for one frame, so nothing is fed back. */
  for (guint i = 0; i < test->work->buffers->len; i++)
    g_clear_pointer (&fl_case_buffer (test->work, i)->feeds, g_free);
  fl_plant_embed (test->work, self->totals.plant);
  return test;
}
