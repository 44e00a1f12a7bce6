/* A parsed source, and small helpers around libclang's C interface. Cursors and types last as long
 * as the FlAst. The parser has one thread. The caller owns the strings and arrays returned. */
#pragma once

#include "fl-clc-protocol.h"

#include <clang-c/Index.h>
#include <glib.h>

typedef enum {
  FL_AST_WARNINGS = 1 << 0,
  FL_AST_MACROS = 1 << 1, /* Records what the preprocessor did, and skips the functions' bodies. */
  FL_AST_NO_BUILTINS = 1 << 2,
  FL_AST_MACROS_AND_BODIES = 1 << 3,
} FlAstFlags;

/* What is parsed. It owns nothing. */
typedef struct {
  const char *source;
  const char *header; /* Read first. */
  const char *const *arguments;
} FlAstInput;

typedef struct {
  FlAstInput input;
  CXIndex index;
  CXTranslationUnit unit;
  CXFile file; /* The source's. To clang_File_isEqual(), all files in memory are the same. */
} FlAst;

/* NULL only if libclang gave up altogether. */
FlAst *fl_ast_parse (FlAstInput input, FlAstFlags flags);
void fl_ast_free (FlAst *self);

/* Empty if there is none. */
char *fl_ast_dup_first_error (const FlAst *self);

/* The CXCursor of every declaration of a function in the source. */
GArray *fl_ast_list_functions (const FlAst *self);

/* Frees @text, and returns it as valid UTF-8. */
char *fl_ast_take_text (CXString text);
char *fl_ast_dup_name (CXCursor cursor);

/* An array of CXCursor. */
GArray *fl_ast_list_children (CXCursor cursor);

/* The expression inside any parentheses and implicit conversions. */
CXCursor fl_ast_strip (CXCursor expression);

/* With typedefs resolved. */
CXType fl_ast_get_type (CXCursor cursor);

/* Returns the name of the file as #line directives give it, or "" for the source's own. For a
 * macro, the place is where it is used. */
char *fl_ast_find_place (CXCursor cursor, guint *line);
char *fl_ast_find_presumed_place (CXSourceLocation location, guint *line);

/* In the source. For a macro, it is where that is used. */
guint fl_ast_get_offset (CXSourceLocation location);

static inline CXCursor
fl_ast_cursor (GArray *cursors, guint index)
{
  return g_array_index (cursors, CXCursor, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlAst, fl_ast_free)
