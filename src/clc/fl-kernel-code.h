/* The part of a syntax tree that one kernel can reach: itself, and the functions that it calls. */
#pragma once

#include "fl-tree.h"

/* It borrows the tree, and owns the rest. */
typedef struct {
  const FlTree *tree;
  const FlNode *kernel;
  GPtrArray *nodes; /* Every FlNode of those functions, the kernel's first. */

  gboolean has_assembly;
  gboolean calls_outside; /* A function that another source defines. */

  GHashTable *functions;  /* A name → its definitions in the tree. */
  GHashTable *references; /* A variable or a parameter → those among @nodes. */
} FlKernelCode;

/* NULL if the tree does not define @kernel. */
FlKernelCode *fl_kernel_code_new (const FlTree *tree, const char *kernel);
void fl_kernel_code_free (FlKernelCode *self);

/* The definitions that @call may mean, which are several if the name is overloaded. It is NULL for
 * a built-in function, and empty for one that is only declared. @self owns it. */
GPtrArray *fl_kernel_code_find_callees (const FlKernelCode *self, const FlNode *call);

/* An array of FlNode that @self owns, or NULL if there are none. */
GPtrArray *fl_kernel_code_find_references (const FlKernelCode *self, const FlNode *declaration);

static inline guint
fl_kernel_code_count_parameters (const FlKernelCode *self)
{
  return self->kernel->n_children - 1;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlKernelCode, fl_kernel_code_free)
