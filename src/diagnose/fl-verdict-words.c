#include "fl-verdict-words.h"

#include <glib/gi18n.h>

static const struct {
  const char *label;
  const char *headline;
} headings[FL_N_CAUSES] = {
  [FL_CAUSE_BARRIER_DIVERGENCE] = { N_ ("Missed barrier"),
                                    N_ ("Your kernel has a barrier that some work-items miss") },
  [FL_CAUSE_OUT_OF_BOUNDS] = { N_ ("Out of bounds"), N_ ("Your kernel goes out of bounds") },
  [FL_CAUSE_IMAGE_ACCESS] = { N_ ("Misused image"), N_ ("Your kernel misuses an image") },
  [FL_CAUSE_RACE] = { N_ ("Race"), N_ ("Your kernel has a race") },
  [FL_CAUSE_UNINITIALISED] = { N_ ("Uninitialised"), N_ ("Your kernel uses uninitialised memory") },
  [FL_CAUSE_DIVISION_BY_ZERO] = { N_ ("Division by zero"),
                                  N_ ("Your kernel divides an integer by zero") },
  [FL_CAUSE_CONVERSION] = { N_ ("Conversion out of range"),
                            N_ ("Your kernel converts a number that does not fit") },
  [FL_CAUSE_SIGNED_OVERFLOW] = { N_ ("Signed overflow"),
                                 N_ ("Your kernel overflows a signed integer, and that changes its "
                                     "result") },
  [FL_CAUSE_IMPLEMENTATION_DEFINED] = { N_ ("Result left to the device"),
                                        N_ ("Your kernel relies on a result that each device may "
                                            "choose") },
};

typedef struct {
  const char *sentence;
  const char *advice;
} Words;

static const Words causes[FL_N_CAUSES] = {
  [FL_CAUSE_OUT_OF_BOUNDS] = { N_ ("Your kernel goes out of bounds."),
                               N_ ("Run it at a smaller size, where the line can be named.") },
  [FL_CAUSE_UNINITIALISED] = { N_ ("Your kernel uses uninitialised memory."),
                               N_ ("Set each variable and fill each buffer before it is read.") },
  [FL_CAUSE_HANG] = { N_ ("Your kernel did not end on any device, even when only one work-group "
                          "ran."),
                      N_ ("Look for a loop whose counter overflows or skips its bound, or that "
                          "waits for another work-item.") },
  [FL_CAUSE_LOGIC] = { N_ ("Your kernel computes something other than what is expected, on the CPU "
                           "as on the device."),
                       N_ ("Check its indices, its formula and the launch’s sizes at the first "
                           "wrong cell. If those are right, check the expected values.") },
  [FL_CAUSE_MEMORY] = { N_ ("The device’s memory returns wrong bits."),
                        N_ ("Undo any overclocking, check cooling and power, and run the memory "
                            "test for longer.") },
  [FL_CAUSE_COMPUTE] = { N_ ("The device gives wrong results at random."),
                         N_ ("Undo any overclocking, check cooling and power, and try the card in "
                             "another machine.") },
  [FL_CAUSE_FAST_MATH] = { N_ ("It is rounding: the build options allow fast, inexact maths."),
                           N_ ("Drop -cl-fast-relaxed-math and similar options, or compare with a "
                               "tolerance.") },
  [FL_CAUSE_DENORMALS] = { N_ ("It is rounding: the device flushes denormal numbers to zero."),
                           N_ ("Drop -cl-denorms-are-zero, or scale the values away from 1e-38.") },
  [FL_CAUSE_CONTRACTION] = { N_ ("It is rounding: the device fuses a multiplication with an "
                                 "addition, as OpenCL permits."),
                             N_ ("For the same digits everywhere, add #pragma OPENCL FP_CONTRACT "
                                 "OFF and avoid mad().") },
  [FL_CAUSE_DIVISION] = { N_ ("It is rounding: the device’s division or square root is inexact, as "
                              "OpenCL permits."),
                          N_ ("Build with -cl-fp32-correctly-rounded-divide-sqrt, or compare with "
                              "a tolerance.") },
  [FL_CAUSE_LIBRARY] = { N_ ("It is rounding: a built-in function differs within its permitted "
                             "error."),
                         N_ ("Compare with a tolerance, avoid native_ functions, or rewrite the "
                             "formula so that nothing cancels.") },
  [FL_CAUSE_ORDER] = { N_ ("It is rounding: the same work is done in another order or precision."),
                       N_ ("Compare with a tolerance, or in a way that does not depend on the "
                           "order.") },
  [FL_CAUSE_FILTERING] = { N_ ("It is rounding: the device filters images linearly with less "
                               "precision than the CPU, as OpenCL permits."),
                           N_ ("For the same digits everywhere, read the pixels with "
                               "CLK_FILTER_NEAREST and blend them in the kernel.") },
  [FL_CAUSE_IMAGE_CONVERSION] = { N_ ("It is rounding: the device converts between numbers and an "
                                      "image’s channels a little differently, as OpenCL permits."),
                                  N_ ("For the same digits everywhere, use an image of integers or "
                                      "floats, and round in the kernel.") },
  [FL_CAUSE_OPTIMISER] = { N_ ("The driver’s optimiser miscompiles this kernel."),
                           N_ ("Build with -cl-opt-disable for now, and send a bug report to the "
                               "driver’s makers.") },
  [FL_CAUSE_DRIVER] = { N_ ("The driver runs this kernel wrongly, optimised or not."),
                        N_ ("Try another version of the driver, and send a bug report to its "
                            "makers.") },
};

static const Words doubts[FL_N_DOUBTS] = {
  [FL_DOUBT_UNCHECKED] = { N_ ("Inconclusive: the kernel could not be checked well enough to rule "
                               "out a fault in it."),
                           N_ ("Try a smaller size or a longer timeout.") },
  [FL_DOUBT_NO_SOURCE] = { N_ ("Inconclusive: a SPIR-V program has no source, so the kernel could "
                               "not be checked for faults of its own."),
                           N_ ("Diagnose the OpenCL C source that it was compiled from, if there "
                               "is one.") },
  [FL_DOUBT_NO_REFERENCE] = { N_ ("Inconclusive: there is nothing trustworthy to compare the "
                                  "result with."),
                              N_ ("Give expected values or a reference kernel, or try a smaller "
                                  "size.") },
  [FL_DOUBT_SLOW] = { N_ ("Inconclusive: the kernel did not end in time, but it may only be slow."),
                      N_ ("Try a smaller size or a longer timeout.") },
  [FL_DOUBT_GONE] = { N_ ("Inconclusive: the wrong result did not come back."),
                      N_ ("Let it run for longer, and run the memory test while the device is "
                          "warm.") },
  [FL_DOUBT_ERRATIC] = { N_ ("Inconclusive: the result changes from run to run, though the kernel "
                             "and the device seem sound."),
                         N_ ("Run the memory test for longer, and try another version of the "
                             "driver.") },
  [FL_DOUBT_UNHEALTHY] = { N_ ("Inconclusive: the device’s own tests could not be completed."),
                           N_ ("Run a check-up of the device.") },
  [FL_DOUBT_OTHER_FAILURES] = { N_ ("Inconclusive: no fault showed in this kernel, but built-in "
                                    "tests fail on this device."),
                                N_ ("Run a check-up of the device.") },
  [FL_DOUBT_ECC] = { N_ ("Inconclusive: the card reported a memory error that it could not correct "
                         "(ECC)."),
                     N_ ("Run a check-up of the device.") },
  [FL_DOUBT_NOTHING_WRITTEN] = { N_ ("Inconclusive: the kernel changed no output, so no cell was "
                                     "checked."),
                                 N_ ("Give it arguments and inputs with which it does its work, "
                                     "and diagnose again.") },
  [FL_DOUBT_COULD_NOT_RUN] = { N_ ("Inconclusive: an experiment could not run."),
                               N_ ("Remove that cause, and diagnose again.") },
  [FL_DOUBT_ONE_REFERENCE] = { N_ ("Inconclusive: the device seems wrong, but it takes two "
                                   "independent references to blame it."),
                               N_ ("Give expected values, or install another OpenCL driver for the "
                                   "CPU.") },
  [FL_DOUBT_EXPECTATION] = { N_ ("Inconclusive: the expected values differ from the kernel’s "
                                 "everywhere, perhaps only by rounding."),
                             N_ ("Check how the expected values were computed, or set a "
                                 "tolerance.") },
  [FL_DOUBT_REFERENCE_DEVICE] = { N_ ("Inconclusive: the CPU agrees with the device, and not with "
                                      "the reference device."),
                                  N_ ("Diagnose the case on the reference device.") },
  [FL_DOUBT_NO_DEVICE] = { N_ ("Inconclusive: no fault of the kernel explains it, and the device "
                               "is not in this machine, so its compiler and hardware could not be "
                               "tested."),
                           N_ ("Diagnose the trace on the machine that made it.") },
  [FL_DOUBT_GUESS] = { N_ ("Inconclusive: the kernel fails, but with values that Faultline "
                           "guessed: %s."),
                       N_ ("Set the guessed values as your program does, or confirm them, and run "
                           "again.") },
  [FL_DOUBT_UNKNOWN_CALL] = { N_ ("Inconclusive: the kernel uses “%s”, and Faultline does not know "
                                  "what OpenCL promises of that."),
                              N_ ("Replace it by standard OpenCL C, and diagnose again.") },
  [FL_DOUBT_ALIASING] = { N_ ("Inconclusive: other optimisers break this kernel too, so it may "
                              "alias pointers of different types."),
                          N_ ("Use as_type() instead of casting pointers, and diagnose again.") },
  [FL_DOUBT_ATOMICS] = { N_ ("Inconclusive: the result may depend on the order of the kernel’s "
                             "atomic operations."),
                         N_ ("Compare only outputs that do not depend on that order.") },
  [FL_DOUBT_GROUP_SIZE] = { N_ ("Inconclusive: the kernel depends on the work-group size, which "
                                "the launch leaves to the driver."),
                            N_ ("Set a local size, and diagnose again.") },
  [FL_DOUBT_ROUNDING] = { N_ ("Inconclusive: rounding may explain the difference, but no "
                              "experiment showed it."),
                          N_ ("Set a tolerance that suits the computation, and diagnose again.") },
  [FL_DOUBT_EXCESSIVE_ROUNDING] = { N_ ("Inconclusive: strict maths cures it, but the difference "
                                        "is more than rounding could cause on the CPU."),
                                    N_ ("Look at the cells that are still wrong, and try another "
                                        "version of the driver.") },
  [FL_DOUBT_FILTERING] = { N_ ("Inconclusive: the kernel filters an image linearly, for which "
                               "OpenCL sets no precision, and that may explain the difference."),
                           N_ ("Set a tolerance, or use CLK_FILTER_NEAREST, and diagnose again.") },
  [FL_DOUBT_IMAGE_PRECISION] = { N_ ("Inconclusive: the precision of images may explain the "
                                     "difference, and its effect could not be measured."),
                                 N_ ("Set a tolerance that suits the computation, and diagnose "
                                     "again.") },
  [FL_DOUBT_UNDEFINED_UNTESTED] = { N_ ("Inconclusive: the device differs from the CPU, but "
                                        "undefined arithmetic in the kernel could not be ruled "
                                        "out."),
                                    N_ ("Try a smaller size, or install another OpenCL driver for "
                                        "the CPU.") },
};

const char *
fl_cause_get_label (FlCause cause)
{
  return _ (headings[cause].label);
}

const char *
fl_cause_get_headline (FlCause cause)
{
  return headings[cause].headline;
}

const char *
fl_cause_describe (FlCause cause)
{
  return _ (causes[cause].sentence);
}

const char *
fl_cause_advise (FlCause cause)
{
  return _ (causes[cause].advice);
}

const char *
fl_doubt_describe (FlDoubt doubt)
{
  return _ (doubts[doubt].sentence);
}

const char *
fl_doubt_advise (FlDoubt doubt)
{
  return _ (doubts[doubt].advice);
}
