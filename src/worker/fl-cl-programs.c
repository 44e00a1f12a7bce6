#include "fl-cl-programs.h"

#include "fl-cl-device.h"
#include "fl-cl-oclgrind-log.h"
#include "fl-cl-query.h"
#include "fl-text.h"

#include <dlfcn.h>

typedef cl_program (*CreateWithIl) (cl_context context, const void *il, size_t size_bytes,
                                    cl_int *status);

typedef struct {
  cl_program executable; /* NULL until it is built or linked. */
  GPtrArray *objects;    /* cl_program: the sources that are compiled for linking. */
  GHashTable *kernels;   /* Name → cl_kernel */
} Program;

static void
release_program (gpointer program)
{
  fl_cl_enter ("clReleaseProgram");
  clReleaseProgram (program);
}

static void
release_kernel (gpointer kernel)
{
  fl_cl_enter ("clReleaseKernel");
  clReleaseKernel (kernel);
}

static void
program_free (gpointer data)
{
  Program *self = data;

  g_hash_table_unref (self->kernels);
  g_clear_pointer (&self->executable, release_program);
  g_ptr_array_unref (self->objects);
  g_free (self);
}

/* Number → Program */
static GHashTable *
get_programs (void)
{
  static GHashTable *programs;

  if (programs == NULL)
    programs = g_hash_table_new_full (NULL, NULL, NULL, program_free);
  return programs;
}

/* Adds the program if its number is new. */
static Program *
find_unbuilt (guint number, FlOutcome *outcome)
{
  Program *self = g_hash_table_lookup (get_programs (), GUINT_TO_POINTER (number));

  if (self != NULL && self->executable != NULL) {
    fl_cl_refuse (outcome, "program built twice");
    return NULL;
  }
  if (self == NULL) {
    self = g_new0 (Program, 1);
    self->objects = g_ptr_array_new_with_free_func (release_program);
    self->kernels = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, release_kernel);
    g_hash_table_insert (get_programs (), GUINT_TO_POINTER (number), self);
  }
  return self;
}

static Program *
find_built (guint number, FlOutcome *outcome)
{
  Program *self = g_hash_table_lookup (get_programs (), GUINT_TO_POINTER (number));

  if (self != NULL && self->executable != NULL)
    return self;
  fl_cl_refuse (outcome, "no such program");
  return NULL;
}

static GVariant *
build_log (cl_program program, const char *source)
{
  g_autofree char *log = NULL;
  size_t size_bytes = 0;

  fl_cl_enter ("clGetProgramBuildInfo");
  clGetProgramBuildInfo (program, fl_cl_device.id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size_bytes);
  log = g_malloc0 (size_bytes + 1);
  clGetProgramBuildInfo (program, fl_cl_device.id, CL_PROGRAM_BUILD_LOG, size_bytes, log, NULL);
  log[MIN (size_bytes, FL_MAX_MESSAGE_BYTES / 64)] = '\0';
  if (fl_cl_device.simulated && source != NULL)
    fl_text_take (&log, fl_oclgrind_log_name_sources (log, source));
  return g_variant_new_take_string (g_strstrip (g_utf8_make_valid (log, -1)));
}

/* Answers with the log. Returns @program if the last call succeeded, and otherwise releases it.
 * @source may be NULL. */
static cl_program
finish_building (cl_program program, const char *source, FlOutcome *outcome)
{
  outcome->answer = build_log (program, source);
  if (outcome->status != CL_SUCCESS)
    g_clear_pointer (&program, release_program);
  return program;
}

void
fl_cl_program_build (GVariant *body, FlPending *pending)
{
  FlOutcome *outcome = &pending->outcome;
  const char *source, *options;
  cl_program program;
  Program *self;
  guint number;

  g_variant_get (body, "(u^&ay^&ay)", &number, &source, &options);
  self = find_unbuilt (number, outcome);
  if (self == NULL)
    return;
  program =
      FL_CL_CREATE (outcome, clCreateProgramWithSource, fl_cl_device.context, 1, &source, NULL);
  if (outcome->status != CL_SUCCESS)
    return;
  FL_CL (outcome, clBuildProgram, program, 1, &fl_cl_device.id, options, NULL, NULL);
  self->executable = finish_building (program, source, outcome);
}

/* The worker must link with an OpenCL 1.2 loader, which lacks the function. A newer loader passes
 * the call on blindly, so it is safe only with a driver of OpenCL 2.1 or later. */
static CreateWithIl
find_create_with_il (void)
{
  cl_platform_id platform = NULL;
  char version[1024] = "";
  void *function = NULL;

  fl_cl_enter ("clGetDeviceInfo");
  clGetDeviceInfo (fl_cl_device.id, CL_DEVICE_VERSION, sizeof version - 1, version, NULL);
  clGetDeviceInfo (fl_cl_device.id, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
  if (strcmp (version, "OpenCL 2.1") >= 0)
    function = dlsym (RTLD_DEFAULT, "clCreateProgramWithIL");
  if (function == NULL)
    function = clGetExtensionFunctionAddressForPlatform (platform, "clCreateProgramWithILKHR");
  return (CreateWithIl) function;
}

void
fl_cl_program_build_il (GVariant *body, FlPending *pending)
{
  CreateWithIl clCreateProgramWithIL = find_create_with_il ();
  FlOutcome *outcome = &pending->outcome;
  g_autoptr (GVariant) bytes = NULL;
  g_autofree void *words = NULL;
  const char *options;
  cl_program program;
  Program *self;
  guint number;

  g_variant_get (body, "(u@ay^&ay)", &number, &bytes, &options);
  if (clCreateProgramWithIL == NULL) {
    fl_cl_refuse (outcome, "the driver has no clCreateProgramWithIL");
    return;
  }
  self = find_unbuilt (number, outcome);
  if (self == NULL)
    return;
  /* Drivers read the module as words, and a copy is aligned for that. */
  words = g_memdup2 (g_variant_get_data (bytes), g_variant_get_size (bytes));
  program = FL_CL_CREATE (outcome, clCreateProgramWithIL, fl_cl_device.context, words,
                          g_variant_get_size (bytes));
  if (outcome->status != CL_SUCCESS)
    return;
  FL_CL (outcome, clBuildProgram, program, 1, &fl_cl_device.id, options, NULL, NULL);
  self->executable = finish_building (program, NULL, outcome);
}

void
fl_cl_program_compile (GVariant *body, FlPending *pending)
{
  FlOutcome *outcome = &pending->outcome;
  const char *source, *options;
  cl_program object;
  Program *self;
  guint number;

  g_variant_get (body, "(u^&ay^&ay)", &number, &source, &options);
  self = find_unbuilt (number, outcome);
  if (self == NULL)
    return;
  object =
      FL_CL_CREATE (outcome, clCreateProgramWithSource, fl_cl_device.context, 1, &source, NULL);
  if (outcome->status != CL_SUCCESS)
    return;
  FL_CL (outcome, clCompileProgram, object, 1, &fl_cl_device.id, options, 0, NULL, NULL, NULL,
         NULL);
  if (finish_building (object, source, outcome) != NULL)
    g_ptr_array_add (self->objects, object);
}

void
fl_cl_program_link (GVariant *body, FlPending *pending)
{
  FlOutcome *outcome = &pending->outcome;
  const char *options;
  cl_program program;
  Program *self;
  guint number;

  g_variant_get (body, "(u^&ay)", &number, &options);
  self = find_unbuilt (number, outcome);
  if (self == NULL)
    return;
  program =
      FL_CL_CREATE (outcome, clLinkProgram, fl_cl_device.context, 1, &fl_cl_device.id, options,
                    self->objects->len, (cl_program *) self->objects->pdata, NULL, NULL);
  /* A link that fails may still give a program, for its log. */
  if (program != NULL)
    self->executable = finish_building (program, NULL, outcome);
}

void
fl_cl_program_describe (GVariant *body, FlPending *pending)
{
  Program *self;
  guint number;

  g_variant_get (body, "(u)", &number);
  self = find_built (number, &pending->outcome);
  if (self != NULL)
    fl_cl_describe_kernels (self->executable, fl_cl_device.id, fl_cl_device.predates_1_2,
                            &pending->outcome);
}

void
fl_cl_program_release (GVariant *body, FlPending *pending)
{
  guint number;

  g_variant_get (body, "(u)", &number);
  fl_pending_settle_all ();
  g_hash_table_remove (get_programs (), GUINT_TO_POINTER (number));
}

cl_kernel
fl_cl_program_find_kernel (guint number, const char *name, FlOutcome *outcome)
{
  Program *self = find_built (number, outcome);
  cl_kernel kernel;

  if (self == NULL)
    return NULL;
  kernel = g_hash_table_lookup (self->kernels, name);
  if (kernel != NULL)
    return kernel;
  kernel = FL_CL_CREATE (outcome, clCreateKernel, self->executable, name);
  if (outcome->status != CL_SUCCESS)
    return NULL;
  g_hash_table_insert (self->kernels, g_strdup (name), kernel);
  return kernel;
}
