/* Reads JSON from anywhere, in which any member may be missing or of another type. Any thread may
 * call these. */
#pragma once

#include <json-glib/json-glib.h>

/* NULL unless @text is one JSON object of a sensible depth. The caller owns it. */
JsonObject *fl_json_parse_object (const char *text);

/* A member of that type, which @object owns; or else NULL, an empty text, 0 or @otherwise. Here and
 * below, @object may be NULL. */
JsonObject *fl_json_get_object (JsonObject *object, const char *key);
const char *fl_json_get_text (JsonObject *object, const char *key);
gint64 fl_json_get_number (JsonObject *object, const char *key);
gboolean fl_json_get_flag (JsonObject *object, const char *key, gboolean otherwise);

/* The caller owns the result, which is NULL for a member that is missing or makes no GVariant. */
GVariant *fl_json_dup_variant (JsonObject *object, const char *key);

/* The elements of an array, with NULL or an empty text for one of another type. The caller owns the
 * result, and @object the elements. */
GPtrArray *fl_json_list_objects (JsonObject *object, const char *key);
GPtrArray *fl_json_list_texts (JsonObject *object, const char *key);
