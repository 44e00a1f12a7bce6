/* Is it the compiler? First, whatever else a clean kernel leaves to the device must be ruled out.
 */
#include "fl-error.h"
#include "fl-lab.h"
#include "fl-part.h"
#include "fl-strict.h"
#include "fl-variants.h"

#include <glib/gi18n.h>

#define TRAPS "integer-divide-by-zero,float-cast-overflow"
#define TRAP_MARK "faultline-trap"
/* A comparison that rounding tips over makes a few cells grossly wrong. */
#define FEW_CELLS_SHARE 0.02

static gboolean
changes_witness (FlLab *self, FlCase *variant)
{
  g_autoptr (FlReadback) readback =
      fl_lab_run_on_witness (self, self->witness->device, variant, NULL);

  return readback == NULL ||
         fl_outputs_compare (self->work, readback->values, self->witness->readback->values) >
             FL_AGREE_WITHIN_ALLOWANCE;
}

static void
try_full_forms (FlLab *self)
{
  FlCase *full = fl_case_replace_mul24 (self->work, FALSE);

  /* If the operands do fit, the cure points at the compiler instead. */
  self->evidence->full_forms_cure =
      full != NULL &&
      fl_lab_try_cure (self, "full-forms",
                       _ ("Replace mul24() and mad24() by full multiplications"), full, NULL) &&
      (self->witness == NULL || changes_witness (self, fl_case_replace_mul24 (self->work, TRUE)));
}

/* Oclgrind lets these pass, but hands options on to Clang, whose checks call what is defined here.
 */
static FlDoubt
trap_conversions (FlLab *self)
{
  FlCase *work = fl_case_copy (self->checked);
  g_autoptr (FlReadback) readback = NULL;
  g_autoptr (GError) error = NULL;
  gboolean found;

  fl_case_prepend (
      work,
      "void __ubsan_handle_float_cast_overflow_minimal (void) { printf (\"" TRAP_MARK "\\n\"); }\n"
      "void __ubsan_handle_divrem_overflow_minimal (void) { printf (\"" TRAP_MARK "\\n\"); }\n");
  fl_case_add_option (work, "-fsanitize=" TRAPS " -fsanitize-recover=" TRAPS
                            " -fsanitize-minimal-runtime");
  fl_lab_begin (self, "conversions", _ ("Trap casts out of range and division by zero"));
  if ((readback = fl_lab_run_on_witness (self, self->devices->simulator, work, &error)) == NULL) {
    fl_lab_end (self, FL_OUTCOME_SKIPPED, NULL, "%s", error->message);
    return FL_DOUBT_UNDEFINED_UNTESTED;
  }
  found = strstr (readback->printed, TRAP_MARK) != NULL;
  fl_lab_end (self, found ? FL_OUTCOME_FAULTY : FL_OUTCOME_CLEAN, NULL,
              found ? _ ("The kernel does one of these.") : _ ("The kernel does neither."));
  return found ? FL_DOUBT_CONVERSION : FL_DOUBT_NONE;
}

/* NULL also if Oclgrind meets an instruction that it does not know. */
static FlReadback *
run_optimised (FlLab *self, const FlDeviceInfo *witness)
{
  g_autoptr (FlDeviceInfo) device = fl_device_info_with_setting (witness, "OCLGRIND_QUICK=0");
  g_autoptr (FlCase) work = fl_case_make_strict (self->work, FL_STRICT_ALL, witness);
  g_autoptr (FlExecutor) executor = NULL;
  g_autoptr (FlReadback) readback = NULL;

  /* Nothing is ever optimised for a simulator. */
  device->type = FL_DEVICE_CPU;
  if ((executor = fl_executor_new (device, work, FL_EXECUTOR_REFERENCE, &self->wait, NULL)) != NULL)
    readback = fl_executor_run (executor, work, NULL);
  return readback != NULL && strstr (readback->printed, "FATAL ERROR") == NULL
             ? g_steal_pointer (&readback)
             : NULL;
}

/* Optimisers assume that signed integers do not overflow, nor pointers of different types meet. A
 * kernel that breaks such a rule tends to break under more than one of them. */
static FlDoubt
try_other_optimisers (FlLab *self)
{
  const FlCpuReferences *references = self->references;
  guint tried = 0;

  fl_lab_begin (self, "other-optimisers", _ ("Optimise it with other compilers"));
  for (const FlCpuReference *witness = references->items;
       witness < references->items + references->count; witness++) {
    g_autoptr (FlReadback) readback =
        witness->independent && fl_cpu_references_agrees_with (references, self->work, witness)
            ? run_optimised (self, witness->device)
            : NULL;

    tried += readback != NULL;
    if (readback != NULL && fl_outputs_compare (self->work, readback->values,
                                                witness->readback->values) == FL_DISAGREE) {
      fl_lab_end (self, FL_OUTCOME_FAULTY, readback, _ ("%s goes wrong too when it optimises."),
                  fl_device_info_get_driver_name (witness->device));
      return FL_DOUBT_OVERFLOW;
    }
  }
  fl_lab_end (self, tried > 0 ? FL_OUTCOME_CLEAN : FL_OUTCOME_SKIPPED, NULL,
              tried > 0 ? _ ("They still give the expected values.")
                        : _ ("No other compiler could run it."));
  return tried > 0 ? FL_DOUBT_NONE : FL_DOUBT_UNDEFINED_UNTESTED;
}

static gboolean
leaves_group_size_open (const FlCase *work)
{
  for (guint i = 0; i < work->launches->len; i++)
    if (fl_case_launch (work, i)->local_size[0] == 0 && !fl_case_launch (work, i)->planted)
      return fl_case_uses_groups (work);
  return FALSE;
}

static gboolean
may_be_rounding (FlLab *self)
{
  g_autoptr (FlFrame) frame = self->readback != NULL ? fl_lab_judge (self, self->readback) : NULL;
  gboolean is_inexact = self->amplifies_rounding ||
                        (!self->device->divides_exactly && fl_case_mentions (self->work, "/|sqrt"));

  if (frame == NULL || frame->cells_wrong == 0 || !fl_case_uses_floats (self->work))
    return FALSE;
  return self->amplifies_rounding ||
         (double) (frame->cells_wrong - frame->cells_slight) <=
             (is_inexact ? FEW_CELLS_SHARE * (double) frame->cells_checked : 0);
}

/* An atomic update whose result is dropped gives the same total in any order. */
static FlDoubt
find_freedom (FlLab *self)
{
  FlCase *saturated;
  FlDoubt doubt;

  if (fl_case_mentions (
          self->work,
          "\\batom(ic)?_\\w*(xchg|exchange)|([-=+*/%&|^<>?,(\\[]|\\breturn)\\s*atom(ic)?_") ||
      (self->failure != NULL && fl_case_mentions (self->work, "\\bvolatile\\b")))
    return FL_DOUBT_ATOMICS;
  if (leaves_group_size_open (self->work))
    return FL_DOUBT_GROUP_SIZE;
  if (may_be_rounding (self))
    return FL_DOUBT_ROUNDING;
  if (self->witness != NULL && (saturated = fl_case_saturate_conversions (self->work)) != NULL &&
      changes_witness (self, saturated))
    return FL_DOUBT_CONVERSION;
  if (!self->evidence->repeatable || self->evidence->coverage < FL_COVERED_ENOUGH)
    return FL_DOUBT_NONE;
  doubt = fl_case_uses_floats (self->work) || fl_case_mentions (self->work, "[/%]")
              ? trap_conversions (self)
              : FL_DOUBT_NONE;
  return doubt == FL_DOUBT_NONE && self->evidence->unoptimised_cures ? try_other_optimisers (self)
                                                                     : doubt;
}

static void
try_one_group (FlLab *self)
{
  g_autoptr (FlFrame) frame = fl_lab_judge (self, self->readback);
  guint64 group = fl_part_guess_group (self->work, frame);
  FlPart part = fl_part_around (self->work, group, 1);
  g_autoptr (FlCase) work = fl_case_take_parts (self->work, &part, 1);
  g_autoptr (FlReadback) suspect = NULL, witness = NULL;
  g_autoptr (GError) error = NULL;
  gboolean differs;

  fl_lab_begin (self, "one-group", _ ("Run a single work-group"));
  if ((suspect = fl_lab_run_on_device (self, fl_case_ref (work), &error)) == NULL ||
      (witness = fl_lab_run_on_witness (self, self->witness->device, fl_case_ref (work), &error)) ==
          NULL) {
    fl_lab_end (self, FL_OUTCOME_SKIPPED, NULL, "%s", error->message);
    return;
  }
  differs = fl_outputs_compare (work, suspect->values, witness->values) > FL_AGREE_WITHIN_ALLOWANCE;
  fl_lab_end (self, differs ? FL_OUTCOME_FAULTY : FL_OUTCOME_CLEAN, NULL,
              differs ? _ ("Group %llu is wrong on its own too.")
                      : _ ("Group %llu is right on its own."),
              (unsigned long long) group);
}

void
fl_lab_check_compiler (FlLab *self)
{
  FlCase *variant;

  if (self->evidence->repeatable)
    try_full_forms (self);
  if (self->evidence->full_forms_cure)
    return;

  variant = fl_case_copy (self->work);
  fl_case_add_option (variant, "-cl-opt-disable");
  self->evidence->unoptimised_cures =
      fl_lab_try_cure (self, "unoptimised", _ ("Build with -cl-opt-disable"), variant, NULL);
  if (self->failure == NULL && (variant = fl_case_regroup (self->work)) != NULL)
    fl_lab_try_cure (self, "group-size", _ ("Use another work-group size"), variant, NULL);
  if (self->failure == NULL && self->witness != NULL && fl_case_has_one_launch (self->work) &&
      fl_part_is_possible (self->work) && fl_part_count_groups (self->work) > 1)
    try_one_group (self);
  /* The built-in kernels keep to what OpenCL defines. */
  if (!self->is_scenario && self->evidence->freedom == FL_DOUBT_NONE)
    self->evidence->freedom = find_freedom (self);
}
