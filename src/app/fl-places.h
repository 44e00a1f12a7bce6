/* Goes between the scenarios, the Kernel place and the Program place. The last is made when it is
 * first wanted, and while it is on show its actions stand in for the window's own of the same
 * names. Main thread only. */
#pragma once

#include "fl-saver.h"
#include "fl-trace-saver.h"

typedef struct _FlPlaces FlPlaces;

/* The window owns all of it. */
typedef struct {
  GtkStack *stack;  /* Its first page has the scenarios and the user's kernel. */
  GtkWidget *views; /* The buttons that choose how a frame is drawn. */
  FlSaver *saver;
  FlTraceSaver *trace_saver;
} FlPlacesParts;

/* Adds the actions. Close the result when the window is disposed of, and free it when that is
 * finalised. */
FlPlaces *fl_places_new (FlActionScope *scope, const FlPlacesParts *parts);
void fl_places_close (FlPlaces *self);
void fl_places_free (FlPlaces *self);
