#include "fl-rewrite-places.h"

#include "fl-rewrite-access.h"
#include "fl-rewrite-arithmetic.h"
#include "fl-text.h"

/* A whole variable, element or member, and the lanes of it that are meant. */
typedef struct {
  const FlNode *whole; /* Or a pointer to it, in "p->xy". */
  gboolean is_pointer;
  const FlNodeType *type;
  GString *swizzles;
  guint lanes[16];
  guint n_lanes;
  gboolean is_checked;
  FlMemoryAccess access;
} Place;

static void
place_clear (Place *self)
{
  g_string_free (self->swizzles, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Place, place_clear)

gboolean
fl_node_is_place (const FlNode *node)
{
  return node->kind == FL_NODE_REFERENCE || node->kind == FL_NODE_SUBSCRIPT ||
         node->kind == FL_NODE_MEMBER || node->kind == FL_NODE_SWIZZLE ||
         fl_node_is (node, FL_NODE_PREFIX, "*");
}

/* Whether it names a part of its first child, and not of what that points to. */
static gboolean
selects_part (const FlNode *node)
{
  gboolean is_selector = node->kind == FL_NODE_MEMBER || node->kind == FL_NODE_SWIZZLE ||
                         node->kind == FL_NODE_SUBSCRIPT;

  if (node->kind == FL_NODE_PARENTHESES)
    return TRUE;
  return is_selector && node->children[0]->type->class != FL_CLASS_POINTER &&
         node->children[node->n_children - 1]->type->class != FL_CLASS_POINTER;
}

/* A variable's address is noted wherever it is taken, so that it is known before any access. */
char *
fl_rewrite_place (FlRewriter *self, const FlNode *node)
{
  int object = node->declaration != NULL
                   ? fl_pointees_find_variable (self->pointees, node->declaration)
                   : -1;
  g_autofree char *inner = NULL;

  if (object >= 0)
    return g_strdup_printf ("(*(faultline->base[%1$d] = (size_t) &%2$s, &%2$s))", object,
                            node->name);
  if (!fl_node_is_place (node) && node->kind != FL_NODE_PARENTHESES &&
      node->type->class != FL_CLASS_ARRAY)
    return self->rewrite (self, node);
  if (selects_part (node))
    inner = fl_rewrite_place (self, node->children[0]);
  return fl_rewriter_splice (self, node, inner);
}

static gboolean
has_constant_index (const FlNode *subscript)
{
  const FlNodeType *array = fl_node_strip (subscript->children[0])->type;
  const FlNode *index = fl_node_strip (subscript->children[1]);

  return array->class == FL_CLASS_ARRAY && (index->flags & FL_NODE_HAS_VALUE) &&
         index->value >= 0 && index->value < fl_node_type_get_length (array);
}

/* A variable needs no check unless it is shared, or indexed by something that is computed. */
static gboolean
needs_check (const FlNode *place)
{
  if (place->kind == FL_NODE_REFERENCE)
    return place->type->space == FL_SPACE_LOCAL;
  if (selects_part (place))
    return needs_check (place->children[0]);
  if (place->kind == FL_NODE_SUBSCRIPT && has_constant_index (place))
    return needs_check (fl_node_strip (place->children[0]));
  return fl_node_is_place (place);
}

static guint
read_lane (const char *swizzle, guint position)
{
  static const char letters[] = "xyzwrgba";
  const char *letter = strchr (letters, swizzle[position]);

  if (g_ascii_tolower (*swizzle) == 's')
    return MAX (g_ascii_xdigit_value (swizzle[position + 1]), 0);
  return letter != NULL ? (letter - letters) % 4 : 0;
}

/* Sets @positions to those that @swizzle picks from a vector of @n_lanes, and returns how many. */
static guint
read_swizzle (const char *swizzle, guint n_lanes, guint positions[16])
{
  guint half = (n_lanes + 1) / 2;
  gboolean is_odd = g_str_equal (swizzle, "odd");
  gboolean is_high = g_str_equal (swizzle, "hi");
  gboolean is_numbered = g_ascii_tolower (*swizzle) == 's';
  guint count = MIN (strlen (swizzle) - is_numbered, 16);

  if (is_odd || g_str_equal (swizzle, "even")) {
    for (guint i = 0; i < half; i++)
      positions[i] = 2 * i + is_odd;
    return half;
  }
  if (is_high || g_str_equal (swizzle, "lo")) {
    for (guint i = 0; i < half; i++)
      positions[i] = is_high ? half + i : i;
    return half;
  }
  for (guint i = 0; i < count; i++)
    positions[i] = read_lane (swizzle, i);
  return count;
}

static void
select_lanes (Place *self, const char *swizzle)
{
  guint positions[16] = { 0 };
  guint chosen[16] = { 0 };

  self->n_lanes = read_swizzle (swizzle, self->n_lanes, positions);
  for (guint i = 0; i < self->n_lanes; i++)
    chosen[i] = self->lanes[positions[i]];
  memcpy (self->lanes, chosen, sizeof chosen);
  g_string_append_printf (self->swizzles, ".%s", swizzle);
}

static void
split_swizzles (Place *self, const FlNode *node)
{
  gboolean is_arrow = node->kind == FL_NODE_SWIZZLE && !selects_part (node);

  if (node->kind == FL_NODE_PARENTHESES || (node->kind == FL_NODE_SWIZZLE && !is_arrow)) {
    split_swizzles (self, node->children[0]);
  } else {
    self->whole = is_arrow ? node->children[0] : node;
    self->is_pointer = is_arrow;
    self->type = is_arrow ? self->whole->type->target : node->type;
    self->n_lanes = self->type->lanes;
    for (guint i = 0; i < G_N_ELEMENTS (self->lanes); i++)
      self->lanes[i] = i;
  }
  if (node->kind == FL_NODE_SWIZZLE)
    select_lanes (self, node->name);
}

static gboolean
is_packed (const FlNode *place)
{
  while (place->kind == FL_NODE_MEMBER || place->kind == FL_NODE_SUBSCRIPT) {
    if (place->flags & FL_NODE_IS_PACKED)
      return TRUE;
    place = fl_node_strip (place->children[0]);
  }
  return FALSE;
}

static Place
read_place (FlRewriter *self, const FlNode *node)
{
  Place place = { .swizzles = g_string_new (NULL) };

  split_swizzles (&place, node);
  place.is_checked = needs_check (node);
  if (!place.is_checked)
    return place;

  place.access = fl_memory_access_of (node, fl_pointees_of_place (self->pointees, node),
                                      place.type->space, place.type);
  if (place.access.lanes != 0) {
    place.access.lanes = 0;
    for (guint i = 0; i < place.n_lanes; i++)
      place.access.lanes |= 1u << place.lanes[i];
  }
  if (is_packed (place.whole))
    place.access.alignment_bytes = 1;
  /* Through a plain pointer, a processor may refuse a vector that is not aligned. */
  if (is_packed (place.whole) && place.type->lanes > 1)
    place.access.pointees = (FlPointeeSet){ .is_lost = TRUE, .is_literal = TRUE };
  place.is_checked = fl_memory_access_can_be_checked (self, &place.access);
  return place;
}

/* A lane that is chosen by a subscript has no address. */
static gboolean
subscripts_vector (const Place *place)
{
  return place->whole->kind == FL_NODE_SUBSCRIPT && selects_part (place->whole);
}

/* Returns the declaration of `faultline_p`, which points to the whole. */
static char *
declare_pointer (FlRewriter *self, const Place *place)
{
  g_autofree char *whole = place->is_pointer ? self->rewrite (self, place->whole)
                                             : fl_rewrite_place (self, place->whole);

  return g_strdup_printf ("__auto_type faultline_p = %s(%s);", place->is_pointer ? "" : "&", whole);
}

static char *
read_through_pointer (FlRewriter *self, const Place *place)
{
  g_autofree char *whole = place->is_checked
                               ? fl_rewrite_read (self, &place->access, "*faultline_p")
                               : g_strdup ("(*faultline_p)");

  return g_strconcat (whole, place->swizzles->str, NULL);
}

char *
fl_rewrite_load (FlRewriter *self, const FlNode *node)
{
  g_auto (Place) place = read_place (self, node);
  g_autofree char *declaration = NULL;
  g_autofree char *value = NULL;

  if (!place.is_checked || subscripts_vector (&place))
    return fl_rewriter_splice (self, node, NULL);
  declaration = declare_pointer (self, &place);
  value = read_through_pointer (self, &place);
  return g_strdup_printf ("({ %s %s; })", declaration, value);
}

/* Clang converts the right operand to the type that a compound assignment computes in. */
static const FlNodeType *
find_computing_type (const FlNode *node)
{
  const FlNodeType *left = node->children[0]->type;

  if (node->kind != FL_NODE_ASSIGNMENT || left->class != FL_CLASS_NUMBER || left->lanes > 1)
    return left;
  return node->children[1]->type;
}

static gboolean
computes_with_checks (const FlRewriter *self, const FlNode *node)
{
  const FlNodeType *type = find_computing_type (node);
  gboolean converts =
      fl_node_type_is_float (type) && fl_node_type_is_whole (node->children[0]->type);

  return *node->name != '=' && (converts || fl_operator_is_rewritten (self, *node->name, type));
}

/* The declarations of `faultline_v`, and for a compound assignment of `faultline_was`. */
static char *
declare_new_value (FlRewriter *self, const FlNode *node, const Place *place, const char *target)
{
  const FlNodeType *type = node->children[0]->type;
  g_autofree char *type_name = fl_rewrite_type_of (self, type, target);
  g_autofree char *right =
      node->kind == FL_NODE_ASSIGNMENT ? self->rewrite (self, node->children[1]) : g_strdup ("1");
  g_autofree char *symbol = g_strndup (node->name, strlen (node->name) - 1);
  g_autofree char *old = NULL;
  g_autofree char *result = NULL;
  g_autofree char *converted = NULL;

  if (g_str_equal (node->name, "="))
    return g_strdup_printf ("%s faultline_v = (%s);", type_name, right);
  old = read_through_pointer (self, place);
  result = fl_rewrite_operation (self, node, symbol, find_computing_type (node), "faultline_was",
                                 node->kind == FL_NODE_ASSIGNMENT ? "faultline_right" : "1");
  converted = fl_rewrite_converted (self, node, result, find_computing_type (node), type, 'z');
  return g_strdup_printf (
      "__auto_type faultline_right = (%2$s); %1$s faultline_was = %3$s; %1$s faultline_v = %4$s;",
      type_name, right, old, converted);
}

char *
fl_rewrite_assignment (FlRewriter *self, const FlNode *node)
{
  const FlNode *left = node->children[0];
  g_auto (Place) place = read_place (self, left);
  g_autofree char *target = g_strconcat ("(*faultline_p)", place.swizzles->str, NULL);
  g_autofree char *declaration = NULL;
  g_autofree char *value = NULL;
  g_autofree char *store = NULL;

  if (place.is_checked && subscripts_vector (&place))
    fl_rewriter_note_unchecked (self, node);
  if (subscripts_vector (&place) || (!place.is_checked && !computes_with_checks (self, node))) {
    g_autofree char *plain = fl_rewrite_place (self, left);

    return fl_rewriter_splice (self, node, plain);
  }

  declaration = declare_pointer (self, &place);
  value = declare_new_value (self, node, &place, target);
  store = g_strconcat (target, " = faultline_v", NULL);
  if (place.is_checked)
    fl_text_take (&store,
                  fl_rewrite_write (self, &place.access, FL_SITE_WRITE, left->type, target, store));
  return g_strdup_printf ("({ %s %s %s; faultline_%s; })", declaration, value, store,
                          node->kind == FL_NODE_POSTFIX ? "was" : "v");
}

/* An array inside another, or inside a struct; or NULL. The check of an access sees only the whole
 * object. An array of one element may stand for a longer one. */
static const FlNode *
find_inner_array (const FlNode *index)
{
  const FlNode *subscript = index->parent;
  const FlNode *array;

  if (subscript == NULL || subscript->kind != FL_NODE_SUBSCRIPT || subscript->children[1] != index)
    return NULL;
  array = fl_node_strip (subscript->children[0]);
  if (array->type->class != FL_CLASS_ARRAY ||
      (array->kind != FL_NODE_SUBSCRIPT && array->kind != FL_NODE_MEMBER))
    return NULL;
  if (has_constant_index (subscript) || array->type->size_bytes <= array->type->target->size_bytes)
    return NULL;
  return array;
}

char *
fl_rewrite_index (FlRewriter *self, const FlNode *index, const char *text)
{
  const FlNode *array = self->freedoms == 0 ? find_inner_array (index) : NULL;
  const FlNode *named = array;

  /* An address is checked where it is used. */
  if (array == NULL || fl_node_is (fl_node_find_user (index->parent, NULL), FL_NODE_PREFIX, "&"))
    return g_strdup (text);
  while (named->kind == FL_NODE_SUBSCRIPT)
    named = fl_node_strip (named->children[0]);
  return g_strdup_printf ("faultline_check_index (faultline, %u, (%s), %u)",
                          fl_rewriter_add_site (self, index, FL_SITE_OPERATION, named->name), text,
                          fl_node_type_get_length (array->type));
}
