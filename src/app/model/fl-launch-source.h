/* The source of a recorded launch, as it can be shown. Any thread may call this. */
#pragma once

#include "fl-trace.h"

/* It owns its texts, of which one is NULL. */
typedef struct {
  char *text;       /* Valid UTF-8. Of a linked program, the source that has the kernel. */
  char *absence;    /* Why there is none. */
  char *options;    /* With which it was built; NULL if they are not known. */
  guint line;       /* Where the kernel seems to begin, from 1. */
  gboolean is_main; /* It is the program's first source, whose lines the findings count. */
} FlLaunchSource;

/* Reads the file. @self begins as zeros. */
void fl_launch_source_read (FlLaunchSource *self, const FlTrace *trace,
                            const FlTraceKernel *kernel);
void fl_launch_source_clear (FlLaunchSource *self);

/* A line to scroll to, counted from 1: where the kernel @name seems to be defined. */
guint fl_source_find_kernel_line (const char *text, const char *name);
