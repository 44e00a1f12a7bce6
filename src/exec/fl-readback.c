#include "fl-readback.h"

#include "fl-bytes.h"
#include "fl-pool.h"

void
fl_readback_free (FlReadback *self)
{
  for (guint i = 0; i < FL_MAX_BUFFERS; i++) {
    g_clear_pointer (&self->values[i], g_bytes_unref);
    g_clear_pointer (&self->guards[i][0], g_bytes_unref);
    g_clear_pointer (&self->guards[i][1], g_bytes_unref);
  }
  g_free (self->printed);
  g_free (self);
}

void
fl_readback_share_inputs (FlReadback *self, const FlCase *work)
{
  for (guint i = 0; i < work->buffers->len; i++) {
    const FlBuffer *buffer = fl_case_buffer (work, i);

    if (buffer->use == FL_USE_INPUT && buffer->contents != NULL && self->values[i] != NULL &&
        fl_memory_equal (fl_block_data (buffer->contents), fl_block_data (self->values[i]),
                         fl_buffer_size (buffer)))
      fl_bytes_set (&self->values[i], buffer->contents);
  }
}

gboolean
fl_guard_holds_only (GBytes *guard, FlElement element, guint64 poison)
{
  const guint8 *bytes = fl_block_data (guard);
  gsize element_size = fl_element_size (element);
  guint8 first[sizeof poison];

  fl_element_store (element, first, 0, poison);
  return memcmp (bytes, first, element_size) == 0 &&
         memcmp (bytes, bytes + element_size, g_bytes_get_size (guard) - element_size) == 0;
}
