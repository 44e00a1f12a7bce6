#include "fl-node-facts.h"

#define MOST_CHARACTERS 72

const FlNode *
fl_loop_find_counter (const FlNode *loop)
{
  const FlNode *increment;

  if (!g_str_equal (loop->name, "for") || loop->n_children < 3 ||
      !(loop->children[loop->n_children - 3]->flags & FL_NODE_IS_CONDITION))
    return NULL;
  increment = loop->children[loop->n_children - 2];
  FL_NODE_FOREACH (node, increment)
    if (fl_node_assigns (node) && node->type->class == FL_CLASS_NUMBER)
      return fl_node_strip (node->children[0])->declaration;
  return NULL;
}

gboolean
fl_node_steps_counter (const FlNode *node)
{
  const FlNode *variable =
      node->kind == FL_NODE_VARIABLE ? node : fl_node_strip (node->children[0])->declaration;
  const FlNode *loop = node;

  while (loop != NULL && loop->kind != FL_NODE_LOOP)
    loop = loop->parent;
  return loop != NULL && variable != NULL && variable == fl_loop_find_counter (loop) &&
         !fl_node_contains (fl_loop_get_body (loop), node);
}

gboolean
fl_place_is_in_memory (const FlNode *place)
{
  const FlNodeType *outer;

  if (place->kind == FL_NODE_REFERENCE)
    return place->type->space == FL_SPACE_LOCAL;
  if (place->kind == FL_NODE_PARENTHESES)
    return fl_place_is_in_memory (place->children[0]);
  if (place->kind != FL_NODE_SUBSCRIPT && place->kind != FL_NODE_MEMBER &&
      place->kind != FL_NODE_SWIZZLE && !fl_node_is (place, FL_NODE_PREFIX, "*"))
    return FALSE;
  outer = place->children[0]->type;
  if (outer->class == FL_CLASS_POINTER)
    return outer->target->space != FL_SPACE_PRIVATE && place->type->space != FL_SPACE_PRIVATE;
  return fl_place_is_in_memory (place->children[0]);
}

gboolean
fl_node_is_constant (const FlNode *node)
{
  FL_NODE_FOREACH (part, node) {
    gboolean is_variable = part->kind == FL_NODE_REFERENCE && !(part->flags & FL_NODE_HAS_VALUE);

    if (is_variable || part->kind == FL_NODE_CALL)
      return FALSE;
  }
  return TRUE;
}

static gboolean
is_one_of (const FlTokens *tokens, guint index, const char *characters)
{
  const FlToken *token = &tokens->items[index];

  return token->end == token->begin + 1 && strchr (characters, tokens->text[token->begin]) != NULL;
}

/* Whether an operand ends with that token, so that a sign after it has two operands. */
static gboolean
ends_operand (const FlTokens *tokens, guint index)
{
  return tokens->items[index].kind != FL_TOKEN_PUNCTUATION || is_one_of (tokens, index, ")]");
}

/* The tree's text has lost the spacing of the source. */
static gboolean
needs_space_before (const FlTokens *tokens, guint first, guint index)
{
  guint before = index - 1;
  gboolean follows_sign = is_one_of (tokens, before, "+-*&!~") &&
                          (before == first || !ends_operand (tokens, before - 1));

  if (follows_sign || is_one_of (tokens, before, "([.") || is_one_of (tokens, index, ")[].,"))
    return FALSE;
  if (fl_tokens_is (tokens, before, "->") || fl_tokens_is (tokens, index, "->"))
    return FALSE;
  return !is_one_of (tokens, index, "(") || !ends_operand (tokens, before);
}

const char *
fl_node_get_text (const FlNode *node, const FlTokens *tokens)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree char *valid = NULL;
  guint first = fl_tokens_find (tokens, node->begin);

  for (guint i = first; i < tokens->count && tokens->items[i].end <= node->end; i++) {
    const FlToken *token = &tokens->items[i];

    if (token->directive > 0)
      continue;
    if (text->len > MOST_CHARACTERS) {
      g_string_append (text, "…");
      break;
    }
    if (i > first && needs_space_before (tokens, first, i))
      g_string_append_c (text, ' ');
    g_string_append_len (text, tokens->text + token->begin, token->end - token->begin);
  }
  valid = g_utf8_make_valid (text->str, -1);
  return g_intern_string (valid);
}

const char *
fl_node_get_first_name (const FlNode *node)
{
  FL_NODE_FOREACH (part, node)
    if (part->kind == FL_NODE_REFERENCE)
      return g_intern_string (part->name);
  return "";
}

const char *
fl_place_get_part (const FlNode *place)
{
  g_autoptr (GString) part = g_string_new (NULL);

  for (place = fl_node_strip (place);
       place->kind == FL_NODE_MEMBER || place->kind == FL_NODE_SWIZZLE;
       place = fl_node_strip (place->children[0])) {
    g_string_prepend (part, place->name);
    g_string_prepend_c (part, '.');
  }
  return g_intern_string (part->str);
}

gboolean
fl_node_type_is_computed (const FlNodeType *type)
{
  return type->class == FL_CLASS_NUMBER && type->element != FL_ELEMENT_HALF;
}
