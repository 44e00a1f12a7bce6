/* The table of built-in workloads, which users know as scenarios. Any thread may call these. */
#pragma once

#include "fl-workload.h"

/* In the order that users see. Ends with NULL. */
extern const FlWorkload *const fl_workloads[];

guint fl_workloads_count (void);
const FlWorkload *fl_workload_find (const char *id, GError **error);

/* From a command line. @size and @settings may be NULL. */
gboolean fl_config_parse (FlConfig *self, const char *id, const char *size, GStrv settings,
                          GError **error);
