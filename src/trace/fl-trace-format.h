/* The records of a trace, which docs/traces.md describes. Every number here is stored in files, so
 * none may change, and new ones go at the end of their lists.
 *
 * After the first line come records: an FlRecordHeader, and a little-endian GVariant of the type
 * below. The id of a record is its offset in the file, so several processes can append to one
 * trace without agreeing on anything else. The id 0 means none. */
#pragma once

#include <glib.h>

#define FL_TRACE_MAGIC "faultline-trace "
#define FL_TRACE_VERSION 1
#define FL_TRACE_FIRST_LINE FL_TRACE_MAGIC G_STRINGIFY (FL_TRACE_VERSION) "\n"

/* Contents are cut into chunks of this size, and each different chunk is stored once. */
#define FL_CHUNK_BYTES ((gsize) 1 << 20)
#define FL_MAX_RECORD_BYTES ((gsize) 16 << 20)
#define FL_MAX_TRACE_RECORDS 4000000

typedef struct {
  guint32 kind;
  guint32 size_bytes;
  guint32 checksum; /* XXH32 of what follows, seeded with the kind. */
} FlRecordHeader;

typedef enum {
  FL_RECORD_CHUNK = 1, /* A Zstandard frame, and no GVariant. */
  FL_RECORD_PROCESS,
  FL_RECORD_DEVICE,
  FL_RECORD_QUEUE,
  FL_RECORD_PROGRAM,
  FL_RECORD_KERNEL,
  FL_RECORD_MEMORY,
  FL_RECORD_COMMAND,
  FL_RECORD_LAUNCH,
  FL_RECORD_INPUTS,
  FL_RECORD_OUTPUTS,
  FL_RECORD_WAIT,
  FL_RECORD_FAILURE,
  FL_RECORD_REMARK,
  FL_N_RECORD_KINDS,
} FlRecordKind;

/* The size, and the id of each chunk. */
#define FL_CONTENTS_TYPE "(tat)"

/* Its name. */
#define FL_PROCESS_TYPE "s"
/* As for fl_device_info_new(). */
#define FL_DEVICE_TYPE "a{sv}"
/* The device, and whether the queue is out of order. */
#define FL_QUEUE_TYPE "(tb)"
/* Contents as from fl_program_pack(); empty ones for a program without source. */
#define FL_PROGRAM_TYPE FL_CONTENTS_TYPE
/* The program, and the name. */
#define FL_KERNEL_TYPE "(ts)"
/* The process; the object that it is part of, the offset in that, and its own size; cl_mem_flags;
 * the host pointer; whether it was made out of the library's sight. For an image, OpenCL's type,
 * channel order and channel type, and the width, the rows of a slice and the slices. */
#define FL_MEMORY_TYPE "(ttttttb(uuuttt))"
/* The object, FlUseFlags, and the first byte and the end in the object that owns the storage. */
#define FL_USE_TYPE "(tutt)"
/* FlCommandKind, the call, the queue, the commands in its wait list, and what it uses. */
#define FL_COMMAND_TYPE "(ustata" FL_USE_TYPE ")"
/* FlGivenKind, three numbers that depend on that, and the bytes of a value. */
#define FL_GIVEN_TYPE "(utttay)"
/* The command; the kernel; FlOmission and its argument; for each dimension the global size, the
 * local size and the offset; and the arguments. */
#define FL_LAUNCH_TYPE "(" FL_COMMAND_TYPE "tuua(ttt)a" FL_GIVEN_TYPE ")"
/* The launch, and the contents of each thing that it uses. */
#define FL_INPUTS_TYPE "(ta" FL_CONTENTS_TYPE ")"
/* Likewise, and the nanoseconds that the kernel took, or 0. */
#define FL_OUTPUTS_TYPE "(ta" FL_CONTENTS_TYPE "t)"
/* The call, and the commands that the program has thereby learnt to be complete. */
#define FL_WAIT_TYPE "(sat)"
/* The call and its status; the kernel and the launch; an argument's index and the size given. */
#define FL_FAILURE_TYPE "(sittut)"
/* FlRemarkKind, the record that it is about, a number and a text. */
#define FL_REMARK_TYPE "(utts)"

typedef enum {
  FL_COMMAND_OTHER, /* A marker, a barrier, or anything else that only takes its turn. */
  FL_COMMAND_LAUNCH,
  FL_COMMAND_READ,
  FL_COMMAND_WRITE,
  FL_COMMAND_COPY, /* Or a fill, or a native kernel: the host's memory has no part in it. */
  FL_COMMAND_MAP,
  FL_COMMAND_UNMAP,
  FL_N_COMMAND_KINDS,
} FlCommandKind;

typedef enum {
  FL_USE_READS = 1 << 0, /* Of a launch, these two say what the object's flags allow. */
  FL_USE_WRITES = 1 << 1,
  FL_USE_HAS_GAPS = 1 << 2, /* It may leave out bytes between the first and the last. */
} FlUseFlags;

typedef enum {
  FL_GIVEN_NOTHING,
  FL_GIVEN_VALUE,
  FL_GIVEN_LOCAL,   /* Its size. */
  FL_GIVEN_MEMORY,  /* The index among the uses, the offset in that, and the size. */
  FL_GIVEN_SAMPLER, /* Whether it is normalized, FlAddressing, FlFilter. */
  FL_GIVEN_POINTER, /* To shared virtual memory. */
} FlGivenKind;

/* Why a trace lacks the contents of a launch. */
typedef enum {
  FL_OMISSION_NONE,
  FL_OMISSION_NOT_CHOSEN,
  FL_OMISSION_UNSET, /* These three name an argument. */
  FL_OMISSION_POINTER,
  FL_OMISSION_UNKNOWN_MEMORY,
  FL_OMISSION_TOO_LARGE, /* For a case. */
  FL_OMISSION_NO_ROOM,
  FL_OMISSION_BACKLOG,
  FL_OMISSION_UNREADABLE,
  FL_OMISSION_SPECIALISED,
  FL_N_OMISSIONS,
} FlOmission;

/* What the capture library saw besides. Each is about a command, unless it says otherwise. */
typedef enum {
  FL_REMARK_OMITTED,       /* The number is an FlOmission. */
  FL_REMARK_FAILED,        /* While it ran; the number is the status, negated. */
  FL_REMARK_STILL_RUNNING, /* The text is the call that waits. */
  FL_REMARK_UNORDERED,     /* With the earlier command in the number, whose memory it shares. */
  FL_REMARK_INTERLEAVED,   /* Another thread used the queue while the launch was being recorded. */
  FL_REMARK_SOURCE_CHANGED,
  FL_REMARK_USED_EARLY,
  FL_REMARK_TOUCHED_EARLY, /* Perhaps only by a wide load of what lies beside it. */
  FL_REMARK_NEVER_AWAITED,
  FL_REMARK_HOST_POINTER_CHANGED, /* Of an object, since the command in the number. */
  FL_REMARK_RELEASED,             /* Of an object. */
  FL_REMARK_CORRECTED,            /* Of a failure. */
  FL_REMARK_BINARY_REFUSED,       /* Of a process, like the next two. */
  FL_REMARK_REBUILT,
  FL_REMARK_EXITED, /* The number counts the launches that the trace lacks altogether. */
  FL_REMARK_FULL,   /* Of nothing. The number is errno, or 0 for the size limit. */
  FL_N_REMARK_KINDS,
} FlRemarkKind;
