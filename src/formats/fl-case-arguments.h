/* A launch's arguments as text, such as "buffer src", "image src", "float2 1 0.5", "local 256",
 * "sampler normalized repeat linear", "struct body mass=1", "bytes 00ff" or "null". Any thread may
 * call these. */
#pragma once

#include "fl-draft.h"

/* Appends the argument. Its names are looked up in @draft. A failure changes nothing. */
gboolean fl_launch_parse_argument (FlLaunch *self, const FlDraft *draft, const char *text,
                                   GError **error);

/* The caller frees the result. */
char *fl_launch_format_argument (const FlLaunch *self, const FlCase *work, guint index);

/* Changes what the words of @text name, in any order, and leaves the rest of @sampler. */
gboolean fl_sampler_parse (const char *text, FlSampler *sampler, GError **error);

/* Indexed by FlSampler.normalized. */
extern const FlChoice fl_coordinate_choices[];
