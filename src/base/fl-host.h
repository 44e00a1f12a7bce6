/* The machine and the installation that the program finds itself in.
 * Any thread may call these, and the caller owns the strings that they return. */
#pragma once

#include <glib.h>

/* Call first in a front end. With @translate unset, messages and numbers ignore the locale. */
void fl_host_init (gboolean translate);

/* A path relative to the folder of the running program, so that an installation can be moved. */
char *fl_host_find_beside_program (const char *relative_path);

/* What can be allocated without swapping, within the limit of this process's control group. */
guint64 fl_host_available_bytes (void);

guint64 fl_host_resident_bytes (void);

/* Whether messages are in a language other than English. */
gboolean fl_host_translates (void);

/* Until it is left, this thread's messages and numbers ignore the locale. */
typedef struct _FlPlainLocale FlPlainLocale;
FlPlainLocale *fl_plain_locale_enter (void);
void fl_plain_locale_leave (FlPlainLocale *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlPlainLocale, fl_plain_locale_leave)
