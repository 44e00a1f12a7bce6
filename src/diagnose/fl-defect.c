#include "fl-defect.h"

#include "fl-error.h"
#include "fl-text.h"

#define MAX_DEFECTS 64

/* How each of Oclgrind's messages begins. */
static const struct {
  const char *start;
  FlCause cause;
} kinds[] = {
  { "Work-group divergence", FL_CAUSE_BARRIER_DIVERGENCE },
  { "Invalid read of size", FL_CAUSE_OUT_OF_BOUNDS },
  { "Invalid write of size", FL_CAUSE_OUT_OF_BOUNDS },
  { "Index (", FL_CAUSE_OUT_OF_BOUNDS },
  { "Invalid memory ", FL_CAUSE_OUT_OF_BOUNDS },
  { "Unaligned address", FL_CAUSE_OUT_OF_BOUNDS },
  { "Read-write data race", FL_CAUSE_RACE },
  { "Write-write data race", FL_CAUSE_RACE },
  { "Work-item finished without waiting", FL_CAUSE_RACE },
  { "Uninitialized ", FL_CAUSE_UNINITIALISED },
  { "Controlflow depends on", FL_CAUSE_UNINITIALISED },
  { "Instruction depends on", FL_CAUSE_UNINITIALISED },
};

typedef struct {
  FlDefectLog *log;
  FlDefect *defect; /* Being read, or NULL. */
  FlAccess *access;
} Reader;

void
fl_defect_free (FlDefect *self)
{
  for (guint i = 0; i < G_N_ELEMENTS (self->accesses); i++) {
    g_free (self->accesses[i].file);
    g_free (self->accesses[i].instruction);
  }
  g_free (self->heading);
  g_free (self->kernel);
  g_free (self->wrong_function);
  g_free (self->target.name);
  g_free (self);
}

void
fl_defect_log_free (FlDefectLog *self)
{
  g_ptr_array_unref (self->defects);
  g_free (self->fatal_error);
  g_clear_error (&self->error);
  g_free (self);
}

gboolean
fl_defect_log_has_failed (const FlDefectLog *self)
{
  return self->fatal_error != NULL || self->error != NULL;
}

gboolean
fl_defect_log_has_timed_out (const FlDefectLog *self)
{
  return g_error_matches (self->error, FL_ERROR, FL_ERROR_TIMEOUT);
}

/* The number after @label, and the place after it; NULL if there is no such label. */
static const char *
read_number (const char *line, const char *label, guint base, guint64 *number)
{
  const char *found = line != NULL ? strstr (line, label) : NULL;
  char *end = NULL;

  if (found == NULL)
    return NULL;
  *number = g_ascii_strtoull (found + strlen (label), &end, base);
  return found + (end - found);
}

static void
read_id (const char *line, const char *label, guint64 id[3])
{
  for (guint i = 0; i < 3; i++)
    line = read_number (line, i == 0 ? label : ",", 10, &id[i]);
}

static gboolean
is_access_fault (const FlDefect *defect)
{
  return defect->cause == FL_CAUSE_OUT_OF_BOUNDS || defect->cause == FL_CAUSE_IMAGE_ACCESS;
}

static gboolean
is_alike (const FlDefect *one, const FlDefect *other)
{
  return one->cause == other->cause && one->accesses[0].line == other->accesses[0].line &&
         one->accesses[1].line == other->accesses[1].line &&
         g_strcmp0 (one->accesses[0].file, other->accesses[0].file) == 0 &&
         (!is_access_fault (one) || one->accesses[0].writes == other->accesses[0].writes);
}

/* Work-groups run on several threads, so the first message is not the same one each time. */
static gboolean
tells_more (const FlDefect *one, const FlDefect *other)
{
  if ((one->space == FL_SPACE_NONE) != (other->space == FL_SPACE_NONE))
    return other->space == FL_SPACE_NONE;
  if (one->accesses[0].writes != other->accesses[0].writes)
    return !one->accesses[0].writes;
  for (guint axis = 3; axis-- > 0;)
    if (one->accesses[0].item[axis] != other->accesses[0].item[axis])
      return one->accesses[0].item[axis] < other->accesses[0].item[axis];
  return FALSE;
}

GPtrArray *
fl_defects_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) fl_defect_free);
}

void
fl_defects_add (GPtrArray *defects, FlDefect *defect)
{
  for (guint i = 0; i < defects->len; i++) {
    FlDefect *known = g_ptr_array_index (defects, i);

    if (!is_alike (known, defect))
      continue;
    known->count++;
    if (tells_more (defect, known)) {
      defect->count = known->count;
      g_ptr_array_index (defects, i) = defect;
      fl_defect_free (known);
    } else {
      fl_defect_free (defect);
    }
    return;
  }
  if (defects->len < MAX_DEFECTS)
    g_ptr_array_add (defects, defect);
  else
    fl_defect_free (defect);
}

static void
end_message (Reader *self)
{
  FlDefect *defect = g_steal_pointer (&self->defect);

  if (defect == NULL)
    return;
  if (defect->cause == FL_CAUSE_RACE && defect->accesses[1].instruction != NULL &&
      defect->accesses[0].writes &&
      (!defect->accesses[1].writes || defect->accesses[1].line < defect->accesses[0].line)) {
    FlAccess write = defect->accesses[0];

    defect->accesses[0] = defect->accesses[1];
    defect->accesses[1] = write;
  }
  fl_defects_add (self->log->defects, defect);
}

static FlSpace
read_space (const char *line)
{
  if (strstr (line, " local memory") != NULL)
    return FL_SPACE_LOCAL;
  if (strstr (line, " private memory") != NULL)
    return FL_SPACE_PRIVATE;
  return strstr (line, " memory address") != NULL ? FL_SPACE_GLOBAL : FL_SPACE_NONE;
}

static void
begin_message (Reader *self, const char *line)
{
  end_message (self);
  self->log->is_cut_short |= strstr (line, "suppressing further errors") != NULL;
  if (g_str_has_prefix (line, "OCLGRIND FATAL ERROR") && self->log->fatal_error == NULL)
    self->log->fatal_error = g_strdup ("");

  for (guint i = 0; i < G_N_ELEMENTS (kinds) && self->defect == NULL; i++) {
    if (!g_str_has_prefix (line, kinds[i].start))
      continue;
    self->defect = g_new (FlDefect, 1);
    *self->defect = (FlDefect){ .cause = kinds[i].cause,
                                .heading = fl_text_to_line (line),
                                .space = read_space (line),
                                .count = 1 };
    read_number (line, "address 0x", 16, &self->defect->address);
    self->access = &self->defect->accesses[0];
  }
}

static void
read_detail (Reader *self, const char *line)
{
  FlAccess *access = self->access;
  guint64 first = 0, second = 0;
  const char *rest;

  if (g_str_has_prefix (line, "Kernel:")) {
    fl_text_take (&self->defect->kernel, fl_text_to_line (line + strlen ("Kernel:")));
  } else if (g_str_has_prefix (line, "Only ")) {
    read_number (read_number (line, "Only ", 10, &first), "of ", 10, &second);
    self->defect->arrived = first;
    self->defect->awaited = second;
  } else if (g_str_has_prefix (line, "At line ")) {
    rest = read_number (read_number (line, "At line ", 10, &first), "(column ", 10, &second);
    if (access->line == 0 && rest != NULL && g_str_has_prefix (rest, ") of ") &&
        g_str_has_suffix (rest, ":")) {
      access->line = MIN (first, G_MAXINT);
      access->column = MIN (second, G_MAXINT);
      fl_text_take (&access->file,
                    g_strndup (rest + strlen (") of "), strlen (rest) - strlen (") of :")));
    }
  } else if (g_str_has_prefix (line, "  ")) {
    /* The second such line is Oclgrind's idea of the source, which ignores #line. */
    if (access->instruction == NULL) {
      access->instruction = g_strdup (line);
      access->writes =
          g_str_has_prefix (line, "  store ") || strstr (self->defect->heading, "Invalid write") ||
          strstr (self->defect->heading, "Write-write") ||
          (strstr (line, " call ") &&
           (strstr (line, "vstore") || strstr (line, "write_image") || strstr (line, "atom")));
    }
  } else {
    if (g_str_has_prefix (line, "Second entity"))
      access = self->access = &self->defect->accesses[1];
    read_id (line, "Global(", access->item);
    read_id (line, "Group(", access->group);
    read_id (line, "Work-group: (", access->group);
  }
}

/* An index that was never set explains the stray access that it leads to. */
static void
blame_unset_indices (GPtrArray *defects)
{
  for (guint i = 0; i < defects->len; i++) {
    const FlDefect *unset = g_ptr_array_index (defects, i);
    gboolean alone = TRUE;

    for (guint j = 0; j < defects->len; j++)
      alone &= ((FlDefect *) g_ptr_array_index (defects, j))->cause != FL_CAUSE_OUT_OF_BOUNDS ||
               ((FlDefect *) g_ptr_array_index (defects, j))->accesses[0].line ==
                   unset->accesses[0].line;
    if (!alone || !g_str_has_prefix (unset->heading, "Uninitialized address"))
      continue;
    for (guint j = defects->len; j-- > 0;)
      if (((FlDefect *) g_ptr_array_index (defects, j))->cause == FL_CAUSE_OUT_OF_BOUNDS)
        g_ptr_array_remove_index (defects, j);
    return;
  }
}

int
fl_defects_compare (gconstpointer first, gconstpointer second)
{
  const FlDefect *one = *(FlDefect *const *) first, *other = *(FlDefect *const *) second;

  if (one->cause != other->cause)
    return (int) one->cause - (int) other->cause;
  if (one->cause == FL_CAUSE_RACE && one->accesses[0].writes != other->accesses[0].writes)
    return one->accesses[0].writes - other->accesses[0].writes;
  return (int) one->accesses[0].line - (int) other->accesses[0].line;
}

FlDefectLog *
fl_defect_log_parse (const char *log)
{
  g_autofree char *text = g_utf8_make_valid (log, -1);
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  Reader self = { .log = g_new0 (FlDefectLog, 1) };

  self.log->defects = fl_defects_new ();
  for (char **line = lines; *line != NULL; line++) {
    if (self.log->fatal_error != NULL && *self.log->fatal_error == '\0')
      fl_text_take (&self.log->fatal_error, fl_text_to_line (*line));
    if (**line != '\t' && **line != '\0')
      begin_message (&self, *line);
    else if (**line == '\t' && self.defect != NULL)
      read_detail (&self, *line + 1);
  }
  end_message (&self);
  blame_unset_indices (self.log->defects);
  g_ptr_array_sort (self.log->defects, fl_defects_compare);
  return self.log;
}
