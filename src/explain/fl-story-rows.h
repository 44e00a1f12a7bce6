/* Lays a story out as a list, in which long loops and calls are folded. Any thread may call this.
 */
#pragma once

#include "fl-story.h"

typedef enum {
  FL_STORY_ROW_STEP,
  FL_STORY_ROW_HEADING, /* Of an iteration or a call that is open. */
  FL_STORY_ROW_FOLD,    /* Stands for a call, or for some iterations of a loop. */
  FL_STORY_ROW_GAP,     /* Stands for the steps that the log had no room for. */
} FlStoryRowKind;

/* It points into its story. */
typedef struct {
  FlStoryRowKind kind;
  const FlStoryStep *step; /* Of a fold, the first that it hides. */
  guint count;             /* Of the iterations that a fold hides. */
  guint depth;
} FlStoryRow;

/* What has been opened or closed, besides what is open at first. It belongs to one story. */
typedef struct _FlFolds FlFolds;

/* With @opens_all, nothing is folded, and even single operations have rows. */
FlFolds *fl_folds_new (gboolean opens_all);
void fl_folds_free (FlFolds *self);

/* Closes a heading, or opens a fold. Of many iterations only some are opened, evenly spread, so
 * that a few such calls reach any of them. */
void fl_folds_toggle (FlFolds *self, const FlStoryRow *row);

/* Returns a new array of FlStoryRow. */
GArray *fl_story_list_rows (const FlStory *story, const FlFolds *folds);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlFolds, fl_folds_free)
