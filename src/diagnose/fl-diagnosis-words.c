/* A verdict in words. */
#include "fl-defect-words.h"
#include "fl-diagnosis.h"
#include "fl-remark.h"
#include "fl-text.h"

#include <glib/gi18n.h>

typedef struct {
  const char *headline;
  const char *advice;
} Words;

static const Words causes[FL_N_CAUSES] = {
  [FL_CAUSE_BARRIER_DIVERGENCE] = { N_ ("Your kernel has a barrier that some work-items miss") },
  [FL_CAUSE_OUT_OF_BOUNDS] = { N_ ("Your kernel goes out of bounds"),
                               N_ ("Run it at a smaller size, where Oclgrind can name the line.") },
  [FL_CAUSE_RACE] = { N_ ("Your kernel has a race") },
  [FL_CAUSE_UNINITIALISED] = { N_ ("Your kernel uses uninitialised memory"),
                               N_ ("Run it at a smaller size, where Oclgrind can name the line.") },
  [FL_CAUSE_HANG] = { N_ ("Your kernel did not end anywhere, not even a single work-group of it"),
                      N_ ("Look for a loop whose counter overflows or skips its bound, or that "
                          "waits for another work-item.") },
  [FL_CAUSE_LOGIC] = { N_ ("Your kernel computes something other than what is expected, on the CPU "
                           "as on the device"),
                       N_ ("Check its indices, its formula and the launch’s sizes at the first "
                           "wrong cell; or else the expected values.") },
  [FL_CAUSE_IMPLEMENTATION_DEFINED] = { N_ ("Your kernel gives mul24() or mad24() more than 24 "
                                            "bits, and each device may then do as it likes"),
                                        N_ ("Use * instead.") },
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
  [FL_CAUSE_LIBRARY] = { N_ ("It is rounding: library functions such as sin() differ within their "
                             "permitted error"),
                         N_ ("Compare with a tolerance, avoid native_ functions, or rewrite the "
                             "formula so that nothing cancels.") },
  [FL_CAUSE_ORDER] = { N_ ("It is rounding: the same sum is taken in another order or precision"),
                       N_ ("Compare with a tolerance.") },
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
                           N_ ("Install oclgrind, or try a smaller size or a longer timeout.") },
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
  [FL_DOUBT_NOTHING_WRITTEN] = { N_ ("Inconclusive: the kernel changed no output, so no cell was "
                                     "checked"),
                                 N_ ("Give it arguments and inputs with which it does its work, "
                                     "and diagnose again.") },
  [FL_DOUBT_COULD_NOT_RUN] = { N_ ("Inconclusive: an experiment could not run"),
                               N_ ("Remove that cause, and diagnose again.") },
  [FL_DOUBT_ONE_WITNESS] = { N_ ("Inconclusive: the device is not shown wrong by two independent "
                                 "witnesses"),
                             N_ ("Give expected values, or install another OpenCL driver for the "
                                 "CPU.") },
  [FL_DOUBT_EXPECTATION] = { N_ ("Inconclusive: the expected values differ from the kernel’s "
                                 "everywhere, perhaps only by rounding"),
                             N_ ("Check how the expected values were computed, or set a "
                                 "tolerance.") },
  [FL_DOUBT_OVERFLOW] = { N_ ("Inconclusive: other optimisers break this kernel too, so it may "
                              "overflow a signed integer or alias pointers of different types"),
                          N_ ("Use unsigned or wider types and as_type(), and diagnose again.") },
  [FL_DOUBT_CONVERSION] = { N_ ("Inconclusive: the kernel converts a number that is out of range, "
                                "or divides a whole number by zero, so devices may differ"),
                            N_ ("Use the _sat conversions or test the divisor, and diagnose "
                                "again.") },
  [FL_DOUBT_ATOMICS] = { N_ ("Inconclusive: the result may depend on the order of the kernel’s "
                             "atomic operations"),
                         N_ ("Compare only outputs that do not depend on that order.") },
  [FL_DOUBT_GROUP_SIZE] = { N_ ("Inconclusive: the kernel depends on the work-group size, which "
                                "the launch leaves to the driver"),
                            N_ ("Set a local size, and diagnose again.") },
  [FL_DOUBT_ROUNDING] = { N_ ("Inconclusive: rounding may explain the difference, but no "
                              "experiment showed it"),
                          N_ ("Set a tolerance that suits the computation, and diagnose again.") },
  [FL_DOUBT_UNDEFINED_UNTESTED] = { N_ ("Inconclusive: the device differs from the CPU, but "
                                        "undefined arithmetic in the kernel could not be ruled "
                                        "out"),
                                    N_ ("Try a smaller size, or install another OpenCL driver for "
                                        "the CPU.") },
};

static void
advise (FlDiagnosis *self, const char *advice)
{
  if (!g_ptr_array_find_with_equal_func (self->advice, advice, g_str_equal, NULL))
    g_ptr_array_add (self->advice, g_strdup (advice));
}

static void
explain_defects (FlDiagnosis *self, const FlCase *work)
{
  for (guint i = 0; i < self->defects->len; i++) {
    const FlDefect *defect = g_ptr_array_index (self->defects, i);
    gboolean is_cause = (self->verdict.causes & FL_CAUSES (defect->cause)) != 0;

    if (is_cause)
      advise (self, defect->advice);
    for (guint side = 0; side < 2; side++) {
      FlRemark remark = { defect->accesses[side].line, is_cause };

      if (work == NULL || !fl_access_is_in_source (&defect->accesses[side], work))
        continue;
      remark.text =
          g_strdup_printf (_ ("%s: %s"), _ (causes[defect->cause].headline), defect->text);
      g_array_append_val (self->remarks, remark);
    }
  }
}

static char *
write_headline (const FlDiagnosis *self)
{
  const FlVerdict *verdict = &self->verdict;
  const FlDefect *defect = self->defects->len > 0 ? g_ptr_array_index (self->defects, 0) : NULL;

  if (defect != NULL && verdict->kind == FL_VERDICT_KERNEL)
    return g_strdup_printf (_ ("%s: %s"), _ (causes[defect->cause].headline), defect->text);
  if (verdict->doubt == FL_DOUBT_COULD_NOT_RUN)
    return g_strdup_printf ("%s. %s", _ (doubts[verdict->doubt].headline), self->obstacle);
  if (verdict->kind == FL_VERDICT_INCONCLUSIVE)
    return g_strconcat (_ (doubts[verdict->doubt].headline), ".", NULL);
  if (verdict->causes != 0)
    return g_strconcat (_ (causes[fl_causes_first (verdict->causes)].headline), ".", NULL);
  if (verdict->kind == FL_VERDICT_ROUNDING)
    return g_strdup (_ ("It is rounding: every difference is within the allowance."));
  return g_strdup (
      self->evidence.coverage == FL_COVERED_PART || self->evidence.freedom == FL_DOUBT_UNCHECKED
          ? _ ("No fault found, but only part of the kernel’s work could be checked.")
          : _ ("No fault found: the kernel is clean, and the device gives the right result."));
}

void
fl_diagnosis_explain (FlDiagnosis *self, const FlCase *work)
{
  const FlVerdict *verdict = &self->verdict;

  self->headline = write_headline (self);
  explain_defects (self, work);
  if (self->plant != FL_PLANT_NONE) {
    fl_text_take (&self->headline,
                  g_strdup_printf (_ ("Planted fault (%s), judged as if it were real. %s"),
                                   fl_plant_choices[self->plant].id, self->headline));
    g_ptr_array_set_size (self->advice, 0);
    advise (
        self,
        _ ("Nothing: this says nothing about your device. Diagnose again with no fault planted."));
    return;
  }
  if (verdict->kind == FL_VERDICT_INCONCLUSIVE)
    advise (self, _ (doubts[verdict->doubt].advice));
  if (verdict->kind == FL_VERDICT_INCONCLUSIVE && verdict->doubt != FL_DOUBT_OTHER_FAILURES &&
      (self->evidence.broken_hardware != 0 || self->evidence.health == FL_HEALTH_ODD))
    advise (self, _ ("Built-in tests fail on this device too; run a check-up."));
  for (FlCause cause = 0; cause < FL_N_CAUSES && self->defects->len == 0; cause++)
    if (verdict->causes & FL_CAUSES (cause))
      advise (self, _ (causes[cause].advice));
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

GPtrArray *
fl_diagnosis_list_findings (const FlDiagnosis *self)
{
  static const char *const kinds[] = { [FL_CAUSE_BARRIER_DIVERGENCE] = N_ ("Missed barrier"),
                                       [FL_CAUSE_OUT_OF_BOUNDS] = N_ ("Out of bounds"),
                                       [FL_CAUSE_RACE] = N_ ("Race"),
                                       [FL_CAUSE_UNINITIALISED] = N_ ("Uninitialised") };
  GPtrArray *sentences = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < self->defects->len; i++) {
    const FlDefect *defect = g_ptr_array_index (self->defects, i);

    g_ptr_array_add (sentences, g_strdup_printf (self->verdict.causes & FL_CAUSES (defect->cause)
                                                     ? _ ("%s: %s")
                                                     : _ ("%s, probably as a side effect: %s"),
                                                 _ (kinds[defect->cause]), defect->text));
  }
  return sentences;
}
