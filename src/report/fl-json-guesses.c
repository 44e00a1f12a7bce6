#include "fl-json-guesses.h"

void
fl_json_set_guessed_names (JsonObject *object, GStrv names)
{
  JsonArray *array = json_array_new ();

  for (; names != NULL && *names != NULL; names++)
    json_array_add_string_element (array, *names);
  json_object_set_array_member (object, "guessed", array);
}

void
fl_json_set_guessed (JsonObject *object, const FlDraft *draft)
{
  g_auto (GStrv) names = fl_draft_list_guesses (draft);

  fl_json_set_guessed_names (object, names);
}
