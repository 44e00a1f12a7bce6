#include "fl-case-file.h"
#include "fl-case-keys.h"
#include "fl-load.h"
#include "fl-realise.h"
#include "fl-remark.h"

#include <glib/gstdio.h>

#define ROUNDS 200

static GBytes *
random_bytes (GRand *dice, gsize size_bytes)
{
  guint8 *bytes = g_malloc (size_bytes);
  /* Runs of 0x00, 0x80 and 0xff make zeros, denormals, infinities and NaNs of every kind. */
  gboolean extreme = g_rand_boolean (dice);

  for (gsize i = 0; i < size_bytes; i++)
    bytes[i] = extreme ? (guint8) "\x00\x00\x80\xff\x7f\x01"[g_rand_int_range (dice, 0, 6)]
                       : g_rand_int (dice);
  return g_bytes_new_take (bytes, size_bytes);
}

static FlType
random_type (GRand *dice)
{
  static const guint widths[] = { 1, 1, 2, 3, 4, 16, 5 };
  guint width = widths[g_rand_int_range (dice, 0, G_N_ELEMENTS (widths))];

  return (FlType){ g_rand_int_range (dice, 0, FL_N_ELEMENTS), width == 3 ? 4 : width, width == 3 };
}

static FlDraft *
random_case (GRand *dice)
{
  FlDraft *draft =
      fl_draft_new ("# a line that looks like a comment\n[launch]\nkernel void k () {} // é");
  FlLaunch *launch = fl_case_add_launch (draft->work, "k");

  fl_case_add_option (draft->work, "%s", g_rand_boolean (dice) ? "-DA=\"# b\" -DC=\\" : "-w");
  launch->global_size[0] = g_rand_int_range (dice, 1, 100000);
  for (int i = g_rand_int_range (dice, 1, 5); i > 0; i--) {
    g_autofree char *name = g_strdup_printf ("b%d", i);
    FlBuffer *buffer =
        fl_draft_add_buffer (draft, name, (FlType){ .channels = 1 }, g_rand_int_range (dice, 1, 40),
                             g_rand_int_range (dice, 1, 4));
    FlType type = random_type (dice);
    g_autoptr (GBytes) value = random_bytes (dice, fl_type_size (type));

    fl_buffer_set_type (buffer, random_type (dice));
    buffer->use = FL_USE_OUTPUT;
    for (FlPlane plane = 0; plane <= FL_PLANE_RECORDED; plane++)
      if (g_rand_int_range (dice, 0, 4) > 0)
        fl_draft_get_recipe (draft, buffer, plane)->values =
            random_bytes (dice, fl_buffer_size (buffer));
    if (g_rand_int_range (dice, 0, 4) == 0)
      g_assert_true (fl_draft_set_buffer_key (draft, buffer, "contents", "random 5 0 9", NULL));
    fl_launch_add_output (launch, draft->work->buffers->len - 1);
    fl_launch_add_typed (launch, type, g_bytes_get_data (value, NULL));
  }
  return draft;
}

static void
assert_same_bytes (const FlDraft *one, const FlDraft *other)
{
  const FlLaunch *first = fl_case_launch (one->work, 0), *second = fl_case_launch (other->work, 0);

  g_assert_cmpstr (fl_case_main_source (one->work)->text, ==,
                   fl_case_main_source (other->work)->text);
  g_assert_cmpstr (fl_case_program (one->work, 0)->options->str, ==,
                   fl_case_program (other->work, 0)->options->str);
  g_assert_cmpuint (first->global_size[0], ==, second->global_size[0]);
  g_assert_cmpuint (first->arguments->len, ==, second->arguments->len);
  g_assert_cmpmem (first->values->data, first->values->len, second->values->data,
                   second->values->len);
  g_assert_cmpuint (one->work->buffers->len, ==, other->work->buffers->len);
  for (guint i = 0; i < one->work->buffers->len * FL_N_PLANES; i++) {
    GBytes *before =
        fl_draft_get_recipe (one, fl_case_buffer (one->work, i / FL_N_PLANES), i % FL_N_PLANES)
            ->values;
    GBytes *after =
        fl_draft_get_recipe (other, fl_case_buffer (other->work, i / FL_N_PLANES), i % FL_N_PLANES)
            ->values;

    g_assert_true (before == NULL || after == NULL ? before == after
                                                   : g_bytes_equal (before, after));
  }
}

static void
test_round_trip (void)
{
  g_autoptr (GRand) dice = g_rand_new_with_seed (5);
  g_autofree char *path = g_build_filename (g_get_user_data_dir (), "a case é.case", NULL);

  g_assert_cmpint (g_mkdir_with_parents (g_get_user_data_dir (), 0700), ==, 0);
  for (int round = 0; round < ROUNDS; round++) {
    g_autoptr (FlDraft) draft = random_case (dice);
    g_autoptr (FlDraft) before = fl_draft_resolve (draft, NULL);
    g_autoptr (FlDraft) after = NULL;
    g_autoptr (GPtrArray) reopened = NULL;
    g_autoptr (GError) error = NULL;

    if (fl_draft_save (draft, path, &error) &&
        (reopened = fl_load (path, NULL, NULL, NULL, &error)) != NULL)
      after = fl_draft_resolve (g_ptr_array_index (reopened, 0), &error);
    g_assert_no_error (error);
    assert_same_bytes (before, after);
  }
}

static void
test_comments_stay (void)
{
  static const char text[] =
      "# first\nfaultline-case 1\n\n[case]\n\n# about b\n[buffer b]\ntype: int\n# why 4\nshape: "
      "4\nrole: output\ncontents: ramp 0 1\n\n[launch]\nkernel: k\nglobal: 4\n# the "
      "output\nargument: buffer b\n\n[source]\nkernel void k () {}\n";
  g_autoptr (FlDraft) draft = fl_draft_new ("");
  g_autoptr (GHashTable) files = fl_files_new ();
  g_autofree char *written = NULL;

  draft->path = g_strdup ("a.case");
  g_assert_true (fl_case_parse (draft, text, NULL));
  g_assert_cmpstr (written = fl_case_format (draft, TRUE, "", files, NULL), ==, text);
}

static void
test_build_logs (void)
{
  g_autoptr (GArray) remarks =
      fl_remarks_from_log ("error: a+b.cl:5:3: expected ';'\na+b.cl:7:1: warning: "
                           "unused\nother.h:9:1: error: elsewhere\na+b.cl:8:2: error: no\n",
                           "a+b.cl");
  const FlRemark *found = (FlRemark *) remarks->data;

  g_assert_cmpuint (remarks->len, ==, 3);
  g_assert_true (found[0].line == 5 && found[0].is_error);
  g_assert_true (found[1].line == 7 && !found[1].is_error);
  g_assert_true (found[2].line == 8 && found[2].is_error);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/case-file/round-trip", test_round_trip);
  g_test_add_func ("/case-file/comments-stay", test_comments_stay);
  g_test_add_func ("/case-file/build-logs", test_build_logs);
  return g_test_run ();
}
