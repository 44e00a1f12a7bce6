/* The frame loop on a real device, for every scenario. */
#include "fl-buffer-frame.h"
#include "fl-camera.h"
#include "fl-cell.h"
#include "fl-device-list.h"
#include "fl-freeze.h"
#include "fl-history.h"
#include "fl-run.h"
#include "fl-scene.h"

static FlDeviceList *devices;

static FlRun *
start_with (const char *id, const char *size, const char *setting, FlPlant plant)
{
  char *settings[] = { (char *) setting, NULL };
  FlRunOptions options = { .plant = plant, .timeout_seconds = 120 };
  g_autoptr (GError) error = NULL;
  FlDeviceInfo *device;
  FlRun *run;

  if (devices == NULL)
    devices = fl_device_list_probe (NULL, options.timeout_seconds, NULL);
  device = fl_device_list_choose (devices, "pocl", &error);
  g_assert_no_error (error);
  g_assert_true (fl_config_parse (&options.config, id, size, settings, NULL));
  run = fl_run_new (device, &options, NULL, &error);
  g_assert_no_error (error);
  return run;
}

static FlRun *
start (const char *id, const char *size, FlPlant plant)
{
  return start_with (id, size, NULL, plant);
}

static FlFrame *
advance (FlRun *run, guint frames)
{
  g_autoptr (GError) error = NULL;
  FlFrame *frame = NULL;

  while (frames-- > 0) {
    g_clear_pointer (&frame, fl_frame_unref);
    frame = fl_run_advance (run, FL_PACE_STEADY, &error);
    g_assert_no_error (error);
  }
  return frame;
}

typedef struct {
  guint64 count;
  guint left, right, top, bottom;
  guint64 flipped_bits;
} Damage;

static Damage
survey (const FlDiff *diff, FlPlant plant)
{
  Damage damage = { .left = G_MAXUINT, .top = G_MAXUINT };

  FL_DIFF_FOREACH (cell, diff, FL_GRADE_WRONG) {
    guint x = cell % diff->buffer->width, y = cell / diff->buffer->width;
    gsize index = cell * diff->buffer->channels;
    guint64 actual = fl_diff_load (diff, diff->actual, index);
    guint64 flipped = actual ^ fl_diff_load (diff, diff->expected, index);

    damage = (Damage){ damage.count + 1,    MIN (damage.left, x),   MAX (damage.right, x),
                       MIN (damage.top, y), MAX (damage.bottom, y), damage.flipped_bits | flipped };
    g_assert_true (plant != FL_PLANT_STRIPE || x % 16 == 3);
    g_assert_true (plant != FL_PLANT_STUCK_BIT || (actual & flipped) != 0);
  }
  return damage;
}

static void
assert_damage_fits (const FlFrame *frame, FlPlant plant, gboolean exact)
{
  const FlDiff *diff = &fl_frame_get_main_check (frame)->diff;
  guint width = diff->buffer->width, height = diff->buffer->height;
  Damage damage = survey (diff, plant);

  g_assert_cmpuint (damage.count, >, 0);
  g_assert_cmpuint (damage.count, ==, frame->cells_wrong);
  if (plant == FL_PLANT_STRIPE) {
    g_assert_cmpuint (damage.count, ==, (guint64) (width + 12) / 16 * height);
  } else if (plant == FL_PLANT_NOISE) {
    g_assert_cmpuint (damage.right - damage.left, <=, width / 3);
    g_assert_cmpuint (damage.bottom - damage.top, <=, height / 3);
    g_assert_cmpfloat_with_epsilon ((double) damage.count / (width * height / 9.0), 0.125, 0.05);
  } else if (plant == FL_PLANT_BITFLIP) {
    g_assert_cmpuint (damage.count, ==, 1);
    g_assert_true (!exact || damage.flipped_bits == 1);
  } else {
    g_assert_cmpuint (damage.bottom - damage.top, <=, height / 8);
    g_assert_true (!exact || __builtin_popcountll (damage.flipped_bits) == 1);
  }
}

/* One run takes each fault in turn, and must be whole again after each. */
static void
test_planted_faults (gconstpointer data)
{
  const char *scenario = data;
  /* A fault must exceed the allowance, where there is one, and so takes more than one bit. */
  gboolean exact = !g_str_equal (scenario, "precision");
  g_autoptr (FlRun) run = start (scenario, "150x96", FL_PLANT_NONE);
  g_autoptr (FlRun) undisturbed = start (scenario, "150x96", FL_PLANT_NONE);

  for (FlPlant plant = FL_PLANT_STRIPE; plant <= FL_PLANT_STUCK_BIT; plant++) {
    g_autoptr (FlFrame) bad = NULL, good = NULL, twin = NULL;

    fl_run_set_plant (run, plant);
    bad = advance (run, 3);
    assert_damage_fits (bad, plant, exact);
    g_assert_cmpuint (bad->totals.first_bad_frame, ==, bad->number - 2);

    fl_run_set_plant (run, FL_PLANT_NONE);
    good = advance (run, 8);
    twin = advance (undisturbed, 11);
    g_assert_cmpuint (good->totals.cells_wrong, ==, 0);
    g_assert_true (g_bytes_equal (fl_frame_get_main_check (good)->diff.actual,
                                  fl_frame_get_main_check (twin)->diff.actual));
  }
}

static void
test_pool_stops_growing (gconstpointer data)
{
  g_autoptr (FlRun) run = start (data, "150x96", FL_PLANT_NONE);
  gsize size_bytes;

  fl_frame_unref (advance (run, 70));
  size_bytes = fl_run_get_pool_size (run);
  fl_frame_unref (advance (run, 200));
  g_assert_cmpuint (fl_run_get_pool_size (run), ==, size_bytes);
}

static GBytes *
random_bytes (GRand *random, gsize size_bytes)
{
  guint8 *bytes = g_malloc (size_bytes);

  for (gsize i = 0; i < size_bytes; i++)
    bytes[i] = g_rand_int_range (random, 0, 4) == 0 ? 0xff : g_rand_int (random);
  return g_bytes_new_take (bytes, size_bytes);
}

/* A broken device may send anything, and every scale must still paint it. */
static void
test_painting_accepts_any_bits (gconstpointer data)
{
  g_autoptr (FlRun) run = start (data, "150x96", FL_PLANT_NONE);
  g_autoptr (FlFrame) frame = advance (run, 2);
  g_autoptr (GRand) random = g_rand_new_with_seed (6);
  g_autoptr (FlPool) pool = fl_pool_new ();
  g_autoptr (FlPicture) sound = fl_heatmap_paint (frame, &(FlHeatmapOptions){ 0 }, TRUE, pool);

  for (guint i = 0; i < frame->checks->len; i++) {
    FlDiff *diff = &g_array_index (frame->checks, FlCheck, i).diff;

    fl_diff_clear (diff);
    *diff = (FlDiff){ diff->buffer, random_bytes (random, fl_buffer_size (diff->buffer)),
                      random_bytes (random, fl_buffer_size (diff->buffer)) };
    fl_diff_compute (diff, pool);
    frame->cells_wrong += diff->cells_wrong;
  }
  for (FlScale scale = 0; fl_scale_choices[scale].id != NULL; scale++) {
    FlHeatmapOptions options = { scale };
    g_autoptr (FlPicture) picture = fl_heatmap_paint (frame, &options, TRUE, pool);
    FlCell cell = fl_cell_at_pixel (frame, &options, (FlPixel){ 149, 95 });

    g_assert_true (picture->has_wrong);
    g_assert_false (g_bytes_equal (picture->device, sound->device));
    g_assert_cmpuint (cell.index, <, fl_buffer_cells (cell.check->diff.buffer));
  }
}

static guint
kind_near (const FlFrame *frame, guint x, guint y)
{
  const guint32 *status = fl_frame_get_shown (frame, TRUE).values[1];

  return status[2 * y * fl_frame_get_main_check (frame)->diff.buffer->width + 2 * x] % 4;
}

static void
test_explosion_clicks_and_refills (void)
{
  enum {
    RESTING,
    WAVE,
    CLOUD
  };
  g_autoptr (FlRun) run = start ("explosion", "100x100", FL_PLANT_NONE);
  g_autoptr (FlFrame) first = advance (run, 1);
  g_autoptr (FlFrame) clicked = NULL, spent = NULL, refilled = NULL;

  g_assert_cmpuint (kind_near (first, 50, 76), ==, CLOUD);
  g_assert_cmpuint (kind_near (first, 20, 20), ==, RESTING);
  fl_run_point (run, FL_POINTER_PRESS, (FlPixel){ 20, 20 });
  clicked = advance (run, 2); /* Frame 2 was on its way already. */
  g_assert_cmpuint (kind_near (clicked, 20, 20), ==, CLOUD);

  spent = advance (run, 900);
  refilled = advance (run, 1);
  g_assert_cmpuint (kind_near (spent, 20, 20), !=, RESTING);
  g_assert_cmpuint (kind_near (refilled, 20, 20), ==, RESTING);
  g_assert_cmpuint (kind_near (refilled, 50, 76), ==, CLOUD);
  g_assert_cmpuint (refilled->totals.cells_wrong, ==, 0);
}

static void
test_dragging_adds_heat (void)
{
  g_autoptr (FlRun) run = start ("heat", "128x128", FL_PLANT_NONE);
  g_autoptr (FlFrame) before = advance (run, 1);
  g_autoptr (FlFrame) after = NULL;
  gsize cell = 64 * 128 + 3;

  fl_run_point (run, FL_POINTER_PRESS, (FlPixel){ 3, 64 });
  after = advance (run, 4);
  g_assert_cmpfloat (((const float *) fl_frame_get_shown (after, TRUE).values[0])[cell], >,
                     ((const float *) fl_frame_get_shown (before, TRUE).values[0])[cell] + 200);
  g_assert_cmpuint (after->totals.cells_wrong, ==, 0);
}

/* No frame keeps the pivots, yet they can be looked at, and are in the frozen case. */
static void
test_constants_are_made_on_demand (void)
{
  g_autoptr (FlRun) run = start ("heat", "40x30", FL_PLANT_NONE);
  g_autoptr (FlRun) dividing = start_with ("heat", "40x30", "pivots=device", FL_PLANT_NONE);
  g_autoptr (FlFrame) frame = advance (run, 2);
  g_autoptr (FlFrame) divided = advance (dividing, 2);
  g_autoptr (FlTest) frozen = fl_frame_freeze (frame);
  g_autoptr (FlTest) right = fl_frame_freeze (divided);
  int index = fl_case_find_buffer (frame->work, "column_pivots");
  g_autoptr (FlFrame) shown = fl_buffer_frame_new_before (frame, index, NULL);
  g_autoptr (FlFrame) shown_again = fl_buffer_frame_new_before (frame, index, shown);
  GBytes *pivots = right->results[fl_case_find_buffer (right->work, "column_pivots")].recorded;
  const FlBuffer *kept =
      fl_case_buffer (frozen->work, fl_case_find_buffer (frozen->work, "column_pivots"));

  g_assert_null (fl_case_buffer (frame->work, index)->contents);
  g_assert_true (g_bytes_equal (kept->contents, pivots));
  g_assert_true (g_bytes_equal (fl_frame_check (shown, 0)->diff.actual, pivots));
  g_assert_true (fl_frame_check (shown_again, 0)->diff.actual ==
                 fl_frame_check (shown, 0)->diff.actual);
  g_assert_cmpint (fl_case_find_buffer (frozen->work, "row_pivots"), <, 0);
}

/* Seven fields: two each of the latest frame and the next, and a step's output, input and pivots.
 * Stamps and the constants of a byte a cell take less than one more. */
static void
test_heat_takes_few_blocks (void)
{
  const gsize field_bytes = sizeof (float) * 512 * 512;
  g_autoptr (FlRun) run = start ("heat", "512x512", FL_PLANT_NONE);
  g_autoptr (FlFrame) latest = NULL;

  for (int i = 0; i < 70; i++) {
    FlFrame *next = advance (run, 1);

    g_clear_pointer (&latest, fl_frame_unref);
    latest = next;
  }
  g_assert_cmpuint (latest->totals.cells_wrong, ==, 0);
  g_assert_cmpuint (fl_run_get_pool_size (run), <, 8 * field_bytes);
}

static gpointer
return_block (gpointer block)
{
  g_bytes_unref (block);
  return NULL;
}

static void
test_pool_waits_for_room (void)
{
  g_autoptr (FlPool) pool = fl_pool_new ();
  G_GNUC_UNUSED g_autoptr (GBytes) kept = fl_pool_take (pool, 100, NULL);
  GBytes *lent = fl_pool_take (pool, 100, NULL);
  GThread *borrower;

  g_bytes_unref (fl_pool_take (pool, 200, NULL));
  g_assert_true (fl_pool_wait_for_room (pool, 100, 3, 0));
  g_assert_false (fl_pool_wait_for_room (pool, 100, 2, 1000));
  borrower = g_thread_new ("borrower", return_block, lent);
  g_assert_true (fl_pool_wait_for_room (pool, 100, 2, G_TIME_SPAN_HOUR));
  g_thread_join (borrower);
}

static cairo_surface_t *
draw_frame (const FlFrame *frame, const FlViewport *viewport, gboolean is_sampled)
{
  const FlHeatmapOptions options = { 0 };
  g_autoptr (FlPool) pool = fl_pool_new ();
  g_autoptr (FlPicture) picture = fl_heatmap_mark (frame, &options, pool);
  cairo_surface_t *target =
      cairo_image_surface_create (CAIRO_FORMAT_RGB24, viewport->width, viewport->height);

  if (is_sampled) {
    picture->sampling = fl_scene_choose_sampling (frame, viewport);
    g_assert_cmpuint (picture->sampling.columns, <, picture->width / 2);
  }
  fl_heatmap_colour (picture, frame, &options, FALSE, pool);
  fl_view_draw (target, picture, FL_VIEW_OVERLAY, FL_DEFAULT_STRENGTH, viewport, TRUE);
  cairo_surface_flush (target);
  return target;
}

/* The share of pixels whose green differs by more than blending explains. */
static double
compare_with_whole (const FlFrame *frame, const FlCamera *camera)
{
  FlViewport viewport = fl_camera_get_viewport (camera);
  g_autoptr (cairo_surface_t) whole = draw_frame (frame, &viewport, FALSE);
  g_autoptr (cairo_surface_t) sampled = draw_frame (frame, &viewport, TRUE);
  int pixels = camera->width * camera->height, count = 0;

  for (int i = 0; i < pixels; i++)
    count += ABS (cairo_image_surface_get_data (whole)[4 * i + 1] -
                  cairo_image_surface_get_data (sampled)[4 * i + 1]) > 8;
  return (double) count / pixels;
}

static void
test_only_what_shows_is_painted (void)
{
  g_autoptr (FlRun) run = start ("heat", "701x533", FL_PLANT_BITFLIP);
  g_autoptr (FlFrame) frame = advance (run, 1);
  g_autoptr (GRand) random = g_rand_new_with_seed (8);
  FlCamera camera = { 701, 533, 200, 150, 14 };

  g_assert_cmpfloat (compare_with_whole (frame, &camera), <, 0.04);
  for (int i = 0; i < 20; i++) {
    camera.zoom = i % 2 ? g_rand_int_range (random, 1, 9) : g_rand_double_range (random, 0.7, 3);
    camera.centre_x = g_rand_double_range (random, 0, 701);
    camera.centre_y = g_rand_double_range (random, 0, 533);
    g_assert_cmpfloat (compare_with_whole (frame, &camera), ==, 0);
  }
}

static void
test_memory_exercises_every_bit (void)
{
  g_autoptr (FlRun) run = start ("memory", "16x4", FL_PLANT_NONE);
  guint32 ever_set[64] = { 0 }, ever_clear[64] = { 0 }, last[64] = { 0 };

  for (int i = 0; i < 256; i++) {
    g_autoptr (FlFrame) frame = advance (run, 1);
    const guint32 *values = fl_frame_get_shown (frame, TRUE).values[0];

    for (int cell = 0; cell < 64; cell++) {
      g_assert_cmpuint (values[cell], !=, last[cell]);
      ever_set[cell] |= last[cell] = values[cell];
      ever_clear[cell] |= ~values[cell];
    }
  }
  for (int cell = 0; cell < 64; cell++)
    g_assert_cmphex (ever_set[cell] & ever_clear[cell], ==, G_MAXUINT32);
}

static void
test_history_keeps_the_first_and_the_latest (void)
{
  g_autoptr (FlRun) run = start ("memory", "1024x1024", FL_PLANT_BITFLIP);
  FlHistory history = { 0 };
  gsize size_bytes = 0;

  for (int i = 0; i < 300; i++) {
    g_autoptr (FlFrame) frame = advance (run, 1);

    fl_history_add (&history, frame);
  }
  for (guint i = 0; i < history.timeline.n_kept; i++)
    size_bytes += fl_frame_get_size (fl_history_find (&history, history.timeline.kept[i]));
  g_assert_cmpuint (size_bytes, <=, 96 << 20);
  g_assert_nonnull (fl_history_find (&history, 1));
  g_assert_nonnull (fl_history_find (&history, 300));
  g_assert_null (fl_history_find (&history, 150));
  g_assert_cmpuint (history.timeline.frames_per_bin, ==, 2);
  g_assert_cmpuint (history.timeline.worst[149], ==, 1);
  g_assert_cmpuint (fl_timeline_find_nearest (&history.timeline, 100), ==, 1);
  fl_history_clear (&history);
}

static void
add_for_each_scenario (const char *name, GTestDataFunc test)
{
  static const char *const scenarios[] = { "explosion", "heat",   "memory",
                                           "branches",  "matmul", "precision" };

  for (guint i = 0; i < G_N_ELEMENTS (scenarios); i++) {
    g_autofree char *path = g_strdup_printf ("/run/%s/%s", name, scenarios[i]);

    g_test_add_data_func (path, scenarios[i], test);
  }
}

int
main (int argc, char **argv)
{
  int status;

  g_test_init (&argc, &argv, NULL);
  add_for_each_scenario ("planted-faults", test_planted_faults);
  add_for_each_scenario ("pool-stops-growing", test_pool_stops_growing);
  add_for_each_scenario ("painting-accepts-any-bits", test_painting_accepts_any_bits);
  g_test_add_func ("/run/explosion-clicks-and-refills", test_explosion_clicks_and_refills);
  g_test_add_func ("/run/dragging-adds-heat", test_dragging_adds_heat);
  g_test_add_func ("/run/constants-are-made-on-demand", test_constants_are_made_on_demand);
  g_test_add_func ("/run/heat-takes-few-blocks", test_heat_takes_few_blocks);
  g_test_add_func ("/run/pool-waits-for-room", test_pool_waits_for_room);
  g_test_add_func ("/run/only-what-shows-is-painted", test_only_what_shows_is_painted);
  g_test_add_func ("/run/memory-exercises-every-bit", test_memory_exercises_every_bit);
  g_test_add_func ("/run/history", test_history_keeps_the_first_and_the_latest);
  status = g_test_run ();
  g_clear_pointer (&devices, fl_device_list_unref);
  return status;
}
