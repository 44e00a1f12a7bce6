/* What the middle of the window shows: a wait, a notice, or the run. All texts are plain and
 * translated, and are copied. Main thread only.
 *
 * Properties:
 *   "name"  "busy", "notice" or "run"
 *   of a wait: "busy-text", "spinning"
 *   of a notice: "icon-name", "title", "text", "button-label", "action-name", "offers-diagnosis"
 *   of the run: "note-title", "note", "outcome"; the last two are empty when there is none */
#pragma once

#include <glib-object.h>

#define FL_TYPE_PAGE (fl_page_get_type ())
G_DECLARE_FINAL_TYPE (FlPage, fl_page, FL, PAGE, GObject)

/* Says why nothing runs, and offers one thing to do about it. */
typedef struct {
  const char *icon_name;
  const char *title;
  const char *text;
  const char *button_label;
  const char *action_name;
  gboolean offers_diagnosis;
} FlNotice;

/* Sentences about the whole run, which are shown beside the picture. */
typedef struct {
  const char *title;
  const char *text;
  gboolean is_outcome; /* It says how the run ended, so it must be within reach at all times. */
} FlRunNote;

void fl_page_show_busy (FlPage *self, const char *text);
/* The waiting page, with no text and no spinner. */
void fl_page_show_nothing (FlPage *self);
void fl_page_show_notice (FlPage *self, const FlNotice *notice);
/* @note has no text if there is nothing to say. */
void fl_page_show_run (FlPage *self, const FlRunNote *note);
