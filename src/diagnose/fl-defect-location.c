#include "fl-defect-location.h"

#include "fl-code.h"
#include "fl-tokens.h"

/* An address is a buffer's number and an offset, which borrows from the number when negative. */
#define OFFSET_BITS 48
#define PRIVATE_OFFSET_BITS 32

static gboolean
is_in_source (const FlAccess *access, const FlSource *source)
{
  g_autofree char *name = fl_code_name_file (source->name);

  /* The second is Oclgrind's own name for a source without a #line directive. */
  return access->line > 0 &&
         (g_strcmp0 (access->file, name) == 0 || g_strcmp0 (access->file, "input.cl") == 0);
}

/* Returns NULL if no source has that line. */
static char *
find_line (const FlAccess *access, const FlCase *work)
{
  g_autoptr (GPtrArray) sources = fl_case_list_sources (work);
  char *line = NULL;

  for (guint i = 0; i < sources->len && line == NULL; i++) {
    const FlSource *source = g_ptr_array_index (sources, i);
    const char *file = is_in_source (access, source) ? NULL : access->file;

    line = fl_code_find_line (source->text, file, source->name, access->line);
  }
  return line;
}

/* The tokens of an access's line. It owns all. */
typedef struct {
  char *text;
  GArray *array;
  FlTokens tokens; /* There are none if the line cannot be found. */
  guint at;        /* The one at the access's column. */
} Line;

static void
line_clear (Line *self)
{
  g_free (self->text);
  g_clear_pointer (&self->array, g_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Line, line_clear)

static Line
read_line (const FlAccess *access, const FlCase *work)
{
  Line line = { .text = find_line (access, work) };

  if (line.text != NULL && access->column > 0)
    line.array = fl_tokens_read (line.text, NULL, NULL);
  if (line.array != NULL) {
    line.tokens = fl_tokens_of (line.text, line.array);
    line.at = fl_tokens_find (&line.tokens, access->column - 1);
  }
  return line;
}

/* The token after the subscripts that follow the one at @name. */
static guint
skip_subscripts (const FlTokens *tokens, guint name, guint *n_subscripts)
{
  guint next = name + 1;

  for (*n_subscripts = 0; fl_tokens_is (tokens, next, "["); ++*n_subscripts)
    next = fl_tokens_find_closing (tokens, next) + 1;
  return next;
}

/* A load's column is at the array's name, and a store's at the operator after its subscripts. */
static char *
find_array (const FlAccess *access, const FlCase *work, guint *n_subscripts)
{
  g_auto (Line) line = read_line (access, work);

  for (guint name = 0; name <= line.at && name < line.tokens.count; name++) {
    guint end = skip_subscripts (&line.tokens, name, n_subscripts);

    if (fl_tokens_is (&line.tokens, end, "."))
      end += 2;
    if (*n_subscripts > 0 && (name == line.at || end == line.at))
      return fl_tokens_dup_spelling (&line.tokens, name);
  }
  return NULL;
}

/* Of a scalar type of LLVM's, such as "i32"; 0 if it is of another kind. */
static guint
measure_scalar (const char *type)
{
  switch (*type) {
  case 'i':
    return MIN (g_ascii_strtoull (type + 1, NULL, 10), 64) / 8;
  case 'h':
    return 2;
  case 'f':
    return 4;
  case 'd':
    return 8;
  default:
    return 0;
  }
}

/* In bytes, from an instruction such as "store <4 x float> …"; 0 if it is of another kind. */
static guint
measure_access (const FlAccess *access)
{
  g_autofree char *type = NULL;
  guint64 lanes;

  if (access->instruction != NULL)
    type =
        fl_code_find (access->instruction, "\\b(?:load|store) (?:volatile )?(<\\d+ x \\w+|\\w+)");
  if (type == NULL)
    return 0;
  if (*type != '<')
    return measure_scalar (type);
  lanes = g_ascii_strtoull (type + 1, NULL, 10);
  if (lanes == 3)
    lanes = 4;
  return CLAMP (lanes, 1, 16) * measure_scalar (strrchr (type, ' ') + 1);
}

/* The parameter through which that kernel gets the whole of that buffer, or NULL. */
static const FlSlot *
find_slot (const FlCheckedRun *run, const char *kernel, guint buffer)
{
  for (guint i = 0; run->signatures != NULL && i < run->work->launches->len; i++) {
    const FlLaunch *launch = fl_case_launch (run->work, i);
    const FlSignature *signature;

    if (g_strcmp0 (launch->kernel, kernel) != 0)
      continue;
    signature = fl_signatures_find_in_program (run->signatures, launch->program, kernel, NULL);
    if (signature == NULL || !signature->described)
      continue;
    for (guint j = 0; j < MIN (launch->arguments->len, signature->slots->len); j++) {
      const FlArgument *argument = fl_launch_argument (launch, j);

      if (fl_argument_is_buffer (argument) && argument->buffer == buffer &&
          argument->part_offset == 0)
        return fl_signature_slot (signature, j);
    }
  }
  return NULL;
}

static gint64
divide_down (gint64 offset, guint size)
{
  return (offset - (offset < 0 ? (gint64) size - 1 : 0)) / size;
}

static gboolean
is_outside (const FlDefect *defect)
{
  return g_str_has_prefix (defect->heading, "Invalid");
}

static gboolean
is_image_call (const FlAccess *access)
{
  return access->instruction != NULL && fl_code_matches (access->instruction, "@\\w+_image");
}

/* Coordinates outside an image cannot be told from an address, since rows follow each other. */
static void
locate_in_image (FlDefect *defect, const FlBuffer *image, gint64 offset)
{
  FlTarget *target = &defect->target;
  guint64 pixel = offset / fl_buffer_cell_size (image);
  guint64 region[3];

  target->kind = FL_TARGET_IMAGE;
  if (is_outside (defect) || offset < 0)
    return;
  fl_buffer_get_image_region (image, region);
  target->kind = FL_TARGET_PIXEL;
  target->dimensions = fl_image_types[image->image.type].dimensions;
  target->index[0] = (gint64) (pixel % image->width);
  target->index[1] = (gint64) (pixel / image->width % region[1]);
  target->index[2] = (gint64) (pixel / image->width / region[1]);
}

static void
locate_in_argument (FlDefect *defect, const FlCheckedRun *run, guint index, gint64 offset)
{
  const FlBuffer *buffer = fl_case_buffer (run->work, index);
  const FlSlot *slot = find_slot (run, defect->kernel, index);
  FlTarget *target = &defect->target;
  guint size = fl_buffer_cell_size (buffer);

  target->name = g_strdup (slot != NULL ? slot->name : buffer->name);
  if (fl_buffer_is_image (buffer) && is_image_call (&defect->accesses[0])) {
    locate_in_image (defect, buffer, offset);
    return;
  }
  if (slot != NULL && slot->type.channels > 0)
    size = fl_type_size (slot->type);
  target->kind = FL_TARGET_ELEMENT;
  target->dimensions = 1;
  target->index[0] = divide_down (offset, size);
  if (is_outside (defect))
    target->size[0] = fl_buffer_size (buffer) / size;
}

/* The image is the first argument of the call at the access's column. */
static void
locate_image_in_source (FlDefect *defect, const FlCase *work)
{
  g_auto (Line) line = read_line (&defect->accesses[0], work);

  if (!fl_tokens_is (&line.tokens, line.at + 1, "(") ||
      !fl_tokens_is (&line.tokens, line.at + 3, ","))
    return;
  defect->target.name = fl_tokens_dup_spelling (&line.tokens, line.at + 2);
  defect->target.kind = FL_TARGET_IMAGE;
}

static void
locate_in_source (FlDefect *defect, const FlCase *work, gint64 offset)
{
  FlTarget *target = &defect->target;
  guint size = measure_access (&defect->accesses[0]);
  guint n_subscripts = 0;

  target->name = find_array (&defect->accesses[0], work, &n_subscripts);
  if (target->name == NULL)
    return;
  if (size == 0 || defect->space == FL_SPACE_NONE) {
    target->kind = FL_TARGET_VARIABLE;
    return;
  }
  target->dimensions = 1;
  target->kind = n_subscripts == 1 ? FL_TARGET_ELEMENT : FL_TARGET_FLAT_ELEMENT;
  target->index[0] = divide_down (offset, size);
}

static void
locate_target (FlDefect *defect, const FlCheckedRun *run)
{
  guint bits = defect->space == FL_SPACE_PRIVATE ? PRIVATE_OFFSET_BITS : OFFSET_BITS;
  guint64 base = (defect->address + ((guint64) 1 << (bits - 1))) >> bits << bits;
  gint64 offset = (gint64) (defect->address - base);
  gboolean may_be_argument = defect->space == FL_SPACE_GLOBAL && base != 0;

  for (guint i = 0; may_be_argument && i < run->work->buffers->len; i++)
    if (run->addresses[i] == base) {
      locate_in_argument (defect, run, i, offset);
      return;
    }
  if (is_image_call (&defect->accesses[0]))
    locate_image_in_source (defect, run->work);
  else
    locate_in_source (defect, run->work, offset);
}

static guint
count_dimensions (const FlDefect *defect, const FlCase *work)
{
  guint dimensions = 1;

  for (guint i = 0; i < work->launches->len; i++)
    if (g_strcmp0 (fl_case_launch (work, i)->kernel, defect->kernel) == 0)
      dimensions = MAX (dimensions, fl_case_launch (work, i)->dimensions);
  return dimensions;
}

void
fl_defects_locate (GPtrArray *defects, const FlCheckedRun *run)
{
  for (guint i = 0; i < defects->len; i++) {
    FlDefect *defect = g_ptr_array_index (defects, i);

    for (guint side = 0; side < G_N_ELEMENTS (defect->accesses); side++)
      defect->accesses[side].in_main_source =
          is_in_source (&defect->accesses[side], fl_case_main_source (run->work));
    defect->dimensions = MAX (defect->dimensions, count_dimensions (defect, run->work));
    locate_target (defect, run);
  }
}
