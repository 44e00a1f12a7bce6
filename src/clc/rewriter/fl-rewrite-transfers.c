#include "fl-rewrite-transfers.h"

#include "fl-rewrite-access.h"
#include "fl-rewrite-arithmetic.h"
#include "fl-text.h"

static FlMemoryAccess
access_through (const FlRewriter *self, const FlNode *call, guint index)
{
  const FlNode *pointer = call->children[index];
  /* From OpenCL C 2.0 on, the parameter itself may be generic. */
  FlSpace space = fl_node_strip (pointer)->type->target->space;

  return fl_memory_access_of (call, fl_pointees_of_value (self->pointees, pointer), space,
                              pointer->type->target);
}

/* For vload and vstore, whose last two arguments are an offset and a pointer. Returns the step of
 * that offset, in elements. */
static guint
describe_vector_access (const FlRewriter *self, const FlNode *call, const FlNodeType *vector,
                        FlMemoryAccess *access)
{
  gboolean is_aligned = strstr (call->name, "a_half") != NULL;
  guint step = is_aligned && vector->lanes == 3 ? 4 : vector->lanes;

  *access = access_through (self, call, call->n_children - 1);
  access->lane_bytes = access->size_bytes;
  access->type = vector;
  access->lanes = (1u << vector->lanes) - 1;
  access->size_bytes = vector->lanes * access->lane_bytes;
  access->alignment_bytes = MAX (access->lane_bytes, 1) * (is_aligned ? step : 1);
  return step;
}

static char *
rewrite_load (FlRewriter *self, const FlNode *call, GStrv arguments)
{
  FlMemoryAccess access;
  guint step = describe_vector_access (self, call, call->type, &access);
  g_autofree char *place = g_strdup_printf ("%s (0, faultline_p)", call->name);
  g_autofree char *value = NULL;

  if (!fl_memory_access_can_be_checked (self, &access))
    return NULL;
  value = fl_rewrite_read (self, &access, place);
  return g_strdup_printf ("({ __auto_type faultline_p = (%s) + (size_t) (%s) * %u; %s; })",
                          arguments[1], arguments[0], step, value);
}

/* An expression for the @vector that the vstore @call finds at `faultline_p`. */
static char *
write_stored_value (FlRewriter *self, const FlNode *call, const FlNodeType *vector)
{
  const char *type = fl_rewriter_use_type (self, vector);
  const char *width = type + strlen (fl_element_name (vector->element));

  if (strstr (call->name, "_half") != NULL)
    return g_strdup_printf ("convert_%s (vload_half%s (0, faultline_p))", type, width);
  return g_strdup_printf ("vload%s (0, faultline_p)", width);
}

static char *
rewrite_store (FlRewriter *self, const FlNode *call, GStrv arguments)
{
  const FlNodeType *vector = call->children[0]->type;
  FlMemoryAccess access;
  guint step = describe_vector_access (self, call, vector, &access);
  g_autofree char *store = g_strdup_printf ("%s (faultline_v, 0, faultline_p)", call->name);
  g_autofree char *stored = NULL;
  g_autofree char *write = NULL;

  if (!fl_memory_access_can_be_checked (self, &access))
    return NULL;
  stored = write_stored_value (self, call, vector);
  /* A half is rounded as it is stored, and only the rounded value can equal the old one. */
  if (strstr (call->name, "_half") != NULL)
    fl_text_take (&store, g_strdup_printf ("%s, faultline_v = %s", store, stored));
  write = fl_rewrite_write (self, &access, FL_SITE_WRITE, vector, stored, store);
  return g_strdup_printf (
      "({ %s faultline_v = (%s); __auto_type faultline_p = (%s) + (size_t) (%s) * %u; %s; })",
      fl_rewriter_use_type (self, vector), arguments[0], arguments[2], arguments[1], step, write);
}

static char *
rewrite_atomic (FlRewriter *self, const FlNode *call, FlRole role, GStrv arguments)
{
  FlMemoryAccess access = access_through (self, call, 0);
  g_autofree char *others = g_strjoinv (", ", arguments + 1);
  g_autofree char *check = NULL;

  if (!fl_memory_access_can_be_checked (self, &access))
    return NULL;
  check = fl_rewrite_atomic_check (self, &access, role);
  /* An argument's own use of faultline_p lies in a scope of its own. */
  return g_strdup_printf ("({ __auto_type faultline_p = (%s); %s ? %s (faultline_p%s%s) : %s0; })",
                          arguments[0], check, call->name, *others != '\0' ? ", " : "", others,
                          call->type->class == FL_CLASS_OTHER ? "(void) " : "");
}

static char *
write_through_pointer (FlRewriter *self, const FlMemoryAccess *access, FlSiteKind kind)
{
  if (!fl_memory_access_can_be_checked (self, access))
    return g_strdup ("*faultline_p = faultline_v");
  return fl_rewrite_write (self, access, kind, access->type, "*faultline_p",
                           "*faultline_p = faultline_v");
}

/* The work-items copy the elements themselves, and the wait becomes a barrier. Each takes its
 * neighbour's, so that using one's own too early is a race as well. */
static char *
rewrite_copy (FlRewriter *self, const FlNode *call, GStrv arguments)
{
  FlMemoryAccess to = access_through (self, call, 0);
  FlMemoryAccess from = access_through (self, call, 1);
  const char *stride = call->n_children == 5 ? arguments[3] : "1";
  g_autofree char *read = fl_memory_access_can_be_checked (self, &from)
                              ? fl_rewrite_read (self, &from, "*faultline_p")
                              : g_strdup ("*faultline_p");
  g_autofree char *write = write_through_pointer (self, &to, FL_SITE_COPY);

  return g_strdup_printf (
      "({ __auto_type faultline_to = (%s); __auto_type faultline_from = (%s); "
      "size_t faultline_count = (%s); size_t faultline_stride = (%s); "
      "for (size_t faultline_i = (faultline_number_local_item () + 1) %% "
      "faultline_count_local_items (); "
      "faultline_i < faultline_count; faultline_i += faultline_count_local_items ()) { "
      "__auto_type faultline_v = ({ __auto_type faultline_p = faultline_from + faultline_i * %s; "
      "%s; }); "
      "__auto_type faultline_p = faultline_to + faultline_i * %s; %s; } "
      "(event_t) 0; })",
      arguments[0], arguments[1], arguments[2], stride,
      from.space == FL_SPACE_GLOBAL ? "faultline_stride" : "1", read,
      to.space == FL_SPACE_GLOBAL ? "faultline_stride" : "1", write);
}

/* For sincos() and the like, whose last argument points to a second result. */
static char *
rewrite_second_result (FlRewriter *self, const FlNode *call, const FlBuiltIn *built_in,
                       GStrv arguments)
{
  guint last = call->n_children - 1;
  FlMemoryAccess access = access_through (self, call, last);
  g_autoptr (GString) value = g_string_new (NULL);
  g_autofree char *first = NULL;
  g_autofree char *second = g_strdup ("faultline_v");
  g_autofree char *write = write_through_pointer (self, &access, FL_SITE_WRITE);

  g_string_printf (value, "%s (", call->name);
  for (guint i = 0; i < last; i++)
    g_string_append_printf (value, "%s, ", arguments[i]);
  g_string_append (value, "&faultline_v)");
  first = fl_rewrite_inexact (self, call, built_in, value->str,
                              *built_in->absolute_error != '\0' ? built_in->absolute_error : "0");
  if (fl_node_type_is_float (access.type))
    fl_text_take (&second, fl_rewrite_inexact (self, call, built_in, second, "0"));
  return g_strdup_printf ("({ %s faultline_v; __auto_type faultline_first = %s; faultline_v = %s; "
                          "__auto_type faultline_p = (%s); %s; faultline_first; })",
                          fl_rewriter_use_type (self, access.type), first, second, arguments[last],
                          write);
}

static gboolean
has_second_result (const FlNode *call)
{
  const FlNodeType *last = call->children[call->n_children - 1]->type;

  return fl_node_type_is_float (call->type) && fl_node_type_is_computed (call->type) &&
         last->class == FL_CLASS_POINTER && fl_node_type_is_computed (last->target);
}

char *
fl_rewrite_transfer (FlRewriter *self, const FlNode *call, const FlBuiltIn *built_in,
                     GStrv arguments)
{
  FlRole role = built_in->role;

  if (call->n_children == 0)
    return NULL;
  if (role == FL_ROLE_LOAD && call->n_children == 2 && fl_node_type_is_computed (call->type))
    return rewrite_load (self, call, arguments);
  if (role == FL_ROLE_STORE && call->n_children == 3 &&
      fl_node_type_is_computed (call->children[0]->type))
    return rewrite_store (self, call, arguments);
  if (role == FL_ROLE_COPY && call->n_children >= 4)
    return rewrite_copy (self, call, arguments);
  if (fl_role_is_atomic (role))
    return rewrite_atomic (self, call, role, arguments);
  if (role == FL_ROLE_LOAD || role == FL_ROLE_STORE)
    fl_rewriter_note_unchecked (self, call);
  else if (has_second_result (call))
    return rewrite_second_result (self, call, built_in, arguments);
  return NULL;
}
