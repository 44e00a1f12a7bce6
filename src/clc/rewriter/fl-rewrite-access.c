#include "fl-rewrite-access.h"

#include "fl-rewrite-arithmetic.h"
#include "fl-text.h"

FlMemoryAccess
fl_memory_access_of (const FlNode *node, FlPointeeSet pointees, FlSpace space,
                     const FlNodeType *type)
{
  gboolean is_number = fl_node_type_is_computed (type);

  return (FlMemoryAccess){
    .node = node,
    .pointees = pointees,
    .space = space,
    .type = type,
    .size_bytes = type->size_bytes,
    .alignment_bytes = type->alignment_bytes,
    .lanes = is_number ? (1u << type->lanes) - 1 : 0,
    .lane_bytes = is_number ? fl_element_size (type->element) : 0,
  };
}

gboolean
fl_memory_access_can_be_checked (FlRewriter *self, const FlMemoryAccess *access)
{
  g_autoptr (GArray) objects = fl_pointees_list (self->pointees, &access->pointees, access->space);

  if (objects->len > 0 && access->size_bytes > 0)
    return TRUE;
  /* With no pointee at all, the pointer is only ever null. */
  if (access->pointees.is_lost)
    fl_rewriter_note_unchecked (self, access->node);
  return FALSE;
}

static void
note_use (FlKernelObject *object, const FlMemoryAccess *access, FlSiteKind kind)
{
  gboolean is_partial = access->lanes != 0 && access->lanes != (1u << access->type->lanes) - 1;
  guint granule_bytes =
      is_partial ? MIN (access->lane_bytes, access->alignment_bytes) : access->alignment_bytes;

  object->is_read |= kind == FL_SITE_READ || kind == FL_SITE_ATOMIC;
  if (kind != FL_SITE_READ && (object->granule_bytes == 0 || granule_bytes < object->granule_bytes))
    object->granule_bytes = granule_bytes;
}

/* Returns an expression of type faultline_access. */
static char *
locate (FlRewriter *self, const FlMemoryAccess *access, FlSiteKind kind)
{
  g_autoptr (GArray) objects = fl_pointees_list (self->pointees, &access->pointees, access->space);
  g_autofree char *choice = g_strdup_printf ("%u", g_array_index (objects, guint, 0));
  guint site = fl_rewriter_add_site (self, access->node, kind,
                                     access->node->kind == FL_NODE_CALL ? access->node->name : "");

  fl_rewritten_kernel_site (self->result, site)->size_bytes = access->size_bytes;
  for (guint i = 0; i < objects->len; i++) {
    guint index = g_array_index (objects, guint, i);

    note_use (fl_rewritten_kernel_object (self->result, index), access, kind);
    if (i > 0)
      fl_text_take (&choice,
                    g_strdup_printf ("faultline_nearer (faultline, (size_t) faultline_p, %s, %u)",
                                     choice, index));
  }
  return g_strdup_printf (
      "faultline_locate (faultline, (size_t) faultline_p, %s, %u, %u, %u, %#x, %d)", choice, site,
      access->size_bytes, access->alignment_bytes, access->lanes,
      g_bit_nth_msf (MAX (access->lane_bytes, 1), -1));
}

static gboolean
overlap (const FlPointeeSet *one, const FlPointeeSet *other)
{
  for (guint i = 0; i < G_N_ELEMENTS (one->objects); i++)
    if (one->objects[i] & other->objects[i])
      return TRUE;
  return one->is_lost || other->is_lost;
}

/* A loop around a compare-and-swap begins with a plain read, whose value it does not rely on. */
static gboolean
precedes_swap (const FlRewriter *self, const FlMemoryAccess *access)
{
  FL_NODE_FOREACH (node, fl_node_get_root (access->node)) {
    const FlBuiltIn *built_in = fl_reach_find_built_in (self->reach, node);
    FlPointeeSet swapped;

    if (built_in == NULL || built_in->role != FL_ROLE_COMPARE_SWAP || node->n_children == 0)
      continue;
    swapped = fl_pointees_of_value (self->pointees, node->children[0]);
    if (overlap (&swapped, &access->pointees))
      return TRUE;
  }
  return FALSE;
}

char *
fl_rewrite_type_of (FlRewriter *self, const FlNodeType *type, const char *place)
{
  if (fl_node_type_is_computed (type))
    return g_strdup (fl_rewriter_use_type (self, type));
  return g_strdup_printf ("FAULTLINE_TYPE_OF (%s)", place);
}

char *
fl_rewrite_read (FlRewriter *self, const FlMemoryAccess *access, const char *place)
{
  gboolean is_atomic = self->result->facts.has_atomics && precedes_swap (self, access);
  g_autofree char *located = locate (self, access, FL_SITE_READ);
  g_autofree char *type = fl_rewrite_type_of (self, access->type, place);
  g_autofree char *choice = g_strdup_printf (
      "faultline_choose_for_read (faultline, %u, faultline_missing)", self->result->sites->len - 1);
  g_autofree char *fill = NULL;
  g_autofree char *value = NULL;

  if (fl_node_type_is_computed (access->type))
    fill = g_strdup_printf (
        "faultline_read_value = faultline_fill_%s (%s, faultline_read_value, faultline_missing)",
        type, choice);
  else
    fill = g_strdup_printf ("faultline_fill_bytes (%s, &faultline_read_value, %u, 4, false)",
                            choice, access->type->size_bytes);
  value =
      g_strdup_printf ("({ uint faultline_missing = faultline_read (faultline, %s, FAULTLINE_%s); "
                       "%s faultline_read_value%s; "
                       "if (faultline_missing != FAULTLINE_UNREADABLE) faultline_read_value = %s; "
                       "if (faultline_missing != 0) %s; "
                       "faultline_read_value; })",
                       located, is_atomic ? "ATOMIC" : "PLAIN", type,
                       fl_node_type_is_computed (access->type) ? " = 0" : "", place, fill);
  return fl_rewrite_flushed (self, access->node, value, access->type);
}

char *
fl_rewrite_write (FlRewriter *self, const FlMemoryAccess *access, FlSiteKind kind,
                  const FlNodeType *type, const char *old, const char *store)
{
  g_autofree char *located = locate (self, access, kind);
  g_autofree char *is_same = NULL;

  if (access->space == FL_SPACE_PRIVATE)
    return g_strdup_printf ("({ if (faultline_admit (faultline, %s)) %s; })", located, store);
  if (fl_node_type_is_computed (type))
    is_same = g_strdup_printf ("faultline_same_%s (faultline_old, faultline_v)",
                               fl_rewriter_use_type (self, type));
  else
    is_same = g_strdup ("faultline_same_bytes (&faultline_old, &faultline_v, sizeof faultline_v)");
  return g_strdup_printf (
      "({ faultline_access faultline_at = %s; "
      "if (faultline_admit (faultline, faultline_at)) { "
      "ulong faultline_before = faultline_get_writer (faultline, faultline_at); "
      "__auto_type faultline_old = %s; %s; "
      "faultline_track_write (faultline, faultline_at, faultline_before, %s); } })",
      located, old, store, is_same);
}

char *
fl_rewrite_atomic_check (FlRewriter *self, const FlMemoryAccess *access, FlRole role)
{
  g_autofree char *located =
      locate (self, access, role == FL_ROLE_ATOMIC_LOAD ? FL_SITE_READ : FL_SITE_ATOMIC);

  if (role == FL_ROLE_ATOMIC_LOAD)
    return g_strdup_printf (
        "faultline_read (faultline, %s, FAULTLINE_ATOMIC) != FAULTLINE_UNREADABLE", located);
  return g_strdup_printf ("faultline_update (faultline, %s, %d)", located, role != FL_ROLE_SWAP);
}
