#include "fl-load.h"

#include "fl-case-file.h"

#include "fl-includes.h"
#include "fl-piglit.h"
#include "fl-recipe.h"
#include "fl-sim.h"
#include "fl-text-file.h"

#include <glib/gi18n.h>

GPtrArray *
fl_load_text (const FlCase *blank, const char *text, const char *options, FlInspectFunc inspect,
              gpointer data, GError **error)
{
  g_autofree char *name = g_ascii_strdown (blank->path, -1);
  g_autoptr (FlCase) work = fl_case_copy (blank);
  g_autoptr (GPtrArray) cases = NULL;
  gboolean is_case = fl_case_file_is (blank->path, text);

  if (options != NULL && !is_case)
    fl_case_add_option (work, "%s", options);
  if (is_case) {
    if (!fl_case_parse (work, text, error))
      return NULL;
    if (options != NULL)
      fl_case_add_option (work, "%s", options);
  } else if (g_str_has_suffix (name, ".sim")) {
    if (!fl_sim_parse (work, text, inspect, data, error))
      return NULL;
  } else if (g_str_has_suffix (name, ".program_test") || fl_piglit_is_in (text)) {
    return fl_piglit_parse (work, text, inspect, data, error);
  } else {
    fl_text_take (&work->source, g_strdup (text));
    work->source_path = work->folder != NULL ? g_canonicalize_filename (work->path, NULL) : NULL;
  }
  cases = fl_cases_new ();
  g_ptr_array_add (cases, g_steal_pointer (&work));
  return g_steal_pointer (&cases);
}

FlCase *
fl_case_new_for_file (const char *path)
{
  g_autofree char *whole_path = g_canonicalize_filename (path, NULL);
  FlCase *blank = fl_case_new ("");

  blank->path = g_strdup (path);
  blank->folder = g_path_get_dirname (whole_path);
  fl_text_take (&blank->source_name, g_filename_display_basename (path));
  return blank;
}

GPtrArray *
fl_load (const char *path, const char *options, FlInspectFunc inspect, gpointer data,
         GError **error)
{
  g_autofree char *text = fl_text_file_read (path, NULL, error);
  g_autoptr (FlCase) blank = fl_case_new_for_file (path);

  return text != NULL ? fl_load_text (blank, text, options, inspect, data, error) : NULL;
}

static gboolean
follow_recipes (const FlCase *work, FlBuffer *buffer, GError **error)
{
  /* Twice, since a later plane's file may give the shape that an earlier recipe needs. */
  for (guint i = 0; i < 2 * FL_N_PLANES; i++) {
    FlPlane plane = i % FL_N_PLANES;

    if (buffer->recipes[plane].text != NULL && buffer->planes[plane] == NULL &&
        !fl_recipe_follow (work, buffer, plane, error)) {
      g_prefix_error (error, _ ("Buffer “%s”: "), buffer->name);
      return fl_error_add_place (error, work->path, buffer->recipes[plane].line);
    }
  }
  return TRUE;
}

static gboolean
check_buffer (const FlCase *work, const FlBuffer *buffer, GError **error)
{
  gboolean needs_planes =
      buffer->allowance == FL_ALLOWANCE_BOUNDS || buffer->allowance == FL_ALLOWANCE_ALTERNATIVES;
  int fed = buffer->feeds != NULL ? fl_case_find_buffer (work, buffer->feeds) : -1;

  if (buffer->channels == 0 || buffer->width == 0)
    return fl_fail (error, FL_ERROR_INPUT, _ ("The buffer “%s” needs a type and a shape."),
                    buffer->name);
  for (FlPlane plane = 0; plane < FL_N_PLANES; plane++)
    if (buffer->planes[plane] != NULL &&
        g_bytes_get_size (buffer->planes[plane]) != fl_buffer_size (buffer))
      return fl_fail (error, FL_ERROR_INPUT,
                      _ ("The buffer “%s” has %zu bytes, but its values have %zu."), buffer->name,
                      fl_buffer_size (buffer), g_bytes_get_size (buffer->planes[plane]));
  if (needs_planes &&
      (buffer->expected == NULL || buffer->permitted[0] == NULL || buffer->permitted[1] == NULL))
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("The allowance of “%s” needs expected, permitted-1 and permitted-2."),
                    buffer->name);
  if (buffer->feeds != NULL &&
      (fed < 0 || buffer->use != FL_USE_OUTPUT ||
       fl_buffer_size (fl_case_buffer (work, fed)) != fl_buffer_size (buffer)))
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("“%s” cannot feed “%s”: an output feeds a buffer of the same size."),
                    buffer->name, buffer->feeds);
  if (buffer->expected != NULL && buffer->use != FL_USE_OUTPUT)
    return fl_fail (error, FL_ERROR_INPUT,
                    _ ("“%s” has expected values, so its role must be output."), buffer->name);
  return TRUE;
}

static gboolean
check_total (const FlCase *work, GError **error)
{
  g_autofree char *limit = fl_format_bytes (FL_MAX_CASE_BYTES);

  if (strlen (work->source) > FL_MAX_SOURCE_BYTES)
    return fl_fail_at (error, work->path, 0, _ ("The source is longer than the limit of %d MiB."),
                       (int) (FL_MAX_SOURCE_BYTES >> 20));
  return fl_case_get_size (work) <= FL_MAX_CASE_BYTES ||
         fl_fail_at (error, work->path, 0,
                     _ ("The buffers together are larger than the limit of %s."), limit);
}

/* An owner's group is that of the last launch to be given the buffer. */
static void
find_groups (FlCase *work)
{
  for (guint i = 0; i < work->launches->len; i++) {
    const FlLaunch *launch = fl_case_launch (work, i);

    for (guint j = 0; j < launch->arguments->len && !launch->planted; j++)
      for (guint axis = 0; axis < 2 && fl_argument_is_buffer (fl_launch_argument (launch, j));
           axis++)
        fl_case_buffer (work, fl_launch_argument (launch, j)->buffer)->owners.group_size[axis] =
            MIN (launch->local_size[axis], G_MAXINT);
  }
}

FlCase *
fl_case_realise (const FlCase *draft, GError **error)
{
  g_autoptr (FlCase) work = fl_case_copy (draft);
  char *source;

  if (!check_total (work, error) || (source = fl_includes_expand (draft, NULL, error)) == NULL)
    return NULL;
  fl_text_take (&work->source, source);
  for (guint i = 0; i < work->buffers->len; i++)
    if (!follow_recipes (work, fl_case_buffer (work, i), error) || !check_total (work, error))
      return NULL;
  for (guint i = 0; i < work->buffers->len; i++)
    if (!check_buffer (work, fl_case_buffer (work, i), error)) {
      fl_error_add_place (error, work->path, fl_case_buffer (work, i)->line);
      return NULL;
    }
  find_groups (work);
  return g_steal_pointer (&work);
}
