/* Stands before a watched kernel, and records what one of its work-items computes. These are
 * defined before this text:
 *
 *   FAULTLINE_WATCHES_CHECKED  1 if the checker's code follows; 0 if the kernel has no checks
 *   FAULTLINE_N_WATCH_SITES    the number of places whose values are recorded
 *   FAULTLINE_LOG_WORDS…       the constants of fl-watch-protocol.h */

#define FAULTLINE_LAST_VALUE_WORDS 33
#define FAULTLINE_FIRST_RECORD (2 + FAULTLINE_N_WATCH_SITES * FAULTLINE_LAST_VALUE_WORDS)

typedef struct {
  __global uint *log;
  uint item;  /* The watched one, as the checker numbers it. */
  bool is_on; /* This is the watched one. */
} faultline_watch;

static void
faultline_copy_bytes (__global uint *to, const __private void *from, uint size)
{
  for (uint i = 0; i < size; i++)
    ((__global uchar *) to)[i] = ((const __private uchar *) from)[i];
}

/* Room is taken atomically, since a work-item that races with the watched one writes here too. */
static __attribute__ ((noinline)) bool
faultline_append (__global uint *log, uint site, uint kind, const __private void *data, uint size)
{
  uint room = FAULTLINE_LOG_WORDS - FAULTLINE_FIRST_RECORD;
  uint words = 2 + (size + 3) / 4;
  uint at = *log < room ? atomic_add (log, words) : room;
  __global uint *record = log + FAULTLINE_FIRST_RECORD + at;

  if (at + words > room)
    return false;
  record[0] = site;
  ((__global ushort *) record)[2] = kind;
  ((__global ushort *) record)[3] = size;
  faultline_copy_bytes (record + 2, data, size);
  return true;
}

static __attribute__ ((noinline)) void
faultline_record (__global uint *log, uint site, uint kind, const __private void *value, uint size)
{
  __global uint *last = log + 2 + site * FAULTLINE_LAST_VALUE_WORDS;
  uint step = add_sat (log[1], 1u);

  log[1] = step;
  if (step <= FAULTLINE_MOST_STEPS && faultline_append (log, site, kind, value, size))
    return;
  last[0] = step;
  faultline_copy_bytes (last + 1, value, size);
}

/* All work-items evaluate the value, so that the watched one's code is that of the others. */
#define FAULTLINE_WATCH(site, T, value)                                                            \
  ({                                                                                               \
    T faultline_value = (value);                                                                   \
    if (faultline->watch.is_on) {                                                                  \
      T faultline_copy = faultline_value;                                                          \
      faultline_record (faultline->watch.log, site, FAULTLINE_LOGGED_VALUE, &faultline_copy,       \
                        sizeof faultline_copy);                                                    \
    }                                                                                              \
  })

#define FAULTLINE_MARK(site, kind)                                                                 \
  ({                                                                                               \
    if (faultline->watch.is_on)                                                                    \
      faultline_record (faultline->watch.log, site, kind, 0, 0);                                   \
  })

/* @settings is an FlWatchSettings. */
static bool
faultline_has_watched_id (uint8 settings)
{
  return (uint) get_global_id (0) == settings.s0 && (uint) get_global_id (1) == settings.s1 &&
         (uint) get_global_id (2) == settings.s2;
}

static bool
faultline_is_left_out (uint8 settings, bool by_group)
{
  if (!(settings.s3 & FAULTLINE_IS_ALONE))
    return false;
  if (!by_group)
    return !faultline_has_watched_id (settings);
  return get_group_id (0) != settings.s4 || get_group_id (1) != settings.s5 ||
         get_group_id (2) != settings.s6;
}

#define FAULTLINE_BEGIN_WATCHING                                                                   \
  faultline->watch.log = faultline_watch_log;                                                      \
  faultline->watch.item = faultline_watch_settings.s7;                                             \
  faultline->watch.is_on = (faultline_watch_settings.s3 & FAULTLINE_IS_ON) &&                      \
                           faultline_has_watched_id (faultline_watch_settings);

#if !FAULTLINE_WATCHES_CHECKED
typedef struct {
  faultline_watch watch;
} faultline_state;
#endif
