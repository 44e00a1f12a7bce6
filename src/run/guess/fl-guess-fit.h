/* Fits the values that are still guesses to what the kernel does, and to those that a person set.
 */
#pragma once

#include "fl-clc.h"
#include "fl-draft.h"
#include "fl-signature.h"

/* For the launch at @index, which must suit @signature. It does nothing if neither the source nor a
 * value has changed since the last time, or if the source cannot be parsed. It waits for the
 * parser, and runs no kernel. */
gboolean fl_draft_fit_guesses (FlDraft *draft, guint index, const FlSignature *signature,
                               const FlClcOptions *options, GError **error);
