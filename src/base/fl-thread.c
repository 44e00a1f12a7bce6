#include "fl-thread.h"

#include <locale.h>

typedef struct {
  GThreadFunc func;
  gpointer data;
  locale_t locale;
} Start;

static gpointer
run_in_locale (gpointer data)
{
  g_autofree Start *start = data;

  uselocale (start->locale);
  return start->func (start->data);
}

GThread *
fl_thread_new (const char *name, GThreadFunc func, gpointer data)
{
  Start start = { .func = func, .data = data, .locale = uselocale ((locale_t) 0) };

  return g_thread_new (name, run_in_locale, g_memdup2 (&start, sizeof start));
}
