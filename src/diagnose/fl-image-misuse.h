/* Finds uses of images that OpenCL leaves undefined and Oclgrind lets pass or breaks down on: a
 * pixel outside the image, or a function that does not suit the format. The case is rewritten to
 * print them. Any thread may call these. */
#pragma once

#include "fl-case.h"

/* Returns a new case, or NULL if this one calls no function that reads or writes an image. */
FlCase *fl_image_misuse_instrument (const FlCase *work);

/* Returns a new array of FlDefect, from what that case printed. @unsure is set if a pixel outside
 * an image was read through a sampler whose addressing mode cannot be told from @work. */
GPtrArray *fl_image_misuse_read (const FlCase *work, const char *printed, gboolean *unsure);
