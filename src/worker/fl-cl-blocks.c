#include "fl-cl-blocks.h"

#include <sys/mman.h>
#include <sys/stat.h>

#define MIN_PINNED_BYTES 4096

static GHashTable *blocks; /* By offset. They stay mapped until the worker ends. */
static gboolean is_protected;

void
fl_shared_blocks_protect (void)
{
  is_protected = TRUE;
}

static int
get_protection (gboolean writable)
{
  return writable ? PROT_READ | PROT_WRITE : PROT_READ;
}

FlSharedBlock *
fl_shared_block_get (guint64 offset, gsize size_bytes, FlOutcome *outcome)
{
  FlSharedBlock *self;
  struct stat pool;
  void *memory;

  if (blocks == NULL)
    blocks = g_hash_table_new (g_int64_hash, g_int64_equal);
  self = g_hash_table_lookup (blocks, &offset);
  if (self != NULL && self->size_bytes == size_bytes)
    return self;

  if (self != NULL || fstat (FL_POOL_FD, &pool) < 0 || offset > (guint64) pool.st_size ||
      size_bytes > pool.st_size - offset) {
    fl_cl_refuse (outcome, "no such block");
    return NULL;
  }
  fl_cl_enter ("mmap");
  memory = mmap (NULL, size_bytes, get_protection (!is_protected), MAP_SHARED, FL_POOL_FD,
                 (off_t) offset);
  if (memory == MAP_FAILED) {
    fl_cl_check (outcome, CL_OUT_OF_HOST_MEMORY);
    return NULL;
  }

  self = g_new (FlSharedBlock, 1);
  *self = (FlSharedBlock){ .offset = offset, .size_bytes = size_bytes, .memory = memory };
  g_hash_table_insert (blocks, &self->offset, self);
  return self;
}

gboolean
fl_shared_block_set_writable (FlSharedBlock *self, gboolean writable, FlOutcome *outcome)
{
  if (!is_protected)
    return TRUE;
  fl_cl_enter ("mprotect");
  return mprotect (self->memory, self->size_bytes, get_protection (writable)) == 0 ||
         fl_cl_check (outcome, CL_OUT_OF_HOST_MEMORY);
}

void
fl_shared_block_pin (FlSharedBlock *self, cl_context context)
{
  FlOutcome ignored = { 0 };

  g_return_if_fail (!is_protected);

  if (self->pin_tried || self->size_bytes < MIN_PINNED_BYTES)
    return;
  self->pin_tried = TRUE;

  /* OpenCL has no call for pinning. NVIDIA's driver pins the memory behind a host-pointer buffer
   * for as long as it exists, so this one is made and never used or released. Where that fails or
   * has no such effect, transfers are only slower. */
  FL_CL_CREATE (&ignored, clCreateBuffer, context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR,
                self->size_bytes, self->memory);
}
