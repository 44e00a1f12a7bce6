/* What the parts of the rewriter share. Each part turns nodes into new text, which the caller
 * frees. In that text, `faultline` points to the work-item's faultline_state. */
#pragma once

#include "fl-node-facts.h"
#include "fl-pointees.h"
#include "fl-rewritten-kernel.h"
#include "fl-watch-plan.h"

typedef struct _FlRewriter FlRewriter;
typedef char *FlRewriteFunc (FlRewriter *self, const FlNode *node);

/* One that clang warns may be used unset. */
typedef struct {
  const FlNode *variable;
  guint site;
} FlWarnedVariable;

/* It owns nothing. */
struct _FlRewriter {
  const FlCase *work;
  const FlLaunch *launch;
  const FlReach *reach;
  const FlPointees *pointees;
  FlVariations freedoms; /* Those that a run is to be able to vary. */
  FlWatching watching;
  const FlWatchPlan *plan; /* NULL unless it is watched. */
  FlRewrittenKernel *result;

  /* Of the source that is being rewritten. */
  guint source;
  const FlTree *tree;
  GArray *warned;    /* FlWarnedVariable, as far as the rewriting has come. */
  GHashTable *types; /* The name of each that its text computes with → FlNodeType */

  FlRewriteFunc *rewrite; /* For any statement, or any expression whose value is used. */
};

/* The tokens between two offsets, without the directives that no longer matter. */
void fl_rewriter_append_text (const FlRewriter *self, GString *text, guint begin, guint end);

/* The node's own text, with its children rewritten. @first, unless NULL, stands for the first. */
char *fl_rewriter_splice (FlRewriter *self, const FlNode *node, const char *first);

/* The interned name of a node's @file in that source of the launch's program, and whether that is
 * the case's main source. */
const char *fl_rewriter_name_file (const FlRewriter *self, guint source, const char *file,
                                   gboolean *is_main_source);

/* Returns its index. */
guint fl_rewriter_add_site (FlRewriter *self, const FlNode *node, FlSiteKind kind,
                            const char *name);

/* A site at which those freedoms apply. */
guint fl_rewriter_add_free_site (FlRewriter *self, const FlNode *node, const char *name,
                                 FlVariations freedoms);

void fl_rewriter_note_unchecked (FlRewriter *self, const FlNode *node);

/* Such as "int" or "float4". The name is interned. */
const char *fl_rewriter_name_type (FlElement element, guint lanes);

/* Returns that name of a type that is computed, and has the checker's functions declared for it. */
const char *fl_rewriter_use_type (FlRewriter *self, const FlNodeType *type);

/* The declarations for all types that were used. */
void fl_rewriter_append_types (const FlRewriter *self, GString *text);

static inline gboolean
fl_rewriter_varies (const FlRewriter *self, FlVariation freedom)
{
  return (self->freedoms & FL_VARIATIONS (freedom)) != 0;
}
