#include "fl-archive.h"
#include "fuzzing.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autoptr (GBytes) archive = g_bytes_new (data, size);
  g_autoptr (GError) error = NULL;
  g_autoptr (GHashTable) files = fl_archive_unpack (archive, &error);

  g_assert_true ((files == NULL) != (error == NULL));
  return 0;
}
