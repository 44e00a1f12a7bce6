/* Builds and checks what has been typed into the editor, after a pause in the typing. The document
 * and its run stay as they are, and the kernel runs only on the CPU. Main thread only.
 *
 * Signal: "changed", when the state has. */
#pragma once

#include "fl-document.h"
#include "fl-kernel-check.h"

#define FL_TYPE_EDIT_CHECK (fl_edit_check_get_type ())
G_DECLARE_FINAL_TYPE (FlEditCheck, fl_edit_check, FL, EDIT_CHECK, GObject)

/* Valid until the next signal. */
typedef struct {
  gboolean is_edited;  /* The editor's text is not the one that was built. If not, all is zeros. */
  gboolean is_pending; /* The rest is of an earlier text, or empty. */

  guint serial;         /* Changes with what follows. */
  FlDraft *draft;       /* With the text that was checked; may be NULL. */
  GError *error;        /* Why it cannot run. */
  FlKernelCheck *check; /* If it can. */
} FlEditState;

/* Takes a reference to @document. */
FlEditCheck *fl_edit_check_new (FlDocument *document);

const FlEditState *fl_edit_check_get_state (FlEditCheck *self);
