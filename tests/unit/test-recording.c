/* A frame of images and structs is recorded as in a report, and read back. No device is needed. */
#include "fl-case-file.h"
#include "fl-case-workload.h"
#include "fl-cell.h"
#include "fl-realise.h"
#include "fl-recording.h"

enum {
  PICTURE,
  BODIES,
};

static const char case_text[] = "faultline-case 3\n"
                                "[struct body]\n"
                                "size: 16\n"
                                "field: uchar kind at 0\n"
                                "field: float2 position at 8\n"
                                "[image picture]\n"
                                "type: 2d-array\n"
                                "format: RGB UNORM_SHORT_565\n"
                                "shape: 8 x 4 x 2\n"
                                "role: output\n"
                                "contents: unwritten\n"
                                "expected: random 1 0 31\n"
                                "[buffer bodies]\n"
                                "type: struct body\n"
                                "shape: 8 x 4\n"
                                "role: output\n"
                                "contents: unwritten\n"
                                "expected: random 2 0 100\n"
                                "[launch]\n"
                                "kernel: k\n"
                                "global: 1\n"
                                "argument: image picture\n"
                                "argument: buffer bodies\n"
                                "[source]\n"
                                "kernel void k () {}\n";

static FlDraft *
read_draft (GHashTable *files)
{
  g_autoptr (FlDraft) draft = fl_draft_new ("");
  g_autoptr (GError) error = NULL;
  FlDraft *resolved;

  draft->path = g_strdup ("case.case");
  draft->bundled = g_hash_table_ref (files);
  fl_case_parse (draft, case_text, &error);
  g_assert_no_error (error);
  resolved = fl_draft_resolve (draft, &error);
  g_assert_no_error (error);
  return resolved;
}

static GBytes *
flip_bits (GBytes *values, gsize first_byte, gsize second_byte)
{
  gsize size_bytes = g_bytes_get_size (values);
  guint8 *bytes = g_memdup2 (g_bytes_get_data (values, NULL), size_bytes);

  bytes[first_byte] ^= 0x10;
  bytes[second_byte] ^= 0x10;
  return g_bytes_new_take (bytes, size_bytes);
}

/* Two pixels are wrong, and one field. The second flip in the structs is in padding. */
static FlFrame *
make_frame (const FlDraft *draft, FlPool *pool)
{
  g_autoptr (FlDeviceInfo) device = fl_device_info_new (g_variant_new ("a{sv}", NULL));
  g_autoptr (FlTest) test = fl_draft_realise (draft, NULL);
  g_autoptr (FlReadback) readback = g_new0 (FlReadback, 1);

  readback->values[PICTURE] = flip_bits (test->results[PICTURE].expected, 6, 100);
  readback->values[BODIES] = flip_bits (test->results[BODIES].expected, 5 * 16 + 15, 2);
  return fl_case_frame_new (test, readback, device, pool);
}

static void
assert_same_picture (const FlFrame *a, const FlFrame *b, FlPool *pool)
{
  g_autoptr (FlPicture) first = fl_heatmap_paint (a, &(FlHeatmapOptions){ 0 }, TRUE, pool);
  g_autoptr (FlPicture) second = fl_heatmap_paint (b, &(FlHeatmapOptions){ 0 }, TRUE, pool);

  g_assert_true (g_bytes_equal (first->device, second->device));
  g_assert_true (g_bytes_equal (first->cpu, second->cpu));
  g_assert_true (g_bytes_equal (first->marks, second->marks));
}

static void
test_images_and_structs (void)
{
  g_autoptr (GHashTable) files =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_bytes_unref);
  g_autoptr (FlPool) pool = fl_pool_new ();
  g_autoptr (FlDraft) draft = read_draft (files);
  g_autoptr (FlFrame) frame = make_frame (draft, pool);
  g_autoptr (JsonObject) recording = NULL;
  g_autoptr (FlFrame) read = NULL;
  g_autoptr (GError) error = NULL;
  g_autofree char *name = NULL;

  frame->basis.origin = (FlExpectedOrigin){ .kind = FL_ORIGIN_DEVICE,
                                            .names = { "Other" },
                                            .doubt = FL_ORIGIN_SAME_DEVICE };
  recording = fl_recording_write (frame, files);
  read = fl_recording_read (recording, draft, &error);
  g_assert_no_error (error);

  g_assert_cmpuint (read->totals.cells_checked, ==, 64 + 32);
  g_assert_cmpuint (fl_frame_check (read, PICTURE)->diff.cells_wrong, ==, 2);
  g_assert_cmpuint (fl_frame_check (read, BODIES)->diff.cells_wrong, ==, 1);
  g_assert_cmpuint (fl_frame_check (read, BODIES)->diff.first_wrong_cell, ==, 5);
  g_assert_cmpint (read->totals.basis.origin.doubt, ==, FL_ORIGIN_SAME_DEVICE);
  g_assert_cmpstr (read->totals.basis.origin.names[0], ==, "Other");
  assert_same_picture (frame, read, pool);

  name = fl_cell_get_name (&(FlCell){ fl_frame_check (read, BODIES), 5, 2 }, read);
  g_assert_cmpstr (name, ==, "bodies[5].position.y at (5, 0)");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/recording/images-and-structs", test_images_and_structs);
  return g_test_run ();
}
