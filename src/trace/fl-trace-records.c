#include "fl-trace-records.h"

#include "fl-case.h"
#include "fl-demangle.h"

#include <xxhash.h>

#define MAX_NAME_BYTES 65536
#define MAX_CALL_BYTES 64

/* Keeps every sum of two sizes or addresses from overflowing. */
#define MAX_ADDRESS ((guint64) 1 << 62)

typedef struct {
  FlDeviceInfo *device;
} Queue;

static void
command_free (gpointer command)
{
  g_free (((FlTraceCommand *) command)->uses);
  g_free (command);
}

void
fl_trace_records_init (FlTrace *self)
{
  for (FlRecordKind kind = 0; kind < FL_N_RECORD_KINDS; kind++) {
    GDestroyNotify free_item = g_free;

    if (kind == FL_RECORD_DEVICE)
      free_item = (GDestroyNotify) fl_device_info_unref;
    if (kind == FL_RECORD_COMMAND)
      free_item = command_free;
    self->items[kind] = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, free_item);
  }
  self->processes = g_ptr_array_new ();
  self->memories = g_ptr_array_new ();
  self->commands = g_ptr_array_new ();
  self->launches = g_ptr_array_new ();
  self->failures = g_ptr_array_new ();
  self->remarks = g_ptr_array_new_with_free_func (g_free);
  self->texts = g_string_chunk_new (4096);
}

void
fl_trace_records_clear (FlTrace *self)
{
  for (FlRecordKind kind = 0; kind < FL_N_RECORD_KINDS; kind++)
    g_hash_table_unref (self->items[kind]);
  g_ptr_array_unref (self->processes);
  g_ptr_array_unref (self->memories);
  g_ptr_array_unref (self->commands);
  g_ptr_array_unref (self->launches);
  g_ptr_array_unref (self->failures);
  g_ptr_array_unref (self->remarks);
  g_string_chunk_free (self->texts);
}

static gpointer
find (const FlTrace *self, FlRecordKind kind, guint64 id)
{
  return g_hash_table_lookup (self->items[kind], &id);
}

/* A launch is kept as a command, which is its first member. */
static FlTraceLaunch *
find_launch (const FlTrace *self, guint64 id)
{
  const FlTraceCommand *command = find (self, FL_RECORD_COMMAND, id);

  return command != NULL ? (FlTraceLaunch *) command->launch : NULL;
}

/* Returns the trace's own copy of @item. */
static gpointer
keep (FlTrace *self, FlRecordKind kind, guint64 id, gconstpointer item, gsize size_bytes)
{
  gpointer copy = g_memdup2 (item, size_bytes);

  g_hash_table_insert (self->items[kind], g_memdup2 (&id, sizeof id), copy);
  return copy;
}

static const char *
keep_line (FlTrace *self, const char *text, gsize most_bytes)
{
  g_autofree char *start = g_strndup (text, most_bytes);
  g_autofree char *line = fl_text_to_line (start);

  return g_string_chunk_insert_const (self->texts, line);
}

static gboolean
add_process (FlTrace *self, guint64 id, GVariant *record)
{
  FlTraceProcess process = { .name = keep_line (self, g_variant_get_string (record, NULL),
                                                MAX_CALL_BYTES) };

  g_ptr_array_add (self->processes, keep (self, FL_RECORD_PROCESS, id, &process, sizeof process));
  return TRUE;
}

/* Its texts are shown in terminals, and a worker would have sent them as single lines. */
static gboolean
add_device (FlTrace *self, guint64 id, GVariant *record)
{
  g_auto (GVariantDict) properties = G_VARIANT_DICT_INIT (NULL);
  FlDeviceInfo *device;
  GVariantIter iter;
  GVariant *value;
  const char *key;

  g_variant_iter_init (&iter, record);
  while (g_variant_iter_loop (&iter, "{&sv}", &key, &value)) {
    if (g_variant_is_of_type (value, G_VARIANT_TYPE_UINT64))
      g_variant_dict_insert_value (&properties, key, value);
    if (g_variant_is_of_type (value, G_VARIANT_TYPE_STRING))
      g_variant_dict_insert_value (
          &properties, key,
          g_variant_new_take_string (fl_text_to_line (g_variant_get_string (value, NULL))));
  }
  device = fl_device_info_new (g_variant_dict_end (&properties));
  device->id = g_strdup ("recorded");
  device->is_absent = TRUE;
  g_hash_table_insert (self->items[FL_RECORD_DEVICE], g_memdup2 (&id, sizeof id), device);
  return TRUE;
}

static gboolean
add_queue (FlTrace *self, guint64 id, GVariant *record)
{
  guint64 device;
  Queue queue;

  g_variant_get (record, FL_QUEUE_TYPE, &device, NULL);
  queue.device = find (self, FL_RECORD_DEVICE, device);
  if (queue.device == NULL)
    return FALSE;
  keep (self, FL_RECORD_QUEUE, id, &queue, sizeof queue);
  return TRUE;
}

static gboolean
add_program (FlTrace *self, guint64 id, GVariant *record)
{
  FlTraceProgram program = { .id = id };
  guint64 size_bytes;

  g_variant_get_child (record, 0, "t", &size_bytes);
  program.has_source = size_bytes > 0;
  keep (self, FL_RECORD_PROGRAM, id, &program, sizeof program);
  return TRUE;
}

static gboolean
add_kernel (FlTrace *self, guint64 id, GVariant *record)
{
  FlTraceKernel kernel = { 0 };
  g_autofree char *title = NULL;
  const char *name;
  guint64 program;

  g_variant_get (record, "(t&s)", &program, &name);
  kernel.program = find (self, FL_RECORD_PROGRAM, program);
  if (kernel.program == NULL)
    return FALSE;
  kernel.name = keep_line (self, name, MAX_NAME_BYTES);
  title = fl_demangle (kernel.name);
  kernel.title = keep_line (self, title, MAX_NAME_BYTES);
  keep (self, FL_RECORD_KERNEL, id, &kernel, sizeof kernel);
  return TRUE;
}

/* Leaves it a plain buffer if it is no image that a case can hold. */
static void
read_image (FlTraceMemory *memory, GVariant *described)
{
  FlImage image = { .type = FL_IMAGE_1D };
  guint32 type, order, channel_type;
  guint64 width, rows, slices;

  g_variant_get (described, "(uuuttt)", &type, &order, &channel_type, &width, &rows, &slices);
  while (image.type < FL_N_IMAGE_TYPES && fl_image_types[image.type].cl_value != type)
    image.type++;
  if (image.type == FL_N_IMAGE_TYPES ||
      !fl_image_format_from_cl (order, channel_type, &image.format))
    return;
  if (width == 0 || rows == 0 || slices == 0 ||
      (double) width * (double) rows * (double) slices > G_MAXINT)
    return;
  if ((fl_image_types[image.type].dimensions < 2 && rows > 1) ||
      (fl_image_types[image.type].dimensions < 3 && slices > 1))
    return;
  image.slices = slices;
  memory->image = image;
  memory->width = width;
  memory->height = rows * slices;
}

static gboolean
add_memory (FlTrace *self, guint64 id, GVariant *record)
{
  FlTraceMemory memory = { .id = id };
  g_autoptr (GVariant) image = NULL;
  const FlTraceMemory *parent;
  guint64 process, parent_id;
  FlTraceMemory *kept;

  g_variant_get (record, "(ttttttb@(uuuttt))", &process, &parent_id, NULL, &memory.size_bytes,
                 &memory.flags, &memory.host_address, &memory.is_foreign, &image);
  memory.process = find (self, FL_RECORD_PROCESS, process);
  parent = find (self, FL_RECORD_MEMORY, parent_id);
  if (memory.process == NULL || (parent == NULL && parent_id != 0) ||
      memory.size_bytes > MAX_ADDRESS)
    return FALSE;
  memory.host_address %= MAX_ADDRESS;
  read_image (&memory, image);
  kept = keep (self, FL_RECORD_MEMORY, id, &memory, sizeof memory);
  kept->owner = parent != NULL ? parent->owner : kept;
  g_ptr_array_add (self->memories, kept);
  return TRUE;
}

/* Returns its queue; or NULL, and then @command owns nothing. */
static const Queue *
read_command (FlTrace *self, guint64 id, GVariant *record, FlTraceCommand *command)
{
  g_autoptr (GVariant) listed = NULL;
  g_autofree FlTraceUse *uses = NULL;
  const Queue *queue;
  const char *call;
  guint64 queue_id;

  g_variant_get (record, "(u&stat@a" FL_USE_TYPE ")", &command->kind, &call, &queue_id, NULL,
                 &listed);
  queue = find (self, FL_RECORD_QUEUE, queue_id);
  if (queue == NULL || command->kind >= FL_N_COMMAND_KINDS ||
      g_variant_n_children (listed) > FL_MAX_BUFFERS)
    return NULL;
  command->id = id;
  command->call = keep_line (self, call, MAX_CALL_BYTES);
  command->n_uses = g_variant_n_children (listed);
  uses = g_new0 (FlTraceUse, command->n_uses);
  for (guint i = 0; i < command->n_uses; i++) {
    guint64 memory;

    g_variant_get_child (listed, i, FL_USE_TYPE, &memory, &uses[i].flags, &uses[i].begin,
                         &uses[i].end);
    uses[i].memory = find (self, FL_RECORD_MEMORY, memory);
    if (uses[i].memory == NULL || uses[i].begin > uses[i].end || uses[i].end > MAX_ADDRESS)
      return NULL;
  }
  command->uses = g_steal_pointer (&uses);
  return queue;
}

static gboolean
add_command (FlTrace *self, guint64 id, GVariant *record)
{
  FlTraceCommand command = { 0 };

  if (read_command (self, id, record, &command) == NULL)
    return FALSE;
  if (command.kind == FL_COMMAND_LAUNCH)
    command.kind = FL_COMMAND_OTHER;
  g_ptr_array_add (self->commands, keep (self, FL_RECORD_COMMAND, id, &command, sizeof command));
  return TRUE;
}

static gboolean
add_launch (FlTrace *self, guint64 id, GVariant *record)
{
  FlTraceLaunch launch = { .index = self->launches->len + 1 };
  g_autoptr (GVariant) command = NULL;
  g_autoptr (GVariant) sizes = NULL;
  FlTraceKernel *kernel;
  FlTraceLaunch *kept;
  const Queue *queue;
  guint64 kernel_id;

  g_variant_get (record, "(@rtuu@**)", &command, &kernel_id, &launch.omission,
                 &launch.omitted_argument, &sizes, NULL);
  kernel = find (self, FL_RECORD_KERNEL, kernel_id);
  launch.dimensions = g_variant_n_children (sizes);
  if (kernel == NULL || launch.omission >= FL_N_OMISSIONS || launch.dimensions == 0 ||
      launch.dimensions > 3)
    return FALSE;
  queue = read_command (self, id, command, &launch.command);
  if (queue == NULL)
    return FALSE;

  for (guint i = 0; i < launch.dimensions; i++)
    g_variant_get_child (sizes, i, "(ttt)", &launch.global_size[i], NULL, NULL);
  launch.command.kind = FL_COMMAND_LAUNCH;
  launch.kernel = kernel;
  launch.of_kernel = ++kernel->n_launches;
  launch.device = queue->device;
  kept = keep (self, FL_RECORD_COMMAND, id, &launch, sizeof launch);
  kept->command.launch = kept;
  g_ptr_array_add (self->commands, kept);
  g_ptr_array_add (self->launches, kept);
  return TRUE;
}

/* Each different chunk is stored once, so contents are equal if their chunks are. */
static guint64
identify_contents (GVariant *listed, guint index)
{
  g_autoptr (GVariant) contents = g_variant_get_child_value (listed, index);

  return XXH3_64bits (g_variant_get_data (contents), g_variant_get_size (contents)) | 1;
}

static gboolean
add_inputs (FlTrace *self, guint64 id, GVariant *record)
{
  g_autoptr (GVariant) listed = NULL;
  FlTraceLaunch *launch;
  guint64 launch_id;

  g_variant_get (record, "(t*)", &launch_id, &listed);
  launch = find_launch (self, launch_id);
  if (launch == NULL || g_variant_n_children (listed) != launch->command.n_uses)
    return FALSE;
  launch->inputs_id = id;
  for (guint i = 0; i < launch->command.n_uses; i++)
    launch->command.uses[i].before = identify_contents (listed, i);
  return TRUE;
}

static gboolean
add_outputs (FlTrace *self, guint64 id, GVariant *record)
{
  g_autoptr (GVariant) listed = NULL;
  guint64 launch_id, nanoseconds;
  FlTraceLaunch *launch;

  g_variant_get (record, "(t*t)", &launch_id, &listed, &nanoseconds);
  launch = find_launch (self, launch_id);
  if (launch == NULL || launch->inputs_id == 0 ||
      g_variant_n_children (listed) != launch->command.n_uses)
    return FALSE;
  launch->outputs_id = id;
  launch->seconds = (double) nanoseconds / 1e9;
  for (guint i = 0; i < launch->command.n_uses; i++)
    launch->command.uses[i].after = identify_contents (listed, i);
  return TRUE;
}

static gboolean
add_wait (FlTrace *self, guint64 id, GVariant *record)
{
  g_autoptr (GVariant) listed = g_variant_get_child_value (record, 1);
  gsize count;
  const guint64 *ids = g_variant_get_fixed_array (listed, &count, sizeof *ids);

  for (gsize i = 0; i < count; i++) {
    FlTraceCommand *command = find (self, FL_RECORD_COMMAND, ids[i]);

    if (command != NULL)
      command->is_awaited = TRUE;
  }
  return TRUE;
}

static gboolean
add_failure (FlTrace *self, guint64 id, GVariant *record)
{
  FlTraceFailure failure = { .id = id };
  guint64 kernel_id, launch_id;
  FlTraceLaunch *launch;
  const char *call;

  g_variant_get (record, "(&sittut)", &call, &failure.status, &kernel_id, &launch_id,
                 &failure.argument, &failure.size_bytes);
  launch = find_launch (self, launch_id);
  if (launch != NULL)
    launch->refusal = failure.status;
  failure.call = keep_line (self, call, MAX_CALL_BYTES);
  failure.kernel = launch != NULL ? launch->kernel : find (self, FL_RECORD_KERNEL, kernel_id);
  failure.launch = launch;
  g_ptr_array_add (self->failures, keep (self, FL_RECORD_FAILURE, id, &failure, sizeof failure));
  return TRUE;
}

static gboolean
remark_on_launch (FlTraceLaunch *launch, const FlTraceRemark *remark)
{
  if (launch == NULL)
    return FALSE;
  if (remark->kind == FL_REMARK_INTERLEAVED)
    launch->is_interleaved = TRUE;
  else if (remark->kind == FL_REMARK_FAILED)
    launch->failure = -(int) CLAMP (remark->number, 1, G_MAXINT);
  else if (remark->number < FL_N_OMISSIONS)
    launch->omission = remark->number;
  else
    return FALSE;
  return TRUE;
}

static gboolean
remark_on_process (FlTrace *self, FlTraceProcess *process, const FlTraceRemark *remark)
{
  if (process == NULL)
    return FALSE;
  if (remark->kind != FL_REMARK_EXITED) {
    process->awaits_source = remark->kind == FL_REMARK_BINARY_REFUSED;
    self->has_refused_binary = TRUE;
    return TRUE;
  }
  self->n_unnamed += MIN (remark->number, G_MAXUINT32);
  self->last_exit = remark->id;
  return TRUE;
}

static gboolean
add_remark (FlTrace *self, guint64 id, GVariant *record)
{
  FlTraceRemark remark = { .id = id };
  FlTraceFailure *failure;
  FlTraceMemory *memory;
  const char *text;
  guint64 subject;

  g_variant_get (record, "(utt&s)", &remark.kind, &subject, &remark.number, &text);
  memory = find (self, FL_RECORD_MEMORY, subject);
  failure = find (self, FL_RECORD_FAILURE, subject);
  remark.memory = memory;
  remark.command = find (self, FL_RECORD_COMMAND, subject);
  remark.other = find (self, FL_RECORD_COMMAND, remark.number);
  remark.text = keep_line (self, text, MAX_CALL_BYTES);

  switch (remark.kind) {
  case FL_REMARK_OMITTED:
  case FL_REMARK_FAILED:
  case FL_REMARK_INTERLEAVED:
    return remark_on_launch (find_launch (self, subject), &remark);
  case FL_REMARK_BINARY_REFUSED:
  case FL_REMARK_REBUILT:
  case FL_REMARK_EXITED:
    return remark_on_process (self, find (self, FL_RECORD_PROCESS, subject), &remark);
  case FL_REMARK_RELEASED:
    if (memory != NULL)
      memory->released_at = id;
    return memory != NULL;
  case FL_REMARK_CORRECTED:
    if (failure != NULL)
      failure->is_corrected = TRUE;
    return failure != NULL;
  case FL_REMARK_FULL:
    self->is_full = TRUE;
    self->write_error = (int) MIN (remark.number, G_MAXUINT8);
    return TRUE;
  case FL_REMARK_HOST_POINTER_CHANGED:
    if (memory == NULL)
      return FALSE;
    break;
  default:
    if (remark.kind >= FL_N_REMARK_KINDS || remark.command == NULL ||
        (remark.kind == FL_REMARK_UNORDERED && remark.other == NULL))
      return FALSE;
  }
  g_ptr_array_add (self->remarks, g_memdup2 (&remark, sizeof remark));
  return TRUE;
}

gboolean
fl_trace_records_add (FlTrace *self, guint64 id, FlRecordKind kind, GVariant *record)
{
  static gboolean (*const adders[FL_N_RECORD_KINDS]) (FlTrace *, guint64, GVariant *) = {
    [FL_RECORD_PROCESS] = add_process, [FL_RECORD_DEVICE] = add_device,
    [FL_RECORD_QUEUE] = add_queue,     [FL_RECORD_PROGRAM] = add_program,
    [FL_RECORD_KERNEL] = add_kernel,   [FL_RECORD_MEMORY] = add_memory,
    [FL_RECORD_COMMAND] = add_command, [FL_RECORD_LAUNCH] = add_launch,
    [FL_RECORD_INPUTS] = add_inputs,   [FL_RECORD_OUTPUTS] = add_outputs,
    [FL_RECORD_WAIT] = add_wait,       [FL_RECORD_FAILURE] = add_failure,
    [FL_RECORD_REMARK] = add_remark,
  };

  return adders[kind](self, id, record);
}
