/* What the code that a case's launches can reach is seen to do. Planted launches do not count. */
#pragma once

#include "fl-case.h"
#include "fl-reach.h"

/* Of all samplers, whether they are arguments or stand in the source. */
typedef struct {
  gboolean linear;
  gboolean normalized;
  gboolean linear_unnormalized;
  gboolean linear_unaddressed;
} FlSamplerFacts;

/* A plain value. Where a program cannot be parsed, all that it might do is set. */
typedef struct {
  gboolean is_known;
  gboolean uses_groups; /* Its results can depend on how work-items are grouped. */
  gboolean has_barriers;
  gboolean uses_floats;
  gboolean divides_floats; /* Or takes a square root. */
  gboolean calls_unbounded;
  gboolean may_fuse;
  gboolean has_atomics;
  gboolean uses_atomic_results; /* Or swaps, so that the order of work-items may show. */
  gboolean has_fences;
  gboolean has_volatiles;
  gboolean depends_on_layout; /* It has structs, halves or as_TYPE, so floats cannot be widened. */
  gboolean uses_linear_ids;
  gboolean uses_special_images; /* With depth, samples or mipmaps. */
  FlSamplerFacts samplers;
  const char *unknown_call; /* Interned: one that the table of built-ins lacks; or NULL. */
  double operations;        /* A rough count, for all work-items, from the bounds of the loops. */
} FlKernelFacts;

/* @options may be NULL. */
FlKernelFacts fl_case_find_facts (const FlCase *work, const FlClcOptions *options);

/* For one launch of a case, whose program has been read. */
FlKernelFacts fl_launch_find_facts (const FlLaunch *launch, const FlReach *reach);

/* From the value of a constant of type sampler_t. */
FlSampler fl_sampler_from_constant (gint64 value);
