#include "fl-pool.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/mman.h>
#include <unistd.h>

/* A multiple of every page size in use. */
#define ALIGNMENT_BYTES 65536

typedef struct {
  FlPool *pool;
  void *memory;
  gsize size_bytes;
  guint64 offset;
  gboolean taken;
} Block;

struct _FlPool {
  GMutex lock;
  GCond block_returned;
  GPtrArray *blocks;
  int fd; /* -1 unless shared. */
  gsize size_bytes;
  gboolean closed;
};

static gsize
aligned (gsize size_bytes)
{
  return (size_bytes + ALIGNMENT_BYTES - 1) / ALIGNMENT_BYTES * ALIGNMENT_BYTES;
}

static void
block_free (gpointer data)
{
  Block *block = data;

  if (block->pool->fd < 0) {
    g_aligned_free (block->memory);
  } else {
    munmap (block->memory, block->size_bytes);
    /* Other blocks may keep the file alive for long, as a frame that is still on show does. */
    (void) !fallocate (block->pool->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
                       (off_t) block->offset, (off_t) aligned (block->size_bytes));
  }
  g_free (block);
}

static void
pool_clear (gpointer data)
{
  FlPool *self = data;

  g_ptr_array_unref (self->blocks);
  if (self->fd >= 0)
    close (self->fd);
  g_cond_clear (&self->block_returned);
  g_mutex_clear (&self->lock);
}

FlPool *
fl_pool_new (void)
{
  FlPool *self = g_atomic_rc_box_new0 (FlPool);

  g_mutex_init (&self->lock);
  g_cond_init (&self->block_returned);
  self->blocks = g_ptr_array_new_with_free_func (block_free);
  self->fd = -1;
  return self;
}

static void
fail_to_share (gsize size_bytes, GError **error)
{
  const char *cause = g_strerror (errno);
  g_autofree char *size = g_format_size_full (size_bytes, G_FORMAT_SIZE_IEC_UNITS);

  fl_fail (error, FL_ERROR_MEMORY, _ ("This computer refused %s of shared memory: %s."), size,
           cause);
}

FlPool *
fl_pool_new_shared (gsize header_bytes, GError **error)
{
  g_autoptr (FlPool) self = fl_pool_new ();

  self->size_bytes = aligned (header_bytes);
  self->fd = memfd_create ("faultline", MFD_CLOEXEC | MFD_ALLOW_SEALING);
  /* Sealed, a worker cannot cut the file short under our mappings. */
  if (self->fd < 0 || ftruncate (self->fd, (off_t) self->size_bytes) < 0 ||
      fcntl (self->fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_SEAL) < 0) {
    fail_to_share (self->size_bytes, error);
    return NULL;
  }
  return g_steal_pointer (&self);
}

void
fl_pool_close (FlPool *self)
{
  g_mutex_lock (&self->lock);
  self->closed = TRUE;
  for (guint i = self->blocks->len; i-- > 0;)
    if (!((Block *) g_ptr_array_index (self->blocks, i))->taken)
      g_ptr_array_remove_index_fast (self->blocks, i);
  g_mutex_unlock (&self->lock);
  g_atomic_rc_box_release_full (self, pool_clear);
}

static void
give_back (gpointer data)
{
  Block *block = data;
  FlPool *self = block->pool;

  g_mutex_lock (&self->lock);
  block->taken = FALSE;
  if (self->closed)
    g_ptr_array_remove_fast (self->blocks, block);
  g_cond_broadcast (&self->block_returned);
  g_mutex_unlock (&self->lock);
  g_atomic_rc_box_release_full (self, pool_clear);
}

static Block *
add_block (FlPool *self, gsize size_bytes, GError **error)
{
  Block block = { .pool = self, .size_bytes = size_bytes, .offset = self->size_bytes };

  if (self->fd < 0) {
    block.memory = g_aligned_alloc (1, (size_bytes + 63) / 64 * 64, 64);
  } else {
    block.memory = MAP_FAILED;
    if (ftruncate (self->fd, (off_t) (block.offset + aligned (size_bytes))) == 0)
      block.memory = mmap (NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, self->fd,
                           (off_t) block.offset);
    if (block.memory == MAP_FAILED) {
      fail_to_share (size_bytes, error);
      return NULL;
    }
  }
  self->size_bytes += aligned (size_bytes);
  g_ptr_array_add (self->blocks, g_memdup2 (&block, sizeof block));
  return g_ptr_array_index (self->blocks, self->blocks->len - 1);
}

GBytes *
fl_pool_take (FlPool *self, gsize size_bytes, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  Block *block = NULL;

  g_return_val_if_fail (size_bytes > 0, NULL);

  for (guint i = 0; i < self->blocks->len && block == NULL; i++) {
    Block *candidate = g_ptr_array_index (self->blocks, i);

    if (!candidate->taken && candidate->size_bytes == size_bytes)
      block = candidate;
  }
  if (block == NULL)
    block = add_block (self, size_bytes, error);
  if (block == NULL)
    return NULL;

  block->taken = TRUE;
  g_atomic_rc_box_acquire (self);
  return g_bytes_new_with_free_func (block->memory, size_bytes, give_back, block);
}

static gboolean
has_room (const FlPool *self, gsize size_bytes, guint most_blocks)
{
  guint count = 0;

  for (guint i = 0; i < self->blocks->len; i++) {
    const Block *block = g_ptr_array_index (self->blocks, i);

    if (block->size_bytes == size_bytes && !block->taken)
      return TRUE;
    count += block->size_bytes == size_bytes;
  }
  return count < most_blocks;
}

gboolean
fl_pool_wait_for_room (FlPool *self, gsize size_bytes, guint most_blocks, gint64 timeout_us)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  gint64 end_us = g_get_monotonic_time () + timeout_us;

  while (!has_room (self, size_bytes, most_blocks))
    if (!g_cond_wait_until (&self->block_returned, &self->lock, end_us))
      return FALSE;
  return TRUE;
}

int
fl_pool_get_fd (FlPool *self)
{
  return self->fd;
}

gboolean
fl_pool_find (FlPool *self, GBytes *block, guint64 *offset)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  for (guint i = 0; i < self->blocks->len; i++) {
    Block *candidate = g_ptr_array_index (self->blocks, i);

    if (candidate->memory == fl_block_data (block) &&
        candidate->size_bytes == g_bytes_get_size (block)) {
      *offset = candidate->offset;
      return TRUE;
    }
  }
  return FALSE;
}

gsize
fl_pool_get_size (FlPool *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return self->size_bytes;
}
