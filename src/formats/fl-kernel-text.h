/* What the text of a kernel suggests about how it is meant to be launched. These are hints for
 * guessing, and never evidence. Any thread may use one. */
#pragma once

#include "fl-signature.h"

/* Guessed sizes: large enough to show a pattern, and small enough for Oclgrind to check in full. */
#define FL_GUESSED_CELLS 4096
#define FL_GUESSED_SIDE 64
#define FL_GUESSED_CUBE_SIDE 16

/* Matches the names that are usual for one side of a grid. */
#define FL_SIDE_NAMES                                                                              \
  "(?i)^[whk]$|_[wh]$|width|height|rows|cols|columns|side|pitch|stride|^ld.$|^n[xyz]$|dim"

/* It owns its strings, and borrows the signature. */
typedef struct {
  const FlSignature *signature;
  char *code; /* The program's options and sources, without comments. */
  char *body; /* The kernel's own part of that. */
} FlKernelText;

void fl_kernel_text_init (FlKernelText *self, const FlCase *work, const FlSignature *signature);
void fl_kernel_text_clear (FlKernelText *self);

/* Counts the matches in the body of a pattern that has one %s, for the parameter's name. */
guint fl_kernel_text_count (const FlKernelText *self, const char *format, const FlSlot *slot);

/* Whether the kernel plainly never writes that memory object, or plainly never reads it. */
gboolean fl_kernel_text_only_reads (const FlKernelText *self, const FlSlot *slot);
gboolean fl_kernel_text_only_writes (const FlKernelText *self, const FlSlot *slot);

/* How many numbers vloadN and vstoreN move through that pointer at once, or 0. */
guint fl_kernel_text_find_vector_width (const FlKernelText *self, const FlSlot *slot);

/* Whether the size of a work-group makes any difference to the kernel. */
gboolean fl_kernel_text_uses_groups (const FlKernelText *self);

/* Whether it compares something with a size, so that spare work-items are likely to do nothing. */
gboolean fl_kernel_text_tests_bounds (const FlKernelText *self);

/* Sets the dimensions, the global size and the local size. */
void fl_kernel_text_guess_sizes (const FlKernelText *self, FlLaunch *launch);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FlKernelText, fl_kernel_text_clear)
