#include "fl-program-hooks.h"

#include "fl-includes.h"
#include "fl-known-binaries.h"
#include "fl-packed-program.h"

#include <stdatomic.h>

typedef void (CL_CALLBACK *BuiltFunc) (cl_program program, void *data);

typedef struct {
  FlProgram *given;   /* NULL without source, like the next. */
  FlProgram *built;   /* With its options, and its includes written in. */
  gboolean is_binary; /* Then options change nothing. */
  FlRecordedProgram recorded;
} Program;

static atomic_bool has_refused;

static void
program_free (gpointer data)
{
  Program *self = data;

  g_clear_pointer (&self->given, fl_program_free);
  g_clear_pointer (&self->built, fl_program_free);
  g_free (self);
}

/* Needs the lock. */
static GHashTable *
get_programs (void)
{
  static GHashTable *programs;

  if (programs == NULL)
    programs = g_hash_table_new_full (NULL, NULL, NULL, program_free);
  return programs;
}

/* Equal programs get one id, since their contents are equal. */
static guint64
record_program (const FlProgram *program_or_null)
{
  static GHashTable *ids;
  g_autoptr (GBytes) packed =
      program_or_null != NULL ? fl_program_pack (program_or_null) : g_bytes_new (NULL, 0);
  GVariant *floating = fl_trace_writer_add_contents (
      fl_recorder_get_writer (), g_bytes_get_data (packed, NULL), g_bytes_get_size (packed));
  g_autoptr (GVariant) contents = floating != NULL ? g_variant_ref_sink (floating) : NULL;
  g_autoptr (GBytes) key = NULL;
  guint64 id;

  if (contents == NULL)
    return 0;
  key = g_variant_get_data_as_bytes (contents);
  g_mutex_lock (&fl_recorder_lock);
  if (ids == NULL)
    ids = g_hash_table_new (g_bytes_hash, g_bytes_equal);
  id = GPOINTER_TO_SIZE (g_hash_table_lookup (ids, key));
  if (id == 0) {
    id = fl_record (FL_RECORD_PROGRAM, contents);
    g_hash_table_insert (ids, g_steal_pointer (&key), GSIZE_TO_POINTER (id));
  }
  g_mutex_unlock (&fl_recorder_lock);
  return id;
}

/* Takes over the programs in @program. */
static void
add_program (cl_program handle, Program program)
{
  FL_LOCK_RECORDER;

  g_hash_table_insert (get_programs (), handle, g_memdup2 (&program, sizeof program));
}

/* A program may be released on another thread, so callers get copies. */
static FlProgram *
dup_program (cl_program handle, gboolean as_built)
{
  FL_LOCK_RECORDER;
  const Program *self = g_hash_table_lookup (get_programs (), handle);
  const FlProgram *program = NULL;

  if (self != NULL && (as_built || !self->is_binary))
    program = as_built ? self->built : self->given;
  return program != NULL ? fl_program_copy (program) : NULL;
}

static void
set_built (cl_program handle, FlProgram *taken)
{
  guint64 id = record_program (taken);
  FL_LOCK_RECORDER;
  Program *self = g_hash_table_lookup (get_programs (), handle);

  if (self == NULL) {
    fl_program_free (taken);
    return;
  }
  g_clear_pointer (&self->built, fl_program_free);
  self->built = taken;
  self->recorded.id = id;
}

FlRecordedProgram
fl_program_find_recorded (cl_program handle)
{
  FlRecordedProgram recorded = { 0 };
  const Program *self;
  gboolean has_source;

  g_mutex_lock (&fl_recorder_lock);
  self = g_hash_table_lookup (get_programs (), handle);
  has_source = self != NULL && self->built != NULL;
  if (has_source)
    recorded = self->recorded;
  g_mutex_unlock (&fl_recorder_lock);
  if (!has_source)
    recorded.id = record_program (NULL);
  return recorded;
}

static void
add_given (cl_program handle, FlProgram *taken)
{
  add_program (handle, (Program){ .given = taken });
  if (atomic_exchange (&has_refused, FALSE))
    fl_record_remark (FL_REMARK_REBUILT, fl_recorder_get_process (), 0);
}

static cl_program
create_with_source (cl_context context, cl_uint count, const char **strings, const size_t *lengths,
                    cl_int *status_out)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree char *valid = NULL;
  cl_int status;
  cl_program handle =
      FL_REAL (clCreateProgramWithSource, context, count, strings, lengths, &status);

  fl_set_status (status_out, fl_record_status ("clCreateProgramWithSource", status));
  if (handle == NULL)
    return NULL;
  /* Lengths often count a closing zero. */
  for (guint i = 0; i < count; i++)
    g_string_append_len (
        text, strings[i],
        (gssize) strnlen (strings[i], lengths != NULL && lengths[i] > 0 ? lengths[i] : G_MAXSSIZE));
  valid = g_utf8_make_valid (text->str, -1);
  add_given (handle, fl_program_new (NULL, valid));
  return handle;
}

void
fl_program_add_spirv (cl_program handle, const void *module, size_t size_bytes)
{
  FlProgram *program = fl_program_new (NULL, "");

  fl_text_take (&fl_program_source (program, 0)->name, g_strdup ("kernel.spv"));
  program->spirv = g_bytes_new (module, size_bytes);
  add_given (handle, program);
}

static cl_program
create_with_il (cl_context context, const void *module, size_t size_bytes, cl_int *status_out)
{
  cl_int status;
  cl_program handle = FL_REAL (clCreateProgramWithIL, context, module, size_bytes, &status);

  if (handle != NULL)
    fl_program_add_spirv (handle, module, size_bytes);
  fl_set_status (status_out, fl_record_status ("clCreateProgramWithIL", status));
  return handle;
}

/* Programs take a refusal for a stale cache, and build their source instead. */
static cl_program
create_with_binary (cl_context context, cl_uint count, const cl_device_id *devices,
                    const size_t *lengths, const unsigned char **binaries, cl_int *statuses,
                    cl_int *status_out)
{
  gboolean is_given = count > 0 && lengths != NULL && binaries != NULL && binaries[0] != NULL;
  g_autoptr (FlProgram) known = is_given ? fl_known_binaries_find (binaries[0], lengths[0]) : NULL;
  cl_program handle;
  cl_int status;

  if (is_given && known == NULL && g_getenv (FL_CAPTURE_KEEPS_BINARIES) == NULL &&
      !fl_process_has_only_binaries ()) {
    for (guint i = 0; statuses != NULL && i < count; i++)
      statuses[i] = CL_INVALID_BINARY;
    has_refused = TRUE;
    fl_record_remark (FL_REMARK_BINARY_REFUSED, fl_recorder_get_process (), 0);
    fl_set_status (status_out, CL_INVALID_BINARY);
    return NULL;
  }
  handle = FL_REAL (clCreateProgramWithBinary, context, count, devices, lengths, binaries, statuses,
                    &status);
  if (handle != NULL)
    add_program (handle, (Program){ .is_binary = TRUE });
  if (handle != NULL && known != NULL)
    set_built (handle, g_steal_pointer (&known));
  fl_set_status (status_out, status);
  return handle;
}

static char *
dup_options (const char *options_or_null)
{
  return g_strstrip (g_utf8_make_valid (options_or_null != NULL ? options_or_null : "", -1));
}

/* Included files may be gone by the time of the first launch. @headers may be NULL. */
static void
note_build (cl_program handle, const char *options, GHashTable *headers)
{
  g_autofree char *valid_options = dup_options (options);
  g_autofree char *folder = g_get_current_dir ();
  FlProgram *program = dup_program (handle, FALSE);
  FlSource *source;
  char *expanded;

  if (program == NULL)
    return;
  g_string_assign (program->options, valid_options);
  source = fl_program_source (program, 0);
  expanded = fl_includes_expand_source (source, valid_options, folder, headers, NULL);
  if (expanded != NULL)
    fl_text_take (&source->text, expanded);
  set_built (handle, program);
}

/* The callback may come before the call returns, and make kernels. */
static cl_int
build (cl_program handle, cl_uint count, const cl_device_id *devices, const char *options,
       BuiltFunc func, void *data)
{
  note_build (handle, options, NULL);
  return fl_record_status ("clBuildProgram",
                           FL_REAL (clBuildProgram, handle, count, devices, options, func, data));
}

static cl_int
compile (cl_program handle, cl_uint count, const cl_device_id *devices, const char *options,
         cl_uint n_headers, const cl_program *header_handles, const char **names, BuiltFunc func,
         void *data)
{
  g_autoptr (GHashTable) headers = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);

  /* Of two with one name, the first counts. */
  for (guint i = n_headers; header_handles != NULL && names != NULL && i-- > 0;) {
    g_autoptr (FlProgram) header = dup_program (header_handles[i], FALSE);

    if (header != NULL && names[i] != NULL)
      g_hash_table_insert (headers, (gpointer) names[i],
                           g_strdup (fl_program_source (header, 0)->text));
  }
  note_build (handle, options, headers);
  return fl_record_status ("clCompileProgram",
                           FL_REAL (clCompileProgram, handle, count, devices, options, n_headers,
                                    header_handles, names, func, data));
}

static void
add_sources (FlProgram *linked, const FlProgram *part)
{
  for (guint i = 0; i < part->sources->len; i++) {
    const FlSource *source = fl_program_source (part, i);
    g_autofree char *name = g_strdup_printf ("part-%u.cl", linked->sources->len + 1);

    fl_program_add_source (linked, name, source->text)->options =
        g_strdup (source->options != NULL ? source->options : part->options->str);
  }
}

/* A case holds one SPIR-V module. SYCL links its own libraries in before the program's. */
static FlProgram *
join_programs (cl_uint count, const cl_program *handles, const char *options)
{
  g_autoptr (FlProgram) linked = fl_program_new (NULL, "");

  g_ptr_array_set_size (linked->sources, 0);
  for (guint i = 0; i < count; i++) {
    g_autoptr (FlProgram) part = dup_program (handles[i], TRUE);

    if (part == NULL)
      return NULL;
    if (part->spirv != NULL)
      return dup_program (handles[count - 1], TRUE);
    add_sources (linked, part);
  }
  linked->link_options = dup_options (options);
  /* A library's options are not for the program that it becomes part of. */
  if (strstr (linked->link_options, "-create-library") != NULL)
    *linked->link_options = '\0';
  return linked->sources->len > 0 ? g_steal_pointer (&linked) : NULL;
}

static cl_program
link_programs (cl_context context, cl_uint count, const cl_device_id *devices, const char *options,
               cl_uint n_parts, const cl_program *parts, BuiltFunc func, void *data,
               cl_int *status_out)
{
  cl_int status;
  cl_program handle = FL_REAL (clLinkProgram, context, count, devices, options, n_parts, parts,
                               func, data, &status);
  FlProgram *linked = handle != NULL ? join_programs (n_parts, parts, options) : NULL;
  gboolean is_specialised = FALSE;

  for (guint i = 0; linked != NULL && i < n_parts; i++)
    is_specialised |= fl_program_find_recorded (parts[i]).is_specialised;
  if (handle != NULL)
    add_program (handle, (Program){ .recorded.is_specialised = is_specialised });
  if (linked != NULL)
    set_built (handle, linked);
  fl_set_status (status_out, fl_record_status ("clLinkProgram", status));
  return handle;
}

static cl_int
specialise (cl_program handle, cl_uint constant, size_t size_bytes, const void *value)
{
  Program *self;

  g_mutex_lock (&fl_recorder_lock);
  self = g_hash_table_lookup (get_programs (), handle);
  if (self != NULL)
    self->recorded.is_specialised = TRUE;
  g_mutex_unlock (&fl_recorder_lock);
  return FL_REAL (clSetProgramSpecializationConstant, handle, constant, size_bytes, value);
}

static void
remember_binaries (cl_program handle, unsigned char *const *binaries, gsize room)
{
  g_autoptr (FlProgram) program = dup_program (handle, TRUE);
  g_autofree size_t *sizes = g_new0 (size_t, room);

  if (program == NULL || fl_program_find_recorded (handle).is_specialised)
    return;
  FL_REAL (clGetProgramInfo, handle, CL_PROGRAM_BINARY_SIZES, room * sizeof *sizes, sizes, NULL);
  for (gsize i = 0; i < room; i++)
    if (sizes[i] > 0 && binaries[i] != NULL)
      fl_known_binaries_add (binaries[i], sizes[i], program);
}

static cl_int
get_program_info (cl_program handle, cl_program_info name, size_t room, void *value, size_t *size)
{
  cl_int status = FL_REAL (clGetProgramInfo, handle, name, room, value, size);

  if (status == CL_SUCCESS && name == CL_PROGRAM_BINARIES && value != NULL)
    remember_binaries (handle, value, room / sizeof (gpointer));
  return status;
}

static cl_int
release_program (cl_program handle)
{
  cl_uint n_references = 0;

  FL_REAL (clGetProgramInfo, handle, CL_PROGRAM_REFERENCE_COUNT, sizeof n_references, &n_references,
           NULL);
  if (n_references == 1) {
    FL_LOCK_RECORDER;

    g_hash_table_remove (get_programs (), handle);
  }
  return fl_record_status ("clReleaseProgram", FL_REAL (clReleaseProgram, handle));
}

static cl_program
create_with_built_in_kernels (cl_context context, cl_uint count, const cl_device_id *devices,
                              const char *names, cl_int *status)
{
  cl_program handle =
      FL_REAL (clCreateProgramWithBuiltInKernels, context, count, devices, names, status);

  if (handle != NULL)
    add_program (handle, (Program){ .is_binary = TRUE });
  return handle;
}

const FlHook fl_program_hooks[] = {
  FL_HOOK (clCreateProgramWithSource, create_with_source),
  FL_HOOK (clCreateProgramWithIL, create_with_il),
  FL_HOOK (clCreateProgramWithBinary, create_with_binary),
  FL_HOOK (clCreateProgramWithBuiltInKernels, create_with_built_in_kernels),
  FL_HOOK (clBuildProgram, build),
  FL_HOOK (clCompileProgram, compile),
  FL_HOOK (clLinkProgram, link_programs),
  FL_HOOK (clSetProgramSpecializationConstant, specialise),
  FL_HOOK (clGetProgramInfo, get_program_info),
  FL_HOOK (clReleaseProgram, release_program),
  { 0 },
};
