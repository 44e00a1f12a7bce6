#pragma once

#include "fl-draft.h"
#include "fl-signature.h"

/* Changes one thing about a draft that has launches. @setting is global=, local=, offset= or
 * tolerance=; ARGUMENT=VALUES, for an argument of the first launch; BUFFER.KEY=VALUE; or .size= and
 * .seed=, whose dot keeps them apart from arguments of those names. */
gboolean fl_draft_apply_setting (FlDraft *draft, const FlSignature *signature, const char *setting,
                                 GError **error);

/* @text is what follows the type of a value, or the bytes of local memory. */
gboolean fl_draft_set_argument (FlDraft *draft, FlLaunch *launch, guint index, const char *text,
                                GError **error);

/* One list of a command line's --size, --seed and --set, each of which may be NULL; or NULL. */
GStrv fl_settings_join (const char *size, const char *seed, GStrv settings);
