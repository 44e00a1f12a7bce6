#include "fl-guess-sizes.h"

#include "fl-code.h"

/* A work-group is usually as large as the tile that it shares, less any halo. */
static guint
find_tile_side (const FlSignature *signature, guint most, guint fallback)
{
  guint side = signature->hints.tile_side;

  return side > 0 ? MIN (1u << g_bit_nth_msf (side, -1), most) : fallback;
}

static gboolean
takes_side (const FlSignature *signature)
{
  for (guint i = 0; i < signature->slots->len; i++) {
    const FlSlot *slot = fl_signature_slot (signature, i);

    if (slot->kind == FL_SLOT_VALUE && fl_code_matches (slot->name, FL_SIDE_NAMES))
      return TRUE;
  }
  return FALSE;
}

static void
set_sizes (FlLaunch *launch, guint dimensions, guint global_side, guint local_side)
{
  launch->dimensions = dimensions;
  for (guint i = 0; i < 3; i++) {
    launch->global_size[i] = i < dimensions ? global_side : 0;
    launch->local_size[i] = i < dimensions ? local_side : 0;
  }
}

static void
guess_one_dimension (const FlSignature *signature, FlLaunch *launch)
{
  guint tile = find_tile_side (signature, 256, 64);

  set_sizes (launch, 1, FL_GUESSED_CELLS, tile);
  if (!takes_side (signature) || !signature->hints.has_loops)
    return;
  /* Each work-item, or each work-group, takes one line of a grid. */
  launch->global_size[0] = FL_GUESSED_SIDE;
  if (signature->hints.indexes_by_group)
    launch->global_size[0] *= tile;
}

static void
guess_two_dimensions (const FlSignature *signature, FlLaunch *launch)
{
  set_sizes (launch, 2, FL_GUESSED_SIDE, find_tile_side (signature, 16, 8));
  if (signature->hints.group_is_row) {
    launch->local_size[0] = find_tile_side (signature, FL_GUESSED_SIDE, FL_GUESSED_SIDE);
    launch->local_size[1] = 1;
  }
}

/* The attribute may need more dimensions than the kernel asks for ids in. */
static void
use_required_group (FlLaunch *launch, const guint64 required[3])
{
  for (guint i = launch->dimensions; i < 3; i++)
    if (required[i] > 1)
      launch->dimensions = i + 1;
  for (guint i = 0; i < launch->dimensions; i++)
    launch->local_size[i] = MAX (required[i], 1);
}

void
fl_guess_sizes (const FlSignature *signature, FlLaunch *launch)
{
  if (signature->hints.dimensions == 3)
    set_sizes (launch, 3, FL_GUESSED_CUBE_SIDE, 4);
  else if (signature->hints.dimensions == 2)
    guess_two_dimensions (signature, launch);
  else
    guess_one_dimension (signature, launch);

  if (signature->required_group[0] > 0)
    use_required_group (launch, signature->required_group);
  for (guint i = 0; i < launch->dimensions; i++) {
    guint64 side;

    while (signature->required_group[0] == 0 && launch->local_size[i] > 1 &&
           fl_launch_count_group (launch) > signature->max_group)
      launch->local_size[i] /= 2;
    side = MAX (launch->local_size[i], 1);
    launch->global_size[i] = MAX (launch->global_size[i] / side, 1) * side;
  }
}
