#include "fl-kernel-text.h"

#include "fl-code.h"

#define ID_FUNCTIONS "\\bget_(global|local|group)_id\\s*\\(\\s*"
/* An index in brackets, which may hold further brackets. It must be the pattern's first group. */
#define INDEX "(\\[(?:[^\\[\\]]|(?1))*\\])"
#define SIZE_WORD                                                                                  \
  "(?:\\b[whn]\\b|\\w*_[wh]\\b|\\w*(?:width|height|rows|cols|size|dim|count|len)\\w*)"

void
fl_kernel_text_init (FlKernelText *self, const FlCase *work, const FlSignature *signature)
{
  const FlProgram *program = fl_case_program (work, signature->program);
  g_autoptr (GString) sources = g_string_new (NULL);
  g_autofree char *code = NULL;

  for (guint i = 0; i < program->sources->len; i++)
    g_string_append_printf (sources, "%s\n", fl_program_source (program, i)->text);
  code = fl_code_blank (sources->str);
  self->signature = signature;
  self->body = fl_code_find_body (code, signature->name);
  self->code = g_strconcat (program->options->str, "\n", code, NULL);
}

void
fl_kernel_text_clear (FlKernelText *self)
{
  g_clear_pointer (&self->code, g_free);
  g_clear_pointer (&self->body, g_free);
}

guint
fl_kernel_text_count (const FlKernelText *self, const char *format, const FlSlot *slot)
{
  g_autofree char *escaped = g_regex_escape_string (slot->name, -1);
  g_autofree char *pattern = g_strdup_printf (format, escaped);

  return fl_code_count (self->body, pattern);
}

gboolean
fl_kernel_text_only_reads (const FlKernelText *self, const FlSlot *slot)
{
  guint reads;

  if (slot->read_only || slot->kind == FL_SLOT_IMAGE)
    return slot->read_only;
  reads = fl_kernel_text_count (
      self, "\\b%s\\s*" INDEX "(?!\\s*(\\.|\\[|=[^=]|[-+*/|&^%%]=|<<=|>>=|\\+\\+|--))", slot);
  reads += fl_kernel_text_count (self, "\\bvloada?_half\\d*\\s*\\([^;()]*,\\s*%s\\s*\\)", slot);
  return reads > 0 && reads == fl_kernel_text_count (self, "\\b%s\\b", slot) &&
         fl_kernel_text_count (self, "(&|\\+\\+|--)\\s*%s\\b", slot) == 0 &&
         fl_kernel_text_count (self, "\\b[A-Z_]{2,}\\s*\\([^;]*\\b%s\\b", slot) == 0;
}

gboolean
fl_kernel_text_only_writes (const FlKernelText *self, const FlSlot *slot)
{
  guint stores;

  if (slot->kind == FL_SLOT_IMAGE)
    return slot->write_only;
  stores = fl_kernel_text_count (self, "\\b%s\\s*" INDEX "(\\s*\\.\\s*\\w+)*\\s*=[^=]", slot) +
           fl_kernel_text_count (self, "\\bvstore\\w*\\s*\\([^;]*,\\s*%s\\b[^,;]*\\)\\s*;", slot);
  return stores >= fl_kernel_text_count (self, "\\b%s\\b", slot);
}

guint
fl_kernel_text_find_vector_width (const FlKernelText *self, const FlSlot *slot)
{
  g_autofree char *escaped = g_regex_escape_string (slot->name, -1);
  g_autofree char *pattern = g_strdup_printf (
      "\\bv(?:load|store)(?:a?_half)?(\\d+)(?:_rt[ezpn])?\\s*\\([^;]*,\\s*%s\\b", escaped);
  g_autofree char *digits = fl_code_find (self->body, pattern);
  guint64 width = digits != NULL ? g_ascii_strtoull (digits, NULL, 10) : 0;

  /* The aligned functions step over a fourth number. */
  if (width == 3 && fl_code_matches (self->body, "\\bv(load|store)a_half3"))
    return 4;
  return MIN (width, 16);
}

gboolean
fl_kernel_text_uses_groups (const FlKernelText *self)
{
  /* Functions that the kernel calls count too, so this looks at all the code. */
  return self->signature->required_group[0] > 0 ||
         fl_code_matches (self->code, "\\bget_(local|group|num_groups)|barrier|\\b(__)?local\\b");
}

gboolean
fl_kernel_text_tests_bounds (const FlKernelText *self)
{
  return fl_code_matches (self->body,
                          "(?i)\\bif\\s*\\([^;{]*(<|>=)\\s*(\\(\\w+\\)\\s*)?(\\w+\\.)?" SIZE_WORD);
}

static guint
find_constant (const FlKernelText *self, const char *word)
{
  g_autofree char *pattern =
      g_strdup_printf ("(?:#\\s*define\\s+%1$s[\\s(]+|-D\\s*%1$s=)(\\d+)", word);
  g_autofree char *defined = fl_code_find (self->code, pattern);

  return MIN (g_ascii_strtoull (defined != NULL ? defined : word, NULL, 10), G_MAXINT);
}

/* A work-group is usually as large as the tile that it shares, less any halo. */
static guint
find_tile_side (const FlKernelText *self, guint most, guint fallback)
{
  g_autofree char *length = fl_code_find (self->body, "\\b(?:__)?local\\b[\\w\\s]+\\[\\s*(\\w+)");
  guint side = length != NULL ? find_constant (self, length) : 0;

  return side > 0 ? MIN (1u << g_bit_nth_msf (side, -1), most) : fallback;
}

static gboolean
takes_side (const FlSignature *signature)
{
  for (guint i = 0; i < signature->slots->len; i++) {
    const FlSlot *slot = fl_signature_slot (signature, i);

    if (slot->kind == FL_SLOT_VALUE && fl_code_matches (slot->name, FL_SIDE_NAMES))
      return TRUE;
  }
  return FALSE;
}

static void
set_sizes (FlLaunch *launch, guint dimensions, guint global_side, guint local_side)
{
  launch->dimensions = dimensions;
  for (guint i = 0; i < 3; i++) {
    launch->global_size[i] = i < dimensions ? global_side : 0;
    launch->local_size[i] = i < dimensions ? local_side : 0;
  }
}

static void
guess_one_dimension (const FlKernelText *self, FlLaunch *launch)
{
  guint tile = find_tile_side (self, 256, 64);

  set_sizes (launch, 1, FL_GUESSED_CELLS, tile);
  if (!takes_side (self->signature) || !fl_code_matches (self->body, "\\b(for|while)\\b"))
    return;
  /* Each work-item, or each work-group, takes one line of a grid. */
  launch->global_size[0] = FL_GUESSED_SIDE;
  if (fl_code_matches (self->body, "\\[[^\\]]*get_group_id"))
    launch->global_size[0] *= tile;
}

static void
guess_two_dimensions (const FlKernelText *self, FlLaunch *launch)
{
  gboolean group_is_row = fl_code_matches (self->body, "get_local_id\\s*\\(\\s*0") &&
                          !fl_code_matches (self->body, "get_local_id\\s*\\(\\s*1");

  set_sizes (launch, 2, FL_GUESSED_SIDE, find_tile_side (self, 16, 8));
  if (group_is_row) {
    launch->local_size[0] = find_tile_side (self, FL_GUESSED_SIDE, FL_GUESSED_SIDE);
    launch->local_size[1] = 1;
  }
}

/* The attribute may need more dimensions than the kernel asks for ids in. */
static void
use_required_group (FlLaunch *launch, const guint64 required[3])
{
  for (guint i = launch->dimensions; i < 3; i++)
    if (required[i] > 1)
      launch->dimensions = i + 1;
  for (guint i = 0; i < launch->dimensions; i++)
    launch->local_size[i] = MAX (required[i], 1);
}

void
fl_kernel_text_guess_sizes (const FlKernelText *self, FlLaunch *launch)
{
  const FlSignature *signature = self->signature;

  if (fl_code_matches (self->body, ID_FUNCTIONS "2"))
    set_sizes (launch, 3, FL_GUESSED_CUBE_SIDE, 4);
  else if (fl_code_matches (self->body, ID_FUNCTIONS "1"))
    guess_two_dimensions (self, launch);
  else
    guess_one_dimension (self, launch);

  if (signature->required_group[0] > 0)
    use_required_group (launch, signature->required_group);
  for (guint i = 0; i < launch->dimensions; i++) {
    guint64 side;

    while (signature->required_group[0] == 0 && launch->local_size[i] > 1 &&
           fl_launch_count_group (launch) > signature->max_group)
      launch->local_size[i] /= 2;
    side = MAX (launch->local_size[i], 1);
    launch->global_size[i] = MAX (launch->global_size[i] / side, 1) * side;
  }
}
