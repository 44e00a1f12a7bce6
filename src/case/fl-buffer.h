/* A memory object: a buffer or an image. It is a grid of cells, each stored as @channels
 * interleaved elements. */
#pragma once

#include "fl-image.h"
#include "fl-launch.h"
#include "fl-struct.h"

#define FL_MAX_BUFFER_BYTES ((guint64) 1 << 30)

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

/* How a device may legally differ. The two in the middle give two more values for each element. */
typedef enum {
  FL_ALLOWANCE_NONE,
  FL_ALLOWANCE_BOUNDS,       /* The least and the greatest permitted value. */
  FL_ALLOWANCE_ALTERNATIVES, /* The only other permitted values. */
  FL_ALLOWANCE_TOLERANCE,
} FlAllowance;

typedef enum {
  FL_USE_INPUT, /* Must be unchanged afterwards. */
  FL_USE_OUTPUT,
  FL_USE_SCRATCH, /* Not compared. */
} FlUse;

typedef struct {
  char *name;
  const char *role; /* The name, or one that it shares with a buffer it takes turns with. */
  FlElement element;
  guint channels;
  gboolean padded;
  const FlStruct *fields;           /* If a cell is a struct; otherwise NULL. */
  const char *const *channel_names; /* Static, or NULL. */
  guint width;
  guint height;
  guint row_cells;   /* Where a flat buffer is best wrapped in a picture, or 0. No file keeps it. */
  gboolean constant; /* No launch writes it. */
  gboolean supplied; /* The host makes it: before each step, or on demand if it is constant. */

  gboolean is_unread; /* Nobody looks at it after a run. */
  FlImage image;
  GBytes *contents; /* Before the first launch; NULL leaves them undefined. */

  /* The rest is for a case with launches of its own; a scenario says it in each step. */
  FlUse use;
  FlAllowance allowance;
  FlTolerance tolerance;
  FlOwners owners;
  char *feeds; /* The buffer that begins the next frame with this one's values, or NULL. */
} FlBuffer;

FlBuffer *fl_buffer_new (const char *name, FlElement element, guint channels, guint width,
                         guint height);
FlBuffer *fl_buffer_copy (const FlBuffer *self);
void fl_buffer_free (FlBuffer *self);

gsize fl_buffer_cells (const FlBuffer *self);
gsize fl_buffer_elements (const FlBuffer *self);
gsize fl_buffer_cell_size (const FlBuffer *self);
gsize fl_buffer_size (const FlBuffer *self);

/* The size of the poisoned region on each side of a buffer. */
gsize fl_guard_size (const FlBuffer *buffer);

FlType fl_buffer_get_type (const FlBuffer *self);
void fl_buffer_set_type (FlBuffer *self, FlType type);

/* Gives the buffer zeroed contents and returns them for filling in. The buffer owns them. */
void *fl_buffer_define (FlBuffer *self);

/* @contents may be NULL. */
void fl_buffer_set_contents (FlBuffer *self, GBytes *contents);

/* Makes it an image, whose pixels are its cells. */
void fl_buffer_set_image (FlBuffer *self, FlImageType type, FlImageFormat format);

/* Of an image, as clEnqueueReadImage counts them: the layers of an array come last. */
void fl_buffer_get_image_region (const FlBuffer *self, guint64 region[3]);

static inline gboolean
fl_buffer_is_image (const FlBuffer *self)
{
  return self->image.type != FL_IMAGE_NONE;
}

/* Gives a flat buffer as many rows as a launch in two dimensions has, if they divide it. */
void fl_buffer_shape_like (FlBuffer *self, const FlLaunch *launch);

gboolean fl_check_buffer_size (guint64 size_bytes, GError **error);

/* For a size that comes from outside, where g_malloc() would abort.
 * Returns: (transfer full): zeros, or NULL. */
void *fl_try_allocate (gsize size_bytes, GError **error);

/* Stores the global id and returns its number of dimensions: 0 if the owner is not known. */
guint fl_owners_find (const FlOwners *self, const FlBuffer *buffer, gsize cell, guint64 id[2]);

static inline GBytes *
fl_bytes_ref (GBytes *bytes_or_null)
{
  return bytes_or_null != NULL ? g_bytes_ref (bytes_or_null) : NULL;
}

static inline gboolean
fl_bytes_equal (GBytes *one_or_null, GBytes *other_or_null)
{
  if (one_or_null == other_or_null)
    return TRUE;
  return one_or_null != NULL && other_or_null != NULL && g_bytes_equal (one_or_null, other_or_null);
}

/* Makes @place hold a reference to the bytes, and drops the one that it held. */
void fl_bytes_set (GBytes **place, GBytes *bytes_or_null);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlBuffer, fl_buffer_free)
