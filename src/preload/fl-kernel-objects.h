/* The program's kernels, and the arguments that it has set. Any thread may call these, without the
 * recorder's lock. OpenCL lets only one thread at a time set a kernel's arguments or launch it. */
#pragma once

#include "fl-memory-objects.h"

typedef struct {
  FlGivenKind kind;
  GBytes *value;
  guint64 numbers[3];     /* Of local memory and of a sampler, as in a trace. */
  FlMemoryObject *object; /* Or NULL. */
  guint64 failure;        /* The id of a failed attempt to set it, unless a launch came since. */
} FlGiven;

/* What all kernels of one name and program share. It lasts as long as the process. */
typedef struct {
  guint64 id; /* 0 if the trace had no room. */
  char *name;
  guint64 n_launches; /* Needs the lock. */
} FlRecordedKernel;

typedef struct {
  FlRecordedKernel *recorded;
  gboolean is_specialised;
  gboolean has_hidden_pointers; /* It may reach shared virtual memory through its buffers. */
  GArray *arguments;            /* FlGiven */
} FlProgramKernel;

/* NULL if the driver does not know it. It lasts until the program releases the kernel. */
FlProgramKernel *fl_program_kernel_find (cl_kernel handle);

/* Before a launch: finds the memory objects among the values that were made out of sight. */
void fl_program_kernel_resolve (FlProgramKernel *self, cl_kernel handle);

void fl_program_kernel_set_pointer (cl_kernel handle, cl_uint index);
void fl_sampler_add (cl_sampler handle);

extern const FlHook fl_kernel_hooks[];
