/* Makes up a launch and buffers with which a typical kernel runs. */
#pragma once

#include "fl-draft.h"
#include "fl-error.h"
#include "fl-signature.h"

/* Replaces the launch at @index, or adds one after the last, for that kernel. Buffers and values
 * that the case has under the names of the kernel's arguments are kept; @before, which may be NULL,
 * names the arguments of the launch that is replaced. Buffers that no launch uses are dropped. */
gboolean fl_guess_launch (FlDraft *draft, guint index, const FlSignature *signature,
                          const FlSignature *before, GError **error);

/* Whether the kernel plainly never writes that buffer. */
gboolean fl_guess_is_only_read (const FlDraft *draft, const FlSignature *signature,
                                const FlSlot *slot);
/* Gives a single launch, its buffers and the arguments that state their sizes another size, WxH. */
gboolean fl_guess_resize (FlDraft *draft, const FlSignature *signature, const char *size,
                          GError **error);
