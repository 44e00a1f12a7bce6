/* Writes the code that checks one access through the pointer `faultline_p`. */
#pragma once

#include "fl-rewriter.h"

typedef struct {
  const FlNode *node; /* Whose line it is at. */
  FlPointeeSet pointees;
  FlSpace space;
  const FlNodeType *type; /* Of the whole value. */
  guint size_bytes;
  guint alignment_bytes;
  guint lanes;      /* A bit for each that is touched; 0 unless it is a number. */
  guint lane_bytes; /* 0 likewise. */
} FlMemoryAccess;

/* Of a whole value of that type. */
FlMemoryAccess fl_memory_access_of (const FlNode *node, FlPointeeSet pointees, FlSpace space,
                                    const FlNodeType *type);

/* Whether the objects that it may be to are known. If not, that is noted. */
gboolean fl_memory_access_can_be_checked (FlRewriter *self, const FlMemoryAccess *access);

/* For such an access, these return an expression. @place is what is read or written. */
char *fl_rewrite_read (FlRewriter *self, const FlMemoryAccess *access, const char *place);

/* The statement @store writes `faultline_v`, and @old is the value that it replaces. @type is that
 * of both. */
char *fl_rewrite_write (FlRewriter *self, const FlMemoryAccess *access, FlSiteKind kind,
                        const FlNodeType *type, const char *old, const char *store);

/* Whether the atomic function can go ahead. */
char *fl_rewrite_atomic_check (FlRewriter *self, const FlMemoryAccess *access, FlRole role);

/* How to declare a variable for the value of @place, which has that type. */
char *fl_rewrite_type_of (FlRewriter *self, const FlNodeType *type, const char *place);
