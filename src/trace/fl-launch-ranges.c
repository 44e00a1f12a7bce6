#include "fl-launch-ranges.h"

#include "fl-text.h"

#include <glib/gi18n.h>

static gboolean
parse_number (const char *text, guint64 *number)
{
  return g_ascii_string_to_unsigned (text, 10, 1, G_MAXINT64, number, NULL);
}

static gboolean
parse_range (const char *text, FlLaunchRange *range)
{
  g_auto (GStrv) ends = g_strsplit (text, "-", 2);

  if (ends[0] == NULL || !parse_number (ends[0], &range->first))
    return FALSE;
  range->last = ends[1] == NULL ? range->first : G_MAXINT64;
  if (ends[1] == NULL || *ends[1] == '\0')
    return TRUE;
  return parse_number (ends[1], &range->last) && range->last >= range->first;
}

GArray *
fl_launch_ranges_parse (const char *text, GError **error)
{
  g_autoptr (GArray) ranges = g_array_new (FALSE, FALSE, sizeof (FlLaunchRange));
  g_auto (GStrv) parts = g_strsplit (text, ",", -1);

  for (guint i = 0; parts[i] != NULL; i++) {
    FlLaunchRange range;

    if (!parse_range (parts[i], &range)) {
      g_autofree char *line = fl_text_to_line (parts[i]);

      fl_fail (error, FL_ERROR_INPUT,
               _ ("--launch takes a number from 1, or a range such as 5-9 or 100-, not “%s”."),
               line);
      return NULL;
    }
    g_array_append_val (ranges, range);
  }
  return g_steal_pointer (&ranges);
}

gboolean
fl_launch_ranges_contain (const GArray *ranges, guint64 number)
{
  if (ranges == NULL || ranges->len == 0)
    return TRUE;
  for (guint i = 0; i < ranges->len; i++) {
    const FlLaunchRange *range = &g_array_index (ranges, FlLaunchRange, i);

    if (number >= range->first && number <= range->last)
      return TRUE;
  }
  return FALSE;
}
