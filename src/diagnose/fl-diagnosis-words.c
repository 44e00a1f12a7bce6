#include "fl-diagnosis-words.h"

#include "fl-defect-words.h"
#include "fl-remark.h"

#include <glib/gi18n.h>

typedef struct {
  const char *headline;
  const char *advice;
} Words;

static const Words causes[FL_N_CAUSES] = {
  [FL_CAUSE_BARRIER_DIVERGENCE] = { N_ ("Your kernel has a barrier that some work-items miss") },
  [FL_CAUSE_OUT_OF_BOUNDS] = { N_ ("Your kernel goes out of bounds"),
                               N_ ("Run it at a smaller size, where the line can be named.") },
  [FL_CAUSE_IMAGE_ACCESS] = { N_ ("Your kernel misuses an image") },
  [FL_CAUSE_RACE] = { N_ ("Your kernel has a race") },
  [FL_CAUSE_UNINITIALISED] = { N_ ("Your kernel uses uninitialised memory"),
                               N_ ("Set each variable and fill each buffer before it is read.") },
  [FL_CAUSE_DIVISION_BY_ZERO] = { N_ ("Your kernel divides a whole number by zero") },
  [FL_CAUSE_CONVERSION] = { N_ ("Your kernel converts a number that does not fit") },
  [FL_CAUSE_SIGNED_OVERFLOW] = { N_ (
      "Your kernel overflows a signed integer, and a compiler makes use of that") },
  [FL_CAUSE_HANG] = { N_ ("Your kernel did not end anywhere, not even a single work-group of it"),
                      N_ ("Look for a loop whose counter overflows or skips its bound, or that "
                          "waits for another work-item.") },
  [FL_CAUSE_LOGIC] = { N_ ("Your kernel computes something other than what is expected, on the CPU "
                           "as on the device"),
                       N_ ("Check its indices, its formula and the launch’s sizes at the first "
                           "wrong cell; or else the expected values.") },
  [FL_CAUSE_IMPLEMENTATION_DEFINED] = { N_ (
      "Your kernel relies on a result that each device may choose") },
  [FL_CAUSE_MEMORY] = { N_ ("The device’s memory returns wrong bits"),
                        N_ ("Undo any overclocking, check cooling and power, and run the memory "
                            "test for longer.") },
  [FL_CAUSE_COMPUTE] = { N_ ("The device gives wrong results at random"),
                         N_ ("Undo any overclocking, check cooling and power, and try the card in "
                             "another machine.") },
  [FL_CAUSE_FAST_MATH] = { N_ ("It is rounding: the build options allow fast, inexact maths"),
                           N_ ("Drop -cl-fast-relaxed-math and its kin, or compare with a "
                               "tolerance.") },
  [FL_CAUSE_DENORMALS] = { N_ ("It is rounding: the device flushes denormal numbers to zero"),
                           N_ ("Drop -cl-denorms-are-zero, or scale the values away from 1e-38.") },
  [FL_CAUSE_CONTRACTION] = { N_ ("It is rounding: the device fuses a multiplication with an "
                                 "addition, as OpenCL permits"),
                             N_ ("For the same digits everywhere, add #pragma OPENCL FP_CONTRACT "
                                 "OFF and avoid mad().") },
  [FL_CAUSE_DIVISION] = { N_ ("It is rounding: the device’s division or square root is inexact, as "
                              "OpenCL permits"),
                          N_ ("Build with -cl-fp32-correctly-rounded-divide-sqrt, or compare with "
                              "a tolerance.") },
  [FL_CAUSE_LIBRARY] = { N_ ("It is rounding: a built-in function differs within its permitted "
                             "error"),
                         N_ ("Compare with a tolerance, avoid native_ functions, or rewrite the "
                             "formula so that nothing cancels.") },
  [FL_CAUSE_ORDER] = { N_ ("It is rounding: the same work is done in another order or precision"),
                       N_ ("Compare with a tolerance, or in a way that does not depend on the "
                           "order.") },
  [FL_CAUSE_FILTERING] = { N_ ("It is rounding: the device filters images linearly with less "
                               "precision than the CPU, as OpenCL permits"),
                           N_ ("For the same digits everywhere, read the pixels with "
                               "CLK_FILTER_NEAREST and blend them in the kernel.") },
  [FL_CAUSE_IMAGE_CONVERSION] = { N_ ("It is rounding: the device converts between numbers and an "
                                      "image’s channels a little differently, as OpenCL permits"),
                                  N_ ("For the same digits everywhere, use an image of whole "
                                      "numbers or floats, and round in the kernel.") },
  [FL_CAUSE_OPTIMISER] = { N_ ("The driver’s optimiser miscompiles this kernel"),
                           N_ ("Build with -cl-opt-disable for now, and send a bug report to the "
                               "driver’s makers.") },
  [FL_CAUSE_DRIVER] = { N_ ("The driver runs this kernel wrongly, optimised or not"),
                        N_ ("Try another version of the driver, and send a bug report to its "
                            "makers.") },
};

static const Words doubts[FL_N_DOUBTS] = {
  [FL_DOUBT_UNCHECKED] = { N_ ("Inconclusive: the kernel could not be checked well enough to clear "
                               "it"),
                           N_ ("Try a smaller size or a longer timeout.") },
  [FL_DOUBT_NO_SOURCE] = { N_ ("Inconclusive: a SPIR-V program has no source, so the kernel could "
                               "not be checked for faults of its own"),
                           N_ ("Diagnose the OpenCL C source that it was compiled from, if there "
                               "is one.") },
  [FL_DOUBT_NO_REFERENCE] = { N_ ("Inconclusive: there is nothing trustworthy to compare the "
                                  "result with"),
                              N_ ("Give expected values or a reference kernel, or try a smaller "
                                  "size.") },
  [FL_DOUBT_SLOW] = { N_ ("Inconclusive: the kernel did not end in time, but it may only be slow"),
                      N_ ("Try a smaller size or a longer timeout.") },
  [FL_DOUBT_GONE] = { N_ ("Inconclusive: the wrong result did not come back"),
                      N_ ("Let it run for longer, and run the memory test while the device is "
                          "warm.") },
  [FL_DOUBT_ERRATIC] = { N_ ("Inconclusive: the result changes from run to run, though the kernel "
                             "and the device seem sound"),
                         N_ ("Run the memory test for longer, and try another version of the "
                             "driver.") },
  [FL_DOUBT_UNHEALTHY] = { N_ ("Inconclusive: the device’s own tests could not be completed"),
                           N_ ("Run a check-up of the device.") },
  [FL_DOUBT_OTHER_FAILURES] = { N_ ("Inconclusive: no fault showed in this kernel, but built-in "
                                    "tests fail on this device"),
                                N_ ("Run a check-up of the device.") },
  [FL_DOUBT_ECC] = { N_ ("Inconclusive: the card reported a memory error that it could not correct "
                         "(ECC)"),
                     N_ ("Run a check-up of the device.") },
  [FL_DOUBT_NOTHING_WRITTEN] = { N_ ("Inconclusive: the kernel changed no output, so no cell was "
                                     "checked"),
                                 N_ ("Give it arguments and inputs with which it does its work, "
                                     "and diagnose again.") },
  [FL_DOUBT_COULD_NOT_RUN] = { N_ ("Inconclusive: an experiment could not run"),
                               N_ ("Remove that cause, and diagnose again.") },
  [FL_DOUBT_ONE_REFERENCE] = { N_ ("Inconclusive: the device is not shown wrong by two independent "
                                   "references"),
                               N_ ("Give expected values, or install another OpenCL driver for the "
                                   "CPU.") },
  [FL_DOUBT_EXPECTATION] = { N_ ("Inconclusive: the expected values differ from the kernel’s "
                                 "everywhere, perhaps only by rounding"),
                             N_ ("Check how the expected values were computed, or set a "
                                 "tolerance.") },
  [FL_DOUBT_REFERENCE_DEVICE] = { N_ ("Inconclusive: the CPU agrees with the device, and not with "
                                      "the reference device"),
                                  N_ ("Diagnose the case on the reference device.") },
  [FL_DOUBT_NO_DEVICE] = { N_ ("Inconclusive: no fault of the kernel explains it, and the device "
                               "is not in this machine, so its compiler and hardware could not be "
                               "tested"),
                           N_ ("Diagnose the trace on the machine that made it.") },
  [FL_DOUBT_GUESS] = { N_ ("Inconclusive: the kernel fails, but with values that Faultline "
                           "guessed"),
                       N_ ("Set the guessed values as your program does, or confirm them, and run "
                           "again.") },
  [FL_DOUBT_UNKNOWN_CALL] = { N_ ("Inconclusive: the kernel uses “%s”, and Faultline does not know "
                                  "what OpenCL promises of that"),
                              N_ ("Replace it by standard OpenCL C, and diagnose again.") },
  [FL_DOUBT_ALIASING] = { N_ ("Inconclusive: other optimisers break this kernel too, so it may "
                              "alias pointers of different types"),
                          N_ ("Use as_type() instead of casting pointers, and diagnose again.") },
  [FL_DOUBT_ATOMICS] = { N_ ("Inconclusive: the result may depend on the order of the kernel’s "
                             "atomic operations"),
                         N_ ("Compare only outputs that do not depend on that order.") },
  [FL_DOUBT_GROUP_SIZE] = { N_ ("Inconclusive: the kernel depends on the work-group size, which "
                                "the launch leaves to the driver"),
                            N_ ("Set a local size, and diagnose again.") },
  [FL_DOUBT_ROUNDING] = { N_ ("Inconclusive: rounding may explain the difference, but no "
                              "experiment showed it"),
                          N_ ("Set a tolerance that suits the computation, and diagnose again.") },
  [FL_DOUBT_EXCESSIVE_ROUNDING] = { N_ ("Inconclusive: strict maths cures it, but the difference "
                                        "is more than the CPU’s rounding could be made to give"),
                                    N_ ("Look at the cells that are still wrong, and try another "
                                        "version of the driver.") },
  [FL_DOUBT_FILTERING] = { N_ ("Inconclusive: the kernel filters an image linearly, for which "
                               "OpenCL sets no precision, and that may explain the difference"),
                           N_ ("Set a tolerance, or use CLK_FILTER_NEAREST, and diagnose again.") },
  [FL_DOUBT_IMAGE_PRECISION] = { N_ ("Inconclusive: the precision of images may explain the "
                                     "difference, and its effect could not be measured"),
                                 N_ ("Set a tolerance that suits the computation, and diagnose "
                                     "again.") },
  [FL_DOUBT_UNDEFINED_UNTESTED] = { N_ ("Inconclusive: the device differs from the CPU, but "
                                        "undefined arithmetic in the kernel could not be ruled "
                                        "out"),
                                    N_ ("Try a smaller size, or install another OpenCL driver for "
                                        "the CPU.") },
};

const char *
fl_cause_get_headline (FlCause cause)
{
  return causes[cause].headline;
}

static gboolean
has_cause (const FlDiagnosis *self, FlCause cause)
{
  return (self->verdict.causes & FL_CAUSES (cause)) != 0;
}

static char *
write_defect_headline (const FlDefect *defect)
{
  g_autofree char *text = fl_defect_describe (defect);

  return g_strdup_printf (_ ("%s: %s"), _ (causes[defect->cause].headline), text);
}

static char *
write_obstacle_headline (const FlDiagnosis *self)
{
  g_autofree char *obstacle = NULL;

  for (guint i = 0; i < self->results->len && obstacle == NULL; i++) {
    const FlExperimentResult *result = g_ptr_array_index (self->results, i);

    if (result->obstacle != NULL)
      obstacle = fl_error_record_describe (result->obstacle);
  }
  return g_strconcat (_ (doubts[FL_DOUBT_COULD_NOT_RUN].headline), ". ", obstacle, NULL);
}

static char *write_finding (const FlDiagnosis *self, const FlDefect *defect);

static char *
write_guess_headline (const FlDiagnosis *self)
{
  g_autofree char *names = g_strjoinv (", ", self->guessed);

  for (guint i = 0; i < self->defects->len; i++) {
    const FlDefect *defect = g_ptr_array_index (self->defects, i);
    g_autofree char *finding = NULL;

    if (defect->guesses == NULL)
      continue;
    finding = write_finding (self, defect);
    return g_strdup_printf (_ ("Inconclusive until the guesses are confirmed. %s"), finding);
  }
  return g_strdup_printf (_ ("%s: %s"), _ (doubts[FL_DOUBT_GUESS].headline), names);
}

static char *
write_doubt_headline (const FlDiagnosis *self)
{
  const char *headline = _ (doubts[self->verdict.doubt].headline);
  g_autofree char *named = NULL;

  if (self->verdict.doubt == FL_DOUBT_COULD_NOT_RUN)
    return write_obstacle_headline (self);
  if (self->verdict.doubt == FL_DOUBT_GUESS)
    return write_guess_headline (self);
  if (self->verdict.doubt == FL_DOUBT_UNKNOWN_CALL)
    named = g_strdup_printf (headline, self->evidence.unknown_call);
  return g_strconcat (named != NULL ? named : headline, ".", NULL);
}

/* With the operation behind it, if an experiment has found that. */
static char *
write_cause_headline (const FlDiagnosis *self)
{
  FlCause cause = fl_causes_first (self->verdict.causes);

  for (guint i = 0; i < self->results->len; i++) {
    const FlExperimentResult *result = g_ptr_array_index (self->results, i);
    g_autofree char *detail = NULL;

    if (result->operation_of != FL_CAUSES (cause))
      continue;
    detail = fl_experiment_result_describe (result);
    return g_strconcat (_ (causes[cause].headline), ". ", detail, NULL);
  }
  return g_strconcat (_ (causes[cause].headline), ".", NULL);
}

static char *
write_verdict (const FlDiagnosis *self)
{
  for (guint i = 0; i < self->defects->len; i++)
    if (fl_diagnosis_blames (self, g_ptr_array_index (self->defects, i)))
      return write_defect_headline (g_ptr_array_index (self->defects, i));
  if (self->verdict.kind == FL_VERDICT_INCONCLUSIVE)
    return write_doubt_headline (self);
  if (self->verdict.causes != 0)
    return write_cause_headline (self);
  if (self->verdict.kind == FL_VERDICT_ROUNDING)
    return g_strdup (_ ("It is rounding: every difference is within the allowance."));
  if (fl_evidence_get_coverage (&self->evidence) == FL_COVERED_PART)
    return g_strdup (_ ("No fault found, but only part of the kernel’s work could be checked."));
  if (self->defects->len > 0)
    return g_strdup (
        _ ("No fault found in the result, though the kernel does something undefined."));
  return g_strdup (
      _ ("No fault found: the kernel is clean, and the device gives the right result."));
}

char *
fl_diagnosis_write_headline (const FlDiagnosis *self)
{
  g_autofree char *verdict = write_verdict (self);

  if (self->plant == FL_PLANT_NONE)
    return g_steal_pointer (&verdict);
  return g_strdup_printf (_ ("Planted fault (%s), judged as if it were real. %s"),
                          fl_plant_choices[self->plant].id, verdict);
}

char *
fl_diagnosis_name_verdict (const FlDiagnosis *self)
{
  GString *text = g_string_new (fl_verdict_kinds[self->verdict.kind].id);

  for (FlCause cause = 0; cause < FL_N_CAUSES; cause++)
    if (self->verdict.causes & FL_CAUSES (cause))
      g_string_append_printf (text,
                              cause == fl_causes_first (self->verdict.causes) ? " (%s" : ", %s",
                              fl_cause_ids[cause]);
  return g_string_free (g_string_append (text, self->verdict.causes != 0 ? ")" : ""), FALSE);
}

/* A format that takes the kind of defect and its description. */
static const char *
qualify (const FlDiagnosis *self, const FlDefect *defect)
{
  if (fl_diagnosis_blames (self, defect))
    return _ ("%s: %s");
  if (defect->weight == FL_DEFECT_HARMLESS)
    return _ ("%s, which changes no output: %s");
  if (defect->weight == FL_DEFECT_DORMANT)
    return _ ("%s, which does no harm here but may elsewhere: %s");
  if (self->verdict.kind == FL_VERDICT_KERNEL)
    return _ ("%s, probably as a side effect: %s");
  if (defect->weight == FL_DEFECT_COUNTS)
    return _ ("%s, which does not explain all the wrong cells: %s");
  return _ ("%s, which may or may not matter: %s");
}

static char *
write_finding (const FlDiagnosis *self, const FlDefect *defect)
{
  static const char *const kinds[FL_N_CAUSES] = {
    [FL_CAUSE_BARRIER_DIVERGENCE] = N_ ("Missed barrier"),
    [FL_CAUSE_OUT_OF_BOUNDS] = N_ ("Out of bounds"),
    [FL_CAUSE_IMAGE_ACCESS] = N_ ("Misused image"),
    [FL_CAUSE_RACE] = N_ ("Race"),
    [FL_CAUSE_UNINITIALISED] = N_ ("Uninitialised"),
    [FL_CAUSE_DIVISION_BY_ZERO] = N_ ("Division by zero"),
    [FL_CAUSE_CONVERSION] = N_ ("Conversion out of range"),
    [FL_CAUSE_SIGNED_OVERFLOW] = N_ ("Signed overflow"),
    [FL_CAUSE_IMPLEMENTATION_DEFINED] = N_ ("Result left to the device"),
  };
  g_autofree char *text = fl_defect_describe (defect);
  g_autofree char *names = NULL;

  if (defect->guesses == NULL || defect->weight == FL_DEFECT_HARMLESS)
    return g_strdup_printf (qualify (self, defect), _ (kinds[defect->cause]), text);
  names = g_strjoinv (", ", defect->guesses);
  /* Translators: the kind of fault, such as “Race”; names of arguments; and a sentence. */
  return g_strdup_printf (_ ("%s, with guessed values (%s): %s"), _ (kinds[defect->cause]), names,
                          text);
}

GPtrArray *
fl_diagnosis_list_findings (const FlDiagnosis *self)
{
  GPtrArray *sentences = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < self->defects->len; i++)
    g_ptr_array_add (sentences, write_finding (self, g_ptr_array_index (self->defects, i)));
  return sentences;
}

GPtrArray *
fl_diagnosis_list_unchecked (const FlDiagnosis *self)
{
  GPtrArray *sentences = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < self->results->len; i++) {
    const FlExperimentResult *result = g_ptr_array_index (self->results, i);

    if (result->experiment->list_unchecked != NULL)
      result->experiment->list_unchecked (result, sentences);
  }
  if (self->guessed[0] != NULL) {
    g_autofree char *names = g_strjoinv (", ", self->guessed);

    g_ptr_array_add (
        sentences,
        g_strdup_printf (_ ("The kernel with your own sizes and values. These were guessed: %s."),
                         names));
  }
  if (self->evidence.coverage == FL_COVERED_NOTHING)
    g_ptr_array_add (
        sentences,
        g_strdup (_ ("Races and missed barriers, which no run on the device can rule out.")));
  if (self->evidence.defects != 0 && !self->evidence.has_rest)
    g_ptr_array_add (
        sentences,
        g_strdup (_ ("The compiler, the hardware and rounding: a kernel with such a fault "
                     "has no right result to hold them to.")));
  return sentences;
}

static void
add_once (GPtrArray *sentences, const char *sentence)
{
  if (!g_ptr_array_find_with_equal_func (sentences, sentence, g_str_equal, NULL))
    g_ptr_array_add (sentences, g_strdup (sentence));
}

static void
advise_on_doubt (const FlDiagnosis *self, GPtrArray *advice)
{
  const FlEvidence *evidence = &self->evidence;
  gboolean lacks_second_opinion = self->verdict.doubt == FL_DOUBT_UNCHECKED ||
                                  self->verdict.doubt == FL_DOUBT_NO_REFERENCE ||
                                  self->verdict.doubt == FL_DOUBT_ONE_REFERENCE;
  gboolean device_fails =
      evidence->broken_hardware != 0 || fl_evidence_get_health (evidence) == FL_HEALTH_ODD;

  add_once (advice, _ (doubts[self->verdict.doubt].advice));
  if (evidence->lacks_simulator && lacks_second_opinion)
    add_once (advice, _ ("Install oclgrind."));
  if (device_fails && self->verdict.doubt != FL_DOUBT_OTHER_FAILURES)
    add_once (advice, _ ("Built-in tests fail on this device too; run a check-up."));
}

GPtrArray *
fl_diagnosis_list_advice (const FlDiagnosis *self)
{
  GPtrArray *advice = g_ptr_array_new_with_free_func (g_free);

  if (self->plant != FL_PLANT_NONE) {
    add_once (
        advice,
        _ ("Nothing: this says nothing about your device. Diagnose again with no fault planted."));
    return advice;
  }
  if (self->verdict.kind == FL_VERDICT_INCONCLUSIVE)
    advise_on_doubt (self, advice);
  for (FlCause cause = 0; cause < FL_N_CAUSES; cause++)
    if (has_cause (self, cause) && !(self->evidence.defects & FL_CAUSES (cause)))
      add_once (advice, _ (causes[cause].advice));
  for (guint i = 0; i < self->defects->len; i++) {
    const FlDefect *defect = g_ptr_array_index (self->defects, i);
    g_autofree char *sentence = fl_defect_advise (defect);

    if (defect->guesses != NULL)
      continue;
    if (fl_diagnosis_blames (self, defect) || self->verdict.kind != FL_VERDICT_KERNEL)
      add_once (advice, sentence);
  }
  return advice;
}

/* A line has room for one kind of mark. */
static gboolean
has_error_at (GArray *remarks, guint line)
{
  for (guint i = 0; i < remarks->len; i++) {
    const FlRemark *remark = &g_array_index (remarks, FlRemark, i);

    if (remark->is_error && remark->line == line)
      return TRUE;
  }
  return FALSE;
}

GArray *
fl_diagnosis_list_remarks (const FlDiagnosis *self)
{
  GArray *remarks = fl_remarks_new ();

  for (guint i = 0; i < self->defects->len; i++) {
    const FlDefect *defect = g_ptr_array_index (self->defects, i);

    for (guint side = 0; side < G_N_ELEMENTS (defect->accesses); side++) {
      FlRemark remark = { .line = defect->accesses[side].line,
                          .is_error = fl_diagnosis_blames (self, defect) };
      gboolean is_repeat =
          side > 0 && defect->accesses[0].in_main_source && defect->accesses[0].line == remark.line;

      if (!defect->accesses[side].in_main_source || is_repeat ||
          (!remark.is_error && has_error_at (remarks, remark.line)))
        continue;
      remark.text = remark.is_error ? write_defect_headline (defect) : write_finding (self, defect);
      g_array_append_val (remarks, remark);
    }
  }
  return remarks;
}
