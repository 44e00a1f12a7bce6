#include "fl-test.h"

#include "fl-component.h"

void
fl_results_set (FlResults *self, const FlResults *other)
{
  static const FlResults none = { 0 };

  if (other == NULL)
    other = &none;
  fl_bytes_set (&self->expected, other->expected);
  fl_bytes_set (&self->recorded, other->recorded);
  fl_bytes_set (&self->permitted[0], other->permitted[0]);
  fl_bytes_set (&self->permitted[1], other->permitted[1]);
}

FlTest *
fl_test_new (FlCase *work)
{
  FlTest *self = g_atomic_rc_box_new0 (FlTest);

  self->work = fl_case_ref (work);
  return self;
}

static FlTest *
copy_results (const FlTest *self, FlCase *work)
{
  FlTest *copy = fl_test_new (work);

  for (guint i = 0; i < work->buffers->len; i++)
    fl_results_set (&copy->results[i], &self->results[i]);
  copy->expected_is_computed = self->expected_is_computed;
  return copy;
}

FlTest *
fl_test_copy (const FlTest *self)
{
  g_autoptr (FlCase) work = fl_case_copy (self->work);

  return copy_results (self, work);
}

FlTest *
fl_test_copy_results (const FlTest *self)
{
  return copy_results (self, self->work);
}

FlTest *
fl_test_ref (FlTest *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
test_clear (gpointer data)
{
  FlTest *self = data;

  for (guint i = 0; i < FL_MAX_BUFFERS; i++)
    fl_results_set (&self->results[i], NULL);
  fl_case_unref (self->work);
}

void
fl_test_unref (FlTest *self)
{
  g_atomic_rc_box_release_full (self, test_clear);
}

static void
remove_buffer (FlTest *self, guint index)
{
  guint last = self->work->buffers->len - 1;

  for (guint i = index; i < last; i++)
    fl_results_set (&self->results[i], &self->results[i + 1]);
  fl_results_set (&self->results[last], NULL);
  fl_case_remove_buffer (self->work, index);
}

void
fl_test_drop_unused_buffers (FlTest *self)
{
  for (guint i = self->work->buffers->len; i-- > 0;)
    if (!fl_case_uses_buffer (self->work, i))
      remove_buffer (self, i);
}

static gboolean
is_output (const FlTest *self, guint index)
{
  return fl_case_buffer (self->work, index)->use == FL_USE_OUTPUT;
}

FlTest *
fl_test_expecting (const FlTest *self, GBytes *const *values)
{
  FlTest *copy = copy_results (self, self->work);

  for (guint i = 0; i < self->work->buffers->len; i++)
    if (is_output (self, i) && self->results[i].expected == NULL)
      fl_bytes_set (&copy->results[i].expected, values[i]);
  return copy;
}

void
fl_test_list_expected (const FlTest *self, GBytes *values[FL_MAX_BUFFERS])
{
  for (guint i = 0; i < FL_MAX_BUFFERS; i++)
    values[i] = self->results[i].expected;
}

gboolean
fl_test_has_expected (const FlTest *self)
{
  for (guint i = 0; i < self->work->buffers->len; i++)
    if (is_output (self, i) && self->results[i].expected == NULL)
      return FALSE;
  return TRUE;
}

gboolean
fl_test_has_recorded (const FlTest *self)
{
  for (guint i = 0; i < self->work->buffers->len; i++)
    if (is_output (self, i) && self->results[i].recorded == NULL)
      return FALSE;
  return TRUE;
}

static gboolean
expects_change (const FlBuffer *buffer, GBytes *expected)
{
  gsize cell_size = fl_buffer_cell_size (buffer);
  g_autofree guint8 *poison = NULL;
  g_autofree guint8 *mask = NULL;
  const guint8 *after;

  if (buffer->use != FL_USE_OUTPUT || expected == NULL)
    return FALSE;
  mask = fl_buffer_dup_cell_mask (buffer);
  poison = g_malloc0 (cell_size);
  for (guint i = 0; i < buffer->channels; i++)
    fl_element_store (buffer->element, poison, i, fl_element_poison (buffer->element));

  after = g_bytes_get_data (expected, NULL);
  for (gsize cell = 0; cell < fl_buffer_size (buffer); cell += cell_size) {
    const guint8 *before = poison;

    if (buffer->contents != NULL)
      before = (const guint8 *) g_bytes_get_data (buffer->contents, NULL) + cell;
    for (gsize i = 0; i < cell_size; i++)
      if ((before[i] ^ after[cell + i]) & (mask != NULL ? mask[i] : 0xff))
        return TRUE;
  }
  return FALSE;
}

gboolean
fl_test_expects_change (const FlTest *self)
{
  for (guint i = 0; i < self->work->buffers->len; i++)
    if (expects_change (fl_case_buffer (self->work, i), self->results[i].expected))
      return TRUE;
  return FALSE;
}

gboolean
fl_test_expects_same (const FlTest *self, const FlTest *other)
{
  for (guint i = 0; i < self->work->buffers->len; i++) {
    const FlResults *own = &self->results[i], *others = &other->results[i];

    if (!fl_bytes_equal (own->expected, others->expected) ||
        !fl_bytes_equal (own->permitted[0], others->permitted[0]) ||
        !fl_bytes_equal (own->permitted[1], others->permitted[1]))
      return FALSE;
  }
  return TRUE;
}
