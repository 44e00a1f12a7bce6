/* The worker's buffers, images and samplers. It owns whatever these functions return, which is
 * NULL after a failure. */
#pragma once

#include "fl-cl-pending.h"
#include "fl-sampler.h"

/* A buffer, an image, or a buffer with an image that is made from it. */
typedef struct {
  cl_mem buffer;
  cl_mem image;
  guint64 size_bytes;
  GHashTable *parts; /* GBytes of a cl_buffer_region → cl_mem; NULL without a buffer. */

  /* Of an image. */
  size_t region[3];
  size_t pixel_bytes;
} FlClMemory;

/* What transfers read and write. */
static inline cl_mem
fl_cl_memory_get_storage (const FlClMemory *self)
{
  return self->buffer != NULL ? self->buffer : self->image;
}

/* Each serves one request. */
void fl_cl_memory_allocate (GVariant *body, FlPending *pending);
void fl_cl_memory_create_image (GVariant *body, FlPending *pending);
void fl_cl_memory_list_image_formats (GVariant *body, FlPending *pending);
void fl_cl_memory_release (GVariant *body, FlPending *pending);
void fl_cl_memory_release_all (GVariant *body, FlPending *pending);

FlClMemory *fl_cl_memory_find (guint number, FlOutcome *outcome);

/* Also makes later work wait for any read of it, since reads have a queue of their own. */
FlClMemory *fl_cl_memory_find_to_write (guint number, FlOutcome *outcome);

/* Stands in for clEnqueueFillBuffer, which OpenCL 1.1 lacks. @self must have a buffer. */
void fl_cl_memory_fill_by_copying (const FlClMemory *self, const guint8 *pattern,
                                   gsize pattern_size, FlPending *pending);

/* A sub-buffer. */
cl_mem fl_cl_memory_find_part (FlClMemory *self, cl_buffer_region region, FlOutcome *outcome);

cl_sampler fl_cl_sampler_find (FlSampler sampler, FlOutcome *outcome);
