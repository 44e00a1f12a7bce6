#include "fl-json-parse.h"

#define MAX_JSON_DEPTH 32

/* The parser recurses without a limit. */
static gboolean
is_shallow (const char *json)
{
  char quote = '\0';
  int depth = 0;

  for (; *json != '\0' && depth <= MAX_JSON_DEPTH; json++) {
    if (quote != '\0' && *json == '\\' && json[1] != '\0')
      json++;
    else if (quote != '\0' ? *json == quote : *json == '"')
      quote = quote != '\0' ? '\0' : '"';
    else if (quote == '\0' && strchr ("'/#", *json) != NULL)
      return FALSE;
    else if (quote == '\0')
      depth += (*json == '[' || *json == '{') - (*json == ']' || *json == '}');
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
