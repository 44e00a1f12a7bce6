#include "fl-recipe.h"

#include "fl-array.h"
#include "fl-beside.h"
#include "fl-data-file.h"
#include "fl-hash.h"
#include "fl-lines.h"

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
  FlElement element;
  GByteArray *values;
  gsize n_values;
  double numbers[3];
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

gboolean
fl_values_parse (FlElement element, const char *text, GByteArray *values, GError **error)
{
  g_autofree char *copy = g_strdup (text);
  char *rest = copy, *word;
  guint64 bits;

  while ((word = fl_next_word (&rest)) != NULL) {
    if (!fl_element_parse (element, word, &bits, error))
      return FALSE;
    g_byte_array_append (values, (const guint8 *) &bits, fl_element_size (element));
  }
  return TRUE;
}

char *
fl_values_format (FlType type, const void *values, gsize cells)
{
  GString *text = g_string_new (NULL);

  for (gsize i = 0; i < cells * type.channels; i++) {
    g_autofree char *value =
        fl_element_format_exactly (type.element, fl_element_load (type.element, values, i));

    if (!type.padded || i % 4 != 3)
      g_string_append_printf (text, "%s%s", i > 0 ? " " : "", value);
  }
  return g_string_free (text, FALSE);
}

/* Saved cases depend on this sequence, so it must never change. */
static guint64
draw (const Recipe *self, gsize index)
{
  guint32 key = fl_hash ((guint32) self->numbers[0] + 0x9e3779b9u),
          upper = fl_hash (fl_hash (index) ^ key);
  double share = (double) (((guint64) upper << 32 | fl_hash (upper + key + index)) >> 11) * 0x1p-53;
  double low = self->numbers[1], high = self->numbers[2];

  if (fl_element_is_float (self->element))
    return fl_element_from_double (self->element, low + share * (high - low));
  return fl_element_from_double (self->element, MIN (floor (low + share * (high - low + 1)), high));
}

static guint64
value_at (const Recipe *self, gsize index)
{
  if (self->kind == FL_RECIPE_RANDOM)
    return draw (self, index);
  if (self->kind != FL_RECIPE_RAMP)
    return fl_element_load (self->element, self->values->data, index % self->n_values);
  if (fl_element_is_float (self->element))
    return fl_element_from_double (self->element,
                                   self->numbers[0] + (double) index * self->numbers[1]);
  /* Whole numbers wrap round, so that a ramp of bytes is a saw. */
  return fl_element_from_double (FL_ELEMENT_LONG,
                                 floor (self->numbers[0] + (double) index * self->numbers[1]));
}

static gboolean
take_numbers (Recipe *self, GError **error)
{
  gboolean is_ramp = self->kind == FL_RECIPE_RAMP;
  gboolean valid = is_ramp ? self->n_values <= 2 : self->n_values <= 3 && self->n_values != 2;

  self->numbers[0] = !is_ramp;
  self->numbers[1] = is_ramp;
  self->numbers[2] = fl_element_is_float (self->element) ? 1 : 100;
  for (gsize i = 0; valid && i < self->n_values; i++) {
    self->numbers[i] = fl_element_to_double (
        FL_ELEMENT_DOUBLE, fl_element_load (FL_ELEMENT_DOUBLE, self->values->data, i));
    valid = isfinite (self->numbers[i]);
  }
  if (is_ramp)
    return valid || fl_fail (error, FL_ERROR_INPUT,
                             _ ("A ramp takes a start and a step, as in “ramp 0 1”."));
  return (valid && self->numbers[0] >= 0 && self->numbers[0] <= G_MAXUINT32 &&
          self->numbers[1] <= self->numbers[2]) ||
         fl_fail (error, FL_ERROR_INPUT,
                  _ ("Random contents take a seed, the least value and the greatest, as in “random "
                     "1 0 255”."));
}

static GBytes *
compute (FlRecipeKind kind, const char *details, FlBuffer *buffer, GError **error)
{
  gboolean computed = kind == FL_RECIPE_RAMP || kind == FL_RECIPE_RANDOM;
  FlElement listed = computed ? FL_ELEMENT_DOUBLE : buffer->element;
  g_autoptr (GByteArray) values = g_byte_array_new ();
  Recipe recipe = { kind, buffer->element, values };
  gsize lanes = buffer->channels - buffer->padded, count;
  void *contents;

  if (!fl_values_parse (listed, details, values, error))
    return NULL;
  recipe.n_values = values->len / fl_element_size (listed);
  if (buffer->width == 0 && kind == FL_RECIPE_VALUES) {
    buffer->width = MAX (recipe.n_values / lanes, 1);
    buffer->height = 1;
  }
  count = fl_buffer_cells (buffer) * lanes;
  if (computed && !take_numbers (&recipe, error))
    return NULL;
  if (!computed &&
      (recipe.n_values == 0 || (kind == FL_RECIPE_VALUES && recipe.n_values != count))) {
    fl_fail (error, FL_ERROR_INPUT, _ ("There are %zu values, but the buffer has %zu."),
             recipe.n_values, count);
    return NULL;
  }

  contents = g_malloc0 (fl_buffer_size (buffer));
  for (gsize i = 0; i < count; i++)
    fl_element_store (buffer->element, contents, buffer->padded ? i + i / 3 : i,
                      value_at (&recipe, i));
  return g_bytes_new_take (contents, fl_buffer_size (buffer));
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
  gboolean lacks_form = buffer->channels == 0 || (buffer->width == 0 && kind != FL_RECIPE_VALUES);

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
