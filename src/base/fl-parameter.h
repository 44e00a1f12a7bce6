/* One setting of a scenario. The window's rows and the command line's help are made from these. */
#pragma once

#include "fl-error.h"

typedef enum {
  FL_PARAMETER_NUMBER,
  FL_PARAMETER_SWITCH,
  FL_PARAMETER_CHOICE, /* The value is an index into the choices. */
  FL_PARAMETER_AMOUNT, /* Of memory: bytes if positive, per cent if negative, 0 for automatic. */
} FlParameterKind;

typedef struct {
  const char *id;
  const char *label; /* Untranslated. */
} FlChoice;

typedef struct {
  const char *key;
  const char *label; /* Untranslated, like the description. */
  const char *description;
  FlParameterKind kind;
  gint64 initial;
  gint64 minimum;
  gint64 maximum;
  const FlChoice *choices; /* Ends with a NULL id. */
} FlParameter;

gboolean fl_parameter_parse (const FlParameter *self, const char *text, gint64 *value,
                             GError **error);

/* Text that fl_parameter_parse() reads back, whatever the locale. */
char *fl_parameter_format (const FlParameter *self, gint64 value);

/* "1 to 256", or "host, device". */
char *fl_parameter_describe_values (const FlParameter *self);

/* Ignores letter case. Returns -1 if there is none. */
int fl_choices_find (const FlChoice *choices, const char *id);
char *fl_choices_join (const FlChoice *choices);

/* "640x480", "640×480" or, for a square, "512". */
gboolean fl_size_parse (const char *text, guint *width, guint *height, GError **error);

/* For command-line options. Each leaves @value alone if @text is NULL. */
gboolean fl_option_parse_count (const char *option, const char *text, guint64 minimum,
                                guint64 maximum, guint64 *value, GError **error);
gboolean fl_option_parse_seconds (const char *option, const char *text, double *value,
                                  GError **error);
