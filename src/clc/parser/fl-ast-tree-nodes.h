/* Turns libclang's cursors into the records of an answer to FL_CLC_TREE. */
#pragma once

#include "fl-ast-tree-types.h"
#include "fl-tokens.h"

/* It owns its fields. */
typedef struct {
  GArray *records;    /* FlNodeRecord, each before its children. */
  GPtrArray *strings; /* The first is empty. */
  FlTypeTable types;
  guint overlap_line; /* Of an expression whose parts overlap in the text; or 0. */
} FlAstNodes;

/* @ast is of a text whose own macros are expanded, and @tokens are that text's. */
FlAstNodes *fl_ast_nodes_new (const FlAst *ast, FlTokens tokens);
void fl_ast_nodes_free (FlAstNodes *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlAstNodes, fl_ast_nodes_free)
