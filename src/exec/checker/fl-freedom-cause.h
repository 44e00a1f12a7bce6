/* Names the freedom, and the place in the code, behind a difference. It runs the case, on the
 * thread of the FlFreedom. */
#pragma once

#include "fl-freedom.h"

/* The one of @candidates that alone explains the most; or with an error, 0. */
FlVariations fl_freedom_find_cause (FlFreedom *self, const FlDifference *difference,
                                    FlVariations candidates, GError **error);

/* Likewise the site, for one freedom. NULL if that would take too long, or cannot be told. The
 * FlFreedom owns it. */
const FlSite *fl_freedom_find_site (FlFreedom *self, const FlDifference *difference,
                                    FlVariation freedom);
