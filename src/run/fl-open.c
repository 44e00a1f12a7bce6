#include "fl-open.h"

#include "fl-guess-fit.h"
#include "fl-guess.h"
#include "fl-load.h"
#include "fl-parameter.h"
#include "fl-realise.h"
#include "fl-settings.h"

#include <glib/gi18n.h>

static gboolean
suits (const FlLaunch *launch, const FlSignature *signature, const FlSignature *before)
{
  for (guint i = 0; before != NULL && i < MIN (before->slots->len, signature->slots->len); i++)
    if (!fl_guess_is_same_parameter (fl_signature_slot (before, i),
                                     fl_signature_slot (signature, i)))
      return FALSE;
  return launch->arguments->len == signature->slots->len && launch->program == signature->program &&
         g_str_equal (launch->kernel, signature->name);
}

/* @kernel may be NULL. The launch then stays with its own, or else takes the first. */
static gboolean
fit_launch (FlDraft *draft, const char *kernel, GPtrArray *signatures, GPtrArray *before,
            GError **error)
{
  const FlLaunch *launch = draft->work->launches->len > 0 ? fl_case_launch (draft->work, 0) : NULL;
  const FlSignature *signature = NULL, *old = NULL;

  if (launch != NULL && kernel == NULL)
    signature = fl_signatures_find_in_program (signatures, launch->program, launch->kernel, NULL);
  if (launch != NULL && before != NULL)
    old = fl_signatures_find_in_program (before, launch->program, launch->kernel, NULL);
  if (signature == NULL)
    signature = fl_draft_find_kernel (draft, signatures, kernel, error);
  if (signature == NULL)
    return FALSE;
  if (launch != NULL && suits (launch, signature, old))
    return TRUE;
  return fl_guess_launch (draft, 0, signature, old, error);
}

static GPtrArray *
complete (FlDraft *draft, const char *kernel, gboolean refit, GPtrArray *before,
          const FlBuilder *builder, GError **error)
{
  guint n_launches = draft->work->launches->len;
  g_autoptr (GPtrArray) signatures = NULL;

  if (n_launches == 0)
    draft->follows_kernel = TRUE;
  signatures = fl_inspect (draft, (gpointer) builder, error);
  if (signatures == NULL)
    return NULL;
  if ((n_launches == 0 || (n_launches == 1 && refit)) &&
      !fit_launch (draft, kernel, signatures, before, error)) {
    fl_error_add_place (error, draft->path, 0);
    return NULL;
  }
  return g_steal_pointer (&signatures);
}

static const char *
find_setting (GStrv settings, const char *prefix)
{
  const char *value = NULL;

  for (; settings != NULL && *settings != NULL; settings++)
    if (g_str_has_prefix (*settings, prefix))
      value = *settings + strlen (prefix);
  return value;
}

static gboolean
fit_guesses (FlDraft *draft, guint index, GPtrArray *signatures, const FlBuilder *builder,
             GError **error)
{
  const FlLaunch *launch = fl_case_launch (draft->work, index);
  const FlSignature *signature =
      fl_signatures_find_in_program (signatures, launch->program, launch->kernel, NULL);
  FlClcOptions options = fl_builder_get_clc_options (builder);

  return signature == NULL || fl_draft_fit_guesses (draft, index, signature, &options, error);
}

gboolean
fl_draft_add_launch (FlDraft *draft, const char *kernel, GPtrArray *signatures,
                     const FlBuilder *builder, GError **error)
{
  const FlSignature *signature = fl_draft_find_kernel (draft, signatures, kernel, error);
  guint index = draft->work->launches->len;

  return signature != NULL && fl_guess_launch (draft, index, signature, NULL, error) &&
         fit_guesses (draft, index, signatures, builder, error);
}

GPtrArray *
fl_draft_set_up (FlDraft *draft, GStrv settings, GPtrArray *before, const FlBuilder *builder,
                 GError **error)
{
  const char *kernel = find_setting (settings, "kernel=");
  g_autoptr (GPtrArray) signatures =
      complete (draft, kernel, draft->follows_kernel || kernel != NULL, before, builder, error);
  gboolean is_made_up =
      (draft->follows_kernel || kernel != NULL) && draft->work->launches->len == 1;

  /* A setting needs fitted guesses, to tell which buffers are as large as the data. */
  if (signatures == NULL || (is_made_up && !fit_guesses (draft, 0, signatures, builder, error)))
    return NULL;
  for (; settings != NULL && *settings != NULL; settings++) {
    if (g_str_has_prefix (*settings, "kernel=") || g_str_has_prefix (*settings, "test="))
      continue;
    if (!fl_draft_apply_setting (draft, signatures, *settings, error))
      return NULL;
  }
  if (is_made_up && !fit_guesses (draft, 0, signatures, builder, error))
    return NULL;
  return g_steal_pointer (&signatures);
}

gboolean
fl_drafts_choose (GPtrArray *drafts, GStrv settings, GError **error)
{
  guint64 number = 0;

  if (!fl_option_parse_count ("test", find_setting (settings, "test="), 1, drafts->len, &number,
                              error))
    return FALSE;
  if (number > 0) {
    g_ptr_array_set_size (drafts, (int) number);
    g_ptr_array_remove_range (drafts, 0, number - 1);
  }
  return TRUE;
}

gboolean
fl_drafts_set_up (GPtrArray *drafts, GStrv settings, const FlBuilder *builder, GError **error)
{
  for (guint i = 0; i < drafts->len; i++) {
    FlDraft *draft = g_ptr_array_index (drafts, i);
    g_autoptr (GPtrArray) signatures = NULL;

    if (draft->work->refusal != NULL || (draft->work->launches->len > 0 && settings == NULL))
      continue;
    signatures = fl_draft_set_up (draft, settings, NULL, builder, error);
    if (signatures == NULL)
      return FALSE;
  }
  return TRUE;
}

static gboolean
borrow_launch (FlDraft *twin, const FlDraft *draft, const FlBuilder *builder, GError **error)
{
  g_autoptr (FlDraft) whole = fl_draft_resolve (draft, error);
  g_autoptr (GPtrArray) before =
      whole != NULL ? fl_inspect (draft, (gpointer) builder, error) : NULL;
  g_autoptr (GPtrArray) signatures = NULL;

  if (before == NULL)
    return FALSE;
  /* The twin has no launch, so this drops all its buffers. The borrowed launches refer to the
   * borrowed buffers by their numbers. */
  fl_draft_drop_unused_buffers (twin);
  g_array_set_size (twin->buffers, whole->buffers->len);
  for (guint i = 0; i < whole->buffers->len; i++) {
    const FlBuffer *original = fl_case_buffer (whole->work, i);
    FlBuffer *buffer = fl_buffer_copy (original);
    GBytes *contents = fl_draft_get_recipe (whole, original, FL_PLANE_CONTENTS)->values;

    g_ptr_array_add (twin->work->buffers, buffer);
    fl_draft_get_recipe (twin, buffer, FL_PLANE_CONTENTS)->values = fl_bytes_ref (contents);
    if (buffer->allowance != FL_ALLOWANCE_TOLERANCE)
      buffer->allowance = FL_ALLOWANCE_NONE;
  }
  for (guint i = 0; i < whole->work->launches->len; i++) {
    FlLaunch *launch = fl_launch_copy (fl_case_launch (whole->work, i));

    /* The twin has one program, which must hold all the kernels. */
    if (launch->program < FL_MAX_PROGRAMS)
      launch->program = FL_PROGRAM_CASE;
    g_ptr_array_add (twin->work->launches, launch);
  }
  g_string_assign (fl_case_program (twin->work, 0)->options,
                   fl_case_program (draft->work, 0)->options->str);
  signatures = complete (twin, NULL, TRUE, before, builder, error);
  return signatures != NULL;
}

static FlDraft *
open_twin (const char *path, const FlDraft *draft, const FlBuilder *builder, GError **error)
{
  g_autoptr (GPtrArray) drafts = fl_load (path, NULL, fl_inspect, (gpointer) builder, error);
  FlDraft *twin = drafts != NULL ? g_ptr_array_index (drafts, 0) : NULL;

  if (twin == NULL)
    return NULL;
  if (drafts->len > 1) {
    fl_fail_at (error, path, 0, _ ("A reference must be a single case, and this file has %u."),
                drafts->len);
    return NULL;
  }
  twin->is_twin = TRUE;
  if (twin->work->launches->len == 0 && !borrow_launch (twin, draft, builder, error))
    return NULL;
  return fl_draft_ref (twin);
}

gboolean
fl_open_reference (const FlDraft *draft, const FlBuilder *builder, FlReference *reference,
                   GError **error)
{
  g_autoptr (GError) cause = NULL;

  if (draft->reference_device != NULL) {
    reference->device = fl_device_list_choose (reference->devices, draft->reference_device, &cause);
    if (reference->device == NULL)
      return fl_fail_at (error, draft->path, 0,
                         _ ("The device that this case is compared with is not here. %s"),
                         cause->message);
  }
  if (draft->reference_path == NULL)
    return TRUE;
  reference->twin = open_twin (draft->reference_path, draft, builder, error);
  return reference->twin != NULL;
}
