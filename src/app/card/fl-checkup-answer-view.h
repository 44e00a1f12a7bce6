/* The page with a check-up's answer. Main thread only.
 *
 * Signal: "test-chosen" (guint device, guint test), which are indices into the record. */
#pragma once

#include "fl-checkup-record.h"

#include <adwaita.h>

#define FL_TYPE_CHECKUP_ANSWER_VIEW (fl_checkup_answer_view_get_type ())
G_DECLARE_FINAL_TYPE (FlCheckupAnswerView, fl_checkup_answer_view, FL, CHECKUP_ANSWER_VIEW, AdwBin)

/* It keeps nothing of @record but its pictures. Tests can be chosen only if @has_frames; otherwise
 * they show their saved picture. */
void fl_checkup_answer_view_show (FlCheckupAnswerView *self, const FlCheckupRecord *record,
                                  gboolean has_frames);
