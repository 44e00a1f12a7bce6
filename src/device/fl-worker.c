#include "fl-worker.h"

#include "fl-failure.h"
#include "fl-text.h"

#include <unistd.h>

#define SLOW_US (2 * G_TIME_SPAN_SECOND)
#define SAMPLE_US (100 * G_TIME_SPAN_MILLISECOND)
/* However busy the machine is, a request ends after so many times its timeout. */
#define MAX_STRETCH 10

typedef struct {
  guint64 ticket;
  FlActivity activity;
  GBytes *block; /* Kept out of the pool while the worker may touch it. */
  gsize offset;  /* In that, of a piece that is fetched. */
} Request;

struct _FlWorker {
  FlLink *link;
  gboolean is_remote;
  FlPool *pool;
  FlWaitOptions wait;
  GArray *unanswered;       /* Request, oldest first. */
  GHashTable *buffer_names; /* Number → interned name. */
  guint64 last_ticket;
  FlActivity last_launch; /* The last that was answered. */
  GVariant *last_answer;
  char *build_log;
  GError *end; /* Why the worker is gone. */
};

static void
request_clear (gpointer data)
{
  g_clear_pointer (&((Request *) data)->block, g_bytes_unref);
}

static void
queue (FlWorker *self, FlActivity activity, GBytes *block, GVariant *body)
{
  Request request = { ++self->last_ticket, activity, block != NULL ? g_bytes_ref (block) : NULL };

  g_array_append_val (self->unanswered, request);
  fl_link_send (self->link, activity.request, (guint32) request.ticket, body);
}

FlWorker *
fl_worker_start (const char *remote, const char *icd_library, const char *setting,
                 const FlWaitOptions *wait, GError **error)
{
  g_autoptr (GPtrArray) settings = g_ptr_array_new_null_terminated (3, g_free, TRUE);
  g_autoptr (FlWorker) self = g_new0 (FlWorker, 1);
  g_auto (GStrv) lines = g_strsplit (setting != NULL ? setting : "", "\n", -1);

  if (icd_library != NULL) {
    /* ocl-icd reads the first of these; Khronos's loader, which CUDA ships, reads the second. */
    g_ptr_array_add (settings, g_strconcat ("OCL_ICD_VENDORS=", icd_library, NULL));
    g_ptr_array_add (settings, g_strconcat ("OCL_ICD_FILENAMES=", icd_library, NULL));
  }
  for (guint i = 0; lines[i] != NULL; i++)
    g_ptr_array_add (settings, g_strdup (lines[i]));

  self->wait = *wait;
  self->buffer_names = g_hash_table_new (NULL, NULL);
  self->unanswered = g_array_new (FALSE, FALSE, sizeof (Request));
  g_array_set_clear_func (self->unanswered, request_clear);
  if ((self->pool = fl_pool_new_shared (sizeof (FlBreadcrumb), error)) == NULL)
    return NULL;
  self->is_remote = remote != NULL;
  if ((self->link =
           fl_link_new (remote, remote == NULL ? (const char *const *) settings->pdata : NULL,
                        fl_pool_get_fd (self->pool), wait->cancellable, error)) == NULL)
    return NULL;
  if (remote != NULL)
    queue (self, (FlActivity){ FL_REQUEST_SET_UP }, NULL,
           g_variant_new ("(@aay)", g_variant_new_bytestring_array (
                                        (const char *const *) settings->pdata, settings->len)));
  return g_steal_pointer (&self);
}

void
fl_worker_free (FlWorker *self)
{
  g_clear_pointer (&self->link, fl_link_free);
  g_array_unref (self->unanswered);
  g_clear_pointer (&self->pool, fl_pool_close);
  g_hash_table_unref (self->buffer_names);
  g_clear_pointer (&self->last_answer, g_variant_unref);
  g_clear_error (&self->end);
  g_free (self->build_log);
  g_free (self);
}

FlPool *
fl_worker_get_pool (FlWorker *self)
{
  return self->pool;
}

static FlActivity
on_buffer (FlWorker *self, FlRequest request, guint buffer, guint64 size_bytes)
{
  const char *name = g_hash_table_lookup (self->buffer_names, GUINT_TO_POINTER (buffer));

  return (FlActivity){ request, name != NULL ? name : "?", size_bytes };
}

/* The worker may be some requests ahead of its replies; its breadcrumb says which one it was at. */
static void
end_worker (FlWorker *self, FlLinkResult result)
{
  const Request *blamed = &g_array_index (self->unanswered, Request, 0);
  FlBreadcrumb breadcrumb = { 0 };
  g_autofree char *call = NULL;
  guint32 ahead;

  if (self->is_remote ||
      pread (fl_pool_get_fd (self->pool), &breadcrumb, sizeof breadcrumb - 1, 0) < 0)
    breadcrumb.serial = blamed->ticket;
  ahead = breadcrumb.serial - (guint32) blamed->ticket;
  if (ahead < self->unanswered->len)
    blamed += ahead;
  call = fl_text_to_line (breadcrumb.call);

  self->end = fl_failure_from_link (&blamed->activity, &self->last_launch, call, self->link, result,
                                    self->wait.timeout_seconds);
  fl_link_kill (self->link);
  if (!self->is_remote)
    fl_failure_name_full_disk (self->end);
}

/* Time in which the worker was kept waiting for a processor does not count against it, so that a
 * busy machine gives the same result as an idle one. Most replies come before the first sample. */
static FlLinkResult
await_reply (FlWorker *self, const Request *request, GVariant **reply)
{
  const FlWaitOptions *wait = &self->wait;
  gint64 timeout_us = (gint64) (wait->timeout_seconds * G_USEC_PER_SEC);
  gint64 start_us = g_get_monotonic_time (), elapsed_us = 0, lost_us = 0;
  FlLinkResult result;
  FlLoadSample before = { 0 };
  gboolean is_slow = FALSE;

  do {
    gint64 wait_us = MIN (SAMPLE_US, timeout_us + lost_us - elapsed_us);
    FlLoadSample sample;

    result = fl_link_receive (self->link, request->ticket, start_us + elapsed_us + wait_us, reply);
    if (result != FL_LINK_TIMED_OUT)
      break;
    sample = fl_link_sample_load (self->link);
    if (before.time_us > 0)
      lost_us += fl_load_sample_get_lost_us (&before, &sample);
    before = sample;
    elapsed_us = sample.time_us - start_us;
    if (!is_slow && wait->on_slow != NULL && elapsed_us >= MIN (SLOW_US, timeout_us)) {
      g_autofree char *doing = fl_activity_describe (&request->activity);

      is_slow = TRUE;
      wait->on_slow (doing, wait->data);
    }
  } while (elapsed_us - lost_us < timeout_us && elapsed_us / MAX_STRETCH < timeout_us);
  if (is_slow)
    wait->on_slow (NULL, wait->data);
  return result;
}

/* A refusal brings no bytes; anything else must bring exactly those that were asked for. */
static gboolean
take_piece (const Request *request, GVariant *reply)
{
  g_autoptr (GVariant) answer = NULL;
  int status;

  g_variant_get (reply, "(i&sv)", &status, NULL, &answer);
  if (status != 0)
    return TRUE;
  if (!g_variant_is_of_type (answer, G_VARIANT_TYPE_BYTESTRING) ||
      g_variant_get_size (answer) != request->activity.size_bytes)
    return FALSE;
  g_variant_store (answer, (guint8 *) fl_block_data (request->block) + request->offset);
  return TRUE;
}

static gboolean
receive_oldest (FlWorker *self, GError **error)
{
  Request request = g_array_index (self->unanswered, Request, 0);

  g_autoptr (GVariant) reply = NULL;
  g_autofree char *printable_call = NULL;
  const char *call, *log = NULL;
  GError *failure;
  int status;

  if (self->end == NULL) {
    FlLinkResult result = await_reply (self, &request, &reply);

    if (result == FL_LINK_OK && request.activity.request == FL_REQUEST_FETCH &&
        !take_piece (&request, reply))
      result = FL_LINK_GARBLED;
    if (result != FL_LINK_OK)
      end_worker (self, result);
  }
  g_array_remove_index (self->unanswered, 0);
  if (self->end != NULL) {
    g_propagate_error (error, g_error_copy (self->end));
    return FALSE;
  }

  g_clear_pointer (&self->last_answer, g_variant_unref);
  g_variant_get (reply, "(i&sv)", &status, &call, &self->last_answer);
  if (request.activity.request == FL_REQUEST_LAUNCH)
    self->last_launch = request.activity;
  if (status == 0)
    return TRUE;

  if (g_variant_is_of_type (self->last_answer, G_VARIANT_TYPE_STRING))
    log = g_variant_get_string (self->last_answer, NULL);
  printable_call = fl_text_to_line (call);
  failure =
      fl_failure_from_status (&request.activity, &self->last_launch, printable_call, status, log);
  if (error != NULL && !self->is_remote)
    fl_failure_name_full_disk (failure);
  g_propagate_error (error, failure);
  return FALSE;
}

guint64
fl_worker_submit (FlWorker *self)
{
  fl_link_flush (self->link);
  return self->last_ticket;
}

gboolean
fl_worker_wait (FlWorker *self, guint64 ticket, GError **error)
{
  while (self->unanswered->len > 0 && g_array_index (self->unanswered, Request, 0).ticket <= ticket)
    if (!receive_oldest (self, error))
      return FALSE;
  if (self->end != NULL)
    g_propagate_error (error, g_error_copy (self->end));
  return self->end == NULL;
}

gboolean
fl_worker_finish (FlWorker *self, GError **error)
{
  gboolean succeeded = fl_worker_wait (self, self->last_ticket, error);

  while (self->unanswered->len > 0)
    receive_oldest (self, NULL);
  return succeeded;
}

FlWorker *
fl_worker_open (const FlDeviceInfo *device, const FlWaitOptions *wait, GError **error)
{
  g_autoptr (FlWorker) self =
      fl_worker_start (device->remote, device->icd_library, device->setting, wait, error);

  if (self == NULL)
    return NULL;
  queue (self, (FlActivity){ FL_REQUEST_OPEN }, NULL,
         g_variant_new ("(uus)", device->platform_index, device->device_index, device->name));
  return fl_worker_finish (self, error) ? g_steal_pointer (&self) : NULL;
}

static GVariant *
ask (FlWorker *self, FlRequest request, GVariant *body, const GVariantType *type, GError **error)
{
  FlActivity activity = { request };

  queue (self, activity, NULL, body);
  if (!fl_worker_finish (self, error))
    return NULL;
  if (g_variant_is_of_type (self->last_answer, type))
    return g_steal_pointer (&self->last_answer);
  g_propagate_error (error, fl_failure_from_link (&activity, &self->last_launch, "", self->link,
                                                  FL_LINK_GARBLED, self->wait.timeout_seconds));
  return NULL;
}

GVariant *
fl_worker_list (FlWorker *self, GError **error)
{
  return ask (self, FL_REQUEST_LIST, g_variant_new ("()"), FL_LIST_TYPE, error);
}

GStrv
fl_worker_list_drivers (FlWorker *self, GError **error)
{
  g_autoptr (GVariant) libraries =
      ask (self, FL_REQUEST_DRIVERS, g_variant_new ("()"), G_VARIANT_TYPE_BYTESTRING_ARRAY, error);

  return libraries != NULL ? g_variant_dup_bytestring_array (libraries, NULL) : NULL;
}

GVariant *
fl_worker_describe (FlWorker *self, guint program, GError **error)
{
  return ask (self, FL_REQUEST_DESCRIBE, g_variant_new ("(u)", program), FL_KERNELS_TYPE, error);
}

char *
fl_worker_take_output (FlWorker *self)
{
  return fl_link_take_output (self->link);
}

gboolean
fl_worker_build (FlWorker *self, guint program, const char *source, const char *options,
                 GError **error)
{
  queue (self, (FlActivity){ FL_REQUEST_BUILD }, NULL,
         g_variant_new ("(u^ay^ay)", program, source, options));
  if (!fl_worker_finish (self, error))
    return FALSE;
  if (program == FL_PROGRAM_CASE && g_variant_is_of_type (self->last_answer, G_VARIANT_TYPE_STRING))
    fl_text_take (&self->build_log, g_variant_dup_string (self->last_answer, NULL));
  return TRUE;
}

const char *
fl_worker_get_build_log (FlWorker *self)
{
  return self->build_log;
}

void
fl_worker_allocate (FlWorker *self, guint buffer, const char *name, guint64 size_bytes)
{
  g_hash_table_insert (self->buffer_names, GUINT_TO_POINTER (buffer),
                       (gpointer) g_intern_string (name));
  queue (self, on_buffer (self, FL_REQUEST_ALLOCATE, buffer, size_bytes), NULL,
         g_variant_new ("(ut)", buffer, size_bytes));
}

void
fl_worker_release (FlWorker *self, guint buffer)
{
  queue (self, on_buffer (self, FL_REQUEST_RELEASE, buffer, 0), NULL,
         g_variant_new ("(u)", buffer));
}

static GVariant *
byte_array (const void *bytes, gsize size_bytes)
{
  return g_variant_new_fixed_array (G_VARIANT_TYPE_BYTE, bytes, size_bytes, 1);
}

void
fl_worker_fill (FlWorker *self, guint buffer, const void *pattern, gsize pattern_size)
{
  queue (self, on_buffer (self, FL_REQUEST_FILL, buffer, 0), NULL,
         g_variant_new ("(u@ay)", buffer, byte_array (pattern, pattern_size)));
}

void
fl_worker_fill_with (FlWorker *self, guint buffer, gsize size_bytes, FlElement element,
                     guint64 bits)
{
  /* CPU drivers fill one pattern at a time, so the longest that divides the buffer is fastest. */
  guint8 pattern[128];
  gsize pattern_size = MIN (size_bytes & -size_bytes, sizeof pattern);

  for (gsize i = 0; i < pattern_size / fl_element_size (element); i++)
    fl_element_store (element, pattern, i, bits);
  fl_worker_fill (self, buffer, pattern, pattern_size);
}

void
fl_worker_copy (FlWorker *self, guint from_buffer, guint to_buffer)
{
  queue (self, on_buffer (self, FL_REQUEST_COPY, to_buffer, 0), NULL,
         g_variant_new ("(uu)", from_buffer, to_buffer));
}

static GVariant *
size_array (const guint64 *sizes, guint dimensions)
{
  return g_variant_new_fixed_array (G_VARIANT_TYPE_UINT64, sizes, dimensions, sizeof *sizes);
}

static GVariant *
argument_array (const FlLaunch *launch)
{
  GVariantBuilder array;

  g_variant_builder_init (&array, G_VARIANT_TYPE ("a(yuay)"));
  for (guint i = 0; i < launch->arguments->len; i++) {
    const FlArgument *argument = &g_array_index (launch->arguments, FlArgument, i);
    GVariant *fields[] = {
      g_variant_new_byte (argument->kind),
      g_variant_new_uint32 (argument->kind == FL_ARGUMENT_LOCAL ? argument->size_bytes
                                                                : argument->buffer),
      argument->kind == FL_ARGUMENT_VALUE
          ? byte_array (launch->values->data + argument->value_offset, argument->size_bytes)
          : byte_array ((guint64[]){ argument->part_offset, argument->part_bytes },
                        argument->part_bytes > 0 ? 2 * sizeof (guint64) : 0),
    };

    g_variant_builder_add_value (&array, g_variant_new_tuple (fields, G_N_ELEMENTS (fields)));
  }
  return g_variant_builder_end (&array);
}

void
fl_worker_launch (FlWorker *self, const FlLaunch *launch)
{
  FlActivity activity = { FL_REQUEST_LAUNCH, launch->kernel, .dimensions = launch->dimensions };

  memcpy (activity.global_size, launch->global_size, sizeof activity.global_size);
  memcpy (activity.local_size, launch->local_size, sizeof activity.local_size);
  queue (self, activity, NULL,
         g_variant_new ("(us@at@at@at@a(yuay))", launch->program, launch->kernel,
                        size_array (launch->global_offset, launch->dimensions),
                        size_array (launch->global_size, launch->dimensions),
                        size_array (launch->local_size, launch->dimensions),
                        argument_array (launch)));
}

static void
transfer_in_pieces (FlWorker *self, FlRequest request, guint buffer, guint64 offset, GBytes *block)
{
  for (gsize at = 0, size_bytes; at < g_bytes_get_size (block); at += size_bytes) {
    size_bytes = MIN (g_bytes_get_size (block) - at, FL_MAX_PIECE_BYTES);
    if (request == FL_REQUEST_WRITE) {
      queue (self, on_buffer (self, FL_REQUEST_SEND, buffer, size_bytes), NULL,
             g_variant_new ("(ut@ay)", buffer, offset + at,
                            byte_array ((guint8 *) fl_block_data (block) + at, size_bytes)));

    } else {
      queue (self, on_buffer (self, FL_REQUEST_FETCH, buffer, size_bytes), block,
             g_variant_new ("(utt)", buffer, offset + at, (guint64) size_bytes));
      g_array_index (self->unanswered, Request, self->unanswered->len - 1).offset = at;
    }
  }
}

static void
transfer (FlWorker *self, FlRequest request, guint buffer, guint64 offset, GBytes *block)
{
  guint64 size_bytes = g_bytes_get_size (block);
  guint64 pool_offset = 0;

  if (self->is_remote) {
    transfer_in_pieces (self, request, buffer, offset, block);
    return;
  }
  fl_pool_find (self->pool, block, &pool_offset);
  queue (self, on_buffer (self, request, buffer, size_bytes), block,
         g_variant_new ("(uttt)", buffer, offset, size_bytes, pool_offset));
}

gboolean
fl_worker_write (FlWorker *self, guint buffer, guint64 offset, GBytes *contents, GError **error)
{
  g_autoptr (GBytes) block = NULL;
  guint64 pool_offset;

  if (self->is_remote || fl_pool_find (self->pool, contents, &pool_offset)) {
    block = g_bytes_ref (contents);
  } else {
    if ((block = fl_pool_take (self->pool, g_bytes_get_size (contents), error)) == NULL)
      return FALSE;
    memcpy (fl_block_data (block), fl_block_data (contents), g_bytes_get_size (contents));
  }
  transfer (self, FL_REQUEST_WRITE, buffer, offset, block);
  return TRUE;
}

GBytes *
fl_worker_read (FlWorker *self, guint buffer, guint64 offset, gsize size_bytes, GError **error)
{
  GBytes *block = fl_pool_take (self->pool, size_bytes, error);

  if (block != NULL)
    transfer (self, FL_REQUEST_READ, buffer, offset, block);
  return block;
}
