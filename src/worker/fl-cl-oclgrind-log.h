/* Oclgrind's build log ignores #line directives, and calls every source input.cl. */
#pragma once

#include <glib.h>

/* Returns: (transfer full): @log with the files and lines that the directives in @source give. */
char *fl_oclgrind_log_name_sources (const char *log, const char *source);
