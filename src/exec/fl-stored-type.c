#include "fl-stored-type.h"

#include "fl-pointer-hints.h"

static gboolean
is_plain (const FlBuffer *buffer)
{
  return buffer->fields == NULL && !buffer->padded && !fl_buffer_is_image (buffer) &&
         (buffer->allowance == FL_ALLOWANCE_NONE || buffer->allowance == FL_ALLOWANCE_TOLERANCE);
}

/* Case files had no way to state fields before version 3, and gave a struct as uchar[N]. */
static gboolean
is_array_of_bytes (const FlBuffer *buffer)
{
  return buffer->element == FL_ELEMENT_UCHAR && buffer->channels > 1;
}

/* A tolerance counts in the type that the case states. */
static gboolean
is_output_of_bytes (const FlBuffer *buffer)
{
  return buffer->use == FL_USE_OUTPUT && buffer->allowance == FL_ALLOWANCE_NONE &&
         fl_element_size (buffer->element) == 1;
}

static gboolean
is_candidate (const FlBuffer *buffer)
{
  return is_plain (buffer) && (buffer->use == FL_USE_OUTPUT || is_array_of_bytes (buffer));
}

static gboolean
stores_floats (const FlPointerHints *hints)
{
  return hints->stores_one_type && fl_element_is_float (hints->stored);
}

static gboolean
parameter_has_other_type (const FlKernelCode *code, guint index, const FlBuffer *buffer)
{
  const FlNodeType *target = code->kernel->children[index]->type->target;
  FlPointerHints hints;

  if (target->class == FL_CLASS_RECORD || target->lanes == 3)
    return TRUE;
  if (!is_output_of_bytes (buffer))
    return FALSE;
  hints = fl_pointer_hints_find (code, index);
  return stores_floats (&hints);
}

static gboolean
launch_uses_other_type (const FlCase *work, const FlLaunch *launch, const FlTree *tree)
{
  g_autoptr (FlKernelCode) code = fl_kernel_code_new (tree, launch->kernel);

  if (code == NULL || fl_kernel_code_count_parameters (code) != launch->arguments->len)
    return FALSE;
  for (guint i = 0; i < launch->arguments->len; i++) {
    const FlArgument *argument = fl_launch_argument (launch, i);
    const FlBuffer *buffer =
        fl_argument_is_buffer (argument) ? fl_case_buffer (work, argument->buffer) : NULL;

    if (buffer != NULL && is_candidate (buffer) && parameter_has_other_type (code, i, buffer))
      return TRUE;
  }
  return FALSE;
}

static gboolean
program_uses_other_type (const FlCase *work, guint index, const FlClcOptions *options)
{
  const FlProgram *program = fl_case_program (work, index);

  for (guint i = 0; i < program->sources->len && program->spirv == NULL; i++) {
    g_autoptr (FlTree) tree = fl_tree_read (program, fl_program_source (program, i), options, NULL);

    /* The parameters may be known even so. */
    if (tree == NULL)
      return TRUE;
    for (guint j = 0; j < work->launches->len; j++)
      if (fl_case_launch (work, j)->program == index &&
          launch_uses_other_type (work, fl_case_launch (work, j), tree))
        return TRUE;
  }
  return FALSE;
}

gboolean
fl_test_may_use_other_types (const FlTest *test, const FlClcOptions *options)
{
  for (guint i = 0; i < test->work->programs->len; i++)
    if (program_uses_other_type (test->work, i, options))
      return TRUE;
  return FALSE;
}

/* One parameter that is given the buffer. */
typedef struct {
  const FlSlot *slot;
  guint64 offset_bytes;
} Use;

/* It is empty unless all are known. */
static GArray *
list_uses (const FlCase *work, guint buffer, GPtrArray *signatures)
{
  GArray *uses = g_array_new (FALSE, FALSE, sizeof (Use));

  for (guint i = 0; i < work->launches->len; i++) {
    const FlLaunch *launch = fl_case_launch (work, i);
    const FlSignature *signature =
        fl_signatures_find_in_program (signatures, launch->program, launch->kernel, NULL);

    for (guint j = 0; j < launch->arguments->len && !launch->planted; j++) {
      const FlArgument *argument = fl_launch_argument (launch, j);
      Use use = { .offset_bytes = argument->part_offset };

      if (!fl_argument_is_buffer (argument) || argument->buffer != buffer)
        continue;
      if (signature == NULL || j >= signature->slots->len)
        return g_array_set_size (uses, 0);
      use.slot = fl_signature_slot (signature, j);
      g_array_append_val (uses, use);
    }
  }
  return uses;
}

/* The struct or the vector of three that every kernel takes; or no type. To any other kernel, the
 * padding may be data. */
static FlType
find_declared_type (GArray *uses)
{
  FlType agreed = { 0 };

  for (guint i = 0; i < uses->len; i++) {
    const Use *use = &g_array_index (uses, Use, i);
    FlType type = use->slot->type;

    if ((type.fields == NULL && !type.padded) || use->offset_bytes % fl_type_size (type) != 0 ||
        (i > 0 && (type.fields != agreed.fields || type.element != agreed.element)))
      return (FlType){ 0 };
    agreed = type;
  }
  return agreed;
}

/* The one kind of float that every kernel which writes the buffer stores; or no type. */
static FlType
find_stored_float (GArray *uses)
{
  FlType agreed = { 0 };

  for (guint i = 0; i < uses->len; i++) {
    const Use *use = &g_array_index (uses, Use, i);
    const FlPointerHints *hints = &use->slot->hints;

    if (hints->never_writes)
      continue;
    if (!stores_floats (hints) || (agreed.channels > 0 && hints->stored != agreed.element) ||
        use->offset_bytes % fl_element_size (hints->stored) != 0)
      return (FlType){ 0 };
    agreed = (FlType){ .element = hints->stored, .channels = 1 };
  }
  return agreed;
}

static gboolean
has_padding (FlType type)
{
  guint used_bytes = 0;

  for (guint i = 0; type.fields != NULL && i < type.fields->n_fields; i++) {
    if (type.fields->fields[i].type.padded)
      return TRUE;
    used_bytes += fl_type_size (type.fields->fields[i].type);
  }
  return type.padded || used_bytes < fl_type_size (type);
}

/* Whether some @size_bytes of @values, which may be NULL, were left as the buffer's poison. */
static gboolean
holds_poison (const FlBuffer *buffer, GBytes *values, guint size_bytes)
{
  guint step = MAX (size_bytes / fl_element_size (buffer->element), 1);
  gsize count = values != NULL ? fl_buffer_elements (buffer) : 0;

  for (gsize first = 0; first + step <= count; first += step) {
    guint poisoned = 0;

    for (guint i = 0; i < step; i++)
      poisoned += fl_element_load (buffer->element, g_bytes_get_data (values, NULL), first + i) ==
                  fl_element_poison (buffer->element);
    if (poisoned == step)
      return TRUE;
  }
  return FALSE;
}

/* Each type has a poison of its own, which unwritten cells of a twin or of stated results lack. */
static gboolean
needs_own_poison (const FlBuffer *buffer, const FlResults *results, gboolean has_twin, FlType type)
{
  if (buffer->contents != NULL || (type.element == buffer->element && type.fields == NULL))
    return FALSE;
  return has_twin || holds_poison (buffer, results->expected, fl_type_size (type)) ||
         holds_poison (buffer, results->recorded, fl_type_size (type));
}

/* Keeps the cells if they hold whole values, or else the rows if those do. */
static void
set_type (FlBuffer *buffer, FlType type)
{
  guint size_bytes = fl_type_size (type);
  gsize cell_size = fl_buffer_cell_size (buffer);
  gsize row_bytes = buffer->width * cell_size;

  fl_buffer_set_type (buffer, type);
  if (cell_size == size_bytes)
    return;
  if (type.channels == 1 && type.fields == NULL && cell_size % size_bytes == 0) {
    buffer->channels = cell_size / size_bytes;
    return;
  }
  if (row_bytes % size_bytes != 0 || buffer->owners.kind != FL_OWNER_ROW)
    buffer->owners.kind = FL_OWNER_UNKNOWN;
  if (row_bytes % size_bytes != 0) {
    row_bytes *= buffer->height;
    buffer->height = 1;
  }
  buffer->width = row_bytes / size_bytes;
}

/* No type, if the one that the case states will do. */
static FlType
choose_output_type (const FlBuffer *buffer, FlType declared, GArray *uses)
{
  gboolean keeps_tolerance = buffer->allowance == FL_ALLOWANCE_NONE ||
                             fl_element_is_float (buffer->element) ||
                             (declared.padded && declared.element == buffer->element);

  if (declared.channels > 0 && keeps_tolerance &&
      (has_padding (declared) || is_output_of_bytes (buffer)))
    return declared;
  return is_output_of_bytes (buffer) ? find_stored_float (uses) : (FlType){ 0 };
}

static void
use_stored_type (FlBuffer *buffer, const FlResults *results, gboolean has_twin, GArray *uses)
{
  FlType declared = find_declared_type (uses);
  FlType type;

  if (is_array_of_bytes (buffer) && declared.fields != NULL &&
      declared.channels == buffer->channels) {
    set_type (buffer, declared);
    return;
  }
  if (buffer->use != FL_USE_OUTPUT)
    return;
  type = choose_output_type (buffer, declared, uses);
  if (type.channels > 0 && fl_buffer_size (buffer) % fl_type_size (type) == 0 &&
      !needs_own_poison (buffer, results, has_twin, type))
    set_type (buffer, type);
}

void
fl_test_use_stored_types (FlTest *test, gboolean has_twin, GPtrArray *signatures)
{
  for (guint i = 0; i < test->work->buffers->len; i++) {
    FlBuffer *buffer = fl_case_buffer (test->work, i);
    g_autoptr (GArray) uses = NULL;
    g_autofree char *name = NULL;

    if (!is_candidate (buffer))
      continue;
    uses = list_uses (test->work, i, signatures);
    use_stored_type (buffer, &test->results[i], has_twin, uses);
    name = fl_type_format (fl_buffer_get_type (buffer));
    g_debug ("The buffer %s is compared as %s", buffer->name, name);
  }
}
