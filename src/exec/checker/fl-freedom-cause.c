#include "fl-freedom-cause.h"

FlVariations
fl_freedom_find_cause (FlFreedom *self, const FlDifference *difference, FlVariations candidates,
                       GError **error)
{
  FlVariations best = candidates;
  guint64 fewest = G_MAXUINT64;

  for (FlVariation freedom = FL_N_FAULTS;
       freedom < FL_N_VARIATIONS && (candidates & (candidates - 1)) != 0; freedom++) {
    guint64 n_beyond;

    if (!(candidates & FL_VARIATIONS (freedom)))
      continue;
    if (!fl_freedom_weigh (self, difference, (FlTurn){ .varied = FL_VARIATIONS (freedom) },
                           &n_beyond, error))
      return 0;
    if (n_beyond < fewest)
      best = FL_VARIATIONS (freedom);
    fewest = MIN (fewest, n_beyond);
  }
  return best;
}

/* Of the sites whose numbers lie from @begin to before @end. */
static gboolean
weigh_sites (FlFreedom *self, const FlDifference *difference, FlVariation freedom,
             const guint *begin, const guint *end, guint64 *n_beyond)
{
  FlTurn turn = { .varied = FL_VARIATIONS (freedom),
                  .first_site = *begin,
                  .n_sites = begin[end - begin - 1] - *begin + 1 };

  return fl_freedom_weigh (self, difference, turn, n_beyond, NULL);
}

static gboolean
are_alike (const FlCheckedCase *checked, const guint *begin, const guint *end)
{
  const FlSite *first = fl_checked_case_get_site (checked, *begin);

  for (const guint *number = begin; number < end; number++) {
    const FlSite *site = fl_checked_case_get_site (checked, *number);

    if (site->line != first->line || site->file != first->file || site->name != first->name)
      return FALSE;
  }
  return TRUE;
}

const FlSite *
fl_freedom_find_site (FlFreedom *self, const FlDifference *difference, FlVariation freedom)
{
  const FlCheckedCase *checked = fl_freedom_get_checked_case (self);
  g_autofree guint *sites = g_new0 (guint, checked->n_sites + 1);
  guint *begin = sites;
  guint *end = sites;
  gboolean is_too_costly = !fl_freedom_can_weigh_often (self, difference);

  for (guint i = 0; i < checked->n_sites; i++)
    if (fl_checked_case_get_site (checked, i)->freedoms & FL_VARIATIONS (freedom))
      *end++ = i;
  if (begin == end)
    return NULL;
  while (end - begin > 1 && !are_alike (checked, begin, end)) {
    guint *middle = begin + (end - begin) / 2;
    guint64 n_beyond[2];

    if (is_too_costly || !weigh_sites (self, difference, freedom, begin, middle, &n_beyond[0]) ||
        !weigh_sites (self, difference, freedom, middle, end, &n_beyond[1]))
      return NULL;
    if (n_beyond[0] <= n_beyond[1])
      end = middle;
    else
      begin = middle;
  }
  return fl_checked_case_get_site (checked, *begin);
}
