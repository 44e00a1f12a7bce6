#include "fl-value-parts.h"

#include "fl-lines.h"
#include "fl-recipe.h"
#include "fl-values.h"

#include <glib/gi18n.h>
#include <math.h>

/* An entry with more than this would hold up the main loop while it is laid out. */
#define MAX_SHOWN_BYTES 2000

/* Which kind of recipe each part belongs to, and which of its words it is, or -1 for all. */
static const struct {
  FlRecipeKind kind;
  int word;
} places[] = {
  [FL_PART_SEED] = { FL_RECIPE_RANDOM, 0 },     [FL_PART_LEAST] = { FL_RECIPE_RANDOM, 1 },
  [FL_PART_GREATEST] = { FL_RECIPE_RANDOM, 2 }, [FL_PART_START] = { FL_RECIPE_RAMP, 0 },
  [FL_PART_STEP] = { FL_RECIPE_RAMP, 1 },       [FL_PART_CONSTANT] = { FL_RECIPE_CONSTANT, -1 },
  [FL_PART_VALUES] = { FL_RECIPE_VALUES, -1 },  [FL_PART_FILE] = { FL_RECIPE_FILE, -1 },
};

static FlRecipeKind
split (const FlRecipe *recipe, const char **details)
{
  *details = "";
  if (recipe->text != NULL)
    return fl_recipe_split (recipe->text, details);
  return recipe->values != NULL ? FL_RECIPE_VALUES : FL_RECIPE_UNWRITTEN;
}

/* The numbers of a ramp or of random contents. Those that @details leaves out have their defaults,
 * as fl_recipe_follow() has them. */
static GStrv
list_numbers (FlRecipeKind kind, const char *details, const FlBuffer *buffer)
{
  const char *greatest = fl_element_is_float (buffer->element) ? "1" : "100";
  const char *const random[] = { "1", "0", greatest, NULL };
  const char *const ramp[] = { "0", "1", NULL };
  GStrv numbers = g_strdupv ((GStrv) (kind == FL_RECIPE_RAMP ? ramp : random));
  g_autofree char *copy = g_strdup (details);
  char *rest = copy;

  for (guint i = 0; numbers[i] != NULL; i++) {
    const char *word = fl_next_word (&rest);

    if (word != NULL)
      fl_text_take (&numbers[i], g_strdup (word));
  }
  return numbers;
}

static char *
format_given_values (GBytes *values, const FlBuffer *buffer)
{
  gsize size_bytes = g_bytes_get_size (values);

  if (size_bytes > MAX_SHOWN_BYTES / 5 || size_bytes != fl_buffer_size (buffer))
    return g_strdup ("");
  return fl_values_format (fl_buffer_get_type (buffer), g_bytes_get_data (values, NULL),
                           fl_buffer_cells (buffer));
}

/* Each field of a struct has the default range of its own type, so no one number tells of it. */
static gboolean
lacks_one_range (const char *details, const FlBuffer *buffer)
{
  return buffer->fields != NULL && strpbrk (details, " \t,") == NULL;
}

char *
fl_recipe_read_part (const FlRecipe *recipe, const FlBuffer *buffer, FlPart part)
{
  const char *details;
  FlRecipeKind kind = split (recipe, &details);
  g_auto (GStrv) numbers = NULL;

  if (part == FL_PART_KIND)
    return g_strdup (fl_recipe_kinds[kind].id);
  if (places[part].kind != kind || strnlen (details, MAX_SHOWN_BYTES) == MAX_SHOWN_BYTES)
    return g_strdup ("");
  if (recipe->text == NULL)
    return format_given_values (recipe->values, buffer);
  if (places[part].word < 0)
    return g_strdup (details);
  if (part == FL_PART_GREATEST && lacks_one_range (details, buffer))
    return g_strdup ("");
  numbers = list_numbers (kind, details, buffer);
  return g_strdup (numbers[places[part].word]);
}

static gboolean
parse_number (const char *text, double *number, GError **error)
{
  char *end;

  *number = g_ascii_strtod (text, &end);
  if (end != text && *end == '\0' && isfinite (*number))
    return TRUE;
  return fl_fail (error, FL_ERROR_INPUT, _ ("“%s” is not a number such as 12, -0.5 or 1e-3."),
                  text);
}

static gboolean
check_number (FlPart part, const char *text, GError **error)
{
  guint64 count;
  double number;

  if (part == FL_PART_SEED)
    return fl_option_parse_count (_ ("Seed"), text, 0, G_MAXUINT32, &count, error);
  return parse_number (text, &number, error);
}

static char *
replace_number (const FlRecipe *recipe, const FlBuffer *buffer, FlPart part, const char *text)
{
  FlRecipeKind kind = places[part].kind;
  const char *details;
  g_auto (GStrv) numbers = NULL;
  g_autofree char *joined = NULL;

  if (split (recipe, &details) != kind)
    details = "";
  if (part == FL_PART_SEED && lacks_one_range (details, buffer))
    return g_strjoin (" ", fl_recipe_kinds[kind].id, text, NULL);
  numbers = list_numbers (kind, details, buffer);
  fl_text_take (&numbers[places[part].word], g_strdup (text));
  /* The ends of a range are typed one at a time, so the one pushes the other along. */
  if (kind == FL_RECIPE_RANDOM && part != FL_PART_SEED &&
      g_ascii_strtod (numbers[1], NULL) > g_ascii_strtod (numbers[2], NULL))
    fl_text_take (&numbers[part == FL_PART_LEAST ? 2 : 1], g_strdup (text));
  joined = g_strjoinv (" ", numbers);
  return g_strjoin (" ", fl_recipe_kinds[kind].id, joined, NULL);
}

static char *
make_recipe (FlRecipeKind kind)
{
  static const char *const recipes[] = {
    [FL_RECIPE_UNWRITTEN] = "unwritten",
    [FL_RECIPE_CONSTANT] = "constant 0",
    [FL_RECIPE_RAMP] = "ramp 0 1",
    [FL_RECIPE_RANDOM] = "random 1",
  };

  g_return_val_if_fail (kind < G_N_ELEMENTS (recipes), NULL);

  return g_strdup (recipes[kind]);
}

char *
fl_recipe_replace_part (const FlRecipe *recipe, const FlBuffer *buffer, FlPart part,
                        const char *text, GError **error)
{
  if (part == FL_PART_KIND)
    return make_recipe (fl_choices_find (fl_recipe_kinds, text));
  if (places[part].word >= 0)
    return check_number (part, text, error) ? replace_number (recipe, buffer, part, text) : NULL;
  if (*text == '\0') {
    fl_fail (error, FL_ERROR_INPUT,
             _ ("This cannot be empty. Fill it in, or choose another kind of contents."));
    return NULL;
  }
  return g_strjoin (" ", fl_recipe_kinds[places[part].kind].id, text, NULL);
}

static char *
format_number (double number)
{
  return fl_element_format (FL_ELEMENT_DOUBLE, fl_element_from_double (FL_ELEMENT_DOUBLE, number));
}

char *
fl_tolerance_read_part (const FlBuffer *buffer, FlPart part)
{
  if (part == FL_PART_ULP)
    return g_strdup_printf ("%" G_GUINT64_FORMAT, buffer->tolerance.ulp);
  if (part == FL_PART_ABSOLUTE)
    return format_number (buffer->tolerance.absolute);
  if (part == FL_PART_RELATIVE)
    return format_number (buffer->tolerance.relative);
  if (buffer->allowance == FL_ALLOWANCE_TOLERANCE)
    return g_strdup (FL_TOLERANCE_WITHIN);
  return g_strdup (buffer->allowance == FL_ALLOWANCE_NONE ? FL_TOLERANCE_EXACT : "");
}

char *
fl_tolerance_replace_part (const FlBuffer *buffer, FlPart part, const char *text, GError **error)
{
  FlTolerance tolerance = buffer->tolerance;
  double *limit = part == FL_PART_ABSOLUTE ? &tolerance.absolute : &tolerance.relative;

  if (part == FL_PART_KIND)
    return g_strdup (g_str_equal (text, FL_TOLERANCE_WITHIN) ? "1 ulp" : "exact");
  if (*text == '\0')
    text = "0";
  if (part == FL_PART_ULP) {
    if (!fl_option_parse_count (_ ("ULP"), text, 0, G_MAXINT64, &tolerance.ulp, error))
      return NULL;
  } else if (!parse_number (text, limit, error)) {
    return NULL;
  } else if (*limit < 0) {
    fl_fail (error, FL_ERROR_INPUT, _ ("A tolerance cannot be negative."));
    return NULL;
  }
  return fl_tolerance_format (&tolerance);
}
