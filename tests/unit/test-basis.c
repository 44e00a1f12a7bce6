/* What a case was compared with, written into a recording and read back. */
#include "fl-basis.h"
#include "fl-test.h"

static GVariant *
record (const FlBasis *basis)
{
  GVariantBuilder members = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_VARDICT);
  g_autoptr (GVariant) written = NULL;
  GVariantIter iter;
  const char *key;
  GVariant *value;

  fl_basis_record (basis, &members);
  written = g_variant_ref_sink (g_variant_builder_end (&members));

  /* As after a way through JSON: a missing text is an empty one. */
  g_variant_builder_init (&members, G_VARIANT_TYPE_VARDICT);
  g_variant_iter_init (&iter, written);
  while (g_variant_iter_loop (&iter, "{&sv}", &key, &value)) {
    const char *text;

    g_variant_get (value, "m&s", &text);
    g_variant_builder_add (&members, "{sv}", key, g_variant_new_string (text != NULL ? text : ""));
  }
  return g_variant_ref_sink (g_variant_builder_end (&members));
}

static void
test_values_survive (void)
{
  FlBasis written = { .origin = { .kind = FL_ORIGIN_CPU_REFERENCES,
                                  .names = { "A", "B" },
                                  .twin = "t",
                                  .doubt = FL_ORIGIN_DIVIDED } };
  g_autoptr (GVariant) members = record (&written);
  FlBasis read = fl_basis_read (members);
  g_autofree char *source = fl_basis_describe_source (&read);

  g_assert_null (read.quoted_source);
  g_assert_null (read.quoted_doubt);
  g_assert_cmpint (read.origin.doubt, ==, FL_ORIGIN_DIVIDED);
  g_assert_cmpstr (source, ==, "t on A and B");
}

/* A doubt that got lost would turn an unverified run into a pass. */
static void
test_unknown_doubt_is_quoted (void)
{
  static const char *const recordings[] = {
    "{'reference': <'X'>, 'doubt': <'Why.'>}",
    "{'reference': <'X'>, 'doubt': <'Why.'>, 'reference_kind': <'file'>, 'doubt_kind': <'newer'>}",
  };

  for (guint i = 0; i < G_N_ELEMENTS (recordings); i++) {
    g_autoptr (GVariant) members = g_variant_ref_sink (g_variant_new_parsed (recordings[i]));
    FlBasis read = fl_basis_read (members);
    g_autofree char *doubt = fl_basis_explain_doubt (&read);

    g_assert_true (fl_basis_is_doubted (&read));
    g_assert_cmpstr (doubt, ==, "Why.");
  }
}

/* A second reference may give the same values, and measure an allowance that the first could not.
 */
static void
test_allowance_is_part_of_expectation (void)
{
  g_autoptr (FlCase) work = fl_case_new ("");
  g_autoptr (GBytes) level = g_bytes_new_static ("a", 1);
  g_autoptr (GBytes) next_level = g_bytes_new_static ("b", 1);
  GBytes *values[FL_MAX_BUFFERS] = { level };
  g_autoptr (FlTest) bare = NULL;
  g_autoptr (FlTest) exact = NULL;
  g_autoptr (FlTest) widened = NULL;

  fl_case_add_buffer (work, "out", FL_ELEMENT_UCHAR, 1, 1, 1)->use = FL_USE_OUTPUT;
  bare = fl_test_new (work);
  exact = fl_test_expecting (bare, values);
  widened = fl_test_expecting (bare, values);
  g_assert_true (fl_test_expects_same (exact, widened));

  widened->results[0].permitted[1] = g_bytes_ref (next_level);
  g_assert_false (fl_test_expects_same (exact, widened));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/basis/values", test_values_survive);
  g_test_add_func ("/basis/quoted", test_unknown_doubt_is_quoted);
  g_test_add_func ("/basis/allowance-is-part-of-expectation",
                   test_allowance_is_part_of_expectation);
  return g_test_run ();
}
