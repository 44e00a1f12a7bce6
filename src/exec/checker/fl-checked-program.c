#include "fl-checked-program.h"

#include "fl-checker-code.h"
#include "fl-resource.h"
#include "fl-text.h"
#include "fl-watch-protocol.h"

typedef struct {
  const char *name;
  guint value;
} Constant;

static const Constant checker_constants[] = {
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

static const Constant watch_constants[] = {
  { "LOG_WORDS", FL_WATCH_LOG_WORDS },   { "MOST_STEPS", FL_WATCH_MOST_STEPS },
  { "IS_ON", FL_WATCH_IS_ON },           { "IS_ALONE", FL_WATCH_IS_ALONE },
  { "LOGGED_VALUE", FL_LOGGED_VALUE },   { "LOGGED_CALL", FL_LOGGED_CALL },
  { "LOGGED_ACCESS", FL_LOGGED_ACCESS }, { "LOGGED_FAULT", FL_LOGGED_FAULT },
  { "LOGGED_RIVAL", FL_LOGGED_RIVAL },
};

static void
append_constants (GString *text, const Constant *constants, guint count)
{
  for (guint i = 0; i < count; i++)
    g_string_append_printf (text, "#define FAULTLINE_%s %uu\n", constants[i].name,
                            constants[i].value);
}

static void
append_watching (GString *text, const FlRewrittenKernel *kernel, gboolean is_checked)
{
  g_autofree char *code = fl_resource_dup_text ("clc/watch.cl");

  append_constants (text, watch_constants, G_N_ELEMENTS (watch_constants));
  g_string_append_printf (text, "#define FAULTLINE_N_WATCH_SITES %u\n", kernel->watch_sites->len);
  g_string_append_printf (text, "#define FAULTLINE_WATCHES_CHECKED %d\n%s", is_checked, code);
}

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
  g_autofree char *code = fl_checker_dup_code ();
  GString *text = g_string_new ("#pragma OPENCL FP_CONTRACT OFF\n"
                                "static __constant ulong faultline_objects[][4] = {\n");
  guint64 n_local_entries = 0;

  for (guint i = 0; i < self->kernel->objects->len; i++)
    append_object (self, fl_rewritten_kernel_object (self->kernel, i), text, &n_local_entries);
  g_string_append (text, "{ 0 } };\n");

  append_constants (text, checker_constants, G_N_ELEMENTS (checker_constants));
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
  if (self->kernel->watch_sites != NULL)
    append_watching (text, self->kernel, TRUE);
  g_string_append (text, code);
  return g_string_free (text, FALSE);
}

/* Macros are expanded already. OpenCL C 1.1 has no static functions. */
static gboolean
is_option_kept (const char *option, gboolean is_strict)
{
  if (g_str_has_prefix (option, "-cl-std="))
    return strchr (option, '1') == NULL;
  if (is_strict)
    return g_str_equal (option, "-cl-single-precision-constant");
  return g_str_has_prefix (option, "-cl-");
}

static char *
filter_options (const char *options, gboolean is_strict)
{
  g_auto (GStrv) words = g_strsplit (options != NULL ? options : "", " ", -1);
  GString *kept = g_string_new ("-w");

  for (guint i = 0; words[i] != NULL; i++)
    if (is_option_kept (words[i], is_strict))
      g_string_append_printf (kept, " %s", words[i]);
  return g_string_free (kept, FALSE);
}

static FlProgram *
complete (const FlProgram *original, const FlRewrittenKernel *kernel, const char *prelude,
          gboolean is_strict)
{
  FlProgram *program = fl_program_copy (original);
  g_autofree char *options = filter_options (program->options->str, is_strict);

  g_string_assign (program->options, options);
  if (program->link_options != NULL && is_strict)
    *program->link_options = '\0';
  for (guint i = 0; i < program->sources->len; i++) {
    FlSource *source = fl_program_source (program, i);

    fl_text_take (&source->text,
                  g_strconcat (prelude, g_ptr_array_index (kernel->sources, i), NULL));
    if (source->options != NULL)
      fl_text_take (&source->options, filter_options (source->options, is_strict));
  }
  return program;
}

FlProgram *
fl_checked_program_write (const FlCheckedProgram *self)
{
  g_autofree char *prelude = write_prelude (self);

  return complete (fl_case_program (self->work, self->launch->program), self->kernel, prelude,
                   TRUE);
}

FlProgram *
fl_watched_program_write (const FlCase *work, const FlLaunch *launch,
                          const FlRewrittenKernel *kernel)
{
  g_autoptr (GString) prelude = g_string_new (NULL);

  append_watching (prelude, kernel, FALSE);
  return complete (fl_case_program (work, launch->program), kernel, prelude->str, FALSE);
}
