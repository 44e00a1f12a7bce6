/* The functions of a program that one of its kernels can reach. Functions of one name count as one,
 * whether they are overloads or lie in different sources. */
#pragma once

#include "fl-built-ins.h"
#include "fl-tree.h"

/* It owns its trees and tables. */
typedef struct {
  GPtrArray *trees;        /* FlTree, one for each source. */
  GHashTable *definitions; /* A name → a GPtrArray of FlNode */
  GPtrArray *functions;    /* FlNode: the reachable definitions, beginning with the kernel. */
  const FlNode *kernel;
} FlReach;

/* Fails if the program is SPIR-V, or libclang cannot parse all of it. */
FlReach *fl_reach_new (const FlProgram *program, const char *kernel, const FlClcOptions *options,
                       GError **error);
void fl_reach_free (FlReach *self);

/* The definitions of what @node calls; NULL unless it is a call of the program's own function. */
GPtrArray *fl_reach_find_callees (const FlReach *self, const FlNode *node);

/* NULL unless @node is a call of a function in the table of built-ins. */
const FlBuiltIn *fl_reach_find_built_in (const FlReach *self, const FlNode *node);

/* Whether @root, or any function that it leads to, has a barrier. */
gboolean fl_reach_leads_to_barrier (const FlReach *self, const FlNode *root);

/* Visits every node of every reachable function. */
#define FL_REACH_FOREACH(node, reach)                                                              \
  for (guint node##_function = 0; node##_function < (reach)->functions->len; node##_function++)    \
    FL_NODE_FOREACH (node, g_ptr_array_index ((reach)->functions, node##_function))

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlReach, fl_reach_free)
