#include "fl-launch-list.h"

struct _FlLaunchList {
  GPtrArray *items; /* The same as in the store, for quick access. */
  GListStore *store;
  GtkCustomFilter *filter;
  GtkFilterListModel *found;
  FlLaunchTally tally;

  GStrv words;        /* Of the query, case-folded. */
  GHashTable *folded; /* A title or a state's label, by its address → that text case-folded. */
};

FlLaunchList *
fl_launch_list_new (void)
{
  FlLaunchList *self = g_new0 (FlLaunchList, 1);

  self->items = g_ptr_array_new_with_free_func (g_object_unref);
  self->store = g_list_store_new (FL_TYPE_LAUNCH_ITEM);
  self->filter = gtk_custom_filter_new (NULL, NULL, NULL);
  self->found = gtk_filter_list_model_new (G_LIST_MODEL (self->store), GTK_FILTER (self->filter));
  self->folded = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  return self;
}

void
fl_launch_list_free (FlLaunchList *self)
{
  fl_launch_list_set_trace (self, NULL);
  gtk_custom_filter_set_filter_func (self->filter, NULL, NULL, NULL);
  g_object_unref (self->found);
  g_ptr_array_unref (self->items);
  g_hash_table_unref (self->folded);
  g_strfreev (self->words);
  g_free (self);
}

void
fl_launch_list_set_trace (FlLaunchList *self, FlTrace *trace)
{
  g_list_store_remove_all (self->store);
  g_ptr_array_set_size (self->items, 0);
  g_hash_table_remove_all (self->folded);
  for (guint i = 1; trace != NULL && i <= trace->launches->len; i++)
    g_ptr_array_add (self->items, fl_launch_item_new (trace, i));
  self->tally = (FlLaunchTally){ .n_launches = self->items->len };
  g_list_store_splice (self->store, 0, 0, self->items->pdata, self->items->len);
}

FlLaunchItem *
fl_launch_list_get_item (FlLaunchList *self, guint index)
{
  return g_ptr_array_index (self->items, index - 1);
}

const FlLaunchTally *
fl_launch_list_get_tally (FlLaunchList *self)
{
  return &self->tally;
}

GListModel *
fl_launch_list_get_found (FlLaunchList *self)
{
  return G_LIST_MODEL (self->found);
}

guint
fl_launch_list_find_position (FlLaunchList *self, FlLaunchItem *item)
{
  guint wanted = fl_launch_item_get_launch (item)->index;
  guint low = 0;
  guint high = g_list_model_get_n_items (G_LIST_MODEL (self->found));

  while (low < high) {
    guint middle = low + (high - low) / 2;
    g_autoptr (FlLaunchItem) other = g_list_model_get_item (G_LIST_MODEL (self->found), middle);

    if (other == item)
      return middle;
    if (fl_launch_item_get_launch (other)->index < wanted)
      low = middle + 1;
    else
      high = middle;
  }
  return GTK_INVALID_LIST_POSITION;
}

static gboolean
contains (FlLaunchList *self, const char *text, const char *word)
{
  char *folded = g_hash_table_lookup (self->folded, text);

  if (folded == NULL) {
    folded = g_utf8_casefold (text, -1);
    g_hash_table_insert (self->folded, (gpointer) text, folded);
  }
  return strstr (folded, word) != NULL;
}

static gboolean
fits_word (FlLaunchList *self, FlLaunchItem *item, const char *word)
{
  const FlTraceLaunch *launch = fl_launch_item_get_launch (item);
  const FlLaunchResult *result = fl_launch_item_get_result (item);
  guint64 number;

  if (g_ascii_isdigit (*word) && g_ascii_string_to_unsigned (word, 10, 0, G_MAXUINT, &number, NULL))
    return number == launch->index;
  /* The command line's word for the state finds it too. */
  if (result != NULL && g_str_equal (word, fl_status_id (result->status)))
    return TRUE;
  return contains (self, launch->kernel->title, word) ||
         contains (self, fl_launch_item_get_state_label (item), word);
}

static gboolean
fits_query (gpointer item, gpointer data)
{
  FlLaunchList *self = data;

  for (guint i = 0; self->words[i] != NULL; i++)
    if (!fits_word (self, item, self->words[i]))
      return FALSE;
  return TRUE;
}

void
fl_launch_list_set_query (FlLaunchList *self, const char *query)
{
  g_autofree char *folded = g_strstrip (g_utf8_casefold (query, -1));

  g_strfreev (self->words);
  self->words = g_strsplit (folded, " ", -1);
  if (*folded != '\0')
    gtk_custom_filter_set_filter_func (self->filter, fits_query, self, NULL);
  else
    gtk_custom_filter_set_filter_func (self->filter, NULL, NULL, NULL);
}

void
fl_launch_list_set_result (FlLaunchList *self, guint index, const FlLaunchResult *result)
{
  fl_launch_item_set_result (fl_launch_list_get_item (self, index), result);
}

void
fl_launch_list_clear_results (FlLaunchList *self)
{
  for (guint i = 1; self->tally.n_checked > 0 && i <= self->items->len; i++)
    fl_launch_list_set_result (self, i, NULL);
}

static void
count_item (FlLaunchTally *tally, FlLaunchItem *item)
{
  const FlLaunchResult *result = fl_launch_item_get_result (item);
  gboolean has_only_slight;

  if (result == NULL)
    return;
  tally->n_checked++;
  if (fl_launch_item_has_hidden_fault (item)) {
    tally->n_bad++;
    return;
  }
  tally->n_right += result->status <= FL_STATUS_ROUNDING;
  if (!fl_launch_result_is_bad (result))
    return;
  tally->n_bad++;
  has_only_slight =
      tally->first_bad != NULL && fl_launch_item_get_status (tally->first_bad) == FL_STATUS_DIFFERS;
  if (tally->first_bad == NULL || (has_only_slight && result->status != FL_STATUS_DIFFERS))
    tally->first_bad = item;
}

void
fl_launch_list_update (FlLaunchList *self)
{
  self->tally = (FlLaunchTally){ .n_launches = self->items->len };
  for (guint i = 0; i < self->items->len; i++)
    count_item (&self->tally, g_ptr_array_index (self->items, i));
  if (self->words != NULL && self->words[0] != NULL)
    gtk_filter_changed (GTK_FILTER (self->filter), GTK_FILTER_CHANGE_DIFFERENT);
}
