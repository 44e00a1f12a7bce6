/* JSON from anywhere. Any thread may call it, and the caller owns the result. */
#pragma once

#include <json-glib/json-glib.h>

/* NULL unless @text is one JSON object of a sensible depth. */
JsonObject *fl_json_parse_object (const char *text);
