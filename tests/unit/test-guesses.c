/* The launch that is made up for a bare kernel. Only the parser runs. */
#include "fl-case-keys.h"
#include "fl-clc-signature.h"
#include "fl-guess-fit.h"
#include "fl-guess.h"
#include "fl-settings.h"

#define IDS "int i = get_global_id (0), l = get_local_id (0);"
#define ID "int i = get_global_id (0);"
#define XY "int x = get_global_id (0), y = get_global_id (1);"
#define BARRIER "barrier (CLK_LOCAL_MEM_FENCE);"

typedef struct {
  const char *name;
  const char *parameters;
  const char *body;
  const char *settings; /* With semicolons between them. */
  const char *expected; /* See describe(). */
} Example;

static const Example examples[] = {
  { "pixels", "global const uchar *rgb, global uchar *g, int n",
    ID "if (i < n) g[i] = rgb[3 * i] + rgb[3 * i + 2];", "", "4096/64 4096*3 4096 4096" },
  { "planes", "global const float *a, global float *o, int n",
    ID "if (i < n) o[i] = a[i] + a[i + n];", "", "4096/64 8192 4096 4096" },
  { "slip-stays", "global const float *a, global float *o, int n", ID "if (i < n) o[i + 1] = a[i];",
    "", "4096/64 4096 4096 4096" },
  { "slip-of-a-row-stays", "global const float *a, global float *o, int width, int height",
    XY "if (x < width && y < height) o[y * width + x] = a[(y + 1) * width + x];", "",
    "64x64/8x8 64x64 64x64 64 64" },
  { "no-size-says-otherwise", "global const float *a, global float *o",
    ID "o[i] = a[i + 1] - a[i];", "", "4096/64 4097 4096" },
  { "taps", "global const float *a, global const float *h, global float *o, int n, int taps",
    ID "float s = 0; for (int k = 0; i < n && k < taps; k++) s += a[i + k] * h[k]; o[i] = s;", "",
    "4096/64 4098 3 4096 4096 3" },
  { "ghost-cells", "global const float *a, global float *o, int2 size",
    XY "int2 at = (int2) (x, y) + 2; o[y * size.x + x] = a[at.y * (size.x + 2) + at.x];", "",
    "64x64/8x8 66x66 64x64 64 64" },
  { "pitch-in-bytes", "global uchar *o, int width, int height, int dst_step",
    XY "if (x < width && y < height) *(global float *) (o + y * dst_step + 4 * x) = x;", "",
    "64x64/8x8 64x64*4 64 64 256" },
  { "no-id", "global int *v, int n", "for (int i = 1; i < n; i++) v[i] += v[i - 1];", "",
    "1/1 4096 4096" },
  { "one-group", "global int *v, local int *t",
    "int l = get_local_id (0); t[2 * l + 1] = v[l];" BARRIER "v[l] = t[2 * l + 1];", "",
    "64/64 64 512" },
  { "group-fits-array", "global int *o",
    IDS "local int t[256]; t[2 * l] = t[2 * l + 1] = i;" BARRIER "o[i] = t[l];", "",
    "4096/128 4096" },
  { "group-keeps-slip", "global int *o",
    IDS "local int t[128]; t[l] = i;" BARRIER "o[i] = t[l + 1];", "", "4096/128 4096" },
  { "group-fills-tile", "global int *o, local int *t", IDS "t[l] = i;" BARRIER "o[i] = t[255 - l];",
    "", "4096/256 4096 1024" },
  { "result-of-each-group", "global int *o", "if (get_local_id (0) == 0) o[get_group_id (0)] = 1;",
    "local=32", "4096/32 128" },
  { "unknown-bound", "global int *o, int foo", ID "if (i < foo) o[i] = 1;", "",
    "4096/64 4096 4096" },
  { "mode", "global int *o, int mode", ID "switch (mode) { case 3: o[i] = 1; break; default: ; }",
    "", "4096/64 4096 3" },
  { "field", "global int *o, Options p", ID "if (i >= p.start) return; o[i] = 1;", "",
    "4096/64 4096 Options gain=0.5 start=4096" },
  { "pairs", "global int *a, int n", ID "int t = a[i]; a[i] = a[n - 1 - i]; a[n - 1 - i] = t;", "",
    "2048/64 4096 4096" },
  { "race-stays", "global int *a, int n", ID "if (i + 1 < n) a[i] += a[i + 1];", "",
    "4096/64 4096 4096" },
  { "quadratic", "global const float *a, global float *o, int n",
    ID "float s = 0; for (int j = 0; j < n; j++) s += a[i * n + j]; o[i] = s;", "",
    "256/64 256x256 256 256" },
  { "scatter", "global const int *to, global int *o", ID "o[to[i]] = i;", "",
    "4096/64 4096(ramp 0 1) 4096" },
  { "histogram-race-stays", "global const int *a, global int *h", ID "h[a[i]]++;", "",
    "4096/64 4096 64" },
  { "index-of-short-array", "global const int *a, global int *o",
    ID "int t[8] = { 0 }; o[i] = t[a[i]];", "", "4096/64 4096(random 1 0 7) 4096" },
  { "divisor", "global const int *a, global int *o", ID "o[i] = 1000 / a[i];", "",
    "4096/64 4096(random 1 1 63) 4096" },
  { "sparse-rows", "global const int *starts, global const int *v, global int *o, int n",
    ID "if (i < n) for (int j = starts[i]; j < starts[i + 1]; j++) o[i] += v[j];", "",
    "4096/64 4097(ramp 0 4) 16384 4096 4096" },
  { "endless", "global int *o", ID "for (;;) o[i]++;", "", "64/64 64" },
  { "count-is-set", "global int *o, int n", ID "if (i < n) o[i] = 1;", "n=10000",
    "10048/64 10000 10000" },
  { "unguarded-count-is-set", "global int *o, int n", ID "o[i] = n;", "n=1000",
    "1000/0 1000 1000" },
  { "global-is-set", "global int *o, int width, int height", XY "o[y * width + x] = height;",
    "global=40x24", "40x24/8x8 40x24 40 24" },
  { "local-is-set", "global int *o, int n", ID "o[n - 1 - i] = 1;", "local=100",
    "4100/100 4100 4100" },
  { "shape-is-set", "global const int *a, global int *o, int width, int height",
    ID "if (i < width * height) o[i] = a[i];", "a.shape=300x200",
    "60032/64 300x200 300x200 300 200" },
  { "only-neighbours-are-guarded", "global const int *a, global int *o, int width, int height",
    XY "int s = 0; if (x + 1 < width) s = a[y * width + x + 1]; o[y * width + x] = s;",
    ".size=301x200", "301x200/0x0 301x200 301x200 301 200" },
  { "unfilled-tile-keeps-sizes", "global int *o, int width, int height",
    XY "local int t[18][18]; int u = get_local_id (0), v = get_local_id (1); t[v][u] = x;" BARRIER
       "if (x < width && y < height) o[y * width + x] = t[v + 1][u + 1];",
    "width=70;local=16x16", "80x64/16x16 70x64 70 64" },
  { "unfilled-tile-keeps-picture", "global int *o, int width, int height",
    XY "local int t[18][18]; int u = get_local_id (0), v = get_local_id (1); t[v][u] = x;" BARRIER
       "if (x < width && y < height) o[y * width + x] = t[v + 1][u + 1];",
    "o.shape=70x50", "80x64/16x16 70x50 70 50" },
  { "slip-past-a-set-count-stays", "global const int *a, global int *o, int n",
    ID "if (i < n) o[i + 1] = a[i];", "a.shape=4096;n=1000", "4096/64 4096 1000 1000" },
  { "filter-is-no-picture", "global const int *f, global int *o, int n",
    ID "if (i < n) o[i] = f[2];", "f.shape=9", "4096/64 9 4096 4096" },
};

/* The range of random contents that no kernel has had a say in. */
static const char *
get_usual_range (FlElement element)
{
  if (element == FL_ELEMENT_FLOAT)
    return " 0 1";
  return element == FL_ELEMENT_UCHAR ? " 0 255" : " 0 63";
}

static void
describe_buffer (GString *text, const FlDraft *draft, const FlBuffer *buffer)
{
  const char *recipe = fl_draft_get_recipe (draft, buffer, FL_PLANE_CONTENTS)->text;
  const char *usual = get_usual_range (buffer->element);

  g_string_append_printf (text, " %u", buffer->width);
  if (buffer->height > 1)
    g_string_append_printf (text, "x%u", buffer->height);
  if (buffer->channels > 1)
    g_string_append_printf (text, "*%u", buffer->channels);
  if (recipe != NULL && !(g_str_has_prefix (recipe, "random") && g_str_has_suffix (recipe, usual)))
    g_string_append_printf (text, "(%s)", recipe);
}

/* "GLOBAL/LOCAL", and then each argument: a shape, with any channels and unusual contents; the
 * bytes of local memory; or a value. */
static char *
describe (const FlDraft *draft)
{
  const FlLaunch *launch = fl_case_launch (draft->work, 0);
  g_autofree char *global = fl_format_sizes (launch->global_size, launch->dimensions, "x");
  g_autofree char *local = fl_format_sizes (launch->local_size, launch->dimensions, "x");
  GString *text = g_string_new (NULL);

  g_string_printf (text, "%s/%s", global, local);
  for (guint i = 0; i < launch->arguments->len; i++) {
    const FlArgument *argument = fl_launch_argument (launch, i);
    g_autofree char *value = fl_launch_format_argument (launch, draft->work, i);

    if (fl_argument_is_buffer (argument))
      describe_buffer (text, draft, fl_case_buffer (draft->work, argument->buffer));
    else
      g_string_append (text, strchr (value, ' '));
  }
  return g_string_free (text, FALSE);
}

static void
fit (FlDraft *draft, GPtrArray *signatures)
{
  g_assert_true (fl_draft_fit_guesses (draft, 0, signatures->pdata[0], &(FlClcOptions){ 0 }, NULL));
}

/* The kernels share one source, so that it is parsed once. */
static FlDraft *
open_example (const Example *example, GPtrArray **signatures)
{
  g_autoptr (GString) source =
      g_string_new ("typedef struct { float gain; int start; } Options;\n");
  g_autofree char *kernel = g_strdup_printf ("k%u", (guint) (example - examples));
  g_auto (GStrv) settings = g_strsplit (example->settings, ";", -1);
  FlDraft *draft;

  for (guint i = 0; i < G_N_ELEMENTS (examples); i++)
    g_string_append_printf (source, "kernel void k%u (%s) { %s }\n", i, examples[i].parameters,
                            examples[i].body);
  draft = fl_draft_new (source->str);
  *signatures =
      fl_clc_read_signature (fl_case_program (draft->work, 0), kernel, &(FlClcOptions){ 0 });
  g_assert_true (fl_guess_launch (draft, 0, (*signatures)->pdata[0], NULL, NULL));
  fit (draft, *signatures);
  for (guint i = 0; settings[i] != NULL; i++)
    g_assert_true (fl_draft_apply_setting (draft, *signatures, settings[i], NULL));
  fit (draft, *signatures);
  return draft;
}

static void
test_examples (void)
{
  for (const Example *example = examples; example < examples + G_N_ELEMENTS (examples); example++) {
    g_autoptr (GPtrArray) signatures = NULL;
    g_autoptr (FlDraft) draft = open_example (example, &signatures);
    g_autofree char *guessed = describe (draft);

    if (g_str_equal (guessed, example->expected))
      continue;
    g_test_message ("%s: %s, and not %s", example->name, guessed, example->expected);
    g_test_fail ();
  }
}

/* A fitting that began anew would take the size of the data from the confirmed global size. */
static void
test_confirming_moves_nothing (void)
{
  for (const Example *example = examples; example < examples + G_N_ELEMENTS (examples); example++) {
    g_autoptr (GPtrArray) signatures = NULL;
    g_autoptr (FlDraft) draft = open_example (example, &signatures);
    g_autofree char *after = NULL;

    fl_draft_set_guessed (draft, "global", NULL, FALSE);
    fit (draft, signatures);
    after = describe (draft);
    g_assert_cmpstr (after, ==, example->expected);
  }
}

static void
test_cancelling (void)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GPtrArray) signatures = NULL;
  g_autoptr (FlDraft) draft = open_example (&examples[0], &signatures);
  g_autoptr (GError) error = NULL;
  FlClcOptions options = { .cancellable = cancellable };

  g_assert_true (fl_draft_apply_setting (draft, signatures, "n=5", NULL));
  g_cancellable_cancel (cancellable);
  g_assert_false (fl_draft_fit_guesses (draft, 0, signatures->pdata[0], &options, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int
main (int argc, char **argv)
{
  g_autofree char *parser = NULL;

  g_test_init (&argc, &argv, NULL);
  parser = g_test_build_filename (G_TEST_BUILT, "..", "src", "faultline-clc", NULL);
  g_setenv ("FAULTLINE_CLC", parser, TRUE);
  g_test_add_func ("/guesses/examples", test_examples);
  g_test_add_func ("/guesses/confirming-moves-nothing", test_confirming_moves_nothing);
  g_test_add_func ("/guesses/cancelling", test_cancelling);
  return g_test_run ();
}
