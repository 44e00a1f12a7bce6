/* What libclang tells of a kernel for guessing, and of the macros that it tests. */
#include "fl-clc-target.h"
#include "fl-hints.h"

/* The first of the result is a kernel "k" with @n_buffers pointers. */
static GPtrArray *
read_hints (const char *source, guint n_buffers)
{
  g_autoptr (FlProgram) program = fl_program_new (NULL, source);
  GPtrArray *signatures = fl_signatures_new ();
  FlSignature *signature = fl_signatures_add (signatures, "k");
  FlSlot slot = { .kind = FL_SLOT_BUFFER };

  for (guint i = 0; i < n_buffers; i++)
    g_array_append_val (signature->slots, slot);
  fl_hints_read (signatures, program, fl_program_source (program, 0), &(FlClcOptions){ 0 });
  return signatures;
}

static char *
describe_use (const FlPointerHints *hints)
{
  GString *text = g_string_new (hints->never_reads ? "" : "reads ");

  if (!hints->never_writes)
    g_string_append_printf (text, "writes %s ",
                            hints->stores_one_type ? fl_element_name (hints->stored) : "anything");
  if (hints->is_counter)
    g_string_append (text, "counter ");
  if (hints->vector_width > 0)
    g_string_append_printf (text, "by %u", hints->vector_width);
  return g_strchomp (g_string_free (text, FALSE));
}

static void
test_pointers (void)
{
  static const char helpers[] = "#define AT(p, i) p[i]\n"
                                "#define F(p) ((global float *) (p))\n"
                                "typedef struct { float x; float a[2]; int n; } S;\n"
                                "typedef struct __attribute__ ((packed)) { char c; float x; } P;\n"
                                "void put (global uchar *to, uchar v) { *to = v; }\n"
                                "uchar get (global uchar *p) { return p[1]; }\n"
                                "global uchar *row (global uchar *p, int y) { return p + 8 * y; }\n"
                                "void elsewhere (global uchar *p);\n";
  static const char *const uses[][2] = {
    { "", "" },
    { "q[0] = AT (p, 0)", "reads" },
    { "AT (p, 0) = AT (q, 0)", "writes uchar" },
    { "q[p[0]] = 1", "reads" },
    { "put (p, get (q))", "writes uchar" },
    { "put (q, get (p))", "reads" },
    { "row (q, 1)[0] = *row (p, 2)", "reads" },
    { "row (p, 1)[0] = 1", "writes uchar" },
    { "if (p) *p++ = sizeof p[0]", "writes uchar" },
    { "p[0]++", "reads writes uchar" },
    { "(p[0]) += 2", "reads writes uchar" },
    { "global uchar *a, *b; a = b = q[0] ? &p[2] : q; *a = 1", "writes uchar" },
    { "switch (q[0]) { case 1: p += 2; } q[0] = *p", "reads" },
    { "{ uchar p[2]; p[0] = 1; } q[0] = *p", "reads" },
    { "vstore4 (vload4 (0, q), 0, p + 4)", "writes uchar by 4" },
    { "vstore8 (vload8 (0, p), 0, q)", "reads by 8" },
    { "atomic_inc ((global int *) p + 1)", "reads writes int counter" },
    { "*F (p + 4) = 1", "writes float" },
    { "global float *r = F (p); r[1] = 1; ((global float4 *) r)->xy = 2", "writes float" },
    { "vstore4 ((float4) 1, 0, F (p))", "writes float" },
    { "vstore_half (1.0f, 0, (global half *) p)", "writes half" },
    { "((global S *) p)->a[1] = ((global S *) p)[1].n", "reads writes float" },
    { "((global P *) p)->x = 1", "writes anything" },
    { "*F (p) = 1; p[4] = 0; *F (p) = 2", "writes anything" },
    { "*F (p) = 1; elsewhere (p)", "reads writes anything" },
    { "global uchar *all[] = { p, q }; *all[0] = 1", "reads writes anything" },
    { "global uchar **at = &p; **at = 1", "reads writes anything" },
    { "*F ((size_t) p + 4) = 1", "reads writes anything" },
    { "\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n*p = as_short (as_half ((short) 1))",
      "writes uchar" },
    { "q[0] = p[0]; vendor_builtin (; ", "reads writes anything" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (uses); i++) {
    g_autofree char *source = g_strdup_printf (
        "%skernel void k (global uchar *p, global uchar *q) { %s; }", helpers, uses[i][0]);
    g_autoptr (GPtrArray) signatures = read_hints (source, 2);
    g_autofree char *use = describe_use (&fl_signature_slot (signatures->pdata[0], 0)->hints);

    g_test_message ("%s", uses[i][0]);
    g_assert_cmpstr (use, ==, uses[i][1]);
  }
}

static FlLaunchHints
read_launch (const char *body)
{
  g_autofree char *source = g_strdup_printf (
      "#define TILE 8\n"
      "#define ONCE(x) do { x; } while (0)\n"
      "#define Y get_global_id (1)\n"
      "void wait (void) { barrier (CLK_LOCAL_MEM_FENCE); }\n"
      "int z (void) { return get_global_id (2); }\n"
      "bool inside (int x, int width) { return x < width; }\n"
      "int edge (int x, int width) { if (x >= width) return 0; return x; }\n"
      "kernel void other (global int *o) { local int t[4]; wait (); o[z ()] = t[0]; }\n"
      "kernel void k (global int *o) { int x = get_global_id (0), n = o[0]; %s; }",
      body);
  g_autoptr (GPtrArray) signatures = read_hints (source, 1);

  return ((FlSignature *) signatures->pdata[0])->hints;
}

static void
test_launches (void)
{
  g_assert_cmpuint (read_launch ("\n#if 0\nz ();\n#endif\n").dimensions, ==, 1);
  g_assert_cmpuint (read_launch ("o[Y] = 1").dimensions, ==, 2);
  g_assert_cmpuint (read_launch ("o[z ()] = 1").dimensions, ==, 3);

  g_assert_true (read_launch ("int barriers = 0").ignores_groups);
  g_assert_false (read_launch ("wait ()").ignores_groups);
  g_assert_cmpuint (read_launch ("").tile_side, ==, 0);
  g_assert_cmpuint (read_launch ("local int t[TILE * TILE]").tile_side, ==, 8);
  g_assert_cmpuint (read_launch ("local int t[2 + TILE][32]").tile_side, ==, 8);
  g_assert_true (read_launch ("o[get_local_id (0)] = Y").group_is_row);
  g_assert_true (read_launch ("o[get_group_id (0)] = 1").indexes_by_group);

  g_assert_false (read_launch ("ONCE (x++)").has_loops);
  g_assert_true (read_launch ("while (x < n) x++").has_loops);

  g_assert_true (read_launch ("if (x >= n) return").tests_bounds);
  g_assert_true (read_launch ("if (n > x) o[x] = 1").tests_bounds);
  g_assert_true (read_launch ("if (!inside (x, n)) return").tests_bounds);
  g_assert_false (read_launch ("o[x] = edge (x, n)").tests_bounds);
  g_assert_false (read_launch ("if (n > 0) o[x] = 1").tests_bounds);
}

static void
test_unparsed_source (void)
{
  FlLaunchHints hints = read_launch ("vendor_type y = get_global_id (1); if (x >= n) return");

  g_assert_cmpuint (hints.dimensions, ==, 2);
  g_assert_false (hints.ignores_groups);
  g_assert_false (hints.tests_bounds);
}

static void
test_unknown_macros (void)
{
  g_autoptr (FlProgram) program = fl_program_new (
      NULL, "#ifndef OWN\n#define OWN 1\n#endif\n"
            "/*\n#ifdef COMMENTED\n*/\n"
            "#if defined (__ACME__) && \\\n JOINED > 0x1F /* NOTE */ && GIVEN && cl_khr_fp64\n"
            "# /* why */ ifdef NESTED\nint CODE;\n#endif\n#elif __ACME__\n#endif\n");
  g_auto (GStrv) names = NULL;
  g_autofree char *listed = NULL;

  g_string_assign (program->options, "-D GIVEN=1");
  names = fl_clc_target_list_unknown_macros (program, fl_program_source (program, 0));
  listed = g_strjoinv (" ", names);
  g_assert_cmpstr (listed, ==, "__ACME__ JOINED NESTED");
}

int
main (int argc, char **argv)
{
  g_autofree char *parser = NULL;

  g_test_init (&argc, &argv, NULL);
  parser = g_test_build_filename (G_TEST_BUILT, "..", "src", "faultline-clc", NULL);
  g_setenv ("FAULTLINE_CLC", parser, TRUE);
  g_test_add_func ("/hints/pointers", test_pointers);
  g_test_add_func ("/hints/launches", test_launches);
  g_test_add_func ("/hints/unparsed-source", test_unparsed_source);
  g_test_add_func ("/hints/unknown-macros", test_unknown_macros);
  return g_test_run ();
}
