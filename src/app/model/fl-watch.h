/* Notices when files change on disk. Main thread only. */
#pragma once

#include <gio/gio.h>

typedef struct _FlWatch FlWatch;

/* Gets the paths that have changed, as they were given, once the writing has settled. */
typedef void (*FlWatchFunc) (const char *const *paths, gpointer data);

FlWatch *fl_watch_new (FlWatchFunc changed, gpointer data);
void fl_watch_free (FlWatch *self);

/* Watches these files and no others. One that is new to the watch counts as changed if it has been
 * written since @read_us, the real time at which the caller began to read it. */
void fl_watch_set_paths (FlWatch *self, GPtrArray *paths, gint64 read_us);

/* Changes are held back during a pause, and reported after it. */
void fl_watch_set_paused (FlWatch *self, gboolean paused);
/* What @path holds now is no change, since the caller has written it. */
void fl_watch_accept (FlWatch *self, const char *path);
