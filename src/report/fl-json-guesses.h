/* The JSON key `guessed`: the names of the values that Faultline made up. Any thread may call
 * these. */
#pragma once

#include "fl-draft.h"

#include <json-glib/json-glib.h>

/* @names and @draft may be NULL, and the list is then empty. */
void fl_json_set_guessed_names (JsonObject *object, GStrv names);
void fl_json_set_guessed (JsonObject *object, const FlDraft *draft);
