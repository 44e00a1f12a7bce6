#include "fl-stored-type.h"

#include "fl-pointer-hints.h"

/* Cells that a twin leaves unwritten hold the poison of its own type, which may be another. */
static gboolean
is_candidate (const FlBuffer *buffer, gboolean has_twin)
{
  if (has_twin && buffer->contents == NULL)
    return FALSE;
  return buffer->use == FL_USE_OUTPUT && buffer->allowance == FL_ALLOWANCE_NONE &&
         fl_element_size (buffer->element) == 1 && buffer->fields == NULL && !buffer->padded &&
         !fl_buffer_is_image (buffer);
}

static gboolean
is_given_candidate (const FlCase *work, gboolean has_twin, const FlLaunch *launch, guint index)
{
  const FlArgument *argument = fl_launch_argument (launch, index);

  return !launch->planted && fl_argument_is_buffer (argument) &&
         is_candidate (fl_case_buffer (work, argument->buffer), has_twin);
}

static gboolean
launches_candidate (const FlCase *work, gboolean has_twin, guint program)
{
  for (guint i = 0; i < work->launches->len; i++) {
    const FlLaunch *launch = fl_case_launch (work, i);

    for (guint j = 0; launch->program == program && j < launch->arguments->len; j++)
      if (is_given_candidate (work, has_twin, launch, j))
        return TRUE;
  }
  return FALSE;
}

static gboolean
stores_floats (const FlPointerHints *hints)
{
  return hints->stores_one_type && fl_element_is_float (hints->stored);
}

static gboolean
launch_stores_floats (const FlCase *work, gboolean has_twin, const FlLaunch *launch,
                      const FlTree *tree)
{
  g_autoptr (FlKernelCode) code = fl_kernel_code_new (tree, launch->kernel);

  if (code == NULL || fl_kernel_code_count_parameters (code) != launch->arguments->len)
    return FALSE;
  for (guint i = 0; i < launch->arguments->len; i++) {
    FlPointerHints hints;

    if (!is_given_candidate (work, has_twin, launch, i))
      continue;
    hints = fl_pointer_hints_find (code, i);
    if (stores_floats (&hints))
      return TRUE;
  }
  return FALSE;
}

static gboolean
program_stores_floats (const FlCase *work, gboolean has_twin, guint index,
                       const FlClcOptions *options)
{
  const FlProgram *program = fl_case_program (work, index);

  if (program->spirv != NULL || !launches_candidate (work, has_twin, index))
    return FALSE;
  for (guint i = 0; i < program->sources->len; i++) {
    g_autoptr (GError) error = NULL;
    g_autoptr (FlTree) tree =
        fl_tree_read (program, fl_program_source (program, i), options, &error);

    if (tree == NULL) {
      g_debug ("Outputs of bytes are compared as bytes: %s", error->message);
      continue;
    }
    for (guint j = 0; j < work->launches->len; j++)
      if (fl_case_launch (work, j)->program == index &&
          launch_stores_floats (work, has_twin, fl_case_launch (work, j), tree))
        return TRUE;
  }
  return FALSE;
}

gboolean
fl_test_may_store_floats (const FlTest *test, gboolean has_twin, const FlClcOptions *options)
{
  for (guint i = 0; i < test->work->programs->len; i++)
    if (program_stores_floats (test->work, has_twin, i, options))
      return TRUE;
  return FALSE;
}

/* FALSE unless every launch that writes the buffer stores one and the same kind of float. */
static gboolean
find_agreed_element (const FlCase *work, guint buffer, GPtrArray *signatures, FlElement *element)
{
  gboolean is_stored = FALSE;

  for (guint i = 0; i < work->launches->len; i++) {
    const FlLaunch *launch = fl_case_launch (work, i);
    const FlSignature *signature =
        fl_signatures_find_in_program (signatures, launch->program, launch->kernel, NULL);

    for (guint j = 0; j < launch->arguments->len && !launch->planted; j++) {
      const FlArgument *argument = fl_launch_argument (launch, j);
      const FlPointerHints *hints;

      if (!fl_argument_is_buffer (argument) || argument->buffer != buffer)
        continue;
      if (signature == NULL || j >= signature->slots->len)
        return FALSE;
      hints = &fl_signature_slot (signature, j)->hints;
      if (hints->never_writes)
        continue;
      if (!stores_floats (hints) || (is_stored && hints->stored != *element) ||
          argument->part_offset % fl_element_size (hints->stored) != 0)
        return FALSE;
      *element = hints->stored;
      is_stored = TRUE;
    }
  }
  return is_stored;
}

/* Whether @values, which may be NULL, have a whole @element that was left as poisoned bytes. */
static gboolean
holds_poison_of_bytes (GBytes *values, FlElement element)
{
  guint size = fl_element_size (element);
  guint8 poison[sizeof (double)];
  const guint8 *bytes;

  if (values == NULL)
    return FALSE;
  memset (poison, (int) fl_element_poison (FL_ELEMENT_UCHAR), sizeof poison);
  bytes = g_bytes_get_data (values, NULL);
  for (gsize at = 0; at + size <= g_bytes_get_size (values); at += size)
    if (memcmp (bytes + at, poison, size) == 0)
      return TRUE;
  return FALSE;
}

/* Another type has another poison, which would no longer be what the results state. */
static gboolean
states_poison (const FlBuffer *buffer, const FlResults *results, FlElement element)
{
  return buffer->contents == NULL && (holds_poison_of_bytes (results->expected, element) ||
                                      holds_poison_of_bytes (results->recorded, element));
}

/* Keeps the cells if they hold whole elements, or else the rows if those do. */
static void
set_element (FlBuffer *buffer, FlElement element)
{
  guint size = fl_element_size (element);
  gsize row_bytes = buffer->width * fl_buffer_cell_size (buffer);

  buffer->element = element;
  if (buffer->channels % size == 0) {
    buffer->channels /= size;
    return;
  }
  if (row_bytes % size != 0 || buffer->owners.kind != FL_OWNER_ROW)
    buffer->owners.kind = FL_OWNER_UNKNOWN;
  if (row_bytes % size != 0) {
    row_bytes *= buffer->height;
    buffer->height = 1;
  }
  buffer->channels = 1;
  buffer->width = row_bytes / size;
}

void
fl_test_use_stored_types (FlTest *test, gboolean has_twin, GPtrArray *signatures)
{
  for (guint i = 0; i < test->work->buffers->len; i++) {
    FlBuffer *buffer = fl_case_buffer (test->work, i);
    FlElement element = buffer->element;
    gboolean fits;

    if (!is_candidate (buffer, has_twin))
      continue;
    fits = find_agreed_element (test->work, i, signatures, &element) &&
           fl_buffer_size (buffer) % fl_element_size (element) == 0 &&
           !states_poison (buffer, &test->results[i], element);
    if (fits)
      set_element (buffer, element);
    g_debug ("The output %s is compared as %s", buffer->name, fl_element_name (buffer->element));
  }
}
