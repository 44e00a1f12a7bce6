/* Completes a rewritten kernel to a program, with the code and the constants that it relies on. */
#pragma once

#include "fl-rewritten-kernel.h"

/* Where a buffer's entries lie in the shadow. A granule of an image is a pixel. */
typedef struct {
  guint granule_bytes; /* 0 if it has no entries. */
  gboolean has_readers;
  guint64 first_entry;
} FlShadowPlace;

/* It owns nothing. */
typedef struct {
  const FlCase *work; /* The original, like the launch. */
  const FlLaunch *launch;
  const FlRewrittenKernel *kernel;
  const FlShadowPlace *places; /* Indexed like the case's buffers. */
  gboolean checks;
  guint first_site;
  guint n_sites; /* Of all the case's kernels. */
} FlCheckedProgram;

FlProgram *fl_checked_program_write (const FlCheckedProgram *self);

/* For a kernel that is rewritten with FL_WATCHING_PLAIN. It keeps the options of its maths. */
FlProgram *fl_watched_program_write (const FlCase *work, const FlLaunch *launch,
                                     const FlRewrittenKernel *kernel);

/* How many bytes the kernel may access through that object. */
guint64 fl_kernel_object_get_size (const FlKernelObject *self, const FlCase *work,
                                   const FlLaunch *launch);
