#include "fl-freeze.h"

#include "fl-code.h"
#include "fl-text.h"
#include "fl-vram.h"

#define MEMORY_ROW_WORDS 512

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

static void
add_memory_test (FlTest *test, const FlFrame *frame)
{
  FlCase *work = test->work;
  const FlVram *vram = (const FlVram *) frame->simulation;
  FlWordPattern pattern = fl_word_pattern_new (frame->memtest->test, frame->memtest->passes, 0,
                                               vram->simulation.config.seed);
  FlBuffer *memory =
      fl_case_add_buffer (work, "memory", FL_ELEMENT_UINT, 1, MEMORY_ROW_WORDS, MEMORY_ROW_WORDS);
  FlLaunch *launch = fl_case_add_launch (work, "");

  fl_word_pattern_fill (pattern, 0, fl_buffer_cells (memory), fl_buffer_define (memory));
  test->results[work->buffers->len - 1].expected = g_steal_pointer (&memory->contents);
  memory->use = FL_USE_OUTPUT;

  fl_launch_reset (launch, "write_pattern", fl_buffer_size (memory) / vram->item_bytes,
                   vram->group_size);
  fl_launch_add_output (launch, work->buffers->len - 1);
  fl_launch_add_uint (launch, 0);
  fl_launch_add_uint (launch, FALSE);
  fl_launch_add_value (launch, &pattern, sizeof pattern);
  if (frame->totals.plant != FL_PLANT_NONE)
    fl_case_plant (work, frame->totals.plant, vram->simulation.config.seed, frame->number);
}

FlTest *
fl_frame_freeze (const FlFrame *self)
{
  g_autoptr (FlCase) work =
      fl_case_copy (self->memtest != NULL ? self->simulation->work : self->work);
  FlTest *test = fl_test_new (work);
  const FlConfig *config = &self->simulation->config;

  if (self->memtest != NULL)
    add_memory_test (test, self);
  else
    keep_outputs (test, self);
  if (self->given == NULL) {
    g_autofree char *settings = fl_config_describe (config);

    fl_text_take (&work->title, g_strdup_printf ("%s (%s), frame %" G_GUINT64_FORMAT,
                                                 config->scenario->id, settings, self->number));
    fl_text_take (&fl_case_main_source (work)->name,
                  g_strconcat (config->scenario->id, ".cl", NULL));
    fl_test_drop_unused_buffers (test);
  }
  /* One frame is all that it stands for. */
  for (guint i = 0; i < work->buffers->len; i++)
    g_clear_pointer (&fl_case_buffer (work, i)->feeds, g_free);
  fl_case_embed_plant (work, self->totals.plant);
  return test;
}
