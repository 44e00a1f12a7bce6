/* Makes up the sizes of a launch from the hints of its kernel. Any thread may call these. */
#pragma once

#include "fl-data-extent.h"
#include "fl-signature.h"

/* Sets the local size, in the dimensions that @launch has. */
void fl_guess_group (const FlSignature *signature, FlLaunch *launch);

/* For a launch that has its local size. */
FlExtent fl_guess_extent (const FlSignature *signature, const FlLaunch *launch);

/* Sets the global size of such a launch, to the work-items that @extent needs. They may not be
 * whole groups. */
void fl_guess_items (const FlSignature *signature, const FlExtent *extent, FlLaunch *launch);

/* All the above, in whole groups. */
void fl_guess_sizes (const FlSignature *signature, FlLaunch *launch);

void fl_launch_round_up (FlLaunch *launch);
gboolean fl_launch_has_whole_groups (const FlLaunch *launch);

/* Makes the groups divide the global size: smaller ones, or the driver's if they do not matter. */
void fl_guess_dividing_group (const FlSignature *signature, FlLaunch *launch);
