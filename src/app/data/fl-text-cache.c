#include "fl-text-cache.h"

#include <math.h>

struct _FlTextCache {
  GtkWidget *widget;
  PangoAttrList *attributes;
  GHashTable *current; /* From a text to its PangoLayout, like the next. */
  GHashTable *previous;
};

FlTextCache *
fl_text_cache_new (GtkWidget *widget, double scale)
{
  FlTextCache *self = g_new (FlTextCache, 1);

  *self = (FlTextCache){
    .widget = widget,
    .attributes = pango_attr_list_new (),
    .current = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_object_unref),
    .previous = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_object_unref),
  };
  pango_attr_list_insert (self->attributes, pango_attr_scale_new (scale));
  return self;
}

void
fl_text_cache_free (FlTextCache *self)
{
  pango_attr_list_unref (self->attributes);
  g_hash_table_unref (self->current);
  g_hash_table_unref (self->previous);
  g_free (self);
}

static PangoLayout *
get_layout (FlTextCache *self, const char *text)
{
  gpointer layout = g_hash_table_lookup (self->current, text);
  gpointer key;

  if (layout != NULL)
    return layout;
  if (!g_hash_table_steal_extended (self->previous, text, &key, &layout)) {
    key = g_strdup (text);
    layout = gtk_widget_create_pango_layout (self->widget, text);
    pango_layout_set_attributes (layout, self->attributes);
  }
  g_hash_table_insert (self->current, key, layout);
  return layout;
}

graphene_size_t
fl_text_cache_measure (FlTextCache *self)
{
  int width;
  int height;

  pango_layout_get_size (get_layout (self, "0"), &width, &height);
  return GRAPHENE_SIZE_INIT ((float) width / PANGO_SCALE, (float) PANGO_PIXELS_CEIL (height));
}

void
fl_text_cache_draw (FlTextCache *self, GtkSnapshot *snapshot, const char *text, double right,
                    double top, const GdkRGBA *colour)
{
  PangoLayout *layout = get_layout (self, text);
  int width;

  pango_layout_get_pixel_size (layout, &width, NULL);
  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (snapshot, &GRAPHENE_POINT_INIT (round (right) - width, round (top)));
  gtk_snapshot_append_layout (snapshot, layout, colour);
  gtk_snapshot_restore (snapshot);
}

void
fl_text_cache_end_frame (FlTextCache *self)
{
  GHashTable *unused = self->previous;

  g_hash_table_remove_all (unused);
  self->previous = self->current;
  self->current = unused;
}
