#include "fl-dry-state.h"

/* An offset beyond this is a negative index that has wrapped round. */
#define WRAPPED_BYTES 0x1p31

#define MOST_ACCESSES 40000
#define MOST_WRITERS_COMPARED 4

FlDryValue
fl_dry_value_new (FlRange range, FlOrigins origins)
{
  return (FlDryValue){ .lanes = { range, range, range, range }, .origins = origins };
}

FlDryValue
fl_dry_value_unknown (const FlNodeType *type, FlOrigins origins)
{
  if (type->class == FL_CLASS_NUMBER)
    return fl_dry_value_new (fl_range_convert (FL_RANGE_ANY, type->element), origins);
  return fl_dry_value_new (type->class == FL_CLASS_BOOL ? FL_RANGE_EITHER : FL_RANGE_ANY, origins);
}

FlDryValue
fl_dry_value_join (const FlDryValue *one, const FlDryValue *other)
{
  FlDryValue joined = one->memory != NULL ? *one : *other;

  for (guint i = 0; i < FL_DRY_LANES; i++)
    joined.lanes[i] = fl_range_join (one->lanes[i], other->lanes[i]);
  joined.origins = one->origins | other->origins;
  return joined;
}

FlDryValue
fl_dry_value_convert (FlDryValue value, const FlNodeType *from, const FlNodeType *to)
{
  gboolean was_pointer = fl_node_type_is_address (from);

  if (to->class != FL_CLASS_NUMBER && to->class != FL_CLASS_BOOL)
    return value;
  if (was_pointer && to->class == FL_CLASS_BOOL && value.memory != NULL)
    return fl_dry_value_new (fl_range_exactly (1), 0);
  if (was_pointer)
    return fl_dry_value_unknown (to, value.origins);
  if (to->class == FL_CLASS_BOOL)
    return fl_dry_value_new (fl_range_test (value.lanes[0]), value.origins);
  if (from->lanes <= 1)
    return fl_dry_value_new (fl_range_convert (value.lanes[0], to->element), value.origins);
  for (guint i = 0; i < FL_DRY_LANES; i++)
    value.lanes[i] = fl_range_convert (value.lanes[i], to->element);
  return value;
}

FlDryValue
fl_dry_value_advance (FlDryValue pointer, const FlDryValue *count, double size_bytes)
{
  FlRange bytes = fl_range_apply ("*", count->lanes[0], fl_range_exactly (size_bytes), TRUE);

  pointer.origins |= count->origins;
  if (pointer.whole_bytes > 0)
    pointer.part = pointer.part * 31 + g_double_hash (&bytes.low);
  else
    pointer.lanes[0] = fl_range_apply ("+", pointer.lanes[0], bytes, TRUE);
  return pointer;
}

FlDryMemory *
fl_dry_state_add_memory (FlDryState *self, const char *name, int argument, FlSpace space)
{
  FlDryMemory *memory = g_new0 (FlDryMemory, 1);

  memory->seen = (FlDryObject){ .name = name, .argument = argument, .space = space };
  memory->contents.range = FL_RANGE_ANY;
  g_ptr_array_add (self->run->objects, memory);
  return memory;
}

static void
note_extent (FlDryState *self, const FlDryValue *pointer, double size_bytes, gboolean writes)
{
  FlDryMemory *memory = pointer->memory;
  FlDryObject *seen = &memory->seen;
  FlRange offset = pointer->lanes[0];
  double end = offset.high + (pointer->whole_bytes > 0 ? pointer->whole_bytes : size_bytes);
  double *furthest = writes ? &seen->write_end : &seen->read_end;

  if (offset.high < 0 || offset.low >= WRAPPED_BYTES) {
    seen->is_underrun = TRUE;
    return;
  }
  if (end >= WRAPPED_BYTES) {
    seen->is_unbounded = TRUE;
    return;
  }
  if (end > fl_dry_object_get_end (seen))
    seen->end_origins = pointer->origins | self->conditions;
  *furthest = MAX (*furthest, end);
  if (memory->starting_item != self->run->n_items)
    seen->last_start = MAX (seen->last_start, offset.low);
  memory->starting_item = self->run->n_items;
}

static void
note_store (FlDryState *self, const FlDryValue *pointer, const FlDryValue *stored)
{
  FlDryMemory *memory = pointer->memory;

  if (!memory->is_stored)
    memory->stored = stored->lanes[0];
  for (guint i = 0; i < FL_DRY_LANES; i++)
    memory->stored = fl_range_join (memory->stored, stored->lanes[i]);
  memory->is_stored = TRUE;
  memory->stored_origins |= stored->origins;
  memory->seen.store_offsets |= pointer->origins;
  memory->seen.store_conditions |= self->conditions;
  self->is_busy |= memory->seen.space != FL_SPACE_PRIVATE;
  self->run->has_effect |= memory->seen.space == FL_SPACE_GLOBAL;
}

void
fl_dry_state_access_without_conflict (FlDryState *self, const FlNode *node,
                                      const FlDryValue *pointer, double size_bytes,
                                      const FlDryValue *stored)
{
  FlDryNode *site = fl_dry_run_node (self->run, node);
  FlDryMemory *memory = pointer->memory;

  if (memory == NULL)
    return;
  self->run->n_sites += site->object == NULL && memory->buffer != NULL;
  site->is_reached = TRUE;
  site->object = &memory->seen;
  site->offsets |= pointer->origins;
  site->conditions |= self->conditions;
  memory->seen.offsets |= pointer->origins;
  memory->seen.conditions |= self->conditions;
  note_extent (self, pointer, size_bytes, stored != NULL);
  if (stored != NULL)
    note_store (self, pointer, stored);
}

static gboolean
is_shared_and_written (const FlDryMemory *memory)
{
  if (memory->buffer != NULL)
    return memory->buffer->use != FL_USE_INPUT;
  return memory->seen.space == FL_SPACE_LOCAL;
}

void
fl_dry_state_access (FlDryState *self, const FlNode *node, const FlDryValue *pointer,
                     double size_bytes, const FlDryValue *stored)
{
  FlDryAccess access = { .memory = pointer->memory,
                         .offset = pointer->lanes[0].low,
                         .part = pointer->part,
                         .item = self->run->n_items,
                         .group = self->group,
                         .barriers = self->barriers,
                         .writes = stored != NULL,
                         .stored = stored != NULL ? stored->origins : 0 };

  fl_dry_state_access_without_conflict (self, node, pointer, size_bytes, stored);
  if (pointer->memory != NULL && is_shared_and_written (pointer->memory) && !self->is_unsure &&
      fl_range_is_exact (pointer->lanes[0]) && self->accesses->len < MOST_ACCESSES)
    g_array_append_val (self->accesses, access);
}

static gboolean
names_member (const char *field, const char *member)
{
  const char *dot = strrchr (field, '.');

  return g_str_equal (dot != NULL ? dot + 1 : field, member);
}

static FlDryValue
peek_field (const FlDryState *self, const FlDryValue *pointer, const FlNodeType *type)
{
  const FlDryMemory *memory = pointer->memory;

  for (guint i = 0; pointer->member != NULL && i < memory->layout->n_fields; i++) {
    const FlField *field = &memory->layout->fields[i];
    FlElement element = field->type.element;
    FlDryValue value;

    if (!names_member (field->name, pointer->member))
      continue;

    value = fl_dry_value_new (FL_RANGE_ANY,
                              fl_dry_run_input (self->run, memory->first_input + i)->origin);
    for (guint lane = 0; lane < FL_DRY_LANES; lane++) {
      guint64 bits = fl_element_load (element, memory->bytes + field->offset_bytes,
                                      MIN (lane, field->type.channels - 1));

      value.lanes[lane] = fl_range_exactly (fl_element_to_double (element, bits));
    }
    return value;
  }
  return fl_dry_value_unknown (type, memory->origin);
}

static FlRange
find_first_contents (const FlDryMemory *memory, FlRange offset, const FlNodeType *type)
{
  const FlBuffer *buffer = memory->buffer;
  FlRange rise;

  if (buffer->fields == NULL && buffer->element != type->element)
    return FL_RANGE_ANY;
  if (memory->contents.step == 0)
    return memory->contents.range;
  rise = fl_range_apply ("*", offset,
                         fl_range_exactly (memory->contents.step / fl_element_size (type->element)),
                         FALSE);
  return type->lanes == 1 ? fl_range_apply ("+", memory->contents.range, rise, FALSE)
                          : FL_RANGE_ANY;
}

FlDryValue
fl_dry_state_peek (const FlDryState *self, const FlDryValue *pointer, const FlNodeType *type)
{
  const FlDryMemory *memory = pointer->memory;
  FlOrigins origins = pointer->origins;
  FlRange range = FL_RANGE_ANY;

  if (memory == NULL)
    return fl_dry_value_unknown (type, origins);
  if (memory->layout != NULL)
    return type->class == FL_CLASS_RECORD ? *pointer : peek_field (self, pointer, type);
  origins |= memory->origin | memory->stored_origins;
  if (type->class != FL_CLASS_NUMBER)
    return fl_dry_value_unknown (type, origins);

  /* What other work-items have stored is not known, since few of them are followed. */
  if (memory->buffer != NULL && !memory->is_stored)
    range = find_first_contents (memory, pointer->lanes[0], type);
  else if (memory->is_stored && memory->seen.argument < 0 && memory->seen.space != FL_SPACE_LOCAL)
    range = memory->stored;
  return fl_dry_value_new (fl_range_convert (range, type->element), origins);
}

static guint64
get_scope (const FlDryAccess *access)
{
  return access->memory->seen.space == FL_SPACE_LOCAL ? access->group : 0;
}

static int
compare_places (gconstpointer first, gconstpointer second)
{
  const FlDryAccess *one = first;
  const FlDryAccess *other = second;

  if (one->offset != other->offset)
    return one->offset < other->offset ? -1 : 1;
  if (one->memory != other->memory)
    return (guintptr) one->memory < (guintptr) other->memory ? -1 : 1;
  if (get_scope (one) != get_scope (other))
    return get_scope (one) < get_scope (other) ? -1 : 1;
  return (one->part > other->part) - (one->part < other->part);
}

static gboolean
conflicts (const FlDryAccess *write, const FlDryAccess *other)
{
  gboolean is_same_group = write->group == other->group;
  FlOrigins varying = is_same_group ? FL_ORIGIN_ITEM : FL_ORIGIN_ITEM | FL_ORIGIN_GROUP;

  if (write->item == other->item || (is_same_group && write->barriers != other->barriers))
    return FALSE;
  return !other->writes || ((write->stored | other->stored) & varying) != 0;
}

static gboolean
has_conflict (const FlDryAccess *accesses, guint count)
{
  guint n_writers = 0;

  for (guint i = 0; i < count && n_writers < MOST_WRITERS_COMPARED; i++) {
    n_writers += accesses[i].writes;
    for (guint j = 0; accesses[i].writes && j < count; j++)
      if (conflicts (&accesses[i], &accesses[j]))
        return TRUE;
  }
  return FALSE;
}

void
fl_dry_state_find_conflicts (FlDryState *self)
{
  const FlDryAccess *accesses = (const FlDryAccess *) self->accesses->data;
  guint first = 0;

  g_array_sort (self->accesses, compare_places);
  for (guint i = 1; i <= self->accesses->len; i++) {
    if (i < self->accesses->len && compare_places (&accesses[first], &accesses[i]) == 0)
      continue;
    accesses[first].memory->seen.has_conflict |= has_conflict (accesses + first, i - first);
    first = i;
  }
}
