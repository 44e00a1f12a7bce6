#include "fl-icd.h"

#include <glob.h>

#define SYSTEM_VENDORS "/etc/OpenCL/vendors"

static void
add_library (GPtrArray *libraries, const char *library)
{
  if (*library != '\0' && !g_ptr_array_find_with_equal_func (libraries, library, g_str_equal, NULL))
    g_ptr_array_add (libraries, g_strdup (library));
}

static void
add_icd_file (GPtrArray *libraries, const char *path)
{
  g_autofree char *text = NULL;

  if (g_file_get_contents (path, &text, NULL, NULL)) {
    text[strcspn (text, "\r\n")] = '\0';
    add_library (libraries, g_strstrip (text));
  }
}

static int
compare_paths (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

static void
add_folder (GPtrArray *libraries, const char *path)
{
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_free);
  const char *name;

  while (folder != NULL && (name = g_dir_read_name (folder)) != NULL)
    if (g_str_has_suffix (name, ".icd"))
      g_ptr_array_add (files, g_build_filename (path, name, NULL));
  g_ptr_array_sort (files, compare_paths);
  for (guint i = 0; i < files->len; i++)
    add_icd_file (libraries, g_ptr_array_index (files, i));
}

static const char *
get_setting (const char *name, const char *fallback)
{
  const char *value = g_getenv (name);

  return value != NULL && *value != '\0' ? value : fallback;
}

/* The variables are those of ocl-icd and of Khronos's loader together. */
GStrv
fl_icd_list_libraries_with (const char *file_names)
{
  GPtrArray *libraries = g_ptr_array_new ();
  const char *home = get_setting ("OPENCL_VENDOR_PATH", SYSTEM_VENDORS);
  const char *vendors = get_setting ("OCL_ICD_VENDORS", home);
  g_auto (GStrv) named = g_strsplit (file_names != NULL ? file_names : "", ":", -1);

  for (guint i = 0; named[i] != NULL; i++)
    add_library (libraries, named[i]);

  if (vendors == home || g_file_test (vendors, G_FILE_TEST_IS_DIR)) {
    add_folder (libraries, vendors);
  } else if (g_str_has_suffix (vendors, ".icd")) {
    g_autofree char *at_home = g_build_filename (home, vendors, NULL);

    add_icd_file (libraries, g_file_test (at_home, G_FILE_TEST_EXISTS) ? at_home : vendors);
  } else {
    add_library (libraries, vendors);
  }

  g_ptr_array_add (libraries, NULL);
  return (GStrv) g_ptr_array_free (libraries, FALSE);
}

GStrv
fl_icd_list_libraries (void)
{
  return fl_icd_list_libraries_with (g_getenv ("OCL_ICD_FILENAMES"));
}

char *
fl_icd_find_oclgrind (void)
{
  g_autofree char *program = g_find_program_in_path ("oclgrind"), *pattern = NULL;
  g_autofree char *folder = g_path_get_dirname (program != NULL ? program : "/usr/bin/oclgrind");
  const char *chosen = get_setting ("FAULTLINE_OCLGRIND_ICD", NULL);
  char *library = NULL;
  glob_t found;

  if (chosen != NULL)
    return g_strdup (chosen);
  pattern = g_strdup_printf (
      "{%s/..,/usr,/usr/local}/lib{,64,/*}/{,oclgrind/}liboclgrind-rt-icd.so", folder);
  if (glob (pattern, GLOB_BRACE, NULL, &found) == 0)
    library = g_canonicalize_filename (found.gl_pathv[0], NULL);
  globfree (&found);
  return library;
}
