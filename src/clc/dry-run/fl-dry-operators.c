#include "fl-dry-operators.h"

FlDryValue
fl_dry_read_constant (const FlDryState *self, const FlNode *node)
{
  const char *text = self->request->code->tree->tokens.text;
  const char *start = text + node->begin + strspn (text + node->begin, "( ");
  char *end;
  double number;

  if (node->flags & FL_NODE_HAS_VALUE)
    return fl_dry_value_new (fl_range_exactly ((double) node->value), 0);
  number = g_ascii_strtod (start, &end);
  if (end == start || !isfinite (number) || end + strspn (end, "fFuUlL) ") < text + node->end)
    return fl_dry_value_unknown (node->type, 0);
  return fl_dry_value_new (fl_range_exactly (number), 0);
}

guint
fl_swizzle_find_lane (const FlNode *swizzle, guint index)
{
  static const char letters[] = "xyzw";
  const char *name = swizzle->name;
  gboolean is_numbered = g_ascii_tolower (name[0]) == 's';

  if (strlen (name) != swizzle->type->lanes + is_numbered || index >= swizzle->type->lanes)
    return FL_DRY_LANES;
  if (is_numbered)
    return (guint) g_ascii_xdigit_value (name[index + 1]);
  return strchr (letters, name[index]) != NULL ? strchr (letters, name[index]) - letters
                                               : FL_DRY_LANES;
}

FlDryValue
fl_dry_take_lanes (const FlDryValue *vector, const FlNode *swizzle)
{
  FlDryValue part = fl_dry_value_unknown (swizzle->type, vector->origins);

  for (guint i = 0; i < FL_DRY_LANES; i++) {
    guint lane = fl_swizzle_find_lane (swizzle, swizzle->type->lanes > 1 ? i : 0);

    if (lane < FL_DRY_LANES)
      part.lanes[i] = vector->lanes[lane];
  }
  return part;
}

/* A negative number that has become a size_t is greater than any other. */
static FlRange
as_compared (FlRange range, const FlNodeType *type)
{
  if (type->class != FL_CLASS_NUMBER || type->element != FL_ELEMENT_ULONG || range.low >= 0)
    return range;
  return (FlRange){ range.high < 0 ? 0x1p63 : 0, INFINITY };
}

static FlDryValue
apply_to_pointers (const FlNode *node, const FlDryValue *left, const FlDryValue *right)
{
  const FlNodeType *left_type = node->children[0]->type;
  const FlNodeType *right_type = node->children[1]->type;
  double sign = node->name[0] == '-' ? -1 : 1;
  gboolean is_one_object = left->memory != NULL && left->memory == right->memory;

  if (fl_node_type_is_address (node->type) && fl_node_type_is_address (left_type))
    return fl_dry_value_advance (*left, right, sign * left_type->target->size_bytes);
  if (fl_node_type_is_address (node->type))
    return fl_dry_value_advance (*right, left, right_type->target->size_bytes);
  if (is_one_object && fl_operator_is_comparison (node->name))
    return fl_dry_value_new (fl_range_apply (node->name, left->lanes[0], right->lanes[0], TRUE),
                             left->origins | right->origins);
  return fl_dry_value_unknown (node->type, left->origins | right->origins);
}

FlDryValue
fl_dry_apply (FlDryState *self, const FlNode *node, const FlDryValue *left, const FlDryValue *right)
{
  const FlNodeType *type = node->children[0]->type;
  gboolean is_whole =
      !fl_node_type_is_float (type) && !fl_node_type_is_float (node->children[1]->type);
  gboolean compares = fl_operator_is_comparison (node->name);
  FlDryValue result = fl_dry_value_new (FL_RANGE_ANY, left->origins | right->origins);

  if (fl_node_type_is_address (type) || fl_node_type_is_address (node->children[1]->type))
    return apply_to_pointers (node, left, right);
  if (is_whole && (node->name[0] == '/' || node->name[0] == '%') && right->lanes[0].low == 0 &&
      isfinite (right->lanes[0].high))
    self->run->zero_divisors |= right->origins;
  for (guint i = 0; i < CLAMP (type->lanes, 1, FL_DRY_LANES); i++) {
    FlRange one = compares ? as_compared (left->lanes[i], type) : left->lanes[i];
    FlRange other = compares ? as_compared (right->lanes[i], type) : right->lanes[i];
    FlRange lane = fl_range_apply (node->name, one, other, is_whole);

    result.lanes[i] = compares && type->lanes > 1 ? (FlRange){ -lane.high, -lane.low } : lane;
  }
  return fl_dry_value_convert (result, node->type, node->type);
}
