#include "fl-piglit.h"

#include "fl-beside.h"
#include "fl-lines.h"
#include "fl-parameter.h"
#include "fl-piglit-arguments.h"

#include <glib/gi18n.h>

#define MAX_TESTS 4096
/* Each test has a copy of the source and of the settings. */
#define MAX_COPIED_BYTES ((guint64) 1 << 30)

typedef struct {
  FlLines lines;
  FlDraft *config; /* Each test begins as a copy of it. */
  FlDraft *current;
  GPtrArray *tests;
  gsize file_bytes;
} Reader;

/* Returns the end of the configuration, or NULL if there is none, and stores its start. */
static const char *
find_config (const char *source, const char **start)
{
  *start = strstr (source, "/*!");
  if (*start == NULL)
    return NULL;
  *start += strlen ("/*!");
  return g_strrstr (*start, "!*/");
}

gboolean
fl_piglit_is_in (const char *source)
{
  const char *start, *end = find_config (source, &start);
  g_autofree char *lower = end != NULL ? g_ascii_strdown (start, end - start) : NULL;

  return lower != NULL && strstr (lower, "[config]") != NULL && strstr (lower, "[test]") != NULL;
}

static gboolean
read_sizes (const char *key, char *value, guint64 sizes[3], GError **error)
{
  const char *word;
  guint count = 0;

  memset (sizes, 0, 3 * sizeof *sizes);
  if (fl_word_is (value, "null"))
    return TRUE;
  while ((word = fl_next_word (&value)) != NULL && count < 3)
    if (!fl_element_parse (FL_ELEMENT_ULONG, word, &sizes[count++], error))
      return FALSE;
  return (count > 0 && word == NULL) ||
         fl_fail (error, FL_ERROR_INPUT, _ ("%s takes three numbers."), key);
}

static gboolean
read_number (const char *key, const char *value, guint most, guint *number, GError **error)
{
  guint64 found = 0;

  if (!fl_option_parse_count (key, value, 1, most, &found, error))
    return FALSE;
  *number = found;
  return TRUE;
}

static gboolean
read_config_key (FlDraft *config, const char *key, const char *value, GError **error)
{
  if (g_str_equal (key, "clc_version_min"))
    return read_number (key, value, 99, &config->work->needs.least_version, error);
  if (g_str_equal (key, "clc_version_max"))
    return read_number (key, value, 99, &config->work->needs.greatest_version, error);
  if (g_str_equal (key, "program_source_file"))
    return fl_beside_read_source (config, value, error);
  if (g_str_equal (key, "program_binary_file"))
    return fl_fail (error, FL_ERROR_UNSUPPORTED,
                    _ ("The program is a binary; only OpenCL C source can be run."));

  if (g_str_equal (key, "build_options"))
    fl_case_add_option (config->work, "%s", value);
  else if (g_str_equal (key, "require_device_extensions") ||
           g_str_equal (key, "require_platform_extensions"))
    fl_text_take (&config->work->needs.extensions,
                  g_strconcat (value, config->work->needs.extensions != NULL ? " " : "",
                               config->work->needs.extensions, NULL));
  else if (g_str_equal (key, "device_regex"))
    fl_text_take (&config->work->needs.device_pattern, g_strdup (value));
  else if (g_str_equal (key, "platform_regex"))
    fl_text_take (&config->work->needs.platform_pattern, g_strdup (value));
  else if (!g_str_equal (key, "need_image_support"))
    return fl_fail (error, FL_ERROR_INPUT, _ ("piglit has no key “%s” in this section."), key);
  return TRUE;
}

static gboolean
read_entry (Reader *self, GError **error)
{
  const char *key = self->lines.key;
  char *value = self->lines.value;
  FlDraft *draft = self->current;
  FlLaunch *launch = fl_case_launch (draft->work, 0);

  if (g_str_equal (key, "dimensions"))
    return read_number (key, value, 3, &launch->dimensions, error);
  if (g_str_equal (key, "global_size"))
    return read_sizes (key, value, launch->global_size, error);
  if (g_str_equal (key, "local_size"))
    return read_sizes (key, value, launch->local_size, error);
  if (g_str_equal (key, "global_offset"))
    return read_sizes (key, value, launch->global_offset, error);

  if (g_str_equal (key, "name")) {
    fl_text_take (&draft->work->title, fl_text_to_line (value));
  } else if (g_str_equal (key, "kernel_name")) {
    launch->kernel = g_intern_string (value);
  } else if (g_str_equal (key, "expect_test_fail") || g_str_equal (key, "expect_build_fail")) {
    if (fl_word_is (value, "true") || fl_word_is (value, "1"))
      fl_text_take (
          &draft->work->refusal,
          g_strdup_printf (_ ("The test sets %s, and Faultline runs only tests that should pass."),
                           key));
  } else if (draft == self->config) {
    return read_config_key (draft, key, value, error);
  } else if (g_str_equal (key, "arg_in") || g_str_equal (key, "arg_out")) {
    return fl_piglit_read_argument (draft, g_str_equal (key, "arg_out"), value, self->lines.line,
                                    error);
  } else {
    return fl_fail (error, FL_ERROR_INPUT, _ ("piglit has no key “%s” in this section."), key);
  }
  return TRUE;
}

/* The program ends at the next section, or with the file. */
static void
read_program (Reader *self)
{
  const char *start = self->lines.rest, *end = start;

  while (*end != '\0' && g_ascii_strncasecmp (end, "[test]", 6) != 0) {
    end += strcspn (end, "\n");
    end += *end == '\n';
    self->lines.lines_read++;
  }
  fl_text_take (&fl_case_main_source (self->config->work)->text, g_strndup (start, end - start));
  self->lines.rest = end;
}

static gboolean
check_copies (const Reader *self, guint count, GError **error)
{
  guint64 each_bytes =
      MAX (self->file_bytes, strlen (fl_case_main_source (self->config->work)->text));

  return count * each_bytes <= MAX_COPIED_BYTES ||
         fl_fail (error, FL_ERROR_INPUT,
                  _ ("The file has too many tests for its size. Split it into several."));
}

static gboolean
begin_section (Reader *self, GError **error)
{
  const char *name = self->lines.key;

  if (g_str_equal (name, "config") && self->current == NULL) {
    self->current = self->config;
  } else if (g_str_equal (name, "test") && self->current != NULL) {
    if (self->tests->len == MAX_TESTS)
      return fl_fail (error, FL_ERROR_INPUT, _ ("A file may have up to %d tests."), MAX_TESTS);
    if (!check_copies (self, self->tests->len + 1, error))
      return FALSE;
    self->current = fl_draft_copy (self->config);
    g_ptr_array_add (self->tests, self->current);
    fl_case_launch (self->current->work, 0)->line = self->lines.line;
  } else if (g_str_equal (name, "program") && fl_word_is (self->lines.value, "source")) {
    read_program (self);
  } else if (g_str_equal (name, "program")) {
    return read_config_key (self->config, "program_binary_file", "", error);
  } else {
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("A piglit test has one [config], then any number of [test]."));
  }
  return TRUE;
}

static gboolean
read_lines (Reader *self, GError **error)
{
  FlLineKind kind;

  while ((kind = fl_lines_next (&self->lines)) != FL_LINE_END) {
    if (kind == FL_LINE_OTHER || (kind == FL_LINE_ENTRY && self->current == NULL))
      return fl_fail (error, FL_ERROR_INPUT,
                      _ ("This line is neither a [section] nor “key: value”."));
    if (kind == FL_LINE_SECTION && !begin_section (self, error))
      return FALSE;
    if (kind == FL_LINE_ENTRY && !read_entry (self, error))
      return FALSE;
  }
  return self->tests->len > 0 ||
         fl_fail (error, FL_ERROR_UNSUPPORTED,
                  _ ("The file has no [test], so there is nothing to run."));
}

static gboolean
finish_test (FlDraft *test, const FlDraft *config, GError **error)
{
  FlLaunch *launch = fl_case_launch (test->work, 0);

  if (*fl_case_main_source (test->work)->text == '\0')
    fl_text_take (&fl_case_main_source (test->work)->text,
                  g_strdup (fl_case_main_source (config->work)->text));
  for (guint i = 0; i < launch->dimensions; i++)
    if (launch->global_size[i] - 1 >= FL_MAX_WORK_ITEMS ||
        MAX (launch->local_size[i], launch->global_offset[i]) > FL_MAX_WORK_ITEMS ||
        (launch->local_size[i] == 0) != (launch->local_size[0] == 0))
      return fl_fail_at (error, test->path, launch->line,
                         _ ("Each of the test’s %u dimensions needs sizes from 1 to 2⁴⁰."),
                         launch->dimensions);
  for (guint i = launch->dimensions; i < 3; i++)
    launch->global_size[i] = launch->local_size[i] = launch->global_offset[i] = 0;
  /* piglit asks for the version that a test needs, since drivers default to 1.2. */
  if (test->work->needs.least_version >= 20 &&
      strstr (fl_case_program (test->work, 0)->options->str, "-cl-std") == NULL)
    fl_case_add_option (test->work, "-cl-std=CL%u.%u", test->work->needs.least_version / 10,
                        test->work->needs.least_version % 10);
  for (guint i = 0; i < launch->arguments->len; i++) {
    if (fl_launch_argument (launch, i)->kind != FL_ARGUMENT_MISSING)
      continue;
    if (test->work->refusal == NULL)
      return fl_fail_at (error, test->path, launch->line, _ ("The test gives no argument %u."), i);
    fl_launch_argument (launch, i)->kind = FL_ARGUMENT_NULL;
  }
  for (guint i = 0; i < test->work->buffers->len; i++)
    fl_buffer_shape_like (fl_case_buffer (test->work, i), launch);
  return TRUE;
}

/* A program that does not build is left as it is, and says so when it is run. */
static void
find_local_memory (GPtrArray *tests, FlInspectFunc inspect, gpointer data)
{
  g_autoptr (GPtrArray) signatures = NULL;
  g_autoptr (GError) error = NULL;

  for (guint i = 0; i < tests->len; i++) {
    const FlDraft *test = g_ptr_array_index (tests, i);
    const FlLaunch *launch = fl_case_launch (test->work, 0);

    for (guint j = 0; j < launch->arguments->len; j++) {
      FlArgument *argument = fl_launch_argument (launch, j);
      const FlSignature *signature;

      if (argument->kind != FL_ARGUMENT_NULL || argument->size_bytes == 0)
        continue;
      if (signatures == NULL)
        signatures = inspect (test, data, &error);
      if (signatures == NULL) {
        g_debug ("Null pointers and local memory are not told apart: %s",
                 error != NULL ? error->message : "no signatures");
        return;
      }
      signature = fl_signatures_find (signatures, launch->kernel, NULL);
      if (signature != NULL && j < signature->slots->len &&
          fl_signature_slot (signature, j)->kind == FL_SLOT_LOCAL)
        argument->kind = FL_ARGUMENT_LOCAL;
    }
  }
}

GPtrArray *
fl_piglit_parse (const FlDraft *blank, const char *text, FlInspectFunc inspect, gpointer data,
                 GError **error)
{
  g_autoptr (GPtrArray) tests = fl_drafts_new ();
  g_autoptr (FlDraft) config = fl_draft_copy (blank);
  g_autofree char *inner = NULL;
  Reader self = { .lines = { .rest = text, .bare_comments = TRUE },
                  .config = config,
                  .tests = tests,
                  .file_bytes = strlen (text) };
  FlLaunch *launch = fl_case_add_launch (config->work, "");
  const char *start;
  gboolean read;

  launch->dimensions = 1;
  for (guint i = 0; i < 3; i++)
    launch->global_size[i] = launch->local_size[i] = 1;
  if (fl_piglit_is_in (text)) {
    const char *end = find_config (text, &start);

    inner = g_strndup (start, end - start);
    self.lines.rest = inner;
    for (const char *at = text; at < start; at++)
      self.lines.lines_read += *at == '\n';
    fl_text_take (&fl_case_main_source (config->work)->text, g_strdup (text));
    /* Pasted text has a name, but no file. */
    if (blank->folder != NULL)
      fl_text_take (&config->source_path, g_canonicalize_filename (blank->path, NULL));
  }

  read = read_lines (&self, error) || fl_error_add_place (error, blank->path, self.lines.line);
  fl_lines_clear (&self.lines);
  for (guint i = 0; read && i < tests->len; i++)
    read = finish_test (g_ptr_array_index (tests, i), config, error);
  if (!read)
    return NULL;
  find_local_memory (tests, inspect, data);
  return g_steal_pointer (&tests);
}
