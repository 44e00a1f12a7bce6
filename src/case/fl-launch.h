/* One launch of a kernel. It owns its arrays, and threads may share it once it is filled in. */
#pragma once

#include "fl-sampler.h"
#include "fl-type.h"

#define FL_MAX_ARGUMENTS 256
#define FL_MAX_VALUE_BYTES 32768
#define FL_MAX_WORK_ITEMS ((guint64) 1 << 40)

typedef enum {
  FL_ARGUMENT_VALUE,
  FL_ARGUMENT_INPUT,  /* A memory object that the kernel only reads. */
  FL_ARGUMENT_OUTPUT, /* One that it may write. */
  FL_ARGUMENT_LOCAL,
  FL_ARGUMENT_NULL,
  FL_ARGUMENT_SAMPLER,
} FlArgumentKind;

typedef struct {
  FlArgumentKind kind;
  guint buffer;
  guint value_offset; /* Into FlLaunch.values. */
  guint size_bytes;   /* Of a value, or of local memory. */
  FlType type;        /* Of a value, where it is known. */

  /* The kernel gets only this part of the buffer; a size of 0 runs to its end. */
  guint64 part_offset;
  guint64 part_bytes;

  /* The kernel gets the memory object as an image. One that is made from a buffer can be given
   * either way. */
  gboolean as_image;
  FlSampler sampler;
} FlArgument;

static inline gboolean
fl_argument_is_buffer (const FlArgument *self)
{
  return self->kind == FL_ARGUMENT_INPUT || self->kind == FL_ARGUMENT_OUTPUT;
}

#define FL_MAX_PROGRAMS 256

/* A launch names its program by its index in the case. Faultline's own come after any of those. */
enum {
  FL_PROGRAM_CASE,                      /* A case's first. */
  FL_PROGRAM_PLANTED = FL_MAX_PROGRAMS, /* The kernel that plants faults. */
  FL_PROGRAM_PROBES, /* From here on, programs that are built to ask the compiler something. */
};

typedef struct {
  const char *kernel; /* Interned. */
  guint dimensions;
  guint64 global_size[3];
  guint64 local_size[3]; /* Zero lets the driver choose. */
  guint64 global_offset[3];
  guint program;
  GArray *arguments; /* FlArgument */
  GByteArray *values;

  gboolean planted;        /* CPU references skip it. */
  guint stated_dimensions; /* What its file says, or 0. */
  guint line;              /* In its file, or 0. */
} FlLaunch;

FlLaunch *fl_launch_new (void);
FlLaunch *fl_launch_copy (const FlLaunch *self);
void fl_launch_free (FlLaunch *self);

/* Empties the launch and makes it one of @items work-items, rounded up to whole groups. */
void fl_launch_reset (FlLaunch *self, const char *kernel, guint64 items, guint group_size);
void fl_launch_add_dimension (FlLaunch *self, guint64 items, guint group_size);

void fl_launch_add_input (FlLaunch *self, guint buffer);
void fl_launch_add_output (FlLaunch *self, guint buffer);
void fl_launch_add_image (FlLaunch *self, guint buffer);
void fl_launch_add_sampler (FlLaunch *self, FlSampler sampler);
void fl_launch_add_local (FlLaunch *self, guint size_bytes);
void fl_launch_add_value (FlLaunch *self, const void *value, guint size_bytes);
void fl_launch_add_typed (FlLaunch *self, FlType type, const void *value);
void fl_launch_add_uint (FlLaunch *self, guint32 value);
void fl_launch_add_float (FlLaunch *self, float value);

/* Puts the last argument in the place of an earlier one. */
void fl_launch_move_last_argument (FlLaunch *self, guint index);

static inline FlArgument *
fl_launch_argument (const FlLaunch *self, guint index)
{
  return &g_array_index (self->arguments, FlArgument, index);
}

/* Work-items in all and in a group; both stop growing at G_MAXUINT64. */
guint64 fl_launch_count_items (const FlLaunch *self);
guint64 fl_launch_count_group (const FlLaunch *self);

guint fl_launch_count_local_sizes (const FlLaunch *self);

/* Whether they give one kernel the same memory and samplers. Values and sizes may differ. */
gboolean fl_launch_differs_only_in_numbers (const FlLaunch *one, const FlLaunch *other);

/* From a launch whose arguments lie alike. */
void fl_launch_take_values (FlLaunch *self, const FlLaunch *other);

/* Whether one of the first @count launches is given that buffer. */
gboolean fl_launches_use_buffer (GPtrArray *launches, guint count, guint buffer);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlLaunch, fl_launch_free)
