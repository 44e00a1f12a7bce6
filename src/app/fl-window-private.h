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
  GtkWindow *diagnosis; /* Weak. */
  gconstpointer diagnosed_draft;

  GSettings *settings; /* May be NULL. */
  char *remembered_device;
  gboolean had_fault;
  gboolean keeps_awake;
  guint inhibit_cookie;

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
void fl_window_stop (FlWindow *self);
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

void fl_window_diagnose (FlWindow *self);
void fl_window_report (FlWindow *self);
void fl_window_ask_for_remote (FlWindow *self);
void fl_window_open_checkup (FlWindow *self);

/* Changes @options to what was last used, where they leave that open. */
void fl_window_recall (FlWindow *self, FlLaunchOptions *options);
void fl_window_remember (FlWindow *self);
void fl_window_tend_soak (FlWindow *self);
void fl_window_show_about (FlWindow *self);

void fl_window_add_actions (FlWindow *self);
void fl_window_update_actions (FlWindow *self);
