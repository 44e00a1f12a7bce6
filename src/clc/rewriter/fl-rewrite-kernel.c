#include "fl-rewrite-kernel.h"

#include "fl-rewrite-control.h"
#include "fl-rewrite-nodes.h"
#include "fl-rewrite-variables.h"
#include "fl-rewrite-watch.h"

#include <glib/gi18n.h>

#define CHECKER_PARAMETERS                                                                         \
  "__global uint *faultline_records, __global ulong *faultline_shadow, "                           \
  "__global uchar *faultline_marks, uint8 faultline_settings"
#define WATCH_PARAMETERS "__global uint *faultline_watch_log, uint8 faultline_watch_settings"

static const char *const kernel_parameters[] = {
  [FL_WATCHING_NONE] = CHECKER_PARAMETERS,
  [FL_WATCHING_CHECKED] = CHECKER_PARAMETERS ", " WATCH_PARAMETERS,
  [FL_WATCHING_PLAIN] = WATCH_PARAMETERS,
};

static FlKernelObject
describe_object (const FlPointees *pointees, guint index)
{
  const FlNode *node = g_ptr_array_index (pointees->objects, index);
  gboolean is_argument = index + 1 < pointees->reach->kernel->n_children;
  const FlNodeType *type = is_argument ? node->type->target : node->type;
  FlKernelObject object = {
    .name = g_intern_string (node->name),
    .argument = is_argument ? (int) index : -1,
    .space = fl_pointees_get_space (pointees, index),
    .size_bytes = type->size_bytes,
    .n_subscripts = is_argument,
  };

  for (; type->class == FL_CLASS_ARRAY && object.n_subscripts < G_N_ELEMENTS (object.lengths);
       type = type->target)
    object.lengths[object.n_subscripts++] = fl_node_type_get_length (type);
  object.element_bytes = MAX (type->size_bytes, 1);
  return object;
}

static void
append_tokens (const FlRewriter *self, GString *text, guint first, guint end)
{
  const FlToken *items = self->tree->tokens.items;

  if (first < end && end <= self->tree->tokens.count)
    fl_rewriter_append_text (self, text, items[first].begin, items[end - 1].end);
}

/* Appends all before the token @open, which is the parenthesis of the parameters. */
static void
append_specifiers (const FlRewriter *self, GString *text, const FlNode *function, guint open)
{
  const FlTokens *tokens = &self->tree->tokens;
  /* Without "static", an inline function that is not inlined has no definition. Only sources that
   * are linked need the word, since each may define the function. */
  gboolean keeps_inline = self->reach->trees->len > 1;

  for (guint i = fl_tokens_find (tokens, function->begin); i < open; i++)
    if (keeps_inline || !fl_tokens_is (tokens, i, "inline"))
      append_tokens (self, text, i, i + 1);
}

/* The launched kernel gains its parameters at the end, and any other function gains the
 * work-item's state at the start. Returns the offset after the parameters. */
static guint
append_head (const FlRewriter *self, GString *text, const FlNode *function)
{
  const FlTokens *tokens = &self->tree->tokens;
  gboolean is_launched = g_str_equal (function->name, self->reach->kernel->name);
  guint open = fl_tokens_find (tokens, function->declared_at);
  guint n_bodies = fl_node_get_body (function) != NULL ? 1 : 0;
  gboolean has_parameters = function->n_children > n_bodies;
  const char *comma = has_parameters ? ", " : "";
  guint close;

  while (open < tokens->count && !fl_tokens_is (tokens, open, "("))
    open++;
  close = MIN (fl_tokens_find_closing (tokens, open), tokens->count - 1);

  /* A kernel that another calls becomes a plain function. */
  if ((function->flags & FL_NODE_IS_KERNEL) && !is_launched)
    g_string_append_printf (text, "void %s ", function->name);
  else
    append_specifiers (self, text, function, open);

  g_string_append_c (text, '(');
  if (!is_launched)
    g_string_append_printf (text, "faultline_state *faultline%s", comma);
  if (has_parameters)
    append_tokens (self, text, open + 1, close);
  if (is_launched)
    g_string_append_printf (text, "%s%s", comma, kernel_parameters[self->watching]);
  g_string_append (text, ") ");
  return tokens->items[close].end;
}

static void
append_kernel_start (const FlRewriter *self, GString *text)
{
  const FlNode *kernel = self->reach->kernel;

  g_string_append (text, "\nfaultline_state faultline_own_state;\n"
                         "faultline_state *faultline = &faultline_own_state;\n");
  if (self->watching == FL_WATCHING_PLAIN) {
    g_string_append (text, "FAULTLINE_BEGIN_WATCHING\n");
    return;
  }
  if (self->watching == FL_WATCHING_CHECKED)
    g_string_append (
        text, "if (faultline_is_left_out (faultline_watch_settings, FAULTLINE_BY_GROUP)) return;\n"
              "FAULTLINE_BEGIN\nFAULTLINE_BEGIN_WATCHING\n");
  else
    g_string_append (text, "FAULTLINE_BEGIN\n");
  for (guint i = 0; i + 1 < kernel->n_children; i++)
    if (kernel->children[i]->type->class == FL_CLASS_POINTER && *kernel->children[i]->name != '\0')
      g_string_append_printf (text, "faultline->base[%u] = (size_t) %s;\n", i,
                              kernel->children[i]->name);
}

/* Variables in local memory must stay in the kernel's outermost block. */
static void
append_body (FlRewriter *self, GString *text, const FlNode *function)
{
  FlRewriteFunc *rewrite =
      self->watching == FL_WATCHING_PLAIN ? self->rewrite : fl_rewrite_function_body;
  g_autofree char *body = rewrite (self, fl_node_get_body (function));
  char *open = strchr (body, '{');
  char *close = strrchr (body, '}');

  if (function != self->reach->kernel || open == NULL || close == NULL) {
    g_string_append (text, body);
    return;
  }
  *close = '\0';
  g_string_append_c (text, '{');
  append_kernel_start (self, text);
  g_string_append_printf (text, "%s%s\n}\n", open + 1, fl_rewrite_kernel_end (self));
}

static gboolean
is_reached (const FlRewriter *self, const FlNode *function)
{
  GPtrArray *definitions = g_hash_table_lookup (self->reach->definitions, function->name);

  return definitions != NULL &&
         g_ptr_array_find (self->reach->functions, g_ptr_array_index (definitions, 0), NULL);
}

/* A function that cannot be reached is left as a prototype. */
static void
append_function (FlRewriter *self, GString *text, const FlNode *function)
{
  const FlNode *body = fl_node_get_body (function);
  guint reached =
      is_reached (self, function) ? append_head (self, text, function) : function->begin;

  fl_rewriter_append_text (self, text, reached, body != NULL ? body->begin : function->end);
  if (body != NULL && is_reached (self, function))
    append_body (self, text, function);
  else if (body != NULL)
    g_string_append (text, ";\n");
}

static char *
rewrite_source (FlRewriter *self)
{
  g_autoptr (GHashTable) types = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autoptr (GArray) warned = g_array_new (FALSE, FALSE, sizeof (FlWarnedVariable));
  g_autoptr (GString) code = g_string_new (NULL);
  GString *text = g_string_new (NULL);
  guint reached = 0;

  self->types = types;
  self->warned = warned;
  for (guint i = 0; i < self->tree->roots->len; i++) {
    const FlNode *root = g_ptr_array_index (self->tree->roots, i);

    if (root->kind != FL_NODE_FUNCTION || root->begin < reached)
      continue;
    fl_rewriter_append_text (self, code, reached, root->begin);
    append_function (self, code, root);
    reached = root->end;
  }
  fl_rewriter_append_text (self, code, reached, G_MAXUINT);
  if (self->watching != FL_WATCHING_PLAIN)
    fl_rewriter_append_types (self, text);
  self->types = NULL;
  self->warned = NULL;
  return g_string_free (g_string_append (text, code->str), FALSE);
}

static gboolean
fail_as_too_large (const FlLaunch *launch, GError **error)
{
  return fl_fail (error, FL_ERROR_UNSUPPORTED,
                  _ ("The kernel “%s” is too large to be rewritten with checks."), launch->kernel);
}

static void
begin_watching (FlRewriter *self, FlWatchPlan *plan)
{
  self->plan = plan;
  self->rewrite = fl_rewrite_watched_node;
  self->result->watch_sites = g_array_ref (plan->sites);
  for (guint i = 0; i < plan->sites->len; i++) {
    FlWatchSite *site = fl_watch_plan_site (plan, (int) i);

    site->file = fl_rewriter_name_file (self, site->source, site->file, &site->in_main_source);
  }
}

FlRewrittenKernel *
fl_rewrite_kernel (const FlCase *work, const FlLaunch *launch, FlVariations freedoms,
                   FlWatching watching, const FlClcOptions *options, GError **error)
{
  g_autoptr (FlReach) reach =
      fl_reach_new (fl_case_program (work, launch->program), launch->kernel, options, error);
  g_autoptr (FlPointees) pointees = reach != NULL ? fl_pointees_new (reach) : NULL;
  g_autoptr (FlRewrittenKernel) result = fl_rewritten_kernel_new ();
  g_autoptr (FlWatchPlan) plan = NULL;
  FlRewriter self = { .work = work,
                      .launch = launch,
                      .reach = reach,
                      .pointees = pointees,
                      .freedoms = freedoms,
                      .watching = watching,
                      .result = result,
                      .rewrite = fl_rewrite_node };

  if (reach != NULL && pointees == NULL)
    fail_as_too_large (launch, error);
  if (pointees == NULL)
    return NULL;

  result->facts = fl_launch_find_facts (launch, reach);
  /* The cure for a race depends on whether it stays within a group. */
  result->facts.uses_groups |= launch->local_size[0] > 0;
  for (guint i = 0; i < pointees->objects->len; i++) {
    FlKernelObject object = describe_object (pointees, i);

    g_array_append_val (result->objects, object);
  }
  if (watching != FL_WATCHING_NONE) {
    plan = fl_watch_plan_new (reach);
    begin_watching (&self, plan);
  }
  for (self.source = 0; self.source < reach->trees->len; self.source++) {
    self.tree = g_ptr_array_index (reach->trees, self.source);
    g_ptr_array_add (result->sources, rewrite_source (&self));
  }
  if (result->sites->len > FL_MAX_SITES || (plan != NULL && plan->sites->len > FL_MAX_SITES)) {
    fail_as_too_large (launch, error);
    return NULL;
  }
  return g_steal_pointer (&result);
}
