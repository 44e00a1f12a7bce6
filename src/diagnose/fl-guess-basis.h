/* A guess is not the user's fault. These tell which defects rest on values that Faultline made up.
 */
#pragma once

#include "fl-defect.h"
#include "fl-diagnosis-state.h"

/* Sets the guesses of each FlDefect. It may wait for the parser. */
void fl_defects_find_guesses (GPtrArray *defects, const FlDiagnosisState *state);

/* The causes for which the kernel must not be blamed. @draft may be NULL. */
FlCauses fl_defects_list_guessed_causes (GPtrArray *defects, const FlDraft *draft);
