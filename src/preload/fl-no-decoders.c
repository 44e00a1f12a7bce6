/* The capture library lives in other people's programs, which often carry their own libjpeg, libpng
 * or C++ runtime. It reads no data files, so it has no need of the decoders behind these two
 * functions; defining them here keeps the linker from pulling those in. */
#include "fl-charset.h"
#include "fl-file-format.h"

/* A header that is not Unicode is read as Latin-1, which loses none of its bytes. */
const char *
fl_charset_detect (const char *data, gsize size_bytes)
{
  return NULL;
}

gboolean
fl_file_format_find_reader (GBytes *file, const char *name, const FlBuffer *buffer,
                            FlArrayReadFunc *read, GError **error)
{
  return fl_fail (error, FL_ERROR_UNSUPPORTED, "The capture library does not read data files.");
}
