/* Names and sentences for what the capture library reports. Any thread may call these. */
#pragma once

#include "fl-capture-event.h"

#include <glib.h>

/* For programs to read; NULL for an event that the user is not told of. */
const char *fl_capture_event_get_id (FlEventKind kind);

/* The caller owns the sentence. */
char *fl_capture_event_describe (FlEventKind kind, const char *subject, gint64 number,
                                 const char *detail);
