#include "fl-vram-workload.h"

#include "fl-freeze.h"
#include "fl-hash.h"
#include "fl-host.h"
#include "fl-memtest-report.h"
#include "fl-memtest.h"
#include "fl-palette.h"
#include "fl-text.h"

#include <glib/gi18n.h>
#include <math.h>

/* The rest is left to the desktop. */
#define DISCRETE_SHARE 0.85

/* Asked for more than it has, a driver may move buffers to the host instead of refusing. */
#define GREATEST_SHARE 0.98

/* Where the device's memory is the computer's. */
#define SHARED_SHARE 0.25
#define GREATEST_SHARED_SHARE 0.75
#define MAX_AUTOMATIC_SHARED_BYTES 0x1p31

/* The amount that a simulator gets through. */
#define SMALL_BYTES (256 << 10)

/* The side of the buffer in a frozen frame. */
#define MEMORY_ROW_WORDS 512

static const FlChoice loads[] = {
  [FL_LOAD_STEADY] = { "steady", N_ ("Steady") },
  [FL_LOAD_PAUSES] = { "pauses", N_ ("With pauses") },
  [FL_LOAD_RAMPS] = { "ramps", N_ ("Ramped") },
  { NULL },
};

static const FlParameter parameters[] = {
  [FL_VRAM_AMOUNT] = { "amount", N_ ("Amount"),
                       N_ ("How much to test: a size such as 4G, a share of the device, or auto"),
                       FL_PARAMETER_AMOUNT },
  [FL_VRAM_PATTERN] = { "pattern", N_ ("Test pattern"), N_ ("What is written and checked"),
                        FL_PARAMETER_CHOICE, FL_TEST_ALL, .choices = fl_memory_tests },
  [FL_VRAM_LOAD] = { "load", N_ ("Load"), N_ ("Some faults come only while the load changes"),
                     FL_PARAMETER_CHOICE, FL_LOAD_STEADY, .choices = loads },
};

static guint64
choose_amount (gint64 setting, const FlDeviceInfo *device)
{
  double memory = (double) device->memory_bytes, host = (double) fl_host_available_bytes ();
  double amount;

  if (setting > 0)
    amount = (double) setting;
  else if (setting < 0)
    amount = memory * (double) -setting / 100;
  else if (device->shares_host_memory)
    amount = MIN (SHARED_SHARE * MIN (memory, host), MAX_AUTOMATIC_SHARED_BYTES);
  else
    amount = DISCRETE_SHARE * memory;
  /* Linux grants more than it has, and ends some process when that is touched. */
  if (device->shares_host_memory)
    amount = MIN (amount, GREATEST_SHARED_SHARE * host);
  amount = MIN (amount, GREATEST_SHARE * memory);
  return (guint64) (amount / FL_VRAM_GRANULE_BYTES) * FL_VRAM_GRANULE_BYTES;
}

static gboolean
prepare (FlSimulation *simulation, const FlDeviceInfo *device, GError **error)
{
  FlVram *self = (FlVram *) simulation;
  gboolean processor = device->type == FL_DEVICE_CPU;
  guint lanes = processor ? 16 : 4, run = processor ? 64 : 4;

  simulation->picture_width = FL_MAP_COLUMNS;
  simulation->picture_height = FL_MAP_ROWS;
  self->wanted_bytes = choose_amount (simulation->config.values[FL_VRAM_AMOUNT], device);
  self->vector_bytes = lanes * sizeof (guint32);
  self->item_bytes = run * self->vector_bytes;
  self->group_size = fl_simulation_fit_group (simulation, device,
                                              MIN (FL_VRAM_GRANULE_BYTES / self->item_bytes, 256));
  fl_case_add_option (simulation->work, "-DLANES=%u -DRUN=%u -DGROUP=%u -DSLOTS=%u%s", lanes, run,
                      self->group_size, FL_TILE_SLOTS, processor ? " -DCONTIGUOUS" : "");
  fl_case_add_buffer (simulation->work, "wrong_words", FL_ELEMENT_UINT, 1, FL_MAP_COLUMNS,
                      FL_MAP_ROWS);
  fl_case_add_buffer (simulation->work, "covered", FL_ELEMENT_UCHAR, 1, FL_MAP_COLUMNS,
                      FL_MAP_ROWS);
  return TRUE;
}

static guint32
colour_of_tile (const FlMapNotes *notes, guint tile, gboolean covered)
{
  guint grain = fl_hash (tile) % 26;
  float behind = (notes->glow_tile - (float) tile) * (notes->backwards ? -1.0f : 1.0f) /
                 (float) notes->tiles_used;
  float glow = 1 - (behind - floorf (behind));

  if (tile >= notes->tiles_used)
    return FL_OPAQUE | 0x1a1b22;
  if (!covered)
    return fl_colour_mix (0x2a2d39, 0x5a6078, grain);
  return fl_colour_mix (fl_colour_mix (0x11584f, 0x2ea68a, 3 * grain), 0x7df0c8,
                        fl_palette_index (190 * powf (glow, 7), 256));
}

static void
paint (const FlSimulation *simulation, const FlShown *shown, guint32 *pixels)
{
  const guint32 *wrong_words = shown->values[0];
  const guint8 *covered = shown->values[1];
  FlMapNotes notes;

  memcpy (&notes, shown->notes, sizeof notes);
  for (guint tile = 0; tile < FL_MAP_TILES; tile++)
    pixels[tile] =
        wrong_words[tile] > 0 ? FL_OPAQUE | 0xf2f3f7 : colour_of_tile (&notes, tile, covered[tile]);
}

static void
add_memory_test (FlTest *test, const FlFrame *frame, const FlMemtestReport *report)
{
  FlCase *work = test->work;
  const FlVram *vram = (const FlVram *) frame->simulation;
  FlWordPattern pattern =
      fl_word_pattern_new (report->test, report->passes, 0, vram->simulation.config.seed);
  FlBuffer *memory =
      fl_case_add_buffer (work, "memory", FL_ELEMENT_UINT, 1, MEMORY_ROW_WORDS, MEMORY_ROW_WORDS);
  FlLaunch *launch = fl_case_add_launch (work, "");

  fl_word_pattern_fill (pattern, 0, fl_buffer_cells (memory), fl_buffer_define (memory));
  test->results[work->buffers->len - 1].expected = g_steal_pointer (&memory->contents);
  memory->use = FL_USE_OUTPUT;

  fl_launch_reset (launch, "write_pattern", fl_buffer_size (memory) / vram->item_bytes,
                   vram->group_size);
  fl_launch_add_output (launch, work->buffers->len - 1);
  fl_launch_add_uint (launch, 0);
  fl_launch_add_uint (launch, FALSE);
  fl_launch_add_value (launch, &pattern, sizeof pattern);
  if (frame->totals.plant != FL_PLANT_NONE)
    fl_case_plant (work, frame->totals.plant, vram->simulation.config.seed, frame->number);
}

/* A small case that writes the pattern of that frame. */
static FlTest *
freeze (const FlFrame *frame)
{
  const FlMemtestReport *report = fl_memtest_report_of_frame (frame);
  /* A frame from a recording has no report, and its case is frozen already. */
  g_autoptr (FlCase) work = fl_case_copy (report != NULL ? frame->simulation->work : frame->work);
  FlTest *test = fl_test_new (work);

  if (report != NULL)
    add_memory_test (test, frame, report);
  fl_frame_name_test (frame, test);
  fl_test_drop_unused_buffers (test);
  return test;
}

static void
make_small (FlConfig *config)
{
  config->values[FL_VRAM_AMOUNT] = SMALL_BYTES;
}

static void
add_run_members (const FlConfig *config, const FlTotals *totals, GVariantBuilder *members)
{
  fl_config_add_members (config, members);
  fl_members_add_count (members, "bytes_tested", totals->bytes_tested);
  fl_members_add_count (members, "bytes_moved", totals->bytes_moved);
}

static void
record (const FlFrame *frame, GVariantBuilder *members)
{
  FlMapNotes notes;

  memcpy (&notes, frame->notes, sizeof notes);
  fl_members_add_count (members, "tiles", notes.tiles_used);
}

static gboolean
reopen (FlFrame *frame, GVariant *members, FlTest *test)
{
  FlMapNotes notes = { .glow_tile = -(float) FL_MAP_TILES };
  guint64 tiles = 0;

  g_variant_lookup (members, "tiles", "t", &tiles);
  notes.tiles_used = MIN (tiles, FL_MAP_TILES);
  memcpy (frame->notes, &notes, sizeof notes);
  return fl_frame_shows_buffers (frame, frame->simulation->work->buffers);
}

/* A recording keeps only the map, whose cells are tiles. */
static char *
describe_wrong_cells (guint64 count)
{
  g_autofree char *tiles = fl_format_count (count);

  return g_strdup_printf (
      ngettext ("Memory errors in %s tile", "Memory errors in %s tiles", fl_plural (count)), tiles);
}

/* All patterns in rotation; then, each on its own, those that run at the speed of the bus. */
static void
add_bench_configs (const FlWorkload *workload, const FlDeviceInfo *device, GArray *configs)
{
  FlConfig config;

  fl_config_init (&config, workload);
  for (FlMemoryTest test = FL_TEST_ALL; test <= FL_TEST_WALKING; test++) {
    config.values[FL_VRAM_PATTERN] = test;
    g_array_append_val (configs, config);
  }
}

static const FlWorkloadFuncs funcs = {
  .start = fl_memtest_new,
  .freeze = freeze,
  .make_small = make_small,
  .add_run_members = add_run_members,
  .record = record,
  .reopen = reopen,
  .describe_wrong_cells = describe_wrong_cells,
};

const FlWorkload fl_vram_workload = {
  .id = "vram",
  .title = N_ ("Card memory"),
  .summary = N_ ("Tests the whole of the device’s memory at the full speed of its bus"),
  .hint = N_ ("Click a tile to see its errors"),
  .funcs = &funcs,
  .n_parameters = G_N_ELEMENTS (parameters),
  .parameters = parameters,
  .add_bench_configs = add_bench_configs,
  .has_own_reference = TRUE,
  .tests_memory = TRUE,
  .is_unpaced = TRUE,
  .is_stress_test = TRUE,
  .warning_title = N_ ("Test the Device’s Memory"),
  .warning = N_ ("This takes most of a card’s memory and keeps its bus fully busy. Other programs "
                 "may slow down or run out of memory, so save your work first."),
  .instance_size = sizeof (FlVram),
  .prepare = prepare,
  .tiled = TRUE,
  .paint = paint,
};

void
fl_vram_config_init (FlConfig *self, gint64 amount)
{
  fl_config_init (self, &fl_vram_workload);
  self->values[FL_VRAM_AMOUNT] = amount;
}
