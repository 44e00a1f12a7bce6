#include "fl-error-record.h"

#include "fl-host.h"
#include "fl-text.h"

#include <locale.h>

/* What no translation changes: an OpenCL call, an OpenCL status, a quoted name or line of output,
 * and a build log, which follows the first line. */
#define UNTRANSLATED                                                                               \
  "(?|\\b(cl[A-Z]\\w+)|\\b(CL_\\w+(?: \\(-?\\d+\\))?)|[“„«]([^“”»]+)[“”»]|\\n(.+))"

struct _FlErrorRecord {
  GError *error;
  gboolean is_translated;
};

/* These are only ever shown in English. */
static const struct {
  FlError code;
  const char *sentence;
} kinds[] = {
  { FL_ERROR_INPUT, "The kernel or the case was refused" },
  { FL_ERROR_OUTPUT, "A file could not be written" },
  { FL_ERROR_NO_DEVICE, "A driver offered no device" },
  { FL_ERROR_UNSUPPORTED, "The device cannot run this case" },
  { FL_ERROR_BUILD, "The kernels did not compile" },
  { FL_ERROR_MEMORY, "The driver ran out of memory" },
  { FL_ERROR_DRIVER, "The driver failed" },
  { FL_ERROR_TIMEOUT, "The driver did not answer in time" },
  { FL_ERROR_CRASH, "The driver crashed" },
  { FL_ERROR_PROTOCOL, "The worker process was missing or sent nonsense" },
  { FL_ERROR_DISK_FULL, "The disk is too full for drivers to compile kernels" },
  { FL_ERROR_TOO_HOT, "The test was stopped by its temperature limit" },
};

FlErrorRecord *
fl_error_record_new (const GError *error)
{
  FlErrorRecord *self;

  if (error == NULL)
    return NULL;
  self = g_new (FlErrorRecord, 1);
  self->error = g_error_copy (error);
  self->is_translated = fl_host_translates ();
  return self;
}

FlErrorRecord *
fl_error_record_new_global (const GError *error)
{
  locale_t before = uselocale (LC_GLOBAL_LOCALE);
  FlErrorRecord *self = fl_error_record_new (error);

  uselocale (before);
  return self;
}

void
fl_error_record_free (FlErrorRecord *self)
{
  g_error_free (self->error);
  g_free (self);
}

gboolean
fl_error_record_matches (const FlErrorRecord *self, FlError code)
{
  return self != NULL && g_error_matches (self->error, FL_ERROR, (int) code);
}

static const char *
name_kind (const FlErrorRecord *self)
{
  for (guint i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (fl_error_record_matches (self, kinds[i].code))
      return kinds[i].sentence;
  return "It failed";
}

static char *
describe_in_english (const FlErrorRecord *self)
{
  g_autofree char *message = g_utf8_make_valid (self->error->message, -1);
  g_autoptr (GRegex) regex = g_regex_new (UNTRANSLATED, G_REGEX_DOTALL, 0, NULL);
  g_autoptr (GString) text = g_string_new (name_kind (self));
  g_autoptr (GMatchInfo) match = NULL;
  const char *separator = ": ";

  g_regex_match (regex, message, 0, &match);
  for (; g_match_info_matches (match); g_match_info_next (match, NULL)) {
    g_autofree char *words = g_match_info_fetch (match, 1);

    g_string_append_printf (text, "%s%s", separator, g_strstrip (words));
    separator = "; ";
  }
  if (!g_str_has_suffix (text->str, "."))
    g_string_append_c (text, '.');
  return fl_text_to_line (text->str);
}

GError *
fl_error_record_to_error (const FlErrorRecord *self)
{
  GError *error;

  if (self == NULL)
    return NULL;
  error = g_error_copy (self->error);
  if (self->is_translated && !fl_host_translates ())
    fl_text_take (&error->message, describe_in_english (self));
  return error;
}

char *
fl_error_record_describe (const FlErrorRecord *self)
{
  g_autoptr (GError) error = fl_error_record_to_error (self);

  return fl_text_to_line (error->message);
}
