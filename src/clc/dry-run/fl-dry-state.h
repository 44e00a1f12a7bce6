/* The values and the memory of a dry run that is under way. Only this folder uses them. */
#pragma once

#include "fl-dry-types.h"

/* Longer vectors hardly ever make an index, so their other lanes may be anything. */
#define FL_DRY_LANES 4

typedef struct {
  FlDryObject seen;
  FlOrigins origin; /* Of an argument's contents. */
  FlDryContents contents;
  const FlBuffer *buffer; /* Or NULL. */

  /* Of a struct that is passed by value: its bytes, and the input that is its first field. */
  const FlStruct *layout;
  const guint8 *bytes;
  guint first_input;

  /* All that has been stored in it, wherever that was. */
  gboolean is_stored;
  FlRange stored;
  FlOrigins stored_origins;

  guint starting_item; /* The number of the last work-item that accessed it. */
} FlDryMemory;

/* A pointer has its offset in bytes as its first lane. */
typedef struct {
  FlRange lanes[FL_DRY_LANES];
  FlOrigins origins;
  FlDryMemory *memory;

  /* The tree has no offsets of members. A pointer to one keeps the offset and size of the whole
   * struct, and @part tells it from the others. */
  const char *member;
  guint whole_bytes;
  guint part;
} FlDryValue;

/* One whose offset is known exactly. */
typedef struct {
  FlDryMemory *memory;
  double offset;
  guint part;
  guint item;
  guint64 group;
  guint barriers; /* That the work-item had passed. */
  gboolean writes;
  FlOrigins stored; /* Of the value that is written. */
} FlDryAccess;

typedef struct _FlDryState FlDryState;
struct _FlDryState {
  const FlDryRequest *request;
  FlDryRun *run;
  GArray *accesses; /* FlDryAccess */

  /* Indexed like the tree's nodes. */
  guint *slots;           /* Of a variable or parameter, in @variables; 0 if it has none. */
  FlDryMemory **memories; /* Of a variable that has an address. */
  FlDryValue *variables;
  guint n_variables;

  /* Statements hold expressions, which call functions, which hold statements. */
  FlDryValue (*call) (FlDryState *self, const FlNode *function, const FlDryValue *arguments);

  /* Of the work-item that is being followed. */
  guint64 id[3];
  guint64 local_size[3];
  guint64 group;
  guint64 last_step;
  guint barriers;
  gboolean is_busy;
  gboolean is_unsure; /* It has met a barrier that it may have missed. */
  guint n_guesses;    /* Of the conditions around the current node, those that are not known. */
  guint call_depth;
  FlOrigins conditions;
};

FlDryValue fl_dry_value_new (FlRange range, FlOrigins origins);
/* Anything of that type. */
FlDryValue fl_dry_value_unknown (const FlNodeType *type, FlOrigins origins);
FlDryValue fl_dry_value_join (const FlDryValue *one, const FlDryValue *other);
FlDryValue fl_dry_value_convert (FlDryValue value, const FlNodeType *from, const FlNodeType *to);
/* @pointer, moved by @count times @size_bytes. */
FlDryValue fl_dry_value_advance (FlDryValue pointer, const FlDryValue *count, double size_bytes);

/* The run owns it. */
FlDryMemory *fl_dry_state_add_memory (FlDryState *self, const char *name, int argument,
                                      FlSpace space);

/* Notes that @node accesses so many bytes. @stored is NULL for a read. */
void fl_dry_state_access (FlDryState *self, const FlNode *node, const FlDryValue *pointer,
                          double size_bytes, const FlDryValue *stored);
/* The same, for an access that cannot conflict with another. */
void fl_dry_state_access_without_conflict (FlDryState *self, const FlNode *node,
                                           const FlDryValue *pointer, double size_bytes,
                                           const FlDryValue *stored);

/* What may be at @pointer. It is no access. */
FlDryValue fl_dry_state_peek (const FlDryState *self, const FlDryValue *pointer,
                              const FlNodeType *type);

/* Sets has_conflict in the objects, from all the accesses. */
void fl_dry_state_find_conflicts (FlDryState *self);

static inline gsize
fl_dry_state_index (const FlDryState *self, const FlNode *node)
{
  return node - self->request->code->tree->nodes;
}

/* NULL unless @declaration, which may be NULL, is a variable or a parameter of the code. */
static inline FlDryValue *
fl_dry_state_find_variable (const FlDryState *self, const FlNode *declaration)
{
  guint slot = declaration != NULL ? self->slots[fl_dry_state_index (self, declaration)] : 0;

  return slot > 0 ? &self->variables[slot] : NULL;
}
