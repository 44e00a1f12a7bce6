/* The changes that a person makes to a draft, with --set or in the form. A value that is set is no
 * longer a guess. Any thread may call these, on a draft of its own. */
#pragma once

#include "fl-draft.h"
#include "fl-signature.h"

/* Changes one thing about a draft that has launches. @setting is global=, local=, offset= or
 * tolerance=; ARGUMENT=VALUES or ARGUMENT.FIELD=VALUES, for an argument of the first launch;
 * BUFFER.KEY=VALUE; or .size= and .seed=, whose dot keeps them apart from arguments of those names.
 * @signatures are those of the draft's programs. */
gboolean fl_draft_apply_setting (FlDraft *draft, GPtrArray *signatures, const char *setting,
                                 GError **error);

/* @text is what follows the first word of the argument; for a struct or a sampler, it need only
 * name what changes. @name is the parameter's, or NULL if that is not known. */
gboolean fl_draft_set_argument (FlDraft *draft, FlLaunch *launch, guint index, const char *name,
                                const char *text, GError **error);

/* As fl_launch_set_key() and fl_draft_set_buffer_key(). Guessed contents follow a new format. */
gboolean fl_draft_change_launch (FlDraft *draft, FlLaunch *launch, const char *key,
                                 const char *value, GError **error);
gboolean fl_draft_change_buffer (FlDraft *draft, FlBuffer *buffer, const char *key,
                                 const char *value, GError **error);

/* What kernel= calls a kernel: its name, after "PROGRAM:" unless it is of the first program. The
 * caller frees it. */
char *fl_draft_name_kernel (const FlDraft *draft, const FlSignature *signature);
/* The reverse. A bare name is looked for in every program, and NULL means the first kernel. */
const FlSignature *fl_draft_find_kernel (const FlDraft *draft, GPtrArray *signatures,
                                         const char *name, GError **error);

/* One list of a command line's --size, --seed and --set, each of which may be NULL; or NULL. */
GStrv fl_settings_join (const char *size, const char *seed, GStrv settings);
