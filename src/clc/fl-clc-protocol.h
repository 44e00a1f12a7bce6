/* What faultline-clc is asked and what it answers. */
#pragma once

#include <glib.h>

#define FL_CLC_PROGRAM "faultline-clc"

/* The parser's path, for g_free(). */
char *fl_clc_find_program (void);
