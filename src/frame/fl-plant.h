/* Planted faults: real damage on the device, done by one more launch. Any thread may call these
 * functions, on a case or a launch that is its own. */
#pragma once

#include "fl-simulation.h"

#define FL_STRIPE_PERIOD 16
#define FL_STRIPE_OFFSET 3

typedef enum {
  FL_PLANT_NONE,
  FL_PLANT_STRIPE,    /* Every 16th column, from column 3. */
  FL_PLANT_NOISE,     /* Random bits of random cells, in a third of the width and of the height. */
  FL_PLANT_BITFLIP,   /* One low bit of one cell. */
  FL_PLANT_STUCK_BIT, /* One bit held at 1, in an eighth of the rows. */
  FL_PLANT_RACE,      /* The launches again, without their barriers. */
} FlPlant;

/* Indexed by FlPlant. */
extern const FlChoice fl_plant_choices[];

/* For use in a sentence. In English it is the id. */
const char *fl_plant_get_name (FlPlant plant);

/* The fault that a frozen case brings with it. One that is not named is taken for noise. */
FlPlant fl_plant_of_case (const FlCase *work);

/* Makes @launch damage the first shown output of @step. The seed picks the place. */
void fl_plant_plan (FlPlant plant, const FlSimulation *simulation, const FlStep *step,
                    FlLaunch *launch);

/* Adds a launch that damages the first output of a case. FALSE if it has none. The launch is of
 * FL_PROGRAM_PLANTED, which the caller must build from plant.cl. */
gboolean fl_case_plant (FlCase *work, FlPlant plant, guint32 seed, guint64 frame);

/* Makes a case with planted launches complete in itself, and labels it with @plant unless that is
 * FL_PLANT_NONE. The planting kernel is appended to the first program if that is a single source,
 * and otherwise becomes a program of its own. */
void fl_plant_embed (FlCase *work, FlPlant plant);

/* The arguments of the kernel in plant.cl, which explains them. */
typedef struct {
  guint32 region[4];
  guint32 column_step;
  guint64 flipped;
  guint64 stuck;
  guint64 maybe_flipped;
  guint32 seed;
} FlDamage;

/* The damage is to one number of each cell: its first field, or its first colour. */
void fl_damage_plan (const FlDamage *self, const FlBuffer *buffer, guint buffer_number,
                     guint group_size, FlLaunch *launch);
