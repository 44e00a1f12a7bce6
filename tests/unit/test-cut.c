/* Cutting a program to what a kernel reaches. No device is needed. */
#include "fl-code.h"
#include "fl-cut.h"

static gboolean
cut_to_k (FlProgram *program)
{
  const FlClcOptions options[2] = { 0 };

  return fl_program_cut (program, (const char *const[]){ "k", NULL }, options);
}

/* Everything that is to stay has "kept" in its name, and everything else "gone". The assertions in
 * the source fail the cut if a line has moved. */
static void
test_reach (void)
{
  g_autoptr (FlProgram) program = fl_program_new (
      NULL, "/* A kept licence. */\n"
            "#define AT(line) _Static_assert (__LINE__ == line, \"moved\")\n"
            "#define GONE 1 // gone\n"
            "#define JOIN(a, b) a##b\n"
            "#define KEPT_2 2 /* kept, over\n two lines */\n"
            "#define KEPT_BY_OPTION 3\n"
            "#define DEFINE(name) int name (void) { return 1; }\n"
            "DEFINE (gone_a) DEFINE (kept_a);\n"
            "typedef struct { int gone; } gone_t;\n"
            "struct outer { enum { KEPT_RED } colour; };\n"
            "constant sampler_t kept_sampler = CLK_FILTER_NEAREST;\n"
            "constant int gone_table[] = { 1, 2 };\n"
            "int kept_b (void);\n"
            "/* gone */\n"
            "__attribute__ ((reqd_work_group_size (1, 1, 1))) kernel void scale (int gone) { }\n"
            "#line 100 \"dir\\\\kept.h\"\n"
            "#ifdef UNSET\n"
            "gone gone gone\n"
            "#else\n"
            "int kept_b (void) { AT (103); return JOIN (kept_, a) (); }\n"
            "#endif\n"
            "kernel void k (global float4 *out, read_only image2d_t in, int scale) {\n"
            "#if GONE\n"
            "  AT (107);\n"
            "#else\n"
            "  gone ();\n"
            "  gone ();\n"
            "#endif\n"
            "  AT (112);\n"
            "  *out = read_imagef (in, kept_sampler, (int2) (scale, KEPT_RED));\n"
            "  *out += kept_b () + JOIN (KEPT_, 2) + OPTION;\n"
            "}");
  const char *text;

  g_string_assign (program->options, "-DOPTION=KEPT_BY_OPTION");
  g_assert_true (cut_to_k (program));
  text = fl_program_source (program, 0)->text;
  g_assert_null (strstr (text, "gone"));
  g_assert_null (strstr (text, "GONE"));
  g_assert_nonnull (strstr (text, "A kept licence"));
  g_assert_nonnull (strstr (text, "#line 103 \"dir\\134kept.h\"\nint kept_b (void) {"));
}

static void
test_linked_sources (void)
{
  g_autoptr (FlProgram) program =
      fl_program_new (NULL, "int used (void);\nkernel void k (global int *o) { *o = used (); }\n");

  fl_program_add_source (program, "library.cl",
                         "int used (void) { return 1; }\nint unused (void) { return 2; }\n");
  g_assert_true (cut_to_k (program));
  g_assert_cmpstr (fl_program_source (program, 1)->text, ==, "int used (void) { return 1; }\n");
}

static void
test_left_whole (void)
{
  static const char *const sources[] = {
    "#define ONLY_A_MACRO\nkernel void k (void) { }\n",
    "void other (void) { mistake; }\nkernel void k (void) { }\n",
    "void other (void) { }\n#include \"/dev/null\"\nkernel void k (void) { }\n",
    "",
  };

  for (guint i = 0; i < G_N_ELEMENTS (sources); i++) {
    g_autoptr (FlProgram) program = fl_program_new (NULL, sources[i]);

    g_assert_false (cut_to_k (program));
    g_assert_cmpstr (fl_program_source (program, 0)->text, ==, sources[i]);
  }
}

/* A cut bridges its gaps with directives that name no file. */
static void
test_lines_after_a_gap (void)
{
  const char *code = "one\n#line 20\ntwenty\n#line 1 \"pad.cl\"\nfirst\n#line 35\nlast\n";
  g_autofree char *own = fl_code_find_line (code, NULL, "main.cl", 20);

  g_assert_cmpstr (own, ==, "twenty");
  g_assert_cmpuint (fl_code_find_position (code, "pad.cl", 35), ==, 7);
  g_assert_cmpuint (fl_code_find_position (code, "pad.cl", 20), ==, 0);
}

int
main (int argc, char **argv)
{
  g_autofree char *parser = NULL;

  g_test_init (&argc, &argv, NULL);
  parser = g_test_build_filename (G_TEST_BUILT, "..", "src", "faultline-clc", NULL);
  g_setenv ("FAULTLINE_CLC", parser, TRUE);
  g_test_add_func ("/cut/reach", test_reach);
  g_test_add_func ("/cut/linked-sources", test_linked_sources);
  g_test_add_func ("/cut/left-whole", test_left_whole);
  g_test_add_func ("/cut/lines-after-a-gap", test_lines_after_a_gap);
  return g_test_run ();
}
