/* A recipe or a tolerance, taken apart so that each part can have a control of its own. Any thread
 * may call these, and the caller frees the text that they return. */
#pragma once

#include "fl-draft.h"

typedef enum {
  FL_PART_WHOLE,
  /* For a recipe, the id of its FlRecipeKind. For a tolerance, one of the ids below, or "" if each
   * cell has an allowance of its own. */
  FL_PART_KIND,

  FL_PART_SEED,
  FL_PART_LEAST,
  FL_PART_GREATEST,
  FL_PART_START,
  FL_PART_STEP,
  FL_PART_CONSTANT,
  FL_PART_VALUES,
  FL_PART_FILE,

  FL_PART_ULP,
  FL_PART_ABSOLUTE,
  FL_PART_RELATIVE,
} FlPart;

#define FL_TOLERANCE_EXACT "exact"
#define FL_TOLERANCE_WITHIN "within"

/* Empty for a part of another kind of recipe, and for values that are too many to show. */
char *fl_recipe_read_part (const FlRecipe *recipe, const FlBuffer *buffer, FlPart part);
char *fl_tolerance_read_part (const FlBuffer *buffer, FlPart part);

/* Each returns the whole, as a case spells it, with @text in place of that part. */
char *fl_recipe_replace_part (const FlRecipe *recipe, const FlBuffer *buffer, FlPart part,
                              const char *text, GError **error);
char *fl_tolerance_replace_part (const FlBuffer *buffer, FlPart part, const char *text,
                                 GError **error);
