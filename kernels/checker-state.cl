/* The first part of the checker's code: a work-item's state, and the log of its faults. The parts
 * stand before a kernel that src/clc/rewriter has rewritten, in the order of fl-checker-code.c.
 * These are defined before them:
 *
 *   FAULTLINE_CHECKS       1 if faults are logged; 0 if the kernel is only made safe to vary
 *   FAULTLINE_BY_GROUP     1 if work-items are numbered group by group; 0 if groups mean nothing
 *   FAULTLINE_N_OBJECTS, FAULTLINE_FIRST_SITE, FAULTLINE_N_SITES, FAULTLINE_LOCAL_SHADOW
 *   FAULTLINE_WATCHES_CHECKED  only if watch.cl has come before
 *   faultline_objects      for each object: size, start of its shadow, log2 of a granule, flags
 *   faultline_mark_of      for each fault, the mark that its work-item gets
 *   FAULTLINE_OUTSIDE…     the constants of fl-checker-protocol.h */

/* Inlining leaves calls of an intrinsic that Oclgrind does not know. For a watched kernel, it
 * takes longer than it saves. */
#if defined(FAULTLINE_SIMULATED) || defined(FAULTLINE_BUILDS_QUICKLY)
#define FAULTLINE_INLINE static
#else
#define FAULTLINE_INLINE static inline __attribute__ ((always_inline))
#endif
#define FAULTLINE_CALLED static __attribute__ ((noinline))

/* The type of a place's value, without its address space. */
#define FAULTLINE_TYPE_OF(place) __typeof__ (((void) 0, place))

#define FAULTLINE_LAST_EPOCH 0xffffu
#define FAULTLINE_MOST_COUNTED 0x100000u
#define FAULTLINE_UNREADABLE 0xffffffffu

typedef struct {
  volatile __global uint *log;
  volatile __global ulong *shadow;
  volatile __local ulong *local_shadow;
  __global uchar *marks;
  uint items_before; /* In earlier launches. */
  uint varied;       /* A bit for each kind of fault or freedom. */
  uint first_varied_site;
  uint n_varied_sites;
  uint turn;
  float amplitude;
  uint item; /* From 1, through all launches. */
  uint first_of_group;
  uint group_items;
  uint group;
  uint local_epoch;
  uint global_epoch;
  uint n_barriers;
  uint last_barrier;
  uint barriers_hash;
  uint path_hash;
  uint declared; /* Bits for the variables that clang warns of, once they have been declared. */
  size_t base[FAULTLINE_N_OBJECTS];
#ifdef FAULTLINE_WATCHES_CHECKED
  faultline_watch watch;
#endif
} faultline_state;

FAULTLINE_INLINE bool
faultline_varies (const faultline_state *state, uint site, uint kind)
{
  return (state->varied >> kind & 1) && site - state->first_varied_site < state->n_varied_sites;
}

/* The watched work-item's accesses and faults go into its log, between its values. */
#ifdef FAULTLINE_WATCHES_CHECKED
#define FAULTLINE_IS_WATCHED(state) (state)->watch.is_on
#define FAULTLINE_WATCHED_ITEM(state) (state)->watch.item
#define FAULTLINE_NOTE(state, site, kind, ...)                                                     \
  do {                                                                                             \
    long data[] = { __VA_ARGS__ };                                                                 \
    if ((state)->watch.log[1] < FAULTLINE_MOST_STEPS)                                              \
      faultline_append ((state)->watch.log, site, kind, data, sizeof data);                        \
  } while (0)
#else
#define FAULTLINE_IS_WATCHED(state) false
#define FAULTLINE_WATCHED_ITEM(state) 0
#define FAULTLINE_NOTE(state, site, kind, ...)
#endif

/* The record of a site keeps the first work-item, so that findings do not change between runs. */
FAULTLINE_CALLED void
faultline_log (faultline_state *state, uint site, uint kind, uint object, long x, long y, long z)
{
  volatile __global uint *record =
      state->log +
      ((FAULTLINE_FIRST_SITE + site) * FAULTLINE_N_FAULTS + kind) * FAULTLINE_RECORD_WORDS;
  volatile __global long *values = (volatile __global long *) (record + 4);

  if (FAULTLINE_IS_WATCHED (state))
    FAULTLINE_NOTE (state, site, FAULTLINE_LOGGED_FAULT, kind, object, x, y, z);
  state->marks[state->item] |= faultline_mark_of[kind];
  if (record[0] < FAULTLINE_MOST_COUNTED)
    atomic_inc (record);
  if (~state->item <= record[2] || atomic_xchg (record + 1, 1) != 0)
    return;
  if (~state->item > record[2]) {
    record[2] = ~state->item;
    record[3] = object;
    values[0] = x;
    values[1] = y;
    values[2] = z;
  }
  atomic_xchg (record + 1, 0);
}

FAULTLINE_INLINE void
faultline_report (faultline_state *state, uint site, uint kind, uint object, long x, long y, long z)
{
  if (FAULTLINE_CHECKS)
    faultline_log (state, site, kind, object, x, y, z);
}
