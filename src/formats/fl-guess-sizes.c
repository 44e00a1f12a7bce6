#include "fl-guess-sizes.h"

#include "fl-guess-roles.h"

/* A work-group is usually as large as the tile that it shares, less any halo; or else as what its
 * id is multiplied by. */
static guint
find_tile_side (const FlSignature *signature, guint most, guint fallback)
{
  guint side =
      signature->hints.tile_side > 0 ? signature->hints.tile_side : signature->hints.group_stride;

  return side > 0 ? MIN (1u << g_bit_nth_msf (side, -1), most) : fallback;
}

static guint
count_dimensions (const FlSignature *signature)
{
  guint dimensions = CLAMP (signature->hints.dimensions, 1, 3);

  /* The attribute may need more dimensions than the kernel asks for ids in. */
  for (guint i = dimensions; i < 3; i++)
    if (signature->required_group[i] > 1)
      dimensions = i + 1;
  return dimensions;
}

static guint
find_group_side (const FlSignature *signature, guint dimensions, guint axis)
{
  /* The length of a flat tile is the area of the group. */
  guint most = signature->hints.tile_side > 34 ? 16 : 32;

  if (signature->required_group[0] > 0)
    return MAX (signature->required_group[axis], 1);
  if (signature->hints.asks_no_id)
    return 1;
  if (dimensions != 2)
    return dimensions == 3 ? 4 : find_tile_side (signature, 256, 64);
  if (signature->hints.group_is_row)
    return axis == 0 ? find_tile_side (signature, FL_GUESSED_SIDE, FL_GUESSED_SIDE) : 1;
  return find_tile_side (signature, most, 8);
}

void
fl_guess_group (const FlSignature *signature, FlLaunch *launch)
{
  for (guint i = 0; i < 3; i++)
    launch->local_size[i] =
        i < launch->dimensions ? find_group_side (signature, launch->dimensions, i) : 0;
  while (signature->required_group[0] == 0 &&
         fl_launch_count_group (launch) > MAX (signature->max_group, 1))
    for (guint i = 0; i < launch->dimensions; i++)
      launch->local_size[i] = MAX (launch->local_size[i] / 2, 1);
}

static gboolean
takes_picture (const FlSignature *signature)
{
  for (guint i = 0; i < signature->slots->len; i++)
    if (fl_signature_slot (signature, i)->image_type == FL_IMAGE_2D)
      return TRUE;
  return FALSE;
}

FlExtent
fl_guess_extent (const FlSignature *signature, const FlLaunch *launch)
{
  guint dimensions = signature->hints.dimensions;
  guint cube_side = FL_GUESSED_CUBE_SIDE;

  if (dimensions == 3)
    return (FlExtent){ .sides = { cube_side, cube_side, cube_side } };
  if (dimensions == 2 || fl_signature_takes_side (signature) || takes_picture (signature))
    return (FlExtent){ .sides = { FL_GUESSED_SIDE, FL_GUESSED_SIDE, 1 } };
  /* The scans and sorts that run as one group give two elements to each work-item. */
  if (signature->hints.asks_only_local_id)
    return (FlExtent){ .sides = { 2 * CLAMP (launch->local_size[0], 1, FL_GUESSED_CELLS), 1, 1 } };
  return (FlExtent){ .sides = { FL_GUESSED_CELLS, 1, 1 } };
}

static guint64
count_items_in_line (const FlSignature *signature, const FlExtent *extent, guint64 group)
{
  const FlLaunchHints *hints = &signature->hints;

  if (!hints->has_loops || hints->divides_by_size || !fl_signature_takes_side (signature))
    return fl_extent_count (extent);
  /* Each work-item, or each work-group, takes one row of a grid. */
  return hints->indexes_by_group ? extent->sides[1] * group : extent->sides[1];
}

void
fl_guess_items (const FlSignature *signature, const FlExtent *extent, FlLaunch *launch)
{
  const FlLaunchHints *hints = &signature->hints;

  for (guint i = 0; i < 3; i++) {
    guint64 group = MAX (launch->local_size[i], 1);

    if (i >= launch->dimensions)
      launch->global_size[i] = 0;
    else if (hints->asks_no_id || hints->asks_only_local_id || i >= MAX (hints->dimensions, 1))
      launch->global_size[i] = group;
    else if (hints->dimensions <= 1)
      launch->global_size[i] = count_items_in_line (signature, extent, group);
    else
      launch->global_size[i] = extent->sides[i];
  }
}

void
fl_guess_sizes (const FlSignature *signature, FlLaunch *launch)
{
  FlExtent extent;

  launch->dimensions = count_dimensions (signature);
  fl_guess_group (signature, launch);
  extent = fl_guess_extent (signature, launch);
  fl_guess_items (signature, &extent, launch);
  fl_launch_round_up (launch);
}

void
fl_launch_round_up (FlLaunch *launch)
{
  for (guint i = 0; i < launch->dimensions; i++) {
    guint64 side = MAX (launch->local_size[i], 1);

    launch->global_size[i] = (launch->global_size[i] + side - 1) / side * side;
  }
}

gboolean
fl_launch_has_whole_groups (const FlLaunch *launch)
{
  for (guint i = 0; i < launch->dimensions; i++)
    if (launch->global_size[i] % MAX (launch->local_size[i], 1) != 0)
      return FALSE;
  return TRUE;
}

void
fl_guess_dividing_group (const FlSignature *signature, FlLaunch *launch)
{
  if (fl_launch_has_whole_groups (launch))
    return;
  if (signature->hints.ignores_groups)
    memset (launch->local_size, 0, sizeof launch->local_size);
  /* Halving keeps it a power of two, which reductions need. */
  for (guint i = 0; i < launch->dimensions; i++)
    while (launch->global_size[i] % MAX (launch->local_size[i], 1) != 0)
      launch->local_size[i] /= 2;
}
