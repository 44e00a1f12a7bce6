/* What the window remembers. */
#pragma once

#include <gio/gio.h>

/* NULL if the schema is not installed; nothing is remembered then. */
GSettings *fl_preferences_open (void);

/* Keeps @menu listing the recent files, as win.open-path items. */
void fl_recent_files_bind (GSettings *settings, GMenu *menu);
void fl_recent_files_add (GSettings *settings, const char *path);
