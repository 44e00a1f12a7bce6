#include "fl-rewriter.h"

#include "fl-code.h"

static gboolean
is_dropped_directive (const FlRewriter *self, guint index)
{
  const FlTokens *tokens = &self->tree->tokens;
  guint hash = index + 1 - tokens->items[index].directive;

  if (tokens->items[index].directive == 0)
    return FALSE;
  if (fl_tokens_is (tokens, hash + 3, "FP_CONTRACT"))
    return self->watching != FL_WATCHING_PLAIN;
  return fl_tokens_is (tokens, hash + 1, "line");
}

void
fl_rewriter_append_text (const FlRewriter *self, GString *text, guint begin, guint end)
{
  const FlTokens *tokens = &self->tree->tokens;

  for (guint i = fl_tokens_find (tokens, begin); i < tokens->count && tokens->items[i].end <= end;
       i++) {
    const FlToken *token = &tokens->items[i];
    gboolean ends_directive =
        token->directive > 0 && (i + 1 == tokens->count || token[1].directive <= 1);

    if (is_dropped_directive (self, i))
      continue;
    if (token->directive == 1)
      g_string_append_c (text, '\n');
    g_string_append_len (text, tokens->text + token->begin, token->end - token->begin);
    g_string_append_c (text, ends_directive || fl_tokens_is (tokens, i, ";") ? '\n' : ' ');
  }
}

char *
fl_rewriter_splice (FlRewriter *self, const FlNode *node, const char *first)
{
  GString *text = g_string_new (NULL);
  guint reached = node->begin;

  for (guint i = 0; i < node->n_children; i++) {
    const FlNode *child = node->children[i];
    g_autofree char *rewritten =
        i == 0 && first != NULL ? g_strdup (first) : self->rewrite (self, child);

    fl_rewriter_append_text (self, text, reached, child->begin);
    g_string_append_printf (text, "%s ", rewritten);
    reached = child->end;
  }
  fl_rewriter_append_text (self, text, reached, node->end);
  return g_string_free (text, FALSE);
}

const char *
fl_rewriter_name_file (const FlRewriter *self, guint source, const char *file,
                       gboolean *is_main_source)
{
  const FlProgram *program = fl_case_program (self->work, self->launch->program);
  g_autofree char *own_file = fl_code_name_file (fl_program_source (program, source)->name);
  const char *named = *file != '\0' ? file : own_file;

  *is_main_source = self->launch->program == 0 && source == 0 && g_str_equal (named, own_file);
  return g_intern_string (named);
}

guint
fl_rewriter_add_site (FlRewriter *self, const FlNode *node, FlSiteKind kind, const char *name)
{
  FlSite site = {
    .kind = kind,
    .line = node->line,
    .name = g_intern_string (name),
    .lanes = node->type->lanes,
  };

  site.file = fl_rewriter_name_file (self, self->source, node->file, &site.in_main_source);
  g_array_append_val (self->result->sites, site);
  return self->result->sites->len - 1;
}

guint
fl_rewriter_add_free_site (FlRewriter *self, const FlNode *node, const char *name,
                           FlVariations freedoms)
{
  guint site = fl_rewriter_add_site (self, node, FL_SITE_OPERATION, name);

  fl_rewritten_kernel_site (self->result, site)->freedoms = freedoms;
  return site;
}

void
fl_rewriter_note_unchecked (FlRewriter *self, const FlNode *node)
{
  g_debug ("The access at line %u cannot be checked", node->line);
  if (self->result->unchecked_line == 0)
    self->result->unchecked_line = MAX (node->line, 1);
}

const char *
fl_rewriter_name_type (FlElement element, guint lanes)
{
  g_autofree char *name = NULL;

  if (lanes <= 1)
    return g_intern_string (fl_element_name (element));
  name = g_strdup_printf ("%s%u", fl_element_name (element), lanes);
  return g_intern_string (name);
}

const char *
fl_rewriter_use_type (FlRewriter *self, const FlNodeType *type)
{
  const char *name = fl_rewriter_name_type (type->element, type->lanes);

  if (!g_hash_table_contains (self->types, name))
    g_hash_table_insert (self->types, (gpointer) name, g_memdup2 (type, sizeof *type));
  return name;
}

static FlElement
get_unsigned (FlElement element)
{
  static const FlElement by_size[] = {
    [1] = FL_ELEMENT_UCHAR, [2] = FL_ELEMENT_USHORT, [4] = FL_ELEMENT_UINT, [8] = FL_ELEMENT_ULONG
  };

  return by_size[fl_element_size (element)];
}

void
fl_rewriter_append_types (const FlRewriter *self, GString *text)
{
  /* Sorted, so that a kernel always gives the same text, which a driver may have cached. */
  g_autoptr (GList) names =
      g_list_sort (g_hash_table_get_keys (self->types), (GCompareFunc) strcmp);

  for (const GList *name = names; name != NULL; name = name->next) {
    const FlNodeType *type = g_hash_table_lookup (self->types, name->data);
    FlElement bits = get_unsigned (type->element);
    const char *family = bits == type->element ? "UNSIGNED" : "SIGNED";
    gboolean is_float = fl_element_is_float (type->element);

    if (type->element == FL_ELEMENT_DOUBLE)
      g_string_append (text, "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n");
    g_string_append_printf (text, "FAULTLINE_%s (%s, %s, %s, %s, %u", is_float ? "FLOAT" : family,
                            (char *) name->data, fl_element_name (type->element),
                            fl_rewriter_name_type (bits, type->lanes),
                            type->lanes > 1 ? "any" : "FAULTLINE_SCALAR_ANY", type->lanes);
    if (is_float)
      g_string_append_printf (text, ", %s", fl_rewriter_name_type (FL_ELEMENT_UINT, type->lanes));
    g_string_append (text, ")\n");
  }
}
