#include "fl-wake.h"

static gboolean
dispatch (GSource *source, GSourceFunc func, gpointer data)
{
  g_source_set_ready_time (source, -1);
  return func (data);
}

GSource *
fl_wake_new (GSourceFunc func, gpointer data)
{
  static GSourceFuncs funcs = { .dispatch = dispatch };
  GSource *source = g_source_new (&funcs, sizeof (GSource));

  /* Below input and redrawing, which a fast device must not crowd out. */
  g_source_set_priority (source, G_PRIORITY_DEFAULT_IDLE);
  g_source_set_callback (source, func, data, NULL);
  g_source_attach (source, NULL);
  return source;
}

void
fl_wake_free (GSource *source)
{
  g_source_destroy (source);
  g_source_unref (source);
}
