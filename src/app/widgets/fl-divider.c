#include "fl-divider.h"

/* In pixels, each with its bars. The user may still drag the divider past them. */
#define PICTURE_HEIGHT 335
#define TEXT_HEIGHT 165

/* About what the header bar and the status strip take. */
#define BARS_HEIGHT 100

#define DIVIDER_KEY "fl-divider"

typedef struct {
  GtkPaned *paned;
  int height; /* That it was last placed for. */
  guint source;
} Divider;

static void
divider_free (gpointer data)
{
  Divider *self = data;

  g_clear_handle_id (&self->source, g_source_remove);
  g_free (self);
}

static void
place (Divider *self, int height, int position)
{
  int least = MIN (PICTURE_HEIGHT, height - TEXT_HEIGHT);

  self->height = height;
  gtk_paned_set_position (self->paned, MAX (position, least));
}

static gboolean
follow_height (gpointer data)
{
  Divider *self = data;
  int height = gtk_widget_get_height (GTK_WIDGET (self->paned));

  self->source = 0;
  if (height > 0 && height != self->height)
    place (self, height, gtk_paned_get_position (self->paned));
  return G_SOURCE_REMOVE;
}

/* It comes in the middle of an allocation, when the divider cannot be moved. */
static void
on_range_changed (Divider *self)
{
  if (self->source == 0)
    self->source = g_idle_add_full (G_PRIORITY_DEFAULT, follow_height, self, NULL);
}

void
fl_divider_place (GtkPaned *paned, double share)
{
  Divider *self = g_object_get_data (G_OBJECT (paned), DIVIDER_KEY);
  int height = gtk_widget_get_height (GTK_WIDGET (paned));

  if (self == NULL) {
    self = g_new0 (Divider, 1);
    self->paned = paned;
    g_object_set_data_full (G_OBJECT (paned), DIVIDER_KEY, self, divider_free);
    g_signal_connect_swapped (paned, "notify::max-position", G_CALLBACK (on_range_changed), self);
  }
  if (height == 0) {
    GtkRoot *window = gtk_widget_get_root (GTK_WIDGET (paned));

    height = gtk_widget_get_height (GTK_WIDGET (window));
    if (height == 0)
      g_object_get (window, "default-height", &height, NULL);
    height -= BARS_HEIGHT;
  }
  place (self, height, MIN ((int) (share * height), height - TEXT_HEIGHT));
}
