/* From a file to cases that are ready to run. */
#pragma once

#include "fl-error.h"
#include "fl-signature.h"

/* Reads a .case, a .cl, a .sim or a piglit test, and returns a draft of each case in it. Plain
 * OpenCL C gives one with no launch. @options are added to the cases' own, and may be NULL. */
GPtrArray *fl_load (const char *path, const char *options, FlInspectFunc inspect, gpointer data,
                    GError **error);

/* An empty case that knows where the file at @path is, for the next function. */
FlCase *fl_case_new_for_file (const char *path);

/* As fl_load(), for text that has been read; @blank says where it came from. */
GPtrArray *fl_load_text (const FlCase *blank, const char *text, const char *options,
                         FlInspectFunc inspect, gpointer data, GError **error);

/* Makes a draft whole: a copy with its includes written in and its recipes followed, checked as far
 * as that needs no device. */
FlCase *fl_case_realise (const FlCase *draft, GError **error);
