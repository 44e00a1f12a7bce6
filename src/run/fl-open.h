/* From a user's file or text to drafts that have launches. Everything here waits for a worker. */
#pragma once

#include "fl-inspect.h"
#include "fl-reference.h"

/* Gives a draft that has no launch one, and applies @settings, as in fl_open(). With @refit, a
 * single launch that no longer suits its kernel is made anew; @before, which may be NULL, has the
 * signatures from before the source changed. Returns the new ones. */
GPtrArray *fl_draft_set_up (FlDraft *draft, GStrv settings, gboolean refit, GPtrArray *before,
                            const FlBuilder *builder, GError **error);
/* Leaves only the test that the settings name, if they name one. */
gboolean fl_drafts_choose (GPtrArray *drafts, GStrv settings, GError **error);

/* A draft for each case in a file. @settings are as for fl_draft_apply_setting(), kernel=NAME or
 * test=NUMBER; they and @options may be NULL. */
GPtrArray *fl_open (const char *path, const char *options, GStrv settings, const FlBuilder *builder,
                    GError **error);

/* Finds what @draft is compared with, and puts it in @reference, whose devices are set and whose
 * other fields are empty. The caller owns the twin, and the list owns the device. Only listed
 * devices are considered, so a case never causes a connection to another machine. A twin in plain
 * OpenCL C takes over the launch and the buffers whose names it shares. */
gboolean fl_open_reference (const FlDraft *draft, const FlBuilder *builder, FlReference *reference,
                            GError **error);
