#include "fl-protocol.h"

const GVariantType *
fl_request_type (FlRequest request)
{
  static const char *const types[FL_N_REQUESTS] = {
    [FL_REQUEST_LIST] = "()",
    [FL_REQUEST_OPEN] = "(uus)",
    [FL_REQUEST_BUILD] = "(uayay)",
    [FL_REQUEST_ALLOCATE] = "(ut)",
    [FL_REQUEST_RELEASE] = "(u)",
    [FL_REQUEST_WRITE] = "(uttt)",
    [FL_REQUEST_READ] = "(uttt)",
    [FL_REQUEST_FILL] = "(uay)",
    [FL_REQUEST_COPY] = "(uu)",
    /* An argument is its FlArgumentKind, its buffer or local size, and its value. The value of a
     * part of a buffer is its offset and size, and that of a sampler a byte for each field. */
    [FL_REQUEST_LAUNCH] = "(usatatata(yuay))",
    [FL_REQUEST_DESCRIBE] = "(u)",
    [FL_REQUEST_SEND] = "(utay)",
    [FL_REQUEST_FETCH] = "(utt)",
    [FL_REQUEST_DRIVERS] = "()",
    [FL_REQUEST_SET_UP] = "(aay)",
    [FL_REQUEST_COMPILE] = "(uayay)",
    [FL_REQUEST_LINK] = "(uay)",
    [FL_REQUEST_BUILD_IL] = "(uayay)",
    [FL_REQUEST_RELEASE_PROGRAM] = "(u)",
    [FL_REQUEST_RELEASE_MEMORY] = "()",
    [FL_REQUEST_CREATE_IMAGE] = "(utuuuu(ttt)t)",
    [FL_REQUEST_IMAGE_FORMATS] = "(tu)",
    [FL_REQUEST_SENSORS] = "(s)",
    [FL_REQUEST_CARDS] = "()",
  };

  return G_VARIANT_TYPE (types[request]);
}

void
fl_message_append (GByteArray *stream, FlRequest request, guint32 serial, GVariant *body)
{
  g_autoptr (GVariant) owned = g_variant_ref_sink (body);
  FlMessageHeader header = {
    .magic = FL_PROTOCOL_MAGIC,
    .version = FL_PROTOCOL_VERSION,
    .request = request,
    .serial = serial,
    .size_bytes = g_variant_get_size (owned),
  };

  g_byte_array_append (stream, (const guint8 *) &header, sizeof header);
  g_byte_array_append (stream, g_variant_get_data (owned), header.size_bytes);
}

GVariant *
fl_message_parse (const GVariantType *type, const void *body, gsize size_bytes)
{
  g_autoptr (GBytes) copy = g_bytes_new (body, size_bytes);

  return g_variant_ref_sink (g_variant_new_from_bytes (type, copy, FALSE));
}

const char *
fl_cl_status_name (int status)
{
  /* Indexed by the negated status. Front ends build without the OpenCL headers. */
  static const char *const names[] = {
    "CL_SUCCESS",
    "CL_DEVICE_NOT_FOUND",
    "CL_DEVICE_NOT_AVAILABLE",
    "CL_COMPILER_NOT_AVAILABLE",
    "CL_MEM_OBJECT_ALLOCATION_FAILURE",
    "CL_OUT_OF_RESOURCES",
    "CL_OUT_OF_HOST_MEMORY",
    "CL_PROFILING_INFO_NOT_AVAILABLE",
    "CL_MEM_COPY_OVERLAP",
    "CL_IMAGE_FORMAT_MISMATCH",
    "CL_IMAGE_FORMAT_NOT_SUPPORTED",
    "CL_BUILD_PROGRAM_FAILURE",
    "CL_MAP_FAILURE",
    "CL_MISALIGNED_SUB_BUFFER_OFFSET",
    "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST",
    "CL_COMPILE_PROGRAM_FAILURE",
    "CL_LINKER_NOT_AVAILABLE",
    "CL_LINK_PROGRAM_FAILURE",
    "CL_DEVICE_PARTITION_FAILED",
    "CL_KERNEL_ARG_INFO_NOT_AVAILABLE",
    [30] = "CL_INVALID_VALUE",
    "CL_INVALID_DEVICE_TYPE",
    "CL_INVALID_PLATFORM",
    "CL_INVALID_DEVICE",
    "CL_INVALID_CONTEXT",
    "CL_INVALID_QUEUE_PROPERTIES",
    "CL_INVALID_COMMAND_QUEUE",
    "CL_INVALID_HOST_PTR",
    "CL_INVALID_MEM_OBJECT",
    "CL_INVALID_IMAGE_FORMAT_DESCRIPTOR",
    "CL_INVALID_IMAGE_SIZE",
    "CL_INVALID_SAMPLER",
    "CL_INVALID_BINARY",
    "CL_INVALID_BUILD_OPTIONS",
    "CL_INVALID_PROGRAM",
    "CL_INVALID_PROGRAM_EXECUTABLE",
    "CL_INVALID_KERNEL_NAME",
    "CL_INVALID_KERNEL_DEFINITION",
    "CL_INVALID_KERNEL",
    "CL_INVALID_ARG_INDEX",
    "CL_INVALID_ARG_VALUE",
    "CL_INVALID_ARG_SIZE",
    "CL_INVALID_KERNEL_ARGS",
    "CL_INVALID_WORK_DIMENSION",
    "CL_INVALID_WORK_GROUP_SIZE",
    "CL_INVALID_WORK_ITEM_SIZE",
    "CL_INVALID_GLOBAL_OFFSET",
    "CL_INVALID_EVENT_WAIT_LIST",
    "CL_INVALID_EVENT",
    "CL_INVALID_OPERATION",
    "CL_INVALID_GL_OBJECT",
    "CL_INVALID_BUFFER_SIZE",
    "CL_INVALID_MIP_LEVEL",
    "CL_INVALID_GLOBAL_WORK_SIZE",
    "CL_INVALID_PROPERTY",
    "CL_INVALID_IMAGE_DESCRIPTOR",
    "CL_INVALID_COMPILER_OPTIONS",
    "CL_INVALID_LINKER_OPTIONS",
  };

  if (status == -1001)
    return "CL_PLATFORM_NOT_FOUND_KHR";
  return status <= 0 && status > -(int) G_N_ELEMENTS (names) ? names[-status] : NULL;
}
