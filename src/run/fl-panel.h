/* The witnesses: Oclgrind and the CPU's OpenCL devices, unoptimised and with strict maths. */
#pragma once

#include "fl-device-list.h"
#include "fl-judge.h"

#define FL_MAX_WITNESSES 3

typedef struct {
  const FlDeviceInfo *device;
  gboolean independent; /* Of the driver under test. */
  FlPatience patience;
  FlRig *rig;

  /* After a hearing, one of the two; or neither if it was not asked. */
  FlYield *yield;
  GError *error;
} FlWitness;

typedef struct {
  FlDeviceList *devices;
  FlWitness witnesses[FL_MAX_WITNESSES];
  guint count;

  /* The outcome of the last hearing. */
  const FlWitness *spokesman; /* Whose values stand for all; NULL if none answered. */
  guint independent_voices;   /* That agree with the spokesman, itself included. */
  gboolean divided;           /* Two of them differ beyond rounding. */
} FlPanel;

/* Oclgrind gets @simulator_share of the timeout. */
FlPanel *fl_panel_new (FlDeviceList *devices, const FlDeviceInfo *suspect,
                       const FlPatience *patience, double simulator_share);
void fl_panel_free (FlPanel *self);

/* Asks two witnesses at once, and the third if those leave the matter open or @all is set. Later
 * hearings are for the same case with other contents. If the witnesses are divided, @suspect, which
 * may be NULL, gets the benefit of the doubt. */
void fl_panel_hear (FlPanel *self, const FlCase *work, const FlYield *suspect, gboolean all);

/* Dismisses all but the quickest witness that can vouch for a result. */
void fl_panel_keep_quickest (FlPanel *self, const FlCase *work);

gboolean fl_panel_agrees_with (const FlPanel *self, const FlCase *work, const FlWitness *witness);

/* "Oclgrind and PoCL": those that agree with the spokesman. */
char *fl_panel_name_voices (const FlPanel *self, const FlCase *work);

/* Why agreement with the spokesman proves nothing, or NULL if it does. */
char *fl_panel_explain_doubt (const FlPanel *self);

/* Whether Oclgrind could be expected to finish it. */
gboolean fl_case_suits_simulator (const FlCase *work);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlPanel, fl_panel_free)
