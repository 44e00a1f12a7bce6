#include "fl-memory-objects.h"

#include "fl-image.h"

/* Where the device works in the host's memory, each launch that writes it looks like a change. */
#define MOST_REMARKS_ON_LAUNCHES 4

static GHashTable *objects;     /* cl_mem → FlMemoryObject */
static GPtrArray *host_objects; /* Those of them that have a host span. */

FlMemoryObject *
fl_memory_object_ref (FlMemoryObject *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
object_clear (gpointer data)
{
  FlMemoryObject *self = data;

  if (self->owner != self)
    fl_memory_object_unref (self->owner);
  g_clear_pointer (&self->mappings, g_array_unref);
  g_clear_pointer (&self->recent, g_ptr_array_unref);
}

void
fl_memory_object_unref (FlMemoryObject *self)
{
  g_atomic_rc_box_release_full (self, object_clear);
}

static void
forget (gpointer data)
{
  FlMemoryObject *self = data;

  self->n_references = 0;
  if (self->host.size_bytes > 0)
    g_ptr_array_remove_fast (host_objects, self);
  self->host.size_bytes = 0;
  fl_record_remark (FL_REMARK_RELEASED, self->id, 0);
  fl_memory_object_unref (self);
}

static GHashTable *
get_objects (void)
{
  if (objects == NULL) {
    objects = g_hash_table_new_full (NULL, NULL, NULL, forget);
    host_objects = g_ptr_array_new ();
  }
  return objects;
}

static size_t
ask_image (cl_mem image, cl_image_info name)
{
  size_t number = 0;

  FL_REAL (clGetImageInfo, image, name, sizeof number, &number, NULL);
  return MAX (number, 1);
}

static GVariant *
describe_image (FlMemoryObject *self, cl_mem_object_type type)
{
  cl_image_format format = { 0 };
  FlImageFormat known;

  if (type != CL_MEM_OBJECT_BUFFER && type != CL_MEM_OBJECT_PIPE) {
    FL_REAL (clGetImageInfo, self->handle, CL_IMAGE_FORMAT, sizeof format, &format, NULL);
    self->pixel_bytes = ask_image (self->handle, CL_IMAGE_ELEMENT_SIZE);
    self->region[0] = ask_image (self->handle, CL_IMAGE_WIDTH);
    self->region[1] = ask_image (
        self->handle, type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? CL_IMAGE_ARRAY_SIZE : CL_IMAGE_HEIGHT);
    self->region[2] = ask_image (
        self->handle, type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? CL_IMAGE_ARRAY_SIZE : CL_IMAGE_DEPTH);
    self->size_bytes = self->pixel_bytes * self->region[0] * self->region[1] * self->region[2];
    self->is_recordable =
        fl_image_format_from_cl (format.image_channel_order, format.image_channel_data_type,
                                 &known) &&
        fl_type_size (fl_image_format_get_pixel_type (known)) == self->pixel_bytes;
  }
  return g_variant_new ("(uuuttt)", type, format.image_channel_order,
                        format.image_channel_data_type, (guint64) self->region[0],
                        (guint64) self->region[1], (guint64) self->region[2]);
}

static FlMemoryObject *
find_parent (cl_mem handle, cl_mem_object_type type)
{
  cl_mem parent = NULL;

  FL_REAL (clGetMemObjectInfo, handle, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof (cl_mem), &parent, NULL);
  if (parent == NULL && type != CL_MEM_OBJECT_BUFFER && type != CL_MEM_OBJECT_PIPE)
    FL_REAL (clGetImageInfo, handle, CL_IMAGE_BUFFER, sizeof (cl_mem), &parent, NULL);
  return fl_memory_object_adopt (parent);
}

static void
find_host_span (FlMemoryObject *self)
{
  void *pointer = NULL;

  if (self->owner != self || self->pixel_bytes > 0 || !(self->flags & CL_MEM_USE_HOST_PTR))
    return;
  FL_REAL (clGetMemObjectInfo, self->handle, CL_MEM_HOST_PTR, sizeof pointer, &pointer, NULL);
  if (pointer == NULL)
    return;
  self->host = (FlHostSpan){ .address = (guintptr) pointer, .size_bytes = self->size_bytes };
  self->host_hash = fl_host_span_hash (self->host);
}

/* Memory that a program shares through SVM may rightly change at any time. */
static gboolean
is_shared_virtual_memory (const FlMemoryObject *self)
{
  cl_bool is_shared = CL_FALSE;

  if (self->flags & CL_MEM_USE_HOST_PTR)
    FL_REAL (clGetMemObjectInfo, self->handle, CL_MEM_USES_SVM_POINTER, sizeof is_shared,
             &is_shared, NULL);
  return is_shared;
}

void
fl_memory_object_add (cl_mem handle, gboolean is_foreign)
{
  g_autoptr (FlMemoryObject) parent = NULL;
  cl_mem_object_type type = 0;
  FlMemoryObject *self;
  GVariant *image;

  if (FL_REAL (clGetMemObjectInfo, handle, CL_MEM_TYPE, sizeof type, &type, NULL) != CL_SUCCESS)
    return;
  parent = find_parent (handle, type);
  self = g_atomic_rc_box_new0 (FlMemoryObject);
  self->handle = handle;
  self->owner = parent != NULL ? fl_memory_object_ref (parent->owner) : self;
  self->is_recordable = type == CL_MEM_OBJECT_BUFFER;
  self->n_references = 1;
  FL_REAL (clGetMemObjectInfo, handle, CL_MEM_FLAGS, sizeof self->flags, &self->flags, NULL);
  FL_REAL (clGetMemObjectInfo, handle, CL_MEM_SIZE, sizeof self->size_bytes, &self->size_bytes,
           NULL);
  if (type == CL_MEM_OBJECT_BUFFER && parent != NULL)
    FL_REAL (clGetMemObjectInfo, handle, CL_MEM_OFFSET, sizeof self->offset, &self->offset, NULL);
  else if (parent != NULL)
    self->offset = parent->offset;
  image = describe_image (self, type);
  if (is_shared_virtual_memory (self))
    is_foreign = TRUE;
  if (!is_foreign)
    find_host_span (self);

  self->id = fl_record (FL_RECORD_MEMORY,
                        g_variant_new ("(ttttttb@r)", fl_recorder_get_process (),
                                       parent != NULL ? parent->id : 0, (guint64) self->offset,
                                       (guint64) self->size_bytes, (guint64) self->flags,
                                       (guint64) self->host.address, is_foreign, image));
  g_mutex_lock (&fl_recorder_lock);
  g_hash_table_insert (get_objects (), handle, self);
  if (self->host.size_bytes > 0)
    g_ptr_array_add (host_objects, self);
  g_mutex_unlock (&fl_recorder_lock);
}

FlMemoryObject *
fl_memory_object_find (gconstpointer handle)
{
  FL_LOCK_RECORDER;
  FlMemoryObject *self = g_hash_table_lookup (get_objects (), handle);

  return self != NULL ? fl_memory_object_ref (self) : NULL;
}

FlMemoryObject *
fl_memory_object_adopt (cl_mem handle)
{
  FlMemoryObject *known = fl_memory_object_find (handle);

  if (known != NULL || handle == NULL)
    return known;
  fl_memory_object_add (handle, TRUE);
  return fl_memory_object_find (handle);
}

void
fl_memory_object_count (cl_mem handle, int change)
{
  FL_LOCK_RECORDER;
  FlMemoryObject *self = g_hash_table_lookup (get_objects (), handle);

  if (self == NULL)
    return;
  self->n_references += change;
  if (self->n_references == 0)
    g_hash_table_remove (objects, handle);
}

static void
check_host_span (FlMemoryObject *self)
{
  guint64 hash = fl_host_span_hash (self->host);
  gboolean is_changed = hash != 0 && self->host_hash != 0 && hash != self->host_hash;

  if (is_changed && (self->first_launch == 0 || self->n_remarks++ < MOST_REMARKS_ON_LAUNCHES))
    fl_record_remark (FL_REMARK_HOST_POINTER_CHANGED, self->id, self->first_launch);
  self->host_hash = hash;
  self->first_launch = 0;
}

void
fl_memory_object_check_if_idle (FlMemoryObject *owner)
{
  if (owner->n_commands == 0 && owner->n_mappings == 0 && owner->host.size_bytes > 0)
    check_host_span (owner);
}

void
fl_memory_object_begin_command (FlMemoryObject *owner, guint64 launch_or_0)
{
  gboolean was_idle = owner->n_commands++ == 0;

  if (owner->host.size_bytes == 0)
    return;
  if (launch_or_0 == 0 || owner->n_mappings > 0) {
    owner->host_hash = 0;
  } else if (was_idle) {
    owner->first_launch = launch_or_0;
  }
}

void
fl_memory_object_end_command (FlMemoryObject *owner)
{
  owner->n_commands--;
  fl_memory_object_check_if_idle (owner);
}

gboolean
fl_memory_objects_use_host_span (FlHostSpan span)
{
  for (guint i = 0; host_objects != NULL && i < host_objects->len; i++)
    if (fl_host_spans_overlap (((FlMemoryObject *) g_ptr_array_index (host_objects, i))->host,
                               span))
      return TRUE;
  return FALSE;
}
