/* Planted faults: real damage on the device, done by one more launch. */
#pragma once

#include "fl-scenario.h"

typedef enum {
  FL_PLANT_NONE,
  FL_PLANT_STRIPE,    /* Every 16th column, from column 3. */
  FL_PLANT_NOISE,     /* Random bits of random cells, in a third of the width and of the height. */
  FL_PLANT_BITFLIP,   /* One low bit of one cell. */
  FL_PLANT_STUCK_BIT, /* One bit held at 1, in an eighth of the rows. */
} FlPlant;

/* Indexed by FlPlant. */
extern const FlChoice fl_plant_choices[];

gboolean fl_plant_parse (const char *text, FlPlant *plant, GError **error);

/* Makes @launch damage the first shown output of @step. The seed picks the place. */
void fl_plant_plan (FlPlant plant, const FlSimulation *simulation, const FlStep *step,
                    FlLaunch *launch);
