#include "fl-guess.h"

#include "fl-case-keys.h"
#include "fl-code.h"
#include "fl-error.h"
#include "fl-parameter.h"

#include <glib/gi18n.h>

/* Large enough to show a pattern, and small enough for Oclgrind to check in full. */
#define CELLS 4096
#define SIDE 64
#define CUBE_SIDE 16

#define ID_FUNCTIONS "\\bget_(global|local|group)_id\\s*\\(\\s*"
#define SIDE_NAMES "(?i)^[whk]$|width|height|rows|cols|columns|side|pitch|stride|^ld.$|^n[xyz]$|dim"

typedef struct {
  FlDraft *draft;
  FlLaunch *launch;
  char *code; /* The source without its comments. */
  char *body; /* The kernel's own part of that. */
} Guess;

static gboolean
is_named (const FlSlot *slot, const char *pattern)
{
  return fl_code_matches (slot->name, pattern);
}

static guint
find_constant (const Guess *self, const char *word)
{
  g_autofree char *pattern =
      g_strdup_printf ("(?:#\\s*define\\s+%1$s[\\s(]+|-D\\s*%1$s=)(\\d+)", word);
  g_autofree char *everything =
      g_strconcat (fl_case_program (self->draft->work, 0)->options->str, "\n", self->code, NULL);
  g_autofree char *defined = fl_code_find (everything, pattern);

  return MIN (g_ascii_strtoull (defined != NULL ? defined : word, NULL, 10), G_MAXINT);
}

/* A work-group is usually as large as the tile that it shares, less any halo. */
static guint
find_tile_side (const Guess *self, guint most, guint fallback)
{
  g_autofree char *length = fl_code_find (self->body, "\\b(?:__)?local\\b[\\w\\s]+\\[\\s*(\\w+)");
  guint side = length != NULL ? find_constant (self, length) : 0;

  return side > 0 ? MIN (1u << g_bit_nth_msf (side, -1), most) : fallback;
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

static void
guess_sizes (Guess *self, const FlSignature *signature)
{
  FlLaunch *launch = self->launch;
  guint sides = 0, tile;

  launch->dimensions = fl_code_matches (self->body, ID_FUNCTIONS "2")   ? 3
                       : fl_code_matches (self->body, ID_FUNCTIONS "1") ? 2
                                                                        : 1;
  for (guint i = 0; i < signature->slots->len; i++)
    sides += fl_signature_slot (signature, i)->kind == FL_SLOT_VALUE &&
             is_named (fl_signature_slot (signature, i), SIDE_NAMES);
  tile = launch->dimensions == 1   ? find_tile_side (self, 256, 64)
         : launch->dimensions == 2 ? find_tile_side (self, 16, 8)
                                   : 4;

  for (guint i = 0; i < launch->dimensions; i++) {
    launch->global_size[i] = launch->dimensions == 3   ? CUBE_SIDE
                             : launch->dimensions == 2 ? SIDE
                                                       : CELLS;
    launch->local_size[i] = tile;
  }
  /* One work-item a line of a grid. */
  if (launch->dimensions == 1 && sides > 0 && fl_code_matches (self->body, "\\b(for|while)\\b"))
    launch->global_size[0] =
        fl_code_matches (self->body, "\\[[^\\]]*get_group_id") ? (guint64) SIDE * tile : SIDE;
  /* One work-group a row. */
  if (launch->dimensions == 2 && fl_code_matches (self->body, "get_local_id\\s*\\(\\s*0") &&
      !fl_code_matches (self->body, "get_local_id\\s*\\(\\s*1")) {
    launch->local_size[0] = find_tile_side (self, SIDE, SIDE);
    launch->local_size[1] = 1;
  }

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

static const char *
guess_number (const Guess *self, const FlSlot *slot)
{
  guint dimensions = self->launch->dimensions;

  if (fl_element_is_float (slot->type.element))
    return is_named (slot, "(?i)^dt$|delta|eps|step") ? "0.125" : "0.5";
  if (is_named (slot, "(?i)offset|start|first|base|begin"))
    return "0";
  if (is_named (slot, "(?i)iter|steps|rounds|loops|repeat"))
    return "16";
  if (fl_element_size (slot->type.element) == 1)
    return "1";
  if (is_named (slot, SIDE_NAMES "|depth") ||
      (dimensions > 1 && is_named (slot, "(?i)^[mn]$|size")))
    return dimensions == 3 ? G_STRINGIFY (CUBE_SIDE) : G_STRINGIFY (SIDE);
  return is_named (slot, "(?i)^n$|^n_|count|size|len|num|total|elem") ? G_STRINGIFY (CELLS) : "1";
}

static char *
guess_value (const Guess *self, const FlSlot *slot)
{
  g_autofree char *type = fl_type_format (slot->type);
  GString *text = g_string_new (slot->is_struct ? "bytes" : type);

  for (guint i = 0; i < slot->type.channels - slot->type.padded; i++)
    g_string_append_printf (text, " %s", slot->is_struct ? "00" : guess_number (self, slot));
  return g_string_free (text, FALSE);
}

static guint
count_matches (const Guess *self, const char *format, const char *name)
{
  g_autofree char *escaped = g_regex_escape_string (name, -1);
  g_autofree char *pattern = g_strdup_printf (format, escaped);

  return fl_code_count (self->body, pattern);
}

static gboolean
is_only_read (const Guess *self, const FlSlot *slot)
{
  guint reads = count_matches (
      self,
      "\\b%s\\s*(\\[(?:[^\\[\\]]|(?1))*\\])(?!\\s*(\\.|\\[|=[^=]|[-+*/|&^%%]=|<<=|>>=|\\+\\+|--))",
      slot->name);

  return slot->read_only ||
         (reads > 0 && reads == count_matches (self, "\\b%s\\b", slot->name) &&
          count_matches (self, "(&|\\+\\+|--)\\s*%s\\b", slot->name) == 0 &&
          count_matches (self, "\\b[A-Z_]{2,}\\s*\\([^;]*\\b%s\\b", slot->name) == 0);
}

gboolean
fl_guess_is_only_read (const FlDraft *draft, const FlSignature *signature, const FlSlot *slot)
{
  g_autofree char *code = fl_code_blank (fl_case_main_source (draft->work)->text),
                  *body = fl_code_find_body (code, signature->name);

  return is_only_read (&(Guess){ .code = code, .body = body }, slot);
}

/* Only a buffer that is plainly never read is left unwritten: poison in one that is read would
 * accuse the kernel of what was our guess. */
static void
guess_contents (const Guess *self, const FlSlot *slot, FlBuffer *buffer)
{
  guint uses = count_matches (self, "\\b%s\\b", slot->name);
  guint stores =
      count_matches (self, "\\b%s\\s*(\\[(?:[^\\[\\]]|(?1))*\\])(\\s*\\.\\s*\\w+)?\\s*=[^=]",
                     slot->name) +
      count_matches (self, "\\bvstore\\w*\\s*\\([^;]*,\\s*%s\\b[^,;]*\\)\\s*;", slot->name);

  gboolean is_counter =
      count_matches (self, "\\batom(ic)?_\\w+\\s*\\([\\s&]*%s\\b", slot->name) > 0;

  guint most = fl_element_is_float (buffer->element)                     ? 1
               : buffer->element == FL_ELEMENT_UCHAR && !slot->is_struct ? 255
                                                                         : SIDE - 1;

  buffer->use = is_only_read (self, slot) ? FL_USE_INPUT : FL_USE_OUTPUT;
  if (is_counter)
    fl_draft_get_recipe (self->draft, buffer, FL_PLANE_CONTENTS)->text = g_strdup ("constant 0");
  else if (buffer->use == FL_USE_INPUT || stores < uses)
    fl_draft_get_recipe (self->draft, buffer, FL_PLANE_CONTENTS)->text =
        g_strdup_printf ("random %u 0 %u", self->draft->work->buffers->len, most);
}

static void
guess_buffer (Guess *self, const FlSlot *slot)
{
  g_autofree char *escaped = g_regex_escape_string (slot->name, -1);
  g_autofree char *pattern =
      g_strdup_printf ("\\bv(?:load|store)(\\d+)\\s*\\([^;]*,\\s*%s\\b", escaped);
  g_autofree char *vector = fl_code_find (self->body, pattern);
  FlType type = slot->type.channels > 0 ? slot->type : (FlType){ FL_ELEMENT_UINT, 1 };
  gboolean is_grid = self->launch->dimensions > 1 || self->launch->global_size[0] != CELLS;
  FlBuffer *buffer;

  if (vector != NULL && type.channels == 1)
    type.channels = CLAMP (g_ascii_strtoull (vector, NULL, 10), 1, 16);
  buffer = fl_draft_add_buffer (self->draft, slot->name, type, is_grid ? SIDE : CELLS,
                                is_grid ? SIDE : 1);
  guess_contents (self, slot, buffer);
}

static char *
find_kept_argument (const FlDraft *draft, const FlLaunch *old, const FlSignature *before,
                    const FlSlot *slot)
{
  for (guint i = 0;
       old != NULL && before != NULL && i < MIN (before->slots->len, old->arguments->len); i++)
    if (fl_slot_equal (fl_signature_slot (before, i), slot))
      return fl_launch_format_argument (old, draft->work, i);
  return NULL;
}

static char *
guess_local_memory (const Guess *self, const FlSlot *slot)
{
  guint64 items = MIN (fl_launch_count_group (self->launch), G_MAXINT);
  guint64 size_bytes = items * MAX (fl_type_size (slot->type), 1);

  return g_strdup_printf ("local %u", (guint) MIN (size_bytes, G_MAXINT));
}

static char *
guess_argument (Guess *self, const FlSlot *slot, GError **error)
{
  if (slot->kind == FL_SLOT_VALUE && slot->type.channels == 0) {
    fl_fail (error, FL_ERROR_INPUT,
             _ ("No value can be guessed for the argument “%s”, of type %s. Give its bytes in a "
                "case file."),
             slot->name, slot->type_name);
    return NULL;
  }
  if (slot->kind == FL_SLOT_VALUE)
    return guess_value (self, slot);
  if (slot->kind == FL_SLOT_LOCAL)
    return guess_local_memory (self, slot);
  /* Two launches that name the same buffer share it. */
  if (fl_case_find_buffer (self->draft->work, slot->name) < 0) {
    if (self->draft->work->buffers->len >= FL_MAX_BUFFERS) {
      fl_fail (error, FL_ERROR_INPUT, _ ("A case may have up to %d buffers."), FL_MAX_BUFFERS);
      return NULL;
    }
    guess_buffer (self, slot);
  }
  return g_strconcat ("buffer ", slot->name, NULL);
}

/* The old launch keeps only what the new one will take over, so that the rest can be dropped. */
static void
forget_changed_buffers (FlDraft *draft, FlLaunch *old, const FlSignature *signature,
                        const FlSignature *before)
{
  for (guint i = 0; i < old->arguments->len; i++) {
    gboolean kept = FALSE;

    for (guint j = 0; before != NULL && i < before->slots->len && j < signature->slots->len; j++)
      kept |= fl_slot_equal (fl_signature_slot (before, i), fl_signature_slot (signature, j));
    if (!kept)
      *fl_launch_argument (old, i) = (FlArgument){ FL_ARGUMENT_NULL };
  }
  fl_draft_drop_unused_buffers (draft);
}

gboolean
fl_guess_launch (FlDraft *draft, guint index, const FlSignature *signature,
                 const FlSignature *before, GError **error)
{
  FlLaunch *old = index < draft->work->launches->len ? fl_case_launch (draft->work, index) : NULL;
  g_autofree char *code = fl_code_blank (fl_case_main_source (draft->work)->text),
                  *body = fl_code_find_body (code, signature->name);
  Guess self = { draft, NULL, code, body };

  if (!fl_signature_check_usable (signature, error))
    return FALSE;
  if (old != NULL)
    forget_changed_buffers (draft, old, signature, before);
  self.launch = fl_case_add_launch (draft->work, signature->name);
  guess_sizes (&self, signature);
  if (old != NULL && before != NULL && old->dimensions == self.launch->dimensions) {
    memcpy (self.launch->global_size, old->global_size, sizeof old->global_size);
    memcpy (self.launch->local_size, old->local_size, sizeof old->local_size);
  }

  for (guint i = 0; i < signature->slots->len; i++) {
    const FlSlot *slot = fl_signature_slot (signature, i);
    g_autofree char *text = find_kept_argument (draft, old, before, slot);

    if (text == NULL)
      text = guess_argument (&self, slot, error);
    if (text == NULL || !fl_launch_parse_argument (self.launch, draft, text, error))
      return FALSE;
  }
  if (old != NULL)
    g_ptr_array_remove_index_fast (draft->work->launches, index);
  return TRUE;
}

static void
resize_argument (FlLaunch *launch, guint index, const FlSlot *slot, const FlBuffer *before,
                 guint64 width, guint64 height)
{
  const FlArgument *argument = fl_launch_argument (launch, index);
  void *place = launch->values->data + argument->value_offset;
  guint64 value;

  if (argument->kind != FL_ARGUMENT_VALUE || argument->type.channels != 1 ||
      fl_element_is_float (argument->type.element))
    return;
  value = fl_element_load (argument->type.element, place, 0);
  if (value == fl_buffer_cells (before))
    value = width * height;
  else if (value == before->height && is_named (slot, "(?i)^[hm]$|height|rows|^ny$"))
    value = height;
  else if (value == before->width)
    value = width;
  fl_element_store (argument->type.element, place, 0, value);
}

gboolean
fl_guess_resize (FlDraft *draft, const FlSignature *signature, const char *size, GError **error)
{
  FlLaunch *launch = fl_case_launch (draft->work, 0);
  guint width, height;
  FlBuffer before;

  if (!fl_size_parse (size, &width, &height, error))
    return FALSE;
  if (draft->work->launches->len > 1 || draft->work->buffers->len == 0 || launch->dimensions > 2)
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("A size applies only to a single launch in one or two dimensions."));
  before = *fl_case_buffer (draft->work, 0);
  for (guint i = 0; i < draft->work->buffers->len; i++) {
    FlBuffer *buffer = fl_case_buffer (draft->work, i);

    if (fl_buffer_cells (buffer) != fl_buffer_cells (&before))
      continue;
    if (!fl_check_buffer_size ((guint64) width * height * fl_buffer_cell_size (buffer), error))
      return FALSE;
    buffer->width = width;
    buffer->height = height;
  }
  for (guint i = 0; i < MIN (signature->slots->len, launch->arguments->len); i++)
    resize_argument (launch, i, fl_signature_slot (signature, i), &before, width, height);
  /* Not rounded up to whole groups: a kernel that tests no bounds would be blamed for that. */
  if (launch->dimensions == 2) {
    launch->global_size[0] = width;
    launch->global_size[1] = height;
  } else {
    launch->global_size[0] = launch->global_size[0] == fl_buffer_cells (&before)
                                 ? (guint64) width * height
                                 : launch->global_size[0] * height / MAX (before.height, 1);
  }
  return TRUE;
}
