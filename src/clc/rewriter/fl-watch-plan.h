/* Chooses the places at which a watched kernel records values. The same source always gives the
 * same sites, whichever way it is then rewritten, so the logs of two devices can be compared.
 *
 * The product in `a * b + c` is never watched, only its factors, so it can still be fused. */
#pragma once

#include "fl-reach.h"
#include "fl-watch-site.h"

typedef struct {
  GArray *sites; /* FlWatchSite */

  /* Each is FlNode → its site + 1. */
  GHashTable *values;     /* An expression's own value. */
  GHashTable *uses;       /* What it becomes: a variable's first value, a condition, printed. */
  GHashTable *old_values; /* What a compound assignment finds in its place. */
  GHashTable *starts;     /* Of a loop's iterations, a function's body, or a parameter. */
} FlWatchPlan;

/* It points into the trees of @reach. The caller has yet to resolve each site's file, and to set
 * its in_main_source. */
FlWatchPlan *fl_watch_plan_new (const FlReach *reach);
void fl_watch_plan_free (FlWatchPlan *self);

static inline int
fl_watch_plan_find (GHashTable *table, const FlNode *node)
{
  return GPOINTER_TO_INT (g_hash_table_lookup (table, node)) - 1;
}

static inline FlWatchSite *
fl_watch_plan_site (const FlWatchPlan *self, int index)
{
  return &g_array_index (self->sites, FlWatchSite, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlWatchPlan, fl_watch_plan_free)
