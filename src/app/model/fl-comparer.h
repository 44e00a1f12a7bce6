/* Compares a launch with the CPU once more, on another thread, since a check keeps no pictures. It
 * runs the launch's kernel. Main thread only. */
#pragma once

#include "fl-launch-checker.h"

typedef struct _FlComparer FlComparer;

/* @frame is borrowed, and may be NULL. */
typedef void (*FlComparedFunc) (FlFrame *frame, FlStatus status, gpointer data);

/* Takes references to the trace and the devices of @cases, which must have some. */
FlComparer *fl_comparer_new (FlTraceCases *cases, FlComparedFunc func, gpointer data);
/* Cancels what it is at, and the function is then not called. */
void fl_comparer_free (FlComparer *self);

/* It must not be busy. */
void fl_comparer_start (FlComparer *self, const FlTraceLaunch *launch);
gboolean fl_comparer_is_busy (FlComparer *self);
