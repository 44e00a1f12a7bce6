#include "fl-element.h"
#include "fl-explosion-reference.h"

#include <math.h>

#define SIDE 240 /* Sites; the air is 120 pixels a side. */
#define COUNT ((gsize) SIDE * SIDE)
#define SITE(column, row) ((row) *SIDE + (column))

typedef struct {
  FlMotion motion[COUNT], old_motion[COUNT];
  guint32 status[COUNT], old_status[COUNT], claims[COUNT];
  FlCloudFlow flows[FL_CLOUD_AGES];
  FlAirStep step;
} Air;

static void
begin_step (Air *air)
{
  memcpy (air->old_motion, air->motion, sizeof air->motion);
  memcpy (air->old_status, air->status, sizeof air->status);
  air->step.stamp++;
}

static void
detonate (Air *air, float x, float y, gboolean refill)
{
  begin_step (air);
  fl_air_detonate (&air->step, (FlBlast){ x, y, 1, 0.6f }, refill);
}

static void
advance (Air *air)
{
  begin_step (air);
  fl_air_advance (&air->step, air->flows, air->claims);
}

static Air *
still_air_new (void)
{
  Air *air = g_new0 (Air, 1);

  air->step =
      (FlAirStep){ SIDE, SIDE, 1, 0, air->old_motion, air->old_status, air->motion, air->status };
  fl_cloud_flows_fill (air->flows, 1);
  detonate (air, -1000, -1000, TRUE);
  return air;
}

static void
put_wave (Air *air, guint id, FlMotion motion)
{
  air->motion[id] = motion;
  air->status[id] = FL_PARTICLE_WAVE;
}

static void
test_blast (void)
{
  g_autofree Air *air = still_air_new ();

  detonate (air, 60, 60, FALSE);
  for (gsize id = 0; id < COUNT; id++) {
    FlMotion motion = air->motion[id];
    double distance = hypotf (motion.x - 60, motion.y - 60);

    g_assert_cmpuint (FL_STATUS_KIND (air->status[id]), ==,
                      distance < 37    ? FL_PARTICLE_CLOUD
                      : distance <= 50 ? FL_PARTICLE_WAVE
                                       : FL_PARTICLE_RESTING);
    if (FL_STATUS_KIND (air->status[id]) != FL_PARTICLE_WAVE)
      continue;
    g_assert_cmpfloat_with_epsilon (hypotf (motion.vx, motion.vy), 0.6, 1e-5);
    g_assert_cmpfloat ((motion.vx * (motion.x - 60) + motion.vy * (motion.y - 60)) / distance, >,
                       0.598);
  }
}

static void
test_cloud_rises (void)
{
  g_autofree Air *air = still_air_new ();
  double mean_y = 0, count = 0;

  g_assert_cmpfloat (air->flows[0].rise, ==, 0.0125f);
  g_assert_cmpfloat_with_epsilon (air->flows[100].rise, 0.0125 * pow (1.01, 100), 1e-8);
  g_assert_cmpfloat (air->flows[400].rise, ==, 0.4f);

  detonate (air, 60, 80, FALSE);
  for (int i = 0; i < 250; i++)
    advance (air);
  for (gsize id = 0; id < COUNT; id++)
    if (FL_STATUS_KIND (air->status[id]) == FL_PARTICLE_CLOUD) {
      g_assert_cmpfloat_with_epsilon (air->motion[id].vy, 80 - 1.25 * (pow (1.01, 250) - 1), 0.01);
      mean_y += air->motion[id].y;
      count++;
    }
  g_assert_cmpfloat (mean_y / count, <, 73);
}

static void
test_lowest_id_wakes (void)
{
  g_autofree Air *air = still_air_new ();
  guint site = SITE (100, 100); /* At 50.25, 50.25. */

  put_wave (air, 9, (FlMotion){ 50.25f, 49.7f, 0, 0.5f });
  put_wave (air, 5, (FlMotion){ 49.65f, 50.25f, 0.5f, 0 });
  put_wave (air, 2, (FlMotion){ 49.6f, 50.25f, 0.5f, 0 }); /* Ends 0.15 px short. */
  advance (air);

  g_assert_cmpuint (air->claims[site], ==, 5);
  g_assert_cmpuint (FL_STATUS_KIND (air->status[site]), ==, FL_PARTICLE_WAVE);
  g_assert_cmpfloat (air->motion[site].vx, ==, 0.5f * 0.99999f * 0.99f);
  g_assert_cmpfloat (air->motion[site].vy, ==, 0);
  g_assert_cmpfloat (air->motion[5].vx, ==, 0.5f * 0.99999f * 0.99f);
  g_assert_cmpfloat (air->motion[9].vy, ==, 0.5f * 0.99999f);
  g_assert_cmpfloat (air->motion[2].vx, ==, 0.5f * 0.99999f);
  g_assert_cmpuint (air->claims[site - 1], ==, FL_POISON);
}

static void
test_ground_and_edges (void)
{
  g_autofree Air *air = still_air_new ();

  put_wave (air, 0, (FlMotion){ 30.2f, 119.9f, 0.3f, 0.4f });
  put_wave (air, 1, (FlMotion){ 0.1f, 50, -0.6f, 0 });
  advance (air);
  g_assert_cmpfloat_with_epsilon (air->motion[0].y, 119.7, 1e-4);
  g_assert_cmpfloat_with_epsilon (air->motion[0].vx, 0.45, 1e-4);
  g_assert_cmpfloat_with_epsilon (air->motion[0].vy, -0.6, 1e-4);
  g_assert_cmpuint (FL_STATUS_KIND (air->status[1]), ==, FL_PARTICLE_DEAD);

  detonate (air, -1000, -1000, FALSE);
  g_assert_cmpuint (FL_STATUS_KIND (air->status[0]), ==, FL_PARTICLE_WAVE);
  g_assert_cmpuint (FL_STATUS_KIND (air->status[1]), ==, FL_PARTICLE_RESTING);
  g_assert_cmpfloat (air->motion[1].x, ==, 0.75f);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/explosion/blast", test_blast);
  g_test_add_func ("/explosion/cloud-rises", test_cloud_rises);
  g_test_add_func ("/explosion/lowest-id-wakes", test_lowest_id_wakes);
  g_test_add_func ("/explosion/ground-and-edges", test_ground_and_edges);
  return g_test_run ();
}
