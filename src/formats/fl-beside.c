#include "fl-beside.h"

#include "fl-file.h"
#include "fl-text-file.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

char *
fl_beside_find (const FlDraft *draft, const char *name)
{
  g_autofree char *path = NULL;

  if (draft->bundled != NULL)
    return NULL;
  if (g_path_is_absolute (name))
    return g_strdup (name);
  if (draft->folder == NULL)
    return NULL;
  path = g_build_filename (draft->folder, name, NULL);
  /* A path typed on Windows. */
  if (!g_file_test (path, G_FILE_TEST_EXISTS))
    g_strdelimit (path + strlen (draft->folder), "\\", '/');
  return g_steal_pointer (&path);
}

const char *
fl_beside_name (const char *folder, const char *path)
{
  gsize length = strlen (folder);

  if (g_str_has_prefix (path, folder) && path[length] == G_DIR_SEPARATOR)
    return path + length + 1;
  return path;
}

gboolean
fl_paths_are_same_file (const char *one, const char *other)
{
  GStatBuf first, second;

  if (one == NULL || other == NULL || g_stat (one, &first) != 0 || g_stat (other, &second) != 0)
    return FALSE;
  return first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

GBytes *
fl_beside_read (const FlDraft *draft, const char *name, gsize limit_bytes, GError **error)
{
  g_autofree char *path = fl_beside_find (draft, name);
  GBytes *bundled = draft->bundled != NULL ? g_hash_table_lookup (draft->bundled, name) : NULL;

  if (path != NULL)
    return fl_file_read (path, limit_bytes, error);
  if (bundled != NULL && g_bytes_get_size (bundled) <= limit_bytes)
    return g_bytes_ref (bundled);
  fl_fail (error, FL_ERROR_INPUT, _ ("The file “%s” did not come with this case."), name);
  return NULL;
}

static gboolean
begins_with (GBytes *bytes, const char magic[4])
{
  return g_bytes_get_size (bytes) >= 4 && memcmp (g_bytes_get_data (bytes, NULL), magic, 4) == 0;
}

gboolean
fl_beside_read_source_at (FlDraft *draft, FlSourceId id, const char *name, GError **error)
{
  g_autoptr (GBytes) bytes = fl_beside_read (draft, name, FL_MAX_SOURCE_BYTES, error);
  g_autofree char *base = g_filename_display_basename (name);
  g_autofree char *path = fl_beside_find (draft, name);
  FlSource *source = fl_draft_get_source (draft, id);
  char *text;

  if (bytes == NULL)
    return FALSE;
  if (begins_with (bytes, "BC\xc0\xde"))
    return fl_fail (error, FL_ERROR_UNSUPPORTED,
                    _ ("“%s” is LLVM bitcode; only OpenCL C source can be run."), base);
  if (begins_with (bytes, "\x03\x02\x23\x07"))
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("“%s” is SPIR-V. A case names it with the key “spirv”."), base);
  text = fl_text_decode (bytes, name, NULL, error);
  if (text == NULL)
    return FALSE;
  fl_text_take (&source->text, text);
  fl_text_take (&source->name, g_steal_pointer (&base));
  fl_draft_set_source_path (draft, id, path);
  return TRUE;
}

gboolean
fl_beside_read_source (FlDraft *draft, const char *name, GError **error)
{
  return fl_beside_read_source_at (draft, FL_MAIN_SOURCE, name, error);
}
