/* What a front end and its worker say to each other.
 *
 * A message is an FlMessageHeader and a serialised GVariant. The worker answers every request, in
 * order. Bulk data lies in a shared pool, which the worker inherits as FL_POOL_FD; for a worker on
 * another machine it travels in the messages.
 *
 * The front end numbers programs and memory objects. In transfers an image counts as the bytes of
 * its pixels, row after row with no gaps, and only whole pixels may be moved. */
#pragma once

#include <glib.h>

#define FL_PROTOCOL_MAGIC 0x544c4146u /* "FALT" */
#define FL_PROTOCOL_VERSION 2
#define FL_MAX_MESSAGE_BYTES (64u << 20)
#define FL_MAX_PIECE_BYTES (2u << 20) /* Of a buffer, in one message. */
#define FL_POOL_FD 3

typedef enum {
  FL_REQUEST_LIST,     /* Answered with FL_LIST_TYPE. */
  FL_REQUEST_OPEN,     /* Platform index, device index, the name that the device must have. */
  FL_REQUEST_BUILD,    /* Program, source, options. Answered with the build log. */
  FL_REQUEST_ALLOCATE, /* Buffer, size. */
  FL_REQUEST_RELEASE,  /* Buffer. */
  FL_REQUEST_WRITE,    /* Buffer, offset in it, size, offset in the pool. */
  FL_REQUEST_READ,     /* Likewise. */
  FL_REQUEST_FILL,     /* Buffer, pattern. */
  FL_REQUEST_COPY,     /* From buffer, to buffer. */
  FL_REQUEST_LAUNCH,   /* Program, kernel, offset, global size, local size, arguments. */
  FL_REQUEST_DESCRIBE, /* Program. Answered with FL_KERNELS_TYPE. */
  FL_REQUEST_SEND,     /* Buffer, offset in it, bytes. */
  FL_REQUEST_FETCH,    /* Buffer, offset in it, size. Answered with the bytes. */
  FL_REQUEST_DRIVERS,  /* Answered with the libraries of those that are installed. */
  FL_REQUEST_SET_UP,   /* NAME=VALUE strings for the environment, before any driver is loaded. */
  FL_REQUEST_COMPILE,  /* Like BUILD, but adds a compiled object to the program. */
  FL_REQUEST_LINK,     /* Program, options. Links its objects; answered with the log. */
  FL_REQUEST_BUILD_IL, /* Like BUILD, with a SPIR-V module for the source. */
  FL_REQUEST_RELEASE_PROGRAM, /* Program. */
  FL_REQUEST_RELEASE_MEMORY,  /* Releases every memory object and sampler. */

  /* Memory object, cl_mem_flags, cl_mem_object_type, channel order, channel type, bytes of a pixel,
   * region, row pitch. If the memory object is a buffer already, the image is made from that. */
  FL_REQUEST_CREATE_IMAGE,
  /* cl_mem_flags, cl_mem_object_type. Answered with FL_IMAGE_FORMATS_TYPE. */
  FL_REQUEST_IMAGE_FORMATS,
  /* PCI address. Answered with the a{sv} of an FlSensorReading; refused if there are no sensors. */
  FL_REQUEST_SENSORS,
  FL_REQUEST_CARDS, /* Answered with FL_CARDS_TYPE. */
  FL_N_REQUESTS,
} FlRequest;

/* Added to an argument's FlArgumentKind if the kernel takes the memory object as an image. */
#define FL_ARGUMENT_AS_IMAGE 0x80

const GVariantType *fl_request_type (FlRequest request);

/* An OpenCL status, the call that returned it, and the answer or the build log. */
#define FL_REPLY_TYPE G_VARIANT_TYPE ("(isv)")

/* Each platform's name, with the properties of each of its devices. */
#define FL_LIST_TYPE G_VARIANT_TYPE ("a(saa{sv})")

/* Each kernel's name, required group, largest group and local bytes, and of each argument the name,
 * the type, and the address, access and type qualifiers. Names are empty if the driver has none. */
#define FL_KERNELS_TYPE G_VARIANT_TYPE ("a(s(ttt)tta(ssuut))")

/* Channel orders and channel types. */
#define FL_IMAGE_FORMATS_TYPE G_VARIANT_TYPE ("a(uu)")

/* The status of a request that the worker would not pass to the driver. */
#define FL_STATUS_BAD_REQUEST (-9000)
/* An image's pixels have another size than was asked for. Drivers disagree on whether the x of a
 * channel order such as Rx takes room. */
#define FL_STATUS_OTHER_PIXEL_SIZE (-9001)

typedef struct {
  guint32 magic;
  guint16 version;
  guint16 request;
  guint32 serial;
  guint32 size_bytes;
} FlMessageHeader;

void fl_message_append (GByteArray *stream, FlRequest request, guint32 serial, GVariant *body);

/* Any bytes give a value of @type: GVariant reads malformed parts as their defaults. */
GVariant *fl_message_parse (const GVariantType *type, const void *body, gsize size_bytes);

/* The start of the pool. The worker notes each driver call here before making it, so that a hang
 * or a crash can be blamed on the right one. */
typedef struct {
  guint32 serial;
  char call[60];
} FlBreadcrumb;

/* "CL_OUT_OF_RESOURCES", or NULL for a status that OpenCL does not define. */
const char *fl_cl_status_name (int status);
