/* The syntax tree of one source, as libclang parses it. It is of a text in which the source's own
 * macros are expanded, so every node has a piece of that text to itself. A tree never changes, and
 * threads may share it. */
#pragma once

#include "fl-element.h"
#include "fl-tokens.h"

typedef struct _FlNodeType FlNodeType;
struct _FlNodeType {
  FlTypeClass class;
  FlElement element; /* Of a number, like the next; an atomic type counts as its value's. */
  guint lanes;       /* 1 for a scalar. */
  guint size_bytes;  /* 0 if it has none. */
  guint alignment_bytes;
  FlSpace space;            /* In which an object of this type lies. */
  const FlNodeType *target; /* What it points to, or an array's element. Never NULL. */
  gboolean is_const;
};

/* Children lie inside their parent's text, in order and apart. */
typedef struct _FlNode FlNode;
struct _FlNode {
  FlNodeKind kind;
  FlNodeFlags flags;
  guint begin;
  guint end;
  const char *file; /* As #line directives name it; empty for the source's own. */
  guint line;
  const FlNodeType *type; /* Of a function, its result's. Never NULL. */
  const char *name;       /* Never NULL. */
  gint64 value;
  guint declared_at;         /* The offset of the name that it declares. */
  const FlNode *declaration; /* The variable or parameter that a reference names, or NULL. */
  const FlNode *parent;
  const FlNode **children;
  guint n_children;
  guint n_descendants; /* They follow it in memory. */
};

/* Clang's warning that a variable is used before it is set. */
typedef struct {
  const FlNode *use; /* A reference. */
  const FlNode *variable;
  gboolean is_certain; /* Otherwise it is so only on some paths. */
} FlUnsetUse;

typedef struct {
  FlTokens tokens;
  GPtrArray *roots;   /* FlNode: the functions, and the variables outside them. */
  GArray *unset_uses; /* FlUnsetUse */

  /* What the above point into. */
  GVariant *answer;
  const char **strings;
  FlNodeType *types;
  FlNode *nodes;
  guint n_nodes;
  const FlNode **links;
} FlTree;

/* Fails unless libclang can parse all of @source, which is one of @program's. */
FlTree *fl_tree_read (const FlProgram *program, const FlSource *source, const FlClcOptions *options,
                      GError **error);
void fl_tree_free (FlTree *self);

/* The expression inside any parentheses and implicit conversions. */
const FlNode *fl_node_strip (const FlNode *self);

/* The nearest ancestor that is neither of those, or NULL. @child, which may be NULL, is set to the
 * child through which that holds @self. */
const FlNode *fl_node_find_user (const FlNode *self, const FlNode **child);

/* For ++ and --, before or after the operand. */
gboolean fl_node_is_increment (const FlNode *self);

/* For those, and an assignment of any kind. */
gboolean fl_node_assigns (const FlNode *self);

/* The statement that a loop repeats; or NULL. */
const FlNode *fl_loop_get_body (const FlNode *loop);

/* The block of a function, or NULL for a prototype. */
const FlNode *fl_node_get_body (const FlNode *function);

/* The function that it lies in, or the variable outside all functions. */
const FlNode *fl_node_get_root (const FlNode *self);

/* The place among its parent's children. */
guint fl_node_get_index (const FlNode *self);

static inline gboolean
fl_node_is (const FlNode *self, FlNodeKind kind, const char *name)
{
  return self->kind == kind && g_str_equal (self->name, name);
}

static inline gboolean
fl_node_contains (const FlNode *self, const FlNode *other)
{
  return other >= self && other <= self + self->n_descendants;
}

static inline gboolean
fl_node_type_is_float (const FlNodeType *self)
{
  return self->class == FL_CLASS_NUMBER && fl_element_is_float (self->element);
}

static inline gboolean
fl_node_type_is_whole (const FlNodeType *self)
{
  return self->class == FL_CLASS_NUMBER && !fl_element_is_float (self->element);
}

/* Whether it is a pointer or an array. */
static inline gboolean
fl_node_type_is_address (const FlNodeType *self)
{
  return self->class == FL_CLASS_POINTER || self->class == FL_CLASS_ARRAY;
}

/* The number of an array's elements. */
static inline guint
fl_node_type_get_length (const FlNodeType *self)
{
  return self->size_bytes / MAX (self->target->size_bytes, 1);
}

/* Visits @root and then all below it, in the order of the text. */
#define FL_NODE_FOREACH(node, root)                                                                \
  for (const FlNode *node = (root), *node##_last = node + node->n_descendants;                     \
       node <= node##_last; node++)

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlTree, fl_tree_free)
