/* Asks whether a test's result may be discarded, and remembers what to do if so. A dialog shows the
 * question and gives the answer. Main thread only.
 *
 * Property: "text", the result that is at stake; NULL while no question is open.
 * Signal: "declined". */
#pragma once

#include "fl-frame.h"

#include <glib-object.h>

#define FL_TYPE_DISCARD_QUESTION (fl_discard_question_get_type ())
G_DECLARE_FINAL_TYPE (FlDiscardQuestion, fl_discard_question, FL, DISCARD_QUESTION, GObject)

typedef void (*FlRetryFunc) (gpointer data);

/* Replaces an open question. @frame is the run's last, and @error what ended it or NULL. If the
 * user agrees, @retry is called; @data must stay valid until then, or until it is withdrawn. */
void fl_discard_question_ask (FlDiscardQuestion *self, const FlFrame *frame, const GError *error,
                              FlRetryFunc retry, gpointer data);
void fl_discard_question_withdraw (FlDiscardQuestion *self);
/* Does nothing if no question is open. */
void fl_discard_question_answer (FlDiscardQuestion *self, gboolean discards);

const char *fl_discard_question_get_text (FlDiscardQuestion *self);
/* TRUE while the retry function runs, which must not be asked again. */
gboolean fl_discard_question_is_agreed (FlDiscardQuestion *self);
