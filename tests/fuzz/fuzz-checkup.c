#include "fl-checkup-format.h"
#include "fl-checkup-reader.h"
#include "fl-checkup-text.h"
#include "fuzzing.h"

#include <sanitizer/lsan_interface.h>

/* json-glib 1.6 leaks the second of two documents in one text, which is then refused. */
const char *
__lsan_default_suppressions (void)
{
  return "leak:libjson-glib\n";
}

/* The input is checkup.json. Whatever opens can be worded, and says the same when saved again. */
int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autoptr (GBytes) json = g_bytes_new (data, size);
  g_autoptr (FlCheckupRecord) record = fl_checkup_parse (json, "checkup.json", NULL);
  g_autoptr (GBytes) saved = NULL;
  g_autoptr (FlCheckupRecord) again = NULL;

  if (record == NULL)
    return 0;
  g_free (fl_checkup_record_to_text (record));
  saved = fl_checkup_format (record);
  again = fl_checkup_parse (saved, "checkup.json", NULL);
  g_assert_nonnull (again);
  g_assert_cmpint (fl_checkup_record_get_status (again), ==, fl_checkup_record_get_status (record));
  return 0;
}
