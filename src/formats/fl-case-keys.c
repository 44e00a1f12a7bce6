#include "fl-case-keys.h"

#include "fl-lines.h"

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
const char *const fl_image_keys[] = { "type",        "format", "shape",     "from-buffer",
                                      "row-padding", "role",   "tolerance", "allowance",
                                      "feeds",       "owner",  NULL };
const char *const fl_launch_keys[] = { "kernel", "global", "local", "offset", "planted", NULL };

static gboolean
fail_for_key (const char *key, const char *const *keys, const char *more, GError **error)
{
  g_autofree char *listed = g_strjoinv (", ", (GStrv) keys);
  g_autofree char *known = g_strjoin (", ", listed, more, NULL);

  return fl_fail_for_key (key, known, error);
}

static gboolean
parse_switch (const char *key, const char *text, gboolean *is_on, GError **error)
{
  FlParameter parameter = { .key = key, .kind = FL_PARAMETER_SWITCH };
  gint64 value;

  if (!fl_parameter_parse (&parameter, text, &value, error))
    return FALSE;
  *is_on = value != 0;
  return TRUE;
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

/* A width of 0 is not known yet. */
static gboolean
set_form (FlBuffer *self, FlType type, guint64 width, double height, GError **error)
{
  double size_bytes = (double) width * height * MAX (fl_type_size (type), 1);

  if (!fl_check_buffer_size ((guint64) MIN (size_bytes, 0x1p63), error))
    return FALSE;
  fl_buffer_set_type (self, type);
  self->width = width;
  self->height = (guint) height;
  return TRUE;
}

static gboolean
set_type (FlBuffer *self, FlType type, GError **error)
{
  return set_form (self, type, self->width, self->height, error);
}

static gboolean
set_shape (FlBuffer *self, const char *value, GError **error)
{
  guint64 sides[3] = { 0, 1, 1 };

  if (*value != '\0' && parse_sizes ("shape", value, 1, sides, error) == 0)
    return FALSE;
  if (sides[0] > 0)
    sides[0] += self->image.unused_columns;
  if (!set_form (self, fl_buffer_get_type (self), sides[0], (double) sides[1] * (double) sides[2],
                 error))
    return FALSE;
  if (fl_buffer_is_image (self))
    self->image.slices = sides[2];
  return TRUE;
}

static gboolean
set_image_type (FlBuffer *self, const char *value, GError **error)
{
  g_autoptr (GString) known = g_string_new (NULL);

  for (FlImageType type = FL_IMAGE_1D; type < FL_N_IMAGE_TYPES; type++) {
    const FlImageTypeInfo *info = &fl_image_types[type];

    if (fl_word_is (value, info->id) || fl_word_is (value, info->type_name)) {
      self->image.type = type;
      return TRUE;
    }
    g_string_append_printf (known, "%s%s", known->len > 0 ? ", " : "", info->id);
  }
  return fl_fail (error, FL_ERROR_INPUT, _ ("“%s” is not a type of image. The types are: %s."),
                  value, known->str);
}

static gboolean
set_image_format (FlBuffer *self, const char *value, GError **error)
{
  g_autofree char *copy = g_strdup (value);
  char *rest = copy;
  const char *order = fl_next_word (&rest);
  FlImageFormat format;

  if (order == NULL || *g_strstrip (rest) == '\0')
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("A format is a channel order and a channel type, as in “RGBA UNORM_INT8”."));
  if (!fl_image_format_parse (order, rest, &format, error) ||
      !set_type (self, fl_image_format_get_pixel_type (format), error))
    return FALSE;
  self->image.format = format;
  return TRUE;
}

static gboolean
set_row_padding (FlBuffer *self, const char *value, GError **error)
{
  guint64 columns = 0, width = 0;

  if (*value != '\0' &&
      !fl_option_parse_count ("row-padding", value, 0, FL_MAX_BUFFER_BYTES, &columns, error))
    return FALSE;
  if (self->width > 0)
    width = self->width - self->image.unused_columns + columns;
  if (!set_form (self, fl_buffer_get_type (self), width, self->height, error))
    return FALSE;
  self->image.unused_columns = columns;
  return TRUE;
}

/* "2 ulp, 1e-6 absolute, 0.001 relative", or any part of it. */
static gboolean
parse_tolerance (const char *text, FlTolerance *tolerance, GError **error)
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

  if (!parse_tolerance (exact ? "" : value, &self->tolerance, error))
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

static gboolean
set_use (FlBuffer *self, const char *value, GError **error)
{
  gint64 choice;

  if (!parse_choice ("role", fl_use_choices, value, &choice, error))
    return FALSE;
  self->use = choice;
  return TRUE;
}

static gboolean
set_allowance (FlBuffer *self, const char *value, GError **error)
{
  gint64 choice;

  if (!parse_choice ("allowance", allowances, value, &choice, error))
    return FALSE;
  self->allowance = choice;
  return TRUE;
}

static gboolean
set_image_key (FlBuffer *self, const char *key, const char *value, GError **error)
{
  if (g_str_equal (key, "type"))
    return set_image_type (self, value, error);
  if (g_str_equal (key, "format"))
    return set_image_format (self, value, error);
  if (g_str_equal (key, "from-buffer"))
    return parse_switch (key, value, &self->image.from_buffer, error);
  if (g_str_equal (key, "row-padding"))
    return set_row_padding (self, value, error);
  return fail_for_key (key, fl_image_keys, "contents, expected, recorded", error);
}

gboolean
fl_buffer_set_key (FlBuffer *self, const char *key, const char *value, GError **error)
{
  FlType type;

  if (g_str_equal (key, "shape"))
    return set_shape (self, value, error);
  if (g_str_equal (key, "role"))
    return set_use (self, value, error);
  if (g_str_equal (key, "tolerance"))
    return set_tolerance (self, value, error);
  if (g_str_equal (key, "allowance"))
    return set_allowance (self, value, error);
  if (g_str_equal (key, "owner"))
    return set_owner (self, value, error);
  if (g_str_equal (key, "feeds")) {
    fl_text_take (&self->feeds, *value != '\0' ? g_strdup (value) : NULL);
    return TRUE;
  }
  if (fl_buffer_is_image (self))
    return set_image_key (self, key, value, error);
  if (g_str_equal (key, "type"))
    return fl_type_parse (value, &type, error) && set_type (self, type, error);
  return fail_for_key (key, fl_buffer_keys, "contents, expected, recorded", error);
}

static char *
format_shape (const FlBuffer *self)
{
  guint64 sides[3] = { self->width, self->height, 1 };
  guint count = 3, least = 1;

  if (fl_buffer_is_image (self)) {
    fl_buffer_get_image_region (self, sides);
    least = fl_image_types[self->image.type].dimensions;
  }
  while (count > least && sides[count - 1] <= 1)
    count--;
  return fl_format_sizes (sides, count, " x ");
}

static char *
format_type (const FlBuffer *self)
{
  if (fl_buffer_is_image (self))
    return g_strdup (fl_image_types[self->image.type].id);
  if (self->fields != NULL)
    return g_strconcat ("struct ", self->fields->name, NULL);
  return self->channels > 0 ? fl_type_format (fl_buffer_get_type (self)) : NULL;
}

char *
fl_buffer_get_key (const FlBuffer *self, const char *key)
{
  gboolean has_planes =
      self->allowance == FL_ALLOWANCE_BOUNDS || self->allowance == FL_ALLOWANCE_ALTERNATIVES;

  if (g_str_equal (key, "type"))
    return format_type (self);
  if (g_str_equal (key, "shape") && self->width > 0)
    return format_shape (self);
  if (g_str_equal (key, "format") && self->image.format.order != NULL)
    return fl_image_format_to_text (self->image.format);
  if (g_str_equal (key, "from-buffer") && self->image.from_buffer)
    return g_strdup ("on");
  if (g_str_equal (key, "row-padding") && self->image.unused_columns > 0)
    return g_strdup_printf ("%u", self->image.unused_columns);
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

static gboolean
set_buffer_type (const FlDraft *draft, FlBuffer *buffer, const char *value, GError **error)
{
  g_autofree char *copy = g_strdup (value);
  char *rest = copy;
  const FlStruct *layout;

  if (fl_word_is (fl_next_word (&rest), "struct")) {
    layout = fl_draft_find_struct (draft, g_strstrip (rest), error);
    return layout != NULL && set_type (buffer, fl_struct_get_type (layout), error);
  }
  return fl_buffer_set_key (buffer, "type", value, error);
}

gboolean
fl_draft_set_buffer_key (FlDraft *self, FlBuffer *buffer, const char *key, const char *value,
                         GError **error)
{
  FlRecipe *recipe = fl_draft_find_recipe (self, buffer, key);

  if (recipe != NULL) {
    fl_recipe_set_text (recipe, *value != '\0' ? value : NULL);
    return TRUE;
  }
  if (g_str_equal (key, "type") && !fl_buffer_is_image (buffer))
    return set_buffer_type (self, buffer, value, error);
  return fl_buffer_set_key (buffer, key, value, error);
}

/* Whether the three lists agree in length is checked with the rest of the launch. */
static gboolean
set_sizes (FlLaunch *self, const char *key, const char *value, GError **error)
{
  gboolean is_global = g_str_equal (key, "global"), is_offset = g_str_equal (key, "offset");
  gboolean is_default = !is_global && (*value == '\0' || fl_word_is (value, "auto"));
  guint64 sizes[3] = { 0 };
  guint count = 0;

  if (!is_default) {
    count = parse_sizes (key, value, is_offset ? 0 : 1, sizes, error);
    if (count == 0)
      return FALSE;
  }
  if (is_global) {
    self->dimensions = count;
    memcpy (self->global_size, sizes, sizeof sizes);
  } else {
    memcpy (is_offset ? self->global_offset : self->local_size, sizes, sizeof sizes);
  }
  return TRUE;
}

gboolean
fl_launch_set_key (FlLaunch *self, const char *key, const char *value, GError **error)
{
  guint64 dimensions = 0;

  if (g_str_equal (key, "global") || g_str_equal (key, "local") || g_str_equal (key, "offset"))
    return set_sizes (self, key, value, error);
  if (g_str_equal (key, "kernel")) {
    self->kernel = g_intern_string (value);
  } else if (g_str_equal (key, "dimensions")) {
    if (!fl_option_parse_count (key, value, 1, 3, &dimensions, error))
      return FALSE;
    self->stated_dimensions = dimensions;
  } else if (g_str_equal (key, "planted")) {
    return parse_switch (key, value, &self->planted, error);
  } else {
    return fail_for_key (key, fl_launch_keys, "program, dimensions, argument", error);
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
