#include "fl-checkup-text.h"

#include "fl-checkup-answer.h"
#include "fl-checkup-sections.h"

#include <glib/gi18n.h>

#define WORD_COLUMNS 10

/* The indices of the devices that have an answer of their own, the most pressing first. A processor
 * that passed has none, unless there is nothing else to say. */
static GArray *
list_answered_devices (const FlCheckupRecord *record)
{
  GArray *devices = g_array_new (FALSE, FALSE, sizeof (guint));
  guint leading = fl_checkup_find_leading_device (record);

  g_array_append_val (devices, leading);
  for (guint i = 0; i < record->n_devices; i++)
    if (i != leading && fl_checkup_get_outcome (record, i) != FL_OUTCOME_NOT_A_CARD)
      g_array_append_val (devices, i);
  return devices;
}

char *
fl_checkup_test_to_text (const FlCheckupTest *test)
{
  const char *word = fl_checkup_test_get_word (test);
  /* printf() pads to a number of bytes, and a letter may take two. */
  int width = WORD_COLUMNS + (int) (strlen (word) - g_utf8_strlen (word, -1));
  GString *text = g_string_new (NULL);

  g_string_printf (text, "  %-10s %-*s %s", test->id, width, word, test->message);
  g_string_truncate (text, strlen (g_strchomp (text->str)));
  g_string_append_c (text, '\n');
  if (*test->pattern != '\0')
    g_string_append_printf (text, "  %21s %s\n", "", test->pattern);
  return g_string_free (text, FALSE);
}

static void
append_answer (GString *text, const FlCheckupRecord *record, guint device)
{
  g_autofree char *summary = fl_checkup_summarise (record, device);

  g_string_append_printf (text, "%s\n%s\n", fl_checkup_get_headline (record, device), summary);
  for (FlCheckupSection section = 0; section < FL_N_SECTIONS; section++) {
    g_autoptr (GPtrArray) paragraphs = fl_checkup_section_write (section, record, device);

    if (paragraphs->len > 0)
      g_string_append_printf (text, "\n%s\n", fl_checkup_section_title (section));
    for (guint i = 0; i < paragraphs->len; i++)
      g_string_append_printf (text, "- %s\n", (char *) g_ptr_array_index (paragraphs, i));
  }
}

char *
fl_checkup_answers_to_text (const FlCheckupRecord *record)
{
  g_autoptr (GArray) devices = list_answered_devices (record);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < devices->len; i++) {
    if (i > 0)
      g_string_append_c (text, '\n');
    append_answer (text, record, g_array_index (devices, guint, i));
  }
  return g_string_free (text, FALSE);
}

char *
fl_checkup_record_to_text (const FlCheckupRecord *record)
{
  g_autofree char *start = fl_checkup_describe_start (record);
  g_autofree char *answers = fl_checkup_answers_to_text (record);
  GString *text = g_string_new (NULL);

  /* Translators: a date and time, and a version number. */
  g_string_printf (text, _ ("Check-up of %s, by Faultline %s"), start, record->faultline_version);
  g_string_append_printf (text, "\n\n%s", answers);
  for (guint i = 0; i < record->n_devices; i++) {
    const FlCheckupDevice *device = &record->devices[i];

    g_string_append_c (text, '\n');
    g_string_append_printf (text, _ ("%s, driver %s"), device->name, device->driver);
    g_string_append_c (text, '\n');
    for (guint j = 0; j < device->n_tests; j++) {
      g_autofree char *lines = fl_checkup_test_to_text (&device->tests[j]);

      g_string_append (text, lines);
    }
  }
  return g_string_free (text, FALSE);
}
