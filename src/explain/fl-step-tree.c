#include "fl-step-tree.h"

/* Compilers may evaluate the parts of a statement in any order, so a step is looked for this far
 * from where it is expected. */
#define SEARCH_DISTANCE 128

/* Only a kernel that calls itself, or a driver that writes nonsense, gets so deep. */
#define MOST_DEPTH 256

/* An iteration, a call or the kernel, while steps are being added to it. */
typedef struct {
  FlStoryStep *step;
  guint next; /* Where its next child is expected. */
  guint iteration;
} Scope;

struct _FlStepTree {
  GArray *sites;
  FlSide side;
  GArray *scopes; /* Scope, the innermost last. */
};

static Scope *
get_scope (const FlStepTree *self, guint depth)
{
  return &g_array_index (self->scopes, Scope, depth);
}

static void
enter (FlStepTree *self, FlStoryStep *step, guint iteration)
{
  Scope scope = { .step = step, .iteration = iteration };

  step->is_reached[self->side] = TRUE;
  if (self->scopes->len < MOST_DEPTH)
    g_array_append_val (self->scopes, scope);
}

FlStepTree *
fl_step_tree_new (FlStoryStep *root, GArray *sites, FlSide side)
{
  FlStepTree *self = g_new0 (FlStepTree, 1);

  self->sites = sites;
  self->side = side;
  self->scopes = g_array_new (FALSE, FALSE, sizeof (Scope));
  enter (self, root, 0);
  return self;
}

void
fl_step_tree_free (FlStepTree *self)
{
  g_array_unref (self->scopes);
  g_free (self);
}

static const FlWatchSite *
get_outer_site (const FlStepTree *self, const FlWatchSite *site)
{
  return site->scope != FL_NO_SITE ? &g_array_index (self->sites, FlWatchSite, site->scope) : NULL;
}

/* Ends all that was begun inside @site, and returns whether that is open at all. */
static gboolean
return_into (FlStepTree *self, const FlWatchSite *site)
{
  for (guint depth = self->scopes->len; depth > 0; depth--)
    if (get_scope (self, depth - 1)->step->site == site) {
      g_array_set_size (self->scopes, depth);
      return TRUE;
    }
  return FALSE;
}

/* The condition of a loop is evaluated before its first iteration begins. */
void
fl_step_tree_return_to (FlStepTree *self, const FlWatchSite *site)
{
  do
    site = get_outer_site (self, site);
  while (!return_into (self, site));
}

static FlStoryStep *
add_child (FlStepTree *self, const FlWatchSite *site, gboolean holds_steps)
{
  Scope *scope = get_scope (self, self->scopes->len - 1);
  GPtrArray *children = scope->step->children;
  guint first = scope->next - MIN (scope->next, SEARCH_DISTANCE);
  guint end = MIN (scope->next + SEARCH_DISTANCE, children->len);
  FlStoryStep *child;

  for (guint i = first; i < end; i++) {
    child = fl_story_step_child (scope->step, i);
    if (child->site == site && !child->is_reached[self->side]) {
      child->is_reached[self->side] = TRUE;
      scope->next = MAX (scope->next, i + 1);
      return child;
    }
  }
  child = fl_story_step_new (site, scope->step, holds_steps);
  child->is_reached[self->side] = TRUE;
  g_ptr_array_insert (children, (int) scope->next++, child);
  return child;
}

static FlStoryStep *
begin_iteration (FlStepTree *self, const FlWatchSite *site)
{
  FlStoryStep *loop;
  guint iteration = 0;

  if (return_into (self, site)) {
    Scope *previous = get_scope (self, self->scopes->len - 1);

    loop = previous->step->parent;
    iteration = previous->iteration + 1;
    g_array_set_size (self->scopes, self->scopes->len - 1);
  } else {
    fl_step_tree_return_to (self, site);
    loop = add_child (self, site, TRUE);
  }
  if (iteration == loop->children->len) {
    g_ptr_array_add (loop->children, fl_story_step_new (site, loop, TRUE));
    fl_story_step_child (loop, iteration)->is_iteration = TRUE;
  }
  enter (self, fl_story_step_child (loop, iteration), iteration);
  return fl_story_step_child (loop, iteration);
}

FlStoryStep *
fl_step_tree_add (FlStepTree *self, const FlWatchSite *site)
{
  FlStoryStep *call;

  if (site->kind == FL_WATCH_LOOP)
    return begin_iteration (self, site);
  if (site->kind != FL_WATCH_FUNCTION) {
    fl_step_tree_return_to (self, site);
    return add_child (self, site, FALSE);
  }
  call = add_child (self, site, TRUE);
  enter (self, call, 0);
  return call;
}

/* The two logs may end at different steps, so nothing before the gap may be taken for this one. */
FlStoryStep *
fl_step_tree_add_last (FlStepTree *self, const FlWatchSite *site)
{
  Scope *kernel = get_scope (self, 0);
  FlStoryStep *step;

  for (guint i = kernel->next; i < kernel->step->children->len; i++) {
    step = fl_story_step_child (kernel->step, i);
    if (step->site == site && step->is_last_value) {
      step->is_reached[self->side] = TRUE;
      return step;
    }
  }
  step = fl_story_step_new (site, kernel->step, FALSE);
  step->is_reached[self->side] = TRUE;
  step->is_last_value = TRUE;
  g_ptr_array_add (kernel->step->children, step);
  return step;
}
