/* Guesses a launch, buffers and images with which a typical kernel runs, and notes in the draft
 * what was guessed. Any thread may call these, on a draft of its own. */
#pragma once

#include "fl-draft.h"
#include "fl-error.h"
#include "fl-signature.h"

/* Replaces the launch at @index, or adds one after the last, for that kernel. Buffers and values
 * that the case has under the names of the kernel's arguments are kept; @before, which may be NULL,
 * names the arguments of the launch that is replaced. Buffers that no launch uses are dropped. */
gboolean fl_guess_launch (FlDraft *draft, guint index, const FlSignature *signature,
                          const FlSignature *before, GError **error);

/* Gives a buffer or an image random contents, in a range that suits its type or format. */
void fl_guess_contents (FlDraft *draft, const FlBuffer *buffer);

/* The top of that range, which begins at 0. */
guint64 fl_guess_greatest_value (const FlBuffer *buffer);

/* Whether an argument that was guessed for one suits the other. A read-only image that becomes a
 * write-only one needs another role and other contents. */
gboolean fl_guess_is_same_parameter (const FlSlot *one, const FlSlot *other);
