/* The program's buffers and images. Any thread may call these, without the recorder's lock unless
 * they say otherwise. */
#pragma once

#include "fl-host-memory.h"
#include "fl-recorder.h"

typedef struct _FlMemoryObject FlMemoryObject;
struct _FlMemoryObject {
  cl_mem handle;
  guint64 id;
  FlMemoryObject *owner; /* Of its storage: itself, or one that it holds a reference to. */
  size_t offset;         /* In that. */
  size_t size_bytes;
  cl_mem_flags flags;
  gboolean is_recordable; /* A buffer, or an image of a kind that a case can hold. */

  /* Of an image; otherwise zeros. The region is as for clEnqueueReadImage. */
  size_t pixel_bytes;
  size_t region[3];

  /* The rest needs the lock. */
  guint n_references; /* Of the program's; at 0 the handle may be another object's. */
  GArray *mappings;   /* FlMapping, or NULL. */

  /* Of an owner. */
  GPtrArray *recent; /* The latest incomplete commands that use it; see fl-queued-command.c. */
  guint n_commands;  /* All that are incomplete. */
  guint n_mappings;  /* Of its parts too. */
  FlHostSpan host;   /* With CL_MEM_USE_HOST_PTR; otherwise empty. */
  guint64 host_hash; /* From when no command used it; 0 if a transfer may have changed it since. */
  guint64 first_launch; /* Since then, or 0. */
  guint n_remarks;
};

typedef struct {
  FlHostSpan span;
  FlUseFlags flags;
  guint64 begin;
  guint64 end;
} FlMapping;

/* For an object that the program has just made. */
void fl_memory_object_add (cl_mem handle, gboolean is_foreign);

/* Each returns a reference, or NULL. The second asks the driver about a handle that it does not
 * know, which must be a memory object's. */
FlMemoryObject *fl_memory_object_find (gconstpointer handle);
FlMemoryObject *fl_memory_object_adopt (cl_mem handle);

FlMemoryObject *fl_memory_object_ref (FlMemoryObject *self);
void fl_memory_object_unref (FlMemoryObject *self);

/* The program has retained it, or is about to release it. */
void fl_memory_object_count (cl_mem handle, int change);

/* These need the lock. They notice when the host changes the memory behind a buffer. The first is
 * for a launch that the driver has not been given yet. */
void fl_memory_object_check_if_idle (FlMemoryObject *owner);
void fl_memory_object_begin_command (FlMemoryObject *owner, guint64 launch_or_0);
void fl_memory_object_end_command (FlMemoryObject *owner);
gboolean fl_memory_objects_use_host_span (FlHostSpan span);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlMemoryObject, fl_memory_object_unref)
