/* The OpenCL C that a rewritten kernel calls, from kernels/checker-*.cl. */
#pragma once

/* Returns all its parts as one text, for g_free(). checker-state.cl lists what must come before. */
char *fl_checker_dup_code (void);
