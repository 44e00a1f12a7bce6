/* Tells Faultline what happens in the program. Any thread may call these. */
#pragma once

#include "fl-capture-event.h"

/* FALSE if Faultline is not listening; the library then stays out of the way. */
gboolean fl_events_open (void);
/* @detail may be NULL. */
void fl_event_send (FlEventKind kind, const char *subject, gint64 number, const char *detail);
/* Sends each pair of call and status once. Returns @status. */
int fl_event_check (const char *call, int status);

/* A watchdog thread reports any call that blocks for long. @kernel stays valid for ever. */
void fl_watchdog_note_launch (const char *kernel, guint64 items);
void fl_watchdog_enter (const char *call);
void fl_watchdog_leave (void);
