#include "fl-launch-types.h"

#include "fl-buffer-rows.h"
#include "fl-stored-type.h"

#include <glib/gi18n.h>

#define MAX_NAME_LENGTH 64

static gboolean
is_null (const FlLaunch *launch, const FlArgument *argument)
{
  for (guint i = 0; argument->kind == FL_ARGUMENT_VALUE && i < argument->size_bytes; i++)
    if (launch->values->data[argument->value_offset + i] != 0)
      return FALSE;
  return argument->kind == FL_ARGUMENT_VALUE || argument->kind == FL_ARGUMENT_LOCAL;
}

/* A program sets a null buffer as it would eight bytes of zeros, or of local memory. */
static gboolean
type_argument (FlLaunch *launch, guint index, const FlSlot *slot, GError **error)
{
  FlArgument *argument = fl_launch_argument (launch, index);
  gboolean lacks_memory = (slot->kind == FL_SLOT_BUFFER || slot->kind == FL_SLOT_IMAGE) &&
                          !fl_argument_is_buffer (argument);
  gboolean has_type = !slot->is_struct || slot->type.fields != NULL;

  if (lacks_memory && !is_null (launch, argument))
    return fl_fail (error, FL_ERROR_UNSUPPORTED,
                    _ ("The argument “%s” is memory from a call that is not recorded, such as a "
                       "vendor’s extension."),
                    slot->name);
  if (lacks_memory)
    *argument = (FlArgument){ .kind = FL_ARGUMENT_NULL };
  else if (argument->kind == FL_ARGUMENT_VALUE && has_type &&
           fl_type_size (slot->type) == argument->size_bytes)
    argument->type = slot->type;
  return TRUE;
}

static void
name_and_type_buffer (FlCase *work, FlBuffer *buffer, const FlSlot *slot)
{
  gsize size_bytes = fl_buffer_size (buffer);
  FlType type = slot->type;

  /* A buffer from a pool may end in the middle of a vector. */
  if (type.channels > 0 && size_bytes % fl_type_size (type) != 0)
    type = (FlType){ .element = type.element, .channels = 1 };
  if (!fl_buffer_is_image (buffer) && type.channels > 0 && size_bytes % fl_type_size (type) == 0) {
    fl_buffer_set_type (buffer, type);
    buffer->width = size_bytes / fl_type_size (type);
  }
  if (*slot->name != '\0' && strlen (slot->name) <= MAX_NAME_LENGTH &&
      fl_case_find_buffer (work, slot->name) < 0) {
    fl_text_take (&buffer->name, g_strdup (slot->name));
    buffer->role = buffer->name;
  }
}

/* A launch that should have changed a buffer, and did not, is as wrong as any. */
static gboolean
may_write (const FlSlot *slot)
{
  gboolean casts_const_away = slot->kind == FL_SLOT_BUFFER && slot->hints.stores_one_type;

  return !slot->hints.never_writes && (!slot->read_only || casts_const_away);
}

/* The index of the first argument that is that buffer. */
static guint
find_argument (const FlLaunch *launch, guint buffer)
{
  guint index = 0;

  while (!fl_argument_is_buffer (fl_launch_argument (launch, index)) ||
         fl_launch_argument (launch, index)->buffer != buffer)
    index++;
  return index;
}

static gboolean
apply_signature (FlTest *test, GPtrArray *signatures, GError **error)
{
  const FlSignature *signature = g_ptr_array_index (signatures, 0);
  FlCase *work = test->work;
  FlLaunch *launch = fl_case_launch (work, 0);

  for (guint i = 0; i < launch->arguments->len; i++) {
    const FlSlot *slot = fl_signature_slot (signature, i);
    const FlArgument *argument = fl_launch_argument (launch, i);

    if (!type_argument (launch, i, slot, error))
      return FALSE;
    if (fl_argument_is_buffer (argument) && may_write (slot))
      fl_case_buffer (work, argument->buffer)->use = FL_USE_OUTPUT;
  }
  for (guint i = 0; i < work->buffers->len; i++)
    name_and_type_buffer (work, fl_case_buffer (work, i),
                          fl_signature_slot (signature, find_argument (launch, i)));
  fl_test_use_stored_types (test, FALSE, signatures);
  for (guint i = 0; i < work->buffers->len; i++)
    if (!fl_buffer_is_image (fl_case_buffer (work, i)))
      fl_buffer_guess_rows (fl_case_buffer (work, i), launch, signature, find_argument (launch, i));
  return TRUE;
}

static gboolean
has_output (const FlCase *work)
{
  for (guint i = 0; i < work->buffers->len; i++)
    if (fl_case_buffer (work, i)->use == FL_USE_OUTPUT)
      return TRUE;
  return FALSE;
}

gboolean
fl_launch_types_apply (FlTest *test, GPtrArray *signatures, GError **error)
{
  FlCase *work = test->work;
  const FlLaunch *launch = fl_case_launch (work, 0);
  const FlSignature *signature = signatures->len > 0 ? g_ptr_array_index (signatures, 0) : NULL;
  gboolean is_known = signature != NULL && signature->slots->len == launch->arguments->len;
  gboolean lacks_output;

  if (is_known && !apply_signature (test, signatures, error))
    return FALSE;
  /* A kernel that only watches a flag writes nothing, but its case must run to show that it hangs.
   */
  lacks_output = !has_output (work);
  for (guint i = 0; i < work->buffers->len; i++) {
    if (!is_known || lacks_output)
      fl_case_buffer (work, i)->use = FL_USE_OUTPUT;
    if (!is_known)
      fl_buffer_shape_like (fl_case_buffer (work, i), launch);
  }
  return TRUE;
}
