/* Words for a request that went wrong. Any thread may call these; the caller owns the results. */
#pragma once

#include "fl-activity.h"
#include "fl-link.h"

/* In both, @last_launch has no subject if nothing has been launched. */

/* The driver answered with an OpenCL error. @log is the build log, or NULL. */
GError *fl_failure_from_status (const FlActivity *activity, const FlActivity *last_launch,
                                const char *call, int status, const char *log);

/* The worker did not answer. @call is empty if it was in none. */
GError *fl_failure_from_link (const FlActivity *activity, const FlActivity *last_launch,
                              const char *call, FlLink *link, FlLinkResult result,
                              double timeout_seconds);

/* Fails if there is no room where this machine's drivers keep the kernels that they compile. */
gboolean fl_failure_check_disk (GError **error);

/* A driver that cannot write its files crashes, or says that the kernel does not compile. If that
 * may be why a local driver failed, turns @failure into FL_ERROR_DISK_FULL, which blames nobody. */
void fl_failure_name_full_disk (GError *failure);
