#include "fl-type.h"

#include "fl-error.h"
#include "fl-text.h"

#include <glib/gi18n.h>
#include <math.h>

guint
fl_type_size (FlType type)
{
  return type.channels * fl_element_size (type.element);
}

static gboolean
is_vector_width (guint64 width)
{
  return width <= 16 && __builtin_popcountll (width) == 1;
}

/* What follows the element's name: nothing, "4" or "[20]". */
static gboolean
parse_width (const char *text, FlType *type)
{
  gboolean is_array = *text == '[';
  const char *digits = is_array ? text + 1 : text;
  char *end;
  guint64 width = g_ascii_strtoull (digits, &end, 10);

  if (*text == '\0')
    width = 1;
  else if (!g_ascii_isdigit (*digits) || !g_str_equal (end, is_array ? "]" : ""))
    return FALSE;
  type->padded = width == 3 && !is_array;
  type->channels = type->padded ? 4 : width;
  if (is_array)
    return width >= 1 && width <= FL_MAX_CHANNELS;
  return type->padded || is_vector_width (width);
}

gboolean
fl_type_parse (const char *text, FlType *type, GError **error)
{
  g_autofree char *line = fl_text_to_line (text);
  g_autoptr (GString) name = g_string_ascii_down (g_string_new (line));

  if (g_str_has_prefix (name->str, "unsigned "))
    g_string_erase (name, 1, strlen ("nsigned "));
  for (FlElement element = 0; element < FL_N_ELEMENTS; element++) {
    FlType found = { element };

    if (g_str_has_prefix (name->str, fl_element_name (element)) &&
        parse_width (name->str + strlen (fl_element_name (element)), &found)) {
      *type = found;
      return TRUE;
    }
  }
  return fl_fail (error, FL_ERROR_INPUT, _ ("“%s” is not a type such as int, float4 or uchar[20]."),
                  line);
}

char *
fl_type_format (FlType type)
{
  const char *name = fl_element_name (type.element);

  if (type.channels == 1)
    return g_strdup (name);
  return g_strdup_printf (is_vector_width (type.channels) ? "%s%u" : "%s[%u]", name,
                          type.channels - type.padded);
}

gboolean
fl_tolerance_admits (const FlTolerance *self, FlElement element, guint64 actual, guint64 expected)
{
  double got = fl_element_to_double (element, actual),
         wanted = fl_element_to_double (element, expected);
  guint64 distance = fl_element_distance (element, actual, expected);
  double gap = fl_element_is_float (element) ? fabs (got - wanted) : (double) distance;

  return isfinite (got) && isfinite (wanted) &&
         (distance <= self->ulp || gap <= self->absolute || gap <= self->relative * fabs (wanted));
}

char *
fl_tolerance_format (const FlTolerance *self)
{
  const double limits[] = { self->absolute, self->relative };
  GString *text = g_string_new (NULL);

  if (self->ulp > 0 || (self->absolute == 0 && self->relative == 0))
    g_string_printf (text, "%" G_GUINT64_FORMAT " ulp", self->ulp);
  for (guint i = 0; i < G_N_ELEMENTS (limits); i++) {
    g_autofree char *number = fl_element_format (
        FL_ELEMENT_DOUBLE, fl_element_from_double (FL_ELEMENT_DOUBLE, limits[i]));

    if (limits[i] > 0)
      g_string_append_printf (text, "%s%s %s", text->len > 0 ? ", " : "", number,
                              i == 0 ? "absolute" : "relative");
  }
  return g_string_free (text, FALSE);
}
