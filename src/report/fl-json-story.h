/* A story as JSON. Programs rely on these keys. Any thread may call this. */
#pragma once

#include "fl-story-rows.h"

#include <json-glib/json-glib.h>

/* Sets `writer`, `steps` and what goes with them. Folded steps are left out. */
void fl_json_set_story (JsonObject *object, const FlStory *story, const FlFolds *folds);
