#include "fl-ast-conditions.h"

#include "fl-ast-tokens.h"

static const char *const conditions[] = { "if",      "ifdef",    "ifndef", "elif",
                                          "elifdef", "elifndef", NULL };

static gboolean
is_name (const FlToken *token)
{
  return token->kind == FL_TOKEN_IDENTIFIER || token->kind == FL_TOKEN_KEYWORD;
}

GVariant *
fl_ast_describe_conditions (const FlAst *ast)
{
  g_autoptr (GArray) array = fl_ast_list_tokens (ast);
  g_autoptr (GHashTable) defined = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) tested = g_ptr_array_new ();
  FlTokens tokens = fl_tokens_of (ast->input.source, array);
  gboolean is_condition = FALSE;
  GVariantBuilder names;

  for (guint i = 0; i < tokens.count; i++) {
    const FlToken *token = &tokens.items[i];
    g_autofree char *word = NULL;

    if (token->directive < 2)
      continue;
    word = fl_tokens_dup_spelling (&tokens, i);
    if (token->directive == 2) {
      is_condition = g_strv_contains (conditions, word);
    } else if (token->directive == 3 && fl_tokens_is (&tokens, i - 1, "define")) {
      g_hash_table_add (defined, g_steal_pointer (&word));
    } else if (is_condition && is_name (token) && !g_hash_table_contains (seen, word)) {
      g_ptr_array_add (tested, word);
      g_hash_table_add (seen, g_steal_pointer (&word));
    }
  }

  g_variant_builder_init (&names, G_VARIANT_TYPE (FL_CLC_CONDITIONS_TYPE));
  for (guint i = 0; i < tested->len; i++) {
    const char *name = g_ptr_array_index (tested, i);

    if (g_str_is_ascii (name))
      g_variant_builder_add (&names, "(sb)", name, g_hash_table_contains (defined, name));
  }
  return g_variant_builder_end (&names);
}
