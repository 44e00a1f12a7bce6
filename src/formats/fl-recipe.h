/* A recipe is a line of text that says what a buffer holds, such as "ramp 0 1". Any thread may
 * follow one, in a draft of its own. */
#pragma once

#include "fl-draft.h"
#include "fl-parameter.h"

typedef enum {
  FL_RECIPE_UNWRITTEN,
  FL_RECIPE_CONSTANT, /* One or more values, repeated. */
  FL_RECIPE_RAMP,
  FL_RECIPE_RANDOM,
  FL_RECIPE_VALUES,
  FL_RECIPE_FILE,
} FlRecipeKind;

/* Indexed by FlRecipeKind. */
extern const FlChoice fl_recipe_kinds[];

/* @details is set to what follows the keyword. Bare numbers are values. */
FlRecipeKind fl_recipe_split (const char *recipe, const char **details);

/* Makes a recipe's values from its text. A file may also give the buffer its type and shape. */
gboolean fl_recipe_follow (const FlDraft *draft, FlBuffer *buffer, FlRecipe *recipe,
                           GError **error);

/* Only gives @buffer the type, format and shape that it lacks, from the file that @text names. */
gboolean fl_recipe_read_form (const FlDraft *draft, const char *text, FlBuffer *buffer,
                              GError **error);
