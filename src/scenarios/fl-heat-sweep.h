/* One implicit step of heat conduction along every row, or every column, of a plate. */
#pragma once

#include <glib.h>

typedef struct {
  float x;
  float y;
  float inverse_squared_radius;
  float power;
} FlFlame;

/* What heats the plate in one step. */
typedef struct {
  const guint8 *heaters; /* Each cell's power, in units of the pulse. */
  float pulse;
  FlFlame flames[2];
} FlHeating;

typedef struct {
  guint width;
  guint height;
  gboolean along_rows;
  const guint8 *links; /* From each cell to the next in its line; 0 at the line's end. */
  float conductance;   /* Of a link of 1, times the time step. */
  float retention;     /* 1 + the share of its heat that a cell loses to the air. */
  float inflow;        /* That share of the air's temperature. */
} FlSweep;
