/* Makes a draft that has been read ready to run: gives it a launch, the user's settings and its
 * reference. These wait for a worker; any thread may call them, on a draft of its own. */
#pragma once

#include "fl-inspect.h"
#include "fl-reference.h"

/* Gives a draft that has no launch one, and applies @settings, which are as for
 * fl_draft_apply_setting(), kernel=NAME or test=NUMBER, and may be NULL. A guessed launch that no
 * longer suits its kernel is made anew; @before, which may be NULL, has the signatures from before
 * the source changed. What is still a guess is fitted to the kernel and to the settings. Returns
 * the new ones, which the caller owns. */
GPtrArray *fl_draft_set_up (FlDraft *draft, GStrv settings, GPtrArray *before,
                            const FlBuilder *builder, GError **error);

/* Adds a guessed launch of @kernel after the last. */
gboolean fl_draft_add_launch (FlDraft *draft, const char *kernel, GPtrArray *signatures,
                              const FlBuilder *builder, GError **error);

/* Sets up each of the drafts that lacks a launch, or for all if there are settings. */
gboolean fl_drafts_set_up (GPtrArray *drafts, GStrv settings, const FlBuilder *builder,
                           GError **error);

/* Leaves only the test that the settings name, if they name one. */
gboolean fl_drafts_choose (GPtrArray *drafts, GStrv settings, GError **error);

/* Finds what @draft is compared with, and puts it in @reference, whose devices are set and whose
 * other fields are empty. The caller owns the twin, and the list owns the device. Only listed
 * devices are considered, so a case never causes a connection to another machine. A twin in plain
 * OpenCL C takes over the launch and the buffers whose names it shares. */
gboolean fl_open_reference (const FlDraft *draft, const FlBuilder *builder, FlReference *reference,
                            GError **error);
