#include "fl-defect.h"

#include "fl-code.h"
/* No guard is smaller. */
#define GUARDED_BYTES 16384

#define MAX_DEFECTS 64

FlDefect *
fl_defect_new (FlVariation fault)
{
  static const FlCause causes[FL_N_FAULTS] = {
    [FL_FAULT_OUTSIDE] = FL_CAUSE_OUT_OF_BOUNDS,
    [FL_FAULT_MISALIGNED] = FL_CAUSE_OUT_OF_BOUNDS,
    [FL_FAULT_RACE] = FL_CAUSE_RACE,
    [FL_FAULT_RACE_OF_GROUPS] = FL_CAUSE_RACE,
    [FL_FAULT_UNWRITTEN] = FL_CAUSE_UNINITIALISED,
    [FL_FAULT_UNSET] = FL_CAUSE_UNINITIALISED,
    [FL_FAULT_OVERFLOW] = FL_CAUSE_SIGNED_OVERFLOW,
    [FL_FAULT_DIVISION_BY_ZERO] = FL_CAUSE_DIVISION_BY_ZERO,
    [FL_FAULT_CONVERSION] = FL_CAUSE_CONVERSION,
    [FL_FAULT_UNSPECIFIED] = FL_CAUSE_IMPLEMENTATION_DEFINED,
    [FL_FAULT_BEYOND_24_BITS] = FL_CAUSE_IMPLEMENTATION_DEFINED,
    [FL_FAULT_IMAGE_FORMAT] = FL_CAUSE_IMAGE_ACCESS,
    [FL_FAULT_SAMPLER] = FL_CAUSE_IMAGE_ACCESS,
    [FL_FAULT_DIVERGENCE] = FL_CAUSE_BARRIER_DIVERGENCE,
  };
  FlDefect *self = g_new (FlDefect, 1);

  *self = (FlDefect){ .fault = fault, .cause = causes[fault], .count = 1 };
  return self;
}

void
fl_defect_free (FlDefect *self)
{
  for (guint i = 0; i < G_N_ELEMENTS (self->accesses); i++) {
    g_free (self->accesses[i].file);
    g_free (self->accesses[i].instruction);
  }
  g_strfreev (self->guesses);
  g_free (self->heading);
  g_free (self->kernel);
  g_free (self->target.name);
  g_free (self);
}

void
fl_defect_order_accesses (FlDefect *self)
{
  FlAccess first = self->accesses[0];
  FlAccess second = self->accesses[1];

  if (first.writes && (!second.writes || second.line < first.line)) {
    self->accesses[0] = second;
    self->accesses[1] = first;
  }
}

static gboolean
is_alike (const FlDefect *one, const FlDefect *other)
{
  const FlAccess *first = &one->accesses[0];
  const FlAccess *second = &other->accesses[0];

  if (one->cause != other->cause || one->weight != other->weight || first->line != second->line ||
      g_strcmp0 (first->file, second->file) != 0)
    return FALSE;
  if (one->target.name != NULL && g_strcmp0 (one->target.name, other->target.name) != 0)
    return FALSE;
  if (one->cause == FL_CAUSE_RACE)
    return one->accesses[1].line == other->accesses[1].line;
  /* An inner subscript may also lead outside the whole. */
  if (one->target.kind == FL_TARGET_INNER_ELEMENT || other->target.kind == FL_TARGET_INNER_ELEMENT)
    return one->fault == other->fault;
  return one->fault == other->fault && first->writes == second->writes;
}

/* Work-groups run on several threads, so the first report is not the same one each time. This picks
 * one by a fixed order. A race between groups comes first, since no barrier can cure it. */
static gboolean
tells_more (const FlDefect *one, const FlDefect *other)
{
  if (one->fault != other->fault)
    return one->fault == FL_FAULT_RACE_OF_GROUPS;
  if ((one->space == FL_SPACE_NONE) != (other->space == FL_SPACE_NONE))
    return other->space == FL_SPACE_NONE;
  if (one->accesses[0].writes != other->accesses[0].writes)
    return !one->accesses[0].writes;
  if (one->accesses[0].lacks_item != other->accesses[0].lacks_item)
    return other->accesses[0].lacks_item;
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

/* Frees the one that tells less, and returns the other. */
static FlDefect *
merge (FlDefect *known, FlDefect *added)
{
  FlDefect *kept = tells_more (added, known) ? added : known;
  FlDefect *dropped = kept == added ? known : added;

  kept->count += dropped->count;
  kept->has_two_writers |= dropped->has_two_writers;
  fl_defect_free (dropped);
  return kept;
}

void
fl_defects_add (GPtrArray *defects, FlDefect *defect)
{
  for (guint i = 0; i < defects->len; i++)
    if (is_alike (g_ptr_array_index (defects, i), defect)) {
      g_ptr_array_index (defects, i) = merge (g_ptr_array_index (defects, i), defect);
      return;
    }

  /* A flood of one kind must not hide another. */
  if (defects->len < MAX_DEFECTS ||
      (defect->weight == FL_DEFECT_COUNTS &&
       !(fl_defects_list_causes (defects) & FL_CAUSES (defect->cause))))
    g_ptr_array_add (defects, defect);
  else
    fl_defect_free (defect);
}

FlCauses
fl_defects_list_causes (GPtrArray *defects)
{
  FlCauses causes = 0;

  for (guint i = 0; i < defects->len; i++) {
    const FlDefect *defect = g_ptr_array_index (defects, i);

    if (defect->weight == FL_DEFECT_COUNTS)
      causes |= FL_CAUSES (defect->cause);
  }
  return causes;
}

int
fl_defects_compare (gconstpointer first, gconstpointer second)
{
  const FlDefect *one = *(FlDefect *const *) first;
  const FlDefect *other = *(FlDefect *const *) second;

  if (one->weight != other->weight)
    return (int) one->weight - (int) other->weight;
  if (one->cause != other->cause)
    return (int) one->cause - (int) other->cause;
  if (one->cause == FL_CAUSE_RACE && one->accesses[0].writes != other->accesses[0].writes)
    return one->accesses[0].writes - other->accesses[0].writes;
  return (int) one->accesses[0].line - (int) other->accesses[0].line;
}

gboolean
fl_defect_stays_in_guards (const FlDefect *defect)
{
  const FlTarget *target = &defect->target;
  gint64 beyond = target->offset_bytes < 0
                      ? -target->offset_bytes
                      : target->offset_bytes - (gint64) (target->size[0] * target->element_bytes);

  return defect->cause == FL_CAUSE_OUT_OF_BOUNDS && defect->space == FL_SPACE_GLOBAL &&
         beyond < GUARDED_BYTES && (guint64) defect->count * defect->size_bytes <= GUARDED_BYTES;
}

guint
fl_access_find_text_line (const FlAccess *self, const char *source)
{
  guint position = 0;

  if (source != NULL && self->file != NULL)
    position = fl_code_find_position (source, self->file, self->line);
  if (position != 0 || !self->in_main_source)
    return position;
  /* A source that was cut for a report keeps its old numbers. */
  if (source != NULL)
    position = fl_code_find_position (source, NULL, self->line);
  return position != 0 ? position : self->line;
}
