/* From a draft to the test that runs. It may read files and wait for other processes, so the
 * window calls it from a thread. */
#pragma once

#include "fl-draft.h"
#include "fl-worker.h"

/* fl_draft_realise(), and then what needs an understanding of the source: buffers of bare bytes get
 * the fields of the kernel's struct or the type of the floats that it stores, and a kernel that
 * only prints stores what it prints.
 *
 * The source is read as @device would read it. @wait may be NULL; so may @device, but bytes then
 * stay bytes, since only a device can confirm a layout. The caller owns the
 * result. */
FlTest *fl_draft_prepare (const FlDraft *draft, const FlDeviceInfo *device,
                          const FlWaitOptions *wait, GError **error);
