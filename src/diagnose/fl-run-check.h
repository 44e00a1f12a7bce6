/* The check that every run of a user's kernel gets. It runs the diagnosis's own experiments on the
 * kernel, so the two follow the same rules. Any thread may call these. */
#pragma once

#include "fl-diagnosis.h"

/* For FlRunOptions.check_kernel. */
FlCheckKernelFunc fl_check_run;

/* Checks the draft in @options as @device would read it, and launches nothing on @device unless it
 * is the CPU. It blocks, and never returns NULL. */
FlKernelCheck *fl_check_draft (FlDeviceInfo *device, const FlRunOptions *options,
                               GCancellable *cancellable);

/* For fl-diagnosis-words.h, and for its defects. NULL if the kernel is unchecked. Its verdict and
 * headline stand only for a faulty kernel, since the device was not examined. */
const FlDiagnosis *fl_kernel_check_get_diagnosis (const FlKernelCheck *self);

/* What any diagnosis has found in the kernel, as a run's totals hold it. */
FlKernelSummary fl_diagnosis_summarise_kernel (const FlDiagnosis *diagnosis);

/* Finds a cell that one of its defects reaches. Returns FALSE if none is known. */
gboolean fl_kernel_check_find_cell (const FlKernelCheck *self, const FlDefect *defect,
                                    guint *buffer, gsize *cell);

/* Sentences in the current locale, which the caller frees: the first fault with its line, or what
 * was left open, or that the kernel is clean. */
char *fl_kernel_check_describe (const FlKernelCheck *self);
