#include "fl-tree.h"

#include "fl-code.h"

#include <glib/gi18n.h>

/* Trees are walked by recursion. */
#define MOST_DEPTH 2000

/* Nothing in an answer is trusted: the parser has read a stranger's text. */
typedef struct {
  FlTree *tree;
  gsize n_strings;
  gsize n_types;
  const FlNodeRecord *records;
  gsize text_bytes;
  guint next_node;
  guint next_link;
  GHashTable *declarations; /* An offset → FlNode */
} Reader;

void
fl_tree_free (FlTree *self)
{
  g_ptr_array_unref (self->roots);
  g_array_unref (self->unset_uses);
  g_clear_pointer (&self->answer, g_variant_unref);
  g_free (self->strings);
  g_free (self->types);
  g_free (self->nodes);
  g_free (self->links);
  g_free (self);
}

static gboolean
read_types (Reader *self, GVariant *listed)
{
  const FlTypeRecord *records = g_variant_get_fixed_array (listed, &self->n_types, sizeof *records);

  self->tree->types = g_new0 (FlNodeType, self->n_types);
  for (gsize i = 0; i < self->n_types; i++) {
    const FlTypeRecord *record = &records[i];

    if (record->class > FL_CLASS_SAMPLER || record->element >= FL_N_ELEMENTS ||
        record->lanes > 16 || record->space > FL_SPACE_PRIVATE || record->target >= MAX (i, 1))
      return FALSE;
    self->tree->types[i] = (FlNodeType){
      .class = record->class,
      .element = record->element,
      .lanes = MAX (record->lanes, 1),
      .size_bytes = record->size_bytes,
      .alignment_bytes = MAX (record->alignment_bytes, 1),
      .space = record->space,
      .target = &self->tree->types[record->target],
      .is_const = record->is_const,
    };
  }
  return self->n_types > 0 && records[0].class == FL_CLASS_OTHER;
}

/* What follows relies on the number of children of these kinds. */
static gboolean
has_its_operands (const FlNodeRecord *record)
{
  switch (record->kind) {
  case FL_NODE_PARENTHESES:
  case FL_NODE_CONVERSION:
  case FL_NODE_CAST:
  case FL_NODE_PREFIX:
  case FL_NODE_POSTFIX:
  case FL_NODE_MEMBER:
  case FL_NODE_SWIZZLE:
    return record->n_children == 1;
  case FL_NODE_BINARY:
  case FL_NODE_ASSIGNMENT:
  case FL_NODE_SUBSCRIPT:
    return record->n_children == 2;
  case FL_NODE_CONDITIONAL:
    return record->n_children == 3;
  default:
    return record->kind < FL_N_NODE_KINDS;
  }
}

static gboolean
is_valid (const Reader *self, const FlNodeRecord *record)
{
  return has_its_operands (record) && record->begin <= record->end &&
         record->end <= self->text_bytes && record->file < self->n_strings &&
         record->name < self->n_strings && record->type < self->n_types &&
         record->n_children <= self->tree->n_nodes - self->next_link;
}

static void
link_declaration (Reader *self, FlNode *node)
{
  gpointer key = GUINT_TO_POINTER (node->declared_at);

  if (node->kind == FL_NODE_VARIABLE || node->kind == FL_NODE_PARAMETER)
    g_hash_table_insert (self->declarations, key, node);
  else if (node->kind == FL_NODE_REFERENCE)
    node->declaration = g_hash_table_lookup (self->declarations, key);
}

static const FlNode *
read_node (Reader *self, const FlNode *parent, guint depth)
{
  FlTree *tree = self->tree;
  guint index = self->next_node++;
  const FlNodeRecord *record;
  FlNode *node;
  guint reached;

  if (index >= tree->n_nodes || depth > MOST_DEPTH || !is_valid (self, &self->records[index]))
    return NULL;
  record = &self->records[index];
  node = &tree->nodes[index];
  *node = (FlNode){
    .kind = record->kind,
    .flags = record->flags,
    .begin = record->begin,
    .end = record->end,
    .file = tree->strings[record->file],
    .line = record->line,
    .type = &tree->types[record->type],
    .name = tree->strings[record->name],
    .value = record->value,
    .declared_at = record->declared_at,
    .parent = parent,
    .children = tree->links + self->next_link,
    .n_children = record->n_children,
  };
  self->next_link += record->n_children;
  link_declaration (self, node);

  reached = node->begin;
  for (guint i = 0; i < node->n_children; i++) {
    const FlNode *child = read_node (self, node, depth + 1);

    if (child == NULL || child->begin < reached || child->end > node->end)
      return NULL;
    node->children[i] = child;
    reached = child->end;
  }
  node->n_descendants = self->next_node - index - 1;
  return node;
}

static gboolean
read_nodes (Reader *self, GVariant *listed)
{
  FlTree *tree = self->tree;
  gsize count;

  self->records = g_variant_get_fixed_array (listed, &count, sizeof (FlNodeRecord));
  tree->n_nodes = count;
  tree->nodes = g_new0 (FlNode, count);
  tree->links = g_new0 (const FlNode *, count);
  while (self->next_node < count) {
    const FlNode *root = read_node (self, NULL, 0);

    if (root == NULL)
      return FALSE;
    g_ptr_array_add (tree->roots, (gpointer) root);
  }
  return TRUE;
}

static void
read_unset_uses (FlTree *tree, GVariant *listed)
{
  for (gsize i = 0; i < g_variant_n_children (listed); i++) {
    FlUnsetUse found = { 0 };
    guint offset;

    g_variant_get_child (listed, i, "(ub)", &offset, &found.is_certain);
    for (guint j = 0; j < tree->n_nodes && found.use == NULL; j++)
      if (tree->nodes[j].begin == offset && tree->nodes[j].declaration != NULL)
        found.use = &tree->nodes[j];
    if (found.use == NULL)
      continue;
    found.variable = found.use->declaration;
    g_array_append_val (tree->unset_uses, found);
  }
}

static gboolean
read_answer (FlTree *tree)
{
  g_autoptr (GHashTable) declarations = g_hash_table_new (NULL, NULL);
  g_autoptr (GVariant) tokens = NULL;
  g_autoptr (GVariant) strings = NULL;
  g_autoptr (GVariant) types = NULL;
  g_autoptr (GVariant) nodes = NULL;
  g_autoptr (GVariant) warnings = NULL;
  Reader reader = { .tree = tree, .declarations = declarations };
  gsize n_tokens;

  g_variant_get (tree->answer, "(@*^&ay@*@*@*@*@*)", NULL, &tree->tokens.text, &tokens, &strings,
                 &types, &nodes, &warnings);
  tree->tokens.items = g_variant_get_fixed_array (tokens, &n_tokens, sizeof (FlToken));
  tree->tokens.count = n_tokens;
  tree->strings = g_variant_get_strv (strings, &reader.n_strings);
  reader.text_bytes = strlen (tree->tokens.text);
  if (!fl_tokens_are_valid (&tree->tokens) || !read_types (&reader, types) ||
      !read_nodes (&reader, nodes))
    return FALSE;
  read_unset_uses (tree, warnings);
  return TRUE;
}

static void
fail_for_obstacle (GError **error, const FlSource *source, FlObstacle obstacle, const char *detail)
{
  g_autofree char *name = fl_code_name_file (source->name);

  switch (obstacle) {
  case FL_OBSTACLE_ERROR:
    fl_clc_fail_to_parse (error, source, detail);
    break;
  case FL_OBSTACLE_INCLUDE:
    fl_fail (error, FL_ERROR_UNSUPPORTED,
             _ ("libclang cannot parse %s, since it includes a file that is not part of the case."),
             name);
    break;
  case FL_OBSTACLE_MACRO:
    fl_fail (error, FL_ERROR_UNSUPPORTED,
             _ ("libclang cannot parse %s, since one of its macros cannot be expanded on its own."),
             name);
    break;
  case FL_OBSTACLE_OVERLAP:
    /* Translators: a file's name, and a line's number. */
    fl_fail (error, FL_ERROR_UNSUPPORTED,
             _ ("libclang cannot tell apart the parts of an expression in %s at line %s."), name,
             detail);
    break;
  default:
    fl_fail (error, FL_ERROR_UNSUPPORTED, _ ("libclang cannot parse %s."), name);
  }
}

FlTree *
fl_tree_read (const FlProgram *program, const FlSource *source, const FlClcOptions *options,
              GError **error)
{
  FlClcRequest request = {
    .name = FL_CLC_TREE, .reply_type = FL_CLC_TREE_TYPE, .program = program, .source = source
  };
  g_autoptr (FlTree) self = g_new0 (FlTree, 1);
  g_autofree char *source_error = NULL;
  const char *detail;
  guint obstacle;

  self->roots = g_ptr_array_new ();
  self->unset_uses = g_array_new (FALSE, FALSE, sizeof (FlUnsetUse));
  self->answer = fl_clc_ask (&request, options, &source_error, error);
  if (self->answer == NULL)
    return NULL;

  g_variant_get_child (self->answer, 0, "(u&s)", &obstacle, &detail);
  if (obstacle != FL_OBSTACLE_NONE) {
    fail_for_obstacle (error, source, obstacle, detail);
    return NULL;
  }
  if (!read_answer (self)) {
    fl_fail (error, FL_ERROR_UNSUPPORTED, _ ("Faultline’s parser ended without an answer."));
    return NULL;
  }
  return g_steal_pointer (&self);
}

static gboolean
is_transparent (const FlNode *node)
{
  return node->kind == FL_NODE_PARENTHESES || node->kind == FL_NODE_CONVERSION;
}

const FlNode *
fl_node_strip (const FlNode *self)
{
  while (is_transparent (self))
    self = self->children[0];
  return self;
}

const FlNode *
fl_node_find_user (const FlNode *self, const FlNode **child)
{
  while (self->parent != NULL && is_transparent (self->parent))
    self = self->parent;
  if (child != NULL)
    *child = self;
  return self->parent;
}

gboolean
fl_node_is_increment (const FlNode *self)
{
  return self->kind == FL_NODE_POSTFIX || fl_node_is (self, FL_NODE_PREFIX, "++") ||
         fl_node_is (self, FL_NODE_PREFIX, "--");
}

gboolean
fl_node_assigns (const FlNode *self)
{
  return self->kind == FL_NODE_ASSIGNMENT || fl_node_is_increment (self);
}

const FlNode *
fl_loop_get_body (const FlNode *loop)
{
  if (loop->n_children == 0)
    return NULL;
  return loop->children[g_str_equal (loop->name, "do") ? 0 : loop->n_children - 1];
}

const FlNode *
fl_node_get_body (const FlNode *function)
{
  const FlNode *last =
      function->n_children > 0 ? function->children[function->n_children - 1] : NULL;

  return last != NULL && last->kind == FL_NODE_BLOCK ? last : NULL;
}

const FlNode *
fl_node_get_root (const FlNode *self)
{
  while (self->parent != NULL)
    self = self->parent;
  return self;
}

guint
fl_node_get_index (const FlNode *self)
{
  guint index = 0;

  while (self->parent->children[index] != self)
    index++;
  return index;
}
