#include "fl-camera.h"
#include "fl-palette.h"

static FlPicture *
picture_with_one_mark (guint side, guint x, guint y, guint8 background_mark)
{
  gsize count = (gsize) side * side;
  FlPicture *picture = fl_picture_new (side, side);
  guint8 *marks = memset (g_malloc (count), background_mark, count);

  marks[(gsize) y * side + x] = FL_MARK_WRONG;
  picture->marks = g_bytes_new_take (marks, count);
  picture->device = g_bytes_new_take (memset (g_malloc (4 * count), 0x40, 4 * count), 4 * count);
  picture->has_wrong = TRUE;
  return picture;
}

static guint
count_fault_pixels (const FlPicture *picture, FlView view, const FlCamera *camera,
                    gboolean with_markers)
{
  g_autoptr (cairo_surface_t) target =
      cairo_image_surface_create (CAIRO_FORMAT_RGB24, camera->width, camera->height);
  FlViewport viewport = fl_camera_get_viewport (camera);
  const guint32 *pixels;
  guint count = 0;

  fl_view_draw (target, picture, view, FL_DEFAULT_STRENGTH, &viewport, with_markers);
  cairo_surface_flush (target);
  pixels = (const guint32 *) cairo_image_surface_get_data (target);
  for (int i = 0; i < camera->width * camera->height; i++)
    count += (pixels[i] | FL_OPAQUE) == fl_picture_get_mark_colours (picture)[FL_MARK_WRONG];
  return count;
}

/* Wherever it lies and however small the window, also among cells that are merely rounded. */
static void
test_lone_cell_survives_zooming_out (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (5);

  for (guint round = 0; round < 24; round++) {
    guint x = round < 4 ? round % 2 * 2047 : (guint) g_rand_int_range (random, 0, 2048);
    guint y = round < 4 ? round / 2 * 2047 : (guint) g_rand_int_range (random, 0, 2048);
    g_autoptr (FlPicture) picture = picture_with_one_mark (2048, x, y, round % 3 == 0);
    FlCamera camera = { 2048, 2048, g_rand_int_range (random, 200, 1200),
                        g_rand_int_range (random, 200, 900), 14 };

    g_assert_cmpuint (count_fault_pixels (picture, FL_VIEW_DIFF, &camera, FALSE), ==, 1);
    g_assert_cmpuint (count_fault_pixels (picture, FL_VIEW_OVERLAY, &camera, TRUE), >, 20);
    g_assert_cmpuint (count_fault_pixels (picture, FL_VIEW_DEVICE, &camera, TRUE), ==, 0);
  }
}

static void
test_cells_are_crisp (void)
{
  g_autoptr (FlPicture) picture = picture_with_one_mark (64, 32, 32, FL_MARK_NONE);
  FlCamera camera = { 64, 64, 300, 300, 0, 20, 32, 32 };

  g_assert_cmpuint (count_fault_pixels (picture, FL_VIEW_OVERLAY, &camera, TRUE), ==, 400);
}

static void
test_photograph_shows_when_all_is_wrong (void)
{
  g_autoptr (FlPicture) picture = picture_with_one_mark (64, 0, 0, FL_MARK_WRONG);
  FlCamera camera = { 64, 64, 64, 64, 0, 1, 32, 32 };
  FlViewport viewport = fl_camera_get_viewport (&camera);
  g_autoptr (cairo_surface_t) target = cairo_image_surface_create (CAIRO_FORMAT_RGB24, 64, 64);
  const guint32 *pixels = (const guint32 *) cairo_image_surface_get_data (target);
  guint32 *colours = (guint32 *) g_bytes_get_data (picture->device, NULL);

  g_assert_cmpuint (count_fault_pixels (picture, FL_VIEW_OVERLAY, &camera, FALSE), ==, 4096);
  picture->may_be_photograph = TRUE;
  colours[0] = 0xffffffff;
  fl_view_draw (target, picture, FL_VIEW_OVERLAY, FL_DEFAULT_STRENGTH, &viewport, FALSE);
  g_assert_cmpint ((int) (pixels[0] >> 8 & 0xff) - (int) (pixels[1] >> 8 & 0xff), >, 80);
  /* The grey is still tinted, and the diff keeps its full colours. */
  g_assert_cmpint ((int) (pixels[1] >> 16 & 0xff) - (int) (pixels[1] >> 8 & 0xff), >, 60);
  g_assert_cmpuint (count_fault_pixels (picture, FL_VIEW_DIFF, &camera, FALSE), ==, 4096);
}

static void
test_zoom_keeps_cell_under_pointer (void)
{
  FlCamera camera = { 512, 512, 600, 600, 14 };
  guint x, y, zoomed_x, zoomed_y;

  g_assert_false (fl_camera_find_cell (&camera, 3, 300, &x, &y));
  g_assert_true (fl_camera_find_cell (&camera, 200, 410, &x, &y));
  for (int i = 0; i < 12; i++)
    fl_camera_zoom (&camera, 1.25, 200, 410);
  g_assert_true (fl_camera_find_cell (&camera, 200, 410, &zoomed_x, &zoomed_y));
  g_assert_cmpuint (zoomed_x, ==, x);
  g_assert_cmpuint (zoomed_y, ==, y);

  fl_camera_pan (&camera, 1e6, 1e6);
  g_assert_cmpint (fl_camera_get_viewport (&camera).left, ==, 14);
}

static void
test_sampling_meets_every_stripe (void)
{
  for (int cells_per_pixel = 1; cells_per_pixel <= 32; cells_per_pixel++) {
    FlViewport viewport = { .zoom = 1.0 / cells_per_pixel, .width = 100, .height = 100 };
    FlSampling sampling = fl_viewport_choose_sampling (&viewport, 4096, 4096);
    guint lanes = 0;

    for (guint i = 0; i < sampling.columns; i++)
      lanes |= 1u << (sampling.left + i * sampling.step) % 16;
    g_assert_cmphex (lanes, ==, 0xffff);
    g_assert_cmpuint (sampling.step, <=, cells_per_pixel);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/view/lone-cell-survives-zooming-out", test_lone_cell_survives_zooming_out);
  g_test_add_func ("/view/cells-are-crisp", test_cells_are_crisp);
  g_test_add_func ("/view/photograph-shows-when-all-is-wrong",
                   test_photograph_shows_when_all_is_wrong);
  g_test_add_func ("/view/zoom-keeps-cell-under-pointer", test_zoom_keeps_cell_under_pointer);
  g_test_add_func ("/view/sampling-meets-every-stripe", test_sampling_meets_every_stripe);
  return g_test_run ();
}
