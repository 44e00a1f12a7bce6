#include "fl-beside.h"
#include "fl-lines.h"
#include "fl-parameter.h"
#include "fl-sim.h"

#include <glib/gi18n.h>
#include <math.h>

#define SPACES " \t\n\v\f"

typedef struct {
  FlDraft *draft;
  FlLaunch *launch;
  const char *rest;
  guint line;
  gboolean has_dump;
} Reader;

typedef struct {
  guint64 size_bytes;
  FlType type;
  const char *fill;
  char *range;
  gboolean noinit, null, dump, hex, read_only;
  gboolean write_only; /* It is accepted, and changes nothing. */
} Header;

static void
skip_blanks (Reader *self)
{
  for (;; self->rest++) {
    if (*self->rest == '#')
      self->rest += strcspn (self->rest, "\n");
    if (*self->rest == '\0' || strchr (SPACES, *self->rest) == NULL)
      return;
    self->line += *self->rest == '\n';
  }
}

/* Empty at the end of the file. */
static char *
take_until (Reader *self, const char *ends)
{
  gsize length;

  skip_blanks (self);
  length = strcspn (self->rest, ends);
  self->rest += length;
  return g_strchomp (g_strndup (self->rest - length, length));
}

/* The path may have spaces in it, if it stands alone on its line. Oclgrind looks for it in the
 * working directory; beside the file comes first here. */
static gboolean
read_program (Reader *self, GError **error)
{
  Reader ahead = *self;
  g_autofree char *line = take_until (&ahead, "#\n"), *word = take_until (self, "#" SPACES);
  g_autofree char *base = g_path_get_basename (word),
                  *from_here = g_canonicalize_filename (word, NULL);
  const char *candidates[] = { word, line, from_here, base };

  for (guint i = 0; i < G_N_ELEMENTS (candidates); i++) {
    g_autofree char *path = fl_beside_find (self->draft, candidates[i]);

    if (path == NULL || !g_file_test (path, G_FILE_TEST_IS_REGULAR))
      continue;
    if (candidates[i] == line)
      *self = ahead;
    return fl_beside_read_source (self->draft, candidates[i], error);
  }
  if (*word == '\0')
    return fl_fail (error, FL_ERROR_INPUT, _ ("The file is empty."));
  return fl_beside_read_source (self->draft, word, error);
}

static gboolean
read_three_sizes (Reader *self, const char *name, guint64 sizes[3], GError **error)
{
  for (guint i = 0; i < 3; i++) {
    g_autofree char *word = take_until (self, "#" SPACES);

    if (!fl_option_parse_count (name, word, 1, FL_MAX_WORK_ITEMS, &sizes[i], error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
read_sizes (Reader *self, GError **error)
{
  FlLaunch *launch = self->launch;

  if (!read_three_sizes (self, "global", launch->global_size, error) ||
      !read_three_sizes (self, "local", launch->local_size, error))
    return FALSE;
  launch->line = self->line;
  /* Oclgrind always launches in three dimensions, which only get_work_dim() can tell. */
  launch->dimensions = 3;
  if (strstr (fl_case_main_source (self->draft->work)->text, "get_work_dim") != NULL)
    return TRUE;
  for (guint last = 2; last > 0; last--) {
    if (launch->global_size[last] != 1 || launch->local_size[last] != 1)
      break;
    launch->local_size[last] = 0;
    launch->dimensions = last;
  }
  return TRUE;
}

static gboolean
read_option (char *word, Header *header, GError **error)
{
  const struct {
    const char *name;
    gboolean *flag;
  } flags[] = { { "noinit", &header->noinit }, { "null", &header->null },
                { "dump", &header->dump },     { "hex", &header->hex },
                { "ro", &header->read_only },  { "wo", &header->write_only } };

  for (guint i = 0; i < G_N_ELEMENTS (flags); i++) {
    if (fl_word_is (word, flags[i].name)) {
      *flags[i].flag = TRUE;
      return TRUE;
    }
  }
  if (g_ascii_strncasecmp (word, "size=", 5) == 0)
    return fl_option_parse_count ("size", word + 5, 1, G_MAXINT64, &header->size_bytes, error) &&
           fl_check_buffer_size (header->size_bytes, error);
  if (g_ascii_strncasecmp (word, "fill=", 5) == 0)
    header->fill = word + 5;
  else if (g_ascii_strncasecmp (word, "range=", 6) == 0)
    header->range = word + 6;
  else if (!fl_type_parse (word, &header->type, NULL))
    return fl_fail (error, FL_ERROR_INPUT, _ ("“%s” is not an option of an argument."), word);
  return TRUE;
}

static gboolean
read_header (char *text, const FlSlot *slot, Header *header, GError **error)
{
  char *word;

  while ((word = fl_next_word (&text)) != NULL)
    if (!read_option (word, header, error))
      return FALSE;
  if (header->type.channels == 0)
    header->type.element = slot->type.channels > 0 ? slot->type.element : FL_ELEMENT_UCHAR;
  header->type = (FlType){ .element = header->type.element, .channels = 1 };

  if (header->size_bytes == 0 && !header->null)
    return fl_fail (error, FL_ERROR_INPUT, _ ("The argument “%s” needs a size in bytes."),
                    slot->name);
  if (header->size_bytes % fl_element_size (header->type.element) != 0 &&
      slot->kind != FL_SLOT_LOCAL)
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("The size of “%s” is in bytes, and must be a multiple of %u."), slot->name,
                    fl_element_size (header->type.element));
  if ((header->fill != NULL) + (header->range != NULL) + header->noinit + header->null > 1)
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("An argument takes only one of fill, range, noinit and null."));
  return TRUE;
}

static gboolean
parse_value (const Header *header, const char *word, guint64 *bits, GError **error)
{
  FlElement element = header->type.element;
  gboolean bare_hex =
      header->hex && !fl_element_is_float (element) && g_ascii_strncasecmp (word, "0x", 2) != 0;
  g_autofree char *text = g_strconcat (bare_hex ? "0x" : "", word, NULL);

  return fl_element_parse (element, text, bits, error);
}

static gboolean
fill_range (const Header *header, void *values, gsize count, GError **error)
{
  FlElement element = header->type.element;
  g_auto (GStrv) parts = g_strsplit (header->range, ":", 4);
  gboolean is_float = fl_element_is_float (element);
  Header of_step = { .type.element = is_float ? element : FL_ELEMENT_LONG, .hex = header->hex };
  double slack = is_float ? 1e-5 * (double) count : 0;
  guint64 first = 0, step = 0, last = 0, bits;
  gboolean fills;
  double steps;

  if (g_strv_length (parts) != 3)
    return fl_fail (error, FL_ERROR_INPUT, _ ("A range is written FIRST:STEP:LAST."));
  if (!parse_value (header, parts[0], &first, error) ||
      !parse_value (header, parts[2], &last, error) ||
      !parse_value (&of_step, parts[1], &step, error))
    return FALSE;
  steps = (fl_element_to_double (element, last) - fl_element_to_double (element, first)) /
          fl_element_to_double (of_step.type.element, step);
  fills = floor (steps + slack) + 1 >= (double) count && steps < (double) count;
  if (!fills && !(first == last && count == 1))
    return fl_fail (error, FL_ERROR_INPUT,
                    ngettext ("The range does not give the %zu value that fills the argument.",
                              "The range does not give the %zu values that fill the argument.",
                              fl_plural (count)),
                    count);

  /* Oclgrind adds the step again and again, and so rounds at each one. */
  bits = first;
  for (gsize i = 0; i < count; i++) {
    fl_element_store (element, values, i, bits);
    bits = is_float ? fl_element_from_double (element, fl_element_to_double (element, bits) +
                                                           fl_element_to_double (element, step))
                    : bits + step;
  }
  return TRUE;
}

static gboolean
fill_constant (const Header *header, void *values, gsize count, GError **error)
{
  guint64 bits = 0;

  if (!parse_value (header, header->fill, &bits, error))
    return FALSE;
  for (gsize i = 0; i < count; i++)
    fl_element_store (header->type.element, values, i, bits);
  return TRUE;
}

static gboolean
read_list (Reader *self, const Header *header, const FlSlot *slot, void *values, gsize count,
           GError **error)
{
  for (gsize i = 0; i < count; i++) {
    g_autofree char *word = take_until (self, "<#" SPACES);
    guint64 bits = 0;

    if (*word == '\0')
      return fl_fail (error, FL_ERROR_INPUT,
                      ngettext ("The argument “%s” has %zu value, but its size asks for %zu.",
                                "The argument “%s” has %zu values, but its size asks for %zu.",
                                fl_plural (i)),
                      slot->name, i, count);
    if (!parse_value (header, word, &bits, error))
      return FALSE;
    fl_element_store (header->type.element, values, i, bits);
  }
  return TRUE;
}

static GBytes *
read_values (Reader *self, const Header *header, const FlSlot *slot, GError **error)
{
  gsize count = header->size_bytes / fl_element_size (header->type.element);
  g_autofree void *values = fl_try_allocate (header->size_bytes, error);
  gboolean is_read;

  if (values == NULL)
    return NULL;
  if (header->range != NULL)
    is_read = fill_range (header, values, count, error);
  else if (header->fill != NULL)
    is_read = fill_constant (header, values, count, error);
  else
    is_read = read_list (self, header, slot, values, count, error);
  return is_read ? g_bytes_new_take (g_steal_pointer (&values), header->size_bytes) : NULL;
}

static void
add_buffer (Reader *self, const Header *header, const FlSlot *slot, GBytes *contents)
{
  /* The kernel's own type is the truer one where the file lists only bits. */
  gboolean as_declared = !slot->is_struct && slot->type.channels > 0 &&
                         header->size_bytes % fl_type_size (slot->type) == 0 &&
                         (header->hex || slot->type.element == header->type.element);
  FlType type = as_declared ? slot->type : header->type;
  FlBuffer *buffer = fl_draft_add_buffer (self->draft, slot->name, type,
                                          header->size_bytes / fl_type_size (type), 1);

  fl_draft_get_buffer (self->draft, buffer)->line = self->line;
  fl_draft_get_recipe (self->draft, buffer, FL_PLANE_CONTENTS)->values = fl_bytes_ref (contents);
  if (header->dump)
    buffer->use = FL_USE_OUTPUT;
  else
    buffer->use = slot->read_only || header->read_only ? FL_USE_INPUT : FL_USE_SCRATCH;
  self->has_dump |= header->dump;
  fl_buffer_shape_like (buffer, self->launch);
  fl_launch_add_output (self->launch, self->draft->work->buffers->len - 1);
}

/* One short line can fill a large buffer, so the total is tested before any more is allocated. */
static gboolean
check_total (const Reader *self, const Header *header, GError **error)
{
  g_autofree char *limit = fl_format_bytes (FL_MAX_CASE_BYTES);

  return fl_case_get_size (self->draft->work) + header->size_bytes <= FL_MAX_CASE_BYTES ||
         fl_fail (error, FL_ERROR_INPUT,
                  _ ("The buffers together are larger than the limit of %s."), limit);
}

static gboolean
read_argument (Reader *self, const FlSlot *slot, GError **error)
{
  g_autofree char *text = take_until (self, ">\n");
  g_autoptr (GBytes) values = NULL;
  Header header = { 0 };

  if (text[0] != '<' || *self->rest != '>')
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("The argument “%s” should begin here, with a header such as <size=4>."),
                    slot->name);
  self->rest++;
  if (self->launch->arguments->len == FL_MAX_ARGUMENTS)
    return fl_fail (error, FL_ERROR_INPUT, _ ("A launch may have up to %d arguments."),
                    FL_MAX_ARGUMENTS);
  if (!read_header (text + 1, slot, &header, error))
    return FALSE;
  if (slot->kind == FL_SLOT_BUFFER && !header.null && !check_total (self, &header, error))
    return FALSE;
  if (slot->kind != FL_SLOT_LOCAL && !header.null && !header.noinit) {
    values = read_values (self, &header, slot, error);
    if (values == NULL)
      return FALSE;
  }

  if (header.null)
    g_array_append_val (self->launch->arguments, ((FlArgument){ FL_ARGUMENT_NULL }));
  else if (slot->kind == FL_SLOT_LOCAL)
    fl_launch_add_local (self->launch, header.size_bytes);
  else if (slot->kind == FL_SLOT_BUFFER)
    add_buffer (self, &header, slot, values);
  else if (values == NULL || header.size_bytes > FL_MAX_VALUE_BYTES)
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("The argument “%s” is passed by value, and needs one."), slot->name);
  else if (!slot->is_struct && fl_type_size (slot->type) == header.size_bytes)
    fl_launch_add_typed (self->launch, slot->type, g_bytes_get_data (values, NULL));
  else
    fl_launch_add_value (self->launch, g_bytes_get_data (values, NULL), header.size_bytes);
  return TRUE;
}

static gboolean
read_arguments (Reader *self, const FlSignature *signature, GError **error)
{
  for (guint i = 0; i < signature->slots->len; i++)
    if (!read_argument (self, fl_signature_slot (signature, i), error))
      return FALSE;
  skip_blanks (self);
  if (*self->rest != '\0')
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("The kernel “%s” has no more arguments, but the file goes on."),
                    signature->name);

  for (guint i = 0; !self->has_dump && i < self->draft->work->buffers->len; i++)
    if (fl_case_buffer (self->draft->work, i)->use == FL_USE_SCRATCH)
      fl_case_buffer (self->draft->work, i)->use = FL_USE_OUTPUT;
  return TRUE;
}

static gboolean
check_parameters (const FlSignature *signature, GError **error)
{
  if (!fl_signature_check_usable (signature, error))
    return FALSE;
  for (guint i = 0; i < signature->slots->len; i++) {
    const FlSlot *slot = fl_signature_slot (signature, i);

    if (!fl_slot_holds_data (slot))
      return fl_fail (error, FL_ERROR_UNSUPPORTED,
                      _ ("The argument “%s” is of type %s, which a .sim file cannot supply. Open "
                         "the kernel itself, or write a case."),
                      slot->name, slot->type_name);
  }
  return TRUE;
}

gboolean
fl_sim_parse (FlDraft *draft, const char *text, FlInspectFunc inspect, gpointer data,
              GError **error)
{
  Reader self = { .draft = draft, .rest = text, .line = 1 };
  g_autoptr (GPtrArray) signatures = NULL;
  g_autofree char *kernel = NULL;
  const FlSignature *signature;
  guint kernel_line;

  if (!read_program (&self, error))
    return fl_error_add_place (error, draft->path, self.line);
  kernel = take_until (&self, "#" SPACES);
  self.launch = fl_case_add_launch (draft->work, kernel);
  kernel_line = self.line;
  if (!read_sizes (&self, error))
    return fl_error_add_place (error, draft->path, self.line);
  signatures = inspect (draft, data, error);
  if (signatures == NULL)
    return FALSE;
  signature = fl_signatures_find (signatures, kernel, error);
  if (signature == NULL || !check_parameters (signature, error))
    return fl_error_add_place (error, draft->path, kernel_line);
  return read_arguments (&self, signature, error) ||
         fl_error_add_place (error, draft->path, self.line);
}
