/* Puts a picture or an array into one of a draft's images, and fits the case around it. Any thread
 * may call these, on a draft of its own. */
#pragma once

#include "fl-draft.h"
#include "fl-signature.h"

/* Whether the name is that of a picture that can be read. The file is not opened. */
gboolean fl_path_is_picture (const char *path);

/* The image or buffer that a picture goes to when none is named, or NULL. The draft owns it. */
const FlBuffer *fl_draft_find_image_input (const FlDraft *draft);

/* Whether the kernel looks like an image filter whose input is still guessed noise. */
gboolean fl_draft_awaits_picture (const FlDraft *draft);

/* Makes the file at the absolute @path the contents of @image. The image takes the file's size, and
 * a picture's format too if its own was only guessed. Results that the draft gave are dropped,
 * since they were for other contents. A file that cannot be read changes nothing. */
gboolean fl_draft_set_image_file (FlDraft *draft, GPtrArray *signatures, FlBuffer *image,
                                  const char *path, GError **error);
