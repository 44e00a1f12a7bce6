/* One value of a document's draft, as the form shows and changes it. Main thread only. */
#pragma once

#include "fl-document.h"
#include "fl-value-parts.h"

typedef enum {
  FL_FIELD_OPTIONS, /* Of the launch's program. */
  FL_FIELD_SIZE,    /* Of the launch and its buffers at once. */
  FL_FIELD_LAUNCH,
  FL_FIELD_ARGUMENT,
  FL_FIELD_MEMBER,  /* A field of a struct argument, whose name is the key. */
  FL_FIELD_SAMPLER, /* The keys are "coordinates", "addressing" and "filter". */
  FL_FIELD_BUFFER,  /* An image also has the keys "order" and "channel-type". */
} FlFieldKind;

/* Says which value is meant. Its strings are static or interned. */
typedef struct {
  FlDocument *document;
  guint serial; /* Of the document's file. */
  FlFieldKind kind;
  guint launch;
  guint index; /* Of an argument or a buffer. */
  const char *key;
  FlPart part;           /* Of a recipe or a tolerance, which are never edited whole. */
  const char *parameter; /* The argument's name, or NULL. */
} FlCaseField;

/* A row outlives its draft for a moment, until the form is filled again. */
gboolean fl_case_field_is_current (const FlCaseField *self);
/* FALSE in a report that the user has not run, since a change would run it. */
gboolean fl_case_field_is_editable (const FlCaseField *self);

/* Calls @handler with the GObject @receiver whenever the value may have changed, while that lives.
 */
void fl_case_field_follow (const FlCaseField *self, GCallback handler, gpointer receiver);

/* The rest need a current field. The caller frees the text, which is never NULL. */
char *fl_case_field_read (const FlCaseField *self);
/* What to show in place of empty text, or NULL. The caller frees it. */
char *fl_case_field_describe_blank (const FlCaseField *self);
/* FALSE for what only an output has, unless the buffer is one or has it all the same. */
gboolean fl_case_field_applies (const FlCaseField *self);
/* Edits the document. A value that is refused changes nothing. */
gboolean fl_case_field_write (const FlCaseField *self, const char *text, GError **error);
/* Makes the file at @path a buffer's recipe for that key, and fits the case to it. */
void fl_case_field_take_file (const FlCaseField *self, const char *path);
