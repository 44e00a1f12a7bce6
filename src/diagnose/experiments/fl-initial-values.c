#include "fl-initial-values.h"

#include "fl-outputs.h"
#include "fl-rewrite.h"
#include "fl-variants.h"

#include <glib/gi18n.h>

/* Clang's pattern for a float is a NaN. A normalised channel would store that as 0, which is also
 * what Oclgrind's variables begin as. */
#define WRITE_WITHOUT_NAN                                                                          \
  "#define faultline_write(image, at, ...) ({ __typeof__ (__VA_ARGS__) fl_value = __VA_ARGS__; "   \
  "write_imagef (image, at, fl_value != fl_value ? (__typeof__ (fl_value)) 0.5f : fl_value); })\n"

typedef enum {
  DEPENDS_ON_NOTHING,
  DEPENDS_ON_MEMORY,
  DEPENDS_ON_VARIABLES,
} Dependence;

typedef struct {
  Dependence dependence;
} Values;

gboolean
fl_has_untracked_values (const FlDiagnosisState *state)
{
  return state->checked != NULL && fl_case_has_images (state->checked) &&
         state->evidence.coverage > FL_COVERED_NOTHING;
}

static FlCase *
make_plain_case (const FlCase *checked)
{
  FlCase *work = fl_case_copy (checked);

  for (guint i = work->launches->len; i-- > 0;)
    if (fl_case_launch (work, i)->planted)
      g_ptr_array_remove_index (work->launches, i);
  if (fl_case_rename_calls (work, "write_imagef", "faultline_write"))
    fl_case_prepend (work, WRITE_WITHOUT_NAN);
  fl_case_add_option (work, "-cl-opt-disable");
  return work;
}

static gboolean
differ (const FlCase *work, const FlReadback *one, const FlReadback *other)
{
  return fl_outputs_compare (work, one->values, other->values) > FL_AGREE_WITHIN_ALLOWANCE;
}

static gboolean
find_dependence (FlDiagnosisState *state, Dependence *dependence, GError **error)
{
  /* With one thread, the order of atomic operations is the same in each run. */
  g_autoptr (FlDeviceInfo) device =
      fl_device_info_with_setting (state->devices->simulator, "OCLGRIND_NUM_THREADS=1");
  g_autoptr (FlCase) plain = make_plain_case (state->checked);
  g_autoptr (FlCase) patterned = fl_case_copy (plain);
  g_autoptr (FlReadback) usual = NULL;
  g_autoptr (FlReadback) other_variables = NULL;
  g_autoptr (FlReadback) other_memory = NULL;

  usual = fl_diagnosis_state_run (state, device, plain, FL_EXECUTOR_SUSPECT, error);
  if (usual == NULL)
    return FALSE;

  fl_case_add_option (patterned, "-ftrivial-auto-var-init=pattern");
  other_variables = fl_diagnosis_state_run (state, device, patterned, FL_EXECUTOR_SUSPECT, error);
  if (other_variables == NULL)
    return FALSE;
  if (differ (plain, usual, other_variables)) {
    *dependence = DEPENDS_ON_VARIABLES;
    return TRUE;
  }

  other_memory = fl_diagnosis_state_run (state, device, plain, FL_EXECUTOR_REFERENCE, error);
  if (other_memory == NULL)
    return FALSE;
  if (differ (plain, usual, other_memory))
    *dependence = DEPENDS_ON_MEMORY;
  return TRUE;
}

FlAnswer
fl_vary_initial_values (FlDiagnosisState *state, FlExperimentResult *result)
{
  Values *values = fl_experiment_result_new_values (result, sizeof *values, NULL);
  g_autoptr (GError) error = NULL;

  if (!find_dependence (state, &values->dependence, &error)) {
    result->evidence.freedom = FL_DOUBT_UNCHECKED;
    return fl_experiment_result_give_up (result, error);
  }
  if (values->dependence != DEPENDS_ON_NOTHING) {
    result->evidence.defects = FL_CAUSES (FL_CAUSE_UNINITIALISED);
    return FL_ANSWER_NO;
  }
  /* Nothing can fill local memory with a pattern. */
  if (fl_case_mentions (state->checked, "\\b(__)?local\\b")) {
    result->evidence.freedom = FL_DOUBT_UNCHECKED;
    return FL_ANSWER_UNKNOWN;
  }
  return FL_ANSWER_YES;
}

char *
fl_describe_initial_values (const FlExperimentResult *result)
{
  const Values *values = result->values;

  if (values->dependence == DEPENDS_ON_VARIABLES)
    return g_strdup (_ ("The result depends on a variable that was never set."));
  if (values->dependence == DEPENDS_ON_MEMORY)
    return g_strdup (_ ("The result depends on what an unwritten buffer happens to hold."));
  if (result->answer == FL_ANSWER_UNKNOWN)
    return g_strdup (_ ("The result stays the same, but local memory cannot be varied."));
  return g_strdup (_ ("The result stays the same."));
}

void
fl_list_unchecked_initial_values (const FlExperimentResult *result, GPtrArray *sentences)
{
  if (result->answer == FL_ANSWER_UNKNOWN)
    g_ptr_array_add (
        sentences,
        g_strdup (_ ("Oclgrind could not follow uninitialised values through this kernel.")));
}
