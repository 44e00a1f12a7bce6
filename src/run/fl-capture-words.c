#include "fl-capture-words.h"

#include "fl-code.h"
#include "fl-protocol.h"
#include "fl-text.h"

#include <glib/gi18n.h>

static const char *const note_ids[FL_N_EVENTS] = {
  [FL_EVENT_NO_SOURCE] = "no-source",
  [FL_EVENT_IMAGE] = "image",
  [FL_EVENT_SVM] = "svm",
  [FL_EVENT_UNSET_ARGUMENT] = "unset-argument",
  [FL_EVENT_TOO_LARGE] = "too-large",
  [FL_EVENT_USER_EVENT] = "user-event",
  [FL_EVENT_NOT_SAVED] = "not-saved",
  [FL_EVENT_NOT_RECORDED] = "not-saved",
  [FL_EVENT_INTERRUPTED] = "not-saved",
  [FL_EVENT_NOT_TYPED] = "not-typed",
  [FL_EVENT_CALL_FAILED] = "call-failed",
  [FL_EVENT_ABSURD_SIZE] = "absurd-size",
  [FL_EVENT_ONE_ITEM] = "one-work-item",
  [FL_EVENT_UNWRITTEN_INPUT] = "unwritten-input",
  [FL_EVENT_STILL_RUNNING] = "still-running",
};

const char *
fl_capture_event_get_id (FlEventKind kind)
{
  return note_ids[kind];
}

static char *
explain_skip (FlEventKind kind, const char *detail)
{
  g_autofree char *size = fl_format_bytes (g_ascii_strtoull (detail, NULL, 10));

  switch (kind) {
  case FL_EVENT_NO_SOURCE:
    return g_strdup (_ ("its program was made from a binary or by linking, and has no source"));
  case FL_EVENT_IMAGE:
    return g_strdup_printf (_ ("argument %s is an image, a sampler or a pipe"), detail);
  case FL_EVENT_SVM:
    return g_strdup_printf (_ ("argument %s is shared virtual memory (SVM)"), detail);
  case FL_EVENT_UNSET_ARGUMENT:
    return g_strdup_printf (_ ("argument %s was never set, or its buffer has been released"),
                            detail);
  case FL_EVENT_TOO_LARGE:
    return g_strdup_printf (_ ("its %s would pass the size cap"), size);
  case FL_EVENT_USER_EVENT:
    return g_strdup (_ ("a user event may hold it back, so a later launch is saved instead"));
  default:
    /* The sentence around it has a full stop of its own. */
    return fl_code_replace (detail, "\\.$", "");
  }
}

char *
fl_capture_event_describe (FlEventKind kind, const char *subject, gint64 number, const char *detail)
{
  g_autofree char *words = NULL;

  switch (kind) {
  case FL_EVENT_NOT_RECORDED:
    words = explain_skip (kind, detail);
    return g_strdup_printf (_ ("The outputs of launch %lld of “%s” were not saved: %s."),
                            (long long) number, subject, words);
  case FL_EVENT_INTERRUPTED:
    return g_strdup_printf (_ ("The case “%s” was not saved: the program ended meanwhile."),
                            subject);
  case FL_EVENT_NOT_TYPED:
    return g_strdup_printf (_ ("The case of launch %lld of “%s” lacks its names and types. %s"),
                            (long long) number, subject, detail);
  case FL_EVENT_CALL_FAILED:
    return g_strdup_printf (_ ("%s returned %s (%d)."), subject,
                            fl_cl_status_name ((int) number) != NULL
                                ? fl_cl_status_name ((int) number)
                                : _ ("an error"),
                            (int) number);
  case FL_EVENT_ABSURD_SIZE:
    return g_strdup_printf (_ ("“%s” is launched on %s work-items, which is absurd. Does work_dim "
                               "match the length of the size array?"),
                            subject, detail);
  case FL_EVENT_ONE_ITEM:
    return g_strdup_printf (_ ("“%s” is launched on a single work-item, so nothing runs in "
                               "parallel. Is the global size meant to be 1?"),
                            subject);
  case FL_EVENT_UNWRITTEN_INPUT:
    return g_strdup_printf (_ ("“%s” reads the buffer “%s”, which was never written."), subject,
                            detail);
  case FL_EVENT_STILL_RUNNING:
    words = fl_format_count (number);
    return g_strdup_printf (
        _ ("“%s” is still running on %s work-items, and the program has waited %d s in %s."),
        subject, words, FL_STILL_RUNNING_SECONDS, detail);
  default:
    words = explain_skip (kind, detail);
    return g_strdup_printf (_ ("Launch %lld of “%s” was not saved: %s."), (long long) number,
                            subject, words);
  }
}
