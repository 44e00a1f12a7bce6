#pragma once

#include "fl-checker-protocol.h"
#include "fl-clc-protocol.h"
#include "fl-verdict.h"

/* One kind of fault at one line of a kernel, whether the checker found it or Oclgrind. It holds
 * values only; fl-defect-words.h words them. */

/* One work-item at one place. */
typedef struct {
  char *file;        /* May be NULL, like the next. */
  char *instruction; /* Oclgrind's. */
  guint line;
  guint column; /* 0 if it is not known. */
  guint64 item[3];
  guint64 group[3];
  gboolean lacks_item; /* It is not known which work-item it was. */
  gboolean writes;
  gboolean in_main_source;
} FlAccess;

/* Where it stands in the text of the main @source, whose #line directives may put it in another
 * file; or 0. Without @source, which may be NULL, such directives are not followed. */
guint fl_access_find_text_line (const FlAccess *self, const char *source);

typedef enum {
  FL_TARGET_UNKNOWN,
  FL_TARGET_VARIABLE,      /* It is no array, or only its name is known. */
  FL_TARGET_ELEMENT,       /* Of an array or a buffer. */
  FL_TARGET_FLAT_ELEMENT,  /* Of an array with several subscripts, counted from its start. */
  FL_TARGET_INNER_ELEMENT, /* Of an array within an array or a struct, by its own subscript. */
  FL_TARGET_IMAGE,         /* Only its name is known. */
  FL_TARGET_PIXEL,
} FlTargetKind;

/* What was read or written, in the kernel's terms. */
typedef struct {
  FlTargetKind kind;
  char *name;
  guint dimensions; /* How many subscripts or coordinates there are. */
  gint64 index[3];
  /* If the access lies outside it, the size of an image or the number of elements; else zeros. */
  guint64 size[3];
  guint element_bytes; /* 0 if it is not known. */
  gint64 offset_bytes;
} FlTarget;

/* In order of weight. */
typedef enum {
  FL_DEFECT_COUNTS,
  FL_DEFECT_UNWEIGHED, /* It is not known whether it matters. */
  FL_DEFECT_DORMANT,   /* It could change an output, but does not on the drivers at hand. */
  FL_DEFECT_HARMLESS,  /* It changes no output. */
} FlDefectWeight;

typedef struct {
  FlVariation fault;
  FlCause cause;
  FlDefectWeight weight;
  guint count;          /* How often it happened, up to about a million. */
  guint dimensions;     /* Of the launch. */
  FlAccess accesses[2]; /* The second only in a race, where a read comes first. */

  FlSpace space;
  FlTarget target;
  guint size_bytes; /* Of the access; 0 if it is not known. */

  /* Interned: the operator or function, or the type that is converted to. It may be NULL. */
  const char *operation;
  gboolean has_operands;
  gint64 operands[2];      /* Of an overflow. */
  float converted;         /* The number that does not fit. */
  gboolean is_declaration; /* Of a variable that is never set, only this line is known. */
  gboolean lacks_result;   /* The function in @operation ends without a return. */
  gboolean has_two_writers;
  gboolean is_unawaited_copy;
  guint arrived; /* At a barrier, of so many work-items; 0 if not known. */
  guint awaited;

  /* The guessed values without which it might not happen, as --set names them; or NULL. It then
   * blames nobody. */
  GStrv guesses;

  /* From Oclgrind's log; otherwise NULL and 0. */
  char *heading;
  char *kernel;
  guint64 address;
} FlDefect;

/* It counts, and has happened once. */
FlDefect *fl_defect_new (FlVariation fault);
void fl_defect_free (FlDefect *self);

/* Of a race: puts the read first, or else the earlier line. */
void fl_defect_order_accesses (FlDefect *self);

/* Whether it is a few accesses just past either end of a buffer, which fall into its guards. */
gboolean fl_defect_stays_in_guards (const FlDefect *defect);

/* An empty array of FlDefect, which owns them. */
GPtrArray *fl_defects_new (void);

/* Takes over @defect. One of the same kind at the same line is counted with it, not listed again.
 */
void fl_defects_add (GPtrArray *defects, FlDefect *defect);

/* Of those that count. */
FlCauses fl_defects_list_causes (GPtrArray *defects);

/* For g_ptr_array_sort(): those that count come first, and causes before their side effects. */
int fl_defects_compare (gconstpointer first, gconstpointer second);
