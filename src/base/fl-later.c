#include "fl-later.h"

typedef struct {
  gpointer data;
  GDestroyNotify release;
} Leftover;

static void
release_leftover (gpointer data, gpointer unused)
{
  g_autofree Leftover *leftover = data;

  leftover->release (leftover->data);
}

static gpointer
make_pool (gpointer unused)
{
  return g_thread_pool_new (release_leftover, NULL, 1, FALSE, NULL);
}

void
fl_release_later (gpointer data, GDestroyNotify release)
{
  static GOnce once = G_ONCE_INIT;
  Leftover leftover = { .data = data, .release = release };

  if (data != NULL)
    g_thread_pool_push (g_once (&once, make_pool, NULL), g_memdup2 (&leftover, sizeof leftover),
                        NULL);
}
