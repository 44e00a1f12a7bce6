/* What is kept in memory of a trace: some hundred bytes for each command. Sources, arguments and
 * contents stay in the file. The trace owns all of it, and everything has been checked to fit
 * together. Ids grow in the order in which things happened. */
#pragma once

#include "fl-buffer.h"
#include "fl-device-info.h"
#include "fl-trace-file.h"

/* Bits of cl_mem_flags. */
enum {
  FL_MEMORY_USES_HOST_POINTER = 1 << 3,
  FL_MEMORY_COPIES_HOST_POINTER = 1 << 5,
};

typedef struct {
  const char *name;
  gboolean awaits_source; /* It was refused a binary, and has built nothing since. */
} FlTraceProcess;

/* Equal programs of one process are one. */
typedef struct {
  guint64 id;
  gboolean has_source; /* Or SPIR-V. */
} FlTraceProgram;

/* A kernel is its name and its program, which is its source and options. */
typedef struct {
  const char *name;
  const char *title; /* For people: demangled, on one line. */
  const FlTraceProgram *program;
  guint n_launches;
} FlTraceKernel;

typedef struct _FlTraceMemory FlTraceMemory;
struct _FlTraceMemory {
  guint64 id;
  const FlTraceProcess *process;
  const FlTraceMemory *owner; /* Of its storage: itself, unless it is part of a buffer. */
  guint64 size_bytes;
  guint64 flags;
  guint64 host_address;
  gboolean is_foreign; /* It was made out of sight, and may be changed so too. */
  guint64 released_at; /* The id of that record, or 0. */

  /* Of an image, as in FlBuffer. */
  FlImage image;
  guint width;
  guint height;
};

/* The part of a memory object that one command uses. */
typedef struct {
  const FlTraceMemory *memory;
  FlUseFlags flags;
  guint64 begin; /* In the bytes of the owner. */
  guint64 end;

  /* Of a launch: numbers that are equal if the contents are; 0 where those are not known. */
  guint64 before;
  guint64 after;
} FlTraceUse;

typedef struct _FlTraceLaunch FlTraceLaunch;

typedef struct {
  guint64 id;
  FlCommandKind kind;
  const char *call;
  const FlTraceLaunch *launch; /* If it is one; otherwise NULL. */
  gboolean is_awaited;
  guint n_uses;
  FlTraceUse *uses;
} FlTraceCommand;

struct _FlTraceLaunch {
  FlTraceCommand command;
  guint index;     /* From 1, in the program's order. */
  guint of_kernel; /* Likewise, among the launches of its kernel. */
  const FlTraceKernel *kernel;
  FlDeviceInfo *device; /* As it was recorded: no worker can open it. */
  guint dimensions;
  guint64 global_size[3];

  guint64 inputs_id; /* Of the records of its contents, or 0. */
  guint64 outputs_id;
  double seconds; /* As the driver measured them, or 0. */

  FlOmission omission;
  guint omitted_argument;
  int refusal; /* The status with which the driver did not take it, or 0. */
  int failure; /* The status with which it ended badly, or 0. */
  gboolean is_interleaved;
};

typedef struct {
  guint64 id;
  const char *call;
  int status;
  const FlTraceKernel *kernel; /* May be NULL, like the next. */
  const FlTraceLaunch *launch;
  guint argument; /* Of clSetKernelArg, like the next two. */
  guint64 size_bytes;
  gboolean is_corrected;
} FlTraceFailure;

/* One that has no field of its own elsewhere. */
typedef struct {
  guint64 id;
  FlRemarkKind kind;
  const FlTraceCommand *command; /* Its subject is one of these two. */
  const FlTraceMemory *memory;
  const FlTraceCommand *other; /* For FL_REMARK_UNORDERED. */
  guint64 number;
  const char *text;
} FlTraceRemark;

typedef struct {
  FlTraceFile file;
  guint64 end;     /* Of the last whole record. */
  gboolean is_cut; /* Something that is no record follows that. */
  gboolean is_full;
  int write_error;   /* The errno that made it full; 0 for the size limit. */
  guint64 n_unnamed; /* Launches that came after that, if the program could tell. */
  guint64 last_exit; /* The id of the last remark that a process has exited in good order, or 0. */
  gboolean has_refused_binary;
  guint n_records;

  GPtrArray *processes; /* Each is an array of the type of that name. */
  GPtrArray *memories;
  GPtrArray *commands; /* Launches too. */
  GPtrArray *launches;
  GPtrArray *failures;
  GPtrArray *remarks;

  GHashTable *items[FL_N_RECORD_KINDS]; /* For each kind of record, an id → what it made. */
  GStringChunk *texts;
} FlTrace;

static inline gboolean
fl_trace_memory_is_born_filled (const FlTraceMemory *owner)
{
  return owner->is_foreign ||
         (owner->flags & (FL_MEMORY_USES_HOST_POINTER | FL_MEMORY_COPIES_HOST_POINTER));
}

/* Whether a launch is seen to have changed it. */
static inline gboolean
fl_trace_use_is_changed (const FlTraceUse *self)
{
  return self->after != 0 && self->after != self->before;
}

static inline gboolean
fl_trace_uses_overlap (const FlTraceUse *one, const FlTraceUse *other)
{
  return one->memory->owner == other->memory->owner && one->begin < other->end &&
         other->begin < one->end;
}

/* Whether @command did or, for all that is known, may have changed it. */
static inline gboolean
fl_trace_command_may_change (const FlTraceCommand *command, const FlTraceUse *use)
{
  if (command->launch != NULL && command->launch->refusal != 0)
    return FALSE;
  if (use->after != 0)
    return fl_trace_use_is_changed (use);
  return (use->flags & FL_USE_WRITES) != 0;
}
