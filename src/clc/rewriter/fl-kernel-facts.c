#include "fl-kernel-facts.h"

#include "fl-operation-count.h"

/* The values of CLK_ADDRESS_CLAMP and the other sampler flags, in the header that libclang reads.
 */
#define SAMPLER_NORMALIZED 0x01
#define SAMPLER_ADDRESSING 0x0e
#define SAMPLER_LINEAR 0x20

FlSampler
fl_sampler_from_constant (gint64 value)
{
  return (FlSampler){
    .normalized = (value & SAMPLER_NORMALIZED) != 0,
    .addressing = MIN ((value & SAMPLER_ADDRESSING) >> 1, FL_ADDRESS_MIRRORED_REPEAT),
    .filter = value & SAMPLER_LINEAR ? FL_FILTER_LINEAR : FL_FILTER_NEAREST,
  };
}

static void
note_sampler (FlSamplerFacts *self, FlSampler sampler)
{
  gboolean is_linear = sampler.filter == FL_FILTER_LINEAR;

  self->linear |= is_linear;
  self->normalized |= sampler.normalized;
  self->linear_unnormalized |= is_linear && !sampler.normalized;
  self->linear_unaddressed |= is_linear && sampler.addressing == FL_ADDRESS_NONE;
}

static void
note_sampler_arguments (FlKernelFacts *self, const FlLaunch *launch)
{
  for (guint i = 0; i < launch->arguments->len; i++)
    if (fl_launch_argument (launch, i)->kind == FL_ARGUMENT_SAMPLER)
      note_sampler (&self->samplers, fl_launch_argument (launch, i)->sampler);
}

static gboolean
is_discarded (const FlNode *call)
{
  const FlNode *child;
  const FlNode *user = fl_node_find_user (call, &child);

  if (user->kind == FL_NODE_BRANCH || user->kind == FL_NODE_LOOP)
    return !(child->flags & FL_NODE_IS_CONDITION);
  return user->kind == FL_NODE_BLOCK ||
         (user->kind == FL_NODE_CAST && user->type->class == FL_CLASS_OTHER);
}

static void
note_built_in (FlKernelFacts *self, const FlNode *call, FlRole role)
{
  self->has_barriers |= role == FL_ROLE_BARRIER || role == FL_ROLE_WAIT;
  self->uses_groups |= self->has_barriers || role == FL_ROLE_GROUP_ID ||
                       role == FL_ROLE_GROUP_SIZE || role == FL_ROLE_COPY;
  self->divides_floats |= role == FL_ROLE_ROOT;
  self->calls_unbounded |= role == FL_ROLE_UNBOUNDED;
  self->has_atomics |= fl_role_is_atomic (role);
  self->uses_atomic_results |= role == FL_ROLE_SWAP || role == FL_ROLE_COMPARE_SWAP ||
                               (fl_role_is_atomic (role) && !is_discarded (call));
  /* The atomic functions of OpenCL C 2.0 order other accesses by themselves. */
  self->has_fences |= role == FL_ROLE_FENCE ||
                      (fl_role_is_atomic (role) && g_str_has_suffix (call->name, "_explicit"));
  self->depends_on_layout |= g_str_has_prefix (call->name, "as_");
  self->uses_linear_ids |= g_str_has_suffix (call->name, "_linear_id");
  self->uses_special_images |=
      role == FL_ROLE_IMAGE_READ && (call->n_children > 3 || call->type->lanes == 1);
  self->uses_special_images |=
      role == FL_ROLE_IMAGE_WRITE && (call->n_children != 3 || call->children[2]->type->lanes == 1);
}

static void
note_node (FlKernelFacts *self, const FlReach *reach, const FlNode *node)
{
  const FlBuiltIn *built_in = fl_reach_find_built_in (reach, node);
  gboolean is_float = fl_node_type_is_float (node->type);
  gboolean is_operation = node->kind == FL_NODE_BINARY || node->kind == FL_NODE_ASSIGNMENT;
  const FlNode *sampler = node->declaration != NULL && node->declaration->n_children > 0
                              ? node->declaration->children[0]
                              : node;

  self->uses_floats |= is_float;
  self->uses_groups |=
      node->type->space == FL_SPACE_LOCAL || node->type->target->space == FL_SPACE_LOCAL;
  self->divides_floats |=
      is_operation && *node->name == '/' && fl_node_type_is_float (node->children[1]->type);
  self->depends_on_layout |= node->type->class == FL_CLASS_RECORD ||
                             node->type->target->class == FL_CLASS_RECORD ||
                             node->type->target->element == FL_ELEMENT_HALF;
  if (sampler->type->class == FL_CLASS_SAMPLER && (sampler->flags & FL_NODE_HAS_VALUE))
    note_sampler (&self->samplers, fl_sampler_from_constant (sampler->value));

  if (built_in != NULL)
    note_built_in (self, node, built_in->role);
  else if (node->kind == FL_NODE_CALL && fl_reach_find_callees (reach, node) == NULL)
    self->unknown_call = g_intern_string (node->name);
  else if (node->kind == FL_NODE_ASSEMBLY)
    self->unknown_call = g_intern_string ("asm");
  else if (is_operation && is_float && node->type->element == FL_ELEMENT_HALF && *node->name != '=')
    self->unknown_call = g_intern_string ("half");
}

/* Fusing is ruled out only by a pragma before all functions, which none takes back. */
static void
note_tokens (FlKernelFacts *self, const FlTree *tree)
{
  const FlTokens *tokens = &tree->tokens;
  guint first_begin =
      tree->roots->len > 0 ? ((FlNode *) g_ptr_array_index (tree->roots, 0))->begin : 0;
  gboolean is_off = FALSE;
  gboolean is_on = FALSE;

  for (guint i = 0; i < tokens->count; i++) {
    self->has_volatiles |= fl_tokens_is (tokens, i, "volatile");
    if (!fl_tokens_is (tokens, i, "FP_CONTRACT"))
      continue;
    is_off |= fl_tokens_is (tokens, i + 1, "OFF") && tokens->items[i].begin < first_begin;
    is_on |= !fl_tokens_is (tokens, i + 1, "OFF");
  }
  self->may_fuse |= is_on || !is_off;
}

static void
note_launch (FlKernelFacts *self, const FlLaunch *launch, const FlReach *reach)
{
  note_sampler_arguments (self, launch);
  for (guint i = 0; i < reach->trees->len; i++)
    note_tokens (self, g_ptr_array_index (reach->trees, i));
  FL_REACH_FOREACH (node, reach)
    note_node (self, reach, node);
}

FlKernelFacts
fl_launch_find_facts (const FlLaunch *launch, const FlReach *reach)
{
  FlKernelFacts facts = { .is_known = TRUE,
                          .operations = fl_launch_count_operations (launch, reach) };

  note_launch (&facts, launch, reach);
  return facts;
}

static void
assume_everything (FlKernelFacts *self, const FlProgram *program)
{
  self->is_known = FALSE;
  self->uses_groups = TRUE;
  self->has_barriers = TRUE;
  self->uses_floats = TRUE;
  self->divides_floats = TRUE;
  self->calls_unbounded = TRUE;
  self->may_fuse = TRUE;
  self->has_atomics = TRUE;
  self->uses_atomic_results = TRUE;
  self->has_volatiles = TRUE;
  self->depends_on_layout = TRUE;
  self->uses_linear_ids = TRUE;
  self->uses_special_images = TRUE;
  /* The samplers of a SPIR-V module can be read without a parser. */
  self->samplers.linear |= program->spirv == NULL;
}

FlKernelFacts
fl_case_find_facts (const FlCase *work, const FlClcOptions *options)
{
  FlKernelFacts facts = { .is_known = TRUE };
  g_autoptr (FlReach) reach = NULL;
  const FlLaunch *previous = NULL;

  for (guint i = 0; i < work->launches->len; i++) {
    const FlLaunch *launch = fl_case_launch (work, i);
    g_autoptr (GError) error = NULL;

    if (launch->planted || launch->program >= work->programs->len)
      continue;
    if (previous == NULL || previous->program != launch->program ||
        previous->kernel != launch->kernel) {
      g_clear_pointer (&reach, fl_reach_free);
      reach = fl_reach_new (fl_case_program (work, launch->program), launch->kernel,
                            options != NULL ? options : &(FlClcOptions){ 0 }, &error);
    }
    previous = launch;
    if (error != NULL)
      g_debug ("Nothing is known of what %s does: %s", launch->kernel, error->message);
    if (reach != NULL) {
      note_launch (&facts, launch, reach);
      facts.operations += fl_launch_count_operations (launch, reach);
    } else {
      note_sampler_arguments (&facts, launch);
      assume_everything (&facts, fl_case_program (work, launch->program));
      facts.operations += (double) fl_launch_count_items (launch);
    }
  }
  return facts;
}
