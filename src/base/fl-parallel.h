/* Spreads a loop over the cores, and a function over the processor's vector widths. */
#pragma once

#include <glib.h>

/* The loader picks the widest version that the processor runs. Contraction is off in the whole
 * build and nothing is reordered, so every version gives the same bits. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) &&                            \
    !defined(__SANITIZE_THREAD__)
#define FL_VECTORISED                                                                              \
  __attribute__ ((target_clones ("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define FL_VECTORISED
#endif

/* For helpers of an FL_VECTORISED function, which would otherwise stay at the default width. */
#define FL_INLINE static inline __attribute__ ((always_inline))

typedef void (*FlRangeFunc) (gsize begin, gsize end, gpointer data);

/* Calls @func on ranges of @grain that cover [0, @count), and returns when all have ended. Any
 * thread may call it; the caller works too, so it never waits for a core to come free. */
void fl_parallel_for (gsize count, gsize grain, FlRangeFunc func, gpointer data);

/* Working memory of the calling thread, aligned to 64 bytes and valid until its next call. */
void *fl_thread_scratch (gsize size_bytes);
