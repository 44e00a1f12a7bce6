/* Runs some of a launch's work-groups, each of which still sees the ids and sizes of the whole.
 * Any thread may call these, and the caller owns the copies. */
#pragma once

#include "fl-frame.h"

/* A box of work-groups. Where the driver chooses their size, each work-item is one. */
typedef struct {
  guint64 first[3];
  guint64 count[3];
} FlPart;

/* Whether the case's first launch can be taken apart. */
gboolean fl_part_is_possible (const FlCase *work);
/* Whether that is also its only launch, apart from planted ones. */
gboolean fl_case_has_one_launch (const FlCase *work);

guint64 fl_part_count_groups (const FlCase *work);
/* About @items work-items, and at least the group with that number. */
FlPart fl_part_around (const FlCase *work, guint64 group, guint64 items);
/* The number of the group that a work-item of the first launch is in. */
guint64 fl_part_find_group (const FlCase *work, const FlWorkItem *item);

/* The group that probably computes the frame's first wrong cell; 0 if there is none. */
guint64 fl_part_guess_group (const FlCase *work, const FlFrame *frame);

/* A copy whose only launches are these parts of the first. All such copies have the same source. */
FlCase *fl_case_take_parts (const FlCase *work, const FlPart *parts, guint count);
