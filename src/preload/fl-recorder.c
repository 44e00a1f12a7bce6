#include "fl-recorder.h"

#include <errno.h>
#include <stdatomic.h>

GMutex fl_recorder_lock;

static FlTraceWriter *writer;
static guint64 process;
static atomic_uint_fast64_t n_unnamed;

gboolean
fl_recorder_open (void)
{
  const char *path = g_getenv (FL_CAPTURE_TRACE);
  const char *limit = g_getenv (FL_CAPTURE_MAX_BYTES);

  if (writer == NULL && path != NULL && limit != NULL) {
    writer = fl_trace_writer_new (path, g_ascii_strtoull (limit, NULL, 10));
    process = fl_record (FL_RECORD_PROCESS, g_variant_new_take_string (g_utf8_make_valid (
                                                program_invocation_short_name, -1)));
  }
  return process != 0;
}

FlTraceWriter *
fl_recorder_get_writer (void)
{
  return writer;
}

guint64
fl_recorder_get_process (void)
{
  return process;
}

guint64
fl_record (FlRecordKind kind, GVariant *floating)
{
  int saved_errno = errno;
  guint64 id = fl_trace_writer_add (writer, kind, floating);

  errno = saved_errno;
  return id;
}

void
fl_record_remark (FlRemarkKind kind, guint64 subject, guint64 number)
{
  fl_record (FL_RECORD_REMARK, g_variant_new (FL_REMARK_TYPE, kind, subject, number, ""));
}

cl_int
fl_record_status (const char *call, cl_int status)
{
  static GHashTable *recorded;
  static GMutex lock;
  gboolean is_new;

  if (status == CL_SUCCESS)
    return status;
  g_mutex_lock (&lock);
  if (recorded == NULL)
    recorded = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  is_new = g_hash_table_add (recorded, g_strdup_printf ("%s %d", call, status));
  g_mutex_unlock (&lock);
  if (is_new)
    fl_record (FL_RECORD_FAILURE, g_variant_new (FL_FAILURE_TYPE, call, status, (guint64) 0,
                                                 (guint64) 0, 0, (guint64) 0));
  return status;
}

void
fl_recorder_count_unnamed (void)
{
  n_unnamed++;
}

void
fl_record_exit (void)
{
  fl_trace_writer_add_closing (
      writer, g_variant_new (FL_REMARK_TYPE, FL_REMARK_EXITED, process, (guint64) n_unnamed, ""));
}
