/* What OpenCL will not tell afterwards: a kernel's arguments, and whether a buffer was ever
 * written. Any thread may call these. */
#pragma once

#include "fl-dispatch.h"

typedef enum {
  FL_GIVEN_NOTHING,
  FL_GIVEN_BYTES,
  FL_GIVEN_LOCAL, /* Or a null buffer, which a program may set in the same way. */
  FL_GIVEN_MEMORY,
  FL_GIVEN_SAMPLER,
  FL_GIVEN_SVM,
} FlGivenKind;

typedef struct {
  FlGivenKind kind;
  gsize size_bytes;
  cl_mem memory;
  gboolean unwritten; /* Of the memory, before the launch. */
  guint8 *bytes;
  gsize room;
} FlGiven;

/* One for each name; it lives for ever. */
typedef struct {
  char *name;
  guint64 launches;
  gboolean save_next; /* A chosen launch could not be saved, so the next one is. */
  gboolean size_was_reported;
} FlKernelHistory;

void fl_objects_add_memory (cl_mem memory, cl_mem parent_or_null, gboolean written);
void fl_objects_write (cl_mem memory);
void fl_objects_add_sampler (cl_sampler sampler);
/* @original is the kernel that it was cloned from, or NULL. */
void fl_objects_add_kernel (cl_kernel handle, cl_kernel original);
void fl_objects_set_argument (cl_kernel handle, guint index, FlGivenKind kind, gsize size_bytes,
                              const void *value);

/* Counts a launch, whose buffers may be written from now on, and stores its number. Returns NULL
 * for a kernel that is not known. */
FlKernelHistory *fl_objects_launch (cl_kernel handle, guint64 *number);
/* A copy of its FlGivens, as they were for its last launch. */
GArray *fl_objects_dup_arguments (cl_kernel handle);

/* User events that have not been set hold commands back, perhaps until the program goes on. */
void fl_objects_count_user_events (int change);
gboolean fl_objects_have_user_events (void);
