#include "fl-guess-basis.h"

void
fl_defects_find_guesses (GPtrArray *defects, const FlDiagnosisState *state)
{
  const FlDraft *draft = state->record->options.draft;

  for (guint i = 0; draft != NULL && i < defects->len; i++) {
    FlDefect *defect = g_ptr_array_index (defects, i);
    const FlTarget *target = &defect->target;

    if (defect->fault != FL_FAULT_OUTSIDE || target->name == NULL || target->index[0] < 0 ||
        !fl_draft_is_guessed (draft, target->name, "shape"))
      continue;
    defect->guesses = g_new0 (char *, 2);
    defect->guesses[0] = g_strconcat (target->name, ".shape", NULL);
  }
}

FlCauses
fl_defects_list_guessed_causes (GPtrArray *defects, const FlDraft *draft)
{
  FlCauses guessed = 0;
  FlCauses certain = 0;

  if (draft == NULL || draft->guessed->len == 0)
    return 0;
  for (guint i = 0; i < defects->len; i++) {
    const FlDefect *defect = g_ptr_array_index (defects, i);

    if (defect->guesses != NULL)
      guessed |= FL_CAUSES (defect->cause);
    else if (defect->weight == FL_DEFECT_COUNTS)
      certain |= FL_CAUSES (defect->cause);
  }
  return guessed & ~certain;
}
