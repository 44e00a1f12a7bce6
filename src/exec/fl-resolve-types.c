#include "fl-resolve-types.h"

#include "fl-clc-kernels.h"
#include "fl-hints.h"
#include "fl-layout-check.h"
#include "fl-source-words.h"
#include "fl-type-probe.h"

/* For the kernels of one source. */
typedef struct {
  FlProbeTarget target;
  const FlCase *work;
  gboolean all_types;
  const FlClcOptions *options;
  GPtrArray *signatures; /* Borrowed. */
  GHashTable *parsed;    /* From fl_clc_read_kernels(), or NULL. */
} Resolver;

/* What the case's launches give to one slot. */
typedef struct {
  gboolean is_launched;
  gboolean is_object; /* An image or a sampler. */
  const FlStruct *layout;
} Given;

static Given
find_given (const FlCase *work, const FlSignature *signature, guint index)
{
  Given given = { 0 };

  for (guint i = 0; i < work->launches->len; i++) {
    const FlLaunch *launch = fl_case_launch (work, i);
    const FlArgument *argument;

    if (launch->program != signature->program || !g_str_equal (launch->kernel, signature->name) ||
        index >= launch->arguments->len)
      continue;
    argument = fl_launch_argument (launch, index);
    given.is_launched = TRUE;
    given.is_object |= argument->kind == FL_ARGUMENT_SAMPLER || argument->as_image;
    if (given.layout == NULL)
      given.layout = fl_argument_get_layout (argument, work);
  }
  return given;
}

static gboolean
is_unresolved (const FlSlot *slot)
{
  return slot->kind == FL_SLOT_OBJECT || (fl_slot_holds_data (slot) && slot->type.channels == 0);
}

/* Whether libclang is worth starting; @for_types leaves out what no macro is likely to change. */
static gboolean
needs_parser (const Resolver *self, gboolean for_types)
{
  for (guint i = 0; i < self->signatures->len; i++) {
    const FlSignature *signature = g_ptr_array_index (self->signatures, i);

    for (guint j = 0; j < signature->slots->len; j++) {
      const FlSlot *slot = fl_signature_slot (signature, j);
      Given given;

      if (self->all_types && (is_unresolved (slot) || (slot->kind == FL_SLOT_IMAGE && !for_types)))
        return TRUE;
      if (!is_unresolved (slot))
        continue;
      given = find_given (self->work, signature, j);
      if (given.layout != NULL || (given.is_object && signature->described))
        return TRUE;
    }
  }
  return FALSE;
}

static void
parse (Resolver *self, const FlClcOptions *options)
{
  const FlSource *source = fl_program_source (self->target.program, self->target.source);
  g_autoptr (GError) error = NULL;

  self->parsed = fl_clc_read_kernels (self->target.program, source, options, &error);
  if (self->parsed == NULL)
    g_debug ("Only the driver describes the kernels of %s: %s", source->name, error->message);
}

/* An array of FlClcParameter, or NULL if libclang does not see the kernel as the driver does. */
static GArray *
find_parameters (const Resolver *self, const FlSignature *signature)
{
  GArray *parameters;

  if (self->parsed == NULL)
    return NULL;
  parameters = g_hash_table_lookup (self->parsed, signature->name);
  if (parameters != NULL && parameters->len == signature->slots->len)
    return parameters;
  g_debug ("libclang does not see the kernel %s as the driver does", signature->name);
  return NULL;
}

/* Takes everything but the type of the data, which is for the device to say. */
static void
take_parameter (FlSlot *slot, const FlSlot *parsed, gboolean is_described)
{
  if (slot->kind == FL_SLOT_IMAGE && parsed->kind == FL_SLOT_IMAGE)
    slot->channel_class = parsed->channel_class;
  if (is_described && !is_unresolved (slot))
    return;
  if (is_described && fl_slot_holds_data (parsed) && parsed->kind != slot->kind)
    return;

  if (!is_described)
    fl_text_take (&slot->name, g_strdup (parsed->name));
  /* The driver names a typedef of a pointer, and not what it points to. */
  fl_text_take (&slot->type_name, g_strdup (parsed->type_name));
  slot->kind = parsed->kind;
  slot->read_only |= parsed->read_only;
  slot->write_only = parsed->write_only;
  slot->image_type = parsed->image_type;
  slot->channel_class = parsed->channel_class;
  if (g_str_equal (slot->type_name, "void"))
    slot->type = (FlType){ .element = FL_ELEMENT_UCHAR, .channels = 1 };
}

static void
add_question (const Resolver *self, GArray *questions, FlSignature *signature, guint index,
              const FlClcParameter *parameter)
{
  FlTypeQuestion question = { .slot = fl_signature_slot (signature, index) };
  Given given;

  if (!fl_slot_holds_data (question.slot) || question.slot->type.channels > 0)
    return;
  given = find_given (self->work, signature, index);
  if (!self->all_types && given.layout == NULL &&
      !(given.is_launched && question.slot->kind == FL_SLOT_VALUE))
    return;

  if (parameter != NULL && parameter->slot.type.channels > 0) {
    question.proposed = parameter->slot.type;
    question.is_proposed_struct = parameter->slot.is_struct;
    question.first_numbers = parameter->first_numbers;
  } else if (given.layout != NULL) {
    question.proposed = fl_struct_get_type (given.layout);
    question.is_proposed_struct = TRUE;
  }
  g_array_append_val (questions, question);
}

static void
resolve_slots (Resolver *self, const FlClcOptions *options)
{
  g_autoptr (GArray) questions = g_array_new (FALSE, FALSE, sizeof (FlTypeQuestion));

  if (needs_parser (self, FALSE))
    parse (self, options);
  for (guint i = 0; i < self->signatures->len; i++) {
    FlSignature *signature = g_ptr_array_index (self->signatures, i);
    GArray *parameters = find_parameters (self, signature);

    if (parameters == NULL && !signature->described)
      continue;
    for (guint j = 0; j < signature->slots->len; j++) {
      const FlClcParameter *parameter = NULL;

      if (parameters != NULL) {
        parameter = &g_array_index (parameters, FlClcParameter, j);
        take_parameter (fl_signature_slot (signature, j), &parameter->slot, signature->described);
      }
      add_question (self, questions, signature, j, parameter);
    }
    signature->described = TRUE;
  }
  fl_type_probe_run (&self->target, questions);
  g_clear_pointer (&self->parsed, g_hash_table_unref);
}

static void
resolve_source (Resolver *self)
{
  const FlProgram *program = self->target.program;
  g_autofree char *macros = NULL;
  FlClcOptions options = *self->options;

  if (self->all_types || needs_parser (self, TRUE))
    macros = fl_probe_macros (&self->target);
  options.macros = macros;
  resolve_slots (self, &options);
  if (self->all_types)
    fl_hints_read (self->signatures, program, fl_program_source (program, self->target.source),
                   &options);
}

static gboolean
has_body (const FlSource *source, const char *kernel, const FlClcOptions *options)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GArray) array = fl_tokens_read (source->text, options, &error);
  FlTokens tokens;

  if (array == NULL) {
    g_debug ("%s is not looked for in %s: %s", kernel, source->name, error->message);
    return FALSE;
  }
  tokens = fl_tokens_of (source->text, array);
  return fl_source_find_body (&tokens, kernel) < tokens.count;
}

/* The first source with a body for that name; or else the first. The parser is not started if only
 * one source has the name at all. */
static guint
find_defining_source (const FlProgram *program, const char *kernel, const FlClcOptions *options)
{
  g_autoptr (GArray) naming = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint i = 0; i < program->sources->len; i++)
    if (strstr (fl_program_source (program, i)->text, kernel) != NULL)
      g_array_append_val (naming, i);
  for (guint i = 0; i < naming->len; i++) {
    guint index = g_array_index (naming, guint, i);

    if (naming->len == 1 || has_body (fl_program_source (program, index), kernel, options))
      return index;
  }
  return 0;
}

void
fl_signatures_resolve (GPtrArray *signatures, FlWorker *worker, const FlCase *work,
                       gboolean all_types, const FlClcOptions *options)
{
  g_autofree guint *sources = g_new (guint, signatures->len);

  for (guint i = 0; i < signatures->len; i++) {
    const FlSignature *signature = g_ptr_array_index (signatures, i);

    sources[i] =
        find_defining_source (fl_case_program (work, signature->program), signature->name, options);
  }
  for (guint index = 0; index < work->programs->len; index++) {
    const FlProgram *program = fl_case_program (work, index);

    for (guint source = 0; source < program->sources->len && program->spirv == NULL; source++) {
      g_autoptr (GPtrArray) own = g_ptr_array_new ();
      Resolver self = { .target = { .worker = worker, .program = program, .source = source },
                        .work = work,
                        .all_types = all_types,
                        .options = options,
                        .signatures = own };

      for (guint i = 0; i < signatures->len; i++)
        if (((FlSignature *) g_ptr_array_index (signatures, i))->program == index &&
            sources[i] == source)
          g_ptr_array_add (own, g_ptr_array_index (signatures, i));
      if (own->len > 0)
        resolve_source (&self);
    }
  }
}
