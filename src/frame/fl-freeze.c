#include "fl-freeze.h"

#include "fl-code.h"
#include "fl-kernels.h"
#include "fl-text.h"

void
fl_case_embed_plant (FlCase *work, FlPlant plant)
{
  gboolean needs_kernel = FALSE;

  for (guint i = 0; i < work->launches->len; i++) {
    FlLaunch *launch = fl_case_launch (work, i);

    needs_kernel |= launch->program == FL_PROGRAM_PLANTED;
    launch->program = FL_PROGRAM_CASE;
  }
  if (plant != FL_PLANT_NONE)
    fl_text_take (&work->planted, g_strdup (fl_plant_choices[plant].id));
  if (needs_kernel && !fl_code_matches (fl_case_main_source (work)->text, "\\bplanted_dice\\b")) {
    g_autofree char *kernel = fl_kernel_source ("plant");

    fl_text_take (&fl_case_main_source (work)->text,
                  g_strconcat (fl_case_main_source (work)->text, "\n", kernel, NULL));
  }
}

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
  fl_case_embed_plant (test->work, self->totals.plant);
  return test;
}
