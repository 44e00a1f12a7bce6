#include "fl-case-file.h"
#include "fl-case-keys.h"
#include "fl-guess.h"
#include "fl-load.h"
#include "fl-realise.h"
#include "fl-remark.h"
#include "fl-settings.h"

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
random_numbers (GRand *dice)
{
  static const guint widths[] = { 1, 1, 2, 3, 4, 16, 5 };
  guint width = widths[g_rand_int_range (dice, 0, G_N_ELEMENTS (widths))];

  return (FlType){ .element = g_rand_int_range (dice, 0, FL_N_ELEMENTS),
                   .channels = width == 3 ? 4 : width,
                   .padded = width == 3 };
}

/* All structs have one name, as those of different programs may. */
static FlType
random_type (GRand *dice, gboolean may_be_struct)
{
  FlField fields[] = { { .name = "a" }, { .name = "box.corners[1].x" }, { .name = "padding" } };
  guint count = g_rand_int_range (dice, 1, G_N_ELEMENTS (fields) + 1), size_bytes = 0;

  if (!may_be_struct || g_rand_boolean (dice))
    return random_numbers (dice);
  for (guint i = 0; i < count; i++) {
    fields[i].type = random_numbers (dice);
    fields[i].offset_bytes = size_bytes;
    size_bytes += fl_type_size (fields[i].type) + 4 * g_rand_boolean (dice);
  }
  return fl_struct_get_type (fl_struct_intern ("thing", size_bytes, fields, count, NULL));
}

static void
make_random_image (GRand *dice, FlBuffer *buffer)
{
  FlImageType type = g_rand_int_range (dice, FL_IMAGE_1D, FL_N_IMAGE_TYPES);
  FlImageFormat format;

  while (!fl_image_format_parse (fl_channel_orders[g_rand_int_range (dice, 0, 19)].name,
                                 fl_channel_types[g_rand_int_range (dice, 0, 16)].name, &format,
                                 NULL))
    continue;
  fl_buffer_set_image (buffer, type, format);
  if (fl_image_types[type].dimensions == 1)
    buffer->height = 1;
  if (fl_image_types[type].dimensions == 3)
    buffer->image.slices = g_rand_int_range (dice, 1, 4);
  buffer->height *= buffer->image.slices;
  buffer->image.from_buffer = type == FL_IMAGE_2D && g_rand_boolean (dice);
  if (buffer->image.from_buffer)
    buffer->image.unused_columns = g_rand_int_range (dice, 0, (int) buffer->width);
}

static void
add_random_programs (GRand *dice, FlCase *work)
{
  static const guint32 module[] = { 0x07230203, 0x00010000, 0, 1, 0 };
  static const char text[] = "END\n  [launch] \\\n# not a comment\ntext: <<END\n";

  for (int i = g_rand_int_range (dice, 0, 3); i > 0; i--)
    g_ptr_array_add (work->programs, fl_program_new (g_rand_boolean (dice) ? "same" : NULL, text));
  for (guint i = 0; i < work->programs->len; i++) {
    FlProgram *program = fl_case_program (work, i);

    if (g_rand_int_range (dice, 0, 4) == 0) {
      program->spirv = g_bytes_new_static (module, sizeof module);
      fl_text_take (&fl_program_source (program, 0)->text, g_strdup (""));
      continue;
    }
    if (g_rand_boolean (dice))
      fl_program_add_source (program, "a b #1.cl", text)->options = g_strdup ("-DX=\"#\"");
    if (g_rand_boolean (dice))
      program->link_options = g_strdup (g_rand_boolean (dice) ? "" : "-cl-denorms-are-zero");
  }
}

static FlDraft *
random_case (GRand *dice, gboolean is_version_3)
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
    FlType type = random_type (dice, is_version_3);
    g_autoptr (GBytes) value = random_bytes (dice, fl_type_size (type));

    fl_buffer_set_type (buffer, random_type (dice, is_version_3));
    if (is_version_3 && g_rand_boolean (dice))
      make_random_image (dice, buffer);
    buffer->use = FL_USE_OUTPUT;
    for (FlPlane plane = 0; plane <= FL_PLANE_RECORDED; plane++)
      if (g_rand_int_range (dice, 0, 4) > 0)
        fl_draft_get_recipe (draft, buffer, plane)->values =
            random_bytes (dice, fl_buffer_size (buffer));
    if (g_rand_int_range (dice, 0, 4) == 0)
      g_assert_true (fl_draft_set_buffer_key (draft, buffer, "contents", "random 5 0 9", NULL));
    fl_launch_add_output (launch, draft->work->buffers->len - 1);
    fl_launch_argument (launch, launch->arguments->len - 1)->as_image = fl_buffer_is_image (buffer);
    fl_launch_add_typed (launch, type, g_bytes_get_data (value, NULL));
  }
  if (is_version_3) {
    fl_launch_add_sampler (launch, (FlSampler){ .normalized = g_rand_boolean (dice),
                                                .addressing = g_rand_int_range (dice, 0, 5),
                                                .filter = g_rand_boolean (dice) });
    add_random_programs (dice, draft->work);
    launch->program = g_rand_int_range (dice, 0, (int) draft->work->programs->len);
  }
  return draft;
}

static void
assert_same_type (FlType one, FlType other)
{
  g_assert_true (one.element == other.element && one.channels == other.channels);
  g_assert_true (one.padded == other.padded && (one.fields == NULL) == (other.fields == NULL));
  if (one.fields == NULL || other.fields == NULL)
    return;
  g_assert_cmpuint (one.fields->n_fields, ==, other.fields->n_fields);
  for (guint i = 0; i < one.fields->n_fields; i++) {
    const FlField *first = &one.fields->fields[i], *second = &other.fields->fields[i];

    g_assert_cmpstr (first->name, ==, second->name);
    g_assert_cmpuint (first->offset_bytes, ==, second->offset_bytes);
    assert_same_type (first->type, second->type);
  }
}

static void
assert_same_outline (const FlCase *one, const FlCase *other)
{
  const FlLaunch *first = fl_case_launch (one, 0), *second = fl_case_launch (other, 0);

  g_assert_true (fl_case_has_same_programs (one, other));
  g_assert_cmpuint (first->program, ==, second->program);
  for (guint i = 0; i < first->arguments->len; i++) {
    const FlArgument *before = fl_launch_argument (first, i),
                     *after = fl_launch_argument (second, i);

    g_assert_true (before->kind == after->kind && before->as_image == after->as_image);
    g_assert_cmpmem (&before->sampler, sizeof (FlSampler), &after->sampler, sizeof (FlSampler));
    g_assert_true ((before->type.fields == NULL) == (after->type.fields == NULL));
  }
  for (guint i = 0; i < one->buffers->len; i++) {
    const FlBuffer *before = fl_case_buffer (one, i), *after = fl_case_buffer (other, i);

    assert_same_type (fl_buffer_get_type (before), fl_buffer_get_type (after));
    g_assert_true (before->width == after->width && before->height == after->height);
    g_assert_true (before->image.type == after->image.type);
    g_assert_true (before->image.format.order == after->image.format.order);
    g_assert_true (before->image.format.type == after->image.format.type);
    g_assert_true (before->image.slices == after->image.slices);
    g_assert_true (before->image.from_buffer == after->image.from_buffer);
    g_assert_true (before->image.unused_columns == after->image.unused_columns);
  }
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
    gboolean is_version_3 = round % 2 == 1;
    g_autofree char *text = NULL;
    g_autoptr (FlDraft) draft = random_case (dice, is_version_3);
    g_autoptr (FlDraft) before = fl_draft_resolve (draft, NULL);
    g_autoptr (FlDraft) after = NULL;
    g_autoptr (GPtrArray) reopened = NULL;
    g_autoptr (GError) error = NULL;

    fl_draft_save (draft, path, &error);
    g_assert_no_error (error);
    reopened = fl_load (path, NULL, NULL, NULL, &error);
    g_assert_no_error (error);
    after = fl_draft_resolve (g_ptr_array_index (reopened, 0), &error);
    g_assert_no_error (error);
    assert_same_bytes (before, after);
    assert_same_outline (before->work, after->work);
    g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
    g_assert_true (g_str_has_prefix (text, is_version_3 ? "faultline-case 3" : "faultline-case 1"));
  }
}

static void
assert_is_written_back (const char *text)
{
  g_autoptr (FlDraft) draft = fl_draft_new ("");
  g_autoptr (GHashTable) files = fl_files_new ();
  g_autofree char *written = NULL;

  draft->path = g_strdup ("a.case");
  g_assert_true (fl_case_parse (draft, text, NULL));
  written = fl_case_format (draft, TRUE, "", files, NULL);
  g_assert_cmpstr (written, ==, text);
}

static void
test_comments_stay (void)
{
  assert_is_written_back (
      "# first\nfaultline-case 1\n\n[case]\n\n# about b\n[buffer b]\ntype: int\n# why 4\nshape: "
      "4\nrole: output\ncontents: ramp 0 1\n\n[launch]\nkernel: k\nglobal: 4\n# the "
      "output\nargument: buffer b\n\n[source]\nkernel void k () {}\n");
  assert_is_written_back (
      "faultline-case 3\n\n[case]\n\n# unused\n[struct s]\n# 1\nsize: 4\n# 2\nfield: int a at 0\n"
      "\n# 3\n[image i]\ntype: 2d\n# 4\nformat: R FLOAT\nrole: output\ncontents: unwritten\n"
      "\n# 5\n[program p]\nsource-name: p.cl\n# 6\ntext: <<END\n#define A\nEND\n"
      "\n# 7\n[link]\n# 8\nprogram: p\nsource-name: l.cl\ntext: <<END\nEND\n"
      "\n[source]\nkernel void k () {}\n");
}

static void
add_slot (FlSignature *signature, const char *name, FlSlot slot)
{
  slot.name = g_strdup (name);
  slot.type_name = g_strdup ("");
  g_array_append_val (signature->slots, slot);
}

static void
assert_guessed (FlDraft *draft, const char *names)
{
  g_autoptr (GString) listed = g_string_new (NULL);

  for (guint i = 0; i < draft->guessed->len; i++)
    g_string_append_printf (listed, "%s ", (char *) g_ptr_array_index (draft->guessed, i));
  g_assert_cmpstr (g_strchomp (listed->str), ==, names);
}

static void
test_guesses_are_recorded (void)
{
  static const char *const settings[] = { "local=4", "p.n=4096", "s=linear",
                                          "in.format=R UNORM_INT16" };
  FlType number = { .element = FL_ELEMENT_INT, .channels = 1 };
  FlField fields[] = { { .name = "n", .type = number },
                       { .name = "m", .type = number, .offset_bytes = 4 } };
  g_autoptr (FlDraft) draft = fl_draft_new ("kernel void k () {}");
  g_autoptr (GPtrArray) signatures = fl_signatures_new ();
  FlSignature *signature = fl_signatures_add (signatures, "k");

  add_slot (signature, "in",
            (FlSlot){ .kind = FL_SLOT_IMAGE, .image_type = FL_IMAGE_3D, .read_only = TRUE });
  add_slot (signature, "s", (FlSlot){ .kind = FL_SLOT_SAMPLER });
  add_slot (signature, "p",
            (FlSlot){ .kind = FL_SLOT_VALUE,
                      .is_struct = TRUE,
                      .type = fl_struct_get_type (fl_struct_intern ("P", 8, fields, 2, NULL)) });
  g_assert_true (fl_guess_launch (draft, 0, signature, NULL, NULL));
  assert_guessed (draft, "global local in.format in.shape in.contents s p.n p.m");

  for (guint i = 0; i < G_N_ELEMENTS (settings); i++)
    g_assert_true (fl_draft_apply_setting (draft, signatures, settings[i], NULL));
  assert_guessed (draft, "global in.shape in.contents p.m");
  g_assert_cmpstr (
      fl_draft_get_recipe (draft, fl_case_buffer (draft->work, 0), FL_PLANE_CONTENTS)->text, ==,
      "random 1 0 65535");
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

/* A file of that name in the working folder would otherwise be watched, and replace the text. */
static void
test_pasted_text_has_no_source_file (void)
{
  static const char *const texts[] = {
    "kernel void k () {}\n",
    "/*!\n[config]\n[test]\nkernel_name: k\n!*/\nkernel void k () {}\n",
  };
  g_autoptr (FlDraft) blank = fl_draft_new_for_file ("kernel.cl");

  g_clear_pointer (&blank->folder, g_free);
  for (guint i = 0; i < G_N_ELEMENTS (texts); i++) {
    g_autoptr (GPtrArray) drafts = fl_load_text (blank, texts[i], NULL, NULL, NULL, NULL);
    const FlDraft *draft = g_ptr_array_index (drafts, 0);

    g_assert_cmpstr (draft->source_path, ==, NULL);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/case-file/round-trip", test_round_trip);
  g_test_add_func ("/case-file/comments-stay", test_comments_stay);
  g_test_add_func ("/case-file/guesses-are-recorded", test_guesses_are_recorded);
  g_test_add_func ("/case-file/build-logs", test_build_logs);
  g_test_add_func ("/case-file/pasted-text", test_pasted_text_has_no_source_file);
  return g_test_run ();
}
