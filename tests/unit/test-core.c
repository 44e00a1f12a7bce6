#include "fl-element.h"
#include "fl-file.h"
#include "fl-parallel.h"
#include "fl-parameter.h"
#include "fl-pool.h"
#include "fl-text.h"

#include <glib/gstdio.h>
#include <math.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

static void
assert_text (char *text, const char *expected)
{
  g_assert_cmpstr (text, ==, expected);
  g_free (text);
}

static void
test_text (void)
{
  assert_text (fl_format_count (999), "999");
  assert_text (fl_format_count (G_MAXUINT64), "18,446,744,073,709,551,615");
  assert_text (fl_format_large_count (999999999), "1.0 G");
  assert_text (fl_text_to_line ("  a\n\033b\xff "), "a b\xef\xbf\xbd");
  assert_text (fl_element_format (FL_ELEMENT_FLOAT, 0x3f19999a), "0.6");
  assert_text (fl_element_format (FL_ELEMENT_SHORT, 0x8000), "-32768");
}

static void
test_floats_read_back (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (2);

  for (int i = 0; i < 5000; i++) {
    guint32 bits = g_rand_int (random);
    g_autofree char *text = fl_element_format (FL_ELEMENT_FLOAT, bits);
    float read = (float) g_ascii_strtod (text, NULL);
    float value;

    memcpy (&value, &bits, sizeof value);
    g_assert_true (isnan (value) ? isnan (read) : read == value);
  }
}

static void
test_amounts (void)
{
  static const struct {
    const char *text;
    gint64 value;
  } good[] = { { "4G", 4LL << 30 },  { " 512 mib ", 512 << 20 },
               { "1,5GB", 3 << 29 }, { "90%", -90 },
               { "Auto", 0 },        { "2T", 2LL << 40 } };
  static const char *const bad[] = { "",   "4",      "G",   "0%",   "101%",  "-1G",
                                     "1K", "1,024M", "4GX", "1e9G", "1.2.3G" };
  FlParameter amount = { "amount", .kind = FL_PARAMETER_AMOUNT };
  gint64 value;

  for (guint i = 0; i < G_N_ELEMENTS (good); i++) {
    g_autofree char *text = fl_parameter_format (&amount, good[i].value);

    g_assert_true (fl_parameter_parse (&amount, good[i].text, &value, NULL));
    g_assert_cmpint (value, ==, good[i].value);
    g_assert_true (fl_parameter_parse (&amount, text, &value, NULL));
    g_assert_cmpint (value, ==, good[i].value);
  }
  for (guint i = 0; i < G_N_ELEMENTS (bad); i++)
    g_assert_false (fl_parameter_parse (&amount, bad[i], &value, NULL));
}

static void
count_visits (gsize begin, gsize end, gpointer visits)
{
  for (gsize i = begin; i < end; i++)
    ((guint8 *) visits)[i]++;
}

static void
test_parallel_visits_each_once (void)
{
  for (gsize count = 0; count < 3000; count += 37) {
    g_autofree guint8 *visits = g_malloc0 (count + 1);

    fl_parallel_for (count, 1 + count % 50, count_visits, visits);
    for (gsize i = 0; i <= count; i++)
      g_assert_cmpuint (visits[i], ==, i < count);
  }
}

static void
test_pool_reuses_blocks (void)
{
  FlPool *pool = fl_pool_new_shared (1, NULL);
  g_autoptr (GBytes) kept = fl_pool_take (pool, 100000, NULL);
  gsize size_bytes;

  memset (fl_block_data (kept), 7, 100000);
  g_bytes_unref (fl_pool_take (pool, 100000, NULL));
  size_bytes = fl_pool_get_size (pool);
  for (int i = 0; i < 10; i++) {
    g_autoptr (GBytes) block = fl_pool_take (pool, 100000, NULL);

    memset (fl_block_data (block), 0, 100000);
  }
  g_assert_cmpuint (fl_pool_get_size (pool), ==, size_bytes);
  g_assert_cmpint (ftruncate (fl_pool_get_fd (pool), 0), ==, -1);
  fl_pool_close (pool);
  g_assert_cmpint (((guint8 *) fl_block_data (kept))[99999], ==, 7);
}

static void
test_failed_write_keeps_file (void)
{
  g_autofree char *folder = g_dir_make_tmp (NULL, NULL);
  g_autofree char *path = g_build_filename (folder, "picture.bmp", NULL);
  g_autofree char *link = g_build_filename (folder, "link.bmp", NULL);
  g_autoptr (GBytes) small = g_bytes_new_static ("old", 3);
  g_autoptr (GBytes) large = g_bytes_new_take (g_malloc0 (5000), 5000);
  g_autoptr (GError) error = NULL;
  char *contents = NULL;
  struct rlimit before;

  g_assert_true (g_file_set_contents (path, "", 0, NULL));
  g_assert_cmpint (symlink (path, link), ==, 0);
  g_assert_true (fl_file_replace (link, small, NULL));
  g_assert_true (g_file_test (link, G_FILE_TEST_IS_SYMLINK));

  signal (SIGXFSZ, SIG_IGN);
  getrlimit (RLIMIT_FSIZE, &before);
  setrlimit (RLIMIT_FSIZE, &(struct rlimit){ 1000, before.rlim_max });
  fl_file_replace (path, large, &error);
  setrlimit (RLIMIT_FSIZE, &before);

  g_assert_error (error, FL_ERROR, FL_ERROR_OUTPUT);
  g_file_get_contents (path, &contents, NULL, NULL);
  assert_text (contents, "old");
  g_unlink (path);
  g_unlink (link);
  g_assert_cmpint (g_rmdir (folder), ==, 0); /* No temporary file is left. */
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/core/text", test_text);
  g_test_add_func ("/core/floats-read-back", test_floats_read_back);
  g_test_add_func ("/core/amounts", test_amounts);
  g_test_add_func ("/core/parallel-visits-each-once", test_parallel_visits_each_once);
  g_test_add_func ("/core/pool-reuses-blocks", test_pool_reuses_blocks);
  g_test_add_func ("/core/failed-write-keeps-file", test_failed_write_keeps_file);
  return g_test_run ();
}
