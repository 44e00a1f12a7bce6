/* Starting a worker on another machine, through the user's own ssh. */
#pragma once

#include <glib.h>

gboolean fl_ssh_check_destination (const char *destination, GError **error);
/* For a destination that has been checked. */
GStrv fl_ssh_make_command (const char *destination);

/* Why ssh ended, if that is its own doing or the remote shell's; NULL if the worker itself ended.
 * @exit_status is -1 if ssh was killed. */
GError *fl_ssh_explain_end (const char *destination, int exit_status, const char *last_words,
                            gboolean has_answered);
