/* The device agrees with the CPU, and not with the expected values: is that rounding or logic? */
#include "fl-lab.h"
#include "fl-realise.h"
#include "fl-reference.h"
#include "fl-variants.h"

#include <float.h>
#include <glib/gi18n.h>
#include <math.h>

/* A few roundings of the result itself. */
#define FEW_ULP 16
/* How many times the kernel's own rounding error another order of the same sum may have, and from
 * how many times on no order explains it. */
#define SIMILAR_ERROR 16
#define EXCESSIVE_ERROR 1024

typedef struct {
  const FlCase *work;
  GBytes *const *values;
} Outputs;

/* The greatest difference in one output, as a share of its greatest value. */
static double
measure_gap (guint index, Outputs one, Outputs other)
{
  const FlBuffer *first = fl_case_buffer (one.work, index),
                 *second = fl_case_buffer (other.work, index);
  double gap = 0, scale = DBL_MIN;

  for (gsize i = 0; i < fl_buffer_elements (first); i++) {
    double a = fl_element_to_double (
        first->element, fl_element_load (first->element, fl_block_data (one.values[index]), i));
    double b = fl_element_to_double (
        second->element, fl_element_load (second->element, fl_block_data (other.values[index]), i));

    if ((first->padded && i % 4 == 3) || (isnan (a) && isnan (b)))
      continue;
    if (a != b)
      gap = fmax (gap, isfinite (a - b) ? fabs (a - b) : INFINITY);
    scale = fmax (scale, isfinite (a) ? fabs (a) : 0);
  }
  return gap / scale;
}

static const FlCpuReference *
find_witness_with_doubles (const FlLab *self)
{
  const FlCpuReference *found = NULL;

  for (const FlCpuReference *witness = self->references->items;
       witness < self->references->items + self->references->count; witness++)
    if (witness->device->has_double &&
        fl_cpu_references_agrees_with (self->references, self->work, witness) &&
        (found == NULL || witness->readback->seconds < found->readback->seconds))
      found = witness;
  return found;
}

static FlReadback *
run_wide_twin (FlLab *self, const FlDeviceInfo *witness, const FlCase *wide,
               GBytes *values[FL_MAX_BUFFERS])
{
  FlDraft *draft = self->record->options.reference.twin;
  g_autoptr (FlTest) twin =
      draft != NULL && !fl_case_feeds_back (self->work) ? fl_draft_realise (draft, NULL) : NULL;
  g_autoptr (FlExecutor) executor =
      twin != NULL ? fl_executor_new (witness, twin->work, FL_EXECUTOR_BARE, &self->wait, NULL)
                   : NULL;
  g_autoptr (FlCase) wide_twin =
      executor != NULL ? fl_case_widen (twin->work, fl_executor_get_signatures (executor)) : NULL;
  g_autoptr (FlReadback) readback =
      wide_twin != NULL ? fl_lab_run_on_witness (self, witness, fl_case_ref (wide_twin), NULL)
                        : NULL;

  return readback != NULL && fl_twin_match_outputs (wide, wide_twin, readback, values, NULL)
             ? g_steal_pointer (&readback)
             : NULL;
}

static FlGap
weigh (double gap, double own_error)
{
  return gap <= SIMILAR_ERROR * own_error    ? FL_GAP_ROUNDING
         : gap > EXCESSIVE_ERROR * own_error ? FL_GAP_REAL
                                             : FL_GAP_UNCLEAR;
}

/* Running it in double shows how much of the difference the kernel's own rounding can make. */
static FlGap
weigh_in_double (FlLab *self, Outputs plain, Outputs expected)
{
  const FlCpuReference *witness = find_witness_with_doubles (self);
  g_autoptr (FlCase) wide =
      witness != NULL ? fl_case_widen (self->work, fl_executor_get_signatures (witness->executor))
                      : NULL;
  g_autoptr (FlReadback) readback =
      wide != NULL ? fl_lab_run_on_witness (self, witness->device, fl_case_ref (wide), NULL) : NULL;
  g_autoptr (FlReadback) twin = NULL;
  GBytes *twins[FL_MAX_BUFFERS];
  FlGap worst = FL_GAP_ROUNDING;

  if (readback == NULL)
    return FL_GAP_NONE;
  twin = run_wide_twin (self, witness->device, wide, twins);
  for (guint i = 0; i < wide->buffers->len; i++) {
    Outputs exact = { wide, readback->values };

    if (fl_case_buffer (wide, i)->use != FL_USE_OUTPUT)
      continue;
    /* Constants stay floats, so even equal formulas may differ by their rounding. */
    if (twin != NULL)
      worst = MAX (worst, measure_gap (i, exact, (Outputs){ wide, twins }) <= FEW_ULP * FLT_EPSILON
                              ? FL_GAP_ROUNDING
                              : FL_GAP_REAL);
    else
      worst = MAX (worst, weigh (measure_gap (i, plain, expected),
                                 fmax (measure_gap (i, plain, exact), FLT_EPSILON)));
  }
  return worst;
}

static FlGap
weigh_by_type (FlLab *self, Outputs plain, Outputs expected)
{
  FlGap worst = FL_GAP_ROUNDING;

  for (guint i = 0; i < self->truth->work->buffers->len; i++) {
    FlElement element = fl_case_buffer (self->truth->work, i)->element;
    double epsilon = element == FL_ELEMENT_DOUBLE  ? DBL_EPSILON
                     : element == FL_ELEMENT_FLOAT ? FLT_EPSILON
                                                   : 0x1p-10;

    if (fl_case_buffer (self->truth->work, i)->use == FL_USE_OUTPUT &&
        fl_element_is_float (element))
      worst = MAX (worst, measure_gap (i, plain, expected) > 0.1
                              ? FL_GAP_REAL
                              : weigh (measure_gap (i, plain, expected), 4 * epsilon));
  }
  return worst;
}

/* Whole numbers are exact, unless they were floats and are off by one. */
static FlGap
weigh_whole_numbers (const FlLab *self, const FlReadback *plain)
{
  guint64 furthest = 0;

  for (guint i = 0; i < self->truth->work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (self->truth->work, i);

    for (gsize j = 0; buffer->use == FL_USE_OUTPUT && !fl_element_is_float (buffer->element) &&
                      j < fl_buffer_elements (buffer);
         j++)
      if (!buffer->padded || j % 4 != 3)
        furthest = MAX (furthest,
                        fl_element_distance (
                            buffer->element,
                            fl_element_load (buffer->element, fl_block_data (plain->values[i]), j),
                            fl_element_load (buffer->element,
                                             fl_block_data (self->truth->results[i].expected), j)));
  }
  return furthest == 0                                       ? FL_GAP_NONE
         : furthest == 1 && fl_case_uses_floats (self->work) ? FL_GAP_UNCLEAR
                                                             : FL_GAP_REAL;
}

static gboolean
sides_with_device (FlLab *self)
{
  const FlCpuReference *chosen = self->references != NULL ? self->references->chosen : NULL;

  if (chosen == NULL || !chosen->independent ||
      fl_lab_grade (self, chosen->readback) != FL_RESULT_WRONG)
    return FALSE;
  /* One that gives the expected values would make it a matter between drivers. */
  for (guint i = 0; i < self->references->count; i++)
    if (self->references->items[i].readback != NULL &&
        fl_lab_grade (self, self->references->items[i].readback) != FL_RESULT_WRONG)
      return FALSE;
  return fl_outputs_compare (self->work, self->readback->values, chosen->readback->values) <=
         FL_AGREE_ROUGHLY;
}

void
fl_lab_check_expectation (FlLab *self)
{
  static const char *const details[] = {
    [FL_GAP_ROUNDING] = N_ ("The difference is no more than the kernel’s own rounding."),
    [FL_GAP_UNCLEAR] = N_ ("The difference is small, but more than the kernel’s own rounding."),
    [FL_GAP_REAL] = N_ ("The difference is far more than rounding.")
  };
  GBytes *values[FL_MAX_BUFFERS];
  Outputs expected = { self->truth->work, values }, plain;
  FlGap gap;

  if (self->small_run == FL_STATUS_MISMATCH)
    self->evidence->gap = FL_GAP_REAL;
  if (self->is_scenario || !self->truth_is_given || self->readback == NULL ||
      !sides_with_device (self))
    return;

  fl_lab_begin (self, "expectation", _ ("Weigh the expected values against rounding"));
  fl_test_list_expected (self->truth, values);
  plain = (Outputs){ self->truth->work, self->references->chosen->readback->values };
  if ((gap = weigh_whole_numbers (self, self->references->chosen->readback)) == FL_GAP_NONE &&
      (gap = weigh_in_double (self, plain, expected)) == FL_GAP_NONE)
    gap = weigh_by_type (self, plain, expected);
  self->evidence->gap = gap;
  fl_lab_end (self, gap == FL_GAP_ROUNDING ? FL_OUTCOME_CLEAN : FL_OUTCOME_FAULTY, self->readback,
              "%s", _ (details[gap]));
}
