/* Variants of a case that take away the freedoms which OpenCL gives to floating point. */
#pragma once

#include "fl-case.h"
#include "fl-device-info.h"

typedef enum {
  FL_STRICT_CONTRACTION = 1 << 0, /* No fusing, and mad() as written. */
  FL_STRICT_FAST_MATH = 1 << 1,
  FL_STRICT_DENORMALS = 1 << 2,
  FL_STRICT_DIVISION = 1 << 3,
  FL_STRICT_LIBRARY = 1 << 4, /* The full functions for native_ and half_. */
  FL_STRICT_ALL = (1 << 5) - 1,
} FlStrictness;

FlCase *fl_case_make_strict (const FlCase *work, FlStrictness strictness,
                             const FlDeviceInfo *device);

/* Strict in every way, and not optimised. */
FlCase *fl_case_make_reference (const FlCase *work, const FlDeviceInfo *device);

/* In every source, or in every list of options; see fl_code_replace(). */
void fl_case_replace_code (FlCase *work, const char *pattern, const char *replacement);
void fl_case_replace_options (FlCase *work, const char *pattern, const char *replacement);

/* To every source. Lines keep their numbers. */
void fl_case_prepend (FlCase *work, const char *prelude);

/* Renames calls of the functions that @names matches; \1 in @replacement is the pattern's first
 * group. A macro of the same name would not do, since drivers define such macros themselves.
 * Returns whether there was any. */
gboolean fl_case_rename_calls (FlCase *work, const char *names, const char *replacement);

/* Whether the pattern matches outside comments. */
gboolean fl_case_mentions (const FlCase *work, const char *pattern);
