#include "fl-cut.h"

#include "fl-outline-writer.h"
#include "fl-text.h"

#define WORD_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_"

/* Finding whether a name can be pasted together takes the square of its length. */
#define LONGEST_PASTED_NAME 128

/* The names that the kept pieces use, as sets that own them. The sources of a program share it,
 * since they are linked. */
typedef struct {
  GHashTable *functions;
  GHashTable *words;
} Reach;

static void
add_all (GHashTable *set, const GPtrArray *names)
{
  for (guint i = 0; i < names->len; i++)
    g_hash_table_add (set, g_strdup (g_ptr_array_index (names, i)));
}

/* The value of a -D option may name a macro or a type of the source. @options may be NULL. */
static void
add_option_words (Reach *self, const char *options)
{
  g_autofree char *plain = NULL;
  g_auto (GStrv) words = NULL;

  if (options == NULL)
    return;
  plain = g_strcanon (g_strdup (options), WORD_CHARACTERS, ' ');
  words = g_strsplit (plain, " ", -1);
  for (guint i = 0; words[i] != NULL; i++)
    g_hash_table_add (self->words, g_strdup (words[i]));
  if (strstr (options, FL_PASTING_OPERATOR) != NULL)
    g_hash_table_add (self->words, g_strdup (FL_PASTING_OPERATOR));
}

/* Whether @name is some of @words in a row. libclang does not tell which macros another uses. */
static gboolean
can_be_pasted (GHashTable *words, const char *name)
{
  gboolean ends_word[LONGEST_PASTED_NAME + 1] = { TRUE };
  char part[LONGEST_PASTED_NAME + 1];
  gsize length = strlen (name);

  if (length > LONGEST_PASTED_NAME)
    return TRUE;
  for (gsize begin = 0; begin < length; begin++)
    for (gsize end = begin + 1; ends_word[begin] && end <= length; end++) {
      g_strlcpy (part, name + begin, end - begin + 1);
      ends_word[end] |= g_hash_table_contains (words, part);
    }
  return ends_word[length];
}

static gboolean
is_reached (const Reach *self, const FlPiece *piece)
{
  gboolean pastes = g_hash_table_contains (self->words, FL_PASTING_OPERATOR);

  for (guint i = 0; i < piece->declared_functions->len; i++)
    if (g_hash_table_contains (self->functions, g_ptr_array_index (piece->declared_functions, i)))
      return TRUE;
  for (guint i = 0; i < piece->declared_words->len; i++) {
    const char *word = g_ptr_array_index (piece->declared_words, i);

    if (g_hash_table_contains (self->words, word) || (pastes && can_be_pasted (self->words, word)))
      return TRUE;
  }
  /* What declares nothing, such as a pragma, may act on all that follows. */
  return piece->declared_functions->len == 0 && piece->declared_words->len == 0;
}

/* Returns whether it kept any more. It goes backwards, since a name is declared before its use. */
static gboolean
keep_reached (Reach *self, const FlOutline *outline)
{
  gboolean has_grown = FALSE;

  for (guint i = outline->pieces->len; i > 0; i--) {
    FlPiece *piece = g_ptr_array_index (outline->pieces, i - 1);

    if (piece->is_kept || !is_reached (self, piece))
      continue;
    piece->is_kept = TRUE;
    add_all (self->functions, piece->used_functions);
    add_all (self->words, piece->used_words);
    has_grown = TRUE;
  }
  return has_grown;
}

static void
choose_pieces (const FlProgram *program, const char *const *kernels, const GPtrArray *outlines)
{
  g_autoptr (GHashTable) functions = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) words = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Reach reach = { .functions = functions, .words = words };
  gboolean has_grown = TRUE;

  for (guint i = 0; kernels[i] != NULL; i++)
    g_hash_table_add (functions, g_strdup (kernels[i]));
  add_option_words (&reach, program->options->str);
  for (guint i = 0; i < program->sources->len; i++)
    add_option_words (&reach, fl_program_source (program, i)->options);

  while (has_grown) {
    has_grown = FALSE;
    for (guint i = 0; i < outlines->len; i++)
      has_grown |= keep_reached (&reach, g_ptr_array_index (outlines, i));
  }
}

/* A source that would lose only directives is left as its author wrote it. */
static gboolean
loses_code (const FlOutline *outline)
{
  for (guint i = 0; i < outline->tokens.count; i++) {
    const FlPiece *owner = outline->owners[i];

    if (outline->tokens.items[i].directive == 0 && (owner == NULL || !owner->is_kept))
      return TRUE;
  }
  return FALSE;
}

/* Returns the FlOutline of each source, or NULL. */
static GPtrArray *
read_outlines (const FlProgram *program, const FlClcOptions *options)
{
  g_autoptr (GPtrArray) outlines =
      g_ptr_array_new_with_free_func ((GDestroyNotify) fl_outline_free);

  for (guint i = 0; i < program->sources->len; i++) {
    FlOutline *outline = fl_outline_read (program, fl_program_source (program, i), &options[i]);

    if (outline == NULL)
      return NULL;
    g_ptr_array_add (outlines, outline);
  }
  return g_steal_pointer (&outlines);
}

gboolean
fl_program_cut (FlProgram *program, const char *const *kernels, const FlClcOptions *options)
{
  g_autoptr (GPtrArray) outlines = read_outlines (program, options);
  g_autoptr (FlProgram) cut = fl_program_copy (program);
  g_autoptr (GPtrArray) cut_outlines = NULL;

  if (outlines == NULL)
    return FALSE;
  choose_pieces (program, kernels, outlines);
  for (guint i = 0; i < outlines->len; i++) {
    const FlOutline *outline = g_ptr_array_index (outlines, i);

    if (loses_code (outline))
      fl_text_take (&fl_program_source (cut, i)->text, fl_outline_write_kept (outline));
  }
  if (fl_program_equal (cut, program))
    return FALSE;

  cut_outlines = read_outlines (cut, options);
  if (cut_outlines == NULL)
    return FALSE;
  for (guint i = 0; i < outlines->len; i++)
    fl_text_take (&fl_program_source (program, i)->text,
                  g_strdup (fl_program_source (cut, i)->text));
  return TRUE;
}
