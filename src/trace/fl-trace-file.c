#include "fl-trace-file.h"

#include "fl-buffer.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>
#include <zstd.h>

static const char *const record_types[FL_N_RECORD_KINDS] = {
  [FL_RECORD_PROCESS] = FL_PROCESS_TYPE, [FL_RECORD_DEVICE] = FL_DEVICE_TYPE,
  [FL_RECORD_QUEUE] = FL_QUEUE_TYPE,     [FL_RECORD_PROGRAM] = FL_PROGRAM_TYPE,
  [FL_RECORD_KERNEL] = FL_KERNEL_TYPE,   [FL_RECORD_MEMORY] = FL_MEMORY_TYPE,
  [FL_RECORD_COMMAND] = FL_COMMAND_TYPE, [FL_RECORD_LAUNCH] = FL_LAUNCH_TYPE,
  [FL_RECORD_INPUTS] = FL_INPUTS_TYPE,   [FL_RECORD_OUTPUTS] = FL_OUTPUTS_TYPE,
  [FL_RECORD_WAIT] = FL_WAIT_TYPE,       [FL_RECORD_FAILURE] = FL_FAILURE_TYPE,
  [FL_RECORD_REMARK] = FL_REMARK_TYPE,
};

static gboolean
read_at (const FlTraceFile *self, guint64 offset, void *bytes, gsize size_bytes)
{
  return offset <= G_MAXINT64 &&
         pread (self->fd, bytes, size_bytes, (off_t) offset) == (gssize) size_bytes;
}

gboolean
fl_trace_file_open (FlTraceFile *self, const char *path, GError **error)
{
  char line[sizeof FL_TRACE_FIRST_LINE] = "";

  self->path = g_strdup (path);
  /* A pipe that nobody writes would block an ordinary open(). */
  self->fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (self->fd < 0 || pread (self->fd, line, sizeof line - 1, 0) < 0)
    return fl_fail_at (error, path, 0, "%s.", g_strerror (errno));
  if (g_str_equal (line, FL_TRACE_FIRST_LINE))
    return TRUE;
  if (g_str_has_prefix (line, FL_TRACE_MAGIC) && strlen (line) == sizeof line - 1)
    return fl_fail_at (error, path, 0, _ ("This trace was made by a newer version of Faultline."));
  return fl_fail_at (error, path, 0,
                     _ ("This is not a trace, which “faultline-cli capture” makes."));
}

void
fl_trace_file_close (FlTraceFile *self)
{
  if (self->fd >= 0)
    close (self->fd);
  g_free (self->path);
}

guint64
fl_trace_file_get_size (const FlTraceFile *self)
{
  struct stat file;

  return fstat (self->fd, &file) == 0 ? file.st_size : 0;
}

gboolean
fl_trace_file_fail (const FlTraceFile *self, guint64 id, GError **error)
{
  return fl_fail_at (error, self->path, 0, _ ("The trace is damaged at byte %llu."),
                     (unsigned long long) id);
}

gboolean
fl_trace_file_read_header (const FlTraceFile *self, guint64 id, FlRecordHeader *header)
{
  if (!read_at (self, id, header, sizeof *header))
    return FALSE;
  header->kind = GUINT32_FROM_LE (header->kind);
  header->size_bytes = GUINT32_FROM_LE (header->size_bytes);
  header->checksum = GUINT32_FROM_LE (header->checksum);
  return header->kind >= FL_RECORD_CHUNK && header->kind < FL_N_RECORD_KINDS &&
         header->size_bytes > 0 && header->size_bytes <= FL_MAX_RECORD_BYTES;
}

static GBytes *
read_payload (const FlTraceFile *self, guint64 id, FlRecordKind kind)
{
  FlRecordHeader header;
  g_autofree guint8 *payload = NULL;

  if (!fl_trace_file_read_header (self, id, &header) || header.kind != kind)
    return NULL;
  payload = g_malloc (header.size_bytes);
  if (!read_at (self, id + sizeof header, payload, header.size_bytes) ||
      XXH32 (payload, header.size_bytes, kind) != header.checksum)
    return NULL;
  return g_bytes_new_take (g_steal_pointer (&payload), header.size_bytes);
}

GVariant *
fl_trace_file_read_record (const FlTraceFile *self, guint64 id, FlRecordKind kind, GError **error)
{
  g_autoptr (GBytes) payload = read_payload (self, id, kind);
  g_autoptr (GVariant) record = NULL;

  if (payload != NULL)
    record = g_variant_ref_sink (
        g_variant_new_from_bytes (G_VARIANT_TYPE (record_types[kind]), payload, FALSE));
  if (record != NULL && g_variant_is_normal_form (record))
    return g_steal_pointer (&record);
  fl_trace_file_fail (self, id, error);
  return NULL;
}

static gboolean
read_chunk (const FlTraceFile *self, guint64 id, guint8 *bytes, gsize size_bytes)
{
  g_autoptr (GBytes) packed = read_payload (self, id, FL_RECORD_CHUNK);

  return packed != NULL && ZSTD_decompress (bytes, size_bytes, g_bytes_get_data (packed, NULL),
                                            g_bytes_get_size (packed)) == size_bytes;
}

GBytes *
fl_trace_file_read_contents (const FlTraceFile *self, GVariant *contents, guint64 size_bytes,
                             GError **error)
{
  g_autoptr (GVariant) chunks = NULL;
  g_autofree guint8 *bytes = NULL;
  const guint64 *ids;
  guint64 stated_bytes;
  gsize count;

  g_variant_get (contents, "(t@at)", &stated_bytes, &chunks);
  ids = g_variant_get_fixed_array (chunks, &count, sizeof *ids);
  if (!fl_check_buffer_size (size_bytes, error))
    return NULL;
  if (count == 0 || stated_bytes != size_bytes ||
      count != (size_bytes + FL_CHUNK_BYTES - 1) / FL_CHUNK_BYTES) {
    fl_trace_file_fail (self, count > 0 ? ids[0] : 0, error);
    return NULL;
  }
  bytes = fl_try_allocate (size_bytes, error);
  if (bytes == NULL)
    return NULL;
  for (gsize i = 0; i < count; i++) {
    gsize offset = i * FL_CHUNK_BYTES;

    if (!read_chunk (self, ids[i], bytes + offset, MIN (FL_CHUNK_BYTES, size_bytes - offset))) {
      fl_trace_file_fail (self, ids[i], error);
      return NULL;
    }
  }
  return g_bytes_new_take (g_steal_pointer (&bytes), size_bytes);
}
