/* Shared by the files that make up the window. */
#pragma once

#include "fl-checkup-window.h"
#include "fl-device-chooser.h"
#include "fl-editor.h"
#include "fl-inspector.h"
#include "fl-meter.h"
#include "fl-sidebar.h"
#include "fl-status-strip.h"
#include "fl-viewer.h"
#include "fl-window.h"

typedef void (*FlWindowFunc) (FlWindow *self);

struct _FlWindow {
  AdwApplicationWindow parent_instance;

  FlSession *session;
  GSource *session_changed;
  guint heartbeat_source; /* A device that hangs announces nothing. */
  FlSessionReport report;
  FlFrame *past_frame; /* On show instead of the latest, or NULL. */
  gint64 words_updated_us;
  guint inspector_source;
  FlSnapshotOptions look;
  double timeout_seconds;
  FlMeter *meter;

  GCancellable *probing;
  FlDeviceList *devices;
  FlDeviceInfo *device; /* One of those, or NULL. */
  char *device_query;
  char *remote; /* The machine whose devices are listed too, or NULL. */
  gboolean must_ask_to_start;
  gboolean vram_allowed; /* The user has asked for it on this device. */
  FlDocument *document;
  gboolean asks_about_edits; /* That question is open, like the next. */
  gboolean asks_about_reload;
  GtkWindow *diagnosis; /* Weak. */
  gconstpointer diagnosed_draft;

  GSettings *settings; /* May be NULL. */
  char *remembered_device;
  gboolean had_fault;
  gboolean keeps_awake;
  guint inhibit_cookie;

  GHashTable *results;         /* Of runs that have been stopped. */
  gboolean shows_result;       /* The report holds one of those, and no run. */
  gboolean start_requested;    /* The user wants a new run, even where there is a result. */
  GtkWindow *discard_question; /* Weak. */
  FlWindowFunc after_discarding;
  gboolean discard_agreed; /* While that function runs. */

  gboolean navigates_by_keys; /* The focus was last moved by the keyboard. */

  FlCheckupWindow *checkup;
  gboolean resume_after_checkup;

  FlDeviceChooser *device_chooser;
  GtkButton *play_button;
  GtkWidget *export_button;
  GMenu *recent_menu;
  FlSidebar *sidebar;
  GtkStack *pages;
  GtkSpinner *spinner;
  GtkLabel *busy_label;
  GtkWidget *stop_button;
  GtkPaned *paned;
  FlEditor *editor;
  AdwStatusPage *notice_page;
  GtkButton *notice_button;
  GtkWidget *notice_diagnose_button;
  FlStatusStrip *status_strip;
  FlInspector *inspector;
  FlViewer *viewer;
  FlCanvas *canvas; /* The viewer's. */
};

/* Runs what the sidebar says on the chosen device, from its first frame. */
void fl_window_restart (FlWindow *self);
/* A result that is kept stays on show. Returns whether one is. */
gboolean fl_window_stop (FlWindow *self);
void fl_window_use_device (FlWindow *self, FlDeviceInfo *device);
void fl_window_choose_device (FlWindow *self, guint index);
void fl_window_find_devices (FlWindow *self);

/* Shows @frame until the run goes on; NULL returns to the latest. */
void fl_window_look_back (FlWindow *self, FlFrame *frame);

void fl_window_show_busy (FlWindow *self, const char *text);
void fl_window_show_notice (FlWindow *self, const char *icon, const char *title, const char *text,
                            const char *button_label, const char *action);

void fl_window_set_up_files (FlWindow *self);
void fl_window_show_own_kernel (FlWindow *self);
/* As fl_document_open(), with no question about edits. */
void fl_window_load (FlWindow *self, const char *path, const char *text, GStrv settings);

/* The report that is on show and has not been run, or NULL. */
const FlOpenedReport *fl_window_get_report (FlWindow *self);

/* Before fl_window_set_up_files(), so that its question on closing comes first. */
void fl_window_set_up_results (FlWindow *self);
/* Whether the session's run is a memory test that has given a frame. */
gboolean fl_window_is_testing_memory (FlWindow *self);
/* Whether it is of the chosen scenario on the chosen device, and has given a frame. */
gboolean fl_window_runs_choice (FlWindow *self);
/* Before the run is stopped. Returns whether its result was worth keeping. */
gboolean fl_window_keep_result (FlWindow *self);
/* A bad frame that the timeline lists, of the run or of the result on show; or NULL. */
FlFrame *fl_window_ref_kept_frame (FlWindow *self, guint64 number);
/* The rest are about the chosen scenario and device. */
gboolean fl_window_has_result (FlWindow *self);
void fl_window_forget_result (FlWindow *self);
/* Adds the result to the report of an idle session. */
void fl_window_report_result (FlWindow *self, FlSessionReport *report);
/* If it may not, the user is being asked. When they agree, @try_again is called, and then may. */
gboolean fl_window_may_discard_result (FlWindow *self, FlWindowFunc try_again);
void fl_window_withdraw_question (FlWindow *self);

void fl_window_set_up_keys (FlWindow *self);

void fl_window_diagnose (FlWindow *self);
void fl_window_report (FlWindow *self);
void fl_window_ask_for_remote (FlWindow *self);
void fl_window_open_checkup (FlWindow *self);

/* Changes @options to what was last used, where they leave that open. */
void fl_window_recall (FlWindow *self, FlLaunchOptions *options);
void fl_window_remember (FlWindow *self);
void fl_window_tend_memtest (FlWindow *self);
void fl_window_show_about (FlWindow *self);

void fl_window_add_actions (FlWindow *self);
void fl_window_update_actions (FlWindow *self);
