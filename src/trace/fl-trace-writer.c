#include "fl-trace-writer.h"

#include "fl-file.h"
#include "fl-parallel.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>
#include <zstd.h>

/* The program waits while its contents are compressed, so speed counts for more than size. */
#define COMPRESSION_LEVEL 1
#define ONE_IN_KEPT_FROM_CONTENTS 16
#define CLOSING_BYTES 1024

typedef struct {
  XXH128_hash_t hash;
  guint64 id;
} Chunk;

struct _FlTraceWriter {
  char *path;
  guint64 limit_bytes;
  atomic_uint_fast64_t refused_bytes; /* The smallest contents that have not fitted. */

  GMutex lock; /* Of the rest. */
  int fd;
  struct stat file;
  GHashTable *chunks; /* A set of Chunk. */
  guint n_records;
  gboolean is_full;
};

gboolean
fl_trace_create (const char *path, GError **error)
{
  g_autoptr (GBytes) line = g_bytes_new_static (FL_TRACE_FIRST_LINE, strlen (FL_TRACE_FIRST_LINE));

  return fl_file_replace (path, line, error);
}

static guint
hash_chunk (gconstpointer chunk)
{
  return (guint) ((const Chunk *) chunk)->hash.low64;
}

static gboolean
are_same_chunk (gconstpointer one, gconstpointer other)
{
  return XXH128_isEqual (((const Chunk *) one)->hash, ((const Chunk *) other)->hash);
}

FlTraceWriter *
fl_trace_writer_new (const char *path, guint64 limit_bytes)
{
  FlTraceWriter *self = g_new0 (FlTraceWriter, 1);

  self->path = g_strdup (path);
  self->limit_bytes = MAX (limit_bytes, 2 * (guint64) CLOSING_BYTES);
  self->refused_bytes = G_MAXUINT64;
  self->fd = -1;
  self->chunks = g_hash_table_new_full (hash_chunk, are_same_chunk, g_free, NULL);
  g_mutex_init (&self->lock);
  return self;
}

static gboolean
is_own_file (const FlTraceWriter *self, int fd)
{
  struct stat file;

  return fstat (fd, &file) == 0 && file.st_ino == self->file.st_ino &&
         file.st_dev == self->file.st_dev;
}

/* A program may close descriptors that it does not know, and use their numbers again. The ids are
 * offsets in one file, so another that has taken its name will not do. */
static gboolean
open_file (FlTraceWriter *self)
{
  if (self->fd >= 0 && is_own_file (self, self->fd))
    return TRUE;
  self->fd = open (self->path, O_WRONLY | O_APPEND | O_CLOEXEC);
  if (self->fd < 0)
    return FALSE;
  if (self->file.st_ino == 0)
    return fstat (self->fd, &self->file) == 0;
  if (is_own_file (self, self->fd))
    return TRUE;
  close (self->fd);
  self->fd = -1;
  errno = ESTALE;
  return FALSE;
}

static void
lock_file (int fd, short type)
{
  struct flock whole = { .l_type = type, .l_whence = SEEK_SET };

  while (fcntl (fd, F_SETLKW, &whole) < 0 && errno == EINTR)
    continue;
}

static gboolean
write_all (int fd, const guint8 *bytes, gsize size_bytes)
{
  while (size_bytes > 0) {
    gssize written = write (fd, bytes, size_bytes);

    if (written < 0 && errno != EINTR)
      return FALSE;
    bytes += MAX (written, 0);
    size_bytes -= MAX (written, 0);
  }
  return TRUE;
}

/* @record begins with its header. After a failure errno has the cause, or 0 for @limit_bytes. */
static guint64
append (FlTraceWriter *self, const guint8 *record, gsize size_bytes, guint64 limit_bytes)
{
  off_t id;
  int cause = 0;

  if (!open_file (self))
    return 0;
  lock_file (self->fd, F_WRLCK);
  id = lseek (self->fd, 0, SEEK_END);
  if (id < 0 || id + size_bytes > limit_bytes) {
    id = 0;
  } else if (!write_all (self->fd, record, size_bytes)) {
    cause = errno;
    /* Part of a record would hide all that follows it. */
    (void) !ftruncate (self->fd, id);
    id = 0;
  }
  lock_file (self->fd, F_UNLCK);
  errno = cause;
  return id;
}

static void
fill_header (guint8 *record, FlRecordKind kind, gsize payload_bytes)
{
  FlRecordHeader header = {
    .kind = GUINT32_TO_LE (kind),
    .size_bytes = GUINT32_TO_LE (payload_bytes),
    .checksum = GUINT32_TO_LE (XXH32 (record + sizeof header, payload_bytes, kind)),
  };

  memcpy (record, &header, sizeof header);
}

static guint8 *
make_record (FlRecordKind kind, GVariant *floating, gsize *size_bytes)
{
  g_autoptr (GVariant) payload = g_variant_ref_sink (floating);
  gsize payload_bytes = g_variant_get_size (payload);
  guint8 *record = g_malloc (sizeof (FlRecordHeader) + payload_bytes);

  memcpy (record + sizeof (FlRecordHeader), g_variant_get_data (payload), payload_bytes);
  fill_header (record, kind, payload_bytes);
  *size_bytes = sizeof (FlRecordHeader) + payload_bytes;
  return record;
}

static void
append_closing (FlTraceWriter *self, GVariant *remark)
{
  gsize size_bytes;
  g_autofree guint8 *record = make_record (FL_RECORD_REMARK, remark, &size_bytes);

  append (self, record, size_bytes, self->limit_bytes);
}

static void
become_full (FlTraceWriter *self, int cause)
{
  self->is_full = TRUE;
  self->refused_bytes = 0;
  append_closing (self,
                  g_variant_new (FL_REMARK_TYPE, FL_REMARK_FULL, (guint64) 0, (guint64) cause, ""));
}

guint64
fl_trace_writer_add (FlTraceWriter *self, FlRecordKind kind, GVariant *record)
{
  gsize size_bytes;
  g_autofree guint8 *bytes = make_record (kind, record, &size_bytes);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  guint64 id;

  if (self->is_full)
    return 0;
  if (++self->n_records == FL_MAX_TRACE_RECORDS - 1 || size_bytes > FL_MAX_RECORD_BYTES) {
    become_full (self, 0);
    return 0;
  }
  id = append (self, bytes, size_bytes, self->limit_bytes - CLOSING_BYTES);
  if (id == 0)
    become_full (self, errno);
  return id;
}

void
fl_trace_writer_stop (FlTraceWriter *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (!self->is_full)
    become_full (self, 0);
}

void
fl_trace_writer_add_closing (FlTraceWriter *self, GVariant *remark)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  append_closing (self, remark);
}

static guint64
find_chunk (FlTraceWriter *self, const Chunk *wanted)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  const Chunk *found = g_hash_table_lookup (self->chunks, wanted);

  return found != NULL ? found->id : 0;
}

/* Equal contents must get equal ids, even if another thread has added the chunk meanwhile. */
static guint64
append_chunk (FlTraceWriter *self, Chunk chunk, const guint8 *record, gsize size_bytes)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  const Chunk *found = g_hash_table_lookup (self->chunks, &chunk);
  guint64 kept_bytes = self->limit_bytes / ONE_IN_KEPT_FROM_CONTENTS + CLOSING_BYTES;

  if (found != NULL)
    return found->id;
  if (self->is_full)
    return 0;
  chunk.id = append (self, record, size_bytes, self->limit_bytes - kept_bytes);
  if (chunk.id != 0)
    g_hash_table_add (self->chunks, g_memdup2 (&chunk, sizeof chunk));
  else if (errno != 0)
    become_full (self, errno);
  return chunk.id;
}

static void
free_compressor (gpointer compressor)
{
  ZSTD_freeCCtx (compressor);
}

static ZSTD_CCtx *
get_compressor (void)
{
  static GPrivate own = G_PRIVATE_INIT (free_compressor);

  if (g_private_get (&own) == NULL)
    g_private_set (&own, ZSTD_createCCtx ());
  return g_private_get (&own);
}

static guint64
add_chunk (FlTraceWriter *self, const guint8 *data, gsize size_bytes)
{
  Chunk chunk = { .hash = XXH3_128bits (data, size_bytes) };
  gsize room_bytes = ZSTD_compressBound (size_bytes);
  gsize packed_bytes;
  guint8 *record;

  chunk.id = find_chunk (self, &chunk);
  if (chunk.id != 0 || get_compressor () == NULL)
    return chunk.id;
  record = fl_thread_scratch (sizeof (FlRecordHeader) + room_bytes);
  packed_bytes = ZSTD_compressCCtx (get_compressor (), record + sizeof (FlRecordHeader), room_bytes,
                                    data, size_bytes, COMPRESSION_LEVEL);
  if (ZSTD_isError (packed_bytes))
    return 0;
  fill_header (record, FL_RECORD_CHUNK, packed_bytes);
  return append_chunk (self, chunk, record, sizeof (FlRecordHeader) + packed_bytes);
}

typedef struct {
  FlTraceWriter *writer;
  const guint8 *data;
  gsize size_bytes;
  guint64 *ids;
  atomic_bool has_failed;
} Contents;

static void
add_chunks (gsize begin, gsize end, gpointer data)
{
  Contents *contents = data;

  for (gsize i = begin; i < end && !contents->has_failed; i++) {
    gsize offset = i * FL_CHUNK_BYTES;

    contents->ids[i] = add_chunk (contents->writer, contents->data + offset,
                                  MIN (FL_CHUNK_BYTES, contents->size_bytes - offset));
    if (contents->ids[i] == 0)
      contents->has_failed = TRUE;
  }
}

GVariant *
fl_trace_writer_add_contents (FlTraceWriter *self, const void *data, gsize size_bytes)
{
  gsize count = (size_bytes + FL_CHUNK_BYTES - 1) / FL_CHUNK_BYTES;
  g_autofree guint64 *ids = g_new (guint64, count);
  Contents contents = { .writer = self, .data = data, .size_bytes = size_bytes, .ids = ids };

  fl_parallel_for (count, 1, add_chunks, &contents);
  if (contents.has_failed) {
    self->refused_bytes = MIN (self->refused_bytes, size_bytes);
    return NULL;
  }
  return g_variant_new ("(t@at)", (guint64) size_bytes,
                        g_variant_new_fixed_array (G_VARIANT_TYPE_UINT64, ids, count, sizeof *ids));
}

gboolean
fl_trace_writer_may_have_room (FlTraceWriter *self, guint64 size_bytes)
{
  return size_bytes < self->refused_bytes;
}
