/* Any text as a string literal of C. */
#pragma once

#include <glib.h>

/* @before and @after are code. */
void fl_c_append_literal (GString *code, const char *before, const char *text, const char *after);
