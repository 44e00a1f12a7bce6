/* What libclang makes of kernels, and printf on the host. No device is needed. */
#include "fl-clc-kernels.h"
#include "fl-printf-format.h"
#include "fl-printf-rewrite.h"

#include <glib/gstdio.h>
#include <unistd.h>

static GHashTable *
read_kernels (const char *source, const char *options, const FlClcOptions *clc, GError **error)
{
  g_autoptr (FlProgram) program = fl_program_new (NULL, source);

  g_string_assign (program->options, options);
  return fl_clc_read_kernels (program, fl_program_source (program, 0), clc, error);
}

static const FlSlot *
find_slot (GHashTable *kernels, guint index)
{
  GArray *parameters = g_hash_table_lookup (kernels, "k");

  g_assert_nonnull (parameters);
  g_assert_cmpuint (index, <, parameters->len);
  return &g_array_index (parameters, FlClcParameter, index).slot;
}

static void
assert_type (const FlSlot *slot, const char *expected)
{
  const FlStruct *layout = slot->type.fields;
  g_autoptr (GString) text = g_string_new (NULL);

  if (layout == NULL) {
    g_autofree char *type = fl_type_format (slot->type);

    g_assert_cmpstr (type, ==, expected);
    return;
  }
  g_string_printf (text, "%s %u:", layout->name, layout->size_bytes);
  for (guint i = 0; i < layout->n_fields; i++) {
    g_autofree char *type = fl_type_format (layout->fields[i].type);

    g_string_append_printf (text, " %s %s@%u", type, layout->fields[i].name,
                            layout->fields[i].offset_bytes);
  }
  g_assert_cmpstr (text->str, ==, expected);
}

static void
test_layouts (void)
{
  g_autoptr (GHashTable) kernels = read_kernels (
      "typedef struct { char tag; float3 at; struct { short x, y; } ends[2]; REAL m[2][3]; } "
      "Body;\n"
      "struct __attribute__ ((packed)) tight { uchar a; uint b; };\n"
      "typedef struct { enum { A = -1 } e; bool b; global int *p; int n __attribute__ ((aligned "
      "(32))); } odd;\n"
      "typedef struct { union { float4 v; float a[4]; } same; union { int i; float f; }; } u;\n"
      "typedef half narrow; typedef global const Body *bodies; typedef struct { int a[2000]; } "
      "big;\n"
      "void helper (int x) {}\n"
      "kernel void k (bodies a, constant struct tight *b, global odd *c, u d, global narrow *e,\n"
      "               local Body f[], global big *g, global short2 (*h)[3][4]) { vendor_builtin "
      "(); }",
      "-D REAL=float -Xclang -load -Xclang nothing.so", &(FlClcOptions){ 0 }, NULL);

  g_assert_cmpuint (g_hash_table_size (kernels), ==, 1);
  assert_type (find_slot (kernels, 0),
               "Body 64: char tag@0 float3 at@16 short ends[0].x@32 short ends[0].y@34 "
               "short ends[1].x@36 short ends[1].y@38 float[3] m[0]@40 float[3] m[1]@52");
  assert_type (find_slot (kernels, 1), "tight 5: uchar a@0 uint b@1");
  assert_type (find_slot (kernels, 2), "odd 64: int e@0 uchar b@4 int n@32");
  assert_type (find_slot (kernels, 3), "u 32: float4 same.v@0 uchar4 i@16");
  assert_type (find_slot (kernels, 4), "half");
  g_assert_true (find_slot (kernels, 0)->read_only && find_slot (kernels, 1)->read_only);
  g_assert_false (find_slot (kernels, 2)->read_only);
  g_assert_cmpint (find_slot (kernels, 3)->kind, ==, FL_SLOT_VALUE);
  g_assert_cmpint (find_slot (kernels, 5)->kind, ==, FL_SLOT_LOCAL);
  g_assert_cmpstr (find_slot (kernels, 5)->type_name, ==, "Body");
  g_assert_cmpuint (find_slot (kernels, 6)->type.channels, ==, 0);
  assert_type (find_slot (kernels, 7), "short[24]");
}

static void
test_images (void)
{
  g_autoptr (GHashTable) kernels = read_kernels (
      "typedef read_only image3d_t volume; typedef sampler_t how;\n"
      "#define PUT(i) write_imagei (i, (int2) 0, 1)\n"
      "uint4 inner (int n, volume v, how s);\n"
      "uint4 outer (volume v, how s) { return inner (1, (v), s); }\n"
      "uint4 inner (int n, volume v, how s) { return read_imageui (v, s, (int4) 0); }\n"
      "kernel void k (volume a, how s, write_only image2d_t b, image1d_array_t c)\n"
      "{ outer (a, s); PUT (b); read_imagef (c, s, (int2) 0); }",
      "", &(FlClcOptions){ 0 }, NULL);
  const FlSlot *volume = find_slot (kernels, 0), *written = find_slot (kernels, 2);

  g_assert_cmpint (volume->image_type, ==, FL_IMAGE_3D);
  g_assert_cmpint (volume->channel_class, ==, FL_CHANNEL_UNSIGNED);
  g_assert_true (volume->read_only && !volume->write_only);
  g_assert_cmpint (find_slot (kernels, 1)->kind, ==, FL_SLOT_SAMPLER);
  g_assert_cmpint (written->channel_class, ==, FL_CHANNEL_SIGNED);
  g_assert_true (written->write_only && !written->read_only);
  g_assert_cmpint (find_slot (kernels, 3)->image_type, ==, FL_IMAGE_1D_ARRAY);
  g_assert_cmpint (find_slot (kernels, 3)->channel_class, ==, FL_CHANNEL_UNORM);
}

static void
test_device_is_followed (void)
{
  g_autoptr (GVariant) properties = g_variant_ref_sink (
      g_variant_new_parsed ("{'address-bits': <uint64 32>, 'extensions': <'cl_acme_wide'>}"));
  g_autoptr (FlDeviceInfo) device = fl_device_info_new (properties);
  FlClcOptions options = { .device = device, .macros = "#define __ACME__ 3\n" };
  g_autoptr (GHashTable) kernels = read_kernels (
      "#ifdef cl_khr_fp64\ntypedef double real;\n#else\ntypedef float real;\n#endif\n"
      "typedef struct { size_t n; real r;\n"
      "#if defined (cl_acme_wide) && __OPENCL_C_VERSION__ == 200\nchar more[__ACME__];\n#endif\n"
      "} s; kernel void k (global s *a) {}",
      "-cl-std=CL2.0", &options, NULL);

  assert_type (find_slot (kernels, 0), "s 12: uint n@0 float r@4 char[3] more@8");
}

/* Runs @script in the parser's place, and returns the error. */
static GError *
ask_script (const char *script, const FlClcOptions *options)
{
  g_autofree char *real = g_strdup (g_getenv ("FAULTLINE_CLC"));
  g_autofree char *text = g_strconcat ("#!/bin/sh\n", script, "\n", NULL);
  g_autofree char *path = NULL;
  GError *error = NULL;

  close (g_file_open_tmp (NULL, &path, NULL));
  g_assert_true (g_file_set_contents (path, text, -1, NULL));
  g_chmod (path, 0700);
  g_setenv ("FAULTLINE_CLC", path, TRUE);
  g_assert_null (read_kernels (script, "", options, &error));
  g_setenv ("FAULTLINE_CLC", real, TRUE);
  g_unlink (path);
  return error;
}

static void
test_broken_parser (void)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) crash = ask_script ("kill -KILL $$", &(FlClcOptions){ 0 });
  g_autoptr (GError) nonsense = ask_script ("cat >/dev/null; echo what", &(FlClcOptions){ 0 });
  g_autoptr (GError) hang =
      ask_script ("exec sleep 600", &(FlClcOptions){ .timeout_seconds = 0.1 });
  g_autoptr (GError) cancelled = NULL;

  g_cancellable_cancel (cancellable);
  cancelled = ask_script ("exec sleep 601",
                          &(FlClcOptions){ .timeout_seconds = 600, .cancellable = cancellable });
  g_assert_error (crash, FL_ERROR, FL_ERROR_UNSUPPORTED);
  g_assert_error (nonsense, FL_ERROR, FL_ERROR_UNSUPPORTED);
  g_assert_nonnull (strstr (hang->message, "too long"));
  g_assert_error (cancelled, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

/* Returns the number of buffers that are added for a kernel with one output. */
static guint
count_added_buffers (const char *body)
{
  g_autofree char *source =
      g_strdup_printf ("typedef struct { int4 v; } s; int get (global s *p) { return p->v.x; }\n"
                       "kernel void k (global s *o) { int n = get (o) + o[1].v.y; n++; %s; "
                       "printf (\"%%d\", n); }",
                       body);
  g_autoptr (FlCase) work = fl_case_new (source);
  g_autoptr (FlCase) rewritten = NULL;

  fl_case_add_buffer (work, "o", FL_ELEMENT_INT, 4, 2, 1)->use = FL_USE_OUTPUT;
  fl_launch_add_output (fl_case_add_launch (work, "k"), 0);
  rewritten = fl_printf_rewrite (work, &(FlClcOptions){ 0 }, NULL);
  return rewritten->buffers->len - 1;
}

static void
test_only_printing_kernels_are_rewritten (void)
{
  g_assert_cmpuint (count_added_buffers ("n = -o->v.x * (*o).v.y"), ==, 2);
  g_assert_cmpuint (count_added_buffers ("o[0].v.x = 1"), ==, 0);
  g_assert_cmpuint (count_added_buffers ("(*o).v.xy += 1"), ==, 0);
  g_assert_cmpuint (count_added_buffers ("o->v++"), ==, 0);
  g_assert_cmpuint (count_added_buffers ("atomic_inc ((global int *) o)"), ==, 0);
}

static void
test_format (void)
{
  const double tenth = 0.1;
  const gint32 whole[] = { -1, 300, 65, 7 };
  const FlType int_type = { .element = FL_ELEMENT_INT, .channels = 1 };
  const FlPrintfValue values[] = {
    { .numbers = &tenth, .type = { .element = FL_ELEMENT_DOUBLE, .channels = 1 } },
    { .numbers = whole, .type = { .element = FL_ELEMENT_INT, .channels = 4, .padded = TRUE } },
    { .numbers = whole, .type = int_type },
    { .numbers = whole + 2, .type = int_type },
    { .string = "%n" },
    { .numbers = whole + 1, .type = int_type },
  };
  g_autoptr (GString) text = g_string_new (NULL);

  fl_printf_append (text, "%.18f %+4v3hld 100%% %#hhx %n %99999d %c %3s %s %d %", values,
                    G_N_ELEMENTS (values));
  g_assert_cmpstr (text->str, ==,
                   "0.100000000000000006   -1,+300, +65 100% 0xff %n %99999d A  %n 300 %d %");
}

int
main (int argc, char **argv)
{
  g_autofree char *parser = NULL;

  g_test_init (&argc, &argv, NULL);
  parser = g_test_build_filename (G_TEST_BUILT, "..", "src", "faultline-clc", NULL);
  g_setenv ("FAULTLINE_CLC", parser, TRUE);
  g_test_add_func ("/clc/layouts", test_layouts);
  g_test_add_func ("/clc/images", test_images);
  g_test_add_func ("/clc/device-is-followed", test_device_is_followed);
  g_test_add_func ("/clc/broken-parser", test_broken_parser);
  g_test_add_func ("/clc/only-printing-kernels", test_only_printing_kernels_are_rewritten);
  g_test_add_func ("/clc/format", test_format);
  return g_test_run ();
}
