/* A case whose kernels are rewritten, with the buffers in which they keep their records. It never
 * changes once it is made, so threads may share it. */
#pragma once

#include "fl-checked-program.h"
#include "fl-watch-protocol.h"

/* One launch of the original that was not planted. */
typedef struct {
  const FlLaunch *launch; /* In the rewritten case. Its local size is set if groups matter. */
  const FlRewrittenKernel *kernel;
  guint first_site; /* The number of the kernel's first, among those of all kernels. */
  guint32 items_before;
  guint32 groups_before; /* That have an FlGroupRecord. */
  guint32 group_items;   /* 1 if groups do not matter. */
} FlCheckedLaunch;

typedef struct {
  FlCase *work; /* It has the original's buffers, and then the next three. */
  guint log;
  guint shadow;
  guint marks;
  FlWatching watching;
  guint watch_log;    /* One more buffer, if it is watched. */
  GPtrArray *kernels; /* FlRewrittenKernel, one for each program. */
  GArray *launches;   /* FlCheckedLaunch */
  guint n_sites;
  guint32 n_items;
  guint32 n_groups;
  FlShadowPlace places[FL_MAX_BUFFERS];
} FlCheckedCase;

/* See fl_rewrite_kernel() for @freedoms. This waits for the parser. */
FlCheckedCase *fl_checked_case_new (const FlCase *original, FlVariations freedoms,
                                    const FlClcOptions *options, GError **error);
/* Its kernels check themselves, and record the values of the work-item that an FlTurn names. */
FlCheckedCase *fl_checked_case_new_watched (const FlCase *original, const FlClcOptions *options,
                                            GError **error);
FlCheckedCase *fl_checked_case_ref (FlCheckedCase *self);
void fl_checked_case_unref (FlCheckedCase *self);

/* An estimate, for all its launches. */
double fl_checked_case_count_operations (const FlCheckedCase *self);

/* What one run varies. All zeros varies nothing. */
typedef struct {
  FlVariations varied;
  guint first_site;
  guint n_sites; /* 0 stands for all. */
  guint turn;
  float amplitude;
  GBytes *chosen; /* Marks that say which groups run, or NULL for all. */
  gboolean reads_records;

  /* For a watched case. It ends with that launch, and only the log is read. */
  guint watched_launch;
  FlWatchSettings watch;
} FlTurn;

/* Returns the case to run. It takes the contents of its buffers from @original. */
FlCase *fl_checked_case_prepare (const FlCheckedCase *self, const FlCase *original,
                                 const FlTurn *turn);

/* @number counts through all kernels. */
const FlSite *fl_checked_case_get_site (const FlCheckedCase *self, guint number);

/* A work-item as the rewritten code numbers it. */
typedef struct {
  const FlCheckedLaunch *launch; /* NULL if there is no such work-item. */
  guint32 first_of_group;
  guint64 id[3];
  guint64 group[3]; /* Zeros if the launch has no local size. */
  guint64 local_id[3];
} FlWorkItem;

FlWorkItem fl_checked_case_find_item (const FlCheckedCase *self, guint32 number);

static inline const FlCheckedLaunch *
fl_checked_case_launch (const FlCheckedCase *self, guint index)
{
  return &g_array_index (self->launches, FlCheckedLaunch, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlCheckedCase, fl_checked_case_unref)
