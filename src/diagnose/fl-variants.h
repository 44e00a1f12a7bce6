/* Copies of a case that each differ from it in one way. Each function returns NULL if its change
 * does not apply; otherwise the caller owns the copy. All sources of all programs are changed. Any
 * thread may call these. */
#pragma once

#include "fl-case.h"
#include "fl-signature.h"

gboolean fl_case_has_spirv (const FlCase *work);
gboolean fl_case_has_images (const FlCase *work);

/* These search the sources, and are TRUE for a SPIR-V program, which has none. */
gboolean fl_case_may_divide (const FlCase *work);
gboolean fl_case_uses_floats (const FlCase *work);
/* Whether its results can depend on how work-items are grouped. */
gboolean fl_case_uses_groups (const FlCase *work);

/* Moves the result of each inexact library function by its permitted error. Each @turn, from 0 to
 * FL_NUDGE_TURNS, chooses other directions. */
#define FL_NUDGE_TURNS 4
FlCase *fl_case_nudge_library (const FlCase *work, guint turn);

/* With mul24() and mad24() as full multiplications, or with their operands cut to 24 bits. */
FlCase *fl_case_replace_mul24 (const FlCase *work, gboolean cut);
FlCase *fl_case_saturate_conversions (const FlCase *work);

/* With double for float throughout. Outputs become arrays of doubles. It does not apply to images
 * or structs, whose layout is fixed. */
FlCase *fl_case_widen (const FlCase *work, GPtrArray *signatures);

/* With another work-group size, which always applies. */
FlCase *fl_case_regroup (const FlCase *work);
