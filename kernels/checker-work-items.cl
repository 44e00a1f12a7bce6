/* Part of the checker's code. It numbers the work-items, sets up the state of each, and can run
 * them in another order. */

FAULTLINE_INLINE size_t
faultline_count_local_items (void)
{
  return get_local_size (0) * get_local_size (1) * get_local_size (2);
}

FAULTLINE_INLINE size_t
faultline_number_local_item (void)
{
  return (get_local_id (2) * get_local_size (1) + get_local_id (1)) * get_local_size (0) +
         get_local_id (0);
}

FAULTLINE_INLINE size_t
faultline_number_global_item (void)
{
  size_t number = get_global_id (2) - get_global_offset (2);

  number = number * get_global_size (1) + get_global_id (1) - get_global_offset (1);
  return number * get_global_size (0) + get_global_id (0) - get_global_offset (0);
}

/* @settings is an FlCheckerSettings. Returns false if this work-item is to be left out, as then
 * all of its group are. */
FAULTLINE_INLINE bool
faultline_begin (faultline_state *state, __global uint *log, __global ulong *shadow,
                 __local ulong *local_shadow, __global uchar *marks, uint8 settings)
{
  size_t group = (get_group_id (2) * get_num_groups (1) + get_group_id (1)) * get_num_groups (0) +
                 get_group_id (0);
  faultline_state begun = {
    log,         shadow,      local_shadow, marks,       settings.s0,
    settings.s1, settings.s2, settings.s3,  settings.s4, as_float (settings.s5)
  };

  if (FAULTLINE_BY_GROUP) {
    begun.group_items = faultline_count_local_items ();
    begun.first_of_group = begun.items_before + 1 + group * begun.group_items;
    begun.item = begun.first_of_group + faultline_number_local_item ();
  } else {
    begun.group_items = 1;
    begun.item = begun.first_of_group = begun.items_before + 1 + faultline_number_global_item ();
  }
  begun.group = settings.s6 + group;
  if (!FAULTLINE_CHECKS && settings.s7 && !(marks[begun.item] & FAULTLINE_MARK_VARIED))
    begun.varied = 0;
  *state = begun;
  return FAULTLINE_CHECKS || !settings.s7 ||
         (marks[begun.first_of_group] & FAULTLINE_MARK_CHOSEN) != 0;
}

FAULTLINE_INLINE void
faultline_clear_local_shadow (faultline_state *state)
{
  for (uint i = state->item - state->first_of_group; i < FAULTLINE_LOCAL_SHADOW;
       i += state->group_items)
    state->local_shadow[i] = 0;
}

/* The first statements of a kernel. */
#define FAULTLINE_START(local_shadow)                                                              \
  if (!faultline_begin (faultline, faultline_records, faultline_shadow, local_shadow,              \
                        faultline_marks, faultline_settings))                                      \
    return;

#if FAULTLINE_LOCAL_SHADOW > 0
#define FAULTLINE_BEGIN                                                                            \
  __local ulong faultline_local_shadow[FAULTLINE_LOCAL_SHADOW];                                    \
  FAULTLINE_START (faultline_local_shadow)                                                         \
  faultline_clear_local_shadow (faultline);                                                        \
  barrier (CLK_LOCAL_MEM_FENCE);
#else
#define FAULTLINE_BEGIN FAULTLINE_START (0)
#endif

/* Runs the work-items in another order, by giving each the ids of another. */
FAULTLINE_INLINE size_t
faultline_reorder (const faultline_state *state, size_t id, size_t count)
{
  if (!(state->varied >> FAULTLINE_ORDER & 1))
    return id;
  id = (id + (state->turn / 2 * 0x9e3779b1u >> 8)) % count;
  return state->turn % 2 == 0 ? count - 1 - id : id;
}

FAULTLINE_INLINE size_t
faultline_get_group_id (const faultline_state *state, uint axis)
{
  return faultline_reorder (state, get_group_id (axis), get_num_groups (axis));
}

FAULTLINE_INLINE size_t
faultline_get_local_id (const faultline_state *state, uint axis)
{
  return faultline_reorder (state, get_local_id (axis), get_local_size (axis));
}

FAULTLINE_INLINE size_t
faultline_get_own_id (const faultline_state *state, uint axis)
{
  return faultline_get_group_id (state, axis) * get_local_size (axis) +
         faultline_get_local_id (state, axis);
}

FAULTLINE_INLINE size_t
faultline_get_global_id (const faultline_state *state, uint axis)
{
  return faultline_get_own_id (state, axis) + get_global_offset (axis);
}

FAULTLINE_INLINE size_t
faultline_get_local_linear_id (const faultline_state *state)
{
  size_t id =
      faultline_get_local_id (state, 2) * get_local_size (1) + faultline_get_local_id (state, 1);

  return id * get_local_size (0) + faultline_get_local_id (state, 0);
}

FAULTLINE_INLINE size_t
faultline_get_global_linear_id (const faultline_state *state)
{
  size_t id =
      faultline_get_own_id (state, 2) * get_global_size (1) + faultline_get_own_id (state, 1);

  return id * get_global_size (0) + faultline_get_own_id (state, 0);
}
