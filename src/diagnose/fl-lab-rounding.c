/* Is it one of the freedoms that OpenCL gives to floating point? */
#include "fl-lab.h"
#include "fl-strict.h"
#include "fl-text.h"
#include "fl-variants.h"

#include <glib/gi18n.h>
#include <math.h>

/* The device and the witness may each be off by the permitted error, in opposite directions. */
#define SPREAD_FACTOR 2
/* Of two settings that both matter, one whose effect is this much smaller is not named. */
#define MINOR_FACTOR 16

static const struct {
  FlStrictness strictness;
  FlCause cause;
  const char *id;
  const char *title;
} settings[] = {
  { FL_STRICT_FAST_MATH, FL_CAUSE_FAST_MATH, "fast-math", N_ ("Allow only fast maths") },
  { FL_STRICT_DENORMALS, FL_CAUSE_DENORMALS, "denormals", N_ ("Allow only flushed denormals") },
  { FL_STRICT_CONTRACTION, FL_CAUSE_CONTRACTION, "contraction",
    N_ ("Allow only fused multiply-adds") },
  { FL_STRICT_DIVISION, FL_CAUSE_DIVISION, "division", N_ ("Allow only inexact division") },
  { FL_STRICT_LIBRARY, FL_CAUSE_LIBRARY, "native", N_ ("Allow only native_ functions") },
};

static gboolean
changes_anything (const FlLab *self, FlStrictness strictness)
{
  g_autoptr (FlCase) strict = fl_case_make_strict (self->work, strictness, self->device);

  if (strictness == FL_STRICT_DIVISION && !fl_case_mentions (self->work, "/|sqrt"))
    return FALSE;
  return !fl_case_has_same_programs (strict, self->work);
}

/* The most ULP by which any element is off. */
static guint64
measure_distance (const FlTest *truth, const FlReadback *readback)
{
  guint64 most = 0;

  for (guint i = 0; i < truth->work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (truth->work, i);

    for (gsize j = 0; buffer->use == FL_USE_OUTPUT && j < fl_buffer_elements (buffer); j++) {
      guint64 actual = fl_element_load (buffer->element, fl_block_data (readback->values[i]), j),
              expected =
                  fl_element_load (buffer->element, fl_block_data (truth->results[i].expected), j);

      if (actual != expected)
        most =
            MAX (most, MIN (fl_element_distance (buffer->element, actual, expected), G_MAXUINT32));
    }
  }
  return most;
}

/* Strict maths cures it; each freedom that brings a difference back on its own is a cause. */
static void
find_settings (FlLab *self)
{
  guint64 distances[G_N_ELEMENTS (settings)] = { 0 }, greatest = 0;

  for (guint i = 0; i < G_N_ELEMENTS (settings); i++) {
    g_autoptr (FlReadback) readback = NULL;

    if (changes_anything (self, settings[i].strictness) &&
        !fl_lab_try_cure (
            self, settings[i].id, _ (settings[i].title),
            fl_case_make_strict (self->work, FL_STRICT_ALL & ~settings[i].strictness, self->device),
            &readback) &&
        readback != NULL)
      greatest = MAX (greatest, distances[i] = MAX (measure_distance (self->truth, readback), 1));
  }
  for (guint i = 0; i < G_N_ELEMENTS (settings); i++)
    if (distances[i] > 0 ? distances[i] >= greatest / MINOR_FACTOR
                         : greatest == 0 && changes_anything (self, settings[i].strictness))
      self->evidence->rounding |= FL_CAUSES (settings[i].cause);
}

static double
load (const FlBuffer *buffer, GBytes *values, gsize index)
{
  return fl_element_to_double (buffer->element,
                               fl_element_load (buffer->element, fl_block_data (values), index));
}

static gboolean
is_within_spread (const FlTest *truth, guint index, const FlReadback *actual,
                  const FlReadback *plain, GPtrArray *nudged)
{
  const FlBuffer *buffer = fl_case_buffer (truth->work, index);
  const FlResults *results = &truth->results[index];
  FlDiff diff = { buffer,
                  actual->values[index],
                  results->expected,
                  results->permitted[0] != NULL || buffer->allowance == FL_ALLOWANCE_TOLERANCE
                      ? buffer->allowance
                      : FL_ALLOWANCE_NONE,
                  { results->permitted[0], results->permitted[1] } };

  for (gsize i = 0; i < fl_buffer_elements (buffer); i++) {
    double spread = 0;

    if ((buffer->padded && i % 4 == 3) || fl_diff_grade_element (&diff, i) != FL_GRADE_WRONG)
      continue;
    for (guint turn = 0; turn < nudged->len; turn++)
      spread = fmax (
          spread,
          fabs (load (buffer, ((FlReadback *) g_ptr_array_index (nudged, turn))->values[index], i) -
                load (buffer, plain->values[index], i)));
    if (fabs (load (buffer, diff.actual, i) - load (buffer, diff.expected, i)) <=
        SPREAD_FACTOR * spread)
      continue;
    /* A nudge may be rounded away where the device's error was not. */
    if (!fl_element_is_float (buffer->element) ||
        fl_element_distance (buffer->element, fl_diff_load (&diff, diff.actual, i),
                             fl_diff_load (&diff, diff.expected, i)) > 1)
      return FALSE;
  }
  return TRUE;
}

static gboolean
outputs_are_within_spread (const FlLab *self, const FlReadback *actual, GPtrArray *nudged)
{
  for (guint i = 0; i < self->truth->work->buffers->len; i++)
    if (fl_case_buffer (self->truth->work, i)->use == FL_USE_OUTPUT &&
        !is_within_spread (self->truth, i, actual, self->witness->readback, nudged))
      return FALSE;
  return TRUE;
}

static void
nudge_library (FlLab *self, const FlReadback *strict)
{
  g_autoptr (GPtrArray) nudged = g_ptr_array_new_with_free_func ((GDestroyNotify) fl_readback_free);
  g_autoptr (GError) error = NULL;
  gboolean within = FALSE;

  for (guint turn = 0; turn < FL_NUDGE_TURNS && !within && error == NULL; turn++) {
    FlCase *variant = fl_case_nudge_library (self->work, turn);
    FlReadback *readback;

    if (variant == NULL)
      return;
    if (turn == 0)
      fl_lab_begin (self, "library", _ ("Move library functions by their permitted error"));
    if ((readback = fl_lab_run_on_witness (self, self->witness->device, variant, &error)) == NULL)
      break;
    g_ptr_array_add (nudged, readback);
    self->amplifies_rounding |= fl_outputs_compare (self->work, readback->values,
                                                    self->witness->readback->values) == FL_DISAGREE;
    within = outputs_are_within_spread (self, strict, nudged);
  }
  self->amplifies_rounding |= error != NULL;
  self->evidence->rounding |= within ? FL_CAUSES (FL_CAUSE_LIBRARY) : 0;
  fl_lab_end (self,
              error != NULL ? FL_OUTCOME_SKIPPED
              : within      ? FL_OUTCOME_CLEAN
                            : FL_OUTCOME_FAULTY,
              NULL, "%s",
              error != NULL ? error->message
              : within      ? _ ("The difference is within the spread that this gives.")
                            : _ ("The difference is beyond the spread that this gives."));
}

/* A device without denormals cannot be made strict, but a witness can be made like it. */
static void
flush_witness (FlLab *self, const FlReadback *strict)
{
  for (guint i = 0; i < self->references->count && self->evidence->rounding == 0; i++) {
    const FlCpuReference *witness = &self->references->items[i];
    g_autoptr (FlCase) work = NULL;
    g_autoptr (FlExecutor) executor = NULL;
    g_autoptr (FlReadback) readback = NULL;

    if (witness->readback == NULL || !witness->device->has_denormals ||
        witness->device->type != FL_DEVICE_CPU ||
        fl_lab_grade (self, witness->readback) == FL_RESULT_WRONG)
      continue;
    work = fl_case_make_reference (self->work, witness->device);
    fl_case_add_option (work, "-cl-denorms-are-zero");
    if ((executor = fl_executor_new (witness->device, work, FL_EXECUTOR_REFERENCE, &self->wait,
                                     NULL)) == NULL ||
        (readback = fl_executor_run (executor, work, NULL)) == NULL ||
        fl_outputs_compare (work, readback->values, strict->values) > FL_AGREE_WITHIN_ALLOWANCE)
      continue;
    self->evidence->rounding = FL_CAUSES (FL_CAUSE_DENORMALS);
    fl_lab_begin (self, "flush", _ ("Flush denormals on the CPU too"));
    fl_lab_end (self, FL_OUTCOME_CLEAN, NULL, _ ("The CPU then gives the device’s result."));
  }
}

void
fl_lab_check_rounding (FlLab *self)
{
  g_autoptr (FlReadback) strict = NULL;

  /* Otherwise a run that happens to be right would pass for a cure. */
  if (self->readback == NULL || self->failure != NULL || !self->evidence->repeatable ||
      !fl_case_uses_floats (self->work))
    return;
  if (fl_lab_try_cure (self, "strict", _ ("Use strict maths on the device"),
                       fl_case_make_strict (self->work, FL_STRICT_ALL, self->device), &strict))
    find_settings (self);
  else if (strict != NULL && self->witness != NULL && self->evidence->result == FL_RESULT_WRONG)
    nudge_library (self, strict);
  if (strict != NULL && self->witness != NULL && self->evidence->result == FL_RESULT_WRONG &&
      !self->device->has_denormals)
    flush_witness (self, strict);
}
