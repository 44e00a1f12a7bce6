/* What the host and kernels/watch.cl agree on. A watched kernel gains two last arguments: a log of
 * 32-bit words, which begins as zeros, and an FlWatchSettings. */
#pragma once

#include <glib.h>

#define FL_WATCH_LOG_WORDS (1 << 21)

/* Past this many, only the last value of each site is kept. */
#define FL_WATCH_MOST_STEPS 200000

typedef struct {
  guint32 id[3]; /* The global id of the watched work-item. */
  guint32 flags;
  guint32 group[3];
  guint32 item; /* As the checker numbers it. */
} FlWatchSettings;

enum {
  FL_WATCH_IS_ON = 1 << 0,    /* In this launch. */
  FL_WATCH_IS_ALONE = 1 << 1, /* Only the work-item's own group runs. */
};

/* The log begins with this, and then has an FlLastValue for each site, and then the records. */
typedef struct {
  guint32 record_words; /* It goes on counting when the log is full. */
  guint32 n_steps;
} FlWatchHeader;

typedef struct {
  guint32 step; /* Counted from 1; 0 if the records have all of this site's values. */
  guint32 value[32];
} FlLastValue;

typedef enum {
  FL_LOGGED_NONE,   /* The records end here. */
  FL_LOGGED_VALUE,  /* Of an FlWatchSite. */
  FL_LOGGED_CALL,   /* The call at that FlWatchSite is about to be made. */
  FL_LOGGED_ACCESS, /* This and the next two are of an FlSite, and only the checker writes them. */
  FL_LOGGED_FAULT,
  FL_LOGGED_RIVAL, /* A race with an earlier access, which another work-item has found. */
} FlLoggedKind;

/* Its data follow, filled up to whole words. */
typedef struct {
  guint32 site;
  guint16 kind;
  guint16 size_bytes;
} FlWatchRecord;

typedef struct {
  gint64 object;
  gint64 offset_bytes;
  guint64 writer; /* An entry of the shadow. */
  gint64 writer_marks;
} FlAccessData;

/* See FlFaultRecord. */
typedef struct {
  gint64 fault;
  gint64 object;
  gint64 values[3];
} FlFaultData;
