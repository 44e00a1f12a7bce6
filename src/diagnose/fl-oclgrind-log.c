#include "fl-oclgrind-log.h"

#include "fl-code.h"
#include "fl-error.h"
#include "fl-text.h"

/* How each of Oclgrind's messages begins. */
static const struct {
  const char *start;
  FlVariation fault;
} kinds[] = {
  { "Work-group divergence", FL_FAULT_DIVERGENCE },
  { "Invalid read of size", FL_FAULT_OUTSIDE },
  { "Invalid write of size", FL_FAULT_OUTSIDE },
  { "Index (", FL_FAULT_OUTSIDE },
  { "Invalid memory ", FL_FAULT_OUTSIDE },
  { "Unaligned address", FL_FAULT_MISALIGNED },
  { "Read-write data race", FL_FAULT_RACE },
  { "Write-write data race", FL_FAULT_RACE },
  { "Work-item finished without waiting", FL_FAULT_RACE },
  { "Uninitialized ", FL_FAULT_UNWRITTEN },
  { "Controlflow depends on", FL_FAULT_UNWRITTEN },
  { "Instruction depends on", FL_FAULT_UNWRITTEN },
};

typedef struct {
  FlDefectLog *log;
  FlDefect *defect; /* Being read, or NULL. */
  FlAccess *access;
} Reader;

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

static void
describe_race (FlDefect *defect)
{
  const FlAccess *first = &defect->accesses[0];
  const FlAccess *second = &defect->accesses[1];

  defect->is_unawaited_copy = second->instruction == NULL;
  if (defect->is_unawaited_copy)
    return;
  defect->has_two_writers = first->writes == second->writes;
  if (memcmp (first->group, second->group, sizeof first->group) != 0)
    defect->fault = FL_FAULT_RACE_OF_GROUPS;
  fl_defect_order_accesses (defect);
}

static void
end_message (Reader *self)
{
  FlDefect *defect = g_steal_pointer (&self->defect);

  if (defect == NULL)
    return;
  if (defect->cause == FL_CAUSE_RACE)
    describe_race (defect);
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
    self->defect =
        fl_defect_new (strstr (line, "aligned") != NULL ? FL_FAULT_MISALIGNED : kinds[i].fault);
    self->defect->heading = fl_text_to_line (line);
    self->defect->space = read_space (line);
    read_number (line, "address 0x", 16, &self->defect->address);
    self->access = &self->defect->accesses[0];
  }
}

/* "At line 7 (column 12) of input.cl:" */
static void
read_place (FlAccess *access, const char *text)
{
  guint64 line = 0;
  guint64 column = 0;
  const char *rest = read_number (text, "At line ", 10, &line);

  rest = read_number (rest, "(column ", 10, &column);
  if (access->line > 0 || rest == NULL || !g_str_has_prefix (rest, ") of ") ||
      !g_str_has_suffix (rest, ":"))
    return;
  access->line = MIN (line, G_MAXINT);
  access->column = MIN (column, G_MAXINT);
  fl_text_take (&access->file,
                g_strndup (rest + strlen (") of "), strlen (rest) - strlen (") of :")));
}

/* "Only 3 out of 16 work-items executed barrier" */
static void
read_arrivals (FlDefect *defect, const char *text)
{
  guint64 arrived = 0;
  guint64 awaited = 0;
  const char *rest = read_number (text, "Only ", 10, &arrived);

  read_number (rest, "of ", 10, &awaited);
  defect->arrived = arrived;
  defect->awaited = awaited;
}

static gboolean
is_write (const char *heading, const char *instruction)
{
  if (fl_code_matches (heading, "Invalid write|Write-write") ||
      g_str_has_prefix (instruction, "  store "))
    return TRUE;
  return strstr (instruction, " call ") != NULL &&
         fl_code_matches (instruction, "vstore|write_image|atom");
}

static void
read_detail (Reader *self, const char *line)
{
  if (g_str_has_prefix (line, "Kernel:")) {
    fl_text_take (&self->defect->kernel, fl_text_to_line (line + strlen ("Kernel:")));
  } else if (g_str_has_prefix (line, "Only ")) {
    read_arrivals (self->defect, line);
  } else if (g_str_has_prefix (line, "At line ")) {
    read_place (self->access, line);
  } else if (g_str_has_prefix (line, "  ")) {
    /* The second such line is Oclgrind's idea of the source, which ignores #line. */
    if (self->access->instruction == NULL) {
      self->access->instruction = g_strdup (line);
      self->access->writes = is_write (self->defect->heading, line);
    }
  } else {
    if (g_str_has_prefix (line, "Second entity"))
      self->access = &self->defect->accesses[1];
    read_id (line, "Global(", self->access->item);
    read_id (line, "Group(", self->access->group);
    read_id (line, "Work-group: (", self->access->group);
  }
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

  g_ptr_array_sort (self.log->defects, fl_defects_compare);
  return self.log;
}

gboolean
fl_defect_log_may_hide_defects (const FlDefectLog *self)
{
  const FlDefect *first = self->defects->len > 0 ? g_ptr_array_index (self->defects, 0) : NULL;

  if (first == NULL)
    return fl_defect_log_has_failed (self) && !fl_defect_log_has_timed_out (self);
  return first->cause == FL_CAUSE_UNINITIALISED &&
         (self->is_cut_short || fl_defect_log_has_failed (self));
}
