#include "fl-watch-plan.h"

#include "fl-node-facts.h"

/* Faultline's own functions, which store what a kernel prints, have names that begin so. */
#define OWN_PREFIX "faultline_"

typedef struct {
  FlWatchPlan *plan;
  const FlReach *reach;
  const FlTree *tree;
  guint source;
  int scope;
} Planner;

static void plan_node (Planner *self, const FlNode *node);

void
fl_watch_plan_free (FlWatchPlan *self)
{
  g_array_unref (self->sites);
  g_hash_table_unref (self->values);
  g_hash_table_unref (self->uses);
  g_hash_table_unref (self->old_values);
  g_hash_table_unref (self->starts);
  g_free (self);
}

static gboolean
has_value (const FlNodeType *type)
{
  return fl_node_type_is_computed (type) || type->class == FL_CLASS_BOOL;
}

/* @name may be NULL for the node's own text. */
static int
add_site (Planner *self, GHashTable *table, const FlNode *node, FlWatchKind kind,
          const FlNodeType *type, const char *name)
{
  gboolean is_bool = type->class == FL_CLASS_BOOL;
  FlWatchSite site = {
    .kind = kind,
    .source = self->source,
    .file = g_intern_string (node->file),
    .line = node->line,
    .name = name != NULL ? g_intern_string (name) : fl_node_get_text (node, &self->tree->tokens),
    .element = is_bool ? FL_ELEMENT_INT : type->element,
    .lanes = has_value (type) ? type->lanes : 0,
    .is_truth = is_bool,
    .scope = self->scope,
    .coordinates = FL_NO_SITE,
    .stored = FL_NO_SITE,
  };

  g_array_append_val (self->plan->sites, site);
  g_hash_table_insert (table, (gpointer) node, GINT_TO_POINTER (self->plan->sites->len));
  return (int) self->plan->sites->len - 1;
}

static int
add_value (Planner *self, const FlNode *node, FlWatchKind kind, const char *name)
{
  return add_site (self, self->plan->values, node, kind, node->type, name);
}

/* The site that already has its value, or else a new one. */
static int
require_value (Planner *self, const FlNode *node)
{
  int site = fl_watch_plan_find (self->plan->values, node);

  return site != FL_NO_SITE ? site : add_value (self, node, FL_WATCH_OPERAND, "");
}

static void
name_place (Planner *self, int index, const FlNode *place)
{
  FlWatchSite *site = fl_watch_plan_site (self->plan, index);

  site->name = fl_node_get_text (place, &self->tree->tokens);
  site->array = fl_node_get_first_name (place);
  site->part = fl_place_get_part (place);
}

static gboolean
is_float_operation (const FlNode *node, const char *symbols)
{
  return (node->kind == FL_NODE_BINARY || node->kind == FL_NODE_ASSIGNMENT) &&
         strchr (symbols, *node->name) != NULL && fl_node_type_is_float (node->type) &&
         has_value (node->type);
}

static gboolean
is_product (const FlNode *node)
{
  return node->kind == FL_NODE_BINARY && is_float_operation (node, "*");
}

/* The product that @term is, if it has the precision of its sum; or NULL. */
static const FlNode *
find_product (const FlNode *term, const FlNode *sum)
{
  const FlNode *inner = fl_node_strip (term);

  return is_product (inner) && inner->type->element == sum->type->element ? inner : NULL;
}

static gboolean
may_be_fused (const FlNode *product)
{
  const FlNode *user = fl_node_find_user (product, NULL);

  while (user != NULL && fl_node_is (user, FL_NODE_PREFIX, "-"))
    user = fl_node_find_user (user, NULL);
  return user != NULL && is_float_operation (user, "+-");
}

static FlTerm
plan_term (Planner *self, const FlNode *term, const FlNode *sum)
{
  const FlNode *product = find_product (term, sum);
  FlTerm planned = { .factors = { FL_NO_SITE, FL_NO_SITE } };

  if (product == NULL) {
    planned.factors[0] = require_value (self, term);
    return planned;
  }
  planned.factors[0] = require_value (self, product->children[0]);
  planned.factors[1] = require_value (self, product->children[1]);
  planned.product = fl_node_get_text (product, &self->tree->tokens);
  return planned;
}

static gboolean
is_fusible_sum (const FlNode *node)
{
  return is_float_operation (node, "+-") && (find_product (node->children[0], node) != NULL ||
                                             find_product (node->children[1], node) != NULL);
}

/* @old_value stands for the left term of a compound assignment. */
static void
plan_terms (Planner *self, int index, const FlNode *sum, int old_value)
{
  FlTerm left = { .factors = { old_value, FL_NO_SITE } };
  FlTerm right = plan_term (self, sum->children[1], sum);
  FlWatchSite *site;

  if (old_value == FL_NO_SITE)
    left = plan_term (self, sum->children[0], sum);
  site = fl_watch_plan_site (self->plan, index);
  site->terms[0] = left;
  site->terms[1] = right;
  site->subtracts = *sum->name == '-';
}

/* Whether it does no harm to evaluate it once more. */
static gboolean
has_no_effect (const Planner *self, const FlNode *place)
{
  FL_NODE_FOREACH (node, place) {
    const FlBuiltIn *built_in = fl_reach_find_built_in (self->reach, node);
    gboolean only_computes = built_in != NULL && built_in->role <= FL_ROLE_GROUP_SIZE;

    if (fl_node_assigns (node) || (node->kind == FL_NODE_CALL && !only_computes))
      return FALSE;
  }
  return TRUE;
}

static void
plan_assignment (Planner *self, const FlNode *node)
{
  const FlNode *place = node->children[0];
  gboolean is_store = fl_place_is_in_memory (place);
  gboolean reads_place = !g_str_equal (node->name, "=") && has_no_effect (self, place);
  int old_value = FL_NO_SITE;
  int site;

  if (!(has_value (node->type) || is_store) || fl_node_steps_counter (node))
    return;
  if (reads_place && has_value (node->type) && (is_store || is_fusible_sum (node))) {
    old_value = add_site (self, self->plan->old_values, node,
                          is_store ? FL_WATCH_LOAD : FL_WATCH_OPERAND, node->type, "");
    name_place (self, old_value, place);
  }
  site = add_value (self, node, is_store ? FL_WATCH_STORE : FL_WATCH_VARIABLE, "");
  name_place (self, site, place);
  if (old_value != FL_NO_SITE && is_fusible_sum (node))
    plan_terms (self, site, node, old_value);
}

static void
plan_conversion (Planner *self, const FlNode *node)
{
  const FlNode *operand = node->children[0];
  const FlNode *place = operand;
  gboolean is_read;

  while (place->kind == FL_NODE_PARENTHESES)
    place = place->children[0];
  is_read = node->kind == FL_NODE_CONVERSION &&
            (has_value (place->type) || place->type->class == FL_CLASS_RECORD);
  if (is_read && fl_place_is_in_memory (place))
    name_place (self, add_value (self, node, FL_WATCH_LOAD, ""), place);
  else if (is_read && place->kind == FL_NODE_MEMBER && has_value (node->type))
    add_value (self, node, FL_WATCH_VARIABLE, NULL);
  else if (fl_node_type_is_float (operand->type) && fl_node_type_is_whole (node->type))
    add_value (self, node, FL_WATCH_OPERATION, NULL);
}

static void
plan_operation (Planner *self, const FlNode *node)
{
  gboolean divides = fl_node_type_is_whole (node->type) && strchr ("/%", *node->name) != NULL;
  int site;

  if (!divides && !is_float_operation (node, "+-*/"))
    return;
  if (is_product (node) && may_be_fused (node))
    return;
  site = add_value (self, node, FL_WATCH_OPERATION, NULL);
  if (is_fusible_sum (node))
    plan_terms (self, site, node, FL_NO_SITE);
}

/* For the functions that read or write memory. */
static void
plan_transfer (Planner *self, const FlNode *call, FlRole role)
{
  const FlNode *first = call->children[0];
  const FlNode *last = call->children[call->n_children - 1];
  gboolean is_store = role == FL_ROLE_STORE || role == FL_ROLE_IMAGE_WRITE;
  gboolean is_vector = role == FL_ROLE_LOAD || role == FL_ROLE_STORE;
  const FlNode *value = is_vector ? first : last;
  int coordinates = FL_NO_SITE;
  int stored = is_store && has_value (value->type) ? require_value (self, value) : FL_NO_SITE;
  FlWatchSite *site;
  int index;

  if (role == FL_ROLE_IMAGE_READ || role == FL_ROLE_IMAGE_WRITE) {
    gboolean has_sampler = call->n_children > 2 && !is_store;
    const FlNode *position = call->children[has_sampler ? 2 : 1];

    coordinates = has_value (position->type) ? require_value (self, position) : FL_NO_SITE;
  }
  index = add_site (self, self->plan->values, call, is_store ? FL_WATCH_STORE : FL_WATCH_LOAD,
                    is_store ? value->type : call->type, NULL);
  site = fl_watch_plan_site (self->plan, index);
  site->array = fl_node_get_first_name (is_vector ? last : first);
  site->part = "";
  site->coordinates = coordinates;
  site->stored = stored;
}

static void
plan_printing (Planner *self, const FlNode *call)
{
  for (guint i = 0; i < call->n_children; i++) {
    const FlNode *argument = call->children[i];
    const FlNode *inner = fl_node_strip (argument);

    if (has_value (argument->type) && !g_str_has_prefix (inner->name, OWN_PREFIX))
      add_site (self, self->plan->uses, argument, FL_WATCH_PRINTED, argument->type,
                fl_node_get_text (inner, &self->tree->tokens));
  }
}

static gboolean
is_transfer (const FlNode *call, FlRole role)
{
  if (role == FL_ROLE_IMAGE_READ || role == FL_ROLE_IMAGE_WRITE || role == FL_ROLE_LOAD ||
      role == FL_ROLE_STORE)
    return call->n_children > 1;
  return fl_role_is_atomic (role) && call->n_children > 0;
}

static void
plan_call (Planner *self, const FlNode *call)
{
  const FlBuiltIn *built_in = fl_reach_find_built_in (self->reach, call);
  gboolean is_own = fl_reach_find_callees (self->reach, call) != NULL;
  const FlNode *user = fl_node_find_user (call, NULL);
  gboolean is_whole_value =
      user->kind == FL_NODE_VARIABLE || fl_node_is (user, FL_NODE_ASSIGNMENT, "=");

  if (g_str_equal (call->name, "printf") || g_str_has_prefix (call->name, OWN_PREFIX))
    plan_printing (self, call);
  else if (is_own && !has_value (call->type))
    add_value (self, call, FL_WATCH_OPERAND, "");
  else if (is_own)
    add_value (self, call, is_whole_value ? FL_WATCH_OPERATION : FL_WATCH_CALL, NULL);
  else if (built_in != NULL && is_transfer (call, built_in->role))
    plan_transfer (self, call, built_in->role);
  else if (has_value (call->type) && fl_node_type_is_float (call->type) && !is_whole_value)
    add_value (self, call, FL_WATCH_CALL, NULL);
  else if (has_value (call->type))
    add_value (self, call, FL_WATCH_OPERATION, NULL);
}

static void
plan_variable (Planner *self, const FlNode *variable)
{
  const FlTokens *tokens = &self->tree->tokens;
  const FlNode *value = variable->children[0];
  int site;

  if (!has_value (variable->type) || fl_node_steps_counter (variable) ||
      fl_tokens_is (tokens, fl_tokens_find (tokens, value->begin), "{") ||
      (variable->type->is_const && fl_node_is_constant (value)))
    return;
  site =
      add_site (self, self->plan->uses, value, FL_WATCH_VARIABLE, variable->type, variable->name);
  fl_watch_plan_site (self->plan, site)->line = variable->line;
}

static void
plan_condition (Planner *self, const FlNode *statement)
{
  static const FlNodeType truth = { .class = FL_CLASS_BOOL, .lanes = 1 };
  const FlNode *condition = statement->children[0];
  gboolean is_switch = g_str_equal (statement->name, "switch");

  if (condition->kind != FL_NODE_CONSTANT && condition->type->lanes == 1)
    add_site (self, self->plan->uses, condition, FL_WATCH_CONDITION,
              is_switch ? condition->type : &truth,
              fl_node_get_text (fl_node_strip (condition), &self->tree->tokens));
}

/* The head belongs to the scope around the loop, since it is evaluated before any iteration. */
static void
plan_loop (Planner *self, const FlNode *loop)
{
  const FlNode *counter = fl_loop_find_counter (loop);
  int outer = self->scope;
  int site =
      add_site (self, self->plan->starts, loop, FL_WATCH_LOOP,
                counter != NULL ? counter->type : loop->type, counter != NULL ? counter->name : "");

  for (guint i = 0; i < loop->n_children; i++) {
    const FlNode *child = loop->children[i];
    gboolean is_first_clause = i == 0 && g_str_equal (loop->name, "for");

    self->scope = is_first_clause && child != fl_loop_get_body (loop) ? outer : site;
    plan_node (self, child);
  }
  self->scope = outer;
}

/* Constant expressions must stay so. */
static gboolean
must_stay_constant (const FlNode *node)
{
  const FlNode *parent = node->parent;

  if (node->kind == FL_NODE_VARIABLE && node->n_children > 0)
    return (node->flags & FL_NODE_IS_STATIC) ||
           (node->type->is_const && fl_node_is_constant (node->children[0]));
  return parent->kind == FL_NODE_LABEL && node != parent->children[parent->n_children - 1];
}

static void
plan_node (Planner *self, const FlNode *node)
{
  if (must_stay_constant (node))
    return;
  if (node->kind == FL_NODE_LOOP) {
    plan_loop (self, node);
    return;
  }
  for (guint i = 0; i < node->n_children; i++)
    plan_node (self, node->children[i]);

  if (node->kind == FL_NODE_CALL)
    plan_call (self, node);
  else if (node->n_children == 0)
    return;
  else if (fl_node_assigns (node))
    plan_assignment (self, node);
  else if (node->kind == FL_NODE_CONVERSION || node->kind == FL_NODE_CAST)
    plan_conversion (self, node);
  else if (node->kind == FL_NODE_BINARY)
    plan_operation (self, node);
  else if (node->kind == FL_NODE_VARIABLE)
    plan_variable (self, node);
  else if (node->kind == FL_NODE_BRANCH || node->kind == FL_NODE_CONDITIONAL)
    plan_condition (self, node);
}

static void
plan_function (Planner *self, const FlNode *function)
{
  const FlNode *body = fl_node_get_body (function);

  self->scope = FL_NO_SITE;
  if (function != self->reach->kernel)
    self->scope = add_site (self, self->plan->starts, function, FL_WATCH_FUNCTION, body->type,
                            function->name);
  for (guint i = 0; i + 1 < function->n_children; i++) {
    const FlNode *parameter = function->children[i];
    gboolean is_named = *parameter->name != '\0' && !g_str_has_prefix (parameter->name, OWN_PREFIX);

    if (is_named && has_value (parameter->type))
      add_site (self, self->plan->starts, parameter, FL_WATCH_VARIABLE, parameter->type,
                parameter->name);
  }
  plan_node (self, body);
}

FlWatchPlan *
fl_watch_plan_new (const FlReach *reach)
{
  FlWatchPlan *plan = g_new (FlWatchPlan, 1);
  Planner self = { .plan = plan, .reach = reach };

  plan->sites = g_array_new (FALSE, FALSE, sizeof (FlWatchSite));
  plan->values = g_hash_table_new (NULL, NULL);
  plan->uses = g_hash_table_new (NULL, NULL);
  plan->old_values = g_hash_table_new (NULL, NULL);
  plan->starts = g_hash_table_new (NULL, NULL);
  for (self.source = 0; self.source < reach->trees->len; self.source++) {
    self.tree = g_ptr_array_index (reach->trees, self.source);
    for (guint i = 0; i < self.tree->roots->len; i++) {
      const FlNode *root = g_ptr_array_index (self.tree->roots, i);

      if (g_ptr_array_find (reach->functions, root, NULL) &&
          !g_str_has_prefix (root->name, OWN_PREFIX))
        plan_function (&self, root);
    }
  }
  return plan;
}
