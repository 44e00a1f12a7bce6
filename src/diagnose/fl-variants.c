#include "fl-variants.h"

#include "fl-kernel-facts.h"
#include "fl-strict.h"

static GBytes *
widen_values (const void *floats, gsize count)
{
  double *doubles = g_new (double, count);

  for (gsize i = 0; i < count; i++)
    doubles[i] =
        fl_element_to_double (FL_ELEMENT_FLOAT, fl_element_load (FL_ELEMENT_FLOAT, floats, i));
  return g_bytes_new_take (doubles, count * sizeof *doubles);
}

static gboolean
widen_argument (const FlCase *work, FlLaunch *launch, guint index, const FlSlot *slot)
{
  FlArgument *argument = fl_launch_argument (launch, index);
  gboolean is_float = slot->type.element == FL_ELEMENT_FLOAT;

  /* The case may hold floats as mere bits. */
  if (fl_argument_is_buffer (argument))
    return argument->part_offset + argument->part_bytes == 0 &&
           (slot->type.channels == 0 ||
            is_float == (fl_case_buffer (work, argument->buffer)->element == FL_ELEMENT_FLOAT));
  if (argument->kind == FL_ARGUMENT_LOCAL)
    argument->size_bytes *= 2;
  if (argument->kind == FL_ARGUMENT_VALUE && is_float) {
    g_autoptr (GBytes) wide = widen_values (launch->values->data + argument->value_offset,
                                            argument->size_bytes / sizeof (float));

    fl_launch_add_value (launch, g_bytes_get_data (wide, NULL), g_bytes_get_size (wide));
    fl_launch_move_last_argument (launch, index);
  }
  return TRUE;
}

static gboolean
has_structs (const FlCase *work)
{
  for (guint i = 0; i < work->buffers->len; i++)
    if (fl_case_buffer (work, i)->fields != NULL)
      return TRUE;
  return FALSE;
}

/* The offset of "float" in the name of such a type or of a conversion to one; or -1. */
static int
find_float_in_name (const char *name)
{
  int offset = g_str_has_prefix (name, "convert_") ? (int) strlen ("convert_") : 0;
  const char *rest;

  if (!g_str_has_prefix (name + offset, "float"))
    return -1;
  rest = name + offset + strlen ("float");
  rest += strspn (rest, "0123456789");
  return *rest == '\0' || offset > 0 ? offset : -1;
}

/* Constants too, or they would not mix with double in calls and vectors. */
static char *
widen_token (const FlTokens *tokens, guint index)
{
  g_autofree char *spelling = fl_tokens_dup_spelling (tokens, index);
  int offset = find_float_in_name (spelling);

  if (offset >= 0)
    return g_strdup_printf ("%.*sdouble%s", offset, spelling, spelling + offset + strlen ("float"));
  if (fl_tokens_get_float_ending (tokens, index) == 'f')
    return g_strdup_printf ("((double) %s)", spelling);
  return NULL;
}

FlCase *
fl_case_widen (const FlCase *work, GPtrArray *signatures)
{
  g_autoptr (FlCase) wide = fl_case_copy (work);
  g_autoptr (GPtrArray) sources = fl_case_list_sources (wide);
  FlKernelFacts facts = fl_case_find_facts (work, NULL);

  if (fl_case_has_spirv (work) || fl_case_has_images (work) || has_structs (work))
    return NULL;
  if (facts.depends_on_layout || !facts.uses_floats)
    return NULL;
  for (guint i = 0; i < wide->launches->len; i++) {
    FlLaunch *launch = fl_case_launch (wide, i);
    const FlSignature *signature =
        fl_signatures_find_in_program (signatures, launch->program, launch->kernel, NULL);

    for (guint j = 0; j < launch->arguments->len && !launch->planted; j++)
      if (signature == NULL || !signature->described ||
          !widen_argument (work, launch, j, fl_signature_slot (signature, j)))
        return NULL;
  }
  for (guint i = 0; i < wide->buffers->len; i++) {
    FlBuffer *buffer = fl_case_buffer (wide, i);
    g_autoptr (GBytes) contents = NULL;

    if (buffer->element != FL_ELEMENT_FLOAT)
      continue;
    if (buffer->contents != NULL)
      contents =
          widen_values (g_bytes_get_data (buffer->contents, NULL), fl_buffer_elements (buffer));
    fl_buffer_set_contents (buffer, contents);
    buffer->element = FL_ELEMENT_DOUBLE;
  }
  fl_case_replace_options (wide, "\\bfloat(\\d*)\\b", "double\\1");
  for (guint i = 0; i < sources->len; i++)
    if (!fl_source_replace_tokens (g_ptr_array_index (sources, i), widen_token))
      return NULL;
  fl_case_prepend (wide, "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n");
  return g_steal_pointer (&wide);
}

FlCase *
fl_case_regroup (const FlCase *work)
{
  FlCase *regrouped = fl_case_copy (work);

  for (guint i = 0; i < regrouped->launches->len; i++) {
    FlLaunch *launch = fl_case_launch (regrouped, i);
    gboolean is_single = launch->local_size[0] > 0 && fl_launch_count_group (launch) == 1;

    for (guint axis = 0; axis < launch->dimensions; axis++)
      launch->local_size[axis] = !is_single;
  }
  return regrouped;
}

FlCase *
fl_case_choose_groups (const FlCase *work, guint most_items)
{
  FlCase *grouped = fl_case_copy (work);

  for (guint i = 0; i < grouped->launches->len; i++) {
    FlLaunch *launch = fl_case_launch (grouped, i);
    guint64 room = most_items;

    if (launch->local_size[0] > 0 || launch->planted)
      continue;
    for (guint axis = 0; axis < launch->dimensions; axis++) {
      guint64 side = room;

      while (launch->global_size[axis] % side != 0)
        side--;
      launch->local_size[axis] = side;
      room /= side;
    }
  }
  return grouped;
}
