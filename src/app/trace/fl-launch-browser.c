#include "fl-launch-browser.h"

#include "fl-launch-row.h"
#include "fl-properties.h"
#include "fl-widgets.h"

#include <glib/gi18n.h>

struct _FlLaunchBrowser {
  AdwBin parent_instance;

  FlTraceState *state;
  FlLaunchList *launches; /* The state's. */
  GtkSingleSelection *selection;
  gboolean is_updating; /* A change of the selection is not the user's. */

  GtkEditable *search;
  GtkListView *list;
  GtkListItemFactory *factory;
  GtkLabel *placeholder;
};

G_DEFINE_FINAL_TYPE (FlLaunchBrowser, fl_launch_browser, ADW_TYPE_BIN)

static void
set_up_row (FlLaunchBrowser *self, GtkListItem *row)
{
  gtk_list_item_set_child (row, fl_launch_row_new (fl_trace_state_get_thumbnails (self->state)));
}

static void
bind_row (GtkListItemFactory *factory, GtkListItem *row)
{
  fl_launch_row_set_item (FL_LAUNCH_ROW (gtk_list_item_get_child (row)),
                          gtk_list_item_get_item (row));
}

static void
unbind_row (GtkListItemFactory *factory, GtkListItem *row)
{
  fl_launch_row_set_item (FL_LAUNCH_ROW (gtk_list_item_get_child (row)), NULL);
}

static void
show_placeholder (FlLaunchBrowser *self)
{
  gboolean has_launches = fl_launch_list_get_tally (self->launches)->n_launches > 0;
  const char *text = has_launches ? _ ("No launch fits the search.") : _ ("No launches");

  if (fl_trace_state_get_progress (self->state)->trace == NULL)
    text = _ ("The launches are listed when the program has ended.");
  fl_label_update (self->placeholder, text);
  gtk_widget_set_visible (GTK_WIDGET (self->placeholder),
                          g_list_model_get_n_items (G_LIST_MODEL (self->selection)) == 0);
}

/* The launch on show stays so even if the search does not find it. */
static guint
select_shown (FlLaunchBrowser *self)
{
  FlLaunchItem *item = fl_shown_launch_get_item (fl_trace_state_get_shown (self->state));
  guint position = item != NULL ? fl_launch_list_find_position (self->launches, item)
                                : GTK_INVALID_LIST_POSITION;

  self->is_updating = TRUE;
  gtk_single_selection_set_selected (self->selection, position);
  self->is_updating = FALSE;
  return position;
}

static void
reveal_shown (FlLaunchBrowser *self)
{
  guint position = select_shown (self);

  if (position != GTK_INVALID_LIST_POSITION)
    gtk_widget_activate_action (GTK_WIDGET (self->list), "list.scroll-to-item", "u", position);
}

static void
on_changed (FlLaunchBrowser *self)
{
  select_shown (self);
  show_placeholder (self);
}

static void
choose (FlLaunchBrowser *self, FlLaunchItem *item)
{
  if (item != NULL)
    fl_trace_state_select (self->state, fl_launch_item_get_launch (item)->index);
}

static void
on_selection_changed (FlLaunchBrowser *self)
{
  if (!self->is_updating)
    choose (self, gtk_single_selection_get_selected_item (self->selection));
}

static void
on_search_changed (FlLaunchBrowser *self)
{
  fl_launch_list_set_query (self->launches, gtk_editable_get_text (self->search));
  reveal_shown (self);
  show_placeholder (self);
}

static void
on_search_stopped (FlLaunchBrowser *self)
{
  gtk_editable_set_text (self->search, "");
}

static void
on_search_entered (FlLaunchBrowser *self)
{
  g_autoptr (FlLaunchItem) first = NULL;

  /* The entry waits a little before it tells of what has been typed. */
  on_search_changed (self);
  first = g_list_model_get_item (G_LIST_MODEL (self->selection), 0);
  choose (self, first);
}

void
fl_launch_browser_set_state (FlLaunchBrowser *self, FlTraceState *state)
{
  self->state = state;
  self->launches = fl_trace_state_get_launches (state);
  self->selection =
      g_object_new (GTK_TYPE_SINGLE_SELECTION, "autoselect", FALSE, "can-unselect", TRUE, NULL);
  gtk_single_selection_set_model (self->selection, fl_launch_list_get_found (self->launches));
  fl_connect (self->factory, "setup", set_up_row, self);
  g_signal_connect (self->factory, "bind", G_CALLBACK (bind_row), NULL);
  g_signal_connect (self->factory, "unbind", G_CALLBACK (unbind_row), NULL);
  gtk_list_view_set_model (self->list, GTK_SELECTION_MODEL (self->selection));

  fl_connect (self->selection, "selection-changed", on_selection_changed, self);
  fl_connect (state, "changed", on_changed, self);
  fl_connect (state, "replaced", on_search_stopped, self);
  fl_connect (fl_trace_state_get_shown (state), "notify::item", reveal_shown, self);
  on_changed (self);
}

void
fl_launch_browser_begin_search (FlLaunchBrowser *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self->search));
}

static void
fl_launch_browser_dispose (GObject *object)
{
  FlLaunchBrowser *self = FL_LAUNCH_BROWSER (object);

  g_clear_object (&self->selection);
  gtk_widget_dispose_template (GTK_WIDGET (object), FL_TYPE_LAUNCH_BROWSER);

  G_OBJECT_CLASS (fl_launch_browser_parent_class)->dispose (object);
}

static void
fl_launch_browser_class_init (FlLaunchBrowserClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fl_launch_browser_dispose;

  gtk_widget_class_set_template_from_resource (widget_class, FL_UI_RESOURCE ("fl-launch-browser"));
  gtk_widget_class_bind_template_child (widget_class, FlLaunchBrowser, search);
  gtk_widget_class_bind_template_child (widget_class, FlLaunchBrowser, list);
  gtk_widget_class_bind_template_child (widget_class, FlLaunchBrowser, factory);
  gtk_widget_class_bind_template_child (widget_class, FlLaunchBrowser, placeholder);
  gtk_widget_class_bind_template_callback (widget_class, on_search_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_search_stopped);
  gtk_widget_class_bind_template_callback (widget_class, on_search_entered);
}

static void
fl_launch_browser_init (FlLaunchBrowser *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
