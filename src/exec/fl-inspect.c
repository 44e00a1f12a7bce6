#include "fl-inspect.h"

#include "fl-code.h"
#include "fl-realise.h"

#include <glib/gi18n.h>

/* Values of cl_kernel_arg_address_qualifier and its kin. */
enum {
  ADDRESS_GLOBAL = 0x119b,
  ADDRESS_LOCAL,
  ADDRESS_CONSTANT,
  ACCESS_READ_ONLY = 0x11a0,
  ACCESS_WRITE_ONLY,
  ACCESS_READ_WRITE,
  QUALIFIER_CONST = 1 << 0,
  QUALIFIER_PIPE = 1 << 3,
};

#define PROBE_WORDS 2

static const guint vector_widths[] = { 1, 2, 3, 4, 8, 16 };

static gboolean
build (FlWorker *worker, guint program, const FlCase *work, const char *more_source,
       const char *more_options, GError **error)
{
  g_autofree char *options =
      g_strconcat (fl_case_program (work, 0)->options->str, " ", more_options, NULL);
  g_autoptr (GString) source = g_string_new (NULL);

  /* Drivers otherwise call the file by a name of their own, or by a path in the user's home. */
  fl_code_append_place (source, fl_case_main_source (work)->name, 1);
  g_string_append_printf (source, "%s\n%s", fl_case_main_source (work)->text, more_source);
  return fl_worker_build (worker, program, source->str, options, error);
}

gboolean
fl_inspect_build (FlWorker *worker, const FlDeviceInfo *device, const FlCase *work, GError **error)
{
  g_autofree char *options =
      g_strconcat ("-cl-kernel-arg-info ", fl_device_info_get_options (device), NULL);
  g_autoptr (GError) cause = NULL;

  if (build (worker, FL_PROGRAM_CASE, work, "", options, &cause))
    return TRUE;
  if (g_error_matches (cause, FL_ERROR, FL_ERROR_BUILD))
    cause->code = FL_ERROR_INPUT;
  g_propagate_error (error, g_steal_pointer (&cause));
  return FALSE;
}

static FlSlot
read_slot (GVariant *arguments, guint index)
{
  const char *name, *type;
  guint address, access;
  guint64 qualifiers;
  FlSlot slot;

  g_variant_get_child (arguments, index, "(&s&suut)", &name, &type, &address, &access, &qualifiers);
  slot = (FlSlot){ fl_code_replace (name, "\\W", "_"),
                   fl_code_replace (type, "\\s*\\*.*|\\b(const|volatile)\\s+", "") };
  slot.read_only = address == ADDRESS_CONSTANT || (qualifiers & QUALIFIER_CONST);
  fl_text_take (
      &slot.type_name,
      fl_code_replace (slot.type_name, "\\b(__)?(read_only|write_only|read_write)\\s+", ""));
  slot.image_type = fl_image_type_from_name (slot.type_name);
  if (fl_code_matches (type, "^(\\w+ )?(queue|clk_event)_t$") || (qualifiers & QUALIFIER_PIPE)) {
    slot.kind = FL_SLOT_OBJECT;
  } else if (slot.image_type != FL_IMAGE_NONE) {
    slot.kind = FL_SLOT_IMAGE;
    slot.write_only = access == ACCESS_WRITE_ONLY;
    slot.read_only = access != ACCESS_WRITE_ONLY && access != ACCESS_READ_WRITE;
  } else if (fl_code_matches (type, "^(\\w+ )?image\\w+_t$")) {
    slot.kind = FL_SLOT_OBJECT;
  } else if (g_str_equal (slot.type_name, "sampler_t")) {
    slot.kind = FL_SLOT_SAMPLER;
  } else if (address == ADDRESS_LOCAL)
    slot.kind = FL_SLOT_LOCAL;
  else if (address == ADDRESS_GLOBAL || address == ADDRESS_CONSTANT)
    slot.kind = FL_SLOT_BUFFER;
  /* Types are read in any letter case, but a typedef may well be called Float. */
  if (g_ascii_islower (*slot.type_name))
    fl_type_parse (g_str_equal (slot.type_name, "void") ? "uchar" : slot.type_name, &slot.type,
                   NULL);
  return slot;
}

static GPtrArray *
read_signatures (GVariant *kernels)
{
  GPtrArray *signatures = fl_signatures_new ();

  for (guint i = 0; i < g_variant_n_children (kernels); i++) {
    g_autoptr (GVariant) arguments = NULL;
    FlSignature found, *signature;

    g_variant_get_child (kernels, i, "(&s(ttt)tt@a(ssuut))", &found.name, &found.required_group[0],
                         &found.required_group[1], &found.required_group[2], &found.max_group,
                         &found.local_bytes, &arguments);
    signature = fl_signatures_add (signatures, found.name);
    memcpy (signature->required_group, found.required_group, sizeof found.required_group);
    signature->max_group = found.max_group > 0 ? found.max_group : signature->max_group;
    signature->local_bytes = found.local_bytes;
    for (guint j = 0; j < g_variant_n_children (arguments); j++) {
      FlSlot slot = read_slot (arguments, j);

      signature->described &= *slot.type_name != '\0';
      g_array_append_val (signature->slots, slot);
    }
  }
  return signatures;
}

static FlType
type_of_code (guint code)
{
  guint width = vector_widths[(code - 1) % G_N_ELEMENTS (vector_widths)];

  return (FlType){ (code - 1) / G_N_ELEMENTS (vector_widths), width == 3 ? 4 : width, width == 3 };
}

/* For each slot, a kernel stores the type's size and, if the compiler can tell, which type it is.
 */
static char *
write_probe (GPtrArray *slots, gboolean with_identity)
{
  GString *text = g_string_new ("__kernel void faultline_probe (__global uint *faultline_out) {\n");

  for (guint i = 0; i < slots->len; i++) {
    const char *name = ((FlSlot *) g_ptr_array_index (slots, i))->type_name;

    g_string_append_printf (text, "faultline_out[%u] = sizeof (%s);\nfaultline_out[%u] = 0\n",
                            PROBE_WORDS * i, name, PROBE_WORDS * i + 1);
    for (guint code = 1; with_identity && code <= FL_ELEMENT_HALF * G_N_ELEMENTS (vector_widths);
         code++) {
      g_autofree char *candidate = fl_type_format (type_of_code (code));

      g_string_append_printf (
          text,
          type_of_code (code).element == FL_ELEMENT_DOUBLE
              ? "#ifdef cl_khr_fp64\n+ %u * __builtin_types_compatible_p (%s, %s)\n#endif\n"
              : "+ %u * __builtin_types_compatible_p (%s, %s)\n",
          code, name, candidate);
    }
    g_string_append (text, ";\n");
  }
  return g_string_free (g_string_append (text, "}\n"), FALSE);
}

static GBytes *
run_probe (FlWorker *worker, const FlCase *work, GPtrArray *slots, gboolean with_identity)
{
  gsize size_bytes = (gsize) slots->len * PROBE_WORDS * sizeof (guint32);
  g_autofree char *probe = write_probe (slots, with_identity);
  g_autoptr (FlLaunch) launch = fl_launch_new ();
  g_autoptr (GBytes) answers = NULL;

  fl_launch_reset (launch, "faultline_probe", 1, 1);
  launch->program = FL_PROGRAM_PROBES + with_identity;
  if (!build (worker, launch->program, work, probe, "", NULL))
    return NULL;
  fl_launch_add_output (launch, FL_MAX_BUFFERS);
  fl_worker_allocate (worker, FL_MAX_BUFFERS, "probe", size_bytes);
  fl_worker_fill_with (worker, FL_MAX_BUFFERS, size_bytes, FL_ELEMENT_UINT, 0);
  fl_worker_launch (worker, launch);
  answers = fl_worker_read (worker, FL_MAX_BUFFERS, 0, size_bytes, NULL);
  fl_worker_release (worker, FL_MAX_BUFFERS);
  return fl_worker_finish (worker, NULL) ? g_steal_pointer (&answers) : NULL;
}

/* A type that cannot be resolved stays unknown. */
static void
resolve_types (FlWorker *worker, const FlCase *work, GPtrArray *slots)
{
  g_autoptr (GBytes) answers = run_probe (worker, work, slots, TRUE);

  if (answers == NULL && (answers = run_probe (worker, work, slots, FALSE)) == NULL)
    return;
  for (gsize i = 0; i < slots->len; i++) {
    const guint32 *answer = (guint32 *) fl_block_data (answers) + PROBE_WORDS * i;
    FlSlot *slot = g_ptr_array_index (slots, i);

    slot->is_struct = answer[1] == 0 || answer[1] > FL_ELEMENT_HALF * G_N_ELEMENTS (vector_widths);
    slot->type = slot->is_struct
                     ? (FlType){ FL_ELEMENT_UCHAR, answer[0] <= FL_MAX_CHANNELS ? answer[0] : 0 }
                     : type_of_code (answer[1]);
  }
}

GPtrArray *
fl_inspect_kernels (FlWorker *worker, const FlCase *work, gboolean all_types, GError **error)
{
  g_autoptr (GVariant) kernels = fl_worker_describe (worker, FL_PROGRAM_CASE, error);
  g_autoptr (GPtrArray) unknown = g_ptr_array_new ();
  GPtrArray *signatures;

  if (kernels == NULL)
    return NULL;
  signatures = read_signatures (kernels);
  for (guint i = 0; i < signatures->len; i++) {
    const FlSignature *signature = g_ptr_array_index (signatures, i);

    for (guint j = 0; signature->described && j < signature->slots->len; j++) {
      FlSlot *slot = fl_signature_slot (signature, j);

      if (slot->type.channels == 0 && fl_slot_holds_data (slot) &&
          (all_types || slot->kind == FL_SLOT_VALUE))
        g_ptr_array_add (unknown, slot);
    }
  }
  if (unknown->len > 0)
    resolve_types (worker, work, unknown);
  return signatures;
}

GPtrArray *
fl_inspect (const FlDraft *draft, gpointer builder, GError **error)
{
  const FlBuilder *self = builder;
  g_autoptr (FlCase) work = fl_draft_get_outline (draft, error);
  g_autoptr (FlWorker) worker = NULL;

  if (work == NULL)
    return NULL;
  if ((worker = fl_worker_open (self->device, &self->wait, error)) == NULL ||
      !fl_inspect_build (worker, self->device, work, error))
    return NULL;
  return fl_inspect_kernels (worker, work, TRUE, error);
}
