#include "fl-pointer-hints.h"

typedef struct {
  const FlKernelCode *code;
  const FlNodeType *declared; /* What the parameter points to. */
  GPtrArray *holders;         /* The parameters and variables that may point into the buffer. */
  GHashTable *known_holders;
  gboolean has_packed_member;
  FlPointerHints hints;
} Search;

/* The built-in functions that store a second result through a pointer. */
static const char *const storing_functions[] = { "fract",  "frexp",  "lgamma_r", "modf",
                                                 "remquo", "sincos", NULL };

static void follow_pointer (Search *self, const FlNode *pointer);

static void
note_read (Search *self)
{
  self->hints.never_reads = FALSE;
}

static void
note_unknown_store (Search *self)
{
  self->hints.never_writes = FALSE;
  self->hints.stores_one_type = FALSE;
}

static void
note_store (Search *self, const FlNodeType *type)
{
  FlPointerHints *hints = &self->hints;
  gboolean agrees = hints->stores_one_type && hints->stored == type->element;

  hints->stores_one_type = type->class == FL_CLASS_NUMBER && (hints->never_writes || agrees);
  hints->stored = type->element;
  hints->never_writes = FALSE;
}

static void
lose_track (Search *self)
{
  note_read (self);
  note_unknown_store (self);
}

/* @declaration may be NULL. Other kernels can use a variable that is outside the functions. */
static void
add_holder (Search *self, const FlNode *declaration)
{
  if (declaration == NULL || declaration->parent == NULL ||
      declaration->type->class != FL_CLASS_POINTER)
    lose_track (self);
  else if (g_hash_table_add (self->known_holders, (gpointer) declaration))
    g_ptr_array_add (self->holders, (gpointer) declaration);
}

/* @object is an expression for something that lies in the buffer. */
static void
follow_object (Search *self, const FlNode *object)
{
  const FlNode *child;
  const FlNode *user = fl_node_find_user (object, &child);
  gboolean is_first = user->children[0] == child;
  gboolean has_parts = object->type->class == FL_CLASS_RECORD || object->type->lanes > 1;
  gboolean takes_part = user->kind == FL_NODE_MEMBER || user->kind == FL_NODE_SWIZZLE ||
                        user->kind == FL_NODE_SUBSCRIPT;

  /* The numbers of a packed struct may lie anywhere. */
  if (object->flags & FL_NODE_IS_PACKED)
    self->has_packed_member = TRUE;

  if (object->type->class == FL_CLASS_ARRAY) {
    follow_pointer (self, object);
  } else if (fl_node_is (user, FL_NODE_PREFIX, "&")) {
    follow_pointer (self, user);
  } else if (has_parts && takes_part && is_first) {
    follow_object (self, user);
  } else if (fl_node_is (user, FL_NODE_ASSIGNMENT, "=") && is_first) {
    note_store (self, object->type);
  } else {
    note_read (self);
    if (fl_node_is_increment (user) || (user->kind == FL_NODE_ASSIGNMENT && is_first))
      note_store (self, object->type);
  }
}

/* Of vload4, vstorea_half3_rte and the like. Through a cast, it tells nothing of the cells. */
static void
note_vector_width (Search *self, const char *function, const FlNodeType *target)
{
  guint64 width = g_ascii_strtoull (function + strcspn (function, "123456789"), NULL, 10);

  /* The aligned functions step over a fourth number. */
  if (width == 3 && strstr (function, "a_half") != NULL)
    width = 4;
  if (target->class == self->declared->class && target->element == self->declared->element)
    self->hints.vector_width = MAX (self->hints.vector_width, MIN (width, 16));
}

static void
pass_to_builtin (Search *self, const FlNode *call, const FlNode *argument)
{
  const FlNodeType *target = argument->type->target;
  const char *name = call->name;
  gboolean is_copy = g_str_has_prefix (name, "async_work_group_");
  gboolean is_first = call->children[0] == argument;

  if (g_str_has_prefix (name, "vload")) {
    note_read (self);
    note_vector_width (self, name, target);
  } else if (g_str_has_prefix (name, "vstore")) {
    note_store (self, target);
    note_vector_width (self, name, target);
  } else if (g_str_has_prefix (name, "atom_") || g_str_has_prefix (name, "atomic_")) {
    note_read (self);
    note_store (self, target);
    self->hints.is_counter |= is_first;
  } else if ((is_copy && is_first) || g_strv_contains (storing_functions, name)) {
    note_store (self, target);
  } else if (is_copy || g_str_equal (name, "prefetch") || g_str_equal (name, "printf")) {
    note_read (self);
  } else {
    lose_track (self);
  }
}

/* A pointer that the function returns is taken to be made from the one that it is given. */
static void
pass_to_function (Search *self, const FlNode *call, const FlNode *argument)
{
  GPtrArray *callees = fl_kernel_code_find_callees (self->code, call);
  guint index = fl_node_get_index (argument);

  if (callees == NULL) {
    pass_to_builtin (self, call, argument);
    return;
  }
  if (callees->len == 0)
    lose_track (self);
  for (guint i = 0; i < callees->len; i++) {
    const FlNode *callee = g_ptr_array_index (callees, i);

    if (callee->n_children == call->n_children + 1)
      add_holder (self, callee->children[index]);
  }
  if (call->type->class == FL_CLASS_POINTER)
    follow_pointer (self, call);
}

static void
follow_operator (Search *self, const FlNode *operation)
{
  if (g_str_equal (operation->name, "*") && operation->kind == FL_NODE_PREFIX)
    follow_object (self, operation);
  else if (fl_node_is (operation, FL_NODE_PREFIX, "&"))
    lose_track (self);
  else if (operation->type->class == FL_CLASS_POINTER)
    follow_pointer (self, operation);
}

/* @pointer is an expression whose value points into the buffer. */
static void
follow_pointer (Search *self, const FlNode *pointer)
{
  const FlNode *child;
  const FlNode *user = fl_node_find_user (pointer, &child);

  switch (user->kind) {
  case FL_NODE_SUBSCRIPT:
  case FL_NODE_MEMBER:
  case FL_NODE_SWIZZLE:
    follow_object (self, user);
    break;
  case FL_NODE_PREFIX:
  case FL_NODE_POSTFIX:
  case FL_NODE_BINARY:
  case FL_NODE_CONDITIONAL:
    follow_operator (self, user);
    break;
  case FL_NODE_CAST:
    if (user->type->class == FL_CLASS_POINTER)
      follow_pointer (self, user);
    else if (user->type->class == FL_CLASS_NUMBER)
      lose_track (self);
    break;
  case FL_NODE_VARIABLE:
    add_holder (self, user);
    break;
  case FL_NODE_ASSIGNMENT:
    if (user->children[1] == child)
      add_holder (self, fl_node_strip (user->children[0])->declaration);
    follow_pointer (self, user);
    break;
  case FL_NODE_CALL:
    pass_to_function (self, user, child);
    break;
  case FL_NODE_BLOCK:
    /* A block may be an expression, whose value is that of its last statement. */
    if (user->parent->kind == FL_NODE_OTHER && user->parent->type->class == FL_CLASS_POINTER)
      follow_pointer (self, user->parent);
    break;
  case FL_NODE_BRANCH:
  case FL_NODE_LOOP:
  case FL_NODE_JUMP:
    break;
  default:
    /* A statement after a label has no type, unlike a list of initialisers. */
    if (user->type->class != FL_CLASS_OTHER ||
        (pointer->kind != FL_NODE_ASSIGNMENT && !fl_node_is_increment (pointer)))
      lose_track (self);
  }
}

FlPointerHints
fl_pointer_hints_find (const FlKernelCode *code, guint index)
{
  const FlNode *parameter = code->kernel->children[index];
  g_autoptr (GPtrArray) holders = g_ptr_array_new ();
  g_autoptr (GHashTable) known_holders = g_hash_table_new (NULL, NULL);
  Search self = { .code = code,
                  .declared = parameter->type->target,
                  .holders = holders,
                  .known_holders = known_holders,
                  .hints = { .never_reads = TRUE, .never_writes = TRUE } };

  if (code->has_assembly)
    lose_track (&self);
  add_holder (&self, parameter);
  for (guint i = 0; i < holders->len; i++) {
    GPtrArray *references = fl_kernel_code_find_references (code, g_ptr_array_index (holders, i));

    for (guint j = 0; references != NULL && j < references->len; j++)
      follow_pointer (&self, g_ptr_array_index (references, j));
  }
  self.hints.stores_one_type &= !self.has_packed_member;
  return self.hints;
}
