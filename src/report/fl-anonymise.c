#include "fl-anonymise.h"

#include "fl-code.h"
#include "fl-text.h"

#include <stdlib.h>

/* What may stand before and after a path in a sentence. Any byte beyond ASCII may be a quote. */
#define PATH_START "(?:^|(?<=[\\s\"'`(<\\[=:,\\x80-\\xff])|(?<=-I))"
#define PATH_END "(?![\\w-]|\\.\\w)"
#define FOLDER_NAME "[^/\\s\"'`:,()<>]+"

/* One word of the build options, with any quotes and escapes. */
#define WORD "(?:\"(?:[^\"\\\\]|\\\\.)*+\"|'[^']*+'|\\\\.|\\S)++"
#define INCLUDE_OPTION "-(?:I|isystem|iquote|idirafter)"
#define SYSTEM_FOLDER "/usr/(?:include|lib|lib64|local|share)/"

/* The members of report.json that hold sentences or paths. All others are data. */
static const char *const prose_keys[] = {
  "build_log",  "description", "detail",    "doubt",          "failure",          "file", "message",
  "next_steps", "not_checked", "reference", "reference_twin", "reference_name_1", NULL,
};

typedef struct {
  char *pattern;
  const char *replacement;
  gsize length; /* Of the name that it matches. */
} Rule;

typedef struct {
  GArray *rules;      /* Rule, for the longest name first. */
  GPtrArray *sources; /* FlSource */
} Anonymiser;

static void
rule_clear (gpointer data)
{
  g_free (((Rule *) data)->pattern);
}

static void
add_rule (GArray *rules, const char *before, const char *name, const char *replacement)
{
  g_autofree char *valid = g_utf8_make_valid (name, -1);
  g_autofree char *escaped = g_regex_escape_string (valid, -1);
  Rule rule = { .pattern = g_strconcat (before, escaped, PATH_END, NULL),
                .replacement = replacement,
                .length = strlen (name) };

  g_array_append_val (rules, rule);
}

/* A folder may be named as it was given, tidied, or with its links followed. */
static void
add_folder (GArray *rules, const char *folder, const char *replacement)
{
  g_autofree char *given = fl_code_replace (folder, "/+$", "");
  g_autofree char *tidy = g_canonicalize_filename (folder, NULL);
  g_autofree char *real = realpath (folder, NULL);
  const char *spellings[] = { given, tidy, real };

  for (guint i = 0; i < G_N_ELEMENTS (spellings); i++)
    if (spellings[i] != NULL && g_path_is_absolute (spellings[i]) && strlen (spellings[i]) > 1)
      add_rule (rules, PATH_START, spellings[i], replacement);
}

/* @options may be NULL. */
static void
add_option_folders (GArray *rules, const char *options)
{
  g_auto (GStrv) words = NULL;

  if (options == NULL || !g_shell_parse_argv (options, NULL, &words, NULL))
    return;
  for (guint i = 0; words[i] != NULL; i++) {
    g_autofree char *folder = fl_code_find (words[i], "^(?:" INCLUDE_OPTION ")?(/.*)");

    if (folder != NULL)
      add_folder (rules, folder, ".");
  }
}

/* @draft may be NULL. */
static void
add_case_folders (GArray *rules, const FlDraft *draft)
{
  if (draft == NULL)
    return;
  if (draft->folder != NULL)
    add_folder (rules, draft->folder, ".");
  for (guint i = 0; i < draft->work->programs->len; i++) {
    const FlProgram *program = fl_case_program (draft->work, i);

    add_option_folders (rules, program->options->str);
    add_option_folders (rules, program->link_options);
    for (guint j = 0; j < program->sources->len; j++)
      add_option_folders (rules, fl_program_source (program, j)->options);
  }
}

/* Messages give the destination as it was typed, and ssh's own give the host alone. */
static void
add_remote (GArray *rules, const char *destination)
{
  g_autofree char *host = fl_code_find (destination, "^(?:ssh://)?(?:.*@)?(\\[.*\\]|[^:/]+)");

  add_rule (rules, "(?<![\\w.-])", destination, "(remote)");
  if (host != NULL)
    add_rule (rules, "(?<![\\w.-])", host, "(remote)");
}

static int
compare_rules (gconstpointer first, gconstpointer second)
{
  return (int) ((const Rule *) second)->length - (int) ((const Rule *) first)->length;
}

static GArray *
make_rules (const FlRunRecord *record)
{
  GArray *rules = g_array_new (FALSE, FALSE, sizeof (Rule));

  g_array_set_clear_func (rules, rule_clear);
  add_folder (rules, g_get_home_dir (), "~");
  add_folder (rules, g_get_user_cache_dir (), "~/.cache");
  add_case_folders (rules, record->options.draft);
  add_case_folders (rules, record->options.reference.twin);
  if (record->device->remote != NULL)
    add_remote (rules, record->device->remote);
  g_array_sort (rules, compare_rules);
  return rules;
}

static char *
anonymise_line (GArray *rules, const char *line)
{
  char *text = g_strdup (line);

  for (guint i = 0; i < rules->len; i++) {
    const Rule *rule = &g_array_index (rules, Rule, i);

    fl_text_take (&text, fl_code_replace (text, rule->pattern, rule->replacement));
  }
  /* A driver or another machine may name folders that are not known here. */
  fl_text_take (&text, fl_code_replace (text, PATH_START "/(?:home|Users)/" FOLDER_NAME, "~"));
  fl_text_take (
      &text, fl_code_replace (text, PATH_START "(?!" SYSTEM_FOLDER ")(?:/" FOLDER_NAME ")+/(?=\\w)",
                              "./"));
  return text;
}

/* Newer compilers put the line's number before it. */
static gboolean
is_quoted_source (const Anonymiser *self, const char *line)
{
  g_autofree char *code = fl_code_replace (line, "^\\s*\\d+ \\|", "");

  g_strstrip (code);
  for (guint i = 0; i < self->sources->len; i++) {
    const FlSource *source = g_ptr_array_index (self->sources, i);

    if (strstr (source->text, code) != NULL)
      return TRUE;
  }
  return FALSE;
}

static char *
anonymise_text (const Anonymiser *self, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_auto (GStrv) lines = g_strsplit (valid, "\n", -1);
  gboolean is_log = strchr (valid, '\n') != NULL;

  for (guint i = 0; lines[i] != NULL; i++)
    if (!is_log || !is_quoted_source (self, lines[i]))
      fl_text_take (&lines[i], anonymise_line (self->rules, lines[i]));
  return g_strjoinv ("\n", lines);
}

static void anonymise_object (const Anonymiser *self, JsonObject *object);

static void
anonymise_node (const Anonymiser *self, JsonNode *node, gboolean is_prose)
{
  if (JSON_NODE_HOLDS_OBJECT (node)) {
    anonymise_object (self, json_node_get_object (node));
  } else if (JSON_NODE_HOLDS_ARRAY (node)) {
    JsonArray *array = json_node_get_array (node);

    for (guint i = 0; i < json_array_get_length (array); i++)
      anonymise_node (self, json_array_get_element (array, i), is_prose);
  } else if (is_prose && json_node_get_value_type (node) == G_TYPE_STRING) {
    g_autofree char *text = anonymise_text (self, json_node_get_string (node));

    json_node_set_string (node, text);
  }
}

static void
anonymise_object (const Anonymiser *self, JsonObject *object)
{
  g_autoptr (GList) keys = json_object_get_members (object);

  for (GList *key = keys; key != NULL; key = key->next)
    anonymise_node (self, json_object_get_member (object, key->data),
                    g_strv_contains (prose_keys, key->data));
}

void
fl_anonymise_json (JsonObject *report, const FlRunRecord *record, const FlCase *work)
{
  g_autoptr (GArray) rules = make_rules (record);
  g_autoptr (GPtrArray) sources = fl_case_list_sources (work);

  anonymise_object (&(Anonymiser){ .rules = rules, .sources = sources }, report);
}

char *
fl_anonymise_message (const char *message, FlDeviceInfo *device)
{
  g_autoptr (GArray) rules = make_rules (&(FlRunRecord){ .device = device });
  g_autoptr (GPtrArray) sources = g_ptr_array_new ();

  return anonymise_text (&(Anonymiser){ .rules = rules, .sources = sources }, message);
}

/* Other words, such as the value of a -D option, are part of the program. */
static char *
anonymise_option (const char *word, const char *include_option)
{
  if (fl_code_matches (word, "^[^/]*" SYSTEM_FOLDER))
    return g_strdup (word);
  if (include_option != NULL && *include_option != '\0')
    return g_strconcat (include_option, ".", NULL);
  /* A file, as after -include. */
  return fl_code_replace (word, "^([\"']?)/.*/", "\\1");
}

static gboolean
append_option (const GMatchInfo *match, GString *result, gpointer unused)
{
  g_autofree char *word = g_match_info_fetch (match, 0);
  g_autofree char *include_option = g_match_info_fetch (match, 1);
  g_autofree char *replacement = anonymise_option (word, include_option);

  g_string_append (result, replacement);
  return FALSE;
}

/* NULL for NULL. */
static char *
anonymise_options (const char *options)
{
  g_autoptr (GRegex) words = g_regex_new (
      "(?|\"(-I)[^\"]*+\"|(" INCLUDE_OPTION "\\s*+)" WORD ")|" WORD, G_REGEX_RAW, 0, NULL);
  char *text = NULL;

  if (options != NULL)
    text = g_regex_replace_eval (words, options, -1, 0, 0, append_option, NULL, NULL);
  return text != NULL ? text : g_strdup (options);
}

static void
anonymise_program (FlProgram *program)
{
  g_autofree char *options = anonymise_options (program->options->str);

  g_string_assign (program->options, options);
  fl_text_take (&program->link_options, anonymise_options (program->link_options));
  for (guint i = 0; i < program->sources->len; i++) {
    FlSource *source = fl_program_source (program, i);

    fl_text_take (&source->name, g_path_get_basename (source->name));
    fl_text_take (&source->options, anonymise_options (source->options));
  }
}

void
fl_anonymise_case (FlCase *work, const FlRunRecord *record)
{
  g_autoptr (GArray) rules = make_rules (record);
  g_autofree char *name = fl_case_get_name (work);

  fl_text_take (&work->title, anonymise_line (rules, name));
  for (guint i = 0; i < work->programs->len; i++)
    anonymise_program (fl_case_program (work, i));
}
