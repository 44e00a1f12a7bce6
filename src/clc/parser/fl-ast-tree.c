#include "fl-ast-tree.h"

#include "fl-ast-preprocess.h"
#include "fl-ast-tokens.h"
#include "fl-ast-tree-nodes.h"
#include "fl-type.h"

/* The scalar and vector types are numbered from 0, element by element. */
#define N_WIDTHS 6
#define N_TYPES (N_WIDTHS * FL_N_ELEMENTS)

static FlType
get_numbered_type (guint number)
{
  static const guint widths[N_WIDTHS] = { 1, 2, 3, 4, 8, 16 };
  guint width = widths[number % N_WIDTHS];

  return (FlType){ .element = number / N_WIDTHS,
                   .channels = width == 3 ? 4 : width,
                   .padded = width == 3 };
}

static gboolean
is_usable (FlType type, gboolean has_double, gboolean has_half)
{
  if (type.element == FL_ELEMENT_HALF)
    return has_half;
  return has_double || type.element != FL_ELEMENT_DOUBLE;
}

/* Returns a header that makes functions of those as_TYPE that @source uses. Otherwise they are
 * macros, inside which no text could be changed. */
static char *
declare_reinterpretations (const char *source, gboolean has_double)
{
  gboolean has_half = strstr (source, "cl_khr_fp16") != NULL;
  GString *header = g_string_new (NULL);

  if (has_half)
    g_string_append (header, "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n");
  for (guint i = 0; i < N_TYPES; i++) {
    FlType result = get_numbered_type (i);
    g_autofree char *result_name = fl_type_format (result);
    g_autofree char *function = g_strconcat ("as_", result_name, NULL);

    if (!is_usable (result, has_double, has_half) || strstr (source, function) == NULL)
      continue;
    g_string_append_printf (header, "#undef %s\n", function);
    for (guint j = 0; j < N_TYPES; j++) {
      FlType operand = get_numbered_type (j);
      g_autofree char *operand_name = fl_type_format (operand);

      if (is_usable (operand, has_double, has_half) &&
          fl_type_size (operand) == fl_type_size (result))
        g_string_append_printf (header, "%s __attribute__ ((overloadable)) %s (%s);\n", result_name,
                                function, operand_name);
    }
  }
  return g_string_free (header, FALSE);
}

/* For a variable that is unset only on some paths, the use is in the warning's first note. */
static GVariant *
describe_unset_uses (const FlAst *ast)
{
  GVariantBuilder uses;

  g_variant_builder_init (&uses, G_VARIANT_TYPE ("a(ub)"));
  for (guint i = 0; i < clang_getNumDiagnostics (ast->unit); i++) {
    CXDiagnostic warning = clang_getDiagnostic (ast->unit, i);
    CXDiagnosticSet notes = clang_getChildDiagnostics (warning);
    g_autofree char *option = fl_ast_take_text (clang_getDiagnosticOption (warning, NULL));

    if (g_str_equal (option, "-Wuninitialized"))
      g_variant_builder_add (&uses, "(ub)",
                             fl_ast_get_offset (clang_getDiagnosticLocation (warning)), TRUE);
    if (g_str_equal (option, "-Wsometimes-uninitialized") &&
        clang_getNumDiagnosticsInSet (notes) > 0)
      g_variant_builder_add (
          &uses, "(ub)",
          fl_ast_get_offset (clang_getDiagnosticLocation (clang_getDiagnosticInSet (notes, 0))),
          FALSE);
    clang_disposeDiagnostic (warning);
  }
  return g_variant_builder_end (&uses);
}

static GVariant *
write_records (GArray *records, const char *type)
{
  return g_variant_new_fixed_array (G_VARIANT_TYPE (type), records->data, records->len,
                                    g_array_get_element_size (records));
}

static GVariant *
write_obstacle (FlObstacle obstacle, const char *detail)
{
  return g_variant_new (FL_CLC_TREE_TYPE, obstacle, detail, NULL, NULL, NULL, NULL, NULL, NULL);
}

static GVariant *
describe_expanded (const FlAst *ast)
{
  g_autoptr (GArray) tokens = fl_ast_list_tokens (ast);
  g_autoptr (FlAstNodes) nodes = fl_ast_nodes_new (ast, fl_tokens_of (ast->input.source, tokens));
  const char *const *strings = (const char *const *) nodes->strings->pdata;

  if (nodes->overlap_line > 0) {
    g_autofree char *line = g_strdup_printf ("%u", nodes->overlap_line);

    return write_obstacle (FL_OBSTACLE_OVERLAP, line);
  }
  return g_variant_new (
      "((us)^ay@*@*@*@*@*)", FL_OBSTACLE_NONE, "", ast->input.source, fl_ast_write_tokens (tokens),
      g_variant_new_strv (strings, nodes->strings->len),
      write_records (nodes->types.records, FL_CLC_TYPE_RECORD),
      write_records (nodes->records, FL_CLC_NODE_RECORD), describe_unset_uses (ast));
}

GVariant *
fl_ast_describe_tree (const FlAst *ast)
{
  g_autoptr (GPtrArray) arguments = g_ptr_array_new ();
  FlObstacle obstacle = FL_OBSTACLE_NONE;
  g_autofree char *text = fl_ast_preprocess (ast, &obstacle);
  g_autofree char *header = NULL;
  g_autofree char *first_error = NULL;
  g_autoptr (FlAst) expanded = NULL;
  FlAstInput input = { .source = text };
  gboolean has_double = TRUE;

  if (text == NULL)
    return write_obstacle (obstacle, "");

  /* The macros that -D defines are expanded already. */
  for (const char *const *argument = ast->input.arguments; *argument != NULL; argument++) {
    has_double &= strstr (*argument, "-cl_khr_fp64") == NULL;
    if (!g_str_has_prefix (*argument, "-D"))
      g_ptr_array_add (arguments, (gpointer) *argument);
  }
  g_ptr_array_add (arguments, NULL);
  header = declare_reinterpretations (text, has_double);
  input.arguments = (const char *const *) arguments->pdata;
  input.header = header;

  expanded = fl_ast_parse (input, FL_AST_WARNINGS);
  if (expanded == NULL)
    return write_obstacle (FL_OBSTACLE_NO_PARSE, "");
  first_error = fl_ast_dup_first_error (expanded);
  if (*first_error != '\0')
    return write_obstacle (FL_OBSTACLE_ERROR, first_error);
  return describe_expanded (expanded);
}
