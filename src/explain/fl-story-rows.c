#include "fl-story-rows.h"

/* An outer loop with no more iterations than this is shown whole. */
#define FEW_ITERATIONS 3
#define ITERATIONS_OPENED_AT_ONCE 5

struct _FlFolds {
  gboolean opens_all;
  GHashTable *chosen; /* An iteration or a call → whether it is open. */
};

FlFolds *
fl_folds_new (gboolean opens_all)
{
  FlFolds *self = g_new (FlFolds, 1);

  self->opens_all = opens_all;
  self->chosen = g_hash_table_new (NULL, NULL);
  return self;
}

void
fl_folds_free (FlFolds *self)
{
  g_hash_table_unref (self->chosen);
  g_free (self);
}

static void
choose (FlFolds *self, const FlStoryStep *step, gboolean is_open)
{
  g_hash_table_insert (self->chosen, (gpointer) step, GINT_TO_POINTER (is_open));
}

void
fl_folds_toggle (FlFolds *self, const FlStoryRow *row)
{
  const FlStoryStep *first = row->step;
  guint count = MIN (row->count, ITERATIONS_OPENED_AT_ONCE);

  if (row->kind == FL_STORY_ROW_HEADING)
    choose (self, first, FALSE);
  for (guint i = 0; row->kind == FL_STORY_ROW_FOLD && i < count; i++) {
    guint distance = count > 1 ? i * (row->count - 1) / (count - 1) : 0;

    choose (self, fl_story_step_child (first->parent, first->index + distance), TRUE);
  }
}

/* Where a loop holds a marked step, the other iterations would only hide it. */
static gboolean
is_open (const FlFolds *self, const FlStoryStep *step, guint depth)
{
  const FlStoryStep *loop = step->parent;
  gpointer chosen;

  if (g_hash_table_lookup_extended (self->chosen, step, NULL, &chosen))
    return GPOINTER_TO_INT (chosen);
  if (self->opens_all || step->is_marked)
    return TRUE;
  if (!step->is_iteration || loop->is_marked)
    return FALSE;
  return step->index == 0 || (depth == 0 && loop->children->len <= FEW_ITERATIONS);
}

static gboolean
has_row (const FlFolds *self, const FlStoryStep *step)
{
  return self->opens_all || step->site->kind != FL_WATCH_OPERATION || step->is_marked ||
         step->defect != NULL;
}

static void
add_row (GArray *rows, FlStoryRowKind kind, const FlStoryStep *step, guint depth)
{
  FlStoryRow row = { .kind = kind, .step = step, .count = 1, .depth = depth };
  FlStoryRow *last = rows->len > 0 ? &g_array_index (rows, FlStoryRow, rows->len - 1) : NULL;
  gboolean follows_fold =
      last != NULL && last->kind == FL_STORY_ROW_FOLD && last->step->parent == step->parent;

  if (kind == FL_STORY_ROW_FOLD && step->is_iteration && follows_fold)
    last->count++;
  else
    g_array_append_val (rows, row);
}

static void
add_children (GArray *rows, const FlFolds *folds, const FlStoryStep *parent, guint depth)
{
  gboolean is_past_gap = FALSE;

  for (guint i = 0; i < parent->children->len; i++) {
    const FlStoryStep *step = fl_story_step_child (parent, i);

    if (step->is_last_value && !is_past_gap)
      add_row (rows, FL_STORY_ROW_GAP, step, depth);
    is_past_gap |= step->is_last_value;

    if (step->children == NULL) {
      if (has_row (folds, step))
        add_row (rows, FL_STORY_ROW_STEP, step, depth);
    } else if (fl_story_step_is_loop (step)) {
      add_children (rows, folds, step, depth);
    } else if (is_open (folds, step, depth)) {
      add_row (rows, FL_STORY_ROW_HEADING, step, depth);
      add_children (rows, folds, step, depth + 1);
    } else {
      add_row (rows, FL_STORY_ROW_FOLD, step, depth);
    }
  }
}

GArray *
fl_story_list_rows (const FlStory *story, const FlFolds *folds)
{
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (FlStoryRow));

  if (story->root != NULL)
    add_children (rows, folds, story->root, 0);
  return rows;
}
