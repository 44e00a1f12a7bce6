/* Threads that word their messages as their starter does. See fl_plain_locale_enter(). */
#pragma once

#include <glib.h>

/* Like g_thread_new(), in the calling thread's locale. Join it before leaving that locale. */
GThread *fl_thread_new (const char *name, GThreadFunc func, gpointer data);
