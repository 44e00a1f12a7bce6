#include "fl-load.h"

#include "fl-case-file.h"

#include "fl-piglit.h"
#include "fl-sim.h"
#include "fl-text-file.h"

GPtrArray *
fl_load_text (const FlDraft *blank, const char *text, const char *options, FlInspectFunc inspect,
              gpointer data, GError **error)
{
  g_autofree char *name = g_ascii_strdown (blank->path, -1);
  g_autoptr (FlDraft) draft = fl_draft_copy (blank);
  g_autoptr (GPtrArray) drafts = NULL;
  gboolean is_case = fl_case_file_is (blank->path, text);

  if (options != NULL && !is_case)
    fl_case_add_option (draft->work, "%s", options);
  if (is_case) {
    if (!fl_case_parse (draft, text, error))
      return NULL;
    if (options != NULL)
      fl_case_add_option (draft->work, "%s", options);
  } else if (g_str_has_suffix (name, ".sim")) {
    if (!fl_sim_parse (draft, text, inspect, data, error))
      return NULL;
  } else if (g_str_has_suffix (name, ".program_test") || fl_piglit_is_in (text)) {
    return fl_piglit_parse (draft, text, inspect, data, error);
  } else {
    fl_text_take (&fl_case_main_source (draft->work)->text, g_strdup (text));
    draft->source_path = draft->folder != NULL ? g_canonicalize_filename (draft->path, NULL) : NULL;
  }
  drafts = fl_drafts_new ();
  g_ptr_array_add (drafts, g_steal_pointer (&draft));
  return g_steal_pointer (&drafts);
}

GPtrArray *
fl_load (const char *path, const char *options, FlInspectFunc inspect, gpointer data,
         GError **error)
{
  g_autofree char *text = fl_text_file_read (path, NULL, error);
  g_autoptr (FlDraft) blank = fl_draft_new_for_file (path);

  return text != NULL ? fl_load_text (blank, text, options, inspect, data, error) : NULL;
}
