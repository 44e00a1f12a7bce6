/* Finds the element, the cell and the writer that the checker's records of a story stand for. The
 * records come from a driver, so any that makes no sense is passed over. */
#pragma once

#include "fl-story.h"

/* It has no object if the record is of private memory. */
FlStepPlace fl_step_place_from_access (const FlStory *story, guint site,
                                       const FlAccessData *access);

/* For a call that reads or writes an image at the CPU's value of @coordinates. */
FlStepPlace fl_step_place_from_pixel (const FlStory *story, const FlWatchSite *site,
                                      const FlStoryStep *coordinates);

/* Makes the work-item with that number its writer, at that site of that work-item's kernel. */
void fl_step_place_set_writer (FlStepPlace *self, const FlStory *story, guint32 number,
                               guint64 site);

/* Whether the access includes that byte of its object. */
gboolean fl_step_place_covers (const FlStepPlace *self, gint64 offset_bytes);

/* Whether it is a store of what the story is about. */
gboolean fl_step_place_is_target (const FlStepPlace *self, const FlStory *story);

/* "tile[3][17]" or "picture(3, 17)"; NULL if it is not known. The caller owns it. */
char *fl_step_place_name (const FlStepPlace *self, const FlStory *story);
