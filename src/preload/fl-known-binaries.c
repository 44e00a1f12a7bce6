#include "fl-known-binaries.h"

#include "fl-file.h"
#include "fl-packed-program.h"

#include <link.h>
#include <xxhash.h>

static char *
get_folder (void)
{
  return g_build_filename (g_get_user_cache_dir (), "faultline", "sources", NULL);
}

static char *
get_path (const void *binary, gsize size_bytes)
{
  XXH128_hash_t hash = XXH3_128bits (binary, size_bytes);
  g_autofree char *folder = get_folder ();

  return g_strdup_printf ("%s/%016llx%016llx", folder, (unsigned long long) hash.high64,
                          (unsigned long long) hash.low64);
}

/* If this fails, the binary is refused next time, as an unknown one is. */
void
fl_known_binaries_add (const void *binary, gsize size_bytes, const FlProgram *program)
{
  g_autofree char *folder = get_folder ();
  g_autofree char *path = get_path (binary, size_bytes);
  g_autoptr (GBytes) packed = fl_program_pack (program);

  g_mkdir_with_parents (folder, 0700);
  g_file_set_contents_full (path, g_bytes_get_data (packed, NULL),
                            (gssize) g_bytes_get_size (packed), G_FILE_SET_CONTENTS_CONSISTENT,
                            0600, NULL);
}

FlProgram *
fl_known_binaries_find (const void *binary, gsize size_bytes)
{
  g_autofree char *path = get_path (binary, size_bytes);
  g_autoptr (GBytes) packed = fl_file_read (path, FL_MAX_PACKED_PROGRAM_BYTES, NULL);

  return packed != NULL ? fl_program_unpack (packed) : NULL;
}

static gboolean
names_function (const struct dl_phdr_info *module, const char *name)
{
  /* The first segment holds the names of what a module takes from others. */
  for (guint i = 0; i < module->dlpi_phnum; i++) {
    const ElfW (Phdr) *segment = &module->dlpi_phdr[i];

    if (segment->p_type == PT_LOAD && (segment->p_flags & PF_R))
      return memmem ((const void *) (module->dlpi_addr + segment->p_vaddr), segment->p_filesz, name,
                     strlen (name)) != NULL;
  }
  return FALSE;
}

static int
search_module (struct dl_phdr_info *module, size_t size_bytes, void *data)
{
  return names_function (module, "clCreateProgramWithBinary") &&
         !names_function (module, "clCreateProgramWithSource") &&
         !names_function (module, "clCreateProgramWithIL");
}

gboolean
fl_process_has_only_binaries (void)
{
  return dl_iterate_phdr (search_module, NULL) != 0;
}
