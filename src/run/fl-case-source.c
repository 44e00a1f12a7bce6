/* Runs a case with launches of its own. Each frame is one run: from the same inputs, or, where
 * outputs are fed back, from the device's own last state. */
#include "fl-frame-source.h"
#include "fl-judge.h"
#include "fl-reference.h"

typedef struct {
  FlFrameSource source;
  FlExecutor *executor;
  FlReferenceRunner *runner;
  const FlExpectation *answer; /* Holds for every run of a case that feeds nothing back. */
  FlCase *work;                /* With the next frame's contents. */
  guint64 frames_run;
} CaseSource;

static FlCase *
add_plant (const CaseSource *self, const FlCase *work)
{
  FlCase *damaged = fl_case_copy (work);

  fl_case_plant (damaged, self->source.plant, 0, self->frames_run + 1);
  return damaged;
}

/* After a bad frame the expected values go on, so that a fault does not smear. */
static void
feed_back (CaseSource *self, const FlFrame *frame, const FlReadback *readback)
{
  FlCase *next = fl_case_copy (self->work);

  for (guint i = 0; i < next->buffers->len; i++) {
    FlBuffer *output = fl_case_buffer (next, i);

    if (output->feeds != NULL)
      fl_buffer_set_plane (
          fl_case_buffer (next, fl_case_find_buffer (next, output->feeds)), FL_PLANE_CONTENTS,
          frame->cells_wrong > frame->cells_slight ? fl_case_buffer (frame->work, i)->expected
                                                   : readback->values[i]);
    /* What the file says is for the first frame. */
    fl_buffer_set_plane (output, FL_PLANE_EXPECTED, NULL);
    fl_buffer_set_plane (output, FL_PLANE_RECORDED, NULL);
  }
  fl_case_unref (self->work);
  self->work = next;
  self->answer = NULL;
}

/* Its author may say that the right result is no change, as for a failing compare-and-swap. A
 * report's expected values are only what a reference once gave. */
static gboolean
has_stated_result (const FlCase *work)
{
  return work->bundled == NULL && fl_case_has_plane (work, FL_PLANE_EXPECTED);
}

static void
note_answer (const CaseSource *self, FlFrame *frame, const FlReadback *readback)
{
  const FlExpectation *answer = self->answer;
  gboolean proves_work = has_stated_result (self->work) || fl_case_expects_change (answer->work);
  FlBasis *basis = &frame->basis;

  /* A cell that nobody wrote proves no work. */
  basis->cells_unwritten = MIN (answer->cells_unwritten, frame->cells_checked);
  if (frame->cells_wrong == 0 && !proves_work)
    basis->cells_unwritten = frame->cells_checked;
  frame->cells_checked -= basis->cells_unwritten;
  basis->source = g_intern_string (answer->source);
  basis->doubt = g_intern_string (answer->doubt);
  basis->from_cpu_references = answer->from_cpu_references;
  basis->repeats = !fl_case_feeds_back (self->work);

  if (fl_case_has_plane (self->work, FL_PLANE_RECORDED))
    basis->recording = fl_outputs_match_recording (self->work, readback->values)
                           ? FL_RECORDING_MATCHED
                           : FL_RECORDING_DIFFERED;
}

static gboolean
advance (FlFrameSource *source, FlFrame *frame, FlPace pace, GError **error)
{
  CaseSource *self = (CaseSource *) source;
  g_autoptr (FlCase) launched =
      source->plant != FL_PLANT_NONE ? add_plant (self, self->work) : fl_case_ref (self->work);
  g_autoptr (FlReadback) readback = fl_executor_run (self->executor, launched, error);
  g_autoptr (FlCase) judged = NULL;
  GBytes *expected[FL_MAX_BUFFERS];

  if (readback == NULL ||
      (self->answer == NULL && (self->answer = fl_reference_runner_run (self->runner, self->work,
                                                                        readback, error)) == NULL))
    return FALSE;
  fl_case_list_plane (self->answer->work, FL_PLANE_EXPECTED, expected);
  judged = fl_case_expecting (launched, expected, FALSE);
  fl_frame_judge (frame, judged, readback, source->pool);
  frame->number = ++self->frames_run;
  frame->printed = g_steal_pointer (&readback->printed);
  frame->given = fl_case_ref (launched);
  note_answer (self, frame, readback);
  if (fl_case_feeds_back (self->work))
    feed_back (self, frame, readback);
  return TRUE;
}

static void
repeater_free (FlFrameSource *source)
{
  CaseSource *self = (CaseSource *) source;

  fl_reference_runner_free (self->runner);
  fl_case_unref (self->work);
  g_free (self);
}

FlFrameSource *
fl_case_source_new (const FlFrameSource *base, FlExecutor *executor, const FlReference *reference,
                    const FlWaitOptions *wait)
{
  CaseSource *self = g_new (CaseSource, 1);

  *self = (CaseSource){ *base, executor, fl_reference_runner_new (reference, base->device, wait),
                        NULL, fl_case_ref (base->simulation->work) };
  self->source.advance = advance;
  self->source.free = repeater_free;
  return &self->source;
}
