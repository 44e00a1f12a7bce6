/* How every place lays out a verdict: a card, then the findings, what to do, the experiments and
 * what was not checked. An empty section is hidden. Main thread only; texts are plain, and are not
 * kept. */
#pragma once

#include "fl-recorded-verdict.h"
#include "fl-verdict-look.h"

#include <adwaita.h>

#define FL_TYPE_VERDICT_VIEW (fl_verdict_view_get_type ())
G_DECLARE_FINAL_TYPE (FlVerdictView, fl_verdict_view, FL, VERDICT_VIEW, AdwBin)

/* Of each section. More would be slow to lay out, and nobody would read them here. */
#define FL_MOST_LISTED 40

typedef struct {
  const char *title; /* Above the card; NULL hides it. */
  FlLook look;
  const char *kind; /* May be NULL, and then the look does not show. */
  const char *text; /* May be NULL. */
} FlVerdictCard;

void fl_verdict_view_show_card (FlVerdictView *self, const FlVerdictCard *card);
/* Puts @buttons, or any other widget, at the foot of the card. Call it once. */
void fl_verdict_view_set_buttons (FlVerdictView *self, GtkWidget *buttons);

/* Returns a floating row. */
typedef GtkWidget *FlMakeFindingFunc (guint index, gpointer data);
void fl_verdict_view_show_findings (FlVerdictView *self, guint count, FlMakeFindingFunc *make,
                                    gpointer data);

/* Arrays of sentences, or NULL. */
void fl_verdict_view_show_sentences (FlVerdictView *self, GPtrArray *advice, GPtrArray *unchecked);

/* @diff may be NULL. */
void fl_verdict_view_add_experiment (FlVerdictView *self, const FlExperimentResult *result,
                                     GdkTexture *diff);
void fl_verdict_view_add_recorded_experiment (FlVerdictView *self,
                                              const FlRecordedExperiment *experiment);
void fl_verdict_view_clear_experiments (FlVerdictView *self);

/* Empties all but the card. */
void fl_verdict_view_clear_evidence (FlVerdictView *self);
