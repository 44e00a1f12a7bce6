/* The term cos x1 · sin x2 − sin x1 · cos x2 · cos Δy, in each way that a compiler may round it. */
#pragma once

#include <glib.h>

#define FL_N_FACTORS 5

typedef enum {
  FL_UNFUSED,
  FL_FIRST_FUSED,  /* cos x1 · sin x2 is not rounded before the subtraction. */
  FL_SECOND_FUSED, /* The product with cos Δy is not. */
  FL_N_FUSIONS,
} FlFusion;

typedef struct {
  double x1;
  double x2;
  double dy;
} FlPointPair;

/* In single precision, every value here is one that a float can hold. */
typedef struct {
  double factors[FL_N_FACTORS]; /* In the order of the formula. */
  double results[FL_N_FUSIONS];
  double slack; /* How far from the unfused result any order of the operations can end. */
} FlGreatCircle;

/* Two points so close that 24 bits cancel, where GPUs and CPUs are known to print other digits. */
extern const FlPointPair fl_known_pair;

FlGreatCircle fl_great_circle_evaluate (FlPointPair pair, gboolean single);

/* In higher precision, by a formula in which nothing cancels. */
long double fl_great_circle_truth (FlPointPair pair);
