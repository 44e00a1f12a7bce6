#include "fl-outline.h"

/* The members of FL_CLC_OUTLINE_TYPE. */
enum {
  TOKENS,
  SKIPPED,
  EXTENTS,
  NAMES,
  PLACES
};

typedef enum {
  MARK_SKIPPED = 1 << 0,
  MARK_INSIDE = 1 << 1, /* A declaration goes on after it. */
  MARK_ENDS_BODY = 1 << 2,
} Mark;

static void
piece_free (gpointer data)
{
  FlPiece *self = data;

  g_ptr_array_unref (self->declared_functions);
  g_ptr_array_unref (self->declared_words);
  g_ptr_array_unref (self->used_functions);
  g_ptr_array_unref (self->used_words);
  g_free (self);
}

void
fl_outline_free (FlOutline *self)
{
  g_variant_unref (self->answer);
  g_variant_unref (self->places);
  g_ptr_array_unref (self->pieces);
  g_free (self->owners);
  g_free (self);
}

static FlPiece *
add_piece (FlOutline *self)
{
  FlPiece *piece = g_new0 (FlPiece, 1);

  piece->declared_functions = g_ptr_array_new_with_free_func (g_free);
  piece->declared_words = g_ptr_array_new_with_free_func (g_free);
  piece->used_functions = g_ptr_array_new_with_free_func (g_free);
  piece->used_words = g_ptr_array_new_with_free_func (g_free);
  g_ptr_array_add (self->pieces, piece);
  return piece;
}

/* Returns the Mark flags of each token, for g_free(). */
static guint8 *
mark_tokens (const FlOutline *self)
{
  g_autoptr (GVariant) skipped = g_variant_get_child_value (self->answer, SKIPPED);
  g_autoptr (GVariant) extents = g_variant_get_child_value (self->answer, EXTENTS);
  guint8 *marks = g_new0 (guint8, self->tokens.count + 1);
  gboolean has_body;
  GVariantIter iter;
  guint begin, end;

  g_variant_iter_init (&iter, skipped);
  while (g_variant_iter_next (&iter, "(uu)", &begin, &end)) {
    guint after = fl_tokens_find (&self->tokens, end);

    for (guint i = fl_tokens_find (&self->tokens, begin); i < after; i++)
      marks[i] |= MARK_SKIPPED;
  }
  g_variant_iter_init (&iter, extents);
  while (g_variant_iter_next (&iter, "(uub)", &begin, &end, &has_body)) {
    guint after = fl_tokens_find (&self->tokens, end);

    for (guint i = fl_tokens_find (&self->tokens, begin); i + 1 < after; i++)
      marks[i] |= MARK_INSIDE;
    if (has_body && after > 0)
      marks[after - 1] |= MARK_ENDS_BODY;
  }
  return marks;
}

static void
add_token (FlOutline *self, FlPiece *piece, guint index)
{
  gboolean is_punctuation = self->tokens.items[index].kind == FL_TOKEN_PUNCTUATION;

  self->owners[index] = piece;
  if (!is_punctuation || fl_tokens_is (&self->tokens, index, FL_PASTING_OPERATOR))
    g_ptr_array_add (piece->used_words, fl_tokens_dup_spelling (&self->tokens, index));
}

/* @around is the declaration that the directive stands in, or NULL. Returns the piece that it
 * belongs to, or NULL. */
static FlPiece *
begin_directive (FlOutline *self, guint hash, FlPiece *around)
{
  const FlTokens *tokens = &self->tokens;
  FlPiece *piece;

  if (fl_tokens_is (tokens, hash + 1, "define") || fl_tokens_is (tokens, hash + 1, "undef")) {
    piece = add_piece (self);
    g_ptr_array_add (piece->declared_words, fl_tokens_dup_spelling (tokens, hash + 2));
    return piece;
  }
  if (!fl_tokens_is (tokens, hash + 1, "pragma"))
    return NULL;
  /* Only a hint about a loop is sure to end with its function. */
  if (around != NULL && !fl_tokens_is (tokens, hash + 3, "EXTENSION"))
    return around;
  return add_piece (self);
}

/* A piece begins where the last one ended, since clang's extent of a declaration leaves out
 * attributes and empty macros before it. */
static gboolean
ends_piece (const FlOutline *self, const guint8 *marks, guint index)
{
  if ((marks[index] & MARK_INSIDE) != 0 || fl_tokens_is (&self->tokens, index + 1, ";"))
    return FALSE;
  return (marks[index] & MARK_ENDS_BODY) != 0 || fl_tokens_is (&self->tokens, index, ";");
}

/* Returns FALSE if the source includes a file, which might use anything in it. */
static gboolean
divide_into_pieces (FlOutline *self)
{
  g_autofree guint8 *marks = mark_tokens (self);
  FlPiece *declaration = NULL;
  FlPiece *directive = NULL;

  for (guint i = 0; i < self->tokens.count; i++) {
    guint place_in_directive = self->tokens.items[i].directive;

    if ((marks[i] & MARK_SKIPPED) != 0) {
      directive = NULL;
    } else if (place_in_directive == 0) {
      if (declaration == NULL)
        declaration = add_piece (self);
      add_token (self, declaration, i);
      if (ends_piece (self, marks, i))
        declaration = NULL;
    } else {
      if (place_in_directive == 2 && fl_tokens_is (&self->tokens, i, "include"))
        return FALSE;
      if (place_in_directive == 1)
        directive = begin_directive (self, i, declaration);
      if (directive != NULL)
        add_token (self, directive, i);
    }
  }
  return TRUE;
}

static void
add_names (FlOutline *self)
{
  g_autoptr (GVariant) names = g_variant_get_child_value (self->answer, NAMES);
  GVariantIter iter;
  guint offset, role;
  const char *name;

  g_variant_iter_init (&iter, names);
  while (g_variant_iter_next (&iter, "(uu&s)", &offset, &role, &name)) {
    FlPiece *piece = self->owners[fl_tokens_find (&self->tokens, offset)];

    if (piece == NULL)
      continue;
    if (role == FL_NAME_DECLARES_FUNCTION)
      g_ptr_array_add (piece->declared_functions, g_strdup (name));
    else if (role == FL_NAME_DECLARES_WORD)
      g_ptr_array_add (piece->declared_words, g_strdup (name));
    else
      g_ptr_array_add (piece->used_functions, g_strdup (name));
  }
}

/* Takes @answer over. */
static FlOutline *
outline_new (const char *text, GVariant *answer)
{
  g_autoptr (GVariant) tokens = g_variant_get_child_value (answer, TOKENS);
  FlOutline *self = g_new0 (FlOutline, 1);
  gsize count;

  self->answer = answer;
  self->tokens.text = text;
  self->tokens.items = g_variant_get_fixed_array (tokens, &count, sizeof (FlToken));
  self->tokens.count = count;
  self->pieces = g_ptr_array_new_with_free_func (piece_free);
  self->owners = g_new0 (FlPiece *, count + 1);
  self->places = g_variant_get_child_value (answer, PLACES);
  return self;
}

FlOutline *
fl_outline_read (const FlProgram *program, const FlSource *source, const FlClcOptions *options)
{
  FlClcRequest request = {
    .name = FL_CLC_OUTLINE, .reply_type = FL_CLC_OUTLINE_TYPE, .program = program, .source = source
  };
  g_autofree char *source_error = NULL;
  g_autoptr (GError) error = NULL;
  g_autoptr (GVariant) answer = fl_clc_ask (&request, options, &source_error, &error);
  g_autoptr (FlOutline) self = NULL;

  if (answer == NULL || source_error != NULL) {
    g_debug ("%s has no outline: %s", source->name, answer == NULL ? error->message : source_error);
    return NULL;
  }
  self = outline_new (source->text, g_steal_pointer (&answer));
  if (!fl_tokens_are_valid (&self->tokens) || !divide_into_pieces (self)) {
    g_debug ("%s has no outline: it includes a file, or its tokens are wrong", source->name);
    return NULL;
  }
  add_names (self);
  return g_steal_pointer (&self);
}
