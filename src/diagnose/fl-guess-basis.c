#include "fl-guess-basis.h"

#include "fl-clc-signature.h"
#include "fl-defect-origins.h"

#define STEPS 150000
#define ITEM_STEPS 400000

/* Each launch takes a few dry runs. With more than this, every guess counts. */
#define MOST_LAUNCHES 16

/* The guesses of one defect, as they are gathered. */
typedef struct {
  const FlDraft *draft;
  const FlDefect *defect;
  GPtrArray *names;
  gboolean is_traced;
} Basis;

/* Adds "NAME.KEY", or with no @key "NAME", if that is a guess. */
static void
add (Basis *self, const char *name, const char *key)
{
  g_autofree char *whole = g_strjoin (".", name, key, NULL);

  if (fl_draft_is_guessed (self->draft, name, key) &&
      !g_ptr_array_find_with_equal_func (self->names, whole, g_str_equal, NULL))
    g_ptr_array_add (self->names, g_steal_pointer (&whole));
}

static const char *
name_argument (const FlOriginSearch *search, guint index)
{
  const FlArgument *argument = fl_launch_argument (search->request.launch, index);

  if (fl_argument_is_buffer (argument))
    return fl_case_buffer (search->request.work, argument->buffer)->name;
  return fl_signature_slot (search->signature, index)->name;
}

static const char *
get_key (const FlOriginSearch *search, const FlDryInput *input)
{
  if (input->origin & search->run->contents)
    return "contents";
  return input->field != NULL ? input->field->name : NULL;
}

static FlOrigins
list_guessed_origins (const FlOriginSearch *search, const FlDraft *draft)
{
  FlOrigins guessed = 0;

  if (fl_draft_is_guessed (draft, "global", NULL))
    guessed |= FL_ORIGIN_GLOBAL_SIZE;
  if (fl_draft_is_guessed (draft, "local", NULL))
    guessed |= FL_ORIGIN_LOCAL_SIZE;
  for (guint i = 0; i < search->run->inputs->len; i++) {
    const FlDryInput *input = fl_dry_run_input (search->run, i);

    if (fl_draft_is_guessed (draft, name_argument (search, input->argument),
                             get_key (search, input)))
      guessed |= input->origin;
  }
  return guessed;
}

static void
add_origins (Basis *self, const FlOriginSearch *search, FlOrigins origins)
{
  for (guint i = 0; i < search->run->inputs->len; i++) {
    const FlDryInput *input = fl_dry_run_input (search->run, i);

    if (origins & input->origin)
      add (self, name_argument (search, input->argument), get_key (search, input));
  }
  if (origins & FL_ORIGIN_GLOBAL_SIZE)
    add (self, "global", NULL);
  if (origins & FL_ORIGIN_LOCAL_SIZE)
    add (self, "local", NULL);
}

/* The size of the object that the defect is about, and how an image is read. */
static void
add_memory (Basis *self, const FlOriginSearch *search)
{
  const FlDefect *defect = self->defect;
  gboolean is_overrun = defect->fault == FL_FAULT_OUTSIDE && !fl_defect_is_underrun (defect);
  gboolean is_misuse = defect->fault == FL_FAULT_IMAGE_FORMAT || defect->fault == FL_FAULT_SAMPLER;

  for (guint i = 0; i < search->signature->slots->len; i++) {
    const FlSlot *slot = fl_signature_slot (search->signature, i);
    gboolean is_target =
        defect->target.name == NULL || g_str_equal (slot->name, defect->target.name);

    if (is_target && is_overrun && slot->kind != FL_SLOT_VALUE)
      add (self, name_argument (search, i), slot->kind == FL_SLOT_LOCAL ? NULL : "shape");
    if (is_target && is_misuse)
      add (self, name_argument (search, i), "format");
    if (slot->kind == FL_SLOT_SAMPLER && defect->cause == FL_CAUSE_IMAGE_ACCESS)
      add (self, slot->name, NULL);
  }
}

static void
trace_defects (Basis *bases, guint count, FlOriginSearch *search, GCancellable *cancellable)
{
  g_autoptr (FlDryRun) run = fl_dry_run_new (&search->request);
  g_autoptr (GArray) scalars = fl_signature_list_scalars (search->signature);

  if (run == NULL)
    return;
  for (guint i = scalars->len; i-- > 0;)
    if (!fl_scalar_suits (&g_array_index (scalars, FlScalar, i), search->request.launch))
      g_array_remove_index (scalars, i);
  search->run = run;
  search->scalars = scalars;
  search->guessed = list_guessed_origins (search, bases->draft);
  for (Basis *self = bases; self < bases + count && !g_cancellable_is_cancelled (cancellable);
       self++) {
    FlVariation fault = self->defect->fault;

    if (!fl_defect_lies_in (self->defect, run->code))
      continue;
    self->is_traced = TRUE;
    add_memory (self, search);
    if (fault != FL_FAULT_IMAGE_FORMAT && fault != FL_FAULT_SAMPLER && fault != FL_FAULT_UNSET)
      add_origins (self, search, fl_defect_find_origins (self->defect, search));
  }
}

static void
trace_launch (Basis *bases, guint count, const FlDiagnosisState *state, const FlLaunch *launch)
{
  FlClcOptions options = fl_checker_options_for_parser (&state->checking);
  const FlProgram *program = fl_case_program (state->cpu_work, launch->program);
  g_autoptr (GPtrArray) signatures = fl_clc_read_signature (program, launch->kernel, &options);
  const FlSignature *signature = signatures->len > 0 ? g_ptr_array_index (signatures, 0) : NULL;
  g_autoptr (FlTree) tree = NULL;
  g_autoptr (FlKernelCode) code = NULL;
  FlOriginSearch search = {
    .request = { .work = state->cpu_work,
                 .launch = launch,
                 .steps = STEPS,
                 .item_steps = ITEM_STEPS },
    .signature = signature,
  };

  if (signature == NULL || !signature->has_tree || signature->slots->len != launch->arguments->len)
    return;
  tree = fl_tree_read (program, fl_program_source (program, signature->source), &options, NULL);
  code = tree != NULL ? fl_kernel_code_new (tree, launch->kernel) : NULL;
  search.request.code = code;
  if (code != NULL)
    trace_defects (bases, count, &search, options.cancellable);
}

static void
finish (Basis *self, FlDefect *defect)
{
  if (!self->is_traced && defect->fault != FL_FAULT_UNSET) {
    g_debug ("The defect at line %u cannot be traced, so every guess counts",
             defect->accesses[0].line);
    defect->guesses = fl_draft_list_guesses (self->draft);
  } else if (self->names->len > 0) {
    defect->guesses = g_strdupv ((GStrv) self->names->pdata);
  }
  g_ptr_array_unref (self->names);
}

void
fl_defects_find_guesses (GPtrArray *defects, const FlDiagnosisState *state)
{
  const FlDraft *draft = state->record->options.draft;
  g_autofree Basis *bases = NULL;
  GPtrArray *launches;

  if (draft == NULL || draft->guessed->len == 0 || defects->len == 0 || state->cpu_work == NULL)
    return;
  launches = state->cpu_work->launches;
  bases = g_new (Basis, defects->len);
  for (guint i = 0; i < defects->len; i++)
    bases[i] = (Basis){ .draft = draft,
                        .defect = g_ptr_array_index (defects, i),
                        .names = g_ptr_array_new_null_terminated (0, g_free, TRUE) };
  for (guint i = 0; i < launches->len && launches->len <= MOST_LAUNCHES; i++)
    if (!fl_case_launch (state->cpu_work, i)->planted)
      trace_launch (bases, defects->len, state, fl_case_launch (state->cpu_work, i));
  for (guint i = 0; i < defects->len; i++)
    finish (&bases[i], g_ptr_array_index (defects, i));
}

/* Without a defect there is no line to trace. Damaged guards, poison and an endless loop can all
 * come of a wrong size. */
FlCauses
fl_defects_list_guessed_causes (GPtrArray *defects, const FlDraft *draft)
{
  FlCauses guessed = FL_CAUSES (FL_CAUSE_OUT_OF_BOUNDS) | FL_CAUSES (FL_CAUSE_UNINITIALISED) |
                     FL_CAUSES (FL_CAUSE_HANG);
  FlCauses certain = 0;

  if (draft == NULL || draft->guessed->len == 0)
    return 0;
  for (guint i = 0; i < defects->len; i++) {
    const FlDefect *defect = g_ptr_array_index (defects, i);

    if (defect->guesses != NULL)
      guessed |= FL_CAUSES (defect->cause);
    else if (defect->weight == FL_DEFECT_COUNTS)
      certain |= FL_CAUSES (defect->cause);
  }
  return guessed & ~certain;
}
