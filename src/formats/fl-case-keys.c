#include "fl-case-keys.h"

#include "fl-lines.h"
#include "fl-recipe.h"

#include <glib/gi18n.h>
#include <math.h>

const FlChoice fl_use_choices[] = {
  [FL_USE_INPUT] = { "input", N_ ("Input") },
  [FL_USE_OUTPUT] = { "output", N_ ("Output") },
  [FL_USE_SCRATCH] = { "scratch", N_ ("Scratch") },
  { NULL },
};

static const FlChoice allowances[] = {
  [FL_ALLOWANCE_NONE] = { "none" },
  [FL_ALLOWANCE_BOUNDS] = { "bounds" },
  [FL_ALLOWANCE_ALTERNATIVES] = { "alternatives" },
  { NULL },
};

static const FlChoice owner_kinds[] = {
  [FL_OWNER_UNKNOWN] = { "unknown" },
  [FL_OWNER_CELL] = { "cell" },
  [FL_OWNER_ROW] = { "row" },
  [FL_OWNER_COLUMN] = { "column" },
  [FL_OWNER_GRID] = { "grid" },
  [FL_OWNER_MODULO] = { "modulo" },
  { NULL },
};

const char *const fl_plane_keys[FL_N_PLANES] = { "contents", "expected", "recorded", "permitted-1",
                                                 "permitted-2" };
const char *const fl_buffer_keys[] = { "type",      "shape", "role",  "tolerance",
                                       "allowance", "feeds", "owner", NULL };
const char *const fl_launch_keys[] = { "kernel", "global", "local", "offset", "planted", NULL };

static gboolean
fail_for_key (const char *key, const char *const *keys, const char *more, GError **error)
{
  g_autofree char *known = g_strjoinv (", ", (GStrv) keys);

  return fl_fail (error, FL_ERROR_INPUT, _ ("There is no key “%s” here. The keys are: %s, %s."),
                  key, known, more);
}

static gboolean
parse_choice (const char *key, const FlChoice *choices, const char *text, gint64 *value,
              GError **error)
{
  return fl_parameter_parse (&(FlParameter){ key, .kind = FL_PARAMETER_CHOICE, .choices = choices },
                             text, value, error);
}

/* "64 x 64", "64×64" or "64 64". Returns how many there are, or 0. */
static guint
parse_sizes (const char *key, const char *text, guint64 least, guint64 sizes[3], GError **error)
{
  g_autoptr (GString) copy = g_string_new (text);
  guint count = 0;
  char *rest, *word;

  g_string_replace (copy, "×", " ", 0);
  rest = g_strdelimit (copy->str, "xX*", ' ');
  while ((word = fl_next_word (&rest)) != NULL && count < 3)
    if (!fl_option_parse_count (key, word, least, FL_MAX_WORK_ITEMS, &sizes[count++], error))
      return 0;
  if (count > 0 && word == NULL)
    return count;
  return fl_fail (error, FL_ERROR_INPUT, _ ("%s takes one to three numbers, as in “64 x 64”."),
                  key);
}

static gboolean
set_form (FlBuffer *self, FlType type, const guint64 sides[3], GError **error)
{
  double size_bytes =
      (double) sides[0] * (double) sides[1] * (double) sides[2] * MAX (fl_type_size (type), 1);

  if (!fl_check_buffer_size ((guint64) MIN (size_bytes, 0x1p63), error))
    return FALSE;
  fl_buffer_set_type (self, type);
  self->width = sides[0];
  self->height = sides[1] * sides[2];
  return TRUE;
}

gboolean
fl_tolerance_parse (const char *text, FlTolerance *tolerance, GError **error)
{
  g_autofree char *copy = g_strdup (text);
  FlTolerance found = { 0 };
  char *rest = copy, *number;

  while ((number = fl_next_word (&rest)) != NULL) {
    char *end;
    double value = g_ascii_strtod (number, &end);
    gboolean valid = end != number && value >= 0 && isfinite (value);
    const char *unit = *end != '\0' ? end : fl_next_word (&rest);

    if (valid && fl_word_is (unit, "ulp") && value < 0x1p63)
      found.ulp = (guint64) value;
    else if (valid && (fl_word_is (unit, "absolute") || fl_word_is (unit, "abs")))
      found.absolute = value;
    else if (valid && (fl_word_is (unit, "relative") || fl_word_is (unit, "rel")))
      found.relative = value;
    else
      return fl_fail (
          error, FL_ERROR_INPUT,
          _ ("“%s” is not a tolerance such as “2 ulp”, “1e-6 absolute” or “0.001 relative”."),
          text);
  }
  *tolerance = found;
  return TRUE;
}

static gboolean
set_tolerance (FlBuffer *self, const char *value, GError **error)
{
  gboolean exact = *value == '\0' || fl_word_is (value, "exact");

  if (!fl_tolerance_parse (exact ? "" : value, &self->tolerance, error))
    return FALSE;
  self->allowance = exact ? FL_ALLOWANCE_NONE : FL_ALLOWANCE_TOLERANCE;
  return TRUE;
}

static gboolean
set_owner (FlBuffer *self, const char *value, GError **error)
{
  g_autofree char *copy = g_strdup (value);
  char *rest = copy, *word = fl_next_word (&rest);
  guint64 items = 0;
  gint64 kind;

  if (!parse_choice ("owner", owner_kinds, word != NULL ? word : "", &kind, error) ||
      (kind == FL_OWNER_MODULO &&
       !fl_option_parse_count ("modulo", rest, 1, G_MAXUINT, &items, error)))
    return FALSE;
  self->owners = (FlOwners){ kind, items };
  return TRUE;
}

gboolean
fl_buffer_set_key (FlBuffer *self, const char *key, const char *value, GError **error)
{
  FlType type = fl_buffer_get_type (self);
  guint64 sides[3] = { self->width, self->height, 1 };
  gint64 choice;

  if (g_str_equal (key, "type"))
    return fl_type_parse (value, &type, error) && set_form (self, type, sides, error);
  if (g_str_equal (key, "shape")) {
    sides[0] = 0;
    sides[1] = 1;
    return (*value == '\0' || parse_sizes (key, value, 1, sides, error) > 0) &&
           set_form (self, type, sides, error);
  }
  if (g_str_equal (key, "tolerance"))
    return set_tolerance (self, value, error);
  if (g_str_equal (key, "owner"))
    return set_owner (self, value, error);
  if (g_str_equal (key, "feeds")) {
    fl_text_take (&self->feeds, *value != '\0' ? g_strdup (value) : NULL);
    return TRUE;
  }
  if (!g_str_equal (key, "role") && !g_str_equal (key, "allowance"))
    return fail_for_key (key, fl_buffer_keys, "contents, expected, recorded", error);
  if (!parse_choice (key, key[0] == 'r' ? fl_use_choices : allowances, value, &choice, error))
    return FALSE;
  if (key[0] == 'r')
    self->use = choice;
  else
    self->allowance = choice;
  return TRUE;
}

char *
fl_buffer_get_key (const FlBuffer *self, const char *key)
{
  gboolean has_planes =
      self->allowance == FL_ALLOWANCE_BOUNDS || self->allowance == FL_ALLOWANCE_ALTERNATIVES;

  if (g_str_equal (key, "type") && self->channels > 0)
    return fl_type_format (fl_buffer_get_type (self));
  if (g_str_equal (key, "shape") && self->width > 0)
    return fl_format_sizes ((guint64[]){ self->width, self->height }, self->height > 1 ? 2 : 1,
                            " x ");
  if (g_str_equal (key, "role"))
    return g_strdup (fl_use_choices[self->use].id);
  if (g_str_equal (key, "tolerance") && self->allowance == FL_ALLOWANCE_TOLERANCE)
    return fl_tolerance_format (&self->tolerance);
  if (g_str_equal (key, "allowance") && has_planes)
    return g_strdup (allowances[self->allowance].id);
  if (g_str_equal (key, "owner") && self->owners.kind == FL_OWNER_MODULO)
    return g_strdup_printf ("modulo %u", self->owners.items);
  if (g_str_equal (key, "owner") && self->owners.kind != FL_OWNER_UNKNOWN)
    return g_strdup (owner_kinds[self->owners.kind].id);
  return g_str_equal (key, "feeds") ? g_strdup (self->feeds) : NULL;
}

FlRecipe *
fl_draft_find_recipe (const FlDraft *self, const FlBuffer *buffer, const char *key)
{
  for (FlPlane plane = 0; plane < FL_N_PLANES; plane++)
    if (g_str_equal (key, fl_plane_keys[plane]))
      return fl_draft_get_recipe (self, buffer, plane);
  return NULL;
}

gboolean
fl_draft_set_buffer_key (FlDraft *self, FlBuffer *buffer, const char *key, const char *value,
                         GError **error)
{
  FlRecipe *recipe = fl_draft_find_recipe (self, buffer, key);

  if (recipe == NULL)
    return fl_buffer_set_key (buffer, key, value, error);
  fl_recipe_set_text (recipe, *value != '\0' ? value : NULL);
  return TRUE;
}

/* Whether the three lists agree in length is checked with the rest of the launch. */
static gboolean
set_sizes (FlLaunch *self, const char *key, const char *value, GError **error)
{
  gboolean is_global = key[0] == 'g', is_local = key[0] == 'l';
  guint64 sizes[3] = { 0 };
  guint count = 0;

  if ((is_global || (*value != '\0' && !fl_word_is (value, "auto"))) &&
      (count = parse_sizes (key, value, is_global || is_local, sizes, error)) == 0)
    return FALSE;
  if (is_global)
    self->dimensions = count;
  memcpy (is_global  ? self->global_size
          : is_local ? self->local_size
                     : self->global_offset,
          sizes, sizeof sizes);
  return TRUE;
}

gboolean
fl_launch_set_key (FlLaunch *self, const char *key, const char *value, GError **error)
{
  guint64 dimensions = 0;
  gint64 planted;

  if (g_str_equal (key, "global") || g_str_equal (key, "local") || g_str_equal (key, "offset"))
    return set_sizes (self, key, value, error);
  if (g_str_equal (key, "kernel")) {
    self->kernel = g_intern_string (value);
  } else if (g_str_equal (key, "dimensions")) {
    if (!fl_option_parse_count (key, value, 1, 3, &dimensions, error))
      return FALSE;
    self->stated_dimensions = dimensions;
  } else if (g_str_equal (key, "planted")) {
    if (!fl_parameter_parse (&(FlParameter){ key, .kind = FL_PARAMETER_SWITCH }, value, &planted,
                             error))
      return FALSE;
    self->planted = planted != 0;
  } else {
    return fail_for_key (key, fl_launch_keys, "dimensions, argument", error);
  }
  return TRUE;
}

char *
fl_launch_get_key (const FlLaunch *self, const char *key)
{
  const guint64 *offset = self->global_offset;

  if (g_str_equal (key, "global"))
    return fl_format_sizes (self->global_size, self->dimensions, " x ");
  if (g_str_equal (key, "local") && self->local_size[0] > 0)
    return fl_format_sizes (self->local_size, fl_launch_count_local_sizes (self), " x ");
  if (g_str_equal (key, "offset") && (offset[0] | offset[1] | offset[2]) != 0)
    return fl_format_sizes (offset, self->dimensions, " ");
  if (g_str_equal (key, "planted") && self->planted)
    return g_strdup ("on");
  return g_str_equal (key, "kernel") ? g_strdup (self->kernel) : NULL;
}
