/* Part of the checker's code. It notes which barriers each work-item meets, so that the host can
 * tell whether all of a group met the same. */

FAULTLINE_INLINE void
faultline_arrive (faultline_state *state, uint site, uint fences)
{
  if (fences & CLK_LOCAL_MEM_FENCE)
    state->local_epoch = min (state->local_epoch + 1, FAULTLINE_LAST_EPOCH);
  if (fences & CLK_GLOBAL_MEM_FENCE)
    state->global_epoch = min (state->global_epoch + 1, FAULTLINE_LAST_EPOCH);
  state->n_barriers++;
  state->last_barrier = site;
  state->barriers_hash = (state->barriers_hash + site + 1) * 0x9e3779b1u;
}

/* Notes the outcome of a condition on which barriers depend. PoCL makes all work-items follow the
 * first there, so counting barriers would show nothing. It is never inlined, or the outcome might
 * be noted inside the branch that was forced. */
FAULTLINE_CALLED uint
faultline_follow (uint hash, uint outcome)
{
  return (hash + outcome + 1) * 0x9e3779b1u;
}

FAULTLINE_INLINE bool
faultline_differs_in_group (volatile __global uint *first, uint hash)
{
  uint own = hash << 1 | 1;
  uint known = *first != 0 ? *first : atomic_cmpxchg (first, 0, own);

  return known != 0 && known != own;
}

/* Fills in the group's FlGroupRecord. */
FAULTLINE_CALLED void
faultline_finish (faultline_state *state)
{
  volatile __global uint *record = state->log +
                                   FAULTLINE_N_SITES * FAULTLINE_N_FAULTS * FAULTLINE_RECORD_WORDS +
                                   (size_t) state->group * FAULTLINE_GROUP_WORDS;
  uint count = min (state->n_barriers, 0x3ffffu);

  if (record[0] < (count << 14 | state->last_barrier))
    atomic_max (record, count << 14 | state->last_barrier);
  if (record[1] < ~count)
    atomic_max (record + 1, ~count);
  atomic_add (record + 2, count);
  if (faultline_differs_in_group (record + 3, state->barriers_hash))
    record[5] = 1;
  if (faultline_differs_in_group (record + 4, state->path_hash))
    record[6] = 1;
}
