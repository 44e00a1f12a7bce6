/* A place in the source whose values a watched kernel records. It is a plain value, and its strings
 * are interned. */
#pragma once

#include "fl-element.h"

typedef enum {
  FL_WATCH_VARIABLE, /* It is given a value; so is a parameter. */
  FL_WATCH_LOAD,
  FL_WATCH_STORE,
  FL_WATCH_CALL,
  FL_WATCH_CONDITION,
  FL_WATCH_PRINTED,
  FL_WATCH_OPERATION, /* It is worth showing only if something happens there. */
  FL_WATCH_OPERAND,   /* It is never shown, but tells something of another site. */
  FL_WATCH_LOOP,      /* An iteration begins. Its value is the counter's, if the loop has one. */
  FL_WATCH_FUNCTION,  /* Its body begins. */
} FlWatchKind;

#define FL_NO_SITE (-1)

/* One side of a floating-point sum: a product of two sites, or one site alone. */
typedef struct {
  int factors[2];
  const char *product; /* Its text, or NULL. */
} FlTerm;

typedef struct {
  FlWatchKind kind;
  guint source; /* Among the program's. */
  const char *file;
  guint line;
  gboolean in_main_source;
  const char *name; /* The variable, the counter or the function; otherwise the expression. */
  FlElement element;
  guint lanes;       /* 0 if it has no value that can be shown. */
  gboolean is_truth; /* Its value is a condition's or a bool's. */
  int scope;         /* The loop or function that it lies in. The kernel itself is FL_NO_SITE. */

  /* Of a load or a store. */
  const char *array; /* The name that its expression begins with. */
  const char *part;  /* The members and lanes that follow the element, such as ".pos.x". */
  int coordinates;   /* The site of an image's; otherwise FL_NO_SITE. */
  int stored;        /* The site of the value, if a function stores it; otherwise FL_NO_SITE. */

  /* Of a sum that a compiler may fuse with a product. Otherwise neither term has one. */
  FlTerm terms[2];
  gboolean subtracts;
} FlWatchSite;
