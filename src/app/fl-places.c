#include "fl-places.h"

#include "fl-case-workload.h"
#include "fl-preferences.h"
#include "fl-program-actions.h"

struct _FlPlaces {
  FlActionScope *scope;
  FlPlacesParts parts;
  char *trace_path;    /* To be opened once the trace on show may be replaced. */
  guint last_scenario; /* Its position in the list. */

  FlProgramPlace *program;     /* NULL until it is first shown. */
  FlActionScope program_scope; /* It owns its group of actions. */
  GPtrArray *displaced;        /* The window's own actions, while the place's stand in. */
};

static void
update_views (FlPlaces *self)
{
  FlWorkspace *workspace = self->scope->workspace;
  gboolean is_in_sight =
      gtk_widget_get_mapped (GTK_WIDGET (fl_program_place_get_canvas (self->program)));
  gboolean is_compared;

  g_object_get (fl_trace_state_get_shown (fl_workspace_get_trace (workspace)), "is-compared",
                &is_compared, NULL);
  gtk_widget_set_sensitive (self->parts.views, (is_in_sight && is_compared) ||
                                                   !fl_workspace_shows_program (workspace));
}

static void
make_program_place (FlPlaces *self)
{
  FlTraceState *state = fl_workspace_get_trace (self->scope->workspace);

  self->program = fl_program_place_new (self->scope->workspace);
  gtk_stack_add_child (self->parts.stack, GTK_WIDGET (self->program));
  self->program_scope = *self->scope;
  self->program_scope.actions = G_ACTION_MAP (g_simple_action_group_new ());
  fl_program_actions_add (&self->program_scope, self->program, self->parts.saver,
                          self->parts.trace_saver);
  fl_action_scope_connect (self->scope, fl_trace_state_get_shown (state), "notify::is-compared",
                           G_CALLBACK (update_views), self);
  fl_action_scope_connect (self->scope, fl_program_place_get_canvas (self->program), "map",
                           G_CALLBACK (update_views), self);
}

static void
lend_actions (FlPlaces *self)
{
  GActionMap *lent = self->program_scope.actions;
  g_auto (GStrv) names = g_action_group_list_actions (G_ACTION_GROUP (lent));

  for (guint i = 0; names[i] != NULL; i++) {
    GAction *own = g_action_map_lookup_action (self->scope->actions, names[i]);

    if (own != NULL)
      g_ptr_array_add (self->displaced, g_object_ref (own));
    g_action_map_add_action (self->scope->actions, g_action_map_lookup_action (lent, names[i]));
  }
}

static void
restore_actions (FlPlaces *self)
{
  g_auto (GStrv) names = g_action_group_list_actions (G_ACTION_GROUP (self->program_scope.actions));

  for (guint i = 0; names[i] != NULL; i++)
    g_action_map_remove_action (self->scope->actions, names[i]);
  for (guint i = 0; i < self->displaced->len; i++)
    g_action_map_add_action (self->scope->actions, g_ptr_array_index (self->displaced, i));
  g_ptr_array_set_size (self->displaced, 0);
}

static void
on_place_changed (FlPlaces *self)
{
  GtkStack *stack = self->parts.stack;

  if (fl_workspace_shows_program (self->scope->workspace)) {
    if (self->program == NULL)
      make_program_place (self);
    lend_actions (self);
    gtk_stack_set_visible_child (stack, GTK_WIDGET (self->program));
    fl_program_place_show_form (self->program, FALSE);
  } else {
    restore_actions (self);
    gtk_stack_set_visible_child (stack, gtk_widget_get_first_child (GTK_WIDGET (stack)));
  }
  update_views (self);
}

static void
show_program (FlPlaces *self, gboolean shows_form)
{
  fl_workspace_set_shows_program (self->scope->workspace, TRUE);
  fl_program_place_show_form (self->program, shows_form);
  update_views (self);
}

static void
on_capture (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  show_program (self, TRUE);
}

static void
on_show_program (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  show_program (self, FALSE);
}

static void
on_leave_program (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FlPlaces *self = data;

  fl_workspace_set_shows_program (self->scope->workspace, FALSE);
}

static void
on_show_kernel (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FlPlaces *self = data;
  FlScenarioList *scenarios = fl_workspace_get_scenarios (self->scope->workspace);
  GListStore *items = G_LIST_STORE (fl_scenario_list_get_items (scenarios));
  guint position;

  if (g_list_store_find (items, fl_scenario_list_find_item (scenarios, &fl_case_workload),
                         &position))
    fl_scenario_list_choose (scenarios, position);
  fl_workspace_set_shows_program (self->scope->workspace, FALSE);
}

/* The document stays open, with its edits. */
static void
on_leave_kernel (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FlPlaces *self = data;

  if (fl_workspace_commit_form (self->scope->workspace))
    fl_scenario_list_choose (fl_workspace_get_scenarios (self->scope->workspace),
                             self->last_scenario);
}

static void
note_scenario (FlPlaces *self, FlScenarioList *scenarios)
{
  if (!fl_scenario_list_get_workload (scenarios)->takes_draft)
    self->last_scenario = fl_scenario_list_get_position (scenarios);
}

static void
open_trace (gpointer data)
{
  FlPlaces *self = data;

  fl_trace_state_open (fl_workspace_get_trace (self->scope->workspace), self->trace_path);
  if (self->scope->settings != NULL)
    fl_preferences_add_recent_file (self->scope->settings, self->trace_path);
}

static void
on_open_trace (GSimpleAction *action, GVariant *path, gpointer data)
{
  FlPlaces *self = data;

  fl_text_take (&self->trace_path, g_variant_dup_bytestring (path, NULL));
  show_program (self, FALSE);
  fl_trace_saver_guard (self->parts.trace_saver, open_trace, self);
}

FlPlaces *
fl_places_new (FlActionScope *scope, const FlPlacesParts *parts)
{
  static const GActionEntry entries[] = {
    { "capture", on_capture },
    { "show-program", on_show_program },
    { "leave-program", on_leave_program },
    { "show-kernel", on_show_kernel },
    { "leave-kernel", on_leave_kernel },
    { "open-trace", on_open_trace, "ay" },
  };
  FlPlaces *self = g_new (FlPlaces, 1);

  *self = (FlPlaces){ .scope = scope,
                      .parts = *parts,
                      .displaced = g_ptr_array_new_with_free_func (g_object_unref) };
  fl_action_scope_add (scope, entries, G_N_ELEMENTS (entries), self);
  fl_action_scope_connect (scope, scope->workspace, "notify::shows-program",
                           G_CALLBACK (on_place_changed), self);
  fl_action_scope_connect (scope, fl_workspace_get_scenarios (scope->workspace), "config-replaced",
                           G_CALLBACK (note_scenario), self);
  return self;
}

void
fl_places_close (FlPlaces *self)
{
  g_ptr_array_set_size (self->displaced, 0);
  g_clear_object (&self->program_scope.actions);
}

void
fl_places_free (FlPlaces *self)
{
  g_ptr_array_unref (self->displaced);
  g_free (self->trace_path);
  g_free (self);
}
