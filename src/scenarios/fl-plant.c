#include "fl-plant.h"

#include "fl-hash.h"

#include <glib/gi18n.h>

const FlChoice fl_plant_choices[] = {
  [FL_PLANT_NONE] = { "none", N_ ("None") },
  [FL_PLANT_STRIPE] = { "stripe", N_ ("Stripe") },
  [FL_PLANT_NOISE] = { "noise", N_ ("Noise") },
  [FL_PLANT_BITFLIP] = { "bitflip", N_ ("Bit flip") },
  [FL_PLANT_STUCK_BIT] = { "stuck-bit", N_ ("Stuck bit") },
  [FL_PLANT_RACE] = { "race", N_ ("Race") },
  { NULL },
};

gboolean
fl_plant_suits (FlPlant plant, const FlScenario *scenario)
{
  return plant != FL_PLANT_RACE || (scenario != NULL && scenario->racy_kernel != NULL);
}

gboolean
fl_plant_parse (const char *text, const FlScenario *scenario, FlPlant *plant, GError **error)
{
  FlParameter parameter = { "--plant", .kind = FL_PARAMETER_CHOICE, .choices = fl_plant_choices };
  gint64 value;

  if (!fl_parameter_parse (&parameter, text, &value, error))
    return FALSE;
  if (!fl_plant_suits (value, scenario))
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("A race can be planted only where work-items share data, as in matmul."));
  *plant = value;
  return TRUE;
}

FlPlant
fl_plant_of_case (const FlCase *work)
{
  int named = work->planted != NULL ? fl_choices_find (fl_plant_choices, work->planted) : -1;

  for (guint i = 0; i < work->launches->len; i++)
    if (fl_case_launch (work, i)->planted)
      return named > FL_PLANT_NONE ? named : FL_PLANT_NOISE;
  return FL_PLANT_NONE;
}

/* A bit that shows in the picture and lies beyond any allowance, yet keeps a float finite. */
static guint64
visible_bit (FlElement element)
{
  if (fl_element_is_float (element))
    return (guint64) 1 << (element == FL_ELEMENT_FLOAT ? 22 : 51);
  return (guint64) 1 << (8 * fl_element_size (element) - 2);
}

/* A start for @length cells, away from the edges where there is room. */
static guint
place (guint side, guint length, guint32 dice)
{
  guint slack = side - length;

  return slack / 4 + dice % (slack / 2 + 1);
}

static FlDamage
choose_damage (FlPlant plant, const FlBuffer *buffer, const FlOutput *output, guint32 seed,
               guint64 frame)
{
  guint64 bit = visible_bit (buffer->element);
  FlDamage damage = { .region = { 0, 0, buffer->width, buffer->height }, .column_step = 1 };

  switch (plant) {
  case FL_PLANT_STRIPE:
    damage.region[0] = MIN (FL_STRIPE_OFFSET, buffer->width - 1);
    damage.region[2] = (buffer->width - damage.region[0] + FL_STRIPE_PERIOD - 1) / FL_STRIPE_PERIOD;
    damage.column_step = FL_STRIPE_PERIOD;
    damage.flipped = bit | bit << 1;
    return damage;
  case FL_PLANT_NOISE:
    damage.region[2] = (buffer->width + 2) / 3;
    damage.region[3] = (buffer->height + 2) / 3;
    damage.flipped = bit;
    damage.maybe_flipped = 4 * bit - 1;
    damage.seed = fl_hash ((guint32) frame ^ fl_hash (seed)) | 1;
    break;
  case FL_PLANT_BITFLIP:
    damage.region[2] = damage.region[3] = 1;
    damage.flipped = output->allowance == FL_ALLOWANCE_NONE ? 1 : bit;
    break;
  default:
    damage.region[3] = (buffer->height + 7) / 8;
    damage.stuck = bit >> 2;
  }
  damage.region[0] = place (buffer->width, damage.region[2], fl_hash (seed * 2 + 1));
  damage.region[1] = place (buffer->height, damage.region[3], fl_hash (seed * 2 + 2));
  return damage;
}

void
fl_plant_plan (FlPlant plant, const FlSimulation *simulation, const FlStep *step, FlLaunch *launch)
{
  const FlOutput *output = &g_array_index (step->outputs, FlOutput, 0);
  const FlBuffer *buffer;
  FlDamage damage;

  while (!output->shown)
    output++;
  buffer = fl_case_buffer (simulation->work, output->buffer);
  damage = choose_damage (plant, buffer, output, simulation->config.seed, step->frame);

  fl_damage_plan (&damage, buffer, output->buffer, fl_step_launch (step, 0)->local_size[0], launch);
}

void
fl_case_plant (FlCase *work, FlPlant plant, guint32 seed, guint64 frame)
{
  FlOutput output = { 0 };
  FlDamage damage;

  while (fl_case_buffer (work, output.buffer)->use != FL_USE_OUTPUT)
    output.buffer++;
  output.allowance = fl_case_buffer (work, output.buffer)->allowance;
  damage = choose_damage (plant, fl_case_buffer (work, output.buffer), &output, seed, frame);
  fl_damage_plan (&damage, fl_case_buffer (work, output.buffer), output.buffer, 0,
                  fl_case_add_launch (work, ""));
}

void
fl_damage_plan (const FlDamage *self, const FlBuffer *buffer, guint buffer_number, guint group_size,
                FlLaunch *launch)
{
  fl_launch_reset (launch, "planted_fault", (guint64) self->region[2] * self->region[3],
                   group_size);
  launch->program = FL_PROGRAM_PLANTED;
  launch->planted = TRUE;
  fl_launch_add_output (launch, buffer_number);
  fl_launch_add_uint (launch, buffer->width);
  fl_launch_add_uint (launch, fl_buffer_cell_size (buffer));
  fl_launch_add_uint (launch, fl_element_size (buffer->element));
  fl_launch_add_value (launch, self->region, sizeof self->region);
  fl_launch_add_uint (launch, self->column_step);
  fl_launch_add_value (launch, &self->flipped, sizeof self->flipped);
  fl_launch_add_value (launch, &self->stuck, sizeof self->stuck);
  fl_launch_add_value (launch, &self->maybe_flipped, sizeof self->maybe_flipped);
  fl_launch_add_uint (launch, self->seed);
}
