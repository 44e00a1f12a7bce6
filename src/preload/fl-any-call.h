/* Each argument of OpenCL is an integer or a pointer. On the 64-bit systems that this library is
 * built for, one hook with the most arguments of any call can therefore stand in for all. The upper
 * half of a word that holds a cl_uint is undefined. */
#pragma once

#include "fl-dispatch.h"

#include <stdint.h>

#define FL_MOST_ARGUMENTS 14
typedef uintptr_t FlWord;
G_STATIC_ASSERT (sizeof (FlWord) == sizeof (cl_ulong));

#define FL_ANY_PARAMETERS                                                                          \
  FlWord a0, FlWord a1, FlWord a2, FlWord a3, FlWord a4, FlWord a5, FlWord a6, FlWord a7,          \
      FlWord a8, FlWord a9, FlWord a10, FlWord a11, FlWord a12, FlWord a13

/* Defines hook_@function, which gives @pass_on a static @Type and the arguments. */
#define FL_DEFINE_HOOK(Type, pass_on, function, ...)                                               \
  static FlWord hook_##function (FL_ANY_PARAMETERS)                                                \
  {                                                                                                \
    static const Type call = { .name = #function,                                                  \
                               .offset = offsetof (FlDispatch, function),                          \
                               __VA_ARGS__ };                                                      \
    return pass_on (&call,                                                                         \
                    (FlWord[]){ a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13 });     \
  }

#define FL_LIST_HOOK(function, ...) { offsetof (FlDispatch, function), hook_##function },

/* Calls the function at @offset in the table of @object's driver. @status_argument is where a call
 * that returns an object stores its status, or else 0. */
static inline FlWord
fl_call_driver (const void *object, gsize offset, FlWord a[FL_MOST_ARGUMENTS],
                guint status_argument, cl_int *status)
{
  FlWord (*real) (FL_ANY_PARAMETERS) = G_STRUCT_MEMBER (gpointer, fl_dispatch_for (object), offset);
  cl_int *programs_status = status_argument > 0 ? (cl_int *) a[status_argument] : NULL;
  FlWord result;

  *status = CL_SUCCESS;
  if (status_argument > 0)
    a[status_argument] = (FlWord) status;
  result =
      real (a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], a[13]);
  if (status_argument == 0)
    *status = (cl_int) result;
  fl_set_status (programs_status, *status);
  return result;
}
