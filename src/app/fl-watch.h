/* Notices when files change on disk. */
#pragma once

#include <gio/gio.h>

typedef struct _FlWatch FlWatch;

/* @changed gets one of the paths, once the writing has settled. */
FlWatch *fl_watch_new (GPtrArray *paths, void (*changed) (const char *path, gpointer data),
                       gpointer data);
void fl_watch_free (FlWatch *self);
