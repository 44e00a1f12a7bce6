/* What the check that every run of a user's kernel gets has found. It is the part of a diagnosis
 * that looks at the kernel alone; diagnose/fl-run-check.h makes and words it. It never changes, so
 * threads may share it. */
#pragma once

#include "fl-cell-set.h"
#include "fl-check-report.h"

/* In the order in which one outweighs another. */
typedef enum {
  FL_KERNEL_NO_CHECK, /* None was asked for, as for a scenario. */
  FL_KERNEL_CLEAN,    /* Findings that blame nobody may still be listed. */
  FL_KERNEL_PARTIAL,  /* No fault was found, but something was left open. */
  FL_KERNEL_UNCHECKED,
  FL_KERNEL_PENDING,
  FL_KERNEL_GUESSED, /* A finding would count, but it rests on a guess. */
  FL_KERNEL_FAULTY,
} FlKernelState;

/* A plain value. */
typedef struct {
  FlKernelState state;
  const char *fault; /* If it is faulty, an untranslated headline: "Your kernel has a race". */
} FlKernelSummary;

/* It owns all its fields. */
typedef struct {
  FlKernelSummary summary;
  GError *error; /* Why it is unchecked. */

  /* The rest is empty if it is unchecked. */
  FlCheckReport *report;
  guint64 frame_number; /* The one frame that the report is of, or 0 if it is of all. */
  /* Strong cells were written by the work-items that met a finding which counts, and the others by
   * work-items that share memory with those. */
  FlCellSet reached;
  gboolean may_reach_any_cell; /* As a race between groups does. */
  gpointer diagnosis;          /* An FlDiagnosis, which this folder does not know. */
  GDestroyNotify free_diagnosis;
} FlKernelCheck;

/* Its maker fills it in. */
FlKernelCheck *fl_kernel_check_new (void);
FlKernelCheck *fl_kernel_check_new_unchecked (const GError *error);
FlKernelCheck *fl_kernel_check_ref (FlKernelCheck *self);
void fl_kernel_check_unref (FlKernelCheck *self);

/* On another thread: its report takes long to unmap. @self may be NULL. */
void fl_kernel_check_unref_later (FlKernelCheck *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlKernelCheck, fl_kernel_check_unref)
