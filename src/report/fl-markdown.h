/* A report's JSON as text for a bug tracker. It is English, whatever the locale. Any thread may
 * call it, and the caller frees the text. */
#pragma once

#include "fl-case.h"

#include <json-glib/json-glib.h>

char *fl_markdown_format (JsonObject *report, const FlCase *work);
