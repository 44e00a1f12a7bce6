#include "fl-checkup-pictures.h"

#include "fl-case-file.h"
#include "fl-image-file.h"

#define MAX_PICTURE_SIDE 512

/* "1-heat.png" */
static char *
name_picture (guint device, const FlCheckupTest *test)
{
  return g_strdup_printf ("%u-%s.png", device + 1, test->id);
}

gboolean
fl_checkup_is_picture_name (const char *name)
{
  return g_regex_match_simple ("^[0-9]+-[a-z0-9_-]+\\.png$", name, 0, 0);
}

GHashTable *
fl_checkup_list_pictures (const FlCheckupRecord *record)
{
  GHashTable *files = fl_files_new ();

  for (guint i = 0; record != NULL && i < record->n_devices; i++) {
    for (guint j = 0; j < record->devices[i].n_tests; j++) {
      const FlCheckupTest *test = &record->devices[i].tests[j];

      if (test->picture != NULL)
        g_hash_table_insert (files, name_picture (i, test), g_bytes_ref (test->picture));
    }
  }
  return files;
}

/* A small file can unpack to gigabytes, so the size in its header is looked at first. */
static gboolean
is_small_png (GBytes *file)
{
  FlSize size = fl_png_measure (file);

  return size.width > 0 && size.width <= MAX_PICTURE_SIDE && size.height <= MAX_PICTURE_SIDE;
}

void
fl_checkup_load_pictures (FlCheckupRecord *record, FlCheckupFileFunc read, gpointer data)
{
  for (guint i = 0; i < record->n_devices; i++) {
    for (guint j = 0; j < record->devices[i].n_tests; j++) {
      FlCheckupTest *test = &record->devices[i].tests[j];
      g_autofree char *name = name_picture (i, test);
      g_autoptr (GBytes) file = read (name, data);

      if (file != NULL && is_small_png (file))
        test->picture = g_steal_pointer (&file);
    }
  }
}
