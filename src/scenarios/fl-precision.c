/* Why a device's digits differ: a map of which rounding of one formula it follows. Latitude grows
 * to the right, and the two points come closer towards the bottom. */
#include "fl-great-circle.h"
#include "fl-hash.h"
#include "fl-mesa.h"
#include "fl-palette.h"
#include "fl-parallel.h"
#include "fl-scenario-workload.h"

#include <glib/gi18n.h>
#include <math.h>

#define FIRST_LATITUDE 0.1
#define LATITUDE_RANGE 1.3
#define TASK_CELLS 8192
#define BITS_PER_BAND 4

enum {
  TYPE,
  CONTRACTION,
  FAST_MATHS,
};

enum {
  AUTOMATIC,
  DOUBLE,
  SINGLE,
};

enum {
  BY_DEFAULT,
  OFF,
  EXPLICIT,
};

enum {
  FACTORS,
  TERMS,
  STAMPS,
};

/* What a cell's value matches; the first are the FlFusions. */
enum {
  ALL_AGREE = FL_N_FUSIONS,
  NONE_MATCHES,
  N_MATCHES,
};

typedef struct {
  FlSimulation simulation;
  FlElement element;
  gsize count;
  guint group_size;
  gsize known_cell;
  double decades; /* By which the distance shrinks from top to bottom. */
  FlAllowance allowance;

  /* Planes of the element's type. The inputs never change, so these are worked out once. */
  void *results[FL_N_FUSIONS];
  void *bounds[2];
  guint8 *bits_lost;
} Precision;

static const FlChoice types[] = {
  [AUTOMATIC] = { "auto", N_ ("Automatic") },
  [DOUBLE] = { "double", N_ ("double") },
  [SINGLE] = { "float", N_ ("float") },
  { NULL },
};

static const FlChoice contractions[] = {
  [BY_DEFAULT] = { "default", N_ ("Default") },
  [OFF] = { "off", N_ ("Off") },
  [EXPLICIT] = { "explicit", N_ ("Explicit fma") },
  { NULL },
};

static const FlParameter parameters[] = {
  [TYPE] = { "type", N_ ("Type"), N_ ("double where the device has it, or else float"),
             FL_PARAMETER_CHOICE, .choices = types },
  [CONTRACTION] = { "contraction", N_ ("Contraction"),
                    N_ ("Whether the compiler may fuse a product with the subtraction"),
                    FL_PARAMETER_CHOICE, .choices = contractions },
  [FAST_MATHS] = { "fast-math", N_ ("Fast maths"), N_ ("Build with -cl-fast-relaxed-math"),
                   FL_PARAMETER_SWITCH },
};

static const FlKeyEntry key[] = {
  [FL_UNFUSED] = { 0x3ccf8e, N_ ("Unfused") },
  [FL_FIRST_FUSED] = { 0xffb13d, N_ ("First product fused") },
  [FL_SECOND_FUSED] = { 0x4da3ff, N_ ("Second product fused") },
  [ALL_AGREE] = { 0x8b93ad, N_ ("All three agree") },
  [NONE_MATCHES] = { 0xe5484d, N_ ("None of them") },
  { 0 },
};

static FlPointPair
pair_at (const Precision *self, gsize cell)
{
  const FlConfig *config = &self->simulation.config;
  gsize column = cell % config->width, row = cell / config->width;
  double jitter = fl_hash (cell ^ fl_hash (config->seed)) * 0x1p-32;
  double x1 = FIRST_LATITUDE + LATITUDE_RANGE * ((double) column + jitter) / config->width;
  double distance = pow (10, -self->decades * ((double) row + jitter) / config->height);

  return cell == self->known_cell ? fl_known_pair
                                  : (FlPointPair){ x1, x1 + distance, distance * jitter };
}

static void
store (const Precision *self, void *plane, gsize cell, double value)
{
  if (self->element == FL_ELEMENT_FLOAT)
    ((float *) plane)[cell] = (float) value;
  else
    ((double *) plane)[cell] = value;
}

static void
evaluate_cells (gsize begin, gsize end, gpointer data)
{
  const Precision *self = data;
  void *factors =
      (void *) g_bytes_get_data (fl_case_buffer (self->simulation.work, FACTORS)->contents, NULL);

  for (gsize cell = begin; cell < end; cell++) {
    FlGreatCircle term =
        fl_great_circle_evaluate (pair_at (self, cell), self->element == FL_ELEMENT_FLOAT);
    double unfused = term.results[FL_UNFUSED];

    for (gsize i = 0; i < FL_N_FACTORS; i++)
      store (self, factors, i * self->count + cell, term.factors[i]);
    for (gsize i = 0; i < FL_N_FUSIONS; i++)
      store (self, self->results[i], cell, term.results[i]);
    store (self, self->bounds[0], cell, unfused - term.slack);
    store (self, self->bounds[1], cell, unfused + term.slack);
    self->bits_lost[cell] = fl_palette_index (
        (float) log2 (fabs (term.factors[0] * term.factors[1] / unfused)) + 0.5f, 53);
  }
}

static void
place_known_pair (Precision *self)
{
  const FlConfig *config = &self->simulation.config;
  FlPixel pixel = { (guint) ((fl_known_pair.x1 - FIRST_LATITUDE) / LATITUDE_RANGE * config->width),
                    (guint) (-log10 (fl_known_pair.x2 - fl_known_pair.x1) / self->decades *
                             config->height) };

  /* In a float, its two latitudes are one. */
  self->known_cell = self->count;
  if (self->element == FL_ELEMENT_FLOAT)
    return;
  self->known_cell = (gsize) pixel.y * config->width + pixel.x;
  fl_simulation_add_label (&self->simulation, pixel, N_ ("↖ The example"));
}

static void
choose_options (Precision *self)
{
  const gint64 *values = self->simulation.config.values;
  FlCase *work = self->simulation.work;

  fl_case_add_option (work, "-DREAL=%s%s", fl_element_name (self->element),
                      self->element == FL_ELEMENT_DOUBLE ? " -DDOUBLE" : "");
  if (values[CONTRACTION] == BY_DEFAULT)
    self->allowance = FL_ALLOWANCE_ALTERNATIVES;
  else
    fl_case_add_option (work,
                        values[CONTRACTION] == OFF ? "-DCONTRACT_OFF" : "-DCONTRACT_EXPLICIT");
  if (values[FAST_MATHS]) {
    fl_case_add_option (work, "-cl-fast-relaxed-math");
    self->allowance = FL_ALLOWANCE_BOUNDS;
  }
}

static const char *
explain_missing_double (const FlDeviceInfo *device)
{
  if (g_str_equal (device->platform, FL_RUSTICL_PLATFORM))
    return _ ("This device has no double precision. Recent versions of Rusticl offer it if "
              "Faultline is started with RUSTICL_FEATURES=fp64.");
  return _ ("This device has no double precision.");
}

static gboolean
prepare (FlSimulation *simulation, const FlDeviceInfo *device, GError **error)
{
  Precision *self = (Precision *) simulation;
  const FlConfig *config = &simulation->config;
  FlBuffer *factors;

  if (config->values[TYPE] == DOUBLE && !device->has_double)
    return fl_fail (error, FL_ERROR_UNSUPPORTED, "%s", explain_missing_double (device));
  self->element =
      config->values[TYPE] != SINGLE && device->has_double ? FL_ELEMENT_DOUBLE : FL_ELEMENT_FLOAT;
  self->decades = self->element == FL_ELEMENT_DOUBLE ? 12 : 5;
  self->count = (gsize) config->width * config->height;
  self->group_size = fl_simulation_fit_group (simulation, device, 128);
  choose_options (self);
  fl_simulation_add_label (simulation, (FlPixel){ 0, 0 }, N_ ("Points far apart"));
  fl_simulation_add_label (simulation, (FlPixel){ 0, config->height },
                           N_ ("Points close together"));
  place_known_pair (self);

  factors = fl_case_add_buffer (simulation->work, "factors", self->element, 1, config->width,
                                FL_N_FACTORS * config->height);
  factors->constant = TRUE;
  fl_buffer_define (factors);
  fl_case_add_buffer (simulation->work, "terms", self->element, 1, config->width, config->height);
  fl_case_add_buffer (simulation->work, "stamps", FL_ELEMENT_UINT, 1, 1,
                      (self->count + self->group_size - 1) / self->group_size);

  for (guint i = 0; i < FL_N_FUSIONS; i++)
    self->results[i] = g_malloc_n (self->count, fl_element_size (self->element));
  for (guint i = 0; i < 2; i++)
    self->bounds[i] = g_malloc_n (self->count, fl_element_size (self->element));
  self->bits_lost = g_malloc (self->count);
  fl_parallel_for (self->count, TASK_CELLS, evaluate_cells, self);
  return TRUE;
}

static void
clear (FlSimulation *simulation)
{
  Precision *self = (Precision *) simulation;

  for (guint i = 0; i < FL_N_FUSIONS; i++)
    g_free (self->results[i]);
  g_free (self->bounds[0]);
  g_free (self->bounds[1]);
  g_free (self->bits_lost);
}

static void
plan (FlSimulation *simulation, FlStep *step)
{
  const Precision *self = (Precision *) simulation;
  FlLaunch *launch = fl_step_add_launch (step, "great_circle", self->count, self->group_size);

  fl_launch_add_input (launch, FACTORS);
  fl_launch_add_output (launch, TERMS);
  fl_launch_add_output (launch, STAMPS);
  fl_launch_add_uint (launch, self->count);
  fl_launch_add_uint (launch, fl_step_stamp (step));
  fl_step_add_output (step, (FlOutput){ TERMS, .poisoned = TRUE, .shown = TRUE,
                                        .allowance = self->allowance,
                                        .owners = { FL_OWNER_CELL, 0, { self->group_size } } });
  fl_step_add_output (step, (FlOutput){ STAMPS, .poisoned = TRUE });
}

static void
reference (const FlSimulation *simulation, const FlStep *step, const FlReferenceBuffer *buffers)
{
  const Precision *self = (const Precision *) simulation;
  gsize size_bytes = self->count * fl_element_size (self->element);
  FlFusion asked = simulation->config.values[CONTRACTION] == EXPLICIT ? FL_FIRST_FUSED : FL_UNFUSED;

  memcpy (buffers[TERMS].expected, self->results[asked], size_bytes);
  for (guint i = 0; i < 2 && self->allowance != FL_ALLOWANCE_NONE; i++)
    memcpy (buffers[TERMS].permitted[i],
            self->allowance == FL_ALLOWANCE_BOUNDS ? self->bounds[i]
                                                   : self->results[FL_FIRST_FUSED + i],
            size_bytes);
  fl_expect_stamps (simulation, step, buffers, STAMPS);
}

/* A bit for each fusion that gives the cell's value. */
static guint
find_fusions (const Precision *self, const void *terms, gsize cell)
{
  guint64 value = fl_element_load (self->element, terms, cell);
  guint fusions = 0;

  for (guint i = 0; i < FL_N_FUSIONS; i++)
    fusions |= (value == fl_element_load (self->element, self->results[i], cell)) << i;
  return fusions;
}

static guint
classify (guint fusions)
{
  if (fusions == 0)
    return NONE_MATCHES;
  return fusions == (1 << FL_N_FUSIONS) - 1 ? ALL_AGREE : (guint) g_bit_nth_lsf (fusions, -1);
}

typedef struct {
  const Precision *self;
  const void *terms;
  guint32 *pixels;
} Painting;

/* The hue says what matches, and the brightness how many bits cancel. */
static void
paint_cells (gsize begin, gsize end, gpointer data)
{
  const Painting *job = data;
  guint most_lost = (guint) (job->self->decades * log2 (10));

  for (gsize cell = begin; cell < end; cell++) {
    guint match = classify (find_fusions (job->self, job->terms, cell));
    guint lost = job->self->bits_lost[cell] / BITS_PER_BAND * BITS_PER_BAND;
    guint brightness = MIN (50 + 226 * lost / most_lost, 256);

    job->pixels[cell] = fl_colour_mix (0x0b0e1a, key[match].colour, brightness);
  }
}

static void
paint (const FlSimulation *simulation, const FlShown *shown, guint32 *pixels)
{
  Painting job = { (const Precision *) simulation, shown->values[0], pixels };

  fl_parallel_for (job.self->count, (gsize) 2 * TASK_CELLS, paint_cells, &job);
}

/* With every digit that the type holds. */
static char *
format_number (const Precision *self, double value)
{
  const char *format = self->element == FL_ELEMENT_DOUBLE ? "%.18e" : "%.8e";
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  return g_strdup (g_ascii_formatd (digits, sizeof digits, format, value));
}

static char *
format_cell (const Precision *self, const void *plane, gsize cell)
{
  guint64 bits = fl_element_load (self->element, plane, cell);

  return format_number (self, fl_element_to_double (self->element, bits));
}

static char *
describe_cancellation (const Precision *self, gsize cell)
{
  guint bits = self->bits_lost[cell];

  return g_strdup_printf (
      ngettext ("Cancellation costs %u bit.", "Cancellation costs %u bits.", bits), bits);
}

static char *
explain_cell (const FlSimulation *simulation, const FlShown *shown, gsize cell)
{
  static const char *const matches[N_MATCHES] = {
    [FL_UNFUSED] = N_ ("This is the value with nothing fused."),
    [FL_FIRST_FUSED] = N_ ("This is the value with the first product fused."),
    [FL_SECOND_FUSED] = N_ ("This is the value with the second product fused."),
    [ALL_AGREE] = N_ ("All three roundings give this value."),
    [NONE_MATCHES] = N_ ("None of the three roundings gives this value."),
  };
  const Precision *self = (const Precision *) simulation;
  guint match = classify (find_fusions (self, shown->values[0], cell));
  g_autofree char *cancellation = describe_cancellation (self, cell);
  g_autofree char *digits =
      format_number (self, (double) fl_great_circle_truth (pair_at (self, cell)));
  g_autofree char *truth = g_strdup_printf (_ ("In higher precision it is %s."), digits);

  return g_strjoin (" ", _ (matches[match]), cancellation, truth, NULL);
}

/* The one fusion that gives every cell, or NONE_MATCHES. */
static guint
find_common_fusion (const Precision *self, const void *terms)
{
  guint common = (1 << FL_N_FUSIONS) - 1;

  for (gsize cell = 0; cell < self->count && common != 0; cell++)
    common &= find_fusions (self, terms, cell);
  return common == 0 ? NONE_MATCHES : (guint) g_bit_nth_lsf (common, -1);
}

static void
add_paragraph (GArray *paragraphs, const char *title, const char *text, const char *code)
{
  FlParagraph paragraph = { .title = g_strdup (title),
                            .text = g_strdup (text),
                            .code = g_strdup (code) };

  g_array_append_val (paragraphs, paragraph);
}

static void
explain_example (const Precision *self, const void *terms, GArray *paragraphs)
{
  g_autofree char *actual = format_cell (self, terms, self->known_cell);
  g_autofree char *unfused = format_cell (self, self->results[FL_UNFUSED], self->known_cell);
  g_autofree char *numbers = g_strjoin ("\n", actual, unfused, NULL);
  g_autofree char *cancellation = describe_cancellation (self, self->known_cell);
  g_autofree char *text =
      g_strjoin (" ", cancellation, _ ("The device’s value, and below it the unfused one:"), NULL);

  add_paragraph (paragraphs, _ ("The example"), text, numbers);
}

static void
explain (const FlSimulation *simulation, const FlShown *shown, GArray *paragraphs)
{
  static const char *const fusions[N_MATCHES] = {
    [FL_UNFUSED] = N_ ("The device rounds every product, as the CPU does."),
    [FL_FIRST_FUSED] = N_ ("The device fuses the first product with the subtraction, which OpenCL "
                           "permits."),
    [FL_SECOND_FUSED] = N_ ("The device fuses the second product with the subtraction, which "
                            "OpenCL permits."),
    [NONE_MATCHES] = N_ ("The device follows no one of the three roundings throughout."),
  };
  const Precision *self = (const Precision *) simulation;
  const gint64 *values = simulation->config.values;
  guint fusion = find_common_fusion (self, shown->values[0]);

  add_paragraph (paragraphs, NULL, _ (fusions[fusion]),
                 "cos x1 · sin x2 −\nsin x1 · cos x2 · cos Δy");
  if (self->known_cell < self->count)
    explain_example (self, shown->values[0], paragraphs);
  if (fusion != FL_UNFUSED && values[CONTRACTION] != EXPLICIT)
    add_paragraph (paragraphs, _ ("For the CPU’s digits"),
                   values[FAST_MATHS] ? _ ("Build without fast maths, and add this line:")
                                      : _ ("Add this line to the kernel:"),
                   "#pragma OPENCL FP_CONTRACT OFF");
  add_paragraph (paragraphs, _ ("For the right digits"), _ ("Use a formula that does not cancel:"),
                 "sin (x2 − x1) + 2 · sin x1 ·\ncos x2 · sin² (Δy / 2)");
}

const FlScenarioType fl_precision_scenario = {
  .workload = {
  FL_SCENARIO_PROPERTIES,
  .id = "precision",
  .title = N_ ("Precision"),
  .summary = N_ ("Why the digits differ: which rounding of one formula the device follows"),
  .hint = N_ ("Each brighter band loses 4 more bits"),
  .default_size = { 256, 256 },
  .max_side = 2048,
  .sizes = { { 64, 64 }, { 256, 256 }, { 1024, 1024 } },
  .n_parameters = G_N_ELEMENTS (parameters),
  .parameters = parameters,
  .short_run_frames = 20,
  .device_bytes_per_pixel = 48,
  .key = key,
  .instance_size = sizeof (Precision),
  .prepare = prepare,
  .clear = clear,
  .paint = paint,
  .explain = explain,
  .explain_cell = explain_cell,
  },
  .plan = plan,
  .reference = reference,
};
