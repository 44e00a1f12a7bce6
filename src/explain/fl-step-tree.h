/* Grows the tree of a story's steps from one side's values, in the order in which they were logged.
 * The second side's values go to the steps of the first wherever both took the same way. */
#pragma once

#include "fl-story-step.h"

typedef struct _FlStepTree FlStepTree;

/* @sites are FlWatchSite. It borrows both. */
FlStepTree *fl_step_tree_new (FlStoryStep *root, GArray *sites, FlSide side);
void fl_step_tree_free (FlStepTree *self);

/* Returns the step for the next value of that site. */
FlStoryStep *fl_step_tree_add (FlStepTree *self, const FlWatchSite *site);

/* Ends the loops and calls that the site does not lie in. */
void fl_step_tree_return_to (FlStepTree *self, const FlWatchSite *site);

/* For a value from past the end of the log, of which only the site is known. */
FlStoryStep *fl_step_tree_add_last (FlStepTree *self, const FlWatchSite *site);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlStepTree, fl_step_tree_free)
