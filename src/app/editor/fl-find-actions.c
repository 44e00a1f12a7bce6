#include "fl-find-actions.h"

/* The text that has the focus, or else the source under the picture; NULL if neither is on show. */
static FlTextPane *
choose_pane (FlPageStack *pages)
{
  GtkWidget *focus = gtk_root_get_focus (gtk_widget_get_root (GTK_WIDGET (pages)));
  GtkWidget *pane = focus != NULL ? gtk_widget_get_ancestor (focus, FL_TYPE_TEXT_PANE) : NULL;

  if (pane == NULL)
    pane = GTK_WIDGET (fl_page_stack_get_source_pane (pages));
  return gtk_widget_get_mapped (pane) ? FL_TEXT_PANE (pane) : NULL;
}

static void
on_find (GSimpleAction *action, GVariant *parameter, gpointer pages)
{
  FlTextPane *pane = choose_pane (pages);

  if (pane != NULL)
    fl_text_pane_find (pane, FALSE);
  else
    gtk_widget_activate_action (pages, "win.find-launch", NULL);
}

static void
on_replace (GSimpleAction *action, GVariant *parameter, gpointer pages)
{
  FlTextPane *pane = choose_pane (pages);

  if (pane != NULL)
    fl_text_pane_find (pane, TRUE);
}

static void
on_find_again (GSimpleAction *action, GVariant *forward, gpointer pages)
{
  FlTextPane *pane = choose_pane (pages);

  if (pane != NULL)
    fl_text_pane_find_again (pane, g_variant_get_boolean (forward));
}

void
fl_find_actions_add (FlActionScope *scope, FlPageStack *pages)
{
  static const GActionEntry entries[] = {
    { "find", on_find },
    { "replace", on_replace },
    { "find-again", on_find_again, "b" },
  };

  fl_action_scope_add (scope, entries, G_N_ELEMENTS (entries), pages);
}
