/* GThreadPool rather than OpenMP: libgomp's idle threads spin, and its loops end in a barrier that
 * waits for every thread. Both starve a CPU device that shares the cores with the reference. */
#include "fl-parallel.h"

#include <stdatomic.h>

typedef struct {
  FlRangeFunc func;
  gpointer data;
  gsize count;
  gsize grain;
  atomic_size_t next;
  atomic_size_t unfinished;
  GMutex lock;
  GCond finished;
} Loop;

static void
loop_clear (gpointer data)
{
  Loop *loop = data;

  g_mutex_clear (&loop->lock);
  g_cond_clear (&loop->finished);
}

static void
take_ranges (Loop *loop)
{
  for (gsize begin = atomic_fetch_add (&loop->next, loop->grain); begin < loop->count;
       begin = atomic_fetch_add (&loop->next, loop->grain)) {
    gsize length = MIN (loop->grain, loop->count - begin);

    loop->func (begin, begin + length, loop->data);
    if (atomic_fetch_sub (&loop->unfinished, length) == length) {
      g_mutex_lock (&loop->lock);
      g_cond_signal (&loop->finished);
      g_mutex_unlock (&loop->lock);
    }
  }
}

/* A helper may arrive after the loop has ended, hence its own reference. */
static void
help (gpointer loop, gpointer unused)
{
  take_ranges (loop);
  g_atomic_rc_box_release_full (loop, loop_clear);
}

static gpointer
start_helpers (gpointer unused)
{
  int count = (int) g_get_num_processors () - 1;

  return count > 0 ? g_thread_pool_new (help, NULL, count, TRUE, NULL) : NULL;
}

void
fl_parallel_for (gsize count, gsize grain, FlRangeFunc func, gpointer data)
{
  static GOnce once = G_ONCE_INIT;
  GThreadPool *helpers = g_once (&once, start_helpers, NULL);
  gsize n_helpers = 0;
  Loop *loop;

  g_return_if_fail (grain > 0);

  if (count <= grain) {
    if (count > 0)
      func (0, count, data);
    return;
  }

  loop = g_atomic_rc_box_new0 (Loop);
  loop->func = func;
  loop->data = data;
  loop->count = count;
  loop->grain = grain;
  atomic_init (&loop->unfinished, count);
  g_mutex_init (&loop->lock);
  g_cond_init (&loop->finished);

  if (helpers != NULL)
    n_helpers = MIN ((count - 1) / grain, (gsize) g_thread_pool_get_max_threads (helpers));
  for (gsize i = 0; i < n_helpers; i++)
    g_thread_pool_push (helpers, g_atomic_rc_box_acquire (loop), NULL);
  take_ranges (loop);

  g_mutex_lock (&loop->lock);
  while (atomic_load (&loop->unfinished) > 0)
    g_cond_wait (&loop->finished, &loop->lock);
  g_mutex_unlock (&loop->lock);
  g_atomic_rc_box_release_full (loop, loop_clear);
}

typedef struct {
  gsize size_bytes;
  void *memory;
} Scratch;

static void
scratch_free (gpointer data)
{
  Scratch *scratch = data;

  g_aligned_free (scratch->memory);
  g_free (scratch);
}

void *
fl_thread_scratch (gsize size_bytes)
{
  static GPrivate key = G_PRIVATE_INIT (scratch_free);
  Scratch *scratch = g_private_get (&key);

  if (scratch == NULL) {
    scratch = g_new0 (Scratch, 1);
    g_private_set (&key, scratch);
  }
  if (scratch->size_bytes < size_bytes) {
    g_aligned_free (scratch->memory);
    scratch->memory = g_aligned_alloc (1, (size_bytes + 63) / 64 * 64, 64);
    scratch->size_bytes = size_bytes;
  }
  return scratch->memory;
}
