#include "fl-recipe.h"

#include "fl-array.h"
#include "fl-beside.h"
#include "fl-data-file.h"
#include "fl-hash.h"
#include "fl-values.h"

#include <glib/gi18n.h>
#include <math.h>

const FlChoice fl_recipe_kinds[] = {
  [FL_RECIPE_UNWRITTEN] = { "unwritten", N_ ("Unwritten") },
  [FL_RECIPE_CONSTANT] = { "constant", N_ ("Constant") },
  [FL_RECIPE_RAMP] = { "ramp", N_ ("Ramp") },
  [FL_RECIPE_RANDOM] = { "random", N_ ("Random") },
  [FL_RECIPE_VALUES] = { "values", N_ ("Values") },
  [FL_RECIPE_FILE] = { "file", N_ ("File") },
  { NULL },
};

typedef struct {
  FlRecipeKind kind;
  GArray *listed; /* The bits of a constant's or a list's numbers. */
  double start, step;
  guint32 seed;
  gboolean has_range;
  double least, greatest;
} Recipe;

FlRecipeKind
fl_recipe_split (const char *recipe, const char **details)
{
  gsize length = strcspn (recipe, " \t");
  g_autofree char *word = g_strndup (recipe, length);
  int kind = fl_choices_find (fl_recipe_kinds, word);

  *details = kind < 0 ? recipe : recipe + length + strspn (recipe + length, " \t");
  return kind < 0 ? FL_RECIPE_VALUES : kind;
}

/* Saved cases depend on this sequence, so it must never change. */
static guint64
draw (const Recipe *self, FlElement element, gsize index)
{
  guint32 key = fl_hash (self->seed + 0x9e3779b9u);
  guint32 upper = fl_hash (fl_hash (index) ^ key);
  double share = (double) (((guint64) upper << 32 | fl_hash (upper + key + index)) >> 11) * 0x1p-53;
  double low = self->least, high = self->greatest;

  if (!self->has_range)
    high = fl_element_is_float (element) ? 1 : 100;
  if (fl_element_is_float (element))
    return fl_element_from_double (element, low + share * (high - low));
  return fl_element_from_double (element, MIN (floor (low + share * (high - low + 1)), high));
}

/* @index counts the numbers of the whole buffer, without padding. */
static guint64
value_at (const Recipe *self, FlElement element, gsize index)
{
  double value;

  if (self->kind == FL_RECIPE_RANDOM)
    return draw (self, element, index);
  if (self->kind != FL_RECIPE_RAMP)
    return g_array_index (self->listed, guint64, index % self->listed->len);
  value = self->start + (double) index * self->step;
  if (fl_element_is_float (element))
    return fl_element_from_double (element, value);
  /* Whole numbers wrap round, so that a ramp of bytes is a sawtooth. */
  return fl_element_from_double (FL_ELEMENT_LONG, floor (value));
}

static GBytes *
fill (const Recipe *self, const FlBuffer *buffer, GArray *lanes)
{
  guint8 *contents = g_malloc0 (fl_buffer_size (buffer));
  gsize cell_bytes = fl_buffer_cell_size (buffer), cells = fl_buffer_cells (buffer);
  gsize index = 0;

  for (gsize cell = 0; cell < cells; cell++) {
    for (guint i = 0; i < lanes->len; i++) {
      const FlLane *lane = &g_array_index (lanes, FlLane, i);

      fl_element_store (lane->element, contents + cell * cell_bytes + lane->offset_bytes, 0,
                        value_at (self, lane->element, index++));
    }
  }
  return g_bytes_new_take (contents, fl_buffer_size (buffer));
}

/* Reads the numbers that describe a ramp or random contents. */
static gboolean
read_parameters (Recipe *self, const char *details, GError **error)
{
  g_autoptr (GArray) lanes =
      fl_type_list_lanes ((FlType){ .element = FL_ELEMENT_DOUBLE, .channels = 1 });
  g_autoptr (GArray) given = fl_values_parse (lanes, details, error);
  gboolean is_ramp = self->kind == FL_RECIPE_RAMP;
  double numbers[3] = { is_ramp ? 0 : 1, is_ramp ? 1 : 0, 0 };
  gboolean valid;

  if (given == NULL)
    return FALSE;
  valid = is_ramp ? given->len <= 2 : given->len <= 3 && given->len != 2;
  for (guint i = 0; valid && i < given->len; i++) {
    numbers[i] = fl_element_to_double (FL_ELEMENT_DOUBLE, g_array_index (given, guint64, i));
    valid = isfinite (numbers[i]);
  }
  if (is_ramp) {
    self->start = numbers[0];
    self->step = numbers[1];
    return valid || fl_fail (error, FL_ERROR_INPUT,
                             _ ("A ramp takes a start and a step, as in “ramp 0 1”."));
  }
  if (!valid || numbers[0] < 0 || numbers[0] > G_MAXUINT32 || numbers[1] > numbers[2])
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("Random contents take a seed, the least value and the greatest, as in "
                       "“random 1 0 255”."));
  self->seed = (guint32) numbers[0];
  self->has_range = given->len == 3;
  self->least = numbers[1];
  self->greatest = numbers[2];
  return TRUE;
}

static GBytes *
repeat_struct (const char *details, const FlBuffer *buffer, GError **error)
{
  gsize cell_bytes = fl_buffer_cell_size (buffer);
  g_autofree guint8 *cell = g_malloc0 (cell_bytes);
  guint8 *contents;

  if (!fl_fields_parse (buffer->fields, details, cell, error))
    return NULL;
  contents = g_malloc (fl_buffer_size (buffer));
  for (gsize i = 0; i < fl_buffer_cells (buffer); i++)
    memcpy (contents + i * cell_bytes, cell, cell_bytes);
  return g_bytes_new_take (contents, fl_buffer_size (buffer));
}

/* A constant's numbers repeat across a struct's fields, so one number may have to be read as
 * several types. Returns the numbers, repeated as often as one cell has room for. */
static char *
spell_out_constant (const char *details, guint n_lanes)
{
  g_autofree char *line = fl_text_to_line (details);
  g_auto (GStrv) words = g_strsplit (line, " ", (int) n_lanes + 1);
  guint count = g_strv_length (words);
  GString *text;

  if (count == 0 || count >= n_lanes)
    return g_steal_pointer (&line);
  text = g_string_new (NULL);
  for (guint i = 0; i < n_lanes / count; i++)
    g_string_append_printf (text, "%s ", line);
  return g_string_free (text, FALSE);
}

static GBytes *
list_values (FlRecipeKind kind, const char *details, FlBuffer *buffer, GArray *lanes,
             GError **error)
{
  gboolean repeats_structs = kind == FL_RECIPE_CONSTANT && buffer->fields != NULL;
  g_autofree char *whole_cells = NULL;
  g_autoptr (GArray) listed = NULL;
  gsize count;

  if (repeats_structs && strchr (details, '=') != NULL)
    return repeat_struct (details, buffer, error);
  if (repeats_structs)
    whole_cells = spell_out_constant (details, lanes->len);
  listed = fl_values_parse (lanes, repeats_structs ? whole_cells : details, error);
  if (listed == NULL)
    return NULL;
  if (repeats_structs && listed->len % lanes->len != 0) {
    fl_fail (error, FL_ERROR_INPUT,
             ngettext ("The values do not make whole structs, since “%s” has %u number.",
                       "The values do not make whole structs, since “%s” has %u numbers.",
                       fl_plural (lanes->len)),
             buffer->fields->name, lanes->len);
    return NULL;
  }
  if (buffer->width == 0) {
    buffer->width = MAX (listed->len / lanes->len, 1);
    buffer->height = 1;
    if (!fl_check_buffer_size (fl_buffer_size (buffer), error))
      return NULL;
  }
  count = fl_buffer_cells (buffer) * lanes->len;
  if (listed->len == 0 || (kind == FL_RECIPE_VALUES && listed->len != count)) {
    fl_fail (error, FL_ERROR_INPUT,
             ngettext ("There is %zu value, but the buffer has %zu.",
                       "There are %zu values, but the buffer has %zu.", fl_plural (listed->len)),
             (gsize) listed->len, count);
    return NULL;
  }
  return fill (&(Recipe){ .kind = kind, .listed = listed }, buffer, lanes);
}

static GBytes *
compute (FlRecipeKind kind, const char *details, FlBuffer *buffer, GError **error)
{
  g_autoptr (GArray) lanes = fl_type_list_lanes (fl_buffer_get_type (buffer));
  Recipe recipe = { .kind = kind };

  if (kind == FL_RECIPE_CONSTANT || kind == FL_RECIPE_VALUES)
    return list_values (kind, details, buffer, lanes, error);
  return read_parameters (&recipe, details, error) ? fill (&recipe, buffer, lanes) : NULL;
}

static GBytes *
read_file (const FlDraft *draft, const char *name, FlBuffer *buffer, GError **error)
{
  g_autoptr (GBytes) file = fl_beside_read (draft, name, FL_MAX_DATA_FILE_BYTES, error);
  GBytes *contents = file != NULL ? fl_data_file_fit (file, name, buffer, error) : NULL;

  if (file != NULL && contents == NULL)
    g_prefix_error (error, "%s: ", name);
  return contents;
}

gboolean
fl_recipe_follow (const FlDraft *draft, FlBuffer *buffer, FlRecipe *recipe, GError **error)
{
  const char *details;
  FlRecipeKind kind = fl_recipe_split (recipe->text, &details);
  gboolean gives_shape = kind == FL_RECIPE_VALUES && !fl_buffer_is_image (buffer);
  gboolean lacks_form = buffer->channels == 0 || (buffer->width == 0 && !gives_shape);

  g_clear_pointer (&recipe->values, g_bytes_unref);
  /* What is missing is reported once the other planes have had their chance to supply it. */
  if (kind == FL_RECIPE_UNWRITTEN || (kind != FL_RECIPE_FILE && lacks_form))
    return TRUE;
  if (kind == FL_RECIPE_FILE)
    recipe->values = read_file (draft, details, buffer, error);
  else
    recipe->values = compute (kind, details, buffer, error);
  return recipe->values != NULL;
}

gboolean
fl_recipe_read_form (const FlDraft *draft, const char *text, FlBuffer *buffer, GError **error)
{
  FlRecipe recipe = { 0 };
  gboolean followed;

  fl_recipe_set_text (&recipe, text);
  followed = fl_recipe_follow (draft, buffer, &recipe, error);
  fl_recipe_set_text (&recipe, NULL);
  return followed;
}
