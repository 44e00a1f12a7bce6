#include "fl-parameter.h"

#include "fl-text.h"

#include <glib/gi18n.h>

#define MIN_AMOUNT_BYTES (1 << 20)
#define MAX_SECONDS 1e8

int
fl_choices_find (const FlChoice *choices, const char *id)
{
  for (int i = 0; choices[i].id != NULL; i++)
    if (g_ascii_strcasecmp (choices[i].id, id) == 0)
      return i;
  return -1;
}

char *
fl_choices_join (const FlChoice *choices)
{
  GString *text = g_string_new (choices[0].id);

  for (guint i = 1; choices[i].id != NULL; i++)
    g_string_append_printf (text, ", %s", choices[i].id);
  return g_string_free (text, FALSE);
}

static gboolean
parse_switch (const char *text, gint64 *value)
{
  static const FlChoice words[] = { { "off" },  { "on" }, { "no" }, { "yes" }, { "false" },
                                    { "true" }, { "0" },  { "1" },  { NULL } };
  int index = fl_choices_find (words, text);

  *value = index % 2;
  return index >= 0;
}

static gboolean
parse_amount (const char *text, gint64 *value)
{
  static const char units[] = "KMGT";
  g_autofree char *number = g_strdelimit (g_ascii_strup (text, -1), ",", '.');
  gsize length = strspn (number, "0123456789.");
  g_autofree char *suffix = g_strstrip (g_strdup (number + length));
  const char *unit = *suffix != '\0' ? strchr (units, *suffix) : NULL;
  const char *comma = strchr (text, ',');
  char *end;
  double quantity;

  *value = 0;
  if (g_str_equal (number, "AUTO"))
    return TRUE;

  /* "1,5G" has a decimal comma, but "1,024M" could mean either of two amounts. */
  if (comma != NULL && strspn (comma + 1, "0123456789") == 3)
    return FALSE;
  number[length] = '\0';
  quantity = g_ascii_strtod (number, &end);
  if (length == 0 || *end != '\0')
    return FALSE;

  if (g_str_equal (suffix, "%")) {
    if (quantity < 1 || quantity > 100 || quantity != (int) quantity)
      return FALSE;
    *value = -(int) quantity;
    return TRUE;
  }
  if (unit == NULL || !g_strv_contains ((const char *[]){ "", "B", "IB", NULL }, suffix + 1))
    return FALSE;
  quantity *= (double) ((guint64) 1 << (10 * (unit - units + 1)));
  if (quantity < MIN_AMOUNT_BYTES || quantity > 0x1p50)
    return FALSE;
  *value = (gint64) (quantity / 1024) * 1024;
  return TRUE;
}

static gboolean
fail_to_parse (const FlParameter *self, const char *text, GError **error)
{
  g_autofree char *values = fl_parameter_describe_values (self);

  if (self->kind == FL_PARAMETER_NUMBER)
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("“%s” is not a value of %s, which takes a number from %lld to %lld."), text,
                    self->key, (long long) self->minimum, (long long) self->maximum);
  if (self->kind == FL_PARAMETER_AMOUNT)
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("“%s” is not a value of %s, which takes auto, a size from 1M such as 512M "
                       "or 4G, or a share from 1%% to 100%%."),
                    text, self->key);
  /* Translators: the last is a list of words that are not translated. */
  return fl_fail (error, FL_ERROR_INPUT, _ ("“%s” is not a value of %s, which takes: %s."), text,
                  self->key, values);
}

gboolean
fl_parameter_parse (const FlParameter *self, const char *text, gint64 *value, GError **error)
{
  g_autofree char *trimmed = g_strstrip (g_utf8_make_valid (text, -1));

  gint64 parsed = 0;
  gboolean valid;

  switch (self->kind) {
  case FL_PARAMETER_NUMBER:
    valid = g_ascii_string_to_signed (trimmed, 10, self->minimum, self->maximum, &parsed, NULL);
    break;
  case FL_PARAMETER_SWITCH:
    valid = parse_switch (trimmed, &parsed);
    break;
  case FL_PARAMETER_AMOUNT:
    valid = parse_amount (trimmed, &parsed);
    break;
  default:
    parsed = fl_choices_find (self->choices, trimmed);
    valid = parsed >= 0;
  }
  if (!valid)
    return fail_to_parse (self, trimmed, error);
  *value = parsed;
  return TRUE;
}

static char *
format_amount (gint64 value)
{
  guint unit = 0;

  if (value <= 0)
    return value == 0 ? g_strdup ("auto") : g_strdup_printf ("%d%%", (int) -value);
  for (value >>= 10; unit < 3 && value % 1024 == 0; unit++)
    value >>= 10;
  return g_strdup_printf ("%" G_GINT64_FORMAT "%c", value, "KMGT"[unit]);
}

char *
fl_parameter_format (const FlParameter *self, gint64 value)
{
  switch (self->kind) {
  case FL_PARAMETER_NUMBER:
    return g_strdup_printf ("%" G_GINT64_FORMAT, value);
  case FL_PARAMETER_SWITCH:
    return g_strdup (value ? "on" : "off");
  case FL_PARAMETER_AMOUNT:
    return format_amount (value);
  default:
    return g_strdup (self->choices[value].id);
  }
}

char *
fl_parameter_describe_values (const FlParameter *self)
{
  switch (self->kind) {
  case FL_PARAMETER_NUMBER:
    return g_strdup_printf (_ ("%lld to %lld"), (long long) self->minimum,
                            (long long) self->maximum);
  case FL_PARAMETER_SWITCH:
    return g_strdup ("on, off");
  case FL_PARAMETER_AMOUNT:
    /* xgettext:no-c-format */
    return g_strdup (_ ("auto, a size from 1M such as 512M or 4G, or a share from 1% to 100%"));
  default:
    return fl_choices_join (self->choices);
  }
}

gboolean
fl_size_parse (const char *text, guint *width, guint *height, GError **error)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_auto (GStrv) parts = g_regex_split_simple ("[xX×*]", valid, 0, 0);
  guint count = g_strv_length (parts);
  guint64 sides[2];

  if (count < 1 || count > 2 ||
      !g_ascii_string_to_unsigned (g_strstrip (parts[0]), 10, 1, G_MAXINT, &sides[0], NULL) ||
      !g_ascii_string_to_unsigned (g_strstrip (parts[count - 1]), 10, 1, G_MAXINT, &sides[1], NULL))
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("“%s” is not a size. Give a width and a height from 1 up, such as 640x480."),
                    valid);
  *width = sides[0];
  *height = sides[1];
  return TRUE;
}

gboolean
fl_option_parse_count (const char *option, const char *text, guint64 minimum, guint64 maximum,
                       guint64 *value, GError **error)
{
  g_autofree char *line = fl_text_to_line (text != NULL ? text : "");

  if (text == NULL || g_ascii_string_to_unsigned (line, 10, minimum, maximum, value, NULL))
    return TRUE;
  return fl_fail (error, FL_ERROR_INPUT, _ ("%s takes a whole number from %llu to %llu, not “%s”."),
                  option, (unsigned long long) minimum, (unsigned long long) maximum, line);
}

gboolean
fl_option_parse_seconds (const char *option, const char *text, double *value, GError **error)
{
  g_autofree char *line = fl_text_to_line (text != NULL ? text : "");
  g_autofree char *number = g_strdelimit (g_strdup (line), ",", '.');
  const char *comma = strchr (line, ',');
  /* "0,5" has a decimal comma, but "3,600" could mean either of two times. */
  gboolean is_ambiguous = comma != NULL && strlen (comma + 1) == 3;
  char *end;
  double seconds = g_ascii_strtod (number, &end);

  if (text == NULL)
    return TRUE;
  if (*end != '\0' || !(seconds > 0 && seconds <= MAX_SECONDS) || is_ambiguous)
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("%s takes a positive number of seconds, such as 90 or 2.5, not “%s”."),
                    option, line);
  *value = seconds;
  return TRUE;
}
