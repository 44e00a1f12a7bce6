#include "fl-objects.h"

typedef struct {
  cl_mem root; /* Itself, unless it is a sub-buffer. */
  gboolean written;
} Memory;

typedef struct {
  FlKernelHistory *history;
  GArray *arguments; /* FlGiven */
} Kernel;

static GMutex lock;
static GHashTable *memories, *samplers, *kernels, *histories;
static int user_events;

static void
given_clear (gpointer data)
{
  g_free (((FlGiven *) data)->bytes);
}

static void
kernel_free (gpointer data)
{
  g_array_unref (((Kernel *) data)->arguments);
  g_free (data);
}

/* Kernels and samplers stay listed until a new one has the same address. */
static GMutexLocker *
enter (void)
{
  GMutexLocker *locker = g_mutex_locker_new (&lock);

  if (memories == NULL) {
    memories = g_hash_table_new_full (NULL, NULL, NULL, g_free);
    samplers = g_hash_table_new (NULL, NULL);
    kernels = g_hash_table_new_full (NULL, NULL, NULL, kernel_free);
    histories = g_hash_table_new (g_str_hash, g_str_equal);
  }
  return locker;
}

#define LOCK G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = enter ()

static Memory *
find_root (cl_mem memory)
{
  Memory *found = g_hash_table_lookup (memories, memory);

  return found == NULL || found->root == memory ? found
                                                : g_hash_table_lookup (memories, found->root);
}

static void CL_CALLBACK
forget_memory (cl_mem memory, void *unused)
{
  LOCK;

  g_hash_table_remove (memories, memory);
}

void
fl_objects_add_memory (cl_mem memory, cl_mem parent_or_null, gboolean written)
{
  FL_REAL (clSetMemObjectDestructorCallback, memory, forget_memory, NULL);
  {
    LOCK;

    g_hash_table_insert (
        memories, memory,
        g_memdup2 (&(Memory){ parent_or_null != NULL ? parent_or_null : memory, written },
                   sizeof (Memory)));
  }
}

void
fl_objects_write (cl_mem memory)
{
  LOCK;
  Memory *root = find_root (memory);

  if (root != NULL)
    root->written = TRUE;
}

void
fl_objects_add_sampler (cl_sampler sampler)
{
  LOCK;

  g_hash_table_add (samplers, sampler);
}

static GArray *
copy_arguments (const Kernel *kernel)
{
  GArray *copy = g_array_new (FALSE, TRUE, sizeof (FlGiven));

  g_array_set_clear_func (copy, given_clear);
  for (guint i = 0; kernel != NULL && i < kernel->arguments->len; i++) {
    FlGiven given = g_array_index (kernel->arguments, FlGiven, i);

    given.bytes = g_memdup2 (given.bytes, given.room);
    if (given.kind == FL_GIVEN_MEMORY && find_root (given.memory) == NULL)
      given.kind = FL_GIVEN_NOTHING;
    g_array_append_val (copy, given);
  }
  return copy;
}

void
fl_objects_add_kernel (cl_kernel handle, cl_kernel original)
{
  char name[1024] = "";
  cl_uint count = 0;

  FL_REAL (clGetKernelInfo, handle, CL_KERNEL_FUNCTION_NAME, sizeof name - 1, name, NULL);
  FL_REAL (clGetKernelInfo, handle, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
  {
    LOCK;
    Kernel kernel = { g_hash_table_lookup (histories, name),
                      copy_arguments (g_hash_table_lookup (kernels, original)) };

    if (kernel.history == NULL) {
      kernel.history = g_memdup2 (&(FlKernelHistory){ g_strdup (name) }, sizeof (FlKernelHistory));
      g_hash_table_insert (histories, kernel.history->name, kernel.history);
    }
    g_array_set_size (kernel.arguments, count);
    g_hash_table_insert (kernels, handle, g_memdup2 (&kernel, sizeof kernel));
  }
}

void
fl_objects_set_argument (cl_kernel handle, guint index, FlGivenKind kind, gsize size_bytes,
                         const void *value)
{
  LOCK;
  const Kernel *kernel = g_hash_table_lookup (kernels, handle);
  FlGiven *given;

  if (kernel == NULL || index >= kernel->arguments->len)
    return;
  given = &g_array_index (kernel->arguments, FlGiven, index);
  given->kind = kind;
  given->size_bytes = size_bytes;
  if (kind != FL_GIVEN_BYTES)
    return;
  if (given->room < size_bytes)
    given->bytes = g_realloc (given->bytes, given->room = size_bytes);
  memcpy (given->bytes, value, size_bytes);
  if (size_bytes != sizeof (cl_mem))
    return;
  memcpy (&given->memory, value, size_bytes);
  if (g_hash_table_contains (memories, given->memory))
    given->kind = FL_GIVEN_MEMORY;
  else if (g_hash_table_contains (samplers, given->memory))
    given->kind = FL_GIVEN_SAMPLER;
}

FlKernelHistory *
fl_objects_launch (cl_kernel handle, guint64 *number)
{
  LOCK;
  const Kernel *kernel = g_hash_table_lookup (kernels, handle);

  if (kernel == NULL)
    return NULL;
  for (guint i = 0; i < kernel->arguments->len; i++) {
    FlGiven *given = &g_array_index (kernel->arguments, FlGiven, i);
    Memory *root = given->kind == FL_GIVEN_MEMORY ? find_root (given->memory) : NULL;

    given->unwritten = root != NULL && !root->written;
    if (root != NULL)
      root->written = TRUE;
  }
  *number = ++kernel->history->launches;
  return kernel->history;
}

GArray *
fl_objects_dup_arguments (cl_kernel handle)
{
  LOCK;

  return copy_arguments (g_hash_table_lookup (kernels, handle));
}

void
fl_objects_count_user_events (int change)
{
  g_atomic_int_add (&user_events, change);
}

gboolean
fl_objects_have_user_events (void)
{
  return g_atomic_int_get (&user_events) > 0;
}
