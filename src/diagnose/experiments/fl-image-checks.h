/* How far may the precision of images move a result? */

#include "fl-diagnosis-state.h"

/* Widens the state's expected values by the image allowance, and leaves its images_may_explain. */
FlNeedFunc fl_has_inexact_images;
FlRunExperimentFunc fl_weigh_image_precision;
FlDescribeFunc fl_describe_image_precision;
