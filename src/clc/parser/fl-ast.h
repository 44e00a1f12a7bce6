/* A parsed source, and small helpers around libclang's C interface. Cursors and types last as long
 * as the FlAst. The parser has one thread. The caller owns the strings and arrays returned. */
#pragma once

#include <clang-c/Index.h>
#include <glib.h>

/* What clang_getAddressSpace() returns. */
enum {
  FL_SPACE_NONE,
  FL_SPACE_GLOBAL,
  FL_SPACE_LOCAL,
  FL_SPACE_CONSTANT,
  FL_SPACE_PRIVATE,
};

typedef struct {
  CXIndex index;
  CXTranslationUnit unit;
  CXFile file; /* The source's. */
} FlAst;

/* NULL only if libclang gave up altogether. */
FlAst *fl_ast_parse (const char *source, const char *header, const char *const *arguments);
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

static inline CXCursor
fl_ast_cursor (GArray *cursors, guint index)
{
  return g_array_index (cursors, CXCursor, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlAst, fl_ast_free)
