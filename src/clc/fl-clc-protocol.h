/* What faultline-clc is asked and what it answers. One process serves one request: it reads a
 * serialised GVariant from standard input, parses the source in it, writes another, and ends.
 *
 * A new kind of request is a name and a type here, a row in the table of parser/main.c, and a
 * function in this folder that calls fl_clc_ask() and checks the answer. */
#pragma once

#include <glib.h>

#define FL_CLC_PROGRAM "faultline-clc"

/* Faultline's version; the request's name; clang's arguments; a header to read first; the text. */
#define FL_CLC_REQUEST_TYPE "(ssaayayay)"

/* The first error in the source, as "LINE: MESSAGE", or else ""; and the answer, which is given in
 * spite of errors. */
#define FL_CLC_REPLY_TYPE "(sv)"

/* An FlType: element, channels, padded. */
#define FL_CLC_NUMBERS "(uub)"

/* For each kernel, its name and a dictionary for each parameter, whose keys are named after
 * FlSlot's fields: "name", "type-name", "kind", "read-only", "write-only", "image-type",
 * "channel-class", "type" and "is-struct"; and for a struct "struct-name" and "fields". */
#define FL_CLC_KERNELS "kernels"
#define FL_CLC_KERNELS_TYPE "a(saa{sv})"

/* Name, type, offset in bytes, and FlClcParameter's first_numbers. */
#define FL_CLC_FIELDS_TYPE "a(s" FL_CLC_NUMBERS "us)"

/* Each name that #if, #ifdef and the like test, once, and whether the source has a #define of it.
 * Branches that are skipped count too. */
#define FL_CLC_CONDITIONS "conditions"
#define FL_CLC_CONDITIONS_TYPE "a(sb)"

/* The functions, and then the calls of printf, which the header must have turned into calls of
 * FL_CLC_PRINTF_MARKER with a number before the format. Functions are named by their index.
 *
 * A function: its name; whether it may write to a memory object; its declarations; and for each
 * call that it makes, the callee and whether the call is in a loop.
 * A declaration: the offsets of its name, and of the opening and closing parenthesis, which are all
 * 0 if a macro hides them; and its number of parameters.
 * A call of printf: its number, function, file and line; whether it is in a loop; its arguments.
 * An argument: an FlPrintfKind, its type, and its text if it is a literal. */
#define FL_CLC_PRINTF "printf"
#define FL_CLC_PRINTF_MARKER "__faultline_printf"
#define FL_CLC_FUNCTIONS_TYPE "a(sba(uuuu)a(ub))"
#define FL_CLC_PRINTF_ARGUMENTS_TYPE "a(u" FL_CLC_NUMBERS "ay)"
#define FL_CLC_PRINTF_CALLS_TYPE "a(uusub" FL_CLC_PRINTF_ARGUMENTS_TYPE ")"
#define FL_CLC_PRINTF_TYPE "(" FL_CLC_FUNCTIONS_TYPE FL_CLC_PRINTF_CALLS_TYPE ")"

typedef enum {
  FL_PRINTF_LITERAL, /* A string literal. */
  FL_PRINTF_NUMBER,  /* Or a vector. */
  FL_PRINTF_STRING,  /* Chosen as the kernel runs. Its type has room for the longest. */
  FL_PRINTF_ADDRESS, /* Any other pointer; it differs from device to device. */
  FL_PRINTF_UNPRINTABLE,
} FlPrintfKind;

/* The values are those of clang_getAddressSpace(). A generic pointer's counts as none. */
typedef enum {
  FL_SPACE_NONE,
  FL_SPACE_GLOBAL,
  FL_SPACE_LOCAL,
  FL_SPACE_CONSTANT,
  FL_SPACE_PRIVATE,
} FlSpace;

/* Every FlToken of the source as it was written, in branches of #if that are skipped too. */
#define FL_CLC_TOKENS "tokens"
#define FL_CLC_TOKENS_TYPE "a(uuuu)"

/* The values are those of CXTokenKind. */
typedef enum {
  FL_TOKEN_PUNCTUATION,
  FL_TOKEN_KEYWORD,
  FL_TOKEN_IDENTIFIER,
  FL_TOKEN_LITERAL,
} FlTokenKind;

typedef struct {
  guint32 begin; /* Offsets into the text. */
  guint32 end;
  guint32 kind;
  guint32 directive; /* 0 in code; 1 for the # of a directive, 2 for its name, and so on. */
} FlToken;

/* The tokens; the branches of #if that are skipped; the extent of each declaration at program
 * scope, and whether it is a function with a body; for each name in those its offset, an FlNameRole
 * and its spelling; and for each token that follows a directive its offset, line and file. */
#define FL_CLC_OUTLINE "outline"
#define FL_CLC_OUTLINE_TYPE "(" FL_CLC_TOKENS_TYPE "a(uu)a(uub)a(uus)a(uus))"

/* See FlPiece. */
typedef enum {
  FL_NAME_DECLARES_FUNCTION,
  FL_NAME_DECLARES_WORD,
  FL_NAME_USES_FUNCTION,
} FlNameRole;

/* An FlObstacle, and its detail; the source with its own macros expanded; the tokens of that text;
 * strings, of which the first is empty; FlTypeRecord; FlNodeRecord, each before its children; and
 * for each warning about an unset variable its offset, and whether it holds on every path. */
#define FL_CLC_TREE "tree"
#define FL_CLC_TYPE_RECORD "(uuuuuuuu)"
#define FL_CLC_NODE_RECORD "(xuuuuuuuuuu)"
#define FL_CLC_TREE_TYPE                                                                           \
  "((us)ay" FL_CLC_TOKENS_TYPE "asa" FL_CLC_TYPE_RECORD "a" FL_CLC_NODE_RECORD "a(ub))"

/* Why a source has no tree. The parser words nothing, since it does not know the user's language.
 */
typedef enum {
  FL_OBSTACLE_NONE,
  FL_OBSTACLE_ERROR, /* The detail is the first error, as in FL_CLC_REPLY_TYPE. */
  FL_OBSTACLE_INCLUDE,
  FL_OBSTACLE_MACRO,
  FL_OBSTACLE_OVERLAP,  /* The detail is the line of an expression whose parts overlap. */
  FL_OBSTACLE_NO_PARSE, /* libclang gave up. */
} FlObstacle;

typedef enum {
  FL_CLASS_OTHER,
  FL_CLASS_NUMBER, /* Or a vector. */
  FL_CLASS_BOOL,
  FL_CLASS_POINTER,
  FL_CLASS_ARRAY,
  FL_CLASS_RECORD,
  FL_CLASS_IMAGE,
  FL_CLASS_SAMPLER,
} FlTypeClass;

/* See FlNodeType. The first is of no type, and a target comes before the types that name it. */
typedef struct {
  guint32 class;
  guint32 element;
  guint32 lanes;
  guint32 size_bytes;
  guint32 alignment_bytes;
  guint32 space;
  guint32 target;
  guint32 is_const;
} FlTypeRecord;

typedef enum {
  FL_NODE_OTHER,
  FL_NODE_FUNCTION, /* Its parameters, and then any body. */
  FL_NODE_PARAMETER,
  FL_NODE_VARIABLE, /* Any initialiser. */
  FL_NODE_BLOCK,
  FL_NODE_DECLARATION,
  FL_NODE_BRANCH, /* Named "if" or "switch". */
  FL_NODE_LOOP,   /* Named by its keyword, like the next. */
  FL_NODE_JUMP,
  FL_NODE_LABEL, /* Also "case" and "default". Its last child is the statement. */
  FL_NODE_ASSEMBLY,
  FL_NODE_CONSTANT,       /* What a compiler works out by itself. It has no children. */
  FL_NODE_LITERAL_OBJECT, /* A string, or a compound literal. */
  FL_NODE_REFERENCE,
  FL_NODE_PARENTHESES,
  FL_NODE_CONVERSION, /* One that is not written. */
  FL_NODE_CAST,
  FL_NODE_PREFIX, /* Named by its operator, like the next three. */
  FL_NODE_POSTFIX,
  FL_NODE_BINARY,
  FL_NODE_ASSIGNMENT,
  FL_NODE_CONDITIONAL,
  FL_NODE_SUBSCRIPT,
  FL_NODE_MEMBER,  /* Of a struct, or of one that its child points to. */
  FL_NODE_SWIZZLE, /* Likewise of a vector. */
  FL_NODE_CALL,    /* Named by the function. Its children are the arguments. */
  FL_N_NODE_KINDS,
} FlNodeKind;

typedef enum {
  FL_NODE_HAS_VALUE = 1 << 0,    /* It is a whole number that is known. */
  FL_NODE_IS_CONDITION = 1 << 1, /* Of its parent, which is a branch or a loop. */
  FL_NODE_IS_KERNEL = 1 << 2,
  FL_NODE_IS_STATIC = 1 << 3, /* A variable that gets its value before the kernel runs. */
  FL_NODE_IS_PACKED = 1 << 4, /* A member that need not be aligned to its type. */
} FlNodeFlags;

/* See FlNode. */
typedef struct {
  gint64 value;
  guint32 kind;
  guint32 flags;
  guint32 begin;
  guint32 end;
  guint32 file;
  guint32 line;
  guint32 type;
  guint32 name;
  guint32 declared_at; /* The offset of the name that it declares, or that it refers to. */
  guint32 n_children;
} FlNodeRecord;
