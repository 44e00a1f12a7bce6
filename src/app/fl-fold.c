#include "fl-fold.h"

#define ROOM_FOR_FIRST 300
#define COLUMN_GAP 12
#define ROW_GAP 6

struct _FlFold {
  GtkWidget parent_instance;
};

G_DEFINE_FINAL_TYPE (FlFold, fl_fold, GTK_TYPE_WIDGET)

static int
natural_size (GtkWidget *child, GtkOrientation orientation, int for_size)
{
  int natural;

  gtk_widget_measure (child, orientation, for_size, NULL, &natural, NULL, NULL);
  return natural;
}

/* Where the children go in that width, at the height that they ask for. */
static void
arrange (GtkWidget *widget, int width, GtkAllocation *first, GtkAllocation *second)
{
  GtkWidget *last = gtk_widget_get_last_child (widget);
  gboolean folded;

  second->width = natural_size (last, GTK_ORIENTATION_HORIZONTAL, -1);
  second->height = natural_size (last, GTK_ORIENTATION_VERTICAL, -1);
  second->x = width - second->width;
  folded = second->x < ROOM_FOR_FIRST + COLUMN_GAP;

  *first = (GtkAllocation){ .width = folded ? width : second->x - COLUMN_GAP };
  first->height =
      natural_size (gtk_widget_get_first_child (widget), GTK_ORIENTATION_VERTICAL, first->width);
  second->y = folded ? first->height + ROW_GAP : 0;
  if (!folded)
    first->height = second->height = MAX (first->height, second->height);
}

static void
fl_fold_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                 int *natural, int *minimum_baseline, int *natural_baseline)
{
  int second_width =
      natural_size (gtk_widget_get_last_child (widget), GTK_ORIENTATION_HORIZONTAL, -1);
  int unfolded_width = ROOM_FOR_FIRST + COLUMN_GAP + second_width;
  int least_width = MAX (second_width, ROOM_FOR_FIRST / 2);
  GtkAllocation first, second;

  if (orientation == GTK_ORIENTATION_HORIZONTAL) {
    *minimum = least_width;
    *natural = unfolded_width;
    return;
  }
  arrange (widget, for_size < 0 ? G_MAXINT16 : MAX (for_size, least_width), &first, &second);
  *minimum = *natural = second.y + second.height;
}

static void
fl_fold_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  GtkAllocation first, second;

  arrange (widget, width, &first, &second);
  gtk_widget_size_allocate (gtk_widget_get_first_child (widget), &first, -1);
  gtk_widget_size_allocate (gtk_widget_get_last_child (widget), &second, -1);
}

static GtkSizeRequestMode
fl_fold_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
fl_fold_dispose (GObject *object)
{
  GtkWidget *child;

  while ((child = gtk_widget_get_first_child (GTK_WIDGET (object))) != NULL)
    gtk_widget_unparent (child);

  G_OBJECT_CLASS (fl_fold_parent_class)->dispose (object);
}

static void
fl_fold_class_init (FlFoldClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_fold_dispose;
  widget_class->measure = fl_fold_measure;
  widget_class->size_allocate = fl_fold_size_allocate;
  widget_class->get_request_mode = fl_fold_get_request_mode;
}

static void
fl_fold_init (FlFold *self)
{
}
