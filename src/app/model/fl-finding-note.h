/* A finding or a build error in words, with the places that it leads to. Any thread may call these,
 * and the caller owns the arrays, which own their notes. */
#pragma once

#include "fl-verdict-look.h"

typedef struct {
  const char *buffer; /* Its name, interned; NULL for no cell. */
  gsize index;
} FlNamedCell;

typedef struct {
  guint line; /* Of the main source, or 0. */
  char *code; /* What stands there. */
} FlQuote;

typedef struct {
  FlLook look;
  char *text;
  char *advice;      /* May be NULL. */
  guint count;       /* How often it happened; 0 for a build error. */
  FlQuote quotes[2]; /* The second is the other side of a race. */
  FlNamedCell cell;  /* One that it reaches, if that is known. */
} FlFindingNote;

GPtrArray *fl_finding_notes_new (void);

/* One for each defect. @source is the main one, and @frame is where cells are looked for; either
 * may be NULL. */
GPtrArray *fl_finding_notes_from_diagnosis (const FlDiagnosis *diagnosis, const char *source,
                                            const FlFrame *frame);

/* One for each FlRemark of a compiler. */
GPtrArray *fl_finding_notes_from_remarks (GArray *remarks, const char *source);

/* @buffer counts as in the frame's case. */
FlNamedCell fl_frame_name_cell (const FlFrame *frame, guint buffer, gsize cell);
