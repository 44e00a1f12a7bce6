#include "fl-heat-confirm.h"
#include "fl-heat-plate.h"
#include "fl-heat-reference.h"

#include <math.h>

#define WIDTH 61
#define HEIGHT 43
#define CELLS ((gsize) WIDTH * HEIGHT)

typedef struct {
  guint8 links[2][CELLS];
  float pivots[2][CELLS];
  FlSweep sweeps[2];
  float temperatures[CELLS];
} Plate;

/* It loses no heat to the air. */
static Plate *
plate_new (guint8 *conductivity, float conductance)
{
  Plate *self = g_new0 (Plate, 1);
  FlPlate materials = { WIDTH, HEIGHT, conductivity };

  for (int i = 0; i < 2; i++) {
    fl_plate_fill_links (&materials, i == 0, self->links[i]);
    self->sweeps[i] = (FlSweep){ WIDTH, HEIGHT, i == 0, self->links[i], conductance, 1, 0 };
    fl_sweep_eliminate (&self->sweeps[i], 0, self->pivots[i]);
  }
  return self;
}

static void
conduct (Plate *self, int frames)
{
  float between[CELLS];

  while (frames-- > 0) {
    fl_sweep_solve (&self->sweeps[0], self->pivots[0], NULL, self->temperatures, between);
    fl_sweep_solve (&self->sweeps[1], self->pivots[1], NULL, between, self->temperatures);
  }
}

static double
mode_at (gsize cell)
{
  gsize x = cell % WIDTH, y = cell / WIDTH;

  return sin (G_PI * 2 * ((double) x + 0.5) / WIDTH + G_PI / 2) *
         sin (G_PI * ((double) y + 0.5) / HEIGHT + G_PI / 2);
}

/* Between insulated edges, a sine mode keeps its shape and decays as exp (-k q² t). */
static void
test_sine_mode_decays (void)
{
  const double conductance = 0.25, frames = 200;
  const double qx = 2 * G_PI / WIDTH, qy = G_PI / HEIGHT;
  double analytic = exp (-conductance * (qx * qx + qy * qy) * frames);
  double discrete = pow ((1 + 4 * conductance * pow (sin (qx / 2), 2)) *
                             (1 + 4 * conductance * pow (sin (qy / 2), 2)),
                         -frames);
  guint8 conductivity[CELLS];
  g_autofree Plate *plate = plate_new (memset (conductivity, 1, CELLS), (float) conductance);

  for (gsize cell = 0; cell < CELLS; cell++)
    plate->temperatures[cell] = (float) (100 + 50 * mode_at (cell));
  conduct (plate, (int) frames);

  g_assert_cmpfloat (analytic, <, 0.5);
  for (gsize cell = 0; cell < CELLS; cell++) {
    g_assert_cmpfloat_with_epsilon (plate->temperatures[cell], 100 + 50 * analytic * mode_at (cell),
                                    0.05);
    g_assert_cmpfloat_with_epsilon (plate->temperatures[cell], 100 + 50 * discrete * mode_at (cell),
                                    0.005);
  }
}

static Plate *
random_plate_with_wall (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (3);
  guint8 conductivity[CELLS];
  Plate *plate;

  for (gsize cell = 0; cell < CELLS; cell++)
    conductivity[cell] = cell % WIDTH == 20 ? 0 : g_rand_int_range (random, 0, 256);
  plate = plate_new (conductivity, 0.05f);
  for (gsize cell = 0; cell < CELLS; cell++)
    plate->temperatures[cell] =
        (float) g_rand_double_range (random, 20, cell % WIDTH < 20 ? 900 : 30);
  return plate;
}

static double
energy_on_side (const Plate *plate, gboolean left)
{
  double energy = 0;

  for (gsize cell = 0; cell < CELLS; cell++)
    energy += (cell % WIDTH < 20) == left ? plate->temperatures[cell] : 0;
  return energy;
}

static void
test_energy_is_conserved (void)
{
  g_autofree Plate *plate = random_plate_with_wall ();
  double left = energy_on_side (plate, TRUE), right = energy_on_side (plate, FALSE);

  conduct (plate, 50);
  g_assert_cmpfloat_with_epsilon (energy_on_side (plate, TRUE) / left, 1, 2e-5);
  g_assert_cmpfloat_with_epsilon (energy_on_side (plate, FALSE) / right, 1, 2e-5);
  g_assert_cmpfloat_with_epsilon (plate->temperatures[5 * WIDTH + 5], left / (20 * HEIGHT), 40);
}

/* A device whose every division is off by up to 2 ULP from the rounded result, so by up to 2.5
 * from the true one, stays within the bounds; and those are no wider than a part in 10,000. */
static void
test_bounds_hold (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (4);
  g_autofree Plate *plate = random_plate_with_wall ();
  const FlSweep *sweep = &plate->sweeps[0];
  float pivots[CELLS], bounds[2][CELLS], result[CELLS];

  for (int side = 0; side < 2; side++) {
    fl_sweep_eliminate (sweep, 2 * side - 1, pivots);
    fl_sweep_solve (sweep, pivots, NULL, plate->temperatures, bounds[side]);
  }
  for (int round = 0; round < 20; round++) {
    for (gsize cell = 0; cell < CELLS; cell++) {
      float behind = cell > 0 ? (float) sweep->links[cell - 1] * sweep->conductance : 0;
      int error = round < 2 ? 4 * round - 2 : g_rand_int_range (random, -2, 3);

      pivots[cell] = 1 / (1 + behind + (float) sweep->links[cell] * sweep->conductance -
                          behind * behind * (cell > 0 ? pivots[cell - 1] : 0));
      for (int i = 0; i < ABS (error); i++)
        pivots[cell] = nextafterf (pivots[cell], error > 0 ? 2 : 0);
    }
    fl_sweep_solve (sweep, pivots, NULL, plate->temperatures, result);
    for (gsize cell = 0; cell < CELLS; cell++) {
      g_assert_true (bounds[0][cell] <= result[cell] && result[cell] <= bounds[1][cell]);
      g_assert_cmpfloat (bounds[1][cell] / bounds[0][cell], <, 1.0001);
    }
  }
}

static void
flip_bit (float *value, guint bit)
{
  guint32 bits;

  memcpy (&bits, value, sizeof bits);
  bits ^= 1u << bit;
  memcpy (value, &bits, sizeof bits);
}

/* Every cell of a small plate; of a larger one, the edges of tiles, strips and tasks. */
static gboolean
is_worth_flipping (const FlSweep *sweep, gsize cell)
{
  gsize x = cell % sweep->width, y = cell / sweep->width;
  gboolean is_edge_column = (x + 1) % 16 < 2 || x + 1 == sweep->width;
  gboolean is_edge_row = (y + 1) % 32 < 2 || y + 1 == sweep->height;

  return sweep->width * sweep->height < 1000 || (is_edge_column && is_edge_row);
}

static void
assert_only_the_solution_is_confirmed (GRand *random, guint width, guint height,
                                       gboolean along_rows)
{
  gsize cells = (gsize) width * height;
  g_autofree guint8 *conductivity = g_malloc (cells);
  g_autofree guint8 *links = g_malloc (cells);
  g_autofree guint8 *heaters = g_malloc (cells);
  g_autofree float *pivots = g_new (float, cells);
  g_autofree float *before = g_new (float, cells);
  g_autofree float *after = g_new (float, cells);
  FlSweep sweep = { width, height, along_rows, links, 0.7f, 1.002f, 0.04f };
  FlHeating flames = { heaters, 0.2f, { { (float) width - 2, 1, 0.01f, 130 }, { 0, 0, 0.1f, 9 } } };
  const FlHeating *heating = along_rows ? &flames : NULL;

  for (gsize cell = 0; cell < cells; cell++) {
    conductivity[cell] = MAX (g_rand_int_range (random, -30, 256), 0);
    heaters[cell] = g_rand_int (random);
    before[cell] = (float) g_rand_double_range (random, 20, 900);
  }
  fl_plate_fill_links (&(FlPlate){ width, height, conductivity }, along_rows, links);
  fl_sweep_eliminate (&sweep, 0, pivots);
  fl_sweep_solve (&sweep, pivots, heating, before, after);
  g_assert_true (fl_sweep_confirm (&sweep, heating, before, after));

  for (gsize cell = 0; cell < cells; cell++) {
    guint bit = g_rand_boolean (random) ? 0 : g_rand_int_range (random, 0, 32);

    if (!is_worth_flipping (&sweep, cell))
      continue;
    flip_bit (&after[cell], bit);
    g_assert_false (fl_sweep_confirm (&sweep, heating, before, after));
    flip_bit (&after[cell], bit);
  }

  /* Each cell then agrees with its neighbour, as a line that was computed from other input does. */
  before[cells / 2] += 1000;
  g_assert_false (fl_sweep_confirm (&sweep, heating, before, after));
  /* A NaN passes from cell to cell unchanged, so only the end of a line gives it away. */
  for (gsize cell = 0; cell < cells; cell++)
    after[cell] = NAN;
  g_assert_false (fl_sweep_confirm (&sweep, heating, before, after));
}

static void
test_only_the_solution_is_confirmed (void)
{
  static const guint sizes[][2] = { { 1, 1 },  { 1, 19 },  { 19, 1 },  { 8, 8 },
                                    { 23, 9 }, { 256, 3 }, { 257, 3 }, { 523, 67 } };
  g_autoptr (GRand) random = g_rand_new_with_seed (7);

  for (guint i = 0; i < G_N_ELEMENTS (sizes); i++) {
    assert_only_the_solution_is_confirmed (random, sizes[i][0], sizes[i][1], TRUE);
    assert_only_the_solution_is_confirmed (random, sizes[i][0], sizes[i][1], FALSE);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/heat/sine-mode-decays", test_sine_mode_decays);
  g_test_add_func ("/heat/energy-is-conserved", test_energy_is_conserved);
  g_test_add_func ("/heat/bounds-hold", test_bounds_hold);
  g_test_add_func ("/heat/only-the-solution-is-confirmed", test_only_the_solution_is_confirmed);
  return g_test_run ();
}
