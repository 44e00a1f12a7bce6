#include "fl-kernel-objects.h"

#include "fl-program-hooks.h"

static GHashTable *kernels;  /* cl_kernel → FlProgramKernel */
static GHashTable *recorded; /* "program name" → FlRecordedKernel */
static GHashTable *samplers; /* cl_sampler → its three numbers. */

static void
given_clear (gpointer data)
{
  FlGiven *self = data;

  g_clear_pointer (&self->value, g_bytes_unref);
  g_clear_pointer (&self->object, fl_memory_object_unref);
  *self = (FlGiven){ 0 };
}

static void
kernel_free (gpointer data)
{
  g_array_unref (((FlProgramKernel *) data)->arguments);
  g_free (data);
}

/* Needs the lock. */
static void
make_tables (void)
{
  if (kernels != NULL)
    return;
  kernels = g_hash_table_new_full (NULL, NULL, NULL, kernel_free);
  recorded = g_hash_table_new (g_str_hash, g_str_equal);
  samplers = g_hash_table_new_full (NULL, NULL, NULL, g_free);
}

static char *
dup_name (cl_kernel handle)
{
  g_autofree char *name = NULL;
  size_t size_bytes = 0;

  FL_REAL (clGetKernelInfo, handle, CL_KERNEL_FUNCTION_NAME, 0, NULL, &size_bytes);
  name = g_malloc0 (size_bytes + 1);
  FL_REAL (clGetKernelInfo, handle, CL_KERNEL_FUNCTION_NAME, size_bytes, name, NULL);
  return g_utf8_make_valid (name, -1);
}

/* Needs the lock. */
static FlRecordedKernel *
record_kernel (guint64 program, const char *name)
{
  g_autofree char *key = g_strdup_printf ("%" G_GUINT64_FORMAT " %s", program, name);
  FlRecordedKernel *self = g_hash_table_lookup (recorded, key);

  if (self != NULL)
    return self;
  self = g_new0 (FlRecordedKernel, 1);
  self->name = g_strdup (name);
  if (program != 0)
    self->id = fl_record (FL_RECORD_KERNEL, g_variant_new (FL_KERNEL_TYPE, program, name));
  g_hash_table_insert (recorded, g_steal_pointer (&key), self);
  return self;
}

static FlProgramKernel *
add_kernel (cl_kernel handle)
{
  g_autofree char *name = NULL;
  cl_program program_handle = NULL;
  FlRecordedProgram program;
  cl_uint n_arguments = 0;
  FlProgramKernel *self;

  if (handle == NULL || FL_REAL (clGetKernelInfo, handle, CL_KERNEL_PROGRAM, sizeof (cl_program),
                                 &program_handle, NULL) != CL_SUCCESS)
    return NULL;
  FL_REAL (clGetKernelInfo, handle, CL_KERNEL_NUM_ARGS, sizeof n_arguments, &n_arguments, NULL);
  name = dup_name (handle);
  program = fl_program_find_recorded (program_handle);

  self = g_new0 (FlProgramKernel, 1);
  self->is_specialised = program.is_specialised;
  self->arguments = g_array_new (FALSE, TRUE, sizeof (FlGiven));
  g_array_set_clear_func (self->arguments, given_clear);
  g_array_set_size (self->arguments, n_arguments);
  g_mutex_lock (&fl_recorder_lock);
  make_tables ();
  self->recorded = record_kernel (program.id, name);
  g_hash_table_insert (kernels, handle, self);
  g_mutex_unlock (&fl_recorder_lock);
  return self;
}

FlProgramKernel *
fl_program_kernel_find (cl_kernel handle)
{
  FlProgramKernel *self;

  g_mutex_lock (&fl_recorder_lock);
  make_tables ();
  self = g_hash_table_lookup (kernels, handle);
  g_mutex_unlock (&fl_recorder_lock);
  return self != NULL ? self : add_kernel (handle);
}

static FlGiven *
find_argument (FlProgramKernel *self, cl_uint index)
{
  if (self == NULL || index >= self->arguments->len)
    return NULL;
  return &g_array_index (self->arguments, FlGiven, index);
}

void
fl_sampler_add (cl_sampler handle)
{
  cl_addressing_mode addressing = CL_ADDRESS_NONE;
  cl_filter_mode filter = CL_FILTER_NEAREST;
  cl_bool is_normalized = CL_FALSE;
  guint64 *numbers = g_new (guint64, 3);

  FL_REAL (clGetSamplerInfo, handle, CL_SAMPLER_NORMALIZED_COORDS, sizeof is_normalized,
           &is_normalized, NULL);
  FL_REAL (clGetSamplerInfo, handle, CL_SAMPLER_ADDRESSING_MODE, sizeof addressing, &addressing,
           NULL);
  FL_REAL (clGetSamplerInfo, handle, CL_SAMPLER_FILTER_MODE, sizeof filter, &filter, NULL);
  numbers[0] = is_normalized;
  numbers[1] = addressing - CL_ADDRESS_NONE;
  numbers[2] = filter - CL_FILTER_NEAREST;
  g_mutex_lock (&fl_recorder_lock);
  make_tables ();
  g_hash_table_insert (samplers, handle, numbers);
  g_mutex_unlock (&fl_recorder_lock);
}

static gboolean
find_sampler (gconstpointer handle, FlGiven *given)
{
  FL_LOCK_RECORDER;
  const guint64 *numbers = g_hash_table_lookup (samplers, handle);

  if (numbers != NULL)
    memcpy (given->numbers, numbers, sizeof given->numbers);
  return numbers != NULL;
}

/* The value as a handle, or NULL if it has another size. */
static gpointer
read_handle (const void *value, size_t size_bytes)
{
  gpointer handle = NULL;

  if (size_bytes == sizeof handle)
    memcpy (&handle, value, sizeof handle);
  return handle;
}

static void
set_given (FlGiven *self, size_t size_bytes, const void *value)
{
  gpointer handle = value != NULL ? read_handle (value, size_bytes) : NULL;

  if (self->failure != 0)
    fl_record_remark (FL_REMARK_CORRECTED, self->failure, 0);
  given_clear (self);
  self->object = handle != NULL ? fl_memory_object_find (handle) : NULL;
  if (self->object != NULL) {
    self->kind = FL_GIVEN_MEMORY;
  } else if (value == NULL) {
    self->kind = FL_GIVEN_LOCAL;
    self->numbers[0] = size_bytes;
  } else if (handle != NULL && find_sampler (handle, self)) {
    self->kind = FL_GIVEN_SAMPLER;
  } else {
    self->kind = FL_GIVEN_VALUE;
    self->value = g_bytes_new (value, size_bytes);
  }
}

static cl_int
set_argument (cl_kernel handle, cl_uint index, size_t size_bytes, const void *value)
{
  FlProgramKernel *self = fl_program_kernel_find (handle);
  FlGiven *given = find_argument (self, index);
  cl_int status = FL_REAL (clSetKernelArg, handle, index, size_bytes, value);

  if (given == NULL || self->recorded->id == 0)
    return fl_record_status ("clSetKernelArg", status);
  if (status == CL_SUCCESS)
    set_given (given, size_bytes, value);
  else if (given->failure == 0)
    given->failure =
        fl_record (FL_RECORD_FAILURE,
                   g_variant_new (FL_FAILURE_TYPE, "clSetKernelArg", status, self->recorded->id,
                                  (guint64) 0, index, (guint64) size_bytes));
  return status;
}

void
fl_program_kernel_set_pointer (cl_kernel handle, cl_uint index)
{
  FlGiven *given = find_argument (fl_program_kernel_find (handle), index);

  if (given == NULL)
    return;
  given_clear (given);
  given->kind = FL_GIVEN_POINTER;
}

static cl_int
set_pointer (cl_kernel handle, cl_uint index, const void *pointer)
{
  cl_int status = FL_REAL (clSetKernelArgSVMPointer, handle, index, pointer);

  if (fl_record_status ("clSetKernelArgSVMPointer", status) == CL_SUCCESS)
    fl_program_kernel_set_pointer (handle, index);
  return status;
}

static cl_int
set_exec_info (cl_kernel handle, cl_kernel_exec_info name, size_t size_bytes, const void *value)
{
  FlProgramKernel *self = fl_program_kernel_find (handle);

  if (self != NULL && name == CL_KERNEL_EXEC_INFO_SVM_PTRS)
    self->has_hidden_pointers = size_bytes > 0;
  return FL_REAL (clSetKernelExecInfo, handle, name, size_bytes, value);
}

/* Every object of a driver begins with the address of its dispatch table, as no number would. */
static gboolean
is_object_of_driver (gconstpointer candidate, cl_kernel kernel)
{
  gconstpointer table = NULL;

  return fl_host_memory_read ((guintptr) candidate, &table, sizeof table) &&
         table == *(const gconstpointer *) kernel;
}

void
fl_program_kernel_resolve (FlProgramKernel *self, cl_kernel handle)
{
  for (guint i = 0; i < self->arguments->len; i++) {
    FlGiven *given = find_argument (self, i);
    cl_mem memory = NULL;

    given->failure = 0;
    if (given->kind == FL_GIVEN_VALUE)
      memory = read_handle (g_bytes_get_data (given->value, NULL), g_bytes_get_size (given->value));
    if (memory != NULL && is_object_of_driver (memory, handle))
      given->object = fl_memory_object_adopt (memory);
    if (given->object != NULL)
      given->kind = FL_GIVEN_MEMORY;
  }
}

static cl_kernel
create_kernel (cl_program program, const char *name, cl_int *status_out)
{
  cl_int status;
  cl_kernel handle = FL_REAL (clCreateKernel, program, name, &status);

  add_kernel (handle);
  fl_set_status (status_out, fl_record_status ("clCreateKernel", status));
  return handle;
}

static cl_int
create_kernels (cl_program program, cl_uint room, cl_kernel *handles, cl_uint *count_out)
{
  cl_uint count = 0;
  cl_int status = FL_REAL (clCreateKernelsInProgram, program, room, handles, &count);

  for (guint i = 0; status == CL_SUCCESS && handles != NULL && i < MIN (count, room); i++)
    add_kernel (handles[i]);
  if (count_out != NULL && status == CL_SUCCESS)
    *count_out = count;
  return fl_record_status ("clCreateKernelsInProgram", status);
}

static cl_kernel
clone_kernel (cl_kernel handle, cl_int *status)
{
  FlProgramKernel *original = fl_program_kernel_find (handle);
  cl_kernel clone_handle = FL_REAL (clCloneKernel, handle, status);
  FlProgramKernel *clone = add_kernel (clone_handle);

  if (original == NULL || clone == NULL || original->arguments->len != clone->arguments->len)
    return clone_handle;
  clone->recorded = original->recorded;
  clone->has_hidden_pointers = original->has_hidden_pointers;
  for (guint i = 0; i < clone->arguments->len; i++) {
    FlGiven *given = find_argument (clone, i);

    *given = *find_argument (original, i);
    if (given->value != NULL)
      g_bytes_ref (given->value);
    if (given->object != NULL)
      fl_memory_object_ref (given->object);
  }
  return clone_handle;
}

/* A kernel that is released stays in the table until another gets its handle, which is soon. */
const FlHook fl_kernel_hooks[] = {
  FL_HOOK (clCreateKernel, create_kernel),
  FL_HOOK (clCreateKernelsInProgram, create_kernels),
  FL_HOOK (clCloneKernel, clone_kernel),
  FL_HOOK (clSetKernelArg, set_argument),
  FL_HOOK (clSetKernelArgSVMPointer, set_pointer),
  FL_HOOK (clSetKernelExecInfo, set_exec_info),
  { 0 },
};
