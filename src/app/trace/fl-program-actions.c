#include "fl-program-actions.h"

#include "fl-picture-actions.h"
#include "fl-report-window.h"
#include "fl-trace-summary.h"
#include "fl-widgets.h"

/* Of a kernel's name, in the name of a case. */
#define MOST_NAME_BYTES 40

typedef struct {
  FlActionScope *scope;
  FlProgramPlace *place;
  FlSaver *saver;
  FlTraceSaver *trace_saver;
  FlTraceState *state;
} ProgramActions;

static void
record (gpointer data)
{
  ProgramActions *self = data;
  FlProgramForm *form = fl_program_place_get_form (self->place);
  g_autoptr (GError) error = NULL;
  g_autofree char *folder = NULL;
  g_auto (GStrv) command = fl_program_form_read (form, &folder, &error);

  if (command == NULL || !fl_trace_state_record (self->state, command, folder, &error))
    fl_program_form_show_error (form, error);
}

static void
on_record (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  ProgramActions *self = data;

  fl_trace_saver_guard (self->trace_saver, record, self);
}

static void
on_save (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  ProgramActions *self = data;

  fl_trace_saver_save (self->trace_saver);
}

static void
on_find (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  ProgramActions *self = data;

  fl_program_place_begin_search (self->place);
}

static void
on_open_launch (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  ProgramActions *self = data;
  FlShownLaunch *shown = fl_trace_state_get_shown (self->state);
  const FlTraceLaunch *launch = fl_launch_item_get_launch (fl_shown_launch_get_item (shown));
  g_autoptr (FlDraft) draft = fl_draft_new_from_test (fl_shown_launch_get_details (shown)->test);
  g_autofree char *kernel = g_strndup (launch->kernel->title, MOST_NAME_BYTES);
  g_autofree char *name = NULL;

  g_strcanon (kernel, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
  name = g_strdup_printf ("%s-%u.case", kernel, launch->index);
  fl_saver_open_launch (self->saver, name, draft,
                        fl_trace_state_get_progress (self->state)->may_run);
}

static void
on_check (GSimpleAction *action, GVariant *parameter, gpointer state)
{
  fl_trace_state_check (state);
}

static void
on_stop (GSimpleAction *action, GVariant *parameter, gpointer state)
{
  fl_trace_state_stop (state);
}

static void
on_show_launch (GSimpleAction *action, GVariant *index, gpointer state)
{
  fl_trace_state_select (state, g_variant_get_uint32 (index));
}

static void
on_diagnose (GSimpleAction *action, GVariant *parameter, gpointer state)
{
  fl_trace_state_diagnose_launch (state);
}

/* @index is NULL for the selected launch. */
static void
on_report (GSimpleAction *action, GVariant *index, gpointer state)
{
  if (index != NULL)
    fl_trace_state_select (state, g_variant_get_uint32 (index));
  fl_trace_state_report_launch (state);
}

static void
present_report (GtkWindow *window, const FlLaunchDiagnosis *subject, FlTraceState *state)
{
  FlTraceDiagnosis *host =
      fl_trace_progress_find_host_verdict (fl_trace_state_get_progress (state), subject->launch);

  fl_report_window_present (window, fl_run_record_copy (subject->record), subject->diagnosis, host);
}

static void
add_state_actions (FlActionScope *scope, FlTraceState *state)
{
  static const GActionEntry entries[] = {
    { "check-trace", on_check }, { "stop", on_stop },
    { "diagnose", on_diagnose }, { "show-launch", on_show_launch, "u" },
    { "report", on_report },     { "report-launch", on_report, "u" },
  };

  fl_action_scope_add (scope, entries, G_N_ELEMENTS (entries), state);
  fl_action_scope_enable_if (scope, "check-trace", state, "can-check");
  fl_action_scope_enable_if (scope, "stop", state, "busy");
  fl_action_scope_enable_if (scope, "diagnose", state, "can-diagnose-launch");
  fl_action_scope_enable_if (scope, "report", state, "can-diagnose-launch");
  fl_action_scope_enable_if (scope, "report-launch", state, "can-diagnose-launch");
  fl_action_scope_connect (scope, state, "reportable", G_CALLBACK (present_report), scope->window);
  fl_action_scope_connect (scope, state, "failed", G_CALLBACK (fl_alert), scope->anchor);
}

/* Their keys must not reach a run that is out of sight. */
static void
disable_run_actions (FlActionScope *scope)
{
  static const char *const names[] = { "play", "step", "reset", "build", "record" };

  for (guint i = 0; i < G_N_ELEMENTS (names); i++) {
    g_autoptr (GSimpleAction) action = g_simple_action_new (names[i], NULL);

    g_simple_action_set_enabled (action, FALSE);
    g_action_map_add_action (scope->actions, G_ACTION (action));
  }
}

void
fl_program_actions_add (FlActionScope *scope, FlProgramPlace *place, FlSaver *saver,
                        FlTraceSaver *trace_saver)
{
  static const GActionEntry entries[] = {
    { "record-program", on_record },
    { "save-as", on_save },
    { "find-launch", on_find },
    { "open-launch", on_open_launch },
  };
  FlTraceState *state = fl_workspace_get_trace (scope->workspace);
  FlPictureSubject subject = { .canvas = fl_program_place_get_canvas (place),
                               .options = fl_program_place_get_options (place),
                               .state = fl_trace_state_get_shown (state),
                               .has_all_views = "is-compared" };
  g_autoptr (GPropertyAction) inspector =
      g_property_action_new ("inspector", fl_program_place_get_inspector (place), "visible");
  ProgramActions *self = g_new (ProgramActions, 1);

  *self = (ProgramActions){
    .scope = scope, .place = place, .saver = saver, .trace_saver = trace_saver, .state = state
  };
  g_object_set_data_full (G_OBJECT (scope->window), "program-actions", self, g_free);
  fl_action_scope_add (scope, entries, G_N_ELEMENTS (entries), self);
  fl_action_scope_enable_if (scope, "record-program", fl_workspace_get_devices (scope->workspace),
                             "listed");
  fl_action_scope_enable_if (scope, "save-as", state, "has-trace");
  fl_action_scope_enable_if (scope, "open-launch", subject.state, "has-case");

  g_action_map_add_action (scope->actions, G_ACTION (inspector));
  fl_picture_actions_add (scope, &subject);
  add_state_actions (scope, state);
  disable_run_actions (scope);
}
