/* The texts of the help window. They are static, and untranslated. */
#pragma once

#include "fl-verdict-look.h"

typedef enum {
  FL_HELP_SCENARIOS,
  FL_HELP_HEATMAP,
  FL_HELP_CHECKUP,
  FL_HELP_KERNEL,
  FL_HELP_PROGRAM,
  FL_N_HELP_TOPICS,
} FlHelpTopic;

/* What stands beside each item of a section. */
typedef enum {
  FL_HELP_MARK_NUMBER,
  FL_HELP_MARK_STATUS,
  FL_HELP_MARK_PICTURE,
} FlHelpMark;

typedef struct {
  const char *title;
  const char *text;
  FlLook look;         /* For FL_HELP_MARK_STATUS. */
  const char *picture; /* For FL_HELP_MARK_PICTURE: a file of docs/images among the resources. */
} FlHelpItem;

typedef struct {
  const char *title; /* May be NULL. */
  FlHelpMark mark;
  const FlHelpItem *items; /* Ends with a NULL title. */
} FlHelpSection;

typedef struct {
  const char *icon;
  const char *name; /* Short, for the list of topics. */
  const char *title;
  const char *introduction;
  FlHelpSection sections[3]; /* Ends with NULL items. */
  const char *manual_page;   /* The file in docs/ that tells more. */
} FlHelpPage;

extern const FlHelpPage fl_help_pages[FL_N_HELP_TOPICS];
