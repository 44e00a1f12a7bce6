#include "fl-json-parse.h"

#define MAX_JSON_DEPTH 32

/* The parser recurses without a limit. It also takes comments and single quotes, in which brackets
 * would be counted wrongly here, so those are refused. */
static gboolean
is_shallow (const char *json)
{
  gboolean is_in_string = FALSE;
  int depth = 0;

  for (; *json != '\0' && depth <= MAX_JSON_DEPTH; json++) {
    if (*json == '"') {
      is_in_string = !is_in_string;
    } else if (is_in_string) {
      if (*json == '\\' && json[1] != '\0')
        json++;
    } else if (strchr ("'/#", *json) != NULL) {
      return FALSE;
    } else if (*json == '[' || *json == '{') {
      depth++;
    } else if (*json == ']' || *json == '}') {
      depth--;
    }
  }
  return depth <= MAX_JSON_DEPTH;
}

JsonObject *
fl_json_parse_object (const char *text)
{
  g_autoptr (JsonNode) root = is_shallow (text) ? json_from_string (text, NULL) : NULL;

  if (root == NULL || !JSON_NODE_HOLDS_OBJECT (root))
    return NULL;
  return json_node_dup_object (root);
}

static JsonNode *
find_member (JsonObject *object, const char *key, GType type)
{
  JsonNode *node = object != NULL ? json_object_get_member (object, key) : NULL;

  return node != NULL && json_node_get_value_type (node) == type ? node : NULL;
}

JsonObject *
fl_json_get_object (JsonObject *object, const char *key)
{
  JsonNode *node = find_member (object, key, JSON_TYPE_OBJECT);

  return node != NULL ? json_node_get_object (node) : NULL;
}

static const char *
get_valid_text (JsonNode *node)
{
  if (node == NULL || json_node_get_value_type (node) != G_TYPE_STRING)
    return "";
  return g_utf8_validate (json_node_get_string (node), -1, NULL) ? json_node_get_string (node) : "";
}

const char *
fl_json_get_text (JsonObject *object, const char *key)
{
  return get_valid_text (find_member (object, key, G_TYPE_STRING));
}

gint64
fl_json_get_number (JsonObject *object, const char *key)
{
  JsonNode *node = find_member (object, key, G_TYPE_INT64);

  return node != NULL ? MAX (json_node_get_int (node), 0) : 0;
}

gboolean
fl_json_get_flag (JsonObject *object, const char *key, gboolean otherwise)
{
  JsonNode *node = find_member (object, key, G_TYPE_BOOLEAN);

  return node != NULL ? json_node_get_boolean (node) : otherwise;
}

GVariant *
fl_json_dup_variant (JsonObject *object, const char *key)
{
  JsonNode *node = object != NULL ? json_object_get_member (object, key) : NULL;
  g_autofree char *text = node != NULL ? json_to_string (node, FALSE) : NULL;
  GVariant *variant = NULL;

  /* An escape can stand for half a character, which no GVariant may hold. */
  if (text != NULL && g_utf8_validate (text, -1, NULL))
    variant = json_gvariant_deserialize (node, NULL, NULL);
  return variant != NULL ? g_variant_ref_sink (variant) : NULL;
}

static GList *
list_elements (JsonObject *object, const char *key)
{
  JsonNode *node = find_member (object, key, JSON_TYPE_ARRAY);

  return node != NULL ? json_array_get_elements (json_node_get_array (node)) : NULL;
}

GPtrArray *
fl_json_list_objects (JsonObject *object, const char *key)
{
  g_autoptr (GList) elements = list_elements (object, key);
  GPtrArray *objects = g_ptr_array_new ();

  for (GList *link = elements; link != NULL; link = link->next) {
    JsonNode *node = link->data;

    g_ptr_array_add (objects, JSON_NODE_HOLDS_OBJECT (node) ? json_node_get_object (node) : NULL);
  }
  return objects;
}

GPtrArray *
fl_json_list_texts (JsonObject *object, const char *key)
{
  g_autoptr (GList) elements = list_elements (object, key);
  GPtrArray *texts = g_ptr_array_new ();

  for (GList *link = elements; link != NULL; link = link->next)
    g_ptr_array_add (texts, (gpointer) get_valid_text (link->data));
  return texts;
}
