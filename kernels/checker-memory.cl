/* Part of the checker's code. It checks that accesses to memory are in bounds, do not race, and
 * read only what was written.
 *
 * A shadow has an entry for the last writer of each granule, and if the object is also read, one
 * for a reader. An entry holds the work-item, site, manner and barrier epoch. */

/* Manners of access. */
#define FAULTLINE_PLAIN 0u
#define FAULTLINE_ATOMIC 1u
#define FAULTLINE_UNCHANGED 2u /* A write of the value that was there. */
#define FAULTLINE_SEVERAL 2u   /* A read by more work-items than the entry names. */
#define FAULTLINE_UPDATE 3u    /* An atomic write, which is kept in the reader's entry. */

/* All but the object and the offset is constant at a site. */
typedef struct {
  uint site;
  uint size;
  uint alignment;
  uint lanes; /* A bit for each lane that is touched; 0 for a struct. */
  uint lane_shift;
  uint object;
  ulong offset;
} faultline_access;

FAULTLINE_INLINE ulong
faultline_distance (const faultline_state *state, size_t address, uint object)
{
  size_t start = state->base[object];
  size_t size = faultline_objects[object][0];

  if (address - start < size)
    return 0;
  return address < start ? start - address : address - start - size + 1;
}

/* For a pointer that may come from several objects. */
FAULTLINE_INLINE uint
faultline_nearer (const faultline_state *state, size_t address, uint one, uint other)
{
  return faultline_distance (state, address, other) < faultline_distance (state, address, one)
             ? other
             : one;
}

FAULTLINE_INLINE faultline_access
faultline_locate (const faultline_state *state, size_t address, uint object, uint site, uint size,
                  uint alignment, uint lanes, uint lane_shift)
{
  faultline_access access = { site, size, alignment, lanes, lane_shift, object };

  access.offset = (ptrdiff_t) (address - state->base[object]);
  return access;
}

FAULTLINE_INLINE long
faultline_check_index (faultline_state *state, uint site, long index, uint length)
{
  if ((ulong) index >= length)
    faultline_report (state, site, FAULTLINE_OUTSIDE, 0, index, length, 0);
  return index;
}

FAULTLINE_INLINE bool
faultline_has (uint object, uint flag)
{
  return FAULTLINE_CHECKS && (faultline_objects[object][3] & flag) != 0;
}

FAULTLINE_INLINE size_t
faultline_find_entry (uint object, ulong offset)
{
  size_t granule = offset >> faultline_objects[object][2];

  return faultline_objects[object][1] + (granule << faultline_has (object, FAULTLINE_HAS_READERS));
}

FAULTLINE_INLINE ulong
faultline_get_entry (const faultline_state *state, uint object, size_t index)
{
  return faultline_has (object, FAULTLINE_IS_LOCAL) ? state->local_shadow[index]
                                                    : state->shadow[index];
}

#ifdef FAULTLINE_WATCHES_CHECKED
/* The writer is that of the first lane which is touched. */
FAULTLINE_CALLED void
faultline_note_access (faultline_state *state, faultline_access access, bool is_inside)
{
  uint first_lane = access.lanes != 0 ? 31 - clz (access.lanes & -access.lanes) : 0;
  ulong writer = 0;

  if (is_inside && faultline_has (access.object, FAULTLINE_HAS_WRITERS))
    writer = faultline_get_entry (
        state, access.object,
        faultline_find_entry (access.object, access.offset + (first_lane << access.lane_shift)));
  FAULTLINE_NOTE (state, access.site, FAULTLINE_LOGGED_ACCESS, access.object, access.offset, writer,
                  state->marks[(uint) writer]);
}
#else
#define faultline_note_access(state, access, is_inside)
#endif

FAULTLINE_INLINE bool
faultline_admit (faultline_state *state, faultline_access access)
{
  ulong size = faultline_objects[access.object][0];
  bool is_inside = access.size <= size && access.offset <= size - access.size;

  if (FAULTLINE_IS_WATCHED (state))
    faultline_note_access (state, access, is_inside);
  if (is_inside && access.offset % access.alignment == 0)
    return true;
  faultline_report (state, access.site, is_inside ? FAULTLINE_MISALIGNED : FAULTLINE_OUTSIDE,
                    access.object, access.offset, 0, 0);
  return false;
}

FAULTLINE_INLINE uint
faultline_get_epoch (const faultline_state *state, uint object)
{
  return faultline_has (object, FAULTLINE_IS_LOCAL) ? state->local_epoch : state->global_epoch;
}

FAULTLINE_INLINE void
faultline_set_entry (faultline_state *state, uint object, size_t index, uint item, uint site,
                     uint manner)
{
  ulong entry = upsample (site << 18 | manner << 16 | faultline_get_epoch (state, object), item);

  if (faultline_has (object, FAULTLINE_IS_LOCAL))
    state->local_shadow[index] = entry;
  else
    state->shadow[index] = entry;
}

FAULTLINE_INLINE uint
faultline_manner_of (ulong entry)
{
  return entry >> 48 & 3;
}

/* Whether no barrier and no end of a launch lies between that access and the present. */
FAULTLINE_INLINE bool
faultline_is_unordered (const faultline_state *state, uint object, ulong entry)
{
  uint epoch = entry >> 32 & FAULTLINE_LAST_EPOCH;

  if ((uint) entry <= state->items_before)
    return false;
  if ((uint) entry - state->first_of_group >= state->group_items)
    return true;
  return epoch == faultline_get_epoch (state, object) && epoch != FAULTLINE_LAST_EPOCH;
}

FAULTLINE_INLINE bool
faultline_is_rival (const faultline_state *state, uint object, ulong entry)
{
  return (uint) entry != state->item && faultline_is_unordered (state, object, entry);
}

FAULTLINE_CALLED void
faultline_log_race (faultline_state *state, uint site, uint object, ulong offset, ulong entry)
{
  uint other = entry;
  bool is_in_group = other - state->first_of_group < state->group_items;
  uint kind = is_in_group ? FAULTLINE_RACE : FAULTLINE_RACE_OF_GROUPS;

  if (other == FAULTLINE_WATCHED_ITEM (state) && !FAULTLINE_IS_WATCHED (state))
    FAULTLINE_NOTE (state, entry >> 50, FAULTLINE_LOGGED_RIVAL, kind, object, offset, state->item,
                    site);
  state->marks[other] |= faultline_mark_of[FAULTLINE_RACE];
  faultline_log (state, site, kind, object, offset, other, entry >> 50);
}

/* The touched lanes that lie in the granule at @at bytes into the access. */
FAULTLINE_INLINE uint
faultline_find_lanes (faultline_access access, uint at)
{
  uint count = max ((1u << faultline_objects[access.object][2]) >> access.lane_shift, 1u);

  if (access.lanes == 0)
    return 1;
  return access.lanes & ((1u << min (count, 16u)) - 1) << (at >> access.lane_shift);
}

/* The distance from @at bytes into the access to the next granule. */
FAULTLINE_INLINE uint
faultline_to_next_granule (faultline_access access, uint at)
{
  uint granule = 1u << faultline_objects[access.object][2];

  return granule - ((uint) access.offset + at) % granule;
}

/* The first reader stays until a barrier, since a later one that then writes would hide it. The
 * watched work-item takes its place, so that it hears of the races that it is in. */
FAULTLINE_INLINE void
faultline_note_reader (faultline_state *state, faultline_access access, size_t index, uint manner)
{
  ulong reader = faultline_get_entry (state, access.object, index);
  uint known = faultline_manner_of (reader);

  if (manner == FAULTLINE_PLAIN && known == FAULTLINE_UPDATE &&
      faultline_is_rival (state, access.object, reader))
    faultline_log_race (state, access.site, access.object, access.offset, reader);
  else if (!faultline_is_unordered (state, access.object, reader) || FAULTLINE_IS_WATCHED (state) ||
           (known == FAULTLINE_ATOMIC && manner == FAULTLINE_PLAIN))
    faultline_set_entry (state, access.object, index, state->item, access.site, manner);
  else if (known == FAULTLINE_PLAIN && (uint) reader != state->item &&
           (uint) reader - state->first_of_group < state->group_items && manner == FAULTLINE_PLAIN)
    faultline_set_entry (state, access.object, index, reader, reader >> 50, FAULTLINE_SEVERAL);
}

/* Returns the lanes that were never written. A struct has padding, so all of it must be. */
FAULTLINE_INLINE uint
faultline_track_read (faultline_state *state, faultline_access access, uint manner)
{
  uint missing = 0;
  bool found_any = false;

  for (uint at = 0; at < access.size; at += faultline_to_next_granule (access, at)) {
    uint lanes = faultline_find_lanes (access, at);
    size_t index = faultline_find_entry (access.object, access.offset + at);
    ulong writer;

    if (lanes == 0)
      continue;
    writer = faultline_get_entry (state, access.object, index);
    missing |= writer == 0 ? lanes : 0;
    found_any |= writer != 0;
    if (faultline_manner_of (writer) == FAULTLINE_PLAIN &&
        faultline_is_rival (state, access.object, writer))
      faultline_log_race (state, access.site, access.object, access.offset + at, writer);
    faultline_note_reader (state, access, index + 1, manner);
  }
  return access.lanes == 0 && found_any ? 0 : missing;
}

/* Returns the lanes whose values are undefined; or FAULTLINE_UNREADABLE. */
FAULTLINE_INLINE uint
faultline_read (faultline_state *state, faultline_access access, uint manner)
{
  uint missing = access.lanes != 0 ? access.lanes : 1;

  if (!faultline_admit (state, access))
    return FAULTLINE_UNREADABLE;
  if (faultline_has (access.object, FAULTLINE_HAS_READERS))
    missing = faultline_track_read (state, access, manner);
  if (missing == 0 || !faultline_has (access.object, FAULTLINE_BEGINS_UNDEFINED))
    return 0;
  faultline_report (state, access.site, FAULTLINE_UNWRITTEN, access.object, access.offset, 0, 0);
  return missing;
}

/* To be called before the old value is looked at. */
FAULTLINE_INLINE ulong
faultline_get_writer (const faultline_state *state, faultline_access access)
{
  if (!faultline_has (access.object, FAULTLINE_HAS_WRITERS))
    return 0;
  return faultline_get_entry (state, access.object,
                              faultline_find_entry (access.object, access.offset));
}

FAULTLINE_INLINE void
faultline_check_reader (faultline_state *state, faultline_access access, uint at, size_t index,
                        bool is_atomic)
{
  ulong reader = faultline_get_entry (state, access.object, index);
  uint manner = faultline_manner_of (reader);

  if (is_atomic && (manner == FAULTLINE_ATOMIC || manner == FAULTLINE_UPDATE))
    return;
  if (faultline_is_unordered (state, access.object, reader) &&
      ((uint) reader != state->item || manner == FAULTLINE_SEVERAL))
    faultline_log_race (state, access.site, access.object, access.offset + at, reader);
}

/* Storing the value that is there already is no race. If the writer has changed since @before,
 * another thread is at work, and the old value that was seen tells nothing. */
FAULTLINE_INLINE void
faultline_track_write (faultline_state *state, faultline_access access, ulong before, bool is_same)
{
  if (!faultline_has (access.object, FAULTLINE_HAS_WRITERS))
    return;
  is_same |= faultline_get_writer (state, access) != before;
  for (uint at = 0; at < access.size; at += faultline_to_next_granule (access, at)) {
    size_t index = faultline_find_entry (access.object, access.offset + at);
    ulong writer;
    bool is_unchanged;

    if (faultline_find_lanes (access, at) == 0)
      continue;
    writer = faultline_get_entry (state, access.object, index);
    is_unchanged = is_same && faultline_is_rival (state, access.object, writer);
    if (!is_same && faultline_is_rival (state, access.object, writer))
      faultline_log_race (state, access.site, access.object, access.offset + at, writer);
    else if (!is_unchanged && faultline_has (access.object, FAULTLINE_HAS_READERS))
      faultline_check_reader (state, access, at, index + 1, false);
    faultline_set_entry (state, access.object, index, state->item, access.site,
                         is_unchanged ? FAULTLINE_UNCHANGED : FAULTLINE_PLAIN);
  }
}

/* A plain write keeps its entry, so that every update which it races with finds it. */
FAULTLINE_INLINE bool
faultline_update (faultline_state *state, faultline_access access, bool reads)
{
  if (!faultline_admit (state, access))
    return false;
  if (!faultline_has (access.object, FAULTLINE_HAS_READERS))
    return true;
  for (uint at = 0; at < access.size; at += faultline_to_next_granule (access, at)) {
    size_t index = faultline_find_entry (access.object, access.offset + at);
    ulong writer = faultline_get_entry (state, access.object, index);

    if (reads && writer == 0 && faultline_has (access.object, FAULTLINE_BEGINS_UNDEFINED))
      faultline_report (state, access.site, FAULTLINE_UNWRITTEN, access.object, access.offset, 0,
                        0);
    if (faultline_manner_of (writer) != FAULTLINE_ATOMIC &&
        faultline_is_rival (state, access.object, writer))
      faultline_log_race (state, access.site, access.object, access.offset, writer);
    else
      faultline_check_reader (state, access, at, index + 1, true);
    faultline_set_entry (state, access.object, index + 1, state->item, access.site,
                         FAULTLINE_UPDATE);
    /* The first store to a page takes long, and another thread may have written meanwhile. */
    if ((uint) faultline_get_entry (state, access.object, index) <= state->items_before)
      faultline_set_entry (state, access.object, index, state->item, access.site, FAULTLINE_ATOMIC);
  }
  return true;
}

FAULTLINE_INLINE bool
faultline_same_bytes (const __private void *one, const __private void *other, uint size)
{
  for (uint i = 0; i < size; i++)
    if (((const __private uchar *) one)[i] != ((const __private uchar *) other)[i])
      return false;
  return true;
}

/* @at and @size have 0 and 1 along the axes that the image lacks. */
FAULTLINE_INLINE bool
faultline_admit_pixel (faultline_state *state, uint site, uint object, int4 at, int4 size)
{
  if (all (at >= 0) && all (at < size))
    return true;
  faultline_report (state, site, FAULTLINE_OUTSIDE, object, at.x, at.y, at.z);
  return false;
}

/* An image that is written cannot be read, so the reader's entry holds a hash of the value. */
FAULTLINE_INLINE void
faultline_track_pixel (faultline_state *state, uint site, uint object, ulong pixel, uint4 bits)
{
  ulong hash = upsample (bits.x, bits.y) ^ upsample (bits.z, bits.w) * 0x9e3779b97f4a7c15UL;
  size_t index = faultline_find_entry (object, pixel);
  ulong writer;

  if (!faultline_has (object, FAULTLINE_HAS_READERS))
    return;
  writer = state->shadow[index];
  if (faultline_is_rival (state, object, writer) && state->shadow[index + 1] != hash)
    faultline_log_race (state, site, object, pixel, writer);
  state->shadow[index + 1] = hash;
  faultline_set_entry (state, object, index, state->item, site, FAULTLINE_PLAIN);
}
