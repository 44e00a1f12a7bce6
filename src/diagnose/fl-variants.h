/* Copies of a case that each differ from it in one way. Each function returns NULL if its change
 * does not apply; otherwise the caller owns the copy. All sources of all programs are changed. Any
 * thread may call these. */
#pragma once

#include "fl-case.h"
#include "fl-signature.h"

/* With double for float throughout. Outputs become arrays of doubles. It does not apply to images
 * or structs, whose layout is fixed. */
FlCase *fl_case_widen (const FlCase *work, GPtrArray *signatures);

/* With another work-group size, which always applies. */
FlCase *fl_case_regroup (const FlCase *work);

/* With groups of up to so many work-items wherever the size is left open. It always applies. */
FlCase *fl_case_choose_groups (const FlCase *work, guint most_items);
