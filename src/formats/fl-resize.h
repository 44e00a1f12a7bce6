/* Changes the size of a case's data, and with it the launches and the arguments that state that
 * size. @signatures are those of its programs. Any thread may call these, on a draft of its own.
 * After a failure the draft may be partly changed. */
#pragma once

#include "fl-draft.h"
#include "fl-signature.h"

/* Gives a single launch another size, and with it the buffers that are as large as @like. If that
 * is NULL, it is the data that the guesses were fitted to, or else the first buffer. */
gboolean fl_draft_resize (FlDraft *draft, GPtrArray *signatures, const FlBuffer *like, guint width,
                          guint height, GError **error);

/* Gives a 2-D image that size, and likewise whatever had the same size as it. */
gboolean fl_draft_resize_image (FlDraft *draft, GPtrArray *signatures, FlBuffer *image, guint width,
                                guint height, GError **error);

/* Whether its contents fit one size only. */
gboolean fl_draft_has_fixed_contents (const FlDraft *draft, const FlBuffer *buffer);
