/* Where the CPU references disagree with each other, beyond what rounding explains. It never
 * changes, so threads may share it. */
#pragma once

#include "fl-cell-set.h"
#include "fl-reference.h"

/* It owns all its fields. */
typedef struct {
  FlCellSet cells;
} FlDissent;

/* NULL unless the references of @expectation are divided. This uses all cores. */
FlDissent *fl_dissent_find (const FlExpectation *expectation);
FlDissent *fl_dissent_ref (FlDissent *self);
void fl_dissent_unref (FlDissent *self);
