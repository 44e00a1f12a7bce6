#include "fl-rewrite-arithmetic.h"

#include "fl-text.h"

/* The bound of OpenCL's embedded profile, which is the wider. The full profile's is 2.5. */
#define DIVISION_ULP 3
/* The same for a normalized channel that is read as a float. The full profile's is 1.5. */
#define PIXEL_ULP 2
/* What OpenCL permits of most functions under -cl-fast-relaxed-math, and near 0 of some. */
#define RELAXED_ULP 8192
#define RELAXED_ABSOLUTE_ERROR "0x1p-11f"

static gboolean
is_signed (const FlNodeType *type)
{
  FlElement element = type->element;

  return element == FL_ELEMENT_CHAR || element == FL_ELEMENT_SHORT || element == FL_ELEMENT_INT ||
         element == FL_ELEMENT_LONG;
}

static gboolean
may_flush (const FlRewriter *self, const FlNodeType *type)
{
  return fl_rewriter_varies (self, FL_FREEDOM_DENORMALS) && type->class == FL_CLASS_NUMBER &&
         type->element == FL_ELEMENT_FLOAT;
}

gboolean
fl_operator_is_rewritten (const FlRewriter *self, char symbol, const FlNodeType *type)
{
  if (!fl_node_type_is_computed (type) || symbol == '\0' || strchr ("+-*/%", symbol) == NULL)
    return FALSE;
  if (fl_node_type_is_float (type))
    return self->freedoms != 0;
  /* A smaller scalar is computed as an int, and only then cut short. */
  if (type->lanes == 1 && type->size_bytes < sizeof (gint32))
    return FALSE;
  return is_signed (type) || symbol == '/' || symbol == '%';
}

char *
fl_rewrite_flushed (FlRewriter *self, const FlNode *node, const char *value, const FlNodeType *type)
{
  if (!may_flush (self, type))
    return g_strdup (value);
  return g_strdup_printf (
      "faultline_flush_%s (faultline, %u, (%s))", fl_rewriter_use_type (self, type),
      fl_rewriter_add_free_site (self, node, node->name, FL_VARIATIONS (FL_FREEDOM_DENORMALS)),
      value);
}

static gboolean
is_private_variable (const FlNode *place)
{
  return place->type->space != FL_SPACE_GLOBAL && place->type->space != FL_SPACE_LOCAL;
}

/* NVIDIA fuses across statements and functions, so any product may be unless it is plainly used
 * for something other than a sum. */
static gboolean
may_reach_sum (const FlRewriter *self, const FlNode *product)
{
  const FlNode *child;
  const FlNode *user = fl_node_find_user (product, &child);

  if (product->kind == FL_NODE_ASSIGNMENT)
    return TRUE;
  if (!fl_node_type_is_float (child->type))
    return FALSE;
  switch (user->kind) {
  case FL_NODE_BINARY:
    return strchr ("+-,", *user->name) != NULL;
  case FL_NODE_ASSIGNMENT:
    return *user->name == '=' ? is_private_variable (user->children[0])
                              : strchr ("+-", *user->name) != NULL;
  case FL_NODE_CAST:
    return fl_node_type_is_float (user->type);
  case FL_NODE_CALL:
    return fl_reach_find_callees (self->reach, user) != NULL;
  default:
    return TRUE;
  }
}

static char *
call_helper (FlRewriter *self, const char *verb, guint site, const FlNodeType *type,
             const char *left, const char *right)
{
  return g_strdup_printf ("faultline_%s_%s (faultline, %u, (%s), (%s))", verb,
                          fl_rewriter_use_type (self, type), site, left, right);
}

static const char *
name_helper (char symbol)
{
  static const char *const verbs[] = { "add", "subtract", "multiply", "divide", "remainder" };
  static const char symbols[] = "+-*/%";

  return verbs[strchr (symbols, symbol) - symbols];
}

static char *
move (FlRewriter *self, const FlNode *node, FlVariation freedom, const char *value,
      const FlNodeType *type, guint ulp, const char *absolute_error)
{
  guint site = fl_rewriter_add_free_site (self, node, node->name, FL_VARIATIONS (freedom));

  return g_strdup_printf ("faultline_move_%s (faultline, %u, %u, %s, %u, %s)",
                          fl_rewriter_use_type (self, type), site, freedom, value, ulp,
                          absolute_error);
}

char *
fl_rewrite_normalized_pixel (FlRewriter *self, const FlNode *call, const char *value)
{
  if (!fl_rewriter_varies (self, FL_FREEDOM_LIBRARY) || !fl_node_type_is_float (call->type))
    return g_strdup (value);
  return move (self, call, FL_FREEDOM_LIBRARY, value, call->type, PIXEL_ULP, "0");
}

static char *
rewrite_float_operation (FlRewriter *self, const FlNode *node, char symbol, const FlNodeType *type,
                         const char *left, const char *right)
{
  gboolean is_relaxed = fl_rewriter_varies (self, FL_FREEDOM_FAST_MATH);
  g_autofree char *plain = g_strdup_printf ("((%s) %c (%s))", left, symbol, right);

  if (symbol == '/' && fl_rewriter_varies (self, FL_FREEDOM_DIVISION) &&
      type->element == FL_ELEMENT_FLOAT)
    return move (self, node, FL_FREEDOM_DIVISION, plain, type, DIVISION_ULP, "0");
  if (symbol == '*' && fl_rewriter_varies (self, FL_FREEDOM_CONTRACTION) &&
      may_reach_sum (self, node)) {
    guint site =
        fl_rewriter_add_free_site (self, node, "*", FL_VARIATIONS (FL_FREEDOM_CONTRACTION));

    return call_helper (self, "multiply", site, type, left, right);
  }
  if (is_relaxed && (symbol == '+' || symbol == '-')) {
    guint site =
        fl_rewriter_add_free_site (self, node, node->name, FL_VARIATIONS (FL_FREEDOM_FAST_MATH));

    return call_helper (self, name_helper (symbol), site, type, left, right);
  }
  if (is_relaxed)
    return move (self, node, FL_FREEDOM_FAST_MATH, plain, type, symbol == '/' ? DIVISION_ULP : 1,
                 "0");
  return g_steal_pointer (&plain);
}

char *
fl_rewrite_operation (FlRewriter *self, const FlNode *node, const char *symbol,
                      const FlNodeType *type, const char *left, const char *right)
{
  g_autofree char *result = NULL;

  if (!fl_operator_is_rewritten (self, *symbol, type))
    return g_strdup_printf ("((%s) %s (%s))", left, symbol, right);
  if (fl_node_type_is_whole (type))
    return call_helper (self, name_helper (*symbol),
                        fl_rewriter_add_site (self, node, FL_SITE_OPERATION, symbol), type, left,
                        right);
  result = rewrite_float_operation (self, node, *symbol, type, left, right);
  return fl_rewrite_flushed (self, node, result, type);
}

char *
fl_rewrite_converted (FlRewriter *self, const FlNode *node, const char *operand,
                      const FlNodeType *from, const FlNodeType *to, char rounding)
{
  guint bits = 8 * fl_element_size (to->element) - is_signed (to);
  g_autofree char *low = is_signed (to) ? g_strdup_printf ("-0x1p%uf", bits) : g_strdup ("0");
  guint site;

  if (!fl_node_type_is_computed (from) || !fl_node_type_is_float (from) ||
      !fl_node_type_is_whole (to))
    return g_strdup (operand);
  site = fl_rewriter_add_site (self, node, FL_SITE_OPERATION, fl_element_name (to->element));
  return g_strdup_printf ("faultline_fit_%s (faultline, %u, (%s), '%c', %s, 0x1p%uf)",
                          fl_rewriter_use_type (self, from), site, operand, rounding, low, bits);
}

static gboolean
errs_absolutely_if_relaxed (const char *name)
{
  static const char *const names[] = { "sin",   "cos",   "tan",  "sincos", "sinpi",
                                       "cospi", "tanpi", "log",  "log2",   "log10",
                                       "log1p", "expm1", "tanh", "sinh",   NULL };

  return g_strv_contains (names, name);
}

char *
fl_rewrite_inexact (FlRewriter *self, const FlNode *call, const FlBuiltIn *built_in,
                    const char *value, const char *absolute_error)
{
  FlVariation freedom = built_in->role == FL_ROLE_ROOT ? FL_FREEDOM_DIVISION : FL_FREEDOM_LIBRARY;
  gboolean is_float = call->type->element == FL_ELEMENT_FLOAT;
  gboolean is_exact = built_in->role == FL_ROLE_EXACT || built_in->role == FL_ROLE_SELECTING;
  gboolean is_inexact = built_in->role == FL_ROLE_ROOT ? is_float : !is_exact;
  g_autofree char *moved = g_strdup (value);

  if (is_inexact && fl_rewriter_varies (self, freedom))
    fl_text_take (&moved,
                  move (self, call, freedom, moved, call->type, built_in->ulp, absolute_error));
  if (is_inexact && is_float && fl_rewriter_varies (self, FL_FREEDOM_FAST_MATH) &&
      *built_in->absolute_error == '\0') {
    const char *relaxed = errs_absolutely_if_relaxed (call->name) ? RELAXED_ABSOLUTE_ERROR : "0";

    fl_text_take (&moved,
                  move (self, call, FL_FREEDOM_FAST_MATH, moved, call->type, RELAXED_ULP, relaxed));
  }
  return fl_rewrite_flushed (self, call, moved, call->type);
}

/* The table's formulas name the operands a, b and c. They are all computed first, since they may
 * use variables of those names themselves. */
static char *
rewrite_with_absolute_error (FlRewriter *self, const FlNode *call, const FlBuiltIn *built_in,
                             GStrv arguments)
{
  g_autoptr (GString) renamed = g_string_new (NULL);
  g_autoptr (GString) operands = g_string_new (NULL);
  g_autoptr (GString) formula = g_string_new (built_in->absolute_error);
  g_autofree char *largest = g_strconcat (
      "faultline_largest_", fl_rewriter_use_type (self, call->children[0]->type), NULL);
  GString *text = g_string_new ("({ ");
  g_autofree char *value = NULL;
  g_autofree char *moved = NULL;

  for (guint i = 0; arguments[i] != NULL; i++) {
    g_string_append_printf (text, "__auto_type faultline_%c = (%s); ", 'a' + i, arguments[i]);
    g_string_append_printf (renamed, "__auto_type %1$c = faultline_%1$c; ", 'a' + i);
    g_string_append_printf (operands, "%s%c", i > 0 ? ", " : "", 'a' + i);
  }
  g_string_replace (formula, "LARGEST", largest, 0);
  g_string_replace (formula, "EPSILON",
                    call->type->element == FL_ELEMENT_FLOAT ? "0x1p-23f" : "0x1p-52f", 0);
  value = g_strdup_printf ("%s (%s)", call->name, operands->str);
  moved = fl_rewrite_inexact (self, call, built_in, value, formula->str);
  g_string_append_printf (text, "%s%s; })", renamed->str, moved);
  return g_string_free (text, FALSE);
}

/* The CPU computes the full function, of which a native_ or half_ one is an approximation. */
static char *
write_exact_call (const FlNode *call, GStrv arguments)
{
  g_autofree char *joined = g_strjoinv (", ", arguments);
  const char *name = call->name;

  if (g_str_has_prefix (name, "native_") || g_str_has_prefix (name, "half_"))
    name = strchr (name, '_') + 1;
  if (g_str_equal (name, "divide") && call->n_children == 2)
    return g_strdup_printf ("((%s) / (%s))", arguments[0], arguments[1]);
  if (g_str_equal (name, "recip"))
    return g_strdup_printf ("(1.0f / (%s))", joined);
  return g_strdup_printf ("%s (%s)", name, joined);
}

static char *
rewrite_approximation (FlRewriter *self, const FlNode *call, const FlBuiltIn *built_in,
                       GStrv arguments)
{
  gboolean names_operands = strchr (built_in->absolute_error, '(') != NULL;
  g_autofree char *value = NULL;

  if (names_operands && self->freedoms != 0)
    return rewrite_with_absolute_error (self, call, built_in, arguments);
  value = write_exact_call (call, arguments);
  return fl_rewrite_inexact (self, call, built_in, value,
                             *built_in->absolute_error != '\0' ? built_in->absolute_error : "0");
}

static char *
rewrite_mad (FlRewriter *self, const FlNode *call, GStrv arguments)
{
  g_autofree char *product = g_strdup_printf ("((%s) * (%s))", arguments[0], arguments[1]);
  g_autofree char *flushed = NULL;

  /* No pragma keeps mad() from being fused, and some hardware cuts its product short. */
  if (self->freedoms != 0) {
    guint site =
        fl_rewriter_add_free_site (self, call, call->name, FL_VARIATIONS (FL_FREEDOM_CONTRACTION));

    fl_text_take (&product,
                  call_helper (self, "multiply", site, call->type, arguments[0], arguments[1]));
  }
  flushed = fl_rewrite_flushed (self, call, product, call->type);
  return fl_rewrite_operation (self, call, "+", call->type, flushed, arguments[2]);
}

static char *
rewrite_convert (FlRewriter *self, const FlNode *call, GStrv arguments)
{
  const char *suffix = strstr (call->name, "_rt");
  g_autofree char *operand = NULL;

  if (strstr (call->name, "_sat") != NULL)
    return NULL;
  operand = fl_rewrite_converted (self, call, arguments[0], call->children[0]->type, call->type,
                                  suffix != NULL ? suffix[strlen ("_rt")] : 'z');
  return g_strdup_printf ("%s (%s)", call->name, operand);
}

static char *
call_checked (FlRewriter *self, const FlNode *call, const char *verb, GStrv arguments,
              const char *more)
{
  g_autofree char *joined = g_strjoinv (", ", arguments);
  guint site = fl_rewriter_add_site (self, call, FL_SITE_OPERATION, call->name);

  return g_strdup_printf ("faultline_%s_%s (faultline, %u, %s%s)", verb,
                          fl_rewriter_use_type (self, call->type), site, joined, more);
}

static char *
rewrite_by_role (FlRewriter *self, const FlNode *call, const FlBuiltIn *built_in, GStrv arguments)
{
  gboolean is_float = fl_node_type_is_float (call->type);

  switch (built_in->role) {
  case FL_ROLE_EXACT:
    return may_flush (self, call->type) ? rewrite_approximation (self, call, built_in, arguments)
                                        : NULL;
  case FL_ROLE_SELECTING:
  case FL_ROLE_INEXACT:
  case FL_ROLE_ROOT:
  case FL_ROLE_UNBOUNDED:
    return rewrite_approximation (self, call, built_in, arguments);
  case FL_ROLE_FUSED:
    return call->n_children == 3 ? rewrite_mad (self, call, arguments) : NULL;
  case FL_ROLE_EXTREME:
    if (!is_float)
      return NULL;
    return call_checked (self, call, "extreme", arguments,
                         g_str_equal (call->name, "max") ? ", true" : ", false");
  case FL_ROLE_CLAMP:
    return call_checked (self, call, "clamp", arguments, "");
  case FL_ROLE_MUL24:
    return call_checked (self, call, "mad24", arguments, call->n_children == 2 ? ", 0" : "");
  case FL_ROLE_CONVERT:
    return rewrite_convert (self, call, arguments);
  default:
    return NULL;
  }
}

/* Minus zero equals zero, and processors and cards differ in which of the two they select. */
static char *
rewrite_selection (FlRewriter *self, const FlNode *call, const FlBuiltIn *built_in, GStrv arguments)
{
  const char *type = fl_rewriter_use_type (self, call->type);
  guint site =
      fl_rewriter_add_free_site (self, call, call->name, FL_VARIATIONS (FL_FREEDOM_LIBRARY));
  g_auto (GStrv) operands = g_new0 (char *, call->n_children + 1);
  GString *text = g_string_new ("({ ");
  g_autofree char *value = NULL;

  for (guint i = 0; i < call->n_children; i++) {
    operands[i] = g_strdup_printf ("faultline_operand_%u", i);
    g_string_append_printf (text, "%s %s = (%s); ", type, operands[i], arguments[i]);
  }
  value = rewrite_by_role (self, call, built_in, operands);
  for (guint i = 1; i < call->n_children; i++)
    fl_text_take (&value, g_strdup_printf ("faultline_tie_%s (faultline, %u, %s, %s, %s)", type,
                                           site, value, operands[0], operands[i]));
  g_string_append_printf (text, "%s; })", value);
  return g_string_free (text, FALSE);
}

char *
fl_rewrite_computation (FlRewriter *self, const FlNode *call, const FlBuiltIn *built_in,
                        GStrv arguments)
{
  gboolean selects = built_in->role >= FL_ROLE_SELECTING && built_in->role <= FL_ROLE_CLAMP;

  if (!fl_node_type_is_computed (call->type) || call->n_children == 0)
    return NULL;
  if (selects && fl_node_type_is_float (call->type) &&
      fl_rewriter_varies (self, FL_FREEDOM_LIBRARY))
    return rewrite_selection (self, call, built_in, arguments);
  return rewrite_by_role (self, call, built_in, arguments);
}
