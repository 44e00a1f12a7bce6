/* Raw numbers can begin with anything, and small integers often pass for an icon or a TGA picture.
 * A signature therefore counts only if it is long, or if the file's name bears it out. */
#include "fl-file-format.h"

#include <glib/gi18n.h>
#ifdef FL_HAS_LEAK_SANITIZER
#include <sanitizer/lsan_interface.h>
#endif

#define HEAD_BYTES 4096

/* Signatures are regular expressions over bytes. */
static const struct {
  FlArrayReadFunc read;
  const char *signature;
  const char *long_signature; /* NULL if only the name can tell. */
} readers[] = {
  { fl_npy_read, "\\x93NUMPY", "\\x93NUMPY" },
  { fl_npz_read, "PK\\x03\\x04", NULL },
  { fl_png_read, "\\x89PNG", "\\x89PNG\\r\\n" },
  { fl_jpeg_read, "\\xff\\xd8", "\\xff\\xd8\\xff(...(JFIF|Exif|Adobe)|\\xdb\\x00[\\x43\\x84])" },
  { fl_bmp_read, "BM", "BM.{4}\\x00{4}.{4}[\\x0c\\x28\\x34\\x38\\x6c\\x7c]\\x00{3}" },
};

/* The types of the shared MIME database whose signatures are long. */
static const char *const unmistakable_types[] = {
  "application/dicom", "application/fits",
  "application/pdf",   "application/x-7z-compressed",
  "application/x-hdf", "application/x-netcdf",
  "application/x-tar", "application/x-xz",
  "application/zip",   "application/zstd",
  "audio/flac",        "audio/x-wav",
  "image/avif",        "image/gif",
  "image/heif",        "image/jp2",
  "image/tiff",        "image/vnd.adobe.photoshop",
  "image/webp",        "image/x-exr",
  "video/mp4",
};

/* Formats that the database lacks, or knows by only two or three bytes. */
static const struct {
  const char *name;
  const char *long_signature;
} other_formats[] = {
  { "gzip", "\\x1f\\x8b\\x08[\\x00-\\x1f]" },
  { "bzip2", "BZh[1-9]1AY&SY" },
  { "PNM", "P[1-6]\\s+(#[^\\n]*\\s+)*\\d+\\s+\\d+\\s|P7\\nWIDTH" },
  { "PFM", "P[Ff]\\s+\\d+\\s+\\d+\\s" },
  { "Radiance HDR", "#\\?(RADIANCE|RGBE)" },
  { "MATLAB", "MATLAB \\d\\.\\d MAT-file" },
  { "Parquet", "PAR1\\x15" },
  { "Python pickle", "\\x80[\\x04\\x05]\\x95.{4}\\x00{4}" },
  { "safetensors", ".{4}\\x00{4}\\{\"" },
};

typedef struct {
  const char *head;
  gsize head_bytes;
  char *type_by_name;
  char *type_by_contents;
} Evidence;

static void
evidence_clear (Evidence *self)
{
  g_free (self->type_by_name);
  g_free (self->type_by_contents);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Evidence, evidence_clear)

static void
guess_types (Evidence *self, const char *name)
{
#ifdef FL_HAS_LEAK_SANITIZER
  /* GIO leaks a few bytes when it loads the database, with no stack to suppress them by. */
  __lsan_disable ();
#endif
  self->type_by_name = g_content_type_guess (name, NULL, 0, NULL);
#ifdef FL_HAS_LEAK_SANITIZER
  __lsan_enable ();
#endif
  self->type_by_contents =
      g_content_type_guess (NULL, (const guchar *) self->head, self->head_bytes, NULL);
  g_debug ("%s is %s by name, and %s by contents", name, self->type_by_name,
           self->type_by_contents);
}

static gboolean
has_ending (const char *name, const char *endings)
{
  g_autofree char *pattern = g_strdup_printf ("\\.(%s)$", endings);

  return g_regex_match_simple (pattern, name, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

static gboolean
begins_with (const Evidence *self, const char *signature)
{
  g_autoptr (GRegex) regex = NULL;

  if (signature == NULL)
    return FALSE;
  regex = g_regex_new (signature, G_REGEX_RAW | G_REGEX_DOTALL | G_REGEX_ANCHORED, 0, NULL);
  return g_regex_match_full (regex, self->head, (gssize) self->head_bytes, 0, 0, NULL, NULL);
}

static FlArrayReadFunc
find_reader (const Evidence *self, gboolean is_named_readable)
{
  for (gsize i = 0; i < G_N_ELEMENTS (readers); i++)
    if (begins_with (self, is_named_readable ? readers[i].signature : readers[i].long_signature))
      return readers[i].read;
  return NULL;
}

static gboolean
is_binary_format (const char *type)
{
  return !g_content_type_is_unknown (type) && !g_content_type_is_a (type, "text/plain");
}

static gboolean
name_agrees (const Evidence *self)
{
  return is_binary_format (self->type_by_contents) &&
         g_content_type_is_a (self->type_by_name, self->type_by_contents);
}

/* Returns the name of a binary format that the file is surely in, or NULL. */
static char *
describe_format (const Evidence *self)
{
  if (name_agrees (self))
    return g_content_type_get_description (self->type_by_contents);
  for (gsize i = 0; i < G_N_ELEMENTS (other_formats); i++)
    if (begins_with (self, other_formats[i].long_signature))
      return g_strdup (other_formats[i].name);
  for (gsize i = 0; i < G_N_ELEMENTS (unmistakable_types); i++)
    if (g_content_type_is_a (self->type_by_contents, unmistakable_types[i]))
      return g_content_type_get_description (self->type_by_contents);
  return NULL;
}

/* Text is good data for a buffer of bytes, but its characters are not the numbers it spells. */
static gboolean
is_misplaced_text (const Evidence *self, const char *name, const FlBuffer *buffer)
{
  gboolean is_table = has_ending (name, "csv|tsv");

  if (buffer->channels == 0)
    return is_table;
  if (fl_element_size (buffer->element) == 1)
    return FALSE;
  return is_table || begins_with (self, "(?=.*\\d)(?=.*[\\n ,])[\\t\\r\\n -~]+\\z");
}

static gboolean
refuse (const char *format, GError **error)
{
  return fl_fail (
      error, FL_ERROR_INPUT,
      _ ("The file’s format (%s) cannot be read. Convert it to .npy or PNG; or, to pass "
         "its bytes as they are, end its name in .raw."),
      format);
}

/* A buffer of exactly the file's size shows that its bytes are meant, unless the name says that it
 * is in some format and the buffer is one of larger numbers. */
static gboolean
is_sized_as_raw (const Evidence *self, GBytes *file, const FlBuffer *buffer)
{
  gboolean is_named_text = g_content_type_is_a (self->type_by_name, "text/plain");

  if (buffer->channels == 0 || fl_buffer_size (buffer) != g_bytes_get_size (file))
    return FALSE;
  return fl_element_size (buffer->element) == 1 || !(name_agrees (self) || is_named_text);
}

gboolean
fl_file_format_find_reader (GBytes *file, const char *name, const FlBuffer *buffer,
                            FlArrayReadFunc *read, GError **error)
{
  gboolean is_named_readable = has_ending (name, "npy|npz|png|jpe?g|bmp");
  g_auto (Evidence) self = { 0 };
  g_autofree char *format = NULL;

  *read = NULL;
  if (has_ending (name, "raw"))
    return TRUE;
  if (g_bytes_get_size (file) == 0)
    return fl_fail (error, FL_ERROR_INPUT, _ ("The file is empty."));

  self.head = g_bytes_get_data (file, NULL);
  self.head_bytes = MIN (g_bytes_get_size (file), HEAD_BYTES);
  /* Programs save one of these formats under another's name. */
  *read = is_named_readable ? find_reader (&self, TRUE) : NULL;
  if (*read != NULL)
    return TRUE;

  guess_types (&self, name);
  if (!is_named_readable && is_sized_as_raw (&self, file, buffer))
    return TRUE;
  *read = find_reader (&self, FALSE);
  if (*read != NULL)
    return TRUE;

  format = describe_format (&self);
  if (format != NULL)
    return refuse (format, error);
  if (has_ending (name, "npy|npz"))
    return fl_fail (error, FL_ERROR_INPUT, _ ("This is not a NumPy file."));
  if (is_named_readable)
    return fl_fail (error, FL_ERROR_INPUT, _ ("This is not a PNG, JPEG or BMP picture."));
  if (!is_misplaced_text (&self, name, buffer))
    return TRUE;
  if (has_ending (name, "csv"))
    return refuse ("CSV", error);
  return fl_fail (error, FL_ERROR_INPUT,
                  _ ("Numbers that are written as text cannot be read. Convert the file to .npy; "
                     "or, to pass its bytes as they are, end its name in .raw."));
}
