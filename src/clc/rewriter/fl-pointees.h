/* Which objects each pointer, image and sampler of a kernel may stand for. It follows assignments,
 * arguments and results, in any order and on any path. */
#pragma once

#include "fl-reach.h"

#define FL_MAX_OBJECTS 1024

/* A plain value. */
typedef struct {
  guint64 objects[FL_MAX_OBJECTS / 64];
  gboolean is_lost;    /* It was read from memory, or made from a number. */
  gboolean is_literal; /* It may point into a string or a compound literal. */
} FlPointeeSet;

typedef struct {
  const FlReach *reach;
  /* FlNode. The kernel's parameters come first, each for what it is given; then the variables that
   * are accessed through an address, and the constant samplers. */
  GPtrArray *objects;
  GHashTable *indices; /* One of the latter → its index + 1. */
  GHashTable *held;    /* A variable, parameter or function → FlPointeeSet */
} FlPointees;

/* NULL if there are more than FL_MAX_OBJECTS. */
FlPointees *fl_pointees_new (const FlReach *reach);
void fl_pointees_free (FlPointees *self);

/* Returns -1 unless that variable is an object. */
int fl_pointees_find_variable (const FlPointees *self, const FlNode *variable);

/* For a value that is a pointer, an image or a sampler; and for a place. */
FlPointeeSet fl_pointees_of_value (const FlPointees *self, const FlNode *value);
FlPointeeSet fl_pointees_of_place (const FlPointees *self, const FlNode *place);

/* Returns a new array of the indices, as guint. A lost pointer may be to anything in @space. It is
 * empty if the objects cannot be told. */
GArray *fl_pointees_list (const FlPointees *self, const FlPointeeSet *set, FlSpace space);

/* Where the object with that index lies. */
FlSpace fl_pointees_get_space (const FlPointees *self, guint index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlPointees, fl_pointees_free)
