#include "fl-plant.h"

#include "fl-component.h"
#include "fl-hash.h"
#include "fl-kernels.h"
#include "fl-source-words.h"

#include <glib/gi18n.h>

/* The kernel is built later than the workload's, so its own limit is not known. No device's is as
 * low as this. */
#define MAX_GROUP_SIZE 8

const FlChoice fl_plant_choices[] = {
  [FL_PLANT_NONE] = { "none", N_ ("None") },
  [FL_PLANT_STRIPE] = { "stripe", N_ ("Stripe") },
  [FL_PLANT_NOISE] = { "noise", N_ ("Noise") },
  [FL_PLANT_BITFLIP] = { "bitflip", N_ ("Bit flip") },
  [FL_PLANT_STUCK_BIT] = { "stuck-bit", N_ ("Stuck bit") },
  [FL_PLANT_RACE] = { "race", N_ ("Race") },
  { NULL },
};

const char *
fl_plant_get_name (FlPlant plant)
{
  switch (plant) {
  case FL_PLANT_STRIPE:
    return C_ ("planted fault", "stripe");
  case FL_PLANT_NOISE:
    return C_ ("planted fault", "noise");
  case FL_PLANT_BITFLIP:
    return C_ ("planted fault", "bitflip");
  case FL_PLANT_STUCK_BIT:
    return C_ ("planted fault", "stuck-bit");
  case FL_PLANT_RACE:
    return C_ ("planted fault", "race");
  default:
    return fl_plant_choices[plant].id;
  }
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

/* Alpha does not show in a picture, and an x means nothing. */
static FlComponent
choose_component (const FlBuffer *buffer)
{
  const char *channels = fl_buffer_is_image (buffer) ? buffer->image.format.order->channels : "";
  gsize first_colour = strspn (channels, "ax");

  return fl_buffer_get_component (buffer, channels[first_colour] != '\0' ? first_colour : 0);
}

/* A bit that shows in the picture and lies beyond any allowance, yet keeps a float finite. */
static guint64
visible_bit (FlComponent component)
{
  guint bits = component.bits > 0 ? component.bits : 8 * fl_element_size (component.element);

  switch (component.element) {
  case FL_ELEMENT_HALF:
    return 1 << 9;
  case FL_ELEMENT_FLOAT:
    return 1 << 22;
  case FL_ELEMENT_DOUBLE:
    return (guint64) 1 << 51;
  default:
    return (guint64) 1 << (component.shift + bits - 2);
  }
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
  FlComponent component = choose_component (buffer);
  guint64 bit = visible_bit (component);
  guint width = buffer->width - buffer->image.unused_columns;
  /* Writing to an image may legally round either way. */
  gboolean lowest_bit_counts =
      output->allowance == FL_ALLOWANCE_NONE && !fl_buffer_is_image (buffer);
  FlDamage damage = { .region = { 0, 0, width, buffer->height }, .column_step = 1 };

  switch (plant) {
  case FL_PLANT_STRIPE:
    damage.region[0] = MIN (FL_STRIPE_OFFSET, width - 1);
    damage.region[2] = (width - damage.region[0] + FL_STRIPE_PERIOD - 1) / FL_STRIPE_PERIOD;
    damage.column_step = FL_STRIPE_PERIOD;
    damage.flipped = bit | bit << 1;
    return damage;
  case FL_PLANT_NOISE:
    damage.region[2] = (width + 2) / 3;
    damage.region[3] = (buffer->height + 2) / 3;
    damage.flipped = bit;
    damage.maybe_flipped = 4 * bit - 1;
    damage.seed = fl_hash ((guint32) frame ^ fl_hash (seed)) | 1;
    break;
  case FL_PLANT_BITFLIP:
    damage.region[2] = 1;
    damage.region[3] = 1;
    damage.flipped = lowest_bit_counts ? 1 : bit;
    break;
  default:
    damage.region[3] = (buffer->height + 7) / 8;
    /* A packed channel may have only five bits. */
    damage.stuck = component.bits > 0 ? bit : bit >> 2;
  }
  damage.region[0] = place (width, damage.region[2], fl_hash (seed * 2 + 1));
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

gboolean
fl_case_plant (FlCase *work, FlPlant plant, guint32 seed, guint64 frame)
{
  for (guint i = 0; i < work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (work, i);
    FlOutput output = { .buffer = i, .allowance = buffer->allowance };
    FlDamage damage;

    if (buffer->use != FL_USE_OUTPUT)
      continue;
    damage = choose_damage (plant, buffer, &output, seed, frame);
    fl_damage_plan (&damage, buffer, i, 0, fl_case_add_launch (work, ""));
    return TRUE;
  }
  g_debug ("The case has no output to plant a fault in");
  return FALSE;
}

/* Returns the index of the program that holds the kernel. */
static guint
add_planting_kernel (FlCase *work)
{
  FlProgram *first = fl_case_program (work, 0);
  g_autofree char *kernel = fl_kernel_source ("plant");
  FlProgram *own;

  for (guint i = 0; i < work->programs->len; i++) {
    const FlProgram *program = fl_case_program (work, i);

    if (program->spirv == NULL &&
        fl_source_mentions (fl_program_source (program, 0)->text, "planted_dice", NULL))
      return i;
  }
  if (first->spirv == NULL && !fl_program_is_linked (first)) {
    FlSource *source = fl_program_source (first, 0);

    fl_text_take (&source->text, g_strconcat (source->text, "\n", kernel, NULL));
    return 0;
  }
  own = fl_program_new ("planted_fault", kernel);
  fl_text_take (&fl_program_source (own, 0)->name, g_strdup ("plant.cl"));
  g_ptr_array_add (work->programs, own);
  return work->programs->len - 1;
}

void
fl_plant_embed (FlCase *work, FlPlant plant)
{
  for (guint i = 0; i < work->launches->len; i++) {
    FlLaunch *launch = fl_case_launch (work, i);

    if (launch->program == FL_PROGRAM_PLANTED)
      launch->program = add_planting_kernel (work);
  }
  if (plant != FL_PLANT_NONE)
    fl_text_take (&work->planted, g_strdup (fl_plant_choices[plant].id));
}

void
fl_damage_plan (const FlDamage *self, const FlBuffer *buffer, guint buffer_number, guint group_size,
                FlLaunch *launch)
{
  FlComponent component = choose_component (buffer);
  guint cell_bytes = fl_buffer_cell_size (buffer);
  /* The kernel damages the start of a cell, and saved cases hold copies of it. To reach further in,
   * it is told that each byte is a cell. */
  guint scale = component.offset_bytes > 0 ? cell_bytes : 1;
  guint32 region[4];

  memcpy (region, self->region, sizeof region);
  region[0] = region[0] * scale + component.offset_bytes;

  fl_launch_reset (launch, "planted_fault", (guint64) region[2] * region[3],
                   MIN (group_size, MAX_GROUP_SIZE));
  launch->program = FL_PROGRAM_PLANTED;
  launch->planted = TRUE;
  fl_launch_add_output (launch, buffer_number);
  fl_launch_add_uint (launch, buffer->width * scale);
  fl_launch_add_uint (launch, cell_bytes / scale);
  fl_launch_add_uint (launch, fl_element_size (component.element));
  fl_launch_add_value (launch, region, sizeof region);
  fl_launch_add_uint (launch, self->column_step * scale);
  fl_launch_add_value (launch, &self->flipped, sizeof self->flipped);
  fl_launch_add_value (launch, &self->stuck, sizeof self->stuck);
  fl_launch_add_value (launch, &self->maybe_flipped, sizeof self->maybe_flipped);
  fl_launch_add_uint (launch, self->seed);
}
