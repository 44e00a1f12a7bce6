#include "fuzzing.h"

#include "fl-case-file.h"
#include "fl-case-keys.h"
#include "fl-data-file.h"
#include "fl-guess.h"
#include "fl-load.h"
#include "fl-realise.h"
#include "fl-text-file.h"

/* Filling a legal gigabyte would be all that the fuzzer ever did. */
#define MAX_FILLED_BYTES 65536

/* GLib leaks its table of strings on purpose whenever that grows. */
const char *
g_intern_string (const char *string)
{
  static GStringChunk *strings;

  if (strings == NULL)
    strings = g_string_chunk_new (4096);
  return string != NULL ? g_string_chunk_insert_const (strings, string) : NULL;
}

static GPtrArray *
pretend_to_inspect (const FlDraft *draft, gpointer data, GError **error)
{
  static const FlSlot slots[] = {
    { "src", "float", { FL_ELEMENT_FLOAT, 1 }, FL_SLOT_BUFFER, .read_only = TRUE },
    { "dst", "int3", { FL_ELEMENT_INT, 4, TRUE }, FL_SLOT_BUFFER },
    { "tile", "uchar", { FL_ELEMENT_UCHAR, 1 }, FL_SLOT_LOCAL },
    { "width", "uint", { FL_ELEMENT_UINT, 1 }, FL_SLOT_VALUE },
  };
  GPtrArray *signatures = fl_signatures_new ();
  FlSignature *signature = fl_signatures_add (signatures, "k");

  for (guint i = 0; i < G_N_ELEMENTS (slots); i++) {
    FlSlot slot = slots[i];

    slot.name = g_strdup (slot.name);
    slot.type_name = g_strdup (slot.type_name);
    g_array_append_val (signature->slots, slot);
  }
  return signatures;
}

static void
check_round_trip (const FlDraft *whole)
{
  g_autoptr (GHashTable) files = fl_files_new ();
  g_autofree char *text = fl_case_format (whole, FALSE, "", files, NULL);
  g_autoptr (FlDraft) draft = fl_draft_new ("");
  g_autoptr (FlDraft) again = NULL;
  g_autoptr (GError) error = NULL;

  if (text == NULL || (*fl_case_main_source (whole->work)->text == '\0' &&
                       fl_case_program (whole->work, 0)->spirv == NULL))
    return;
  draft->path = g_strdup ("again.case");
  draft->bundled = g_hash_table_ref (files);
  if (fl_case_parse (draft, text, &error))
    again = fl_draft_resolve (draft, &error);
  if (again == NULL)
    g_error ("%s\n%s", error->message, text);

  g_assert_cmpuint (again->work->buffers->len, ==, whole->work->buffers->len);
  g_assert_cmpuint (again->work->programs->len, ==, whole->work->programs->len);
  for (guint i = 0; i < whole->work->programs->len; i++)
    g_assert_cmpuint (fl_case_program (again->work, i)->sources->len, ==,
                      fl_case_program (whole->work, i)->sources->len);
  g_assert_cmpuint (again->work->launches->len, ==, whole->work->launches->len);
  for (guint i = 0; i < whole->work->buffers->len; i++) {
    GBytes
        *before =
            fl_draft_get_recipe (whole, fl_case_buffer (whole->work, i), FL_PLANE_CONTENTS)->values,
        *after =
            fl_draft_get_recipe (again, fl_case_buffer (again->work, i), FL_PLANE_CONTENTS)->values;

    g_assert_true (before == NULL || after == NULL ? before == after
                                                   : g_bytes_equal (before, after));
  }
}

static void
use_draft (FlDraft *draft)
{
  g_autoptr (GPtrArray) signatures = pretend_to_inspect (draft, NULL, NULL);
  g_autoptr (FlDraft) whole = NULL;

  if (draft->work->launches->len == 0)
    fl_guess_launch (draft, 0, g_ptr_array_index (signatures, 0), NULL, NULL);
  for (guint i = 0; i < draft->work->buffers->len; i++)
    if (fl_buffer_cells (fl_case_buffer (draft->work, i)) > MAX_FILLED_BYTES)
      return;
  if (fl_case_get_size (draft->work) <= (guint64) 2 * MAX_FILLED_BYTES &&
      draft->work->refusal == NULL && (whole = fl_draft_resolve (draft, NULL)) != NULL)
    check_round_trip (whole);
}

void
fuzz_load (const char *name, const uint8_t *data, size_t size)
{
  static const guint32 module[] = { 0x07230203, 0x00010000, 0, 1, 0 };
  g_autoptr (GBytes) bytes = g_bytes_new (data, size);
  g_autoptr (FlDraft) blank = fl_draft_new ("");
  g_autoptr (GPtrArray) drafts = NULL;
  g_autoptr (GError) error = NULL;
  g_autofree char *text = fl_text_decode (bytes, name, NULL, &error);

  blank->path = g_strdup (name);
  blank->bundled = fl_files_new ();
  g_hash_table_insert (blank->bundled, g_strdup ("k.cl"), g_bytes_new ("kernel void k () {}", 19));
  g_hash_table_insert (blank->bundled, g_strdup ("k.spv"), g_bytes_new (module, sizeof module));
  g_hash_table_insert (blank->bundled, g_strdup ("self"), g_bytes_ref (bytes));
  if (text != NULL)
    drafts = fl_load_text (blank, text, NULL, pretend_to_inspect, NULL, &error);
  g_assert_true ((drafts == NULL) != (error == NULL));
  for (guint i = 0; drafts != NULL && i < drafts->len; i++)
    use_draft (g_ptr_array_index (drafts, i));
}

/* A few bytes of a run-length BMP can be a legal gigabyte. */
static gboolean
is_large_bmp (const uint8_t *data, size_t size)
{
  gint64 width, height, pixels;

  if (size < 34 || memcmp (data, "BM", 2) != 0 ||
      fl_element_load (FL_ELEMENT_UINT, data + 14, 0) < 40)
    return FALSE;
  width = (gint32) fl_element_load (FL_ELEMENT_UINT, data + 18, 0);
  height = (gint32) fl_element_load (FL_ELEMENT_UINT, data + 22, 0);
  pixels = ABS (width * height);
  return pixels > MAX_FILLED_BYTES && pixels <= (gint64) FL_MAX_BUFFER_BYTES / 4;
}

static void
check_fit (GBytes *file, const char *name, FlBuffer *buffer)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) values = fl_data_file_fit (file, name, buffer, &error);

  g_assert_true (values != NULL ? g_bytes_get_size (values) == fl_buffer_size (buffer)
                                : error != NULL);
}

static void
fit_images (GBytes *file, const char *name)
{
  static const char *const formats[] = { NULL, "RGBx UNORM_SHORT_565", "RA SNORM_INT8" };

  for (guint i = 0; i < G_N_ELEMENTS (formats); i++) {
    g_autoptr (FlBuffer) image = fl_buffer_new ("i", FL_ELEMENT_UCHAR, 0, 0, 1);

    image->image = (FlImage){ .type = i == 2 ? FL_IMAGE_3D : FL_IMAGE_2D,
                              .slices = 1,
                              .unused_columns = i == 1 };
    if (formats[i] != NULL)
      g_assert_true (fl_buffer_set_key (image, "format", formats[i], NULL));
    check_fit (file, name, image);
  }
}

void
fuzz_fit (const char *name, const uint8_t *data, size_t size)
{
  static const FlField fields[] = {
    { .name = "a", .type = { .element = FL_ELEMENT_HALF, .channels = 2 } },
    { .name = "b", .type = { .element = FL_ELEMENT_INT, .channels = 1 }, .offset_bytes = 8 },
  };
  const FlType types[] = {
    { .element = FL_ELEMENT_UCHAR, .channels = 0 },
    { .element = FL_ELEMENT_FLOAT, .channels = 1 },
    { .element = FL_ELEMENT_SHORT, .channels = 4, .padded = TRUE },
    fl_struct_get_type (fl_struct_intern ("s", 12, fields, G_N_ELEMENTS (fields), NULL)),
  };
  g_autoptr (GBytes) file = g_bytes_new (data, size);

  if (is_large_bmp (data, size))
    return;
  for (guint i = 0; i < G_N_ELEMENTS (types); i++) {
    g_autoptr (FlBuffer) buffer =
        fl_buffer_new ("b", FL_ELEMENT_UCHAR, 0, i == 1 ? 4 : 0, i == 1 ? 3 : 1);

    fl_buffer_set_type (buffer, types[i]);
    check_fit (file, name, buffer);
  }
  fit_images (file, name);
}
