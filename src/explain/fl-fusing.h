/* Tells from a sum's operands whether a device fused one of its products. */
#pragma once

#include "fl-story-step.h"

/* @latest has the latest step of each site. Returns the product's text if the device's sum is what
 * fusing gives, and not what rounding twice gives; otherwise NULL. */
const char *fl_find_fused_product (const FlStoryStep *sum, FlStoryStep *const *latest);
