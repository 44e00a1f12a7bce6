/* What a dry run is given, and what it sees. See fl-dry-run.h. */
#pragma once

#include "fl-case.h"
#include "fl-kernel-code.h"
#include "fl-range.h"

/* A set of what a value is computed from. The bits after these are the run's inputs. */
typedef guint64 FlOrigins;
enum {
  FL_ORIGIN_ITEM = 1 << 0, /* It differs within a work-group. */
  FL_ORIGIN_GROUP = 1 << 1,
  FL_ORIGIN_GLOBAL_SIZE = 1 << 2,
  FL_ORIGIN_LOCAL_SIZE = 1 << 3,
};

/* A scalar, a field of a struct that is passed by value, or the contents of a memory object. */
typedef struct {
  guint argument;
  const FlField *field; /* Or NULL. */
  FlOrigins origin;     /* One bit. If there are too few, the last inputs share theirs. */
} FlDryInput;

/* What a buffer holds: numbers in @range, each @step more than the one before. */
typedef struct {
  FlRange range;
  double step;
} FlDryContents;

/* What the work-items did with an argument's memory, or with a variable that has an address. */
typedef struct {
  const char *name;
  int argument; /* -1 for a variable. */
  FlSpace space;
  double size_bytes; /* Of a variable. */

  /* Offsets in bytes, of the end of the furthest access. */
  double read_end;
  double write_end;
  double pixels_end[2];  /* For an image, where the coordinates must lie inside it. */
  double last_start;     /* The furthest offset that was the first one of any work-item. */
  FlOrigins end_origins; /* Of the furthest access: its offset, and the conditions around it. */
  FlOrigins offsets;     /* Of the offsets of all accesses. */
  FlOrigins store_offsets;
  FlOrigins store_conditions;
  FlOrigins conditions;
  gboolean is_unbounded; /* Some access may be anywhere. */
  gboolean is_underrun;  /* Some access is before its start. */
  gboolean has_conflict; /* Two work-items race for one place. */
} FlDryObject;

/* What was seen of one node of the tree. */
typedef struct {
  gboolean is_reached;
  FlOrigins values;
  FlOrigins conditions;
  const FlDryObject *object; /* That it last accessed, or NULL. */
  FlOrigins offsets;
} FlDryNode;

/* It borrows the code and the launch's types, and owns the rest. */
typedef struct {
  const FlKernelCode *code;
  GArray *inputs;     /* FlDryInput */
  GPtrArray *objects; /* FlDryObject; the first are indexed like the arguments. */
  FlOrigins contents; /* Those of the inputs that are memory objects. */
  FlDryNode *nodes;   /* Indexed like the tree's. */

  guint64 steps; /* One for each node that was evaluated. */
  guint n_items;
  guint n_sites;         /* That access an argument's memory, and were reached. */
  gboolean has_effect;   /* It stores to global memory, or prints. */
  double busy_share;     /* Of the work-items, those that store to shared memory, or print. */
  gboolean is_cut_short; /* A work-item took too many steps, or could not be followed. */
  gboolean is_too_long;
  gboolean has_divergence;
  FlOrigins barrier_conditions;
  FlOrigins zero_divisors;
  FlOrigins loop_bounds;
  FlOrigins conditions;
} FlDryRun;

/* It owns nothing. */
typedef struct {
  const FlKernelCode *code;
  const FlCase *work; /* Only the types and shapes of its buffers are read. */
  const FlLaunch *launch;
  const FlDryContents *contents; /* Indexed like the arguments. NULL if none are known. */

  /* The work-items at the corners are always followed, and others until @steps are spent. */
  guint64 steps;
  guint64 item_steps;
} FlDryRequest;

static inline FlDryObject *
fl_dry_run_object (const FlDryRun *self, guint index)
{
  return g_ptr_array_index (self->objects, index);
}

static inline const FlDryInput *
fl_dry_run_input (const FlDryRun *self, guint index)
{
  return &g_array_index (self->inputs, FlDryInput, index);
}

static inline FlDryNode *
fl_dry_run_node (const FlDryRun *self, const FlNode *node)
{
  return &self->nodes[node - self->code->tree->nodes];
}

static inline double
fl_dry_object_get_end (const FlDryObject *self)
{
  return MAX (self->read_end, self->write_end);
}
