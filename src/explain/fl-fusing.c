#include "fl-fusing.h"

#include <math.h>

/* A term without a product has the factor 1. */
typedef struct {
  double factors[2];
} Term;

static gboolean
read_term (const FlTerm *term, FlStoryStep *const *latest, guint lane, Term *values)
{
  for (guint i = 0; i < 2; i++) {
    const FlStoryStep *factor = term->factors[i] != FL_NO_SITE ? latest[term->factors[i]] : NULL;

    values->factors[i] = 1;
    if (term->factors[i] == FL_NO_SITE)
      continue;
    if (factor == NULL || factor->values[FL_SIDE_DEVICE] == NULL)
      return FALSE;
    values->factors[i] = fl_element_to_double (
        factor->site->element,
        fl_story_step_get_lane (factor, FL_SIDE_DEVICE, MIN (lane, factor->site->lanes - 1)));
  }
  return TRUE;
}

static double
round_to (FlElement element, double value)
{
  return element == FL_ELEMENT_FLOAT ? (float) value : value;
}

static double
multiply (FlElement element, const Term *term)
{
  return round_to (element, term->factors[0] * term->factors[1]);
}

static double
fuse (FlElement element, const Term *product, double addend)
{
  if (element == FL_ELEMENT_FLOAT)
    return fmaf ((float) product->factors[0], (float) product->factors[1], (float) addend);
  return fma (product->factors[0], product->factors[1], addend);
}

static const char *
find_in_lane (const FlStoryStep *sum, FlStoryStep *const *latest, guint lane)
{
  const FlWatchSite *site = sum->site;
  FlElement element = site->element;
  double result =
      fl_element_to_double (element, fl_story_step_get_lane (sum, FL_SIDE_DEVICE, lane));
  Term terms[2];

  if (!read_term (&site->terms[0], latest, lane, &terms[0]) ||
      !read_term (&site->terms[1], latest, lane, &terms[1]))
    return NULL;
  if (site->subtracts)
    terms[1].factors[0] *= -1;
  if (result == round_to (element, multiply (element, &terms[0]) + multiply (element, &terms[1])))
    return NULL;
  for (guint i = 0; i < 2; i++)
    if (site->terms[i].product != NULL &&
        result == fuse (element, &terms[i], multiply (element, &terms[1 - i])))
      return site->terms[i].product;
  return NULL;
}

const char *
fl_find_fused_product (const FlStoryStep *sum, FlStoryStep *const *latest)
{
  const FlWatchSite *site = sum->site;
  const char *product = NULL;

  if (site->terms[0].product == NULL && site->terms[1].product == NULL)
    return NULL;
  for (guint lane = 0; lane < site->lanes && product == NULL; lane++)
    product = find_in_lane (sum, latest, lane);
  return product;
}
