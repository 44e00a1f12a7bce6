#include "fl-guess-contents.h"

#include "fl-code.h"
#include "fl-guess.h"
#include "fl-recipe.h"

/* The entries in each row of a sparse matrix. */
#define ROW_LENGTH 4

/* The edges of the usual 256 bins then span the floats that other buffers hold. */
#define SORTED_FLOAT_STEP (1.0 / 256)

/* A filter of 31×31. */
#define MOST_FILTER_WEIGHTS 961

void
fl_plan_reset_contents (FlPlan *self, const FlFitting *fitting)
{
  for (guint i = 0; i < self->launch->arguments->len; i++)
    if (fl_fitting_may_refill (fitting, i))
      self->contents[i] = (FlDryContents){
        .range = { 0, (double) fl_guess_greatest_value (fl_fitting_get_buffer (fitting, i)) },
      };
}

/* A plain store through an index is meant for indexes that all differ. An update, as in a
 * histogram, is meant for ones that repeat, and its race must stay in view. */
static gboolean
scatters (const FlPlan *self, const FlFitting *fitting, FlOrigins origin)
{
  for (guint i = 0; i < self->launch->arguments->len; i++)
    if ((fl_dry_run_object (self->run, i)->store_offsets & origin) &&
        fl_signature_slot (fitting->signature, i)->hints.never_reads)
      return TRUE;
  return FALSE;
}

/* Whether a loop both starts and ends at numbers of that buffer, and indexes by them. */
static gboolean
holds_starts (const FlPlan *self, FlOrigins origin)
{
  for (guint i = 0; (self->run->loop_bounds & origin) && i < self->launch->arguments->len; i++)
    if (fl_dry_run_object (self->run, i)->offsets & origin)
      return TRUE;
  return FALSE;
}

/* Where the numbers of an input decide which of them is read next, they must be sorted. */
static gboolean
is_searched (const FlPlan *self, const FlBuffer *buffer, guint argument)
{
  return buffer->use == FL_USE_INPUT && (fl_dry_run_object (self->run, argument)->offsets &
                                         fl_dry_run_find_origin (self->run, argument, NULL));
}

static gboolean
choose (FlPlan *self, const FlFitting *fitting, guint argument)
{
  const FlBuffer *buffer = fl_fitting_get_buffer (fitting, argument);
  FlOrigins origin = fl_dry_run_find_origin (self->run, argument, NULL);
  double end = fl_dry_object_get_end (fl_dry_run_object (self->run, argument));
  guint size_bytes = fl_element_size (buffer->element);
  FlScalarRole role = fl_signature_find_role (fitting->signature, buffer->name);
  gboolean is_float = fl_element_is_float (buffer->element);
  FlDryContents *contents = &self->contents[argument];

  if (size_bytes < 4 || buffer->channels > 1 || (is_float && !is_searched (self, buffer, argument)))
    return FALSE;
  if (is_searched (self, buffer, argument))
    *contents = (FlDryContents){ .step = is_float ? SORTED_FLOAT_STEP : 1 };
  else if (end == size_bytes && buffer->use == FL_USE_INPUT && role != FL_SCALAR_OTHER)
    contents->range = fl_range_exactly (
        (double) fl_scalar_role_get_value (role, &fitting->extent, self->launch, 0));
  else if (holds_starts (self, origin))
    *contents = (FlDryContents){ .step = ROW_LENGTH };
  else if (scatters (self, fitting, origin))
    *contents = (FlDryContents){ .step = 1 };
  else
    return FALSE;
  return TRUE;
}

gboolean
fl_plan_choose_contents (FlPlan *self, const FlFitting *fitting)
{
  gboolean has_changed = FALSE;

  for (guint i = 0; i < self->launch->arguments->len; i++)
    if (fl_fitting_may_refill (fitting, i))
      has_changed |= choose (self, fitting, i);
  return has_changed;
}

static gboolean
holds_filter_weights (const FlFitting *fitting, const FlBuffer *buffer)
{
  gsize cells = fl_buffer_cells (buffer);

  return fitting->extent.sides[1] > 1 && buffer->use == FL_USE_INPUT &&
         fl_element_is_float (buffer->element) && cells > 2 && cells <= MOST_FILTER_WEIGHTS &&
         fl_code_matches (buffer->name, "(?i)mask|filter|weight|coef|kern|gauss");
}

/* Random contents keep their seed, which --seed may have given. */
static char *
write_recipe (const FlDryContents *contents, const char *old, guint seed)
{
  char step[G_ASCII_DTOSTR_BUF_SIZE];
  char high[G_ASCII_DTOSTR_BUF_SIZE];
  int low = (int) contents->range.low;
  const char *details;

  if (contents->step != 0)
    return g_strdup_printf ("ramp %d %s", low, g_ascii_dtostr (step, sizeof step, contents->step));
  if (fl_range_is_exact (contents->range))
    return g_strdup_printf ("constant %d", low);
  if (old != NULL && fl_recipe_split (old, &details) == FL_RECIPE_RANDOM)
    seed = g_ascii_strtoull (details, NULL, 10);
  g_ascii_formatd (high, sizeof high, "%g", contents->range.high);
  return g_strdup_printf ("random %u %d %s", seed, low, high);
}

void
fl_plan_write_contents (const FlPlan *self, const FlFitting *fitting)
{
  for (guint i = 0; i < self->launch->arguments->len; i++) {
    g_autofree char *text = NULL;
    FlDryContents contents = self->contents[i];
    const FlBuffer *buffer = fl_fitting_get_buffer (fitting, i);
    FlRecipe *recipe;

    if (!fl_fitting_may_refill (fitting, i))
      continue;
    /* They add up to about 1, or a photograph would come out white. */
    if (holds_filter_weights (fitting, buffer) && contents.range.low == 0 &&
        contents.range.high == 1)
      contents.range.high = 2.0 / (double) fl_buffer_cells (buffer);
    recipe = fl_draft_get_recipe (fitting->draft, buffer, FL_PLANE_CONTENTS);
    text = write_recipe (&contents, recipe->text, fl_launch_argument (self->launch, i)->buffer + 1);
    fl_recipe_set_text (recipe, text);
  }
}
