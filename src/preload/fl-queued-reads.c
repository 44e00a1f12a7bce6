#include "fl-queued-reads.h"

#define DENIES_HOST_READS (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)

static const size_t origin[3];

typedef struct {
  cl_command_queue queue;
  const FlObjectUse *use;
  void *values;
  cl_uint n_waits;
  const cl_event *waits;
  cl_event *event;
} Read;

guint64
fl_object_use_get_size (const FlObjectUse *use)
{
  return use->object->pixel_bytes > 0 ? use->object->size_bytes : use->end - use->begin;
}

static cl_int
read_directly (const Read *read)
{
  const FlMemoryObject *object = read->use->object;

  if (object->pixel_bytes > 0)
    return FL_REAL (clEnqueueReadImage, read->queue, object->handle, CL_FALSE, origin,
                    object->region, 0, 0, read->values, read->n_waits, read->waits, read->event);
  return FL_REAL (clEnqueueReadBuffer, read->queue, object->handle, CL_FALSE, read->use->begin,
                  fl_object_use_get_size (read->use), read->values, read->n_waits, read->waits,
                  read->event);
}

/* A copy can be read whatever access the program has denied the host. */
static cl_int
read_through_copy (const Read *read)
{
  const FlMemoryObject *object = read->use->object;
  size_t size_bytes = fl_object_use_get_size (read->use);
  cl_context context = NULL;
  cl_event copied;
  cl_int status;
  cl_mem copy;

  FL_REAL (clGetCommandQueueInfo, read->queue, CL_QUEUE_CONTEXT, sizeof (cl_context), &context,
           NULL);
  copy = FL_REAL (clCreateBuffer, context, CL_MEM_READ_WRITE, size_bytes, NULL, &status);
  if (copy == NULL)
    return status;
  if (object->pixel_bytes > 0)
    status = FL_REAL (clEnqueueCopyImageToBuffer, read->queue, object->handle, copy, origin,
                      object->region, 0, read->n_waits, read->waits, &copied);
  else
    status = FL_REAL (clEnqueueCopyBuffer, read->queue, object->handle, copy, read->use->begin, 0,
                      size_bytes, read->n_waits, read->waits, &copied);
  if (status == CL_SUCCESS) {
    status = FL_REAL (clEnqueueReadBuffer, read->queue, copy, CL_FALSE, 0, size_bytes, read->values,
                      1, &copied, read->event);
    FL_REAL (clReleaseEvent, copied);
  }
  FL_REAL (clReleaseMemObject, copy);
  return status;
}

static gboolean
add_read (FlQueuedReads *self, Read read)
{
  gsize size_bytes = fl_object_use_get_size (read.use);
  cl_event event = NULL;
  cl_int status;

  read.values = g_try_malloc (size_bytes);
  read.event = &event;
  if (read.values == NULL)
    return FALSE;
  if (self->last != NULL) {
    read.n_waits = 1;
    read.waits = &self->last;
  }
  status = read.use->object->flags & DENIES_HOST_READS ? read_through_copy (&read)
                                                       : read_directly (&read);
  if (status != CL_SUCCESS) {
    g_free (read.values);
    return FALSE;
  }
  if (self->last != NULL)
    FL_REAL (clReleaseEvent, self->last);
  self->last = event;
  g_ptr_array_add (self->blocks, g_bytes_new_take (read.values, size_bytes));
  return TRUE;
}

void
fl_queued_reads_begin (FlQueuedReads *self, const FlQueuedCommand *launch, cl_uint n_waits,
                       const cl_event *waits)
{
  Read read = { .queue = launch->queue->handle, .n_waits = n_waits, .waits = waits };

  self->blocks = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);
  self->is_whole = TRUE;
  for (guint i = 0; i < launch->uses->len && self->is_whole; i++) {
    read.use = &g_array_index (launch->uses, FlObjectUse, i);
    self->is_whole = add_read (self, read);
  }
}

cl_int
fl_queued_reads_get_status (const FlQueuedReads *self)
{
  return self->last != NULL ? fl_event_ask_status (self->last) : CL_COMPLETE;
}

GVariant *
fl_queued_reads_record (const FlQueuedReads *self)
{
  g_auto (GVariantBuilder) listed = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a" FL_CONTENTS_TYPE));

  for (guint i = 0; i < self->blocks->len; i++) {
    GBytes *block = g_ptr_array_index (self->blocks, i);
    GVariant *contents = fl_trace_writer_add_contents (
        fl_recorder_get_writer (), g_bytes_get_data (block, NULL), g_bytes_get_size (block));

    if (contents == NULL)
      return NULL;
    g_variant_builder_add_value (&listed, contents);
  }
  return g_variant_builder_end (&listed);
}

void
fl_queued_reads_clear (FlQueuedReads *self)
{
  if (self->last != NULL)
    FL_REAL (clReleaseEvent, self->last);
  self->last = NULL;
  g_clear_pointer (&self->blocks, g_ptr_array_unref);
}
