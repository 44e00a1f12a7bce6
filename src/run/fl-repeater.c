/* Runs a case with launches of its own. Each frame is one run: from the same inputs, or, where
 * outputs are fed back, from the device's own last state. */
#include "fl-oracle.h"
#include "fl-source.h"

typedef struct {
  FlSource source;
  FlRig *rig;
  FlOracle *oracle;
  const FlAnswer *answer; /* Holds for every run of a case that feeds nothing back. */
  FlCase *work;           /* With the next frame's contents. */
  guint64 frames_run;
} Repeater;

static FlCase *
add_plant (const Repeater *self, const FlCase *work)
{
  FlCase *damaged = fl_case_copy (work);

  fl_case_plant (damaged, self->source.plant, 0, self->frames_run + 1);
  return damaged;
}

/* After a bad frame the expected values go on, so that a fault does not smear. */
static void
feed_back (Repeater *self, const FlFrame *frame, const FlYield *yield)
{
  FlCase *next = fl_case_copy (self->work);

  for (guint i = 0; i < next->buffers->len; i++) {
    FlBuffer *output = fl_case_buffer (next, i);

    if (output->feeds != NULL)
      fl_buffer_set_plane (
          fl_case_buffer (next, fl_case_find_buffer (next, output->feeds)), FL_PLANE_CONTENTS,
          frame->cells_wrong > frame->cells_slight ? fl_case_buffer (frame->work, i)->expected
                                                   : yield->values[i]);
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
note_answer (const Repeater *self, FlFrame *frame, const FlYield *yield)
{
  const FlAnswer *answer = self->answer;
  gboolean proves_work = has_stated_result (self->work) || fl_case_expects_change (answer->work);
  FlBasis *basis = &frame->basis;

  /* A cell that nobody wrote proves no work. */
  basis->cells_unwritten = MIN (answer->cells_unwritten, frame->cells_checked);
  if (frame->cells_wrong == 0 && !proves_work)
    basis->cells_unwritten = frame->cells_checked;
  frame->cells_checked -= basis->cells_unwritten;
  basis->source = g_intern_string (answer->source);
  basis->doubt = g_intern_string (answer->doubt);
  basis->from_witnesses = answer->from_witnesses;
  basis->repeats = !fl_case_feeds_back (self->work);

  if (fl_case_has_plane (self->work, FL_PLANE_RECORDED))
    basis->recording = fl_outputs_match_recording (self->work, yield->values)
                           ? FL_RECORDING_MATCHED
                           : FL_RECORDING_DIFFERED;
}

static gboolean
advance (FlSource *source, FlFrame *frame, FlPace pace, GError **error)
{
  Repeater *self = (Repeater *) source;
  g_autoptr (FlCase) launched =
      source->plant != FL_PLANT_NONE ? add_plant (self, self->work) : fl_case_ref (self->work);
  g_autoptr (FlYield) yield = fl_rig_run (self->rig, launched, error);
  g_autoptr (FlCase) judged = NULL;
  GBytes *expected[FL_MAX_BUFFERS];

  if (yield == NULL ||
      (self->answer == NULL &&
       (self->answer = fl_oracle_ask (self->oracle, self->work, yield, error)) == NULL))
    return FALSE;
  fl_case_list_plane (self->answer->work, FL_PLANE_EXPECTED, expected);
  judged = fl_case_expecting (launched, expected, FALSE);
  fl_frame_judge (frame, judged, yield, source->pool);
  frame->number = ++self->frames_run;
  frame->printed = g_steal_pointer (&yield->printed);
  frame->given = fl_case_ref (launched);
  note_answer (self, frame, yield);
  if (fl_case_feeds_back (self->work))
    feed_back (self, frame, yield);
  return TRUE;
}

static void
repeater_free (FlSource *source)
{
  Repeater *self = (Repeater *) source;

  fl_oracle_free (self->oracle);
  fl_case_unref (self->work);
  g_free (self);
}

FlSource *
fl_repeater_new (const FlSource *base, FlRig *rig, const FlReference *reference,
                 const FlPatience *patience)
{
  Repeater *self = g_new (Repeater, 1);

  *self = (Repeater){ *base, rig, fl_oracle_new (reference, base->device, patience), NULL,
                      fl_case_ref (base->simulation->work) };
  self->source.advance = advance;
  self->source.free = repeater_free;
  return &self->source;
}
