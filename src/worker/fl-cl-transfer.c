#include "fl-cl-transfer.h"

#include "fl-cl-device.h"
#include "fl-cl-memory.h"

/* Some bytes of a memory object, and where they are on the host. */
typedef struct {
  const FlClMemory *memory;
  guint64 offset;
  guint64 size_bytes;
  void *host;

  gboolean is_read;
  cl_command_queue queue;
  cl_event after; /* What a read must wait for, or NULL. */
  cl_event *done; /* NULL makes the transfer blocking. */
} Transfer;

/* The largest box of pixels that begins at pixel @first and holds at most @count: part of a row,
 * whole rows of one slice, or whole slices. Returns its number of pixels. */
static size_t
find_box (const size_t size[3], size_t first, size_t count, size_t origin[3], size_t region[3])
{
  size_t slice_pixels = size[0] * size[1];

  origin[0] = first % size[0];
  origin[1] = first % slice_pixels / size[0];
  origin[2] = first / slice_pixels;
  region[0] = MIN (count, size[0] - origin[0]);
  region[1] = region[0] == size[0] ? MIN (count / size[0], size[1] - origin[1]) : 1;
  region[2] = region[0] * region[1] == slice_pixels ? count / slice_pixels : 1;
  return region[0] * region[1] * region[2];
}

static gboolean
transfer_pixels (const Transfer *self, FlOutcome *outcome)
{
  const FlClMemory *memory = self->memory;
  size_t first = self->offset / memory->pixel_bytes;
  size_t left = self->size_bytes / memory->pixel_bytes;
  const cl_event *waits = self->after != NULL ? &self->after : NULL;
  guint8 *host = self->host;

  if (self->offset % memory->pixel_bytes != 0 || self->size_bytes % memory->pixel_bytes != 0)
    return fl_cl_refuse (outcome, "part of a pixel");

  while (left > 0 && outcome->status == CL_SUCCESS) {
    size_t origin[3], region[3];
    size_t count = find_box (memory->region, first, left, origin, region);
    cl_event *done = count == left ? self->done : NULL;

    if (self->is_read)
      FL_CL (outcome, clEnqueueReadImage, self->queue, memory->image, done == NULL, origin, region,
             0, 0, host, waits != NULL, waits, done);
    else
      FL_CL (outcome, clEnqueueWriteImage, self->queue, memory->image, done == NULL, origin, region,
             0, 0, host, 0, NULL, done);
    first += count;
    left -= count;
    host += count * memory->pixel_bytes;
  }
  return outcome->status == CL_SUCCESS;
}

static gboolean
transfer (const Transfer *self, FlOutcome *outcome)
{
  const cl_event *waits = self->after != NULL ? &self->after : NULL;
  cl_mem buffer = self->memory->buffer;

  if (buffer == NULL)
    return transfer_pixels (self, outcome);
  if (self->is_read)
    return FL_CL (outcome, clEnqueueReadBuffer, self->queue, buffer, self->done == NULL,
                  self->offset, self->size_bytes, self->host, waits != NULL, waits, self->done);
  return FL_CL (outcome, clEnqueueWriteBuffer, self->queue, buffer, self->done == NULL,
                self->offset, self->size_bytes, self->host, 0, NULL, self->done);
}

/* Fills in the memory object, the range and the host's address from the request. */
static FlSharedBlock *
find_block (GVariant *body, Transfer *self, FlOutcome *outcome)
{
  FlSharedBlock *block;
  guint64 pool_offset;
  guint number;

  g_variant_get (body, "(uttt)", &number, &self->offset, &self->size_bytes, &pool_offset);
  if (self->is_read)
    self->memory = fl_cl_memory_find (number, outcome);
  else
    self->memory = fl_cl_memory_find_to_write (number, outcome);
  if (self->memory == NULL)
    return NULL;
  block = fl_shared_block_get (pool_offset, self->size_bytes, outcome);
  if (block == NULL)
    return NULL;
  if (fl_cl_device.discrete)
    fl_shared_block_pin (block, fl_cl_device.context);
  self->host = block->memory;
  return block;
}

void
fl_cl_write (GVariant *body, FlPending *pending)
{
  Transfer write = { .queue = fl_cl_device.queue, .done = &pending->event };

  if (find_block (body, &write, &pending->outcome) != NULL)
    transfer (&write, &pending->outcome);
}

void
fl_cl_read (GVariant *body, FlPending *pending)
{
  Transfer read = { .is_read = TRUE, .queue = fl_cl_device.read_queue, .done = &pending->event };
  FlSharedBlock *block = find_block (body, &read, &pending->outcome);

  if (block == NULL || !fl_shared_block_set_writable (block, TRUE, &pending->outcome))
    return;
  read.after = fl_pending_find_newest (NULL);
  pending->block = block;
  pending->read_from = fl_cl_memory_get_storage (read.memory);
  transfer (&read, &pending->outcome);
}

void
fl_cl_write_piece (GVariant *body, FlPending *pending)
{
  Transfer write = { .queue = fl_cl_device.queue };
  g_autoptr (GVariant) bytes = NULL;
  guint number;

  g_variant_get (body, "(ut@ay)", &number, &write.offset, &bytes);
  write.size_bytes = g_variant_get_size (bytes);
  write.host = (void *) g_variant_get_data (bytes);
  write.memory = fl_cl_memory_find_to_write (number, &pending->outcome);
  if (write.memory != NULL)
    transfer (&write, &pending->outcome);
}

void
fl_cl_read_piece (GVariant *body, FlPending *pending)
{
  Transfer read = { .is_read = TRUE, .queue = fl_cl_device.queue };
  g_autofree void *bytes = NULL;
  guint number;

  /* So that a kernel which hangs is blamed, and not this read. */
  fl_pending_settle_all ();
  g_variant_get (body, "(utt)", &number, &read.offset, &read.size_bytes);
  read.memory = fl_cl_memory_find (number, &pending->outcome);
  if (read.memory == NULL)
    return;
  read.size_bytes = MIN (read.size_bytes, FL_MAX_PIECE_BYTES);
  bytes = g_malloc0 (read.size_bytes);
  read.host = bytes;
  if (transfer (&read, &pending->outcome))
    pending->outcome.answer =
        g_variant_new_fixed_array (G_VARIANT_TYPE_BYTE, bytes, read.size_bytes, 1);
}

static void
fill_by_writing (const FlClMemory *memory, const guint8 *pattern, gsize pattern_size,
                 FlOutcome *outcome)
{
  gsize size_bytes = memory->size_bytes;
  g_autofree guint8 *contents = g_try_malloc (size_bytes);
  Transfer write = {
    .memory = memory, .size_bytes = size_bytes, .host = contents, .queue = fl_cl_device.queue
  };

  if (contents == NULL) {
    fl_cl_enter ("malloc");
    fl_cl_check (outcome, CL_OUT_OF_HOST_MEMORY);
    return;
  }
  memcpy (contents, pattern, MIN (pattern_size, size_bytes));
  for (gsize filled = pattern_size; filled < size_bytes; filled *= 2)
    memcpy (contents + filled, contents, MIN (filled, size_bytes - filled));
  transfer (&write, outcome);
}

void
fl_cl_fill (GVariant *body, FlPending *pending)
{
  FlOutcome *outcome = &pending->outcome;
  g_autoptr (GVariant) bytes = NULL;
  const void *pattern;
  gsize pattern_size;
  FlClMemory *memory;
  guint number;

  g_variant_get (body, "(u@ay)", &number, &bytes);
  pattern = g_variant_get_fixed_array (bytes, &pattern_size, 1);
  memory = fl_cl_memory_find_to_write (number, outcome);
  if (memory == NULL)
    return;

  /* clEnqueueFillImage converts a colour, and cannot store given bits. After clEnqueueFillBuffer,
   * Oclgrind takes all but a few bytes of the buffer for uninitialised for ever. */
  if (pattern_size == 0)
    fl_cl_refuse (outcome, "empty pattern");
  else if (memory->buffer == NULL || fl_cl_device.simulated)
    fill_by_writing (memory, pattern, pattern_size, outcome);
  else if (fl_cl_device.predates_1_2)
    fl_cl_memory_fill_by_copying (memory, pattern, pattern_size, pending);
  else
    FL_CL (outcome, clEnqueueFillBuffer, fl_cl_device.queue, memory->buffer, pattern, pattern_size,
           0, memory->size_bytes, 0, NULL, &pending->event);
}

void
fl_cl_copy (GVariant *body, FlPending *pending)
{
  static const size_t origin[3] = { 0 };
  cl_command_queue queue = fl_cl_device.queue;
  FlOutcome *outcome = &pending->outcome;
  guint from_number, to_number;
  FlClMemory *from, *to;

  g_variant_get (body, "(uu)", &from_number, &to_number);
  from = fl_cl_memory_find (from_number, outcome);
  if (from == NULL)
    return;
  to = fl_cl_memory_find_to_write (to_number, outcome);
  if (to == NULL)
    return;

  if (from->buffer != NULL && to->buffer != NULL)
    FL_CL (outcome, clEnqueueCopyBuffer, queue, from->buffer, to->buffer, 0, 0,
           MIN (from->size_bytes, to->size_bytes), 0, NULL, &pending->event);
  else if (to->buffer != NULL)
    FL_CL (outcome, clEnqueueCopyImageToBuffer, queue, from->image, to->buffer, origin,
           from->region, 0, 0, NULL, &pending->event);
  else if (from->buffer != NULL)
    FL_CL (outcome, clEnqueueCopyBufferToImage, queue, from->buffer, to->image, 0, origin,
           to->region, 0, NULL, &pending->event);
  else
    fl_cl_refuse (outcome, "copy between images");
}
