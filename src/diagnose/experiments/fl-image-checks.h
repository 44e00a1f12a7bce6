/* Does the kernel use its images as OpenCL defines, and how far may their precision move a result?
 */
#pragma once

#include "fl-diagnosis-state.h"

/* Oclgrind was given a case, or a part of one, that has images. */
FlNeedFunc fl_has_checked_images;
FlRunExperimentFunc fl_check_image_access;
FlDescribeFunc fl_describe_image_access;
FlListUncheckedFunc fl_list_unchecked_image_access;

/* Widens the state's expected values by the image allowance, and leaves its images_may_explain. */
FlNeedFunc fl_has_inexact_images;
FlRunExperimentFunc fl_weigh_image_precision;
FlDescribeFunc fl_describe_image_precision;
