/* A case is plain data: a program with its buffers, and the steps that run on them.
 *
 * FlCase is the part that stays on the device between frames. FlStep is the part that changes:
 * some launches, and the buffers to judge after them. */
#pragma once

#include "fl-element.h"

#define FL_MAX_BUFFERS 256

/* A grid of cells, each of @channels interleaved elements. */
typedef struct {
  char *name;
  const char *role; /* The name, or one that it shares with a buffer it takes turns with. */
  FlElement element;
  guint channels;
  const char *const *channel_names; /* Static, or NULL. */
  guint width;
  guint height;
  gboolean constant; /* No launch writes it. */
  gboolean supplied; /* The host writes it afresh before each step. */
  GBytes *contents;  /* Before the first step; NULL leaves them undefined. */
} FlBuffer;

gsize fl_buffer_cells (const FlBuffer *self);
gsize fl_buffer_cell_size (const FlBuffer *self);
gsize fl_buffer_size (const FlBuffer *self);

/* Gives the buffer zeroed contents and returns them for filling in. The buffer owns them. */
void *fl_buffer_define (FlBuffer *self);

typedef struct {
  char *source;
  GString *options;
  GPtrArray *buffers; /* FlBuffer */
} FlCase;

FlCase *fl_case_new (const char *source);
void fl_case_free (FlCase *self);
void fl_case_add_option (FlCase *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
FlBuffer *fl_case_add_buffer (FlCase *self, const char *name, FlElement element, guint channels,
                              guint width, guint height);

static inline FlBuffer *
fl_case_buffer (const FlCase *self, guint index)
{
  return g_ptr_array_index (self->buffers, index);
}

typedef enum {
  FL_ARGUMENT_VALUE,
  FL_ARGUMENT_INPUT,  /* A buffer that the kernel only reads. */
  FL_ARGUMENT_OUTPUT, /* A buffer that it may write. */
  FL_ARGUMENT_LOCAL,
} FlArgumentKind;

typedef struct {
  FlArgumentKind kind;
  guint buffer;
  guint value_offset; /* Into FlLaunch.values. */
  guint size_bytes;   /* Of a value, or of local memory. */
} FlArgument;

typedef enum {
  FL_PROGRAM_CASE,
  FL_PROGRAM_PLANTED, /* The kernel that plants faults. */
} FlProgram;

typedef struct {
  const char *kernel; /* Interned. */
  guint dimensions;
  guint64 global_size[3];
  guint64 local_size[3]; /* Zero lets the driver choose. */
  guint64 global_offset[3];
  FlProgram program;
  GArray *arguments; /* FlArgument */
  GByteArray *values;
} FlLaunch;

FlLaunch *fl_launch_new (void);
void fl_launch_free (FlLaunch *self);

/* Empties the launch and makes it one of @items work-items, rounded up to whole groups. */
void fl_launch_reset (FlLaunch *self, const char *kernel, guint64 items, guint group_size);
void fl_launch_add_dimension (FlLaunch *self, guint64 items, guint group_size);

void fl_launch_add_input (FlLaunch *self, guint buffer);
void fl_launch_add_output (FlLaunch *self, guint buffer);
void fl_launch_add_local (FlLaunch *self, guint size_bytes);
void fl_launch_add_value (FlLaunch *self, const void *value, guint size_bytes);
void fl_launch_add_uint (FlLaunch *self, guint32 value);
void fl_launch_add_float (FlLaunch *self, float value);

/* Which work-item computes cell (x, y) of an output. */
typedef enum {
  FL_OWNER_UNKNOWN,
  FL_OWNER_CELL,   /* y * width + x */
  FL_OWNER_ROW,    /* y */
  FL_OWNER_COLUMN, /* x */
  FL_OWNER_GRID,   /* (x, y) */
  FL_OWNER_MODULO, /* (y * width + x) % items */
} FlOwnerKind;

typedef struct {
  FlOwnerKind kind;
  guint items; /* For FL_OWNER_MODULO. */
  guint group_size[2];
} FlOwners;

/* Stores the global id and returns its number of dimensions: 0 if the owner is not known. */
guint fl_owners_find (const FlOwners *self, const FlBuffer *buffer, gsize cell, guint64 id[2]);

/* Where a device may legally differ, the reference gives two more values for each element. */
typedef enum {
  FL_ALLOWANCE_NONE,
  FL_ALLOWANCE_BOUNDS,       /* The least and the greatest permitted value. */
  FL_ALLOWANCE_ALTERNATIVES, /* The only other permitted values. */
} FlAllowance;

typedef struct {
  guint buffer;
  gboolean poisoned; /* Filled with poison before the launches. */
  gboolean shown;    /* The picture is painted from it. */
  FlAllowance allowance;
  FlOwners owners;
} FlOutput;

#define FL_STEP_NOTES_SIZE 128

/* Steps are reused: resetting one keeps its storage. */
typedef struct {
  guint64 frame;     /* From 1. */
  guint index;       /* Within the frame. */
  const char *label; /* Static and untranslated. */
  gboolean ends_frame;
  guint n_launches;
  GPtrArray *launches; /* FlLaunch; only the first n_launches count. */
  GArray *outputs;     /* FlOutput */
  /* Whatever its planner wants its reference to know. */
  _Alignas(8) guint8 notes[FL_STEP_NOTES_SIZE];
} FlStep;

FlStep *fl_step_new (void);
void fl_step_free (FlStep *self);
void fl_step_reset (FlStep *self, guint64 frame, guint index);
FlLaunch *fl_step_add_launch (FlStep *self, const char *kernel, guint64 items, guint group_size);
void fl_step_add_output (FlStep *self, FlOutput output);
const FlOutput *fl_step_find_output (const FlStep *self, guint buffer);
gboolean fl_step_uses_buffer (const FlStep *self, guint buffer);

static inline FlLaunch *
fl_step_launch (const FlStep *self, guint index)
{
  return g_ptr_array_index (self->launches, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlCase, fl_case_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlLaunch, fl_launch_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlStep, fl_step_free)
