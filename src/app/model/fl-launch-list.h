/* The launches of a trace with their results, and those of them that a search finds. Main thread
 * only. */
#pragma once

#include "fl-launch-item.h"

typedef struct _FlLaunchList FlLaunchList;

typedef struct {
  guint n_launches;
  guint n_checked; /* Those that have a result, even if that is "unverified". */
  guint n_right;
  guint n_bad;
  FlLaunchItem *first_bad; /* Or NULL. A gross fault goes before an earlier slight one. */
} FlLaunchTally;

FlLaunchList *fl_launch_list_new (void);
void fl_launch_list_free (FlLaunchList *self);

/* Lists the launches of @trace, or none for NULL. */
void fl_launch_list_set_trace (FlLaunchList *self, FlTrace *trace);

/* The list owns the results of these three. @index counts from 1. */
FlLaunchItem *fl_launch_list_get_item (FlLaunchList *self, guint index);
const FlLaunchTally *fl_launch_list_get_tally (FlLaunchList *self);
/* Of the FlLaunchItems that fit the query, in order. */
GListModel *fl_launch_list_get_found (FlLaunchList *self);

/* Where the item is among those that were found, or GTK_INVALID_LIST_POSITION. */
guint fl_launch_list_find_position (FlLaunchList *self, FlLaunchItem *item);

/* Each word must be a launch's number, or be part of its kernel's title or of its state. */
void fl_launch_list_set_query (FlLaunchList *self, const char *query);

/* Call fl_launch_list_update() after any number of these two. */
void fl_launch_list_set_result (FlLaunchList *self, guint index, const FlLaunchResult *result);
void fl_launch_list_clear_results (FlLaunchList *self);

/* Brings the tally and the search up to date with the results. */
void fl_launch_list_update (FlLaunchList *self);
