#include "fl-meter.h"

#include "fl-host.h"

#include <json-glib/json-glib.h>
#include <stdio.h>

/* The main loop has stalled for as long as this timer is kept waiting. */
#define TICK_MS 4

struct _FlMeter {
  FlCanvas *canvas;
  guint source;
  gint64 last_tick_us;
  gint64 longest_gap_us;
  gint64 period_start_us;
  guint64 first_frame;
  guint64 first_drawn;
};

static void
print_period (FlMeter *self, gint64 now_us)
{
  const FlPainting *painting = fl_canvas_get_painting (self->canvas);
  guint64 frame = painting != NULL ? painting->order.frame->number : 0;
  guint64 drawn = fl_canvas_count_frames_drawn (self->canvas);
  double seconds = (double) (now_us - self->period_start_us) / G_USEC_PER_SEC;
  g_autoptr (JsonObject) object = json_object_new ();
  g_autoptr (JsonNode) node = json_node_init_object (json_node_alloc (), object);
  g_autofree char *line = NULL;

  json_object_set_double_member (object, "seconds", seconds);
  json_object_set_int_member (object, "frames_checked",
                              (gint64) (frame - MIN (frame, self->first_frame)));
  json_object_set_int_member (object, "frames_painted", (gint64) (drawn - self->first_drawn));
  json_object_set_int_member (object, "cells_wrong",
                              painting != NULL ? (gint64) painting->order.frame->totals.cells_wrong
                                               : 0);
  json_object_set_double_member (object, "longest_stall_ms", (double) self->longest_gap_us / 1000);
  json_object_set_int_member (object, "resident_bytes", (gint64) fl_host_resident_bytes ());
  line = json_to_string (node, FALSE);
  puts (line);
  fflush (stdout);

  self->period_start_us = now_us;
  self->longest_gap_us = 0;
  self->first_frame = frame;
  self->first_drawn = drawn;
}

static gboolean
on_tick (gpointer data)
{
  FlMeter *self = data;
  gint64 now_us = g_get_monotonic_time ();

  if (self->last_tick_us == 0)
    self->period_start_us = self->last_tick_us = now_us;
  self->longest_gap_us = MAX (self->longest_gap_us, now_us - self->last_tick_us);
  self->last_tick_us = now_us;
  if (now_us - self->period_start_us >= G_USEC_PER_SEC)
    print_period (self, now_us);
  return G_SOURCE_CONTINUE;
}

FlMeter *
fl_meter_new (FlCanvas *canvas)
{
  FlMeter *self = g_new0 (FlMeter, 1);

  self->canvas = canvas;
  self->source = g_timeout_add_full (G_PRIORITY_HIGH, TICK_MS, on_tick, self, NULL);
  return self;
}

void
fl_meter_free (FlMeter *self)
{
  g_source_remove (self->source);
  g_free (self);
}
