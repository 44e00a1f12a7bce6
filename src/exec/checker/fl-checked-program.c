#include "fl-checked-program.h"

#include "fl-resource.h"
#include "fl-text.h"

static const struct {
  const char *name;
  guint value;
} constants[] = {
  { "OUTSIDE", FL_FAULT_OUTSIDE },
  { "MISALIGNED", FL_FAULT_MISALIGNED },
  { "RACE", FL_FAULT_RACE },
  { "RACE_OF_GROUPS", FL_FAULT_RACE_OF_GROUPS },
  { "UNWRITTEN", FL_FAULT_UNWRITTEN },
  { "UNSET", FL_FAULT_UNSET },
  { "OVERFLOW", FL_FAULT_OVERFLOW },
  { "DIVISION_BY_ZERO", FL_FAULT_DIVISION_BY_ZERO },
  { "CONVERSION", FL_FAULT_CONVERSION },
  { "UNSPECIFIED", FL_FAULT_UNSPECIFIED },
  { "BEYOND_24_BITS", FL_FAULT_BEYOND_24_BITS },
  { "N_FAULTS", FL_N_FAULTS },
  { "CONTRACTION", FL_FREEDOM_CONTRACTION },
  { "LIBRARY", FL_FREEDOM_LIBRARY },
  { "DENORMALS", FL_FREEDOM_DENORMALS },
  { "FAST_MATH", FL_FREEDOM_FAST_MATH },
  { "ORDER", FL_FREEDOM_ORDER },
  { "MARK_CHOSEN", FL_MARK_CHOSEN },
  { "MARK_VARIED", FL_MARK_VARIED },
  { "HAS_WRITERS", FL_OBJECT_HAS_WRITERS },
  { "HAS_READERS", FL_OBJECT_HAS_READERS },
  { "IS_LOCAL", FL_OBJECT_IS_LOCAL },
  { "BEGINS_UNDEFINED", FL_OBJECT_BEGINS_UNDEFINED },
  { "RECORD_WORDS", sizeof (FlFaultRecord) / sizeof (guint32) },
  { "GROUP_WORDS", sizeof (FlGroupRecord) / sizeof (guint32) },
};

static const FlArgument *
find_argument (const FlKernelObject *object, const FlLaunch *launch)
{
  gboolean is_given = object->argument >= 0 && (guint) object->argument < launch->arguments->len;

  return is_given ? fl_launch_argument (launch, object->argument) : NULL;
}

guint64
fl_kernel_object_get_size (const FlKernelObject *self, const FlCase *work, const FlLaunch *launch)
{
  const FlArgument *argument = find_argument (self, launch);

  if (argument == NULL)
    return self->size_bytes;
  if (!fl_argument_is_buffer (argument))
    return argument->kind == FL_ARGUMENT_LOCAL ? argument->size_bytes : 0;
  if (argument->part_bytes > 0)
    return argument->part_bytes;
  return fl_buffer_size (fl_case_buffer (work, argument->buffer)) - argument->part_offset;
}

/* Local memory gets its entries from @n_local_entries on, which grows. */
static void
append_object (const FlCheckedProgram *self, const FlKernelObject *object, GString *text,
               guint64 *n_local_entries)
{
  const FlArgument *argument = find_argument (object, self->launch);
  guint64 size_bytes = fl_kernel_object_get_size (object, self->work, self->launch);
  FlShadowPlace place = { 0 };
  guint flags = 0;

  if (argument != NULL && fl_argument_is_buffer (argument)) {
    const FlBuffer *buffer = fl_case_buffer (self->work, argument->buffer);

    place = self->places[argument->buffer];
    place.first_entry += argument->part_offset / MAX (place.granule_bytes, 1) << place.has_readers;
    flags =
        buffer->contents == NULL && !fl_buffer_is_image (buffer) ? FL_OBJECT_BEGINS_UNDEFINED : 0;
  } else if (object->space == FL_SPACE_LOCAL && self->checks) {
    place = (FlShadowPlace){ .granule_bytes = object->granule_bytes,
                             .has_readers = object->is_read,
                             .first_entry = *n_local_entries };
    flags = FL_OBJECT_IS_LOCAL | FL_OBJECT_BEGINS_UNDEFINED;
    if (place.granule_bytes > 0)
      *n_local_entries += (size_bytes / place.granule_bytes + 1) << place.has_readers;
  }
  if (place.granule_bytes > 0)
    flags |= FL_OBJECT_HAS_WRITERS | (place.has_readers ? FL_OBJECT_HAS_READERS : 0);
  g_string_append_printf (text, "{ %" G_GUINT64_FORMAT ", %" G_GUINT64_FORMAT ", %d, %u },\n",
                          size_bytes, place.first_entry,
                          g_bit_nth_msf (MAX (place.granule_bytes, 1), -1), flags);
}

static char *
write_prelude (const FlCheckedProgram *self)
{
  g_autofree char *memory = fl_resource_dup_text ("clc/checker-memory.cl");
  g_autofree char *arithmetic = fl_resource_dup_text ("clc/checker-arithmetic.cl");
  GString *text = g_string_new ("#pragma OPENCL FP_CONTRACT OFF\n"
                                "static __constant ulong faultline_objects[][4] = {\n");
  guint64 n_local_entries = 0;

  for (guint i = 0; i < self->kernel->objects->len; i++)
    append_object (self, fl_rewritten_kernel_object (self->kernel, i), text, &n_local_entries);
  g_string_append (text, "{ 0 } };\n");

  for (guint i = 0; i < G_N_ELEMENTS (constants); i++)
    g_string_append_printf (text, "#define FAULTLINE_%s %uu\n", constants[i].name,
                            constants[i].value);
  g_string_append (text, "static __constant uchar faultline_mark_of[] = {");
  for (FlVariation fault = 0; fault < FL_N_FAULTS; fault++)
    g_string_append_printf (text, " %u,", fl_fault_get_mark (fault));
  g_string_append (text, " };\n");
  g_string_append_printf (text, "#define FAULTLINE_CHECKS %d\n", self->checks);
  g_string_append_printf (text, "#define FAULTLINE_BY_GROUP %d\n", self->kernel->facts.uses_groups);
  g_string_append_printf (text, "#define FAULTLINE_N_OBJECTS %u\n", self->kernel->objects->len + 1);
  g_string_append_printf (text, "#define FAULTLINE_FIRST_SITE %u\n", self->first_site);
  g_string_append_printf (text, "#define FAULTLINE_N_SITES %u\n", self->n_sites);
  g_string_append_printf (text, "#define FAULTLINE_LOCAL_SHADOW %" G_GUINT64_FORMAT "\n",
                          n_local_entries);
  g_string_append_printf (text, "%s%s", memory, arithmetic);
  return g_string_free (text, FALSE);
}

/* Macros are expanded already, and maths is to be strict. OpenCL C 1.1 has no static functions. */
static char *
keep_language_options (const char *options)
{
  g_auto (GStrv) words = g_strsplit (options != NULL ? options : "", " ", -1);
  GString *kept = g_string_new ("-w");

  for (guint i = 0; words[i] != NULL; i++) {
    gboolean is_newer = g_str_has_prefix (words[i], "-cl-std=") && strchr (words[i], '1') == NULL;

    if (is_newer || g_str_equal (words[i], "-cl-single-precision-constant"))
      g_string_append_printf (kept, " %s", words[i]);
  }
  return g_string_free (kept, FALSE);
}

FlProgram *
fl_checked_program_write (const FlCheckedProgram *self)
{
  FlProgram *program = fl_program_copy (fl_case_program (self->work, self->launch->program));
  g_autofree char *options = keep_language_options (program->options->str);
  g_autofree char *prelude = write_prelude (self);

  g_string_assign (program->options, options);
  if (program->link_options != NULL)
    *program->link_options = '\0';
  for (guint i = 0; i < program->sources->len; i++) {
    FlSource *source = fl_program_source (program, i);

    fl_text_take (&source->text,
                  g_strconcat (prelude, g_ptr_array_index (self->kernel->sources, i), NULL));
    if (source->options != NULL)
      fl_text_take (&source->options, keep_language_options (source->options));
  }
  return program;
}
